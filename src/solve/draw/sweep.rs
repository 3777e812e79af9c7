//! Any summary of a pool that can be built up kind by kind, in one pass over the kinds.
//!
//! Its state is how many draws from each urn are left for the later kinds, and the summary so far.
//! Pools that agree in those are followed together.

use std::hash::Hash;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};

use super::urn::{Splits, Urn};
use crate::diagnostic::Result;
use crate::guard;
use crate::limits::{EXACT_OPERATIONS, EXACT_STATES};
use crate::solve::refusal;
use crate::solve::state::{Id, Weight};

pub trait Summary: Clone + Eq + Hash {
    /// Whether it treats every kind alike.
    const IGNORES_KINDS: bool = false;

    /// Itself after `count` draws of `kind`, which is at least one.
    fn with(&self, kind: Id, count: u64) -> Self;

    /// How many more draws can change it.
    fn wanted(&self) -> u64 {
        u64::MAX
    }
}

/// What one move of the sweep costs, beside its arithmetic.
const OVERHEAD: u64 = 60;

/// The draws left in the urns as the digits of one number, the draws of this kind so far, and the
/// number of the summary.
type Layer<W> = IndexMap<(u128, u64, usize), W, FixedState>;

/// The summaries that have been met, by number, and the moves between them.
struct Summaries<S> {
    all: IndexSet<S, FixedState>,
    moves: HashMap<(usize, u64), usize>,
}

impl<S: Summary> Summaries<S> {
    fn after(&mut self, summary: usize, kind: Id, count: u64) -> usize {
        if count == 0 {
            return summary;
        }
        let next = || self.all.insert_full(self.all[summary].with(kind, count)).0;
        *self.moves.entry((summary, count)).or_insert_with(next)
    }
}

/// The summaries of so many draws from each urn. Each urn has its kinds in the order of `kinds`.
pub fn sweep<W: Weight, S: Summary>(
    urns: &[(Urn<W>, u64)],
    kinds: &[Id],
    start: S,
) -> Result<Vec<(S, W)>> {
    let (mut units, mut all_draws) = (vec![1_u128], 0);
    for (at, (_, draws)) in urns.iter().enumerate() {
        let next = units[at].checked_mul(u128::from(*draws) + 1);
        units.push(next.ok_or_else(refusal::too_many_states)?);
        all_draws += units[at] * u128::from(*draws);
    }
    let mut summaries = Summaries { all: [start].into_iter().collect(), moves: HashMap::default() };
    let mut splits: Vec<_> = urns.iter().map(|(urn, _)| (Splits::new(urn), 0)).collect();
    let mut layer: Layer<W> = [((all_draws, 0, 0), W::ONE)].into_iter().collect();
    let (mut finished, mut operations) = (IndexMap::<usize, W, FixedState>::default(), 0);
    for kind in kinds {
        if !S::IGNORES_KINDS {
            summaries.moves.clear();
        }
        let has_kind = |at: &usize| urns[*at].0.kind(splits[*at].1) == Some(*kind);
        let holders: Vec<usize> = (0..urns.len()).filter(has_kind).collect();
        for &at in &holders {
            let (mut next, (splits, place)) = (Layer::<W>::default(), &mut splits[at]);
            for ((left, so_far, summary), weight) in layer {
                let draws = (left % units[at + 1] / units[at]) as u64;
                let wanted = summaries.all[summary].wanted();
                let chances = splits.remembered(*place, draws, draws);
                for (count, chance) in (0..).zip(chances.iter()).filter(|it| !it.1.is_zero()) {
                    let (left, count) = (left - units[at] * u128::from(count), so_far + count);
                    let sum = if left == 0 || count >= wanted {
                        let summary = summaries.after(summary, *kind, count.min(wanted));
                        finished.entry(summary).or_insert(W::ZERO)
                    } else if holders.last() == Some(&at) {
                        let summary = summaries.after(summary, *kind, count);
                        next.entry((left, 0, summary)).or_insert(W::ZERO)
                    } else {
                        next.entry((left, count, summary)).or_insert(W::ZERO)
                    };
                    sum.add(&weight.times(chance));
                }
                operations += chances.len() as u64 * (OVERHEAD + weight.cost());
                if next.len().max(summaries.all.len()) > EXACT_STATES {
                    return Err(refusal::too_many_states());
                }
                if operations > EXACT_OPERATIONS / 4 {
                    return Err(refusal::too_much_work());
                }
                guard::poll()?;
            }
            (layer, *place) = (next, *place + 1);
        }
    }
    let unfinished = layer.into_iter().map(|((.., summary), weight)| (summary, weight));
    let summary = |(summary, weight)| (S::clone(&summaries.all[summary]), weight);
    Ok(finished.into_iter().chain(unfinished).map(summary).collect())
}
