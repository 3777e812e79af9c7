//! `by_turn`: a `summary` of each turn of many games, which need not be equally long.

use super::Outcomes;
use super::outcomes::Counts;
use super::summary::describe;
use crate::builtins::declare::Callback;
use crate::builtins::{Args, Fold};
use crate::diagnostic::Result;
use crate::guard;
use crate::host::Host;
use crate::value::{Dict, Entries, Value};

const NAME: &str = "by_turn";

pub fn by_turn(host: &mut dyn Host, args: Args) -> Result<Value> {
    let mut turns = Turns::default();
    for history in args.array(0)?.iter() {
        let after_end = match args.get(1) {
            Some(function @ Value::Function(_)) => {
                steps(history)?;
                host.call(function, &mut [history.clone()])?
            }
            other => other.cloned().unwrap_or_default(),
        };
        turns.add(history, &after_end, 1)?;
    }
    turns.rows()
}

pub fn fold(rest: &[Value]) -> Option<Box<dyn Fold>> {
    let after_end = rest.first().cloned().unwrap_or_default();
    Some(fold_calling(Box::new(move |_| Ok(after_end.clone()))))
}

pub fn fold_calling(after_end: Callback) -> Box<dyn Fold> {
    Box::new(TurnFold { turns: Turns::default(), after_end })
}

struct TurnFold {
    turns: Turns,
    after_end: Callback,
}

impl Fold for TurnFold {
    fn add(&mut self, history: &Value, times: u64) -> Result<()> {
        steps(history)?;
        let after_end = (self.after_end)(history.clone())?;
        self.turns.add(history, &after_end, times)
    }

    fn finish(self: Box<Self>) -> Result<Value> {
        self.turns.rows()
    }
}

/// Tallies by position, so that memory grows with the different values and not with the games.
#[derive(Default)]
struct Turns {
    playing: Vec<Counts>,
    /// What the games of each length count as once they have ended.
    ended: Vec<Counts>,
}

impl Turns {
    /// A null stands for nothing, in a history and after its end.
    fn add(&mut self, history: &Value, after_end: &Value, times: u64) -> Result<()> {
        let steps = steps(history)?;
        if self.ended.len() <= steps.len() {
            guard::reserve(2 * (steps.len() - self.playing.len()) * size_of::<Counts>())?;
            self.playing.resize_with(steps.len(), Counts::default);
            self.ended.resize_with(steps.len() + 1, Counts::default);
        }
        for (at, (counts, step)) in self.playing.iter_mut().zip(steps).enumerate() {
            guard::poll_every(at)?;
            if !step.is_null() {
                counts.add(step, times);
            }
        }
        if !after_end.is_null() {
            self.ended[steps.len()].add(after_end, times);
        }
        guard::poll()
    }

    fn rows(self) -> Result<Value> {
        let (mut rows, mut over) = (Vec::new(), Counts::default());
        for (at, (mut counts, ended)) in self.playing.into_iter().zip(self.ended).enumerate() {
            guard::poll()?;
            over.add_all(&ended);
            counts.add_all(&over);
            let counts = counts.into_distribution()?;
            if counts.is_empty() {
                continue;
            }
            let mut row = Entries::default();
            row.insert(Value::text("turn")?, (at + 1).into());
            // As in a sweep, a dictionary gives the row its columns, and anything else is `result`.
            match describe(NAME, Outcomes::of_dict(NAME, &counts)?, &mut |_| {})? {
                Value::Dict(columns)
                    if columns.distribution().is_none() && columns.field("turn").is_none() =>
                {
                    row.extend(columns.into_entries());
                }
                result => drop(row.insert(Value::text("result")?, result)),
            }
            rows.push(Value::Dict(Dict::new(row)?.with_settings(1)));
        }
        Value::array(rows)
    }
}

fn steps(history: &Value) -> Result<&[Value]> {
    match history {
        Value::Array(steps) => Ok(steps),
        _ => Err(history
            .mismatch("`by_turn` needs an array for each game, with an element for each turn")
            .hint("let the game end with its history, as in `by_turn(simulate(1000, { play; leads }))`")),
    }
}
