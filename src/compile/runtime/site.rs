//! Operations that compiled code leaves to the runtime.

use super::{Outcome, Runtime, Stop};
use crate::builtins::Builtin;
use crate::builtins::decisions::parts::{LOOK_UP, OPTIONS};
use crate::compile::types::Ty;
use crate::compile::word::*;
use crate::diagnostic::{Result, Span};
use crate::eval::items_of_loop;
use crate::syntax::ast::{BinaryOp, Dice, LogicOp, UnaryOp};
use crate::value::index::{self, Part};
use crate::value::{Value, ops};

/// A computed text up to this long is interned when it is remembered, as the name of a card is.
pub const MOST_REMEMBERED_BYTES: usize = 64;

#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Logic(LogicOp),
    Index,
    Field,
    /// What `for` goes over.
    Items,
    /// Of a base, a value and then a path. A bit is set for each step that is a field.
    Store {
        fields: u64,
    },
    Roll(Dice),
    Builtin(&'static Builtin),
}

impl PartialEq for Operation {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Unary(a), Self::Unary(b)) => a == b,
            (Self::Binary(a), Self::Binary(b)) => a == b,
            (Self::Logic(a), Self::Logic(b)) => a == b,
            (Self::Store { fields: a }, Self::Store { fields: b }) => a == b,
            (Self::Roll(a), Self::Roll(b)) => a == b,
            (Self::Builtin(a), Self::Builtin(b)) => std::ptr::eq(a, b),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

pub struct Site {
    pub operation: Operation,
    pub operand_count: usize,
    /// Whether it may change its first operand in place.
    pub owns_first: bool,
    pub result: Ty,
    pub span: Span,
}

impl Runtime<'_> {
    #[inline]
    pub(super) fn operate(&mut self, index: usize, first: [Word; 3]) -> Outcome<Word> {
        let site = &self.tables.sites[index];
        match first.get(..site.operand_count) {
            Some(operands) => self.operate_on(index, operands),
            None => self.operate_on_many(index, first),
        }
    }

    #[inline(never)]
    fn operate_on_many(&mut self, index: usize, first: [Word; 3]) -> Outcome<Word> {
        let operand_count = self.tables.sites[index].operand_count;
        let operand = |at: usize| first.get(at).copied().unwrap_or_else(|| self.argument(at));
        match std::array::from_fn::<_, 6, _>(operand).get(..operand_count) {
            Some(operands) => self.operate_on(index, operands),
            None => self.operate_on(index, &(0..operand_count).map(operand).collect::<Vec<_>>()),
        }
    }

    #[inline(always)]
    fn operate_on(&mut self, index: usize, operands: &[Word]) -> Outcome<Word> {
        let site = &self.tables.sites[index];
        match self.on_words(site, operands) {
            Err(Stop::Unhandled) => self.on_values(index, operands),
            result => result.inspect(|word| {
                debug_assert!(
                    self.heap.inhabits(*word, site.result, &self.tables.types),
                    "{:?} gave a value outside {:?}",
                    site.operation,
                    site.result,
                );
            }),
        }
    }

    pub(super) fn memoise(&mut self, site: u64, a: Word, b: Word) -> Outcome<Word> {
        let result = self.operate(site as usize, [a, b, 0])?;
        let is_short = |text| self.heap.texts.bytes(text).len() <= MOST_REMEMBERED_BYTES;
        if is_immediate(a | b) && result & HANDLE_TAG == TEXT && is_short(result) {
            return self.heap.texts.intern(result);
        }
        Ok(result)
    }

    #[inline(always)]
    fn on_words(&mut self, site: &Site, operands: &[Word]) -> Outcome<Word> {
        match (site.operation, operands) {
            (Operation::Builtin(Builtin { primitive: Some(primitive), .. }), _) => {
                self.primitive(*primitive, operands, site.owns_first)
            }
            (Operation::Builtin(part), &[options]) if std::ptr::eq(part, &OPTIONS) => {
                self.heap.options(options)
            }
            (Operation::Builtin(part), &[a, b, c, d]) if std::ptr::eq(part, &LOOK_UP) => {
                self.heap.pick_from_table([a, b, c, d])
            }
            (Operation::Unary(op), &[a]) => self.unary(op, a, 0),
            (Operation::Binary(op), &[a, b]) => self.binary(op, a, b, 0),
            (Operation::Index, &[base, index]) => self.heap.index(base, index),
            (Operation::Field, &[base, name]) => self.heap.field(base, name, 0),
            (Operation::Items, &[all]) => self.heap.items_of_loop(all),
            (Operation::Store { fields }, &[base, value, ref path @ ..]) => {
                self.heap.store(base, path, fields, value)
            }
            _ => Err(Stop::Unhandled),
        }
    }

    #[inline(never)]
    fn on_values(&mut self, index: usize, operands: &[Word]) -> Outcome<Word> {
        let site = &self.tables.sites[index];
        self.handovers.counts[index] += u64::from(!matches!(site.operation, Operation::Roll(_)));
        let mut values: Vec<Value> =
            operands.iter().map(|word| self.export(*word)).collect::<Outcome<_>>()?;
        let result = self.with_stream(|this| this.evaluate(site.operation, &mut values))?;
        self.import_as(&result, site.result)
    }

    /// The types were worked out before the value was, so they must be checked.
    pub(super) fn import_as(&mut self, value: &Value, ty: Ty) -> Outcome<Word> {
        let word = self.heap.import(value)?;
        self.heap.inhabits(word, ty, &self.tables.types).then_some(word).ok_or(Stop::Surprised)
    }

    fn evaluate(&mut self, operation: Operation, values: &mut [Value]) -> Result<Value> {
        let mut take = |at: usize| values[at].take();
        match operation {
            Operation::Unary(op) => ops::unary(op, take(0)),
            Operation::Binary(op) => ops::binary(op, take(0), take(1)),
            Operation::Logic(op) => ops::logic(op, take(0), take(1)),
            Operation::Index => index::get(&take(0), &take(1)),
            Operation::Field => index::field(&take(0), &take(1)),
            Operation::Items => items_of_loop(take(0)).map(Value::Array),
            Operation::Store { fields } => {
                let (mut base, value) = (take(0), take(1));
                let part = |(at, step): (usize, &mut Value)| match fields >> at & 1 {
                    0 => Part::Index(step.take()),
                    _ => Part::Field(step.take()),
                };
                let path: Vec<Part> = values[2..].iter_mut().enumerate().map(part).collect();
                index::store(&mut base, &path, value).map(|()| base)
            }
            Operation::Roll(dice) => self.machine.chance.roll(&dice),
            Operation::Builtin(builtin) => builtin.call(self.machine, values),
        }
    }
}
