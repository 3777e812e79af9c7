//! Rewrites that keep a tree's distribution, and show the analyses more of its structure.

use super::shapes::{self, as_int, as_whole, block, call, named, read};
use crate::diagnostic::Span;
use crate::syntax::ast::BinaryOp;
use crate::tree::{Local, LocalId, Node, NodeKind, Role, Target, Variable};
use crate::value::Datum;

pub fn rewrite(node: &mut Node, locals: &mut Vec<Local>) {
    if shapes::is_study(node) {
        return;
    }
    node.each_child_mut(&mut |child| rewrite(child, locals));
    let rewritten = end_of_sorted(node)
        .or_else(|| into_repetition(node))
        .or_else(|| count_as_sum(node))
        .or_else(|| unpack_in_place(node, locals));
    if let Some(rewritten) = rewritten {
        *node = rewritten;
    }
}

/// A new local, for a part of the expression at `span`.
pub fn temporary(locals: &mut Vec<Local>, span: Span) -> Variable {
    locals.push(Local { name: "".into(), role: Role::Temporary, span });
    Variable::Local(LocalId(locals.len() as u32 - 1))
}

/// `take(sort(a), 3)` is `lowest(a, 3)`, and likewise from the other end.
fn end_of_sorted(node: &Node) -> Option<Node> {
    let ("take", [sorted, count]) = named(node)? else { return None };
    let (sorted, is_reversed) = match named(sorted)? {
        ("reverse", [sorted]) => (sorted, true),
        _ => (sorted, false),
    };
    let (("sort", [items]), count) = (named(sorted)?, as_int(count)?) else { return None };
    let name = if (count < 0) == is_reversed { "lowest" } else { "highest" };
    let args = vec![items.clone(), shapes::int(count.checked_abs()?, node.span)];
    let end = call(name, args, node.span);
    Some(if count < 0 { call("reverse", vec![end], node.span) } else { end })
}

/// `(n # e) * 2` is `n # e * 2`, and `map(n # e, f)` is `n # f(e)` if neither sets a global.
fn into_repetition(node: &Node) -> Option<Node> {
    let repeat = |count: &Node, body| {
        Node::new(
            NodeKind::Repeat { count: Box::new(count.clone()), body: Box::new(body) },
            node.span,
        )
    };
    if let NodeKind::Binary(op, left, right) = &node.kind
        && !matches!(op, BinaryOp::In | BinaryOp::NotIn | BinaryOp::Range)
        && let NodeKind::Repeat { count, body } = &left.kind
        && let NodeKind::Const(Datum::Int(_) | Datum::Float(_)) = right.kind
    {
        let each = NodeKind::Binary(*op, body.clone(), right.clone());
        return Some(repeat(count, Node::new(each, node.span)));
    }
    let ("map", [items, function]) = named(node)? else { return None };
    let (NodeKind::Repeat { count, body: element }, NodeKind::Callback { name, params, body }) =
        (&items.kind, &function.kind)
    else {
        return None;
    };
    let is_plain_roll = !element.any(|node| {
        !matches!(node.kind, NodeKind::Dice(_) | NodeKind::Const(_) | NodeKind::Binary(..))
            && !matches!(named(node), Some(("choose" | "chance" | "d", _)))
    });
    let (&[param], true) = (&params[..], is_plain_roll) else { return None };
    let inlined =
        Node::new(NodeKind::Inlined { name: name.clone(), body: body.clone() }, function.span);
    let bind = Node::set(param.into(), Node::clone(element), element.span);
    Some(repeat(count, block(vec![bind, inlined], node.span)))
}

/// `count(n # (a > b))` is a sum of single flags, which is a convolution however large `n` is.
fn count_as_sum(node: &Node) -> Option<Node> {
    let ("count", [Node { kind: NodeKind::Repeat { count, body }, span, .. }, sought @ ..]) =
        named(node)?
    else {
        return None;
    };
    let flag = match sought {
        [] => call(
            "count",
            vec![Node::new(NodeKind::Array(vec![Node::clone(body)]), *span)],
            node.span,
        ),
        [
            value @ Node {
                kind: NodeKind::Const(Datum::Int(_) | Datum::Text(_) | Datum::Bool(_)),
                ..
            },
        ] => call("same", vec![Node::clone(body), value.clone()], node.span),
        _ => return None,
    };
    let flags = NodeKind::Repeat { count: count.clone(), body: Box::new(flag) };
    Some(call("sum", vec![Node::new(flags, *span)], node.span))
}

/// `[hand, rest] set cut(deck, n)` and the like store each part on its own, so that a deck among
/// them need not be drawn to be put in the pair.
fn unpack_in_place(node: &Node, locals: &mut Vec<Local>) -> Option<Node> {
    let NodeKind::Set { target: Target::Each(targets), value } = &node.kind else { return None };
    let variables: Vec<Variable> = targets.iter().map(as_whole).collect::<Option<_>>()?;
    let mut value = Node::clone(value);
    let parts: Vec<Variable> = variables.iter().map(|_| temporary(locals, value.span)).collect();
    store_parts(&mut value, &parts, locals)?;
    let span = node.span;
    let stores =
        variables.iter().zip(&parts).map(|(to, from)| Node::set(*to, read(*from, span), span));
    let whole = NodeKind::Array(parts.iter().map(|part| read(*part, span)).collect());
    Some(block([value].into_iter().chain(stores).chain([Node::new(whole, span)]).collect(), span))
}

/// Makes `value` store its elements in `parts`, if it is plain what they are.
fn store_parts(value: &mut Node, parts: &[Variable], locals: &mut Vec<Local>) -> Option<()> {
    let span = value.span;
    let mut statements = Vec::new();
    let mut hold = |node: &Node| {
        let held = temporary(locals, node.span);
        statements.push(Node::set(held, node.clone(), node.span));
        read(held, node.span)
    };
    let elements = match (named(value), &value.kind) {
        (Some(("cut", [deck, count])), _) => {
            let args = vec![hold(deck), hold(count)];
            vec![call("take", args.clone(), span), call("drop", args, span)]
        }
        (_, NodeKind::Array(elements)) => elements.clone(),
        _ => {
            let is_return = |node: &Node| matches!(node.kind, NodeKind::Return(_));
            return match &mut value.kind {
                NodeKind::Block(statements) => store_parts(statements.last_mut()?, parts, locals),
                NodeKind::Inlined { body, .. } if !body.any(is_return) => {
                    store_parts(body, parts, locals)
                }
                _ => None,
            };
        }
    };
    if elements.len() != parts.len() || elements.iter().any(shapes::gives_bare_quote) {
        return None;
    }
    statements
        .extend(parts.iter().zip(elements).map(|(part, element)| Node::set(*part, element, span)));
    *value = block(statements, span);
    Some(())
}
