//! The results of one chunk of trials.

use std::ops::Range;

use crate::value::{Tally, Value};

pub enum Harvest {
    /// The result of trial `first + i` is at `i`.
    InOrder { first: u64, values: Vec<Value> },
    /// For a reducer, which needs only how often each result came.
    Counted(Counts),
}

#[derive(Default)]
pub struct Counts {
    tally: Tally,
    rare: Vec<Value>,
}

impl Counts {
    #[inline]
    pub fn add(&mut self, value: Value, times: u64) {
        *self.tally.entry(value).or_default() += times;
    }

    /// Adds a number that is unlikely to come again, and so is not worth hashing.
    pub fn add_rare(&mut self, number: Value) {
        self.rare.push(number);
    }
}

impl Harvest {
    pub(super) fn new(trials: Range<u64>, is_reduced: bool) -> Self {
        if is_reduced {
            return Self::Counted(Counts::default());
        }
        Self::InOrder { first: trials.start, values: trials.map(|_| Value::Null).collect() }
    }

    #[inline]
    pub fn put(&mut self, trial: u64, value: Value) {
        match self {
            Self::InOrder { first, values } => values[(trial - *first) as usize] = value,
            Self::Counted(counts) => counts.add(value, 1),
        }
    }

    /// Each result, and how many trials it stands for.
    pub(super) fn into_iter(self) -> impl Iterator<Item = (Value, u64)> {
        let (singles, tally) = match self {
            Self::InOrder { values, .. } => (values, Tally::default()),
            Self::Counted(counts) if counts.tally.keys().all(Value::is_numeric) => {
                (counts.rare, counts.tally)
            }
            // A reducer that refuses a result must name the same one, whichever walker saw it first.
            Self::Counted(mut counts) => {
                std::mem::take(&mut counts.rare)
                    .into_iter()
                    .for_each(|number| counts.add(number, 1));
                counts.tally.sort_keys();
                (Vec::new(), counts.tally)
            }
        };
        singles.into_iter().map(|value| (value, 1)).chain(tally)
    }
}
