//! Replacing an array with the plainest one that the rest of the game cannot tell from it.

use super::Walk;
use crate::diagnostic::Result;
use crate::solve::plan::{Demand, Detail, End, Keep};
use crate::solve::state::{Id, Weight};
use crate::value::Value;

impl<W: Weight> Walk<'_, W> {
    pub(super) fn plainest(&mut self, value: Value, demand: Option<&Demand>) -> Result<Id> {
        let value = match (value, demand) {
            (Value::Array(items), Some(demand)) if !demand.is_ordered() => {
                Value::array(plainest(items.into_vec(), demand))?
            }
            (Value::Array(items), Some(demand @ Demand { parts: Some(_), .. })) => {
                let blank =
                    |at: usize, item| Ok(blank_unless(demand.includes(&at.into(), true), item));
                Value::Array(items.map(blank)?)
            }
            (Value::Dict(dict), Some(demand @ Demand { parts: Some(_), .. }))
                if dict.distribution().is_none() =>
            {
                Value::Dict(
                    dict.map(|key, item| Ok(blank_unless(demand.includes(key, false), item)))?,
                )
            }
            (value, _) => value,
        };
        Ok(self.store.intern(value))
    }
}

/// A collection stays, because a store to a field of an array goes into each of its rows.
fn blank_unless(matters: bool, item: Value) -> Value {
    if matters || item.is_collection() { item } else { Value::Null }
}

fn plainest(mut items: Vec<Value>, demand: &Demand) -> Vec<Value> {
    if demand.detail == Detail::Nothing {
        return vec![Value::Null; items.len()];
    }
    items.sort();
    // A tie must stay, for the check of the assumption that there is none.
    let has_tie =
        || items.windows(2).any(|pair| pair[0] == pair[1] && !pair[0].is_identical(&pair[1]));
    if let Some(Keep { end, count }) = demand.keep {
        if has_tie() {
            return items;
        }
        let extra = items.len().saturating_sub(usize::try_from(count).unwrap_or(usize::MAX));
        match end {
            End::Highest => _ = items.drain(..extra),
            End::Lowest => items.truncate(items.len() - extra),
        }
    }
    let len = items.len();
    match demand.detail {
        Detail::Total => {
            match items.iter().try_fold(0_i64, |sum, item| sum.checked_add(item.to_i64()?)) {
                Some(total) => with_total(total, len, demand),
                None => items,
            }
        }
        Detail::Variety | Detail::Kinds => {
            items.dedup_by(|a, b| a.is_identical(b));
            with_kinds(items, len, demand)
        }
        _ => items,
    }
}

/// An array that stands for `len` numbers with this total.
pub fn with_total(total: i64, len: usize, demand: &Demand) -> Vec<Value> {
    let len = if demand.length { len } else { len.min(1) };
    [total].into_iter().chain(std::iter::repeat(0)).take(len).map(Value::Int).collect()
}

/// An array that stands for `len` elements of these kinds.
pub fn with_kinds(mut kinds: Vec<Value>, len: usize, demand: &Demand) -> Vec<Value> {
    if let Some(last) = kinds.last().filter(|_| demand.length) {
        kinds.resize(len, last.clone());
    }
    kinds
}
