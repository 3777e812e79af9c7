//! Saying which variables multiply the states of a game that is too large.

use foldhash::HashSet;

use super::Walk;
use crate::diagnostic::{Diagnostic, Span};
use crate::solve::plan::{Action, Step};
use crate::solve::refusal::SIMULATE;
use crate::solve::state::{Id, ORIGIN, Rows, Table, Weight};
use crate::sorted::CompactSort;
use crate::tree::Variable;

const MOST_NAMED: usize = 4;

/// The most of an expression that stands for the temporary that holds it.
const MOST_QUOTED: usize = 40;

impl<W: Weight> Walk<'_, W> {
    /// Adds the columns with the most values to the error of a limit, unless it has been explained.
    pub(super) fn blame(&self, error: Diagnostic, columns: &[Variable], rows: &Rows) -> Diagnostic {
        if !needs_blame(&error) {
            return error;
        }
        let values = |at: usize| rows.iter().map(|row| row[at]).collect::<HashSet<Id>>().len();
        let mut culprits: Vec<(usize, Variable)> = (columns.iter().enumerate())
            .filter(|(_, column)| **column != ORIGIN)
            .map(|(at, column)| (values(at), *column))
            .filter(|(values, _)| *values > 1)
            .collect();
        culprits.sort_compact_by_key(|(values, _)| std::cmp::Reverse(*values));
        let describe = |(values, column): &(usize, Variable)| {
            format!("`{}` ({values} values)", self.name(*column))
        };
        let named: Vec<String> = culprits.iter().take(MOST_NAMED).map(describe).collect();
        let error = match &named[..] {
            [] => error,
            _ => error.note(format!("the states are multiplied by {}", named.join(", "))),
        };
        let growths = self.caches.iter().map(|cache| cache.growth);
        let error = match growths
            .max_by_key(|(states, _)| *states)
            .filter(|(states, _)| *states > 0 && !named.is_empty())
        {
            Some((_, span)) => error.note(format!("they multiply most at `{}`", self.quote(span))),
            None => error,
        };
        error
            .explained()
            .hint(SIMULATE)
            .hint("or keep less: only what the rules and the question need")
    }

    /// For one state, a draw can be too large on its own.
    pub(super) fn blame_action(
        &self,
        error: Diagnostic,
        step: &Step,
        action: &Action,
        table: &Table<W>,
    ) -> Diagnostic {
        let is_deck =
            |key: &&Variable| self.game.lazy.is_array(**key) && step.interface.looks.is_live(**key);
        let culprit = step.interface.keys.iter().find(is_deck).copied().or(action.target());
        let error = match culprit {
            Some(culprit) if needs_blame(&error) && table.len() < 1_000 => error.note(format!(
                "`{}` can be too many things; dice and cards count for far fewer if their order is never used",
                self.name(culprit)
            )),
            _ => error,
        };
        self.blame(error, &table.columns, &table.rows)
    }

    pub(super) fn name(&self, variable: Variable) -> String {
        let program = &self.m.shared.program;
        let local = match variable {
            Variable::Global(global) => return program.global_name(global).to_owned(),
            Variable::Local(local) => &self.game.locals[local.0 as usize],
        };
        if !local.name.is_empty() {
            return local.name.to_string();
        }
        self.quote(local.span)
    }

    pub(super) fn note_growth(&mut self, step: &Step, before: usize, after: usize) {
        let growth = &mut self.caches[step.id].growth;
        *growth = (growth.0 + after.saturating_sub(before) as u64, step.span);
    }

    fn quote(&self, span: Span) -> String {
        let source = self.m.shared.program.sources.text(span);
        let start: String = source.chars().take_while(|it| *it != '\n').take(MOST_QUOTED).collect();
        if start.len() < source.len() { start + "…" } else { start }
    }
}

fn needs_blame(error: &Diagnostic) -> bool {
    error.cause.is_limit() && !error.is_explained
}
