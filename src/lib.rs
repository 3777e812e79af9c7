//! A small array language for games of chance: write a game once, then play it, simulate it and
//! solve it exactly.
//!
//! An [`Interpreter`] runs scripts, and gives each one's [`Value`] or [`Error`].
//! A [`Builder`] limits their time and memory, and gives them the files and console in [`embed`].
//!
//! The features `cli` and `native` are on by default. With neither, the library needs no thread,
//! file, clock or terminal, and builds for `wasm32-unknown-unknown`.
#![warn(missing_docs)]
// Much of the core is there for the command, or for the compiler.
#![cfg_attr(not(all(feature = "cli", feature = "native")), allow(dead_code, unused_imports))]
#![cfg_attr(not(feature = "compile"), allow(unused_mut))]

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingExamples;

mod api;
mod best;
mod builtins;
mod chance;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "compile")]
mod compile;
mod diagnostic;
mod eval;
#[cfg(fuzzing)]
pub mod fuzzing;
mod guard;
mod host;
mod ide;
mod interpreter;
mod ir;
mod library;
mod limits;
#[cfg(feature = "cli")]
mod lsp;
#[cfg(feature = "cli")]
mod paths;
mod pit;
#[cfg(all(feature = "playground", target_arch = "wasm32"))]
mod playground;
mod show;
mod solve;
mod sorted;
mod stack;
mod study;
mod syntax;
mod tree;
mod value;
mod world;

pub use api::{Builder, Error, ErrorKind, Interpreter, Interrupter, Value, embed};
/// The whole of the `gelt` binary. It is no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{fit_allocators, main as command_main};
