//! The common built-ins on immediate numbers.

use super::{Outcome, Runtime, Stop};
use crate::builtins::{DEFAULT_PLACES, Primitive, round_clear_case};
use crate::compile::word::*;
use crate::syntax::ast::BinaryOp;

impl Runtime<'_> {
    /// None for the rest, and then nothing has been drawn.
    pub(super) fn on_numbers(&mut self, which: Primitive, args: &[Word]) -> Option<Outcome<Word>> {
        use Primitive::*;
        let number = |at: usize| args.get(at).copied().filter(|it| it & 3 == 0).and_then(as_float);
        let x = number(0)?;
        let result = match (which, args) {
            (Abs, [_]) => x.abs(),
            (Floor, [_]) => x.floor(),
            (Ceil, [_]) => x.ceil(),
            (Trunc, [_]) => x.trunc(),
            (Sign, [_]) => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
            (Exp, [_]) => libm::exp(x),
            (Log, [_]) => libm::log(x),
            (Clamp, [_, _, _]) => {
                let (low, high) = number(1).zip(number(2)).filter(|(low, high)| low <= high)?;
                x.clamp(low, high)
            }
            (Round, [word, rest @ ..]) => {
                let places = rest.first().map_or(Some(DEFAULT_PLACES), |places| as_int(*places))?;
                if word & TAG == INT {
                    (places >= 0).then_some(x)?
                } else {
                    round_clear_case(x, places)?
                }
            }
            (Normal, [_, _]) => {
                let sd = number(1).filter(|sd| *sd >= 0.0)?;
                let drawn = x + sd * self.heap.drawing(|stream| stream.normal());
                return Some(float(drawn).ok_or(Stop::Surprised));
            }
            _ => return None,
        };
        float(result).map(Ok)
    }

    /// Floats are added exactly and rounded once, as long as two floats can hold the total.
    pub(super) fn sum(&mut self, all: Word) -> Outcome<Word> {
        let items = self.heap.items(all);
        if let Some(total) =
            items.iter().try_fold(0_i64, |total, x| total.checked_add(as_whole(*x)?))
        {
            return checked_int(total).ok_or(Stop::Unhandled);
        }
        let are_wholes = |row: &Word| {
            row & TAG == ARRAY && self.heap.items(*row).iter().all(|x| as_whole(*x).is_some())
        };
        if items.len() > 1 && items.iter().all(are_wholes) {
            let first = items[0];
            return (1..items.len()).try_fold(first, |total, at| {
                self.binary(BinaryOp::Add, total, self.heap.item(all, at), 0)
            });
        }
        let two_sum = |a: f64, b: f64| {
            let (sum, b_part) = (a + b, a + b - a);
            (sum, (a - (sum - b_part)) + (b - b_part))
        };
        let add = |(high, low): (f64, f64), x: &Word| {
            let (high, error) = two_sum(high, as_float(*x)?);
            let (low, lost) = two_sum(low, error);
            (lost == 0.0).then_some((high, low))
        };
        let total = items.iter().try_fold((0.0, 0.0), add);
        total.and_then(|(high, low)| float(high + low)).ok_or(Stop::Unhandled)
    }
}
