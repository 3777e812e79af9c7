//! Moving cells between lanes: packing some together, spreading them back, and reading tables.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u8x64};

use super::buffer::Cell;
use super::cells::{load, load_mask, store, zip_with};
use super::{BLOCK, Cells, Column, Ints, Mask, Test, width_for};

/// A table of bytes up to this long is read with one shuffle of two vectors.
const SHUFFLED_ENTRIES: usize = 128;

impl<T: Cell> Column<T> {
    /// The cells of `lanes`, in order, at the front of a narrower column.
    pub fn pack(&self, lanes: &Mask) -> Self {
        let mut column = Self::scratch(width_for(lanes.count()));
        let out = column.cells_mut();
        vectorised!(simd => compress(simd, self, lanes.words(), out));
        column
    }

    /// Undoes [`Self::pack`]: stores its first cells in the `lanes` of `out`.
    pub fn unpack_into(&self, lanes: &Mask, out: &mut Self) {
        let out = out.cells_mut();
        vectorised!(simd => expand(simd, self, lanes.words(), out));
    }
}

#[inline(always)]
fn compress<S: Simd, T: Cell>(simd: S, cells: &[T], words: &[u64], out: &mut [T]) {
    let (len, mut filled) = (T::Vector::<S>::LEN, 0);
    for (block, &word) in cells.as_chunks::<BLOCK>().0.iter().zip(words) {
        for nth in 0..BLOCK / len {
            let mask = load_mask::<S, T>(simd, word, nth);
            let (kept, rest) = (load(simd, block, nth).compress(mask), &mut out[filled..]);
            match rest.len() {
                room if room < len => rest.copy_from_slice(&kept.as_slice()[..room]),
                _ => store::<S, T>(kept, rest, 0),
            }
            filled += mask.to_bitmask().count_ones() as usize;
        }
    }
}

#[inline(always)]
fn expand<S: Simd, T: Cell>(simd: S, cells: &[T], words: &[u64], out: &mut [T]) {
    let (len, mut used) = (T::Vector::<S>::LEN, 0);
    for (block, &word) in out.as_chunks_mut::<BLOCK>().0.iter_mut().zip(words) {
        for nth in 0..BLOCK / len {
            let (mask, rest) = (load_mask::<S, T>(simd, word, nth), &cells[used..]);
            let next = if rest.len() < len {
                let mut last = T::Vector::<S>::splat(simd, T::default());
                last.as_mut_slice()[..rest.len()].copy_from_slice(rest);
                last
            } else {
                load(simd, rest, 0)
            };
            store::<S, T>(next.expand_merge(mask, load(simd, block, nth)), block, nth);
            used += mask.to_bitmask().count_ones() as usize;
        }
    }
}

impl<T: Cell> Cells<T> {
    pub fn pack(&self, lanes: &Mask) -> Self {
        if let Self::Each(cells) = self { Self::Each(cells.pack(lanes)) } else { self.clone() }
    }

    pub fn unpack(&self, lanes: &Mask) -> Self {
        let Self::Each(cells) = self else { return self.clone() };
        let mut column = Column::scratch(lanes.width());
        cells.unpack_into(lanes, &mut column);
        Self::Each(column)
    }

    /// Taking this as a table, the entry at each of `positions`.
    pub fn gather(&self, positions: &Ints, width: usize) -> Self {
        let (table, positions) = match (self, &positions.cells) {
            (Self::Same(_), _) => return self.clone(),
            (_, &Cells::Same(position)) => return Self::Same(self.at(position as usize)),
            (Self::Each(table), Cells::Each(positions)) => (table, positions),
        };
        let mut column = Column::scratch(width);
        let (out, table) = (column.cells_mut(), &**table);
        for (out, &position) in out.iter_mut().zip(&**positions) {
            *out = table[(position as usize).min(table.len() - 1)];
        }
        Self::Each(column)
    }
}

impl Ints {
    pub fn gather(&self, positions: &Self, width: usize) -> Self {
        let is_small = self.span() <= 1 << u8::BITS && (positions.high as usize) < SHUFFLED_ENTRIES;
        let (Cells::Each(table), true) = (&self.cells, is_small) else {
            return self.with_cells(self.cells.gather(positions, width));
        };
        let mut column = Column::scratch(width);
        let (pair, out) = ((&positions.cells, &positions.cells), column.cells_mut());
        vectorised!(simd => {
            let mut bytes = [0; SHUFFLED_ENTRIES];
            for (byte, entry) in bytes.iter_mut().zip(&**table) {
                *byte = entry.wrapping_sub(self.low) as u8;
            }
            let (front, back) = bytes.split_at(SHUFFLED_ENTRIES / 2);
            let (front, back) = (u8x64::from_slice(simd, front), u8x64::from_slice(simd, back));
            zip_with!(simd, pair, out, |at, _| {
                let entries: i32x16<_> = front.concat_swizzle_dyn(back, at.to_bytes()).bitcast();
                (entries & 0xff) + self.low
            });
        });
        self.with_cells(Cells::Each(column))
    }

    /// In each lane, the cell of the column that `positions` names there.
    pub fn pick(columns: &[Self], positions: &Self, lanes: &Mask) -> Self {
        let mut picked = Column::scratch(lanes.width());
        let out = picked.cells_mut();
        let sources: Vec<&[i32]> = columns.iter().map(Self::as_slice).collect();
        lanes.iter().for_each(|lane| {
            let source = sources[positions.cells.at(lane) as usize];
            out[lane] = source[lane.min(source.len() - 1)];
        });
        Self::measure(picked, lanes)
    }

    /// Where a card lies in the whole deck, given its position among those left, and the like
    /// positions of the cards that were drawn `earlier`.
    pub fn place_in_deck(&self, earlier: &[Self], deck_size: i32, width: usize) -> Self {
        let mut column = Column::scratch(width);
        let out = column.cells_mut().as_chunks_mut::<BLOCK>().0;
        let earlier: Vec<&[i32]> = earlier.iter().map(Self::as_slice).collect();
        vectorised!(simd => step_over(simd, &self.cells, &earlier, out));
        Self::new(Cells::Each(column), 0, deck_size - 1)
    }

    fn as_slice(&self) -> &[i32] {
        match &self.cells {
            Cells::Same(cell) => std::slice::from_ref(cell),
            Cells::Each(cells) => cells,
        }
    }

    pub fn nonzero(&self, width: usize) -> Mask {
        self.cells.test(Test::Equal, &Cells::Same(0), width).not()
    }
}

/// Puts the earlier cards back, the latest first. Each moves along the cards from its position on.
#[inline(always)]
fn step_over<S: Simd>(
    simd: S,
    positions: &Cells<i32>,
    earlier: &[&[i32]],
    out: &mut [[i32; BLOCK]],
) {
    let positions = positions.blocks();
    for (block, out) in out.iter_mut().enumerate() {
        let mut places = [i32x16::splat(simd, 0); BLOCK / 16];
        for (nth, place) in places.iter_mut().enumerate() {
            *place = load(simd, positions.at(block), nth);
        }
        for gone in earlier.iter().rev() {
            let gone = &gone.as_chunks::<BLOCK>().0[block];
            for (nth, place) in places.iter_mut().enumerate() {
                *place = place.simd_ge(load(simd, gone, nth)).select(*place + 1, *place);
            }
        }
        for (nth, place) in places.into_iter().enumerate() {
            store::<S, i32>(place, out, nth);
        }
    }
}

impl Mask {
    pub fn pack(&self, lanes: &Self) -> Self {
        match self.covers(lanes) {
            true => lanes.packed(),
            false => self.moved(width_for(lanes.count()), |flags| flags.cells.pack(lanes)),
        }
    }

    /// The lanes that its own were packed from.
    pub fn unpack(&self, lanes: &Self) -> Self {
        self.moved(lanes.width(), |flags| flags.cells.unpack(lanes)).and(lanes)
    }

    pub fn gather(&self, positions: &Ints, width: usize) -> Self {
        self.moved(width, |flags| flags.gather(positions, width).cells)
    }

    fn moved(&self, width: usize, move_cells: impl FnOnce(Ints) -> Cells<i32>) -> Self {
        move_cells(self.into()).test(Test::Equal, &Cells::Same(1), width)
    }
}
