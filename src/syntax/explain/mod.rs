//! Says in plain words why the parser stopped.

use super::ast::Expr;
use super::token::Place;
use crate::diagnostic::{Diagnostic, SourceId};

/// What the parser needed next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Value,
    EndOfStatement,
    Closer,
    CommaOrCloser,
    Colon,
    Body,
    LoopVariable,
    In,
    Import,
    Parameter,
    Set,
    Field,
    SpaceAfterIndex,
    Function,
}

pub struct Mistake<'a> {
    pub found: Place<'a>,
    pub expected: Expected,
    pub statement: Place<'a>,
    pub source: SourceId,
}

impl Mistake<'_> {
    pub fn explain(&self) -> Diagnostic {
        Diagnostic::error(format!(
            "expected {:?}, found {:?} `{}`",
            self.expected,
            self.found.kind(),
            self.found.typed()
        ))
        .at(self.found.token().span(self.source))
    }
}

pub fn not_a_name(expr: &Expr, rule: &str) -> Diagnostic {
    Diagnostic::error(rule).at(expr.span)
}
