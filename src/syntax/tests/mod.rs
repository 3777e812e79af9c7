//! Tests that need the tree itself. Those of the messages are in `tests/errors`.

mod ebnf;
mod editor;
mod forms;
mod grammar;
mod limits;
mod round_trip;

use super::ast::Expr;
use super::{parse, print};
use crate::diagnostic::SourceId;

fn parsed(text: &str) -> Vec<Expr> {
    parse(text, SourceId(0)).unwrap_or_else(|errors| panic!("{text}\n{errors:?}"))
}

fn printed(statements: &[Expr]) -> String {
    statements.iter().map(print).collect::<Vec<_>>().join("\n")
}

/// The trees, without what only records how they were typed.
fn shape(statements: &[Expr]) -> String {
    let is_incidental = |field: &&str| {
        [" start:", " end:", " parenthesised:", " style:"]
            .iter()
            .any(|name| field.starts_with(name))
    };
    let debug = format!("{statements:?}");
    debug.split(',').filter(|field| !is_incidental(field)).collect()
}

fn assert_round_trip(statements: &[Expr]) {
    let text = printed(statements);
    assert!(shape(&parsed(&text)) == shape(statements), "printed as other code: {text}");
}
