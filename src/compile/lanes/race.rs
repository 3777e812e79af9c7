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

const LANES_SIDE: usize = 1;

/// The lanes are dropped once they have given up this share of their batches.
const FAILING_SHARE: u64 = 4;

pub struct Race<'a> {
    /// None once the lanes have lost.
    batch: Option<Batch<'a>>,
    vectors: Width,
    /// For the machine code and for the lanes, how often each was timed, and the least seconds a trial.
    heats: [(u32, f64); 2],
    batches: u64,
    failures: u64,
    /// The trials before this are of a batch that was given up.
    failed_until: u64,
    /// How many trials the lanes have finished.
    pub trials: u64,
}

/// Runs some trials as machine code, as [`crate::compile::Runner::run`] does.
pub type OneByOne<'a, O> = &'a mut dyn FnMut(&mut Range<u64>, &mut O) -> Outcome<()>;

impl<'a> Race<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            batch: Some(Batch::new(program)),
            vectors: Width::all()[0],
            heats: [(0, f64::INFINITY); 2],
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
            let mut part =
                first..trials.end.min(first.saturating_add(self.for_machine_code(trials)));
            let side = usize::from(part.is_empty());
            if let Some(batch) = self.batch.as_mut().filter(|_| side == LANES_SIDE) {
                let end = trials.end.min(first + LANES as u64);
                match batch.run(self.vectors, (key, first..end), guard, outcomes) {
                    Some(()) => (part.start, self.trials) = (end, self.trials + end - first),
                    None => (self.failed_until, self.failures) = (end, self.failures + 1),
                }
                self.batches += 1;
            } else {
                ran = one_by_one(&mut part, outcomes);
            }
            trials.start = part.start;
            if part.start - first >= GRAIN as u64 && self.heats[LANES_SIDE].0 < HEATS {
                let (count, best) = &mut self.heats[side];
                let pace = started.elapsed().as_secs_f64() / (part.start - first) as f64;
                (*count, *best) = (*count + 1, best.min(pace));
            }
            if trials.is_empty() || ran.is_err() || self.has_lost() {
                self.batch.iter_mut().for_each(|batch| batch.flush(outcomes));
            }
            if self.has_lost() {
                self.batch = None;
            }
        }
        ran
    }

    /// How many of the next trials are not for the lanes.
    fn for_machine_code(&self, trials: &Range<u64>) -> u64 {
        let [(code_heats, code_pace), (lane_heats, _)] = self.heats;
        if self.batch.is_none() || trials.end - trials.start < GRAIN as u64 {
            u64::MAX
        } else if code_heats <= lane_heats && lane_heats < HEATS {
            ((HEAT_SECONDS / code_pace) as u64).clamp(GRAIN as u64, LANES as u64)
        } else {
            self.failed_until.saturating_sub(trials.start)
        }
    }

    fn has_lost(&self) -> bool {
        let [(_, code_pace), (heats, pace)] = self.heats;
        // A first batch that loses by far is not worth two more.
        let allowed = code_pace * f64::from(1 + HEATS - heats);
        heats > 0 && pace > allowed || self.failures > 1 + self.batches / FAILING_SHARE
    }
}
