//! Where the weight that enters a chain comes to rest, and with what totals in its counters.

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::components::Components;
use super::net::{Edge, Net};
use super::turns::Turns;
use super::visits::{System, Visits};
use crate::diagnostic::{Diagnostic, Result};
use crate::guard;
use crate::limits::{EXACT_OPERATIONS, EXACT_STATES};
use crate::solve::refusal;
use crate::solve::state::{Weight, Wide};

/// The counters of a chain. Totals and changes go by number, and 0 is all zeros.
pub trait Counting {
    fn counters(&self) -> usize;

    fn add(&mut self, total: u32, change: u32) -> Result<u32>;

    fn differ(&self, counter: usize, a: u32, b: u32) -> bool;

    /// The error that gives up carrying this counter beside the state.
    fn reject(&mut self, counter: usize) -> Diagnostic;
}

pub struct Flowed<W> {
    /// A sink, a total, and the weight that ends so.
    pub arrivals: Vec<(usize, u32, W)>,
    pub cut_off: W,
}

/// A total is dropped if it is this much less likely than the cut, which keeps a spread narrow.
pub const NEGLIGIBLE: f64 = 1e-9;

/// Once a chain with an end could be cut off, it gets this many more operations to reach that end.
const GRACE: u64 = 20_000_000;

/// Weights on nodes, of which several may be on one.
type Layer<W> = Vec<(u32, W)>;

/// The weight that reaches each sink, in floats and without the counters.
pub fn estimate<W: Weight>(net: &Net<W>, start: &[(usize, W)]) -> Result<Vec<(usize, Wide)>> {
    let mut plain = Net::new();
    let simplify = |edge: &Edge<W>| Edge { to: edge.to, change: 0, weight: edge.weight.to_wide() };
    (0..net.len()).for_each(|node| plain.push(net.edges(node).iter().map(simplify)));
    plain.close_traps();
    let mut arrivals = Vec::new();
    let layer = start.iter().map(|(node, weight)| (*node as u32, weight.to_wide())).collect();
    Passage::new(&plain).pass(layer, |sink, weight| arrivals.push((sink, weight)))?;
    Ok(arrivals)
}

/// A sink, the weight that reaches it, and that weight times each mean amount earned on the way.
pub struct Earned<W> {
    pub sink: usize,
    pub weight: W,
    pub sums: Vec<W>,
}

/// Follows a weight of 1 from `start`. Each of `amounts` says what each change earns.
///
/// What an edge earns in all is its amount times the expected crossings of it. Set down where the
/// edge leads, that flows to the sinks just as the games that earned it do.
pub fn earnings<W: Weight>(
    net: &mut Net<W>,
    start: &[(usize, W)],
    amounts: &[Vec<W>],
) -> Result<Vec<Earned<W>>> {
    net.close_traps();
    let mut plain = Net::new();
    let unchanging = |edge: &Edge<W>| Edge { change: 0, ..edge.clone() };
    (0..net.len()).for_each(|node| plain.push(net.edges(node).iter().map(unchanging)));
    let (mut passage, mut earned) = (Passage::new(&plain), IndexMap::<_, _, FixedState>::default());
    passage.visits = Some(Vec::new());
    let layer = start.iter().map(|(node, weight)| (*node as u32, weight.clone())).collect();
    passage.pass(layer, |sink, weight| {
        earned.insert(sink, Earned { sink, weight, sums: vec![W::ZERO; amounts.len()] });
    })?;
    let visits = passage.visits.take().unwrap_or_default();
    for (at, amounts) in amounts.iter().enumerate().filter(|(_, it)| !it.iter().all(W::is_zero)) {
        let mut layer = Vec::new();
        for (node, visits) in &visits {
            for edge in
                net.edges(*node as usize).iter().filter(|it| !amounts[it.change as usize].is_zero())
            {
                layer.push((
                    edge.to,
                    visits.times(&edge.weight).times(&amounts[edge.change as usize]),
                ));
            }
        }
        passage.pass(layer, |sink, sum| {
            earned.get_mut(&sink).into_iter().for_each(|it| it.sums[at].add(&sum))
        })?;
    }
    Ok(earned.into_values().filter(|it| !it.weight.is_zero()).collect())
}

/// Follows a weight of 1 from `start`. Weight that can never leave a component stays where it
/// enters. `is_part` says that the net is what was explored of a larger one.
pub fn flow<W: Weight>(
    mut net: Net<W>,
    start: Vec<(usize, W)>,
    counting: &mut impl Counting,
    cut: Wide,
    is_part: bool,
) -> Result<Flowed<W>> {
    let components = net.close_traps();
    let is_endless = counts_without_end(&net, &components, counting)?;
    if is_endless && W::IS_EXACT {
        return Err(refusal::infinite_in_fractions());
    }
    if is_endless
        && start.iter().all(|(node, _)| !net.is_sink(*node))
        && let Some(turns) = Turns::of(&net, cut)
    {
        return turns.flow(&start, counting, cut);
    }
    let mut passage = Passage::new(&net);
    let (mut arrivals, mut cut_off) = (IndexMap::<(usize, u32), W, FixedState>::default(), W::ZERO);
    let mut generation: IndexMap<u32, (Layer<W>, W), FixedState> = IndexMap::default();
    generation.insert(
        0,
        (start.into_iter().map(|(node, weight)| (node as u32, weight)).collect(), W::ONE),
    );
    let mut deadline = (is_endless || is_part).then_some(0);
    while !generation.is_empty() {
        let left = generation.values().fold(Wide::ZERO, |sum, (_, mass)| sum + mass.to_wide());
        if left < cut {
            deadline.get_or_insert(passage.operations + GRACE);
        }
        let may_cut = !W::IS_EXACT && deadline.is_some_and(|last| passage.operations >= last);
        let mut held = arrivals.len();
        for (total, (layer, mass)) in std::mem::take(&mut generation) {
            if may_cut && (left < cut || mass.to_wide() < cut * Wide::new(NEGLIGIBLE)) {
                cut_off.add(&mass);
                continue;
            }
            passage.pass(layer, |sink, weight| {
                arrivals.entry((sink, total)).or_insert(W::ZERO).add(&weight)
            })?;
            for change in std::mem::take(&mut passage.changes) {
                let (mut crossed, crossed_mass) =
                    std::mem::replace(&mut passage.crossed[change as usize], (Vec::new(), W::ZERO));
                held += crossed.len() / 8;
                let (layer, mass) =
                    generation.entry(counting.add(total, change)?).or_insert((Vec::new(), W::ZERO));
                mass.add(&crossed_mass);
                if layer.is_empty() { *layer = crossed } else { layer.append(&mut crossed) }
            }
            if held > EXACT_STATES {
                return Err(refusal::still_going(refusal::too_many_states(), left));
            }
            if passage.operations > EXACT_OPERATIONS {
                return Err(refusal::still_going(refusal::too_much_work(), left));
            }
        }
    }
    let arrivals =
        arrivals.into_iter().map(|((sink, total), weight)| (sink, total, weight)).collect();
    Ok(Flowed { arrivals, cut_off })
}

/// Whether some cycle changes a counter. One that changes within a component, but comes back to the
/// same total round every cycle, has few values and belongs in the state.
fn counts_without_end<W: Weight>(
    net: &Net<W>,
    components: &Components,
    counting: &mut impl Counting,
) -> Result<bool> {
    let counters = counting.counters();
    if counters == 0 {
        return Ok(false);
    }
    let (mut totals, mut moves, mut drifts) =
        (vec![None; net.len()], vec![false; counters], vec![false; counters]);
    for component in 0..components.len() {
        let mut reached = vec![(components.members(component)[0] as usize, 0)];
        totals[reached[0].0] = Some(0);
        while let Some((node, total)) = reached.pop() {
            for edge in net
                .edges(node)
                .iter()
                .filter(|edge| components.number(edge.to as usize) == component)
            {
                let next = counting.add(total, edge.change)?;
                let known = *totals[edge.to as usize].get_or_insert_with(|| {
                    reached.push((edge.to as usize, next));
                    next
                });
                for counter in 0..counters {
                    moves[counter] |= counting.differ(counter, total, next);
                    drifts[counter] |= counting.differ(counter, known, next);
                }
            }
        }
    }
    match (0..counters).find(|counter| moves[*counter] && !drifts[*counter]) {
        Some(counter) => Err(counting.reject(counter)),
        None => Ok(drifts.contains(&true)),
    }
}

/// Moves weight along the edges that change no counter, as far as it goes.
struct Passage<'a, W> {
    net: &'a Net<W>,
    components: Components,
    /// Whether each component has a cycle.
    is_cyclic: Vec<bool>,
    solvers: HashMap<usize, Visits<W>>,
    mass: Vec<W>,
    /// A bit for each component that has weight in it.
    occupied: Vec<u64>,
    /// What has crossed the edges of each change, with its sum, and the changes that have any.
    crossed: Vec<(Layer<W>, W)>,
    changes: Vec<u32>,
    /// If present, it gathers the expected visits to each node that is left.
    visits: Option<Layer<W>>,
    operations: u64,
}

impl<'a, W: Weight> Passage<'a, W> {
    fn new(net: &'a Net<W>) -> Self {
        let components = Components::of(net, |edge| edge.change == 0);
        let (mut is_cyclic, mut last_change) = (vec![false; components.len()], 0);
        for node in 0..net.len() {
            let home = components.number(node);
            for edge in net.edges(node) {
                is_cyclic[home] |= edge.change == 0 && components.number(edge.to as usize) == home;
                last_change = last_change.max(edge.change as usize);
            }
        }
        Self {
            net,
            is_cyclic,
            solvers: HashMap::default(),
            mass: vec![W::ZERO; net.len()],
            occupied: vec![0; components.len().div_ceil(64)],
            crossed: vec![(Vec::new(), W::ZERO); last_change + 1],
            changes: Vec::new(),
            visits: None,
            operations: 0,
            components,
        }
    }

    fn pass(&mut self, layer: Layer<W>, mut arrive: impl FnMut(usize, W)) -> Result<()> {
        guard::poll()?;
        self.operations += (4 * layer.len() + self.occupied.len()) as u64 + 100;
        layer.into_iter().for_each(|(node, weight)| self.put(node as usize, &weight));
        for word in 0..self.occupied.len() {
            while self.occupied[word] != 0 {
                let bit = self.occupied[word].trailing_zeros() as usize;
                let component = word * 64 + bit;
                if self.is_cyclic[component] {
                    self.count_visits(component)?;
                }
                for at in 0..self.components.members(component).len() {
                    let node = self.components.members(component)[at] as usize;
                    let weight = std::mem::replace(&mut self.mass[node], W::ZERO);
                    if self.net.is_sink(node) {
                        arrive(node, weight)
                    } else {
                        self.leave(node, component, &weight);
                        if let Some(visits) = self.visits.as_mut().filter(|_| !weight.is_zero()) {
                            visits.push((node as u32, weight));
                        }
                    }
                }
                self.occupied[word] &= !(1 << bit);
            }
            if W::IS_EXACT || word % 1024 == 1023 {
                guard::poll()?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn put(&mut self, node: usize, weight: &W) {
        let component = self.components.number(node);
        self.mass[node].add(weight);
        self.occupied[component / 64] |= 1 << (component % 64);
    }

    /// Sends on what leaves `component` in so many visits to `node`.
    #[inline(always)]
    fn leave(&mut self, node: usize, component: usize, visits: &W) {
        for edge in self.net.edges(node) {
            let weight = visits.times(&edge.weight);
            if edge.change != 0 {
                let (crossed, mass) = &mut self.crossed[edge.change as usize];
                if crossed.is_empty() {
                    self.changes.push(edge.change);
                }
                mass.add(&weight);
                crossed.push((edge.to, weight));
            } else if self.components.number(edge.to as usize) != component {
                self.put(edge.to as usize, &weight);
            }
        }
    }

    /// Replaces the weight that enters each node of a component with the expected visits to it.
    fn count_visits(&mut self, component: usize) -> Result<()> {
        let members = self.components.members(component);
        let solver = match self.solvers.entry(component) {
            std::collections::hash_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::hash_map::Entry::Vacant(unknown) => {
                unknown.insert(Visits::new(System::of(self.net, members))?)
            }
        };
        let entering = members.iter().map(|node| self.mass[*node as usize].clone()).collect();
        let visits = solver.solve(entering, &mut self.operations)?;
        members.iter().zip(visits).for_each(|(node, visits)| self.mass[*node as usize] = visits);
        Ok(())
    }
}
