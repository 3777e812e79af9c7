//! The walk over blocks, branches and loops.

use super::knowledge::{Facts, Known, Start};
use super::{Folded, Pass};
use crate::diagnostic::Span;
use crate::ir::MOST_CONSTANT_ITEMS;
use crate::ir::build::sequence;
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
    returns: Meeting,
    has_return: bool,
}

impl Pass<'_> {
    /// `meeting`, with the way that has come here and its value.
    fn arrive(&mut self, mut meeting: Meeting, known: &Known) -> Meeting {
        self.shared.steps += self.facts.len() / 4;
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
        meeting.known.unwrap_or_default()
    }

    pub(super) fn exit(&mut self, node: &Node) -> Folded {
        let mut given = Vec::new();
        match &node.kind {
            NodeKind::Return(value) => {
                let Folded { node, known } = self.expression(value);
                given.push(node);
                self.exits.has_return = true;
                self.exits.returns.add(&self.facts, &known, self.start);
            }
            NodeKind::Break => self.exits.breaks.add(&self.facts, &Known::Unknown, self.start),
            _ => {}
        }
        self.facts.is_unreachable = true;
        Folded::unknown(node.with_children(given), node.span)
    }

    /// Specialises code that `return` leaves, and says whether any does.
    pub(super) fn returning(&mut self, body: &Node) -> (Folded, bool) {
        let outer = std::mem::take(&mut self.exits);
        let Folded { node, known } = self.expression(body);
        let Exits { returns, has_return, .. } = std::mem::replace(&mut self.exits, outer);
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
            self.shared.has_changed = true;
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

    pub(super) fn logic(&mut self, node: &Node, op: LogicOp, left: &Node, right: &Node) -> Folded {
        let (left, decisive) = (self.expression(left), op == LogicOp::Or);
        let skipping_right = match left.known.truth() {
            Some(truth) if truth == decisive => {
                return self.fold_to(decisive.into(), node.span).after([left.node]);
            }
            Some(_) => Meeting::default(),
            None => self.arrive(Meeting::default(), &Known::Unknown),
        };
        let right = self.expression(right);
        self.meet(skipping_right, &Known::Unknown);
        let fold = |mut values: Vec<Value>| ops::logic(op, values[0].take(), values[1].take()).ok();
        self.folded(node, vec![left, right], fold, |nodes| node.with_children(nodes))
    }

    /// Walks `code`, which runs any number of times. It leaves the facts that hold before each.
    pub(super) fn repeatedly<T>(&mut self, code: &Node, walk: impl FnOnce(&mut Self) -> T) -> T {
        for variable in self.analysis.writes(code) {
            self.disturb(self.variable(variable));
        }
        let head = self.facts.clone();
        let result = walk(self);
        self.facts = head;
        result
    }

    pub(super) fn repeat(&mut self, count: &Node, body: &Node, span: Span) -> Folded {
        let count = self.expression(count);
        let body = self.repeatedly(body, |this| this.expression(body));
        if let (Some(Value::Int(times)), NodeKind::Const(_), Some(item)) =
            (count.known.value(), &body.node.kind, body.known.value())
            && (*times as u64).saturating_mul(item.item_count()) <= MOST_CONSTANT_ITEMS
            && let Ok(array) = Value::array(vec![item.clone(); *times as usize])
        {
            return self.fold_to(array, span).after([count.node]);
        }
        let kind = NodeKind::Repeat { count: Box::new(count.node), body: Box::new(body.node) };
        Folded::unknown(kind, span)
    }

    pub(super) fn while_loop(&mut self, node: &Node, condition: &Node, body: &Node) -> Folded {
        let (condition, body, ends) = self.repeatedly(node, |this| {
            let condition = this.expression(condition);
            let ends = match condition.known.truth() {
                Some(true) => Meeting::default(),
                _ => this.arrive(Meeting::default(), &Known::Unknown),
            };
            this.facts.is_unreachable |= condition.known.truth() == Some(false);
            let (body, ends) = this.loop_body(body, ends);
            (condition, body, ends)
        });
        self.facts = ends.facts;
        if condition.known.truth() == Some(false) {
            return self.fold_to(Value::Null, node.span).after([condition.node]);
        }
        let kind = NodeKind::While { condition: Box::new(condition.node), body };
        Folded::new(kind, Known::Value(Value::Null), node.span)
    }

    pub(super) fn for_loop(
        &mut self,
        variable: LocalId,
        items: &Node,
        body: &Node,
        span: Span,
    ) -> Folded {
        let (variable, items) = (self.local(variable), self.unbuilt(items));
        self.disturb(variable.into());
        let (body, breaks) = self.repeatedly(body, |this| {
            this.assign(variable.into(), Known::Unknown);
            this.loop_body(body, Meeting::default())
        });
        self.meet(breaks, &Known::Unknown);
        let kind = NodeKind::For { variable, items: Box::new(items.node), body };
        Folded::new(kind, Known::Value(Value::Null), span)
    }

    /// Specialises one pass of a loop, and adds its `break`s to `ends`.
    fn loop_body(&mut self, body: &Node, ends: Meeting) -> (Box<Node>, Meeting) {
        let outer_breaks = std::mem::replace(&mut self.exits.breaks, ends);
        let body = self.expression(body).node;
        (Box::new(body), std::mem::replace(&mut self.exits.breaks, outer_breaks))
    }
}
