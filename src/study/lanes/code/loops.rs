//! Lowering `while`, `for` and `#`. A loop keeps its place in temporaries, so that packing its
//! lanes has only variables to move.

use super::lower::{Exit, Lowering};
use super::{Collect, Loop, Op, Slot};
use crate::diagnostic::Span;
use crate::study::lanes::compute::Operation;
use crate::syntax::ast::BinaryOp;
use crate::tree::{LocalId, Node, NodeKind, Variable};
use crate::value::Datum;

impl Lowering<'_> {
    pub fn repeated(&mut self, body: Op) -> Op {
        Op::Loop(Box::new(Loop { body, draws: false, cargo: Vec::new(), id: self.next_loop_id() }))
    }

    pub fn while_loop(&mut self, condition: &Node, body: &Node) -> Op {
        let test = self.value(condition);
        self.guarded_loop(test, condition.span, |this| vec![this.loop_body(body)])
    }

    fn guarded_loop(
        &mut self,
        test: Op,
        span: Span,
        round: impl FnOnce(&mut Self) -> Vec<Op>,
    ) -> Op {
        self.labelled(Exit::Break, false, |this| {
            let mut steps = vec![Op::unless(test, this.leave(Exit::Break, None, span), span)];
            steps.extend(round(this));
            this.repeated(Op::Block(steps))
        })
    }

    fn loop_body(&mut self, body: &Node) -> Op {
        self.labelled(Exit::Continue, false, |this| this.node(body, false))
    }

    pub fn for_loop(&mut self, variable: LocalId, items: &Node, body: &Node) -> Op {
        let (slot, span, mut steps) =
            (self.slot(Variable::Local(variable)), items.span, Vec::new());
        let round = |this: &mut Self, item| vec![Op::store(slot, item), this.loop_body(body)];
        let run = if let NodeKind::Binary(BinaryOp::Range, first, last) = &items.kind {
            let [first, last] = [first, last].map(|end| {
                let end = Op::Apply(Operation::RangeEnd, vec![self.value(end)], span);
                self.hold(end, &mut steps)
            });
            self.counting(first, BinaryOp::LessEqual, last, span, |this| {
                round(this, Op::Read(first, span))
            })
        } else {
            let items = Op::Apply(Operation::LoopItems, vec![self.value(items)], span);
            let items = self.hold(items, &mut steps);
            self.over_items(items, 0, span, round)
        };
        steps.push(run);
        Op::Block(steps)
    }

    /// A loop over the array in `items`, from position `first`. `round` is given each element.
    pub fn over_items(
        &mut self,
        items: Slot,
        first: i64,
        span: Span,
        round: impl FnOnce(&mut Self, Op) -> Vec<Op>,
    ) -> Op {
        let (first, mut steps) = (self.constant(Datum::Int(first)), Vec::new());
        let position = self.hold(first, &mut steps);
        let len = self.hold(length(items, span), &mut steps);
        steps.push(self.counting(position, BinaryOp::Less, len, span, |this| {
            round(this, element(items, position, span))
        }));
        Op::Block(steps)
    }

    /// Runs `round` and adds 1 to `counter`, for as long as that stands in `relation` to `end`.
    fn counting(
        &mut self,
        counter: Slot,
        relation: BinaryOp,
        end: Slot,
        span: Span,
        round: impl FnOnce(&mut Self) -> Vec<Op>,
    ) -> Op {
        let on_counter = |op, other| {
            Op::Apply(Operation::Binary(op), vec![Op::Read(counter, span), other], span)
        };
        self.guarded_loop(on_counter(relation, Op::Read(end, span)), span, |this| {
            let mut steps = round(this);
            steps.push(Op::store(counter, on_counter(BinaryOp::Add, this.constant(Datum::Int(1)))));
            steps
        })
    }

    pub fn repeat(&mut self, count: &Node, body: &Node, is_summed: bool, span: Span) -> Op {
        let (count, body) = (self.value(count), self.value(body));
        let (position, id) = (self.temporary(), self.next_loop_id());
        Op::Collect(Box::new(Collect { count, position, body, is_summed, span, id }))
    }

    /// The array of what `body` gives for each element of the array in `items`.
    pub fn mapped(
        &mut self,
        items: Slot,
        span: Span,
        body: impl FnOnce(&mut Self, Op) -> Op,
    ) -> Op {
        let (count, position, id) = (length(items, span), self.temporary(), self.next_loop_id());
        let body = body(self, element(items, position, span));
        Op::Collect(Box::new(Collect { count, position, body, is_summed: false, span, id }))
    }
}

fn length(items: Slot, span: Span) -> Op {
    Op::Apply(Operation::named("len"), vec![Op::Read(items, span)], span)
}

fn element(items: Slot, position: Slot, span: Span) -> Op {
    Op::Apply(Operation::Index, vec![Op::Read(items, span), Op::Read(position, span)], span)
}
