//! Small sets, of kinds of card or of seats, from which a tick makes its random choices.
//!
//! A set has four bits for each possible member, which is how a hand counts its cards. One
//! multiplication then gives every running total, so that counting the members and finding the nth
//! take a few instructions, with no branch for the processor to guess.

use std::marker::PhantomData;

use crate::chance::Draw;
use crate::diagnostic::Result;

/// The lowest bit of each of the nine places.
const ONES: u64 = 0x1_1111_1111;

/// Something with a place from 0 to 8.
pub trait Member: Copy {
    fn at(place: usize) -> Self;

    fn place(self) -> usize;

    /// A count of one, in its four bits.
    #[inline]
    fn unit(self) -> u64 {
        1 << (4 * self.place())
    }
}

/// A seat's number.
impl Member for usize {
    fn at(place: usize) -> Self {
        place
    }

    fn place(self) -> usize {
        self
    }
}

#[derive(Clone, Copy)]
pub struct Set<T>(u64, PhantomData<T>);

impl<T: Member> Set<T> {
    pub const EMPTY: Self = Self::from_bits(0);

    /// Reads only the lowest bit of each place.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits & ONES, PhantomData)
    }

    /// The members that `bits` also has.
    pub fn within(self, bits: u64) -> Self {
        Self(self.0 & bits, PhantomData)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0, PhantomData)
    }

    pub fn with(self, member: T) -> Self {
        Self(self.0 | member.unit(), PhantomData)
    }

    pub fn without(self, member: T) -> Self {
        self.within(!member.unit())
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, member: T) -> bool {
        self.0 & member.unit() != 0
    }

    /// The set must not be empty.
    pub fn first(self) -> T {
        T::at(self.0.trailing_zeros() as usize / 4)
    }

    pub fn iter(mut self) -> impl Iterator<Item = T> {
        std::iter::from_fn(move || {
            let first = (!self.is_empty()).then(|| self.first())?;
            self.0 &= self.0 - 1;
            Some(first)
        })
    }

    /// Those that score highest.
    pub fn best_by(self, score: impl Fn(T) -> i64) -> Self {
        let (mut best, mut leaders) = (i64::MIN, Self::EMPTY);
        for member in self.iter() {
            let score = score(member);
            leaders = if score > best { Self::EMPTY } else { leaders };
            leaders = if score >= best { leaders.with(member) } else { leaders };
            best = best.max(score);
        }
        leaders
    }

    /// One member, drawn by its position among them. There must be from one to eight.
    #[inline(always)]
    pub fn choose(self, draw: &mut impl Draw) -> Result<T> {
        let running_totals = self.0.wrapping_mul(ONES);
        let position = draw.below(running_totals >> ONES.ilog2() & 0xf)?;
        // Adding `7 - position` takes a total to 8, its top bit, just when it exceeds `position`.
        let raised = running_totals.wrapping_add((7 - position) * ONES);
        Ok(Self::from_bits(raised >> 3).first())
    }
}

impl<T: Member> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        members.into_iter().fold(Self::EMPTY, Self::with)
    }
}
