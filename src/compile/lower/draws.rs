//! Draws, in line. They are those of [`crate::chance`], word for word.

use super::flow::LoopKind;
use super::value::Val;
use super::{Assume, Flow, Lowering};
use crate::compile::flat::{Address, Binary, Operand, Region, Unary};
use crate::compile::runtime::{Helper, Operation, Stop};
use crate::compile::types::{INT, NATURAL, Ty};
use crate::compile::word::{self, STREAM};
use crate::syntax::ast::{Dice, Keep};

/// With more faces than this, a draw is redrawn too often to leave that to the evaluator.
const MOST_FACES_IN_LINE: u64 = 1 << 12;

impl Lowering<'_, '_> {
    /// One step of Xoshiro256++.
    fn next_word(&mut self) -> Operand {
        let address = |at: usize| Address::at(STREAM + word::count(at), Region::Stream);
        let [s0, s1, s2, s3] =
            self.code.stream.unwrap_or_else(|| [0, 1, 2, 3].map(|at| self.code.load(address(at))));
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
        self.code.stream = Some(next);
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
                for (var, op) in [(total, Binary::Add), (end, extreme)] {
                    let so_far = this.code.get(var);
                    let next = this.op(op, so_far, face);
                    this.code.set(var, next);
                }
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
