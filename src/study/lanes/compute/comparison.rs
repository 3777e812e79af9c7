//! Truth, the comparison operators, and `same`.

use super::Calculator;
use crate::study::lanes::column::{Mask, Test};
use crate::study::lanes::wide::{Symbols, Wide};
use crate::syntax::ast::BinaryOp;
use crate::value::Value;

/// Those of `lanes` in which a condition holds.
pub(super) fn truth(condition: &Wide, lanes: &Mask) -> Option<Mask> {
    match condition {
        Wide::Flags(flags) => Some(flags.and(lanes)),
        Wide::Same(value) => Some(lanes.only_if(value.truth().ok()?)),
        _ => Some(lanes.and_not(&test(Test::Equal, condition, &0.into(), lanes)?)),
    }
}

/// Those of `lanes` in which `test` holds of two numbers.
pub(super) fn test(test: Test, a: &Wide, b: &Wide, lanes: &Mask) -> Option<Mask> {
    Some(match (a.ints(), b.ints()) {
        (Some(a), Some(b)) => a.lanes_where(test, &b, lanes),
        _ => a.reals()?.test(test, &b.reals()?, lanes),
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
        if a.is_boolean() || b.is_boolean() {
            return self.compare(op, &a.counted(), &b.counted(), lanes);
        }
        Some(Wide::Flags(match op {
            BinaryOp::Less => test(Test::Less, a, b, lanes)?,
            BinaryOp::LessEqual => test(Test::LessEqual, a, b, lanes)?,
            BinaryOp::Greater => test(Test::Less, b, a, lanes)?,
            BinaryOp::GreaterEqual => test(Test::LessEqual, b, a, lanes)?,
            BinaryOp::Equal => self.equal(a, b, lanes)?,
            _ => lanes.and_not(&self.equal(a, b, lanes)?),
        }))
    }

    /// `=` differs from `same` only in that a boolean among codes counts as a number.
    fn equal(&mut self, a: &Wide, b: &Wide, lanes: &Mask) -> Option<Mask> {
        let counted = |value: &Wide| match value {
            Wide::Codes(codes) => Wide::Codes(Symbols::counted(codes.clone(), lanes)),
            _ => value.clone(),
        };
        test(Test::Equal, a, b, lanes).or_else(|| self.same(&counted(a), &counted(b), lanes))
    }

    /// Those of `lanes` in which two whole values are the same.
    pub(super) fn same(&mut self, a: &Wide, b: &Wide, lanes: &Mask) -> Option<Mask> {
        let width = lanes.width();
        let is_word = |x: &Wide| matches!(x, Wide::Same(Value::Null | Value::Text(_)));
        let differ =
            |a: &Wide, b: &Wide| a.is_collection() && b.is_single() || a.is_number() && is_word(b);
        match (a, b) {
            (Wide::Same(a), Wide::Same(b)) => Some(lanes.only_if(a == b)),
            _ if a.is_number() && b.is_number() => test(Test::Equal, a, b, lanes),
            _ if a.is_boolean() && b.is_boolean() => {
                Some(a.flags(width)?.agrees(&b.flags(width)?).and(lanes))
            }
            _ if differ(a, b) || differ(b, a) => Some(lanes.only_if(false)),
            _ if a.is_collection() => self.same_parts(a, b, lanes),
            _ => {
                let (a, b) = (self.symbols.codes(a, lanes)?, self.symbols.codes(b, lanes)?);
                Some(a.cells.test(Test::Equal, &b.cells, lanes))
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
