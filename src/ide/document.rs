//! One script: its text, its parse and its names.

use std::ops::Range;
use std::sync::Arc;

use super::names::{Mention, Names};
use crate::diagnostic::{Source, SourceId};
use crate::syntax::ast::Expr;
use crate::syntax::{Parse, Place, Token};

pub struct Document {
    pub source: Arc<Source>,
    pub parse: Parse,
    pub names: Names,
}

impl Document {
    pub fn new(source: Source) -> Self {
        let parse = Parse::of(&source.text, SourceId::default());
        let names = Names::of(&source.text, &parse);
        Self { source: Arc::new(source), parse, names }
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn name_of(&self, mention: &Mention) -> &str {
        &self.text()[mention.range.clone()]
    }

    /// The last token that starts before `offset`. Inside a `\(…)`, only its own tokens count.
    pub fn token_before(&self, offset: usize) -> Option<Place<'_>> {
        let last_before = |tokens| {
            let after = <[Token]>::partition_point(tokens, |token| token.range().start < offset);
            Place { text: self.text(), tokens, index: after.wrapping_sub(1) }
        };
        let outer = last_before(&self.parse.tokens);
        // A hole's last token is its closing parenthesis.
        let holes = self.parse.holes.range(outer.token().range().start.min(offset)..=offset);
        let mut holes = holes.rev().map(|(_, tokens)| &tokens[..]);
        let hole =
            holes.find(|tokens| tokens.last().is_some_and(|end| offset <= end.range().start));
        // The layout supplies what is missing as tokens with no text.
        let mut back =
            std::iter::successors(Some(hole.map_or(outer, last_before)), |at| Some(at.previous()));
        back.find(|at| at.index >= at.tokens.len() || !at.typed().is_empty())
            .filter(|at| at.index < at.tokens.len())
    }

    /// The token that the byte at `offset` is part of.
    pub fn token_at(&self, offset: usize) -> Option<Place<'_>> {
        self.token_before(offset + 1).filter(|at| at.token().range().contains(&offset))
    }

    /// The expressions that hold the byte at `offset`, outermost first.
    pub fn expressions_at(&self, offset: usize) -> Vec<&Expr> {
        let holds = |expr: &&Expr| expr.span.range().contains(&offset);
        let outermost = self.parse.statements.iter().find(holds);
        let inwards = std::iter::successors(outermost, |outer| {
            let mut inner = None;
            outer.kind.for_each_child(|child| inner = inner.or(Some(child).filter(holds)));
            inner
        });
        inwards.collect()
    }

    /// The top-level statement that holds `range`, if it parsed.
    pub fn statement_holding(&self, range: &Range<usize>) -> Option<&Expr> {
        let statements = &self.parse.statements;
        let next = statements.partition_point(|statement| statement.span.range().end < range.end);
        statements.get(next).filter(|statement| statement.span.range().start <= range.start)
    }
}
