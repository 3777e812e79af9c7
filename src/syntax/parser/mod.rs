//! The grammar, as chumsky parsers over the layout's tokens. `grammar/gelt.ebnf` says the same.
//!
//! Every choice is made by looking ahead, and the first mistake in a statement makes every token
//! parser fail until that statement has been skipped. So nothing is parsed twice, time is linear,
//! and each statement reports at most one error. Every parser is boxed, to keep builds quick.

mod atom;
mod build;
mod interpolation;
mod operator;
mod state;

use chumsky::prelude::*;

use super::ast::Expr;
use super::explain::Expected;
use super::layout::Layout;
use super::token::Place;
use crate::diagnostic::{Diagnostic, SourceId};
use state::{Input, P, State, place, take};

/// The statements that are sound, and an error for each of the others.
pub fn parse(text: &str, layout: &Layout, source: SourceId) -> (Vec<Expr>, Vec<Diagnostic>) {
    let mut state = State::new(text, layout, source);
    let expression = recursive(|expression| operator::expression(expression.boxed()));
    let script = statements(expression.boxed()).lazy();
    let statements = script.parse_with_state(&layout.tokens, &mut state).into_output();
    (statements.unwrap_or_default(), state.errors)
}

/// The statements up to the end of a block or of the script.
fn statements<'a>(expression: P<'a, Expr>) -> P<'a, Vec<Expr>> {
    let separators = take(|at| at.kind().separates_statements()).repeated();
    let statement = custom(move |input| statement(input, &expression));
    let list = statement.then_ignore(separators.clone()).repeated().collect::<Vec<_>>();
    separators.ignore_then(list).map(|list| list.into_iter().flatten().collect()).boxed()
}

/// One statement, or nothing if it had a mistake and was skipped.
fn statement<'a>(
    input: &mut Input<'a, '_>,
    expression: &P<'a, Expr>,
) -> Result<Option<Expr>, EmptyErr> {
    let first = place(input);
    if first.kind().ends_statement() || input.state().has_failed {
        return Err(EmptyErr::default());
    }
    let start = input.save();
    let outer = std::mem::replace(&mut input.state().statement, first.index);
    let parsed = input.parse(expression).ok();
    let stop = place(input);
    let state = input.state();
    if !stop.kind().ends_statement() {
        state.expected(stop, Expected::EndOfStatement);
    }
    state.statement = outer;
    if !state.recover() {
        return Ok(parsed);
    }
    input.rewind(start);
    (first.index..end_of_statement(first).index).for_each(|_| input.skip());
    Ok(None)
}

fn end_of_statement(mut at: Place<'_>) -> Place<'_> {
    while !at.kind().ends_statement() {
        at = at.beyond();
    }
    at
}
