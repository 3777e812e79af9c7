//! Cuts text into pieces, every byte into exactly one. Logos does what a regular expression can;
//! this adds what depends on the rest of the line: strings, comments and the edges of dice.

use std::ops::Range;

use logos::Logos;
use unicode_ident::{is_xid_continue, is_xid_start};

use super::token::Kind;
use super::{notes, quoted};
use crate::diagnostic::{is_invisible, is_line_ending};

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// Nothing but space has been met on this line.
    starts_line: bool,
    /// Worked out at a line's first slash or `#`, so that a line is searched once.
    line: Line,
    /// This is the code of a `\(…)`, where every slash divides.
    in_text: bool,
}

/// What the lexer may ask of the lines before this one.
#[derive(Clone, Copy)]
pub struct Context {
    /// A binary operator here would carry on an expression.
    pub continues_expression: bool,
    pub follows_ellipsis: bool,
}

#[derive(Default)]
struct Line {
    end: usize,
    /// The end, leaving aside final space and a final `...`.
    content_end: usize,
    trailing_comment: Option<usize>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, starts_line: true, line: Line::default(), in_text: false }
    }

    /// For the code of a `\(…)`, which lies at `range`.
    pub fn of_hole(text: &'a str, range: Range<usize>) -> Self {
        Self { at: range.start, starts_line: false, in_text: true, ..Self::new(&text[..range.end]) }
    }

    pub fn next(&mut self, context: Context) -> Option<(Kind, Range<usize>)> {
        let start = self.at;
        let rest = &self.text[start..];
        let first = rest.chars().next()?;
        let (kind, length) = match first {
            '/' if self.in_text && rest.starts_with("//") => (Kind::DoubleSlash, rest.len()),
            '/' if !self.in_text && !rest.starts_with("/*") => self.slash(context),
            '#' if self.starts_line && !context.follows_ellipsis => self.hash_line(),
            _ if is_invisible(first) => (Kind::Invisible, first.len_utf8()),
            _ => piece(rest),
        };
        self.at += length;
        self.starts_line = match kind {
            Kind::Space | Kind::Invisible => self.starts_line,
            _ => kind == Kind::Newline,
        };
        Some((kind, start..self.at))
    }

    fn hash_line(&mut self) -> (Kind, usize) {
        self.survey_line();
        let is_shebang = self.text[self.at..].starts_with("#!")
            && self.text[..self.at].chars().rev().all(is_invisible);
        (if is_shebang { Kind::Comment } else { Kind::HashLine }, self.line.end - self.at)
    }

    fn slash(&mut self, context: Context) -> (Kind, usize) {
        self.survey_line();
        let content = &self.text[self.at..self.line.content_end];
        let is_closed = content.len() > 1 && content.ends_with('/');
        if self.starts_line && (is_closed || !context.continues_expression) {
            let swallows_code = !is_closed && has_closing_slash(content);
            (if swallows_code { Kind::CodeAfterComment } else { Kind::Comment }, content.len())
        } else if self.line.trailing_comment == Some(self.at) {
            (Kind::Comment, content.len())
        } else if content.starts_with("//") {
            let note = self.text[self.at..self.line.end].trim_end_matches(is_blank);
            let divides = context.continues_expression && notes::reads_as_divisor(note);
            (if divides { Kind::DoubleSlash } else { Kind::Comment }, note.len())
        } else {
            piece(content)
        }
    }

    fn survey_line(&mut self) {
        if self.at < self.line.end {
            return;
        }
        let rest = &self.text[self.at..];
        let line = &rest[..rest.find(is_line_ending).unwrap_or(rest.len())];
        let content = line.trim_end_matches(is_blank);
        let content = content.strip_suffix("...").or(content.strip_suffix('…')).unwrap_or(content);
        let content_end = self.at + content.trim_end_matches(is_blank).len();
        let trailing_comment = self.trailing_comment(content_end);
        self.line = Line { end: self.at + line.len(), content_end, trailing_comment };
    }

    /// If the line ends in space-slash, the last slash before that with a space on each side.
    fn trailing_comment(&self, content_end: usize) -> Option<usize> {
        let inside = self.text[self.at..content_end].strip_suffix('/')?;
        if !ends_in_space(inside) {
            return None;
        }
        let mut slashes = inside.rmatch_indices('/').map(|(offset, _)| self.at + offset);
        slashes
            .find(|&at| ends_in_space(&self.text[..at]) && starts_with_space(&self.text[at + 1..]))
    }
}

/// Whether a comment line closes before its end, as `/ note / x` and `/note/ x` do.
fn has_closing_slash(comment: &str) -> bool {
    let inside = &comment[1..];
    let is_padded = starts_with_space(inside);
    !inside.starts_with('/')
        && inside.match_indices('/').any(|(at, _)| {
            let after = &inside[at + 1..];
            ends_in_space(&inside[..at]) == is_padded
                && (starts_with_space(after) || after.starts_with(';'))
        })
}

/// The kind and length of the piece that starts `rest`.
pub fn piece(rest: &str) -> (Kind, usize) {
    let mut logos = Kind::lexer(rest);
    let (kind, name) = (logos.next().and_then(Result::ok), name_length(rest));
    if name > kind.map_or(0, |_| logos.span().end) {
        return (Kind::Name, name);
    }
    let Some(kind) = kind else {
        return (Kind::Foreign, rest.chars().next().map_or(0, char::len_utf8));
    };
    let (typed, after) = rest.split_at(logos.span().end);
    match kind {
        Kind::Text => quoted::scan(rest, |_| {}),
        Kind::Comment => match after.find("*/") {
            Some(inside) => (Kind::Comment, inside + "/**/".len()),
            None => (Kind::UnclosedComment, rest.len()),
        },
        // `d6!=3` is a comparison, and `d%2` a remainder.
        Kind::Dice if typed.ends_with('!') && after.starts_with('=') => (kind, typed.len() - 1),
        Kind::Dice if matches!(typed, "d%" | "D%") && after.starts_with(starts_operand) => {
            (Kind::Name, 1)
        }
        Kind::Dice | Kind::Number if after.starts_with(is_wordy) => {
            (Kind::Malformed, rest.len() - after.trim_start_matches(is_wordy).len())
        }
        _ => (kind, typed.len()),
    }
}

/// The length of the name that starts `rest`, or 0.
fn name_length(rest: &str) -> usize {
    if !rest.starts_with(|c| c == '_' || is_xid_start(c)) {
        return 0;
    }
    rest.len() - rest.trim_start_matches(is_xid_continue).len()
}

fn is_wordy(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn starts_operand(c: char) -> bool {
    is_wordy(c) || c == '('
}

pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

fn starts_with_space(text: &str) -> bool {
    text.trim_start_matches(is_invisible).starts_with(char::is_whitespace)
}

fn ends_in_space(text: &str) -> bool {
    text.trim_end_matches(is_invisible).ends_with(char::is_whitespace)
}
