//! Counting the results of a batch, so that a value is built only for each distinct one.

use super::column::{Mask, Reals, Test};
use super::wide::{Groups, Symbols, Wide};
use crate::study::simulate::Counts;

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
    match Groups::of(std::slice::from_ref(results), lanes) {
        Some(groups) => groups.sizes().into_iter().for_each(|(lane, times)| add(lane, times)),
        None => lanes.iter().for_each(|lane| add(lane, 1)),
    }
}
