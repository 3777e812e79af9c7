//! One form for each meaning, so that later passes and the solver need to know only that one.
//!
//! | written | becomes |
//! | --- | --- |
//! | `1 + t`, `3 < t` | `t + 1`, `t > 3`: a constant is on the right |
//! | `not a < b` | `a >= b` |
//! | `t set if[c, t + 1, t]`, `t set f(t)` | A store is as deep as it can go: `if[c, t set t + 1, t set t]` |

use super::Module;
use super::analysis::{Analysis, Shape};
use super::build::{as_whole, bottom_up, take};
use super::passes::Context;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::tree::{Node, NodeKind};
use crate::value::Datum;

pub(super) fn run(module: &mut Module, Context { analysis, .. }: Context) -> bool {
    let mut has_changed = false;
    for owner in analysis.owners() {
        bottom_up(module.frame_mut(owner).0, &mut |node| {
            has_changed |=
                order_operands(node, analysis) | negate(node) | sink_store(node, analysis);
        });
    }
    has_changed
}

fn order_operands(node: &mut Node, analysis: &Analysis) -> bool {
    use BinaryOp::*;
    let NodeKind::Binary(op, left, right) = &mut node.kind else { return false };
    // The keys of a dictionary on the left give their order to the result.
    let is_single = matches!(left.kind, NodeKind::Const(ref datum) if !matches!(datum, Datum::Dict(_) | Datum::Array(_)));
    let is_flat = matches!(left.kind, NodeKind::Const(_))
        && analysis.shapes.is_flat_of(analysis.shape(left), Shape::SINGLE);
    if !(is_single || is_flat) || matches!(right.kind, NodeKind::Const(_)) {
        return false;
    }
    let has_text = |side: &Node| analysis.shapes.leaves(analysis.shape(side)).may_be(Shape::TEXT);
    *op = match *op {
        Add if has_text(left) || has_text(right) => return false,
        Add | Multiply | Equal | NotEqual => *op,
        Less => Greater,
        LessEqual => GreaterEqual,
        Greater => Less,
        GreaterEqual => LessEqual,
        Subtract | Divide | Remainder | Power | Range | In | NotIn => return false,
    };
    std::mem::swap(left, right);
    true
}

fn negate(node: &mut Node) -> bool {
    use BinaryOp::*;
    let NodeKind::Unary(UnaryOp::Not, operand) = &mut node.kind else { return false };
    let NodeKind::Binary(op, ..) = &mut operand.kind else { return false };
    let opposites = [(Equal, NotEqual), (Less, GreaterEqual), (Greater, LessEqual), (In, NotIn)];
    let mut both_ways = opposites.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    let Some((_, opposite)) = both_ways.find(|(own, _)| own == op) else { return false };
    *op = opposite;
    node.kind = take(operand).kind;
    true
}

fn sink_store(node: &mut Node, analysis: &Analysis) -> bool {
    let span = node.span;
    let NodeKind::Set { target, value } = &mut node.kind else { return false };
    if as_whole(target).is_none() || !analysis.passes_on_a_result(value) {
        return false;
    }
    analysis.each_result(value, &mut |result| {
        let (id, value) = (result.id, Box::new(take(result)));
        *result = Node { id, ..Node::new(NodeKind::Set { target: target.clone(), value }, span) };
    });
    *node = take(value);
    true
}
