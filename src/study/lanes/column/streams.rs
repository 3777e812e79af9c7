//! A generator for each lane: the xoshiro256++ of [`crate::chance::Stream`], word for word.
//!
//! A lane that is not drawing keeps its state, so its draws are those of its trial run alone.

use std::ops::{Add, BitOr, BitXor, Shl, Shr};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i32x16, u32x16, u64x8};

use super::cells::{load, load_mask, store};
use super::{BLOCK, Cells, Column, Ints, Mask, Reals};
use crate::chance::Key;

/// The lanes of one vector of whole numbers, which is two vectors of state.
const GROUP: usize = 16;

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
        let [a, b, c, d] = streams.state_mut();
        vectorised!(_ => {
            let (a, b, c, d) = (&mut a[..width], &mut b[..width], &mut c[..width], &mut d[..width]);
            for lane in 0..width {
                [a[lane], b[lane], c[lane], d[lane]] = key.trial_state(first + lane as u64);
            }
        });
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

    /// `start` plus the total of so many `draws` from `0..count`. `count` must be positive, and the
    /// result is `None` if a total might not fit.
    pub fn total(&mut self, start: i32, draws: i32, count: &Ints, lanes: &Mask) -> Option<Ints> {
        let high = start.checked_add(draws.checked_mul(count.high - 1)?)?;
        let mut column = Column::scratch(lanes.width());
        let (out, mut state, mut doubtful) = (column.cells_mut(), self.state_mut(), Vec::new());
        let roll = Roll { start, draws, count: &count.cells };
        vectorised!(simd => roll.in_groups(simd, &mut state, lanes.words(), out, &mut doubtful));
        for lane in doubtful.into_iter().flat_map(|group| group * GROUP..(group + 1) * GROUP) {
            if lanes.has(lane) {
                out[lane] = roll.alone(&mut state, lane);
            }
        }
        Some(Ints::new(Cells::Each(column), start, high))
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
        out: &mut [i32],
        doubtful: &mut Vec<usize>,
    ) {
        let room = &mut None;
        let counts = self.count.blocks(room);
        for (block, (out, &word)) in
            out.as_chunks_mut::<BLOCK>().0.iter_mut().zip(words).enumerate()
        {
            let (counts, state) = (counts.at(block), &mut block_of(state, block));
            for group in 0..BLOCK / GROUP {
                let bits = u64::from((word >> (group * GROUP)) as u16);
                if bits == 0 {
                    continue;
                }
                let count: u32x16<S> = load(simd, counts, group).bitcast();
                let (front_count, back_count) = simd.widen_u32x16(count);
                let mut front = load_state(simd, state, 2 * group);
                let mut back = load_state(simd, state, 2 * group + 1);
                let mut total = i32x16::splat(simd, self.start);
                let mut least_fraction = u32x16::splat(simd, u32::MAX);
                for _ in 0..self.draws {
                    let first = (next_word(&mut front, u64x8::add) >> 32) * front_count;
                    let second = (next_word(&mut back, u64x8::add) >> 32) * back_count;
                    let (fraction, whole) =
                        first.bitcast::<u32x16<S>>().deinterleave(second.bitcast::<u32x16<S>>());
                    total += whole.bitcast::<i32x16<S>>();
                    least_fraction = least_fraction.min(fraction);
                }
                if least_fraction.simd_lt(count).to_bitmask() & bits != 0 {
                    std::hint::cold_path();
                    doubtful.push(block * BLOCK / GROUP + group);
                    continue;
                }
                store::<S, i32>(total, out, group);
                store_state(simd, front, bits, state, 2 * group);
                store_state(simd, back, bits >> (GROUP / 2), state, 2 * group + 1);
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
            store_state(simd, own, word >> (nth * len), state, nth);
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

/// Stores the lanes of `new` that are among the lowest `bits`.
#[inline(always)]
fn store_state<S: Simd>(
    simd: S,
    new: [u64x8<S>; 4],
    bits: u64,
    state: &mut BlockState,
    nth: usize,
) {
    let drew = load_mask::<S, u64>(simd, bits, 0);
    for part in 0..new.len() {
        let old = load(simd, state[part], nth);
        store::<S, u64>(drew.select(new[part], old), state[part], nth);
    }
}
