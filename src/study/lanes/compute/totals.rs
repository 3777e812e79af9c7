//! Sums, products and counts over the parts of a value.

use super::arithmetic::{binary, pair};
use super::searching::truths;
use super::{Calculator, Operation};
use crate::study::lanes::column::{Ints, Mask, Pairing, Reals};
use crate::study::lanes::wide::Wide;
use crate::syntax::ast::BinaryOp;

/// Whether it holds only small whole numbers and booleans, at any depth.
fn is_whole(value: &Wide, lanes: &Mask) -> bool {
    let has_whole_parts = || {
        value.parts(lanes).is_some_and(|parts| parts.items.iter().all(|item| is_whole(item, lanes)))
    };
    value.ints().is_some() || value.is_boolean() || has_whole_parts()
}

/// The sum of `terms`, rounded once as the language's is. NaN if two floats cannot hold it exactly.
fn exact_sum(terms: impl Iterator<Item = f64>) -> f64 {
    let add_with_error = |a: f64, b: f64| {
        let (sum, from_b) = (a + b, (a + b) - a);
        (sum, (a - (sum - from_b)) + (b - from_b))
    };
    let (total, error) = terms.fold((0.0, 0.0), |(total, error), term| {
        let (total, lost) = add_with_error(total, term);
        let (error, lost_for_good) = add_with_error(error, lost);
        (total, if lost_for_good == 0.0 { error } else { f64::NAN })
    });
    total + error
}

impl Calculator {
    pub(super) fn sum(&mut self, whole: &Wide, lanes: &Mask) -> Option<Wide> {
        let parts = whole.parts(lanes)?;
        if parts.items.iter().any(Wide::is_collection) {
            let is_table = !parts.is_ragged()
                && parts.items.iter().all(|row| row.is_collection() && is_whole(row, lanes));
            let add = |total, row: &Wide| {
                self.at_once(Operation::Binary(BinaryOp::Add), &[total, row.clone()], lanes)
            };
            return is_table.then(|| parts.items.iter().try_fold(0.into(), add))?;
        }
        let terms = self.terms(whole, 0, lanes)?;
        if terms.iter().all(|term| term.ints().is_some()) {
            return terms
                .iter()
                .try_fold(0.into(), |total, term| pair(Pairing::Add, &total, term, lanes));
        }
        let terms: Vec<Reals> = terms.iter().map(Wide::reals).collect::<Option<_>>()?;
        Reals::from_fn(lanes, |lane| exact_sum(terms.iter().map(|term| term.at(lane))))
            .map(Wide::Reals)
    }

    /// The parts as numbers, with `neutral` for those that a lane lacks.
    fn terms(&mut self, whole: &Wide, neutral: i32, lanes: &Mask) -> Option<Vec<Wide>> {
        let parts = whole.parts(lanes)?;
        let counted = parts.with_items(parts.items.iter().map(Wide::counted).collect());
        counted
            .items
            .iter()
            .all(Wide::is_number)
            .then(|| self.padded(&counted, &neutral.into(), lanes))
    }

    /// [`Self::terms`], if they are whole, so that the order of working does not matter.
    fn whole_terms(&mut self, whole: &Wide, neutral: i32, lanes: &Mask) -> Option<Vec<Wide>> {
        self.terms(whole, neutral, lanes)
            .filter(|terms| terms.iter().all(|term| term.ints().is_some()))
    }

    pub(super) fn product(&mut self, whole: &Wide, lanes: &Mask) -> Option<Wide> {
        let factors = self.whole_terms(whole, 1, lanes)?;
        factors
            .iter()
            .try_fold(1.into(), |so_far, factor| pair(Pairing::Multiply, &so_far, factor, lanes))
    }

    pub(super) fn mean(&mut self, list: &Wide, lanes: &Mask) -> Option<Wide> {
        let elements = list.elements(lanes)?;
        let is_plain = elements.items.iter().all(|item| item.is_single() && is_whole(item, lanes));
        is_plain.then(|| {
            binary(BinaryOp::Divide, &self.sum(list, lanes)?, &elements.len().into(), lanes)
        })?
    }

    /// `cumsum`
    pub(super) fn running_totals(&mut self, list: &Wide, lanes: &Mask) -> Option<Wide> {
        let (terms, mut total) = (self.whole_terms(list, 0, lanes)?, 0.into());
        self.map_parts(&*list.elements(lanes)?, lanes, |_, position, _| {
            total = pair(Pairing::Add, &total, &terms[position], lanes)?;
            Some(total.clone())
        })
    }

    pub(super) fn count_true(&mut self, flags: &Wide, lanes: &Mask) -> Option<Wide> {
        Some(Ints::count(&truths(&*flags.parts(lanes)?, lanes)?, lanes.width()).into())
    }

    /// Counting an array among single values is a slip that the built-in reports.
    pub(super) fn count_same(&mut self, whole: &Wide, sought: &Wide, lanes: &Mask) -> Option<Wide> {
        let matches = self.matches(whole, sought, lanes).filter(|_| sought.is_single())?;
        Some(Ints::count(&matches, lanes.width()).into())
    }

    /// The lanes in which some flag, at any depth, is `wanted`.
    pub(super) fn any_is(&mut self, wanted: bool, flags: &Wide, lanes: &Mask) -> Option<Mask> {
        let (parts, mut found) = (flags.parts(lanes)?, lanes.only_if(false));
        for (position, flag) in parts.items.iter().enumerate() {
            let having = parts.having(position, lanes);
            found = found.or(&match super::comparison::truth(flag, &having) {
                Some(holds) if wanted => holds,
                Some(holds) => having.and_not(&holds),
                None => self.any_is(wanted, flag, &having)?,
            });
        }
        Some(found)
    }
}
