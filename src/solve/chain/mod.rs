//! Absorbing Markov chains, with no knowledge of the language.
//!
//! Weight flows through the strongly connected components in order. In each one that has a cycle, a
//! linear system gives the expected visits to each state: see [`visits`]. Edges that change a
//! counter are not followed at once. What crosses them makes up the next generation, with its new
//! totals.

mod components;
mod eliminate;
mod flow;
mod fronts;
mod krylov;
mod limit;
mod net;
mod ordering;
mod sparse;
#[cfg(test)]
mod tests;
mod turns;
mod visits;

pub use flow::{Counting, Earned, Flowed, NEGLIGIBLE, earnings, estimate, flow};
pub use limit::Sequence;
pub use net::{Edge, Net};
