//! Taking the rewards out of a value, as the plan's [`Term`]s allow.

use crate::diagnostic::Result;
use crate::solve::plan::{Key, Term};
use crate::value::Value;

/// An amount for one entry of the payoff, or else for all of it.
pub type Reward = (Option<Value>, f64);

/// Where a number lies in a value: each key on the way, and whether it is into an array.
type Address = Vec<(Value, bool)>;

/// `value` with 0 for each number that only adds to the payoff. What they add goes in `rewards`.
pub fn pay_out(value: Value, terms: &[Term], rewards: &mut Vec<Reward>) -> Result<Value> {
    pay_out_at(value, &mut Vec::new(), terms, rewards)
}

fn pay_out_at(
    value: Value,
    address: &mut Address,
    terms: &[Term],
    rewards: &mut Vec<Reward>,
) -> Result<Value> {
    let mut part = |key: Value, is_array, item| {
        address.push((key, is_array));
        let item = pay_out_at(item, address, terms, rewards);
        address.pop();
        item
    };
    match value {
        Value::Array(items) => items.map(|at, item| part(at.into(), true, item)).map(Value::Array),
        Value::Dict(dict) if dict.distribution().is_none() => {
            dict.map(|key, item| part(key.clone(), false, item)).map(Value::Dict)
        }
        Value::Int(_) | Value::Float(_) | Value::Big(_) | Value::Fraction(_) => {
            let amount = value.to_f64().filter(|it| it.is_finite());
            let (Some(amount), Some(shares)) = (amount, shares(address, terms)) else {
                return Ok(value);
            };
            rewards.extend(shares.into_iter().map(|(entry, factor)| (entry, factor * amount)));
            Ok(Value::Int(0))
        }
        _ => Ok(value),
    }
}

/// What 1 at `address` adds to the payoff, if it does nothing else.
fn shares(address: &Address, terms: &[Term]) -> Option<Vec<Reward>> {
    let mut shares = Vec::new();
    for term in terms {
        let Some(left) = follow(address, &term.path)? else { continue };
        let (entry, factor) = term.pays.as_ref()?;
        let entry = match (entry, &left[..]) {
            (_, []) => entry.clone(),
            (None, [(key, _)]) => Some(key.clone()),
            _ => return None,
        };
        shares.push((entry, factor.to_f64()?));
    }
    (!shares.is_empty()).then_some(shares)
}

/// Where the number at `address` is in the part that `path` picks: `Some(None)` if it is not in it,
/// and `None` if that cannot be told. A number that the path runs past is spread by an operator.
fn follow(address: &Address, path: &[Key]) -> Option<Option<Address>> {
    let mut left = address.clone();
    for (at, key) in path.iter().enumerate() {
        let next = match key {
            // A name picks a column from an array of rows.
            Key::At(Value::Text(_)) => left.iter().position(|(_, is_array)| !is_array),
            _ => (!left.is_empty()).then_some(0),
        };
        match (key, next) {
            (Key::At(key), Some(next)) if left[next].0 != *key => return Some(None),
            (Key::At(_) | Key::Sum, Some(next)) => _ = left.remove(next),
            (Key::At(_), None) if left.is_empty() => {}
            (Key::Any, _) => {
                // It may be a name or several indices, so only the names after it rule anything out.
                let is_absent = |key: &Key| matches!(key, Key::At(name @ Value::Text(_)) if left.iter().all(|it| it.0 != *name));
                return path[at..].iter().any(is_absent).then_some(None);
            }
            _ => return None,
        }
    }
    Some(Some(left))
}
