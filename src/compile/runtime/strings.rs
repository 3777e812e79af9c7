//! Joining and splitting text.

use super::heap::Heap;
use super::text::Writer;
use super::{Outcome, Runtime, Stop};
use crate::compile::word::*;
use crate::value::ops;

impl Runtime<'_> {
    pub(super) fn join_arguments(&mut self, terms: usize) -> Outcome<Word> {
        self.join(terms, Self::argument)
    }

    /// What `+` makes of so many terms, of which the first is a text or a number.
    #[inline]
    pub(super) fn join(
        &mut self,
        terms: usize,
        term: impl Fn(&Self, usize) -> Word,
    ) -> Outcome<Word> {
        // A collection may hold a text from the buffer that the writer is about to take.
        let is_single = |at| !is_collection(term(self, at));
        let first =
            Some(term(self, 0)).filter(|first| is_text(*first) && (1..terms).all(is_single));
        let (mut writer, written) =
            match first.and_then(|first| self.heap.texts.writer_after(first)) {
                Some(writer) => (writer, 1),
                None => (self.heap.texts.writer(), 0),
            };
        for at in written..terms {
            self.write(&mut writer, term(self, at))?;
        }
        self.heap.texts.finish(writer)
    }

    #[inline]
    fn write(&mut self, writer: &mut Writer, word: Word) -> Outcome<()> {
        if is_text(word) {
            return self.heap.texts.write(writer, word);
        }
        match as_int(word) {
            Some(n) => writer.string.push_str(itoa::Buffer::new().format(n)),
            None if word & TAG == CLOSURE => return Err(Stop::Failed),
            None => ops::append_operand(&self.export(word)?, &mut writer.string)?,
        }
        Ok(())
    }

    /// `join(array, between)`
    pub(super) fn join_items(&mut self, array: Word, between: Word) -> Outcome<Word> {
        let mut writer = self.heap.texts.writer();
        for at in 0..self.heap.len(array) {
            if at > 0 {
                self.write(&mut writer, between)?;
            }
            self.write(&mut writer, self.heap.item(array, at))?;
        }
        self.heap.texts.finish(writer)
    }
}

impl Heap {
    /// The pieces of `text` between one text and the next, or else its characters.
    pub(super) fn split(&mut self, text: Word, by: Option<Word>) -> Outcome<Word> {
        let (first, len) = self.texts.split(text, by)?;
        let pieces = self.array(len)?;
        self.set_len(pieces, len);
        for (at, piece) in self.items_mut(pieces).iter_mut().enumerate() {
            *piece = first + ((at as Word) << 4);
        }
        Ok(pieces)
    }

    pub(super) fn trim(&mut self, text: Word) -> Outcome<Word> {
        let string = self.texts.get(text);
        let start = string.len() - string.trim_start().len();
        self.texts.slice(text, start..start + string.trim().len())
    }
}
