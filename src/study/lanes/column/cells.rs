//! The loops that whole numbers and floats share: arithmetic, comparison, selection and bounds.

use fearless_simd::prelude::*;

use super::buffer::Cell;
use super::{BLOCK, Column, Mask};

/// A number for each lane.
#[derive(Clone)]
pub enum Cells<T: Cell> {
    Same(T),
    Each(Column<T>),
}

/// An operation on two numbers. Whole numbers wrap round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Equal,
    Less,
    LessEqual,
}

/// Cells as a loop reads them. One number is spread over a block that is read again and again, so
/// that one loop serves both forms.
#[derive(Clone, Copy)]
pub(super) struct Blocks<'a, T> {
    blocks: &'a [[T; BLOCK]],
    index_mask: usize,
}

/// The room for such a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Spread<T>([T; BLOCK]);

impl<'a, T: Cell> Blocks<'a, T> {
    #[inline(always)]
    pub(super) fn at(self, block: usize) -> &'a [T; BLOCK] {
        &self.blocks[block & self.index_mask]
    }
}

/// The `nth` vector of `cells`.
#[inline(always)]
pub(super) fn load<S: Simd, T: Cell>(simd: S, cells: &[T], nth: usize) -> T::Vector<S> {
    let len = T::Vector::<S>::LEN;
    T::Vector::from_slice(simd, &cells[nth * len..][..len])
}

#[inline(always)]
pub(super) fn store<S: Simd, T: Cell>(vector: T::Vector<S>, cells: &mut [T], nth: usize) {
    let len = T::Vector::<S>::LEN;
    vector.store_slice(&mut cells[nth * len..][..len]);
}

/// The part of a mask's `word` that belongs to the `nth` vector of its block.
#[inline(always)]
pub(super) fn load_mask<S: Simd, T: Cell>(
    simd: S,
    word: u64,
    nth: usize,
) -> <T::Vector<S> as SimdBase<S>>::Mask {
    SimdMask::from_bitmask(simd, word >> (nth * T::Vector::<S>::LEN))
}

/// Fills `out` with `vector` of the vectors of `a` and `b`.
#[inline(always)]
pub(super) fn zip<S: Simd, T: Cell>(
    simd: S,
    (a, b): (&Cells<T>, &Cells<T>),
    out: &mut [T],
    vector: impl Fn(T::Vector<S>, T::Vector<S>) -> T::Vector<S>,
) {
    let [for_a, for_b] = &mut [None; 2];
    let (a, b) = (a.blocks(for_a), b.blocks(for_b));
    for (block, out) in out.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
        let (a, b) = (a.at(block), b.at(block));
        for nth in 0..BLOCK / T::Vector::<S>::LEN {
            store::<S, T>(vector(load(simd, a, nth), load(simd, b, nth)), out, nth);
        }
    }
}

/// [`zip`] with a closure that is sure to be compiled for the instruction set of its caller.
macro_rules! zip_with {
    ($simd:expr, $pair:expr, $out:expr, |$a:pat_param, $b:pat_param| $vector:expr) => {
        $crate::study::lanes::column::cells::zip(
            $simd,
            $pair,
            $out,
            #[inline(always)]
            |$a, $b| $vector,
        )
    };
}
pub(super) use zip_with;

impl<T: Cell> Cells<T> {
    #[inline(always)]
    pub(super) fn blocks<'a>(&'a self, room: &'a mut Option<Spread<T>>) -> Blocks<'a, T> {
        match self {
            Self::Same(cell) => {
                let block = &room.insert(Spread([*cell; BLOCK])).0;
                Blocks { blocks: std::slice::from_ref(block), index_mask: 0 }
            }
            Self::Each(cells) => Blocks { blocks: cells.as_chunks().0, index_mask: usize::MAX },
        }
    }

    #[inline]
    pub fn at(&self, lane: usize) -> T {
        match self {
            Self::Same(cell) => *cell,
            Self::Each(cells) => cells[lane],
        }
    }

    pub fn ptr_eq(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Each(a), Self::Each(b)) if a.ptr_eq(b))
    }

    pub(super) fn pair(&self, pairing: Pairing, other: &Self, width: usize) -> Self {
        let mut column = Column::scratch(width);
        let (pair, out) = ((self, other), column.cells_mut());
        vectorised!(simd => match pairing {
            Pairing::Add => zip_with!(simd, pair, out, |a, b| a + b),
            Pairing::Subtract => zip_with!(simd, pair, out, |a, b| a - b),
            Pairing::Multiply => zip_with!(simd, pair, out, |a, b| a * b),
            Pairing::Min => zip_with!(simd, pair, out, |a, b| a.min(b)),
            Pairing::Max => zip_with!(simd, pair, out, |a, b| a.max(b)),
        });
        Self::Each(column)
    }

    /// Those of `lanes` in which `test` holds of this and `other`.
    pub fn test(&self, test: Test, other: &Self, lanes: &Mask) -> Mask {
        let mut words = Column::scratch(lanes.words().len());
        let (pair, among, out) = ((self, other), lanes.words(), words.cells_mut());
        let count = vectorised!(simd => match test {
            Test::Equal => compare(simd, Test::Equal, pair, among, out),
            Test::Less => compare(simd, Test::Less, pair, among, out),
            Test::LessEqual => compare(simd, Test::LessEqual, pair, among, out),
        });
        Mask::new(words, count)
    }

    /// `inside` in the lanes of `mask`, and `outside` in the rest.
    pub fn select(mask: &Mask, inside: &Self, outside: &Self) -> Self {
        let mut column = Column::scratch(mask.width());
        let out = column.cells_mut().as_chunks_mut::<BLOCK>().0;
        vectorised!(simd => blend(simd, mask.words(), inside, outside, out));
        Self::Each(column)
    }

    /// Stores `new` in the lanes of `mask`, in place if nothing shares the column.
    pub fn overwrite(&mut self, mask: &Mask, new: &Self) {
        match self {
            _ if self.ptr_eq(new) => {}
            Self::Each(column) if !column.is_shared() => {
                let cells = column.cells_mut().as_chunks_mut::<BLOCK>().0;
                vectorised!(simd => blend_in_place(simd, mask.words(), new, cells));
            }
            _ => *self = Self::select(mask, new, self),
        }
    }

    /// The least and the greatest in `lanes`. They must lie within `limits`, which come back
    /// crossed if there are no lanes.
    pub(super) fn extremes(&self, lanes: &Mask, limits: (T, T)) -> (T, T) {
        match self {
            Self::Same(cell) => (*cell, *cell),
            Self::Each(cells) => vectorised!(simd => extremes(simd, cells, lanes.words(), limits)),
        }
    }
}

/// Gives the number of lanes that pass.
#[inline(always)]
fn compare<S: Simd, T: Cell>(
    simd: S,
    test: Test,
    (a, b): (&Cells<T>, &Cells<T>),
    among: &[u64],
    out: &mut [u64],
) -> usize {
    let [for_a, for_b] = &mut [None; 2];
    let (a, b, len, mut count) = (a.blocks(for_a), b.blocks(for_b), T::Vector::<S>::LEN, 0);
    for (block, (out, among)) in out.iter_mut().zip(among).enumerate() {
        let (a, b, mut word) = (a.at(block), b.at(block), 0);
        for nth in 0..BLOCK / len {
            let (a, b) = (load(simd, a, nth), load(simd, b, nth));
            let holds = match test {
                Test::Equal => a.simd_eq(b),
                Test::Less => a.simd_lt(b),
                Test::LessEqual => a.simd_le(b),
            };
            word |= holds.to_bitmask() << (nth * len);
        }
        *out = word & among;
        count += out.count_ones() as usize;
    }
    count
}

#[inline(always)]
fn blend_in_place<S: Simd, T: Cell>(
    simd: S,
    words: &[u64],
    new: &Cells<T>,
    cells: &mut [[T; BLOCK]],
) {
    let room = &mut None;
    let new = new.blocks(room);
    for (block, (cells, &word)) in cells.iter_mut().zip(words).enumerate() {
        for nth in 0..BLOCK / T::Vector::<S>::LEN {
            let (mask, old) = (load_mask::<S, T>(simd, word, nth), load(simd, cells, nth));
            store::<S, T>(mask.select(load(simd, new.at(block), nth), old), cells, nth);
        }
    }
}

#[inline(always)]
fn blend<S: Simd, T: Cell>(
    simd: S,
    words: &[u64],
    inside: &Cells<T>,
    outside: &Cells<T>,
    out: &mut [[T; BLOCK]],
) {
    let [for_inside, for_outside] = &mut [None; 2];
    let (inside, outside) = (inside.blocks(for_inside), outside.blocks(for_outside));
    for (block, (out, &word)) in out.iter_mut().zip(words).enumerate() {
        let (inside, outside) = (inside.at(block), outside.at(block));
        for nth in 0..BLOCK / T::Vector::<S>::LEN {
            let mask = load_mask::<S, T>(simd, word, nth);
            store::<S, T>(mask.select(load(simd, inside, nth), load(simd, outside, nth)), out, nth);
        }
    }
}

#[inline(always)]
fn extremes<S: Simd, T: Cell>(simd: S, cells: &[T], words: &[u64], limits: (T, T)) -> (T, T) {
    let mut least = T::Vector::<S>::splat(simd, limits.1);
    let mut greatest = T::Vector::<S>::splat(simd, limits.0);
    for (block, &word) in cells.as_chunks::<BLOCK>().0.iter().zip(words) {
        for nth in 0..BLOCK / T::Vector::<S>::LEN {
            let (mask, cells) = (load_mask::<S, T>(simd, word, nth), load(simd, block, nth));
            least = mask.select(least.min(cells), least);
            greatest = mask.select(greatest.max(cells), greatest);
        }
    }
    (least.reduce_min(), greatest.reduce_max())
}
