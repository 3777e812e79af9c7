//! Choosing between the lanes and the machine code, by timing each on the study's own trials.

use std::ops::Range;
use std::time::Instant;

use super::code::Program;
use super::execute::{Batch, GRAIN, LANES};
use super::vector::Width;
use crate::chance::Key;
use crate::compile::Outcomes;
use crate::compile::runtime::Outcome;
use crate::guard::Guard;

/// Each is timed so often, in turns, and its best time counts.
const HEATS: u32 = 3;

/// The machine code is timed for about this long, so that starting it hardly counts.
const HEAT_SECONDS: f64 = 1e-4;

/// The lanes are dropped once they have given up this share of their batches.
const FAILING_SHARE: u64 = 4;

pub struct Race<'a> {
    /// None once the lanes have lost.
    batch: Option<Batch<'a>>,
    vectors: Width,
    code: Timing,
    lanes: Timing,
    batches: u64,
    failures: u64,
    /// The trials before this are of a batch that was given up.
    failed_until: u64,
    /// How many trials the lanes have finished.
    pub trials: u64,
}

#[derive(Clone, Copy)]
struct Timing {
    heats: u32,
    /// The least seconds a trial.
    pace: f64,
}

/// Runs some trials as machine code, as [`crate::compile::Runner::run`] does.
pub type OneByOne<'a, O> = &'a mut dyn FnMut(&mut Range<u64>, &mut O) -> Outcome<()>;

impl<'a> Race<'a> {
    pub fn new(program: &'a Program) -> Self {
        let untimed = Timing { heats: 0, pace: f64::INFINITY };
        Self {
            batch: Some(Batch::new(program)),
            vectors: Width::all()[0],
            code: untimed,
            lanes: untimed,
            batches: 0,
            failures: 0,
            failed_until: 0,
            trials: 0,
        }
    }

    /// Runs `trials` until there are none left, or the next is for the evaluator.
    pub fn run<O: Outcomes>(
        &mut self,
        (key, trials): (Key, &mut Range<u64>),
        guard: &Guard,
        outcomes: &mut O,
        one_by_one: OneByOne<O>,
    ) -> Outcome<()> {
        let mut ran = Ok(());
        while ran.is_ok() && !trials.is_empty() {
            let (first, started) = (trials.start, Instant::now());
            let (one_by_one_count, is_timed) =
                (self.for_machine_code(trials), self.lanes.heats < HEATS);
            let timing = match &mut self.batch {
                Some(batch) if one_by_one_count == 0 => {
                    let end = trials.end.min(first + LANES as u64);
                    match batch.run(self.vectors, (key, first..end), guard, outcomes) {
                        Some(()) => (trials.start, self.trials) = (end, self.trials + end - first),
                        None => (self.failed_until, self.failures) = (end, self.failures + 1),
                    }
                    self.batches += 1;
                    &mut self.lanes
                }
                _ => {
                    let mut part = first..trials.end.min(first.saturating_add(one_by_one_count));
                    ran = one_by_one(&mut part, outcomes);
                    trials.start = part.start;
                    &mut self.code
                }
            };
            let done = trials.start - first;
            if is_timed && done >= GRAIN as u64 {
                timing.heats += 1;
                timing.pace = timing.pace.min(started.elapsed().as_secs_f64() / done as f64);
            }
            if self.has_lost() {
                self.flush(outcomes);
                self.batch = None;
            }
        }
        self.flush(outcomes);
        ran
    }

    fn flush(&mut self, outcomes: &mut dyn Outcomes) {
        self.batch.iter_mut().for_each(|batch| batch.flush(outcomes));
    }

    /// How many of the next trials are not for the lanes.
    fn for_machine_code(&self, trials: &Range<u64>) -> u64 {
        if self.batch.is_none() || trials.end - trials.start < GRAIN as u64 {
            u64::MAX
        } else if self.code.heats <= self.lanes.heats && self.lanes.heats < HEATS {
            ((HEAT_SECONDS / self.code.pace) as u64).clamp(GRAIN as u64, LANES as u64)
        } else {
            self.failed_until.saturating_sub(trials.start)
        }
    }

    fn has_lost(&self) -> bool {
        let Timing { heats, pace } = self.lanes;
        // A first batch that loses by far is not worth two more.
        let allowed = self.code.pace * f64::from(1 + HEATS - heats);
        heats > 0 && pace > allowed || self.failures > 1 + self.batches / FAILING_SHARE
    }
}
