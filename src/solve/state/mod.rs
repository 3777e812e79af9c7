//! Weighted sets of states.
//!
//! Every value is interned as a 32-bit [`Id`], so a state is a short row of ids, one for each
//! variable that can still matter. A [`Table`] merges equal rows as they arrive.

mod rows;
mod store;
mod table;
mod weight;
mod wide;

pub use rows::Rows;
pub use store::{Id, Store};
pub use table::{ORIGIN, Table};
pub use weight::{Weight, total};
pub use wide::Wide;
