//! Making nodes and taking them apart, for the passes and the back ends.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::builtins::{Builtin, Primitive};
use crate::diagnostic::Span;
use crate::syntax::ast::BinaryOp;
use crate::tree::{Local, LocalId, Node, NodeKind, Place, Role, Target, Variable};
use crate::value::Datum;

pub fn constant(datum: Datum, span: Span) -> Node {
    Node::new(NodeKind::Const(datum), span)
}

pub fn int(n: i64, span: Span) -> Node {
    constant(Datum::Int(n), span)
}

pub fn read(variable: impl Into<Variable>, span: Span) -> Node {
    Node::new(NodeKind::Read(variable.into()), span)
}

pub fn binary(op: BinaryOp, left: Node, right: Node) -> Node {
    let span = left.span;
    Node::new(NodeKind::Binary(op, Box::new(left), Box::new(right)), span)
}

pub fn block(statements: Vec<Node>, span: Span) -> Node {
    Node::new(NodeKind::Block(statements), span)
}

pub fn branch(condition: Node, then: Node, otherwise: Node) -> Node {
    let span = condition.span;
    Node::new(NodeKind::If { arms: vec![(condition, then)], otherwise: Box::new(otherwise) }, span)
}

pub fn apply(builtin: &'static Builtin, args: Vec<Node>, span: Span) -> Node {
    Node::new(NodeKind::Builtin { builtin, args }, span)
}

pub fn inlined(name: &Arc<str>, body: Node, span: Span) -> Node {
    Node::new(NodeKind::Inlined { name: name.clone(), body: Box::new(body) }, span)
}

/// One flat block of `earlier` and then `last`, without statements that plainly do nothing.
pub fn sequence(earlier: impl IntoIterator<Item = Node>, last: Node, span: Span) -> Node {
    let flat = |node: Node| match node.kind {
        NodeKind::Block(statements) if !statements.is_empty() => statements,
        _ => vec![node],
    };
    let does_something = |node: &Node| !matches!(node.kind, NodeKind::Const(_));
    let mut statements: Vec<Node> =
        earlier.into_iter().flat_map(flat).filter(does_something).collect();
    if statements.is_empty() {
        return last;
    }
    statements.extend(flat(last));
    block(statements, span)
}

/// Moves a node out, leaving null.
pub fn take(node: &mut Node) -> Node {
    std::mem::replace(node, Node::null(node.span))
}

pub fn new_local(locals: &mut Vec<Local>, name: &str, role: Role, span: Span) -> LocalId {
    locals.push(Local { name: name.into(), role, span });
    LocalId(locals.len() as u32 - 1)
}

pub fn as_read(node: &Node) -> Option<Variable> {
    if let NodeKind::Read(variable) = node.kind { Some(variable) } else { None }
}

pub fn as_int(node: &Node) -> Option<i64> {
    if let NodeKind::Const(Datum::Int(n)) = node.kind { Some(n) } else { None }
}

/// The variable, if the target is the whole of one.
pub fn as_whole(target: &Target) -> Option<Variable> {
    match target {
        Target::Place(Place { variable, path, .. }) if path.is_empty() => Some(*variable),
        _ => None,
    }
}

/// `variable set value`
pub fn as_store(node: &Node) -> Option<(Variable, &Node)> {
    let NodeKind::Set { target, value } = &node.kind else { return None };
    Some((as_whole(target)?, value))
}

/// A well-formed call of a built-in that has an id.
pub fn as_primitive(node: &Node) -> Option<(Primitive, &[Node])> {
    let NodeKind::Builtin { builtin, args } = &node.kind else { return None };
    Some((builtin.primitive.filter(|_| builtin.accepts(args.len()))?, args))
}

/// Whether a `break` in the body of a loop ends that loop.
pub fn has_own_break(body: &Node) -> bool {
    match &body.kind {
        NodeKind::Break => true,
        NodeKind::While { condition: head, .. } | NodeKind::For { items: head, .. } => {
            has_own_break(head)
        }
        NodeKind::Inlined { .. } | NodeKind::Callback { .. } => false,
        _ => body.children().into_iter().any(has_own_break),
    }
}

/// Where one or more steps along `edges` lead.
pub fn reachable<T: Copy + Ord, I: Iterator<Item = T>>(
    from: T,
    edges: impl Fn(T) -> I,
) -> BTreeSet<T> {
    let (mut found, mut waiting) = (BTreeSet::new(), vec![from]);
    while let Some(next) = waiting.pop() {
        waiting.extend(edges(next).filter(|to| found.insert(*to)));
    }
    found
}
