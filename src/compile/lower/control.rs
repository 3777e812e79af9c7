//! Branches, loops and returns.

use std::rc::Rc;

use super::flow::{Join, LoopKind, Point};
use super::streams::{Lazy, size_of};
use super::value::Val;
use super::{Flow, Lowering, Unreachable};
use crate::builtins::Primitive;
use crate::compile::runtime::Operation;
use crate::compile::types::{ARRAY, DICT, NULL, QUOTE, TEXT};
use crate::syntax::ast::{BinaryOp, LogicOp, UnaryOp};
use crate::tree::{LocalId, Node, NodeKind, Variable};
use crate::value::Datum;

pub(super) struct Loop {
    exit: Join,
    next_round: Join,
}

/// The local that `condition` compares with null, and whether it holds if that is null.
fn null_test(condition: &Node) -> Option<(LocalId, bool)> {
    let (left, right, holds) = match &condition.kind {
        NodeKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right) => {
            (&**left, &**right, *op == BinaryOp::Equal)
        }
        NodeKind::Builtin { builtin, args } if builtin.is(Primitive::Same) && args.len() == 2 => {
            (&args[0], &args[1], true)
        }
        _ => return None,
    };
    match (&left.kind, &right.kind) {
        (NodeKind::Read(Variable::Local(local)), NodeKind::Const(Datum::Null)) => {
            Some((*local, holds))
        }
        _ => None,
    }
}

/// Whether a `return` in `body` leaves it.
fn returns(body: &Node) -> bool {
    match body.kind {
        NodeKind::Return(_) => true,
        NodeKind::Inlined { .. } | NodeKind::Callback { .. } => false,
        _ => body.children().into_iter().any(returns),
    }
}

impl<'a> Lowering<'_, 'a> {
    /// Ends this path at `yes` or `no`, by the truth of `condition`.
    fn test(&mut self, condition: &'a Node, yes: &mut Join, no: &mut Join) {
        self.within(condition, |this| match &condition.kind {
            NodeKind::Logic(op, left, right) => {
                let mut undecided = Join::at(Point::Before(right.id));
                match op {
                    LogicOp::And => this.test(left, &mut undecided, no),
                    LogicOp::Or => this.test(left, yes, &mut undecided),
                }
                if this.land(undecided).is_ok() {
                    this.test(right, yes, no);
                }
            }
            NodeKind::Unary(UnaryOp::Not, operand) => this.test(operand, no, yes),
            NodeKind::Block(statements) if let Some((last, others)) = statements.split_last() => {
                if others.iter().try_for_each(|statement| this.effect(statement)).is_ok() {
                    this.test(last, yes, no);
                }
            }
            NodeKind::Inlined { body, .. } if !returns(body) => this.test(body, yes, no),
            _ => {
                let Ok(truth) = this.value(condition).and_then(|val| this.truth(val)) else {
                    return;
                };
                let first_edges = [yes.edge_count(), no.edge_count()];
                this.fork(truth, yes, no);
                let Some((local, holds)) = null_test(condition) else { return };
                let (join, first) =
                    if holds { (no, first_edges[1]) } else { (yes, first_edges[0]) };
                for env in join.envs_from(first) {
                    let ty = &mut Rc::make_mut(&mut env.slots)[local.0 as usize].ty;
                    // A quote is run by the test, and may still be null the next time.
                    *ty = if ty.may(QUOTE) { *ty } else { ty.only(!NULL) };
                }
            }
        });
    }

    pub fn conditional(
        &mut self,
        node: &Node,
        arms: &'a [(Node, Node)],
        otherwise: &'a Node,
        is_used: bool,
    ) -> Flow<Val> {
        let mut end = Join::at(Point::After(node.id));
        let goes_on = arms.iter().try_for_each(|(condition, then)| {
            let (mut yes, mut no) = Default::default();
            self.test(condition, &mut yes, &mut no);
            self.follow(yes, &mut end, |this| this.value_if(then, is_used));
            self.land(no).map(drop)
        });
        let val = goes_on.and_then(|()| self.value_if(otherwise, is_used));
        self.arrive(&mut end, val);
        self.land(end)
    }

    /// One round of a loop that `break` leaves for `exit`.
    fn round(&mut self, body: &'a Node, exit: &mut Join) -> Flow<()> {
        self.loops
            .push(Loop { exit: std::mem::take(exit), next_round: Join::at(Point::After(body.id)) });
        let is_open = self.effect(body).is_ok();
        let Loop { exit: with_breaks, mut next_round } = self.loops.pop().ok_or(Unreachable)?;
        *exit = with_breaks;
        if is_open {
            self.jump(&mut next_round);
        }
        self.land(next_round).map(drop)
    }

    pub fn leave_round(&mut self, ends_loop: bool) -> Flow<Val> {
        let Some(mut innermost) = self.loops.pop() else { return self.fail() };
        self.jump(if ends_loop { &mut innermost.exit } else { &mut innermost.next_round });
        self.loops.push(innermost);
        Err(Unreachable)
    }

    pub fn while_loop(&mut self, node: &Node, condition: &'a Node, body: &'a Node) -> Flow<Val> {
        let mut exit = Join::at(Point::After(node.id));
        let head = Some((node.id, Point::Before(condition.id)));
        let _ = self.looping(LoopKind { head, collects: true, ..LoopKind::default() }, |this| {
            let mut start = Join::default();
            this.test(condition, &mut start, &mut exit);
            this.land(start)?;
            this.round(body, &mut exit).map(|()| 1.into())
        });
        self.land(exit)
    }

    pub fn for_loop(
        &mut self,
        node: &Node,
        variable: LocalId,
        items: &'a Node,
        body: &'a Node,
    ) -> Flow<Val> {
        let stream = match self.lazy(items)? {
            Lazy::Stream(stream) if stream.is_at_hand() => stream,
            lazy => {
                self.point = Point::After(items.id);
                let all = self.force(lazy)?;
                let array = match self.expect(all, ARRAY | DICT | TEXT)? {
                    array if array.ty.is(ARRAY) => array,
                    dict if dict.ty.is(DICT) => self.keys(dict),
                    other => self.operate(Operation::Items, &[other])?,
                };
                self.elements_of(array)
            }
        };
        let mut exit = Join::at(Point::After(node.id));
        let kind = LoopKind {
            head: Some((node.id, Point::After(body.id))),
            size: size_of(body),
            collects: true,
            ..LoopKind::default()
        };
        let ran_out = self.each(&stream, kind, &mut |this, _, item| {
            this.assign_local(variable, item);
            this.round(body, &mut exit)
        });
        if ran_out.is_ok() {
            self.jump(&mut exit);
        }
        self.land(exit)
    }

    pub fn leave_call(&mut self, value: &'a Node) -> Flow<Val> {
        let val = self.value(value);
        let Some(mut end) = self.returns.pop() else { return val.and_then(|_| self.fail()) };
        self.arrive(&mut end, val);
        self.returns.push(end);
        Err(Unreachable)
    }

    /// The body of a call, which `return` leaves for `end`.
    pub fn call_body(&mut self, end: Point, body: &'a Node) -> Flow<Val> {
        self.returns.push(Join::at(end));
        let loops = std::mem::take(&mut self.loops);
        let val = self.value(body);
        self.loops = loops;
        let mut end = self.returns.pop().ok_or(Unreachable)?;
        self.arrive(&mut end, val);
        self.land(end)
    }

    pub fn inlined(&mut self, end: Point, body: &'a Node, is_used: bool) -> Flow<Lazy<'a>> {
        // Only a quote that is written out can be left for the call to run.
        let has_quote = || {
            body.any(|node| {
                matches!(node.kind, NodeKind::Quote(_) | NodeKind::Const(Datum::Quote(_)))
            })
        };
        let lazy = match returns(body) {
            true => Lazy::Value(self.call_body(end, body)?),
            false => self.last_of(body, is_used || has_quote())?,
        };
        match lazy {
            Lazy::Value(val) => self.settle(val).map(Lazy::Value),
            stream => Ok(stream),
        }
    }
}
