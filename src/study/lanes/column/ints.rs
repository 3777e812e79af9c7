//! Whole numbers in 32 bits, with bounds.
//!
//! The bounds hold in the lanes that a value was computed for. They follow it by interval
//! arithmetic, so no loop checks for overflow, and they are measured afresh when they grow too
//! loose to be of use.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::cells::{load, load_mask, store, zip_with};
use super::{BLOCK, Cells, Column, Mask, Pairing, Test};

/// The quotient of two whole numbers below this has the right floor in an `f32`.
const EXACT_QUOTIENTS: i32 = 1 << 23;

/// Bounds further apart than this are measured when two columns are merged.
const LOOSE_SPAN: usize = 1 << 20;

#[derive(Clone)]
pub struct Ints {
    pub cells: Cells<i32>,
    pub low: i32,
    pub high: i32,
}

impl From<i32> for Ints {
    fn from(n: i32) -> Self {
        Self { cells: Cells::Same(n), low: n, high: n }
    }
}

impl From<&Mask> for Ints {
    /// 1 in its lanes and 0 in the rest.
    fn from(mask: &Mask) -> Self {
        Self::select(mask, &1.into(), &0.into())
    }
}

impl Ints {
    pub fn new(cells: Cells<i32>, low: i32, high: i32) -> Self {
        if low >= high { low.into() } else { Self { cells, low, high } }
    }

    /// A column whose bounds are measured in `lanes`.
    pub fn measure(column: Column<i32>, lanes: &Mask) -> Self {
        Self::new(Cells::Each(column), i32::MIN, i32::MAX).measured(lanes)
    }

    /// The number, if it is known to be the same in every lane.
    pub fn same(&self) -> Option<i32> {
        (self.low == self.high).then_some(self.low)
    }

    /// How many numbers lie within the bounds.
    pub fn span(&self) -> usize {
        (self.high.abs_diff(self.low) as usize).saturating_add(1)
    }

    /// With the tightest bounds for `lanes`.
    pub fn measured(&self, lanes: &Mask) -> Self {
        let (low, high) = self.cells.extremes(lanes, (self.low, self.high));
        Self::new(self.cells.clone(), low.max(self.low), high.min(self.high))
    }

    /// Itself, if in `lanes` it lies from `low` to `high`.
    pub fn within(&self, low: i32, high: i32, lanes: &Mask) -> Option<Self> {
        let fits = |ints: &Self| low <= ints.low && ints.high <= high;
        if fits(self) { Some(self.clone()) } else { Some(self.measured(lanes)).filter(fits) }
    }

    /// `None` if the result might not fit in one of `lanes`.
    pub fn pair(&self, pairing: Pairing, other: &Self, lanes: &Mask) -> Option<Self> {
        let (low, high) = self
            .bounds_of(pairing, other)
            .or_else(|| self.measured(lanes).bounds_of(pairing, &other.measured(lanes)))?;
        let cells = match (pairing, self.same(), other.same()) {
            _ if low == high => return Some(low.into()),
            (Pairing::Add, Some(0), _) | (Pairing::Multiply, Some(1), _) => other.cells.clone(),
            (Pairing::Add | Pairing::Subtract, _, Some(0)) => self.cells.clone(),
            _ => self.cells.pair(pairing, &other.cells, lanes.width()),
        };
        Some(Self { cells, low, high })
    }

    fn bounds_of(&self, pairing: Pairing, other: &Self) -> Option<(i32, i32)> {
        let (a, b) = (self, other);
        Some(match pairing {
            Pairing::Add => (a.low.checked_add(b.low)?, a.high.checked_add(b.high)?),
            Pairing::Subtract => (a.low.checked_sub(b.high)?, a.high.checked_sub(b.low)?),
            Pairing::Min => (a.low.min(b.low), a.high.min(b.high)),
            Pairing::Max => (a.low.max(b.low), a.high.max(b.high)),
            Pairing::Multiply => {
                let (p, q) = (a.low.checked_mul(b.low)?, a.low.checked_mul(b.high)?);
                let (r, s) = (a.high.checked_mul(b.low)?, a.high.checked_mul(b.high)?);
                (p.min(q).min(r).min(s), p.max(q).max(r).max(s))
            }
        })
    }

    /// The floor of the quotient, if the divisor is positive and neither is large.
    pub fn floor_divide(&self, divisor: &Self, lanes: &Mask) -> Option<Self> {
        let divisor = divisor.within(1, EXACT_QUOTIENTS, lanes)?;
        let mut column = Column::scratch(lanes.width());
        let (pair, out) = ((&self.cells, &divisor.cells), column.cells_mut());
        let mut dividend = self.clone();
        if let Some(power) = divisor.same().filter(|n| n.count_ones() == 1) {
            vectorised!(simd => zip_with!(simd, pair, out, |a, _| a >> power.trailing_zeros()));
        } else {
            dividend = self.within(-EXACT_QUOTIENTS, EXACT_QUOTIENTS, lanes)?;
            vectorised!(simd => zip_with!(simd, pair, out, |a, b| {
                (a.to_float::<f32x16<_>>() / b.to_float::<f32x16<_>>()).floor().to_int::<i32x16<_>>()
            }));
        }
        let by_each = |n: i32| (n.div_euclid(divisor.low), n.div_euclid(divisor.high));
        let ((p, q), (r, s)) = (by_each(dividend.low), by_each(dividend.high));
        Some(Self::new(Cells::Each(column), p.min(q), r.max(s)))
    }

    /// The remainder, where [`Self::floor_divide`] has an answer.
    pub fn remainder(&self, divisor: &Self, lanes: &Mask) -> Option<Self> {
        let (quotient, width) = (self.floor_divide(divisor, lanes)?, lanes.width());
        let multiple = quotient.cells.pair(Pairing::Multiply, &divisor.cells, width);
        Some(Self::new(self.cells.pair(Pairing::Subtract, &multiple, width), 0, divisor.high - 1))
    }

    /// Whether `test` holds in every lane or in none, if the bounds settle it.
    fn foresee(&self, test: Test, other: &Self) -> Option<bool> {
        let (always, never) = match test {
            Test::Equal => (
                self.same().is_some() && self.same() == other.same(),
                self.high < other.low || other.high < self.low,
            ),
            Test::Less => (self.high < other.low, self.low >= other.high),
            Test::LessEqual => (self.high <= other.low, self.low > other.high),
        };
        (always || never).then_some(always)
    }

    /// Those of `lanes` in which `test` holds of this and `other`.
    pub fn lanes_where(&self, test: Test, other: &Self, lanes: &Mask) -> Mask {
        match self.foresee(test, other) {
            Some(truth) => lanes.only_if(truth),
            None => self.cells.test(test, &other.cells, lanes),
        }
    }

    /// `inside` in the lanes of `mask`, and `outside` in the rest.
    pub fn select(mask: &Mask, inside: &Self, outside: &Self) -> Self {
        let (low, high) = (inside.low.min(outside.low), inside.high.max(outside.high));
        let cells = match low == high || inside.cells.ptr_eq(&outside.cells) {
            true => inside.cells.clone(),
            false => Cells::select(mask, &inside.cells, &outside.cells),
        };
        Self { cells, low, high }
    }

    /// Stores `new` in the lanes of `mask`.
    pub fn overwrite(&mut self, mask: &Mask, new: &Self) {
        (self.low, self.high) = (self.low.min(new.low), self.high.max(new.high));
        if self.same().is_none() {
            self.cells.overwrite(mask, &new.cells);
        }
    }

    /// Measures the bounds in `lanes` if they have grown loose, as they do in a loop.
    #[inline]
    pub fn tighten(&mut self, lanes: &Mask) {
        if self.span() > LOOSE_SPAN {
            *self = self.measured(lanes);
        }
    }

    /// How many of `masks` each lane is in.
    pub fn count(masks: &[Mask], width: usize) -> Self {
        let mut column = Column::scratch(width);
        let out = column.cells_mut().as_chunks_mut::<BLOCK>().0;
        vectorised!(simd => count_bits(simd, masks, out));
        Self::new(Cells::Each(column), 0, masks.len() as i32)
    }

    /// The same bounds on other cells, for cells that have only changed lanes.
    pub fn with_cells(&self, cells: Cells<i32>) -> Self {
        Self { cells, ..*self }
    }
}

#[inline(always)]
fn count_bits<S: Simd>(simd: S, masks: &[Mask], out: &mut [[i32; BLOCK]]) {
    for (block, out) in out.iter_mut().enumerate() {
        let mut counts = load_block(simd, &[0; BLOCK]);
        for mask in masks {
            let word = mask.words()[block];
            for (nth, count) in counts.iter_mut().enumerate() {
                *count = load_mask::<S, i32>(simd, word, nth).select(*count + 1, *count);
            }
        }
        store_block(counts, out);
    }
}

/// A block that stays in registers while a loop goes over several columns.
#[inline(always)]
pub(super) fn load_block<S: Simd>(simd: S, block: &[i32; BLOCK]) -> [i32x16<S>; 4] {
    [load(simd, block, 0), load(simd, block, 1), load(simd, block, 2), load(simd, block, 3)]
}

#[inline(always)]
pub(super) fn store_block<S: Simd>(vectors: [i32x16<S>; 4], block: &mut [i32; BLOCK]) {
    for (nth, vector) in vectors.into_iter().enumerate() {
        store::<S, i32>(vector, block, nth);
    }
}
