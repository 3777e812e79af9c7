//! CSV as spreadsheets save it.
//!
//! Reading goes in steps: [`separator`] finds what divides the cells, [`dialect`] the rows,
//! [`header`] the row of names,
//! and [`column`] the kind of each column. Where a step has two plausible answers, it stops and names
//! the line. Quotes say nothing about a cell's kind, as spreadsheets add and drop them freely, so text
//! that would be misread carries the [`marks`] that spreadsheets use.

mod column;
mod dialect;
mod header;
mod marks;
mod numbers;
mod read;
mod separator;
mod strays;
mod write;

pub use read::read;
pub use separator::Separator;
pub use strays::Stray;
pub use write::write;

/// The first cell of a row of nulls, which would otherwise be skipped as empty.
const NULL_ROW: &str = "#N/A";
