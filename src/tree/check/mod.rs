//! The traps that can be seen without running anything.

use super::{Program, Statement};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::Expr;
use crate::world::World;

/// One script, as parsed and as resolved. The two lists match statement for statement.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub syntax: &'a [Expr],
    pub statements: &'a [Statement],
}

/// The errors and warnings in `scripts`, which are about to run in this order in `world`.
pub fn traps(_scripts: &[Subject], _program: &Program, _world: &World) -> Vec<Diagnostic> {
    Vec::new()
}

/// The unknown names and wrong argument counts in `scripts`, which a run finds only on reaching them.
pub fn names(_scripts: &[Subject], _program: &Program, _world: &World) -> Vec<Diagnostic> {
    Vec::new()
}
