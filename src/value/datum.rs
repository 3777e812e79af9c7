//! The form of a value that can cross threads: constants in the tree, snapshots and results.

use std::rc::Rc;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::{Array, Closure, CodeId, Dict, Distribution, Float, Text, Value};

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
}

#[derive(Debug, PartialEq)]
pub struct ClosureDatum {
    code: CodeId,
    text: String,
    captures: Vec<Datum>,
}

impl From<&Value> for Datum {
    fn from(value: &Value) -> Self {
        let closure = |closure: &Closure| {
            let captures = closure.captures().iter().map(Self::from).collect();
            Arc::new(ClosureDatum { code: closure.code, text: closure.text.to_string(), captures })
        };
        match value {
            Value::Null => Self::Null,
            Value::False => Self::Bool(false),
            Value::True => Self::Bool(true),
            Value::Int(n) => Self::Int(*n),
            Value::Float(x) => Self::Float(*x),
            Value::Big(n) => Self::Big(Arc::new(IBig::clone(n))),
            Value::Fraction(n) => Self::Fraction(Arc::new(RBig::clone(n))),
            Value::Text(text) => Self::Text(Arc::from(&**text)),
            Value::Array(array) => Self::Array(array.iter().map(Self::from).collect()),
            Value::Dict(dict) => Self::Dict(Arc::new(DictDatum {
                entries: dict.iter().map(|(key, value)| (key.into(), value.into())).collect(),
                distribution: dict.distribution().cloned(),
            })),
            Value::Quote(code) => Self::Quote(closure(code)),
            Value::Function(code) => Self::Function(closure(code)),
        }
    }
}

impl From<&Datum> for Value {
    fn from(datum: &Datum) -> Self {
        let closure = |closure: &ClosureDatum| {
            let captures = closure.captures.iter().map(Self::from).collect();
            Closure::within_limits(closure.code, Text::within_limit(&closure.text), captures)
        };
        match datum {
            Datum::Null => Self::Null,
            Datum::Bool(truth) => Self::from(*truth),
            Datum::Int(n) => Self::Int(*n),
            Datum::Float(x) => Self::Float(*x),
            Datum::Big(n) => Self::Big(Rc::new(IBig::clone(n))),
            Datum::Fraction(n) => Self::Fraction(Rc::new(RBig::clone(n))),
            Datum::Text(text) => Self::Text(Text::within_limit(&**text)),
            Datum::Array(items) => {
                Self::Array(Array::within_limits(items.iter().map(Self::from).collect()))
            }
            Datum::Dict(dict) => {
                let entries = dict.entries.iter().map(|(key, value)| (key.into(), value.into()));
                Self::Dict(Dict::within_limits(entries.collect(), dict.distribution.clone()))
            }
            Datum::Quote(code) => Self::Quote(closure(code)),
            Datum::Function(code) => Self::Function(closure(code)),
        }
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
