//! Operators and built-ins that go element by element, as one loop over collections of numbers.

use super::streams::{Source, Stream};
use super::value::Val;
use super::{Flow, Lowering};
use crate::compile::flat::{Binary, Operand};
use crate::compile::runtime::Operation;
use crate::compile::types::*;

impl Lowering<'_, '_> {
    /// None unless the first `paired` operands are numbers and collections of numbers, all arrays or
    /// all dictionaries, and the rest are numbers.
    pub fn by_element(
        &mut self,
        operation: Operation,
        operands: &[Val],
        paired: usize,
    ) -> Option<Flow<Val>> {
        let model = *operands[..paired].iter().find(|it| it.ty.may(COLLECTION))?;
        let kind = if model.ty.may(ARRAY) { ARRAY } else { PLAIN_DICT };
        let fits = operands.iter().enumerate().all(|(at, it)| {
            it.ty.is(REAL)
                || at < paired && it.ty.is(kind) && self.study.types.elements(it.ty).is(REAL)
        });
        if !fits {
            return None;
        }
        // Without an element, nothing would check the other operands.
        let length = self.length(model);
        let mut are_aligned = self.op(Binary::Ne, length, 0);
        for other in operands.iter().filter(|it| it.ty.may(kind) && it.op != model.op) {
            let layout = if kind == ARRAY { Self::length } else { Self::shape };
            let (a, b) = (layout(self, model), layout(self, *other));
            let is_aligned = if a == b { 1.into() } else { self.op(Binary::Eq, a, b) };
            are_aligned = self.code.both(are_aligned, is_aligned);
        }
        let stream = Stream { length, source: Source::Each(operation, operands.to_vec()) };
        let in_line = |this: &mut Self| this.collect(&stream, Some(model));
        Some(self.mostly(are_aligned, in_line, |this| this.operate(operation, operands)))
    }

    /// The result for the elements at one position.
    pub fn on_elements(
        &mut self,
        operation: Operation,
        operands: &[Val],
        at: Operand,
    ) -> Flow<Val> {
        let element = |it: &Val| if it.ty.may(COLLECTION) { self.item(*it, at) } else { Ok(*it) };
        let elements: Vec<Val> = operands.iter().map(element).collect::<Flow<_>>()?;
        match operation {
            Operation::Binary(op) => self.binary(op, elements[0], elements[1]),
            Operation::Builtin(builtin) => self.on_values(builtin, &elements),
            _ => self.operate(operation, &elements),
        }
    }
}
