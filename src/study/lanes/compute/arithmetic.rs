//! Arithmetic on columns: in 32 bits while the bounds allow it, and in floats after that.

use crate::study::lanes::column::{Ints, Mask, Pairing, RealFunction, Reals, Test};
use crate::study::lanes::wide::Wide;
use crate::syntax::ast::BinaryOp;

/// A whole power up to this is done by multiplying.
const MOST_FACTORS: i32 = 8;

pub(super) fn binary(op: BinaryOp, a: &Wide, b: &Wide, lanes: &Mask) -> Option<Wide> {
    if a.is_boolean() || b.is_boolean() {
        return binary(op, &a.counted(), &b.counted(), lanes);
    }
    match op {
        BinaryOp::Add => pair(Pairing::Add, a, b, lanes),
        BinaryOp::Subtract => pair(Pairing::Subtract, a, b, lanes),
        BinaryOp::Multiply => pair(Pairing::Multiply, a, b, lanes),
        BinaryOp::Divide => a.reals()?.divide(&b.reals()?, lanes).map(Wide::Reals),
        BinaryOp::Remainder => remainder(a, b, lanes),
        BinaryOp::Power => power(a, b.ints()?.same()?, lanes),
        _ => None,
    }
}

/// Of two numbers, and not of booleans.
pub(super) fn pair(pairing: Pairing, a: &Wide, b: &Wide, lanes: &Mask) -> Option<Wide> {
    if let (Some(a), Some(b)) = (a.ints(), b.ints())
        && let Some(result) = a.pair(pairing, &b, lanes)
    {
        return Some(result.into());
    }
    a.reals()?.pair_checked(pairing, &b.reals()?, lanes).map(Wide::Reals)
}

fn remainder(a: &Wide, b: &Wide, lanes: &Mask) -> Option<Wide> {
    if let (Some(a), Some(b)) = (a.ints(), b.ints())
        && let Some(rest) = a.remainder(&b, lanes)
    {
        return Some(rest.into());
    }
    let (a, b) = (a.reals()?, b.reals()?);
    let rest = |lane| crate::value::number::remainder_of_floats(a.at(lane), b.at(lane));
    Reals::from_fn(lanes, rest).map(Wide::Reals)
}

/// A float's powers, but for its square, are not its products to the last bit.
fn power(base: &Wide, exponent: i32, lanes: &Mask) -> Option<Wide> {
    let is_exact = exponent == 2 || base.ints().is_some() && (1..=MOST_FACTORS).contains(&exponent);
    let multiply = |so_far, _| pair(Pairing::Multiply, &so_far, base, lanes);
    is_exact.then(|| (1..exponent).try_fold(base.clone(), multiply))?
}

pub(super) fn abs(x: &Wide, lanes: &Mask) -> Option<Wide> {
    if let Wide::Reals(reals) = x {
        return Some(Wide::Reals(reals.map(RealFunction::Abs, lanes.width())));
    }
    let x = x.ints()?;
    let size = Ints::from(0).pair(Pairing::Subtract, &x, lanes)?.pair(Pairing::Max, &x, lanes)?;
    Some(Ints::new(size.cells, size.low.max(0), size.high).into())
}

pub(super) fn sign(x: &Wide, lanes: &Mask) -> Option<Wide> {
    let Wide::Reals(x) = x else { return clamp(x, &(-1).into(), &1.into(), lanes) };
    let zero = Reals::Same(0.0);
    let (above, below) = (zero.test(Test::Less, x, lanes), x.test(Test::Less, &zero, lanes));
    Some(Ints::select(&below, &(-1).into(), &Ints::from(&above)).into())
}

pub(super) fn sqrt(x: &Wide, lanes: &Mask) -> Option<Wide> {
    x.reals()?.map(RealFunction::Sqrt, lanes.width()).checked(lanes).map(Wide::Reals)
}

pub(super) fn clamp(x: &Wide, low: &Wide, high: &Wide, lanes: &Mask) -> Option<Wide> {
    let is_ordered = super::comparison::test(Test::LessEqual, low, high, lanes)?.covers(lanes);
    pair(Pairing::Min, &pair(Pairing::Max, x, low, lanes)?, high, lanes).filter(|_| is_ordered)
}
