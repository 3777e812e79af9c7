//! Texts, which live beside the flat memory: symbols, and runs of bytes in an arena of their own.
//!
//! The word of a computed text says where its bytes are, so a part of one costs nothing. Adding to a
//! text that has free bytes after it fills those, and leaves the old text as it was. So a log is built
//! in linear time, whoever else holds it.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Outcome, Stop};
use crate::compile::word::{SYMBOL, TAG, TEXT, Word};

/// A trial that computes more text than this goes to the evaluator, which frees it as it goes.
const MOST_BYTES: usize = 128 << 20;

/// Symbols outlast a trial. Past this many bytes of new ones, the heap is due to be made afresh.
const MOST_INTERNED_BYTES: usize = 8 << 20;

/// What a symbol costs beyond its characters.
const OVERHEAD_BYTES: usize = 64;

/// A text this long that is added to gets as many free bytes again.
const GROWING_BYTES: usize = 64;

/// It is in no text, since UTF-8 never uses it.
const FREE: u8 = 0xff;

#[derive(Default)]
pub struct Texts {
    /// With whether each is ASCII.
    symbols: IndexMap<Arc<[u8]>, bool, foldhash::fast::FixedState>,
    /// The symbols that short computed texts have turned out to be, by their bytes as one word.
    short: foldhash::HashMap<u64, Word>,
    interned_bytes: usize,
    longest_symbol: usize,
    arena: Vec<u8>,
}

/// Some bytes of the arena. It fits in a word.
#[derive(Clone, Copy)]
pub struct Run {
    start: usize,
    len: usize,
    /// If so, each character is one byte. If not, that may still be so.
    is_ascii: bool,
}

impl Run {
    #[inline(always)]
    fn of(text: Word) -> Self {
        let start = (text >> 8 & 0xfff_ffff) as usize;
        Self { start, len: (text >> 36) as usize, is_ascii: text & 16 != 0 }
    }

    #[inline(always)]
    pub fn word(self) -> Word {
        (self.len as Word) << 36 | (self.start as Word) << 8 | Word::from(self.is_ascii) << 4 | TEXT
    }

    #[inline(always)]
    pub fn part(self, bytes: Range<usize>) -> Self {
        Self { start: self.start + bytes.start, len: bytes.end - bytes.start, ..self }
    }

    #[inline(always)]
    fn bytes(self) -> Range<usize> {
        self.start..self.start + self.len
    }
}

impl Texts {
    pub fn new(symbols: &[Arc<[u8]>]) -> Self {
        let symbols = symbols.iter().map(|symbol| (symbol.clone(), symbol.is_ascii())).collect();
        Self { symbols, ..Self::default() }
    }

    pub fn symbols(&self) -> impl Iterator<Item = &Arc<[u8]>> {
        self.symbols.keys()
    }

    /// The bytes in the longest that has been interned here.
    pub fn longest_symbol(&self) -> usize {
        self.longest_symbol
    }

    pub fn is_crowded(&self) -> bool {
        self.interned_bytes > MOST_INTERNED_BYTES
    }

    pub fn reset(&mut self) {
        self.arena.clear();
        self.arena.shrink_to(MOST_BYTES / 32);
    }

    #[inline(always)]
    pub fn bytes(&self, text: Word) -> &[u8] {
        match self.symbols.get_index(text as usize >> 3).filter(|_| text & TAG == SYMBOL) {
            Some((symbol, _)) => symbol,
            None => &self.arena[Run::of(text).bytes()],
        }
    }

    /// It takes as long as the text is.
    pub fn get(&self, text: Word) -> &str {
        str::from_utf8(self.bytes(text)).expect("a text is cut only between characters")
    }

    #[inline(always)]
    fn is_ascii(&self, text: Word) -> bool {
        if text & TAG == SYMBOL { self.symbols[text as usize >> 3] } else { Run::of(text).is_ascii }
    }

    /// Where each character starts.
    fn starts(&self, text: Word) -> impl Iterator<Item = usize> {
        let is_first = |(_, byte): &(usize, &u8)| **byte & 0xc0 != 0x80;
        self.bytes(text).iter().enumerate().filter(is_first).map(|(at, _)| at)
    }

    pub fn char_count(&self, text: Word) -> usize {
        if self.is_ascii(text) { self.bytes(text).len() } else { self.starts(text).count() }
    }

    pub fn symbol(&mut self, bytes: &[u8]) -> Word {
        let at = self.symbols.get_index_of(bytes).unwrap_or_else(|| {
            self.interned_bytes += bytes.len() + OVERHEAD_BYTES;
            self.longest_symbol = self.longest_symbol.max(bytes.len());
            self.symbols.insert_full(bytes.into(), bytes.is_ascii()).0
        });
        (at as Word) << 3 | SYMBOL
    }

    /// For a computed text.
    #[inline]
    pub fn intern(&mut self, text: Word) -> Outcome<Word> {
        let bytes = &self.arena[Run::of(text).bytes()];
        if bytes.len() > size_of::<u64>() {
            return self.look_up(text);
        }
        let packed = bytes
            .iter()
            .fold(u64::from_le_bytes([FREE; 8]), |packed, byte| packed << 8 | u64::from(*byte));
        if let Some(symbol) = self.short.get(&packed) {
            return Ok(*symbol);
        }
        self.look_up(text).inspect(|symbol| _ = self.short.insert(packed, *symbol))
    }

    fn look_up(&mut self, text: Word) -> Outcome<Word> {
        match self.symbols.get_index_of(&self.arena[Run::of(text).bytes()]) {
            Some(at) => Ok((at as Word) << 3 | SYMBOL),
            None if self.interned_bytes > MOST_BYTES => Err(Stop::Failed),
            None => Ok(self.symbol(&Vec::from(self.bytes(text)))),
        }
    }

    /// Where these bytes of `text` are in the arena, to which those of a symbol are first copied.
    #[inline]
    pub fn run(&mut self, text: Word, bytes: Range<usize>) -> Outcome<Run> {
        let Some((symbol, is_ascii)) =
            self.symbols.get_index(text as usize >> 3).filter(|_| text & TAG == SYMBOL)
        else {
            return Ok(Run::of(text).part(bytes));
        };
        let run = Run { start: self.arena.len(), len: bytes.len(), is_ascii: *is_ascii };
        self.arena.extend_from_slice(&symbol[bytes]);
        self.checked().map(|()| run)
    }

    #[inline(always)]
    fn checked(&self) -> Outcome<()> {
        if self.arena.len() > MOST_BYTES { Err(Stop::Failed) } else { Ok(()) }
    }

    /// The characters of `text` at `positions`, which must be in range.
    pub fn characters(&mut self, text: Word, mut positions: Range<usize>) -> Outcome<Word> {
        if !self.is_ascii(text) {
            let byte = |at| self.starts(text).nth(at).unwrap_or(self.bytes(text).len());
            positions = byte(positions.start)..byte(positions.end);
        }
        self.run(text, positions).map(Run::word)
    }

    /// An empty text at the end of the arena, to be written to.
    #[inline(always)]
    pub fn start(&self) -> Run {
        Run { start: self.arena.len(), len: 0, is_ascii: true }
    }

    #[inline(always)]
    pub fn write(&mut self, run: &mut Run, text: Word) -> Outcome<()> {
        match self.symbols.get_index(text as usize >> 3).filter(|_| text & TAG == SYMBOL) {
            Some((symbol, _)) if let [byte] = symbol[..] => self.arena.push(byte),
            Some((symbol, _)) => self.arena.extend_from_slice(symbol),
            None => self.arena.extend_from_within(Run::of(text).bytes()),
        }
        (run.len, run.is_ascii) =
            (self.arena.len() - run.start, run.is_ascii & self.is_ascii(text));
        self.checked()
    }

    #[inline(always)]
    pub fn write_int(&mut self, run: &mut Run, n: i64) -> Outcome<()> {
        let size = n.unsigned_abs();
        if size >= 100 {
            return self.write_str(run, itoa::Buffer::new().format(n));
        }
        // Most numbers in a game are this short. How short cannot be predicted, so nothing branches.
        let digits = [b'0' + size as u8 / 10, b'0' + size as u8 % 10];
        let digits = u32::from(u16::from_le_bytes(digits) >> if size < 10 { 8 } else { 0 });
        let bytes = if n < 0 { digits << 8 | u32::from(b'-') } else { digits };
        self.arena.extend_from_slice(&bytes.to_le_bytes());
        run.len += 1 + usize::from(size >= 10) + usize::from(n < 0);
        self.arena.truncate(run.bytes().end);
        self.checked()
    }

    pub fn write_str(&mut self, run: &mut Run, string: &str) -> Outcome<()> {
        self.arena.extend_from_slice(string.as_bytes());
        (run.len, run.is_ascii) = (run.len + string.len(), run.is_ascii & string.is_ascii());
        self.checked()
    }

    /// Whether `text` is long enough to be added to where it lies.
    #[inline(always)]
    pub fn is_growing(text: Word) -> bool {
        text & 15 == TEXT && Run::of(text).len >= GROWING_BYTES
    }

    /// A text that is growing, followed by what has just been written.
    pub fn extend(&mut self, text: Word, more: Run) -> Outcome<Word> {
        let old = Run::of(text);
        let (end, len) = (old.bytes().end, old.len + more.len);
        let mut run = Run { start: old.start, len, is_ascii: old.is_ascii & more.is_ascii };
        let after = self.arena.get(end..end + more.len).filter(|_| end < more.start);
        if after.is_some_and(|after| after.iter().fold(FREE, |all, byte| all & byte) == FREE) {
            self.arena.copy_within(more.bytes(), end);
            self.arena.truncate(more.start);
        } else if end != more.start {
            run.start = self.arena.len();
            self.arena.extend_from_within(old.bytes());
            self.arena.extend_from_within(more.bytes());
            self.arena.resize(run.start + 2 * len, FREE);
        }
        self.checked().map(|()| run.word())
    }

    pub fn computed(&mut self, string: &str) -> Outcome<Word> {
        let mut run = self.start();
        self.write_str(&mut run, string).map(|()| run.word())
    }
}
