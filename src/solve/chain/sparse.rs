//! A large component in plain floats, and the first method tried on it: following the weight round.

use super::visits::System;
use crate::diagnostic::Result;
use crate::guard;
use crate::limits::EXACT_OPERATIONS;
use crate::solve::state::Weight;
use crate::sorted::CompactSort;

/// Visits below this may have lost digits to underflow.
const LEAST_VISITS: f64 = 1e-280;

/// Following ends when a sweep adds less than this share to every state.
const DRAINED: f64 = 1e-17;

/// A component that takes more sweeps than this to drain is quicker by another method.
const LONG_DRAIN: u64 = 1_500;

/// The state moved to, and the probability.
pub type Move = (u32, f64);

/// A [`System`] in compressed rows.
pub struct Floats {
    starts: Vec<usize>,
    /// Where the moves to later states start in each row, which is sorted.
    splits: Vec<usize>,
    moves: Vec<Move>,
    leaks: Vec<f64>,
    /// The probability of leaving each state, for another or out of the component.
    leaving: Vec<f64>,
}

impl Floats {
    pub fn of<W: Weight>(system: &System<W>) -> Self {
        let plain = |weight: &W| weight.to_wide().to_f64();
        let leaks = system.leaks.iter().map(plain).collect();
        let (splits, moves, leaving) = Default::default();
        let mut floats = Self { starts: vec![0], splits, moves, leaks, leaving };
        for (state, moves) in system.moves.iter().enumerate() {
            floats.moves.extend(moves.iter().map(|(to, weight)| (*to, plain(weight))));
            floats.starts.push(floats.moves.len());
            let leaving = floats
                .moves(state)
                .iter()
                .fold(floats.leaks[state], |sum, (_, weight)| sum + weight);
            floats.leaving.push(leaving);
            let row = &mut floats.moves[floats.starts[state]..];
            row.sort_compact_by_key(|(to, _)| *to);
            floats.splits.push(row.partition_point(|(to, _)| (*to as usize) < state));
        }
        floats
    }

    pub fn len(&self) -> usize {
        self.leaks.len()
    }

    /// The work of one pass over it.
    pub fn size(&self) -> u64 {
        (self.moves.len() + self.len()) as u64
    }

    pub fn leak(&self, state: usize) -> f64 {
        self.leaks[state]
    }

    pub fn leaving(&self) -> &[f64] {
        &self.leaving
    }

    /// The moves to earlier states, and those to later ones.
    #[inline(always)]
    pub fn split_moves(&self, state: usize) -> (&[Move], &[Move]) {
        self.moves(state).split_at(self.splits[state])
    }

    #[inline(always)]
    pub fn moves(&self, state: usize) -> &[Move] {
        &self.moves[self.starts[state]..self.starts[state + 1]]
    }

    /// Sweeps the weight along until it has drained. `None` if that looks slower than factoring.
    pub fn follow(&self, mut waiting: Vec<f64>, operations: &mut u64) -> Result<Option<Vec<f64>>> {
        let size = self.size();
        let most_sweeps = (200 + self.len() as u64 / 4).min(EXACT_OPERATIONS / size);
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
                return Ok(Some(visits));
            }
            // Once the rate of draining shows, it says how many more sweeps there would be.
            if sweep.is_power_of_two() {
                let left: f64 = waiting.iter().sum();
                let needed =
                    (sweep / 2) as f64 * DRAINED.ln() / (left / last_left).ln().min(-f64::EPSILON);
                if sweep >= 128 && left > DRAINED && needed > most_sweeps.min(LONG_DRAIN) as f64 {
                    break;
                }
                last_left = left;
            }
        }
        Ok(None)
    }
}

/// Whether no digit that matters can have been lost to underflow or overflow.
pub fn are_sound(visits: &[f64]) -> bool {
    let most = visits.iter().fold(1.0, |most, visits| visits.max(most));
    let least = LEAST_VISITS.max(most * f64::MIN_POSITIVE / 1e-13);
    visits.iter().all(|visits| (least..f64::INFINITY).contains(visits))
}
