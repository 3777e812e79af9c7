//! The form of a value that can cross threads: constants in the tree, snapshots and results.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::{Array, Closure, CodeId, Dict, Distribution, Float, Text, Value};

/// A value of this many items is copied without asking whether it has been before.
const SMALL_ITEMS: u64 = 16;

/// Made only from a value, so it is within the limits and turns back into an identical one.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    Null,
    Bool(bool),
    Int(i64),
    Float(Float),
    Big(Arc<IBig>),
    Fraction(Arc<RBig>),
    Text(Arc<str>),
    Array(Arc<[Datum]>),
    Dict(Arc<DictDatum>),
    Quote(Arc<ClosureDatum>),
    Function(Arc<ClosureDatum>),
}

#[derive(Debug, PartialEq)]
pub struct DictDatum {
    pub entries: Vec<(Datum, Datum)>,
    pub distribution: Option<Distribution>,
    pub settings: usize,
}

#[derive(Debug, PartialEq)]
pub struct ClosureDatum {
    code: CodeId,
    text: String,
    captures: Vec<Datum>,
}

/// Copies values from one form to the other. A large part that is shared is copied once, since a
/// value of a few kilobytes may have hundreds of millions of items.
struct Copier<T> {
    by_address: HashMap<*const (), T, foldhash::fast::FixedState>,
}

impl<T: Clone> Copier<T> {
    fn new() -> Self {
        Self { by_address: HashMap::default() }
    }

    /// `address` is `None` for a part that has one owner.
    fn once(&mut self, address: Option<*const ()>, copy: impl FnOnce(&mut Self) -> T) -> T {
        let Some(address) = address else { return copy(self) };
        if let Some(known) = self.by_address.get(&address) {
            return known.clone();
        }
        let new = copy(self);
        self.by_address.entry(address).or_insert(new).clone()
    }
}

impl Copier<Datum> {
    fn copy(&mut self, value: &Value) -> Datum {
        let is_large = value.item_count() > SMALL_ITEMS;
        self.once(value.address().filter(|_| is_large), |this| match value {
            Value::Null => Datum::Null,
            Value::False => Datum::Bool(false),
            Value::True => Datum::Bool(true),
            Value::Int(n) => Datum::Int(*n),
            Value::Float(x) => Datum::Float(*x),
            Value::Big(n) => Datum::Big(Arc::new(IBig::clone(n))),
            Value::Fraction(n) => Datum::Fraction(Arc::new(RBig::clone(n))),
            Value::Text(text) => Datum::Text(Arc::from(&**text)),
            Value::Array(array) => Datum::Array(array.iter().map(|item| this.copy(item)).collect()),
            Value::Dict(dict) => Datum::Dict(Arc::new(DictDatum {
                entries: dict
                    .iter()
                    .map(|(key, value)| (this.copy(key), this.copy(value)))
                    .collect(),
                distribution: dict.distribution().cloned(),
                settings: dict.settings(),
            })),
            Value::Quote(code) => Datum::Quote(this.closure(code)),
            Value::Function(code) => Datum::Function(this.closure(code)),
        })
    }

    fn closure(&mut self, closure: &Closure) -> Arc<ClosureDatum> {
        let captures = closure.captures().iter().map(|capture| self.copy(capture)).collect();
        Arc::new(ClosureDatum { code: closure.code, text: closure.text.to_string(), captures })
    }
}

impl Copier<Value> {
    fn copy(&mut self, datum: &Datum) -> Value {
        match datum {
            Datum::Null => Value::Null,
            Datum::Bool(truth) => Value::from(*truth),
            Datum::Int(n) => Value::Int(*n),
            Datum::Float(x) => Value::Float(*x),
            Datum::Big(n) => self.once(shared(n), |_| Value::Big(Rc::new(IBig::clone(n)))),
            Datum::Fraction(n) => {
                self.once(shared(n), |_| Value::Fraction(Rc::new(RBig::clone(n))))
            }
            Datum::Text(text) => {
                self.once(shared(text), |_| Value::Text(Text::within_limit(&**text)))
            }
            Datum::Array(items) => self.once(shared(items), |this| {
                Value::Array(Array::within_limits(
                    items.iter().map(|item| this.copy(item)).collect(),
                ))
            }),
            Datum::Dict(dict) => self.once(shared(dict), |this| {
                let entries =
                    dict.entries.iter().map(|(key, value)| (this.copy(key), this.copy(value)));
                let copy = Dict::within_limits(entries.collect(), dict.distribution.clone());
                Value::Dict(copy.with_settings(dict.settings))
            }),
            Datum::Quote(code) => self.once(shared(code), |this| Value::Quote(this.closure(code))),
            Datum::Function(code) => {
                self.once(shared(code), |this| Value::Function(this.closure(code)))
            }
        }
    }

    fn closure(&mut self, closure: &ClosureDatum) -> Rc<Closure> {
        let captures = closure.captures.iter().map(|capture| self.copy(capture)).collect();
        Closure::within_limits(closure.code, Text::within_limit(&closure.text), captures)
    }
}

fn shared<T: ?Sized>(part: &Arc<T>) -> Option<*const ()> {
    (Arc::strong_count(part) > 1).then(|| Arc::as_ptr(part).cast())
}

impl From<&Value> for Datum {
    fn from(value: &Value) -> Self {
        Copier::<Self>::new().copy(value)
    }
}

impl From<&Datum> for Value {
    fn from(datum: &Datum) -> Self {
        Copier::<Self>::new().copy(datum)
    }
}

impl Datum {
    /// Whether it holds a quote or a function at any depth.
    pub fn has_code(&self) -> bool {
        match self {
            Self::Quote(_) | Self::Function(_) => true,
            Self::Array(items) => items.iter().any(Self::has_code),
            Self::Dict(dict) => dict.entries.iter().any(|(_, value)| value.has_code()),
            _ => false,
        }
    }
}
