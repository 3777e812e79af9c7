//! `best`, on games with published answers and on random ones.

mod known;
mod model;
mod properties;
