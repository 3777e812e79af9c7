//! The arithmetic of probabilities, in floats or in fractions.
//!
//! There is no subtraction. The solver only adds, multiplies and divides weights that are not
//! negative, so a float's relative error stays small however small the weight.

use dashu_base::BitTest;
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::Wide;
use crate::diagnostic::Result;
use crate::value::Value;

pub trait Weight: Clone + Send + Sync + 'static {
    /// Whether it never rounds, and so must never be cut off either.
    const IS_EXACT: bool;
    const ZERO: Self;
    const ONE: Self;

    fn whole(n: u64) -> Self;

    /// In fractions, the simplest one that rounds to `x`.
    fn from_float(x: f64) -> Self;

    fn from_ratio(ratio: &RBig) -> Self;

    /// For a result of a method that only floats use.
    fn from_wide(wide: Wide) -> Self;

    /// The least whole number that makes it whole. For a float, 1.
    fn denominator(&self) -> Self;

    fn is_zero(&self) -> bool;

    /// Whether they are equal, but for the rounding of a few operations.
    fn is_same(&self, other: &Self) -> bool;

    fn add(&mut self, other: &Self);

    fn times(&self, other: &Self) -> Self;

    fn over(&self, other: &Self) -> Self;

    fn to_wide(&self) -> Wide;

    fn to_value(&self) -> Result<Value>;

    /// Roughly how long one operation on it takes, where a float takes 1.
    fn cost(&self) -> u64;

    fn ratio(top: u64, bottom: u64) -> Self {
        Self::whole(top).over(&Self::whole(bottom))
    }

    /// A weight that a script has given: a number that is not negative.
    fn from_value(weight: &Value) -> Self {
        match weight {
            Value::Float(x) => Self::from_float(x.get()),
            _ => Self::from_ratio(&weight.to_ratio().unwrap_or_default()),
        }
    }

    /// One less a probability that a script has given.
    fn complement_of(p: &Value) -> Self {
        match p {
            Value::Float(x) if !Self::IS_EXACT && x.get() < 0.99 => Self::from_float(1.0 - x.get()),
            _ => Self::from_ratio(&(RBig::ONE - RBig::from_value(p)).max(RBig::ZERO)),
        }
    }

    fn power(&self, mut exponent: u64) -> Self {
        let (mut result, mut square) = (Self::ONE, self.clone());
        while exponent > 0 {
            if exponent % 2 == 1 {
                result = result.times(&square);
            }
            exponent /= 2;
            if exponent > 0 {
                square = square.times(&square);
            }
        }
        result
    }
}

/// Adds by halves, which keeps the rounding of a long sum small.
pub fn total<W: Weight>(weights: &[W]) -> W {
    match weights {
        [] => W::ZERO,
        [only] => only.clone(),
        _ => {
            let (front, back) = weights.split_at(weights.len() / 2);
            let mut sum = total(front);
            sum.add(&total(back));
            sum
        }
    }
}

impl Weight for Wide {
    const IS_EXACT: bool = false;
    const ZERO: Self = Wide::ZERO;
    const ONE: Self = Wide::ONE;

    fn whole(n: u64) -> Self {
        Self::new(n as f64)
    }

    fn from_float(x: f64) -> Self {
        Self::new(x)
    }

    fn from_ratio(ratio: &RBig) -> Self {
        let leading_bits = |n: &UBig| {
            let dropped = n.bit_len().saturating_sub(100);
            Self::with_exponent((n >> dropped).to_f64().value(), dropped as i64)
        };
        let (_, top) = ratio.numerator().clone().into_parts();
        leading_bits(&top) / leading_bits(ratio.denominator())
    }

    fn from_wide(wide: Wide) -> Self {
        wide
    }

    fn denominator(&self) -> Self {
        Wide::ONE
    }

    #[inline(always)]
    fn is_zero(&self) -> bool {
        *self == Wide::ZERO
    }

    fn is_same(&self, other: &Self) -> bool {
        let slack = Wide::new(1.0 + 4.0 * f64::EPSILON);
        *self <= *other * slack && *other <= *self * slack
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        *self = *self + *other;
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        *self * *other
    }

    #[inline(always)]
    fn over(&self, other: &Self) -> Self {
        *self / *other
    }

    fn to_wide(&self) -> Wide {
        *self
    }

    fn to_value(&self) -> Result<Value> {
        Value::float(self.to_f64().min(1.0))
    }

    #[inline(always)]
    fn cost(&self) -> u64 {
        1
    }
}

impl Weight for RBig {
    const IS_EXACT: bool = true;
    const ZERO: Self = RBig::ZERO;
    const ONE: Self = RBig::ONE;

    fn whole(n: u64) -> Self {
        Self::from(n)
    }

    fn from_float(x: f64) -> Self {
        Self::simplest_from_f64(x).unwrap_or_default()
    }

    fn from_ratio(ratio: &RBig) -> Self {
        ratio.clone()
    }

    fn from_wide(_: Wide) -> Self {
        unreachable!("fractions are never solved by way of floats")
    }

    fn denominator(&self) -> Self {
        RBig::denominator(self).clone().into()
    }

    fn is_zero(&self) -> bool {
        RBig::is_zero(self)
    }

    fn is_same(&self, other: &Self) -> bool {
        self == other
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn times(&self, other: &Self) -> Self {
        if other.is_one() { self.clone() } else { self * other }
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }

    fn to_wide(&self) -> Wide {
        Wide::from_ratio(self)
    }

    fn to_value(&self) -> Result<Value> {
        Value::fraction(self.clone())
    }

    fn cost(&self) -> u64 {
        let words = self.denominator().bit_len() as u64 / 64;
        40 + 100 * words + words * words
    }
}
