//! Loops that never come back to a state. They go round by round, and hold only the newest states.

use super::{Exits, Walk, conform};
use crate::diagnostic::Result;
use crate::limits::EXACT_STATES;
use crate::study::exact::plan::{Label, Pace, Step};
use crate::study::exact::refusal;
use crate::study::exact::state::{Table, Weight, Wide};

/// Once a loop could be cut off, it gets this much more work to end of its own accord.
pub const GRACE: u64 = 300_000;

/// The work that a loop with no bound may take.
const MOST_WORK: u64 = 60 * EXACT_STATES as u64;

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
        match pace {
            Pace::Bounded => self.go_round(step, steps, table, exits, true),
            Pace::Clocked(clock) if step.interface.keys.contains(&clock) => {
                self.go_round(step, steps, table, exits, false)
            }
            _ => self.solve_chain(step, steps, table, exits),
        }
    }

    fn go_round(
        &mut self,
        step: &Step,
        steps: &[Step],
        mut table: Table<W>,
        exits: &mut Exits<W>,
        is_bounded: bool,
    ) -> Result<()> {
        let (entered, start) = (table.mass().to_wide(), self.work);
        let negligible = self.cut * if entered < Wide::ONE { entered } else { Wide::ONE };
        while !table.is_empty() {
            let left = table.weights.iter().fold(Wide::ZERO, |sum, weight| sum + weight.to_wide());
            if left < negligible && !(W::IS_EXACT && is_bounded) {
                return self.finish_or_cut(step, steps, table, exits);
            }
            if !is_bounded && self.work - start > MOST_WORK {
                let error = refusal::still_going(refusal::too_much_work(), left / entered);
                return Err(self.blame(error, &table.columns, &table.rows));
            }
            table = self.round(step, steps, table, exits)?;
        }
        Ok(())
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

    /// Tries to finish the loop for states that are too unlikely to matter, so that a finite game is
    /// not marked as cut off.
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
