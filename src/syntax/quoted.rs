//! Where a text ends, and where the code in its holes lies. A hole is the inside of a `\(…)`, and
//! may hold texts with holes of their own.

use std::ops::Range;

use super::token::Kind;

/// What the scan is inside of.
#[derive(Clone, Copy)]
enum Open {
    /// A straight quote is closed by a straight one and a curly quote by any curly one, so that
    /// each kind of text can hold the other kind of quote.
    Text {
        is_curly: bool,
    },
    Parenthesis,
}

/// The kind and length of the text that starts `rest`. `hole` is given each of its own holes.
pub fn scan(rest: &str, mut hole: impl FnMut(Range<usize>)) -> (Kind, usize) {
    let (mut open, mut hole_start, mut is_escaped) = (Vec::new(), 0, false);
    for (at, c) in rest.char_indices() {
        let follows_backslash = std::mem::take(&mut is_escaped);
        match (open.last(), c) {
            (_, '\n' | '\r') => return (Kind::UnclosedText, at),
            (Some(Open::Text { .. }), '(') if follows_backslash => {
                if open.len() == 1 {
                    hole_start = at + 1;
                }
                open.push(Open::Parenthesis);
            }
            _ if follows_backslash => {}
            (Some(Open::Text { .. }), '\\') => is_escaped = true,
            (Some(Open::Text { is_curly: false }), '"')
            | (Some(Open::Text { is_curly: true }), '”' | '“') => {
                open.pop();
                if open.is_empty() {
                    return (Kind::Text, at + c.len_utf8());
                }
            }
            (Some(Open::Text { .. }), _) => {}
            (_, '"' | '“' | '”' | '„') => open.push(Open::Text { is_curly: c != '"' }),
            (_, '(') => open.push(Open::Parenthesis),
            (_, ')') => {
                open.pop();
                if open.len() == 1 {
                    hole(hole_start..at);
                }
            }
            _ => {}
        }
    }
    (Kind::UnclosedText, rest.len())
}

/// Where the holes of the text at `range` lie in `script`.
pub fn holes(script: &str, range: Range<usize>) -> Vec<Range<usize>> {
    let (start, typed, mut holes) = (range.start, &script[range], Vec::new());
    if typed.contains("\\(") {
        scan(typed, |hole| holes.push(start + hole.start..start + hole.end));
    }
    holes
}
