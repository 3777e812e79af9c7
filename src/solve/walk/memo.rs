//! Remembering what a step does, for each combination of the variables that it reads.

use std::ops::Range;

use super::{Exits, Walk, conform};
use crate::diagnostic::Result;
use crate::solve::plan::{Action, Label, Step};
use crate::solve::state::{Id, ORIGIN, Rows, Table, Weight};
use crate::sorted::CompactSort;
use crate::tree::Variable;

/// A memo with more outcomes than this is dropped after use.
const MOST_REMEMBERED: usize = 1 << 21;

/// A part is worth solving on its own if each key stands for this many states, or if the keys are
/// no more than this.
const SHARING: usize = 4;

/// Otherwise it is worth it only if a key has few outcomes. With many, the states are better merged
/// step by step.
const FEW_OUTCOMES: usize = 48;

/// A part that has not been worth it this often is not considered again.
const PATIENCE: u32 = 8;

/// From this many keys on, a step is refused if its outcomes are on course for four times the limit.
const FAIR_SAMPLE: usize = 256;

/// Keys are solved in batches that grow while their outcomes stay under this.
const BATCH_OUTCOMES: usize = 1 << 16;

/// The ways in which a step can end: where each leads, its outputs and its probability.
#[derive(Clone)]
pub struct Outcomes<W> {
    width: usize,
    pub labels: Vec<Label>,
    cells: Vec<Id>,
    pub weights: Vec<W>,
}

impl<W: Weight> Outcomes<W> {
    pub fn new(width: usize) -> Self {
        Self { width, labels: Vec::new(), cells: Vec::new(), weights: Vec::new() }
    }

    /// No outcomes, with room for the same outputs.
    pub fn emptied(&self) -> Self {
        Self::new(self.width)
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    #[inline(always)]
    pub fn cells(&self, at: usize) -> &[Id] {
        &self.cells[at * self.width..][..self.width]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Label, &[Id], &W)> {
        (0..self.len()).map(|at| (self.labels[at], self.cells(at), &self.weights[at]))
    }

    pub fn push(&mut self, label: Label, cells: impl IntoIterator<Item = Id>, weight: W) {
        self.labels.push(label);
        self.cells.extend(cells);
        self.weights.push(weight);
        debug_assert_eq!(self.cells.len(), self.len() * self.width);
    }

    /// An outcome that leads where no variable is live.
    pub fn push_bare(&mut self, label: Label, weight: W) {
        self.push(label, std::iter::repeat_n(Id::ZERO, self.width), weight);
    }

    /// Adds the rows of tables that have come out of some steps, grouped by their [`ORIGIN`], and
    /// gives where those of each origin end. An output that is dead where a table leads is 0.
    pub fn gather(&mut self, exits: Exits<W>, outputs: &[Variable], origins: usize) -> Vec<usize> {
        let mut order = Vec::new();
        for (exit, (_, table)) in exits.0.iter().enumerate() {
            let origin = table.position(ORIGIN);
            let rows = table.rows.iter().enumerate();
            order.extend(
                rows.map(|(at, row)| (origin.map_or(0, |it| row[it].position()), exit, at)),
            );
        }
        order.sort_compact_by_key(|(origin, ..)| *origin);
        let positions: Vec<Vec<Option<usize>>> = (exits.0.iter())
            .map(|(_, table)| outputs.iter().map(|output| table.position(*output)).collect())
            .collect();
        let mut ends = vec![0; origins];
        for (origin, exit, at) in order {
            let (label, table) = &exits.0[exit];
            let row = table.rows.get(at);
            let cells =
                positions[exit].iter().map(|position| position.map_or(Id::ZERO, |it| row[it]));
            self.push(*label, cells, table.weights[at].clone());
            ends[origin] = self.len();
        }
        ends
    }
}

pub struct Memo<W> {
    pub keys: Rows,
    /// Where the outcomes of each key are. It is empty until the key is solved.
    ranges: Vec<Range<u32>>,
    solved: usize,
    pub outcomes: Outcomes<W>,
}

/// The key of each row of a table, and those keys that are not solved yet.
pub struct Lookup {
    pub numbers: Vec<u32>,
    pub unsolved: Vec<usize>,
}

impl<W: Weight> Memo<W> {
    pub fn new(key_width: usize, output_width: usize) -> Self {
        Self {
            keys: Rows::new(key_width),
            ranges: Vec::new(),
            solved: 0,
            outcomes: Outcomes::new(output_width),
        }
    }

    pub fn key(&self, number: usize) -> &[Id] {
        self.keys.get(number)
    }

    #[inline(always)]
    pub fn range(&self, number: u32) -> Range<usize> {
        let Range { start, end } = self.ranges[number as usize];
        start as usize..end as usize
    }

    /// Marks the outcomes from `start` to `end` as those of a key.
    pub fn close(&mut self, number: usize, start: usize, end: usize) {
        self.ranges[number] = start as u32..end as u32;
        self.solved += 1;
    }

    pub fn look_up(&mut self, table: &Table<W>, variables: &[Variable]) -> Lookup {
        let positions = table.positions(variables);
        let (mut key, mut unsolved) = (vec![Id::ZERO; positions.len()], Vec::new());
        let number = |row: &[Id]| {
            key.iter_mut().zip(&positions).for_each(|(cell, at)| *cell = row[*at]);
            let number = self.keys.insert(&key);
            if self.ranges.get(number).is_none_or(|range| range.is_empty()) {
                unsolved.push(number);
            }
            number as u32
        };
        let numbers = table.rows.iter().map(number).collect();
        self.ranges.resize(self.keys.len(), 0..0);
        unsolved.sort_unstable();
        unsolved.dedup();
        Lookup { numbers, unsolved }
    }
}

impl<W: Weight> Walk<'_, W> {
    /// Takes the step's memo out, so that a recursive call of the step finds none.
    pub(super) fn take_memo(&mut self, step: &Step) -> Box<Memo<W>> {
        let (keys, outputs) = (&step.interface.keys, &step.interface.outputs);
        self.caches[step.id]
            .memo
            .take()
            .unwrap_or_else(|| Box::new(Memo::new(keys.len(), outputs.len())))
    }

    /// `fresh` is where the outcomes of this visit start.
    pub(super) fn keep_memo(&mut self, step: &Step, memo: Box<Memo<W>>, fresh: usize) {
        let is_final = !memo.outcomes.labels[fresh..].iter().any(|label| label.is_waiting());
        let is_small = memo.outcomes.len().max(memo.keys.len()) <= MOST_REMEMBERED;
        self.caches[step.id].memo = (is_final && is_small).then_some(memo);
    }

    pub(super) fn act(
        &mut self,
        step: &Step,
        action: &Action,
        table: Table<W>,
        exits: &mut Exits<W>,
    ) -> Result<Table<W>> {
        let mut memo = self.take_memo(step);
        let (lookup, fresh) = (memo.look_up(&table, &step.interface.keys), memo.outcomes.len());
        let keys = lookup.unsolved.len();
        for (solved, number) in (1..).zip(lookup.unsolved) {
            let start = memo.outcomes.len();
            self.in_full(|this| {
                this.solve_action(step, action, memo.keys.get(number), &mut memo.outcomes)
            })
            .and_then(|()| {
                if solved >= FAIR_SAMPLE {
                    let expected =
                        (memo.outcomes.len() - fresh) as f64 / solved as f64 * keys as f64;
                    self.check_count(expected / (4 * SHARING) as f64)?;
                }
                self.spend(
                    memo.outcomes.len() - start,
                    table.len().max(memo.outcomes.len() / SHARING),
                )
            })
            .map_err(|error| self.blame_action(error, step, action, &table))?;
            memo.close(number, start, memo.outcomes.len());
        }
        let onward = self.join(step, table, &lookup.numbers, &memo, exits)?;
        self.keep_memo(step, memo, fresh);
        Ok(onward)
    }

    /// Runs `steps` on the whole table, or solves them for each key if that looks like less work.
    pub(super) fn part(
        &mut self,
        step: &Step,
        steps: &[Step],
        table: Table<W>,
        exits: &mut Exits<W>,
    ) -> Result<Table<W>> {
        let keys = &step.interface.keys;
        let has_passengers = table.columns.iter().any(|it| *it != ORIGIN && !keys.contains(it));
        if !has_passengers || self.scouting.is_some() || self.caches[step.id].declined >= PATIENCE {
            return self.steps(steps, table, exits);
        }
        let mut memo = self.take_memo(step);
        let (lookup, fresh) = (memo.look_up(&table, keys), memo.outcomes.len());
        let is_shared = lookup.unsolved.len() <= SHARING.max(table.len() / SHARING);
        let mut unsolved = &lookup.unsolved[..];
        while !unsolved.is_empty() {
            let fan_out = memo.outcomes.len().div_ceil(memo.solved.max(1));
            if !is_shared && (step.interface.is_long || fan_out > FEW_OUTCOMES) {
                self.caches[step.id].declined += 1;
                self.keep_memo(step, memo, fresh);
                return self.steps(steps, table, exits);
            }
            let size = (memo.solved * SHARING).min(BATCH_OUTCOMES / fan_out.max(1)).max(SHARING);
            let (batch, rest) = unsolved.split_at(size.min(unsolved.len()));
            let start = memo.outcomes.len();
            let keys = batch.iter().map(|number| memo.keys.get(*number));
            let ends =
                (self.solve_batch(step, steps, keys, &step.interface.outputs, &mut memo.outcomes))
                    .and_then(|ends| {
                        self.spend(0, table.len().max(memo.outcomes.len() / SHARING)).map(|()| ends)
                    })
                    .map_err(|error| self.blame(error, &table.columns, &table.rows))?;
            ends.into_iter().zip(batch).fold(start, |start, (end, number)| {
                memo.close(*number, start, end);
                end
            });
            unsolved = rest;
        }
        let onward = self.join(step, table, &lookup.numbers, &memo, exits)?;
        self.keep_memo(step, memo, fresh);
        Ok(onward)
    }

    /// Runs `steps` from each of `keys` at once, with the counters at 0. Adds the outcomes key by
    /// key, and gives where those of each key end.
    pub(super) fn solve_batch<'k>(
        &mut self,
        step: &Step,
        steps: &[Step],
        keys: impl Iterator<Item = &'k [Id]>,
        outputs: &[Variable],
        outcomes: &mut Outcomes<W>,
    ) -> Result<Vec<usize>> {
        let interface = &step.interface;
        let (mut table, mut row) = (
            Table::new([&interface.keys[..], &interface.counters, &[ORIGIN]].concat()),
            Vec::new(),
        );
        let zero = |at| self.caches[step.id].zeros.get(&at).copied().unwrap_or(Id::ZERO);
        for (origin, key) in keys.enumerate() {
            row.clear();
            row.extend(key.iter().copied().chain((0..interface.counters.len()).map(zero)));
            row.push(Id::of_position(origin));
            table.add(&row, W::ONE);
        }
        let (origins, mut exits) = (table.len(), Exits::new());
        let table = conform(table, &interface.before);
        let through = self.in_full(|this| this.steps(steps, table, &mut exits))?;
        exits.send(Label::ONWARD, through);
        Ok(outcomes.gather(exits, outputs, origins))
    }
}
