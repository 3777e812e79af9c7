//! The memory of columns. A dropped column is kept for the next one of its size, which then finds
//! it in the cache and need not clear it.

use std::cell::RefCell;
use std::rc::Rc;
use std::thread::LocalKey;

use fearless_simd::{Simd, SimdBase, f64x8, i32x16, u64x8};

/// A vector load that straddles two cache lines costs twice as much.
const CACHE_LINE: usize = 64;

/// Spare buffers, by the power of two that is their capacity.
type Spares<T> = RefCell<[Vec<Rc<Buffer<T>>>; usize::BITS as usize]>;

/// What a column can hold.
pub trait Cell: Copy + Default + 'static {
    type Vector<S: Simd>: SimdBase<S, Element = Self>;

    fn spares() -> &'static LocalKey<Spares<Self>>;
}

macro_rules! cell_types {
    ($($cell:ty: $vector:ident),*) => {
        $(impl Cell for $cell {
            type Vector<S: Simd> = $vector<S>;

            #[inline(always)]
            fn spares() -> &'static LocalKey<Spares<Self>> {
                thread_local!(static SPARES: Spares<$cell> =
                    const { RefCell::new([const { Vec::new() }; usize::BITS as usize]) });
                &SPARES
            }
        })*

        /// The bytes for each lane of this thread's spare columns of `width`. Between batches, that
        /// is the most that a trial has needed at once.
        pub fn spare_bytes_per_lane(width: usize) -> usize {
            0 $(+ size_of::<$cell>() * <$cell>::spares().with_borrow(|spares| spares[size_class(width)].len()))*
        }

        /// Gives this thread's spare buffers back to the allocator.
        pub fn release_spare_columns() {
            $(<$cell>::spares().with_borrow_mut(|spares| spares.fill(Vec::new()));)*
        }
    };
}

cell_types!(i32: i32x16, f64: f64x8, u64: u64x8);

pub struct Buffer<T> {
    memory: Box<[T]>,
    start: usize,
    len: usize,
}

/// Shared cells. It reads as a slice.
#[derive(Clone)]
pub struct Column<T: Cell>(Rc<Buffer<T>>);

impl<T: Cell> Column<T> {
    /// A column of `len` cells with anything in them.
    #[inline]
    pub fn scratch(len: usize) -> Self {
        let spare = T::spares().with_borrow_mut(|spares| spares[size_class(len)].pop());
        let mut column = Self(spare.unwrap_or_else(|| allocate(len)));
        column.buffer_mut().len = len;
        column
    }

    pub fn from_fn(len: usize, mut cell: impl FnMut(usize) -> T) -> Self {
        let mut column = Self::scratch(len);
        column.cells_mut().iter_mut().enumerate().for_each(|(lane, out)| *out = cell(lane));
        column
    }

    /// The cells, which nothing else may share.
    #[inline]
    pub fn cells_mut(&mut self) -> &mut [T] {
        let Buffer { memory, start, len } = self.buffer_mut();
        &mut memory[*start..][..*len]
    }

    #[inline]
    fn buffer_mut(&mut self) -> &mut Buffer<T> {
        Rc::get_mut(&mut self.0).expect("a shared column is never written")
    }

    #[inline]
    pub fn is_shared(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }

    pub fn ptr_eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    #[inline(never)]
    fn keep_spare(&self) {
        // The spares are gone if the thread is ending.
        let _ = T::spares().try_with(|spares| {
            spares.borrow_mut()[size_class(self.0.len)].push(Rc::clone(&self.0));
        });
    }
}

#[inline]
fn size_class(len: usize) -> usize {
    (usize::BITS - len.saturating_sub(1).leading_zeros()) as usize
}

#[cold]
fn allocate<T: Cell>(len: usize) -> Rc<Buffer<T>> {
    let slack = CACHE_LINE / size_of::<T>();
    let memory = vec![T::default(); len.next_power_of_two() + slack].into_boxed_slice();
    let start = memory.as_ptr().align_offset(CACHE_LINE).min(slack);
    Rc::new(Buffer { memory, start, len })
}

impl<T: Cell> std::ops::Deref for Column<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0.memory[self.0.start..][..self.0.len]
    }
}

impl<T: Cell> Drop for Column<T> {
    #[inline]
    fn drop(&mut self) {
        if !self.is_shared() {
            self.keep_spare();
        }
    }
}
