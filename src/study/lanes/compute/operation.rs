//! The operations that only compute, and what each means for ordinary values.
//!
//! That meaning is the evaluator's own code. A route through columns is an optimisation of it.

use crate::builtins::{self, Builtin, Effect};
use crate::eval;
use crate::host::Host;
use crate::syntax::ast::{BinaryOp, LogicOp, UnaryOp};
use crate::value::{Array, CodeId, UnitId, Value, index, ops};

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// `and` or `or` once both sides are known.
    Logic(LogicOp),
    Builtin(Named),
    /// `floor` or `ceil` of a product or a quotient, which whole numbers can do in one step.
    Rounded(Named, BinaryOp),
    /// `x in first..last`
    InRange,
    Array,
    /// Of keys and values in turn.
    Dict,
    Index,
    Field,
    /// Of an index, a value and the whole that it goes into.
    Put,
    PutField,
    /// A condition, as a boolean.
    Truth,
    /// An end of the range of a `for`, as a number.
    RangeEnd,
    /// The array that a `for` goes over.
    LoopItems,
    /// An array, which must have this length.
    Unpack(usize),
    /// The array of the values that a built-in passes to its function.
    Values {
        takes_weights: bool,
    },
    /// An array or a dictionary, with the elements of another array in place of its values.
    Refilled,
    /// The parts of an array or a dictionary whose flag in another array is true.
    Filtered,
    /// An array, in the order of another array of keys.
    SortedBy,
    IsFunction,
    /// Whether a value is a function with this body.
    Runs(UnitId),
    /// One of the values that a function took with it.
    Capture(usize),
}

/// A built-in of the language.
#[derive(Clone, Copy)]
pub struct Named(pub &'static Builtin);

impl PartialEq for Named {
    fn eq(&self, other: &Self) -> bool {
        self.0.name == other.0.name
    }
}

impl Operation {
    pub fn named(name: &str) -> Self {
        Self::Builtin(Named(builtins::find(name).expect("the lanes name only real built-ins")))
    }

    /// The result for one trial. `None` is an error, which the evaluator will find and word.
    pub(super) fn on_values(self, args: &mut [Value], host: &mut dyn Host) -> Option<Value> {
        match (self, args) {
            // The host has none of the script's variables, so it must call none of its functions.
            (Self::Builtin(Named(builtin)), [_, Value::Function(_), ..])
                if builtin.effect == Effect::Calls =>
            {
                None
            }
            (Self::Builtin(Named(builtin)), args) => builtin.call(host, args).ok(),
            (Self::IsFunction, [x]) => Some(matches!(x, Value::Function(_)).into()),
            (Self::Runs(unit), [x]) => {
                Some(matches!(x, Value::Function(f) if f.code == CodeId::Unit(unit)).into())
            }
            (Self::Capture(nth), [Value::Function(f)]) => f.captures().get(nth).cloned(),
            (Self::Unary(op), [x]) => ops::unary(op, x.take()).ok(),
            (Self::Binary(op), [a, b]) => ops::binary(op, a.take(), b.take()).ok(),
            (Self::Logic(op), [a, b]) => ops::logic(op, a.take(), b.take()).ok(),
            (Self::Rounded(Named(rounding), op), [a, b]) => {
                rounding.call(host, &mut [ops::binary(op, a.take(), b.take()).ok()?]).ok()
            }
            (Self::InRange, [x, first, last]) => ops::in_range(x.take(), first, last).ok(),
            (Self::Array, items) => Value::array(items.to_vec()).ok(),
            (Self::Dict, parts) => {
                Value::dict(parts.as_chunks().0.iter().cloned().map(Into::into)).ok()
            }
            (Self::Index, [base, at]) => index::get(base, at).ok(),
            (Self::Field, [base, name]) => index::field(base, name).ok(),
            (Self::Put | Self::PutField, [key, value, base]) => {
                let part = if self == Self::Put { index::Part::Index } else { index::Part::Field };
                index::store(base, &[part(key.take())], value.take()).ok().map(|()| base.take())
            }
            (Self::Truth, [condition]) => condition.truth().ok().map(Value::from),
            (Self::RangeEnd, [end]) => end.to_i64().map(Value::Int),
            (Self::LoopItems, [items]) => eval::items_of_loop(items.take()).ok().map(Value::Array),
            (Self::Unpack(len), [items]) => eval::unpack(items, len).is_ok().then(|| items.take()),
            (Self::Values { .. }, [items @ Value::Array(_)]) => Some(items.take()),
            (Self::Values { takes_weights }, [Value::Dict(dict)])
                if takes_weights || dict.distribution().is_none() =>
            {
                Value::array(dict.values().cloned().collect()).ok()
            }
            (_, [whole, Value::Array(results)]) => self.rebuild(whole, results),
            _ => None,
        }
    }

    /// Finishes `map`, `filter` or `sort`, given the `results` of the function.
    fn rebuild(self, whole: &Value, results: &Array) -> Option<Value> {
        fn passing<T>((part, flag): (T, &Value)) -> Option<T> {
            matches!(flag, Value::True).then_some(part)
        }
        let rebuilt = match (self, whole) {
            (Self::Refilled, Value::Array(_)) => Ok(Value::Array(results.clone())),
            (Self::Refilled, Value::Dict(dict)) => {
                Value::dict(dict.keys().cloned().zip(results.iter().cloned()))
            }
            (Self::Filtered, Value::Array(items)) => Value::array(
                items.iter().zip(results.iter()).filter_map(passing).cloned().collect(),
            ),
            (Self::Filtered, Value::Dict(dict)) => {
                let kept = dict.iter().zip(results.iter()).filter_map(passing);
                Value::dict(kept.map(|(key, value)| (key.clone(), value.clone())))
            }
            (Self::SortedBy, Value::Array(items)) if results.iter().all(Value::is_data) => {
                let mut keyed: Vec<_> = results.iter().zip(items.iter()).collect();
                keyed.sort_by_key(|(key, _)| *key);
                Value::array(keyed.into_iter().map(|(_, item)| item.clone()).collect())
            }
            _ => return None,
        };
        rebuilt.ok()
    }
}
