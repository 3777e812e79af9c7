//! Floats that never underflow, so that `given` can rescale evidence however unlikely, and whose
//! sums do not drift, so that millions of states add up to the last digit.

use std::cmp::Ordering;

const STEP: f64 = f64::from_bits((1023 + 512) << 52);
const LOW: f64 = f64::from_bits((1023 - 256) << 52);
const HIGH: f64 = f64::from_bits((1023 + 256) << 52);

/// Scales stop here, at about 2^-(2^36), which only repeated squaring reaches.
const LAST_SCALE: i32 = 1 << 27;

/// `digits * STEP^scale`, which is not negative. Unless it is zero, `digits` is in `LOW..HIGH`, so
/// everyday probabilities have scale 0 and cost one comparison more than a plain float.
#[derive(Clone, Copy, Debug)]
pub struct Wide {
    digits: f64,
    scale: i32,
    /// The top half of a float: what the last addition rounded away, for the next to put back.
    carry: u32,
}

impl Wide {
    pub const ZERO: Self = Self { digits: 0.0, scale: -2 * LAST_SCALE, carry: 0 };
    pub const ONE: Self = Self { digits: 1.0, scale: 0, carry: 0 };

    /// `x` must be finite and not negative.
    pub fn new(x: f64) -> Self {
        Self::scaled(x, 0)
    }

    /// `x * 2^exponent`
    pub fn with_exponent(x: f64, exponent: i64) -> Self {
        let shift = libm::ldexp(1.0, exponent.rem_euclid(512) as i32);
        let scale = exponent.div_euclid(512).clamp((-LAST_SCALE).into(), LAST_SCALE.into());
        Self::new(x) * Self::scaled(shift, scale as i32)
    }

    #[inline(always)]
    fn scaled(digits: f64, scale: i32) -> Self {
        if (LOW..HIGH).contains(&digits) && scale.abs() <= LAST_SCALE {
            Self { digits, scale, carry: 0 }
        } else {
            Self::rescaled(digits, scale)
        }
    }

    #[cold]
    fn rescaled(digits: f64, scale: i32) -> Self {
        match digits {
            0.0 => Self::ZERO,
            ..LOW => Self::scaled(digits * STEP, scale - 1),
            HIGH.. => Self::scaled(digits / STEP, scale + 1),
            _ => Self { digits, scale: scale.clamp(-LAST_SCALE, LAST_SCALE), carry: 0 },
        }
    }

    /// Whether it is so near the last scale that its ratio to another may be wrong.
    pub fn is_out_of_range(self) -> bool {
        self.digits != 0.0 && self.scale.abs() > LAST_SCALE / 2
    }

    #[inline(always)]
    fn carried(self) -> f64 {
        f64::from_bits(u64::from(self.carry) << 32)
    }

    /// The nearest plain float, which may be 0 or infinite.
    pub fn to_f64(self) -> f64 {
        libm::ldexp(self.digits, self.scale.clamp(-4, 4) * 512)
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
            // Kahan's summation.
            let more = other.digits + self.carried();
            let digits = self.digits + more;
            let carry = ((more - (digits - self.digits)).to_bits() >> 32) as u32;
            if digits < HIGH {
                Self { digits, carry, ..self }
            } else {
                Self::rescaled(digits, self.scale)
            }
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

impl PartialEq for Wide {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (self.digits, self.scale) == (other.digits, other.scale)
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
    fn a_long_sum_does_not_drift() {
        let share = Wide::new(1.0 / 3e6);
        let third = (0..1_000_000).fold(Wide::ZERO, |sum, _| sum + share);
        assert!((third.to_f64() - 1.0 / 3.0).abs() < 1e-16);
    }

    #[test]
    fn repeated_squaring_stays_tiny_and_says_so() {
        let tiny = (0..200).fold(Wide::new(0.5), |x, _| x * x);
        assert!(Wide::ZERO < tiny && tiny.to_f64() == 0.0 && tiny.is_out_of_range());
        assert!(!Wide::ZERO.is_out_of_range());
    }

    #[test]
    fn adds_across_a_change_of_scale() {
        let (above, below) = (Wide::new(LOW), Wide::new(LOW / 2.0));
        assert_eq!((above + below).to_f64(), LOW * 1.5);
        assert_eq!((below + below + Wide::ZERO).to_f64(), LOW);
    }
}
