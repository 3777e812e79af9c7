//! The expected visits to each state of one component, given the weight that enters at each.
//!
//! Elimination never subtracts, so it is exact in fractions and accurate in floats however slowly
//! the chain mixes, but it fills in a large component. There, plain floats try these in turn, each
//! of which is accurate for every state or gives no answer:
//!
//! 1. Following the weight round, which is quick if it soon drains.
//! 2. Elimination on dense blocks, if it fills in little, as on a board of two dimensions.
//! 3. An iterative method with a checked error bound.
//! 4. Elimination on dense blocks, however much it fills in.

use foldhash::HashMap;

use super::eliminate::Elimination;
use super::fronts::Factors;
use super::krylov;
use super::net::Net;
use super::sparse::{Floats, are_sound};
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
    Large(System<W>, Box<Large>),
}

pub struct Large {
    floats: Floats,
    method: Method,
}

enum Method {
    /// With the same two numbers as for iterating.
    Following {
        taken: u64,
        patience: u64,
    },
    /// With the steps taken so far, and the number at which factoring is to be tried again.
    Iterating {
        taken: u64,
        patience: u64,
    },
    Factored(Factors),
}

/// For each move, a step of iteration takes as long as so many multiplications in a dense block.
const STEP_COST: u64 = 30;

/// The steps that iteration usually takes, and those after which it is given up.
const USUAL_STEPS: u64 = 500;
const MOST_STEPS: u64 = 8_000;

/// Multiplications in dense blocks, which are far quicker than any others.
const MOST_DENSE_OPERATIONS: u64 = 50 * EXACT_OPERATIONS;

impl Large {
    fn solve(&mut self, entering: Vec<f64>, operations: &mut u64) -> Result<Option<Vec<f64>>> {
        let (floats, size) = (&self.floats, self.floats.size());
        self.method = match &mut self.method {
            Method::Factored(factors) => return factors.solve(entering, operations).map(Some),
            Method::Following { taken, patience } if *taken < *patience => {
                let before = *operations;
                let visits = floats.follow(entering.clone(), operations)?;
                *taken += (*operations - before) / size;
                if visits.is_some() {
                    return Ok(visits);
                }
                Method::Iterating { taken: USUAL_STEPS, patience: 0 }
            }
            // A counter has one component solved many times, which soon repays factoring it.
            Method::Following { taken, patience } | Method::Iterating { taken, patience }
                if *taken >= *patience =>
            {
                *patience = 4 * *taken;
                let allowed = (*taken * STEP_COST * size).min(MOST_DENSE_OPERATIONS);
                let Some(factors) = Factors::of(floats, allowed)? else {
                    return self.solve(entering, operations);
                };
                Method::Factored(factors)
            }
            Method::Following { taken, .. } | Method::Iterating { taken, .. } => {
                let allowed = MOST_STEPS.min(EXACT_OPERATIONS / size);
                let mut left = allowed;
                let visits = krylov::solve(floats, &entering, &mut left)?;
                *taken += allowed - left;
                if visits.is_some() {
                    *operations += (allowed - left) * size / 4;
                    return Ok(visits);
                }
                let Some(factors) = Factors::of(floats, MOST_DENSE_OPERATIONS)? else {
                    return Ok(None);
                };
                Method::Factored(factors)
            }
        };
        self.solve(entering, operations)
    }
}

/// Elimination in floats is given up after this many operations for each move, and a few more.
const ELIMINATION_EFFORT: u64 = 10;
const FREE_ELIMINATION: u64 = 400_000;

/// It is not even tried on more states than this, if they have more moves than this each.
const FEW_STATES: u64 = 5_000;
const FEW_MOVES: u64 = 3;

/// What one operation of elimination costs, beside its arithmetic.
const ELIMINATION_OVERHEAD: u64 = 20;

impl<W: Weight> Visits<W> {
    pub fn new(system: System<W>) -> Result<Self> {
        if W::IS_EXACT {
            return Self::eliminated(&system);
        }
        let (states, size) = (system.moves.len() as u64, system.size());
        let eliminated = match states > FEW_STATES && size > (1 + FEW_MOVES) * states {
            true => None,
            false => Elimination::of(&system, FREE_ELIMINATION + ELIMINATION_EFFORT * size)?,
        };
        Ok(match eliminated {
            Some(elimination) => Self::Eliminated(elimination),
            None => {
                let method = Method::Following { taken: 0, patience: USUAL_STEPS / 5 };
                let large = Large { floats: Floats::of(&system), method };
                Self::Large(system, Box::new(large))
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
        let (system, large) = match self {
            Self::Eliminated(elimination) => return elimination.solve(entering, operations),
            Self::Large(system, large) => (system, large),
        };
        let scale = entering.iter().fold(Wide::ZERO, |sum, weight| sum + weight.to_wide());
        let scaled = entering.iter().map(|weight| (weight.to_wide() / scale).to_f64()).collect();
        if let Some(visits) = large.solve(scaled, operations)?.filter(|it| are_sound(it)) {
            let unscaled = |visits| W::from_wide(Wide::new(visits) * scale);
            return Ok(visits.into_iter().map(unscaled).collect());
        }
        *self = Self::eliminated(system)?;
        self.solve(entering, operations)
    }
}
