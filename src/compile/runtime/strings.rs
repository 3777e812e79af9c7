//! Joining, searching and splitting text.

use super::heap::Heap;
use super::text::{Run, Texts};
use super::{Outcome, Runtime, Stop};
use crate::compile::word::*;
use crate::value::ops;

/// Comparing at each place where the first byte is could be slow for anything longer than this.
const MOST_SOUGHT_BYTES: usize = 64;

impl Runtime<'_> {
    pub(super) fn join_arguments(&mut self, terms: usize) -> Outcome<Word> {
        self.join(terms, Self::argument)
    }

    /// What `+` makes of so many terms, of which the first is a text or a number.
    #[inline(always)]
    pub(super) fn join(
        &mut self,
        terms: usize,
        term: impl Fn(&Self, usize) -> Word,
    ) -> Outcome<Word> {
        let (first, mut run) = (term(self, 0), self.heap.texts.start());
        let is_growing = Texts::is_growing(first);
        for at in usize::from(is_growing)..terms {
            self.write(&mut run, term(self, at))?;
        }
        if is_growing { self.heap.texts.extend(first, run) } else { Ok(run.word()) }
    }

    #[inline(always)]
    fn write(&mut self, run: &mut Run, word: Word) -> Outcome<()> {
        match as_int(word) {
            Some(n) => self.heap.texts.write_int(run, n),
            None if is_text(word) => self.heap.texts.write(run, word),
            None => self.write_other(run, word),
        }
    }

    fn write_other(&mut self, run: &mut Run, word: Word) -> Outcome<()> {
        if word & TAG == ARRAY && self.heap.has_only_ints(word) {
            self.heap.texts.write_str(run, "[")?;
            for at in 0..self.heap.len(word) {
                let n = self.heap.item(word, at) as i64 >> 3;
                self.heap.texts.write_str(run, if at > 0 { "," } else { "" })?;
                self.heap.texts.write_int(run, n)?;
            }
            return self.heap.texts.write_str(run, "]");
        }
        let mut string = String::new();
        ops::append_operand(&self.export(word)?, &mut string)?;
        self.heap.texts.write_str(run, &string)
    }

    /// `join(array, between)`
    pub(super) fn join_items(&mut self, array: Word, between: Word) -> Outcome<Word> {
        let mut run = self.heap.texts.start();
        for at in 0..self.heap.len(array) {
            if at > 0 {
                self.heap.texts.write(&mut run, between)?;
            }
            self.write(&mut run, self.heap.item(array, at))?;
        }
        Ok(run.word())
    }
}

/// Visits each place where `sought` starts, which is not empty. It looks at a word at a time.
#[inline(always)]
fn each_place(sought: &[u8], bytes: &[u8], mut visit: impl FnMut(usize)) -> Outcome<()> {
    const LOW_BITS: u64 = u64::MAX / 255 * 127;
    let (first, rest) = sought
        .split_first()
        .filter(|_| sought.len() <= MOST_SOUGHT_BYTES)
        .ok_or(Stop::Unhandled)?;
    let mut check = |at: usize| {
        let is_same = |after: &[u8]| after.iter().zip(rest).all(|(a, b)| a == b);
        if rest.is_empty() || bytes.get(at + 1..at + sought.len()).is_some_and(is_same) {
            visit(at);
        }
    };
    let (mut at, firsts) = (0, u64::from_le_bytes([*first; 8]));
    let mut look = |word: u64, at: usize| {
        let mut found = !(((word & LOW_BITS) + LOW_BITS) | word | LOW_BITS);
        while found != 0 {
            check(at + found.trailing_zeros() as usize / 8);
            found &= found - 1;
        }
    };
    let (words, last) = bytes.as_chunks();
    for word in words {
        look(u64::from_le_bytes(*word) ^ firsts, at);
        at += 8;
    }
    look(last.iter().rfold(u64::MAX, |word, byte| word << 8 | u64::from(byte ^ first)), at);
    Ok(())
}

impl Heap {
    pub(super) fn has_part(&self, text: Word, part: Word) -> Outcome<bool> {
        let mut is_found = false;
        each_place(self.texts.bytes(part), self.texts.bytes(text), |_| is_found = true)?;
        Ok(is_found)
    }

    /// The pieces of `text` between one text and the next, or else its characters.
    pub(super) fn split(&mut self, text: Word, by: Option<Word>) -> Outcome<Word> {
        let whole = self.texts.run(text, 0..self.texts.bytes(text).len())?;
        let (bytes, by) = (self.texts.bytes(text), by.map_or(&[][..], |by| self.texts.bytes(by)));
        // The pieces are written where the array is about to be made.
        let [first, end] = [self.get(TOP) + 24, self.get(END)].map(|it| self.base.slot(it, 0));
        let (slots, mut len, mut start) = (self.words.get_mut(first..end).ok_or(Stop::Full)?, 0, 0);
        let mut cut = |at: usize, gap: usize| {
            if at >= start {
                if let Some(slot) = slots.get_mut(len) {
                    *slot = whole.part(start..at).word();
                }
                (len, start) = (len + 1, at + gap);
            }
        };
        if by.is_empty() {
            (1..bytes.len()).filter(|at| bytes[*at] & 0xc0 != 0x80).for_each(|at| cut(at, 0));
        } else {
            each_place(by, bytes, |at| cut(at, by.len()))?;
        }
        if !by.is_empty() || !bytes.is_empty() {
            cut(bytes.len(), 0);
        }
        let pieces = self.array(len)?;
        self.set_len(pieces, len);
        Ok(pieces)
    }

    /// `number` of a text that is only a few digits.
    pub(super) fn read_digits(&self, text: Word) -> Outcome<Word> {
        let digits = Some(self.texts.bytes(text)).filter(|digits| (1..16).contains(&digits.len()));
        let add =
            |n: i64, digit: &u8| digit.is_ascii_digit().then(|| 10 * n + i64::from(digit - b'0'));
        digits.and_then(|digits| digits.iter().try_fold(0, add)).map(int).ok_or(Stop::Unhandled)
    }

    pub(super) fn trim(&mut self, text: Word) -> Outcome<Word> {
        let bytes = self.texts.bytes(text);
        let is_kept = |byte: &u8| !matches!(byte, b' ' | b'\t'..=b'\r');
        let start = bytes.iter().position(is_kept).unwrap_or(0);
        let kept = start..bytes.iter().rposition(is_kept).map_or(0, |last| last + 1);
        // There are other spaces beyond ASCII.
        if !kept.is_empty() && ![bytes[kept.start], bytes[kept.end - 1]].is_ascii() {
            let string = self.texts.get(text);
            let start = string.len() - string.trim_start().len();
            return self.texts.run(text, start..start + string.trim().len()).map(Run::word);
        }
        self.texts.run(text, kept).map(Run::word)
    }
}
