//! What makes a dictionary a distribution, and the counting that leads to one.

use indexmap::IndexMap;

use super::Value;

/// What a distribution knows beyond its outcomes and weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    pub weights: Weights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weights {
    /// How often each outcome happened, as from `tally`.
    Counts,
    /// Shares of one, as from `freq`, `exact` and `fractions`.
    Shares,
}

impl Distribution {
    pub fn new(weights: Weights) -> Self {
        Self { weights }
    }
}

/// How often each value has been seen, in the order of first sight.
pub type Tally = IndexMap<Value, u64, foldhash::fast::FixedState>;
