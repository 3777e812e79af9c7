//! Running compiled trials on one thread.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::Compiled;
use super::native::Session;
use super::runtime::{Handovers, Heap, Outcome, Runtime, Stop};
use super::word::{self, STATUS, STOPPED, Word};
use crate::chance::Key;
use crate::eval::Machine;
use crate::limits::GIVEN_RETRIES;
use crate::value::Value;
use crate::world::GlobalId;

/// A trial that fills the arena is run again in a larger one.
const FIRST_ARENA_BYTES: u64 = 1 << 20;
const ARENA_GROWTH: u64 = 4;
const MOST_ARENA_BYTES: u64 = 1 << 30;

/// An arena may have this share of the memory that is allowed, since the evaluator may need less.
const ARENAS_PER_LIMIT: u64 = 4;

/// Results that are only counted are first gathered in a table of this many entries.
const TALLY_BITS: u32 = 8;

pub struct Runner<'a> {
    compiled: &'a Compiled,
    heap: Heap,
    arena_bytes: u64,
    most_arena_bytes: u64,
    handovers: Handovers,
    #[cfg(feature = "native")]
    race: Option<super::lanes::Race<'a>>,
}

/// Some trials of a study.
pub struct Trials<'a> {
    pub key: Key,
    /// Those that are left.
    pub range: &'a mut Range<u64>,
    /// What the globals that a trial may change hold when it starts.
    pub start: &'a [(GlobalId, Option<Value>)],
}

/// Where results go.
pub trait Outcomes {
    /// Whether it needs only how often each came.
    fn is_counted(&self) -> bool;

    /// The result of `trial`, and of so many trials in all.
    fn add(&mut self, trial: u64, value: Value, times: u64);
}

impl<'a> Runner<'a> {
    /// None if there is no memory for it. It is one of `threads`.
    pub fn new(compiled: &'a Compiled, m: &Machine, threads: usize) -> Option<Self> {
        let share = m.shared.guard.memory_limit() as u64 / ARENAS_PER_LIMIT / threads as u64;
        Some(Self {
            heap: Heap::from_image(&compiled.image, FIRST_ARENA_BYTES)?,
            arena_bytes: FIRST_ARENA_BYTES,
            most_arena_bytes: share.min(MOST_ARENA_BYTES),
            handovers: Handovers::new(&compiled.tables),
            #[cfg(feature = "native")]
            race: compiled.lanes.as_ref().map(super::lanes::Race::new),
            compiled,
        })
    }

    /// How often each site and each delegate has gone to the evaluator.
    pub fn handovers(&self) -> &[u64] {
        &self.handovers.counts
    }

    /// How many trials have run in the lanes.
    pub fn trials_in_lanes(&self) -> u64 {
        cfg_select! {
            feature = "native" => self.race.as_ref().map_or(0, |race| race.trials),
            _ => 0,
        }
    }

    /// Runs trials until there are none left, or the next is for the evaluator.
    pub fn run(
        &mut self,
        m: &mut Machine,
        trials: Trials,
        outcomes: &mut impl Outcomes,
    ) -> Outcome<()> {
        #[cfg(feature = "native")]
        if let Some(mut race) = self.race.take() {
            let (Trials { key, range, start }, guard) = (trials, m.shared.guard.clone());
            let ran = race.run((key, range), &guard, outcomes, &mut |range, outcomes| {
                self.one_by_one(m, Trials { key, range, start }, outcomes)
            });
            self.race = Some(race);
            return ran;
        }
        self.one_by_one(m, trials, outcomes)
    }

    fn one_by_one(
        &mut self,
        m: &mut Machine,
        trials: Trials,
        outcomes: &mut impl Outcomes,
    ) -> Outcome<()> {
        loop {
            let mut runtime = Runtime {
                heap: std::mem::take(&mut self.heap),
                tables: &self.compiled.tables,
                machine: m,
                handovers: &mut self.handovers,
                start: trials.start,
                key: trials.key,
                trial: 0,
                has_keys: false,
                has_globals: false,
                was_called: true,
            };
            let ran = self
                .compiled
                .code
                .session(&mut runtime, |session| run(session, trials.range, outcomes));
            self.heap = runtime.heap;
            let arena_bytes = match ran {
                Ok(()) if !trials.range.is_empty() => self.arena_bytes,
                Err(Stop::Full) if self.arena_bytes * ARENA_GROWTH <= self.most_arena_bytes => {
                    self.arena_bytes * ARENA_GROWTH
                }
                _ => return ran,
            };
            self.heap = Heap::from_image(&self.compiled.image, arena_bytes).ok_or(Stop::Full)?;
            self.arena_bytes = arena_bytes;
        }
    }
}

/// It ends early, with no stop, when the heap is due to be made afresh.
fn run(mut session: Session, trials: &mut Range<u64>, outcomes: &mut impl Outcomes) -> Outcome<()> {
    let mut tally = [(word::NULL, 0_u64); 1 << TALLY_BITS];
    let (is_counted, key, alarm) = (outcomes.is_counted(), session.runtime.key, session.alarm);
    let mut give = |session: &mut Session, trial, (word, times): (Word, u64)| {
        session.runtime.export(word).map(|value| outcomes.add(trial, value, times))
    };
    let (mut ran, mut trial) = (Ok(()), trials.start);
    while trial < trials.end {
        if session.runtime.was_called || alarm.load(Relaxed) != 0 {
            ran = session.runtime.clear(false);
            if ran.is_err() || session.runtime.heap.texts.is_crowded() {
                break;
            }
        }
        session.runtime.trial = trial;
        session.runtime.heap.restart(Some(key.trial_counter(trial)));
        let word = session.run();
        let place =
            |word: Word| (word.wrapping_mul(word::HASH_MULTIPLIER) >> (64 - TALLY_BITS)) as usize;
        // An entry's word is immediate, and is never that of a stop.
        let entry = &mut tally[place(word)];
        if entry.0 == word && is_counted {
            entry.1 += 1;
        } else {
            ran = retried(&mut session, word).and_then(|word| {
                if !is_counted || !word::is_immediate(word) {
                    return give(&mut session, trial, (word, 1));
                }
                let entry = &mut tally[place(word)];
                if entry.0 == word {
                    entry.1 += 1;
                    return Ok(());
                }
                let old = std::mem::replace(entry, (word, 1));
                if old.1 > 0 { give(&mut session, 0, old) } else { Ok(()) }
            });
            if ran.is_err() {
                break;
            }
        }
        trial += 1;
    }
    trials.start = trial;
    tally
        .into_iter()
        .filter(|entry| entry.1 > 0)
        .try_for_each(|entry| give(&mut session, 0, entry))?;
    ran
}

/// The result of a trial whose first attempt gave `word`.
fn retried(session: &mut Session, mut word: Word) -> Outcome<Word> {
    for _ in 1..GIVEN_RETRIES {
        if word != STOPPED {
            break;
        }
        match Stop::from_status(session.runtime.heap.get(STATUS)) {
            Stop::Rejected => session.runtime.clear(true)?,
            stop => return Err(stop),
        }
        session.runtime.heap.restart(None);
        word = session.run();
    }
    if word == STOPPED { Err(Stop::Failed) } else { Ok(word) }
}
