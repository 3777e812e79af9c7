//! Finding out early that a chain has no end to its states, as with a walk that drifts away.
//!
//! Such a chain would be explored up to the limit. It is refused sooner if it stretches out along one
//! number, the weight at its frontier falls no faster than the states grow, and the frontier is far beyond every
//! number that the loop can see, so that no barrier is in sight.

use super::Walk;
use crate::limits::EXACT_STATES;
use crate::solve::plan::{Action, Step, StepKind};
use crate::solve::state::{Id, Weight, Wide};
use crate::syntax::ast::BinaryOp;
use crate::tree::NodeKind;
use crate::value::Value;

const DRIFT_FROM: usize = EXACT_STATES / 25;

/// The chain as it was after one round of exploring.
pub struct Extent {
    states: usize,
    /// The weight that reaches the frontier.
    left: Wide,
    /// The size of each key of the likeliest state there.
    sizes: Vec<f64>,
}

/// The greatest size of any number in `value`. A small chance counts as the wait that it means.
fn size(value: &Value) -> f64 {
    match value {
        Value::Array(items) => items.iter().map(size).fold(0.0, f64::max),
        Value::Dict(dict) => dict.iter().map(|it| size(it.0).max(size(it.1))).fold(0.0, f64::max),
        Value::Quote(_) | Value::Function(_) => f64::INFINITY,
        _ => {
            value.to_f64().filter(|it| *it != 0.0).map_or(0.0, |it| it.abs().max(it.abs().recip()))
        }
    }
}

impl<W: Weight> Walk<'_, W> {
    pub(super) fn extent(&self, states: usize, left: Wide, likeliest: &[Id]) -> Extent {
        let sizes = likeliest.iter().map(|id| self.store.get(*id).as_ref().map_or(0.0, size));
        Extent { states, left, sizes: sizes.collect() }
    }

    pub(super) fn drifts_away(&self, step: &Step, before: &Extent, now: &Extent) -> bool {
        let (states, growth) = (now.states as f64, now.states as f64 / before.states as f64);
        if now.states < DRIFT_FROM || (now.left / before.left).to_f64() * growth < 0.95 {
            return false;
        }
        let (mut farthest, mut seen) = (0.0_f64, self.largest_seen(step));
        for (&was, &is) in before.sizes.iter().zip(&now.sizes) {
            match 2.0 * was < is && (states / 100.0..states * 100.0).contains(&is) {
                true => farthest = farthest.max(is),
                false => seen = seen.max(is),
            }
        }
        // A barrier may be the product of two numbers.
        farthest > 2.0 * seen * seen
    }

    /// The largest number in the code of `step`, or in what it reads from outside the state.
    fn largest_seen(&self, step: &Step) -> f64 {
        let inner = step.children().iter().map(|step| self.largest_seen(step));
        let mut largest = inner.fold(1.0, f64::max);
        match &step.kind {
            StepKind::Act(Action::Call { .. }) => return f64::INFINITY,
            StepKind::Act(action) => action.node().into_iter().for_each(|node| {
                node.walk(&mut |node| {
                    largest = largest.max(match &node.kind {
                        NodeKind::Const(datum) => size(&datum.into()),
                        NodeKind::Dice(dice) => dice.count as f64 * dice.faces as f64,
                        NodeKind::Read(it) if !step.interface.before.contains(it) => {
                            self.peek(*it).as_ref().map_or(0.0, size)
                        }
                        NodeKind::Binary(BinaryOp::Power, ..)
                        | NodeKind::Call { .. }
                        | NodeKind::Apply { .. } => f64::INFINITY,
                        _ => 0.0,
                    });
                });
            }),
            _ => {}
        }
        largest
    }
}
