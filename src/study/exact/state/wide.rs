//! Floats that never underflow, so that `given` can rescale evidence however unlikely.

use std::cmp::Ordering;

const STEP: f64 = f64::from_bits((1023 + 512) << 52);
const LOW: f64 = f64::from_bits((1023 - 256) << 52);
const HIGH: f64 = f64::from_bits((1023 + 256) << 52);

/// `digits * STEP^scale`, which is not negative. Unless it is zero, `digits` is in `LOW..HIGH`, so
/// everyday probabilities have scale 0 and cost one comparison more than a plain float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wide {
    digits: f64,
    scale: i64,
}

impl Wide {
    pub const ZERO: Self = Self { digits: 0.0, scale: i64::MIN / 4 };
    pub const ONE: Self = Self { digits: 1.0, scale: 0 };

    /// `x` must be finite and not negative.
    pub fn new(x: f64) -> Self {
        Self::scaled(x, 0)
    }

    /// `x * 2^exponent`
    pub fn with_exponent(x: f64, exponent: i64) -> Self {
        let shift = libm::ldexp(1.0, exponent.rem_euclid(512) as i32);
        Self::new(x) * Self::scaled(shift, exponent.div_euclid(512))
    }

    #[inline(always)]
    fn scaled(digits: f64, scale: i64) -> Self {
        if (LOW..HIGH).contains(&digits) {
            Self { digits, scale }
        } else {
            Self::rescaled(digits, scale)
        }
    }

    #[cold]
    fn rescaled(digits: f64, scale: i64) -> Self {
        match digits {
            0.0 => Self::ZERO,
            ..LOW => Self::scaled(digits * STEP, scale - 1),
            _ => Self::scaled(digits / STEP, scale + 1),
        }
    }

    /// The nearest plain float, which may be 0 or infinite.
    pub fn to_f64(self) -> f64 {
        libm::ldexp(self.digits, self.scale.clamp(-4, 4) as i32 * 512)
    }

    #[inline(never)]
    fn add_across_scales(self, other: Self) -> Self {
        let (large, small) = if self.scale > other.scale { (self, other) } else { (other, self) };
        if large.scale - small.scale > 1 {
            return large;
        }
        Self::scaled(large.digits + small.digits / STEP, large.scale)
    }
}

impl std::ops::Add for Wide {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        if self.scale == other.scale {
            Self::scaled(self.digits + other.digits, self.scale)
        } else if self.digits == 0.0 {
            other
        } else {
            self.add_across_scales(other)
        }
    }
}

impl std::ops::Mul for Wide {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::scaled(self.digits * other.digits, self.scale + other.scale)
    }
}

impl std::ops::Div for Wide {
    type Output = Self;

    /// `other` must not be zero.
    #[inline(always)]
    fn div(self, other: Self) -> Self {
        assert!(other.digits != 0.0, "a weight is never divided by zero");
        Self::scaled(self.digits / other.digits, self.scale - other.scale)
    }
}

impl PartialOrd for Wide {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.order(other))
    }
}

impl Wide {
    pub fn order(&self, other: &Self) -> Ordering {
        self.scale.cmp(&other.scale).then(self.digits.total_cmp(&other.digits))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_its_digits_far_below_the_least_float() {
        let tiny = (0..5_000).fold(Wide::ONE, |product, _| product * Wide::new(0.5));
        assert_eq!(tiny, Wide::with_exponent(1.0, -5_000));
        assert_eq!(tiny.to_f64(), 0.0);
        assert!(Wide::ZERO < tiny && tiny < Wide::new(f64::MIN_POSITIVE));
        assert_eq!((tiny / (tiny + tiny * Wide::new(3.0))).to_f64(), 0.25);
    }

    #[test]
    fn adds_across_a_change_of_scale() {
        let (above, below) = (Wide::new(LOW), Wide::new(LOW / 2.0));
        assert_eq!((above + below).to_f64(), LOW * 1.5);
        assert_eq!((below + below + Wide::ZERO).to_f64(), LOW);
    }
}
