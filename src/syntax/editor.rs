//! What a line editor asks about text that is still being typed. Nothing here fails.

use std::ops::Range;

use super::layout::Layout;
use super::lexer::piece;
use super::token::Kind;
use crate::limits::SOURCE_BYTES;
use crate::sorted::CompactSort;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    Keyword,
    Number,
    Dice,
    Text,
    Comment,
    Name,
    Operator,
}

/// Whether `text` needs another line: it stops inside a bracket or a block comment, or after `...`,
/// a comma or an operator.
pub fn is_incomplete(text: &str) -> bool {
    text.len() <= SOURCE_BYTES && Layout::of(text).is_unfinished
}

/// The parts of `text` that are worth a colour, in order and without overlap. Space, brackets,
/// punctuation and mistakes are left out.
pub fn classify(text: &str) -> Vec<(Range<usize>, TokenClass)> {
    if text.len() > SOURCE_BYTES {
        return Vec::new();
    }
    let Layout { tokens, comments, .. } = Layout::of(text);
    let tokens = tokens.iter().filter_map(|token| Some((token.range(), class_of(token.kind)?)));
    let comments = comments.into_iter().map(|range| (range, TokenClass::Comment));
    let mut parts: Vec<_> = tokens.chain(comments).collect();
    parts.sort_compact_by_key(|(range, _)| range.start);
    parts
}

fn class_of(kind: Kind) -> Option<TokenClass> {
    Some(match kind {
        Kind::Name => TokenClass::Name,
        Kind::Number => TokenClass::Number,
        Kind::Dice => TokenClass::Dice,
        Kind::Text | Kind::UnclosedText => TokenClass::Text,
        Kind::UnclosedComment => TokenClass::Comment,
        _ if kind.is_keyword() => TokenClass::Keyword,
        _ if kind.is_infix() => TokenClass::Operator,
        _ => return None,
    })
}

/// Whether `text` is a name that a script could set: not a reserved word, and not a die.
pub fn is_name(text: &str) -> bool {
    !text.is_empty() && piece(text) == (Kind::Name, text.len())
}
