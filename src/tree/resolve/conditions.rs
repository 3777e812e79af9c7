//! As a condition, `x = null` asks about the whole of `x`: it is `same(x, null)`.

use super::Resolver;
use crate::builtins::{Builtin, Primitive};
use crate::syntax::ast::{BinaryOp, Expr, UnaryOp};
use crate::tree::{Node, NodeKind, Unit};
use crate::value::Datum;

/// A call's arguments are copied to make them conditions, which doubles the work on those within.
pub(super) const MOST_COPYING_CALLS: usize = 4;

impl Resolver<'_> {
    pub(super) fn condition(&mut self, expr: &Expr) -> Node {
        let mut node = self.node(expr);
        test_whole_values(&mut node);
        node
    }

    /// The arguments as `builtin` should have them, if that is not as a function of the user's should.
    pub(super) fn as_conditions(&mut self, builtin: &Builtin, args: &[Node]) -> Option<Vec<Node>> {
        let mut args = args.to_vec();
        if builtin.effect.checks() {
            return test_whole_values(args.first_mut()?).then_some(args);
        }
        let [_, Node { kind: NodeKind::Lambda(test), .. }] = &mut args[..] else { return None };
        let mut unit = Unit::clone(self.program.unit(test.unit));
        test_whole_values(&mut unit.body).then_some(())?;
        test.unit = self.add_unit(unit);
        Some(args)
    }
}

/// Whether it takes a condition, or a function that gives one.
pub(super) fn takes_condition(builtin: &Builtin) -> bool {
    use Primitive::*;
    matches!(builtin.primitive, Some(Assert | Given | Filter | Find | Count | Any | All))
}

/// Rewrites the comparisons with null in a condition, and says whether it has any.
fn test_whole_values(node: &mut Node) -> bool {
    let is_null = |node: &Node| matches!(node.kind, NodeKind::Const(Datum::Null));
    let span = node.span;
    match &mut node.kind {
        NodeKind::Logic(_, left, right) => test_whole_values(left) | test_whole_values(right),
        NodeKind::Unary(UnaryOp::Not, operand) => test_whole_values(operand),
        NodeKind::Block(statements) => statements.last_mut().is_some_and(test_whole_values),
        NodeKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right)
            if is_null(left) || is_null(right) =>
        {
            let value = if is_null(right) { left } else { right };
            let args = vec![std::mem::replace(&mut **value, Node::null(span)), Node::null(span)];
            let same = NodeKind::Builtin { builtin: Primitive::Same.builtin(), args };
            node.kind = match op {
                BinaryOp::Equal => same,
                _ => NodeKind::Unary(UnaryOp::Not, Box::new(Node::new(same, span))),
            };
            true
        }
        _ => false,
    }
}
