//! Listing the draws from an urn, with or without their order. Each counts its list before it
//! starts.

use super::urn::{Splits, Urn};
use crate::diagnostic::Result;
use crate::limits::{EXACT_STATES, VALUE_ITEMS};
use crate::solve::refusal;
use crate::solve::state::{Id, Weight};
use crate::sorted::CompactSort;

/// Takes some kinds, each with how many were drawn, and the probability of that.
type EachMultiset<'a, W> = dyn FnMut(&[(usize, u64)], W) -> Result<()> + 'a;

fn check_count(lists: f64, len: u64) -> Result<()> {
    let is_within = lists <= EXACT_STATES as f64 && lists * len as f64 <= VALUE_ITEMS as f64;
    if is_within { Ok(()) } else { Err(refusal::too_many_states()) }
}

/// Gives `each` way for the `kept` draws of the earliest kinds to fall, out of `draws`.
pub fn multisets<W: Weight>(
    urn: &Urn<W>,
    draws: u64,
    kept: u64,
    each: &mut EachMultiset<W>,
) -> Result<()> {
    check_count(1.0, kept)?;
    // ways[n] is how many multisets of n there are among the kinds so far.
    let mut ways = vec![0.0; kept as usize + 1];
    ways[0] = 1.0;
    for kind in 0..urn.len() {
        crate::guard::poll()?;
        (1..ways.len()).for_each(|n| ways[n] += ways[n - 1]);
        let beyond = usize::try_from(urn.supply(kind)).unwrap_or(usize::MAX).saturating_add(1);
        (beyond..ways.len()).rev().for_each(|n| ways[n] -= ways[n - beyond]);
        check_count(ways[kept as usize], kept)?;
    }
    extend(&mut Splits::new(urn), &mut Vec::new(), (draws, kept), W::ONE, each)
}

fn extend<W: Weight>(
    splits: &mut Splits<W>,
    picks: &mut Vec<(usize, u64)>,
    (draws, wanted): (u64, u64),
    mut weight: W,
    each: &mut EachMultiset<W>,
) -> Result<()> {
    if wanted == 0 {
        return each(picks, weight);
    }
    for kind in picks.last().map_or(0, |(kind, _)| kind + 1).. {
        let chances = splits.remembered(kind, draws, wanted);
        for (count, chance) in
            (0..).zip(chances.iter()).skip(1).filter(|(_, chance)| !chance.is_zero())
        {
            picks.push((kind, count));
            extend(splits, picks, (draws - count, wanted - count), weight.times(chance), each)?;
            picks.pop();
        }
        if chances[0].is_zero() {
            break;
        }
        weight = weight.times(&chances[0]);
    }
    Ok(())
}

/// Gives `each` way for `len` draws to fall in order.
pub fn sequences<W: Weight>(
    mut urn: Urn<W>,
    len: usize,
    each: &mut dyn FnMut(&[Id], W) -> Result<()>,
) -> Result<()> {
    // There are fewest ways if the scarcest kinds run out first.
    let mut supplies: Vec<u64> = (0..urn.len()).map(|kind| urn.supply(kind)).collect();
    supplies.sort_compact_by(|a, b| b.cmp(a));
    let mut fewest = 1.0;
    for _ in 0..len {
        fewest *= supplies.len() as f64;
        check_count(fewest, len as u64)?;
        supplies.last_mut().into_iter().for_each(|scarcest| *scarcest -= 1);
        supplies.pop_if(|scarcest| *scarcest == 0);
    }
    continue_sequence(&mut urn, &mut Vec::new(), len, W::ONE, each)
}

fn continue_sequence<W: Weight>(
    urn: &mut Urn<W>,
    drawn: &mut Vec<Id>,
    len: usize,
    weight: W,
    each: &mut dyn FnMut(&[Id], W) -> Result<()>,
) -> Result<()> {
    let mut possible = (0..urn.len()).filter(|kind| urn.supply(*kind) > 0);
    let (first, second, start) = (possible.next(), possible.next(), drawn.len());
    if start == len || second.is_none() {
        drawn.resize(len, first.and_then(|kind| urn.kinds().nth(kind)).unwrap_or(Id::NULL));
        let given = each(drawn, weight);
        drawn.truncate(start);
        return given;
    }
    let size: u64 =
        if let Urn::Cards(cards) = urn { cards.iter().map(|(_, copies)| copies).sum() } else { 0 };
    for kind in 0..urn.len() {
        let (id, chance) = match urn {
            Urn::Dice(faces) => faces[kind].clone(),
            Urn::Cards(cards) if cards[kind].1 == 0 => continue,
            Urn::Cards(cards) => {
                cards[kind].1 -= 1;
                (cards[kind].0, W::ratio(cards[kind].1 + 1, size))
            }
        };
        drawn.push(id);
        crate::stack::grow(|| continue_sequence(urn, drawn, len, weight.times(&chance), each))??;
        drawn.pop();
        if let Urn::Cards(cards) = urn {
            cards[kind].1 += 1;
        }
    }
    Ok(())
}
