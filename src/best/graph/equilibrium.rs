//! An equilibrium of two players with a constant sum, by discounted counterfactual regret
//! minimisation (Brown and Sandholm). It runs until best replies show that the gap is small.

use super::components::Components;
use super::sequences::{EMPTY, SequenceForm, Side};
use super::solve::{Refusal, Solution, Stop};
use super::{END, Graph};
use crate::guard;
use crate::limits::{BEST_GAP, EXACT_OPERATIONS};

/// A small game goes on to this share of the range of payoffs, while that takes little work.
const FINE_GAP: f64 = 1e-9;
const LITTLE_WORK: u64 = 30_000_000;

/// Options that are played less than one of these shares are dropped, if that leaves the gap small.
const TRACES: [f64; 4] = [1e-2, 1e-3, 1e-4, 1e-6];

/// Shares are made the simplest fractions within one of these distances, if that loses nothing.
const LEEWAYS: [f64; 3] = [1e-2, 1e-3, 1e-4];

const ROUNDING: f64 = 1e-14;

/// A share for each sequence of each player.
type Profile = [Vec<f64>; 2];

struct Game<'a> {
    sides: &'a [Side; 2],
    /// What the first player gains from each pair of sequences, and the second loses.
    matrix: Vec<([u32; 2], f64)>,
}

pub fn solve(
    graph: &Graph,
    components: &Components,
    pair: [usize; 2],
    progress: &mut dyn FnMut(),
) -> Result<Solution, Stop> {
    let form = SequenceForm::of(graph, pair, progress)?;
    let matrix =
        form.payoffs.iter().map(|(sequences, lanes)| (*sequences, lanes[pair[0]])).collect();
    let game = Game { sides: &form.sides, matrix };
    let range = range(graph, components, pair[0]);
    let profile = game.converge(range, progress)?;
    let gap = game
        .gains(&profile)
        .into_iter()
        .filter(|gain| *gain > ROUNDING * range)
        .fold(0.0, f64::max);

    let plans = game.plans(&profile);
    let mut solution = Solution::new(graph, vec![0.0; graph.lanes], gap);
    for ([a, b], lanes) in &form.payoffs {
        let chance = plans[0][*a as usize] * plans[1][*b as usize];
        solution.value.iter_mut().zip(lanes).for_each(|(sum, reward)| *sum += chance * reward);
    }
    for (mover, side) in form.sides.iter().enumerate() {
        let other = &plans[1 - mover];
        side.gather(&mut game.worths(mover, other), |fork, worths| {
            let shares = &profile[mover][fork.options.clone()];
            let played: Vec<_> =
                (0..).zip(shares.iter().copied()).filter(|it| it.1 > 0.0).collect();
            let reach: f64 = fork.ways.iter().map(|(way, chance)| other[*way] * chance).sum();
            if let [(pick, _)] = played[..] {
                let others = (0..).zip(worths).filter(|(option, _)| *option != pick);
                let loss =
                    others.map(|(_, it)| worths[pick as usize] - it).fold(f64::MAX, f64::min);
                solution.picks[fork.view] = pick;
                solution.margins[fork.view] = if reach > 0.0 { loss.max(0.0) / reach } else { 0.0 };
            } else {
                solution.mixes.insert(fork.view, played);
            }
            dot(shares, worths)
        });
    }
    Ok(solution)
}

/// The largest payoff less the smallest. It may fall short where chance alone goes round a cycle.
fn range(graph: &Graph, components: &Components, lane: usize) -> f64 {
    let mut bounds = vec![(f64::INFINITY, f64::NEG_INFINITY); graph.len()];
    bounds[END as usize] = (0.0, 0.0);
    for members in components.iter() {
        for &node in members.iter().chain(members) {
            for edge in graph.edges(node) {
                let (reward, next) = (graph.reward(edge)[lane], bounds[edge.to as usize]);
                let (least, most) = &mut bounds[node as usize];
                (*least, *most) = (least.min(reward + next.0), most.max(reward + next.1));
            }
        }
    }
    (bounds[graph.start as usize].1 - bounds[graph.start as usize].0).max(0.0)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Sets the shares at each fork in proportion to the weights above 0, where there are any.
fn normalise(side: &Side, weights: &[f64], strategy: &mut [f64]) {
    for fork in &side.forks {
        let total: f64 = weights[fork.options.clone()].iter().map(|it| it.max(0.0)).sum();
        if total > 0.0 {
            fork.options.clone().for_each(|it| strategy[it] = weights[it].max(0.0) / total);
        }
    }
}

impl Game<'_> {
    fn filled(&self, each: f64) -> Profile {
        self.sides.each_ref().map(|side| vec![each; side.moves.len()])
    }

    fn plans(&self, profile: &Profile) -> Profile {
        let mut plans = self.filled(0.0);
        (0..2).for_each(|mover| self.sides[mover].realise(&profile[mover], &mut plans[mover]));
        plans
    }

    /// What each sequence of `mover` pays at once, against the other's plan.
    fn worths(&self, mover: usize, other: &[f64]) -> Vec<f64> {
        let mut worths = vec![0.0; self.sides[mover].moves.len()];
        let sign = if mover == 0 { 1.0 } else { -1.0 };
        for (sequences, payoff) in &self.matrix {
            worths[sequences[mover] as usize] +=
                sign * payoff * other[sequences[1 - mover] as usize];
        }
        worths
    }

    /// What each gains by a best reply.
    fn gains(&self, profile: &Profile) -> [f64; 2] {
        let plans = self.plans(profile);
        [0, 1].map(|mover| {
            let mut worths = self.worths(mover, &plans[1 - mover]);
            let held = dot(&worths, &plans[mover]);
            let most = |_: &_, options: &[f64]| options.iter().copied().fold(f64::MIN, f64::max);
            self.sides[mover].gather(&mut worths, most);
            (worths[EMPTY] - held).max(0.0)
        })
    }

    /// The two gains together. Each player's strategy adds its own part, whatever the other's is.
    fn exploitability(&self, profile: &Profile) -> f64 {
        self.gains(profile).iter().sum()
    }

    fn converge(&self, range: f64, progress: &mut dyn FnMut()) -> Result<Profile, Stop> {
        let (mut current, mut regrets, mut totals) =
            (self.filled(0.0), self.filled(0.0), self.filled(0.0));
        (0..2).for_each(|it| normalise(&self.sides[it], &self.filled(1.0)[it], &mut current[it]));
        let mut plans = self.plans(&current);
        let round_work =
            (1000 + 2 * self.matrix.len() + 8 * (plans[0].len() + plans[1].len())) as u64;
        let mut next_check = 1;
        for round in 1..(EXACT_OPERATIONS * 10 / round_work).max(1000) {
            let t = round as f64;
            let kept = t * t.sqrt() / (t * t.sqrt() + 1.0);
            for (mover, side) in self.sides.iter().enumerate() {
                let (strategy, regrets) = (&mut current[mover], &mut regrets[mover]);
                side.gather(&mut self.worths(mover, &plans[1 - mover]), |fork, worths| {
                    let mean = dot(&strategy[fork.options.clone()], worths);
                    for (regret, worth) in regrets[fork.options.clone()].iter_mut().zip(worths) {
                        let sum = *regret + worth - mean;
                        // Halving would soon leave the normal floats, and the others are slow.
                        *regret = if sum.abs() < 1e-200 {
                            0.0
                        } else {
                            sum * if sum > 0.0 { kept } else { 0.5 }
                        };
                    }
                    mean
                });
                normalise(side, regrets, strategy);
                side.realise(strategy, &mut plans[mover]);
                totals[mover]
                    .iter_mut()
                    .zip(&plans[mover])
                    .for_each(|(sum, it)| *sum += t * t * it);
            }
            guard::poll()?;
            if round < next_check {
                continue;
            }
            next_check = round + 10 + round / 20;
            progress();
            let mut average = current.clone();
            (0..2).for_each(|it| normalise(&self.sides[it], &totals[it], &mut average[it]));
            let wanted =
                range * if round * round_work < LITTLE_WORK { FINE_GAP } else { BEST_GAP / 2.0 };
            if self.exploitability(&average) <= wanted {
                return Ok(self.polished(average, &current, range));
            }
        }
        Err(Refusal::TooMuchWork.into())
    }

    /// Makes each strategy as plain as it can be without its becoming much easier to beat.
    fn polished(&self, mut profile: Profile, current: &Profile, range: f64) -> Profile {
        for (mover, side) in self.sides.iter().enumerate() {
            let traces =
                TRACES.map(|trace| without_traces(side, &profile[mover], &current[mover], trace));
            self.take_first(&mut profile, mover, traces, (1.4, FINE_GAP * range));
            let simple = LEEWAYS
                .map(|leeway| profile[mover].iter().map(|it| simplest(*it, leeway)).collect());
            self.take_first(&mut profile, mover, simple, (1.0, ROUNDING * range));
        }
        profile
    }

    /// Gives `mover` the first of `weights` that keeps the exploitability within a factor and a slack.
    fn take_first(
        &self,
        profile: &mut Profile,
        mover: usize,
        weights: impl IntoIterator<Item = Vec<f64>>,
        (factor, slack): (f64, f64),
    ) {
        let most = factor * self.exploitability(profile) + slack;
        for weights in weights {
            let mut tried = profile.clone();
            normalise(&self.sides[mover], &weights, &mut tried[mover]);
            if self.exploitability(&tried) <= most {
                return *profile = tried;
            }
        }
    }
}

/// An average remembers the first rounds, as traces of options that are never right. At the views
/// that only those lead to, the `current` round knows best.
fn without_traces(side: &Side, average: &[f64], current: &[f64], trace: f64) -> Vec<f64> {
    let (mut is_played, mut weights) = (vec![true; average.len()], average.to_vec());
    for fork in &side.forks {
        for it in fork.options.clone() {
            let share = if is_played[fork.parent] { average[it] } else { current[it] };
            weights[it] = if share < trace { 0.0 } else { share };
            is_played[it] = is_played[fork.parent] && share >= trace;
        }
    }
    weights
}

fn simplest(share: f64, leeway: f64) -> f64 {
    let mut nearest = (1..=100).map(f64::from).map(|parts| (share * parts).round() / parts);
    nearest.find(|near| (near - share).abs() < leeway).unwrap_or(share)
}
