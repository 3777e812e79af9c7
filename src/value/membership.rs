//! Ranges, and `in`.

use dashu_int::IBig;

use super::ops::{check_operand, each};
use super::{Array, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::guard;

/// Searching an array for more values than this goes through a hash set.
const FEW_SOUGHT: usize = 16;

/// The ends of `first..last`.
pub fn range_ends(first: &Value, last: &Value) -> Result<(IBig, IBig)> {
    let end = |value: &Value| {
        value.to_whole().ok_or_else(|| {
            let error = value.mismatch("the ends of `..` must be whole numbers");
            if value.is_numeric() { error.hint("round it with `floor` or `ceil`") } else { error }
        })
    };
    Ok((end(first)?, end(last)?))
}

pub(super) fn range(first: &Value, last: &Value) -> Result<Value> {
    let (low, high) = range_ends(first, last)?;
    let len = (high - &low + IBig::ONE).max(IBig::ZERO);
    let len = u64::try_from(&len).unwrap_or(u64::MAX);
    let mut items = Array::buffer(len)?;
    if let (Some(first), Some(last)) = (first.to_i64(), last.to_i64()) {
        items.extend((first..=last).map(Value::Int));
    } else {
        for step in 0..len {
            guard::poll()?;
            items.push(Value::whole(&low + step)?);
        }
    }
    Value::array(items)
}

/// `sought in first..last`, without building the range.
pub fn in_range(sought: Value, first: &Value, last: &Value) -> Result<Value> {
    let (low, high) = range_ends(first, last)?;
    let (low, high) = (Value::whole(low)?, Value::whole(high)?);
    seek(sought, &|x| {
        x.kind() == super::Kind::Number && low <= *x && *x <= high && x.floor().as_ref() == Some(x)
    })
}

pub(super) fn contains(sought: Value, place: &Value) -> Result<Value> {
    check_operand("in", &sought)?;
    match (place, &sought) {
        (Value::Array(items), Value::Array(many)) => {
            if items.iter().any(|item| matches!(item, Value::Array(_))) {
                return Err(Diagnostic::error(format!("`in` looks for each element of {}, not for the whole array", sought.brief()))
                    .tailored("to find a whole array among arrays, write `index_of($right:a, $left:x) != null`"));
            }
            if many.len() <= FEW_SOUGHT {
                return seek(sought, &|x| items.contains(x));
            }
            let mut set = foldhash::HashSet::<&Value>::default();
            for (position, item) in items.iter().enumerate() {
                guard::poll_every(position)?;
                set.insert(item);
            }
            seek(sought, &|x| set.contains(x))
        }
        (Value::Array(items), _) => Ok(items.contains(&sought).into()),
        (Value::Dict(dict), _) => Ok(dict.contains_key(&sought).into()),
        (Value::Text(text), Value::Text(part)) => Ok(text.contains(&**part).into()),
        (Value::Text(_), Value::Array(_)) => each("in", sought, &|part| contains(part, place)),
        (Value::Text(_), _) => Err(sought
            .mismatch("`in` finds only text in a text")
            .hint("`stringify(x)` makes text of a value")),
        _ => Err(place.mismatch("`in` needs an array, a dictionary or a text on its right")),
    }
}

/// Goes over arrays at any depth. A dictionary, such as a card, is sought whole.
fn seek(sought: Value, is_there: &impl Fn(&Value) -> bool) -> Result<Value> {
    check_operand("in", &sought)?;
    match sought {
        Value::Array(array) => array.map(|_, item| seek(item, is_there)).map(Value::Array),
        _ => Ok(is_there(&sought).into()),
    }
}
