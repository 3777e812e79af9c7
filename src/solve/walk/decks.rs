//! Decks: arrays whose elements are drawn only when the game looks at them.
//!
//! The cards of a shuffled deck are exchangeable, so whichever position is looked at first may as
//! well be drawn first, and cards that are dropped unseen need never be drawn.

use super::Walk;
use super::actions::Case;
use crate::diagnostic::Result;
use crate::solve::draw::{self, Urn};
use crate::solve::plan::{Action, Demand, Detail, Doubt, Label, Step};
use crate::solve::state::{Deck, Id, Stock, Weight};
use crate::tree::{Node, Variable};
use crate::value::Value;

impl Deck {
    /// `None` if it has not been drawn.
    fn at(&self, position: usize) -> Option<Option<Id>> {
        self.seen.binary_search_by_key(&position, |(at, _)| *at).ok().map(|at| self.seen[at].1)
    }

    fn unseen(&self, positions: impl IntoIterator<Item = usize>) -> Vec<usize> {
        positions.into_iter().filter(|position| self.at(*position).is_none()).collect()
    }

    /// Whether it is known which cards it holds, if not in what order.
    fn has_known_cards(&self) -> bool {
        let Stock::Cards(cards) = &self.stock else { return false };
        let in_stock: u64 = cards.iter().map(|(_, copies)| copies).sum();
        in_stock == (self.len - self.seen.len()) as u64
            && self.seen.iter().all(|(_, card)| card.is_some())
    }

    /// The deck once `cards` have left the stock, and these positions have been `seen`.
    fn after(&self, cards: &[Id], seen: impl Iterator<Item = (usize, Option<Id>)>) -> Self {
        let mut deck = self.clone();
        deck.seen.extend(seen);
        deck.seen.sort_unstable();
        if let Stock::Cards(stock) = &mut deck.stock {
            for (kind, copies) in stock.iter_mut() {
                *copies -= cards.iter().filter(|card| *card == kind).count() as u64;
            }
            stock.retain(|(_, copies)| *copies > 0);
        }
        deck
    }

    fn slice(&self, positions: &[usize]) -> Self {
        let seen =
            positions.iter().enumerate().filter_map(|(to, from)| Some((to, self.at(*from)?)));
        Self { len: positions.len(), seen: seen.collect(), stock: self.stock.clone() }
    }
}

impl<W: Weight> Walk<'_, W> {
    /// Whether the action needs more of the key at `at` than a stand-in gives.
    pub(super) fn must_reveal(&self, action: &Action, case: &Case<W>, at: usize) -> bool {
        let Some(deck) = self.store.deck(case.key[at]) else { return false };
        let (interface, variable) = (&case.step.interface, case.step.interface.keys[at]);
        let look = match action {
            Action::Call { .. } => None,
            Action::Look { deck, .. } if *deck == variable => None,
            Action::Pool { .. } => interface.looks.get(variable),
            _ => interface.looks.get(variable).or(interface.demands_before.get(variable)),
        };
        look.is_some_and(|look| match look.detail {
            Detail::Nothing => false,
            Detail::Order => true,
            _ => !deck.has_known_cards(),
        })
    }

    /// An array of the deck's length, and of its cards if those are known.
    pub(super) fn stand_in(&self, deck: &Deck) -> Result<Value> {
        let Stock::Cards(stock) = &deck.stock else {
            return Value::array(vec![Value::Null; deck.len]);
        };
        let unseen =
            stock.iter().flat_map(|(card, copies)| std::iter::repeat_n(*card, *copies as usize));
        let seen = deck.seen.iter().map(|(_, card)| card.unwrap_or(Id::NULL));
        Value::array(seen.chain(unseen).take(deck.len).map(|card| self.store.value(card)).collect())
    }

    /// Every array that the deck in `variable` can be.
    pub(super) fn reveal_all(
        &mut self,
        step: &Step,
        variable: Variable,
        id: Id,
    ) -> Result<Vec<(Id, W)>> {
        let deck = self.store.deck(id).expect("only a deck is revealed").clone();
        match step.interface.demands_before.get(variable) {
            Some(demand) if !demand.is_ordered() => self.reveal_unordered(&deck, demand),
            _ => self.reveal_in_order(&deck),
        }
    }

    pub(super) fn reveal_in_order(&mut self, deck: &Deck) -> Result<Vec<(Id, W)>> {
        let (positions, mut arrays): (Vec<usize>, _) = ((0..deck.len).collect(), Vec::new());
        self.reveal(deck, &positions, |this, _, cards, weight| {
            this.spend(1, arrays.len())?;
            arrays.push((this.store.intern(Value::array(cards)?), weight));
            Ok(())
        })?;
        Ok(arrays)
    }

    /// For a deck that nothing else shares cards with.
    fn reveal_unordered(&mut self, deck: &Deck, demand: &Demand) -> Result<Vec<(Id, W)>> {
        if deck.seen.is_empty() {
            return self.unordered(&self.urn(deck), deck.len as u64, demand, demand.fixed_keep());
        }
        let (positions, mut arrays): (Vec<usize>, _) = ((0..deck.len).collect(), Vec::new());
        self.reveal_hand(deck, &positions, |this, _, cards, weight| {
            this.spend(1, arrays.len())?;
            arrays.push((this.plainest(Value::array(cards)?, Some(demand))?, weight));
            Ok(())
        })?;
        Ok(arrays)
    }

    fn urn(&self, deck: &Deck) -> Urn<W> {
        match &deck.stock {
            Stock::Cards(cards) => Urn::Cards(cards.clone()),
            Stock::Die(number) => Urn::Dice(self.dice[*number].to_vec()),
        }
    }

    fn card(&mut self, deck: &Deck, position: usize) -> Result<Value> {
        match deck.at(position).flatten() {
            Some(card) => Ok(self.store.value(card)),
            None => Err(self.abandon(Doubt::HandOrder)),
        }
    }

    /// Gives `each` way for the cards at `positions` to fall, with the deck as it then is.
    fn reveal(
        &mut self,
        deck: &Deck,
        positions: &[usize],
        mut each: impl FnMut(&mut Self, Deck, Vec<Value>, W) -> Result<()>,
    ) -> Result<()> {
        let mut unseen = deck.unseen(positions.iter().copied());
        unseen.sort_unstable();
        unseen.dedup();
        draw::sequences(self.urn(deck), unseen.len(), &mut |cards, weight| {
            let deck =
                deck.after(cards, unseen.iter().copied().zip(cards.iter().copied().map(Some)));
            let cards = positions.iter().map(|at| self.card(&deck, *at)).collect::<Result<_>>()?;
            each(self, deck, cards, weight)
        })
    }

    /// The same, for different positions whose order does not matter. The deck forgets their cards.
    fn reveal_hand(
        &mut self,
        deck: &Deck,
        positions: &[usize],
        mut each: impl FnMut(&mut Self, Deck, Vec<Value>, W) -> Result<()>,
    ) -> Result<()> {
        let (unseen, urn) = (deck.unseen(positions.iter().copied()), self.urn(deck));
        let seen = positions.iter().filter(|at| deck.at(**at).is_some());
        let seen: Vec<Value> = seen.map(|at| self.card(deck, *at)).collect::<Result<_>>()?;
        let (kinds, count): (Vec<Id>, _) = (urn.kinds().collect(), unseen.len() as u64);
        draw::multisets(&urn, count, count, &mut |picks, weight| {
            let copies =
                |(kind, copies): &(usize, u64)| std::iter::repeat_n(kinds[*kind], *copies as usize);
            let drawn: Vec<Id> = picks.iter().flat_map(copies).collect();
            let lone_card = drawn.first().copied().filter(|_| picks.len() == 1);
            let deck = deck.after(&drawn, unseen.iter().map(|at| (*at, lone_card)));
            let cards = seen
                .iter()
                .cloned()
                .chain(drawn.iter().map(|card| self.store.value(*card)))
                .collect();
            each(self, deck, cards, weight)
        })
    }

    /// A deck with nothing left to draw is a plain array.
    fn intern_deck(&mut self, deck: Deck) -> Result<Id> {
        if deck.seen.len() < deck.len || deck.seen.iter().any(|(_, card)| card.is_none()) {
            return Ok(self.store.intern_deck(deck));
        }
        let cards =
            deck.seen.iter().filter_map(|(_, card)| card.map(|card| self.store.value(card)));
        Ok(self.store.intern(Value::array(cards.collect())?))
    }

    /// Finds the positions that `window` picks by running it on an array of positions.
    pub(super) fn look(
        &mut self,
        target: Variable,
        variable: Variable,
        window: &Node,
        case: &mut Case<W>,
    ) -> Result<()> {
        let codes = self.codes(case.step, [window]);
        let Some(deck) = case.held(variable).and_then(|id| self.store.deck(id)).cloned() else {
            return self.evaluate_into(target, &codes[0], case);
        };
        self.load(case.step, case.key)?;
        self.put(variable, Some(Value::array((0..deck.len).map(Value::from).collect())?));
        let position = |value: &Value| value.to_i64().unwrap_or_default() as usize;
        match self.certain_as_loaded(&codes[0], case)? {
            Some(Value::Array(picked)) => self.take(
                target,
                (variable, &deck),
                &picked.iter().map(position).collect::<Vec<_>>(),
                case,
            ),
            Some(picked) => {
                self.reveal(&deck, &[position(&picked)], |this, deck, mut cards, weight| {
                    let changes = [
                        (target, this.store.intern(cards[0].take())),
                        (variable, this.intern_deck(deck)?),
                    ];
                    case.end(Label::ONWARD, &changes, &weight);
                    Ok(())
                })
            }
            None => Ok(()),
        }
    }

    /// Stores the cards at `positions` in `target`. Unless nothing will look into the old deck
    /// again, they must be drawn now, so that the two agree.
    fn take(
        &mut self,
        target: Variable,
        (variable, deck): (Variable, &Deck),
        positions: &[usize],
        case: &mut Case<W>,
    ) -> Result<()> {
        let interface = &case.step.interface;
        let wanted = interface.wanted.as_ref().unwrap_or(const { &Demand::LENGTH });
        let is_shared =
            interface.demands_after.get(variable).is_some_and(|it| it.detail != Detail::Nothing);
        let are_different =
            positions.iter().collect::<foldhash::HashSet<_>>().len() == positions.len();
        if wanted.detail == Detail::Nothing || are_different && !is_shared {
            let slice = deck.slice(positions);
            let arrays = match wanted.detail {
                Detail::Nothing => {
                    vec![(self.plainest(self.stand_in(&slice)?, Some(wanted))?, W::ONE)]
                }
                Detail::Order if self.game.decks.contains(&target) => {
                    vec![(self.intern_deck(slice)?, W::ONE)]
                }
                Detail::Order => self.reveal_in_order(&slice)?,
                _ => self.reveal_unordered(&slice, wanted)?,
            };
            arrays.iter().for_each(|(id, weight)| case.give(target, *id, weight));
            return Ok(());
        }
        let give = |this: &mut Self, deck, cards, weight: W| {
            let hand = this.plainest(Value::array(cards)?, Some(wanted))?;
            case.end(
                Label::ONWARD,
                &[(target, hand), (variable, this.intern_deck(deck)?)],
                &weight,
            );
            this.spend(1, case.count() / 4)
        };
        match wanted.is_ordered() || !are_different || self.doubts.contains(&Doubt::HandOrder) {
            true => self.reveal(deck, positions, give),
            false => self.reveal_hand(deck, positions, give),
        }
    }
}
