//! The distribution of a pool's total, without listing the pools.

use super::mixer::Mixer;
use super::urn::{Splits, Urn, geometric};
use crate::diagnostic::Result;
use crate::guard;
use crate::limits::{EXACT_OPERATIONS, EXACT_STATES};
use crate::solve::refusal;
use crate::solve::state::{Id, Weight, Wide, total};
use crate::sorted::CompactSort;
use crate::syntax::ast::{Dice, Keep, Reroll};
use crate::value::Value;

/// Whole numbers in ascending order, each with a weight that is not zero.
pub type Sums<W> = Vec<(i64, W)>;

/// The kinds as numbers, if they are whole, ordered as numbers, and `draws` of them cannot
/// overflow.
pub fn summable(kinds: &[Value], draws: u64) -> Option<Vec<i64>> {
    let is_small = |n: &i64| n.unsigned_abs().checked_mul(draws).is_some_and(|most| most < 1 << 61);
    let number =
        |kind: &Value| kind.to_i64().filter(|n| is_small(n) && kind.kind() == kinds[0].kind());
    kinds.iter().map(number).collect()
}

/// The total of dice notation, and the weight of the explosions that were cut off.
pub fn roll<W: Weight>(dice: &Dice, cut: Wide, threads: Option<usize>) -> Result<(Sums<W>, W)> {
    if dice.faces > EXACT_STATES as u64 {
        return Err(refusal::too_many_states());
    }
    let mut throw = throw::<W>(dice);
    let (mut die, mut cut_off, mut all_land) = (Vec::new(), W::ZERO, W::ONE);
    let explodes =
        |(face, _): &mut (i64, W)| dice.explodes && dice.count > 0 && *face == dice.top();
    if let Some((top, share)) = throw.pop_if(explodes) {
        if W::IS_EXACT {
            return Err(refusal::infinite_in_fractions());
        }
        let (mut so_far, mut goes_on) = (0, W::ONE);
        while goes_on.to_wide() * Wide::new(dice.count as f64) >= cut {
            die.extend(throw.iter().map(|(face, weight)| (so_far + face, goes_on.times(weight))));
            goes_on = goes_on.times(&share);
            so_far += top;
            guard::reserve(size_of_val(&die[..]))?;
        }
        // Fudge dice can reach one total in several ways.
        let zero = [(0, W::ONE)];
        let terms: Vec<_> = die.into_iter().map(|(sum, weight)| (&zero[..], sum, weight)).collect();
        die = Mixer::new(threads).mix(&terms)?;
        let lands = total(&die.iter().map(|(_, weight)| weight.clone()).collect::<Vec<_>>());
        die.iter_mut().for_each(|(_, weight)| *weight = weight.over(&lands));
        let tries;
        (tries, all_land) = geometric(&lands, dice.count);
        cut_off = goes_on.times(&tries);
    } else {
        die = throw;
    }
    let kept = match dice.keep {
        Keep::All => dice.count,
        Keep::Lowest(kept) => kept,
        Keep::Highest(kept) => {
            die.reverse();
            kept
        }
    };
    let (numbers, faces): (Vec<i64>, _) =
        die.into_iter().map(|(face, weight)| (face, (Id::NULL, weight))).unzip();
    let mut sums = totals(&Urn::Dice(faces), &numbers, dice.count, kept, threads)?;
    sums.iter_mut().for_each(|(_, weight)| *weight = weight.times(&all_land));
    Ok((sums, cut_off))
}

/// The face that one throw of a die ends on, after any rerolls.
fn throw<W: Weight>(dice: &Dice) -> Sums<W> {
    let rerolled = dice.reroll.map_or(0, |reroll| reroll.face_count());
    let (stays, returns) = match dice.reroll {
        Some(Reroll { once: true, .. }) => {
            let pairs = dice.faces * dice.faces;
            (W::ratio(dice.faces + rerolled, pairs), Some(W::ratio(rerolled, pairs)))
        }
        _ => (W::ratio(1, dice.faces - rerolled), None),
    };
    let weighted = |face| match dice.reroll {
        Some(reroll) if reroll.covers(face) => Some((face, returns.clone()?)),
        _ => Some((face, stays.clone())),
    };
    (dice.lowest..=dice.top()).filter_map(weighted).collect()
}

/// The total of the `kept` draws of the earliest kinds, where each kind is worth its number.
pub fn totals<W: Weight>(
    urn: &Urn<W>,
    numbers: &[i64],
    draws: u64,
    kept: u64,
    threads: Option<usize>,
) -> Result<Sums<W>> {
    match urn {
        // Two kinds split the draws between them, so there is nothing to add up.
        _ if urn.len() == 2
            && kept == draws
            && numbers[0] != numbers[1]
            && draws < EXACT_STATES as u64 =>
        {
            let total =
                |count: u64| numbers[0] * count as i64 + numbers[1] * (draws - count) as i64;
            let chances = (0..=draws).map(total).zip(Splits::new(urn).of(0, draws, draws));
            let mut sums: Sums<W> = chances.filter(|(_, chance)| !chance.is_zero()).collect();
            sums.sort_compact_by_key(|(sum, _)| *sum);
            Ok(sums)
        }
        Urn::Dice(faces) if kept == draws => {
            let mut die: Sums<W> =
                numbers.iter().zip(faces).map(|(n, (_, weight))| (*n, weight.clone())).collect();
            die.sort_compact_by_key(|(n, _)| *n);
            convolve(die, draws, threads)
        }
        _ => by_kinds(urn, draws, kept, threads, |kind, count| numbers[kind] * count as i64),
    }
}

/// How many different kinds there are among `draws`.
pub fn varieties<W: Weight>(urn: &Urn<W>, draws: u64) -> Result<Sums<W>> {
    by_kinds(urn, draws, draws, Some(1), |_, count| i64::from(count > 0))
}

/// The sum of two independent totals.
pub fn add<W: Weight>(a: &Sums<W>, b: &Sums<W>, threads: Option<usize>) -> Result<Sums<W>> {
    Mixer::new(threads).add(a, b)
}

/// The sum of `count` rolls of `die`.
fn convolve<W: Weight>(mut die: Sums<W>, count: u64, threads: Option<usize>) -> Result<Sums<W>> {
    if count <= 1 {
        return Ok(if count == 0 { vec![(0, W::ONE)] } else { die });
    }
    // There are at least this many totals, and the last step multiplies half of them by half.
    let totals = count.saturating_mul(die.len() as u64 - 1);
    if totals > EXACT_STATES as u64 {
        return Err(refusal::too_many_states());
    }
    if totals * totals / if W::IS_EXACT { 2 } else { 4 } > EXACT_OPERATIONS {
        return Err(refusal::too_much_work());
    }
    // In fractions, whole weights spare a reduction at every step.
    let scale = die
        .iter()
        .fold(W::ONE, |scale, (_, weight)| scale.times(&weight.times(&scale).denominator()));
    die.iter_mut().for_each(|(_, weight)| *weight = weight.times(&scale));
    let mut mixer = Mixer::new(threads);
    let mut add = |a: &Sums<W>, b: &Sums<W>| mixer.add(a, b);
    let mut sums = die.clone();
    if W::IS_EXACT {
        // Multiplying long numbers by short ones beats squaring.
        (1..count).try_for_each(|_| add(&sums, &die).map(|next| sums = next))?;
    } else {
        for bit in (0..count.ilog2()).rev() {
            sums = add(&sums, &sums)?;
            if count >> bit & 1 == 1 {
                sums = add(&sums, &die)?;
            }
        }
    }
    let whole = scale.power(count);
    sums.iter_mut().for_each(|(_, weight)| *weight = weight.over(&whole));
    Ok(sums)
}

/// Goes over the kinds, not the draws. Its state is how many draws are kept so far, and their
/// score.
fn by_kinds<W: Weight>(
    urn: &Urn<W>,
    draws: u64,
    kept: u64,
    threads: Option<usize>,
    score: impl Fn(usize, u64) -> i64,
) -> Result<Sums<W>> {
    if kept.saturating_mul(draws) > EXACT_OPERATIONS / urn.len().max(1) as u64
        || kept > EXACT_STATES.isqrt() as u64
    {
        return Err(refusal::too_much_work());
    }
    let (splits, mut mixer) = (Splits::new(urn), Mixer::new(threads));
    let (mut open, mut finished): (Vec<Sums<W>>, _) = (vec![vec![(0, W::ONE)]], Vec::new());
    for kind in (0..urn.len()).take_while(|_| kept > 0) {
        let mut terms = vec![Vec::new(); kept as usize + 1];
        for (placed, sums) in (0..).zip(&open).filter(|(_, sums)| !sums.is_empty()) {
            guard::poll()?;
            let chances = (0..).zip(splits.of(kind, draws - placed, kept - placed));
            for (count, chance) in chances.filter(|(_, chance)| !chance.is_zero()) {
                terms[(placed + count) as usize].push((&sums[..], score(kind, count), chance));
            }
        }
        open = terms.iter().map(|terms| mixer.mix(terms)).collect::<Result<_>>()?;
        finished.extend(open.pop());
    }
    finished.extend(open.into_iter().filter(|_| kept == 0));
    mixer.mix(&finished.iter().map(|sums| (&sums[..], 0, W::ONE)).collect::<Vec<_>>())
}
