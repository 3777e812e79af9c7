//! The combinatorics of pools and hands, with no knowledge of the language.
//!
//! Rolls are never listed in order unless the order is asked for. A pool is built kind by kind: of
//! the draws that are left, so many are of this kind, and the others of later kinds.

mod listing;
mod mixer;
mod sums;
mod sweep;
mod trellis;
mod urn;

pub use listing::{multisets, sequences};
pub use sums::{add, roll, summable, totals, varieties};
pub use sweep::{Summary, sweep};
pub use trellis::{Layers, MOST_EDGES, Trellis};
pub use urn::{Urn, geometric};
