//! Choosing between the evaluator and compiled code.
//!
//! A study starts on the evaluator, which shows what a trial costs. It is compiled once the trials
//! that are left would repay that. None of this can change a result, so it may go by the clock.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use super::{Harvest, Job, Results, Worker};
use crate::compile::{Assume, Compiled, Instant, Outcomes, Runner, Stop, Trials};
use crate::diagnostic::{Cause, Diagnostic, Result, Span};
use crate::eval::{Compiling, Machine};
use crate::guard::Guard;
use crate::ir::Module;
use crate::value::Value;
use crate::world::GlobalId;

/// What compiling takes, roughly: a start, and more for each node of the IR and each item of data.
const COMPILE_START: Duration = Duration::from_micros(1000);
const COMPILE_PER_NODE: Duration = Duration::from_micros(25);
const COMPILE_PER_ITEM: Duration = Duration::from_nanos(20);

/// The first trials are slow, so their pace counts only after this share of the time to compile.
const SETTLING_SHARE: u32 = 16;

/// Compiled code is dropped if it has been slower than the evaluator for this long.
const TRIAL_PERIOD: Duration = Duration::from_millis(300);

/// The first trial may have filled the evaluator's caches. So if compiled trials take this long each,
/// the evaluator is timed again, on at most so many trials. Since those may be unusually short, it
/// then counts as this many times slower than it was.
const SLOW_TRIAL: Duration = Duration::from_micros(30);
const PROBES: u32 = 64;
const PROBE_MARGIN: u32 = 4;

/// Compiled code comes back to be timed after about this long.
const SLICE: Duration = Duration::from_millis(20);

/// The first trial looks at the clock once in so many polls.
const POLLS_PER_LOOK: u32 = 256;

thread_local! {
    /// The last study, the time that its runs have spent on the evaluator, and what it took to
    /// compile. The rows of a sweep may repay together what none would alone.
    static HISTORY: Cell<(Option<Span>, Duration, Option<Duration>)> = Cell::default();
}

/// What came of compiling a study, and how it has gone since.
pub(super) struct Compilation {
    /// On the usual assumptions, and then on none.
    usual: Result<Compiled, String>,
    general: OnceLock<Result<Compiled, String>>,
    cost: Duration,
    evaluator_pace: Duration,
    threads: usize,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    compiled_trials: u64,
    trials_in_lanes: u64,
    was_dropped: bool,
    /// For each of the two compilations.
    handovers: [Vec<u64>; 2],
}

/// Runs the first trials of `job`, and compiles the rest if that pays.
pub(super) fn warm_up(
    m: &mut Machine,
    job: &mut Job,
    threads: usize,
    is_outermost: bool,
    results: &mut Results,
) -> Result<()> {
    let span = Some(job.plan.body.span);
    let (mut owed, last_cost) = match HISTORY.get() {
        (last, owed, cost) if last == span => (owed, cost),
        _ => Default::default(),
    };
    let cost = last_cost.unwrap_or_else(|| estimate(job, m));
    let (done, pace) = match m.shared.settings.compiling {
        Compiling::Never => return Ok(()),
        Compiling::Always if is_outermost => (0, Duration::MAX),
        Compiling::Always | Compiling::WhenItPays => {
            // A worker leaves the variables as its last trial did.
            let world = m.world.clone();
            let sampled = Worker::with(m, job, |worker| {
                sample(worker, job.trials, cost, is_outermost, results)
            });
            m.world = world;
            sampled?
        }
    };
    job.first = done;
    let left =
        pace.saturating_mul(u32::try_from(job.trials - done).unwrap_or(u32::MAX)) / threads as u32;
    if done == job.trials || left < cost && owed + left < cost * 2 {
        owed += pace * done as u32 + left.min(cost);
        HISTORY.set((span, owed, last_cost));
        return Ok(());
    }
    let started = Instant::now();
    let usual = m.in_frame(m.frame().to_vec(), job.plan.locals.len(), |m| {
        Compiled::new(&job.plan, m, Assume::Usual)
    });
    let cost = started.elapsed();
    HISTORY.set((span, Duration::ZERO, Some(cost)));
    let (general, record) = Default::default();
    job.compilation =
        Some(Compilation { usual, general, cost, evaluator_pace: pace, threads, record });
    m.shared.guard.check()
}

fn estimate(Job { plan, reach, .. }: &Job, m: &Machine) -> Duration {
    let globals = reach.reads.iter().filter_map(|id| m.world.get(*id));
    let locals = reach.reads_locals.iter().filter_map(|id| m.frame().get(id.0 as usize));
    let items: u64 = globals.chain(locals).map(Value::item_count).sum();
    COMPILE_START
        + COMPILE_PER_NODE * plan.node_count as u32
        + COMPILE_PER_ITEM * items.try_into().unwrap_or(u32::MAX)
}

/// Runs trials until their pace is known. It gives how many, and that pace.
fn sample(
    worker: &mut Worker,
    trials: u64,
    cost: Duration,
    is_outermost: bool,
    results: &mut Results,
) -> Result<(u64, Duration)> {
    let (started, mut done) = (Instant::now(), trials.min(1));
    // One trial may be the whole of the work, so the first gets only as long as compiling takes.
    // If studies inside one another all started again, the work would double with each.
    let outer = worker.m.shared.guard.clone();
    if is_outermost {
        worker.m.shared.guard = hurried(&outer, started, cost);
    }
    let first = worker.run(0..done);
    worker.m.shared.guard = outer;
    match first {
        Err(error) if is_outermost && error.cause == Cause::Timeout => {
            return Ok((0, Duration::MAX));
        }
        first => results.add_all(first?)?,
    }
    let mut pace = started.elapsed();
    while done < trials && started.elapsed() < cost / SETTLING_SHARE {
        let (batch, started) = (done..trials.min(2 * done + 1), Instant::now());
        results.add_all(worker.run(batch.clone())?)?;
        (done, pace) = (batch.end, started.elapsed() / (batch.end - batch.start) as u32);
    }
    Ok((done, pace))
}

/// A guard like `outer`, whose time is also up once `allowed` has passed.
fn hurried(outer: &Guard, started: Instant, allowed: Duration) -> Guard {
    let (watched, polls) = (outer.clone(), AtomicU32::new(1));
    let hurried = Guard::until(move || {
        let is_due = polls.fetch_add(1, Relaxed).is_multiple_of(POLLS_PER_LOOK);
        watched.check().is_err() || is_due && started.elapsed() > allowed
    });
    hurried.set_call_depth(outer.call_depth());
    hurried.set_memory_limit(outer.memory_limit());
    hurried
}

/// One thread's use of compiled code.
pub(super) struct Tier<'a> {
    compilation: &'a Compilation,
    module: &'a Module,
    runner: Runner<'a>,
    is_general: bool,
    /// All that this thread has done, on the evaluator too.
    started: Instant,
    trials: u64,
    compiled_trials: u64,
    /// When a trial last went to the evaluator for a broken assumption, and what such trials took.
    surprised_at: Option<Instant>,
    lost: Duration,
    evaluator_pace: Duration,
    /// How many trials are run at once.
    slice: u64,
    /// The trials that the evaluator has been timed on, and when the second began.
    probes: u32,
    probed_from: Option<Instant>,
}

impl<'a> Tier<'a> {
    pub fn new(job: &'a Job, m: &Machine) -> Option<Self> {
        let compilation = job.compilation.as_ref()?;
        Some(Self {
            runner: Runner::new(compilation.usual.as_ref().ok()?, m, compilation.threads)?,
            module: &job.plan,
            is_general: false,
            started: Instant::now(),
            trials: 0,
            compiled_trials: 0,
            surprised_at: None,
            lost: Duration::ZERO,
            evaluator_pace: compilation.evaluator_pace,
            slice: 16,
            probes: 0,
            probed_from: None,
            compilation,
        })
    }

    /// Runs `range` up to a trial that is for the evaluator, and says whether to come back. The
    /// machine must be as a trial starts.
    pub fn run(
        &mut self,
        m: &mut Machine,
        key: crate::chance::Key,
        start: &[(GlobalId, Option<Value>)],
        range: &mut Range<u64>,
        harvest: &mut Harvest,
    ) -> bool {
        self.lost += self.surprised_at.take().map_or(Duration::ZERO, |at| at.elapsed());
        let is_eager = m.shared.settings.compiling == Compiling::Always;
        let is_costly = self.lost > self.compilation.cost.max(self.started.elapsed() / 4);
        if !self.is_general && (is_costly || is_eager && !self.lost.is_zero()) {
            self.generalise(m);
        }
        while !range.is_empty() {
            let elapsed = self.started.elapsed();
            let expected = self.evaluator_pace.as_secs_f64() * self.trials as f64;
            if self.trials > 0
                && elapsed.as_secs_f64() > TRIAL_PERIOD.as_secs_f64() + 2.0 * expected
            {
                self.record(|record| record.was_dropped = true);
                return false;
            }
            if self.wants_probe(elapsed) {
                return true;
            }
            let mut slice = range.start..range.end.min(range.start + self.slice);
            let stop = self.runner.run(m, Trials { key, range: &mut slice, start }, harvest).err();
            let done = slice.start - std::mem::replace(&mut range.start, slice.start);
            self.compiled_trials += done;
            self.trials += done + u64::from(stop.is_some());
            if stop.is_some() {
                self.surprised_at = (stop == Some(Stop::Surprised)).then(Instant::now);
                break;
            }
            if done == self.slice && self.started.elapsed() < elapsed + SLICE {
                self.slice *= 2;
            }
        }
        true
    }

    /// Whether the next trial is for the evaluator, so that it can be timed.
    fn wants_probe(&mut self, elapsed: Duration) -> bool {
        if self.probes == 0 {
            let is_slow = elapsed.as_secs_f64() > SLOW_TRIAL.as_secs_f64() * self.trials as f64;
            // A first trial that copied a large variable may have been slow, but a probe must be cheap.
            let is_affordable = self.evaluator_pace < SLICE.max(elapsed / 8);
            let is_due = is_slow && elapsed > 4 * SLICE && is_affordable;
            self.probes = u32::from(is_due);
            return is_due;
        }
        if self.probes > PROBES {
            return false;
        }
        let (timed, spent) =
            (self.probes - 1, self.probed_from.get_or_insert_with(Instant::now).elapsed());
        self.probes += 1;
        if timed > 0 && (self.probes > PROBES || spent > SLICE / 10) {
            self.evaluator_pace = self.evaluator_pace.min(spent * PROBE_MARGIN / timed);
            self.probes = PROBES + 1;
        }
        self.probes <= PROBES
    }

    fn generalise(&mut self, m: &Machine) {
        self.flush();
        let Compilation { general, threads, .. } = self.compilation;
        let general = general.get_or_init(|| Compiled::new(self.module, m, Assume::Nothing));
        if let Some(runner) =
            general.as_ref().ok().and_then(|general| Runner::new(general, m, *threads))
        {
            self.runner = runner;
        }
        (self.is_general, self.started, self.trials) = (true, Instant::now(), 0);
    }

    fn record(&self, change: impl FnOnce(&mut Record)) {
        change(&mut self.compilation.record.lock().unwrap_or_else(PoisonError::into_inner));
    }

    fn flush(&mut self) {
        let trials = std::mem::take(&mut self.compiled_trials);
        self.record(|record| {
            record.compiled_trials += trials;
            record.trials_in_lanes += self.runner.trials_in_lanes();
            let totals = &mut record.handovers[usize::from(self.is_general)];
            totals.resize(totals.len().max(self.runner.handovers().len()), 0);
            totals.iter_mut().zip(self.runner.handovers()).for_each(|(total, more)| *total += more);
        });
    }
}

impl Drop for Tier<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}

impl Outcomes for Harvest {
    fn is_counted(&self) -> bool {
        matches!(self, Self::Counted(_))
    }

    fn add(&mut self, trial: u64, value: Value, times: u64) {
        self.put(trial, value, times);
    }
}

/// What ran where, for `--explain`.
pub(super) fn explain(m: &Machine, job: &Job, span: Span) -> Vec<Diagnostic> {
    let note = |message: String| Diagnostic::new(Cause::Note, message).at(span);
    let on_evaluator = |why: &str| vec![note(format!("`simulate` ran on the evaluator: {why}"))];
    let Some(compilation) = &job.compilation else {
        return on_evaluator(match m.shared.settings.compiling {
            Compiling::Never => "compiling is turned off",
            _ => "it was too short to repay compiling",
        });
    };
    let record = compilation.record.lock().unwrap_or_else(PoisonError::into_inner);
    let (compiled, handovers) = match (compilation.general.get(), &compilation.usual) {
        (Some(Ok(general)), _) => (general, &record.handovers[1]),
        (_, Ok(usual)) => (usual, &record.handovers[0]),
        (_, Err(why)) => return on_evaluator(&format!("it could not be compiled, since {why}")),
    };
    let (ran, millis) = (record.compiled_trials, compilation.cost.as_secs_f64() * 1e3);
    let mut summary = note(format!("`simulate` ran {ran} of its {} trials compiled", job.trials))
        .note(format!(
            "compiling took {millis:.0} ms, after {} trials on the evaluator",
            job.first
        ));
    if record.trials_in_lanes > 0 {
        summary =
            summary.note(format!("{} ran many at a time, in vector lanes", record.trials_in_lanes));
    }
    if compilation.general.get().is_some() {
        summary =
            summary.note("it was compiled again, to allow for huge numbers or other surprises");
    }
    if record.was_dropped {
        summary = summary.note("the evaluator turned out to be quicker, and took over");
    }
    [summary].into_iter().chain(compiled.notes(handovers, ran)).collect()
}
