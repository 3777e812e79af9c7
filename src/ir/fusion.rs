//! Doing without an array or a record that is made only to be taken apart.
//!
//! | written | becomes |
//! | --- | --- |
//! | `len(filter(a, f))` | `count(a, f)` |
//! | `count(map(a, i -> [x[i], y[i]]), f)`, as `zip` gives | `count(a, i -> f([x[i], y[i]]))` |
//! | `update(g, v, "hp")`, `merge(g, {hp: v})` | `{at: g.at, hp: v}`, whose fields `split` can part |

use super::Module;
use super::analysis::Analysis;
use super::build::{apply, as_primitive, bottom_up, constant, hold, read, sequence, take};
use super::passes::Context;
use crate::builtins::Primitive::{Count, Filter, Len, Map, Merge, Update};
use crate::tree::{Local, Node, NodeKind};
use crate::value::Datum;

pub(super) fn run(module: &mut Module, Context { analysis, .. }: Context) -> bool {
    let mut has_changed = false;
    for owner in analysis.owners() {
        let (body, locals) = module.frame_mut(owner);
        bottom_up(body, &mut |node| {
            has_changed |= count_filtered(node, analysis)
                || fuse_tuples(node, analysis)
                || write_out_record(node, analysis, locals);
        });
    }
    has_changed
}

fn arguments(call: &mut Node) -> &mut [Node] {
    if let NodeKind::Builtin { args, .. } = &mut call.kind { args } else { &mut [] }
}

fn count_filtered(node: &mut Node, analysis: &Analysis) -> bool {
    let Some((Len, [kept])) = as_primitive(node) else { return false };
    let Some((Filter, args @ [items, test])) = as_primitive(kept) else { return false };
    let can_count = matches!(test.kind, NodeKind::Callback { .. })
        && analysis.shapes.is_array(analysis.shape(items));
    if can_count {
        node.kind = apply(Count.builtin(), args.to_vec(), node.span).kind;
    }
    can_count
}

/// The last statement of a block, or else the node itself.
fn result_of(node: &mut Node) -> &mut Node {
    if !matches!(&node.kind, NodeKind::Block(statements) if !statements.is_empty()) {
        return node;
    }
    let NodeKind::Block(statements) = &mut node.kind else { unreachable!("it is a block") };
    statements.last_mut().expect("it is not empty")
}

fn fuse_tuples(node: &mut Node, analysis: &Analysis) -> bool {
    let span = node.span;
    if !matches!(as_primitive(node), Some((Map | Count, _))) {
        return false;
    }
    let [operand, consumer] = arguments(node) else { return false };
    let written = analysis.writes(consumer);
    let NodeKind::Callback { params, body, .. } = &mut consumer.kind else { return false };
    let mapping = result_of(operand);
    let (Some((Map, [items, maker])), &[tuple]) = (as_primitive(mapping), &params[..]) else {
        return false;
    };
    let NodeKind::Callback { params: own, body: made, .. } = &maker.kind else { return false };
    let mut is_disturbed = false;
    made.walk(&mut |it| it.each_own_read(&mut |read| is_disturbed |= written.contains(&read)));
    if is_disturbed
        || !matches!(made.kind, NodeKind::Array(_) | NodeKind::Dict(_))
        || !analysis.only_computes(made)
        || !analysis.shapes.is_array(analysis.shape(items))
        || !analysis.shapes.code_within(analysis.shape(made)).is_empty()
    {
        return false;
    }
    params.clone_from(own);
    **body = sequence([Node::set(tuple.into(), Node::clone(made), span)], take(body), span);
    let items = items.clone();
    *mapping = Node::null(span);
    let before = std::mem::replace(operand, items);
    let fused = Node::new(take(node).kind, span);
    node.kind = sequence([before], fused, span).kind;
    true
}

fn write_out_record(node: &mut Node, analysis: &Analysis, locals: &mut Vec<Local>) -> bool {
    let (shapes, span) = (&analysis.shapes, node.span);
    let fields = |node: &Node| {
        let shape = analysis.shape(node);
        let fields = shapes.record(shape).filter(|_| shapes.code_within(shape).is_empty())?;
        Some(fields.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>())
    };
    let (old, changed, is_merge) = match as_primitive(node) {
        Some((Update, [old, _, Node { kind: NodeKind::Const(Datum::Text(name)), .. }])) => {
            (old, Some(vec![name.clone()]), false)
        }
        Some((Merge, [old, new])) => (old, fields(new), true),
        _ => return false,
    };
    let (Some(names), Some(changed)) = (fields(old), changed) else { return false };
    if fields(node).as_ref() != Some(&names) {
        return false;
    }
    let mut stores = Vec::new();
    let [old, new] = [0, 1].map(|at| hold(&mut arguments(node)[at], locals, &mut stores));
    let entry = |name: std::sync::Arc<str>| {
        let field = |of| {
            Node::new(NodeKind::Field { base: Box::new(read(of, span)), name: name.clone() }, span)
        };
        let value = match changed.contains(&name) {
            true if is_merge => field(new),
            true => read(new, span),
            false => field(old),
        };
        (constant(Datum::Text(name), span), value)
    };
    let record = Node::new(NodeKind::Dict(names.into_iter().map(entry).collect()), span);
    node.kind = sequence(stores, record, span).kind;
    true
}
