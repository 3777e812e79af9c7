//! What can be varied about a game, and the corners that follow from it.

use std::ops::RangeInclusive;

use super::cards::{Card, Hand, SUIT};
use super::strategy::Strategy;

/// Each player brings one commodity to the deck.
pub const MOST_PLAYERS: usize = Card::COMMODITIES;
pub const PLAYERS: RangeInclusive<usize> = 3..=MOST_PLAYERS;

/// What a loser pays for holding the bull, and again for the bear.
const PENALTY: i64 = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub players: usize,
    pub bull_bear: bool,
    pub prices: Prices,
    pub rules: Rules,
    pub target: i64,
    pub strategies: [Strategy; MOST_PLAYERS],
    pub max_ticks: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            players: 5,
            bull_bear: true,
            prices: Prices::MODEL,
            rules: Rules::Model,
            target: 500,
            strategies: [Strategy::Random; MOST_PLAYERS],
            max_ticks: 20_000,
        }
    }
}

impl Options {
    pub fn commodities(&self) -> impl Iterator<Item = Card> {
        Card::all().take(self.players)
    }

    /// What a hand scores when the round ends, given the corner that it won with, if any.
    pub fn points(&self, hand: Hand, won: Option<Corner>) -> i64 {
        match won {
            Some(Corner { commodity, kind: CornerKind::Double }) => 2 * self.prices.of(commodity),
            Some(Corner { commodity, .. }) => self.prices.of(commodity),
            None => -PENALTY * i64::from(hand.count(Card::BULL) + hand.count(Card::BEAR)),
        }
    }
}

/// What a corner of each commodity scores, in the deck's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prices(pub [i64; Card::COMMODITIES]);

impl Prices {
    pub const MODEL: Self = Self([100, 75, 60, 50, 85, 50, 50]);
    /// As printed on the cards of the boxed game.
    pub const CARDS: Self = Self([100, 75, 60, 40, 85, 70, 50]);

    pub fn of(&self, commodity: Card) -> i64 {
        self.0[commodity.index()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// As the NetLogo listing plays.
    Model,
    /// As people play: trades are small, the bear blocks a corner, and only one player wins.
    Table,
}

impl Rules {
    pub const fn largest_offer(self) -> u8 {
        match self {
            Self::Model => SUIT,
            Self::Table => 4,
        }
    }

    #[inline]
    pub fn corner(self, hand: Hand) -> Option<Corner> {
        let commodity = hand.nearly_cornered()?;
        if self == Self::Table && hand.has(Card::BEAR) {
            return None;
        }
        let kind = match (hand.count(commodity) == SUIT, hand.has(Card::BULL)) {
            (true, true) => CornerKind::Double,
            (true, false) => CornerKind::Plain,
            (false, true) => CornerKind::Bull,
            (false, false) => return None,
        };
        Some(Corner { commodity, kind })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corner {
    pub commodity: Card,
    pub kind: CornerKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CornerKind {
    /// Nine of a kind.
    Plain,
    /// Eight and the bull.
    Bull,
    /// Nine and the bull.
    Double,
}

impl CornerKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Bull => "bull",
            Self::Double => "double",
        }
    }
}
