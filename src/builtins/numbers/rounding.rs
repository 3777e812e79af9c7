//! Rounding. A float is rounded as the shortest decimal that reads back as it, so 1.005 is a half,
//! although the nearest float lies just below.

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::diagnostic::Result;
use crate::value::Value;
use crate::value::number::EXACT_FLOAT_LIMIT;

pub const DEFAULT_PLACES: i64 = 2;

/// No float has a digit past this place.
const FLOAT_PLACES: i64 = 350;

#[inline]
pub fn floor(x: Value) -> Result<Value> {
    match x {
        Value::Float(x) => Value::float(x.get().floor()),
        Value::Fraction(ratio) => Value::whole(ratio.floor()),
        whole => Ok(whole),
    }
}

#[inline]
pub fn ceil(x: Value) -> Result<Value> {
    match x {
        Value::Float(x) => Value::float(x.get().ceil()),
        Value::Fraction(ratio) => Value::whole(ratio.ceil()),
        whole => Ok(whole),
    }
}

pub fn round(x: Value, places: i64) -> Result<Value> {
    match x {
        Value::Int(_) | Value::Big(_) if places >= 0 => return Ok(x),
        Value::Float(x) if let Some(rounded) = round_clear_case(x.get(), places) => {
            return Value::float(rounded);
        }
        _ => {}
    }
    let written = as_written(&x);
    // Rounding further left than this gives 0 all the same.
    let leftmost = -(written.numerator().bit_len() as i64 / 3 + 2);
    let scale = ten_to(places.clamp(leftmost, FLOAT_PLACES));
    let rounded = RBig::from((written * &scale).round()) / scale;
    if rounded.is_int() && !matches!(x, Value::Float(_)) {
        return Value::fraction(rounded);
    }
    Value::float(rounded.to_f64().value())
}

/// Rounds in floats, unless `x` is so near a half that their error could decide it.
pub fn round_clear_case(x: f64, places: i64) -> Option<f64> {
    let scale = 10_i64.checked_pow(u32::try_from(places).ok()?)?;
    let scaled = x * scale as f64;
    let from_half = (scaled.abs().fract() - 0.5).abs();
    let is_clear = scale < EXACT_FLOAT_LIMIT && from_half > scaled.abs() * 4.0 * f64::EPSILON;
    is_clear.then(|| scaled.round() / scale as f64)
}

/// The value of a number, taking a float to be its shortest decimal.
pub fn as_written(x: &Value) -> RBig {
    let Value::Float(x) = x else { return x.to_ratio().unwrap_or_default() };
    let scientific = format!("{:e}", x.get());
    let (decimal, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let (units, decimals) = decimal.split_once('.').unwrap_or((decimal, ""));
    let digits: i64 = [units, decimals].concat().parse().unwrap_or_default();
    RBig::from(digits) * ten_to(exponent.parse::<i64>().unwrap_or_default() - decimals.len() as i64)
}

pub fn ten_to(exponent: i64) -> RBig {
    let power = UBig::from(10_u8).pow(exponent.unsigned_abs() as usize);
    if exponent < 0 { RBig::from_parts(IBig::ONE, power) } else { RBig::from(power) }
}
