//! Refusing the statistics of a cut-off distribution that depend on its missing tail.
//!
//! Nothing is known of the tail but its weight. The outcomes that were barely reached are the best
//! guide to it, so a statistic stands only if more weight on such outcomes would not move it.

use std::cmp::Ordering;

use super::{Columns, Outcomes};
use crate::diagnostic::Diagnostic;
use crate::sorted::CompactSort;
use crate::value::{Kind, Value};

/// An outcome this many times as likely as the whole tail is not one that the cut just missed.
const WELL_CLEAR: f64 = 1e6;

/// The share of a moment that the tail may be worth.
const MOMENT_TOLERANCE: f64 = 1e-11;

/// The same for a moment about the likeliest outcome, which need only be finite.
const SPREAD_TOLERANCE: f64 = 1e-6;

/// The tail is taken to be as far out as the outcomes that weigh this share of it.
const FRINGE: f64 = 1e-3;

impl Outcomes {
    /// The least outcome or the greatest, unless there may be one beyond it. It stands if the
    /// outcomes stop short at this end and fade away at the other, where the tail must then be.
    pub fn extreme(&self, end: Ordering) -> Option<&Value> {
        let (least, greatest) = (self.entries.first()?, self.entries.last()?);
        let (this, other) =
            if end == Ordering::Less { (least, greatest) } else { (greatest, least) };
        let Some(missing) = self.cut_off else { return Some(&this.0) };
        let is_clear = |(outcome, _): &(Value, Value)| {
            let same = self.entries.iter().filter(|(other, _)| other == outcome);
            same.filter_map(|(_, weight)| weight.to_f64()).sum::<f64>() > WELL_CLEAR * missing
        };
        let are_both_truths =
            [&this.0, &other.0].map(Value::kind) == [Kind::Boolean; 2] && this.0 != other.0;
        (are_both_truths || is_clear(this) && !is_clear(other)).then_some(&this.0)
    }

    /// Whether the tail is too light to move the mean of this power of any number in the outcomes.
    pub fn has_settled_moment(&self, power: i32) -> bool {
        let Some(missing) = self.cut_off else { return true };
        let mut columns = Columns::<Vec<(f64, f64)>>::default();
        let gathered = self.entries.iter().try_for_each(|(outcome, weight)| {
            columns.add("", outcome, &|column, x| {
                column.extend(x.to_f64().zip(weight.to_f64()));
                Ok(())
            })
        });
        let check = |column: &mut Vec<(f64, f64)>| match is_settled(column, power, missing) {
            true => Ok(Value::Null),
            false => Err(depends_on_tail("")),
        };
        // Outcomes that have no mean are for the statistic itself to refuse.
        gathered.is_err() || columns.read(&check).is_ok()
    }
}

/// `column` has each outcome and its weight. It is judged from 0 for accuracy, and again from its
/// likeliest outcome, since a large offset would hide a tail that grows without bound.
fn is_settled(column: &[(f64, f64)], power: i32, missing: f64) -> bool {
    let likeliest = column.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |(x, _)| *x);
    [(0.0, MOMENT_TOLERANCE), (likeliest, SPREAD_TOLERANCE)].into_iter().all(
        |(centre, tolerance)| {
            let mut sizes: Vec<_> =
                column.iter().map(|(x, weight)| ((x - centre).abs(), *weight)).collect();
            is_light(&mut sizes, power, missing, tolerance)
        },
    )
}

/// Whether the tail is worth under `tolerance` of a moment of these sizes with their weights.
fn is_light(column: &mut [(f64, f64)], power: i32, missing: f64, tolerance: f64) -> bool {
    column.sort_compact_by(|a, b| b.0.total_cmp(&a.0));
    let mut beyond = 0.0;
    let fringe = column.iter().find(|(_, weight)| {
        beyond += weight;
        beyond >= FRINGE * missing
    });
    let Some((far, _)) = fringe.filter(|(far, _)| *far > 0.0) else { return true };
    let moment: f64 = column.iter().map(|(size, weight)| (size / far).powi(power) * weight).sum();
    // A rare event has a tiny mean, which is still as accurate as a probability.
    let floor = 1e-3 * MOMENT_TOLERANCE / far.powi(power);
    moment.is_finite() && missing <= floor.max(tolerance * moment)
}

pub fn depends_on_tail(name: &str) -> Diagnostic {
    Diagnostic::error(format!(
        "`{name}` depends on the tail of this distribution, which was cut off"
    ))
    .note("the game has no end to its outcomes, so the true answer may be infinite")
    .hint("`median`, `quantile(x, 0.99)` and `at_least(x, value)` do not depend on the tail")
}
