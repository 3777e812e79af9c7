//! The one way that numbers are added up: exactly, so that their order cannot change the last bit.
//!
//! A float is a whole number times a power of two, and so is a product of floats. Those go into a
//! long fixed-point number, and the total is rounded once, when it is read.

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::{RBig, Relaxed};

use crate::diagnostic::Result;
use crate::guard;
use crate::value::{Value, number};

/// A sum of numbers, or of products of up to three.
#[derive(Clone, Default)]
pub struct Total {
    small: i128,
    binary: FixedPoint,
    /// Fractions and big whole numbers.
    rest: Option<Box<RBig>>,
    form: Form,
}

/// The loosest kind of number that went into a result, which decides how that is given.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    #[default]
    Whole,
    Fraction,
    Float,
}

impl Form {
    fn of(x: &Value) -> Self {
        match x {
            Value::Float(_) => Self::Float,
            Value::Fraction(_) => Self::Fraction,
            _ => Self::Whole,
        }
    }

    /// As with `/`, whole numbers give a float unless they divide exactly.
    pub fn give(self, exact: Relaxed) -> Result<Value> {
        match self {
            Self::Fraction => Value::fraction(exact.canonicalize()),
            Self::Whole if (exact.numerator() % exact.denominator()).is_zero() => {
                Value::whole(exact.trunc())
            }
            _ => Value::float(exact.to_f64().value()),
        }
    }
}

impl Total {
    /// Adds a number or a boolean.
    #[inline]
    pub fn add(&mut self, x: &Value) -> Result<()> {
        self.add_product([x])
    }

    #[inline]
    pub fn add_product<const N: usize>(&mut self, factors: [&Value; N]) -> Result<()> {
        let product =
            factors.iter().try_fold(1, |product: i64, x| product.checked_mul(x.to_i64()?));
        match product {
            // This cannot overflow in fewer than 2^64 steps.
            Some(product) => self.small += i128::from(product),
            None => return self.add_wide_product(factors),
        }
        Ok(())
    }

    fn add_wide_product<const N: usize>(&mut self, factors: [&Value; N]) -> Result<()> {
        self.form = factors.into_iter().map(Form::of).fold(self.form, Form::max);
        if factors.iter().all(|x| x.is_inline()) {
            self.binary.add_product(factors.map(Binary::of));
            return Ok(());
        }
        guard::poll()?;
        let product = factors.iter().filter_map(|x| x.to_ratio()).reduce(|a, b| a * b);
        let rest = self.rest.get_or_insert_default();
        **rest += product.unwrap_or_default();
        number::check_bits(rest.denominator().bit_len())
    }

    pub fn form(&self) -> Form {
        self.form
    }

    pub fn exact(&self) -> Relaxed {
        let total = self.binary.exact() + IBig::from(self.small);
        match &self.rest {
            Some(rest) => total + rest.as_relaxed(),
            None => total,
        }
    }

    pub fn value(&self) -> Result<Value> {
        self.as_small().map_or_else(|| self.form.give(self.exact()), Ok)
    }

    /// `self / whole`, rounded once. `whole` is not zero.
    pub fn over(&self, whole: &Total) -> Result<Value> {
        match (self.as_small(), whole.as_small()) {
            (Some(part), Some(whole)) => number::divide(&part, &whole),
            _ => self.form.max(whole.form).give(self.exact() / whole.exact()),
        }
    }

    fn as_small(&self) -> Option<Value> {
        let is_all = self.binary.limbs.is_empty() && self.rest.is_none();
        i64::try_from(self.small).ok().filter(|_| is_all).map(Value::Int)
    }
}

/// `digits × 2^exponent`, with a sign.
struct Binary {
    is_negative: bool,
    digits: u64,
    exponent: i32,
}

impl Binary {
    fn of(x: &Value) -> Self {
        let Value::Float(x) = x else {
            let n = x.to_i64().unwrap_or_default();
            return Self { is_negative: n < 0, digits: n.unsigned_abs(), exponent: 0 };
        };
        let bits = x.get().to_bits();
        let (biased, fraction) = ((bits >> 52 & 0x7ff) as i32, bits & ((1 << 52) - 1));
        let digits = if biased == 0 { fraction } else { fraction | 1 << 52 };
        Self { is_negative: x.get() < 0.0, digits, exponent: biased.max(1) - 1075 }
    }
}

/// Bits from one limb to the next. A term takes 64 more, which leaves room for 2^47 terms.
const LIMB_STEP: i32 = 16;

/// Limb i counts units of `2^(LIMB_STEP × (lowest + i))`. Carries wait until it is read.
#[derive(Clone, Default)]
struct FixedPoint {
    limbs: Vec<i128>,
    lowest: i32,
}

impl FixedPoint {
    fn add_product<const N: usize>(&mut self, factors: [Binary; N]) {
        let mut words = [0_u64; N];
        words[0] = 1;
        let (mut is_negative, mut exponent) = (false, 0);
        for factor in factors {
            is_negative ^= factor.is_negative;
            exponent += factor.exponent;
            let mut carry = 0;
            for word in &mut words {
                let wide = u128::from(*word) * u128::from(factor.digits) + carry;
                (*word, carry) = (wide as u64, wide >> 64);
            }
        }
        for (place, word) in (exponent..).step_by(64).zip(words) {
            let term = i128::from(word) << place.rem_euclid(LIMB_STEP);
            *self.limb(place.div_euclid(LIMB_STEP)) += if is_negative { -term } else { term };
        }
    }

    #[inline]
    fn limb(&mut self, index: i32) -> &mut i128 {
        if !(0..self.limbs.len() as i32).contains(&(index - self.lowest)) {
            self.widen_to(index);
        }
        &mut self.limbs[(index - self.lowest) as usize]
    }

    #[cold]
    fn widen_to(&mut self, index: i32) {
        if self.limbs.is_empty() {
            self.lowest = index;
        }
        let missing_below = (self.lowest - index).max(0);
        self.limbs.splice(..0, std::iter::repeat_n(0, missing_below as usize));
        self.lowest -= missing_below;
        self.limbs.resize(self.limbs.len().max((index - self.lowest) as usize + 1), 0);
    }

    fn exact(&self) -> Relaxed {
        let join = |high: IBig, limb: &i128| (high << LIMB_STEP as usize) + IBig::from(*limb);
        let digits = self.limbs.iter().rev().fold(IBig::ZERO, join);
        let shift = (self.lowest * LIMB_STEP).unsigned_abs() as usize;
        if self.lowest < 0 {
            Relaxed::from_parts(digits, UBig::ONE << shift)
        } else {
            Relaxed::from(digits << shift)
        }
    }
}
