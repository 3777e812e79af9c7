//! A distribution over how many draws are of each kind, as a layered graph.
//!
//! A path takes one edge in each layer, which says how many are of that layer's kind. Running a
//! finite automaton along all the paths gives another trellis, with an end for each state in which
//! the automaton can stop. The paths to one end are then the draws that agree with that answer, so
//! one question can follow another without the draws ever being listed.

use super::urn::{Splits, Urn};
use crate::diagnostic::Result;
use crate::guard;
use crate::limits::EXACT_STATES;
use crate::solve::refusal;
use crate::solve::state::Weight;

/// A set of layers, with a bit for each.
pub type Layers = u128;

/// The most edges that the trellises of one game may have between them.
pub const MOST_EDGES: usize = 4 * EXACT_STATES;

const UNSEEN: u32 = u32::MAX;

pub struct Trellis<W> {
    layers: Vec<Layer<W>>,
    /// The probability of getting to each end.
    masses: Vec<W>,
}

/// The edges into each of its nodes, from those of the layer before.
struct Layer<W> {
    starts: Vec<u32>,
    edges: Vec<Edge<W>>,
}

struct Edge<W> {
    from: u32,
    count: u32,
    chance: W,
}

/// A node of a trellis, paired with a state of an automaton.
pub struct Reached<W> {
    pub state: u32,
    pub mass: W,
    /// The layers in which a path to it can have any draws.
    pub support: Layers,
}

pub struct Product<W> {
    /// It has no layers unless they were asked for.
    pub trellis: Trellis<W>,
    pub ends: Vec<Reached<W>>,
    /// Where the ends that come from each of the old ones start.
    pub starts: Vec<u32>,
    /// The edges of the old trellis that it went along, and those of the new.
    pub visited: usize,
    pub work: usize,
}

/// Given a layer and some pairs of a state and a count, gives the state after each. States are
/// numbered from 0 in each layer.
pub type Automaton<'a> = dyn FnMut(usize, &[(u32, u32)]) -> Result<Vec<u32>> + 'a;

impl<W> Layer<W> {
    fn new() -> Self {
        Self { starts: vec![0], edges: Vec::new() }
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    fn edges_into(&self, node: u32) -> &[Edge<W>] {
        &self.edges[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    fn add_node(&mut self, edges: impl IntoIterator<Item = Edge<W>>) {
        self.edges.extend(edges);
        self.starts.push(self.edges.len() as u32);
    }
}

impl<W: Weight> Trellis<W> {
    /// A node is how many of the draws are left for later kinds.
    pub fn of_urn(urn: &Urn<W>, draws: u64) -> Result<Self> {
        let (splits, mut layers, mut lefts) = (Splits::new(urn), Vec::new(), vec![draws]);
        for kind in 0..urn.len() {
            let mut arriving: Vec<Vec<Edge<W>>> = (0..=draws).map(|_| Vec::new()).collect();
            for (from, left) in (0..).zip(&lefts) {
                guard::poll()?;
                let chances = (0..).zip(splits.of(kind, *left, *left));
                for (count, chance) in chances.filter(|(_, chance)| !chance.is_zero()) {
                    arriving[*left as usize - count as usize].push(Edge { from, count, chance });
                }
            }
            let mut layer = Layer::new();
            lefts.clear();
            for (left, edges) in (0..).zip(arriving).filter(|(_, edges)| !edges.is_empty()) {
                lefts.push(left);
                layer.add_node(edges);
            }
            layers.push(layer);
        }
        Ok(Self { layers, masses: vec![W::ONE] })
    }

    pub fn layer_count(&self) -> usize {
        self.layers.len()
    }

    pub fn edge_count(&self) -> usize {
        self.layers.iter().map(|layer| layer.edges.len()).sum()
    }

    pub fn masses(&self) -> &[W] {
        &self.masses
    }

    /// Two independent trellises, each with one end, as one. `is_second` says whose each layer is.
    /// `None` if that would have more than `most` edges.
    pub fn interleave(both: [&Self; 2], is_second: &[bool], most: usize) -> Option<Self> {
        let (mut taken, mut widths, mut layers, mut size) = ([0, 0], [1, 1], Vec::new(), 0);
        for side in is_second.iter().map(|it| usize::from(*it)) {
            let (old, before) = (&both[side].layers[taken[side]], widths[1]);
            (taken[side], widths[side]) = (taken[side] + 1, old.len() as u32);
            size += old.edges.len() * widths[1 - side] as usize;
            if size > most {
                return None;
            }
            let mut layer = Layer::new();
            for node in (0..widths[0]).flat_map(|a| (0..widths[1]).map(move |b| [a, b])) {
                layer.add_node(old.edges_into(node[side]).iter().map(|edge| {
                    let mut from = node;
                    from[side] = edge.from;
                    let (count, chance) = (edge.count, edge.chance.clone());
                    Edge { from: from[0] * before + from[1], count, chance }
                }));
            }
            layers.push(layer);
        }
        Some(Self { layers, masses: vec![both[0].masses[0].times(&both[1].masses[0])] })
    }

    /// The nodes of each layer that lead to `end`, or all of them, in order. The start is first.
    fn nodes_before(&self, end: Option<u32>) -> Vec<Vec<u32>> {
        let Some(end) = end else {
            let all = self.layers.iter().map(|layer| (0..layer.len() as u32).collect());
            return [vec![0]].into_iter().chain(all).collect();
        };
        let mut nodes = vec![vec![end]];
        for layer in self.layers.iter().rev() {
            let edges = nodes[nodes.len() - 1].iter().flat_map(|node| layer.edges_into(*node));
            let mut earlier: Vec<u32> = edges.map(|edge| edge.from).collect();
            earlier.sort_unstable();
            earlier.dedup();
            nodes.push(earlier);
        }
        nodes.reverse();
        nodes
    }

    /// Runs an automaton along the paths to `end`, or to every end.
    pub fn product(
        &self,
        end: Option<u32>,
        keeps_edges: bool,
        automaton: &mut Automaton,
    ) -> Result<Product<W>> {
        let nodes = self.nodes_before(end);
        let mut front = vec![Reached { state: 0, mass: W::ONE, support: 0 }];
        let (mut starts, mut layers, mut visited, mut work) = (vec![0, 1], Vec::new(), 0, 0);
        for (at, old) in self.layers.iter().enumerate() {
            let sources = |edge: &Edge<W>| {
                let place = match end {
                    Some(_) => nodes[at].partition_point(|node| *node < edge.from),
                    None => edge.from as usize,
                };
                starts[place] as usize..starts[place + 1] as usize
            };
            let edges = || nodes[at + 1].iter().flat_map(|node| old.edges_into(*node));
            visited += edges().count();
            work += edges().map(|edge| sources(edge).len()).sum::<usize>();
            let counts = edges().map(|edge| edge.count as usize + 1).max().unwrap_or(1);
            let states = front.iter().map(|it| it.state as usize + 1).max().unwrap_or(1);
            let most = if keeps_edges { MOST_EDGES } else { 8 * MOST_EDGES };
            if work > most || states * counts > 4 * MOST_EDGES {
                return Err(refusal::too_many_states());
            }

            let (mut moves, mut pairs) = (vec![UNSEEN; states * counts], Vec::new());
            for (step, edge) in edges().enumerate() {
                guard::poll_every(step)?;
                for Reached { state, .. } in &front[sources(edge)] {
                    let known = &mut moves[*state as usize * counts + edge.count as usize];
                    if *known == UNSEEN {
                        *known = pairs.len() as u32;
                        pairs.push((*state, edge.count));
                    }
                }
            }
            let after = automaton(at, &pairs)?;

            // The latest node with each state, which is one to reuse if it is from the same old node.
            let mut latest = vec![UNSEEN; after.iter().max().map_or(0, |it| *it as usize + 1)];
            let (mut next, mut next_starts) = (Vec::<Reached<W>>::new(), vec![0]);
            let (mut layer, mut arriving) = (Layer::new(), Vec::<Vec<Edge<W>>>::new());
            for node in &nodes[at + 1] {
                let first = next.len();
                for edge @ Edge { count, chance, .. } in old.edges_into(*node) {
                    for from in sources(edge) {
                        let Reached { state, mass, support } = &front[from];
                        let state =
                            after[moves[*state as usize * counts + *count as usize] as usize];
                        let to = &mut latest[state as usize];
                        if *to == UNSEEN || (*to as usize) < first {
                            *to = next.len() as u32;
                            next.push(Reached { state, mass: W::ZERO, support: 0 });
                        }
                        let to = *to as usize;
                        next[to].mass.add(&mass.times(chance));
                        next[to].support |= support | Layers::from(*count > 0) << at;
                        if keeps_edges {
                            arriving.resize_with(arriving.len().max(to - first + 1), Vec::new);
                            let (from, count, chance) = (from as u32, *count, chance.clone());
                            arriving[to - first].push(Edge { from, count, chance });
                        }
                    }
                }
                for edges in arriving.iter_mut().take(next.len() - first) {
                    layer.add_node(edges.drain(..));
                }
                next_starts.push(next.len() as u32);
                if next.len() > EXACT_STATES {
                    return Err(refusal::too_many_states());
                }
                guard::poll()?;
            }
            layers.extend(keeps_edges.then_some(layer));
            (front, starts) = (next, next_starts);
        }
        let masses = front.iter().filter(|_| keeps_edges).map(|end| end.mass.clone()).collect();
        Ok(Product { trellis: Self { layers, masses }, ends: front, starts, visited, work })
    }
}

#[cfg(test)]
mod tests {
    use dashu_ratio::RBig;

    use super::*;
    use crate::solve::state::Id;

    /// The totals of the paths to `end`, where the kind of layer `k` is worth `worth[k]`.
    fn totals(trellis: &Trellis<RBig>, end: Option<u32>, worth: &[u32]) -> Product<RBig> {
        let mut add = |layer: usize, pairs: &[(u32, u32)]| {
            Ok(pairs.iter().map(|(total, count)| total + worth[layer] * count).collect())
        };
        trellis.product(end, true, &mut add).unwrap()
    }

    fn chances(product: &Product<RBig>) -> Vec<(u32, RBig)> {
        let mut all: Vec<_> = product.ends.iter().map(|it| (it.state, it.mass.clone())).collect();
        all.sort();
        all
    }

    #[test]
    fn a_second_question_sees_only_the_draws_that_agree_with_the_first() {
        let die = Urn::Dice(vec![(Id::NULL, RBig::ratio(1, 3)); 3]);
        let sums = totals(&Trellis::of_urn(&die, 3).unwrap(), None, &[1, 2, 3]);
        let six = sums.ends.iter().position(|end| end.state == 6).unwrap();
        let twos = totals(&sums.trellis, Some(six as u32), &[0, 1, 0]);
        assert_eq!(chances(&twos), [(1, RBig::ratio(6, 27)), (3, RBig::ratio(1, 27))]);
        assert_eq!(twos.ends.iter().find(|end| end.state == 3).unwrap().support, 0b010);
    }

    #[test]
    fn interleaved_urns_stay_independent() {
        let coin = Trellis::of_urn(&Urn::Dice(vec![(Id::NULL, RBig::ratio(1, 2)); 2]), 1).unwrap();
        let cards = Trellis::of_urn(&Urn::Cards(vec![(Id::NULL, 2), (Id::NULL, 1)]), 2).unwrap();
        let both = Trellis::interleave([&coin, &cards], &[false, true, false, true], 99).unwrap();
        let expected = [(0, 1), (1, 1), (10, 2), (11, 2)].map(|(it, n)| (it, RBig::ratio(n, 6)));
        assert_eq!(chances(&totals(&both, None, &[0, 0, 1, 10])), expected);
    }
}
