//! Keeping a deck undrawn: finding the code that picks from it by position, and sparing it copies.

use super::effects::reads_here;
use super::flatten::Flattener;
use super::shapes::{self, as_read, as_store, read};
use crate::tree::{Node, NodeKind, Role, Variable};

impl Flattener<'_> {
    /// The deck that `node` picks from by position alone, and `node` with calm arguments.
    pub(super) fn window(&mut self, node: &Node, is_outermost: bool) -> Option<(Variable, Node)> {
        if let Some(deck) = as_read(node) {
            let is_plain = self.effects.hidden(node).is_none();
            return (is_plain && self.effects.decks.contains(&deck)).then(|| (deck, node.clone()));
        }
        let (base, is_array) = shapes::window(node)?;
        if !(is_array || is_outermost) || !self.effects.gives_deck(base) {
            return None;
        }
        if self.effects.hidden(node).is_some() {
            return None;
        }
        let mut operands: Vec<Node> = node.children().into_iter().cloned().collect();
        let arguments: Vec<_> = operands[1..].iter().map(|arg| self.effects.of(arg)).collect();
        let mut root = base;
        while let Some((inner, true)) = shapes::window(root) {
            root = inner;
        }
        let base_reads = self.effects.of(base).reads;
        let is_steady = arguments.iter().all(|arg| arg.writes.is_disjoint(&base_reads));
        let (deck, inner) =
            is_steady.then(|| self.window(base, false)).flatten().unwrap_or_else(|| {
                let deck = self.hold(base);
                (deck, read(deck, base.span))
            });
        operands[0] = inner;
        for (arg, footprint) in operands[1..].iter_mut().zip(arguments) {
            let sees_cards = as_read(root).is_some_and(|root| shapes::looks_into(arg, root));
            if sees_cards || !footprint.writes.is_empty() || self.is_lively(arg) {
                *arg = read(self.hold(arg), arg.span);
            }
        }
        Some((deck, Node::new(node.with_children(operands), node.span)))
    }

    /// If `statement` only gives a deck a second name for the `rest` of its block, that code with
    /// the first name instead. A copy would have to be drawn in full, to agree with its original.
    pub(super) fn without_alias(&self, statement: &Node, rest: &[Node]) -> Option<Vec<Node>> {
        let (alias, value) = as_store(statement)?;
        let deck = as_read(value).filter(|deck| self.effects.decks.contains(deck))?;
        let role = self.locals[alias.as_local()?.0 as usize].role;
        let is_binding = role == Role::Parameter
            && matches!(rest.last()?.kind, NodeKind::Inlined { .. })
            || role == Role::Temporary
                && value.span == self.locals[alias.as_local()?.0 as usize].span;
        let is_steady = |node: &Node| {
            let writes = self.effects.of(node).writes;
            let is_named_otherwise =
                |node: &Node| as_read(node).is_none() && reads_here(node).contains(&alias);
            !writes.contains(&alias) && !writes.contains(&deck) && !node.any(is_named_otherwise)
        };
        let is_alias =
            is_binding && self.effects.hidden(value).is_none() && rest.iter().all(is_steady);
        let is_used_only_here = || self.linked.reads_of(alias) == shapes::count_reads(rest, alias);
        (is_alias && is_used_only_here()).then(|| {
            let mut rest = rest.to_vec();
            rest.iter_mut().for_each(|node| shapes::rename(node, alias, deck));
            rest
        })
    }
}
