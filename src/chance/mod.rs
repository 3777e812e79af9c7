//! All randomness: a bounded draw, a weighted draw and a float.
//!
//! [`Chance`] answers each draw from a seeded [`Stream`], unless something stands in between: a
//! rolls file to replay or record, or a [`Probe`] that explores what code does for given answers.

mod dice;
mod probe;
mod rolls;
mod stream;

pub use probe::{Probe, Question};
pub use rolls::{Recorder, Replay};
pub use stream::{Key, SplitMix, Stream, fresh_seed};

use crate::diagnostic::{Result, bail};
use crate::value::{RunningTotals, Value};

/// A source of even choices.
pub trait Draw {
    /// One of `0..count`, each as likely. `count` is at least 1. A rolls file has it from 1.
    fn below(&mut self, count: u64) -> Result<u64>;
}

pub struct Chance {
    stream: Stream,
    /// Studies take their keys from here, so that they neither use nor shift the rolls.
    keys: SplitMix,
    tap: Option<Box<Tap>>,
}

enum Tap {
    Rolls { replay: Option<Replay>, recorder: Option<Recorder> },
    Probe(Probe),
}

impl Chance {
    pub fn seeded(seed: u64) -> Self {
        Self::for_trial(Key::from_seed(seed), 0)
    }

    /// The draws of one trial of a study.
    #[inline]
    pub fn for_trial(key: Key, trial: u64) -> Self {
        Self { stream: Stream::new(key.trial_state(trial)), keys: key.inner_keys(trial), tap: None }
    }

    /// Draws that `probe` answers.
    pub fn probing(probe: Probe) -> Self {
        Self { tap: Some(Box::new(Tap::Probe(probe))), ..Self::seeded(0) }
    }

    pub fn probe(&mut self) -> Option<&mut Probe> {
        if let Tap::Probe(probe) = self.tap.as_deref_mut()? { Some(probe) } else { None }
    }

    pub fn set_rolls(&mut self, replay: Option<Replay>, recorder: Option<Recorder>) {
        let is_tapped = replay.is_some() || recorder.is_some();
        self.tap = is_tapped.then(|| Box::new(Tap::Rolls { replay, recorder }));
    }

    pub fn replay(&mut self) -> Option<&mut Replay> {
        if let Tap::Rolls { replay, .. } = self.tap.as_deref_mut()? {
            replay.as_mut()
        } else {
            None
        }
    }

    /// Writes out what has been recorded so far.
    pub fn flush_recording(&mut self) -> Result<()> {
        match self.tap.as_deref_mut() {
            Some(Tap::Rolls { recorder: Some(recorder), .. }) => recorder.flush(),
            _ => Ok(()),
        }
    }

    /// Starts the generator again. Replay and recording go on.
    pub fn reseed(&mut self, seed: u64) {
        *self = Self { tap: self.tap.take(), ..Self::seeded(seed) };
    }

    /// The generator itself, if nothing stands between it and the draws.
    pub fn untapped(&mut self) -> Option<&mut Stream> {
        self.tap.is_none().then_some(&mut self.stream)
    }

    /// The key for the next study.
    pub fn next_key(&mut self) -> Result<Key> {
        if let Some(probe) = self.probe() {
            return Err(probe.ask(Question::Unbounded("simulate")));
        }
        Ok(Key(self.keys.next_word()))
    }

    /// One of the `count` whole numbers from `lowest` up, each as likely. They must fit in `i64`.
    #[inline(always)]
    pub fn face(&mut self, lowest: i64, count: u64) -> Result<i64> {
        if self.tap.is_none() {
            return Ok(lowest + self.stream.below(count) as i64);
        }
        self.tapped_face(lowest, count)
    }

    #[inline(never)]
    fn tapped_face(&mut self, lowest: i64, count: u64) -> Result<i64> {
        let question = || Question::Even(count);
        let answer = self.pick(question, lowest, count, |_| true, |stream| stream.below(count))?;
        Ok(lowest + answer as i64)
    }

    /// True with probability `p`, a number from 0 to 1. It takes one float, and is true below `p`.
    pub fn happens(&mut self, p: &Value) -> Result<bool> {
        let share = p.to_f64().unwrap_or_default();
        let question = || Question::Happens(p.clone());
        let is_possible = |answer| if answer == 0 { share > 0.0 } else { share < 1.0 };
        let draw = |stream: &mut Stream| u64::from(stream.unit() >= share);
        Ok(self.pick(question, 1, 2, is_possible, draw)? == 0)
    }

    /// A position in `weights`: numbers that are not negative, and not all zero. It takes one
    /// float, scales it by their total, and gives the first position whose running total is above.
    pub fn weighted<'a>(
        &mut self,
        weights: impl ExactSizeIterator<Item = &'a Value> + Clone,
        running: Option<&RunningTotals>,
    ) -> Result<usize> {
        let shares = || weights.clone().map(|weight| weight.to_f64().unwrap_or_default());
        let total: f64 = running.map_or_else(|| shares().sum(), |it| it.totals[it.last_possible]);
        if !(total.is_finite() && total > 0.0) {
            bail!("these weights are too large or too small to draw from"; "scale them nearer to 1");
        }
        let question = || Question::Weighted(weights.clone().cloned().collect());
        let is_possible = |at| shares().nth(at as usize).is_some_and(|share| share > 0.0);
        let draw = |stream: &mut Stream| {
            let target = stream.unit() * total;
            if let Some(RunningTotals { totals, last_possible }) = running {
                return totals.partition_point(|total| *total <= target).min(*last_possible) as u64;
            }
            let (mut running, mut last_possible) = (0.0, 0);
            for (at, share) in shares().enumerate().filter(|(_, share)| *share > 0.0) {
                (running, last_possible) = (running + share, at as u64);
                if running > target {
                    break;
                }
            }
            last_possible
        };
        Ok(self.pick(question, 1, weights.len() as u64, is_possible, draw)? as usize)
    }

    /// A float from 0 up to but not including 1.
    pub fn random(&mut self) -> Result<f64> {
        self.real("random", |x| (0.0..1.0).contains(&x), Stream::unit)
    }

    pub fn normal(&mut self, mean: f64, sd: f64) -> Result<f64> {
        self.real("normal", |x| sd > 0.0 || x == mean, |stream| mean + sd * stream.normal())
    }

    /// One of `count` answers, from 0. A rolls file has them from `first_written`.
    #[inline]
    fn pick(
        &mut self,
        question: impl FnOnce() -> Question,
        first_written: i64,
        count: u64,
        is_possible: impl Fn(u64) -> bool,
        draw: impl FnOnce(&mut Stream) -> u64,
    ) -> Result<u64> {
        match self.tap.as_deref_mut() {
            None => Ok(draw(&mut self.stream)),
            Some(Tap::Probe(probe)) => probe.answer(question),
            Some(Tap::Rolls { replay, recorder }) => {
                let replayed = match replay {
                    Some(replay) => replay.next_whole(first_written, count, is_possible)?,
                    None => None,
                };
                let answer = replayed.unwrap_or_else(|| draw(&mut self.stream));
                if let Some(recorder) = recorder {
                    recorder.write(first_written + answer as i64)?;
                }
                Ok(answer)
            }
        }
    }

    fn real(
        &mut self,
        name: &'static str,
        is_possible: impl Fn(f64) -> bool,
        draw: impl FnOnce(&mut Stream) -> f64,
    ) -> Result<f64> {
        match self.tap.as_deref_mut() {
            None => Ok(draw(&mut self.stream)),
            Some(Tap::Probe(probe)) => Err(probe.ask(Question::Unbounded(name))),
            Some(Tap::Rolls { replay, recorder }) => {
                let replayed = match replay {
                    Some(replay) => replay.next_real(name, is_possible)?,
                    None => None,
                };
                let x = replayed.unwrap_or_else(|| draw(&mut self.stream));
                if let Some(recorder) = recorder {
                    recorder.write(x)?;
                }
                Ok(x)
            }
        }
    }
}

impl Draw for Chance {
    #[inline(always)]
    fn below(&mut self, count: u64) -> Result<u64> {
        Ok(self.face(1, count)? as u64 - 1)
    }
}
