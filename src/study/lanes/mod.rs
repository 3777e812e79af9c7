//! Many trials at once.

use std::ops::Range;

use super::simulate::Harvest;
use crate::chance::Key;
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::Machine;
use crate::tree::Plan;

/// A plan that is ready for the lanes. Threads share it.
pub struct Lanes {}

impl Lanes {
    /// Compiles `plan` for the machine's world and frame, or says what keeps it off the lanes.
    pub fn compile(plan: &Plan, _m: &Machine) -> Result<Self> {
        Err(Diagnostic::error("there are no lanes yet").at(plan.body.span))
    }

    pub fn walker(&self) -> Walker {
        Walker {}
    }
}

/// One thread's columns.
pub struct Walker {}

impl Walker {
    /// Runs `trials` into `harvest`, and gives those that the evaluator must run instead, in order.
    pub fn run(
        &mut self,
        _key: Key,
        trials: Range<u64>,
        _harvest: &mut Harvest,
    ) -> Result<Vec<u64>> {
        Ok(trials.collect())
    }
}
