//! Finding out which kind of game a graph is, and solving it as that.

use std::collections::{BTreeMap, BTreeSet};

use super::chain::Chain;
use super::components::{Components, has_cycle};
use super::perfect::{self, Solved, TIE, beats};
use super::views::{self, Worths};
use super::{Graph, beliefs, equilibrium, evidence, forgetful};
use crate::diagnostic::Diagnostic;

/// Sums and values that differ by this share of their size are the same, but for rounding.
const ROUNDING: f64 = 100.0 * TIE;

pub struct Solution {
    /// The mean payoff in each lane.
    pub value: Vec<f64>,
    /// The most that any player could gain by another strategy.
    pub gap: f64,
    /// Whether the gap is only a bound, from a player who knows more.
    pub is_unproven: bool,
    /// For each view: whether play can reach it, its option, and what the next best would lose.
    pub is_reached: Vec<bool>,
    pub picks: Vec<u32>,
    pub margins: Vec<f64>,
    /// The options and their chances, at each view that has more than one.
    pub mixes: BTreeMap<usize, Vec<(u32, f64)>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub view: usize,
    pub option: usize,
}

/// Why a game has no answer.
#[derive(Debug)]
pub enum Refusal {
    NeverEnds,
    /// A player who saw more could end it, but no rule from views was found that does.
    RuleNeverEnds {
        view: Option<usize>,
    },
    Unbounded {
        view: Option<usize>,
    },
    /// Its player can keep the game going whatever the other does.
    Stalls {
        view: usize,
    },
    /// Each of two players would rather that the other ended it.
    Standoff {
        view: usize,
    },
    /// It can come round again, and the players are not two with a constant sum.
    Repeats {
        view: usize,
    },
    /// The same, where two such players have something hidden.
    RepeatsHidden {
        view: usize,
    },
    /// These states share a view and call for different options, and the players are not two with
    /// a constant sum.
    Hides {
        view: usize,
        nodes: [u32; 2],
    },
    /// Its player reaches it after either of two moves of their own, or after none.
    Forgets {
        view: usize,
        earlier: [Option<Move>; 2],
    },
    LateEvidence,
    Impossible,
    TooMuchWork,
}

#[derive(Debug)]
pub enum Stop {
    Refused(Refusal),
    /// From outside: Ctrl-C, or a limit on time or memory.
    Halted(Diagnostic),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Halted(error)
    }
}

/// By their lanes.
#[derive(Clone, Copy)]
pub(super) enum Players {
    One(usize),
    /// Two whose payoffs have a constant sum.
    Rivals([usize; 2]),
    Several,
}

impl Solution {
    pub(super) fn new(graph: &Graph, value: Vec<f64>, gap: f64) -> Self {
        let views = graph.players.len();
        let (is_reached, picks, margins) = (vec![false; views], vec![0; views], vec![0.0; views]);
        Self { value, gap, is_unproven: false, is_reached, picks, margins, mixes: BTreeMap::new() }
    }

    fn of_rule(graph: &Graph, solved: &Solved, worths: &Worths, picks: Vec<u32>) -> Self {
        let margins =
            picks.iter().enumerate().map(|(view, pick)| worths.margin(view, *pick)).collect();
        // What is left when rewards cancel is only rounding.
        let noise = 1e-15 * solved.values.size(graph.start);
        let value = solved
            .values
            .lanes(graph.start)
            .iter()
            .map(|it| if it.abs() < noise { 0.0 } else { *it });
        Self { picks, margins, ..Self::new(graph, value.collect(), 0.0) }
    }
}

/// `progress` is called now and then.
pub fn solve(mut graph: Graph, progress: &mut dyn FnMut()) -> Result<Solution, Stop> {
    evidence::condition(&mut graph)?;
    graph.bypass_certainties();
    let (graph, components) = (&graph, &Components::of(&graph));
    let open: BTreeSet<usize> =
        components.order.iter().filter_map(|it| graph.player(*it)).collect();
    let mut solution = match Vec::from_iter(open)[..] {
        [] => alone(graph, components, 0, progress),
        [player] => alone(graph, components, player, progress),
        [a, b] if has_constant_sum(graph, components, [a, b]) => {
            rivals(graph, components, [a, b], progress)
        }
        _ => several(graph, components, progress),
    }?;
    let reached = components.order.iter().filter_map(|node| graph.view(*node));
    reached.for_each(|view| solution.is_reached[view] = true);
    Ok(solution)
}

/// Whether every way to a node has paid the two the same in all.
fn has_constant_sum(graph: &Graph, components: &Components, [a, b]: [usize; 2]) -> bool {
    let size = graph.rewards.iter().fold(0.0, |most, reward| reward.abs().max(most));
    let mut paid = vec![f64::NAN; graph.len()];
    paid[graph.start as usize] = 0.0;
    let mut waiting = Vec::with_capacity(components.order.len().min(1 << 16));
    waiting.push(graph.start);
    while let Some(node) = waiting.pop() {
        for edge in graph.edges(node).iter().filter(|edge| edge.to != super::ENDLESS) {
            let sum = paid[node as usize] + graph.reward(edge)[a] + graph.reward(edge)[b];
            let known = &mut paid[edge.to as usize];
            if known.is_nan() {
                *known = sum;
                waiting.push(edge.to);
            } else if (*known - sum).abs() > ROUNDING * size.max(sum.abs()) {
                return false;
            }
        }
    }
    true
}

/// The solution, if the views hide nothing that matters to players who see the nodes of `graph`.
fn by_views(
    graph: &Graph,
    components: &Components,
    solved: &Solved,
) -> Result<Option<Solution>, Stop> {
    let rule = match views::agreed(graph, components, solved) {
        Ok(rule) => rule,
        Err(_) => {
            let reached = views::common(graph, components, solved).into_iter();
            let is_absent = views::ByOption::new(graph, ());
            let pick = |(view, pick): (usize, Option<u32>)| {
                pick.or(is_absent.at(view).is_empty().then_some(0))
            };
            let Some(rule) = reached.enumerate().map(pick).collect::<Option<Vec<u32>>>() else {
                return Ok(None);
            };
            let values = Chain::evaluate(
                graph,
                components,
                &views::spread(graph, &rule),
                f64::NEG_INFINITY,
            )?;
            let is_worse =
                |node: &u32| !solved.values.is_doomed(*node) && !values.lanes(*node)[0].is_finite();
            if components.order.iter().any(is_worse) {
                return Ok(None);
            }
            rule
        }
    };
    Ok(Some(Solution::of_rule(graph, solved, &Worths::of(graph, components, solved)?, rule)))
}

fn alone(
    graph: &Graph,
    components: &Components,
    player: usize,
    progress: &mut dyn FnMut(),
) -> Result<Solution, Stop> {
    let hides =
        || components.order.iter().filter_map(|it| graph.view(*it)).count() > graph.players.len();
    let seeing = match perfect::solve(graph, components, Players::One(player), progress) {
        // Seeing may be what makes it pay to go on for ever.
        Err(Stop::Refused(Refusal::Unbounded { .. })) if hides() => None,
        solved => Some(solved?),
    };
    if let Some(solved) = &seeing
        && let Some(solution) = by_views(graph, components, solved)?
    {
        return Ok(solution);
    }
    let beliefs = beliefs::explore(graph, seeing.as_ref().map(|it| &it.values), progress)?;
    let (mind, parts) = (&beliefs.graph, &Components::of(&beliefs.graph));
    let remembering = perfect::solve(mind, parts, Players::One(player), progress)?;
    if beliefs.is_whole
        && let Some(solution) = by_views(mind, parts, &remembering)?
    {
        return Ok(solution);
    }

    let worths = Worths::of(mind, parts, &remembering)?;
    let weighed = |(view, pick): (usize, Option<u32>)| {
        pick.or_else(|| Some(worths.better(view, 0)?.0)).unwrap_or(0)
    };
    let rule =
        views::common(mind, parts, &remembering).into_iter().enumerate().map(weighed).collect();
    let ceiling = remembering.values.lanes(mind.start)[player];
    let climbed = forgetful::climb((graph, components), (player, ceiling), rule, progress)?;
    let mut solution = Solution::of_rule(graph, &climbed.solved, &climbed.worths, climbed.rule);
    let value = (solution.value[player], climbed.solved.values.size(graph.start));
    if beats((ceiling, 0.0), value, ROUNDING) {
        (solution.gap, solution.is_unproven) = (ceiling - value.0, true);
    }
    Ok(solution)
}

fn rivals(
    graph: &Graph,
    components: &Components,
    pair: [usize; 2],
    progress: &mut dyn FnMut(),
) -> Result<Solution, Stop> {
    let solved = perfect::solve(graph, components, Players::Rivals(pair), progress)?;
    if let Some(solution) = by_views(graph, components, &solved)? {
        return Ok(solution);
    }
    let cycles = components.iter().filter(|members| has_cycle(graph, members));
    if let Some(view) = cycles.flatten().find_map(|node| graph.view(*node)) {
        return Err(Refusal::RepeatsHidden { view }.into());
    }
    equilibrium::solve(graph, components, pair, progress)
}

/// How one player breaks a tie matters to the others, so the states of a view must agree outright.
fn several(
    graph: &Graph,
    components: &Components,
    progress: &mut dyn FnMut(),
) -> Result<Solution, Stop> {
    let solved = perfect::solve(graph, components, Players::Several, progress)?;
    let rule = views::agreed(graph, components, &solved)
        .map_err(|nodes| Refusal::Hides { view: graph.view(nodes[0]).unwrap_or(0), nodes })?;
    Ok(Solution::of_rule(graph, &solved, &Worths::of(graph, components, &solved)?, rule))
}
