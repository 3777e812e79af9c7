//! An iterative method, for a component that drains too slowly to follow and fills in too much to
//! factor, with a checked bound on the error of every state.
//!
//! The visits x solve xA = b, where b enters and xA is what leaves each state less what the others
//! send it. BiCGSTAB, preconditioned by symmetric Gauss–Seidel, gives corrections to an x that is
//! kept in twice the precision of a float. The inverse of A has no negative entry. So given any u
//! with uA ≥ w / 2, a residual within εw means that x is within 2εu. Here w is the flow out of each
//! state, and the check trusts nothing but residuals.

use super::fronts::add_multiple;
use super::sparse::Floats;
use crate::diagnostic::Result;
use crate::guard;

/// The share of its visits by which any state may be wrong.
const TOLERANCE: f64 = 1e-14;

/// The share of a state's flow that rounding may hide from its residual.
const UNSEEN: f64 = 1e-29;

const MOST_CORRECTIONS: usize = 8;

/// The visits to each state, or `None` if they could not be proved before `steps` ran out.
pub fn solve(floats: &Floats, entering: &[f64], steps: &mut u64) -> Result<Option<Vec<f64>>> {
    let mut solver = Solver { floats, steps };
    let flows = |x: &[Double]| -> Vec<f64> {
        x.iter().zip(floats.leaving()).map(|(visits, leaving)| visits.high * leaving).collect()
    };
    let (mut x, mut u) = (vec![Double::ZERO; floats.len()], vec![Double::ZERO; floats.len()]);
    if !solver.refine(&mut x, entering, 1e-9, |x, residual| share(residual, &flows(x)) < 1e-3)? {
        return Ok(None);
    }
    let w = flows(&x);
    if !solver.refine(&mut u, &w, 1e-3, |_, residual| share(residual, &w) < 0.49)? {
        return Ok(None);
    }
    let is_proved = solver.refine(&mut x, entering, 1e-9, |x, residual| {
        let epsilon = share(residual, &w) + UNSEEN;
        x.iter().zip(&u).all(|(x, u)| 2.0 * epsilon * u.high <= TOLERANCE * x.high)
    })?;
    Ok(is_proved.then(|| x.iter().map(|visits| visits.high).collect()))
}

/// The largest ratio of a part's size to its whole. It is infinite unless each whole is positive.
fn share(parts: &[f64], wholes: &[f64]) -> f64 {
    let ratio = |(part, whole): (&f64, &f64)| match part.abs() / whole {
        ratio if *whole > 0.0 && ratio.is_finite() => ratio,
        _ => f64::INFINITY,
    };
    parts.iter().zip(wholes).map(ratio).fold(0.0, f64::max)
}

struct Solver<'a> {
    floats: &'a Floats,
    steps: &'a mut u64,
}

impl Solver<'_> {
    /// Corrects `x` until it and its residual are `good`. Each correction shrinks that by `gain`.
    fn refine(
        &mut self,
        x: &mut [Double],
        entering: &[f64],
        gain: f64,
        good: impl Fn(&[Double], &[f64]) -> bool,
    ) -> Result<bool> {
        for _ in 0..MOST_CORRECTIONS {
            let residual = self.residual(x, entering)?;
            if good(x, &residual) {
                return Ok(true);
            }
            let Some(correction) = self.bicgstab(residual, gain)? else { break };
            x.iter_mut().zip(correction).for_each(|(visits, more)| visits.add(more));
        }
        Ok(false)
    }

    /// What enters each state less what leaves it.
    fn residual(&self, x: &[Double], entering: &[f64]) -> Result<Vec<f64>> {
        let mut sums: Vec<Double> =
            entering.iter().map(|it| Double { high: *it, low: 0.0 }).collect();
        for (state, visits) in x.iter().enumerate() {
            guard::poll_every(state)?;
            sums[state].add_product(*visits, -self.floats.leak(state));
            for (to, weight) in self.floats.moves(state) {
                sums[state].add_product(*visits, -weight);
                sums[*to as usize].add_product(*visits, *weight);
            }
        }
        Ok(sums.into_iter().map(|sum| sum.high).collect())
    }

    /// Van der Vorst's method. If it breaks down it gives what it has, for a fresh start.
    fn bicgstab(&mut self, mut residual: Vec<f64>, gain: f64) -> Result<Option<Vec<f64>>> {
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let goal = gain * gain * dot(&residual, &residual);
        // Any vector will do that has no pattern in common with the chain.
        let scattered = |at: usize| ((at as f64).powi(2) * 1e-3 * std::f64::consts::E).fract();
        let shadow: Vec<f64> = (0..residual.len()).map(|at| scattered(at + 1)).collect();
        let [mut x, mut step, mut along, mut across] = [(); 4].map(|()| vec![0.0; residual.len()]);
        let (mut direction, mut rho) = (residual.clone(), dot(&shadow, &residual));
        while dot(&residual, &residual) > goal {
            guard::poll()?;
            let Some(left) = self.steps.checked_sub(1) else { return Ok(None) };
            *self.steps = left;
            self.precondition(&direction, &mut step, &mut along);
            let alpha = rho / dot(&shadow, &along);
            if !alpha.is_normal() {
                break;
            }
            add_multiple(&mut x, alpha, &step);
            add_multiple(&mut residual, -alpha, &along);
            self.precondition(&residual, &mut step, &mut across);
            let omega = dot(&across, &residual) / dot(&across, &across);
            if !omega.is_normal() {
                break;
            }
            add_multiple(&mut x, omega, &step);
            add_multiple(&mut residual, -omega, &across);
            let last_rho = std::mem::replace(&mut rho, dot(&shadow, &residual));
            let beta = rho / last_rho * alpha / omega;
            for ((direction, residual), along) in direction.iter_mut().zip(&residual).zip(&along) {
                *direction = residual + beta * (*direction - omega * along);
            }
        }
        Ok(Some(x))
    }

    /// Sweeps `weights` forth and back, for rough `visits`, whose product with A is `image`.
    fn precondition(&self, weights: &[f64], visits: &mut [f64], image: &mut [f64]) {
        let (floats, leaving) = (self.floats, self.floats.leaving());
        let send = |sums: &mut [f64], moves: &[(u32, f64)], times: f64| {
            moves.iter().for_each(|(to, weight)| sums[*to as usize] += times * weight);
        };
        visits.copy_from_slice(weights);
        for state in 0..floats.len() {
            send(visits, floats.split_moves(state).1, visits[state] / leaving[state]);
        }
        image.fill(0.0);
        for state in (0..floats.len()).rev() {
            image[state] += visits[state];
            visits[state] /= leaving[state];
            send(visits, floats.split_moves(state).0, visits[state]);
            send(image, floats.moves(state), -visits[state]);
        }
    }
}

/// A double-double: a float, and what rounding it lost.
#[derive(Clone, Copy)]
struct Double {
    high: f64,
    low: f64,
}

impl Double {
    const ZERO: Self = Self { high: 0.0, low: 0.0 };

    /// Knuth's sum of two floats, which loses nothing.
    fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let part = high - a;
        Self { high, low: (a - (high - part)) + (b - part) }
    }

    fn add(&mut self, term: f64) {
        let sum = Self::sum(self.high, term);
        *self = Self::sum(sum.high, sum.low + self.low);
    }

    fn add_product(&mut self, a: Self, b: f64) {
        let rounded = a.high * b;
        self.add(rounded);
        self.add(a.high.mul_add(b, -rounded) + a.low * b);
    }
}
