//! The solver's inner loop: each state, times each outcome of its key.

use super::memo::Memo;
use super::{Exits, Walk};
use crate::diagnostic::Result;
use crate::solve::plan::{Doubt, Label, Step};
use crate::solve::state::{Id, ORIGIN, Table, Weight};
use crate::tree::Variable;

/// Where a cell of a new state comes from.
#[derive(Clone, Copy)]
enum Source {
    State(usize),
    Outcome(usize),
    /// A counter in the state, plus its change in the outcome.
    Sum(usize, usize),
}

struct Route<W> {
    label: Label,
    sources: Vec<Source>,
    row: Vec<Id>,
    table: Table<W>,
}

impl<W: Weight> Walk<'_, W> {
    /// `numbers` has the key in `memo` of each row. Gives the states that go on to the next step.
    pub(super) fn join(
        &mut self,
        step: &Step,
        table: Table<W>,
        numbers: &[u32],
        memo: &Memo<W>,
        exits: &mut Exits<W>,
    ) -> Result<Table<W>> {
        let outcomes = &memo.outcomes;
        if let Some(label) = self.passes_through(step, &table, numbers, memo) {
            exits.send(label, table);
            return Ok(exits.take(Label::ONWARD));
        }
        let mut routes: Vec<Route<W>> = Vec::new();
        for ((state, weight), number) in table.iter().zip(numbers) {
            let mut range = memo.range(*number);
            if let Some(stream) = &mut self.scouting {
                let at = range.start + super::scout::pick(&outcomes.weights[range], stream);
                range = at..at + 1;
            }
            for at in range.clone() {
                let (label, outcome) = (outcomes.labels[at], outcomes.cells(at));
                let route =
                    routes.iter().position(|route| route.label == label).unwrap_or_else(|| {
                        routes.push(self.route(step, label, &table));
                        routes.len() - 1
                    });
                let Route { sources, row, table: next, .. } = &mut routes[route];
                for (cell, source) in row.iter_mut().zip(sources.iter()) {
                    *cell = match *source {
                        Source::State(at) => state[at],
                        Source::Outcome(at) => outcome[at],
                        Source::Sum(from, change) => {
                            self.count(table.columns[from], state[from], outcome[change])?
                        }
                    };
                }
                next.add(row, weight.times(&outcomes.weights[at]));
            }
            let Some(largest) = routes.iter().map(|route| &route.table).max_by_key(|it| it.len())
            else {
                continue;
            };
            if let Err(error) = self.spend(range.len(), largest.len()) {
                self.note_growth(step, table.len(), largest.len());
                return Err(self.blame(error, &largest.columns, &largest.rows));
            }
        }
        self.note_growth(step, table.len(), routes.iter().map(|route| route.table.len()).sum());
        routes.into_iter().for_each(|route| exits.send(route.label, route.table));
        Ok(exits.take(Label::ONWARD))
    }

    /// Adds to a counter, or gives up treating it as one.
    #[inline(always)]
    pub(super) fn count(&mut self, counter: Variable, from: Id, change: Id) -> Result<Id> {
        self.store
            .add(from, change)
            .or_else(|| {
                self.game.rewards.contains(&counter).then(|| self.add_to_reward(from, change))?
            })
            .ok_or_else(|| self.abandon(Doubt::counter(counter, &self.game.locals)))
    }

    /// The label that every state goes to unchanged, if there is one. Most tests of a loop are so.
    fn passes_through(
        &self,
        step: &Step,
        table: &Table<W>,
        numbers: &[u32],
        memo: &Memo<W>,
    ) -> Option<Label> {
        let label = memo.outcomes.labels[memo.range(*numbers.first()?).start];
        let goes_there = |number: &u32| memo.outcomes.labels[memo.range(*number)] == [label];
        let passes = step.interface.outputs.is_empty()
            && self.columns_at(step, label, table) == table.columns
            && numbers.iter().all(goes_there);
        passes.then_some(label)
    }

    fn columns_at(&self, step: &Step, label: Label, table: &Table<W>) -> Vec<Variable> {
        let is_known =
            |it: &Variable| table.columns.contains(it) || step.interface.outputs.contains(it);
        self.live_at(label, step).iter().copied().chain([ORIGIN]).filter(is_known).collect()
    }

    fn route(&self, step: &Step, label: Label, table: &Table<W>) -> Route<W> {
        let (columns, interface) = (self.columns_at(step, label, table), &step.interface);
        let source = |column: &Variable| match (
            table.position(*column),
            interface.outputs.iter().position(|it| it == column),
        ) {
            (Some(from), Some(change)) if interface.counters.contains(column) => {
                Source::Sum(from, change)
            }
            (_, Some(at)) => Source::Outcome(at),
            (at, None) => Source::State(at.expect("it is one or the other")),
        };
        let sources = columns.iter().map(source).collect();
        Route { label, sources, row: vec![Id::ZERO; columns.len()], table: Table::new(columns) }
    }
}
