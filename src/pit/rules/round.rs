//! One round: the deal, then an analysis and a trade by turns until somebody has a corner.

use std::hint::select_unpredictable;

use super::cards::{Card, Hand, Kinds, Lot, SUIT};
use super::options::{Corner, MOST_PLAYERS, Options, Rules};
use super::set::Set;
use super::strategy::{Outside, View};
use crate::chance::Draw;
use crate::diagnostic::{Diagnostic, Result};
use crate::guard;

const LARGEST_DECK: usize = MOST_PLAYERS * SUIT as usize + 2;

/// A round is plain data of a fixed size, so playing it allocates nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Round {
    pub players: usize,
    /// Those past `players` are unused.
    pub places: [Seat; MOST_PLAYERS],
    pub phase: Phase,
    pub ticks: u64,
    pub trades: u64,
    /// The seats of the latest trade, the one who spoke first leading.
    pub last_traders: Option<[usize; 2]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seat {
    pub hand: Hand,
    /// As of the latest analysis, like `offer`.
    pub keepers: Lot,
    pub offer: Lot,
    pub received: Lot,
    pub won: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Analysis,
    /// Offers stand.
    Trade,
    Over,
}

impl Round {
    pub fn deal(options: &Options, draw: &mut impl Draw) -> Result<Self> {
        let players = options.players;
        let mut deck = [Card::BULL; LARGEST_DECK];
        for (suit, card) in deck.chunks_mut(SUIT.into()).zip(options.commodities()) {
            suit.fill(card);
        }
        let dealt = players * usize::from(SUIT);
        deck[dealt + 1] = Card::BEAR;
        let deck = &mut deck[..if options.bull_bear { dealt + 2 } else { dealt }];
        sample(deck, deck.len(), draw)?;

        let mut round = Self { players, ..Self::default() };
        let (nines, extras) = deck.split_at(dealt);
        for (seat, cards) in round.places.iter_mut().zip(nines.chunks(SUIT.into())) {
            seat.hand = cards.iter().map(|&card| Lot::one(card)).collect();
        }
        let mut seats: [usize; MOST_PLAYERS] = std::array::from_fn(|seat| seat);
        sample(&mut seats[..players], extras.len(), draw)?;
        for (&seat, &card) in seats.iter().zip(extras) {
            round.places[seat].hand.add(Lot::one(card));
        }
        Ok(round)
    }

    pub fn seats(&self) -> &[Seat] {
        &self.places[..self.players]
    }

    /// Each side of the latest trade: the seat, and the cards that it gave.
    pub fn last_trade(&self) -> Option<[(usize, Lot); 2]> {
        let [first, second] = self.last_traders?;
        Some([(first, self.places[second].received), (second, self.places[first].received)])
    }

    /// Ends the round if there is a corner, and otherwise has every player make an offer.
    pub fn analyze(
        &mut self,
        options: &Options,
        scores: &[i64],
        outside: &mut impl Outside,
    ) -> Result<()> {
        if self.ticks >= options.max_ticks {
            return Err(self.deadlock());
        }
        guard::poll_every(self.ticks as usize)?;
        let has_corner = |&seat: &usize| options.rules.corner(self.places[seat].hand).is_some();
        let cornered: Set<usize> = (0..self.players).filter(has_corner).collect();
        if !cornered.is_empty() {
            return self.ring(cornered, options.rules, outside.dice());
        }
        let heard = self.places.map(|seat| seat.offer.count);
        let mut view = View {
            seat: 0,
            hand: Hand::default(),
            prices: &options.prices.0[..self.players],
            scores,
            tick: self.ticks,
            heard: &heard[..self.players],
            received: Lot::NOTHING,
        };
        for (number, seat) in self.places[..self.players].iter_mut().enumerate() {
            (view.seat, view.hand, view.received) = (number, seat.hand, seat.received);
            let decision = options.strategies[number].decide(&view, options.rules, outside)?;
            seat.keepers = seat.hand.all_of(decision.keeper);
            seat.offer = decision.offer;
        }
        self.phase = Phase::Trade;
        Ok(())
    }

    /// Ends the tick with a swap of two offers of one size. Tells whether there were two.
    pub fn trade(&mut self, draw: &mut impl Draw) -> Result<bool> {
        self.ticks += 1;
        self.phase = Phase::Analysis;
        let mut by_size = [Set::<usize>::EMPTY; SUIT as usize + 1];
        let mut matched = Set::EMPTY;
        for (number, seat) in self.seats().iter().enumerate() {
            let alike = &mut by_size[usize::from(seat.offer.count)];
            // Two players who offer nothing do not trade.
            let is_match = !alike.is_empty() & (seat.offer.count > 0);
            *alike = alike.with(number);
            matched = select_unpredictable(is_match, matched.union(*alike), matched);
        }
        if matched.is_empty() {
            return Ok(false);
        }
        // The first to find a match when asked in random order is any who has one, evenly.
        let first = matched.choose(draw)?;
        let given = self.places[first].offer;
        let second = by_size[usize::from(given.count)].without(first).choose(draw)?;
        let taken = self.places[second].offer;
        self.places[first].swap_offer_for(taken);
        self.places[second].swap_offer_for(given);
        self.trades += 1;
        self.last_traders = Some([first, second]);
        Ok(true)
    }

    fn ring(&mut self, cornered: Set<usize>, rules: Rules, draw: &mut impl Draw) -> Result<()> {
        let winners = match rules {
            Rules::Model => cornered,
            Rules::Table => Set::EMPTY.with(cornered.choose(draw)?),
        };
        for (number, seat) in self.places[..self.players].iter_mut().enumerate() {
            seat.won = winners.contains(number);
            seat.keepers = seat.hand.all_of(seat.hand.commonest(Kinds::COMMODITIES).first());
            seat.offer = Lot::NOTHING;
        }
        self.ticks += 1;
        self.phase = Phase::Over;
        Ok(())
    }

    #[cold]
    fn deadlock(&self) -> Diagnostic {
        let ticks = if self.ticks == 1 { "tick" } else { "ticks" };
        let error = Diagnostic::limit(format!("nobody has a corner after {} {ticks}", self.ticks))
            .hint("strategies that never vary can deadlock: add chance, or raise `max_ticks`");
        self.seats().iter().enumerate().fold(error, |error, (number, seat)| {
            error.note(format!("seat {number} holds {}", seat.hand))
        })
    }
}

impl Seat {
    pub fn winning_corner(&self, rules: Rules) -> Option<Corner> {
        rules.corner(self.hand).filter(|_| self.won)
    }

    fn swap_offer_for(&mut self, lot: Lot) {
        self.hand.remove(self.offer);
        self.hand.add(lot);
        self.received = lot;
    }
}

/// Brings `count` random items to the front, drawing each by its position among those left.
fn sample<T: Copy>(items: &mut [T], count: usize, draw: &mut impl Draw) -> Result<()> {
    for taken in 0..count {
        let position = taken + draw.below((items.len() - taken) as u64)? as usize;
        let item = items[position];
        items.copy_within(taken..position, taken + 1);
        items[taken] = item;
    }
    Ok(())
}
