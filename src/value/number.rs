//! Arithmetic on single numbers.
//!
//! Each number has one form. A whole number is an `Int` if it fits and a `Big` if not; a fraction is
//! never whole; a float is finite, and whole only from 2^53 up. The constructors here keep that so.
//! A boolean reads as 1 or 0.

use std::cmp::Ordering;
use std::rc::Rc;

use dashu_base::{BitTest, Sign, UnsignedAbs};
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::Value;
use crate::diagnostic::{Cause, Diagnostic, Result, bail};
use crate::limits::NUMBER_DIGITS;

/// Below this, a float holds every whole number.
pub const EXACT_FLOAT_LIMIT: i64 = 1 << 53;

/// The bits of the longest number that [`NUMBER_DIGITS`] allows.
const NUMBER_BITS: usize = (NUMBER_DIGITS as f64 * std::f64::consts::LOG2_10) as usize + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Float(u64);

impl Float {
    #[inline(always)]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl Value {
    #[inline]
    pub fn float(x: f64) -> Result<Self> {
        Self::finite(x).ok_or_else(|| not_finite(x))
    }

    /// The number `x`, unless it is infinite or NaN.
    #[inline(always)]
    pub fn finite(x: f64) -> Option<Self> {
        if x.abs() < EXACT_FLOAT_LIMIT as f64 && (x as i64) as f64 == x {
            Some(Self::Int(x as i64))
        } else {
            x.is_finite().then_some(Self::Float(Float(x.to_bits())))
        }
    }

    pub fn whole(n: IBig) -> Result<Self> {
        check_bits(n.bit_len())?;
        Ok(Self::whole_within_limit(n))
    }

    fn whole_within_limit(n: IBig) -> Self {
        i64::try_from(&n).map_or_else(|_| Self::Big(Rc::new(n)), Self::Int)
    }

    pub fn fraction(ratio: RBig) -> Result<Self> {
        if ratio.is_int() {
            return Self::whole(ratio.into_parts().0);
        }
        check_bits(ratio.numerator().bit_len().max(ratio.denominator().bit_len()))?;
        Ok(Self::Fraction(Rc::new(ratio)))
    }

    /// Whether arithmetic takes it: a number or a boolean.
    pub fn is_numeric(&self) -> bool {
        matches!(self.kind(), super::Kind::Number | super::Kind::Boolean)
    }

    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self {
            Self::Int(n) => Some(*n),
            Self::False => Some(0),
            Self::True => Some(1),
            _ => None,
        }
    }

    /// The whole number that it is. A float is never one.
    pub fn to_whole(&self) -> Option<IBig> {
        match self {
            Self::Big(n) => Some(IBig::clone(n)),
            _ => self.to_i64().map(IBig::from),
        }
    }

    /// The nearest float, which is infinite for a huge number.
    #[inline]
    pub fn to_f64(&self) -> Option<f64> {
        match self {
            Self::Float(x) => Some(x.get()),
            Self::Big(n) => Some(n.to_f64().value()),
            Self::Fraction(ratio) => Some(ratio.to_f64().value()),
            _ => self.to_i64().map(|n| n as f64),
        }
    }

    /// Its exact value, a float's included.
    pub fn to_ratio(&self) -> Option<RBig> {
        match self {
            Self::Float(x) => RBig::try_from(x.get()).ok(),
            Self::Fraction(ratio) => Some(RBig::clone(ratio)),
            _ => self.to_whole().map(RBig::from),
        }
    }

    /// The greatest whole number that is not above it, as an `Int` or a `Big`.
    pub(super) fn floor(&self) -> Option<Value> {
        self.to_ratio().map(|ratio| Self::whole_within_limit(ratio.floor()))
    }
}

/// Fails if a whole number of `bits` would be too long. Call it before computing a huge one.
pub fn check_bits(bits: usize) -> Result<()> {
    if bits <= NUMBER_BITS {
        return Ok(());
    }
    Err(Diagnostic::limit(format!("this number would have more than {NUMBER_DIGITS} digits"))
        .hint("look for a number that keeps growing, or work with its `log`"))
}

#[cold]
fn not_finite(x: f64) -> Diagnostic {
    if x.is_nan() {
        return Diagnostic::error("the result is not a real number");
    }
    Diagnostic::new(Cause::FloatOverflow, "the result is too large for a float")
        .hint("whole numbers are exact at any size, but floats end near 1e308")
}

/// Two numbers in the narrowest form that holds both.
enum Pair {
    Small(i64, i64),
    Floats(f64, f64),
    Whole(IBig, IBig),
    Ratios(RBig, RBig),
}

impl Pair {
    #[inline]
    fn of(a: &Value, b: &Value) -> Option<Self> {
        if let (Some(a), Some(b)) = (a.to_i64(), b.to_i64()) {
            return Some(Self::Small(a, b));
        }
        Some(match (a, b) {
            (Value::Float(_), _) | (_, Value::Float(_)) => Self::Floats(a.to_f64()?, b.to_f64()?),
            (Value::Fraction(_), _) | (_, Value::Fraction(_)) => {
                Self::Ratios(a.to_ratio()?, b.to_ratio()?)
            }
            _ => Self::Whole(a.to_whole()?, b.to_whole()?),
        })
    }

    #[inline]
    fn for_operator(symbol: &str, a: &Value, b: &Value) -> Result<Self> {
        match Self::of(a, b) {
            // A huge whole number beside a float would otherwise act as infinity, and give 0.
            Some(Self::Floats(a, b)) if a.is_infinite() || b.is_infinite() => {
                Err(not_finite(f64::INFINITY))
            }
            Some(pair) => Ok(pair),
            None => Err(not_a_number(symbol, if a.is_numeric() { b } else { a })),
        }
    }
}

#[cold]
fn not_a_number(symbol: &str, operand: &Value) -> Diagnostic {
    let error = operand.mismatch(format_args!("`{symbol}` works on numbers"));
    match operand {
        Value::Text(_) => error.hint("`number(x)` reads a number from text"),
        Value::Null => error.hint("an `if` that matches nothing, and a loop, are worth null"),
        _ => error,
    }
}

macro_rules! ring_operator {
    ($name:ident, $checked:ident, $op:tt) => {
        pub fn $name(a: &Value, b: &Value) -> Result<Value> {
            match Pair::for_operator(stringify!($op), a, b)? {
                Pair::Small(a, b) => match a.$checked(b) {
                    Some(n) => Ok(Value::Int(n)),
                    None => Value::whole(IBig::from(a) $op IBig::from(b)),
                },
                Pair::Floats(a, b) => Value::float(a $op b),
                Pair::Whole(a, b) => Value::whole(a $op b),
                Pair::Ratios(a, b) => Value::fraction(a $op b),
            }
        }
    };
}

ring_operator!(add, checked_add, +);
ring_operator!(subtract, checked_sub, -);
ring_operator!(multiply, checked_mul, *);

pub fn negate(a: &Value) -> Result<Value> {
    subtract(&Value::Int(0), a)
}

fn check_divisor(divisor: &Value) -> Result<()> {
    if divisor.to_i64() == Some(0) {
        return Err(zero_divisor());
    }
    Ok(())
}

#[cold]
fn zero_divisor() -> Diagnostic {
    Diagnostic::error("cannot divide by zero")
        .hint("test the divisor first, as in `if[n = 0, 0, total / n]`")
        .or_template("test the divisor first, as in `if[$divisor = 0, 0, $lhs $op $rhs]`")
}

pub fn divide(a: &Value, b: &Value) -> Result<Value> {
    let pair = Pair::for_operator("/", a, b)?;
    check_divisor(b)?;
    match pair {
        Pair::Small(a, b) => match divide_small(a, b) {
            Some(quotient) => Ok(quotient),
            None => divide_whole(a.into(), b.into()),
        },
        Pair::Floats(a, b) => Value::float(a / b),
        Pair::Whole(a, b) => divide_whole(a, b),
        Pair::Ratios(a, b) => Value::fraction(a / b),
    }
}

/// `a / b` if floats hold both exactly. One division is then rounded correctly, and is whole only
/// if it is exact.
#[inline(always)]
pub fn divide_small(a: i64, b: i64) -> Option<Value> {
    if a.unsigned_abs() | b.unsigned_abs() >= EXACT_FLOAT_LIMIT as u64 {
        return None;
    }
    Value::finite(a as f64 / b as f64)
}

fn divide_whole(a: IBig, b: IBig) -> Result<Value> {
    if (&a % &b).is_zero() {
        return Value::whole(a / b);
    }
    // Reducing the ratio first would cost far more than the division.
    Value::float(dashu_ratio::Relaxed::from_parts_signed(a, b).to_f64().value())
}

/// The remainder with the sign of the divisor.
pub fn remainder(a: &Value, b: &Value) -> Result<Value> {
    let pair = Pair::for_operator("%", a, b)?;
    check_divisor(b)?;
    match pair {
        // Only `i64::MIN % -1` is left without an answer.
        Pair::Small(a, b) => Ok(Value::Int(remainder_small(a, b).unwrap_or(0))),
        Pair::Floats(a, b) => Value::float(remainder_of_floats(a, b)),
        Pair::Whole(a, b) => {
            let rest = a % &b;
            Value::whole(if !rest.is_zero() && rest.sign() != b.sign() { rest + b } else { rest })
        }
        Pair::Ratios(a, b) => Value::fraction(&a - RBig::from((&a / &b).floor()) * b),
    }
}

pub fn remainder_of_floats(a: f64, b: f64) -> f64 {
    let rest = libm::fmod(a, b);
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest }
}

#[inline(always)]
pub fn remainder_small(a: i64, b: i64) -> Option<i64> {
    let rest = a.checked_rem(b)?;
    Some(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
}

pub fn power(base: &Value, exponent: &Value) -> Result<Value> {
    let pair = Pair::for_operator("^", base, exponent)?;
    if compare(exponent, &Value::Int(0)) == Some(Ordering::Less) {
        check_divisor(base)?;
    }
    if let Pair::Small(base, exponent) = pair
        && let Some(n) =
            u32::try_from(exponent).ok().and_then(|exponent| base.checked_pow(exponent))
    {
        return Ok(Value::Int(n));
    }
    match (base, exponent.to_whole(), base.to_whole()) {
        (Value::Fraction(ratio), Some(exponent), _) => {
            let top = whole_power(ratio.numerator(), &exponent)?;
            let bottom = whole_power(ratio.denominator().as_ibig(), &exponent)?;
            Value::fraction(match exponent.sign() {
                Sign::Positive => RBig::from_parts_signed(top, bottom),
                Sign::Negative => RBig::from_parts_signed(bottom, top),
            })
        }
        (_, Some(exponent), Some(base)) => match (exponent.sign(), whole_power(&base, &exponent)) {
            (Sign::Positive, power) => Value::whole(power?),
            (Sign::Negative, Ok(power)) => divide_whole(IBig::ONE, power),
            (Sign::Negative, Err(_)) => Ok(Value::Int(0)),
        },
        _ => float_power(base, exponent),
    }
}

/// `base` to the size of `exponent`, whatever its sign.
fn whole_power(base: &IBig, exponent: &IBig) -> Result<IBig> {
    let (size, exponent) = (base.unsigned_abs(), exponent.unsigned_abs());
    if size.bit_len() <= 1 && !exponent.is_zero() {
        return Ok(base.pow(if exponent.bit(0) { 1 } else { 2 }));
    }
    let exponent = usize::try_from(&exponent).unwrap_or(usize::MAX);
    check_bits(size.bit_len().saturating_sub(1).saturating_mul(exponent))?;
    Ok(base.pow(exponent))
}

fn float_power(base: &Value, exponent: &Value) -> Result<Value> {
    let float = |value: &Value| value.to_f64().filter(|x| x.is_finite());
    let (Some(x), Some(y)) = (float(base), float(exponent)) else {
        return Err(not_finite(f64::INFINITY));
    };
    let result = libm::pow(x, y);
    if result.is_nan() {
        bail!("{} has no real power {}", base.brief(), exponent.brief();
            "a negative number can be raised only to a whole power");
    }
    Value::float(result)
}

/// The exact order of two numbers or booleans.
pub fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    match Pair::of(a, b)? {
        Pair::Small(a, b) => Some(a.cmp(&b)),
        // Rounding keeps order, so only a tie can hide a difference.
        Pair::Floats(x, y) if x != y || matches!((a, b), (Value::Float(_), Value::Float(_))) => {
            x.partial_cmp(&y)
        }
        Pair::Floats(..) => Some(a.to_ratio()?.cmp(&b.to_ratio()?)),
        Pair::Whole(a, b) => Some(a.cmp(&b)),
        Pair::Ratios(a, b) => Some(a.cmp(&b)),
    }
}
