//! Finding the hands that gain nothing from being lazy.
//!
//! A hand that a loop both adds to and totals, as a dealer's in blackjack, has each card looked at as
//! soon as it is dealt. Held in full, it shares nothing with the deck, so its rules run once for each hand.

use super::shapes::{self, as_read, as_store, named};
use crate::builtins::Primitive;
use crate::sorted::SortedSet;
use crate::tree::{Node, NodeKind, Variable};

pub fn hands(main: &Node) -> SortedSet<Variable> {
    let (mut hands, mut ordered) = (SortedSet::new(), SortedSet::new());
    main.walk(&mut |node| match &node.kind {
        NodeKind::While { .. } | NodeKind::For { .. } => {
            hands.extend(grown(node).into_iter().filter(|hand| is_totalled(node, *hand)));
        }
        _ if shapes::picks_by_position(node).is_some() => {
            ordered.extend(as_read(node.children()[0]))
        }
        _ => {}
    });
    &hands - &ordered
}

/// The arrays that `code` appends to, once for each place where it does.
pub fn grown(code: &Node) -> Vec<Variable> {
    let mut grown = Vec::new();
    code.walk(&mut |node| {
        if let Some((hand, value)) = as_store(node)
            && matches!(named(value), Some((Primitive::Append, [old, _])) if as_read(old) == Some(hand))
        {
            grown.push(hand);
        }
    });
    grown
}

fn is_totalled(code: &Node, hand: Variable) -> bool {
    code.any(
        |node| matches!(named(node), Some((Primitive::Sum, [it])) if as_read(it) == Some(hand)),
    )
}
