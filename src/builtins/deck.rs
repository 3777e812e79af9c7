//! Drawing cards without replacement.
//!
//! Each card takes one draw, the last included: its position among the cards left, in their
//! original order. That is what a rolls file holds, and what a seed promises for ever. A dictionary
//! of counts is its cards in key order, and is never expanded.

use super::Args;
use crate::chance::Draw;
use crate::diagnostic::{Result, bail};
use crate::guard;
use crate::value::{Array, Dict, Value};

/// In a deck up to this size, closing the gap that a card leaves is quicker than a tree.
const SMALL_DECK: u64 = 1024;

pub enum Deck<'a> {
    Cards(&'a [Value]),
    Counts { kinds: &'a Dict, copies: Vec<u64> },
}

impl<'a> Deck<'a> {
    /// From the first argument.
    pub fn read(args: &'a Args) -> Result<Self> {
        match &args[0] {
            Value::Array(cards) => Ok(Self::Cards(cards)),
            Value::Dict(kinds) => {
                Ok(Self::Counts { kinds, copies: counts(args.builtin.name, kinds)? })
            }
            _ => Err(args.expected_many(0, "an array or a dictionary of counts")),
        }
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::Cards(cards) => cards.len() as u64,
            Self::Counts { copies, .. } => copies.iter().sum(),
        }
    }

    /// Draws `wanted` cards, which the deck must hold.
    pub fn draw(self, wanted: u64, chance: &mut impl Draw) -> Result<Vec<Value>> {
        let size = self.size();
        match self {
            // A small hand costs nothing for the cards that it leaves.
            Self::Cards(cards) if wanted * wanted <= 4 * size => {
                let mut gone = Gone(Vec::with_capacity(wanted as usize));
                draw_each(size, wanted, chance, |position| &cards[gone.take(position)])
            }
            Self::Cards(cards) if size <= SMALL_DECK => {
                let mut left: Vec<u16> = (0..size as u16).collect();
                draw_each(size, wanted, chance, |at| &cards[usize::from(left.remove(at as usize))])
            }
            Self::Cards(cards) => {
                guard::reserve(cards.len() * size_of::<u64>())?;
                let mut left = Left::new(vec![1; cards.len()]);
                draw_each(size, wanted, chance, |position| &cards[left.take(position)])
            }
            Self::Counts { kinds, copies } => {
                let mut left = Left::new(copies);
                let kinds: Vec<&Value> = kinds.keys().collect();
                draw_each(size, wanted, chance, |position| kinds[left.take(position)])
            }
        }
    }
}

fn draw_each<'a>(
    size: u64,
    wanted: u64,
    chance: &mut impl Draw,
    mut take: impl FnMut(u64) -> &'a Value,
) -> Result<Vec<Value>> {
    let mut drawn = Array::buffer(wanted)?;
    for count in 0..wanted {
        guard::poll_every(count as usize)?;
        drawn.push(take(chance.below(size - count)?).clone());
    }
    Ok(drawn)
}

/// The values of a dictionary of counts. Their total fits in an `i64`.
pub fn counts(name: &str, deck: &Dict) -> Result<Vec<u64>> {
    let (mut counts, mut total) = (Vec::with_capacity(deck.len()), 0_u64);
    for (card, copies) in deck.iter() {
        let count = match (copies.to_i64(), copies) {
            (Some(count @ 0..), _) => count as u64,
            (_, Value::Big(_)) if *copies > Value::Int(0) => u64::MAX,
            _ => {
                let (card, copies) = (card.brief(), copies.describe());
                bail!("`{name}` reads a dictionary as card to count, but the count of {card} is {copies}";
                    "a count is a whole number from 0; `choose(d)` draws by any weights")
            }
        };
        total = total.saturating_add(count);
        counts.push(count);
    }
    if i64::try_from(total).is_err() {
        bail!("`{name}` needs a deck of fewer than 2^63 cards"; "scale the counts down");
    }
    Ok(counts)
}

/// For each card that has gone, how many of those left come before it.
struct Gone(Vec<u64>);

impl Gone {
    /// Takes the card at `position` among those left, and gives its place in the whole deck.
    #[inline]
    fn take(&mut self, position: u64) -> usize {
        let mut gone_before = 0;
        for left_before in &mut self.0 {
            let is_after = u64::from(*left_before > position);
            *left_before -= is_after;
            gone_before += 1 - is_after;
        }
        self.0.push(position);
        (position + gone_before) as usize
    }
}

/// The copies left of each kind of card, as a Fenwick tree: entry i totals the kinds up to i, as
/// far back as the lowest set bit of i + 1.
struct Left(Vec<u64>);

impl Left {
    fn new(mut tree: Vec<u64>) -> Self {
        for node in 0..tree.len() {
            let parent = node | (node + 1);
            if parent < tree.len() {
                tree[parent] += tree[node];
            }
        }
        Self(tree)
    }

    /// Takes the card at `position` among those left, and gives its kind.
    fn take(&mut self, mut position: u64) -> usize {
        let mut kind = 0;
        for level in (0..=self.0.len().ilog2()).rev() {
            match self.0.get_mut(kind + (1 << level) - 1) {
                Some(span) if *span <= position => {
                    position -= *span;
                    kind += 1 << level;
                }
                Some(span) => *span -= 1,
                None => {}
            }
        }
        kind
    }
}
