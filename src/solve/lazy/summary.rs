//! Arrays that nothing else depends on. Such an array need not be split to be summed up: any summary
//! of it can be worked out from its groups as independent urns.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::faces::{Column, Faces, GAP, Source};
use super::scene::{Group, Scene, Usage};
use super::split::Question;
use crate::solve::draw::Urn;
use crate::solve::state::{Id, Store, Weight};
use crate::tree::Variable;

/// So many draws from each of some independent urns, whose kinds are in ascending order.
pub type Apart<W> = Vec<(Urn<W>, u64)>;

impl Scene {
    /// Whether knowing the rows of a group would tell anything of the slots other than `slot`. Counted
    /// rows are taken to, since they are no urn.
    pub fn is_shared<W: Weight>(
        &self,
        slot: Variable,
        place: (usize, usize),
        faces: &Faces<W>,
    ) -> bool {
        let group = &self.blocks[place.0][place.1];

        let (mut is_shared, mut own_runs) = (self.counted(group).is_some(), 0);
        self.each_run(|variable, run, usage| {
            if variable == slot {
                own_runs += usize::from(run.block == place.0);
            }
            for (other, its, column) in self.groups(&[run]) {
                is_shared = is_shared
                    || self.depends((place, group.kind.source), (other, its.kind.source))
                        && match (variable == slot, usage) {
                            (true, _) => {
                                other != place
                                    && !self.shows_the_same(slot, place, its, column)
                                    && self.constant(its, column, faces).is_none()
                            }
                            (_, Usage::Length) => self.is_present(its, column, faces).is_none(),
                            _ => self.constant(its, column, faces).is_none(),
                        };
            }
        });
        is_shared || own_runs > 1
    }

    /// Whether the rows of the first group tell anything of those of the second.
    pub(super) fn depends(
        &self,
        (place, source): ((usize, usize), Source),
        (other, its): ((usize, usize), Source),
    ) -> bool {
        match (source, its) {
            (Source::Cards { stock, bin }, Source::Cards { stock: its, bin: outer }) => {
                stock == its && self.stocks[stock].is_within(bin, outer)
            }
            _ => other == place,
        }
    }

    /// Whether `other` is more of the group at `place`, as far as `slot` can tell.
    fn shows_the_same(
        &self,
        slot: Variable,
        place: (usize, usize),
        other: &Group,
        column: Column,
    ) -> bool {
        let runs = self.get(slot).map_or(&[][..], |term| term.runs());
        self.groups(runs).any(|(at, group, own)| {
            at == place && group.kind.source == other.kind.source && own == column
        })
    }

    /// The first group of a slot that is not known and that something else depends on.
    pub fn ask_shared<W: Weight>(&self, slot: Variable, faces: &Faces<W>) -> Option<Question> {
        let (place, _, column) =
            self.groups(self.get(slot)?.runs()).find(|(place, group, column)| {
                self.constant(group, *column, faces).is_none()
                    && self.is_shared(slot, *place, faces)
            })?;
        Some(Question::Split(place, column))
    }

    /// The question that must be answered before each group of cards in a slot is a plain urn: which
    /// of the bins within its own are its cards in?
    pub fn ask_bins<W: Weight>(&self, slot: Variable, faces: &mut Faces<W>) -> Option<Question> {
        let (place, _, column) =
            self.groups(self.get(slot)?.runs()).find(|(_, group, column)| {
                let Source::Cards { stock, bin } = group.kind.source else { return false };
                self.stocks[stock].inner_bins(bin).next().is_some()
                    && self.constant(group, *column, faces).is_none()
            })?;
        Some(Question::Split(place, faces.map(column, |_| Id::NULL)))
    }

    /// The groups of a slot as urns, once neither of the questions above is left. A gap is a kind.
    pub fn apart<W: Weight>(&self, slot: Variable, faces: &Faces<W>, store: &Store) -> Apart<W> {
        let mut counts: IndexMap<Result<(Source, Column), Id>, u64, FixedState> =
            IndexMap::default();
        for (_, group, column) in self.groups(self.get(slot).map_or(&[], |term| term.runs())) {
            match self.constant(group, column, faces) {
                Some(GAP) => {}
                known => {
                    let urn = known.map_or(Ok((group.kind.source, column)), Err);
                    *counts.entry(urn).or_default() += group.count;
                }
            }
        }
        let urn = |(urn, count)| match urn {
            Ok((source, column)) => (self.urn(source, faces.cells(column), faces, store), count),
            Err(known) => (Urn::Dice(vec![(known, W::ONE)]), count),
        };
        counts.into_iter().map(urn).collect()
    }

    fn urn<W: Weight>(
        &self,
        source: Source,
        cells: &[Id],
        faces: &Faces<W>,
        store: &Store,
    ) -> Urn<W> {
        fn by_kind<T>(
            mut kinds: Vec<(Id, T)>,
            store: &Store,
            add: impl Fn(&mut T, &T),
        ) -> Vec<(Id, T)> {
            kinds.sort_by_cached_key(|(cell, _)| (store.value(*cell), *cell));
            kinds.dedup_by(|next, kind| {
                next.0 == kind.0 && {
                    add(&mut kind.1, &next.1);
                    true
                }
            });
            kinds
        }
        match source {
            Source::Die(die) => {
                let kinds = cells.iter().copied().zip(faces.weights(die).iter().cloned());
                Urn::Dice(by_kind(kinds.collect(), store, W::add))
            }
            Source::Cards { stock, bin } => {
                let stock = &self.stocks[stock];
                let kinds = stock.loose(bin).map(|card| (cells[card], stock.copies(card)));
                Urn::Cards(by_kind(kinds.collect(), store, |sum, more| *sum += more))
            }
            Source::Counted { .. } => unreachable!("counted rows are shared"),
        }
    }
}
