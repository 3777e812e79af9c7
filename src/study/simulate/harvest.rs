//! The results of one chunk of trials.

use std::ops::Range;

use crate::value::{Tally, Value};

pub enum Harvest {
    /// The result of trial `first + i` is at `i`.
    InOrder { first: u64, values: Vec<Value> },
    /// For a reducer, which needs only how often each result came.
    Counted(Tally),
}

impl Harvest {
    pub(super) fn new(trials: Range<u64>, is_reduced: bool) -> Self {
        if is_reduced {
            return Self::Counted(Tally::default());
        }
        Self::InOrder { first: trials.start, values: trials.map(|_| Value::Null).collect() }
    }

    /// Only results that are counted can stand for several `times`.
    #[inline]
    pub fn put(&mut self, trial: u64, value: Value, times: u64) {
        match self {
            Self::InOrder { first, values } => values[(trial - *first) as usize] = value,
            Self::Counted(tally) => *tally.entry(value).or_default() += times,
        }
    }

    /// Each result, and how many trials it stands for.
    pub(super) fn into_iter(self) -> impl Iterator<Item = (Value, u64)> {
        let (singles, mut tally) = match self {
            Self::InOrder { values, .. } => (values, Tally::default()),
            Self::Counted(tally) => (Vec::new(), tally),
        };
        // A reducer that refuses a result must name the same one, whichever came first.
        if !tally.keys().all(Value::is_numeric) {
            tally.sort_keys();
        }
        singles.into_iter().map(|value| (value, 1)).chain(tally)
    }
}
