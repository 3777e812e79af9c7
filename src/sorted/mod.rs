//! Ordered sets, ordered maps and sorting, in little code.
//!
//! The standard library's B-tree is copied for every type of key, and its sort for every
//! comparison. Those copies made up a sixth of the crate's code and of its build. So they are kept
//! for large data and inner loops, and everything else uses these.

mod map;
mod set;
mod sort;
#[cfg(test)]
mod tests;

pub use map::SortedMap;
pub use set::SortedSet;
pub use sort::CompactSort;
