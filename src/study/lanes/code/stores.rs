//! Lowering `set`. A store into a part makes a new whole, which shares the columns that stay.

use super::lower::{Lowering, desert};
use super::{Op, Slot};
use crate::diagnostic::Span;
use crate::study::lanes::compute::Operation;
use crate::tree::{Node, Place, Step, Target, Variable};
use crate::value::Datum;

impl Lowering<'_> {
    pub fn set(&mut self, target: &Target, value: &Node, is_valued: bool) -> Op {
        let (span, mut steps) = (value.span, Vec::new());
        let value = self.value(value);
        let held = match target {
            Target::Place(place) if !is_valued => return self.store(place, value),
            Target::Place(place) => {
                let held = self.temporary();
                let value = Op::Block(vec![Op::store(held, value), Op::Read(held, span)]);
                steps.push(self.store(place, value));
                held
            }
            Target::Each(_) => {
                let held = self.hold(value, &mut steps);
                self.unpack(target, Op::Read(held, span), span, &mut steps);
                held
            }
        };
        steps.push(Op::Read(held, span));
        Op::Block(steps)
    }

    fn unpack(&mut self, target: &Target, value: Op, span: Span, steps: &mut Vec<Op>) {
        let targets = match target {
            Target::Place(place) => return steps.push(self.store(place, value)),
            Target::Each(targets) => targets,
        };
        let items =
            self.hold(Op::Apply(Operation::Unpack(targets.len()), vec![value], span), steps);
        for (position, target) in (0..).zip(targets) {
            let args = vec![Op::Read(items, span), self.constant(Datum::Int(position))];
            self.unpack(target, Op::Apply(Operation::Index, args, span), span, steps);
        }
    }

    fn store(&mut self, place: &Place, value: Op) -> Op {
        let (slot, span) = (self.slot(place.variable), place.span);
        if matches!(place.variable, Variable::Global(global) if self.world.is_pinned(global)) {
            return desert("it sets a pinned name", span);
        }
        let mut steps = Vec::new();
        let whole = match &place.path[..] {
            [] => return Op::store(slot, value),
            [step] => {
                let args = vec![self.key(step), value, Op::Read(slot, span)];
                return Op::store(slot, Op::Apply(putting(step), args, span));
            }
            path => {
                let held_key = |step| {
                    let key = self.key(step);
                    (step, self.hold(key, &mut steps))
                };
                let keys: Vec<_> = path.iter().map(held_key).collect();
                let value = self.hold(value, &mut steps);
                self.replaced(slot, &keys, value, span)
            }
        };
        steps.push(Op::store(slot, whole));
        Op::Block(steps)
    }

    /// What is in `base`, with `value` at the end of `path`.
    fn replaced(&mut self, base: Slot, path: &[(&Step, Slot)], value: Slot, span: Span) -> Op {
        let (read, mut steps) = (|slot| Op::Read(slot, span), Vec::new());
        let [(step, key), rest @ ..] = path else { return read(value) };
        let part = if rest.is_empty() {
            read(value)
        } else {
            let getting =
                if let Step::Index(_) = step { Operation::Index } else { Operation::Field };
            let inner =
                self.hold(Op::Apply(getting, vec![read(base), read(*key)], span), &mut steps);
            self.replaced(inner, rest, value, span)
        };
        steps.push(Op::Apply(putting(step), vec![read(*key), part, read(base)], span));
        Op::Block(steps)
    }

    fn key(&mut self, step: &Step) -> Op {
        match step {
            Step::Index(index) => self.value(index),
            Step::Field(name) => self.constant(Datum::Text(name.clone())),
        }
    }
}

fn putting(step: &Step) -> Operation {
    if let Step::Index(_) = step { Operation::Put } else { Operation::PutField }
}
