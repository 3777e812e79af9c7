//! A generator for each lane: the xoshiro256++ of [`crate::chance::Stream`], word for word.
//!
//! A lane that is not drawing keeps its state, so its draws are those of its trial run alone.

use std::ops::{Add, BitOr, BitXor, Shl, Shr};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u32x16, u64x8};

use super::cells::{load, load_mask, store};
use super::{BLOCK, Cells, Column, Ints, Mask, Reals};
use crate::chance::Key;

/// The lanes of one vector of state. More would not fit in the registers of AVX2.
const GROUP: usize = 8;

/// The rolls that are made while a group's state stays in registers.
const ROLLS_AT_ONCE: usize = 8;

pub struct Streams([Column<u64>; 4]);

/// Advances a generator, or a vector of them, and gives its next word.
#[inline(always)]
fn next_word<W>([a, b, c, d]: &mut [W; 4], add: impl Fn(W, W) -> W) -> W
where
    W: Copy + BitXor<Output = W> + BitOr<Output = W> + Shl<u32, Output = W> + Shr<u32, Output = W>,
{
    let sum = add(*a, *d);
    let (word, shifted) = (add(sum << 23 | sum >> 41, *a), *b << 17);
    (*c, *d) = (*c ^ *a, *d ^ *b);
    (*a, *b) = (*a ^ *d, *b ^ *c);
    (*c, *d) = (*c ^ shifted, *d << 45 | *d >> 19);
    word
}

impl Streams {
    /// The streams of `width` trials from `first` on.
    pub fn new(key: Key, first: u64, width: usize) -> Self {
        let mut streams = Self(std::array::from_fn(|_| Column::scratch(width)));
        for (nth, words) in (0..).zip(streams.state_mut()) {
            vectorised!(_ => for (lane, word) in words.iter_mut().enumerate() {
                *word = key.trial_word(first + lane as u64, nth);
            });
        }
        streams
    }

    fn state_mut(&mut self) -> [&mut [u64]; 4] {
        self.0.each_mut().map(Column::cells_mut)
    }

    pub fn pack(&self, lanes: &Mask) -> Self {
        Self(self.0.each_ref().map(|words| words.pack(lanes)))
    }

    pub fn unpack_into(&self, lanes: &Mask, out: &mut Self) {
        self.0.iter().zip(&mut out.0).for_each(|(words, out)| words.unpack_into(lanes, out));
    }

    /// So many `rolls` in turn, each `start` plus the total of so many `draws` from `0..count`.
    /// `count` must be positive, and the result is `None` if a total might not fit.
    pub fn totals(
        &mut self,
        rolls: usize,
        (start, draws): (i32, i32),
        count: &Ints,
        lanes: &Mask,
    ) -> Option<impl Iterator<Item = Ints> + use<>> {
        let high = start.checked_add(draws.checked_mul(count.high - 1)?)?;
        let mut columns: Vec<_> = (0..rolls).map(|_| Column::scratch(lanes.width())).collect();
        let mut outs: Vec<_> = columns.iter_mut().map(Column::cells_mut).collect();
        let (roll, mut state) = (Roll { start, draws, count: &count.cells }, self.state_mut());
        for outs in outs.chunks_mut(ROLLS_AT_ONCE) {
            let mut doubtful = Vec::new();
            vectorised!(simd => roll.in_groups(simd, &mut state, lanes.words(), outs, &mut doubtful));
            let redone = doubtful.into_iter().flat_map(|group| group * GROUP..(group + 1) * GROUP);
            for lane in redone.filter(|lane| lanes.has(*lane)) {
                outs.iter_mut().for_each(|out| out[lane] = roll.alone(&mut state, lane));
            }
        }
        Some(columns.into_iter().map(move |column| Ints::new(Cells::Each(column), start, high)))
    }

    /// A float from 0 up to but not including 1.
    pub fn unit(&mut self, lanes: &Mask) -> Reals {
        let mut column = Column::scratch(lanes.width());
        let (out, mut state) = (column.cells_mut(), self.state_mut());
        vectorised!(simd => units(simd, &mut state, lanes.words(), out));
        Reals::Each(column)
    }
}

struct Roll<'a> {
    start: i32,
    draws: i32,
    count: &'a Cells<i32>,
}

impl Roll<'_> {
    /// Lemire's method without its retry. A group in which a draw might need one is left as it was,
    /// and listed as `doubtful`.
    #[inline(always)]
    fn in_groups<S: Simd>(
        &self,
        simd: S,
        state: &mut [&mut [u64]; 4],
        words: &[u64],
        outs: &mut [&mut [i32]],
        doubtful: &mut Vec<usize>,
    ) {
        let room = &mut None;
        let counts = self.count.blocks(room);
        for (block, &word) in words.iter().enumerate().filter(|(_, word)| **word != 0) {
            let (counts, state) = (counts.at(block), &mut block_of(state, block));
            for (nth, counts) in counts.as_chunks::<GROUP>().0.iter().enumerate() {
                let (group, bits) = (block * BLOCK / GROUP + nth, word >> (nth * GROUP));
                let count = u64x8::from_fn(simd, |lane| u64::from(counts[lane] as u32));
                let mut own = load_state(simd, state, nth);
                // Its low halves are the least fractions.
                let mut least = u32x16::splat(simd, u32::MAX);
                for out in outs.iter_mut() {
                    let mut total = u64x8::splat(simd, self.start as u64);
                    for _ in 0..self.draws {
                        let product = (next_word(&mut own, u64x8::add) >> 32) * count;
                        total += product >> 32;
                        least = least.min(product.bitcast::<u32x16<S>>());
                    }
                    out.as_chunks_mut::<GROUP>().0[group] =
                        std::array::from_fn(|lane| total[lane] as i32);
                }
                let is_low = least.simd_lt(count.bitcast::<u32x16<S>>());
                if is_low.any_true() {
                    std::hint::cold_path();
                    let halves = is_low.to_bitmask();
                    if (0..GROUP).any(|lane| bits >> lane & halves >> (2 * lane) & 1 == 1) {
                        doubtful.push(group);
                        continue;
                    }
                }
                store_state(simd, own, word, state, nth);
            }
        }
    }

    fn alone(&self, state: &mut [&mut [u64]; 4], lane: usize) -> i32 {
        let mut own = state.each_ref().map(|words| words[lane]);
        let count = self.count.at(lane) as u32;
        let products = std::iter::repeat_with(|| {
            (next_word(&mut own, u64::wrapping_add) >> 32) * u64::from(count)
        });
        let fair = products.filter(|&product| product as u32 >= count.wrapping_neg() % count);
        let total: u64 = fair.take(self.draws as usize).map(|product| product >> 32).sum();
        state.iter_mut().zip(own).for_each(|(words, word)| words[lane] = word);
        self.start + total as i32
    }
}

#[inline(always)]
fn units<S: Simd>(simd: S, state: &mut [&mut [u64]; 4], words: &[u64], out: &mut [f64]) {
    let len = f64x8::<S>::LEN;
    for (block, (out, &word)) in out.as_chunks_mut::<BLOCK>().0.iter_mut().zip(words).enumerate() {
        let state = &mut block_of(state, block);
        for nth in 0..BLOCK / len {
            let mut own = load_state(simd, state, nth);
            let top: f64x8<S> = (next_word(&mut own, u64x8::add) >> 11).to_float();
            store::<S, f64>(top * (1.0 / (1u64 << 53) as f64), out, nth);
            store_state(simd, own, word, state, nth);
        }
    }
}

/// The four words of state of the lanes of one block.
type BlockState<'a> = [&'a mut [u64; BLOCK]; 4];

#[inline(always)]
fn block_of<'a>([a, b, c, d]: &'a mut [&mut [u64]; 4], block: usize) -> BlockState<'a> {
    let part = |words: &'a mut [u64]| &mut words.as_chunks_mut().0[block];
    [part(a), part(b), part(c), part(d)]
}

#[inline(always)]
fn load_state<S: Simd>(simd: S, [a, b, c, d]: &BlockState, nth: usize) -> [u64x8<S>; 4] {
    [load(simd, *a, nth), load(simd, *b, nth), load(simd, *c, nth), load(simd, *d, nth)]
}

/// Stores `new` as the `nth` vector of a block, in the lanes of the block's `word`.
#[inline(always)]
fn store_state<S: Simd>(
    simd: S,
    new: [u64x8<S>; 4],
    word: u64,
    state: &mut BlockState,
    nth: usize,
) {
    if word == u64::MAX {
        for part in 0..new.len() {
            store::<S, u64>(new[part], state[part], nth);
        }
        return;
    }
    let drew = load_mask::<S, u64>(simd, word, nth);
    for part in 0..new.len() {
        let old = load(simd, state[part], nth);
        store::<S, u64>(drew.select(new[part], old), state[part], nth);
    }
}
