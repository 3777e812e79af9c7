//! Cuts a script into the lines that it will have.
//!
//! These are the author's, with two changes: a block of several lines gives each of its braces a
//! line ending, and blank lines stand singly, and only between statements or items.

use std::ops::Range;

use crate::diagnostic::is_line_ending;
use crate::sorted::CompactSort;
use crate::syntax::{Gap, Kind, Parse, Place};

#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub role: Role<'a>,
    pub typed: &'a str,
    /// Whether the author put a space before it.
    pub was_spaced: bool,
}

#[derive(Clone, Copy)]
pub enum Role<'a> {
    Code(Place<'a>),
    Comment,
    Ellipsis,
}

pub struct Line<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub ending: &'a str,
}

impl<'a> Piece<'a> {
    pub fn code(&self) -> Option<Place<'a>> {
        if let Role::Code(at) = self.role { Some(at) } else { None }
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.code().is_some_and(|at| at.kind() == kind)
    }
}

impl<'a> Line<'a> {
    pub fn code(&self) -> impl DoubleEndedIterator<Item = Place<'a>> {
        self.pieces.iter().filter_map(Piece::code)
    }
}

pub fn of<'a>(text: &'a str, parse: &'a Parse) -> Vec<Line<'a>> {
    let tokens = (0..parse.tokens.len()).map(|index| Place { text, tokens: &parse.tokens, index });
    let tokens = tokens.filter(|at| !matches!(at.kind(), Kind::Newline | Kind::End));
    let mut parts: Vec<_> = tokens.map(|at| (at.token().range(), Role::Code(at))).collect();
    parts.extend(parse.comments.iter().map(|comment| (comment.clone(), Role::Comment)));
    parts.sort_compact_by_key(|(range, _)| range.start);

    let mut cutter = Cutter::new(text);
    for (range, role) in parts {
        cutter.skip_to(range.start);
        cutter.part(range, role);
    }
    cutter.skip_to(text.len());
    cutter.end_line(cutter.usual_ending);
    cutter.drop_blank();
    cutter.lines
}

struct Cutter<'a> {
    text: &'a str,
    at: usize,
    lines: Vec<Line<'a>>,
    pieces: Vec<Piece<'a>>,
    was_spaced: bool,
    /// For the line endings that are added.
    usual_ending: &'a str,
}

impl<'a> Cutter<'a> {
    fn new(text: &'a str) -> Self {
        let usual_ending = text.find(['\n', '\r']).map_or("\n", |at| first_sign(&text[at..]));
        Self { text, at: 0, lines: Vec::new(), pieces: Vec::new(), was_spaced: false, usual_ending }
    }

    /// Passes over what the parser never sees: white space and `...`.
    fn skip_to(&mut self, end: usize) {
        while self.at < end {
            let sign = first_sign(&self.text[self.at..end]);
            self.at += sign.len();
            match sign {
                "..." | "…" => self.push(Role::Ellipsis, sign),
                _ if sign.starts_with(is_line_ending) => self.end_line(sign),
                _ => self.was_spaced |= sign.starts_with(char::is_whitespace),
            }
        }
    }

    fn part(&mut self, range: Range<usize>, role: Role<'a>) {
        let code = if let Role::Code(at) = role { Some(at) } else { None };
        // A line that starts with a division becomes a comment if it is made to end in a slash.
        if code.is_some_and(|at| at.kind() == Kind::CloseBrace && is_spread_block(at.partner()))
            && self.pieces.iter().any(|piece| piece.code().is_some())
            && !self.pieces[0].is(Kind::Slash)
        {
            self.end_line(self.usual_ending);
        }
        self.at = range.end;
        self.push(role, &self.text[range]);
        if code.is_some_and(|at| is_spread_block(at) && at.next().gap() < Gap::Continued) {
            self.end_line(self.usual_ending);
        }
    }

    fn push(&mut self, role: Role<'a>, typed: &'a str) {
        self.pieces.push(Piece { role, typed, was_spaced: std::mem::take(&mut self.was_spaced) });
    }

    fn end_line(&mut self, ending: &'a str) {
        let line = Line { pieces: std::mem::take(&mut self.pieces), ending };
        let leads_in = |last: &Line| {
            last.pieces.is_empty() || last.code().next_back().is_some_and(|at| at.kind().opens())
        };
        if line.pieces.is_empty() && self.lines.last().is_none_or(leads_in) {
            return;
        }
        if line.code().next().is_some_and(|at| at.kind().closes()) {
            self.drop_blank();
        }
        self.lines.push(line);
    }

    fn drop_blank(&mut self) {
        self.lines.pop_if(|last| last.pieces.is_empty());
    }
}

/// The first character of `text`, or the line ending or `...` that it starts with.
fn first_sign(text: &str) -> &str {
    let long = ["\r\n", "..."].into_iter().find(|sign| text.starts_with(sign));
    long.unwrap_or_else(|| &text[..text.ceil_char_boundary(1)])
}

/// Whether this opens a block with a line ending directly inside it.
fn is_spread_block(opener: Place) -> bool {
    let inside = std::iter::successors(Some(opener.next()), |at| {
        (at.index < opener.partner().index).then(|| at.beyond())
    });
    opener.kind() == Kind::OpenBlock && inside.into_iter().any(|at| at.gap() >= Gap::Continued)
}
