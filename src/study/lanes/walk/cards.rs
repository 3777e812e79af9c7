//! Drawing without replacement. Each card takes one draw: its position among the cards left.

use super::Walk;
use crate::study::lanes::column::{Ints, Pairing, Test};
use crate::study::lanes::compute::Operation;
use crate::study::lanes::wide::{MOST_PARTS, Shape, Wide};
use crate::value::Value;

/// The work grows as the square of the cards that are drawn.
const MOST_DRAWN: i32 = 520;

/// The cards of a dictionary of counts, in the order of its keys.
fn laid_out(deck: &Wide) -> Option<Wide> {
    let Wide::Same(Value::Dict(counts)) = deck else { return deck.is_list().then(|| deck.clone()) };
    let mut cards = Vec::new();
    for (card, copies) in counts.iter() {
        let copies =
            usize::try_from(copies.to_i64()?).ok().filter(|n| *n <= MOST_PARTS - cards.len())?;
        cards.extend(std::iter::repeat_n(card, copies).cloned());
    }
    Value::array(cards).ok().map(Wide::Same)
}

impl Walk<'_> {
    /// `count` cards of `deck`, or all of them.
    pub(super) fn cards(&mut self, deck: &Wide, count: Option<Ints>) -> Option<Wide> {
        let (deck, everyone) = (laid_out(deck)?, self.active.clone());
        let size = match &deck {
            Wide::Same(Value::Array(cards)) => i32::try_from(cards.len()).ok()?.into(),
            _ => deck.elements(&everyone)?.len(),
        };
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
            let args = [deck.clone(), place.into()];
            let card = self.calculator.at_once(Operation::Index, &args, &self.active);
            card.or_else(|| self.calculator.one_by_one(Operation::Index, &args, &self.active))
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
