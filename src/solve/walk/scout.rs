//! Finding out early that a loop has too many states, by playing it.
//!
//! Some games are played on side by side, each taking one outcome at every step. If there were no more
//! states than the limit, two of those games would almost surely be in the same one, as in the birthday
//! problem. So a round after which they all differ shows that the loop cannot be solved. The samples
//! only ever refuse a game, and their stream is fixed, so the result is the same in every run.

use super::{Exits, Walk, conform};
use crate::chance::{Key, Stream};
use crate::diagnostic::Result;
use crate::limits::EXACT_STATES;
use crate::solve::plan::Step;
use crate::solve::refusal;
use crate::solve::state::{Id, ORIGIN, Table, Weight, Wide};
use crate::tree::Variable;

/// A loop is first scouted when it has this many states, and again each time that they double.
pub const SCOUT_FROM: usize = EXACT_STATES / 50;

/// Were there only as many states as the limit, at least so many pairs of games should meet.
const MEETINGS: usize = 14;

/// A few games go first, since most loops never spread even those apart.
const FEW_GAMES: usize = 1_000;

const MOST_ROUNDS: usize = 2_000;

/// One of `weights`, by its share of them.
pub fn pick<W: Weight>(weights: &[W], stream: &mut Stream) -> usize {
    let all = weights.iter().fold(Wide::ZERO, |sum, weight| sum + weight.to_wide());
    let (target, mut so_far) = (all * Wide::new(stream.unit()), Wide::ZERO);
    let is_past = |weight: &W| {
        so_far = so_far + weight.to_wide();
        so_far > target
    };
    weights.iter().position(is_past).unwrap_or(weights.len() - 1)
}

impl<W: Weight> Walk<'_, W> {
    /// Does work whose results are remembered, and so must follow every outcome.
    pub(super) fn in_full<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let stream = self.scouting.take();
        let result = work(self);
        self.scouting = stream;
        result
    }

    /// Fails if a loop that has so many `states`, and is at those in `start`, is bound to pass the limit.
    pub(super) fn scout(
        &mut self,
        (step, steps): (&Step, &[Step]),
        states: usize,
        start: impl FnOnce() -> Table<W>,
    ) -> Result<()> {
        if states < self.caches[step.id].scout_from || self.scouting.is_some() {
            return Ok(());
        }
        self.caches[step.id].scout_from = 2 * states;
        let (start, most_states) = (start(), self.most_states);
        // Games that end are not replaced, so it starts with some to spare.
        let needed = (2 * MEETINGS * EXACT_STATES).isqrt();
        let mut spread =
            self.spread((step, steps), &start, FEW_GAMES, FEW_GAMES * 2 / 3, self.work / 16);
        if let Ok(Some(_)) = spread {
            spread = self.spread((step, steps), &start, needed * 5 / 4, needed, self.work);
        }
        (self.scouting, self.most_states) = (None, most_states);
        match spread {
            Ok(Some(games)) => {
                Err(self.blame(refusal::spreading(games.len()), &games.columns, &games.rows))
            }
            Err(error) if self.doubt.is_some() => Err(error),
            // Any other error is left for the walk to meet.
            _ => self.m.shared.guard.check(),
        }
    }

    /// Plays so many games, until the `fewest` or more that are left all differ, and gives those.
    fn spread(
        &mut self,
        (step, steps): (&Step, &[Step]),
        start: &Table<W>,
        games: usize,
        fewest: usize,
        effort: u64,
    ) -> Result<Option<Table<W>>> {
        let mut stream = Stream::new(Key::from_seed(games as u64).trial_state(0));
        let own: Vec<Variable> = start.columns.iter().copied().filter(|it| *it != ORIGIN).collect();
        let (start, mut table) =
            (start.project(own.clone()), Table::new([&own[..], &[ORIGIN]].concat()));
        let add = |sum: &mut Wide, weight: &W| {
            *sum = *sum + weight.to_wide();
            Some(*sum)
        };
        let totals: Vec<Wide> = start.weights.iter().scan(Wide::ZERO, add).collect();
        for game in 0..games {
            let target = totals[totals.len() - 1] * Wide::new(stream.unit());
            let state =
                start.rows.get(totals.partition_point(|it| *it < target).min(totals.len() - 1));
            table.add(&[state, &[Id::of_position(game)]].concat(), W::ONE);
        }
        // A chain keeps its counters beside its states, and rewards are averaged.
        let is_state = |it: &Variable| {
            !self.game.rewards.contains(it)
                && (!step.is_chain() || step.interface.keys.contains(it))
        };
        let state: Vec<Variable> = own.into_iter().filter(is_state).collect();
        let deadline = self.work + effort;
        self.scouting = Some(stream);
        for _ in 0..MOST_ROUNDS {
            table = conform(self.steps(steps, table, &mut Exits::new())?, &step.interface.before);
            if table.len() < fewest || self.work > deadline {
                break;
            }
            let held = state.iter().copied().filter(|it| table.columns.contains(it));
            let states = table.project(held.collect());
            if states.len() == table.len() {
                return Ok(Some(states));
            }
        }
        Ok(None)
    }
}
