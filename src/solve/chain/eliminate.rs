//! Solving a component by removing its states one at a time, those with the fewest paths first.
//!
//! This is the method of Grassmann, Taksar and Heyman: the chance of leaving a state is found by
//! adding up its ways out, never by taking its chance of staying from 1.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::visits::System;
use crate::diagnostic::Result;
use crate::guard;
use crate::solve::state::Weight;

pub struct Elimination<W> {
    removals: Vec<Removal<W>>,
}

/// A state as it was when it was removed, among those that were left.
struct Removal<W> {
    state: usize,
    leaving: W,
    /// Where it goes, given that it leaves.
    to: Vec<(u32, W)>,
    from: Vec<(u32, W)>,
}

impl<W> Default for Elimination<W> {
    fn default() -> Self {
        Self { removals: Vec::new() }
    }
}

impl<W: Weight> Elimination<W> {
    /// `None` if it takes more operations than are `allowed`.
    pub fn of(system: &System<W>, mut allowed: u64) -> Result<Option<Self>> {
        let size = system.moves.len();
        let mut moves: Vec<BTreeMap<u32, W>> = vec![BTreeMap::new(); size];
        let (mut sources, mut leaks) = (vec![BTreeSet::new(); size], system.leaks.clone());
        for (from, all) in system.moves.iter().enumerate() {
            for (to, weight) in all {
                moves[from].entry(*to).or_insert(W::ZERO).add(weight);
                sources[*to as usize].insert(from as u32);
            }
        }
        let paths = |state: usize, moves: &[BTreeMap<u32, W>], sources: &[BTreeSet<u32>]| {
            Reverse((moves[state].len() * sources[state].len(), state))
        };
        let mut queue: BinaryHeap<_> =
            (0..size).map(|state| paths(state, &moves, &sources)).collect();
        let (mut removals, mut is_removed) = (Vec::new(), vec![false; size]);
        while let Some(entry @ Reverse((_, state))) = queue.pop() {
            if is_removed[state] || entry != paths(state, &moves, &sources) {
                continue;
            }
            is_removed[state] = true;
            let mut leaving = leaks[state].clone();
            moves[state].values().for_each(|weight| leaving.add(weight));
            let to: Vec<(u32, W)> = std::mem::take(&mut moves[state])
                .into_iter()
                .map(|(to, weight)| (to, weight.over(&leaving)))
                .collect();
            let (leak, mut from) = (leaks[state].over(&leaving), Vec::new());
            for source in std::mem::take(&mut sources[state]) {
                guard::poll()?;
                let row = &mut moves[source as usize];
                let weight = row.remove(&(state as u32)).expect("it is a source");
                let Some(left) =
                    allowed.checked_sub((to.len() as u64 + 1) * weight.cost().max(leaving.cost()))
                else {
                    return Ok(None);
                };
                allowed = left;
                leaks[source as usize].add(&weight.times(&leak));
                for (target, share) in to.iter().filter(|(target, _)| *target != source) {
                    let new_path = || {
                        sources[*target as usize].insert(source);
                        W::ZERO
                    };
                    row.entry(*target).or_insert_with(new_path).add(&weight.times(share));
                }
                from.push((source, weight));
            }
            to.iter().for_each(|(target, _)| _ = sources[*target as usize].remove(&(state as u32)));
            queue.extend(
                to.iter()
                    .chain(&from)
                    .map(|(neighbour, _)| paths(*neighbour as usize, &moves, &sources)),
            );
            removals.push(Removal { state, leaving, to, from });
        }
        Ok(Some(Self { removals }))
    }

    pub fn solve(&self, mut weights: Vec<W>, operations: &mut u64) -> Result<Vec<W>> {
        for (step, Removal { state, to, from, .. }) in self.removals.iter().enumerate() {
            guard::poll_every(step)?;
            let entering = weights[*state].clone();
            if !entering.is_zero() {
                to.iter().for_each(|(target, share)| {
                    weights[*target as usize].add(&entering.times(share))
                });
            }
            *operations += (2 + to.len() + from.len()) as u64;
        }
        for (step, Removal { state, leaving, from, .. }) in self.removals.iter().rev().enumerate() {
            guard::poll_every(step)?;
            let mut entering = weights[*state].clone();
            from.iter().for_each(|(source, weight)| {
                entering.add(&weights[*source as usize].times(weight))
            });
            weights[*state] = entering.over(leaving);
        }
        Ok(weights)
    }
}
