//! Loops that never come back to a state. They go round by round, and hold only the newest states.

use super::{Exits, Walk, conform};
use crate::diagnostic::Result;
use crate::limits::EXACT_STATES;
use crate::solve::plan::{Countdown, Label, Pace, Step};
use crate::solve::refusal;
use crate::solve::state::{Table, Weight, Wide};

/// Once a loop could be cut off, it gets this much more work to end of its own accord.
pub const GRACE: u64 = 300_000;

/// The work that a loop with no bound may take.
const MOST_WORK: u64 = 60 * EXACT_STATES as u64;

/// A loop's growth is judged once it has this many states, in this many of its first rounds.
const FORECAST_FROM: usize = EXACT_STATES / 20;
const FORECAST_ROUNDS: usize = 10_000;

/// What going round once costs, beside its states.
const ROUND_WORK: usize = 50;

impl<W: Weight> Walk<'_, W> {
    pub(super) fn run_loop(
        &mut self,
        step: &Step,
        pace: Pace,
        steps: &[Step],
        table: Table<W>,
        exits: &mut Exits<W>,
    ) -> Result<()> {
        if !step.is_chain() {
            let table = match &step.interface.sweep {
                Some(sweep) => self.sweep((step, steps), sweep, table, exits)?,
                None => Some(table),
            };
            return table.map_or(Ok(()), |table| self.go_round(step, steps, table, exits, pace));
        }
        self.start_tallies(step, &table)?;
        self.open_chains += 1;
        let solved = self.solve_chain(step, steps, table, exits);
        self.open_chains -= 1;
        solved
    }

    fn go_round(
        &mut self,
        step: &Step,
        steps: &[Step],
        mut table: Table<W>,
        exits: &mut Exits<W>,
        pace: Pace,
    ) -> Result<()> {
        let (entered, start) = (table.mass().to_wide(), self.work);
        let negligible = self.cut * if entered < Wide::ONE { entered } else { Wide::ONE };
        let (is_bounded, mut sizes) = (matches!(pace, Pace::Bounded(_)), Vec::new());
        while !table.is_empty() {
            if let Pace::Bounded(Some(countdown)) = pace
                && sizes.len() < FORECAST_ROUNDS
            {
                sizes.push(table.len());
                self.forecast(countdown, &sizes, &table)?;
            }
            let left = table.weights.iter().fold(Wide::ZERO, |sum, weight| sum + weight.to_wide());
            if left < negligible && !(W::IS_EXACT && is_bounded) {
                return self.finish_or_cut(step, steps, table, exits);
            }
            self.scout((step, steps), table.len(), || table.clone())?;
            if !is_bounded && self.work - start > MOST_WORK {
                let error = refusal::still_going(refusal::too_much_work(), left / entered);
                return Err(self.blame(error, &table.columns, &table.rows));
            }
            table = self.round(step, steps, table, exits)?;
        }
        Ok(())
    }

    /// Refuses early a loop whose states would pass the limit before its last round, even if they
    /// grew by only half the power of the round that they have so far.
    fn forecast(&self, countdown: Countdown, sizes: &[usize], table: &Table<W>) -> Result<()> {
        let rounds = sizes.len();
        let is_growing = rounds > 2 && table.len() > FORECAST_FROM.max(sizes[rounds - 2] * 21 / 20);
        let Some(at) = table.position(countdown.clock).filter(|_| is_growing) else {
            return Ok(());
        };
        let now = self.store.value(table.rows.get(0)[at]).to_f64().unwrap_or_default();
        let rounds_left = (countdown.end as f64 - now) / countdown.stride as f64;
        let power = (table.len() as f64 / sizes[rounds / 2] as f64).log2();
        let growth = (1.0 + rounds_left.max(0.0) / rounds as f64).powf(power / 2.0);
        if table.len() as f64 * growth <= EXACT_STATES as f64 {
            return Ok(());
        }
        Err(self.blame(refusal::outgrowing(table.len(), rounds - 1), &table.columns, &table.rows))
    }

    fn round(
        &mut self,
        step: &Step,
        steps: &[Step],
        table: Table<W>,
        exits: &mut Exits<W>,
    ) -> Result<Table<W>> {
        self.spend(ROUND_WORK, table.len())?;
        let table = conform(self.steps(steps, table, exits)?, &step.interface.before);
        exits.0.iter().try_for_each(|(_, waiting)| self.check_size(waiting))?;
        Ok(table)
    }

    /// Tries to finish the loop for states that are too unlikely to matter, so that a finite game
    /// is not marked as cut off.
    fn finish_or_cut(
        &mut self,
        step: &Step,
        steps: &[Step],
        table: Table<W>,
        exits: &mut Exits<W>,
    ) -> Result<()> {
        let (mut rest, mut late_exits) = (table.clone(), Exits::new());
        let deadline = self.effort() + if self.caches[step.id].is_endless { 0 } else { GRACE };
        while !rest.is_empty() && self.effort() < deadline {
            match self.round(step, steps, rest, &mut late_exits) {
                Ok(next) => rest = next,
                Err(error) if super::revisits::is_overflow(&error) => {
                    return self.cut_off(step, table, exits);
                }
                Err(error) => return Err(error),
            }
        }
        if !rest.is_empty() {
            return self.cut_off(step, table, exits);
        }
        late_exits.0.into_iter().for_each(|(label, table)| exits.send(label, table));
        Ok(())
    }

    fn cut_off(&mut self, step: &Step, table: Table<W>, exits: &mut Exits<W>) -> Result<()> {
        self.allow_cut_off()?;
        self.caches[step.id].is_endless = true;
        exits.send(Label::CUT_OFF, conform(table, &[]));
        Ok(())
    }

    /// Work, and the size of the values that it has made.
    pub(super) fn effort(&self) -> u64 {
        self.work + self.store.items()
    }
}
