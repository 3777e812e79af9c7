//! Things that stand where a name should.

use super::error;
use super::words::foreign_keyword;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{CallStyle, Expr, ExprKind};
use crate::syntax::brief;

/// The error for `expr`, which breaks the `rule` that a name was needed.
pub fn not_a_name(expr: &Expr, rule: &str) -> Diagnostic {
    let shown = brief(expr);
    let error = match &expr.kind {
        ExprKind::Dice { .. } => die_as_name(&shown),
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Break | ExprKind::Continue => {
            reserved_as_name(&shown)
        }
        ExprKind::Return(None) => reserved_as_name(&shown),
        ExprKind::Call { callee, style: CallStyle::Prefix, .. } => {
            foreign_keyword(&brief(callee)).map(|error| error.at(callee.span)).unwrap_or_else(
                || error(rule, "a name has no spaces in it, and parameters go in parentheses"),
            )
        }
        ExprKind::Call { style: CallStyle::Parentheses, .. } => error(
            rule,
            format!(
                "to define a function, write `{shown} gets …`; an index goes in square brackets"
            ),
        ),
        ExprKind::Index { .. } | ExprKind::Field { .. } => {
            error(rule, format!("to store into a part, write `{shown} set …`"))
        }
        ExprKind::Array(_) => error(rule, format!("to take an array apart, write `{shown} set …`")),
        _ => match expr.last_operand() {
            Some(last) => error(
                rule,
                format!(
                    "a name has only letters, digits and `_`; to store inside \
                     an expression, write `({} set …)`",
                    brief(last)
                ),
            ),
            None => error(rule, format!("the name goes on the left: `x set {shown}`")),
        },
    };
    error.at(expr.span)
}

pub fn die_as_name(die: &str) -> Diagnostic {
    let hint = match die.strip_prefix(['d', 'D']).filter(|faces| faces.parse::<u64>().is_ok()) {
        Some(number) => format!("choose another, such as `die{number}`"),
        None => "choose another, such as `roll`".to_owned(),
    };
    error(format!("`{die}` is a die, so it cannot be a name"), hint)
}

pub fn reserved_as_name(word: &str) -> Diagnostic {
    error(
        format!("`{word}` is a reserved word, so it cannot be a name"),
        format!("choose another, such as `my_{word}`"),
    )
}
