//! What is drawn from, and how a number of draws splits between one kind and those after it.

use std::rc::Rc;

use foldhash::HashMap;

use crate::solve::state::{Id, Weight};

#[derive(Clone)]
pub enum Urn<W> {
    /// With replacement: each face, and its probability.
    Dice(Vec<(Id, W)>),
    /// Without: each kind of card, and its copies.
    Cards(Vec<(Id, u64)>),
}

impl<W: Weight> Urn<W> {
    pub fn len(&self) -> usize {
        match self {
            Self::Dice(faces) => faces.len(),
            Self::Cards(cards) => cards.len(),
        }
    }

    pub fn kinds(&self) -> impl Iterator<Item = Id> {
        (0..self.len()).filter_map(move |kind| self.kind(kind))
    }

    pub fn kind(&self, kind: usize) -> Option<Id> {
        match self {
            Self::Dice(faces) => faces.get(kind).map(|(id, _)| *id),
            Self::Cards(cards) => cards.get(kind).map(|(id, _)| *id),
        }
    }

    /// The probability of each kind in one draw.
    pub fn chances(&self) -> Vec<(Id, W)> {
        match self {
            Self::Dice(faces) => faces.clone(),
            Self::Cards(cards) => {
                let size = cards.iter().map(|(_, copies)| copies).sum();
                cards.iter().map(|(id, copies)| (*id, W::ratio(*copies, size))).collect()
            }
        }
    }

    /// The most draws that can be of one kind.
    pub fn supply(&self, kind: usize) -> u64 {
        if let Self::Cards(cards) = self { cards[kind].1 } else { u64::MAX }
    }

    pub fn reversed(&self) -> Self {
        match self {
            Self::Dice(faces) => Self::Dice(faces.iter().rev().cloned().collect()),
            Self::Cards(cards) => Self::Cards(cards.iter().rev().copied().collect()),
        }
    }
}

/// The chances of how many draws are of one kind, given that none is of an earlier kind.
pub struct Splits<'a, W> {
    urn: &'a Urn<W>,
    /// For dice, the probability of the kinds from each on, and for cards their copies.
    later_share: Vec<W>,
    later_copies: Vec<u64>,
    known: HashMap<(usize, u64), Rc<[W]>>,
}

impl<'a, W: Weight> Splits<'a, W> {
    pub fn new(urn: &'a Urn<W>) -> Self {
        let (mut later_share, mut later_copies) =
            (vec![W::ZERO; urn.len() + 1], vec![0; urn.len() + 1]);
        for kind in (0..urn.len()).rev() {
            match urn {
                Urn::Dice(faces) => {
                    later_share[kind] = later_share[kind + 1].clone();
                    later_share[kind].add(&faces[kind].1);
                }
                Urn::Cards(cards) => later_copies[kind] = later_copies[kind + 1] + cards[kind].1,
            }
        }
        Self { urn, later_share, later_copies, known: HashMap::default() }
    }

    /// As [`Self::of`], but remembered. `wanted` must follow from `draws`.
    pub fn remembered(&mut self, kind: usize, draws: u64, wanted: u64) -> Rc<[W]> {
        if let Some(known) = self.known.get(&(kind, draws)) {
            return known.clone();
        }
        let chances: Rc<[W]> = self.of(kind, draws, wanted).into();
        self.known.insert((kind, draws), chances.clone());
        chances
    }

    /// The chance that 0, 1, … of `draws` are of this kind. That of `wanted` stands for any more
    /// too, and the list may stop early if the rest are impossible.
    pub fn of(&self, kind: usize, draws: u64, wanted: u64) -> Vec<W> {
        let mut chances = vec![W::ZERO; wanted.min(self.urn.supply(kind)) as usize + 1];
        let mut add = |count: u64, chance: &W| chances[count.min(wanted) as usize].add(chance);
        match self.urn {
            _ if kind + 1 == self.urn.len() => add(draws, &W::ONE),
            Urn::Dice(faces) => {
                let odds = faces[kind].1.over(&self.later_share[kind + 1]);
                let mut chance =
                    self.later_share[kind + 1].over(&self.later_share[kind]).power(draws);
                for count in 0..=draws {
                    add(count, &chance);
                    chance = chance.times(&odds).times(&W::ratio(draws - count, count + 1));
                }
            }
            Urn::Cards(cards) => {
                let (copies, others) = (cards[kind].1, self.later_copies[kind + 1]);
                let fewest = draws.saturating_sub(others);
                // The chance of the fewest is that the scarcer of the drawn and the undrawn avoid
                // one side.
                let (picks, side) =
                    if fewest == 0 { (draws, others) } else { (copies + others - draws, copies) };
                let avoided = copies + others - side;
                let step = |at: u64| {
                    W::ratio(copies + others - picks.max(avoided) - at, copies + others - at)
                };
                let mut chance =
                    (0..picks.min(avoided)).fold(W::ONE, |chance, at| chance.times(&step(at)));
                for count in fewest..=draws.min(copies) {
                    add(count, &chance);
                    chance = (chance.times(&W::ratio(copies - count, count + 1)))
                        .times(&W::ratio(draws - count, others + count + 1 - draws));
                }
            }
        }
        chances
    }
}

/// `1 + p + … + p^(n-1)` and `p^n`.
pub fn geometric<W: Weight>(p: &W, n: u64) -> (W, W) {
    if n == 0 {
        return (W::ZERO, W::ONE);
    }
    let (mut sum, half) = geometric(p, n / 2);
    sum.add(&sum.times(&half));
    let power = half.times(&half);
    if n.is_multiple_of(2) {
        return (sum, power);
    }
    sum.add(&power);
    (sum, power.times(p))
}
