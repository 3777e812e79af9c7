//! From the bytes of a script to its syntax tree, and back to text.

pub mod ast;

use crate::diagnostic::{Diagnostic, Result, SourceId};
use ast::Expr;

/// The text of a script file: UTF-8, with or without a BOM, or UTF-16 with one.
pub fn decode(_bytes: &[u8]) -> Result<String> {
    unimplemented!()
}

/// The top-level statements of `text`, or every syntax error in it.
pub fn parse(_text: &str, _source: SourceId) -> Result<Vec<Expr>, Vec<Diagnostic>> {
    unimplemented!()
}

/// `expr` as the echo shows it, on one line.
pub fn print(_expr: &Expr) -> String {
    unimplemented!()
}
