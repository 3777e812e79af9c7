//! The game of a player who sees only views, but forgets none of them.
//!
//! Such a player's state is a *belief*: the odds of the states behind the view. Beliefs make a game
//! with nothing hidden, and no rule from views to options does better than its best play. If the
//! view fixes its odds, it has one node for each view. Several players share one belief, as if each
//! saw all their views, which loses nothing where they are all kept in the dark alike.

use indexmap::IndexSet;

use super::chain::Values;
use super::flow::{Arrivals, Flow};
use super::solve::Stop;
use super::{END, ENDLESS, Edge, Graph, NO_REWARD};

/// Odds that agree in all but this many of their last bits are the same.
const NOISY_BITS: u32 = 12;
const NO_CHANCE: f64 = 1e-30;

/// The work that beliefs may take, beside some passes over the game itself.
const SPARE_WORK: usize = 3_000_000;
const PASSES: usize = 40;

pub struct Beliefs {
    pub graph: Graph,
    /// If not, the player is shown the state once the beliefs have become too many.
    pub is_whole: bool,
}

struct Builder {
    graph: Graph,
    /// The states of each belief, with their odds rounded.
    known: IndexSet<Box<[(u32, u64)]>, foldhash::fast::FixedState>,
    /// For each of those, its node and its odds.
    beliefs: Vec<(u32, Box<[f64]>)>,
}

/// `seeing` has what the states are worth to a player who sees them, if they may be shown once
/// the beliefs are too many. If they may not, that gives `None`.
pub fn explore(
    game: &Graph,
    seeing: Option<&Values>,
    progress: &mut dyn FnMut(),
) -> Result<Option<Beliefs>, Stop> {
    let graph = Graph { players: game.players.clone(), ..Graph::new(game.lanes) };
    let mut this = Builder { graph, known: IndexSet::default(), beliefs: Vec::new() };
    let (mut flow, mut is_whole) = (Flow::new(game), true);
    let first = this.chance(&flow.carry([Edge::certain(game.start, NO_REWARD)])?);
    this.graph.start = this.graph.add_node();
    this.graph.set_edges(this.graph.start, None, [first]);
    let mut next = 0;
    while let Some((node, odds)) = this.beliefs.get_mut(next) {
        let (node, odds) = (*node, std::mem::take(odds));
        let states: Vec<(u32, f64)> = this.known[next].iter().map(|it| it.0).zip(odds).collect();
        next += 1;
        progress();
        is_whole &= flow.work + 4 * this.graph.len() <= SPARE_WORK + PASSES * game.edge_count();
        if !is_whole {
            let Some(seeing) = seeing else { return Ok(None) };
            let edge = this.reveal(&states, seeing);
            this.graph.set_edges(node, None, [edge]);
            continue;
        }
        let mut options = Vec::new();
        for option in 0..game.edges(states[0].0).len() {
            let taken =
                |&(state, chance): &(u32, f64)| Edge { chance, ..game.edges(state)[option] };
            options.push(this.chance(&flow.carry(states.iter().map(taken))?));
        }
        this.graph.set_edges(node, game.view(states[0].0).map(|view| view as u32), options);
    }
    Ok(Some(Beliefs { graph: this.graph, is_whole }))
}

impl Builder {
    /// An edge to a new node, from which chance leads to the next beliefs.
    fn chance(&mut self, arrivals: &Arrivals) -> Edge {
        let mut edges = Vec::new();
        for states in arrivals.by_view() {
            let chance: f64 = states.iter().map(|it| it.2).sum();
            let odds: Box<[f64]> = states.iter().map(|it| it.2 / chance).collect();
            let key = states.iter().zip(&odds).map(|(state, odds)| (state.1, rounded(*odds)));
            let (number, is_new) = self.known.insert_full(key.collect());
            if is_new {
                self.beliefs.push((self.graph.add_node(), odds));
            }
            edges.push(Edge { to: self.beliefs[number].0, reward: NO_REWARD, chance });
        }
        let stops = [(END, arrivals.ended), (ENDLESS, arrivals.endless)].into_iter();
        let stops = stops.map(|(to, chance)| Edge { to, reward: NO_REWARD, chance });
        edges.extend(stops.filter(|edge| edge.chance > 0.0));
        let node = self.graph.add_node();
        self.graph.set_edges(node, None, edges);
        Edge::certain(node, self.graph.add_reward(&arrivals.rewards))
    }

    fn reveal(&mut self, states: &[(u32, f64)], seeing: &Values) -> Edge {
        if states.iter().any(|(state, _)| seeing.is_doomed(*state)) {
            return Edge::certain(ENDLESS, NO_REWARD);
        }
        let mean =
            |lane: usize| states.iter().map(|(it, odds)| odds * seeing.lanes(*it)[lane]).sum();
        let reward: Vec<f64> = (0..self.graph.lanes).map(mean).collect();
        Edge::certain(END, self.graph.add_reward(&reward))
    }
}

fn rounded(odds: f64) -> u64 {
    if odds < NO_CHANCE { 0 } else { (odds.to_bits() + (1 << (NOISY_BITS - 1))) >> NOISY_BITS }
}
