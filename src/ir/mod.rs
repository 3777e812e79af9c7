//! The middle end: lowers a study once, for every back end.
//!
//! The IR is a subset of the resolved tree, so the evaluator can run any node of it, and a pass is
//! checked by running the code before and after. [`passes`] lists the passes, and [`analysis`] tells
//! them what each value may be and what each node may run. `docs/ir.md` gives the rules.

#[allow(dead_code)]
mod analysis;
#[allow(dead_code)]
pub mod build;
mod decisions;
mod expand;
#[allow(dead_code)]
mod liveness;
mod module;
mod passes;
pub mod pins;
mod print;
mod promote;
mod prune;
mod reach;
mod specialise;
#[cfg(test)]
mod tests;

use std::sync::Arc;

#[allow(unused_imports)]
pub use liveness::Liveness;
pub use module::{Module, Owner};
pub use passes::{Pass, Passes, lower};
pub use reach::Reach;

use crate::tree::{Local, Node, Program};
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
