//! `code // note`. Other languages divide with `//`, so a note that follows a value is refused if it
//! could be a divisor: here by its shape, and in `tree::check` if it starts with one of the script's names.

use std::ops::Range;

use super::ast::Name;
use super::layout::Layout;
use super::lexer::{is_blank, piece};
use super::token::Kind;
use crate::diagnostic::{Diagnostic, SourceId, Span, tame};

/// The most characters of an operand that a hint quotes.
const QUOTED_CHARS: usize = 40;

/// A note that follows a value and starts with a name.
pub struct Note {
    pub first_word: Name,
    /// What to report if that name is the script's.
    pub error: Diagnostic,
}

/// The notes of `text` that would be divisions if their first words had values.
pub fn doubtful_notes(text: &str, source: SourceId) -> Vec<Note> {
    if text.contains("//") { doubtful(&Layout::of(text), text, source) } else { Vec::new() }
}

pub(super) fn doubtful(layout: &Layout, text: &str, source: SourceId) -> Vec<Note> {
    let note = |range: &Range<usize>| {
        let words = divisor(&text[range.clone()]);
        let (Kind::Name, length) = piece(words) else { return None };
        let start = (range.end - words.len()) as u32;
        let span = Span { source, start, end: start + length as u32 };
        let first_word = Name { text: words[..length].to_owned(), span };
        let error = division(text, range.clone(), source)
            .label(span, format!("`{}` is one of your names", first_word.text));
        Some(Note { first_word, error })
    };
    layout.notes.iter().filter_map(note).collect()
}

/// What follows the `//` that starts `note`, without a sign.
fn divisor(note: &str) -> &str {
    let words = note[2..].trim_start_matches(is_blank);
    words.strip_prefix(['-', '−']).unwrap_or(words)
}

/// Whether `note`, from its `//` on, starts with a number or `(`, or with a roll or a call that no
/// more words follow.
pub(super) fn reads_as_divisor(note: &str) -> bool {
    let words = divisor(note);
    let (kind, length) = piece(words);
    let rest = match kind {
        _ if words.starts_with(|c: char| c.is_ascii_digit()) => return true,
        Kind::Number | Kind::OpenParen => return true,
        Kind::Equal => return note.starts_with("//=") && length == 1,
        Kind::Dice => &words[length..],
        Kind::Name if words[length..].starts_with('(') => past_parentheses(&words[length..]),
        _ => return false,
    };
    !rest.trim_start_matches(is_blank).starts_with(char::is_alphabetic)
}

fn past_parentheses(text: &str) -> &str {
    let mut depth = 0;
    let closes = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    };
    text.split_once(closes).map_or("", |(_, rest)| rest)
}

/// The error for the `//` that starts `note`.
pub(super) fn division(text: &str, note: Range<usize>, source: SourceId) -> Diagnostic {
    let is_operand = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.');
    let before = text[..note.start].trim_end_matches(is_blank);
    let (ahead, left) = before.split_at(before.trim_end_matches(is_operand).len());
    let after = text[note.start + 2..note.end].trim_start_matches(is_blank);
    let (right, beyond) = after.split_at(after.len() - after.trim_start_matches(is_operand).len());
    // `a * b // c` divides the product, and `a // b ^ 2` divides by the power.
    let ahead = ahead.trim_end_matches(is_blank);
    let left_is_whole = !left.starts_with('.') && !ahead.ends_with(['*', '/', '%', '^', '×', '÷']);
    let right_is_whole = !beyond.trim_start_matches(is_blank).starts_with(['(', '[', '^']);
    let shown = |operand: &str, is_whole| {
        if is_whole && !operand.is_empty() { tame(operand, QUOTED_CHARS) } else { "…".to_owned() }
    };
    let (left, right) = (shown(left, left_is_whole), shown(right, right_is_whole));
    let start = note.start as u32;
    Diagnostic::error("`//` does not divide, and what follows it here looks like code")
        .at(Span { source, start, end: start + 2 })
        .hint(format!("to divide and round down, write `floor({left} / {right})`"))
        .hint("for a comment, start the note with another word, or write `/* note */`")
}
