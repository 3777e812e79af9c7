//! Cards, and the lots and hands made of them.
//!
//! Cards of a kind are alike, so a hand is a count of each kind, four bits apiece in one word.

use std::fmt;

use super::set::{Member, Set};

/// Cards of each commodity in the deck, which is also the size of a dealt hand and of a corner.
pub const SUIT: u8 = 9;

/// A kind of card.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Card(u8);

impl Card {
    pub const NAMES: [&str; 9] =
        ["wheat", "corn", "oats", "flax", "barley", "rye", "hay", "bull", "bear"];
    pub const COMMODITIES: usize = 7;
    pub const BULL: Self = Self(7);
    pub const BEAR: Self = Self(8);

    /// Every kind, in the order of an unshuffled deck.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::NAMES.len() as u8).map(Self)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|card| card.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self.index()]
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn is_commodity(self) -> bool {
        self.index() < Self::COMMODITIES
    }
}

impl Member for Card {
    fn at(place: usize) -> Self {
        Self(place as u8)
    }

    fn place(self) -> usize {
        self.index()
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Some cards of one kind: what a player keeps, offers or receives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lot {
    pub card: Card,
    pub count: u8,
}

impl Lot {
    pub const NOTHING: Self = Self { card: Card(0), count: 0 };

    pub fn one(card: Card) -> Self {
        Self { card, count: 1 }
    }

    pub fn cards(self) -> impl Iterator<Item = Card> {
        std::iter::repeat_n(self.card, self.count.into())
    }
}

impl fmt::Display for Lot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.count {
            0 => write!(f, "nothing"),
            1 if !self.card.is_commodity() => write!(f, "the {}", self.card),
            count => write!(f, "{count} {}", self.card),
        }
    }
}

pub type Kinds = Set<Card>;

impl Kinds {
    const ALL: Self = Self::from_bits(u64::MAX);
    pub const COMMODITIES: Self = Self::from_bits((1 << (4 * Card::COMMODITIES)) - 1);
}

/// The cards that one player holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hand(u64);

impl Hand {
    pub fn count(self, card: Card) -> u8 {
        (self.0 >> (4 * card.0) & 0xf) as u8
    }

    pub fn has(self, card: Card) -> bool {
        self.count(card) > 0
    }

    pub fn all_of(self, card: Card) -> Lot {
        Lot { card, count: self.count(card) }
    }

    pub fn add(&mut self, lot: Lot) {
        self.0 += lot.card.unit() * u64::from(lot.count);
    }

    /// The hand must hold the lot.
    pub fn remove(&mut self, lot: Lot) {
        self.0 -= lot.card.unit() * u64::from(lot.count);
    }

    /// A lot for each kind held, in the deck's order.
    pub fn lots(self) -> impl Iterator<Item = Lot> {
        Card::all().map(move |card| self.all_of(card)).filter(|lot| lot.count > 0)
    }

    /// Those of `kinds` that the hand has any of.
    pub fn held(self, kinds: Kinds) -> Kinds {
        kinds.within(self.0 | self.0 >> 1 | self.0 >> 2 | self.0 >> 3)
    }

    /// The kinds held, other than `keeper` and the bull.
    pub fn spares(self, keeper: Card) -> Kinds {
        self.held(Kinds::ALL).without(keeper).without(Card::BULL)
    }

    /// Those of `kinds` that the hand has most of.
    pub fn commonest(self, kinds: Kinds) -> Kinds {
        // Compares all the counts at once, from their top bit down.
        [3, 2, 1, 0].iter().fold(kinds, |leaders, bit| {
            let ahead = leaders.within(self.0 >> bit);
            if ahead.is_empty() { leaders } else { ahead }
        })
    }

    /// The commodity of which it holds eight or nine, if any.
    pub fn nearly_cornered(self) -> Option<Card> {
        let kinds = Kinds::COMMODITIES.within(self.0 >> 3);
        (!kinds.is_empty()).then(|| kinds.first())
    }
}

impl FromIterator<Lot> for Hand {
    fn from_iter<I: IntoIterator<Item = Lot>>(lots: I) -> Self {
        let mut hand = Self::default();
        lots.into_iter().for_each(|lot| hand.add(lot));
        hand
    }
}

impl fmt::Display for Hand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lots: Vec<_> = self.lots().map(|lot| lot.to_string()).collect();
        f.write_str(&lots.join(", "))
    }
}
