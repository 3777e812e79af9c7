//! A set of rows of ids, all of one width, numbered in the order of their arrival.

use super::Id;

const VACANT: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct Rows {
    width: usize,
    len: usize,
    cells: Vec<Id>,
    /// Open addressing, at most half full. Its size is a power of two, or 0 while the rows are few.
    index: Vec<u32>,
}

/// Up to this many rows are searched one by one.
const FEW: usize = 8;

impl Rows {
    pub fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> &[Id] {
        &self.cells[number * self.width..][..self.width]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Id]> {
        (0..self.len).map(|number| self.get(number))
    }

    /// The number of `row`, which is `len()` before the call if the row is new.
    #[inline]
    pub fn insert(&mut self, row: &[Id]) -> usize {
        debug_assert_eq!(row.len(), self.width);
        if self.len < FEW {
            return (0..self.len).find(|at| self.is_at(*at, row)).unwrap_or_else(|| self.push(row));
        }
        if self.len * 2 >= self.index.len() {
            self.grow();
        }
        let mask = self.index.len() - 1;
        let mut slot = hash(row) & mask;
        loop {
            match self.index[slot] {
                VACANT => {
                    self.index[slot] = self.len as u32;
                    return self.push(row);
                }
                number if self.is_at(number as usize, row) => return number as usize,
                _ => slot = (slot + 1) & mask,
            }
        }
    }

    /// Rows are short, so a loop beats a call of `memcmp`.
    #[inline(always)]
    fn is_at(&self, number: usize, row: &[Id]) -> bool {
        self.get(number).iter().zip(row).all(|(a, b)| a == b)
    }

    #[inline(always)]
    fn push(&mut self, row: &[Id]) -> usize {
        self.cells.extend(row.iter().copied());
        self.len += 1;
        self.len - 1
    }

    #[inline(never)]
    fn grow(&mut self) {
        let size = (self.len * 4).next_power_of_two();
        let mut index = vec![VACANT; size];
        for (number, row) in self.iter().enumerate() {
            let mut slot = hash(row) & (size - 1);
            while index[slot] != VACANT {
                slot = (slot + 1) & (size - 1);
            }
            index[slot] = number as u32;
        }
        self.index = index;
    }
}

#[inline(always)]
fn hash(row: &[Id]) -> usize {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, id: &Id| (hash.rotate_left(26) ^ u64::from(id.bits())).wrapping_mul(ODD);
    let hash = row.iter().fold(0, mix);
    ((hash ^ (hash >> 32)).wrapping_mul(ODD) >> 32) as usize
}
