//! Running trials on one thread.

use std::ops::Range;

use super::{Harvest, Job};
use crate::chance::Chance;
use crate::diagnostic::{Cause, Result};
use crate::eval::{self, Code, Machine};
use crate::limits::GIVEN_RETRIES;
use crate::tree::LocalId;
use crate::value::Value;
use crate::world::GlobalId;

pub(super) struct Worker<'a> {
    pub m: &'a mut Machine,
    job: &'a Job,
    code: Code,
    /// The variables that a trial may change, and what they hold when it starts.
    globals: Vec<(GlobalId, Option<Value>)>,
    locals: Vec<(LocalId, Value)>,
    #[cfg(feature = "compile")]
    tier: Option<super::tiers::Tier<'a>>,
}

impl Worker<'_> {
    /// Does `work` with a worker whose trials start from the machine's world and frame.
    pub fn with<T>(m: &mut Machine, job: &Job, work: impl FnOnce(&mut Worker) -> T) -> T {
        let Job { plan, reach, .. } = job;
        let outer_chance = std::mem::replace(&mut m.chance, Chance::for_trial(job.key, 0));
        let result = m.in_frame(m.frame().to_vec(), plan.locals.len(), |m| {
            let globals = reach.writes.iter().map(|id| (*id, m.world.get(*id).cloned())).collect();
            let starting = |id: &LocalId| (*id, m.frame()[id.0 as usize].clone());
            let locals = reach.writes_locals.iter().map(starting).collect();
            let code = eval::compile(&plan.body, &plan.locals);
            work(&mut Worker {
                #[cfg(feature = "compile")]
                tier: super::tiers::Tier::new(job, m),
                m,
                job,
                code,
                globals,
                locals,
            })
        });
        m.chance = outer_chance;
        result
    }

    /// Runs `trials`, or fails with the error of the lowest that fails.
    pub fn run(&mut self, mut trials: Range<u64>) -> Result<Harvest> {
        let mut harvest = Harvest::new(trials.clone(), self.job.is_reduced);
        loop {
            #[cfg(feature = "compile")]
            self.run_compiled(&mut trials, &mut harvest);
            let Some(trial) = trials.next() else { return Ok(harvest) };
            let result = self.trial(trial).map_err(|error| match error.cause {
                cause if cause.is_mistake() || cause == Cause::Limit => error.in_trial(trial),
                _ => error,
            })?;
            harvest.put(trial, result, 1);
        }
    }

    /// Runs `trials` up to the next that is for the evaluator.
    #[cfg(feature = "compile")]
    fn run_compiled(&mut self, trials: &mut Range<u64>, harvest: &mut Harvest) {
        if self.tier.is_some() && !trials.is_empty() {
            self.restore_variables();
            self.tier
                .take_if(|tier| !tier.run(self.m, self.job.key, &self.globals, trials, harvest));
        }
    }

    fn trial(&mut self, trial: u64) -> Result<Value> {
        self.m.chance = Chance::for_trial(self.job.key, trial);
        let mut rejected_at = None;
        for _ in 0..GIVEN_RETRIES {
            self.m.shared.guard.check()?;
            self.restore_variables();
            match self.m.run_whole(&self.code) {
                Err(error) if error.cause == Cause::Rejected => rejected_at = error.span,
                result => return result,
            }
        }
        Err(eval::too_many_rejections().at(rejected_at.unwrap_or(self.job.plan.body.span)))
    }

    fn restore_variables(&mut self) {
        for (global, value) in &self.globals {
            match (&mut self.m.world[*global].value, value) {
                (Some(held), Some(value)) => held.revert_to(value),
                (held, value) => held.clone_from(value),
            }
        }
        for (local, value) in &self.locals {
            self.m.frame_mut()[local.0 as usize].revert_to(value);
        }
    }
}
