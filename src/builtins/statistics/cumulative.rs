//! Statistics that run through the outcomes in order: quantiles and cumulative shares.

use std::cmp::Ordering;

use super::outcomes::{Outcomes, TOLERANCE};
use super::total::Total;
use crate::diagnostic::{Result, bail};
use crate::guard;
use crate::value::{Dict, Entries, Value, number, ops};

pub fn median(outcomes: Outcomes, _: &[Value]) -> Result<Value> {
    reaching(&outcomes.in_numeric_order()?, 0.5)
}

pub fn quantile(outcomes: Outcomes, rest: &[Value]) -> Result<Value> {
    let outcomes = outcomes.in_numeric_order()?;
    ops::each("quantile", rest[0].clone(), &|q| match q.to_f64() {
        Some(share) if (0.0..=1.0).contains(&share) => reaching(&outcomes, share),
        _ => Err(q
            .mismatch("`quantile(x, q)` needs a share from 0 to 1 for `q`")
            .hint("the 90th percentile is `quantile(x, 0.9)`")),
    })
}

/// The smallest outcome whose cumulative share reaches `share`.
pub fn reaching(outcomes: &Outcomes, share: f64) -> Result<Value> {
    let (total, mut running) = (outcomes.total()?, Total::default());
    for (step, (outcome, weight)) in outcomes.entries.iter().enumerate() {
        guard::poll_every(step)?;
        running.add(weight)?;
        if running.over(&total)?.to_f64() >= Some(share - TOLERANCE) {
            return Ok(outcome.clone());
        }
    }
    Ok(outcomes.largest().clone())
}

pub fn at_least(outcomes: Outcomes, rest: &[Value]) -> Result<Value> {
    Side::AtLeast.shares(outcomes, rest.first())
}

pub fn at_most(outcomes: Outcomes, rest: &[Value]) -> Result<Value> {
    Side::AtMost.shares(outcomes, rest.first())
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    AtLeast,
    AtMost,
}

impl Side {
    fn shares(self, outcomes: Outcomes, bound: Option<&Value>) -> Result<Value> {
        let outcomes = outcomes.in_numeric_order()?;
        let total = outcomes.total()?;
        match bound {
            None => self.every_share(outcomes, &total),
            Some(Value::Array(bounds)) if !matches!(outcomes.largest(), Value::Array(_)) => {
                let shares = bounds.clone().map(|_, bound| self.share(&outcomes, &total, &bound));
                shares.map(Value::Array)
            }
            Some(bound) => self.share(&outcomes, &total, bound),
        }
    }

    fn every_share(self, mut outcomes: Outcomes, total: &Total) -> Result<Value> {
        if self == Self::AtLeast {
            outcomes.entries.reverse();
        }
        let (mut shares, mut running) = (Entries::default(), Total::default());
        for (step, (outcome, weight)) in outcomes.entries.into_iter().enumerate() {
            guard::poll_every(step)?;
            running.add(&weight)?;
            shares.insert(outcome, running.over(total)?);
        }
        if self == Self::AtLeast {
            shares.reverse();
        }
        Dict::new(shares).map(Value::Dict)
    }

    fn share(self, outcomes: &Outcomes, total: &Total, bound: &Value) -> Result<Value> {
        guard::poll()?;
        let (name, left_out) = match self {
            Self::AtLeast => ("at_least", Ordering::Less),
            Self::AtMost => ("at_most", Ordering::Greater),
        };
        let mut part = Total::default();
        for (outcome, weight) in &outcomes.entries {
            let same_kind = || (outcome.kind() == bound.kind()).then(|| outcome.cmp(bound));
            let Some(order) = number::compare(outcome, bound).or_else(same_kind) else {
                bail!("`{name}` cannot order {} and {}", outcome.describe(), bound.describe();
                    "the value must be of the same kind as every outcome");
            };
            if order != left_out {
                part.add(weight)?;
            }
        }
        part.over(total)
    }
}
