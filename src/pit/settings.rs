//! Reading the dictionary of options that `setup`, `round` and `game` take.

use std::ops::RangeInclusive;

use super::rules::{Card, MOST_PLAYERS, Options, PLAYERS, Prices, Rules, Strategy};
use crate::builtins::Args;
use crate::diagnostic::{Diagnostic, Result, bail, nearest};
use crate::limits::PIT_PRICE;
use crate::value::{Dict, Value};

const KEYS: [&str; 7] =
    ["players", "bull_bear", "prices", "rules", "target", "strategies", "max_ticks"];

#[derive(Default)]
pub struct Settings {
    pub options: Options,
    /// For each seat whose strategy is [`Strategy::Own`], the user's function.
    pub functions: [Value; MOST_PLAYERS],
    /// What these were read from.
    pub given: Option<Dict>,
}

impl Settings {
    pub fn from_args(args: &Args) -> Result<Self> {
        if args.is_empty() { Ok(Self::default()) } else { Self::read(args.dict(0)?) }
    }

    pub fn read(given: &Dict) -> Result<Self> {
        let mut settings = Self { given: Some(given.clone()), ..Self::default() };
        let options = &mut settings.options;
        for (key, value) in given.iter() {
            match key.as_str() {
                Some("players") => {
                    let range = *PLAYERS.start() as i64..=*PLAYERS.end() as i64;
                    options.players = whole("`players`", value, range)? as usize;
                }
                Some("bull_bear") => {
                    let not_boolean = || value.mismatch("`bull_bear` must be true or false");
                    options.bull_bear = value.as_bool().ok_or_else(not_boolean)?;
                }
                Some("prices") => options.prices = read_prices(value)?,
                Some("rules") => options.rules = read_rules(value)?,
                Some("target") => options.target = whole("`target`", value, 1..=i64::MAX)?,
                Some("max_ticks") => {
                    options.max_ticks = whole("`max_ticks`", value, 1..=i64::MAX)? as u64;
                }
                // These wait until the number of players is known.
                Some("strategies") => {}
                _ => return Err(unknown("option", key, &KEYS)),
            }
        }
        if let Some(strategies) = given.field("strategies") {
            settings.assign_all(strategies)?;
        }
        Ok(settings)
    }

    fn assign_all(&mut self, strategies: &Value) -> Result<()> {
        let players = self.options.players;
        match strategies {
            Value::Array(by_seat) if by_seat.len() != players => {
                bail!("`strategies` lists {}, but there are {players} players", by_seat.len();
                    r#"to set only some seats, use a dictionary: `{{0: "smart"}}`"#)
            }
            Value::Array(by_seat) => {
                by_seat.iter().enumerate().try_for_each(|(seat, value)| self.assign(seat, value))
            }
            Value::Dict(by_seat) => by_seat.iter().try_for_each(|(seat, value)| {
                let seat = whole("a seat in `strategies`", seat, 0..=players as i64 - 1)?;
                self.assign(seat as usize, value)
            }),
            for_all => (0..players).try_for_each(|seat| self.assign(seat, for_all)),
        }
    }

    fn assign(&mut self, seat: usize, value: &Value) -> Result<()> {
        self.options.strategies[seat] = match value {
            Value::Function(_) => {
                self.functions[seat] = value.clone();
                Strategy::Own
            }
            Value::Text(name) => {
                match Strategy::NAMED.iter().find(|(known, _)| *known == &**name) {
                    Some(&(_, strategy)) => strategy,
                    None => {
                        return Err(unknown(
                            "strategy",
                            value,
                            &Strategy::NAMED.map(|(name, _)| name),
                        ));
                    }
                }
            }
            _ => {
                return Err(value
                    .mismatch("a strategy must be a name or a function")
                    .hint(r#"for example `"smart"`, or `view -> …` giving the cards to offer"#));
            }
        };
        Ok(())
    }
}

fn read_rules(value: &Value) -> Result<Rules> {
    match value.as_str() {
        Some("model") => Ok(Rules::Model),
        Some("table") => Ok(Rules::Table),
        _ => Err(value.mismatch(r#"`rules` must be "model" or "table""#)),
    }
}

/// A dictionary changes the model's prices, and need not name every commodity.
fn read_prices(value: &Value) -> Result<Prices> {
    match (value, value.as_str()) {
        (_, Some("model")) => Ok(Prices::MODEL),
        (_, Some("cards")) => Ok(Prices::CARDS),
        (Value::Dict(changes), _) => {
            let mut prices = Prices::MODEL;
            for (name, price) in changes.iter() {
                let card = name.as_str().and_then(Card::named).filter(|card| card.is_commodity());
                let card = card
                    .ok_or_else(|| unknown("commodity", name, &Card::NAMES[..Card::COMMODITIES]))?;
                prices.0[card.index()] = whole("each of `prices`", price, 0..=PIT_PRICE)?;
            }
            Ok(prices)
        }
        _ => Err(value
            .mismatch(r#"`prices` must be "model", "cards" or a dictionary"#)
            .hint("for example `{wheat: 120, flax: 40}`")),
    }
}

fn whole(what: &str, value: &Value, range: RangeInclusive<i64>) -> Result<i64> {
    match value {
        Value::Int(n) if range.contains(n) => Ok(*n),
        _ => {
            let (least, most) = range.into_inner();
            let end = match value {
                Value::Big(_) => format!("to {most}"),
                _ if most == i64::MAX => "up".to_owned(),
                _ => format!("to {most}"),
            };
            Err(value.mismatch(format_args!("{what} must be a whole number from {least} {end}")))
        }
    }
}

#[cold]
fn unknown(what: &str, name: &Value, known: &[&str]) -> Diagnostic {
    let error = Diagnostic::error(format!("Pit has no {what} {}", name.brief()));
    match name.as_str().and_then(|name| nearest(name, known.iter().copied())) {
        Some(meant) => error.hint(format!("did you mean `{meant}`?")),
        None => error.hint(format!("choose from {}", known.join(", "))),
    }
}
