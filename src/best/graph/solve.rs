//! Finding out which kind of game a graph is, and solving it as that.

use std::collections::BTreeMap;

use super::beliefs::{self, Beliefs};
use super::components::{Components, has_cycle};
use super::perfect::{self, Solved, TIE, beats};
use super::views::{self, Worths};
use super::{Graph, equilibrium, evidence, forgetful};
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
    let mut is_open = vec![false; graph.lanes];
    components.order.iter().filter_map(|it| graph.player(*it)).for_each(|it| is_open[it] = true);
    let open = (0..graph.lanes).filter(|lane| is_open[*lane]);
    let players = match Vec::from_iter(open)[..] {
        [] => Players::One(0),
        [player] => Players::One(player),
        [a, b] if has_constant_sum(graph, [a, b]) => Players::Rivals([a, b]),
        _ => Players::Several,
    };
    let mut solution = solve_for(graph, components, players, progress)?;
    let reached = components.order.iter().filter_map(|node| graph.view(*node));
    reached.for_each(|view| solution.is_reached[view] = true);
    Ok(solution)
}

/// Whether every way to a node has paid the two the same in all.
fn has_constant_sum(graph: &Graph, [a, b]: [usize; 2]) -> bool {
    let size = graph.rewards.iter().fold(0.0, |most, reward| reward.abs().max(most));
    let mut paid = vec![f64::NAN; graph.len()];
    paid[graph.start as usize] = 0.0;
    let mut waiting = vec![graph.start];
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

/// Tries better-informed players first. If their best play needs only the views, it is the answer.
fn solve_for(
    graph: &Graph,
    components: &Components,
    players: Players,
    progress: &mut dyn FnMut(),
) -> Result<Solution, Stop> {
    use Refusal::{Repeats, Stalls, Standoff, Unbounded};
    let seeing = match perfect::solve(graph, components, players, progress) {
        // It may be only by seeing the state that a player can go on for ever.
        Err(Stop::Refused(
            refusal @ (Unbounded { .. } | Stalls { .. } | Standoff { .. } | Repeats { .. }),
        )) if views::are_shared(graph, components) => Err(refusal),
        solved => Ok(solved?),
    };
    if let Ok(solved) = &seeing
        && let Some(solution) = by_views(graph, components, players, solved)?
    {
        return Ok(solution);
    }

    let values = seeing.as_ref().ok().map(|it| &it.values);
    let beliefs =
        beliefs::explore(graph, values.filter(|_| matches!(players, Players::One(_))), progress)?;
    if let Some(Beliefs { graph: mind, is_whole }) = &beliefs {
        let parts = &Components::of(mind);
        let remembering = perfect::solve(mind, parts, players, progress)?;
        if *is_whole && let Some(solution) = by_views(mind, parts, players, &remembering)? {
            return Ok(solution);
        }
        if let Players::One(player) = players {
            let ceiling = remembering.values.lanes(mind.start)[player];
            let rule = views::weighed(mind, parts, &remembering)?;
            return climb((graph, components), (player, ceiling), rule, progress);
        }
    }
    drop(beliefs);

    let cycles = components.iter().filter(|members| has_cycle(graph, members));
    match (players, seeing?, cycles.flatten().find_map(|node| graph.view(*node))) {
        (Players::Rivals(pair), _, None) => equilibrium::solve(graph, components, pair, progress),
        (Players::Rivals(_), _, Some(view)) => Err(Refusal::RepeatsHidden { view }.into()),
        (_, solved, _) => {
            let nodes = views::agreed(graph, components, &solved).err().unwrap_or_default();
            Err(Refusal::Hides { view: graph.view(nodes[0]).unwrap_or(0), nodes }.into())
        }
    }
}

/// The solution, if the views hide nothing that matters to players who see the nodes of `graph`.
fn by_views(
    graph: &Graph,
    components: &Components,
    players: Players,
    solved: &Solved,
) -> Result<Option<Solution>, Stop> {
    let rule = match views::agreed(graph, components, solved) {
        Ok(rule) => Some(rule),
        // How one of several breaks a tie matters to the others, so it cannot be broken afresh.
        Err(_) if matches!(players, Players::Several) => None,
        Err(_) => views::common_to_all(graph, components, solved)?,
    };
    let Some(rule) = rule else { return Ok(None) };
    Ok(Some(Solution::of_rule(graph, solved, &Worths::of(graph, components, solved)?, rule)))
}

/// For one player whose view forgets, and who can get no more than `ceiling`.
fn climb(
    (graph, components): (&Graph, &Components),
    (player, ceiling): (usize, f64),
    rule: Vec<u32>,
    progress: &mut dyn FnMut(),
) -> Result<Solution, Stop> {
    let climbed = forgetful::climb((graph, components), (player, ceiling), rule, progress)?;
    let mut solution = Solution::of_rule(graph, &climbed.solved, &climbed.worths, climbed.rule);
    let value = (solution.value[player], climbed.solved.values.size(graph.start));
    if beats((ceiling, 0.0), value, ROUNDING) {
        (solution.gap, solution.is_unproven) = (ceiling - value.0, true);
    }
    Ok(solution)
}
