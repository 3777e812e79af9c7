//! All randomness: seeded streams, and the recording and replay of draws.

use crate::diagnostic::Result;

/// A source of even choices.
pub trait Draw {
    /// One of `0..count`, each as likely. `count` is at least 1. A rolls file has it from 1.
    fn below(&mut self, count: u64) -> Result<u64>;
}
