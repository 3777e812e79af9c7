//! The middle end: lowers a study once, for every back end.
//!
//! The IR is a subset of the resolved tree, so the evaluator can run any node of it, and a pass is
//! checked by running the code before and after. [`passes`] lists the passes, and [`analysis`] tells
//! them what each value may be and what each node may run. `docs/ir.md` gives the rules.

mod analysis;
mod backward;
pub mod build;
mod canonical;
mod coalesce;
mod commuting;
mod decisions;
mod dispatch;
mod expand;
mod fusion;
mod histograms;
mod histories;
mod intervals;
mod invariants;
mod liveness;
mod module;
mod passes;
pub mod pins;
mod print;
mod promote;
mod prune;
mod reach;
mod reductions;
mod remainders;
mod specialise;
mod split;
mod tail_calls;
mod tallies;
#[cfg(test)]
mod tests;
mod totals;

use std::sync::Arc;

pub use analysis::{Analysis, Cell, Effects};
pub use backward::{Backward, Flow};
pub use intervals::{Interval, Intervals};
pub use liveness::Liveness;
pub use module::{Module, Owner};
pub use passes::{Pass, Passes, lower};
pub use reach::Reach;

use crate::tree::{Local, Node, Program, Variable};
use crate::value::Value;
use crate::world::World;

/// A larger value stays in its variable, since each constant is a copy.
const MOST_CONSTANT_ITEMS: u64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Every draw is kept, with the conditions that lead to it, so that a seed's result stays.
    Simulate,
    /// A draw that cannot reach the result is dropped.
    Exact,
    /// As `Exact`, where what a recursion gives is only added to a mean, so that its sums may be
    /// regrouped even if that changes how they round.
    Mean,
}

/// A study as it is written, and the variables as they stand when it begins.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub body: &'a Node,
    /// The locals of the frame that the study is in, which hold the values in `frame`.
    pub locals: &'a [Local],
    pub frame: &'a [Value],
    pub program: &'a Arc<Program>,
    pub world: &'a World,
}

impl<'a> Source<'a> {
    /// What a variable holds as the study begins.
    fn start(self, variable: Variable) -> Option<&'a Value> {
        match variable {
            Variable::Global(global) => self.world.get(global),
            Variable::Local(local) => self.frame.get(local.0 as usize),
        }
    }
}
