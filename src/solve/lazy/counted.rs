//! Rows that have been asked about as a whole, as for their sum.
//!
//! Such an answer ties the faces together, so the rows are no longer independent draws. What is known
//! of them is then one end of a trellis, whose layers are their faces. A group has all the rows of
//! some layers, so it must be split down to one face before it can give up only some of its rows.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::faces::{Column, Faces, Kind, Source};
use super::scene::{Group, Run, Scene, Usage};
use super::split::Question;
use crate::solve::draw::{Layers, Urn};
use crate::solve::state::{Id, Weight};
use crate::tree::Variable;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Evidence {
    /// Its number among those of the walk.
    pub trellis: usize,
    pub end: u32,
    /// The layers that the rows of each group can be in.
    pub sets: Vec<Layers>,
}

pub fn each_layer(set: Layers) -> impl Iterator<Item = usize> {
    (0..Layers::BITS - set.leading_zeros())
        .filter(move |at| set >> at & 1 == 1)
        .map(|at| at as usize)
}

/// Rows that can become layers of a trellis.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strand {
    /// The group at this place, which is so many draws from an urn of its own.
    Fresh((usize, usize)),
    /// All the groups that have this evidence.
    Counted(usize),
}

impl Scene {
    /// The evidence and the layers of a group, if it is counted.
    pub fn counted(&self, group: &Group) -> Option<(usize, Layers)> {
        let Source::Counted { evidence, set } = group.kind.source else { return None };
        Some((evidence, self.evidence[evidence].sets[set]))
    }

    /// The question that must be answered before the rows of a group can be parted.
    pub fn ask_counted<W: Weight>(
        &self,
        place: (usize, usize),
        faces: &Faces<W>,
    ) -> Option<Question> {
        let group = &self.blocks[place.0][place.1];
        self.counted(group)?;
        let is_open = |column: &&Column| self.constant(group, **column, faces).is_none();
        Some(Question::Split(place, *group.kind.columns.iter().find(is_open)?))
    }

    /// What the unknown rows of these runs are made of, and at most how many multisets they can
    /// show. `None` if their order matters, or if other cards depend on them.
    pub fn strands<W: Weight>(&self, runs: &[Run], faces: &Faces<W>) -> Option<(Vec<Strand>, f64)> {
        let (mut strands, mut multisets) = (Vec::new(), 1.0);
        for (place, group, column) in self.groups(runs) {
            if self.constant(group, column, faces).is_some() {
                continue;
            }
            let strand = match self.counted(group) {
                Some((evidence, _)) => Strand::Counted(evidence),
                None if self.is_own_urn(place, faces) => Strand::Fresh(place),
                None => return None,
            };
            if !strands.contains(&strand) {
                strands.push(strand);
                let mut cells: Vec<Id> = self.cells(group, column, faces).collect();
                cells.sort_unstable();
                cells.dedup();
                let ways = |kinds| (group.count + kinds) as f64 / kinds as f64;
                multisets *= (1..cells.len() as u64).map(ways).product::<f64>();
            }
        }
        Some((strands, multisets))
    }

    fn is_own_urn<W: Weight>(&self, place: (usize, usize), faces: &Faces<W>) -> bool {
        let own = self.blocks[place.0][place.1].kind.source;
        let mut is_own = match own {
            Source::Cards { stock, bin } => self.stocks[stock].inner_bins(bin).next().is_none(),
            _ => true,
        };
        self.each_run(|_, run, usage| {
            is_own &= run.block != place.0 || usage != Usage::Order;
            for (other, its, column) in self.groups(&[run]).filter(|it| it.0 != place) {
                is_own &= !self.depends((place, own), (other, its.kind.source))
                    || self.constant(its, column, faces).is_some();
            }
        });
        is_own
    }

    /// A fresh group as an urn, with a kind for each row that its slots can tell apart, and a face
    /// that shows each. The kinds are in the order of `key`.
    pub fn as_urn<W: Weight>(
        &self,
        place: (usize, usize),
        faces: &Faces<W>,
        key: impl Fn(usize) -> usize,
    ) -> (Urn<W>, Vec<usize>) {
        let (group, mut seen) = (&self.blocks[place.0][place.1], Vec::new());
        self.each_run(|_, run, _| seen.extend((run.block == place.0).then_some(run)));
        let mut kinds: IndexMap<(usize, Vec<Id>), Vec<usize>, FixedState> = IndexMap::default();
        for face in self.possible(group, faces) {
            let row = seen.iter().map(|run| group.cell(*run, face, faces)).collect();
            kinds.entry((key(face), row)).or_default().push(face);
        }
        kinds.sort_unstable_keys();
        let urn = match group.kind.source {
            Source::Die(die) => {
                let share = |alike: &Vec<usize>| {
                    let mut sum = W::ZERO;
                    alike.iter().for_each(|face| sum.add(&faces.weights(die)[*face]));
                    (Id::NULL, sum)
                };
                Urn::Dice(kinds.values().map(share).collect())
            }
            Source::Cards { stock, .. } => {
                let copies = |card: &usize| self.stocks[stock].copies(*card);
                let all = |alike: &Vec<usize>| (Id::NULL, alike.iter().map(copies).sum());
                Urn::Cards(kinds.values().map(all).collect())
            }
            Source::Counted { .. } => unreachable!("a fresh group is not counted"),
        };
        (urn, kinds.values().map(|alike| alike[0]).collect())
    }

    /// Makes the strands one piece of evidence, at the only end of `trellis`, and gives its number.
    /// `layers` has the strand and the face of each layer.
    pub fn count_strands<W: Weight>(
        &mut self,
        trellis: usize,
        layers: &[(Strand, usize)],
        faces: &mut Faces<W>,
    ) -> usize {
        let (evidence, mut sets) = (self.evidence.len(), Vec::new());
        for block in 0..self.blocks.len() {
            for at in 0..self.blocks[block].len() {
                let (strand, old) = match self.counted(&self.blocks[block][at]) {
                    Some((evidence, set)) => (Strand::Counted(evidence), Some(set)),
                    None => (Strand::Fresh((block, at)), None),
                };
                let face = |layer: &(Strand, usize)| {
                    let is_own = layer.0 == strand && old.is_none_or(|set| set >> layer.1 & 1 == 1);
                    is_own.then_some(layer.1)
                };
                let own = (0..layers.len()).filter(|at| face(&layers[*at]).is_some());
                let set: Layers = own.map(|at| 1 << at).sum();
                if set == 0 {
                    continue;
                }
                let spread = |column: &Column| {
                    let cell = |layer| face(layer).map_or(Id::NULL, |it| faces.cells(*column)[it]);
                    let cells: Vec<Id> = layers.iter().map(cell).collect();
                    faces.column(&cells)
                };
                let kind = &mut self.blocks[block][at].kind;
                let source = Source::Counted { evidence, set: sets.len() };
                *kind = Kind { source, columns: kind.columns.iter().map(spread).collect() };
                sets.push(set);
            }
        }
        self.evidence.push(Evidence { trellis, end: 0, sets });
        evidence
    }

    /// Whether a slot that passes `is_kept` could tell more of the rows that have this evidence.
    pub fn uses_evidence<W: Weight>(
        &self,
        evidence: usize,
        faces: &Faces<W>,
        is_kept: impl Fn(Variable) -> bool,
    ) -> bool {
        let mut is_used = false;
        self.each_run(|variable, run, _| {
            is_used |= is_kept(variable)
                && self.groups(&[run]).any(|(_, group, column)| {
                    self.counted(group).is_some_and(|(own, _)| own == evidence)
                        && self.constant(group, column, faces).is_none()
                });
        });
        is_used
    }

    /// Replaces a counted group with so many rows in each of some sets of its layers.
    pub fn split_counted(&mut self, place: (usize, usize), parts: &[(Layers, u64)]) {
        let Kind { source, columns } = self.blocks[place.0][place.1].kind.clone();
        let Source::Counted { evidence, set: old } = source else { return };
        let sets = &mut self.evidence[evidence].sets;
        let group = |&(layers, count): &(Layers, u64)| {
            sets.push(layers & sets[old]);
            let source = Source::Counted { evidence, set: sets.len() - 1 };
            Group { kind: Kind { source, columns: columns.clone() }, count }
        };
        self.blocks[place.0].splice(place.1..=place.1, parts.iter().map(group));
    }

    /// Drops the evidence and the sets that no group has, and numbers the rest as they are met.
    pub(super) fn compact_evidence(&mut self) {
        let (old, mut numbers) = (std::mem::take(&mut self.evidence), Vec::new());
        for group in self.blocks.iter_mut().flatten() {
            if let Source::Counted { evidence, set } = &mut group.kind.source {
                let own = &old[*evidence];
                *evidence = numbers.iter().position(|it| it == evidence).unwrap_or_else(|| {
                    numbers.push(*evidence);
                    self.evidence.push(Evidence { sets: Vec::new(), ..*own });
                    numbers.len() - 1
                });
                let sets = &mut self.evidence[*evidence].sets;
                sets.push(own.sets[*set]);
                *set = sets.len() - 1;
            }
        }
    }
}
