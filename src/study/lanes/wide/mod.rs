//! A value in every lane at once.
//!
//! A [`Wide`] takes the cheapest form that fits what its lanes hold. It means something only in the
//! lanes that it was computed for: the others hold rubbish, which is never an error to touch.

mod convert;
mod groups;
mod merge;
mod moves;
mod parts;
mod symbols;

use std::rc::Rc;

pub use groups::Groups;
pub use parts::{MOST_PARTS, Parts, Shape};
pub use symbols::Symbols;

use super::column::{Cells, Ints, Mask, Reals};
use crate::value::Value;

#[derive(Clone)]
pub enum Wide {
    /// One value for all lanes, such as a constant or the counter of a loop.
    Same(Value),
    /// Booleans.
    Flags(Mask),
    Ints(Ints),
    Reals(Reals),
    /// Text and null, with any booleans and whole numbers among them: see [`Symbols`].
    Codes(Ints),
    /// Arrays or dictionaries of a common shape, with a wide value for each part.
    Parts(Rc<Parts>),
    /// Anything else, one value for each lane.
    Boxed(Rc<[Value]>),
}

impl From<Ints> for Wide {
    #[inline]
    fn from(ints: Ints) -> Self {
        ints.same().map_or(Self::Ints(ints), Self::from)
    }
}

impl From<i32> for Wide {
    fn from(n: i32) -> Self {
        Self::Same(Value::Int(n.into()))
    }
}

impl From<bool> for Wide {
    fn from(truth: bool) -> Self {
        Self::Same(truth.into())
    }
}

impl Wide {
    pub const NULL: Self = Self::Same(Value::Null);

    pub fn same(&self) -> Option<&Value> {
        if let Self::Same(value) = self { Some(value) } else { None }
    }

    /// Its booleans, if that is all it holds.
    pub fn flags(&self, width: usize) -> Option<Mask> {
        match self {
            Self::Flags(flags) => Some(flags.clone()),
            _ => Some(Mask::filled(self.same()?.as_bool()?, width)),
        }
    }

    /// Its whole numbers, if it is in a form that holds nothing else.
    #[inline]
    pub fn ints(&self) -> Option<Ints> {
        match self {
            Self::Ints(ints) => Some(ints.clone()),
            Self::Same(Value::Int(n)) => i32::try_from(*n).ok().map(Ints::from),
            _ => None,
        }
    }

    /// Its numbers, if it is in a form that holds nothing else.
    pub fn reals(&self) -> Option<Reals> {
        match self {
            Self::Reals(reals) => Some(reals.clone()),
            Self::Ints(ints) => Some(Reals::from_ints(ints)),
            Self::Same(value) => real(value).map(Cells::Same),
            _ => None,
        }
    }

    /// Whether it is in a form that holds only numbers.
    pub fn is_number(&self) -> bool {
        match self {
            Self::Same(value) => real(value).is_some(),
            _ => matches!(self, Self::Ints(_) | Self::Reals(_)),
        }
    }

    pub fn is_boolean(&self) -> bool {
        matches!(self, Self::Flags(_) | Self::Same(Value::True | Value::False))
    }

    /// Whether it is in a form that holds only arrays or only dictionaries.
    pub fn is_collection(&self) -> bool {
        matches!(self, Self::Parts(_) | Self::Same(Value::Array(_) | Value::Dict(_)))
    }

    /// Whether it is in a form that holds only arrays.
    pub fn is_list(&self) -> bool {
        match self {
            Self::Parts(parts) => parts.is_list(),
            _ => matches!(self, Self::Same(Value::Array(_))),
        }
    }

    /// Whether it is in a form that holds no arrays, dictionaries or functions.
    pub fn is_single(&self) -> bool {
        !self.is_collection() && !matches!(self, Self::Boxed(_) | Self::Same(Value::Function(_)))
    }

    /// As arithmetic sees it, with 1 and 0 for booleans.
    pub fn counted(&self) -> Self {
        match self {
            Self::Flags(flags) => Self::Ints(flags.into()),
            Self::Same(Value::True) => 1.into(),
            Self::Same(Value::False) => 0.into(),
            _ => self.clone(),
        }
    }

    /// How many columns it takes, or would take if it differed between lanes.
    pub fn size(&self) -> usize {
        match self {
            Self::Parts(parts) => parts.size(),
            Self::Same(value) => value.item_count() as usize,
            _ => 1,
        }
    }
}

/// The number, if a column of floats can hold it.
fn real(value: &Value) -> Option<f64> {
    match value {
        Value::Int(_) | Value::Float(_) => value.to_f64().filter(|x| Reals::admits(*x)),
        _ => None,
    }
}
