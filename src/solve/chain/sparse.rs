//! Large components in plain floats. Each method gives an answer only if the visits to every state,
//! however rare, have settled to nearly all their digits.

use faer::linalg::solvers::Solve;
use faer::sparse::linalg::solvers::Lu;
use faer::sparse::{SparseColMat, Triplet};

use super::visits::System;
use crate::diagnostic::Result;
use crate::guard;
use crate::limits::EXACT_OPERATIONS;
use crate::solve::state::Weight;

/// Visits below this may have lost digits to underflow.
const LEAST_VISITS: f64 = 1e-280;

/// Following ends when a sweep adds less than this share to every state.
const DRAINED: f64 = 1e-17;

/// Refinement ends when it changes every state by less than this share.
const SETTLED: f64 = 2e-13;
const MOST_REFINEMENTS: usize = 12;

/// A larger component may fill in beyond any memory, and factoring cannot be interrupted.
const MOST_FACTORED: usize = 300_000;

/// A [`System`] in compressed rows.
pub struct Floats {
    starts: Vec<usize>,
    moves: Vec<(u32, f64)>,
    leaks: Vec<f64>,
    /// The probability of leaving each state, for another or out of the component.
    leaving: Vec<f64>,
}

impl Floats {
    pub fn of<W: Weight>(system: &System<W>) -> Self {
        let plain = |weight: &W| weight.to_wide().to_f64();
        let leaks = system.leaks.iter().map(plain).collect();
        let mut floats = Self { starts: vec![0], moves: Vec::new(), leaks, leaving: Vec::new() };
        for (state, moves) in system.moves.iter().enumerate() {
            floats.moves.extend(moves.iter().map(|(to, weight)| (*to, plain(weight))));
            floats.starts.push(floats.moves.len());
            let leaving = floats
                .moves(state)
                .iter()
                .fold(floats.leaks[state], |sum, (_, weight)| sum + weight);
            floats.leaving.push(leaving);
        }
        floats
    }

    fn len(&self) -> usize {
        self.leaks.len()
    }

    #[inline(always)]
    fn moves(&self, state: usize) -> &[(u32, f64)] {
        &self.moves[self.starts[state]..self.starts[state + 1]]
    }

    /// Sweeps the weight along until it has drained. `None` if that looks slower than factoring.
    pub fn follow(&self, mut waiting: Vec<f64>, operations: &mut u64) -> Result<Option<Vec<f64>>> {
        let size = (self.moves.len() + self.len()) as u64;
        let most_sweeps = match self.len() {
            small @ ..=MOST_FACTORED => (200 + small as u64 / 4).min(EXACT_OPERATIONS / size),
            _ => EXACT_OPERATIONS / size,
        };
        let (mut visits, mut last_left) = (vec![0.0; self.len()], 1.0);
        for sweep in 1..=most_sweeps {
            guard::poll()?;
            *operations += size / 4;
            let mut is_drained = true;
            for state in 0..self.len() {
                let more = std::mem::take(&mut waiting[state]) / self.leaving[state];
                visits[state] += more;
                is_drained &= more <= DRAINED * visits[state];
                self.moves(state)
                    .iter()
                    .for_each(|(to, weight)| waiting[*to as usize] += more * weight);
            }
            if is_drained {
                return Ok(are_sound(&visits).then_some(visits));
            }
            // Once the rate of draining shows, it says how many more sweeps there would be.
            if sweep.is_power_of_two() {
                let left: f64 = waiting.iter().sum();
                let needed =
                    (sweep / 2) as f64 * DRAINED.ln() / (left / last_left).ln().min(-f64::EPSILON);
                if sweep >= 128.max(most_sweeps / 32)
                    && left > DRAINED
                    && needed > most_sweeps as f64
                {
                    break;
                }
                last_left = left;
            }
        }
        Ok(None)
    }

    /// What enters each state less what leaves it. Each flow is rounded once and then summed
    /// without error, so rounding can only nudge a probability, and never lets weight appear or
    /// vanish.
    fn imbalance(&self, entering: &[f64], visits: &[f64]) -> Vec<f64> {
        let mut sums: Vec<(f64, f64)> = entering.iter().map(|weight| (*weight, 0.0)).collect();
        let mut add = |state: usize, term: f64| {
            let (sum, error) = &mut sums[state];
            let next = *sum + term;
            let part = next - *sum;
            *error += (*sum - (next - part)) + (term - part);
            *sum = next;
        };
        for (state, visits) in visits.iter().enumerate() {
            add(state, -visits * self.leaks[state]);
            for (to, weight) in self.moves(state) {
                add(state, -visits * weight);
                add(*to as usize, visits * weight);
            }
        }
        sums.into_iter().map(|(sum, error)| sum + error).collect()
    }
}

fn are_sound(visits: &[f64]) -> bool {
    visits.iter().all(|visits| (LEAST_VISITS..f64::INFINITY).contains(visits))
}

pub struct Factors(Lu<usize, f64>);

impl Factors {
    pub fn of(floats: &Floats) -> Result<Option<Self>> {
        if floats.len() > MOST_FACTORED {
            return Ok(None);
        }
        let mut entries = Vec::new();
        for state in 0..floats.len() {
            entries.push(Triplet::new(state, state, floats.leaving[state]));
            entries.extend(
                floats
                    .moves(state)
                    .iter()
                    .map(|(to, weight)| Triplet::new(*to as usize, state, -weight)),
            );
        }
        let matrix = SparseColMat::try_new_from_triplets(floats.len(), floats.len(), &entries).ok();
        let factors = matrix.and_then(|matrix| matrix.sp_lu().ok());
        guard::poll()?;
        Ok(factors.map(Self))
    }

    /// Solves, and refines the answer until it settles and all that enters is seen to leave.
    pub fn solve(
        &self,
        floats: &Floats,
        entering: &[f64],
        operations: &mut u64,
    ) -> Result<Option<Vec<f64>>> {
        let mut visits = vec![0.0; floats.len()];
        for _ in 0..MOST_REFINEMENTS {
            guard::poll()?;
            *operations += 20 * floats.moves.len() as u64;
            let imbalance = floats.imbalance(entering, &visits);
            let correction = self.0.solve(faer::ColRef::from_slice(&imbalance));
            visits.iter_mut().zip(correction.iter()).for_each(|(visits, more)| *visits += more);
            if visits
                .iter()
                .zip(correction.iter())
                .all(|(visits, more)| more.abs() <= SETTLED * visits)
            {
                let leaked: f64 =
                    visits.iter().zip(&floats.leaks).map(|(visits, leak)| visits * leak).sum();
                return Ok(
                    (are_sound(&visits) && (leaked - 1.0).abs() < 5.0 * SETTLED).then_some(visits)
                );
            }
        }
        Ok(None)
    }
}
