//! Dice notation. Dice are rolled in order, and each finishes exploding before the next.

use super::Walk;
use crate::study::lanes::column::{Ints, Pairing, Test};
use crate::study::lanes::compute::sort_leading;
use crate::study::lanes::wide::{MOST_PARTS, Wide};
use crate::syntax::ast::{Dice, Keep};

/// The most dice in a roll, which is done without looking for Ctrl-C.
const MOST_DICE: u64 = 10_000;

impl Walk<'_> {
    pub(super) fn roll(&mut self, dice: &Dice) -> Option<Wide> {
        let count = (dice.count <= MOST_DICE).then_some(dice.count as i32)?;
        let (lowest, faces) = (i32::try_from(dice.lowest).ok()?, i32::try_from(dice.faces).ok()?);
        let add =
            |this: &Self, total: Ints, die: &Ints| total.pair(Pairing::Add, die, &this.active);
        let one_die = |this: &mut Self| match dice.explodes {
            true => this.exploding(lowest, faces),
            false => this.faces(1, lowest, &faces.into()),
        };
        let (first, kept) = match dice.keep {
            Keep::All if !dice.explodes => {
                return self.faces(count, lowest, &faces.into()).map(Wide::from);
            }
            Keep::All => {
                let with_next = |total, _| one_die(self).and_then(|die| add(self, total, &die));
                return (0..count).try_fold(0.into(), with_next).map(Wide::from);
            }
            _ if dice.count > MOST_PARTS as u64 => return None,
            Keep::Highest(kept) => (Pairing::Max, kept),
            Keep::Lowest(kept) => (Pairing::Min, kept),
        };
        let mut pool = match dice.explodes {
            true => (0..count).map(|_| one_die(self).map(Wide::from)).collect::<Option<_>>()?,
            false => {
                self.rolls(count as usize, 1, lowest, &faces.into())?.map(Wide::from).collect()
            }
        };
        sort_leading(first, &mut pool, kept as usize, &self.active)?;
        pool.iter().try_fold(0.into(), |total, die| add(self, total, &die.ints()?)).map(Wide::from)
    }

    /// `times # dice`, if the dice are plain and few. Otherwise it draws nothing.
    pub(super) fn pool(&mut self, times: i32, dice: &Dice) -> Option<Vec<Wide>> {
        let is_plain = matches!(dice.keep, Keep::All) && !dice.explodes;
        if !is_plain || times as usize >= MOST_PARTS || times as u64 * dice.count > MOST_DICE {
            return None;
        }
        let (lowest, faces) = (i32::try_from(dice.lowest).ok()?, i32::try_from(dice.faces).ok()?);
        let rolls = self.rolls(times as usize, dice.count as i32, lowest, &faces.into())?;
        Some(rolls.map(Wide::from).collect())
    }

    fn exploding(&mut self, lowest: i32, faces: i32) -> Option<Ints> {
        let (everyone, top) = (self.active.clone(), Ints::from(lowest.checked_add(faces - 1)?));
        let mut total = Some(Ints::from(0));
        while let Some(so_far) = total.as_ref().filter(|_| !self.active.is_empty()) {
            total = self.faces(1, lowest, &faces.into()).and_then(|face| {
                let added = Ints::select(&self.active, &face, &0.into());
                self.active = face.lanes_where(Test::Equal, &top, &self.active);
                so_far.pair(Pairing::Add, &added, &everyone)
            });
        }
        self.active = everyone;
        total
    }
}
