//! Text, indexed and measured by character.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Result};
use crate::guard;
use crate::limits::TEXT_BYTES;

#[derive(Clone, Default)]
pub struct Text(Rc<Contents>);

#[derive(Clone, Default)]
struct Contents {
    string: String,
    /// Kept so that `len` is instant, and so is indexing when every character is one byte.
    chars: usize,
    /// The last character looked up and its byte, so that going through any text is linear.
    cursor: Cell<(usize, usize)>,
}

impl Text {
    pub fn new(string: String) -> Result<Self> {
        check_length(string.len())?;
        Ok(Self::within_limit(string))
    }

    /// For a string that has been a text before, or is part of one or of a script.
    pub fn within_limit(string: impl Into<String>) -> Self {
        let string = string.into();
        Self(Rc::new(Contents { chars: string.chars().count(), string, cursor: Cell::default() }))
    }

    /// Fails unless a text of `bytes` may be built. Call it before building a long one.
    pub fn check_room(bytes: usize) -> Result<()> {
        check_length(bytes)?;
        guard::reserve(bytes)
    }

    pub fn char_count(&self) -> usize {
        self.0.chars
    }

    /// The characters at `positions`, which must be in range.
    pub fn slice(&self, positions: Range<usize>) -> Self {
        Self::within_limit(&self[self.offset(positions.start)..self.offset(positions.end)])
    }

    /// Appends, in place if there is one owner.
    pub fn push_str(&mut self, more: &str) -> Result<()> {
        check_length(self.len() + more.len())?;
        guard::reserve(more.len() + if Rc::strong_count(&self.0) > 1 { self.len() } else { 0 })?;
        let contents = Rc::make_mut(&mut self.0);
        contents.string.push_str(more);
        contents.chars += if more.is_ascii() { more.len() } else { more.chars().count() };
        Ok(())
    }

    pub(super) fn address(&self) -> *const () {
        Rc::as_ptr(&self.0).cast()
    }

    /// The byte at which the character at `position` starts, found from the nearest known place.
    fn offset(&self, position: usize) -> usize {
        if self.char_count() == self.len() {
            return position;
        }
        let known = [(0, 0), self.0.cursor.get(), (self.char_count(), self.len())];
        let (from, byte) =
            known.into_iter().min_by_key(|(at, _)| at.abs_diff(position)).unwrap_or_default();
        let width = |character: char| character.len_utf8();
        let offset = match position.checked_sub(from) {
            Some(ahead) => byte + self[byte..].chars().take(ahead).map(width).sum::<usize>(),
            None => {
                byte - self[..byte].chars().rev().take(from - position).map(width).sum::<usize>()
            }
        };
        self.0.cursor.set((position, offset));
        offset
    }
}

impl From<char> for Text {
    fn from(character: char) -> Self {
        Self::within_limit(character)
    }
}

impl std::ops::Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0.string
    }
}

#[inline]
pub(super) fn check_length(bytes: usize) -> Result<()> {
    if bytes <= TEXT_BYTES { Ok(()) } else { Err(too_long()) }
}

#[cold]
fn too_long() -> Diagnostic {
    Diagnostic::limit(format!("this text would be longer than {} MB", TEXT_BYTES >> 20))
        .hint("look for a text that keeps growing")
}
