//! Sets of lanes, a bit for each. A mask knows its count, so the common questions cost nothing.

use super::{BLOCK, Column, width_for};

#[derive(Clone)]
pub struct Mask {
    words: Column<u64>,
    count: usize,
}

impl Mask {
    pub(super) fn new(words: Column<u64>, count: usize) -> Self {
        Self { words, count }
    }

    /// The first `count` of `width` lanes.
    pub fn first(count: usize, width: usize) -> Self {
        let word = |at: usize| match count.saturating_sub(at * BLOCK) {
            BLOCK.. => u64::MAX,
            left => (1 << left) - 1,
        };
        Self { words: Column::from_fn(width / BLOCK, word), count }
    }

    pub fn filled(truth: bool, width: usize) -> Self {
        Self::first(if truth { width } else { 0 }, width)
    }

    pub fn from_fn(width: usize, mut has: impl FnMut(usize) -> bool) -> Self {
        let word = |at| (0..BLOCK).map(|bit| u64::from(has(at * BLOCK + bit)) << bit).sum();
        let words: Column<u64> = Column::from_fn(width / BLOCK, word);
        Self { count: words.iter().map(|word| word.count_ones() as usize).sum(), words }
    }

    /// All of its lanes, or none.
    pub fn only_if(&self, truth: bool) -> Self {
        if truth { self.clone() } else { Self::filled(false, self.width()) }
    }

    /// Those of its lanes that pass `test`.
    pub fn filter(&self, mut test: impl FnMut(usize) -> bool) -> Self {
        Self::from_fn(self.width(), |lane| self.has(lane) && test(lane))
    }

    /// Its lanes once they have been moved to the front of the narrowest width.
    pub fn packed(&self) -> Self {
        Self::first(self.count, width_for(self.count))
    }

    #[inline(always)]
    pub(super) fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.words.len() * BLOCK
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn has(&self, lane: usize) -> bool {
        self.words[lane / BLOCK] >> (lane % BLOCK) & 1 == 1
    }

    /// Its lanes, lowest first.
    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        self.words.iter().enumerate().flat_map(|(at, &word)| {
            let nonzero = |rest: u64| (rest != 0).then_some(rest);
            std::iter::successors(nonzero(word), move |rest| nonzero(rest & (rest - 1)))
                .map(move |rest| at * BLOCK + rest.trailing_zeros() as usize)
        })
    }

    pub fn ptr_eq(&self, other: &Self) -> bool {
        self.words.ptr_eq(&other.words)
    }

    /// Whether it has every lane of `other`.
    #[inline]
    pub fn covers(&self, other: &Self) -> bool {
        let missing = |missing, (mine, theirs): (&u64, &u64)| missing | (theirs & !mine);
        self.ptr_eq(other)
            || self.count >= other.count
                && (self.count == self.width()
                    || self.words.iter().zip(other.words()).fold(0, missing) == 0)
    }

    pub fn and(&self, other: &Self) -> Self {
        if other.covers(self) { self.clone() } else { self.combine(other, other, |a, b, _| a & b) }
    }

    pub fn and_not(&self, other: &Self) -> Self {
        if other.is_empty() { self.clone() } else { self.combine(other, other, |a, b, _| a & !b) }
    }

    pub fn or(&self, other: &Self) -> Self {
        if self.covers(other) { self.clone() } else { self.combine(other, other, |a, b, _| a | b) }
    }

    /// The lanes that are in both or in neither.
    pub fn agrees(&self, other: &Self) -> Self {
        self.combine(other, other, |a, b, _| !(a ^ b))
    }

    /// `inside` in its own lanes, and `outside` in the rest.
    pub fn select(&self, inside: &Self, outside: &Self) -> Self {
        self.combine(inside, outside, |mask, inside, outside| mask & inside | !mask & outside)
    }

    #[inline(always)]
    fn combine(&self, second: &Self, third: &Self, bits: impl Fn(u64, u64, u64) -> u64) -> Self {
        let mut words = Column::scratch(self.words.len());
        let (out, sources) = (words.cells_mut(), [self.words(), second.words(), third.words()]);
        let count = vectorised!(_ => combine_words(out, sources[0], sources[1], sources[2], &bits));
        Self { words, count }
    }
}

/// Gives the number of bits in `out`.
#[inline(always)]
fn combine_words(
    out: &mut [u64],
    a: &[u64],
    b: &[u64],
    c: &[u64],
    bits: &impl Fn(u64, u64, u64) -> u64,
) -> usize {
    let mut count = 0;
    for (((out, &a), &b), &c) in out.iter_mut().zip(a).zip(b).zip(c) {
        *out = bits(a, b, c);
        count += out.count_ones() as usize;
    }
    count
}
