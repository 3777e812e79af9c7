//! From the bytes of a script to its syntax tree, and back to text.
//!
//! ```text
//! bytes ─ encoding ─▶ text ─ lexer, layout ─▶ tokens ─ parser, traps ─▶ AST ─ printer ─▶ text
//! ```
//!
//! Nothing before the parser fails: a mistake becomes a token, and `explain` puts it into words
//! when the parser stops there.

pub mod ast;
mod dice;
mod editor;
mod encoding;
mod explain;
mod formula;
mod layout;
mod lexer;
mod literal;
mod notes;
mod parser;
mod precedence;
mod printer;
mod quoted;
#[cfg(test)]
mod tests;
mod token;
mod traps;

use std::ops::Range;

pub use editor::{TokenClass, classify, is_incomplete, is_name};
pub use encoding::decode;
pub use explain::{DICE_NOTATION, keyword_hint, tailor_hints};
pub use formula::Formula;
pub use notes::doubtful_notes;
pub use printer::{brief, print, print_head, print_pool};
pub use token::{Gap, KEYWORDS, Kind, MODULE, Place, Token};

use crate::diagnostic::{Diagnostic, Result, SourceId, is_line_ending};
use crate::limits::{CODE_NESTING, REPORTED_ERRORS};
use crate::sorted::{CompactSort, SortedMap};
use ast::Expr;
use layout::Layout;

/// The top-level statements of `text`, or the syntax errors in it, in order.
pub fn parse(text: &str, source: SourceId) -> Result<Vec<Expr>, Vec<Diagnostic>> {
    let Parse { statements, errors, .. } = Parse::of(text, source);
    if errors.is_empty() { Ok(statements) } else { Err(errors) }
}

/// All that can be made of a text, whatever its mistakes.
pub struct Parse {
    /// The last is [`Kind::End`]. A text is one token, whatever it holds.
    pub tokens: Vec<Token>,
    /// The tokens in each `\(…)`, by where its code starts.
    pub holes: SortedMap<usize, Vec<Token>>,
    pub comments: Vec<Range<usize>>,
    /// A statement with a mistake is left out, here or from its block.
    pub statements: Vec<Expr>,
    /// In order.
    pub errors: Vec<Diagnostic>,
}

impl Parse {
    pub fn of(text: &str, source: SourceId) -> Self {
        let size = encoding::check_size(text.len());
        let layout = Layout::of(if size.is_ok() { text } else { "" });
        let (statements, errors) = match size.and_then(|()| check_depth(&layout, source)) {
            Ok(()) => statements(text, &layout, source),
            Err(error) => (Vec::new(), vec![error]),
        };
        let Layout { tokens, holes, comments, .. } = layout;
        Self { tokens, holes, comments, statements, errors }
    }
}

fn check_depth(layout: &Layout, source: SourceId) -> Result<()> {
    let Some(bracket) = layout.too_deep else { return Ok(()) };
    let message = format!("brackets can be nested at most {CODE_NESTING} deep");
    let hint = "give the inner parts names of their own";
    Err(Diagnostic::limit(message).at(bracket.span(source)).hint(hint))
}

fn statements(text: &str, layout: &Layout, source: SourceId) -> (Vec<Expr>, Vec<Diagnostic>) {
    let (statements, mut errors) = parser::parse(text, layout, source);
    if !errors.is_empty() {
        blame_notes(text, layout, source, &mut errors);
    }
    traps::find(&statements, text, &mut errors);
    errors.sort_compact_by_key(|error| error.span);
    errors.dedup();
    errors.truncate(REPORTED_ERRORS);
    (statements, errors)
}

/// In `f(pot // n)` the note has swallowed a bracket, which is not the mistake to report.
fn blame_notes(text: &str, layout: &Layout, source: SourceId, errors: &mut [Diagnostic]) {
    let names = layout.tokens.iter().filter(|token| token.kind == Kind::Name);
    let names: foldhash::HashSet<&str> = names.map(|token| &text[token.range()]).collect();
    let mut notes = notes::doubtful(layout, text, source);
    notes.retain(|note| names.contains(note.first_word.text.as_str()));
    for error in errors {
        let Some(start) = error.span.map(|span| span.start as usize) else { continue };
        let line = text[..start].rfind(is_line_ending).map_or(0, |ending| ending + 1)
            ..text[start..].find(is_line_ending).map_or(text.len(), |ending| start + ending);
        let on_line = |note: &&notes::Note| line.contains(&(note.first_word.span.start as usize));
        if let Some(note) = notes.iter().find(on_line) {
            *error = note.error.clone();
        }
    }
}
