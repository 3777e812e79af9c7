//! Factorials and combinations. The size of a result is estimated before the work starts.

use std::f64::consts::{LN_2, LOG2_E};
use std::ops::Range;

use dashu_base::BitTest;
use dashu_int::IBig;

use crate::diagnostic::Result;
use crate::guard;
use crate::value::{Value, number};

/// This many factors are multiplied in a row, and more by halves, so that big numbers meet as equals.
const FEW_FACTORS: u64 = 16;

pub fn factorial(n: Value) -> Result<Value> {
    let n = u64::try_from(whole_from_zero("factorial", &n)?).unwrap_or(u64::MAX);
    number::check_bits((libm::lgamma(n as f64 + 1.0) / LN_2) as usize)?;
    Value::whole(product(0..n, &|at| IBig::from(at + 1), &|_| Ok(()))?)
}

pub fn combinations(n: Value, k: Value) -> Result<Value> {
    let n = whole_from_zero("combinations", &n)?;
    let k = k.to_whole().ok_or_else(|| k.mismatch("`combinations` works on whole numbers"))?;
    if k < IBig::ZERO || k > n {
        return Ok(Value::Int(0));
    }
    let k = u64::try_from((&n - &k).min(k)).unwrap_or(u64::MAX);
    number::check_bits(fewest_bits(&n, k))?;
    let ordered_picks = product(0..k, &|at| &n - at, &|_| Ok(()))?;
    Value::whole(ordered_picks / product(0..k, &|at| IBig::from(at + 1), &|_| Ok(()))?)
}

/// A close lower bound on the length of `combinations(n, k)`, for k up to half of n.
fn fewest_bits(n: &IBig, k: u64) -> usize {
    if k == 0 {
        return 0;
    }
    let (k, nearest) = (k as f64, n.to_f64().value());
    let log_n = if nearest.is_finite() { libm::log2(nearest) } else { (n.bit_len() - 1) as f64 };
    let bits_each = log_n - libm::log2(k) + LOG2_E * (1.0 - k / nearest);
    (k * bits_each - log_n) as usize
}

/// The product of numbers, if all are whole.
pub fn product_of_wholes(factors: &[&Value]) -> Option<Result<Value>> {
    if !factors.iter().all(|x| x.to_i64().is_some() || matches!(x, Value::Big(_))) {
        return None;
    }
    if factors.iter().any(|x| x.to_i64() == Some(0)) {
        return Some(Ok(Value::Int(0)));
    }
    let factor = |at: u64| factors[at as usize].to_whole().unwrap_or_default();
    let check = |partial: &IBig| number::check_bits(partial.bit_len());
    Some(product(0..factors.len() as u64, &factor, &check).and_then(Value::whole))
}

/// The product of the factors at `places`. Each partial product must pass `check`.
fn product(
    places: Range<u64>,
    factor: &impl Fn(u64) -> IBig,
    check: &impl Fn(&IBig) -> Result<()>,
) -> Result<IBig> {
    let count = places.end - places.start;
    let result = if count <= FEW_FACTORS {
        places.map(factor).product()
    } else {
        guard::poll()?;
        let middle = places.start + count / 2;
        product(places.start..middle, factor, check)? * product(middle..places.end, factor, check)?
    };
    check(&result).map(|()| result)
}

fn whole_from_zero(name: &str, n: &Value) -> Result<IBig> {
    let whole = n.to_whole().filter(|n| *n >= IBig::ZERO);
    whole.ok_or_else(|| n.mismatch(format_args!("`{name}` needs a whole number from 0 for `n`")))
}
