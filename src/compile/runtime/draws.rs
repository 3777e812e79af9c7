//! Drawing cards and weighted choices, with the very draws that the built-ins make.

use super::heap::Heap;
use super::{Outcome, Stop};
use crate::chance::Stream;
use crate::compile::word::*;

/// Finding the cards is quadratic in their number, so more than this are left to the built-in.
const MOST_DRAWN: usize = 2048;

/// So many places of one byte are worked on at once.
const LANES: usize = 8;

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
        if size <= i8::MAX as usize {
            let places = self.drawing(|stream| small_places(stream, size, wanted));
            self.pick(hand, deck, places.as_flattened()[..wanted].iter().map(|at| *at as usize));
        } else {
            let places = self.drawing(|stream| places(stream, size, wanted));
            self.pick(hand, deck, places.into_iter().map(|at| at as usize));
        }
        Ok(hand)
    }

    #[inline(always)]
    fn pick(&mut self, hand: Word, deck: Word, places: impl Iterator<Item = usize>) {
        for (at, place) in places.enumerate() {
            let card = if deck & TAG == ARRAY {
                self.shared_item(deck, place)
            } else {
                let mut passed = 0;
                let is_before = |copies: &&Word| {
                    passed += **copies;
                    passed <= count(place)
                };
                let kind = self.items(deck).iter().filter(is_before).count();
                self.shared_item(self.keys(deck), kind)
            };
            self.set_item(hand, at, card);
        }
    }

    /// A key of a dictionary, by the weight of its value.
    pub(super) fn choose_by_weight(&mut self, weights: Word) -> Outcome<Word> {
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

/// As [`places`], on the eight bytes of a word at once. The top bit of each byte is spare.
#[inline]
fn small_places(stream: &mut Stream, size: usize, wanted: usize) -> [[u8; LANES]; 16] {
    const ONES: u64 = u64::MAX / 255;
    let (mut drawn, mut places) = ([0; 16 * LANES], [[0; LANES]; 16]);
    for (first, places) in (0..wanted).step_by(LANES).zip(&mut places) {
        let end = wanted.min(first + LANES);
        let mut held = 0;
        for (at, drawn) in (first..end).zip(&mut drawn[first..end]) {
            let place = stream.below((size - at) as u64);
            (*drawn, held) = (place as u8, held | place << (8 * (at - first)));
        }
        let reach = |held: u64, place: u8| ((held | ONES << 7) - u64::from(place) * ONES) >> 7;
        for (lane, place) in drawn[first..end - 1].iter().enumerate().rev() {
            held += reach(held, *place) & ONES << (8 * (lane + 1));
        }
        for place in drawn[..first].iter().rev() {
            held += reach(held, *place) & ONES;
        }
        *places = held.to_le_bytes();
    }
    places
}
