//! The total order on values, and the equality and hash that agree with it.
//!
//! Numbers are equal across their forms, and dictionaries whatever the order of their entries.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};

use super::{Dict, Kind, Value, number};

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            _ => compare(self, other),
        }
    }
}

fn compare(a: &Value, b: &Value) -> Ordering {
    use Value::*;
    match (a, b) {
        _ if a.shares_memory_with(b) => Ordering::Equal,
        (Text(a), Text(b)) => str::cmp(a, b),
        (Array(a), Array(b)) => <[Value]>::cmp(a, b),
        (Dict(a), Dict(b)) => sorted_entries(a).cmp(&sorted_entries(b)),
        (Quote(a), Quote(b)) | (Function(a), Function(b)) => {
            (a.code, a.captures()).cmp(&(b.code, b.captures()))
        }
        _ => a.kind().cmp(&b.kind()).then_with(|| number::compare(a, b).unwrap_or(Ordering::Equal)),
    }
}

fn sorted_entries(dict: &Dict) -> Vec<(&Value, &Value)> {
    let mut entries: Vec<_> = dict.iter().collect();
    entries.sort_unstable_by_key(|(key, _)| *key);
    entries
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            _ if self.shares_memory_with(other) => true,
            (Self::Text(a), Self::Text(b)) => **a == **b,
            (Self::Array(a), Self::Array(b)) => **a == **b,
            (Self::Dict(a), Self::Dict(b)) => **a == **b,
            _ => compare(self, other).is_eq(),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Int(n) => state.write_i64(*n),
            _ => hash(self, state),
        }
    }
}

fn hash<H: Hasher>(value: &Value, state: &mut H) {
    match value {
        Value::Null | Value::False | Value::True => (value.kind(), value.as_bool()).hash(state),
        Value::Text(text) => TextKey(text).hash(state),
        Value::Array(items) => (Kind::Array, &**items).hash(state),
        Value::Dict(dict) => {
            let entry_hashes = dict.iter().map(|entry| dict.hasher().hash_one(entry));
            state.write_u64(entry_hashes.fold(0, u64::wrapping_add));
        }
        Value::Quote(code) | Value::Function(code) => (code.code, code.captures()).hash(state),
        Value::Int(n) => state.write_i64(*n),
        Value::Big(n) => n.hash(state),
        // A float hashes as the whole number that equals it, and a fraction as the nearest float.
        Value::Float(x) if x.get().fract() == 0.0 => match value.floor() {
            Some(whole) => whole.hash(state),
            None => state.write_u8(0),
        },
        Value::Float(_) | Value::Fraction(_) => value.to_f64().map(f64::to_bits).hash(state),
    }
}

/// Looks up a text key without making a value of it.
pub(super) struct TextKey<'a>(pub &'a str);

impl Hash for TextKey<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl indexmap::Equivalent<Value> for TextKey<'_> {
    fn equivalent(&self, key: &Value) -> bool {
        key.as_str() == Some(self.0)
    }
}

impl Value {
    /// Whether no program could tell the two apart. Unlike `==`, this sees the order of a
    /// dictionary and the form of a number. Identical values are equal, so they hash alike.
    pub fn is_identical(&self, other: &Value) -> bool {
        let all = |a: &[Value], b: &[Value]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_identical(b))
        };
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            _ if self.shares_memory_with(other) => true,
            (Self::Array(a), Self::Array(b)) => all(a, b),
            (Self::Dict(a), Self::Dict(b)) => {
                (a.len(), a.distribution(), a.settings())
                    == (b.len(), b.distribution(), b.settings())
                    && (a.iter().zip(b.iter()))
                        .all(|(a, b)| a.0.is_identical(b.0) && a.1.is_identical(b.1))
            }
            (Self::Quote(a), Self::Quote(b)) | (Self::Function(a), Self::Function(b)) => {
                a.code == b.code && all(a.captures(), b.captures())
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other) && self == other,
        }
    }
}
