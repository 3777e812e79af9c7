//! Statistics that run through the outcomes in order: quantiles and cumulative shares.

use std::cmp::Ordering;

use super::outcomes::{Outcomes, TOLERANCE};
use super::total::Total;
use crate::diagnostic::{Result, bail};
use crate::guard;
use crate::value::{Array, Dict, Entries, Value, number, ops};

pub fn median(outcomes: Outcomes, _: &[Value]) -> Result<Value> {
    Ok(Cumulative::of(outcomes, Side::AtMost)?.reaching(0.5))
}

pub fn quantile(outcomes: Outcomes, rest: &[Value]) -> Result<Value> {
    let is_open = |end| outcomes.extreme(end).is_none();
    let (is_open_below, is_open_above) = (is_open(Ordering::Less), is_open(Ordering::Greater));
    let cumulative = Cumulative::of(outcomes, Side::AtMost)?;
    ops::each("quantile", rest[0].clone(), &|q| match q.to_f64() {
        Some(0.0) if is_open_below => Err(super::depends_on_tail("quantile(x, 0)")),
        Some(1.0) if is_open_above => Err(super::depends_on_tail("quantile(x, 1)")),
        Some(share) if (0.0..=1.0).contains(&share) => Ok(cumulative.reaching(share)),
        _ => Err(q
            .mismatch("`quantile(x, q)` needs a share from 0 to 1 for `q`")
            .hint("the 90th percentile is `quantile(x, 0.9)`")
            .or_template("for a percentile, write `quantile($first, $1 / 100)`")),
    })
}

pub fn at_least(outcomes: Outcomes, rest: &[Value]) -> Result<Value> {
    Cumulative::of(outcomes, Side::AtLeast)?.answer(rest.first())
}

pub fn at_most(outcomes: Outcomes, rest: &[Value]) -> Result<Value> {
    Cumulative::of(outcomes, Side::AtMost)?.answer(rest.first())
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    AtLeast,
    AtMost,
}

/// Each outcome, with the share of it and of those before it. For `AtLeast` the largest is first.
struct Cumulative {
    side: Side,
    entries: Vec<(Value, Value)>,
}

impl Cumulative {
    fn of(outcomes: Outcomes, side: Side) -> Result<Self> {
        let (total, mut running) = (outcomes.total()?, Total::default());
        let mut entries = outcomes.in_numeric_order()?.entries;
        if side == Side::AtLeast {
            entries.reverse();
        }
        for (step, (_, weight)) in entries.iter_mut().enumerate() {
            guard::poll_every(step)?;
            running.add(weight)?;
            *weight = running.over(&total)?;
        }
        Ok(Self { side, entries })
    }

    /// The first outcome whose share reaches `wanted`. The last share is 1, so there is one.
    fn reaching(&self, wanted: f64) -> Value {
        let falls_short = |(_, share): &(Value, Value)| share.to_f64() < Some(wanted - TOLERANCE);
        self.entries[self.entries.partition_point(falls_short)].0.clone()
    }

    fn answer(self, bound: Option<&Value>) -> Result<Value> {
        match bound {
            None => {
                let mut shares: Entries = self.entries.into_iter().collect();
                if self.side == Side::AtLeast {
                    shares.reverse();
                }
                Dict::new(shares).map(Value::Dict)
            }
            Some(Value::Array(bounds)) if !matches!(self.entries[0].0, Value::Array(_)) => {
                Array::clone(bounds).map(|_, bound| self.share_to(&bound)).map(Value::Array)
            }
            Some(bound) => self.share_to(bound),
        }
    }

    fn share_to(&self, bound: &Value) -> Result<Value> {
        let (name, beyond) = match self.side {
            Side::AtLeast => ("at_least", Ordering::Less),
            Side::AtMost => ("at_most", Ordering::Greater),
        };
        let order = |outcome: &Value| {
            let within_kind = || (outcome.kind() == bound.kind()).then(|| outcome.cmp(bound));
            number::compare(outcome, bound).or_else(within_kind)
        };
        // Kinds are in order too, so an odd one is at an end.
        let ends = [self.entries.first(), self.entries.last()];
        if let Some((odd, _)) = ends.into_iter().flatten().find(|(end, _)| order(end).is_none()) {
            bail!("`{name}` cannot order {} and {}", odd.describe(), bound.describe();
                "the value must be of the same kind as every outcome");
        }
        let within = self.entries.partition_point(|(outcome, _)| order(outcome) != Some(beyond));
        Ok(self.entries[..within].last().map_or(Value::Int(0), |(_, share)| share.clone()))
    }
}
