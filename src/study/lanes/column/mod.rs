//! Columns of plain numbers, one cell for each lane, and the vector loops over them.
//!
//! Nothing here knows the language. Every loop runs over all the lanes, whether or not they are
//! active, so an idle lane holds rubbish and no loop may fail on it. Each loop is compiled for
//! several instruction sets, and the best that the processor has is chosen as it runs.

/// Runs `$body` with `$simd` as the token of the best instruction set.
macro_rules! vectorised {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $body)
    };
}

mod buffer;
mod cells;
mod ints;
mod mask;
mod moves;
mod reals;
mod streams;

pub use buffer::{Column, release_spare_columns, spare_bytes_per_lane};
pub use cells::{Cells, Pairing, Test};
pub use ints::Ints;
pub use mask::Mask;
pub use reals::{RealFunction, Reals};
pub use streams::Streams;

/// The lanes of one word of a mask. Every width is a multiple of this.
pub const BLOCK: usize = 64;

/// The narrowest width that has room for `count` lanes.
pub fn width_for(count: usize) -> usize {
    count.max(1).next_multiple_of(BLOCK)
}
