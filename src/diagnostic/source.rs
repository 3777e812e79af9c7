//! The texts that have been read, and places in them.

use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceId(pub u32);

/// A range of bytes in one source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub source: SourceId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    /// The empty span at its start.
    pub fn before(self) -> Span {
        Span { end: self.start, ..self }
    }

    /// The empty span at its end.
    pub fn after(self) -> Span {
        Span { start: self.end, ..self }
    }

    /// What lies between this span and `next`.
    pub fn until(self, next: Span) -> Span {
        Span { start: self.end, end: next.start, ..self }
    }

    /// The edits that put it in parentheses.
    pub fn parenthesised(self) -> [(Span, &'static str); 2] {
        [(self.before(), "("), (self.after(), ")")]
    }

    pub fn contains(self, inner: Span) -> bool {
        self.source == inner.source && self.start <= inner.start && inner.end <= self.end
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Debug)]
pub struct Source {
    /// What messages call it: a path, or a word such as `<stdin>`.
    pub name: String,
    /// The file that it came from, which `use` starts from.
    pub path: Option<PathBuf>,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Arc<Source>>);

impl Sources {
    pub fn add(&mut self, source: Source) -> SourceId {
        self.0.push(Arc::new(source));
        SourceId(self.0.len() as u32 - 1)
    }

    pub fn get(&self, id: SourceId) -> &Arc<Source> {
        &self.0[id.0 as usize]
    }

    pub fn find(&self, id: SourceId) -> Option<&Source> {
        self.0.get(id.0 as usize).map(Arc::as_ref)
    }

    /// The text under `span`, as it was typed.
    pub fn text(&self, span: Span) -> &str {
        self.get(span.source).text.get(span.range()).unwrap_or_default()
    }
}

/// Every character that Unicode counts as ending a line.
pub fn is_line_ending(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\x0B' | '\x0C' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The line, counted from 1, that holds the character at `offset`.
pub fn line_number(text: &str, offset: usize) -> usize {
    let endings = text[..offset].match_indices(is_line_ending);
    1 + endings.filter(|&(at, _)| !text[at..].starts_with("\r\n")).count()
}
