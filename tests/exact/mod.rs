//! `exact` and `fractions`, on random games and on large ones.

mod games;
mod large;
mod properties;
mod questions;
mod spellings;
