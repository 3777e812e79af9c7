//! A game as the values that scripts read: `state`, and the results of `round` and `game`.

use super::rules::{Card, Game, Lot, Seat};
use crate::diagnostic::Result;
use crate::sorted::CompactSort;
use crate::value::Value;

pub fn state(game: &Game) -> Result<Value> {
    let by_seat = |part: fn(&Seat) -> Result<Value>| array(game.round.seats().iter().map(part));
    Value::record([
        ("hands", by_seat(|seat| sorted_cards(seat.hand.lots().flat_map(Lot::cards)))?),
        ("keepers", by_seat(|seat| sorted_cards(seat.keepers.cards()))?),
        ("offers", by_seat(|seat| sorted_cards(seat.offer.cards()))?),
        ("last_trade", last_trade(game)?),
        ("scores", numbers(game.scores())?),
        ("round", game.round_number.into()),
        ("ticks", game.round.ticks.into()),
        ("winners", winners(game)?),
    ])
}

pub fn round_result(game: &Game) -> Result<Value> {
    Value::record([
        ("ticks", game.round.ticks.into()),
        ("trades", game.round.trades.into()),
        ("winners", winners(game)?),
        ("scores", numbers(game.scores())?),
    ])
}

pub fn game_result(game: &Game, winner: usize) -> Result<Value> {
    Value::record([
        ("winner", winner.into()),
        ("score", game.scores()[winner].into()),
        ("scores", numbers(game.scores())?),
        ("rounds", game.round_number.into()),
        ("ticks", game.ticks.into()),
    ])
}

pub fn numbers<N: Copy + Into<i64>>(numbers: &[N]) -> Result<Value> {
    Value::array(numbers.iter().map(|&n| Value::Int(n.into())).collect())
}

fn winners(game: &Game) -> Result<Value> {
    array(game.winners().map(|(seat, corner)| {
        Value::record([
            ("seat", seat.into()),
            ("commodity", Value::text(corner.commodity.name())?),
            ("kind", Value::text(corner.kind.name())?),
        ])
    }))
}

fn last_trade(game: &Game) -> Result<Value> {
    let Some(sides) = game.round.last_trade() else { return Ok(Value::Null) };
    Value::record([
        ("seats", array(sides.iter().map(|&(seat, _)| Ok(seat.into())))?),
        ("cards", array(sides.iter().map(|(_, given)| sorted_cards(given.cards())))?),
    ])
}

/// In the order that `sort` gives.
fn sorted_cards(cards: impl Iterator<Item = Card>) -> Result<Value> {
    let mut names: Vec<_> = cards.map(Card::name).collect();
    names.sort_compact();
    array(names.into_iter().map(Value::text))
}

fn array(items: impl Iterator<Item = Result<Value>>) -> Result<Value> {
    Value::array(items.collect::<Result<_>>()?)
}
