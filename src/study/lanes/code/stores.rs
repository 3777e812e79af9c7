//! Lowering `set`.

use super::lower::{Lowering, desert};
use super::{Op, Update};
use crate::diagnostic::Span;
use crate::study::lanes::compute::Operation;
use crate::tree::{Node, NodeKind, Place, Step, Target, Variable};
use crate::value::Datum;

impl Lowering<'_> {
    pub fn set(&mut self, target: &Target, value: &Node, is_valued: bool) -> Op {
        if !is_valued && let Some(update) = self.as_update(target, value) {
            return update;
        }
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
        if place.path.is_empty() {
            return Op::store(slot, value);
        }
        let args = place.path.iter().map(|step| self.key(step)).chain([value]).collect();
        let are_fields = place.path.iter().map(|step| matches!(step, Step::Field(_))).collect();
        Op::Update(Box::new(Update { slot, args, are_fields, merges: true, span }))
    }

    /// `a set update(a, value, index)` as `a[index] set value`, if that does the same.
    fn as_update(&mut self, target: &Target, call: &Node) -> Option<Op> {
        let (Target::Place(place), NodeKind::Builtin { builtin, args }) = (target, &call.kind)
        else {
            return None;
        };
        let ("update", [whole, value, index], []) = (builtin.name, &args[..], &place.path[..])
        else {
            return None;
        };
        let mut is_alike = matches!(whole.kind, NodeKind::Read(read) if read == place.variable);
        call.each_write(&mut |written| is_alike &= written != place.variable);
        is_alike.then(|| {
            let (value, mut steps) = (self.value(value), Vec::new());
            let value = Op::Read(self.hold(value, &mut steps), call.span);
            steps.push(
                self.store(&Place { path: vec![Step::Index(index.clone())], ..*place }, value),
            );
            Op::Block(steps)
        })
    }

    fn key(&mut self, step: &Step) -> Op {
        match step {
            Step::Index(index) => self.value(index),
            Step::Field(name) => self.constant(Datum::Text(name.clone())),
        }
    }
}
