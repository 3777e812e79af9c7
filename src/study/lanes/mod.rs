//! The lanes: one walk over the tree for thousands of trials at once.
//!
//! Each trial has a lane, with its own generator. A value is the same in every lane or a column
//! with a cell for each, and its form is found as the walk goes, so there are no types to infer.
//! The cost of walking is shared by all the lanes, and the loops over columns are vector code.
//!
//! The lanes never report an error. A trial that fails, or meets something that they cannot do, is
//! run again from its start by the evaluator, which has the last word on what a program means.
//!
//! | module | job |
//! | --- | --- |
//! | [`code`] | the tree that is walked, and what is live in it |
//! | [`walk`] | which lanes are active; variables, loops and draws |
//! | [`compute`] | operators and built-ins |
//! | [`wide`] | a value in every lane |
//! | [`column`] | masks, columns, generators and their vector loops |

mod code;
mod column;
mod compute;
mod report;
mod results;
#[cfg(test)]
mod tests;
mod walk;
mod wide;

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

pub use report::on_evaluator;

use super::simulate::Harvest;
use crate::chance::{Chance, Key};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::eval::Machine;
use crate::guard;
use crate::host::Nobody;
use crate::tree::{Plan, Reach};
use crate::world::World;
use code::Code;
use column::Mask;
use compute::Calculator;
use report::Report;
use walk::Walk;

/// The wider a batch is, the more trials share the cost of walking. It is made as wide as keeps
/// its columns within about this many bytes, which a core's own cache can hold.
const BATCH_BYTES: usize = 1 << 20;
const NARROWEST: usize = 1024;
const WIDEST: usize = 8192;

/// A plan that is ready for the lanes. Threads share it.
pub struct Lanes {
    code: Code,
    report: Mutex<Report>,
}

impl Lanes {
    /// Compiles `plan` for the machine's world and frame.
    pub fn compile(plan: &Plan, reach: &Reach, m: &Machine) -> Self {
        Self { code: code::lower(plan, reach, m), report: Mutex::default() }
    }

    pub fn walker(&self, m: &Machine) -> Walker<'_> {
        let host =
            Machine::new(m.shared.clone(), World::default(), Chance::seeded(0), Box::new(Nobody));
        let walk = Walk::new(&self.code, Calculator::new(Box::new(host)), m.shared.guard.clone());
        Walker { lanes: self, walk, width: NARROWEST }
    }

    /// Says which walker ran the study at `span`, once its walkers are gone.
    pub fn explain(&self, span: Span) -> Diagnostic {
        self.report.lock().unwrap_or_else(PoisonError::into_inner).explanation(span)
    }
}

/// One thread's lanes.
pub struct Walker<'a> {
    lanes: &'a Lanes,
    walk: Walk<'a>,
    width: usize,
}

impl Walker<'_> {
    /// Runs a batch from the front of `trials` into `harvest`, and takes it off them. It gives
    /// those that the evaluator must run instead, in order.
    pub fn run_batch(
        &mut self,
        key: Key,
        trials: &mut Range<u64>,
        harvest: &mut Harvest,
    ) -> Result<Vec<u64>> {
        let (first, count) =
            (trials.start, (trials.end - trials.start).min(self.width as u64) as usize);
        trials.start += count as u64;
        let (finished, results) = self.walk.batch(key, first, count);
        guard::poll()?;
        self.walk.report.started += count as u64;
        self.walk.report.finished += finished.count() as u64;
        let bytes_per_lane = column::spare_bytes_per_lane(finished.width());
        self.width =
            (BATCH_BYTES / bytes_per_lane.max(1)).next_power_of_two().clamp(NARROWEST, WIDEST);

        let symbols = &self.walk.calculator.symbols;
        match harvest {
            _ if finished.is_empty() => {}
            Harvest::Counted(counts) => results::count(&results, &finished, symbols, counts),
            Harvest::InOrder { .. } => finished.iter().for_each(|lane| {
                harvest.put(first + lane as u64, symbols.value_at(&results, lane));
            }),
        }
        let left_over = Mask::first(count, finished.width()).and_not(&finished);
        Ok(left_over.iter().map(|lane| first + lane as u64).collect())
    }

    /// Whether the evaluator has had to run most of the trials so far.
    pub fn is_losing(&self) -> bool {
        self.walk.report.is_losing()
    }
}

impl Drop for Walker<'_> {
    fn drop(&mut self) {
        let mut report = self.lanes.report.lock().unwrap_or_else(PoisonError::into_inner);
        report.absorb(std::mem::take(&mut self.walk.report));
        column::release_spare_columns();
    }
}
