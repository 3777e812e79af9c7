//! The backward pass: dropping work that cannot reach the result.
//!
//! A variable matters if kept code reads it, and a store is kept if its variable matters. Starting
//! from none, the pass runs until no more are found. So a log that only feeds itself is dropped.
//! A `while` is always kept, since whether it ends is part of the answer.

use foldhash::HashSet;

use super::hidden::Hidden;
use super::{Purpose, sequence};
use crate::builtins::Effect;
use crate::diagnostic::Span;
use crate::tree::{Node, NodeKind, Target, Variable};
use crate::value::Datum;

pub(super) fn prune(body: &Node, hidden: &Hidden, purpose: Purpose) -> Node {
    let matters = hidden.reads.iter().map(|global| Variable::Global(*global)).collect();
    let mut pruner =
        Pruner { matters, quote_sites: &hidden.quote_sites, purpose, return_matters: true };
    loop {
        let known = pruner.matters.len();
        let pruned = pruner.value(body);
        if pruner.matters.len() == known {
            return pruned;
        }
    }
}

struct Pruner<'a> {
    matters: HashSet<Variable>,
    quote_sites: &'a HashSet<Span>,
    purpose: Purpose,
    /// Whether the value of the code that `return` would leave is used.
    return_matters: bool,
}

impl Pruner<'_> {
    /// `node` where its value is used.
    fn value(&mut self, node: &Node) -> Node {
        let span = node.span;
        let kind = match &node.kind {
            NodeKind::Block(statements) if let Some((last, earlier)) = statements.split_last() => {
                let last = self.value(last);
                return sequence(self.effects_of_all(earlier.iter().collect()), last, span);
            }
            NodeKind::Set { target, value } if !self.target_matters(target) => {
                let indices =
                    node.children().into_iter().filter(|child| !std::ptr::eq(*child, &**value));
                let (indices, value) = (self.effects_of_all(indices.collect()), self.value(value));
                match target {
                    Target::Each(_) if !indices.is_empty() => self.with_all_children(node),
                    _ => return sequence(indices, value, span),
                }
            }
            NodeKind::Define { global, .. } if !self.matters.contains(&(*global).into()) => {
                return Node::null(span);
            }
            NodeKind::While { condition: head, body } | NodeKind::For { items: head, body, .. } => {
                let body = self.effects_or_null(body);
                node.with_children(vec![self.value(head), body])
            }
            NodeKind::Return(value) if !self.return_matters => {
                NodeKind::Return(Box::new(self.effects_or_null(value)))
            }
            NodeKind::Inlined { body, .. } | NodeKind::Callback { body, .. } => {
                node.with_children(vec![self.returning(true, |this| this.value(body))])
            }
            // A nested study has yet to be specialised, and may read whatever it mentions.
            NodeKind::Builtin { builtin, .. } if builtin.effect == Effect::Studies => {
                node.walk(&mut |inner| self.note_reads(inner));
                node.kind.clone()
            }
            _ => self.with_all_children(node),
        };
        Node::new(kind, span)
    }

    fn with_all_children(&mut self, node: &Node) -> NodeKind {
        self.note_reads(node);
        let mut pruned: Vec<Node> =
            node.children().into_iter().rev().map(|child| self.value(child)).collect();
        pruned.reverse();
        node.with_children(pruned)
    }

    /// What must still run of `node` when its value is not used.
    fn effects(&mut self, node: &Node) -> Option<Node> {
        let span = node.span;
        let kind = match &node.kind {
            _ if self.has_own_effect(node) || is_exit(node) => return Some(self.value(node)),
            NodeKind::If { arms, otherwise } => return self.branch_effects(arms, otherwise, span),
            NodeKind::Inlined { body, .. } if self.has_effect(body) => {
                node.with_children(vec![self.returning(false, |this| this.effects_or_null(body))])
            }
            NodeKind::Inlined { .. } | NodeKind::Callback { .. } => return None,
            NodeKind::Logic(_, head, rest) | NodeKind::Repeat { count: head, body: rest } => {
                let Some(rest) = self.effects(rest) else { return self.effects(head) };
                let rest =
                    sequence([rest], Node::new(NodeKind::Const(Datum::Bool(true)), span), span);
                node.with_children(vec![self.value(head), rest])
            }
            NodeKind::For { items, body, .. } => {
                let returns = body.any(|inner| matches!(inner.kind, NodeKind::Return(_)));
                return if returns || self.has_effect(body) {
                    Some(self.value(node))
                } else {
                    self.effects(items)
                };
            }
            // It decides how often its callback runs, and spares its repetitions being stored.
            NodeKind::Builtin { args, .. }
                if args.iter().any(|arg| is_driven(arg) && self.has_effect(arg)) =>
            {
                return Some(self.value(node));
            }
            _ => {
                let mut effects = self.effects_of_all(node.children());
                let last = effects.pop()?;
                return Some(sequence(effects, last, span));
            }
        };
        Some(Node::new(kind, span))
    }

    fn effects_or_null(&mut self, node: &Node) -> Node {
        let Some(effects) = self.effects(node) else { return Node::null(node.span) };
        sequence([effects], Node::null(node.span), node.span)
    }

    /// Later nodes go first, since they say which earlier stores matter.
    fn effects_of_all(&mut self, nodes: Vec<&Node>) -> Vec<Node> {
        let mut effects: Vec<Node> =
            nodes.into_iter().rev().filter_map(|node| self.effects(node)).collect();
        effects.reverse();
        effects
    }

    fn branch_effects(
        &mut self,
        arms: &[(Node, Node)],
        otherwise: &Node,
        span: Span,
    ) -> Option<Node> {
        let (mut kept, mut rest) = (Vec::new(), self.effects(otherwise));
        for (condition, then) in arms.iter().rev() {
            match self.effects(then) {
                None if kept.is_empty() && rest.is_none() => rest = self.effects(condition),
                then => {
                    kept.push((self.value(condition), then.unwrap_or_else(|| Node::null(span))))
                }
            }
        }
        if kept.is_empty() {
            return rest;
        }
        kept.reverse();
        let otherwise = Box::new(rest.unwrap_or_else(|| Node::null(span)));
        Some(Node::new(NodeKind::If { arms: kept, otherwise }, span))
    }

    fn returning(&mut self, value_matters: bool, prune: impl FnOnce(&mut Self) -> Node) -> Node {
        let outer = std::mem::replace(&mut self.return_matters, value_matters);
        let pruned = prune(self);
        self.return_matters = outer;
        pruned
    }

    fn note_reads(&mut self, node: &Node) {
        match &node.kind {
            NodeKind::Read(variable) | NodeKind::Apply { variable, .. } => {
                self.matters.extend([*variable])
            }
            NodeKind::IsSet(global) => self.matters.extend([Variable::Global(*global)]),
            NodeKind::Set { target, .. } => target.each_place(&mut |place| {
                self.matters.extend((!place.path.is_empty()).then_some(place.variable));
            }),
            _ => {}
        }
        let captures = node.deferred().into_iter().flat_map(|code| &code.captures);
        self.matters.extend(captures.map(|local| Variable::Local(*local)));
    }

    fn target_matters(&self, target: &Target) -> bool {
        let mut matters = false;
        target.each_place(&mut |place| matters |= self.matters.contains(&place.variable));
        matters
    }

    /// Whether anything in `node` must run, apart from its exits.
    fn has_effect(&self, node: &Node) -> bool {
        node.any(|inner| self.has_own_effect(inner))
    }

    fn has_own_effect(&self, node: &Node) -> bool {
        let keeps_draws = self.purpose == Purpose::Simulate;
        let may_run_quote = || self.quote_sites.contains(&node.span);
        match &node.kind {
            NodeKind::Set { target, .. } => self.target_matters(target),
            NodeKind::Define { global, .. } => self.matters.contains(&(*global).into()),
            NodeKind::Dice(_) => keeps_draws,
            NodeKind::Builtin { builtin, .. } => match builtin.effect {
                Effect::Pure | Effect::Calls | Effect::Loads | Effect::Shows => may_run_quote(),
                Effect::Draws | Effect::Plays => keeps_draws || may_run_quote(),
                Effect::Interacts | Effect::Checks | Effect::Commands | Effect::Studies => true,
                Effect::Decides | Effect::Follows | Effect::Waits => true,
            },
            NodeKind::Read(_)
            | NodeKind::Index { .. }
            | NodeKind::Field { .. }
            | NodeKind::Inlined { .. } => may_run_quote(),
            NodeKind::While { .. }
            | NodeKind::Apply { .. }
            | NodeKind::Call { .. }
            | NodeKind::Fail(_) => true,
            _ => false,
        }
    }
}

fn is_exit(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Break | NodeKind::Continue | NodeKind::Return(_))
}

/// Whether the built-in that has `arg` runs it, rather than just taking its value.
fn is_driven(arg: &Node) -> bool {
    matches!(arg.kind, NodeKind::Callback { .. } | NodeKind::Repeat { .. })
}
