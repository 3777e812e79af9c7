//! A small array language for games of chance.
#![allow(dead_code, unused_imports, unused_macros)]

mod chance;
mod diagnostic;
mod limits;
mod pit;
mod syntax;
