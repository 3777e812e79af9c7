//! The traps that can be seen without running anything.
//!
//! A name can mean different things as a script runs, so a [`Survey`] first gathers everything that
//! each global may come to hold. A check speaks only if it is right under all of those: a script's
//! own `shuffle` is never taken for the built-in.

mod discarded;
mod habits;
mod lost_stores;
mod names;
mod notes;
mod operands;
mod rerolls;
mod scopes;
mod stored_quotes;
mod survey;
mod usage;

use super::{Program, Statement};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::REPORTED_ERRORS;
use crate::sorted::CompactSort;
use crate::syntax::ast::Expr;
use crate::syntax::tailor_hints;
use crate::world::World;
pub use habits::success_count;
pub use stored_quotes::Suspect;
use survey::Survey;
pub(super) use survey::is_plainly_data;
use usage::Usage;

/// One script, as parsed and as resolved. The two lists match statement for statement.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub syntax: &'a [Expr],
    pub statements: &'a [Statement],
}

/// The errors and warnings in `scripts`, which are about to run in this order in `world`.
pub fn traps(scripts: &[Subject], program: &Program, world: &World) -> Vec<Diagnostic> {
    let survey = Survey::new(scripts, program, world);
    let usage = Usage::new(&survey);
    let mut found = Findings::default();
    notes::check(scripts, &survey, &mut found);
    discarded::check(&survey, &mut found);
    operands::unbracketed_calls(scripts, &survey, &mut found);
    habits::success_counts(scripts, &survey, &mut found);
    habits::listed_combinations(&survey, &mut found);
    stored_quotes::check(&survey, &mut found);
    for frame in &survey.frames {
        operands::one_element_arrays(frame, &survey, &mut found);
        operands::hyphenated_commands(frame, &survey, &mut found);
        lost_stores::check(frame, &survey, &mut found);
        rerolls::check(frame, &usage, &mut found);
        scopes::hidden_globals(frame, &usage, &mut found);
        scopes::shared_by_recursion(frame, &usage, &mut found);
    }
    found.in_order()
}

/// The places in `scripts`, and in the code before them, where a quote would be rolled only to be stored.
pub fn suspects(
    scripts: &[Subject],
    program: &Program,
    world: &World,
) -> foldhash::HashMap<Span, Suspect> {
    match program.units.iter().any(|unit| unit.kind == super::UnitKind::Quote) {
        true => stored_quotes::suspects(&Survey::new(scripts, program, world)),
        false => Default::default(),
    }
}

/// The unknown names and wrong argument counts in `scripts`, which a run finds only on reaching them.
pub fn names(scripts: &[Subject], program: &Program, world: &World) -> Vec<Diagnostic> {
    let mut found = Findings::default();
    names::check(&Survey::new(scripts, program, world), &mut found);
    found.in_order().into_iter().map(|error| tailor_hints(error, &program.sources)).collect()
}

/// The first few errors, and the first few warnings.
#[derive(Default)]
struct Findings {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Findings {
    fn error(&mut self, make: impl FnOnce() -> Diagnostic) {
        self.errors.extend((self.errors.len() < REPORTED_ERRORS).then(make));
    }

    fn warn(&mut self, make: impl FnOnce() -> Diagnostic) {
        self.warnings.extend((self.warnings.len() < REPORTED_ERRORS).then(make));
    }

    fn in_order(mut self) -> Vec<Diagnostic> {
        self.errors.append(&mut self.warnings);
        self.errors.sort_compact_by_key(|found| found.span);
        self.errors.dedup();
        self.errors
    }
}
