//! The commonest chain with a counter: every move that goes on adds the same to it, as turns do.
//!
//! Each generation is then one product of a sparse matrix and a vector, in plain floats. What
//! underflows in those is far below the cut.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::flow::{Counting, Flowed};
use super::net::Net;
use crate::diagnostic::Result;
use crate::guard;
use crate::limits::{EXACT_OPERATIONS, EXACT_STATES};
use crate::solve::refusal;
use crate::solve::state::{Weight, Wide};

/// A cut below this needs floats that do not underflow.
const DEEPEST_CUT: f64 = 1e-200;

/// The nodes that lead to one place, each with its probability of doing so.
type Sources = Vec<(u32, f64)>;

pub struct Turns {
    change: u32,
    /// The sources of node `n` are from `starts[n]` to `starts[n + 1]`.
    starts: Vec<usize>,
    sources: Sources,
    /// The sources of each sink, by the change on the way there.
    endings: IndexMap<(usize, u32), Sources, FixedState>,
}

impl Turns {
    /// `None` unless the chain is of this kind.
    pub fn of<W: Weight>(net: &Net<W>, cut: Wide) -> Option<Self> {
        let (mut change, mut endings) = (None, IndexMap::<_, Sources, _>::default());
        let mut incoming: Vec<Sources> = vec![Vec::new(); net.len()];
        for node in 0..net.len() {
            for edge in net.edges(node) {
                let (to, source) =
                    (edge.to as usize, (node as u32, edge.weight.to_wide().to_f64()));
                if net.is_sink(to) {
                    endings.entry((to, edge.change)).or_default().push(source);
                } else if *change.get_or_insert(edge.change) == edge.change {
                    incoming[to].push(source);
                } else {
                    return None;
                }
            }
        }
        let change = change.filter(|change| *change != 0 && cut > Wide::new(DEEPEST_CUT))?;
        let mut starts = vec![0];
        incoming.iter().for_each(|sources| starts.push(starts[starts.len() - 1] + sources.len()));
        Some(Self { change, starts, sources: incoming.concat(), endings })
    }

    /// No node of `start` may be a sink.
    pub fn flow<W: Weight>(
        &self,
        start: &[(usize, W)],
        counting: &mut impl Counting,
        cut: Wide,
    ) -> Result<Flowed<W>> {
        let nodes = self.starts.len() - 1;
        let (mut now, mut next) = (vec![0.0; nodes], vec![0.0; nodes]);
        start.iter().for_each(|(node, weight)| now[*node] += weight.to_wide().to_f64());
        let (mut arrivals, mut total, mut left, mut operations) = (Vec::new(), 0, 1.0, 0);
        while Wide::new(left) >= cut {
            guard::poll()?;
            for ((sink, change), sources) in &self.endings {
                let weight = inflow(sources, &now);
                if weight > 0.0 {
                    arrivals.push((*sink, counting.add(total, *change)?, W::from_float(weight)));
                }
            }
            left = 0.0;
            for (weight, ends) in next.iter_mut().zip(self.starts.windows(2)) {
                *weight = inflow(&self.sources[ends[0]..ends[1]], &now);
                left += *weight;
            }
            std::mem::swap(&mut now, &mut next);
            total = counting.add(total, self.change)?;
            operations += (self.sources.len() + self.endings.len() + 500) as u64;
            if arrivals.len() > EXACT_STATES || operations > EXACT_OPERATIONS {
                return Err(refusal::still_going(refusal::too_much_work(), Wide::new(left)));
            }
        }
        Ok(Flowed { arrivals, cut_off: W::from_float(left.max(f64::MIN_POSITIVE)) })
    }
}

#[inline(always)]
fn inflow(sources: &[(u32, f64)], weights: &[f64]) -> f64 {
    sources.iter().map(|(node, share)| weights[*node as usize] * share).sum()
}
