//! The game in progress as an ordinary value, so that snapshots, studies and threads copy it like
//! any global. Scripts never see it: it is the options as given, and a flat array of numbers.

use super::rules::{Card, Game, Lot, Phase, Round, Seat};
use super::settings::Settings;
use super::values::numbers;
use crate::diagnostic::Result;
use crate::value::Value;

const PHASES: [Phase; 3] = [Phase::Analysis, Phase::Trade, Phase::Over];

pub fn save(settings: &Settings, game: &Game) -> Result<Value> {
    let round = &game.round;
    let mut out = vec![round.phase as i64];
    out.extend([game.round_number, game.ticks, round.ticks, round.trades].map(|n| n as i64));
    out.extend(round.last_traders.unwrap_or_default().map(|seat| seat as i64));
    for (seat, &score) in round.seats().iter().zip(game.scores()) {
        out.extend([score, seat.won.into()]);
        out.extend(Card::all().map(|card| i64::from(seat.hand.count(card))));
        for lot in [seat.keepers, seat.offer, seat.received] {
            out.extend([lot.card.index() as i64, lot.count.into()]);
        }
    }
    Value::array(vec![settings.given.clone().map_or(Value::Null, Value::Dict), numbers(&out)?])
}

/// `None` if no game has been saved.
pub fn restore(saved: &Value) -> Result<Option<(Settings, Game)>> {
    let Value::Array(parts) = saved else { return Ok(None) };
    let [given, Value::Array(numbers)] = &parts[..] else { return Ok(None) };
    let settings = match given {
        Value::Dict(given) => Settings::read(given)?,
        _ => Settings::default(),
    };
    let mut numbers = numbers.iter().filter_map(Value::to_i64);
    let mut next = || numbers.next().expect("`save` wrote every number");

    let phase = PHASES[next() as usize];
    let [round_number, game_ticks, ticks, trades] = std::array::from_fn(|_| next() as u64);
    let last_traders = Some(std::array::from_fn(|_| next() as usize)).filter(|_| trades > 0);
    let players = settings.options.players;
    let mut game = Game {
        options: settings.options.clone(),
        round: Round { players, phase, ticks, trades, last_traders, ..Round::default() },
        round_number,
        totals: Default::default(),
        ticks: game_ticks,
    };
    for number in 0..players {
        game.totals[number] = next();
        let won = next() != 0;
        let hand = Card::all().map(|card| Lot { card, count: next() as u8 }).collect();
        let [keepers, offer, received] = std::array::from_fn(|_| Lot {
            card: Card::all().nth(next() as usize).unwrap_or_default(),
            count: next() as u8,
        });
        game.round.places[number] = Seat { hand, keepers, offer, received, won };
    }
    Ok(Some((settings, game)))
}
