//! The `"smart"` strategy, which is five rules of thumb.

use super::cards::{Card, Kinds, Lot};
use super::options::Rules;
use super::strategy::{Decision, Strategy, View};
use crate::chance::Draw;
use crate::diagnostic::Result;

/// Ticks, for each player at the table, after which a round is taken to be stuck.
const PATIENCE: u64 = 12;

/// Cards in hand that outweigh the whole price of the dearest commodity.
const CARDS_PER_TOP_PRICE: i64 = 5;

/// With this many of its own commodity, a player is after the last stray cards.
const HOME_STRAIGHT: u8 = 7;

pub fn decide(view: &View, draw: &mut impl Draw) -> Result<Decision> {
    let hand = view.hand;

    // 1. When a round drags on, play like the listing half of the time. Any offer that the listing
    //    could make is then possible, so no deadlock lasts. Its table offers are legal anywhere.
    if view.tick >= PATIENCE * view.heard.len() as u64 && draw.below(2)? == 0 {
        return Strategy::Random.follow_listing(view, Rules::Table, draw);
    }

    // 2. Collect what is both plentiful and dear: three wheat are better than four oats.
    let top_price = view.prices.iter().copied().fold(1, i64::max);
    let promise =
        |card| i64::from(hand.count(card)) * top_price + CARDS_PER_TOP_PRICE * view.price(card);
    let keeper = hand.held(Kinds::COMMODITIES).best_by(promise).first();

    // 3. Get rid of the bear.
    if hand.has(Card::BEAR) {
        return Ok(Decision { keeper, offer: Lot::one(Card::BEAR) });
    }

    // 4. Part with the cheapest cards first. Nobody can corner the dear ones while we hold some.
    let card = hand.spares(keeper).best_by(|card| -view.price(card)).choose(draw)?;

    // 5. Offer two, which fewer players compete for. The last cards, though, come one at a time.
    let size = if hand.count(keeper) < HOME_STRAIGHT { 2 } else { 1 };
    Ok(Decision { keeper, offer: Lot { card, count: hand.count(card).min(size) } })
}
