//! Values, and the operators on them.
//!
//! A [`Value`] is a tag and one word, so it is passed in two registers. Larger values are shared
//! through `Rc` and never change while shared: an update happens in place when there is one owner,
//! and on a copy otherwise. Values stay on their thread; a [`Datum`] is the form that travels.
//!
//! `==`, `Ord` and `Hash` on values are the language's `same` and its total order.

mod array;
mod bulk;
mod closure;
mod datum;
mod dict;
mod display;
mod distribution;
pub mod index;
mod journal;
mod membership;
pub mod number;
pub mod ops;
mod order;
mod text;

use std::rc::Rc;

use dashu_int::IBig;
use dashu_ratio::RBig;

pub use array::Array;
pub use closure::{Closure, CodeId, UnitId};
pub use datum::Datum;
pub use dict::{Dict, Entries, RunningTotals};
pub use distribution::{Distribution, Tally, Weights};
pub use number::Float;
pub use text::Text;

use crate::diagnostic::{Diagnostic, Result};

/// Every number has one form: see [`number`]. `True` and `False` are variants, and [`Float`] holds
/// bits, because every payload must be an integer word for the value to stay in registers.
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    False,
    True,
    Int(i64),
    Float(Float),
    /// A whole number outside `i64`.
    Big(Rc<IBig>),
    /// Never whole.
    Fraction(Rc<RBig>),
    Text(Text),
    Array(Array),
    /// A plain dictionary or a distribution.
    Dict(Dict),
    /// What `quote(e)` gives and what `x gets e` stores.
    Quote(Rc<Closure>),
    Function(Rc<Closure>),
}

const _: () = assert!(size_of::<Value>() == 16);

/// The kinds that users know, in their total order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    Text,
    Array,
    Dictionary,
    Quote,
    Function,
}

impl Value {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Null => Kind::Null,
            Self::False | Self::True => Kind::Boolean,
            Self::Int(_) | Self::Float(_) | Self::Big(_) | Self::Fraction(_) => Kind::Number,
            Self::Text(_) => Kind::Text,
            Self::Array(_) => Kind::Array,
            Self::Dict(_) => Kind::Dictionary,
            Self::Quote(_) => Kind::Quote,
            Self::Function(_) => Kind::Function,
        }
    }

    /// What `type` calls it.
    pub fn type_name(&self) -> &'static str {
        match self.kind() {
            Kind::Null => "null",
            Kind::Boolean => "boolean",
            Kind::Number => "number",
            Kind::Text => "text",
            Kind::Array => "array",
            Kind::Dictionary if self.as_distribution().is_some() => "distribution",
            Kind::Dictionary => "dictionary",
            Kind::Quote => "quote",
            Kind::Function => "function",
        }
    }

    pub fn text(text: impl Into<String>) -> Result<Self> {
        Text::new(text.into()).map(Self::Text)
    }

    pub fn array(items: Vec<Value>) -> Result<Self> {
        Array::new(items).map(Self::Array)
    }

    /// A plain dictionary. Of equal keys, the first place and the last value are kept.
    pub fn dict(entries: impl IntoIterator<Item = (Value, Value)>) -> Result<Self> {
        Dict::new(entries.into_iter().collect()).map(Self::Dict)
    }

    /// A dictionary with text keys.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Result<Self> {
        let entries = fields.into_iter().map(|(name, value)| Ok((Self::text(name)?, value)));
        Dict::new(entries.collect::<Result<_>>()?).map(Self::Dict)
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::False => Some(false),
            Self::True => Some(true),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_distribution(&self) -> Option<&Distribution> {
        if let Self::Dict(dict) = self { dict.distribution() } else { None }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Whether it owns no memory.
    #[inline(always)]
    pub fn is_inline(&self) -> bool {
        matches!(self, Self::Null | Self::False | Self::True | Self::Int(_) | Self::Float(_))
    }

    /// Whether it is an array or a dictionary, which operators reach into.
    pub fn is_collection(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Dict(_))
    }

    /// Whether both are the very same value in memory.
    #[inline]
    pub fn shares_memory_with(&self, other: &Value) -> bool {
        self.address().is_some_and(|address| other.address() == Some(address))
    }

    #[inline]
    fn address(&self) -> Option<*const ()> {
        match self {
            Self::Null | Self::False | Self::True | Self::Int(_) | Self::Float(_) => None,
            Self::Big(n) => Some(Rc::as_ptr(n).cast()),
            Self::Fraction(n) => Some(Rc::as_ptr(n).cast()),
            Self::Text(text) => Some(text.address()),
            Self::Array(array) => Some(array.address()),
            Self::Dict(dict) => Some(dict.address()),
            Self::Quote(code) | Self::Function(code) => Some(Rc::as_ptr(code).cast()),
        }
    }

    /// Moves the value out, leaving null.
    #[inline(always)]
    pub fn take(&mut self) -> Value {
        std::mem::take(self)
    }

    /// The small whole number that it is, or else itself. Matching on it would call the destructor.
    #[inline(always)]
    pub fn into_int(self) -> Result<i64, Value> {
        let Self::Int(n) = self else { return Err(self) };
        std::mem::forget(self);
        Ok(n)
    }

    /// Drops it, without a call when it owns no memory.
    #[inline(always)]
    pub fn discard(self) {
        if self.is_inline() { std::mem::forget(self) } else { drop(self) }
    }

    /// Its truth as a condition.
    #[inline]
    pub fn truth(&self) -> Result<bool> {
        match self {
            Self::False => Ok(false),
            Self::True | Self::Float(_) | Self::Big(_) | Self::Fraction(_) => Ok(true),
            Self::Int(n) => Ok(*n != 0),
            _ => Err(self.not_a_condition()),
        }
    }

    #[cold]
    fn not_a_condition(&self) -> Diagnostic {
        let error = self.mismatch("a condition must be true, false or a number");
        match self {
            Self::Array(_) | Self::Dict(_) => error.hint(
                "say which you mean: `any(…)` or `all(…)`, or `same(a, b)` to compare whole values",
            )
            .or_template("say which you mean: `any($lhs $op $rhs)` or `all($lhs $op $rhs)`, or `same($left, $right)` to compare whole values"),
            Self::Null => error.tailored("to test for null, write `$that:x != null`"),
            Self::Text(_) => error.tailored("compare it with something, as in `$that:x != \"\"`"),
            _ => error,
        }
    }

    /// The error for meeting this value where `wanted` says what was expected.
    #[cold]
    pub fn mismatch(&self, wanted: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(format!("{wanted}, but got {}", self.describe()))
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(truth: bool) -> Self {
        if truth { Self::True } else { Self::False }
    }
}

impl From<i64> for Value {
    #[inline(always)]
    fn from(n: i64) -> Self {
        Self::Int(n)
    }
}

impl From<usize> for Value {
    fn from(n: usize) -> Self {
        Self::from(n as u64)
    }
}

impl From<u64> for Value {
    fn from(n: u64) -> Self {
        i64::try_from(n).map_or_else(|_| Self::Big(Rc::new(n.into())), Self::Int)
    }
}
