//! Finding the lanes that hold equal values, without building the values.

use super::{Symbols, Wide};
use crate::study::lanes::column::{Cells, Column, Ints, Mask, Pairing, Test};

/// Up to this many keys, a comparison for each beats going through the lanes.
const FEW_KEYS: usize = 20;
const MOST_KEYS: usize = 1 << 14;

/// Lanes, sorted by what they hold. Those of one group hold the same.
pub struct Groups<'a> {
    keys: Ints,
    lanes: &'a Mask,
}

impl<'a> Groups<'a> {
    /// `None` if `values` could be too many things.
    pub fn of(values: &[Wide], lanes: &'a Mask) -> Option<Self> {
        let with_next = |so_far, value| with_digit(so_far, keys(value, lanes)?, lanes);
        Some(Self { keys: values.iter().try_fold(0.into(), with_next)?, lanes })
    }

    /// One lane of each group, and how many it stands for.
    pub fn sizes(&self) -> Vec<(usize, usize)> {
        let Self { keys, lanes } = self;
        if keys.span() <= FEW_KEYS {
            let groups =
                (keys.low..=keys.high).map(|key| keys.lanes_where(Test::Equal, &key.into(), lanes));
            return groups
                .filter_map(|group| Some((group.iter().next()?, group.count())))
                .collect();
        }
        let mut seen = vec![(0_u32, 0_u32); keys.span()];
        lanes.iter().for_each(|lane| {
            let (example, size) = &mut seen[self.group_of(lane)];
            (*example, *size) = (lane as u32, *size + 1);
        });
        let seen = seen.into_iter().filter(|(_, size)| *size > 0);
        seen.map(|(lane, size)| (lane as usize, size as usize)).collect()
    }

    /// One lane of each group, and for every lane, the position of its own among those.
    pub fn examples(&self) -> (Vec<usize>, Ints) {
        let (mut examples, mut positions) = (Vec::new(), vec![None; self.keys.span()]);
        let mut column = Column::scratch(self.lanes.width());
        let out = column.cells_mut();
        self.lanes.iter().for_each(|lane| {
            out[lane] = *positions[self.group_of(lane)].get_or_insert_with(|| {
                examples.push(lane);
                examples.len() as i32 - 1
            });
        });
        let last = examples.len() as i32 - 1;
        (examples, Ints::new(Cells::Each(column), 0, last))
    }

    fn group_of(&self, lane: usize) -> usize {
        self.keys.cells.at(lane).abs_diff(self.keys.low) as usize
    }
}

/// Numbers in a small range, such that lanes with one number have one value.
fn keys(value: &Wide, lanes: &Mask) -> Option<Ints> {
    match value {
        Wide::Same(_) => Some(0.into()),
        Wide::Flags(flags) => Some(flags.into()),
        Wide::Ints(ints) if ints.span() <= FEW_KEYS => Some(ints.clone()),
        Wide::Ints(ints) => Some(ints.measured(lanes)),
        Wide::Codes(codes) => Symbols::closed_up(codes, lanes),
        Wide::Reals(_) | Wide::Boxed(_) => None,
        Wide::Parts(_) => {
            let parts = value.parts(lanes)?;
            parts.items.iter().enumerate().try_fold(parts.len(), |so_far, (position, item)| {
                let having = parts.having(position, lanes);
                let mut digit = keys(item, &having)?;
                if !having.covers(lanes) {
                    digit = Ints::select(&having, &digit, &digit.low.into());
                }
                with_digit(so_far, digit, lanes)
            })
        }
    }
}

/// The two as one number, in which `digit` counts the units.
fn with_digit(so_far: Ints, digit: Ints, lanes: &Mask) -> Option<Ints> {
    if so_far.span().saturating_mul(digit.span()) > MOST_KEYS {
        return None;
    }
    if so_far.same().is_some() {
        return Some(digit);
    }
    let from_zero = |ints: &Ints| ints.pair(Pairing::Subtract, &ints.low.into(), lanes);
    let shifted =
        from_zero(&so_far)?.pair(Pairing::Multiply, &(digit.span() as i32).into(), lanes)?;
    shifted.pair(Pairing::Add, &from_zero(&digit)?, lanes)
}
