//! What the numbers of a dictionary mean, and so how they combine into bars.
//!
//! Cumulative shares are taken apart into each outcome's own, and summed again over the slots. So they
//! are binned, gathered and compared just as distributions are.

use super::figures::SLACK;
use super::slots::Layout;
use super::{Slot, SlotKind, coordinate, nothing_to_draw};
use crate::diagnostic::Result;
use crate::guard;
use crate::value::{Dict, Kind, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Share,
    AtLeast,
    AtMost,
    /// Any other numbers.
    Amount,
}

impl Measure {
    /// What `at_least`, `round` and `load` give are plain dictionaries, so they are known by their numbers.
    pub(super) fn describes(self, dict: &Dict) -> bool {
        if dict.distribution().is_some() {
            return self == Self::Share;
        }
        let share = |value: &Value| {
            value
                .to_f64()
                .filter(|x| value.kind() == Kind::Number && (0.0..=1.0 + SLACK).contains(x))
        };
        let Some(mut shares) = dict.values().map(share).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let is_one = |x: f64| (x - 1.0).abs() <= SLACK;
        match self {
            Self::Share => return is_one(shares.iter().sum()),
            Self::AtLeast => shares.reverse(),
            _ => {}
        }
        let is_axis = dict.keys().all(|key| key.kind() == Kind::Number) && dict.keys().is_sorted();
        let rises = shares.is_sorted() && (shares.len() == 1 || shares.first() < shares.last());
        is_axis && rises && shares.last().is_some_and(|last| is_one(*last))
    }

    /// What the slots stand for, and what their heights are.
    pub(super) fn axis_names(self) -> [String; 2] {
        let names = match self {
            Self::Share => ["outcome", "chance"],
            Self::AtLeast => ["outcome", "chance of at least"],
            Self::AtMost => ["outcome", "chance of at most"],
            Self::Amount => ["", ""],
        };
        names.map(str::to_owned)
    }

    /// The height at each of the outcomes that are `wanted`, with none put together. Cumulative
    /// shares stay level across a gap between outcomes, so there the curve has a step.
    pub(super) fn curve(
        self,
        xs: &[f64],
        weights: &[Option<f64>],
        wanted: impl Iterator<Item = usize>,
    ) -> Vec<(f64, f64)> {
        let mut heights: Vec<f64> = weights.iter().map(|it| it.unwrap_or(0.0)).collect();
        let mut sum = 0.0;
        let accumulate = |height: &mut f64| {
            sum += *height;
            *height = f64::min(sum, 1.0);
        };
        match self {
            Self::AtLeast => heights.iter_mut().rev().for_each(accumulate),
            Self::AtMost => heights.iter_mut().for_each(accumulate),
            _ => return wanted.filter_map(|at| Some((xs[at], weights[at]?))).collect(),
        }
        let nearest = xs.windows(2).map(|pair| pair[1] - pair[0]).fold(1.0, f64::min);
        let mut points: Vec<(f64, f64)> = Vec::new();
        for (x, height) in wanted.map(|at| (xs[at], heights[at])) {
            match points.last().copied().filter(|(before, _)| x - before > 1.5 * nearest) {
                Some((_, level)) if self == Self::AtMost => points.push((x - nearest, level)),
                Some((before, _)) => points.push((before + nearest, height)),
                None => {}
            }
            points.push((x, height));
        }
        points
    }

    /// The amount under each key, or the share of that outcome alone.
    pub(super) fn weights(self, dict: &Dict, keys: &[&Value]) -> Result<Vec<Option<f64>>> {
        let weight = |(step, key): (usize, &&Value)| {
            guard::poll_every(step)?;
            dict.get(*key).filter(|value| !value.is_null()).map(coordinate).transpose()
        };
        let mut weights = keys.iter().enumerate().map(weight).collect::<Result<Vec<_>>>()?;
        let total: f64 = weights.iter().flatten().sum();
        let mut before = 0.0;
        let own_share = |sum: &mut f64| *sum -= std::mem::replace(&mut before, *sum);
        match self {
            Self::Share if total > 0.0 => weights.iter_mut().flatten().for_each(|it| *it /= total),
            Self::Share => return Err(nothing_to_draw()),
            Self::AtLeast => weights.iter_mut().flatten().rev().for_each(own_share),
            Self::AtMost => weights.iter_mut().flatten().for_each(own_share),
            Self::Amount => {}
        }
        Ok(weights)
    }

    pub(super) fn heights(self, weights: &[Option<f64>], layout: &Layout) -> Vec<Option<f64>> {
        let mut heights = vec![None; layout.slots.len()];
        for (weight, place) in weights.iter().zip(&layout.places) {
            if let Some(weight) = weight {
                // An outcome whose chance underflowed is still possible.
                let least = if self == Self::Share { f64::MIN_POSITIVE } else { f64::MIN };
                *heights[*place].get_or_insert(0.0) += weight.max(least);
            }
        }
        let mut sum = 0.0;
        let accumulate = |(height, slot): (&mut Option<f64>, &Slot)| {
            sum += height.unwrap_or(0.0);
            *height = (slot.kind != SlotKind::Break).then_some(f64::min(sum, 1.0));
        };
        match self {
            Self::AtLeast => heights.iter_mut().zip(&layout.slots).rev().for_each(accumulate),
            Self::AtMost => heights.iter_mut().zip(&layout.slots).for_each(accumulate),
            Self::Share => {}
            // Amounts do not add up.
            Self::Amount if layout.slots.last().is_some_and(|it| it.kind == SlotKind::Others) => {
                heights[layout.slots.len() - 1] = None;
            }
            Self::Amount => {}
        }
        heights
    }
}
