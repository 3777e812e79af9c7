//! Truth, the comparison operators, and `same`.

use super::Calculator;
use crate::study::lanes::column::{Mask, Reals, Test};
use crate::study::lanes::wide::{Symbols, Wide};
use crate::syntax::ast::BinaryOp;
use crate::value::Value;

/// Where a condition holds.
pub(super) fn truth(condition: &Wide, width: usize) -> Option<Mask> {
    match condition {
        Wide::Flags(flags) => Some(flags.clone()),
        Wide::Ints(ints) => Some(ints.nonzero(width)),
        Wide::Reals(reals) => Some(reals.test(Test::Equal, &Reals::Same(0.0), width).not()),
        _ => Some(Mask::filled(condition.same()?.truth().ok()?, width)),
    }
}

/// Where `test` holds of two numbers.
pub(super) fn test(test: Test, a: &Wide, b: &Wide, width: usize) -> Option<Mask> {
    Some(match (a.ints(), b.ints()) {
        (Some(a), Some(b)) => match a.foresee(test, &b) {
            Some(truth) => Mask::filled(truth, width),
            None => a.cells.test(test, &b.cells, width),
        },
        _ => a.reals()?.test(test, &b.reals()?, width),
    })
}

impl Calculator {
    pub(super) fn compare(
        &mut self,
        op: BinaryOp,
        a: &Wide,
        b: &Wide,
        lanes: &Mask,
    ) -> Option<Wide> {
        let width = lanes.width();
        if a.is_boolean() || b.is_boolean() {
            return self.compare(op, &a.counted(), &b.counted(), lanes);
        }
        Some(Wide::Flags(match op {
            BinaryOp::Less => test(Test::Less, a, b, width)?,
            BinaryOp::LessEqual => test(Test::LessEqual, a, b, width)?,
            BinaryOp::Greater => test(Test::Less, b, a, width)?,
            BinaryOp::GreaterEqual => test(Test::LessEqual, b, a, width)?,
            BinaryOp::Equal => self.equal(a, b, lanes)?,
            _ => self.equal(a, b, lanes)?.not(),
        }))
    }

    /// `=` differs from `same` only in that a boolean among codes counts as a number.
    fn equal(&mut self, a: &Wide, b: &Wide, lanes: &Mask) -> Option<Mask> {
        let counted = |value: &Wide| match value {
            Wide::Codes(codes) => Wide::Codes(Symbols::counted(codes.clone(), lanes)),
            _ => value.clone(),
        };
        test(Test::Equal, a, b, lanes.width())
            .or_else(|| self.same(&counted(a), &counted(b), lanes))
    }

    /// Where two whole values are the same. Outside `lanes` it is rubbish.
    pub(super) fn same(&mut self, a: &Wide, b: &Wide, lanes: &Mask) -> Option<Mask> {
        let width = lanes.width();
        let is_word = |x: &Wide| matches!(x, Wide::Same(Value::Null | Value::Text(_)));
        let differ =
            |a: &Wide, b: &Wide| a.is_collection() && b.is_single() || a.is_number() && is_word(b);
        match (a, b) {
            (Wide::Same(a), Wide::Same(b)) => Some(Mask::filled(a == b, width)),
            _ if a.is_number() && b.is_number() => test(Test::Equal, a, b, width),
            _ if a.is_boolean() && b.is_boolean() => Some(a.flags(width)?.agrees(&b.flags(width)?)),
            _ if differ(a, b) || differ(b, a) => Some(Mask::filled(false, width)),
            _ if a.is_collection() => self.same_parts(a, b, lanes),
            _ => {
                let (a, b) = (self.symbols.codes(a, lanes)?, self.symbols.codes(b, lanes)?);
                Some(a.cells.test(Test::Equal, &b.cells, width))
            }
        }
    }

    fn same_parts(&mut self, a: &Wide, b: &Wide, lanes: &Mask) -> Option<Mask> {
        let (a, b) = (a.parts(lanes)?, b.parts(lanes)?);
        if !a.shape.matches(&b.shape) {
            return None;
        }
        let mut alike = a.len().lanes_where(Test::Equal, &b.len(), lanes);
        for (position, (x, y)) in a.items.iter().zip(&b.items).enumerate() {
            let compared = a.having(position, &alike);
            if compared.is_empty() {
                break;
            }
            alike = alike.and_not(&compared.and_not(&self.same(x, y, &compared)?));
        }
        Some(alike)
    }
}
