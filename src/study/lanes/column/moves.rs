//! Moving cells between lanes: packing some together, spreading them back, and reading tables.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u8x64};

use super::buffer::Cell;
use super::cells::{load, load_mask, store, zip_with};
use super::ints::{load_block, store_block};
use super::{BLOCK, Cells, Column, Ints, Mask, Test, width_for};

/// A table of bytes up to this long is read with one shuffle of two vectors.
const SHUFFLED_ENTRIES: usize = 128;

/// Among more columns than this, fetching each lane's own cell beats blending them all.
const MOST_BLENDED: usize = 48;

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

    /// In each lane, the cell of the column that `positions` names there. There is a column for each
    /// number within their bounds.
    pub fn pick(columns: &[Self], positions: &Self, lanes: &Mask) -> Self {
        let mut picked = Column::scratch(lanes.width());
        let out = picked.cells_mut();
        let (low, high) = columns.iter().fold((i32::MAX, i32::MIN), |(low, high), column| {
            (low.min(column.low), high.max(column.high))
        });
        if columns.len() <= MOST_BLENDED {
            vectorised!(simd => blend_columns(simd, columns, positions, out.as_chunks_mut().0));
        } else {
            let column_at =
                |lane| &columns[positions.cells.at(lane).abs_diff(positions.low) as usize];
            lanes.iter().for_each(|lane| out[lane] = column_at(lane).cells.at(lane));
        }
        Self::new(Cells::Each(picked), low, high)
    }

    /// For each of `lanes`, how many of them come before it.
    pub fn ranks(lanes: &Mask) -> Self {
        let packed = Cells::Each(Column::from_fn(width_for(lanes.count()), |rank| rank as i32));
        Self::new(packed.unpack(lanes), 0, lanes.count() as i32 - 1)
    }

    /// Where a card lies in the whole deck, given its position among those left, and the like
    /// positions of the cards that were drawn `earlier`.
    pub fn place_in_deck(&self, earlier: &[Self], deck_size: i32, width: usize) -> Self {
        let mut column = Column::scratch(width);
        let out = column.cells_mut().as_chunks_mut::<BLOCK>().0;
        vectorised!(simd => step_over(simd, self, earlier, out));
        Self::new(Cells::Each(column), 0, deck_size - 1)
    }

    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, block: usize) -> [i32x16<S>; 4] {
        match &self.cells {
            Cells::Same(cell) => [i32x16::splat(simd, *cell); 4],
            Cells::Each(cells) => load_block(simd, &cells.as_chunks().0[block]),
        }
    }
}

#[inline(always)]
fn blend_columns<S: Simd>(simd: S, columns: &[Ints], positions: &Ints, out: &mut [[i32; BLOCK]]) {
    for (block, out) in out.iter_mut().enumerate() {
        let wanted = positions.block(simd, block);
        let mut picked = wanted;
        for (position, column) in (positions.low..).zip(columns) {
            let cells = column.block(simd, block);
            for nth in 0..picked.len() {
                picked[nth] = wanted[nth].simd_eq(position).select(cells[nth], picked[nth]);
            }
        }
        store_block(picked, out);
    }
}

/// Puts the earlier cards back, the latest first. Each moves along the cards from its position on.
#[inline(always)]
fn step_over<S: Simd>(simd: S, positions: &Ints, earlier: &[Ints], out: &mut [[i32; BLOCK]]) {
    for (block, out) in out.iter_mut().enumerate() {
        let mut places = positions.block(simd, block);
        for gone in earlier.iter().rev() {
            let gone = gone.block(simd, block);
            for nth in 0..places.len() {
                places[nth] = places[nth].simd_ge(gone[nth]).select(places[nth] + 1, places[nth]);
            }
        }
        store_block(places, out);
    }
}

impl Mask {
    pub fn pack(&self, lanes: &Self) -> Self {
        match self.covers(lanes) {
            true => lanes.packed(),
            false => self.moved(&lanes.packed(), |flags| flags.cells.pack(lanes)),
        }
    }

    /// The lanes that its own were packed from.
    pub fn unpack(&self, lanes: &Self) -> Self {
        self.moved(lanes, |flags| flags.cells.unpack(lanes))
    }

    pub fn gather(&self, positions: &Ints, lanes: &Self) -> Self {
        self.moved(lanes, |flags| flags.gather(positions, lanes.width()).cells)
    }

    fn moved(&self, lanes: &Self, move_cells: impl FnOnce(Ints) -> Cells<i32>) -> Self {
        move_cells(self.into()).test(Test::Equal, &Cells::Same(1), lanes)
    }
}
