//! The generator, and how its words become draws.
//!
//! A seed's output is a promise to users, so everything here is fixed for ever and pinned by tests.
//! The generator is written out, since compiled code steps the same state. A test holds it to `rand`.

/// SplitMix64, which spreads a seed over the generator's state. Any word of it can be had directly.
#[derive(Clone, Copy, Debug)]
pub struct SplitMix(u64);

impl SplitMix {
    pub const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
    /// A word is mixed by each shift and multiplier in turn.
    pub const ROUNDS: [(u64, u64); 3] =
        [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];

    #[inline(always)]
    fn word(self, index: u64) -> u64 {
        let mix =
            |z: u64, (shift, multiplier): (u64, u64)| (z ^ (z >> shift)).wrapping_mul(multiplier);
        let (z, [a, b, c]) = (self.counter(index), Self::ROUNDS);
        mix(mix(mix(z, a), b), c)
    }

    #[inline(always)]
    fn counter(self, index: u64) -> u64 {
        self.0.wrapping_add(index.wrapping_add(1).wrapping_mul(Self::STEP))
    }

    pub(super) fn next_word(&mut self) -> u64 {
        let word = self.word(0);
        self.0 = self.0.wrapping_add(Self::STEP);
        word
    }
}

/// What a study's streams derive from. Trial k owns words 5k to 5k + 4 of the key's SplitMix64: four
/// are its generator's state, and the fifth seeds the keys of the studies inside it.
#[derive(Clone, Copy, Debug)]
pub struct Key(pub(super) u64);

impl Key {
    const WORDS_PER_TRIAL: u64 = 5;

    /// Ordinary play is trial 0 of this key.
    pub fn from_seed(seed: u64) -> Self {
        Self(SplitMix(seed).word(0))
    }

    #[inline(always)]
    pub fn trial_word(self, trial: u64, nth: u64) -> u64 {
        SplitMix(self.0).word(trial * Self::WORDS_PER_TRIAL + nth)
    }

    /// What the first word of a trial's state is mixed from. The others are each a step on.
    #[cfg(feature = "compile")]
    #[inline(always)]
    pub fn trial_counter(self, trial: u64) -> u64 {
        SplitMix(self.0).counter(trial * Self::WORDS_PER_TRIAL)
    }

    #[inline(always)]
    pub fn trial_state(self, trial: u64) -> [u64; 4] {
        let word = |nth| self.trial_word(trial, nth);
        [word(0), word(1), word(2), word(3)]
    }

    #[inline(always)]
    pub(super) fn inner_keys(self, trial: u64) -> SplitMix {
        SplitMix(self.trial_word(trial, 4))
    }
}

/// A seed from the system, short enough to type back in.
pub fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    #[cfg(feature = "os")]
    if let Ok(word) = rand::TryRng::try_next_u64(&mut rand::rngs::SysRng) {
        return word >> 24;
    }
    RandomState::new().hash_one(0) >> 24
}

/// Xoshiro256++.
#[derive(Clone)]
pub struct Stream([u64; 4]);

impl Stream {
    #[inline]
    pub fn new(state: [u64; 4]) -> Self {
        Self(state)
    }

    #[cfg(feature = "compile")]
    #[inline]
    pub fn state(&self) -> [u64; 4] {
        self.0
    }

    #[inline(always)]
    pub fn next_word(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ b ^ d, a ^ b ^ c, a ^ c ^ b << 17, (b ^ d).rotate_left(45)];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }

    /// One of `0..count`, by Lemire's method. Below 2^32 it uses the top half of a word, since that
    /// multiplication has a vector instruction.
    #[inline(always)]
    pub fn below(&mut self, count: u64) -> u64 {
        let Ok(small) = u32::try_from(count) else { return self.below_large(count) };
        loop {
            let product = (self.next_word() >> 32) * count;
            let low = product as u32;
            if low >= small || low >= small.wrapping_neg() % small {
                return product >> 32;
            }
        }
    }

    #[inline]
    fn below_large(&mut self, count: u64) -> u64 {
        let threshold = count.wrapping_neg() % count;
        loop {
            let product = u128::from(self.next_word()) * u128::from(count);
            if product as u64 >= threshold {
                return (product >> 64) as u64;
            }
        }
    }

    /// The top 53 bits of one word, as a float in [0, 1).
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.next_word() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn normal(&mut self) -> f64 {
        let first = self.unit();
        Self::box_muller(first, self.unit())
    }

    /// A standard normal from two of [`Self::unit`].
    pub fn box_muller(first: f64, second: f64) -> f64 {
        libm::sqrt(-2.0 * libm::log(1.0 - first)) * libm::cos(std::f64::consts::TAU * second)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values are from a separate implementation of docs/architecture.md's "Draws".
    #[test]
    fn the_first_draws_of_a_seed_never_change() {
        let mut stream = Stream::new(Key::from_seed(1).trial_state(0));
        assert_eq!([6; 8].map(|faces| stream.below(faces) + 1), [3, 2, 6, 6, 3, 2, 5, 1]);
        assert_eq!(
            [1_000_000; 3].map(|faces| stream.below(faces) + 1),
            [140_670, 482_015, 603_601]
        );
        assert_eq!(stream.unit(), 0.464_836_499_436_936_17);
        assert_eq!(stream.below(1 << 40) + 1, 922_313_054_682);
        assert_eq!(stream.normal(), -0.295_342_608_452_416_83);
    }

    #[test]
    fn the_generator_is_xoshiro() {
        use rand::{Rng, SeedableRng};
        let (state, mut seed) = (Key::from_seed(3).trial_state(0), [0; 32]);
        seed.copy_from_slice(state.map(u64::to_le_bytes).as_flattened());
        let (mut own, mut known) =
            (Stream::new(state), rand::rngs::Xoshiro256PlusPlus::from_seed(seed));
        assert_eq!([(); 50].map(|()| own.next_word()), [(); 50].map(|()| known.next_u64()));
    }

    #[test]
    fn the_streams_of_trials_never_change() {
        let key = Key(Key::from_seed(1).inner_keys(0).next_word());
        let first_roll = |trial| Stream::new(key.trial_state(trial)).below(100) + 1;
        assert_eq!([0, 1, 2].map(first_roll), [25, 6, 36]);
    }

    /// Without rejection, one third of these faces would come twice as often as the others.
    #[test]
    fn a_bound_that_does_not_divide_the_word_is_even() {
        for count in [3 << 30, 3 << 62] {
            let mut stream = Stream::new(Key::from_seed(2).trial_state(0));
            let thirds = (0..30_000).filter(|_| stream.below(count).is_multiple_of(3)).count();
            assert!(thirds.abs_diff(10_000) < 400, "{thirds} of 30,000 below {count}");
        }
    }
}
