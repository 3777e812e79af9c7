//! Sets of lanes, a bit for each. A mask knows its count, so the common questions cost nothing.

use super::{BLOCK, Column, width_for};

#[derive(Clone)]
pub struct Mask {
    words: Column<u64>,
    count: usize,
}

impl Mask {
    #[inline(always)]
    pub(super) fn from_words(words: Column<u64>) -> Self {
        let mut count = 0;
        for word in words.iter() {
            count += word.count_ones() as usize;
        }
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
        Self::from_words(Column::from_fn(width / BLOCK, word))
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

    /// Whether it has any lane of `other`.
    pub fn meets(&self, other: &Self) -> bool {
        self.words.iter().zip(other.words()).fold(0, |both, (a, b)| both | (a & b)) != 0
    }

    pub fn and(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    pub fn and_not(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    pub fn or(&self, other: &Self) -> Self {
        if self.count == self.width() { self.clone() } else { self.combine(other, |a, b| a | b) }
    }

    /// The lanes that are in both or in neither.
    pub fn agrees(&self, other: &Self) -> Self {
        self.combine(other, |a, b| !(a ^ b))
    }

    pub fn not(&self) -> Self {
        self.combine(self, |a, _| !a)
    }

    /// `inside` in its own lanes, and `outside` in the rest.
    pub fn select(&self, inside: &Self, outside: &Self) -> Self {
        self.and(inside).or(&outside.and_not(self))
    }

    #[inline(always)]
    fn combine(&self, other: &Self, bits: impl Fn(u64, u64) -> u64) -> Self {
        let mut words = Column::scratch(self.words.len());
        let (out, mine, theirs) = (words.cells_mut(), self.words(), other.words());
        let count = vectorised!(_ => {
            let mut count = 0;
            for ((out, &a), &b) in out.iter_mut().zip(mine).zip(theirs) {
                *out = bits(a, b);
                count += out.count_ones() as usize;
            }
            count
        });
        Self { words, count }
    }
}
