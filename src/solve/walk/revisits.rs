//! Loops that can come back to a state, as absorbing Markov chains.
//!
//! The body runs once for each state, with the counters at 0, and each way that it can go is an
//! edge that says how the counters change. If there is no end to the states, they are explored
//! until the weight that reaches the frontier is too small to matter.

use super::graph::{Graph, Place, Reached, Totals};
use super::loops::GRACE;
use super::memo::{Memo, Outcomes};
use super::{Exits, Walk};
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::limits::EXACT_STATES;
use crate::solve::chain;
use crate::solve::plan::{Doubt, Label, Step};
use crate::solve::refusal;
use crate::solve::state::{Id, Rows, Table, Weight, Wide};
use crate::sorted::CompactSort;
use crate::tree::Variable;

/// States are explored this many at a time, at most.
const BATCH: usize = 1 << 12;

/// Whether `error` only says that an endless loop has been followed further than values can go.
pub fn is_overflow(error: &Diagnostic) -> bool {
    matches!(error.cause, Cause::Limit | Cause::Memory | Cause::FloatOverflow)
}

impl<W: Weight> Walk<'_, W> {
    pub(super) fn solve_chain(
        &mut self,
        step: &Step,
        steps: &[Step],
        table: Table<W>,
        exits: &mut Exits<W>,
    ) -> Result<()> {
        let keys = &step.interface.keys;
        let mut graph =
            self.caches[step.id].graph.take().unwrap_or_else(|| Box::new(Graph::new(step)));
        let mut memo = self.take_memo(step);
        let (lookup, fresh) = (memo.look_up(&table, keys), memo.outcomes.len());
        let entries: Vec<u32> =
            lookup.unsolved.iter().map(|number| graph.state(memo.key(*number))).collect();
        let allowance = if self.caches[step.id].is_endless { 0 } else { GRACE };
        let overflow =
            self.explore(step, steps, &mut graph, entries.clone(), (usize::MAX, allowance));
        let mut chain = Chain { step, steps, graph: &mut graph, overflow: overflow.err() };
        if let Some(error) = chain.overflow.take_if(|error| !is_overflow(error)) {
            return Err(error);
        }

        // States that differ only in what the loop never reads are solved together, if that is
        // fewer solves.
        let others: Vec<Variable> =
            table.columns.iter().copied().filter(|it| !keys.contains(it)).collect();
        let mut by_group = Memo::new(others.len(), step.interface.outputs.len());
        let groups = by_group.look_up(&table, &others);
        if groups.unsolved.len() < entries.len() {
            let mut starts = vec![Vec::new(); groups.unsolved.len()];
            for ((group, number), weight) in
                groups.numbers.iter().zip(&lookup.numbers).zip(&table.weights)
            {
                starts[*group as usize]
                    .push((chain.graph.state(memo.key(*number as usize)), weight.clone()));
            }
            let mut table = Table::new(others);
            for (group, mut start) in starts.into_iter().enumerate() {
                let mass = start.iter().fold(W::ZERO, |mut sum, (_, weight)| {
                    sum.add(weight);
                    sum
                });
                start.iter_mut().for_each(|(_, weight)| *weight = weight.over(&mass));
                table.add(by_group.key(group), mass);
                self.absorb(&mut chain, &start, &mut by_group, group)?;
            }
            self.join(
                step,
                table,
                &(0..groups.unsolved.len() as u32).collect::<Vec<_>>(),
                &by_group,
                exits,
            )?;
        } else {
            for (state, number) in entries.into_iter().zip(lookup.unsolved) {
                self.absorb(&mut chain, &[(state, W::ONE)], &mut memo, number)?;
            }
            self.join(step, table, &lookup.numbers, &memo, exits)?;
        }
        self.keep_memo(step, memo, fresh);
        self.caches[step.id].graph = (!graph.is_provisional).then_some(graph);
        Ok(())
    }

    /// Explores breadth first from `queue`, until it has added so many states or spent so much
    /// effort.
    fn explore(
        &mut self,
        step: &Step,
        steps: &[Step],
        graph: &mut Graph<W>,
        mut queue: Vec<u32>,
        (most_states, allowance): (usize, u64),
    ) -> Result<()> {
        let interface = &step.interface;
        let outputs = [&interface.keys[..], &interface.outputs].concat();
        let (key_width, end_width) =
            (interface.keys.len(), interface.outputs.len() - interface.counters.len());
        let deadline = self.effort().saturating_add(allowance);
        queue.retain(|state| !graph.is_explored(*state));
        let (mut done, mut end) = (0, Vec::new());
        while done < queue.len().min(most_states) && self.effort() <= deadline {
            let batch = done..queue.len().min(done + BATCH);
            done = batch.end;
            let keys = queue[batch.clone()].iter().map(|state| graph.states.get(*state as usize));
            let mut outcomes = Outcomes::new(outputs.len());
            let ends = self.solve_batch(step, steps, keys, &outputs, &mut outcomes)?;
            let (first_edge, known) = (graph.edges.len(), graph.states.len() as u32);
            for (label, cells, weight) in outcomes.iter() {
                let (key, given) = cells.split_at(key_width);
                let to = if label == Label::ONWARD {
                    Place::State(graph.state(key))
                } else {
                    graph.is_provisional |= label.is_waiting();
                    end.clear();
                    end.extend(
                        [Id::of_position(label.0 as usize)].iter().chain(&given[..end_width]),
                    );
                    Place::End(graph.ends.insert(&end) as u32)
                };
                graph.edges.push((
                    to,
                    graph.changes.insert(&given[end_width..]) as u32,
                    weight.clone(),
                ));
            }
            ends.into_iter().zip(&queue[batch]).fold(0, |start, (end, state)| {
                graph.ranges[*state as usize] = first_edge + start..first_edge + end;
                end
            });
            queue.extend(known..graph.states.len() as u32);
            let held =
                graph.states.len().max(graph.edges.len() / 8) * if W::IS_EXACT { 10 } else { 1 };
            self.most_states = self.most_states.max(graph.states.len());
            self.spend(outcomes.len(), held)?;
        }
        Ok(())
    }

    /// Works out where the loop ends from `entries`, as the outcomes of one key of `memo`.
    fn absorb(
        &mut self,
        chain: &mut Chain<W>,
        entries: &[(u32, W)],
        memo: &mut Memo<W>,
        key: usize,
    ) -> Result<()> {
        let start = memo.outcomes.len();
        (self.reach_enough(chain, entries))
            .and_then(|reached| self.flow(chain, reached, &mut memo.outcomes))
            .map_err(|error| self.blame(error, &chain.step.interface.keys, &chain.graph.states))?;
        memo.close(key, start, memo.outcomes.len());
        Ok(())
    }

    fn reach_enough(&mut self, chain: &mut Chain<W>, entries: &[(u32, W)]) -> Result<Reached<W>> {
        let mut earlier = None;
        loop {
            let reached = chain.graph.reach(entries);
            self.spend(reached.net.edge_count(), reached.net.len())?;
            let is_frontier = |node: usize| {
                reached.net.is_sink(node) && matches!(reached.places[node], Place::State(_))
            };
            if !(0..reached.net.len()).any(is_frontier) {
                return Ok(reached);
            }
            let mut frontier = chain::estimate(&reached.net, &reached.start)?;
            frontier.retain(|(node, _)| is_frontier(*node));
            let left = frontier.iter().fold(Wide::ZERO, |sum, (_, weight)| sum + *weight);
            if left < self.cut {
                self.allow_cut_off()?;
                self.caches[chain.step.id].is_endless = true;
                return Ok(reached);
            }
            if let Some(error) = chain.overflow.take() {
                return Err(match error.cause {
                    cause if cause.is_limit() && W::IS_EXACT => refusal::still_going(error, left)
                        .hint("`exact` can go further than `fractions`"),
                    cause if cause.is_limit() => refusal::still_going(error, left),
                    _ => error,
                });
            }
            self.scout((chain.step, chain.steps), reached.net.len(), || chain.start(entries))?;
            let worthwhile = self.cut / Wide::new(4.0 * frontier.len() as f64);
            frontier.sort_compact_by(|a, b| b.1.order(&a.1));
            let state = |(node, weight): &(usize, Wide)| match reached.places[*node] {
                Place::State(state) if *weight >= worthwhile => Some(state),
                _ => None,
            };
            let (queue, more): (Vec<u32>, _) =
                (frontier.iter().filter_map(state).collect(), 3 * reached.net.len());
            if let Some(likeliest) = queue.first() {
                let key = chain.graph.states.get(*likeliest as usize);
                let extent = self.extent(reached.net.len(), left, key);
                if earlier.is_some_and(|it| self.drifts_away(chain.step, &it, &extent)) {
                    return Err(refusal::drifting(reached.net.len(), left));
                }
                earlier = Some(extent);
            }
            drop(reached);
            match self.explore(
                chain.step,
                chain.steps,
                chain.graph,
                queue,
                (more.min(EXACT_STATES), u64::MAX),
            ) {
                Err(error) if !is_overflow(&error) => return Err(error),
                explored => chain.overflow = explored.err(),
            }
        }
    }

    fn flow(
        &mut self,
        chain: &Chain<W>,
        mut reached: Reached<W>,
        outcomes: &mut Outcomes<W>,
    ) -> Result<()> {
        let counters = &chain.step.interface.counters;
        let is_cut = (0..reached.net.len()).any(|node| {
            reached.net.is_sink(node)
                && matches!(reached.places[node], Place::State(state) if !chain.graph.is_explored(state))
        });
        let (places, mut totals) = (std::mem::take(&mut reached.places), Rows::new(counters.len()));
        let chain::Flowed { mut arrivals, mut cut_off } = match counters.first() {
            Some(counter) if self.game.rewards.contains(counter) => {
                let sinks = self.mean_changes(counters, chain.graph, &mut reached)?.into_iter();
                let arrivals =
                    sinks.map(|(sink, means, weight)| (sink, totals.insert(&means) as u32, weight));
                chain::Flowed { arrivals: arrivals.collect(), cut_off: W::ZERO }
            }
            _ => {
                totals.insert(chain.graph.changes.get(0));
                let (store, changes) = (&mut self.store, &chain.graph.changes);
                let mut counting = Totals { store, changes, totals: &mut totals, failed: None };
                let flowed =
                    chain::flow(reached.net, reached.start, &mut counting, self.cut, is_cut);
                if let Some(counter) = counting.failed {
                    return Err(self.abandon(Doubt::counter(counters[counter], &self.game.locals)));
                }
                flowed?
            }
        };
        self.spend(arrivals.len(), arrivals.len())?;
        if is_cut {
            cut_off.add(&drop_unlikeliest(&mut arrivals, self.cut));
        }
        let mut endless = W::ZERO;
        for (node, total, weight) in arrivals {
            match places[node] {
                Place::State(state) if chain.graph.is_explored(state) => endless.add(&weight),
                Place::State(_) => cut_off.add(&weight),
                Place::End(end) => {
                    let (label, given) = chain.graph.ends.get(end as usize).split_at(1);
                    let cells = given.iter().chain(totals.get(total as usize)).copied();
                    outcomes.push(Label(label[0].position() as u32), cells, weight);
                }
            }
        }
        if !endless.is_zero() {
            self.endless_loop = Some(chain.step.span);
            outcomes.push_bare(Label::ENDLESS, endless);
        }
        if !cut_off.is_zero() {
            outcomes.push_bare(Label::CUT_OFF, cut_off);
        }
        Ok(())
    }
}

/// A loop that is being solved.
struct Chain<'a, W> {
    step: &'a Step,
    steps: &'a [Step],
    graph: &'a mut Graph<W>,
    /// What stopped the exploration. It is an error only if what is left unexplored matters.
    overflow: Option<Diagnostic>,
}

impl<W: Weight> Chain<'_, W> {
    /// These states, with the counters at 0.
    fn start(&self, entries: &[(u32, W)]) -> Table<W> {
        let interface = &self.step.interface;
        let mut table = Table::new([&interface.keys[..], &interface.counters].concat());
        for (state, weight) in entries {
            let key = self.graph.states.get(*state as usize);
            table.add(&[key, &vec![Id::ZERO; interface.counters.len()]].concat(), weight.clone());
        }
        super::conform(table, &interface.before)
    }
}

/// Drops as many of the least arrivals as weigh under `cut` together, and gives their weight.
fn drop_unlikeliest<W: Weight>(arrivals: &mut Vec<(usize, u32, W)>, cut: Wide) -> W {
    arrivals.sort_compact_by(|a, b| b.2.to_wide().order(&a.2.to_wide()));
    let mut dropped = W::ZERO;
    while let Some((.., weight)) =
        arrivals.pop_if(|(.., weight)| dropped.to_wide() + weight.to_wide() < cut)
    {
        dropped.add(&weight);
    }
    dropped
}
