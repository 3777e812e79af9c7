//! From the bytes of a script to its syntax tree, and back to text.
//!
//! ```text
//! bytes ─ encoding ─▶ text ─ lexer, layout ─▶ tokens ─ parser, traps ─▶ AST ─ printer ─▶ text
//! ```
//!
//! Nothing before the parser fails: a mistake becomes a token, and `explain` puts it into words
//! when the parser stops there.

pub mod ast;
mod editor;
mod encoding;
mod explain;
mod layout;
mod lexer;
mod literal;
mod parser;
mod precedence;
mod printer;
#[cfg(test)]
mod tests;
mod token;
mod traps;

pub use editor::{TokenClass, classify, is_incomplete, is_name};
pub use encoding::decode;
pub use explain::{DICE_NOTATION, keyword_hint};
pub use printer::{brief, print};
pub use token::KEYWORDS;

use crate::diagnostic::{Diagnostic, Result, SourceId};
use crate::limits::{CODE_NESTING, REPORTED_ERRORS};
use ast::Expr;
use layout::Layout;

/// The top-level statements of `text`, or the syntax errors in it, in order.
pub fn parse(text: &str, source: SourceId) -> Result<Vec<Expr>, Vec<Diagnostic>> {
    encoding::check_size(text.len()).map_err(|error| vec![error])?;
    let layout = Layout::of(text);
    if let Some(bracket) = layout.too_deep {
        let message = format!("brackets can be nested at most {CODE_NESTING} deep");
        let hint = "give the inner parts names of their own";
        return Err(vec![Diagnostic::limit(message).at(bracket.span(source)).hint(hint)]);
    }
    let (statements, mut errors) = parser::parse(text, &layout.tokens, source);
    traps::find(&statements, text, &mut errors);
    if errors.is_empty() {
        return Ok(statements);
    }
    errors.sort_by_key(|error| error.span);
    errors.truncate(REPORTED_ERRORS);
    Err(errors)
}
