//! Drawing cards and weighted choices, with the very draws that the built-ins make.

use super::heap::Heap;
use super::{Outcome, Stop};
use crate::chance::Stream;
use crate::compile::word::*;

/// Finding the cards is quadratic in their number, so more than this are left to the built-in.
const MOST_DRAWN: usize = 2048;

/// So many places of one byte are worked on at once.
const LANES: usize = 16;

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
        let share = |weight: &Word| as_float(*weight).filter(|share| *share >= 0.0);
        let total: Option<f64> = self.items(weights).iter().map(share).sum();
        let total = total.filter(|total| *total > 0.0).ok_or(Stop::Unhandled)?;
        let target = self.drawing(Stream::unit) * total;
        let (mut running, mut chosen) = (0.0, 0);
        for (at, share) in self.items(weights).iter().filter_map(share).enumerate() {
            chosen = if share > 0.0 && running <= target { at } else { chosen };
            running += share;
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

/// As [`places`], in a form that compiles to vector instructions without a branch.
#[inline]
fn small_places(stream: &mut Stream, size: usize, wanted: usize) -> [[i8; LANES]; 8] {
    let mut drawn = [[0; LANES]; 8];
    for (at, place) in drawn.as_flattened_mut()[..wanted].iter_mut().enumerate() {
        *place = stream.below((size - at) as u64) as i8;
    }
    let mut places = drawn;
    for (first, lanes) in (0..wanted).step_by(LANES).zip(&mut places) {
        let positions: [i8; LANES] = std::array::from_fn(|lane| (first + lane) as i8);
        let mut held = *lanes;
        for (at, place) in
            drawn.as_flattened()[..wanted.min(first + LANES)].iter().enumerate().rev()
        {
            for (later, position) in held.iter_mut().zip(positions) {
                *later = later.wrapping_add(i8::from((position > at as i8) & (*later >= *place)));
            }
        }
        *lanes = held;
    }
    places
}
