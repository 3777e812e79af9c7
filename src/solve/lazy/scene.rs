//! Variables whose values are not fully drawn, with the rows that they share.

use std::rc::Rc;

use super::counted::Evidence;
use super::faces::{Column, Faces, GAP, Kind, Source};
use super::stock::Stock;
use crate::solve::state::{Id, Weight};
use crate::tree::{LocalId, Variable};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scene {
    pub slots: Vec<(Variable, Term)>,
    /// The rows of a block are in a uniformly random order, the same for all who see them.
    pub blocks: Vec<Vec<Group>>,
    pub(super) stocks: Vec<Rc<Stock>>,
    pub evidence: Vec<Evidence>,
    /// The least and the greatest that each huge die can still be.
    pub intervals: Vec<(i64, i64)>,
}

/// So many rows, of which nothing is known but their kind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Group {
    pub kind: Kind,
    pub count: u64,
}

/// One column of one block, without its gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    pub block: usize,
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Known(Id),
    /// One die or card: a run of one row.
    One(Run),
    /// A huge die, by the number of its interval.
    Between(usize),
    /// An array: these runs, end to end.
    Many(Vec<Run>, Usage),
    /// The elements at some places of these runs, were they sorted.
    Ranked(Vec<Run>, Ranks, Usage),
    /// An array of arrays, such as the hands of a deal.
    Tuple(Vec<Term>),
}

/// How much of an array the rest of the game can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Usage {
    Length,
    Contents,
    Order,
}

/// The places from `start` up to `end`, counted from the least element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ranks {
    pub start: u64,
    pub end: u64,
    pub is_descending: bool,
}

impl Ranks {
    pub fn len(self) -> u64 {
        self.end - self.start
    }

    /// The rank of the element at `position`.
    pub fn at(self, position: u64) -> u64 {
        if self.is_descending { self.end - 1 - position } else { self.start + position }
    }

    /// These ranks, if they go up or down by ones.
    pub fn of(ranks: &[u64]) -> Option<Self> {
        let (first, last) = (*ranks.first()?, *ranks.last()?);
        let all =
            Self { start: first.min(last), end: first.max(last) + 1, is_descending: first > last };
        (0..all.len()).map(|position| all.at(position)).eq(ranks.iter().copied()).then_some(all)
    }
}

impl Term {
    pub fn as_known(&self) -> Option<Id> {
        if let Self::Known(id) = self { Some(*id) } else { None }
    }

    /// Visits its runs, each with how it is used. A sort forgets the order of the rows.
    pub fn each_run(&self, visit: &mut impl FnMut(Run, Usage)) {
        match self {
            Self::Known(_) | Self::Between(_) => {}
            Self::One(run) => visit(*run, Usage::Order),
            Self::Many(runs, usage) => runs.iter().for_each(|run| visit(*run, *usage)),
            Self::Ranked(runs, _, usage) => {
                runs.iter().for_each(|run| visit(*run, Usage::Contents.min(*usage)));
            }
            Self::Tuple(terms) => terms.iter().for_each(|term| term.each_run(visit)),
        }
    }

    /// Visits each term in it that is not a tuple.
    pub fn each_leaf(&mut self, visit: &mut impl FnMut(&mut Term)) {
        match self {
            Self::Tuple(terms) => terms.iter_mut().for_each(|term| term.each_leaf(visit)),
            leaf => visit(leaf),
        }
    }

    /// Those of a term that is not a tuple.
    pub fn runs(&self) -> &[Run] {
        match self {
            Self::One(run) => std::slice::from_ref(run),
            Self::Many(runs, _) | Self::Ranked(runs, ..) => runs,
            Self::Known(_) | Self::Between(_) | Self::Tuple(_) => &[],
        }
    }

    pub(super) fn runs_mut(&mut self) -> &mut [Run] {
        match self {
            Self::One(run) => std::slice::from_mut(run),
            Self::Many(runs, _) | Self::Ranked(runs, ..) => runs,
            Self::Known(_) | Self::Between(_) | Self::Tuple(_) => &mut [],
        }
    }
}

impl Scene {
    pub fn get(&self, variable: Variable) -> Option<&Term> {
        self.slots.iter().find(|(other, _)| *other == variable).map(|(_, term)| term)
    }

    pub fn get_mut(&mut self, variable: Variable) -> Option<&mut Term> {
        self.slots.iter_mut().find(|(other, _)| *other == variable).map(|(_, term)| term)
    }

    pub fn set(&mut self, variable: Variable, term: Term) {
        match self.get_mut(variable) {
            Some(old) => *old = term,
            None => self.slots.push((variable, term)),
        }
    }

    pub fn remove(&mut self, variable: Variable) -> Option<Term> {
        let at = self.slots.iter().position(|(other, _)| *other == variable)?;
        Some(self.slots.remove(at).1)
    }

    /// Puts `term` in a slot of its own, where splits keep it up to date.
    pub fn hold(&mut self, term: Term) -> Variable {
        let mut spare = (1..).map(|back| Variable::Local(LocalId(u32::MAX - back)));
        let held = spare.find(|it| self.get(*it).is_none()).expect("the slots are few");
        self.slots.push((held, term));
        held
    }

    /// Takes in a scene that shares nothing with it.
    pub fn absorb(&mut self, other: &Self) {
        let (blocks, stocks, intervals) =
            (self.blocks.len(), self.stocks.len(), self.intervals.len());
        for (variable, mut term) in other.slots.iter().cloned() {
            term.each_leaf(&mut |leaf| match leaf {
                Term::Between(interval) => *interval += intervals,
                _ => leaf.runs_mut().iter_mut().for_each(|run| run.block += blocks),
            });
            self.slots.push((variable, term));
        }
        self.blocks.extend_from_slice(&other.blocks);
        for group in self.blocks[blocks..].iter_mut().flatten() {
            match &mut group.kind.source {
                Source::Die(_) => {}
                Source::Cards { stock, .. } => *stock += stocks,
                Source::Counted { evidence, .. } => *evidence += self.evidence.len(),
            }
        }
        self.stocks.extend_from_slice(&other.stocks);
        self.evidence.extend_from_slice(&other.evidence);
        self.intervals.extend_from_slice(&other.intervals);
    }

    /// Roughly its size, in values.
    pub fn items(&self) -> u64 {
        let cards: usize = self.stocks.iter().map(|stock| stock.len()).sum();
        (cards + 6 * self.slots.len() + 6 * self.blocks.iter().flatten().count()) as u64
    }

    /// How many questions have cut across one another in a stock.
    pub fn tangle(&self) -> usize {
        self.stocks.iter().map(|stock| stock.depth()).max().unwrap_or(0)
    }

    /// A new block of `count` rows with one column.
    pub fn add_rows(&mut self, kind: Kind, count: u64) -> Run {
        self.blocks.push(if count == 0 { Vec::new() } else { vec![Group { kind, count }] });
        Run { block: self.blocks.len() - 1, column: 0 }
    }

    /// A new stock of these kinds of card, and the kind of the rows that are drawn from it.
    pub fn add_stock<W: Weight>(&mut self, cards: &[(Id, u64)], faces: &mut Faces<W>) -> Kind {
        let (cells, copies): (Vec<Id>, Vec<u64>) = cards.iter().copied().unzip();
        self.stocks.push(Rc::new(Stock::new(copies)));
        let source = Source::Cards { stock: self.stocks.len() - 1, bin: 0 };
        Kind { source, columns: [faces.column(&cells)].into() }
    }

    /// Runs that hold these cells, in this order.
    pub fn add_known<W: Weight>(&mut self, cells: &[Id], faces: &mut Faces<W>) -> Vec<Run> {
        let run = |alike: &[Id]| self.add_rows(faces.known(&alike[..1]), alike.len() as u64);
        cells.chunk_by(|a, b| a == b).map(run).collect()
    }

    /// Gives a block one more column. `cell` is given each group and each face that it can show.
    pub fn add_column<W: Weight>(
        &mut self,
        block: usize,
        faces: &mut Faces<W>,
        mut cell: impl FnMut(&Faces<W>, &Group, usize) -> Id,
    ) -> Run {
        let mut column = 0;
        for at in 0..self.blocks[block].len() {
            let group = &self.blocks[block][at];
            let mut cells = vec![Id::NULL; faces.cells(group.kind.columns[0]).len()];
            self.possible(group, faces).for_each(|face| cells[face] = cell(faces, group, face));
            column = self.blocks[block][at].push(faces.column(&cells));
        }
        Run { block, column }
    }

    /// The same rows, with each cell changed.
    pub fn map<W: Weight>(
        &mut self,
        run: Run,
        faces: &mut Faces<W>,
        mut change: impl FnMut(Id) -> Id,
    ) -> Run {
        self.add_column(run.block, faces, |faces, group, face| change(group.cell(run, face, faces)))
    }

    /// The faces that the rows of a group can show.
    pub fn possible<'a, W: Weight>(
        &'a self,
        group: &Group,
        faces: &Faces<W>,
    ) -> impl Iterator<Item = usize> + use<'a, W> {
        let source = group.kind.source;
        let count = match source {
            Source::Die(die) => faces.weights(die).len(),
            Source::Cards { stock, .. } => self.stocks[stock].len(),
            Source::Counted { .. } => faces.cells(group.kind.columns[0]).len(),
        };
        (0..count).filter(move |face| match source {
            Source::Die(_) => true,
            Source::Cards { stock, bin } => self.stocks[stock].allows(bin, *face),
            Source::Counted { evidence, set } => self.evidence[evidence].sets[set] >> face & 1 == 1,
        })
    }

    /// The cells that a group can have in a column, perhaps with repeats.
    pub fn cells<'a, W: Weight>(
        &'a self,
        group: &Group,
        column: Column,
        faces: &'a Faces<W>,
    ) -> impl Iterator<Item = Id> + use<'a, W> {
        let cells = faces.cells(column);
        self.possible(group, faces).map(|face| cells[face])
    }

    /// The different elements that these runs can have.
    pub fn elements<W: Weight>(&self, runs: &[Run], faces: &Faces<W>) -> Vec<Id> {
        let mut all = Vec::new();
        for (_, group, column) in self.groups(runs) {
            all.extend(self.cells(group, column, faces).filter(|cell| *cell != GAP));
        }
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The one cell that a group has in a column, if that is known.
    pub fn constant<W: Weight>(
        &self,
        group: &Group,
        column: Column,
        faces: &Faces<W>,
    ) -> Option<Id> {
        let mut cells = self.cells(group, column, faces);
        cells.next().filter(|first| cells.all(|cell| cell == *first))
    }

    /// Whether a group's rows are in a column and not gaps, if that is known.
    pub fn is_present<W: Weight>(
        &self,
        group: &Group,
        column: Column,
        faces: &Faces<W>,
    ) -> Option<bool> {
        if !faces.cells(column).contains(&GAP) {
            return Some(true);
        }
        let mut flags = self.cells(group, column, faces).map(|cell| cell != GAP);
        flags.next().filter(|first| flags.all(|flag| flag == *first))
    }

    /// The groups of these runs: the block and place of each, itself, and its column.
    pub fn groups<'a>(
        &'a self,
        runs: &'a [Run],
    ) -> impl Iterator<Item = ((usize, usize), &'a Group, Column)> {
        runs.iter().flat_map(|run| {
            let groups = self.blocks[run.block].iter().enumerate();
            groups.map(|(at, group)| ((run.block, at), group, group.kind.columns[run.column]))
        })
    }

    /// The rows in a block, gaps too.
    pub fn rows(&self, block: usize) -> u64 {
        self.blocks[block].iter().map(|group| group.count).sum()
    }

    /// The length of these runs, if it is known.
    pub fn length<W: Weight>(&self, runs: &[Run], faces: &Faces<W>) -> Option<u64> {
        let present = |(_, group, column): (_, &Group, _)| {
            Some(if self.is_present(group, column, faces)? { group.count } else { 0 })
        };
        self.groups(runs).map(present).sum()
    }

    pub fn each_run(&self, mut visit: impl FnMut(Variable, Run, Usage)) {
        for (variable, term) in &self.slots {
            term.each_run(&mut |run, usage| visit(*variable, run, usage));
        }
    }

    /// How many runs there are of each block.
    pub fn mentions(&self) -> Vec<usize> {
        let mut mentions = vec![0; self.blocks.len()];
        self.each_run(|_, run, _| mentions[run.block] += 1);
        mentions
    }

    pub fn each_leaf(&mut self, mut visit: impl FnMut(&mut Term)) {
        self.slots.iter_mut().for_each(|(_, term)| term.each_leaf(&mut visit));
    }
}

impl Group {
    pub fn cell<W: Weight>(&self, run: Run, face: usize, faces: &Faces<W>) -> Id {
        faces.cells(self.kind.columns[run.column])[face]
    }

    pub fn is_dice(&self) -> bool {
        matches!(self.kind.source, Source::Die(_))
    }

    /// Adds a column, and gives its number.
    pub fn push(&mut self, column: Column) -> usize {
        self.kind.columns = self.kind.columns.iter().copied().chain([column]).collect();
        self.kind.columns.len() - 1
    }
}
