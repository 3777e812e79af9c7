//! Passing probability forwards.

use std::collections::BinaryHeap;

use super::components::{Components, has_cycle};
use super::{END, ENDLESS, Edge, Graph, Stop};
use crate::guard;

/// Weight that is still going round a cycle is dropped at this share of what went in.
const NEGLIGIBLE: f64 = 1e-20;

/// Carries a mix of states through chance, as far as the next decisions.
pub struct Flow<'a> {
    graph: &'a Graph,
    /// Chance leads to lower ranks, except round a cycle.
    ranks: Vec<u32>,
    /// The nodes from which chance alone goes round for ever.
    is_trap: Vec<bool>,
    is_in_cycle: Vec<bool>,
    weights: Vec<f64>,
    /// The nodes that hold weight. Those that it has come back to wait for the next lap.
    queue: BinaryHeap<(std::cmp::Reverse<u32>, u32, u32)>,
    pub work: usize,
}

/// Where a mix of states has got to.
pub struct Arrivals {
    /// A view, a node and its weight, in that order.
    pub decisions: Vec<(usize, u32, f64)>,
    pub ended: f64,
    pub endless: f64,
    /// The rewards on the way, each times its weight.
    pub rewards: Vec<f64>,
    /// The sum of their sizes.
    size: f64,
}

impl Arrivals {
    pub fn by_view(&self) -> impl Iterator<Item = &[(usize, u32, f64)]> {
        self.decisions.chunk_by(|a, b| a.0 == b.0)
    }
}

impl<'a> Flow<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let by_chance = |node| if graph.view(node).is_none() { graph.edges(node) } else { &[] };
        let components = Components::search(graph.len(), 0..graph.len() as u32, by_chance);
        let mut ranks = vec![0; graph.len()];
        (0..).zip(&components.order).for_each(|(rank, node)| ranks[*node as usize] = rank);
        let (mut is_trap, mut is_in_cycle) = (vec![false; graph.len()], vec![false; graph.len()]);
        for members in components.iter() {
            if graph.view(members[0]).is_none() && has_cycle(graph, members) {
                let stays = |edge: &Edge| ranks[edge.to as usize] >= ranks[members[0] as usize];
                let is_closed = members.iter().all(|node| graph.edges(*node).iter().all(stays));
                for node in members {
                    (is_trap[*node as usize], is_in_cycle[*node as usize]) = (is_closed, true);
                }
            }
        }
        let weights = vec![0.0; graph.len()];
        Self { graph, ranks, is_trap, is_in_cycle, weights, queue: BinaryHeap::new(), work: 0 }
    }

    /// `edges` have the weight of the mix as their chances.
    pub fn carry(&mut self, edges: impl IntoIterator<Item = Edge>) -> Result<Arrivals, Stop> {
        let graph = self.graph;
        let rewards = vec![0.0; graph.lanes];
        let mut arrivals =
            Arrivals { decisions: Vec::new(), ended: 0.0, endless: 0.0, rewards, size: 0.0 };
        let mut total = 0.0;
        for edge in edges {
            total += edge.chance;
            self.cross(&edge, 1.0, (0, u32::MAX), &mut arrivals);
        }
        while let Some((std::cmp::Reverse(lap), rank, node)) = self.queue.pop() {
            let weight = std::mem::take(&mut self.weights[node as usize]);
            if lap > 0 && self.is_in_cycle[node as usize] && weight < NEGLIGIBLE * total {
                continue;
            }
            for edge in graph.edges(node) {
                self.cross(edge, weight, (lap, rank), &mut arrivals);
                guard::poll_every(self.work)?;
            }
        }
        for (_, node, weight) in &mut arrivals.decisions {
            *weight = std::mem::take(&mut self.weights[*node as usize]);
        }
        // Rounding must not make a fair bet one that pays to repeat for ever.
        let is_noise = |reward: &&mut f64| reward.abs() < super::perfect::TIE * arrivals.size;
        arrivals.rewards.iter_mut().filter(is_noise).for_each(|reward| *reward = 0.0);
        arrivals.decisions.sort_unstable_by_key(|(view, node, _)| (*view, *node));
        Ok(arrivals)
    }

    #[inline]
    fn cross(
        &mut self,
        edge: &Edge,
        weight: f64,
        (lap, rank): (u32, u32),
        arrivals: &mut Arrivals,
    ) {
        self.work += 1;
        let (to, weight) = (edge.to as usize, (weight * edge.chance).max(f64::MIN_POSITIVE));
        for (sum, reward) in arrivals.rewards.iter_mut().zip(self.graph.reward(edge)) {
            *sum += weight * reward;
            arrivals.size += weight * reward.abs();
        }
        match self.graph.view(edge.to) {
            None if edge.to == END => return arrivals.ended += weight,
            None if edge.to == ENDLESS || self.is_trap[to] => return arrivals.endless += weight,
            _ if self.weights[to] > 0.0 => {}
            Some(view) => arrivals.decisions.push((view, edge.to, 0.0)),
            None => {
                let lap = lap + u32::from(self.ranks[to] >= rank);
                self.queue.push((std::cmp::Reverse(lap), self.ranks[to], edge.to));
            }
        }
        self.weights[to] += weight;
    }
}

/// How often play comes to each node, if it takes these picks, or else each option equally. In a
/// cycle that is slow to end it is only roughly so, which is enough to weigh states by.
pub fn visits(
    graph: &Graph,
    components: &Components,
    picks: Option<&[u32]>,
) -> Result<Vec<f64>, Stop> {
    const MOST_SWEEPS: usize = 300;
    let (mut visits, mut waiting) = (vec![0.0; graph.len()], vec![0.0; graph.len()]);
    waiting[graph.start as usize] = 1.0;
    for (step, members) in components.iter().rev().enumerate() {
        guard::poll_every(step)?;
        let held =
            |waiting: &[f64]| members.iter().map(|node| waiting[*node as usize]).sum::<f64>();
        let entered = held(&waiting);
        for _ in 0..MOST_SWEEPS {
            for &node in members.iter().rev() {
                let weight = std::mem::take(&mut waiting[node as usize]);
                visits[node as usize] += weight;
                let edges = picks.map_or(graph.edges(node), |picks| graph.taken(node, picks));
                let share =
                    if graph.view(node).is_some() { weight / edges.len() as f64 } else { weight };
                edges.iter().for_each(|edge| waiting[edge.to as usize] += share * edge.chance);
            }
            if held(&waiting) <= 1e-15 * entered {
                break;
            }
            guard::poll()?;
        }
    }
    Ok(visits)
}

/// The groups of nodes that play can reach from `roots` by these picks, and never leave.
pub fn traps(graph: &Graph, roots: &[u32], picks: &[u32]) -> Vec<Vec<u32>> {
    let components =
        Components::search(graph.len(), roots.iter().copied(), |node| graph.taken(node, picks));
    let (mut is_earlier, mut traps) = (vec![false; graph.len()], Vec::new());
    for members in components.iter() {
        let mut edges = members.iter().flat_map(|node| graph.taken(*node, picks));
        if members != [END] && edges.all(|edge| !is_earlier[edge.to as usize]) {
            traps.push(members.to_vec());
        }
        members.iter().for_each(|node| is_earlier[*node as usize] = true);
    }
    traps
}

/// A view on a cycle that these picks never leave.
pub fn caught_view(graph: &Graph, roots: &[u32], picks: &[u32]) -> Option<usize> {
    traps(graph, roots, picks).into_iter().flatten().find_map(|node| graph.view(node))
}
