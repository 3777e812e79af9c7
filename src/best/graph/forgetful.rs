//! Improving a rule from views to options, for one player whose view forgets what matters.
//!
//! The best rule is NP-hard to find. This climbs until no change at one view gains anything.

use super::chain::Chain;
use super::components::{Components, has_cycle};
use super::perfect::{Solved, TIE, beats};
use super::solve::{Refusal, Stop};
use super::views::{ByOption, Worths, spread};
use super::{Edge, Graph, flow};
use crate::sorted::CompactSort;

/// Never ending is worse than any reward, by this factor. It is finite so that a rule which ends
/// the game more often is a step up.
const STUCK: f64 = -1e9;

/// How often the views that play misses are put right, which may make a change elsewhere pay.
const TIDYINGS: usize = 20;

pub struct Climbed {
    pub rule: Vec<u32>,
    pub solved: Solved,
    pub worths: Worths,
}

struct Climb<'a> {
    graph: &'a Graph,
    components: &'a Components,
    player: usize,
    stuck: f64,
    rule: Vec<u32>,
    solved: Solved,
    work: u64,
    progress: &'a mut dyn FnMut(),
}

/// No rule is worth more than `ceiling`.
pub fn climb(
    (graph, components): (&Graph, &Components),
    (player, ceiling): (usize, f64),
    rule: Vec<u32>,
    progress: &mut dyn FnMut(),
) -> Result<Climbed, Stop> {
    let stuck = STUCK * graph.rewards.iter().fold(1.0, |most, reward| reward.abs().max(most));
    let picks = spread(graph, &rule);
    let solved = Solved { values: Chain::evaluate(graph, components, &picks, stuck)?, picks };
    let mut this = Climb { graph, components, player, stuck, rule, solved, work: 0, progress };
    let (recurring, mut tidyings) = (recurring(graph), 0);
    loop {
        let worths = Worths::of(graph, components, &this.solved)?;
        let visits = |view: usize| worths.visits.get(view).copied().unwrap_or(1.0);
        let change = |view| {
            worths.better(view, this.rule[view]).map(|(to, gain)| (view, to, gain * visits(view)))
        };
        let (mut gains, missed): (Vec<_>, Vec<_>) =
            (0..this.rule.len()).filter_map(change).partition(|(view, ..)| visits(*view) > 0.0);
        gains.sort_compact_by(|a, b| b.2.total_cmp(&a.2));
        if this.take_some(&gains)? {
            continue;
        }
        if !missed.is_empty() && tidyings < TIDYINGS {
            tidyings += 1;
            this.try_changes(&missed, true)?;
            continue;
        }
        let is_short = beats((ceiling, 0.0), this.worth(&this.solved), 100.0 * TIE);
        if !(is_short && this.take_any(recurring.iter().filter(|(view, _)| visits(*view) > 0.0))?) {
            if !flow::traps(graph, &[graph.start], &this.solved.picks).is_empty() {
                return Err(Refusal::RuleNeverEnds {
                    view: flow::caught_view(graph, &[graph.start], &this.solved.picks),
                }
                .into());
            }
            return Ok(Climbed { rule: this.rule, solved: this.solved, worths });
        }
    }
}

impl Climb<'_> {
    fn worth(&self, solved: &Solved) -> (f64, f64) {
        let start = self.graph.start;
        let worth = solved.values.lanes(start)[self.player];
        (worth, solved.values.size(start).max(worth.abs()))
    }

    /// Changes that each gain may lose together, so it tries fewer and fewer of the best, and then
    /// each alone.
    fn take_some(&mut self, gains: &[(usize, u32, f64)]) -> Result<bool, Stop> {
        let mut count = gains.len();
        while count > 1 {
            if self.try_changes(&gains[..count], false)? {
                return Ok(true);
            }
            count /= 2;
        }
        let least = TIE * self.worth(&self.solved).1;
        for change in gains.iter().filter(|(.., gain)| *gain > least) {
            if self.try_changes(&[*change], false)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Where one game meets a view twice, the gain of a change shows only by trying it.
    fn take_any<'v>(
        &mut self,
        views: impl Iterator<Item = &'v (usize, u32)>,
    ) -> Result<bool, Stop> {
        let mut has_changed = false;
        for &(view, options) in views {
            for option in 0..options {
                has_changed |=
                    option != self.rule[view] && self.try_changes(&[(view, option, 0.0)], false)?;
            }
        }
        Ok(has_changed)
    }

    /// Keeps the changes if they gain, or if it is told to.
    fn try_changes(&mut self, changes: &[(usize, u32, f64)], always: bool) -> Result<bool, Stop> {
        (self.progress)();
        self.work += self.graph.edge_count() as u64;
        if self.work > crate::limits::EXACT_OPERATIONS {
            return Err(Refusal::TooMuchWork.into());
        }
        let mut rule = self.rule.clone();
        changes.iter().for_each(|(view, option, _)| rule[*view] = *option);
        let picks = spread(self.graph, &rule);
        let values = Chain::evaluate(self.graph, self.components, &picks, self.stuck)?;
        let solved = Solved { values, picks };
        let is_kept = always || beats(self.worth(&solved), self.worth(&self.solved), TIE);
        if is_kept {
            (self.rule, self.solved) = (rule, solved);
        }
        Ok(is_kept)
    }
}

/// The views that one game may meet more than once, each with its number of options. They are the
/// ones on a cycle when the states of each view are taken as one node.
fn recurring(graph: &Graph) -> Vec<(usize, u32)> {
    let mut states = vec![Vec::new(); graph.players.len()];
    graph.decisions().for_each(|(node, view)| states[view].push(node));
    let merged_node = |node: u32| graph.view(node).map_or(node, |view| states[view][0]);
    let mut merged = Graph::new(0);
    (merged.len()..graph.len()).for_each(|_| _ = merged.add_node());
    for node in (0..graph.len() as u32).filter(|node| merged_node(*node) == *node) {
        let sources = graph.view(node).map_or(std::slice::from_ref(&node), |view| &states[view]);
        let edges = sources.iter().flat_map(|source| graph.edges(*source));
        merged.set_edges(node, None, edges.map(|edge| Edge { to: merged_node(edge.to), ..*edge }));
    }
    merged.start = merged_node(graph.start);
    let options = ByOption::new(graph, ());
    let components = Components::of(&merged);
    let cycles = components.iter().filter(|members| has_cycle(&merged, members));
    let views = cycles.flatten().filter_map(|node| graph.view(*node));
    views.map(|view| (view, options.at(view).len() as u32)).collect()
}
