//! Arrays and dictionaries whose parts differ between lanes.

use std::rc::Rc;

use super::Wide;
use crate::limits::DATA_NESTING;
use crate::study::lanes::column::{Ints, Mask, Test};
use crate::value::{Dict, Value};

/// The most parts, at all depths, of a value that differs between lanes.
pub const MOST_PARTS: usize = 2048;

#[derive(Clone)]
pub struct Parts {
    pub shape: Shape,
    pub items: Vec<Wide>,
    size: usize,
    depth: usize,
}

#[derive(Clone)]
pub enum Shape {
    /// An array of this length. An item holds rubbish in the lanes whose arrays end before it.
    List(Ints),
    /// A plain dictionary with the keys of this one.
    Record(Dict),
    /// What `tally` gives. The two items are the list of outcomes and the list of their counts.
    Tally,
}

impl Shape {
    /// Whether values of the two shapes can share their items.
    pub fn matches(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Record(a), Self::Record(b)) => have_one_layout(a, b),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

/// Whether both have the same keys in the same order.
pub(super) fn have_one_layout(a: &Dict, b: &Dict) -> bool {
    std::ptr::eq(&**a, &**b)
        || a.len() == b.len() && a.keys().zip(b.keys()).all(|(a, b)| a.is_identical(b))
}

impl Parts {
    pub(super) fn new(shape: Shape, items: Vec<Wide>) -> Self {
        let depth_of = |item: &Wide| match item {
            Wide::Parts(parts) => parts.depth,
            _ => item.size(),
        };
        let size = 1 + items.iter().map(Wide::size).sum::<usize>();
        let depth = 1 + items.iter().map(depth_of).max().unwrap_or(0);
        Self { shape, items, size, depth }
    }

    /// The same shape, with as many other items.
    pub fn with_items(&self, items: Vec<Wide>) -> Self {
        Self::new(self.shape.clone(), items)
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// How many of the items each lane has.
    pub fn len(&self) -> Ints {
        match &self.shape {
            Shape::List(len) => len.clone(),
            _ => (self.items.len() as i32).into(),
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self.shape, Shape::List(_))
    }

    /// Whether its length differs between lanes.
    pub fn is_ragged(&self) -> bool {
        matches!(&self.shape, Shape::List(len) if len.same().is_none())
    }

    /// Whether both have one fixed shape, with no arrays or dictionaries inside.
    pub(super) fn is_flat_like(&self, other: &Self) -> bool {
        let is_flat = |parts: &Self| parts.size == 1 + parts.items.len() && !parts.is_ragged();
        is_flat(self)
            && is_flat(other)
            && self.size == other.size
            && self.shape.matches(&other.shape)
    }

    /// Those of `lanes` that have the item at `position`.
    pub fn having(&self, position: usize, lanes: &Mask) -> Mask {
        match &self.shape {
            Shape::List(len) => Ints::from(position as i32).lanes_where(Test::Less, len, lanes),
            _ => lanes.clone(),
        }
    }
}

impl Wide {
    /// `None` if it would be too large or too deep.
    pub fn of_parts(shape: Shape, mut items: Vec<Self>) -> Option<Self> {
        if let Shape::List(len) = &shape {
            items.truncate(len.high as usize);
        }
        let parts = Parts::new(shape, items);
        if parts.is_ragged() || parts.items.iter().any(|item| item.same().is_none()) {
            let fits = parts.size <= MOST_PARTS && parts.depth <= DATA_NESTING as usize;
            return fits.then(|| Self::Parts(Rc::new(parts)));
        }
        let values = parts.items.iter().filter_map(Self::same).cloned();
        parts.shape.assemble(values).map(Self::Same)
    }

    /// An array that has all the items in every lane.
    pub fn list(items: Vec<Self>) -> Option<Self> {
        Self::of_parts(Shape::List((items.len() as i32).into()), items)
    }

    /// Its parts, if it holds arrays or plain dictionaries that are not too large.
    pub fn as_parts(&self) -> Option<Rc<Parts>> {
        let spread = |shape, values: &mut dyn Iterator<Item = &Value>| {
            Rc::new(Parts::new(shape, values.cloned().map(Self::Same).collect()))
        };
        match self {
            Self::Parts(parts) => Some(Rc::clone(parts)),
            Self::Same(value) if value.item_count() > MOST_PARTS as u64 => None,
            Self::Same(Value::Array(array)) => {
                Some(spread(Shape::List((array.len() as i32).into()), &mut array.iter()))
            }
            Self::Same(Value::Dict(dict)) if dict.distribution().is_none() => {
                Some(spread(Shape::Record(dict.clone()), &mut dict.values()))
            }
            _ => None,
        }
    }

    /// Its parts, for a change that leaves the size of each as it is.
    pub fn parts_mut(&mut self) -> Option<&mut Parts> {
        if self.same().is_some() {
            *self = Self::Parts(self.as_parts()?);
        }
        if let Self::Parts(parts) = self { Some(Rc::make_mut(parts)) } else { None }
    }

    /// The items of a list or a record, each of which at least one of `lanes` has.
    pub fn parts(&self, lanes: &Mask) -> Option<Rc<Parts>> {
        let parts = self.as_parts()?;
        match &parts.shape {
            Shape::Tally => None,
            Shape::List(len) if parts.is_ragged() => {
                let len = len.measured(lanes);
                let items = parts.items[..len.high as usize].to_vec();
                Some(Rc::new(Parts::new(Shape::List(len), items)))
            }
            _ => Some(parts),
        }
    }

    /// [`Self::parts`], of a list only.
    pub fn elements(&self, lanes: &Mask) -> Option<Rc<Parts>> {
        self.parts(lanes).filter(|parts| parts.is_list())
    }

    /// The outcomes and the counts of a tally.
    pub fn tally(&self) -> Option<(&Self, &Self)> {
        match self {
            Self::Parts(parts) if matches!(parts.shape, Shape::Tally) => {
                Some((&parts.items[0], &parts.items[1]))
            }
            _ => None,
        }
    }
}
