//! Drawing without replacement. Each card takes one draw: its position among the cards left.

use super::Walk;
use crate::study::lanes::column::{Ints, Pairing, Test};
use crate::study::lanes::compute::Operation;
use crate::study::lanes::wide::{Shape, Wide};

/// The work grows as the square of the cards that are drawn.
const MOST_DRAWN: i32 = 520;

/// Cards in their first order.
enum Deck {
    Cards(Wide),
    /// The array of the kinds, and the place at which the copies of each end.
    Counts(Wide, Vec<Ints>),
}

impl Walk<'_> {
    /// A deck and its size.
    fn deck(&mut self, deck: &Wide) -> Option<(Deck, Ints)> {
        if deck.is_list() {
            return Some((Deck::Cards(deck.clone()), self.part_of(deck, "len")?.ints()?));
        }
        let (kinds, counts) = (self.part_of(deck, "keys")?, self.part_of(deck, "values")?);
        let (mut size, mut ends) = (Ints::from(0), Vec::new());
        for count in &counts.elements(&self.active).filter(|counts| !counts.is_ragged())?.items {
            size = size.pair(Pairing::Add, &self.whole_from(0, count.clone())?, &self.active)?;
            ends.push(size.clone());
        }
        Some((Deck::Counts(kinds, ends), size))
    }

    fn card(&mut self, deck: &Deck, place: Ints) -> Option<Wide> {
        let args = match deck {
            Deck::Cards(cards) => [cards.clone(), place.into()],
            Deck::Counts(kinds, ends) => {
                let is_passed = |end: &Ints| end.lanes_where(Test::LessEqual, &place, &self.active);
                let passed: Vec<_> = ends[..ends.len() - 1].iter().map(is_passed).collect();
                [kinds.clone(), Ints::count(&passed, self.active.width()).into()]
            }
        };
        let card = self.calculator.at_once(Operation::Index, &args, &self.active);
        card.or_else(|| self.calculator.one_by_one(Operation::Index, &args, &self.active))
    }

    /// `count` cards of `deck`, or all of them.
    pub(super) fn cards(&mut self, deck: &Wide, count: Option<Ints>) -> Option<Wide> {
        let ((deck, size), everyone) = (self.deck(deck)?, self.active.clone());
        let count = count.unwrap_or_else(|| size.clone()).measured(&everyone);
        if count.high > MOST_DRAWN
            || !count.lanes_where(Test::LessEqual, &size, &everyone).covers(&everyone)
        {
            return None;
        }
        let mut positions = Vec::new();
        let mut next_card = |drawn: i32| {
            self.active = Ints::from(drawn).lanes_where(Test::Less, &count, &everyone);
            let left = size.pair(Pairing::Subtract, &drawn.into(), &self.active)?;
            let position = self.faces(1, 0, &left.within(1, i32::MAX, &self.active)?)?;
            let place = position.place_in_deck(&positions, size.high, everyone.width());
            positions.push(position);
            self.card(&deck, place)
        };
        let cards: Option<Vec<Wide>> = (0..count.high).map(&mut next_card).collect();
        self.active = everyone;
        Wide::of_parts(Shape::List(count), cards?)
    }

    pub(super) fn deal(&mut self, deck: &Wide, hands: &Wide, each: &Wide) -> Option<Wide> {
        let positive = |count: &Wide| count.ints()?.same().filter(|count| *count > 0);
        let (hands, each) = (positive(hands)?, positive(each)?);
        let cards =
            self.cards(deck, Some(hands.checked_mul(each)?.into()))?.elements(&self.active)?;
        let hands = cards.items.chunks(each as usize).map(|hand| Wide::list(hand.to_vec()));
        Wide::list(hands.collect::<Option<_>>()?)
    }
}
