//! Tests of the rules on their own. Those that go through the language are in tests/pit.rs.

mod figures;
mod hands;
mod properties;

use super::cards::Hand;
use super::*;
use crate::chance::{Chance, Draw};
use crate::diagnostic::Result;

/// A seeded generator, and a script for the seats that have a strategy of their own.
struct Bench {
    chance: Chance,
    script: fn(&View) -> Lot,
}

impl Bench {
    fn seeded(seed: u64) -> Self {
        Self { chance: Chance::seeded(seed), script: |_| Lot::NOTHING }
    }

    fn start(&mut self, options: &Options) -> Game {
        Game::start(options.clone(), &mut self.chance).unwrap()
    }
}

impl Outside for Bench {
    fn dice(&mut self) -> &mut impl Draw {
        &mut self.chance
    }

    fn offer(&mut self, view: &View) -> Result<Lot> {
        Ok((self.script)(view))
    }
}

/// Reads "3 wheat" or "bull".
fn lot(text: &str) -> Lot {
    let (count, name) = text.split_once(' ').unwrap_or(("1", text));
    Lot { card: Card::named(name).unwrap(), count: count.parse().unwrap() }
}

fn hand(text: &str) -> Hand {
    text.split(", ").map(lot).collect()
}
