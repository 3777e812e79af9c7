//! Making nodes and taking them apart, for the passes and the back ends.

use std::sync::Arc;

use crate::builtins::{Builtin, Primitive};
use crate::diagnostic::Span;
use crate::sorted::SortedSet;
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

pub fn array(items: Vec<Node>, span: Span) -> Node {
    Node::new(NodeKind::Array(items), span)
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

pub fn callback(param: LocalId, body: Node) -> Node {
    let (span, params, body) = (body.span, vec![param], Box::new(body));
    Node::new(NodeKind::Callback { name: "for".into(), params, body }, span)
}

/// A call of a built-in, at the place of its first argument.
pub fn call<const N: usize>(primitive: Primitive, args: [Node; N]) -> Node {
    let span = args[0].span;
    apply(primitive.builtin(), args.into(), span)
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
    let is_exit =
        |it: &Node| matches!(it.kind, NodeKind::Break | NodeKind::Continue | NodeKind::Return(_));
    statements.truncate(statements.iter().position(is_exit).map_or(usize::MAX, |at| at + 1));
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

/// Moves `node` to a store of a new temporary among `stores`, and reads that in its place.
pub fn hold(node: &mut Node, locals: &mut Vec<Local>, stores: &mut Vec<Node>) -> LocalId {
    let (held, span) = (new_local(locals, "", Role::Temporary, node.span), node.span);
    stores.push(Node::set(held.into(), std::mem::replace(node, read(held, span)), span));
    held
}

/// `[a, b] set value`
pub fn unpack(variables: impl IntoIterator<Item = Variable>, value: Node, span: Span) -> Node {
    let target = Target::Each(variables.into_iter().map(|it| whole(it, span)).collect());
    Node::new(NodeKind::Set { target, value: Box::new(value) }, span)
}

pub fn whole(variable: Variable, span: Span) -> Target {
    Target::Place(Place { variable, path: Vec::new(), span })
}

/// Visits the children of `node` that it runs itself. The code of a nested study stays as written.
pub fn each_operand_mut(node: &mut Node, visit: &mut dyn FnMut(&mut Node)) {
    let mut left = node.study().map_or(usize::MAX, |(settings, _)| settings.len());
    node.each_child_mut(&mut |child| {
        if left > 0 {
            left -= 1;
            visit(child);
        }
    });
}

/// Visits those children and all below them, and then `node`.
pub fn bottom_up(node: &mut Node, visit: &mut dyn FnMut(&mut Node)) {
    each_operand_mut(node, &mut |child| bottom_up(child, visit));
    visit(node);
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

/// The statements of `node` that are not constants.
pub fn working_statements(node: &Node) -> Vec<&Node> {
    match &node.kind {
        NodeKind::Block(statements) => statements.iter().flat_map(working_statements).collect(),
        NodeKind::Const(_) => Vec::new(),
        _ => vec![node],
    }
}

/// A well-formed call of a built-in that has an id.
pub fn as_primitive(node: &Node) -> Option<(Primitive, &[Node])> {
    let NodeKind::Builtin { builtin, args } = &node.kind else { return None };
    Some((builtin.primitive.filter(|_| builtin.accepts(args.len()))?, args))
}

/// Whether it names `variable`, to read it or to capture it.
pub fn mentions(node: &Node, variable: Variable) -> bool {
    node.any(|node| match &node.kind {
        NodeKind::Read(read) | NodeKind::Apply { variable: read, .. } => *read == variable,
        _ => node.deferred().is_some_and(|code| {
            code.captures.iter().any(|local| Variable::Local(*local) == variable)
        }),
    })
}

/// Whether it reads or sets any variable that is `sought`.
pub fn touches(node: &Node, sought: &dyn Fn(Variable) -> bool) -> bool {
    let mut found = false;
    let mut note = |variable| found |= sought(variable);
    node.walk(&mut |node| {
        node.each_own_read(&mut note);
        node.each_own_write(&mut note);
    });
    found
}

/// Whether a `break`, `continue` or `return` in it leads outside it.
pub fn jumps_out(node: &Node) -> bool {
    fn escapes(node: &Node, in_loop: bool) -> bool {
        match &node.kind {
            NodeKind::Break | NodeKind::Continue => !in_loop,
            NodeKind::Return(_) => true,
            NodeKind::Inlined { .. } | NodeKind::Callback { .. } => false,
            NodeKind::While { condition: head, body } | NodeKind::For { items: head, body, .. } => {
                escapes(head, in_loop) || escapes(body, true)
            }
            _ => {
                node.study().is_none() && node.children().into_iter().any(|it| escapes(it, in_loop))
            }
        }
    }
    escapes(node, false)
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
) -> SortedSet<T> {
    let (mut found, mut waiting) = (SortedSet::new(), vec![from]);
    while let Some(next) = waiting.pop() {
        waiting.extend(edges(next).filter(|to| found.insert(*to)));
    }
    found
}
