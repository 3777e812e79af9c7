//! Operands that do not do what they seem to.

use foldhash::HashSet;

use super::survey::{Frame, Survey};
use super::{Findings, Subject};
use crate::diagnostic::{Diagnostic, Span};
use crate::library::{self, MODULE};
use crate::syntax::ast::{BinaryOp, CallStyle, Expr, ExprKind};
use crate::syntax::brief;
use crate::tree::{Node, NodeKind, Variable};
use crate::value::Datum;
use crate::world::GlobalId;

/// `count r = 6`
pub fn unbracketed_calls(scripts: &[Subject], survey: &Survey, found: &mut Findings) {
    let mut calls = HashSet::default();
    for frame in &survey.frames {
        frame.body.walk(&mut |node| {
            if survey.builtin_call(node).is_some_and(|(f, _)| f.takes_operations) {
                calls.insert(node.span);
            }
        });
    }
    for statement in scripts.iter().flat_map(|script| script.syntax) {
        find_unbracketed(statement, &calls, found);
    }
}

fn find_unbracketed(expr: &Expr, calls: &HashSet<Span>, found: &mut Findings) {
    let operation = match &expr.kind {
        ExprKind::Binary(op, left, right) => Some((&**left, op.symbol(), &**right)),
        ExprKind::Logic(op, left, right) => Some((&**left, op.symbol(), &**right)),
        ExprKind::Call { callee, args, style: CallStyle::Pipe } => {
            args.first().map(|left| (left, "|>", &**callee))
        }
        _ => None,
    };
    if let Some((left, op, right)) = operation {
        let right_edge = std::iter::successors(Some(left), |operand| operand.last_operand());
        for operand in right_edge.take_while(|operand| !operand.parenthesised) {
            if let ExprKind::Call { callee, args, style: CallStyle::Prefix } = &operand.kind
                && let [arg] = &args[..]
                && calls.contains(&operand.span)
            {
                found.error(|| {
                    let open = (callee.span.until(arg.span), "(");
                    let closed_after = |last: &Expr| [open, (last.span.after(), ")")];
                    let (name, arg, right) = (brief(callee), brief(arg), brief(right));
                    Diagnostic::error(format!("it is unclear whether `{name}` takes in the `{op}`"))
                        .at(operand.span)
                        .hint(format!(
                            "write `{name}({arg} {op} {right})`, or `{name}({arg}) {op} {right}`"
                        ))
                        .fix(closed_after(expr))
                        .fix(closed_after(operand))
                });
                break;
            }
        }
    }
    expr.kind.for_each_child(|child| find_unbracketed(child, calls, found));
}

/// `[1] * 24` and `hand + [card]`
pub fn one_element_arrays(frame: &Frame, survey: &Survey, found: &mut Findings) {
    frame.body.walk(&mut |node| {
        let NodeKind::Binary(op @ (BinaryOp::Add | BinaryOp::Multiply), left, right) = &node.kind
        else {
            return;
        };
        let (element, other) = match (only_element(left), only_element(right)) {
            (_, Some(_)) if *op == BinaryOp::Add && is_text(left, survey) => return,
            (_, Some(element)) => (element, left),
            (Some(element), None) => (element, right),
            (None, None) => return,
        };
        found.warn(|| {
            let (element, other) = (survey.quoted(element.span), survey.quoted(other.span));
            let joins = "`+` adds the elements, and does not join arrays";
            let (message, purpose, code) = if *op == BinaryOp::Multiply {
                let message = "`*` multiplies the elements, and does not repeat them";
                (message, "repeat", format!("{other} # {element}"))
            } else if only_element(right).is_some() {
                (joins, "join", format!("append({other}, {element})"))
            } else {
                (joins, "join", format!("concat([{element}], {other})"))
            };
            let warning = Diagnostic::warning(message).at(node.span);
            let warning = warning.hint(format!("to {purpose}, write `{code}`"));
            // `…` is what was too long to quote. `#` binds loosely, so it takes in what follows it.
            let rest = &survey.program.sources.get(node.span.source).text[node.span.range().end..];
            let is_last =
                rest.trim_start_matches(' ').chars().next().is_none_or(|c| ",;)]}\r\n".contains(c));
            let is_exact = !code.contains('…') && (*op == BinaryOp::Add || is_last);
            if is_exact { warning.fix([(node.span, &*code)]) } else { warning }
        });
    });
}

fn only_element(node: &Node) -> Option<&Node> {
    match &node.kind {
        NodeKind::Array(elements) if elements.len() == 1 => elements.first(),
        _ => None,
    }
}

/// Whether `node` is plainly text, to which `+` appends an array as it prints.
fn is_text(node: &Node, survey: &Survey) -> bool {
    match &node.kind {
        _ if !survey.can_afford_step() => true,
        NodeKind::Binary(BinaryOp::Add, left, right) => {
            is_text(right, survey) || is_text(left, survey)
        }
        NodeKind::Read(variable) => *variable == Variable::Global(GlobalId::LOG),
        kind => matches!(kind, NodeKind::Const(Datum::Text(_))),
    }
}

/// `one-round`, as the Pit model spells it.
pub fn hyphenated_commands(frame: &Frame, survey: &Survey, found: &mut Findings) {
    frame.body.walk(&mut |node| {
        let NodeKind::Binary(BinaryOp::Subtract, first, _) = &node.kind else { return };
        let typed = survey.quoted(node.span);
        let joined = typed.replace('-', "_");
        let command = joined.strip_prefix(MODULE).and_then(|rest| rest.strip_prefix('.'));
        let command = command.unwrap_or(&joined);
        let is_users = |node: &Node| match node.kind {
            NodeKind::Read(Variable::Global(id)) | NodeKind::IsSet(id) => {
                survey.global(id).is_some()
            }
            NodeKind::Read(Variable::Local(_)) => true,
            _ => false,
        };
        if library::find_in_module(command).is_some() && !first.any(is_users) {
            found.error(|| {
                Diagnostic::error(format!(
                    "`{typed}` is a subtraction: a name cannot have `-` in it"
                ))
                .at(node.span)
                .hint(format!("write `{MODULE}.{command}`, or `{command}` after `use {MODULE}`"))
            });
        }
    });
}
