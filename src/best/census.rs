//! Showing that a game is too large, long before it has been explored.
//!
//! Random plays are run from states that are still to be explored. If they seldom meet, the game is
//! large: with `q1` decisions seen in one play and `q2` in two, at least `q1² / 2·q2` are unseen,
//! however uneven their odds (Chao's bound, by which ecologists count species).

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

use super::refusal;
use crate::diagnostic::Result;
use crate::guard;
use crate::limits::{BEST_DECISIONS, BEST_LENGTH};
use crate::solve::{Arrival, Id, Role, Stretches};
use crate::value::Value;

/// The count is judged after this many decisions, and each time that they have doubled.
const FIRST_SAMPLE: usize = 1 << 10;
const LARGEST_SAMPLE: usize = 1 << 17;

/// Plays that try hard not to end, and how often they may pick again at one decision.
const LONG_PLAYS: usize = 4;
const RETRIES_OF_LONG_PLAYS: usize = 64;
const RETRIES: usize = 2;

/// A play is given up after this many stretches without a decision.
const MOST_STRETCHES: usize = 1 << 10;

/// Plays meet often near the start and the end of a game, which would hide how wide its middle is.
/// So they are also counted in bands of depth, each this many times as deep as the last.
const BAND: usize = 4;

/// A site, and a state at it.
pub type Position = (usize, Vec<Id>);

/// Fails if the game is surely past a limit. `start` gives a position for a random number.
pub fn check(game: &mut Stretches, start: impl Fn(usize) -> Position) -> Result<()> {
    let mut player = Player { game, draws: 0, work: 0 };
    for _ in 0..LONG_PLAYS {
        let from = start(player.draw());
        if player.play(from, RETRIES_OF_LONG_PLAYS)?.len() > BEST_LENGTH {
            return Err(refusal::too_long());
        }
    }
    let (mut whole, mut bands) = (Tally::default(), Vec::<Tally>::new());
    let (mut sample, mut next_judgement) = (0, FIRST_SAMPLE);
    while sample < LARGEST_SAMPLE && player.work < 64 * next_judgement {
        let from = start(player.draw());
        for (depth, decision) in (1_usize..).zip(player.play(from, RETRIES)?) {
            let band = depth.ilog(BAND) as usize;
            bands.resize_with(bands.len().max(band + 1), Tally::default);
            bands[band].add(decision);
            whole.add(decision);
            sample += 1;
        }
        if sample < next_judgement {
            continue;
        }
        next_judgement = 2 * sample;
        let tallies = bands.iter().chain([&whole]).filter(|it| it.times.len() >= sample / 8);
        let [least, most] = tallies
            .map(Tally::bound)
            .fold([0.0; 2], |a, b| [f64::max(a[0], b[0]), f64::max(a[1], b[1])]);
        if least > BEST_DECISIONS as f64 {
            return Err(refusal::too_many("states", BEST_DECISIONS)
                .note("this is a forecast, from how seldom random plays of it meet"));
        }
        if most < BEST_DECISIONS as f64 {
            break;
        }
    }
    Ok(())
}

#[derive(Default)]
struct Tally {
    /// The plays in which each decision was seen, up to three, by its fingerprint.
    times: HashMap<u64, u8>,
    /// The decisions that were seen so many times.
    counts: [usize; 4],
}

impl Tally {
    fn add(&mut self, decision: u64) {
        let times = self.times.entry(decision).or_default();
        self.counts[usize::from(*times)] -= usize::from(*times > 0);
        *times = (*times + 1).min(3);
        self.counts[usize::from(*times)] += 1;
    }

    /// The least and the most that Chao's bound may be, given the noise in the meetings. Two plays
    /// that meet tend to meet again, so that noise is wider than Poisson's.
    fn bound(&self) -> [f64; 2] {
        let [_, once, twice, _] = self.counts.map(|count| count as f64);
        let noise = 6.0 * twice.sqrt();
        [twice + noise + 16.0, (twice - noise / 2.0).max(0.0)]
            .map(|twice| self.times.len() as f64 + once * once / (2.0 * twice).max(1e-9))
    }
}

/// It picks evenly among options and outcomes, and draws nothing from the script's own stream.
struct Player<'a, 'b> {
    game: &'a mut Stretches<'b>,
    draws: u64,
    /// The stretches that it has played.
    work: usize,
}

impl Player<'_, '_> {
    fn draw(&mut self) -> usize {
        draw(&mut self.draws)
    }

    /// The fingerprints of the decisions of one play, until it ends or comes back to one.
    fn play(&mut self, from: Position, retries: usize) -> Result<Vec<u64>> {
        let fingerprint = |at: &Position| FixedState::default().hash_one(at);
        let (mut decisions, mut seen) = (Vec::new(), HashSet::default());
        let mut next = self.on_to_decision(from)?;
        while let Some(at) = next.take().filter(|_| decisions.len() <= BEST_LENGTH) {
            if !seen.insert(fingerprint(&at)) {
                break;
            }
            decisions.push(fingerprint(&at));
            for _ in 0..=retries {
                let picked = self.pick(&at);
                next = self.on_to_decision(picked)?.filter(|next| *next != at);
                if next.is_some() {
                    break;
                }
            }
        }
        Ok(decisions)
    }

    fn pick(&mut self, (site, state): &Position) -> Position {
        let Role::Decision([options, ..], sources) = &self.game.sites[*site].role else {
            unreachable!("only a decision has options")
        };
        let (options, sources) = (self.game.value(options.of(state)), sources.clone());
        let Value::Array(options) = options else { unreachable!("the options have been checked") };
        let option = options[self.draw() % options.len()].clone();
        let pick = self.game.intern(option);
        (site + 1, sources.iter().map(|source| source.map_or(pick, |at| state[at])).collect())
    }

    /// `None` if the game is sure to end first.
    fn on_to_decision(&mut self, mut at: Position) -> Result<Option<Position>> {
        let Self { game, draws, work } = self;
        for _ in 0..MOST_STRETCHES {
            *work += 1;
            guard::poll_every(*work)?;
            if matches!(game.sites[at.0].role, Role::Decision(..)) {
                return Ok(Some(at));
            }
            let (mut next, mut ways) = (None, 0);
            game.advance(at.0, &at.1, |arrival, _| {
                if let Arrival::At { site, state, .. } = arrival {
                    ways += 1;
                    if draw(draws).is_multiple_of(ways) {
                        next = Some((site, state.to_vec()));
                    }
                }
            })?;
            let Some(next) = next else { break };
            at = next;
        }
        Ok(None)
    }
}

fn draw(draws: &mut u64) -> usize {
    *draws += 1;
    FixedState::default().hash_one(*draws) as usize
}
