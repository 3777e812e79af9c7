//! From a pick at each state to a pick at each view.

use super::chain::{Chain, Values};
use super::components::Components;
use super::ending::{Exits, Prefer};
use super::perfect::{Solved, TIE, beats, best_options};
use super::{Graph, Stop, flow};
use crate::sorted::SortedSet;

/// One thing for each option of each view.
#[derive(Clone)]
pub struct ByOption<T> {
    starts: Vec<u32>,
    cells: Vec<T>,
}

impl<T: Clone> ByOption<T> {
    /// A view that is at no node has no options.
    pub fn new(graph: &Graph, each: T) -> Self {
        let mut starts = vec![0; graph.players.len() + 1];
        graph
            .decisions()
            .for_each(|(node, view)| starts[view + 1] = graph.edges(node).len() as u32);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        Self { cells: vec![each; starts[graph.players.len()] as usize], starts }
    }

    pub fn at(&self, view: usize) -> &[T] {
        &self.cells[self.starts[view] as usize..self.starts[view + 1] as usize]
    }

    pub fn at_mut(&mut self, view: usize) -> &mut [T] {
        &mut self.cells[self.starts[view] as usize..self.starts[view + 1] as usize]
    }
}

/// The decisions that play can reach and can end the game from, with their views.
fn hopeful<'a>(
    graph: &'a Graph,
    components: &'a Components,
    values: &'a Values,
) -> impl Iterator<Item = (u32, usize)> + 'a {
    let nodes = components.order.iter().filter(|node| !values.is_doomed(**node));
    nodes.filter_map(|node| Some((*node, graph.view(*node)?)))
}

/// Whether some view has more than one state behind it.
pub fn are_shared(graph: &Graph, components: &Components) -> bool {
    let mut is_met = vec![false; graph.players.len()];
    let mut views = components.order.iter().filter_map(|node| graph.view(*node));
    views.any(|view| std::mem::replace(&mut is_met[view], true))
}

/// The pick at each view, or else two states of one view that were given different picks.
pub fn agreed(
    graph: &Graph,
    components: &Components,
    solved: &Solved,
) -> Result<Vec<u32>, [u32; 2]> {
    let mut first = vec![None; graph.players.len()];
    for (node, view) in hopeful(graph, components, &solved.values) {
        let other: u32 = *first[view].get_or_insert(node);
        if solved.picks[other as usize] != solved.picks[node as usize] {
            return Err([other, node]);
        }
    }
    Ok(first.into_iter().map(|node| node.map_or(0, |it| solved.picks[it as usize])).collect())
}

/// A rule that is best in every state and ends the game, if one is found.
pub fn common_to_all(
    graph: &Graph,
    components: &Components,
    solved: &Solved,
) -> Result<Option<Vec<u32>>, Stop> {
    let (rule, options) = (common(graph, components, solved), ByOption::new(graph, ()));
    let pick =
        |(view, pick): (usize, Option<u32>)| pick.or(options.at(view).is_empty().then_some(0));
    let Some(rule) = rule.into_iter().enumerate().map(pick).collect::<Option<Vec<u32>>>() else {
        return Ok(None);
    };
    let values = Chain::evaluate(graph, components, &spread(graph, &rule), f64::NEG_INFINITY)?;
    let ends = |node: &u32| solved.values.is_doomed(*node) || values.lanes(*node)[0].is_finite();
    Ok(components.order.iter().all(ends).then_some(rule))
}

/// The option at each view that is best in all its states, or else best on average.
pub fn weighed(graph: &Graph, components: &Components, solved: &Solved) -> Result<Vec<u32>, Stop> {
    let worths = Worths::of(graph, components, solved)?;
    let pick = |(view, pick): (usize, Option<u32>)| {
        pick.or_else(|| Some(worths.better(view, 0)?.0)).unwrap_or(0)
    };
    Ok(common(graph, components, solved).into_iter().enumerate().map(pick).collect())
}

/// For each view, an option that is best in all its states, and leads on to an end if one does.
fn common(graph: &Graph, components: &Components, solved: &Solved) -> Vec<Option<u32>> {
    let (mut is_common, values) = (ByOption::new(graph, true), &solved.values);
    for (node, view) in hopeful(graph, components, values) {
        let mut best = best_options(graph, values, node, TIE).peekable();
        for (option, is_common) in (0..).zip(is_common.at_mut(view)) {
            *is_common &=
                best.next_if_eq(&option).is_some() || option == solved.picks[node as usize];
        }
    }
    let first = |view| is_common.at(view).iter().position(|it| *it).map(|option| option as u32);
    let mut rule: Vec<Option<u32>> = (0..graph.players.len()).map(first).collect();
    let allowed = |node: u32, option: u32| match graph.view(node) {
        _ if values.is_doomed(node) => false,
        Some(view) if rule[view].is_some() => is_common.at(view)[option as usize],
        Some(_) => option == solved.picks[node as usize],
        None => true,
    };
    let (mut exits, mut picks) = (Exits::new(graph), vec![0; graph.len()]);
    for members in components.iter().filter(|it| super::components::has_cycle(graph, it)) {
        exits.enter(graph, members);
        let players: SortedSet<_> = members.iter().filter_map(|it| graph.player(*it)).collect();
        for player in players {
            exits.attract((graph, members), (player, Prefer::First), allowed, &mut picks);
        }
        exits.leave(members);
    }
    // A later option was taken only where the earlier ones stall.
    for (node, view) in hopeful(graph, components, values) {
        rule[view] = rule[view].map(|pick| pick.max(picks[node as usize]));
    }
    rule
}

/// The pick at each node, given that at each view.
pub fn spread(graph: &Graph, rule: &[u32]) -> Vec<u32> {
    (0..graph.len() as u32).map(|node| graph.view(node).map_or(0, |view| rule[view])).collect()
}

/// What each option is worth at each view, over the states behind it.
pub struct Worths {
    /// A mean worth, and its size.
    means: ByOption<(f64, f64)>,
    /// How often the picks reach each view. One that they miss is weighed as random play reaches it.
    pub visits: Vec<f64>,
}

impl Worths {
    pub fn of(graph: &Graph, components: &Components, solved: &Solved) -> Result<Self, Stop> {
        let Solved { values, picks } = solved;
        let mut counts = vec![0_u32; graph.players.len()];
        hopeful(graph, components, values).for_each(|(_, view)| counts[view] += 1);
        let mut weighings = Vec::new();
        if counts.iter().any(|count| *count > 1) {
            for picks in [Some(&picks[..]), None] {
                let (visits, mut totals) =
                    (flow::visits(graph, components, picks)?, vec![0.0; counts.len()]);
                hopeful(graph, components, values)
                    .for_each(|(node, view)| totals[view] += visits[node as usize]);
                weighings.push((visits, totals));
            }
        }
        let mut means = ByOption::new(graph, (0.0, 0.0));
        for (node, view) in hopeful(graph, components, values) {
            let share = match weighings.iter().find(|(_, totals)| totals[view] > 0.0) {
                Some((visits, totals)) => visits[node as usize] / totals[view],
                None => 1.0 / f64::from(counts[view]),
            };
            for (mean, edge) in
                means.at_mut(view).iter_mut().zip(graph.edges(node)).filter(|_| share > 0.0)
            {
                let (worth, size) = values.after(graph, edge, graph.players[view] as usize);
                *mean = (mean.0 + share * worth, mean.1 + share * size);
            }
        }
        let visits = weighings.into_iter().next().map_or_else(Vec::new, |(_, totals)| totals);
        Ok(Self { means, visits })
    }

    /// The first best option at `view`, and what it gains on `pick`. `None` if `pick` is as good.
    pub fn better(&self, view: usize, pick: u32) -> Option<(u32, f64)> {
        let means = self.means.at(view);
        let held = *means.get(pick as usize)?;
        let best = (0..).zip(means).fold((pick, held), |best, (option, mean)| {
            if beats(*mean, best.1, TIE) { (option, *mean) } else { best }
        });
        (best.0 != pick).then_some((best.0, best.1.0 - held.0))
    }

    /// What the next best option would lose. It is infinite if no other option ends the game.
    pub fn margin(&self, view: usize, pick: u32) -> f64 {
        let means = self.means.at(view);
        let Some(&held) = means.get(pick as usize) else { return 0.0 };
        let others = (0..).zip(means).filter(|(option, _)| *option != pick);
        let loss =
            |other: &(f64, f64)| if beats(held, *other, TIE) { held.0 - other.0 } else { 0.0 };
        others.map(|(_, other)| loss(other)).fold(f64::INFINITY, f64::min)
    }
}
