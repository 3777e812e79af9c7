//! The one form of a scene, in which states that mean the same are equal.

use std::rc::Rc;

use super::faces::{Faces, GAP, Kind, Source};
use super::scene::{Group, Run, Scene, Term, Usage};
use crate::diagnostic::Result;
use crate::solve::state::{Id, Store, Weight};
use crate::sorted::CompactSort;
use crate::value::{Array, Value};

/// Numbers things in the order in which they are met.
struct Numbering<T>(Vec<T>);

impl<T: PartialEq> Numbering<T> {
    fn of(&mut self, item: T) -> usize {
        self.0.iter().position(|other| *other == item).unwrap_or_else(|| {
            self.0.push(item);
            self.0.len() - 1
        })
    }
}

impl Scene {
    /// Forgets whatever its slots cannot show, and makes `Known` each term that is fully drawn.
    pub fn tidy<W: Weight>(&mut self, faces: &mut Faces<W>, store: &mut Store) -> Result<()> {
        self.slots.sort_compact_by_key(|(variable, _)| *variable);
        self.each_term(|scene, term| scene.settle(term, faces, store))?;
        let mentions = self.mentions();
        self.each_term(|scene, term| {
            scene.gather(term, &mentions, faces, store);
            Ok(())
        })?;
        self.compact(faces);
        let (mentions, blocks) = (self.mentions(), &mut self.blocks);
        let mut has_joined = false;
        for (_, term) in &mut self.slots {
            term.each_leaf(&mut |leaf| has_joined |= join_alike(leaf, blocks, &mentions));
        }
        if has_joined {
            self.compact(faces);
        }
        Ok(())
    }

    /// Its slots as scenes that share nothing.
    pub fn into_parts<W: Weight>(mut self, faces: &mut Faces<W>) -> Vec<Scene> {
        if self.slots.len() <= 1 {
            return if self.slots.is_empty() { Vec::new() } else { vec![self] };
        }
        let (stocks, intervals) = (self.blocks.len(), self.blocks.len() + self.stocks.len());
        let counted = intervals + self.intervals.len();
        let mut users = vec![None; counted + self.evidence.len()];
        let mut parts: Vec<usize> = (0..self.slots.len()).collect();
        for (slot, (_, term)) in self.slots.iter_mut().enumerate() {
            let mut uses = |resource: usize| {
                let (old, new) = (parts[slot], parts[*users[resource].get_or_insert(slot)]);
                parts.iter_mut().filter(|part| **part == old).for_each(|part| *part = new);
            };
            term.each_leaf(&mut |leaf| {
                if let Term::Between(interval) = leaf {
                    uses(intervals + *interval);
                }
                for run in leaf.runs() {
                    uses(run.block);
                    for group in &self.blocks[run.block] {
                        match group.kind.source {
                            Source::Die(_) => {}
                            Source::Cards { stock, .. } => uses(stocks + stock),
                            Source::Counted { evidence, .. } => uses(counted + evidence),
                        }
                    }
                }
            });
        }
        if parts.iter().all(|part| *part == parts[0]) {
            return vec![self];
        }
        let part = |part: usize| {
            let (mut scene, mut parts) = (self.clone(), parts.iter());
            scene.slots.retain(|_| parts.next() == Some(&part));
            scene.compact(faces);
            scene
        };
        (0..parts.len()).filter(|part| parts.contains(part)).map(part).collect()
    }

    fn each_term(
        &mut self,
        mut visit: impl FnMut(&mut Self, &mut Term) -> Result<()>,
    ) -> Result<()> {
        let mut slots = std::mem::take(&mut self.slots);
        slots.iter_mut().try_for_each(|(_, term)| visit(self, term))?;
        self.slots = slots;
        Ok(())
    }

    /// Makes a term `Known` if it is.
    fn settle<W: Weight>(
        &mut self,
        term: &mut Term,
        faces: &mut Faces<W>,
        store: &mut Store,
    ) -> Result<()> {
        let copies = match term {
            Term::Known(_) => return Ok(()),
            Term::One(run) => {
                if let Some([(cell, _)]) = self.contents(&[*run], faces).as_deref() {
                    *term = Term::Known(*cell);
                }
                return Ok(());
            }
            Term::Between(interval) => {
                if let (least, greatest) = self.intervals[*interval]
                    && least == greatest
                {
                    *term = Term::Known(store.intern(least.into()));
                }
                return Ok(());
            }
            Term::Tuple(terms) => {
                terms.iter_mut().try_for_each(|term| self.settle(term, faces, store))?;
                terms.iter().map(|term| Some((term.as_known()?, 1))).collect()
            }
            Term::Many(runs, Usage::Length) => {
                self.length(runs, faces).map(|length| vec![(Id::NULL, length)])
            }
            Term::Many(runs, Usage::Contents) => {
                let mut copies = self.contents(runs, faces);
                copies.iter_mut().for_each(|it| it.sort_unstable());
                copies
            }
            Term::Many(runs, Usage::Order) => {
                let alike = |run: &Run| self.alike(*run, faces);
                runs.iter().map(alike).collect()
            }
            Term::Ranked(_, ranks, Usage::Length) => Some(vec![(Id::NULL, ranks.len())]),
            Term::Ranked(runs, ranks, usage) => {
                if *usage == Usage::Contents && self.length(runs, faces) == Some(ranks.len()) {
                    *term = Term::Many(std::mem::take(runs), Usage::Contents);
                    return self.settle(term, faces, store);
                }
                let mut copies = self.known_ranks(runs, *ranks, faces, store);
                copies.iter_mut().filter(|_| ranks.is_descending).for_each(|it| it.reverse());
                copies
            }
        };
        if let Some(copies) = copies {
            *term = Term::Known(store.intern(array_of(&copies, store)?));
        }
        Ok(())
    }

    /// The elements of these runs, each with its copies, if they are known.
    pub fn contents<W: Weight>(&self, runs: &[Run], faces: &Faces<W>) -> Option<Vec<(Id, u64)>> {
        let copies = |(_, group, column): (_, &Group, _)| {
            Some((self.constant(group, column, faces)?, group.count))
        };
        self.groups(runs).map(copies).filter(|it| it.is_none_or(|(cell, _)| cell != GAP)).collect()
    }

    /// The element of a run and its copies, if it is known to have no other.
    pub fn alike<W: Weight>(&self, run: Run, faces: &Faces<W>) -> Option<(Id, u64)> {
        let contents = self.contents(&[run], faces)?;
        let first = contents.first().map_or(Id::NULL, |(cell, _)| *cell);
        let copies = |(cell, copies): &(Id, u64)| (*cell == first).then_some(*copies);
        Some((first, contents.iter().map(copies).sum::<Option<u64>>()?))
    }

    /// Makes one block of those that only an array with no order sees.
    fn gather<W: Weight>(
        &mut self,
        term: &mut Term,
        mentions: &[usize],
        faces: &Faces<W>,
        store: &Store,
    ) {
        let is_own = |run: &Run| mentions[run.block] == 1;
        let runs = match term {
            Term::Tuple(terms) => {
                return terms.iter_mut().for_each(|term| self.gather(term, mentions, faces, store));
            }
            Term::Ranked(runs, ranks, _) => {
                if runs.iter().all(is_own) {
                    self.trim(runs, ranks, faces, store);
                }
                runs
            }
            Term::Many(runs, Usage::Length | Usage::Contents) => runs,
            _ => return,
        };
        if runs.iter().filter(|run| is_own(run)).count() > 1 {
            let own: Vec<Run> = runs.extract_if(.., |run| is_own(run)).collect();
            runs.push(self.mix(&own));
        }
    }

    /// A new block with the rows of these runs in a fresh order. Nothing else may see theirs.
    pub fn mix(&mut self, runs: &[Run]) -> Run {
        let alone = |(_, group, column): (_, &Group, _)| Group {
            kind: Kind { source: group.kind.source, columns: [column].into() },
            count: group.count,
        };
        self.blocks.push(self.groups(runs).map(alone).collect());
        Run { block: self.blocks.len() - 1, column: 0 }
    }

    /// Drops the columns, rows and stocks that nothing sees, merges the groups that only those told
    /// apart, and numbers the rest in the order of the slots.
    fn compact<W: Weight>(&mut self, faces: &mut Faces<W>) {
        let mut slots = std::mem::take(&mut self.slots);
        let (mut numbers, mut intervals) = (vec![None; self.blocks.len()], Numbering(Vec::new()));
        let mut seen: Vec<(usize, Numbering<usize>)> = Vec::new();
        let mut renumber = |leaf: &mut Term| {
            match leaf {
                Term::Between(interval) => *interval = intervals.of(*interval),
                Term::Many(runs, _) | Term::Ranked(runs, ..) => runs.retain(|run| {
                    let has_rows = |(_, group, column): (_, &Group, _)| {
                        group.count > 0 && self.is_present(group, column, faces) != Some(false)
                    };
                    self.groups(&[*run]).any(has_rows)
                }),
                _ => {}
            }
            for run in leaf.runs_mut() {
                let block = *numbers[run.block].get_or_insert_with(|| {
                    seen.push((run.block, Numbering(Vec::new())));
                    seen.len() - 1
                });
                *run = Run { block, column: seen[block].1.of(run.column) };
            }
        };
        slots.iter_mut().for_each(|(_, term)| term.each_leaf(&mut renumber));
        let block = |(block, columns): &(usize, Numbering<usize>)| {
            let groups = self.blocks[*block].iter().filter(|group| group.count > 0);
            groups.filter_map(|group| self.project(group, &columns.0, faces)).collect()
        };
        self.blocks = seen.iter().map(block).collect();
        self.intervals = intervals.0.iter().map(|old| self.intervals[*old]).collect();
        self.slots = slots;
        self.compact_stocks();
        self.compact_evidence();
        for groups in &mut self.blocks {
            groups.sort_unstable();
            groups.dedup_by(|next, group| {
                let is_alike = next.kind == group.kind;
                group.count += if is_alike { next.count } else { 0 };
                is_alike
            });
        }
    }

    /// The group with only these columns, unless it is a gap in all of them.
    fn project<W: Weight>(
        &self,
        group: &Group,
        columns: &[usize],
        faces: &mut Faces<W>,
    ) -> Option<Group> {
        let columns = match columns.iter().copied().eq(0..group.kind.columns.len()) {
            true => group.kind.columns.clone(),
            false => columns.iter().map(|at| group.kind.columns[*at]).collect(),
        };
        if columns.iter().all(|column| self.is_present(group, *column, faces) == Some(false)) {
            return None;
        }
        let kind = Kind { source: group.kind.source, columns };
        let kind = match kind.source {
            Source::Die(die) => faces.merged(&kind, die),
            Source::Cards { .. } | Source::Counted { .. } => {
                let cells = kind.columns.iter().map(|column| self.constant(group, *column, faces));
                cells.collect::<Option<Vec<Id>>>().map_or(kind, |cells| faces.known(&cells))
            }
        };
        Some(Group { kind, count: group.count })
    }

    fn compact_stocks(&mut self) {
        let (mut order, mut held) = (Numbering(Vec::new()), vec![Vec::new(); self.stocks.len()]);
        for group in self.blocks.iter_mut().flatten() {
            if let Source::Cards { stock, bin } = &mut group.kind.source {
                held[*stock].push(*bin);
                *stock = order.of(*stock);
            }
        }
        let mut old: Vec<_> = std::mem::take(&mut self.stocks).into_iter().map(Some).collect();
        let mut numbers = Vec::new();
        for at in order.0 {
            let Some(mut stock) = old[at].take() else { continue };
            numbers.push(match stock.has_bins() {
                true => Rc::make_mut(&mut stock).tidy(&held[at]),
                false => vec![0],
            });
            self.stocks.push(stock);
        }
        for group in self.blocks.iter_mut().flatten() {
            if let Source::Cards { stock, bin } = &mut group.kind.source {
                *bin = numbers[*stock][*bin];
            }
        }
    }
}

/// Undoes the cuts between rows of one kind, in blocks that only this array sees.
fn join_alike(leaf: &mut Term, blocks: &mut [Vec<Group>], mentions: &[usize]) -> bool {
    let Term::Many(runs, _) = leaf else { return false };
    let before = runs.len();
    runs.dedup_by(|next, run| match (&blocks[run.block][..], &blocks[next.block][..]) {
        ([a], [b]) if a.kind == b.kind && mentions[run.block] == 1 && mentions[next.block] == 1 => {
            blocks[run.block][0].count += b.count;
            true
        }
        _ => false,
    });
    runs.len() < before
}

/// An array with so many copies of each cell.
pub fn array_of(copies: &[(Id, u64)], store: &Store) -> Result<Value> {
    let mut items = Array::buffer(copies.iter().map(|(_, copies)| copies).sum())?;
    for (cell, copies) in copies {
        items.extend(std::iter::repeat_n(store.value(*cell), *copies as usize));
    }
    Value::array(items)
}
