//! Numbers as floats of a size below 2^53.
//!
//! There the language makes no difference between a whole number and the float that equals it, so
//! one column serves for floats, for whole numbers too large for 32 bits, and for a mix of the two.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i32x16, i64x8};

use super::cells::{load, store, zip_with};
use super::{BLOCK, Cells, Column, Ints, Mask, Pairing, Test};
use crate::value::number::EXACT_FLOAT_LIMIT;

pub type Reals = Cells<f64>;

/// The functions of one float that vector instructions give exactly.
#[derive(Clone, Copy)]
pub enum RealFunction {
    Abs,
    Floor,
    Ceil,
    Sqrt,
}

const LIMIT: f64 = EXACT_FLOAT_LIMIT as f64;

impl Reals {
    /// Whether a column may hold `x`.
    pub fn admits(x: f64) -> bool {
        x.abs() < LIMIT
    }

    pub fn from_ints(ints: &Ints) -> Self {
        let Cells::Each(cells) = &ints.cells else { return Self::Same(ints.cells.at(0).into()) };
        let mut column = Column::scratch(cells.len());
        let out = column.cells_mut();
        vectorised!(_ => {
            for (out, &cell) in out.iter_mut().zip(&**cells) {
                *out = f64::from(cell);
            }
        });
        Self::Each(column)
    }

    /// The same numbers in 32 bits, if in `lanes` they fit. They must be whole.
    pub fn to_ints(&self, lanes: &Mask) -> Option<Ints> {
        let (low, high) = self.extremes(lanes, (-LIMIT, LIMIT));
        let (low, high) = (i32::try_from(low as i64).ok()?, i32::try_from(high as i64).ok()?);
        let mut column = Column::scratch(lanes.width());
        let out = column.cells_mut().as_chunks_mut::<BLOCK>().0;
        vectorised!(simd => truncate(simd, self, out));
        Some(Ints::new(Cells::Each(column), low, high))
    }

    pub fn are_whole(&self, lanes: &Mask) -> bool {
        let floors = self.map(RealFunction::Floor, lanes.width());
        self.test(Test::Equal, &floors, lanes).covers(lanes)
    }

    /// Itself, unless one of `lanes` holds a number that is too large, or no number.
    pub fn checked(self, lanes: &Mask) -> Option<Self> {
        let Self::Each(cells) = &self else { return Self::admits(self.at(0)).then_some(self) };
        vectorised!(simd => all_admitted(simd, cells, lanes.words())).then_some(self)
    }

    pub fn pair_checked(&self, pairing: Pairing, other: &Self, lanes: &Mask) -> Option<Self> {
        match (pairing, self, other) {
            (Pairing::Add, Self::Same(a), Self::Same(b)) => Self::Same(a + b),
            _ => self.pair(pairing, other, lanes.width()),
        }
        .checked(lanes)
    }

    pub fn divide(&self, divisor: &Self, lanes: &Mask) -> Option<Self> {
        let mut column = Column::scratch(lanes.width());
        let out = column.cells_mut();
        vectorised!(simd => zip_with!(simd, (self, divisor), out, |a, b| a / b));
        Self::Each(column).checked(lanes)
    }

    pub fn map(&self, function: RealFunction, width: usize) -> Self {
        let mut column = Column::scratch(width);
        let (pair, out) = ((self, self), column.cells_mut());
        vectorised!(simd => match function {
            RealFunction::Abs => zip_with!(simd, pair, out, |x, _| x.abs()),
            RealFunction::Floor => zip_with!(simd, pair, out, |x, _| x.floor()),
            RealFunction::Ceil => zip_with!(simd, pair, out, |x, _| x.ceil()),
            RealFunction::Sqrt => zip_with!(simd, pair, out, |x, _| x.sqrt()),
        });
        Self::Each(column)
    }

    /// A function that has no vector instruction, computed only for `lanes`.
    pub fn from_fn(lanes: &Mask, mut cell: impl FnMut(usize) -> f64) -> Option<Self> {
        let mut column = Column::scratch(lanes.width());
        let out = column.cells_mut();
        lanes.iter().for_each(|lane| out[lane] = cell(lane));
        Self::Each(column).checked(lanes)
    }
}

#[inline(always)]
fn truncate<S: Simd>(simd: S, reals: &Reals, out: &mut [[i32; BLOCK]]) {
    // Adding this leaves a small whole number in the low bits, which needs no conversion.
    const SHIFT: f64 = (3u64 << 51) as f64;
    let room = &mut None;
    let blocks = reals.blocks(room);
    for (block, out) in out.iter_mut().enumerate() {
        for nth in 0..BLOCK / i32x16::<S>::LEN {
            let first: i64x8<S> = (load(simd, blocks.at(block), 2 * nth) + SHIFT).bitcast();
            let second: i64x8<S> = (load(simd, blocks.at(block), 2 * nth + 1) + SHIFT).bitcast();
            store::<S, i32>(simd.narrow_i64x8(first, second), out, nth);
        }
    }
}

#[inline(always)]
fn all_admitted<S: Simd>(simd: S, cells: &[f64], words: &[u64]) -> bool {
    let (len, mut refused) = (f64x8::<S>::LEN, 0);
    for (block, &word) in cells.as_chunks::<BLOCK>().0.iter().zip(words) {
        let mut admitted = 0;
        for nth in 0..BLOCK / len {
            admitted |= load(simd, block, nth).abs().simd_lt(LIMIT).to_bitmask() << (nth * len);
        }
        refused |= word & !admitted;
    }
    refused == 0
}
