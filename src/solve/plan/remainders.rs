//! Giving `turn % players` a variable of its own.
//!
//! A game that counts its turns, and looks at the count only to see whose turn it is, has as many
//! states as it has turns. With the remainder kept apart it has few, and the count is just a
//! counter.

use std::collections::{BTreeMap, BTreeSet};

use super::shapes::temporary;
use super::shapes::{self, as_int, as_read, as_store, binary, block, int, read};
use crate::syntax::ast::BinaryOp;
use crate::tree::{Local, Node, NodeKind, Variable};
use crate::value::Value;

/// `start` gives a variable's value as the study begins, or `None` if it must be left alone.
pub fn split_remainders(
    main: &mut Node,
    locals: &mut Vec<Local>,
    start: impl Fn(Variable) -> Option<Value>,
) {
    let (mut divisors, mut writes, mut plain_writes) =
        (BTreeSet::new(), BTreeMap::new(), BTreeMap::new());
    main.each_write(&mut |variable| *writes.entry(variable).or_insert(0) += 1);
    main.walk(&mut |node| {
        divisors.extend(remainder(node));
        if let Some((variable, value)) = as_store(node)
            && (as_int(value).is_some() || offset(value) == Some(variable))
        {
            *plain_writes.entry(variable).or_insert(0) += 1;
        }
    });
    for (count, divisor) in divisors {
        let first = match start(count) {
            _ if !writes.contains_key(&count) || writes.get(&count) != plain_writes.get(&count) => {
                continue;
            }
            Some(Value::Int(n)) => int(n, main.span),
            Some(Value::Null) => Node::null(main.span),
            _ => continue,
        };
        let (rest, span) = (temporary(locals, main.span), main.span);
        shadow(main, count, divisor, rest);
        *main = block(
            vec![Node::set(rest, first, span), std::mem::replace(main, Node::null(span))],
            span,
        );
    }
}

/// `x`, if `node` is `x` plus or minus a constant.
fn offset(node: &Node) -> Option<Variable> {
    match &node.kind {
        NodeKind::Binary(BinaryOp::Add | BinaryOp::Subtract, left, right)
            if as_int(right).is_some() =>
        {
            as_read(left)
        }
        _ => None,
    }
}

/// `x` and `n`, if `node` is `x % n` or `(x + k) % n`.
fn remainder(node: &Node) -> Option<(Variable, i64)> {
    let NodeKind::Binary(BinaryOp::Remainder, left, right) = &node.kind else { return None };
    Some((as_read(left).or_else(|| offset(left))?, as_int(right).filter(|divisor| *divisor > 0)?))
}

/// Keeps `rest` congruent to `count`, and takes each remainder of that instead.
fn shadow(node: &mut Node, count: Variable, divisor: i64, rest: Variable) {
    if remainder(node) == Some((count, divisor)) {
        return shapes::rename(node, count, rest);
    }
    let Some((_, value)) = as_store(node).filter(|(variable, _)| *variable == count) else {
        return node.each_child_mut(&mut |child| shadow(child, count, divisor, rest));
    };
    let (mut next, span) = (value.clone(), node.span);
    shapes::rename(&mut next, count, rest);
    let keep_up = Node::set(rest, binary(BinaryOp::Remainder, next, int(divisor, span)), span);
    *node = block(vec![keep_up, std::mem::replace(node, read(rest, span))], span);
}
