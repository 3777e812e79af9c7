//! Running many trials in step, one in each lane of the processor's vectors.
//!
//! This is for flat games: whole numbers, booleans and short arrays of them, with no call left after
//! inlining. Each lane pays for every branch but mispredicts none, which for such a game often beats
//! machine code. Whether it does is [timed](race), since the results are the same either way.
//!
//! A batch that meets an error, a large number or a die that must be redrawn is given up whole.

mod builtins;
mod code;
mod control;
mod execute;
mod lower;
mod race;
mod registers;
mod value;
mod vector;

pub use code::Program;
pub use lower::lower;
pub use race::Race;
#[cfg(test)]
pub use {execute::Batch, vector::Width};
