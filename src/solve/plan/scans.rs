//! Array operations that go along a deck, as loops that turn over one card at a time.
//!
//! `max(cumsum(steps))` and `index_of(deck, ace)` use the order of a deck, so as they stand they
//! would list every order. As loops, their states merge after each card.

use super::flatten::{Flattener, Sink};
use super::shapes::{self, add_to, apply, binary, block, branch, call, int, named, read};
use super::{Doubt, intrinsics};
use crate::builtins::Primitive;
use crate::diagnostic::{Cause, Diagnostic};
use crate::syntax::ast::BinaryOp;
use crate::tree::{Node, NodeKind, Variable};
use crate::value::Datum;

const MOST_STAGES: usize = 8;

/// A deck, and what is done to each of its cards in turn.
pub struct Scan<'a> {
    deck: &'a Node,
    stages: Vec<Stage<'a>>,
    goal: Goal<'a>,
}

enum Stage<'a> {
    /// `cumsum`
    Total,
    /// An operator with a constant number on its right.
    Each(BinaryOp, &'a Node),
}

enum Goal<'a> {
    Array,
    /// `index_of(…, x)`
    IndexOf(&'a Node),
    /// `first(where(…))`
    FirstTrue,
}

impl Stage<'_> {
    /// The operand that `node` goes along, and what it does.
    fn of(node: &Node) -> Option<(&Node, Stage<'_>)> {
        let is_number = |datum: &Datum| matches!(datum, Datum::Int(_) | Datum::Float(_));
        match (&node.kind, named(node)) {
            (_, Some((Primitive::Cumsum, [items]))) => Some((items, Stage::Total)),
            (NodeKind::Binary(BinaryOp::In | BinaryOp::NotIn | BinaryOp::Range, ..), _) => None,
            (NodeKind::Binary(op, items, other), _) if matches!(&other.kind, NodeKind::Const(number) if is_number(number)) => {
                Some((items, Stage::Each(*op, other)))
            }
            _ => None,
        }
    }
}

impl Flattener<'_> {
    /// `node` as a scan, if it uses the order of a deck in a way that a loop can.
    pub(super) fn scan<'n>(&self, node: &'n Node) -> Option<Scan<'n>> {
        let (mut deck, goal) = match named(node) {
            Some((Primitive::IndexOf, [items, sought])) => (items, Goal::IndexOf(sought)),
            Some((Primitive::First, [places]))
                if let Some((Primitive::Where, [flags])) = named(places) =>
            {
                (flags, Goal::FirstTrue)
            }
            _ => (node, Goal::Array),
        };
        let mut stages = Vec::new();
        while let Some((items, stage)) = Stage::of(deck).filter(|_| stages.len() < MOST_STAGES) {
            stages.insert(0, stage);
            deck = items;
        }
        let uses_order = !matches!(goal, Goal::Array)
            || stages.iter().any(|stage| !matches!(stage, Stage::Each(..)));
        let is_scan = uses_order
            && deck.any(|node| self.is_deck(node))
            && !self.effects.gives_code(deck)
            && !self.doubts.contains(&Doubt::Operand(node.span))
            && !self.doubts.contains(&Doubt::Scan(node.span))
            && !matches!(goal, Goal::IndexOf(sought) if !self.is_steady(sought));
        is_scan.then_some(Scan { deck, stages, goal })
    }

    pub(super) fn is_deck(&self, node: &Node) -> bool {
        match (&node.kind, named(node)) {
            (NodeKind::Repeat { body, .. }, _) => self.effects.draws(body),
            (_, Some((Primitive::Shuffle | Primitive::Sample | Primitive::Deal, _))) => true,
            _ => self.depth(node).is_some_and(|depth| depth > 0),
        }
    }

    /// Whether it gives the same data however often it is evaluated.
    fn is_steady(&self, node: &Node) -> bool {
        !self.needs_steps(node)
            && !self.effects.gives_code(node)
            && self.effects.of(node).writes.is_empty()
    }

    pub(super) fn lower_scan(&mut self, node: &Node, scan: &Scan, sink: Sink) {
        let span = node.span;
        let deck = match shapes::as_read(scan.deck) {
            Some(_) if self.effects.hidden(scan.deck).is_none() => scan.deck.clone(),
            _ => read(self.hold(scan.deck), scan.deck.span),
        };
        // The loop is right only for whole numbers in a total, and for an array.
        let doubt = Node::new(NodeKind::Fail(Diagnostic::new(Cause::AssumptionFailed, "")), span);
        let is_array = apply(&intrinsics::HAS_ELEMENTS, vec![deck.clone()], span);
        let (card, at) = (self.temporary(scan.deck.span), self.hold(&int(0, span)));
        let mut element = read(card, span);
        for stage in &scan.stages {
            element = match stage {
                Stage::Total => {
                    let total = self.hold(&int(0, span));
                    let whole = apply(&intrinsics::WHOLE, vec![element], span);
                    add_to(total, whole, span)
                }
                Stage::Each(op, number) => operate(*op, element, Node::clone(number), node),
            };
        }
        self.evaluate(branch(is_array, Node::null(span), doubt), Sink::Nowhere);
        let (result, step) = self.gatherer(scan, element, at);
        let advance = add_to(at, int(1, span), span);
        // A loop pays only if it uses the deck up. The step that starts it has this span, so the
        // backward pass can see there whether the deck is still live.
        self.guesses.insert(Doubt::Scan(span));
        let cards = self.temporary_for(scan.deck);
        self.lower(&apply(&intrinsics::ITEMS, vec![deck], span), Sink::Into(cards));
        self.for_loop(card, &read(cards, scan.deck.span), &block(vec![step, advance], span), span);
        let result = read(result, span);
        match scan.goal {
            Goal::FirstTrue => self.lower(&call(Primitive::First, vec![result], span), sink),
            _ => self.lower(&result, sink),
        }
    }

    /// The variable for the result, and the statement that gives it the `element` at position `at`.
    fn gatherer(&mut self, scan: &Scan, element: Node, at: Variable) -> (Variable, Node) {
        let (goal, span) = (&scan.goal, element.span);
        let array = |items| Node::new(NodeKind::Array(items), span);
        let start = if let Goal::IndexOf(_) = goal { Node::null(span) } else { array(Vec::new()) };
        let result = self.hold(&start);
        let (is_sought, found) = match goal {
            Goal::Array => {
                let longer = call(Primitive::Append, vec![read(result, span), element], span);
                return (result, Node::set(result, longer, span));
            }
            Goal::IndexOf(sought) => {
                (call(Primitive::Same, vec![element, Node::clone(sought)], span), read(at, span))
            }
            Goal::FirstTrue => {
                let places = call(Primitive::Where, vec![array(vec![element])], span);
                (call(Primitive::Len, vec![places], span), array(vec![read(at, span)]))
            }
        };
        let store = Node::set(result, found, span);
        // Only a plain search may stop early: any other could still fail on a later card.
        let on_finding = match (goal, &scan.stages[..]) {
            (Goal::IndexOf(_), []) => block(vec![store, Node::new(NodeKind::Break, span)], span),
            _ => branch(
                call(Primitive::Same, vec![read(result, span), start], span),
                store,
                Node::null(span),
            ),
        };
        (result, branch(is_sought, on_finding, Node::null(span)))
    }
}

fn operate(op: BinaryOp, left: Node, right: Node, whole: &Node) -> Node {
    Node { span: whole.span, ..binary(op, left, right) }
}
