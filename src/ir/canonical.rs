//! One form for each meaning, so that later passes and the solver need to know only that one.
//!
//! | written | becomes |
//! | --- | --- |
//! | `1 + t`, `3 < t` | `t + 1`, `t > 3`: a constant is on the right |
//! | `not a < b` | `a >= b` |
//! | `a[where(a > 1)]`, `remove_at(a, argmax(a))` | `a[a > 1]`, `without(a, max(a))`: no positions are made |
//! | `index_of(a, max(a))` | `argmax(a)` |
//! | `a[a = 1] set 6` | `a set map(a, x -> if[x = 1, 6, x])`, which needs no order |
//! | `(5 # d1000000) > 9` | `5 # (d1000000 > 9)`: a large die is compared as it is rolled |
//! | `t set if[c, t + 1, t]`, `t set f(t)` | A store is as deep as it can go: `if[c, t set t + 1, t set t]` |

use super::Module;
use super::analysis::{Analysis, Shape};
use super::build::{
    apply, as_int, as_primitive, as_read, as_whole, binary, bottom_up, branch, call, callback,
    new_local, read, sequence, take,
};
use super::passes::Context;
use crate::builtins::Primitive;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::tree::{Local, Node, NodeKind, Place, Role, Step, Target, Variable};
use crate::value::Datum;

/// A pool of dice with more faces than this is slow even to describe.
const LARGE_DIE: u64 = 1_000;

pub(super) fn run(module: &mut Module, Context { analysis, .. }: Context) -> bool {
    let mut has_changed = false;
    for owner in analysis.owners() {
        let (body, locals) = module.frame_mut(owner);
        bottom_up(body, &mut |node| {
            has_changed |= order_operands(node, analysis)
                | negate(node)
                | sink_store(node, analysis)
                | drop_positions(node, analysis)
                | map_masked_store(node, analysis, locals)
                | fuse_roll(node);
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

fn drop_positions(node: &mut Node, analysis: &Analysis) -> bool {
    use Primitive::{Argmax, Argmin, IndexOf, Max, Min, RemoveAt, Where, Without};
    let is_pool = |node: &Node, pool: Option<Variable>| {
        pool.is_some() && as_read(node) == pool && analysis.is_array_of(node, Shape::WHOLE)
    };
    if let Some((IndexOf, [items, sought])) = as_primitive(node)
        && let Some((end @ (Min | Max), [same])) = as_primitive(sought)
        && is_pool(same, as_read(items))
    {
        node.kind = call(if end == Min { Argmin } else { Argmax }, [items.clone()]).kind;
        return true;
    }
    if let Some((RemoveAt, [items, index])) = as_primitive(node)
        && let Some((search @ (Argmin | Argmax), [same])) = as_primitive(index)
        && is_pool(same, as_read(items))
    {
        let end = apply(
            if search == Argmin { Min } else { Max }.builtin(),
            vec![same.clone()],
            index.span,
        );
        node.kind = apply(Without.builtin(), vec![items.clone(), end], node.span).kind;
        return true;
    }
    let (pool, index) = match &mut node.kind {
        NodeKind::Index { base, index } => (as_read(base), &mut **index),
        NodeKind::Set { target: Target::Place(Place { variable, path, .. }), value }
            if analysis.writes(value).is_empty() =>
        {
            match &mut path[..] {
                [Step::Index(index)] => (Some(*variable), index),
                _ => return false,
            }
        }
        _ => return false,
    };
    let Some((Where, [flags @ Node { kind: NodeKind::Binary(op, items, bound), .. }])) =
        as_primitive(index)
    else {
        return false;
    };
    let is_mask = op.is_comparison()
        && pool.is_some()
        && as_read(items) == pool
        && analysis.shapes.is_array(analysis.shape(items))
        && analysis.shape(bound).is(Shape::NUMBER)
        && analysis.writes(bound).is_empty();
    if is_mask {
        *index = flags.clone();
    }
    is_mask
}

fn map_masked_store(node: &mut Node, analysis: &Analysis, locals: &mut Vec<Local>) -> bool {
    let NodeKind::Set { target: Target::Place(Place { variable, path, .. }), value } = &node.kind
    else {
        return false;
    };
    let [Step::Index(Node { kind: NodeKind::Binary(op, items, bound), .. })] = &path[..] else {
        return false;
    };
    let is_plain = |it: &Node| {
        (as_int(it).is_some() || as_read(it).is_some())
            && analysis.shape(it).is(Shape::WHOLE)
            && analysis.only_computes(it)
    };
    let is_own_mask = op.is_comparison()
        && as_read(items) == Some(*variable)
        && analysis.is_array_of(items, Shape::WHOLE)
        && analysis.only_computes(items);
    if !(is_own_mask && is_plain(bound) && is_plain(value)) {
        return false;
    }
    let (span, value) = (node.span, Node::clone(value));
    let each = new_local(locals, "", Role::Temporary, span);
    let test = binary(*op, read(each, span), Node::clone(bound));
    let function = callback(each, branch(test, value.clone(), read(each, span)));
    let all = call(Primitive::Map, [Node::clone(items), function]);
    node.kind = sequence([Node::set(*variable, all, span)], value, span).kind;
    true
}

fn fuse_roll(node: &mut Node) -> bool {
    let NodeKind::Binary(op, pool, bound) = &mut node.kind else { return false };
    let NodeKind::Repeat { body, .. } = &mut pool.kind else { return false };
    let is_large = matches!(&body.kind, NodeKind::Dice(dice) if dice.faces > LARGE_DIE);
    if !(is_large && op.is_comparison() && as_int(bound).is_some()) {
        return false;
    }
    **body = binary(*op, take(body), take(bound));
    node.kind = take(pool).kind;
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
