//! The forward pass over blocks, branches and loops.
//!
//! A loop is specialised as if nothing changed from pass to pass, and then again without whatever
//! turned out to, until what is assumed at its head also holds at its end.

use super::knowledge::{Facts, Holds, Known, Start};
use super::{Folded, MOST_CONSTANT_ITEMS, Pass, sequence};
use crate::diagnostic::Span;
use crate::syntax::ast::LogicOp;
use crate::tree::{LocalId, Node, NodeKind};
use crate::value::{Value, ops};

/// Where several ways through the code meet, each with a value.
pub(super) struct Meeting {
    facts: Facts,
    known: Option<Known>,
}

impl Default for Meeting {
    fn default() -> Self {
        Self { facts: Facts::unreachable(), known: None }
    }
}

impl Meeting {
    fn add(&mut self, facts: &Facts, known: &Known, start: Start) {
        if !facts.is_unreachable {
            self.facts.join(facts, start);
            self.known = Some(self.known.as_ref().unwrap_or(known).or(known));
        }
    }
}

/// The ways that have left by each kind of exit, for the nearest construct that catches it.
#[derive(Default)]
pub(super) struct Exits {
    breaks: Meeting,
    continues: Meeting,
    returns: Meeting,
}

impl Pass<'_> {
    /// `meeting`, with the way that has come here and its value.
    fn arrive(&mut self, mut meeting: Meeting, known: &Known) -> Meeting {
        self.steps += self.facts.len() / 4;
        meeting.add(&self.facts, known, self.start);
        meeting
    }

    /// Goes on from `meeting` and the way that has come here, and gives what is known of the value.
    fn meet(&mut self, meeting: Meeting, known: &Known) -> Known {
        if meeting.known.is_none() {
            return known.clone();
        }
        let meeting = self.arrive(meeting, known);
        self.facts = meeting.facts;
        meeting.known.unwrap_or(Known::DATA)
    }

    pub(super) fn exit(&mut self, node: &Node) -> Folded {
        let mut kind = node.kind.clone();
        match &mut kind {
            NodeKind::Return(value) => {
                let Folded { node, known } = self.expression(value);
                **value = node;
                self.exits.returns.add(&self.facts, &known, self.start);
            }
            NodeKind::Break => self.exits.breaks.add(&self.facts, &Known::DATA, self.start),
            NodeKind::Continue => self.exits.continues.add(&self.facts, &Known::DATA, self.start),
            _ => {}
        }
        self.facts.is_unreachable = true;
        Folded::new(kind, Known::DATA, node.span)
    }

    /// Specialises code that `return` leaves, and says whether any does.
    pub(super) fn returning(&mut self, body: &Node) -> (Folded, bool) {
        let outer = std::mem::take(&mut self.exits);
        let Folded { node, known } = self.expression(body);
        let returns = std::mem::replace(&mut self.exits, outer).returns;
        let has_return = node.any(|node| matches!(node.kind, NodeKind::Return(_)));
        (Folded { node, known: self.meet(returns, &known) }, has_return)
    }

    pub(super) fn block(&mut self, statements: &[Node], span: Span) -> Folded {
        let (mut earlier, mut last) = (Vec::new(), Folded::constant(Value::Null, span));
        for statement in statements {
            earlier.push(std::mem::replace(&mut last, self.expression(statement)).node);
            if self.facts.is_unreachable {
                break;
            }
        }
        Folded { node: sequence(earlier, last.node, span), known: last.known }
    }

    pub(super) fn branch(&mut self, arms: &[(Node, Node)], otherwise: &Node, span: Span) -> Folded {
        let (mut kept, mut ends, mut last) = (Vec::new(), Meeting::default(), otherwise);
        // Conditions whose truth is known, which still run for their effects.
        let mut decided = Vec::new();
        for (condition, then) in arms {
            let condition = self.expression(condition);
            let Some(truth) = condition.known.truth() else {
                let if_false = self.facts.clone();
                let then = self.expression(then);
                ends = self.arrive(ends, &then.known);
                self.facts = if_false;
                kept.push((condition.after(std::mem::take(&mut decided)).node, then.node));
                continue;
            };
            decided.push(condition.node);
            if truth {
                last = then;
                break;
            }
        }
        let last = self.expression(last).after(decided);
        if kept.is_empty() {
            return last;
        }
        let known = self.meet(ends, &last.known);
        Folded::new(NodeKind::If { arms: kept, otherwise: Box::new(last.node) }, known, span)
    }

    pub(super) fn logic(&mut self, op: LogicOp, left: &Node, right: &Node, span: Span) -> Folded {
        let (left, decisive) = (self.expression(left), op == LogicOp::Or);
        let skipping_right = match left.known.truth() {
            Some(truth) if truth == decisive => {
                return Folded::constant(decisive.into(), span).after([left.node]);
            }
            Some(_) => Meeting::default(),
            None => self.arrive(Meeting::default(), &Known::DATA),
        };
        let right = self.expression(right);
        self.meet(skipping_right, &Known::DATA);
        let fold = |mut values: Vec<Value>| ops::logic(op, values[0].take(), values[1].take()).ok();
        self.folded(vec![left, right], Holds::Data, span, fold, |mut nodes| {
            let right = nodes.swap_remove(1);
            NodeKind::Logic(op, Box::new(nodes.swap_remove(0)), Box::new(right))
        })
    }

    /// Specialises code that runs any number of times. It leaves the facts that hold before each.
    pub(super) fn repeatedly<T>(&mut self, mut pass: impl FnMut(&mut Self) -> T) -> T {
        let (local_count, mut head) = (self.locals.len(), self.facts.clone());
        loop {
            let result = pass(self);
            self.facts.forget(local_count as u32..u32::MAX);
            let has_lost = head.join(&self.facts, self.start);
            self.facts.clone_from(&head);
            if !has_lost || self.has_given_up() {
                return result;
            }
            self.locals.truncate(local_count);
        }
    }

    pub(super) fn repeat(&mut self, count: &Node, body: &Node, span: Span) -> Folded {
        let count = self.expression(count);
        let body = self.repeatedly(|this| this.expression(body));
        if let (Some(Value::Int(times)), NodeKind::Const(_), Some(item)) =
            (count.known.value(), &body.node.kind, body.known.value())
            && (*times as u64).saturating_mul(item.item_count()) <= MOST_CONSTANT_ITEMS
            && let Ok(array) = Value::array(vec![item.clone(); *times as usize])
        {
            return Folded::constant(array, span).after([count.node]);
        }
        let kind = NodeKind::Repeat { count: Box::new(count.node), body: Box::new(body.node) };
        Folded::new(kind, Known::Unknown(body.known.holds()), span)
    }

    pub(super) fn while_loop(&mut self, condition: &Node, body: &Node, span: Span) -> Folded {
        let (condition, body, ends) = self.repeatedly(|this| {
            let condition = this.expression(condition);
            let ends = match condition.known.truth() {
                Some(true) => Meeting::default(),
                _ => this.arrive(Meeting::default(), &Known::DATA),
            };
            this.facts.is_unreachable |= condition.known.truth() == Some(false);
            let (body, ends) = this.loop_body(body, ends);
            (condition, body, ends)
        });
        self.facts = ends.facts;
        if condition.known.truth() == Some(false) {
            return Folded::constant(Value::Null, span).after([condition.node]);
        }
        let kind = NodeKind::While { condition: Box::new(condition.node), body };
        Folded::new(kind, Known::Value(Value::Null), span)
    }

    pub(super) fn for_loop(
        &mut self,
        variable: LocalId,
        items: &Node,
        body: &Node,
        span: Span,
    ) -> Folded {
        let (variable, items) = (self.local(variable), self.unbuilt(items));
        let (body, breaks) = self.repeatedly(|this| {
            this.facts.set(variable.into(), Known::Unknown(items.known.holds()));
            this.loop_body(body, Meeting::default())
        });
        self.meet(breaks, &Known::DATA);
        let kind = NodeKind::For { variable, items: Box::new(items.node), body };
        Folded::new(kind, Known::Value(Value::Null), span)
    }

    /// Specialises one pass of a loop, and adds its `break`s to `ends`.
    fn loop_body(&mut self, body: &Node, ends: Meeting) -> (Box<Node>, Meeting) {
        let outer_breaks = std::mem::replace(&mut self.exits.breaks, ends);
        let outer_continues = std::mem::take(&mut self.exits.continues);
        let body = self.expression(body).node;
        let continues = std::mem::replace(&mut self.exits.continues, outer_continues);
        self.meet(continues, &Known::DATA);
        (Box::new(body), std::mem::replace(&mut self.exits.breaks, outer_breaks))
    }
}
