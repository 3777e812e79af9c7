//! A small array language for games of chance: write a game once, then play it, simulate it and
//! solve it exactly.
//!
//! An [`Interpreter`] runs scripts, and gives each one's [`Value`] or [`Error`].
#![warn(missing_docs)]

mod api;
mod builtins;
mod chance;
mod cli;
mod diagnostic;
mod eval;
#[cfg(fuzzing)]
pub mod fuzzing;
mod guard;
mod host;
mod interpreter;
mod ir;
mod limits;
mod pit;
mod repl;
mod show;
mod solve;
mod study;
mod syntax;
mod tree;
mod value;
mod world;

pub use api::{Error, Interpreter, Interrupter, Value};
/// The whole of the `gelt` binary. It is no part of the library's interface.
#[doc(hidden)]
pub use cli::main as command_main;
