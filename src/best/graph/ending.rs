//! Who can make play leave a component, and how: attractors.

use std::collections::VecDeque;

use super::Graph;
use super::chain::{OUTSIDE, Values};

/// The edges of one component, backwards. Members go by their positions.
pub struct Exits {
    places: Vec<u32>,
    /// Where the edges into each member start in `sources`. Those that leave come last.
    starts: Vec<u32>,
    /// A member, and the number of one of its edges.
    sources: Vec<(u32, u32)>,
}

/// Which option a player takes, of those that would do.
#[derive(Clone, Copy, PartialEq)]
pub enum Prefer {
    Shortest,
    First,
}

impl Exits {
    pub fn new(graph: &Graph) -> Self {
        Self { places: vec![OUTSIDE; graph.len()], starts: Vec::new(), sources: Vec::new() }
    }

    /// Makes ready for a component. Those that it leads to must have been left.
    pub fn enter(&mut self, graph: &Graph, members: &[u32]) {
        let Self { places, starts, sources } = self;
        (0..).zip(members).for_each(|(place, node)| places[*node as usize] = place);
        let slot = |node: u32| (places[node as usize] as usize).min(members.len());
        starts.clear();
        starts.resize(members.len() + 3, 0);
        for node in members {
            graph.edges(*node).iter().for_each(|edge| starts[slot(edge.to) + 2] += 1);
        }
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        sources.resize(starts[members.len() + 2] as usize, (0, 0));
        for (place, node) in (0..).zip(members) {
            for (number, edge) in (0..).zip(graph.edges(*node)) {
                let next = &mut starts[slot(edge.to) + 1];
                sources[*next as usize] = (place, number);
                *next += 1;
            }
        }
    }

    pub fn leave(&mut self, members: &[u32]) {
        members.iter().for_each(|node| self.places[*node as usize] = OUTSIDE);
    }

    fn into(&self, slot: usize) -> &[(u32, u32)] {
        &self.sources[self.starts[slot] as usize..self.starts[slot + 1] as usize]
    }

    /// Sets the picks of `player` so that play may leave, whatever the others do, if everyone keeps
    /// to the edges that are `allowed`. Gives the members for which that cannot be done.
    pub fn attract(
        &self,
        (graph, members): (&Graph, &[u32]),
        (player, prefer): (usize, Prefer),
        allowed: impl Fn(u32, u32) -> bool,
        picks: &mut [u32],
    ) -> Vec<u32> {
        let options = |node: u32| {
            (0..graph.edges(node).len() as u32).filter({
                let allowed = &allowed;
                move |option| allowed(node, *option)
            })
        };
        let needed = |node: &u32| match graph.player(*node) {
            Some(other) if other != player => options(*node).count() as u32,
            _ => 1,
        };
        // How many more of its edges must lead out before a member does.
        let mut missing: Vec<u32> = members.iter().map(needed).collect();
        let (mut reached, mut second_best) = (VecDeque::from([members.len()]), VecDeque::new());
        loop {
            while let Some(slot) = reached.pop_front() {
                for &(place, option) in Self::into(self, slot) {
                    let (node, missing) = (members[place as usize], &mut missing[place as usize]);
                    if *missing == 0 || !allowed(node, option) {
                        continue;
                    }
                    if graph.player(node) == Some(player) {
                        if prefer == Prefer::First && options(node).next() != Some(option) {
                            second_best.push_back(place as usize);
                            continue;
                        }
                        picks[node as usize] = option;
                    }
                    *missing -= 1;
                    reached.extend((*missing == 0).then_some(place as usize));
                }
            }
            let Some(place) = second_best.pop_front() else { break };
            let node = members[place];
            let leads_out = |option: &u32| {
                let next = self.places[graph.edges(node)[*option as usize].to as usize];
                missing.get(next as usize).is_none_or(|missing| *missing == 0)
            };
            if missing[place] > 0
                && let Some(option) = options(node).find(leads_out)
            {
                (picks[node as usize], missing[place]) = (option, 0);
                reached.push_back(place);
            }
        }
        members.iter().zip(missing).filter(|(_, missing)| *missing > 0).map(|it| *it.0).collect()
    }

    /// Dooms the members from which one player cannot end the game for certain, and sets picks
    /// that do end it from the others.
    pub fn doom(
        &self,
        (graph, members): (&Graph, &[u32]),
        player: usize,
        values: &mut Values,
        picks: &mut [u32],
    ) {
        let risks_doom = |node: &u32| {
            graph.view(*node).is_none()
                && graph.edges(*node).iter().any(|it| values.is_doomed(it.to))
        };
        let mut doomed: Vec<u32> = members.iter().copied().filter(risks_doom).collect();
        loop {
            while let Some(node) = doomed.pop() {
                if !values.is_doomed(node) {
                    values.doom(node);
                    let sources = Self::into(self, self.places[node as usize] as usize).iter();
                    let sources = sources.map(|(place, _)| members[*place as usize]);
                    doomed.extend(sources.filter(|source| graph.view(*source).is_none()));
                }
            }
            let is_safe = |node: u32, option: u32| {
                !values.is_doomed(node) && !values.is_doomed(graph.edges(node)[option as usize].to)
            };
            doomed = self.attract((graph, members), (player, Prefer::Shortest), is_safe, picks);
            doomed.retain(|node| !values.is_doomed(*node));
            if doomed.is_empty() {
                return;
            }
        }
    }
}
