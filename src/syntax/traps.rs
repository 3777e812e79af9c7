//! Code that parses, but whose shape alone shows that it does not say what its author meant.

use super::ast::{BinaryOp, CallStyle, Expr, ExprKind, LogicOp, Number, UnaryOp};
use super::brief;
use super::precedence::Level;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::REPORTED_ERRORS;

/// Adds an error for each trap in `statements`, which were parsed from `text`.
pub fn find(statements: &[Expr], text: &str, errors: &mut Vec<Diagnostic>) {
    for statement in statements {
        if !is_use(statement) {
            errors.extend(arrow_store(statement, text));
            walk(statement, text, errors);
        }
    }
}

fn walk(expr: &Expr, text: &str, errors: &mut Vec<Diagnostic>) {
    if errors.len() >= REPORTED_ERRORS {
        return;
    }
    if let ExprKind::Block(statements) = &expr.kind {
        errors.extend(statements.iter().filter_map(|statement| arrow_store(statement, text)));
    }
    match trap(expr) {
        Some(error) => errors.push(error.at(expr.span)),
        None => expr.kind.for_each_child(|child| walk(child, text, errors)),
    }
}

fn is_use(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::UseFile(_) | ExprKind::UseModule(_))
}

fn trap(expr: &Expr) -> Option<Diagnostic> {
    match &expr.kind {
        ExprKind::Repeat { count, body } => unclear_count(count, body),
        ExprKind::Binary(op, left, right) => chain(*op, left, right),
        ExprKind::Logic(op, left, right) => literal_condition(*op, left, right),
        ExprKind::Index { base, index, .. } => backward_slice(base, index),
        ExprKind::Call { callee, args, .. } => product(callee, args),
        _ if is_use(expr) => Some(
            Diagnostic::error("`use` only works as a statement at the top level of a script")
                .hint("move it to a line of its own, outside any brackets"),
        ),
        _ => None,
    }
}

/// `x <- 3`
fn arrow_store(statement: &Expr, text: &str) -> Option<Diagnostic> {
    let mut first = statement;
    let (name, arrow) = loop {
        match &first.kind {
            _ if first.parenthesised => return None,
            ExprKind::Binary(BinaryOp::Less, left, right)
                if matches!(
                    left.kind,
                    ExprKind::Name(_) | ExprKind::Index { .. } | ExprKind::Field { .. }
                ) =>
            {
                break (left, right.span.start as usize);
            }
            ExprKind::Binary(_, left, _) | ExprKind::Logic(_, left, _) => first = left,
            ExprKind::Call { args, style: CallStyle::Pipe, .. } => first = args.first()?,
            _ => return None,
        }
    };
    (text[..arrow].ends_with('<') && text[arrow..].starts_with(['-', '−'])).then(|| {
        // The arrow, and the space on each side of it.
        let start = text[..arrow - 1].trim_end().len() as u32;
        let end =
            (text.len() - text[arrow..].trim_start_matches(['-', '−']).trim_start().len()) as u32;
        let name = brief(name);
        Diagnostic::error("`<-` does not store: it compares with a negative number")
            .at(first.span)
            .hint(format!("write `{name} set …` to store, or `{name} < -…` to compare"))
            .fix([(Span { start, end, ..first.span }, " set ")])
    })
}

/// `10 + 3 # d6` and `sum 3 # d6`
fn unclear_count(count: &Expr, body: &Expr) -> Option<Diagnostic> {
    if count.parenthesised || count.level() >= Level::After {
        return None;
    }
    let (whole, repeated) = (brief(count), brief(body));
    let mut readings = [count.span.parenthesised(); 2];
    let (message, hint) = match &count.kind {
        ExprKind::Unary(_, operand) => return unclear_count(operand, body),
        ExprKind::Call { callee, args, style: CallStyle::Prefix } => {
            let (function, last) = (brief(callee), brief(args.last()?));
            let open = (callee.span.until(args.last()?.span), "(");
            readings = [body, count].map(|last| [open, (last.span.after(), ")")]);
            (
                format!("it is unclear whether `{function}` applies to the count or to the array"),
                format!(
                    "write `{function}({last} # {repeated})`, or `{function}({last}) # {repeated}`"
                ),
            )
        }
        ExprKind::Binary(op, left, right) => {
            readings[1] = right.span.to(body.span).parenthesised();
            split_count(&whole, left, op.symbol(), right, &repeated)
        }
        ExprKind::Logic(op, left, right) => {
            readings[1] = right.span.to(body.span).parenthesised();
            split_count(&whole, left, op.symbol(), right, &repeated)
        }
        _ => return None,
    };
    Some(readings.into_iter().fold(Diagnostic::error(message).hint(hint), Diagnostic::fix))
}

fn split_count(whole: &str, left: &Expr, op: &str, right: &Expr, body: &str) -> (String, String) {
    let (left, right) = (operand(left), operand(right));
    (
        "it is unclear how much of this is the count of `#`".to_owned(),
        format!("write `({whole}) # {body}`, or `{left} {op} ({right} # {body})`"),
    )
}

/// `1 < x < 5` and `1..9..2`
fn chain(op: BinaryOp, left: &Expr, last: &Expr) -> Option<Diagnostic> {
    let ExprKind::Binary(first_op, first, middle) = &left.kind else { return None };
    let level = op.level();
    if left.parenthesised
        || first_op.level() != level
        || !matches!(level, Level::Compare | Level::Range)
    {
        return None;
    }
    // Anything but a name could be long, or a roll, and so not bear repeating.
    let fix = match &middle.kind {
        ExprKind::Name(name) if !middle.parenthesised => {
            Some((middle.span, format!("{name} and {name}")))
        }
        _ => None,
    };
    let (first, middle, last) = (operand(first), operand(middle), operand(last));
    Some(if level == Level::Range {
        Diagnostic::error("a range has two ends and no step").hint(format!(
            "to go from {first} to {middle} by {last}, write `steps({first}, {middle}, {last})`"
        ))
    } else {
        let (first_op, op) = (first_op.symbol(), op.symbol());
        let error = Diagnostic::error("comparisons cannot be chained")
            .hint(format!("write `{first} {first_op} {middle} and {middle} {op} {last}`"));
        fix.into_iter().fold(error, |error, (at, text)| error.fix([(at, &*text)]))
    })
}

/// `roll = 1 or 2`
fn literal_condition(op: LogicOp, left: &Expr, right: &Expr) -> Option<Diagnostic> {
    let literal = [right, left].into_iter().find(|side| side.is_number_or_text())?;
    let (word, shown) = (op.symbol(), brief(literal));
    let (mut choices, mut fix) = (vec![shown.clone()], None);
    let mut rest = left;
    while let ExprKind::Logic(_, earlier, choice) = &rest.kind {
        if !choice.is_number_or_text() {
            rest = choice;
            break;
        }
        choices.push(brief(choice));
        rest = earlier;
    }
    let hint = match &rest.kind {
        ExprKind::Binary(test @ (BinaryOp::Equal | BinaryOp::NotEqual), subject, first) => {
            choices.push(brief(first));
            choices.reverse();
            let test = if *test == BinaryOp::Equal { "in" } else { "not in" };
            let written = format!("{} {test} [{}]", operand(subject), choices.join(", "));
            // `…` is what was too long to quote.
            let is_whole = std::ptr::eq(literal, right) && !written.contains('…');
            if is_whole
                && ![left, rest, right].iter().any(|part| part.parenthesised)
                && rest.span.start == left.span.start
            {
                fix = Some(written.clone());
            }
            format!("write `{written}`")
        }
        ExprKind::Binary(test, subject, _) if test.is_comparison() => {
            let (first, subject) = (brief(rest), operand(subject));
            format!("compare on both sides: `{first} {word} {subject} {} {shown}`", test.symbol())
        }
        _ => format!(
            "`{word}` gives only true or false; test with `x in [1, 2]`, \
             or pick a value with `if[c, a, b]`"
        ),
    };
    let message = format!("`{word}` joins two conditions, and `{shown}` is not one");
    let error = Diagnostic::error(message).at(literal.span).hint(hint);
    Some(fix.into_iter().fold(error, |error, text| error.fix([(left.span.to(right.span), &*text)])))
}

/// `a[1..-1]`
fn backward_slice(base: &Expr, index: &Expr) -> Option<Diagnostic> {
    let ExprKind::Binary(BinaryOp::Range, start, end) = &index.kind else { return None };
    let ExprKind::Unary(UnaryOp::Negate, from_end) = &end.kind else { return None };
    let ExprKind::Number { value: Number::Whole(back), .. } = &from_end.kind else { return None };
    // `a[-3..-1]` is sound, and so may `a[i..-1]` be.
    if back.is_zero() || !matches!(start.kind, ExprKind::Number { .. }) {
        return None;
    }
    let (array, start, back) = (operand(base), brief(start), brief(from_end));
    let mut hint = format!("write `{array}[{start}..len({array}) - {back}]`");
    if back == "1" {
        hint += &format!(", or `drop({array}, {start})`");
    }
    let message = "this range is empty, because its end is below its start";
    Some(Diagnostic::error(message).at(index.span).hint(hint))
}

/// `2(x + 1)`
fn product(callee: &Expr, args: &[Expr]) -> Option<Diagnostic> {
    if !callee.is_literal() && !matches!(callee.kind, ExprKind::Dice { .. }) {
        return None;
    }
    let shown = brief(callee);
    let error = Diagnostic::error(format!("`{shown}` is not a function"));
    Some(match (&callee.kind, args) {
        (ExprKind::Array(_) | ExprKind::Dict(_), [only]) => {
            error.hint(format!("index with square brackets: `{shown}[{}]`", brief(only)))
        }
        (ExprKind::Dice { .. }, []) => error.hint(format!("`{shown}` alone rolls it")),
        (_, [only]) => {
            let error = error.hint(format!("to multiply, write `{shown} * ({})`", brief(only)));
            if callee.parenthesised { error } else { error.fix([(callee.span.after(), " * ")]) }
        }
        _ => error,
    })
}

/// `expr` in the parentheses that it was typed with.
fn operand(expr: &Expr) -> String {
    if expr.parenthesised { format!("({})", brief(expr)) } else { brief(expr) }
}
