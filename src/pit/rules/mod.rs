//! The rules of Pit, which know nothing of the language.
//!
//! A game reaches the world through [`Outside`] alone: for its draws, and for the offers of
//! strategies that users write. Seeds and recordings depend on the order of the draws, which
//! docs/pit.md lists, so that order never changes. Every choice is one draw, even from one option.

mod cards;
mod game;
mod options;
mod round;
mod set;
mod smart;
mod strategy;
#[cfg(test)]
mod tests;

pub use cards::{Card, Lot, SUIT};
pub use game::Game;
pub use options::{Corner, CornerKind, MOST_PLAYERS, Options, PLAYERS, Prices, Rules};
pub use round::{Phase, Round, Seat};
pub use strategy::{Outside, Strategy, View};
