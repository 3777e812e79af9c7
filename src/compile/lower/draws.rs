//! Draws, in line. They are those of [`crate::chance`], word for word.

use super::flow::LoopKind;
use super::value::Val;
use super::{Assume, Flow, Lowering};
use crate::chance::SplitMix;
use crate::compile::flat::{Address, Binary, Operand, Unary, region};
use crate::compile::runtime::{Helper, Operation, Stop};
use crate::compile::types::{INT, NATURAL, Ty};
use crate::compile::word::{self, COUNTER, IS_FIRST_ATTEMPT, STREAM};
use crate::syntax::ast::{Dice, Keep};

/// With more faces than this, a draw is redrawn too often to leave that to the evaluator.
const MOST_FACES_IN_LINE: u64 = 1 << 12;

fn state_address(at: usize) -> Address {
    Address::new(Operand::Pointer(STREAM + word::count(at)), 0, region::STREAM)
}

impl Lowering<'_, '_> {
    /// Gives a new trial its stream, by SplitMix64.
    pub fn seed(&mut self) -> Flow<()> {
        let is_first = self.code.load(Address::fixed(IS_FIRST_ATTEMPT));
        let seed = |this: &mut Self| {
            let counter = this.code.load(Address::fixed(COUNTER));
            for at in 0..4 {
                let mut z = this.op(Binary::Add, counter, SplitMix::STEP.wrapping_mul(at as u64));
                for (shift, multiplier) in SplitMix::ROUNDS {
                    let high = this.op(Binary::Shr, z, shift);
                    let mixed = this.op(Binary::Xor, z, high);
                    z = this.op(Binary::Mul, mixed, multiplier);
                }
                this.code.store(state_address(at), z);
            }
            Ok(Val::NULL)
        };
        self.mostly(is_first, seed, |_| Ok(Val::NULL)).map(drop)
    }

    /// One step of Xoshiro256++.
    fn next_word(&mut self) -> Operand {
        let [s0, s1, s2, s3] = [0, 1, 2, 3].map(|at| self.code.load(state_address(at)));
        let sum = self.op(Binary::Add, s0, s3);
        let rotated = self.op(Binary::Rotl, sum, 23);
        let result = self.op(Binary::Add, rotated, s0);
        let shifted = self.op(Binary::Shl, s1, 17);
        let (s2, s3) = (self.op(Binary::Xor, s2, s0), self.op(Binary::Xor, s3, s1));
        let next = [
            self.op(Binary::Xor, s0, s3),
            self.op(Binary::Xor, s1, s2),
            self.op(Binary::Xor, s2, shifted),
            self.op(Binary::Rotl, s3, 45),
        ];
        next.into_iter()
            .enumerate()
            .for_each(|(at, word)| self.code.store(state_address(at), word));
        result
    }

    /// One of the numbers below `count`, which is a word from 1 up.
    pub fn below(&mut self, count: Operand) -> Flow<Operand> {
        let bound = self.op(Binary::Shr, count, 3);
        let least_kept = match bound {
            _ if self.study.assume == Assume::Nothing => None,
            Operand::Const(bound @ 1..=MOST_FACES_IN_LINE) => Some(((1 << 32) % bound).into()),
            Operand::Const(_) => None,
            _ => Some(bound),
        };
        let Some(least_kept) = least_kept else { return Ok(self.helper(Helper::Below, &[bound])) };
        let word = self.next_word();
        if let Operand::Const(bound @ 2..) = bound
            && bound.is_power_of_two()
        {
            let drawn = self.op(Binary::Shr, word, u64::from(64 - bound.ilog2()));
            return Ok(self.op(Binary::Shl, drawn, 3));
        }
        let high = self.op(Binary::Shr, word, 32);
        let product = self.op(Binary::Mul, high, bound);
        if least_kept != 0.into() {
            let low = self.op(Binary::And, product, u64::from(u32::MAX));
            let is_kept = self.op(Binary::BelowEq, least_kept, low);
            self.stop_unless(is_kept, Stop::Surprised)?;
        }
        let drawn = self.op(Binary::Shr, product, 32);
        Ok(self.op(Binary::Shl, drawn, 3))
    }

    /// A float from 0 up to 1.
    pub fn unit(&mut self) -> Operand {
        let word = self.next_word();
        let digits = self.op(Binary::Shr, word, 11);
        let whole = self.code.unary(Unary::ToFloat, digits);
        self.op(Binary::FloatMul, whole, (1.0 / (1_u64 << 53) as f64).to_bits())
    }

    pub fn dice(&mut self, dice: Dice) -> Flow<Val> {
        // Keeping one die, or all but one, needs only the total and one extreme.
        let (extreme, kept) = match dice.keep {
            Keep::Highest(1) => (Binary::Max, 1),
            Keep::Lowest(1) => (Binary::Min, 1),
            Keep::Highest(kept) => (Binary::Min, kept),
            Keep::Lowest(kept) => (Binary::Max, kept),
            Keep::All => (Binary::Max, dice.count),
        };
        if !dice.is_plain()
            || dice.faces > 1 << 32
            || kept != 1 && kept + 1 < dice.count
            || kept == 0
        {
            return self.operate(Operation::Roll(dice), &[]);
        }
        let total = self.code.var_from(0);
        let end = self.code.var_from(if extreme == Binary::Max { 0 } else { i64::MAX as u64 });
        self.count_to(
            word::count(dice.count as usize).into(),
            LoopKind::default(),
            &mut |this, _| {
                let face = this.below(word::count(dice.faces as usize).into())?;
                this.update(total, Binary::Add, face);
                this.update(end, extreme, face);
                Ok(())
            },
        )?;
        let (total, end) = (self.code.get(total), self.code.get(end));
        let from_lowest = match kept {
            _ if kept == dice.count => total,
            1 => end,
            _ => self.op(Binary::Sub, total, end),
        };
        let total = self.op(Binary::Add, from_lowest, word::int(dice.lowest * kept as i64));
        Ok(Val::new(total, Ty::of(if dice.lowest < 0 { INT } else { NATURAL })))
    }
}
