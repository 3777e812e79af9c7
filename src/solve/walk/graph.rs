//! The states of a loop and the moves between them, and their numbering for the chain solver.

use std::ops::Range;

use foldhash::HashMap;

use crate::diagnostic::{Diagnostic, Result};
use crate::solve::chain::{Counting, Edge, Net};
use crate::solve::plan::Step;
use crate::solve::refusal;
use crate::solve::state::{Id, Rows, Store, Weight};

/// What has been explored of one loop.
pub struct Graph<W> {
    /// The values of the keys at the head of the loop.
    pub states: Rows,
    /// Where the edges of each state are. It is empty until the state is explored.
    pub ranges: Vec<Range<usize>>,
    pub edges: Vec<(Place, u32, W)>,
    /// The ways out: a label, and the outputs but for the counters.
    pub ends: Rows,
    /// The changes in the counters, the first being none.
    pub changes: Rows,
    pub is_provisional: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    State(u32),
    End(u32),
}

/// The part of a graph that some states can reach, with the place of each node.
pub struct Reached<W> {
    pub net: Net<W>,
    pub places: Vec<Place>,
    pub start: Vec<(usize, W)>,
}

impl<W: Weight> Graph<W> {
    pub fn new(step: &Step) -> Self {
        let interface = &step.interface;
        let mut changes = Rows::new(interface.counters.len());
        changes.insert(&vec![Id::ZERO; interface.counters.len()]);
        Self {
            states: Rows::new(interface.keys.len()),
            ranges: Vec::new(),
            edges: Vec::new(),
            ends: Rows::new(1 + interface.outputs.len() - interface.counters.len()),
            changes,
            is_provisional: false,
        }
    }

    pub fn state(&mut self, key: &[Id]) -> u32 {
        let number = self.states.insert(key);
        self.ranges.resize(self.states.len(), 0..0);
        number as u32
    }

    pub fn is_explored(&self, state: u32) -> bool {
        !self.ranges[state as usize].is_empty()
    }

    pub fn reach(&self, entries: &[(u32, W)]) -> Reached<W> {
        let (mut nodes, mut places) = (HashMap::default(), Vec::new());
        let mut node = |place: Place, places: &mut Vec<Place>| {
            *nodes.entry(place).or_insert_with(|| {
                places.push(place);
                places.len() - 1
            })
        };
        let start = entries
            .iter()
            .map(|(state, weight)| (node(Place::State(*state), &mut places), weight.clone()))
            .collect();
        let mut net = Net::new();
        while let Some(place) = places.get(net.len()) {
            let range = if let Place::State(state) = place {
                self.ranges[*state as usize].clone()
            } else {
                0..0
            };
            net.push(self.edges[range].iter().map(|(to, change, weight)| Edge {
                to: node(*to, &mut places) as u32,
                change: *change,
                weight: weight.clone(),
            }));
        }
        Reached { net, places, start }
    }
}

/// The values of a loop's counters, numbered for the chain.
pub struct Totals<'a> {
    pub store: &'a mut Store,
    pub changes: &'a Rows,
    pub totals: &'a mut Rows,
    /// A counter that must be part of the state after all.
    pub failed: Option<usize>,
}

impl Counting for Totals<'_> {
    fn counters(&self) -> usize {
        self.totals.get(0).len()
    }

    fn add(&mut self, total: u32, change: u32) -> Result<u32> {
        let mut sum = self.totals.get(total as usize).to_vec();
        for (counter, (cell, change)) in
            sum.iter_mut().zip(self.changes.get(change as usize)).enumerate()
        {
            match self.store.add(*cell, *change) {
                Some(id) => *cell = id,
                None => return Err(self.reject(counter)),
            }
        }
        Ok(self.totals.insert(&sum) as u32)
    }

    fn differ(&self, counter: usize, a: u32, b: u32) -> bool {
        self.totals.get(a as usize)[counter] != self.totals.get(b as usize)[counter]
    }

    fn reject(&mut self, counter: usize) -> Diagnostic {
        self.failed = Some(counter);
        refusal::unsure()
    }
}
