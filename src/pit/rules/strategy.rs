//! How a player decides what to keep and what to offer.

use super::cards::{Card, Hand, Kinds, Lot};
use super::options::Rules;
use super::smart;
use crate::chance::Draw;
use crate::diagnostic::{Diagnostic, Result, bail};

/// All that a player may know.
pub struct View<'a> {
    pub seat: usize,
    pub hand: Hand,
    /// Of the commodities in play, in the deck's order.
    pub prices: &'a [i64],
    pub scores: &'a [i64],
    /// Ticks already played in this round.
    pub tick: u64,
    /// The size of each seat's offer at the previous analysis.
    pub heard: &'a [u8],
    /// From this player's last trade of the round.
    pub received: Lot,
}

impl View<'_> {
    pub fn price(&self, commodity: Card) -> i64 {
        self.prices[commodity.index()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    pub keeper: Card,
    pub offer: Lot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Random,
    BearFirst,
    HighValue,
    Careful,
    Smart,
    /// The user's own, which [`Outside::offer`] runs.
    Own,
}

/// What a game needs from whoever runs it.
pub trait Outside {
    fn dice(&mut self) -> &mut impl Draw;

    /// The offer of a seat whose strategy is [`Strategy::Own`]. The rules check it.
    fn offer(&mut self, view: &View) -> Result<Lot>;
}

impl Strategy {
    pub const NAMED: [(&str, Self); 5] = [
        ("random", Self::Random),
        ("bear_first", Self::BearFirst),
        ("high_value", Self::HighValue),
        ("careful", Self::Careful),
        ("smart", Self::Smart),
    ];

    /// The hand is not a corner, so it has a card to spare whatever it keeps.
    #[inline(always)]
    pub fn decide(self, view: &View, rules: Rules, outside: &mut impl Outside) -> Result<Decision> {
        match self {
            Self::Smart => smart::decide(view, outside.dice()),
            Self::Own => ask(view, rules, outside),
            _ => self.follow_listing(view, rules, outside.dice()),
        }
    }

    /// The listing's player, with either or both of the improvements that its comments propose.
    #[inline(always)]
    pub(super) fn follow_listing(
        self,
        view: &View,
        rules: Rules,
        draw: &mut impl Draw,
    ) -> Result<Decision> {
        let hand = view.hand;
        let mut candidates = hand.commonest(Kinds::COMMODITIES);
        if matches!(self, Self::HighValue | Self::Careful) {
            candidates = candidates.best_by(|card| view.price(card));
        }
        let keeper = candidates.choose(draw)?;
        if matches!(self, Self::BearFirst | Self::Careful) && hand.has(Card::BEAR) {
            return Ok(Decision { keeper, offer: Lot::one(Card::BEAR) });
        }
        let card = hand.spares(keeper).choose(draw)?;
        let most = hand.count(card).min(rules.largest_offer());
        let count = 1 + draw.below(most.into())? as u8;
        Ok(Decision { keeper, offer: Lot { card, count } })
    }
}

fn ask(view: &View, rules: Rules, outside: &mut impl Outside) -> Result<Decision> {
    let View { seat, mut hand, .. } = *view;
    let offer = outside.offer(view)?;
    let held = hand.count(offer.card);
    if offer.count > held {
        let held =
            if held == 0 { "does not hold any".into() } else { format!("holds only {held}") };
        return Err(Diagnostic::error(format!("seat {seat} offers {offer}, but {held}"))
            .note(format!("its hand is {hand}")));
    }
    if offer.count > rules.largest_offer() {
        let most = rules.largest_offer();
        bail!("seat {seat} offers {offer}, but table rules allow at most {most} cards in a trade");
    }
    // Such a player does not say what it is collecting, so go by what it holds back.
    hand.remove(offer);
    Ok(Decision { keeper: hand.commonest(Kinds::COMMODITIES).first(), offer })
}
