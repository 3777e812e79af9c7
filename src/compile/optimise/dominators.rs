//! Which blocks every path to another must pass, and tables that hold only where that is so.

use std::ops::Range;

use super::graph::Graph;

/// Each block has a run of numbers, which holds the runs of the blocks that it dominates.
pub struct Dominators(Vec<Range<usize>>);

impl Dominators {
    pub fn of(graph: &Graph) -> Self {
        let count = graph.blocks.len();
        let mut parents: Vec<Option<usize>> = vec![None; count];
        for (from, block) in graph.blocks.iter().enumerate() {
            for edge in block.end.edges().iter().filter(|edge| edge.to > from) {
                let (mut a, mut b) = (from, parents[edge.to].unwrap_or(from));
                while a != b {
                    (a, b) = (parents[a.max(b)].unwrap_or(0), a.min(b));
                }
                parents[edge.to] = Some(a);
            }
        }
        let mut sizes = vec![1; count];
        for block in (1..count).rev() {
            sizes[parents[block].unwrap_or(0)] += sizes[block];
        }
        let (mut runs, mut next) = (vec![0..count; count], vec![1; count]);
        for block in 1..count {
            let start = next[parents[block].unwrap_or(0)];
            next[parents[block].unwrap_or(0)] += sizes[block];
            (runs[block], next[block]) = (start..start + sizes[block], start + 1);
        }
        Self(runs)
    }

    pub fn dominates(&self, earlier: usize, block: usize) -> bool {
        self.0[earlier].contains(&self.0[block].start)
    }

    /// The last of the things `found` in some blocks that holds in `block`. Very old ones are
    /// overlooked, which keeps a pass linear.
    pub fn latest<T: Copy>(&self, found: &[(usize, T)], block: usize) -> Option<T> {
        let mut recent = found.iter().rev().take(16);
        recent.find(|(earlier, _)| self.dominates(*earlier, block)).map(|(_, thing)| *thing)
    }
}
