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
//! | `$many` | the first argument as an array: `4 # d6` for `4d6`, and otherwise as it stands |
//! | `$only`, `$die` | the argument, if there is just one; the same, if it is one die |
//! | `$most`, `$last` | all the arguments but the last, and the last |
//! | `$callee`, `$again` | what is called; a function that calls it with the same arguments after the first |
//! | `$this`, `$that` | all the code at the error; the same, in parentheses if an operator would need them |
//! | `$left`, `$right` | the operands of an operator, an index or a `#`, or what has a field |
//! | `$lhs`, `$rhs`, `$op` | the same, in parentheses if an operator would need them; the operator |
//! | `$divisor` | the right operand of `/` or `%`, if it is neither a literal nor rolled |
//! | `$inside` | for `exact(d6) + 1`, `exact(d6 + 1)`; for `e + 1`, `exact(choose(e) + 1)` |

use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::syntax::ast::{BinaryOp, CallStyle, Expr, ExprKind};
use crate::syntax::precedence::Level;
use crate::syntax::{brief, parse, print_pool};

pub fn tailor_hints(error: Diagnostic, sources: &Sources) -> Diagnostic {
    let is_wanted = error.cause.is_mistake() || !error.templates.is_empty();
    let Some(span) = error.span.filter(|_| is_wanted) else { return error };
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
        Some((expr, parent)) => {
            let call = parent.filter(|it| is_streamed(expr, it)).unwrap_or(expr);
            error.fill_templates(|template| fill(template, expr, call))
        }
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

/// Whether `expr` hands its results one by one to the call around it, whose errors then arise in it.
fn is_streamed(expr: &Expr, parent: &Expr) -> bool {
    let ExprKind::Call { args, .. } = &parent.kind else { return false };
    let is_source = match &expr.kind {
        ExprKind::Call { callee, .. } => brief(callee) == "simulate",
        kind => matches!(kind, ExprKind::Repeat { .. }),
    };
    is_source && args.first().is_some_and(|first| first.span == expr.span)
}

/// `call` is the one whose arguments are meant.
fn fill(template: &str, expr: &Expr, call: &Expr) -> Option<String> {
    let mut pieces = template.split('$');
    let mut filled = pieces.next()?.to_owned();
    for piece in pieces {
        let after = piece.trim_start_matches(char::is_alphanumeric);
        let name = &piece[..piece.len() - after.len()];
        let code = of_operation(name, expr).or_else(|| of_call(name, call));
        filled += &code.filter(|code| !code.contains('…'))?;
        filled += after;
    }
    Some(filled)
}

fn of_operation(name: &str, expr: &Expr) -> Option<String> {
    let (op, left, right) = match &expr.kind {
        ExprKind::Binary(op, left, right) => (Some(*op), Some(left), Some(right)),
        ExprKind::Set { target, op: op @ Some(_), value } => (*op, Some(target), Some(value)),
        ExprKind::Index { base: left, index: right, .. }
        | ExprKind::Repeat { count: left, body: right } => (None, Some(left), Some(right)),
        ExprKind::Field { base, .. } => (None, Some(base), None),
        _ => (None, None, None),
    };
    match name {
        "this" => Some(brief(expr)),
        "that" => Some(at_level(expr, Level::After)),
        "left" => Some(brief(left?)),
        "right" => Some(brief(right?)),
        "lhs" => Some(at_level(left?, Level::After)),
        "rhs" => Some(at_level(right?, Level::After)),
        "divisor" if matches!(op?, BinaryOp::Divide | BinaryOp::Remainder) => right
            .filter(|it| !has_dice(it) && !it.is_literal())
            .map(|it| at_level(it, Level::Range)),
        "op" => Some(op?.symbol().to_owned()),
        "inside" => inside_study(expr),
        _ => None,
    }
}

fn of_call(name: &str, expr: &Expr) -> Option<String> {
    let ExprKind::Call { callee, args, .. } = &expr.kind else { return None };
    let (first, (last, most)) = (args.first()?, args.split_last()?);
    match name {
        "callee" => Some(at_level(callee, Level::After)),
        "again" if most.is_empty() => Some(brief(callee)),
        "again" => Some(format!("x -> {}(x{})", brief(callee), of_call("rest", expr)?)),
        "many" => print_pool(first).or_else(|| Some(brief(first))),
        "only" => most.is_empty().then(|| brief(first)),
        "die" => (most.is_empty()
            && matches!(&first.kind, ExprKind::Dice { dice, .. } if dice.count == 1))
        .then(|| brief(first)),
        "most" => Some(most.iter().map(brief).collect::<Vec<_>>().join(", ")),
        "last" => Some(brief(last)),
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
    // With a literal on one side, the other is the distribution.
    let chosen =
        |it: &Expr| if it.is_literal() { brief(it) } else { format!("choose({})", brief(it)) };
    if left.is_literal() != right.is_literal() && unwrap(left).zip(unwrap(right)).is_none() {
        return Some(format!("exact({} {} {})", chosen(left), op.symbol(), chosen(right)));
    }
    let moved = ExprKind::Binary(*op, Box::new(unwrap(left)?), Box::new(unwrap(right)?));
    Some(format!("{}({})", study?, brief(&Expr::new(moved, expr.span))))
}
