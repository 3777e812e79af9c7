//! Drawing cards and weighted choices, with the very draws that the built-ins make.

use super::heap::Heap;
use super::{Outcome, Stop};
use crate::chance::Stream;
use crate::compile::word::*;

/// Finding the cards is quadratic in their number, so more than this are left to the built-in.
const MOST_DRAWN: usize = 2048;

/// The running totals of more weights than this are kept for the next draw.
const FEW_WEIGHTS: usize = 64;

impl Heap {
    #[inline(always)]
    pub fn drawing<T>(&mut self, draw: impl FnOnce(&mut Stream) -> T) -> T {
        let Some(state) = self.words[STREAM as usize / 8..].first_chunk_mut::<4>() else {
            unreachable!("the fixed addresses are in every heap")
        };
        let mut stream = Stream::new(*state);
        let result = draw(&mut stream);
        *state = stream.state();
        result
    }

    /// `wanted` cards, or all, from an array or a dictionary of counts.
    pub(super) fn draw_cards(&mut self, deck: Word, wanted: Option<usize>) -> Outcome<Word> {
        let size = match deck & TAG {
            ARRAY => Some(self.len(deck)),
            DICT => self
                .items(deck)
                .iter()
                .try_fold(0_u32, |size, copies| size.checked_add(as_int(*copies)?.try_into().ok()?))
                .map(|size| size as usize),
            _ => None,
        };
        let size = size.ok_or(Stop::Unhandled)?;
        let wanted = Some(wanted.unwrap_or(size)).filter(|n| *n <= size.min(MOST_DRAWN));
        let wanted = wanted.ok_or(Stop::Unhandled)?;
        let hand = self.array(wanted)?;
        self.set_len(hand, wanted);
        match wanted {
            _ if size > i8::MAX as usize => {
                let places = self.drawing(|stream| places(stream, size, wanted));
                self.pick(hand, deck, places.into_iter().map(|at| at as usize));
            }
            ..=16 => self.draw_few::<16>(hand, deck, size),
            17..=32 => self.draw_few::<32>(hand, deck, size),
            33..=64 => self.draw_few::<64>(hand, deck, size),
            _ => self.draw_few::<128>(hand, deck, size),
        }
        Ok(hand)
    }

    #[inline(never)]
    fn draw_few<const MOST: usize>(&mut self, hand: Word, deck: Word, size: usize) {
        let wanted = self.len(hand).min(MOST);
        let places = self.drawing(|stream| small_places::<MOST>(stream, size, wanted));
        self.pick(hand, deck, places[..wanted].iter().map(|at| *at as u8 as usize));
    }

    #[inline(always)]
    fn pick(&mut self, hand: Word, deck: Word, places: impl Iterator<Item = usize>) {
        let cards = if deck & TAG == ARRAY { deck } else { self.keys(deck) };
        // The hand is the newest object.
        let (older, slots) = self.words.split_at_mut(self.base.slot(hand, ITEMS));
        let items = |all| {
            &older[self.base.slot(all, ITEMS)..][..older[self.base.slot(all, LENGTH)] as usize / 8]
        };
        let (copies, cards, mut tags) = (items(deck), items(cards), 0);
        for (slot, mut place) in slots.iter_mut().zip(places) {
            if deck & TAG == DICT {
                let mut passed = 0;
                let is_before = |copies: &&Word| {
                    passed += **copies;
                    passed <= count(place)
                };
                place = copies.iter().filter(is_before).count();
            }
            *slot = cards[place];
            tags |= *slot;
        }
        if !is_immediate(tags) {
            (0..self.len(hand)).for_each(|at| _ = self.shared_item(hand, at));
        }
    }

    /// A key of a dictionary, by the weight of its value.
    pub(super) fn choose_by_weight(&mut self, weights: Word) -> Outcome<Word> {
        let few = Some(self.items(weights)).filter(|all| all.len() <= FEW_WEIGHTS);
        // Small whole weights add up to what the floats would.
        if few.is_some_and(|all| {
            all.iter().fold(0, |bits, weight| bits | weight) & !((1 << 43) - 8) == 0
        }) {
            let total = self.items(weights).iter().sum::<Word>() as i64 / 8;
            let target = (self.drawing(Stream::unit) * total as f64) as i64;
            let (target, mut passed) = (int(target.min(total - 1)), 0);
            let is_before = |weight: &&Word| {
                passed += **weight;
                passed <= target
            };
            let chosen = self.items(weights).iter().filter(is_before).count();
            return if total == 0 {
                Err(Stop::Failed)
            } else {
                Ok(self.shared_item(self.keys(weights), chosen))
            };
        }
        let mut totals = std::mem::take(&mut self.totals);
        let is_kept = self.len(weights) > FEW_WEIGHTS;
        if let Some(known) = self.kept_totals.get_mut(&weights).filter(|_| is_kept) {
            std::mem::swap(known, &mut totals);
        } else {
            totals.clear();
            let mut total = 0.0;
            for weight in self.items(weights) {
                total += as_float(*weight).filter(|share| *share >= 0.0).ok_or(Stop::Unhandled)?;
                totals.push(total);
            }
        }
        let total = totals.last().copied().filter(|total| *total > 0.0).ok_or(Stop::Failed)?;
        let target = self.drawing(Stream::unit) * total;
        let mut chosen = totals.partition_point(|total| *total <= target);
        if chosen == totals.len() {
            chosen =
                self.items(weights).iter().rposition(|x| as_float(*x) != Some(0.0)).unwrap_or(0);
        }
        if is_kept {
            // Once it is shared, it never changes.
            self.share(weights);
            self.kept_totals.insert(weights, totals);
        } else {
            self.totals = totals;
        }
        Ok(self.shared_item(self.keys(weights), chosen))
    }
}

/// Each draw is a position among the cards left. Going back from the last, putting a card back
/// moves up the later ones at or above it, which leaves their places in the whole deck.
fn places(stream: &mut Stream, size: usize, wanted: usize) -> Vec<u32> {
    let mut places: Vec<u32> =
        (0..wanted).map(|at| stream.below((size - at) as u64) as u32).collect();
    for at in (0..wanted).rev() {
        let place = places[at];
        places[at + 1..].iter_mut().for_each(|later| *later += u32::from(*later >= place));
    }
    places
}

/// As [`places`], in a fixed array of bytes, which makes each step a few vector instructions.
#[inline(always)]
fn small_places<const MOST: usize>(stream: &mut Stream, size: usize, wanted: usize) -> [i8; MOST] {
    /// Its windows are masks for the places after one.
    static LATER: [i8; 256] = {
        let (mut masks, mut at) = ([0; 256], 128);
        while at < 256 {
            (masks[at], at) = (-1, at + 1);
        }
        masks
    };
    let mut drawn = [0; MOST];
    for (at, place) in drawn[..wanted].iter_mut().enumerate() {
        *place = stream.below(u64::from((size - at) as u8)) as i8;
    }
    let mut places = drawn;
    for (at, place) in drawn[..wanted].iter().enumerate().rev() {
        for (later, mask) in places.iter_mut().zip(&LATER[127 - at..][..MOST]) {
            *later = later.wrapping_sub(-i8::from(*later > *place - 1) & mask);
        }
    }
    places
}
