//! `"pot \(pot)"`. It is one token, and the code in each hole is parsed from tokens of its own.

use chumsky::prelude::*;

use super::state::{Matched, P, node, require, take, token};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::limits::TEXT_NESTING;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::explain::Expected;
use crate::syntax::token::{Kind, Place};
use crate::syntax::{literal, quoted};

pub fn interpolated<'a>(expression: &P<'a, Expr>) -> P<'a, Expr> {
    let hole = expression.clone().then_ignore(require(token(Kind::End), Expected::EndOfHole));
    let hole = hole.boxed();
    take(|at| at.kind() == Kind::Text && !quoted::holes(at.text, at.token().range()).is_empty())
        .map_with(move |at, matched| node(parts(at, &hole, matched), matched))
        .boxed()
}

fn parts<'a>(at: Place, hole: &P<'a, Expr>, matched: &mut Matched<'a, '_>) -> Result<ExprKind> {
    let (state, typed) = (matched.state(), at.typed());
    let span = state.span(at);
    let quote_length = |quote: Option<char>| quote.map_or(0, char::len_utf8);
    let mut from = span.start as usize + quote_length(typed.chars().next());
    let last = span.end as usize - quote_length(typed.chars().next_back());
    let stretch = |from: usize, to: usize| {
        literal::unescape(&at.text[from..to], Span { end: to as u32, ..span })
    };
    let (mut texts, mut values) = (Vec::new(), Vec::new());
    for code in quoted::holes(at.text, span.range()) {
        texts.push(stretch(from, code.start - "\\(".len())?);
        // If the hole has a mistake, the statement has failed already and this error is dropped.
        values.push(state.in_hole(code.start, hole).ok_or_else(|| {
            Diagnostic::limit(format!("`\\(…)` can be nested at most {TEXT_NESTING} deep"))
                .hint("give the inner texts names of their own")
        })?);
        from = code.end + ")".len();
    }
    texts.push(stretch(from, last)?);
    let start = texts.remove(0);
    let values = values.into_iter().zip(texts).collect();
    Ok(ExprKind::Interpolated { start, values, typed: typed.to_owned() })
}
