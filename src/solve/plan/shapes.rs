//! Making nodes, and recognising their shapes.

use crate::builtins::Primitive;
use crate::diagnostic::Span;
pub use crate::ir::build::{
    apply, as_int, as_primitive as named, as_read, as_store, as_whole, binary, block, branch, int,
    jumps_out, mentions, read,
};
use crate::syntax::ast::BinaryOp;
use crate::tree::{Local, Node, NodeKind, Role, Variable};
use crate::value::{Datum, Text, Value};

/// A die with more faces than this is not listed until the game needs its very face.
pub const HUGE_DIE: u64 = 4_096;

/// A new local, for a part of the expression at `span`.
pub fn temporary(locals: &mut Vec<Local>, span: Span) -> Variable {
    crate::ir::build::new_local(locals, "", Role::Temporary, span).into()
}

/// `variable += amount`
pub fn add_to(variable: Variable, amount: Node, span: Span) -> Node {
    Node::set(variable, binary(BinaryOp::Add, read(variable, span), amount), span)
}

/// `items[position]`
pub fn element_at(items: &Node, position: Variable, span: Span) -> Node {
    let (base, index) = (Box::new(items.clone()), Box::new(read(position, span)));
    Node::new(NodeKind::Index { base, index }, span)
}

pub fn call(primitive: Primitive, args: Vec<Node>, span: Span) -> Node {
    apply(primitive.builtin(), args, span)
}

/// The statements that move the first element of `rest` to `item`.
pub fn take_first(item: Variable, rest: Variable, span: Span) -> [Node; 2] {
    let first = call(Primitive::First, vec![read(rest, span)], span);
    let others = call(Primitive::Drop, vec![read(rest, span), int(1, span)], span);
    [Node::set(item, first, span), Node::set(rest, others, span)]
}

/// The least and the greatest face, if `node` is one roll of a huge die.
pub fn huge_die(node: &Node) -> Option<(i64, i64)> {
    let (least, faces) = match (&node.kind, named(node)) {
        (NodeKind::Dice(dice), _) => {
            let is_one =
                dice.count == 1 && dice.is_plain() && dice.keep == crate::syntax::ast::Keep::All;
            is_one.then_some((dice.lowest, dice.faces))?
        }
        (
            _,
            Some((
                Primitive::Choose,
                [Node { kind: NodeKind::Binary(BinaryOp::Range, first, last), .. }],
            )),
        ) => {
            let faces = as_int(last)?.checked_sub(as_int(first)?)?.checked_add(1)?;
            (
                as_int(first)?,
                u64::try_from(faces).ok().filter(|it| *it <= crate::limits::VALUE_ITEMS)?,
            )
        }
        (_, Some((Primitive::D, [faces]))) => (1, u64::try_from(as_int(faces)?).ok()?),
        _ => return None,
    };
    (faces > HUGE_DIE).then_some((least, least.checked_add_unsigned(faces - 1)?))
}

pub fn is_study(node: &Node) -> bool {
    node.study().is_some()
}

/// Whether `test` is true of one of the nodes that the value of `node` may come from.
pub fn any_result(node: &Node, test: &impl Fn(&Node) -> bool) -> bool {
    match &node.kind {
        NodeKind::Block(statements) => statements.last().is_some_and(|last| any_result(last, test)),
        NodeKind::If { arms, otherwise } => {
            arms.iter().any(|(_, then)| any_result(then, test)) || any_result(otherwise, test)
        }
        NodeKind::Set { value, .. } => any_result(value, test),
        _ => test(node),
    }
}

/// The same for the body of a function, which `return` may leave.
pub fn any_returned(body: &Node, test: &impl Fn(&Node) -> bool) -> bool {
    fn returns(node: &Node, test: &impl Fn(&Node) -> bool) -> bool {
        match &node.kind {
            NodeKind::Return(value) if any_result(value, test) => true,
            NodeKind::Inlined { .. } | NodeKind::Callback { .. } => false,
            _ => node.children().into_iter().any(|child| returns(child, test)),
        }
    }
    any_result(body, test) || returns(body, test)
}

/// Whether its value may be a quote that is not evaluated. A temporary cannot hold such a value,
/// because reading the temporary would evaluate it.
pub fn gives_bare_quote(node: &Node) -> bool {
    any_result(node, &|node| {
        matches!(node.kind, NodeKind::Quote(_) | NodeKind::Const(Datum::Quote(_)))
    })
}

/// If `node` picks from its first operand by position alone, whether it plainly picks an array.
pub fn picks_by_position(node: &Node) -> Option<bool> {
    use Primitive::*;
    match (&node.kind, named(node)) {
        (NodeKind::Index { index, .. }, _) => Some(matches!(
            index.kind,
            NodeKind::Binary(BinaryOp::Range, ..)
                | NodeKind::Const(Datum::Array(_))
                | NodeKind::Array(_)
        )),
        (_, Some((First | Last, _))) => Some(false),
        (_, Some((Take | Drop | Rotate | RemoveAt | Reverse, _))) => Some(true),
        _ => super::intrinsics::ITEMS.is_called_by(node).then_some(true),
    }
}

/// Makes every mention of `from` one of `to`.
pub fn rename(node: &mut Node, from: Variable, to: Variable) {
    if as_read(node) == Some(from) {
        node.kind = NodeKind::Read(to);
    }
    node.each_child_mut(&mut |child| rename(child, from, to));
}

/// The index or key that `node` is, if it is a constant that names one entry whatever the length.
pub fn as_key(node: &Node) -> Option<Value> {
    match &node.kind {
        NodeKind::Const(key @ (Datum::Int(0..) | Datum::Text(_))) => Some(key.into()),
        _ => None,
    }
}

pub fn field_key(name: &str) -> Value {
    Value::Text(Text::within_limit(name))
}
