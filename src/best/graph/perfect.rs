//! Best play for players who see the state.
//!
//! Components are solved last first, so a game with no cycle is solved by backward induction. In a
//! cycle, one player uses policy iteration and two use strategy iteration, always over strategies
//! that end the game. Each round solves the chain of the strategy, and the last finds no option
//! that improves on it.

use super::chain::{Chain, Part, Values};
use super::components::{Components, has_cycle};
use super::ending::{Exits, Prefer};
use super::solve::{Players, Refusal, Stop};
use super::{Graph, flow};
use crate::guard;

/// Options are equally good if they differ by this share of their size, which rounding can explain.
pub const TIE: f64 = 1e-13;

/// If rounding is mistaken for a gain, the share grows, as far as this.
const WIDEST_TIE: f64 = 1e-10;

/// Two players first switch together. That is quick, but may go round in circles.
const ROUNDS_TOGETHER: usize = 30;

const ROUNDS_BEFORE_WIDENING: usize = 500;

pub struct Solved {
    pub values: Values,
    /// The option taken at each node.
    pub picks: Vec<u32>,
}

struct Solver<'a> {
    graph: &'a Graph,
    values: Values,
    picks: Vec<u32>,
    chain: Chain,
    exits: Exits,
    tie: f64,
}

pub fn solve(
    graph: &Graph,
    components: &Components,
    players: Players,
    progress: &mut dyn FnMut(),
) -> Result<Solved, Stop> {
    let (values, picks) = (Values::new(graph), vec![0; graph.len()]);
    let (chain, exits) = (Chain::new(graph), Exits::new(graph));
    let mut solver = Solver { graph, values, picks, chain, exits, tie: TIE };
    for (step, members) in components.iter().enumerate() {
        guard::poll_every(step)?;
        if !has_cycle(graph, members) {
            let node = members[0];
            solver.picks[node as usize] =
                best_options(graph, &solver.values, node, TIE).next().unwrap_or(0);
            solver.values.back_up(graph, node, &solver.picks);
            continue;
        }
        progress();
        solver.tie = TIE;
        solver.exits.enter(graph, members);
        match (players, members.iter().find_map(|node| graph.view(*node))) {
            (Players::One(player), _) => solver.alone(members, player)?,
            (Players::Rivals(pair), Some(_)) => solver.rivals(members, pair)?,
            (Players::Several, Some(view)) => return Err(Refusal::Repeats { view }.into()),
            (_, None) if solver.evaluate(members)? => {}
            (_, None) => return Err(Refusal::NeverEnds.into()),
        }
        solver.exits.leave(members);
    }
    if solver.values.is_doomed(graph.start) {
        return Err(Refusal::NeverEnds.into());
    }
    Ok(Solved { values: solver.values, picks: solver.picks })
}

/// The options at `node` that are as good as any. There are none where chance moves.
#[inline]
pub fn best_options<'a>(
    graph: &'a Graph,
    values: &'a Values,
    node: u32,
    tie: f64,
) -> impl Iterator<Item = u32> + 'a {
    let (edges, lane) = graph.player(node).map_or((&[][..], 0), |lane| (graph.edges(node), lane));
    let worths = edges.iter().map(move |edge| values.after(graph, edge, lane));
    let best = worths.clone().fold((f64::NEG_INFINITY, 0.0), |a, b| if b.0 > a.0 { b } else { a });
    (0..).zip(worths).filter(move |(_, worth)| !beats(best, *worth, tie)).map(|(option, _)| option)
}

/// Each is a worth and its size.
#[inline(always)]
pub fn beats(a: (f64, f64), b: (f64, f64), tie: f64) -> bool {
    a.0 > b.0 + tie * a.1.max(b.1)
}

impl Solver<'_> {
    fn alone(&mut self, members: &[u32], player: usize) -> Result<(), Stop> {
        let graph = self.graph;
        self.exits.doom((graph, members), player, &mut self.values, &mut self.picks);
        let hopeful: Vec<u32> =
            members.iter().copied().filter(|it| !self.values.is_doomed(*it)).collect();
        if !self.evaluate(&hopeful)? {
            return Err(Refusal::TooMuchWork.into());
        }
        self.respond(&hopeful, player)?;
        self.break_ties(members, &hopeful, &[player])
    }

    /// Policy iteration, from picks that end the game and have been evaluated. A switch that
    /// stops the game ending has found a cycle that pays.
    fn respond(&mut self, members: &[u32], player: usize) -> Result<(), Stop> {
        for round in 1.. {
            let before = self.picks_of(members);
            if !self.improve(members, Some(player))? {
                break;
            }
            let ends = self.evaluate(members)?;
            if !ends || round % ROUNDS_BEFORE_WIDENING == 0 {
                if !ends && self.tie >= WIDEST_TIE {
                    let view = flow::caught_view(self.graph, members, &self.picks);
                    return Err(Refusal::Unbounded { view }.into());
                }
                self.tie = WIDEST_TIE.min(self.tie * 32.0);
            }
            if !ends {
                self.restore(members, &before, None);
                self.evaluate(members)?;
            }
        }
        Ok(())
    }

    fn rivals(&mut self, members: &[u32], pair: [usize; 2]) -> Result<(), Stop> {
        let graph = self.graph;
        for (player, other) in [(pair[0], pair[1]), (pair[1], pair[0])] {
            let how = (player, Prefer::Shortest);
            let caught = self.exits.attract((graph, members), how, |_, _| true, &mut self.picks);
            let is_other = |node: &&u32| graph.player(**node) == Some(other);
            match caught.iter().find(is_other).and_then(|node| graph.view(*node)) {
                _ if caught.is_empty() => {}
                Some(view) if caught.len() < members.len() || self.has_exit(members) => {
                    return Err(Refusal::Stalls { view }.into());
                }
                _ => return Err(Refusal::NeverEnds.into()),
            }
        }
        let ending = self.picks_of(members);
        for _ in 0..ROUNDS_TOGETHER {
            if !self.evaluate(members)? {
                break;
            }
            if !self.improve(members, None)? {
                return self.break_ties(members, members, &pair);
            }
        }
        // Hoffman and Karp: one switches only once the other has made the best reply.
        self.restore(members, &ending, None);
        for round in 1.. {
            if !self.evaluate(members)? {
                self.restore(members, &ending, Some(pair[1]));
                self.evaluate(members)?;
            }
            self.respond(members, pair[1])?;
            if !members.iter().fold(false, |any, node| self.switch(*node, Some(pair[0])) | any) {
                break;
            }
            if round % ROUNDS_BEFORE_WIDENING == 0 {
                self.tie = WIDEST_TIE.min(self.tie * 32.0);
            }
        }
        self.break_ties(members, members, &pair)
    }

    fn has_exit(&self, members: &[u32]) -> bool {
        let inside: foldhash::HashSet<u32> = members.iter().copied().collect();
        members.iter().flat_map(|node| self.graph.edges(*node)).any(|it| !inside.contains(&it.to))
    }

    fn evaluate(&mut self, members: &[u32]) -> Result<bool, Stop> {
        let part = Part { graph: self.graph, members, picks: &self.picks, stuck: 0.0 };
        self.chain.solve(part, &mut self.values)
    }

    /// Switches to better options, for one player or for all. Once one has, the values are carried
    /// along, so that a gain is passed on within the same sweep. Where solving a chain is dear, it
    /// sweeps on for about as long, which spares most of the rounds (modified policy iteration).
    fn improve(&mut self, members: &[u32], player: Option<usize>) -> Result<bool, Stop> {
        let mut has_switched = false;
        for &node in members {
            has_switched |= self.switch(node, player);
            if has_switched {
                self.values.back_up(self.graph, node, &self.picks);
            }
        }
        let sweeps = if has_switched { self.chain.work / (8 * members.len() as u64) } else { 0 };
        for sweep in 0..sweeps {
            guard::poll()?;
            let mut has_settled = true;
            for at in 0..members.len() {
                let node = members[if sweep % 2 == 0 { members.len() - 1 - at } else { at }];
                has_settled &= !self.switch(node, player);
                self.values.back_up(self.graph, node, &self.picks);
            }
            if has_settled {
                break;
            }
        }
        Ok(has_switched)
    }

    #[inline]
    fn switch(&mut self, node: u32, player: Option<usize>) -> bool {
        let graph = self.graph;
        let Some(lane) = graph.player(node).filter(|lane| player.is_none_or(|it| it == *lane))
        else {
            return false;
        };
        let (edges, pick) = (graph.edges(node), &mut self.picks[node as usize]);
        let (before, mut held) = (*pick, self.values.after(graph, &edges[*pick as usize], lane));
        for (option, edge) in (0..).zip(edges) {
            let worth = self.values.after(graph, edge, lane);
            if beats(worth, held, self.tie) {
                (*pick, held) = (option, worth);
            }
        }
        *pick != before
    }

    /// Of equally good options, each player takes the first that leads on to an end.
    fn break_ties(
        &mut self,
        members: &[u32],
        hopeful: &[u32],
        players: &[usize],
    ) -> Result<(), Stop> {
        let (graph, before) = (self.graph, self.picks_of(hopeful));
        let (values, tie) = (&self.values, self.tie);
        let has_tie = |node: &u32| best_options(graph, values, *node, tie).nth(1).is_some();
        if !hopeful.iter().any(has_tie) {
            return Ok(());
        }
        let best = Best::of(graph, values, hopeful, tie);
        let is_best = |node, option| !values.is_doomed(node) && best.allows(graph, node, option);
        for player in players {
            let caught = self.exits.attract(
                (graph, members),
                (*player, Prefer::First),
                is_best,
                &mut self.picks,
            );
            let mut caught = caught.into_iter().filter(|node| !values.is_doomed(*node));
            if let Some(view) =
                caught.find_map(|node| graph.view(node)).filter(|_| players.len() > 1)
            {
                return Err(Refusal::Standoff { view }.into());
            }
        }
        if self.picks_of(hopeful) != before {
            self.evaluate(hopeful)?;
        }
        Ok(())
    }

    fn picks_of(&self, members: &[u32]) -> Vec<u32> {
        members.iter().map(|node| self.picks[*node as usize]).collect()
    }

    fn restore(&mut self, members: &[u32], picks: &[u32], player: Option<usize>) {
        for (node, pick) in members.iter().zip(picks) {
            if player.is_none() || self.graph.player(*node) == player {
                self.picks[*node as usize] = *pick;
            }
        }
    }
}

/// The best options at some nodes.
struct Best(foldhash::HashSet<(u32, u32)>);

impl Best {
    fn of(graph: &Graph, values: &Values, nodes: &[u32], tie: f64) -> Self {
        let at = |&node: &u32| best_options(graph, values, node, tie).map(move |it| (node, it));
        Self(nodes.iter().flat_map(at).collect())
    }

    fn allows(&self, graph: &Graph, node: u32, option: u32) -> bool {
        graph.view(node).is_none() || self.0.contains(&(node, option))
    }
}
