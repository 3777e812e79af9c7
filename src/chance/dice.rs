//! Rolling dice notation. Dice are rolled in order, and each finishes its rerolls and
//! explosions before the next.

use super::Chance;
use crate::diagnostic::Result;
use crate::guard;
use crate::syntax::Formula;
use crate::syntax::ast::{Dice, Keep, Reroll};
use crate::value::{Value, ops};

/// A pool up to this size is sorted without allocating.
const HANDFUL: usize = 12;

impl Chance {
    pub fn roll(&mut self, dice: &Dice) -> Result<Value> {
        let count = dice.count as usize;
        let total = match dice.keep {
            Keep::All => (0..count).map(|_| self.roll_one(dice)).sum::<Result<i128>>()?,
            _ if count <= HANDFUL => self.roll_and_keep(dice, &mut [0; HANDFUL][..count])?,
            _ => self.roll_and_keep(dice, &mut vec![0; count])?,
        };
        i64::try_from(total).map_or_else(|_| Value::whole(total.into()), |n| Ok(Value::Int(n)))
    }

    pub fn roll_formula(&mut self, formula: &Formula) -> Result<Value> {
        match formula {
            Formula::Number(number) => Ok(Value::Int(*number)),
            Formula::Dice(dice) => self.roll(dice),
            Formula::Binary(op, left, right) => {
                ops::binary(*op, self.roll_formula(left)?, self.roll_formula(right)?)
            }
        }
    }

    fn roll_and_keep(&mut self, dice: &Dice, pool: &mut [i128]) -> Result<i128> {
        for die in pool.iter_mut() {
            *die = self.roll_one(dice)?;
        }
        pool.sort_unstable();
        Ok(match dice.keep {
            Keep::All => pool.iter().sum(),
            Keep::Highest(kept) => pool.iter().rev().take(kept as usize).sum(),
            Keep::Lowest(kept) => pool.iter().take(kept as usize).sum(),
        })
    }

    #[inline]
    fn roll_one(&mut self, dice: &Dice) -> Result<i128> {
        if dice.is_plain() {
            return self.face(dice.lowest, dice.faces).map(i128::from);
        }
        let top = dice.top();
        let mut total = 0;
        loop {
            let mut face = self.face(dice.lowest, dice.faces)?;
            if let Some(reroll) = dice.reroll.filter(|reroll| reroll.covers(face)) {
                face = self.reroll(dice, reroll)?;
            }
            total += i128::from(face);
            if !dice.explodes || face != top {
                return Ok(total);
            }
        }
    }

    #[inline(never)]
    fn reroll(&mut self, dice: &Dice, reroll: Reroll) -> Result<i64> {
        loop {
            guard::poll()?;
            let face = self.face(dice.lowest, dice.faces)?;
            if reroll.once || !reroll.covers(face) {
                return Ok(face);
            }
        }
    }
}
