//! Adding up shifted and scaled distributions, which is the inner loop of every sum of dice.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::sums::Sums;
use crate::diagnostic::Result;
use crate::guard;
use crate::limits::{EXACT_OPERATIONS, EXACT_STATES};
use crate::solve::refusal;
use crate::solve::state::Weight;

/// The operations that repay starting a thread, and the most between two polls.
const OPERATIONS_IN_SHARE: u64 = 1 << 20;

/// Some sums, a number to add to them, and a factor for their weights.
type Term<'a, W> = (&'a [(i64, W)], i64, W);

/// Adds up distributions, within the limit on work.
pub struct Mixer {
    /// `None` is one for each core.
    threads: Option<usize>,
    operations: u64,
}

impl Mixer {
    pub fn new(threads: Option<usize>) -> Self {
        Self { threads, operations: 0 }
    }

    pub fn add<W: Weight>(&mut self, a: &Sums<W>, b: &Sums<W>) -> Result<Sums<W>> {
        self.mix(
            &b.iter().map(|(shift, factor)| (&a[..], *shift, factor.clone())).collect::<Vec<_>>(),
        )
    }

    pub fn mix<W: Weight>(&mut self, terms: &[Term<W>]) -> Result<Sums<W>> {
        let before = self.operations;
        let (mut low, mut high, mut products) = (i64::MAX, i64::MIN, 0);
        for (sums, shift, factor) in terms {
            if let (Some((first, weight)), Some((last, _))) = (sums.first(), sums.last()) {
                (low, high) = (low.min(first + shift), high.max(last + shift));
                products += sums.len() as u64;
                self.operations += sums.len() as u64 * weight.cost().max(factor.cost());
            }
        }
        if self.operations > EXACT_OPERATIONS {
            return Err(refusal::too_much_work());
        }
        if products > 0 && high.abs_diff(low) < (4 * products).min(EXACT_STATES as u64) {
            let mut dense = vec![W::ZERO; (high - low) as usize + 1];
            let shares = ((self.operations - before) / OPERATIONS_IN_SHARE).max(1) as usize;
            add_densely(terms, &mut dense, low, shares, self.threads)?;
            return Ok((low..).zip(dense).filter(|(_, weight)| !weight.is_zero()).collect());
        }
        let mut sparse = BTreeMap::new();
        for (sums, shift, factor) in terms {
            guard::poll()?;
            sums.iter().for_each(|(sum, weight)| {
                sparse.entry(sum + shift).or_insert(W::ZERO).add(&weight.times(factor))
            });
            self.operations += 20 * sums.len() as u64;
            if sparse.len() > EXACT_STATES || self.operations > EXACT_OPERATIONS {
                return Err(refusal::too_many_states());
            }
        }
        Ok(sparse.into_iter().collect())
    }
}

/// Adds the terms to `totals`, the first of which is `low`. The totals are shared out in stretches,
/// and each gets its terms in one order, so the result does not depend on the threads.
fn add_densely<W: Weight>(
    terms: &[Term<W>],
    totals: &mut [W],
    low: i64,
    shares: usize,
    threads: Option<usize>,
) -> Result<()> {
    let size = totals.len().div_ceil(shares).max(totals.len().min(32));
    let stretches = Mutex::new(Some((low..).step_by(size).zip(totals.chunks_mut(size))));
    let add_next = || {
        let (first, stretch) = stretches.lock().ok()?.as_mut()?.next()?;
        let end = first + stretch.len() as i64;
        for (sums, shift, factor) in terms {
            let [from, to] =
                [first, end].map(|bound| sums.partition_point(|(sum, _)| sum + shift < bound));
            for (sum, weight) in &sums[from..to] {
                stretch[(sum + shift - first) as usize].add(&weight.times(factor));
            }
        }
        Some(())
    };
    let add_own = || {
        while add_next().is_some() {
            guard::poll()
                .inspect_err(|_| stretches.lock().into_iter().for_each(|mut it| *it = None))?;
        }
        Ok(())
    };
    if shares == 1 || !cfg!(feature = "os") {
        return add_own();
    }
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for _ in 1..threads.unwrap_or_else(cores).min(shares) {
            // A thread that cannot be started leaves more to the others.
            _ = std::thread::Builder::new().spawn_scoped(scope, || while add_next().is_some() {});
        }
        add_own()
    })
}
