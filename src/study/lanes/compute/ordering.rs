//! Extremes and sorting. A sorting network does the same steps whatever the data, so it suits lanes.

use std::collections::BTreeSet;

use super::arithmetic::pair;
use super::comparison::test;
use super::{Calculator, Operation, records};
use crate::study::lanes::column::{Ints, Mask, Pairing, Test};
use crate::study::lanes::wide::{Parts, Shape, Symbols, Wide};
use crate::value::Value;
use crate::value::number::EXACT_FLOAT_LIMIT;

/// A stable network takes a step for each pair of items, so it is kept to short lists.
const MOST_SORTED_BY_KEY: usize = 24;

/// The most symbols, and the most numbers, in a list that is ordered by rank.
const MOST_RANKED: usize = 256;

/// The pairs of positions that Batcher's merge exchange compares, in order (Knuth's Algorithm 5.2.2M).
fn network(len: usize) -> Vec<(usize, usize)> {
    let (top, mut pairs) = (len.next_power_of_two() / 2, Vec::new());
    for p in std::iter::successors(Some(top), |p| Some(p / 2)).take_while(|p| *p > 0) {
        let (mut q, mut r, mut distance) = (top, 0, p);
        while distance > 0 {
            let firsts = (0..len.saturating_sub(distance)).filter(|at| at & p == r);
            pairs.extend(firsts.map(|at| (at, at + distance)));
            (distance, q, r) = (q - p, q / 2, p);
        }
    }
    pairs
}

/// Puts the `kept` first of `numbers` in order: the least if `first` is `Min`, else the greatest.
pub fn sort_leading(
    first: Pairing,
    numbers: &mut Vec<Wide>,
    kept: usize,
    lanes: &Mask,
) -> Option<()> {
    let second = if first == Pairing::Min { Pairing::Max } else { Pairing::Min };
    // Going backwards finds the steps, and the halves of steps, that reach what is kept.
    let mut is_needed: Vec<bool> = (0..numbers.len()).map(|at| at < kept).collect();
    let mut steps = Vec::new();
    for (a, b) in network(numbers.len()).into_iter().rev() {
        if is_needed[a] || is_needed[b] {
            steps.push([(a, first, is_needed[a]), (b, second, is_needed[b])]);
            (is_needed[a], is_needed[b]) = (true, true);
        }
    }
    for step in steps.into_iter().rev() {
        let [a, b] = step.map(|(at, ..)| std::mem::replace(&mut numbers[at], Wide::NULL));
        for (at, pairing, _) in step.into_iter().filter(|(.., is_needed)| *is_needed) {
            numbers[at] = pair(pairing, &a, &b, lanes)?;
        }
    }
    numbers.truncate(kept);
    Some(())
}

impl Calculator {
    /// The parts, which must be numbers, with one that never comes `first` for those a lane lacks.
    fn contenders(&mut self, first: Pairing, parts: &Parts, lanes: &Mask) -> Option<Vec<Wide>> {
        let last_of = |item: &Wide| match (item.ints(), first) {
            (Some(ints), Pairing::Min) => i64::from(ints.high),
            (Some(ints), _) => i64::from(ints.low),
            (None, Pairing::Min) => EXACT_FLOAT_LIMIT - 1,
            (None, _) => 1 - EXACT_FLOAT_LIMIT,
        };
        let lasts = parts.items.iter().map(last_of);
        let filler = if first == Pairing::Min { lasts.max() } else { lasts.min() }.unwrap_or(0);
        let are_numbers = parts.items.iter().all(Wide::is_number);
        are_numbers.then(|| self.padded(parts, &Wide::Same(Value::Int(filler)), lanes))
    }

    /// For a list with text, null or booleans in it: all that it may hold, in order, and the list of
    /// the places of its elements there.
    pub(super) fn ranked(&mut self, list: &Wide, lanes: &Mask) -> Option<(Wide, Wide)> {
        let list = list.elements(lanes).filter(|list| !list.items.iter().all(Wide::is_number))?;
        let mut codes = BTreeSet::new();
        for (position, item) in list.items.iter().enumerate() {
            let having = list.having(position, lanes);
            let held = self.symbols.codes(item, &having)?;
            let symbols = held.lanes_where(Test::Less, &Symbols::LEAST_NUMBER.into(), &having);
            for kind in [having.and_not(&symbols), symbols].iter().filter(|kind| !kind.is_empty()) {
                let held = Some(held.measured(kind)).filter(|held| held.span() <= MOST_RANKED)?;
                codes.extend(held.low..=held.high);
            }
        }
        let order: BTreeSet<Value> =
            codes.into_iter().map(|code| self.symbols.decode(code)).collect();
        let places =
            Wide::Same(Value::dict(order.iter().cloned().zip((0..).map(Value::Int))).ok()?);
        let ranks = self.map_parts(&list, lanes, |this, position, lanes| {
            this.at_once(Operation::Index, &[places.clone(), list.items[position].clone()], lanes)
        })?;
        Some((Wide::Same(Value::array(order.into_iter().collect()).ok()?), ranks))
    }

    /// Undoes [`Self::ranked`], for a place, a list of places or a tally of them.
    pub(super) fn unranked(&mut self, ranked: &Wide, order: &Wide, lanes: &Mask) -> Option<Wide> {
        let Some((outcomes, counts)) = ranked.tally() else {
            return self.at_once(Operation::Index, &[order.clone(), ranked.clone()], lanes);
        };
        Wide::of_parts(Shape::Tally, vec![self.unranked(outcomes, order, lanes)?, counts.clone()])
    }

    /// `min` or `max` of one array or dictionary.
    pub(super) fn extreme(&mut self, which: Pairing, whole: &Wide, lanes: &Mask) -> Option<Wide> {
        let parts = whole.parts(lanes).filter(|parts| parts.len().low > 0)?;
        let numbers = self.contenders(which, &parts, lanes)?;
        numbers[1..]
            .iter()
            .try_fold(numbers[0].clone(), |best, next| pair(which, &best, next, lanes))
    }

    /// `argmin` or `argmax`.
    pub(super) fn place_of_extreme(
        &mut self,
        which: Pairing,
        whole: &Wide,
        lanes: &Mask,
    ) -> Option<Wide> {
        if let Some(keys) = records::keys(whole) {
            let position = self.place_of_extreme(which, &records::values(whole)?, lanes)?;
            return self.at_once(Operation::Index, &[keys, position], lanes);
        }
        let best = self.extreme(which, whole, lanes)?;
        let matches = self.matches(whole, &best, lanes)?;
        let earliest =
            |later, (at, here): (usize, &Mask)| Ints::select(here, &(at as i32).into(), &later);
        Some(matches.iter().enumerate().rfold(0.into(), earliest).into())
    }

    /// `lowest` or `highest`.
    pub(super) fn leading(
        &mut self,
        first: Pairing,
        list: &Wide,
        count: &Ints,
        lanes: &Mask,
    ) -> Option<Wide> {
        let list = list.elements(lanes)?;
        let len = list.len().pair(Pairing::Min, &count.within(0, i32::MAX, lanes)?, lanes)?;
        let mut numbers = self.contenders(first, &list, lanes)?;
        sort_leading(first, &mut numbers, len.high as usize, lanes)?;
        Wide::of_parts(Shape::List(len), numbers)
    }

    pub(super) fn sorted_by(&mut self, list: &Wide, keys: &Wide, lanes: &Mask) -> Option<Wide> {
        let list = list.elements(lanes).filter(|list| list.items.len() <= MOST_SORTED_BY_KEY)?;
        let mut keys = self.contenders(Pairing::Min, &*keys.elements(lanes)?, lanes)?;
        let mut items = list.items.clone();
        for at in (1..items.len()).flat_map(|end| (1..=end).rev()) {
            let swaps = test(Test::Less, &keys[at], &keys[at - 1], lanes)?;
            for values in [&mut keys, &mut items] {
                let (a, b) = (&values[at - 1], &values[at]);
                (values[at - 1], values[at]) = (
                    self.symbols.merge(&swaps, b, a, lanes),
                    self.symbols.merge(&swaps, a, b, lanes),
                );
            }
        }
        Wide::of_parts(list.shape.clone(), items)
    }

    /// Sorts the numbers, and keeps the first of each run with the length of the run.
    pub(super) fn tally(&mut self, list: &Wide, lanes: &Mask) -> Option<Wide> {
        let sorted = self.leading(Pairing::Min, list, &i32::MAX.into(), lanes)?;
        let sorted = sorted.elements(lanes).filter(|sorted| sorted.len().low > 0)?;
        let (mut run, mut runs, mut firsts) = (Ints::from(1), Vec::new(), Vec::new());
        for at in (0..sorted.items.len()).rev() {
            let having = sorted.having(at, lanes);
            let repeats = match at.checked_sub(1) {
                Some(before) => self.same(&sorted.items[at], &sorted.items[before], &having)?,
                None => Mask::filled(false, lanes.width()),
            };
            runs.insert(0, Wide::from(run.clone()));
            firsts.insert(0, having.and_not(&repeats));
            run = Ints::select(&repeats, &run.pair(Pairing::Add, &1.into(), lanes)?, &1.into());
        }
        let lists =
            vec![self.kept(&sorted.items, &firsts, lanes)?, self.kept(&runs, &firsts, lanes)?];
        Wide::of_parts(Shape::Tally, lists)
    }
}
