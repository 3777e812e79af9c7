//! Putting the user's own code into the hints of an error that a run has met.
//!
//! Built-ins and operators see only values, so beside a general hint they may leave a template.
//! If the code at the error can fill every blank of it, that takes the hint's place.
//!
//! | blank | is |
//! | --- | --- |
//! | `$0`, `$1` | that argument of the call, in parentheses if an operator beside it would need them |
//! | `$first`, `$all` | the first argument as it stands, or all of them |
//! | `$rest` | the arguments after the first, each behind a comma |
//! | `$piped` | the same as they follow a pipe: in parentheses, if there are any |
//! | `$number` | the first argument, if it is a number that is written out |
//! | `$roll` | the first argument, if it has dice in it |
//! | `$pool` | the first argument with its roll as an array: `(5 # d10) > 7` for `5d10 > 7` |
//! | `$inside` | for `exact(d6) + 1`, `exact(d6 + 1)` |

use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::syntax::ast::{BinaryOp, CallStyle, Expr, ExprKind};
use crate::syntax::precedence::Level;
use crate::syntax::{brief, parse, print_pool};

pub fn tailor_hints(error: Diagnostic, sources: &Sources) -> Diagnostic {
    let Some(span) = error.span.filter(|_| error.cause.is_mistake()) else { return error };
    let Ok(statements) = parse(&sources.get(span.source).text, span.source) else { return error };
    let found = statements.iter().find_map(|statement| find(statement, None, span));
    match found {
        // In `sum 1..3` the call takes only the 1.
        Some((
            Expr {
                kind: ExprKind::Call { callee, args, style: CallStyle::Prefix },
                parenthesised: false,
                ..
            },
            Some(parent),
        )) if let (ExprKind::Binary(BinaryOp::Range, start, end), [first]) =
            (&parent.kind, &args[..])
            && start.span == span =>
        {
            let (function, first, end) = (brief(callee), brief(first), at_level(end, Level::Sum));
            error.without_hints().hint(format!(
                "without parentheses `{function}` takes only `{first}`: write `{function}({first}..{end})`"
            ))
        }
        Some((expr, _)) => error.fill_templates(|template| fill(template, expr)),
        None => error,
    }
}

/// The outermost expression at `span`, and the one around it.
fn find<'a>(
    expr: &'a Expr,
    parent: Option<&'a Expr>,
    span: Span,
) -> Option<(&'a Expr, Option<&'a Expr>)> {
    if expr.span == span {
        return Some((expr, parent));
    }
    let mut found = None;
    if expr.span.start <= span.start && span.end <= expr.span.end {
        expr.kind.for_each_child(|child| found = found.or_else(|| find(child, Some(expr), span)));
    }
    found
}

fn fill(template: &str, expr: &Expr) -> Option<String> {
    let mut pieces = template.split('$');
    let mut filled = pieces.next()?.to_owned();
    for piece in pieces {
        let after = piece.trim_start_matches(char::is_alphanumeric);
        filled +=
            &blank(&piece[..piece.len() - after.len()], expr).filter(|code| !code.contains('…'))?;
        filled += after;
    }
    Some(filled)
}

fn blank(name: &str, expr: &Expr) -> Option<String> {
    let ExprKind::Call { args, .. } = &expr.kind else {
        return (name == "inside").then(|| inside_study(expr))?;
    };
    let first = args.first()?;
    match name {
        "first" => Some(brief(first)),
        "all" => Some(args.iter().map(brief).collect::<Vec<_>>().join(", ")),
        "rest" => Some(args[1..].iter().map(|arg| format!(", {}", brief(arg))).collect()),
        "piped" if args.len() == 1 => Some(String::new()),
        "piped" => {
            Some(format!("({})", args[1..].iter().map(brief).collect::<Vec<_>>().join(", ")))
        }
        "number" => matches!(first.kind, ExprKind::Number { .. }).then(|| brief(first)),
        "roll" => has_dice(first).then(|| brief(first)),
        "pool" => match &first.kind {
            ExprKind::Binary(op, roll, target) if op.is_comparison() => Some(format!(
                "({}) {} {}",
                print_pool(roll)?,
                op.symbol(),
                at_level(target, Level::Range)
            )),
            _ => print_pool(first),
        },
        position => Some(at_level(args.get(position.parse::<usize>().ok()?)?, Level::After)),
    }
}

fn at_level(expr: &Expr, level: Level) -> String {
    if expr.level() < level { format!("({})", brief(expr)) } else { brief(expr) }
}

fn has_dice(expr: &Expr) -> bool {
    let mut found = matches!(expr.kind, ExprKind::Dice { .. });
    expr.kind.for_each_child(|child| found = found || has_dice(child));
    found
}

/// The operation `expr`, moved inside the studies that are its operands.
fn inside_study(expr: &Expr) -> Option<String> {
    let ExprKind::Binary(op, left, right) = &expr.kind else { return None };
    let mut study = None;
    let mut unwrap = |operand: &Expr| match &operand.kind {
        ExprKind::Call { callee, args, .. }
            if let (ExprKind::Name(name), [body]) = (&callee.kind, &args[..])
                && matches!(name.as_str(), "exact" | "fractions") =>
        {
            study = Some(name.clone());
            Some(body.clone())
        }
        _ => operand.is_literal().then(|| operand.clone()),
    };
    let moved = ExprKind::Binary(*op, Box::new(unwrap(left)?), Box::new(unwrap(right)?));
    Some(format!("{}({})", study?, brief(&Expr::new(moved, expr.span))))
}
