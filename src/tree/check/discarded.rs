//! Values that are worked out and thrown away, where a store was meant.

use super::Findings;
use super::survey::{Frame, Survey, is_plainly_data};
use crate::builtins::{Builtin, Code, Effect, Study};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::tree::{Node, NodeKind};

/// Built-ins whose result is a new version of their first argument.
#[rustfmt::skip]
const REVISIONS: &[&str] = &[
    "append", "clamp", "concat", "drop", "filter", "flatten", "lower", "merge", "remove_at", "replace",
    "reverse", "rotate", "round", "shuffle", "sort", "trim", "unique", "update", "upper", "without",
];

pub fn check(frame: &Frame, survey: &Survey, found: &mut Findings) {
    frame.body.walk(&mut |node| match &node.kind {
        NodeKind::Block(statements) => {
            statements.iter().rev().skip(1).for_each(|unused| discard(unused, survey, found));
        }
        NodeKind::While { body, .. } | NodeKind::For { body, .. } => discard(body, survey, found),
        _ => {}
    });
    if frame.unit.is_some() {
        each_result(frame.body, &mut |result| {
            if let NodeKind::Binary(BinaryOp::Equal, left, right) = &result.kind
                && is_step_from(left, right)
            {
                found.warn(|| {
                    Diagnostic::warning(
                        "this compares a variable with itself changed, and stores nothing",
                    )
                    .at(result.span)
                    .hint(comparison_hint(
                        BinaryOp::Equal,
                        left,
                        right,
                        survey,
                    ))
                });
            }
        });
    }
}

/// Visits each node whose value can become that of `node`.
fn each_result(node: &Node, visit: &mut impl FnMut(&Node)) {
    match &node.kind {
        NodeKind::Block(statements) => {
            statements.last().into_iter().for_each(|last| each_result(last, visit));
        }
        NodeKind::If { arms, otherwise } => {
            let values = arms.iter().map(|(_, value)| value).chain([&**otherwise]);
            values.for_each(|value| each_result(value, visit));
        }
        NodeKind::Logic(_, _, last) => each_result(last, visit),
        _ => visit(node),
    }
}

/// `hp = hp - 3`. A definition that ends in it gives a value, but hardly on purpose.
fn is_step_from(variable: &Node, value: &Node) -> bool {
    let NodeKind::Binary(BinaryOp::Add | BinaryOp::Subtract, start, step) = &value.kind else {
        return false;
    };
    matches!((&variable.kind, &start.kind), (NodeKind::Read(a), NodeKind::Read(b)) if a == b)
        && matches!(step.kind, NodeKind::Const(_) | NodeKind::Dice(_))
}

fn discard(node: &Node, survey: &Survey, found: &mut Findings) {
    each_result(node, &mut |node| match &node.kind {
        NodeKind::Binary(op, left, right)
            if op.is_comparison() || matches!(op, BinaryOp::In | BinaryOp::NotIn) =>
        {
            found.error(|| {
                Diagnostic::error("the result of this comparison is thrown away")
                    .at(node.span)
                    .hint(comparison_hint(*op, left, right, survey))
            });
        }
        _ if starts_with_minus(node) => found.warn(|| {
            Diagnostic::warning("this is a statement of its own, and its value is thrown away")
                .at(node.span)
                .hint(
                    "to subtract it from the line above, end that line with \
                     `-`; to count down, write `x -= 1`",
                )
        }),
        _ => {
            if let Some((builtin, args)) = survey.builtin_call(node)
                && only_gives_a_value(builtin, args)
            {
                found.error(|| call(node, builtin, args, survey).at(node.span));
            }
        }
    });
}

fn starts_with_minus(node: &Node) -> bool {
    match &node.kind {
        NodeKind::Binary(_, left, _) => starts_with_minus(left),
        kind => matches!(kind, NodeKind::Unary(UnaryOp::Negate, _)),
    }
}

fn only_gives_a_value(builtin: &Builtin, args: &[Node]) -> bool {
    match builtin.effect {
        // `type` belongs with the functions for input and output.
        Effect::Pure => builtin.name != "type",
        Effect::Draws => true,
        Effect::Calls => args.iter().skip(1).all(is_plainly_data),
        // The code of a sweep can print.
        Effect::Studies => !matches!(builtin.code, Code::Study(Study::Sweep)),
        _ => false,
    }
}

fn is_settable(node: &Node) -> bool {
    match &node.kind {
        NodeKind::Index { base, .. } | NodeKind::Field { base, .. } => is_settable(base),
        NodeKind::Array(parts) => parts.iter().all(is_settable) && !parts.is_empty(),
        kind => matches!(kind, NodeKind::Read(_)),
    }
}

fn comparison_hint(op: BinaryOp, left: &Node, right: &Node, survey: &Survey) -> String {
    let (target, value) = (survey.quoted(left.span), survey.quoted(right.span));
    match (op, &left.kind) {
        (BinaryOp::Equal, _) if is_settable(left) => {
            format!("`=` compares; to store, write `{target} set {value}`")
        }
        (BinaryOp::Equal, NodeKind::Apply { .. }) if target.ends_with(')') => {
            format!("`=` compares; to define a function, write `{target} gets {value}`")
        }
        (BinaryOp::Equal, _) => {
            "`=` compares; to store, write `x set …` or `local x set …`".to_owned()
        }
        _ => {
            "keep it with `x set …`, act on it with `if … { … }`, or insist on it with `assert(…)`"
                .to_owned()
        }
    }
}

fn call(node: &Node, builtin: &Builtin, args: &[Node], survey: &Survey) -> Diagnostic {
    let (name, call) = (builtin.name, survey.quoted(node.span));
    let hint = match args.first().filter(|first| is_settable(first) && REVISIONS.contains(&name)) {
        Some(first) => format!("to keep it, write `{} set {call}`", survey.quoted(first.span)),
        None => format!("keep it with `x set {call}`, or show it with `print({call})`"),
    };
    let message = format!("`{name}` changes nothing: it gives a value, which is thrown away here");
    Diagnostic::error(message).hint(hint)
}
