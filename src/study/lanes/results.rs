//! Counting the results of a batch, so that a value is built only for each distinct one.

use super::column::{Ints, Mask, Pairing, Reals, Test};
use super::wide::{Symbols, Wide};
use crate::study::simulate::Counts;

/// Up to this many keys, a comparison for each beats going through the lanes.
const FEW_KEYS: usize = 20;
const MOST_KEYS: usize = 1 << 14;

/// A float that fewer than one lane in this many hold is not worth counting.
const COMMON_SHARE: usize = 64;

/// Adds the `results` in `lanes` to `counts`.
pub(super) fn count(results: &Wide, lanes: &Mask, symbols: &Symbols, counts: &mut Counts) {
    let mut add = |lane, times: usize| counts.add(symbols.value_at(results, lane), times as u64);
    if let Wide::Reals(reals) = results {
        let mut rest = lanes.clone();
        while let Some(lane) = { rest.iter().next() } {
            let holding = reals.test(Test::Equal, &Reals::Same(reals.at(lane)), &rest);
            if holding.count() <= lanes.count() / COMMON_SHARE {
                break;
            }
            add(lane, holding.count());
            rest = rest.and_not(&holding);
        }
        return rest.iter().for_each(|lane| counts.add_rare(symbols.value_at(results, lane)));
    }
    let Some(keys) = keys(results, lanes) else {
        return lanes.iter().for_each(|lane| add(lane, 1));
    };
    if keys.span() <= FEW_KEYS {
        for key in keys.low..=keys.high {
            let holding = keys.lanes_where(Test::Equal, &key.into(), lanes);
            holding.iter().take(1).for_each(|lane| add(lane, holding.count()));
        }
        return;
    }
    let mut seen = vec![(0_u32, 0_u32); keys.span()];
    lanes.iter().for_each(|lane| {
        let (example, times) = &mut seen[keys.cells.at(lane).abs_diff(keys.low) as usize];
        (*example, *times) = (lane as u32, *times + 1);
    });
    let seen = seen.into_iter().filter(|(_, times)| *times > 0);
    seen.for_each(|(lane, times)| add(lane as usize, times as usize));
}

/// Numbers in a small range, such that lanes with one number have one value.
fn keys(value: &Wide, lanes: &Mask) -> Option<Ints> {
    let keys = match value {
        Wide::Same(_) => 0.into(),
        Wide::Flags(flags) => flags.into(),
        Wide::Ints(ints) if ints.span() <= FEW_KEYS => ints.clone(),
        Wide::Ints(ints) => ints.measured(lanes),
        Wide::Codes(codes) => Symbols::closed_up(codes, lanes)?,
        Wide::Reals(_) | Wide::Boxed(_) => return None,
        Wide::Parts(_) => {
            let parts = value.parts(lanes)?;
            parts.items.iter().enumerate().try_fold(parts.len(), |so_far, (position, item)| {
                let having = parts.having(position, lanes);
                let digit = keys(item, &having)?;
                let digit = Ints::select(&having, &digit, &digit.low.into());
                let digit = digit.pair(Pairing::Subtract, &digit.low.into(), lanes)?;
                let shifted =
                    so_far.pair(Pairing::Multiply, &(digit.span() as i32).into(), lanes)?;
                shifted.pair(Pairing::Add, &digit, lanes).filter(|keys| keys.span() <= MOST_KEYS)
            })?
        }
    };
    (keys.span() <= MOST_KEYS).then_some(keys)
}
