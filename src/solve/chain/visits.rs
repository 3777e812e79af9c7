//! The expected visits to each state of one component, given the weight that enters at each.
//!
//! Elimination never subtracts, so it is exact in fractions and accurate in floats however slowly
//! the chain mixes, but it fills in a large component. There, floats first try following the weight
//! round, which is quick if it soon drains, and then a sparse LU. Each proves its own answer or
//! gives none.

use foldhash::HashMap;

use super::eliminate::Elimination;
use super::net::Net;
use super::sparse::{Factors, Floats};
use crate::diagnostic::Result;
use crate::limits::EXACT_OPERATIONS;
use crate::solve::refusal;
use crate::solve::state::{Weight, Wide};

/// One component, with its states numbered from 0.
pub struct System<W> {
    /// The moves from each state to the others. A move to itself is implied.
    pub moves: Vec<Vec<(u32, W)>>,
    /// The probability of leaving the component from each.
    pub leaks: Vec<W>,
}

impl<W: Weight> System<W> {
    pub fn of(net: &Net<W>, members: &[u32]) -> Self {
        let numbers: HashMap<u32, u32> = members.iter().copied().zip(0..).collect();
        let (mut moves, mut leaks) =
            (vec![Vec::new(); members.len()], vec![W::ZERO; members.len()]);
        for (from, node) in members.iter().enumerate() {
            for edge in net.edges(*node as usize) {
                match numbers.get(&edge.to).filter(|_| edge.change == 0) {
                    Some(to) if *to as usize == from => {}
                    Some(to) => moves[from].push((*to, edge.weight.clone())),
                    None => leaks[from].add(&edge.weight),
                }
            }
        }
        Self { moves, leaks }
    }

    fn size(&self) -> u64 {
        self.moves.iter().map(|moves| moves.len() as u64 + 1).sum()
    }
}

pub enum Visits<W> {
    Eliminated(Elimination<W>),
    Following(System<W>, Floats),
    Factored(System<W>, Floats, Box<Factors>),
}

/// Elimination in floats is given up after this many operations for each move, and a few more.
const ELIMINATION_EFFORT: u64 = 10;
const FREE_ELIMINATION: u64 = 400_000;

/// What one operation of elimination costs, beside its arithmetic.
const ELIMINATION_OVERHEAD: u64 = 20;

impl<W: Weight> Visits<W> {
    pub fn new(system: System<W>) -> Result<Self> {
        if W::IS_EXACT {
            return Self::eliminated(&system);
        }
        Ok(match Elimination::of(&system, FREE_ELIMINATION + ELIMINATION_EFFORT * system.size())? {
            Some(elimination) => Self::Eliminated(elimination),
            None => {
                let floats = Floats::of(&system);
                Self::Following(system, floats)
            }
        })
    }

    fn eliminated(system: &System<W>) -> Result<Self> {
        let allowed =
            if W::IS_EXACT { EXACT_OPERATIONS } else { EXACT_OPERATIONS / ELIMINATION_OVERHEAD };
        let too_long = || match W::IS_EXACT {
            true => refusal::too_much_work().hint("`exact` is far quicker than `fractions`"),
            false => refusal::too_much_work(),
        };
        Elimination::of(system, allowed)?.map(Self::Eliminated).ok_or_else(too_long)
    }

    pub fn solve(&mut self, entering: Vec<W>, operations: &mut u64) -> Result<Vec<W>> {
        let scale = entering.iter().fold(Wide::ZERO, |sum, weight| sum + weight.to_wide());
        let scaled = || {
            entering.iter().map(|weight| (weight.to_wide() / scale).to_f64()).collect::<Vec<_>>()
        };
        let visits = match self {
            Self::Eliminated(elimination) => return elimination.solve(entering, operations),
            Self::Following(_, floats) => floats.follow(scaled(), operations)?,
            Self::Factored(_, floats, factors) => factors.solve(floats, &scaled(), operations)?,
        };
        if let Some(visits) = visits {
            return Ok(visits
                .into_iter()
                .map(|visits| W::from_wide(Wide::new(visits) * scale))
                .collect());
        }
        *self = match std::mem::replace(self, Self::Eliminated(Elimination::default())) {
            Self::Following(system, floats) if let Some(factors) = Factors::of(&floats)? => {
                Self::Factored(system, floats, Box::new(factors))
            }
            Self::Following(system, _) | Self::Factored(system, ..) => Self::eliminated(&system)?,
            eliminated => eliminated,
        };
        self.solve(entering, operations)
    }
}
