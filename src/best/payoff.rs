//! Payoffs as numbers in lanes, and back.

use foldhash::HashMap;

use super::graph::NO_REWARD;
use crate::diagnostic::{Diagnostic, Result};
use crate::solve::{Id, Stretches};
use crate::value::Value;

/// What every payoff of a game looks like.
#[derive(Default)]
pub enum Shape {
    #[default]
    Single,
    Array(usize),
    Dictionary(Vec<Value>),
}

/// The rewards of a graph, by their numbers.
#[derive(Default)]
pub struct Payoffs {
    /// For each but [`NO_REWARD`], where it comes from.
    sources: Vec<Source>,
    ends: HashMap<Id, u32>,
    ways: Vec<u32>,
    checked: usize,
    /// The first payoff that was met, and its shape.
    first: Option<(Value, Shape)>,
}

#[derive(Clone, Copy)]
enum Source {
    End(Id),
    Way(u32),
}

impl Payoffs {
    pub fn at_the_end(&mut self, payoff: Id) -> u32 {
        *self.ends.entry(payoff).or_insert_with(|| {
            self.sources.push(Source::End(payoff));
            self.sources.len() as u32
        })
    }

    #[inline]
    pub fn on_the_way(&mut self, rewards: u32) -> u32 {
        while self.ways.len() < rewards as usize {
            self.sources.push(Source::Way(self.ways.len() as u32 + 1));
            self.ways.push(self.sources.len() as u32);
        }
        rewards.checked_sub(1).map_or(NO_REWARD, |at| self.ways[at as usize])
    }

    /// Refuses a bad payoff as soon as it is met.
    pub fn check(&mut self, game: &Stretches) -> Result<()> {
        for source in &self.sources[std::mem::replace(&mut self.checked, self.sources.len())..] {
            let Source::End(id) = source else { continue };
            let payoff = game.value(*id);
            let shape = Shape::of(&payoff)?;
            let (first, known) = self.first.get_or_insert((payoff.clone(), shape));
            if known.numbers(&payoff).is_none() {
                let [a, b] = [first, &payoff].map(|it| it.brief());
                return Err(Diagnostic::error(format!(
                    "the payoffs differ in shape: one game gives {a} and another {b}"
                ))
                .hint("every way that the game can end needs a number for each player"));
            }
        }
        Ok(())
    }

    /// The shape, and a number for each of its lanes for each reward.
    pub fn in_lanes(self, game: &Stretches) -> Result<(Shape, Vec<f64>)> {
        let Some((_, shape)) = self.first else {
            let refusal = if game.places()[0].is_some() {
                super::refusal::impossible
            } else {
                super::refusal::never_ends
            };
            return Err(game.places().into_iter().flatten().fold(refusal(), Diagnostic::at));
        };
        let mut lanes = vec![0.0; shape.width()];
        for source in self.sources {
            let start = lanes.len();
            match source {
                Source::End(id) => lanes.extend(shape.numbers(&game.value(id)).unwrap_or_default()),
                Source::Way(number) => {
                    lanes.resize(start + shape.width(), 0.0);
                    for (entry, amount) in &game.rewards[number as usize] {
                        let is_paid = |lane: &usize| {
                            entry.as_ref().is_none_or(|it| shape.lane(it) == Some(*lane))
                        };
                        (0..shape.width())
                            .filter(is_paid)
                            .for_each(|lane| lanes[start + lane] += amount);
                    }
                }
            }
        }
        Ok((shape, lanes))
    }
}

fn number(value: &Value) -> Option<f64> {
    value.to_f64().filter(|x| x.is_finite())
}

impl Shape {
    fn of(payoff: &Value) -> Result<Self> {
        let shape = match payoff {
            Value::Array(items) => Self::Array(items.len()),
            Value::Dict(entries) => Self::Dictionary(entries.keys().cloned().collect()),
            _ => Self::Single,
        };
        if shape.width() > 0 && shape.numbers(payoff).is_some() {
            return Ok(shape);
        }
        let error = payoff.mismatch("the payoff must be a number or a boolean that a float can hold, or an array or a dictionary with one for each player");
        Err(match payoff {
            Value::Null => {
                error.hint("end the game with what it is worth, as in `best({ game; score })`")
            }
            Value::Text(_) => error
                .hint(format!(
                    "say which result is wanted, as in `best(game = {})`",
                    payoff.brief()
                ))
                .or_template(format!(
                    "say which result is wanted, as in `best($that = {})`",
                    payoff.brief()
                )),
            _ => error,
        })
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Single => 1,
            Self::Array(len) => *len,
            Self::Dictionary(keys) => keys.len(),
        }
    }

    /// `None` if the payoff has another shape.
    fn numbers(&self, payoff: &Value) -> Option<Vec<f64>> {
        match (self, payoff) {
            (Self::Single, _) => Some(vec![number(payoff)?]),
            (Self::Array(len), Value::Array(items)) if items.len() == *len => {
                items.iter().map(number).collect()
            }
            (Self::Dictionary(keys), Value::Dict(entries)) if entries.len() == keys.len() => {
                keys.iter().map(|key| number(entries.get(key)?)).collect()
            }
            _ => None,
        }
    }

    fn lane(&self, key: &Value) -> Option<usize> {
        match (self, key) {
            (Self::Array(len), Value::Int(at)) => usize::try_from(*at).ok().filter(|at| at < len),
            (Self::Dictionary(keys), _) => keys.iter().position(|other| other == key),
            _ => None,
        }
    }

    /// The lane of each of the open players.
    pub fn lanes_of(&self, players: &[&Value]) -> Result<Vec<u32>> {
        let lane = |player: &&Value| {
            match (self, players) {
            (Self::Single, [_]) => Ok(0),
            (Self::Single, _) => {
                let open = Value::array(players.iter().copied().cloned().collect())?.brief();
                Err(Diagnostic::error(format!("the payoff is one number, but the players {open} are all open"))
                    .tailored("give each their own, as in `best($that:game * [1, -1])`, or give the others strategies with `follow`"))
            }
            _ => self.lane(player).map(|lane| lane as u32).ok_or_else(|| {
                Diagnostic::error(format!("the payoff has nothing for player {}", player.brief()))
                    .hint("an array has a payoff for each player from 0, and a dictionary one under each player's name")
            }),
        }
        };
        players.iter().map(lane).collect()
    }

    pub fn fill(&self, lanes: &[f64]) -> Result<Value> {
        let mut numbers: Vec<Value> =
            lanes.iter().copied().map(Value::float).collect::<Result<_>>()?;
        match self {
            Self::Single => Ok(numbers.swap_remove(0)),
            Self::Array(_) => Value::array(numbers),
            Self::Dictionary(keys) => Value::dict(keys.iter().cloned().zip(numbers)),
        }
    }
}
