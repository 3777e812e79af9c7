//! Texts, which live beside the flat memory: symbols, and slices of buffers that only grow.
//!
//! Adding to a text that ends where its buffer does extends that buffer, and leaves the old text as
//! it was. So a log is built in linear time, whoever else holds it.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;

use super::{Outcome, Stop};
use crate::compile::word::{SYMBOL, TAG, TEXT, Word};

/// A trial that computes more text than this goes to the evaluator, which frees it as it goes.
const MOST_BYTES: usize = 64 << 20;

/// Symbols outlast a trial. Past this many bytes of new ones, the heap is due to be made afresh.
const MOST_INTERNED_BYTES: usize = 8 << 20;

/// What a symbol, a slice or a buffer costs beyond its characters.
const OVERHEAD_BYTES: usize = 32;

#[derive(Default)]
pub struct Texts {
    symbols: IndexSet<Arc<str>, foldhash::fast::FixedState>,
    interned_bytes: usize,
    /// Those from `buffers_in_use` on are spare, and keep their room for the next trial.
    buffers: Vec<Buffer>,
    buffers_in_use: usize,
    slices: Vec<Slice>,
    bytes: usize,
}

#[derive(Default)]
struct Buffer {
    string: String,
    /// So many bytes at its start are known to be ASCII.
    ascii_len: usize,
}

#[derive(Clone, Copy)]
struct Slice {
    /// A symbol, or the position of a buffer times eight.
    source: Word,
    start: u32,
    end: u32,
}

/// A text that is being added to. Its buffer is out of the table until it is finished.
pub struct Writer {
    pub string: String,
    buffer: usize,
    start: usize,
    old_len: usize,
}

impl Texts {
    pub fn new(symbols: &[Arc<str>]) -> Self {
        Self { symbols: symbols.iter().cloned().collect(), ..Self::default() }
    }

    pub fn symbols(&self) -> impl Iterator<Item = &Arc<str>> {
        self.symbols.iter()
    }

    pub fn is_crowded(&self) -> bool {
        self.interned_bytes > MOST_INTERNED_BYTES
    }

    #[inline]
    pub fn reset(&mut self) {
        if self.bytes == 0 && self.buffers_in_use == 0 {
            return;
        }
        if self.bytes > MOST_BYTES / 16 {
            self.buffers.clear();
        }
        self.slices.clear();
        (self.buffers_in_use, self.bytes) = (0, 0);
    }

    #[inline]
    fn locate(&self, text: Word) -> Slice {
        match text & TAG {
            SYMBOL => Slice { source: text, start: 0, end: self.source(text).len() as u32 },
            _ => self.slices[text as usize >> 4],
        }
    }

    #[inline]
    fn source(&self, source: Word) -> &str {
        let at = source as usize >> 3;
        if source & TAG == SYMBOL { &self.symbols[at] } else { &self.buffers[at].string }
    }

    #[inline]
    pub fn get(&self, text: Word) -> &str {
        if text & TAG == SYMBOL {
            return self.source(text);
        }
        let Slice { source, start, end } = self.slices[text as usize >> 4];
        &self.source(source)[start as usize..end as usize]
    }

    /// Whether each character of `text` is one byte. For a long text it is soon known.
    pub fn is_ascii(&mut self, text: Word) -> bool {
        let Slice { source, end, .. } = self.locate(text);
        if source & TAG != SYMBOL {
            let Buffer { string, ascii_len } = &mut self.buffers[source as usize >> 3];
            *ascii_len +=
                string.as_bytes()[*ascii_len..].iter().take_while(|b| b.is_ascii()).count();
            if *ascii_len >= end as usize {
                return true;
            }
        }
        self.get(text).is_ascii()
    }

    pub fn char_count(&mut self, text: Word) -> usize {
        if self.is_ascii(text) { self.get(text).len() } else { self.get(text).chars().count() }
    }

    pub fn symbol(&mut self, string: &str) -> Word {
        let at = self.symbols.get_index_of(string).unwrap_or_else(|| {
            self.interned_bytes += string.len() + OVERHEAD_BYTES;
            self.symbols.insert_full(string.into()).0
        });
        (at as Word) << 3 | SYMBOL
    }

    pub fn intern(&mut self, text: Word) -> Outcome<Word> {
        if let Some(at) = self.symbols.get_index_of(self.get(text)) {
            return Ok((at as Word) << 3 | SYMBOL);
        }
        let string = self.get(text).to_owned();
        self.spend(string.len())?;
        Ok(self.symbol(&string))
    }

    #[inline]
    fn spend(&mut self, bytes: usize) -> Outcome<()> {
        self.bytes += bytes + OVERHEAD_BYTES;
        if self.bytes > MOST_BYTES { Err(Stop::Failed) } else { Ok(()) }
    }

    #[inline]
    fn handle(&mut self, slice: Slice, new_bytes: usize) -> Outcome<Word> {
        self.spend(new_bytes)?;
        self.slices.push(slice);
        Ok((self.slices.len() as Word - 1) << 4 | TEXT)
    }

    /// The part of `text` at these bytes.
    #[inline]
    pub fn slice(&mut self, text: Word, bytes: Range<usize>) -> Outcome<Word> {
        let Slice { source, start, .. } = self.locate(text);
        let (start, end) = (start + bytes.start as u32, start + bytes.end as u32);
        self.handle(Slice { source, start, end }, 0)
    }

    /// Makes a text of each piece of `text` between one `by` and the next, or else of each character.
    /// It gives the first, whose handle the others follow, and how many there are.
    pub fn split(&mut self, text: Word, by: Option<Word>) -> Outcome<(Word, usize)> {
        let (whole, by) = (self.locate(text), by.map(|by| self.locate(by)));
        let mut slices = std::mem::take(&mut self.slices);
        let first = slices.len();
        let view =
            |slice: Slice| &self.source(slice.source)[slice.start as usize..slice.end as usize];
        let (string, by) = (view(whole), by.map_or("", view));
        let piece = |bytes: Range<usize>| Slice {
            start: whole.start + bytes.start as u32,
            end: whole.start + bytes.end as u32,
            ..whole
        };
        if let Some(lead) = by.bytes().next() {
            let mut start = 0;
            for at in memchr::memchr_iter(lead, string.as_bytes()) {
                if at >= start
                    && string.as_bytes()[at..].iter().copied().take(by.len()).eq(by.bytes())
                {
                    slices.push(piece(start..at));
                    start = at + by.len();
                }
            }
            slices.push(piece(start..string.len()));
        } else {
            slices.extend(string.char_indices().map(|(at, it)| piece(at..at + it.len_utf8())));
        }
        let len = slices.len() - first;
        self.slices = slices;
        self.spend(len * size_of::<Slice>()).map(|()| ((first as Word) << 4 | TEXT, len))
    }

    /// The characters of `text` at `positions`, which must be in range.
    pub fn characters(&mut self, text: Word, positions: Range<usize>) -> Outcome<Word> {
        if self.is_ascii(text) {
            return self.slice(text, positions);
        }
        let string = self.get(text);
        let byte = |at| string.char_indices().nth(at).map_or(string.len(), |(byte, _)| byte);
        self.slice(text, byte(positions.start)..byte(positions.end))
    }

    pub fn writer(&mut self) -> Writer {
        let buffer = self.buffers_in_use;
        self.buffers_in_use += 1;
        if buffer == self.buffers.len() {
            self.buffers.push(Buffer::default());
        }
        let mut string = std::mem::take(&mut self.buffers[buffer]).string;
        string.clear();
        Writer { string, buffer, start: 0, old_len: 0 }
    }

    /// A writer that goes on from the end of `text`, if that is the end of a buffer.
    pub fn writer_after(&mut self, text: Word) -> Option<Writer> {
        let Slice { source, start, end } = self.locate(text);
        if source & TAG == SYMBOL || self.source(source).len() != end as usize {
            return None;
        }
        let buffer = source as usize >> 3;
        let string = std::mem::take(&mut self.buffers[buffer].string);
        Some(Writer { string, buffer, start: start as usize, old_len: end as usize })
    }

    #[inline]
    pub fn write(&self, writer: &mut Writer, text: Word) -> Outcome<()> {
        match self.slices.get(text as usize >> 4).filter(|_| text & TAG != SYMBOL) {
            Some(own) if own.source == (writer.buffer as Word) << 3 => {
                writer.string.extend_from_within(own.start as usize..own.end as usize);
            }
            _ => writer.string.push_str(self.get(text)),
        }
        if writer.string.len() > MOST_BYTES { Err(Stop::Failed) } else { Ok(()) }
    }

    pub fn finish(&mut self, writer: Writer) -> Outcome<Word> {
        let Writer { string, buffer, start, old_len } = writer;
        let end = string.len();
        self.buffers[buffer].string = string;
        let slice = Slice { source: (buffer as Word) << 3, start: start as u32, end: end as u32 };
        self.handle(slice, end - old_len)
    }

    pub fn computed(&mut self, string: &str) -> Outcome<Word> {
        let mut writer = self.writer();
        writer.string.push_str(string);
        self.finish(writer)
    }
}
