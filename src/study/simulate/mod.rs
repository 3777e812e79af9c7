//! `simulate`: independent trials, on every core.
//!
//! Trials are dealt out in chunks. The calling thread gathers the chunks in order, so the result and
//! the first error are the same however the work was shared.

mod harvest;
mod threads;
#[cfg(feature = "compile")]
mod tiers;
mod worker;

use std::ops::Range;
use std::sync::Arc;

use crate::builtins::Fold;
use crate::chance::Key;
use crate::diagnostic::Result;
use crate::eval::{Machine, StudyCall, repetitions};
use crate::host::Progress;
use crate::ir::{Module, Purpose, Reach};
use crate::value::{Array, Value};
use harvest::Harvest;
use worker::Worker;

/// The first chunk is small, so that an error in every trial shows at once.
const FIRST_CHUNK_TRIALS: u64 = 256;
const MOST_CHUNK_TRIALS: u64 = 1 << 16;

/// The work is cut into about this many chunks or more, to share it evenly and show progress.
const USUAL_CHUNKS: u64 = 64;

/// What every thread needs to run trials.
struct Job {
    plan: Arc<Module>,
    reach: Reach,
    key: Key,
    trials: u64,
    is_reduced: bool,
    /// The trials before this have been run, and belong to no chunk.
    first: u64,
    #[cfg(feature = "compile")]
    compilation: Option<tiers::Compilation>,
}

impl Job {
    fn chunk(&self, index: u64) -> Option<Range<u64>> {
        let size = (self.trials / USUAL_CHUNKS).next_power_of_two();
        let size = size.clamp(FIRST_CHUNK_TRIALS, MOST_CHUNK_TRIALS);
        let end_of = |index: u64| (self.first + FIRST_CHUNK_TRIALS + index * size).min(self.trials);
        let chunk = index.checked_sub(1).map_or(self.first, end_of)..end_of(index);
        (!chunk.is_empty()).then_some(chunk)
    }
}

/// The results so far.
enum Results {
    Stored { values: Vec<Value>, items: u64 },
    Reduced(Box<dyn Fold>),
}

impl Results {
    fn add_all(&mut self, harvest: Harvest) -> Result<()> {
        harvest.into_iter().try_for_each(|(value, times)| self.add(value, times))
    }

    fn add(&mut self, value: Value, times: u64) -> Result<()> {
        match self {
            Self::Reduced(fold) => fold.add(&value, times),
            Self::Stored { values, items } => {
                *items += value.item_count();
                values.push(value);
                Array::check_item_count(*items)
            }
        }
    }
}

pub fn run(m: &mut Machine, call: StudyCall) -> Result<Value> {
    let trials = repetitions("simulate", &call.setting)?;
    let key = m.chance.next_key()?;
    let is_outermost = !std::mem::replace(&mut m.in_study, true);
    if is_outermost {
        m.record_simulation(&call, key, trials);
    }
    let plan = Arc::new(m.lower(call.body, call.locals, Purpose::Simulate));
    let reach = Reach::of(&plan.body, &plan.program, &m.world, m.frame());
    let mut job = Job {
        plan: plan.clone(),
        reach,
        key,
        trials,
        is_reduced: call.fold.is_some(),
        first: 0,
        #[cfg(feature = "compile")]
        compilation: None,
    };

    let mut results = match call.fold {
        Some(fold) => Results::Reduced(fold),
        None => Results::Stored { values: Array::buffer(trials)?, items: 0 },
    };
    let outcome = m.with_module(&plan, |m| {
        let threads = |m: &Machine, job: &Job| threads::count(m, job).filter(|_| is_outermost);
        #[cfg(feature = "compile")]
        {
            let threads = threads(m, &job).unwrap_or(1);
            tiers::warm_up(m, &mut job, threads, is_outermost, &mut results)?;
        }
        match threads(m, &job) {
            Some(count) => threads::run(m, &job, count, &mut results),
            None => run_here(m, &job, is_outermost, &mut results),
        }
    });
    #[cfg(feature = "compile")]
    if m.shared.settings.explain && is_outermost {
        tiers::explain(m, &job, call.span).iter().for_each(|note| m.report(note));
    }
    outcome?;
    match results {
        Results::Stored { values, .. } => Value::array(values),
        Results::Reduced(fold) => fold.finish(),
    }
}

fn run_here(m: &mut Machine, job: &Job, shows_progress: bool, results: &mut Results) -> Result<()> {
    Worker::with(m, job, |worker| {
        for chunk in (0..).map_while(|index| job.chunk(index)) {
            let done = chunk.end;
            results.add_all(worker.run(chunk)?)?;
            if shows_progress {
                worker.m.console.progress(Progress::Trials { done, total: job.trials });
            }
        }
        Ok(())
    })
}
