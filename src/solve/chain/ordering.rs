//! An order of elimination that makes few new moves: the approximate minimum degree of Amestoy,
//! Davis and Duff.
//!
//! Moves count in both directions. Removing a state joins all its neighbours to one another, and
//! that clique is kept as one *element*, not as its edges. States with the same neighbours merge
//! into one *variable*, and are removed together.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;

use super::sparse::Floats;
use crate::diagnostic::Result;
use crate::guard;

/// The states in groups, in the order to remove them. `None` if that would take more
/// multiplications than are `allowed`.
pub fn minimum_degree(floats: &Floats, allowed: u64) -> Result<Option<Vec<Vec<u32>>>> {
    let (mut graph, mut last) = Graph::of(floats)?;
    let (mut groups, mut cost) = (Vec::new(), 0_u64);
    while let Some(Reverse((degree, pivot))) = graph.queue.pop() {
        let variable = &graph.variables[pivot as usize];
        if variable.states.is_empty() || variable.degree != degree {
            continue;
        }
        guard::poll()?;
        let (group, border) = graph.remove(pivot);
        cost += front_cost(group.len(), border + last.len());
        groups.push(group);
        // What is left is nearly dense, and is quicker as one matrix.
        if 4 * border >= 3 * graph.left {
            break;
        }
        // The border is a clique, whose own removal is still to come.
        if cost.saturating_add(front_cost(border, 0)) > allowed {
            return Ok(None);
        }
    }
    last.extend(graph.variables.into_iter().flat_map(|variable| variable.states));
    cost = cost.saturating_add(front_cost(last.len(), 0));
    groups.extend((!last.is_empty()).then_some(last));
    Ok((cost <= allowed).then_some(groups))
}

/// The multiplications that remove so many states from a dense matrix, or their worth in copying.
fn front_cost(pivots: usize, border: usize) -> u64 {
    let (pivots, border) = (pivots as f64, border as f64);
    (pivots * (pivots * pivots / 3.0 + pivots * border) + (pivots + 4.0) * border * border) as u64
}

#[derive(Default)]
struct Variable {
    /// None, once it has been removed or merged into another.
    states: Vec<u32>,
    /// The variables next to it that share no element with it.
    neighbours: Vec<u32>,
    elements: Vec<u32>,
    /// An upper bound on the states next to it.
    degree: usize,
    /// The newest element that it is in.
    newest: Option<u32>,
}

#[derive(Default)]
struct Element {
    /// None, once a later element has absorbed it.
    variables: Vec<u32>,
    size: usize,
    /// How many of its states lie outside the element `compared_with`.
    outside: usize,
    compared_with: u32,
}

struct Graph {
    variables: Vec<Variable>,
    elements: Vec<Element>,
    queue: BinaryHeap<Reverse<(usize, u32)>>,
    /// The states that have not been removed.
    left: usize,
}

impl Graph {
    /// Also gives the hubs, which it leaves out: their long lists would be read at every step.
    fn of(floats: &Floats) -> Result<(Self, Vec<u32>)> {
        let mut lists = vec![Vec::new(); floats.len()];
        for state in 0..floats.len() {
            guard::poll_every(state)?;
            for (to, _) in floats.moves(state) {
                lists[state].push(*to);
                lists[*to as usize].push(state as u32);
            }
        }
        for list in &mut lists {
            list.sort_unstable();
            list.dedup();
        }
        let is_hub: Vec<bool> =
            lists.iter().map(|list| list.len() > 16 + 10 * floats.len().isqrt()).collect();
        let (mut variables, mut queue, mut hubs) = (Vec::new(), BinaryHeap::new(), Vec::new());
        for (state, mut neighbours) in (0..).zip(lists) {
            if is_hub[state as usize] {
                hubs.push(state);
                variables.push(Variable::default());
                continue;
            }
            neighbours.retain(|other| !is_hub[*other as usize]);
            let (states, degree) = (vec![state], neighbours.len());
            queue.push(Reverse((degree, state)));
            variables.push(Variable { states, neighbours, degree, ..Variable::default() });
        }
        Ok((Self { variables, elements: Vec::new(), left: queue.len(), queue }, hubs))
    }

    fn weight(&self, variable: u32) -> usize {
        self.variables[variable as usize].states.len()
    }

    /// Gives the states that go with `pivot`, and the number of those next to them.
    fn remove(&mut self, pivot: u32) -> (Vec<u32>, usize) {
        let new = self.elements.len() as u32;
        let Variable { states: mut group, neighbours: mut border, elements, .. } =
            take(&mut self.variables[pivot as usize]);
        for absorbed in elements {
            border.extend(take(&mut self.elements[absorbed as usize].variables));
        }
        border.retain(|variable| {
            let variable = &mut self.variables[*variable as usize];
            !variable.states.is_empty() && variable.newest.replace(new) != Some(new)
        });
        self.measure_elements(&border, new);

        let mut keyed = Vec::with_capacity(border.len());
        for variable in border {
            match self.prune(variable, new) {
                (0, _) => group.append(&mut self.variables[variable as usize].states),
                (outside, hash) => keyed.push((hash, variable, outside)),
            }
        }
        self.left -= group.len();
        keyed.sort_unstable();
        keyed.dedup_by(|later, kept| later.0 == kept.0 && self.merge(later.1, kept.1));

        let size: usize = keyed.iter().map(|(_, variable, _)| self.weight(*variable)).sum();
        for (_, id, outside) in &keyed {
            let variable = &mut self.variables[*id as usize];
            let most = (variable.degree.min(*outside) + size).min(self.left);
            variable.degree = most - variable.states.len();
            variable.elements.push(new);
            self.queue.push(Reverse((variable.degree, *id)));
        }
        let variables = keyed.into_iter().map(|(_, variable, _)| variable).collect();
        self.elements.push(Element { variables, size, outside: 0, compared_with: new });
        (group, size)
    }

    /// Finds how much of each element that meets `border` lies outside it.
    fn measure_elements(&mut self, border: &[u32], new: u32) {
        for variable in border.iter().map(|variable| &self.variables[*variable as usize]) {
            for element in &variable.elements {
                let element = &mut self.elements[*element as usize];
                if element.compared_with != new {
                    (element.compared_with, element.outside) = (new, element.size);
                }
                element.outside = element.outside.saturating_sub(variable.states.len());
            }
        }
    }

    /// Drops the links that the `new` element makes redundant. Gives a bound on the states that the
    /// others lead to, and a hash of them.
    fn prune(&mut self, id: u32, new: u32) -> (usize, u64) {
        let (mut outside, mut hash) = (0, 0_u64);
        let mut note = |states: usize, link: u32| {
            outside += states;
            hash = hash.wrapping_add((u64::from(link) + 0x9e37_79b9).wrapping_pow(3));
        };
        let mut neighbours = take(&mut self.variables[id as usize].neighbours);
        neighbours.retain(|other| {
            let other = &self.variables[*other as usize];
            !other.states.is_empty() && other.newest != Some(new)
        });
        neighbours.iter().for_each(|other| note(self.weight(*other), *other));
        let variable = &mut self.variables[id as usize];
        variable.neighbours = neighbours;
        variable.elements.retain(|link| {
            let element = &mut self.elements[*link as usize];
            if element.outside == 0 {
                element.variables = Vec::new();
            }
            !element.variables.is_empty()
        });
        variable.elements.iter().for_each(|it| note(self.elements[*it as usize].outside, *it));
        (outside, hash)
    }

    /// Moves the states of one variable into another, if their links are the same.
    fn merge(&mut self, from: u32, into: u32) -> bool {
        let both = self.variables.get_disjoint_mut([from as usize, into as usize]);
        let [from, into] = both.expect("a border has each variable once");
        let are_alike = from.neighbours == into.neighbours && from.elements == into.elements;
        if are_alike {
            into.states.extend(take(from).states);
        }
        are_alike
    }
}
