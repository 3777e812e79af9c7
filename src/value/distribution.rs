//! What makes a dictionary a distribution, and the counting that leads to one.

use indexmap::IndexMap;

use super::Value;

/// What a distribution knows beyond its outcomes and weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    pub weights: Weights,
    /// If `exact` stopped following a game that had no end to its outcomes, the probability of what
    /// it left out.
    pub cut_off: Option<f64>,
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
        Self { weights, cut_off: None }
    }
}

/// How often each value has been seen, in the order of first sight.
pub type Tally = IndexMap<Value, u64, foldhash::fast::FixedState>;
