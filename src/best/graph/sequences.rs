//! The sequence form of a game of two players whose views remember (Koller, Megiddo, von Stengel).
//!
//! A *sequence* is a player's latest move, which with perfect recall stands for all the earlier
//! ones. The payoff is then a sparse matrix, with a row for each sequence of one player and a
//! column for each of the other's.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::flow::Flow;
use super::solve::{Move, Refusal, Stop};
use super::{Edge, Graph, NO_REWARD};
use crate::limits::BEST_MOVES;

/// The sequence of a player who has not moved.
pub const EMPTY: usize = 0;

/// One view of one player.
pub struct Fork {
    pub view: usize,
    pub parent: usize,
    /// The sequence of each option.
    pub options: std::ops::Range<usize>,
    /// Each sequence of the other player that leads here, with the chance that it does.
    pub ways: Vec<(usize, f64)>,
}

pub struct Side {
    /// Each comes after the one that leads to it.
    pub forks: Vec<Fork>,
    /// The move that each sequence is.
    pub moves: Vec<Option<Move>>,
}

pub struct SequenceForm {
    pub sides: [Side; 2],
    /// Each pair of sequences that pays, and a number for each lane times the chance of it.
    pub payoffs: IndexMap<[u32; 2], Vec<f64>, FixedState>,
}

impl SequenceForm {
    pub fn of(graph: &Graph, pair: [usize; 2], progress: &mut dyn FnMut()) -> Result<Self, Stop> {
        let side = || Side { forks: Vec::new(), moves: vec![None] };
        let mut form = Self { sides: [side(), side()], payoffs: IndexMap::default() };
        let (mut flow, mut fork_of) = (Flow::new(graph), vec![None; graph.players.len()]);
        let mut waiting = vec![([EMPTY; 2], vec![Edge::certain(graph.start, NO_REWARD)])];
        while let Some((sequences, edges)) = waiting.pop() {
            progress();
            let arrivals = flow.carry(edges)?;
            if flow.work / 8 > BEST_MOVES || form.payoffs.len() > BEST_MOVES / 8 {
                return Err(Refusal::TooMuchWork.into());
            }
            if arrivals.rewards.iter().any(|reward| *reward != 0.0) {
                let key = sequences.map(|sequence| sequence as u32);
                let sums = form.payoffs.entry(key).or_insert_with(|| vec![0.0; graph.lanes]);
                sums.iter_mut().zip(&arrivals.rewards).for_each(|(sum, reward)| *sum += reward);
            }
            for states in arrivals.by_view() {
                let (view, option_count) = (states[0].0, graph.edges(states[0].1).len());
                let mover = usize::from(graph.players[view] as usize == pair[1]);
                let (Side { forks, moves }, parent) = (&mut form.sides[mover], sequences[mover]);
                let at = *fork_of[view].get_or_insert_with(|| {
                    let options = moves.len()..moves.len() + option_count;
                    moves.extend((0..option_count).map(|option| Some(Move { view, option })));
                    forks.push(Fork { view, parent, options, ways: Vec::new() });
                    forks.len() - 1
                });
                let fork = &mut forks[at];
                if fork.parent != parent {
                    let earlier = [moves[fork.parent], moves[parent]];
                    return Err(Refusal::Forgets { view, earlier }.into());
                }
                fork.ways.push((sequences[1 - mover], states.iter().map(|it| it.2).sum()));
                for (option, sequence) in fork.options.clone().enumerate() {
                    let mut next = sequences;
                    next[mover] = sequence;
                    let taken =
                        |&(_, node, chance): &_| Edge { chance, ..graph.edges(node)[option] };
                    waiting.push((next, states.iter().map(taken).collect()));
                }
            }
        }
        Ok(form)
    }
}

impl Side {
    /// The chance that `strategy`, which has a share for each option, plays each sequence.
    pub fn realise(&self, strategy: &[f64], plan: &mut [f64]) {
        plan[EMPTY] = 1.0;
        for fork in &self.forks {
            fork.options.clone().for_each(|it| plan[it] = plan[fork.parent] * strategy[it]);
        }
    }

    /// Adds to the worth of each sequence what follows it, as `fork_worth` makes of each fork.
    pub fn gather(&self, worths: &mut [f64], mut fork_worth: impl FnMut(&Fork, &[f64]) -> f64) {
        for fork in self.forks.iter().rev() {
            worths[fork.parent] += fork_worth(fork, &worths[fork.options.clone()]);
        }
    }
}
