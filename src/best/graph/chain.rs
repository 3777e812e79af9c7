//! What a strategy is worth: the values of the Markov chain that it leaves.
//!
//! A component is solved by elimination without subtraction (Grassmann, Taksar and Heyman), which
//! is accurate however slowly the game ends. If that fills in too much, it takes turns with an
//! iteration that bounds its own error (Quatmann and Katoen's sound value iteration).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::components::{Components, has_cycle};
use super::{Edge, Graph, Stop};
use crate::guard;

pub const OUTSIDE: u32 = u32::MAX;

/// The error that iteration may leave, as a share of the size of the values.
const ACCURACY: f64 = 1e-14;

/// Elimination gives way to iteration once it holds this many entries.
const MOST_ENTRIES: usize = 20_000_000;

const LITTLE_WORK: u64 = 100_000;
const MOST_WORK: u64 = crate::limits::EXACT_OPERATIONS;

/// For each node, the mean of the rewards to come in each lane, and then their *size*: the mean of
/// their absolute values, which is the scale of the rounding in the others.
pub struct Values {
    width: usize,
    cells: Vec<f64>,
}

impl Values {
    pub fn new(graph: &Graph) -> Self {
        Self { width: graph.lanes + 1, cells: vec![0.0; graph.len() * (graph.lanes + 1)] }
    }

    #[inline(always)]
    fn row(&self, node: u32) -> &[f64] {
        &self.cells[node as usize * self.width..][..self.width]
    }

    #[inline(always)]
    fn row_mut(&mut self, node: u32) -> &mut [f64] {
        &mut self.cells[node as usize * self.width..][..self.width]
    }

    pub fn lanes(&self, node: u32) -> &[f64] {
        &self.row(node)[..self.width - 1]
    }

    pub fn size(&self, node: u32) -> f64 {
        self.row(node)[self.width - 1]
    }

    /// Marks a node from which no strategy ends the game for certain.
    pub fn doom(&mut self, node: u32) {
        self.set_stuck(node, f64::NEG_INFINITY);
    }

    #[inline(always)]
    pub fn is_doomed(&self, node: u32) -> bool {
        self.cells[node as usize * self.width] == f64::NEG_INFINITY
    }

    fn set_stuck(&mut self, node: u32, worth: f64) {
        let row = self.row_mut(node);
        row.fill(worth);
        row[row.len() - 1] = 0.0;
    }

    /// The worth of taking `edge` to the player of `lane`, and its size.
    #[inline(always)]
    pub fn after(&self, graph: &Graph, edge: &Edge, lane: usize) -> (f64, f64) {
        let (reward, row) = (graph.reward(edge)[lane], self.row(edge.to));
        (reward + row[lane], reward.abs() + row[self.width - 1])
    }

    /// Works out one node from those that it leads to.
    #[inline]
    pub fn back_up(&mut self, graph: &Graph, node: u32, picks: &[u32]) {
        let edges = graph.taken(node, picks);
        match self.width {
            2 => self.back_up_lanes::<2>(graph, node, edges, 0),
            3 => self.back_up_lanes::<3>(graph, node, edges, 0),
            width => (0..width).for_each(|lane| self.back_up_lanes::<1>(graph, node, edges, lane)),
        }
    }

    #[inline(always)]
    fn back_up_lanes<const N: usize>(
        &mut self,
        graph: &Graph,
        node: u32,
        edges: &[Edge],
        first: usize,
    ) {
        let mut sums = [0.0; N];
        for edge in edges {
            let next = &self.cells[edge.to as usize * self.width + first..][..N];
            for lane in 0..N {
                sums[lane] += edge.chance * (reward_in(graph, edge, first + lane) + next[lane]);
            }
        }
        self.cells[node as usize * self.width + first..][..N].copy_from_slice(&sums);
    }
}

/// Past the last lane, it is the reward's size.
#[inline(always)]
fn reward_in(graph: &Graph, edge: &Edge, lane: usize) -> f64 {
    if edge.reward == super::NO_REWARD {
        return 0.0;
    }
    let reward = graph.reward(edge);
    reward
        .get(lane)
        .copied()
        .unwrap_or_else(|| reward.iter().fold(0.0, |most, x| x.abs().max(most)))
}

/// Room to work in, kept from one component to the next.
pub struct Chain {
    /// The position of each node among the members, during a solve.
    places: Vec<u32>,
    /// Each eliminated node as a mix of later ones, and of leaving the component.
    entries: Vec<(u32, f64)>,
    rows: Vec<(usize, f64)>,
    /// The row that is being built, by position.
    weights: Vec<f64>,
    earlier: BinaryHeap<Reverse<u32>>,
    later: Vec<u32>,
    /// The steps that the hard chains of the latest solve were allowed.
    pub work: u64,
    habit: Option<Habit>,
}

/// How the latest hard chain was solved, and the steps that it was allowed for each member.
#[derive(Clone, Copy)]
struct Habit {
    members: u64,
    steps: u64,
    iterates: bool,
}

/// One component to solve. What it leads to has its values.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub graph: &'a Graph,
    pub members: &'a [u32],
    pub picks: &'a [u32],
    /// What it is worth to be caught in the component for ever.
    pub stuck: f64,
}

impl Chain {
    pub fn new(graph: &Graph) -> Self {
        let (entries, rows, weights, earlier, later, work, habit) = Default::default();
        Self {
            places: vec![OUTSIDE; graph.len()],
            entries,
            rows,
            weights,
            earlier,
            later,
            work,
            habit,
        }
    }

    /// The values of all the nodes that `components` has.
    pub fn evaluate(
        graph: &Graph,
        components: &Components,
        picks: &[u32],
        stuck: f64,
    ) -> Result<Values, Stop> {
        let (mut chain, mut values) = (Self::new(graph), Values::new(graph));
        for (step, members) in components.iter().enumerate() {
            guard::poll_every(step)?;
            if has_cycle(graph, members) {
                chain.solve(Part { graph, members, picks, stuck }, &mut values)?;
            } else {
                values.back_up(graph, members[0], picks);
            }
        }
        Ok(values)
    }

    /// Sets the values of the members, and says whether play leaves them for certain.
    pub fn solve(&mut self, part: Part, values: &mut Values) -> Result<bool, Stop> {
        let Part { graph, members, picks, stuck } = part;
        guard::poll()?;
        self.work = 0;
        let little_work = LITTLE_WORK + 16 * members.len() as u64;
        if let Some(ends) =
            self.within(members, |this| this.eliminate(part, values, little_work))?
        {
            return Ok(ends);
        }
        // One strategy takes few of the edges, and often leaves much smaller components.
        let mut groups = Vec::new();
        self.within(members, |this| {
            let inside = |node: &u32| this.places[*node as usize] != OUTSIDE;
            let taken = |node| if inside(&node) { graph.taken(node, picks) } else { &[] };
            let components = Components::search(graph.len(), members.iter().copied(), taken);
            groups.extend(components.iter().filter(|it| inside(&it[0])).map(<[u32]>::to_vec));
        });
        let mut ends = true;
        for members in &groups {
            let leaves = |this: &mut Self| {
                let mut edges = members.iter().flat_map(|node| graph.taken(*node, picks));
                edges.any(|edge| this.places[edge.to as usize] == OUTSIDE)
            };
            if self.within(members, leaves) {
                ends &=
                    self.within(members, |this| this.take_turns(Part { members, ..part }, values))?;
            } else {
                members.iter().for_each(|node| values.set_stuck(*node, stuck));
                ends = false;
            }
        }
        Ok(ends)
    }

    fn within<T>(&mut self, members: &[u32], work: impl FnOnce(&mut Self) -> T) -> T {
        (0..).zip(members).for_each(|(place, node)| self.places[*node as usize] = place);
        let result = work(self);
        members.iter().for_each(|node| self.places[*node as usize] = OUTSIDE);
        result
    }

    /// For members that play can leave from each.
    fn take_turns(&mut self, part: Part, values: &mut Values) -> Result<bool, Stop> {
        let count = part.members.len() as u64;
        // One strategy's chain is much like the last one's, so it starts as that one ended.
        let (steps, mut iterates) = match self.habit {
            Some(Habit { members, steps, iterates }) if count.abs_diff(members) < count / 2 => {
                (steps, iterates)
            }
            _ => (100, false),
        };
        let mut work = LITTLE_WORK + steps * count;
        while work < 4 * MOST_WORK {
            let ends = match iterates {
                true => self.iterate(part, values, work)?.then_some(true),
                false => self.eliminate(part, values, work)?,
            };
            if let Some(ends) = ends {
                if work > LITTLE_WORK + 100 * count {
                    self.habit = Some(Habit { members: count, steps: work / count, iterates });
                    self.work += work;
                }
                return Ok(ends);
            }
            (work, iterates) = (2 * work, !iterates);
        }
        Err(super::Refusal::TooMuchWork.into())
    }

    /// `None` if it needs more than this much work.
    fn eliminate(
        &mut self,
        Part { graph, members, picks, stuck }: Part,
        values: &mut Values,
        most_work: u64,
    ) -> Result<Option<bool>, Stop> {
        self.entries.clear();
        self.rows.clear();
        self.weights.clear();
        self.weights.resize(members.len(), 0.0);
        let (mut sums, mut work, mut ends) = (vec![0.0; values.width], 0, true);
        for (place, &node) in (0..).zip(members) {
            guard::poll_every(place as usize + 1)?;
            sums.fill(0.0);
            let mut leaving = 0.0;
            for edge in graph.taken(node, picks) {
                if edge.reward != super::NO_REWARD {
                    (0..).zip(&mut sums).for_each(|(lane, sum)| {
                        *sum += edge.chance * reward_in(graph, edge, lane);
                    });
                }
                match self.places[edge.to as usize] {
                    OUTSIDE => {
                        add_times(&mut sums, edge.chance, values.row(edge.to));
                        leaving += edge.chance;
                    }
                    other => self.add_weight(place, other, edge.chance),
                }
            }
            while let Some(Reverse(other)) = self.earlier.pop() {
                let weight = std::mem::take(&mut self.weights[other as usize]);
                add_times(&mut sums, weight, values.row(members[other as usize]));
                leaving += weight * self.rows[other as usize].1;
                for at in self.entries_of(other as usize) {
                    let (next, share) = self.entries[at];
                    self.add_weight(place, next, weight * share);
                    work += 1;
                }
            }
            let total =
                leaving + self.later.iter().map(|at| self.weights[*at as usize]).sum::<f64>();
            for other in self.later.drain(..) {
                self.entries
                    .push((other, std::mem::take(&mut self.weights[other as usize]) / total));
            }
            if total == 0.0 {
                values.set_stuck(node, stuck);
                ends = false;
            } else {
                values
                    .row_mut(node)
                    .iter_mut()
                    .zip(&sums)
                    .for_each(|(cell, sum)| *cell = sum / total);
            }
            self.rows.push((self.entries.len(), if total == 0.0 { 1.0 } else { leaving / total }));
            if work > most_work || self.entries.len() > MOST_ENTRIES {
                return Ok(None);
            }
        }
        for (place, &node) in members.iter().enumerate().rev() {
            sums.copy_from_slice(values.row(node));
            for (other, share) in &self.entries[self.entries_of(place)] {
                add_times(&mut sums, *share, values.row(members[*other as usize]));
            }
            values.row_mut(node).copy_from_slice(&sums);
        }
        Ok(Some(ends))
    }

    #[inline(always)]
    fn entries_of(&self, place: usize) -> std::ops::Range<usize> {
        place.checked_sub(1).map_or(0, |before| self.rows[before].0)..self.rows[place].0
    }

    /// What comes back to `place` itself is left out, and made up for by rescaling the rest.
    #[inline(always)]
    fn add_weight(&mut self, place: u32, other: u32, weight: f64) {
        if other == place || weight == 0.0 {
            return;
        }
        if self.weights[other as usize] == 0.0 {
            if other < place { self.earlier.push(Reverse(other)) } else { self.later.push(other) }
        }
        self.weights[other as usize] += weight;
    }

    /// After some sweeps, a node is worth what it has gathered, plus its chance of still being in
    /// the component times some value there. Those lie between the extremes of gathered / left.
    /// False if that is not close enough after this much work.
    fn iterate(
        &self,
        Part { graph, members, picks, .. }: Part,
        values: &mut Values,
        most_work: u64,
    ) -> Result<bool, Stop> {
        // The chances of having left the component, and of not having left it.
        let mut odds = vec![(0.0, 1.0); members.len()];
        members.iter().for_each(|node| values.set_stuck(*node, 0.0));
        let mut work = 0;
        while work < most_work {
            guard::poll()?;
            let (mut most_staying, mut largest, mut bound) = (0.0_f64, 0.0_f64, 0.0_f64);
            for (place, &node) in members.iter().enumerate() {
                values.back_up(graph, node, picks);
                let (mut left, mut staying) = (0.0, 0.0);
                for edge in graph.taken(node, picks) {
                    let next =
                        odds.get(self.places[edge.to as usize] as usize).unwrap_or(&(1.0, 0.0));
                    (left, staying) = (left + edge.chance * next.0, staying + edge.chance * next.1);
                    work += 1;
                }
                odds[place] = (left, staying);
                most_staying = most_staying.max(staying);
                largest = largest.max(values.size(node));
                bound = bound.max(values.size(node) / left);
            }
            if most_staying < 0.5 && most_staying * bound <= ACCURACY * largest {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

#[inline(always)]
fn add_times(sums: &mut [f64], weight: f64, row: &[f64]) {
    sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += weight * value);
}
