//! Roots and logarithms, also of numbers outside the range of floats.

use dashu_base::{BitTest, SquareRoot, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::{RBig, Relaxed};

use crate::diagnostic::{Diagnostic, Result, bail};
use crate::value::Value;
use crate::value::number::{self, EXACT_FLOAT_LIMIT};

pub fn sqrt(x: Value) -> Result<Value> {
    if x < Value::Int(0) {
        return Err(Diagnostic::error(format!(
            "`sqrt` needs a number from 0 up, but got {}",
            x.brief()
        ))
        .tailored("if the sign does not matter, write `sqrt(abs($only:x))`"));
    }
    match x {
        Value::Float(x) => Value::float(x.get().sqrt()),
        Value::Int(n) if n < EXACT_FLOAT_LIMIT / 2 => Value::float((n as f64).sqrt()),
        _ => {
            let ratio = x.to_ratio().unwrap_or_default();
            exact_root(&ratio).map_or_else(|| Value::float(square_root(&ratio)), Value::fraction)
        }
    }
}

fn exact_root(x: &RBig) -> Option<RBig> {
    let root = |n: &UBig| Some(n.sqrt()).filter(|root| root.sqr() == *n);
    Some(RBig::from_parts(root(&x.numerator().unsigned_abs())?.into(), root(x.denominator())?))
}

/// The root of a number that is not negative.
pub fn square_root(x: &RBig) -> f64 {
    let (scaled, power_of_two) = within_float_range(x);
    libm::scalbn(scaled.sqrt(), power_of_two / 2)
}

/// A float and an even power of two, whose product is `x`. The power is 0 if that will do.
fn within_float_range(x: &RBig) -> (f64, i32) {
    let nearest = x.to_f64().value();
    if nearest.is_normal() || x.is_zero() {
        return (nearest, 0);
    }
    let (top, bottom) = (x.numerator(), x.denominator());
    let power = (top.bit_len() as i32 - bottom.bit_len() as i32) & !1;
    let (up, down) = ((-power).max(0) as usize, power.max(0) as usize);
    (Relaxed::from_parts(top << up, bottom << down).to_f64().value(), power)
}

pub fn natural_log(x: &Value) -> Result<f64> {
    if *x <= Value::Int(0) {
        bail!("`log` needs a number above 0, but got {}", x.brief();
            "no power gives 0 or a negative number; to show a value, use `print`");
    }
    let (scaled, power_of_two) = match x.to_f64() {
        Some(nearest) if nearest.is_normal() => (nearest, 0),
        _ => within_float_range(&x.to_ratio().unwrap_or_default()),
    };
    Ok(libm::log(scaled) + f64::from(power_of_two) * std::f64::consts::LN_2)
}

pub fn log_to_base(x: Value, base: Value) -> Result<Value> {
    if base <= Value::Int(0) || base == Value::Int(1) {
        bail!("`log` needs a base above 0 and other than 1, but got {}", base.brief();
            "the base comes second, as in `log(8, 2)`");
    }
    let estimate = natural_log(&x)? / natural_log(&base)?;
    // An exact power must not come out a hair short, or `floor(log(1000, 10))` would be 2.
    let nearest = Value::float(estimate.round())?;
    let is_near = (estimate - estimate.round()).abs() < 1e-6;
    if is_near && number::power(&base, &nearest).is_ok_and(|power| power == x) {
        return Ok(nearest);
    }
    Value::float(estimate)
}
