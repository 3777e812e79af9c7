//! Sorted pools: finding the elements at some ranks, and drawing no more than that takes.

use super::faces::{Column, Faces, GAP};
use super::scene::{Ranks, Run, Scene, Term, Usage};
use super::split::Question;
use crate::diagnostic::Result;
use crate::solve::state::{Id, Store, Weight};
use crate::sorted::CompactSort;
use crate::value::{Kind, Value};

/// What to do next to find the elements at some ranks.
pub enum Inquiry {
    Ask(Question),
    /// Suppose in turn that the element at this rank is each of these. That splits the rows in three,
    /// where going in from an end would tell apart all those on the way.
    Guess(u64, Vec<Value>),
}

/// A group, with the least and the greatest element that it can have.
#[derive(Clone)]
struct Extent {
    place: (usize, usize),
    column: Column,
    count: u64,
    least: (Value, Id),
    greatest: Value,
}

/// Groups whose extents overlap, and the ranks that their rows have between them.
struct Band {
    extents: Vec<Extent>,
    greatest: Value,
    start: u64,
    end: u64,
}

impl Band {
    fn is_one_value(&self) -> bool {
        self.extents[0].least.0 == self.greatest
    }

    /// How many of its rows are among `ranks`.
    fn overlap(&self, ranks: Ranks) -> u64 {
        self.end.min(ranks.end).saturating_sub(self.start.max(ranks.start))
    }
}

/// Whether two of these different cells are equal, as `0.5` and `1/2` are. A sort would then show
/// the order in which they came.
pub fn has_ties(cells: &[Id], store: &Store) -> bool {
    let mut values: Vec<Value> = cells.iter().map(|cell| store.value(*cell)).collect();
    values.sort_unstable();
    values.windows(2).any(|pair| pair[0] == pair[1])
}

impl Scene {
    /// The length of the runs must be known.
    fn bands<W: Weight>(&self, runs: &[Run], faces: &Faces<W>, store: &Store) -> Vec<Band> {
        let mut extents = Vec::new();
        for (place, group, column) in self.groups(runs) {
            let cells = || self.cells(group, column, faces).filter(|cell| *cell != GAP);
            let values = || cells().map(|cell| (store.value(cell), cell));
            if let Some((least, (greatest, _))) = values().min().zip(values().max()) {
                extents.push(Extent { place, column, count: group.count, least, greatest });
            }
        }
        extents.sort_compact_by(|a, b| (&a.least, &a.greatest).cmp(&(&b.least, &b.greatest)));
        let mut bands: Vec<Band> = Vec::new();
        for extent in extents {
            if bands.last().is_none_or(|band| band.greatest <= extent.least.0) {
                let (start, greatest) = (bands.last().map_or(0, |band| band.end), Value::Null);
                bands.push(Band { extents: Vec::new(), greatest, start, end: start });
            }
            if let Some(band) = bands.last_mut() {
                band.greatest = band.greatest.take().max(extent.greatest.clone());
                band.end += extent.count;
                band.extents.push(extent);
            }
        }
        bands
    }

    /// The elements at `ranks`, from the least, each with its copies, if they are known.
    pub fn known_ranks<W: Weight>(
        &self,
        runs: &[Run],
        ranks: Ranks,
        faces: &Faces<W>,
        store: &Store,
    ) -> Option<Vec<(Id, u64)>> {
        let bands = self.bands(runs, faces, store);
        let copies = |band: &Band| {
            band.is_one_value().then(|| (band.extents[0].least.1, band.overlap(ranks)))
        };
        bands.iter().filter(|band| band.overlap(ranks) > 0).map(copies).collect()
    }

    /// The question that must be answered before the elements at `ranks` are known.
    pub fn ask_ranks<W: Weight>(
        &self,
        runs: &[Run],
        ranks: Ranks,
        faces: &mut Faces<W>,
        store: &Store,
    ) -> Option<Inquiry> {
        let bands = self.bands(runs, faces, store);
        let band = bands.iter().find(|band| band.overlap(ranks) > 0 && !band.is_one_value())?;
        let mut values = Vec::new();
        for Extent { place: (block, at), column, .. } in &band.extents {
            let cells = self.cells(&self.blocks[*block][*at], *column, faces);
            values.extend(cells.map(|cell| store.value(cell)));
        }
        values.sort_unstable();
        values.dedup();
        // Going in from an end leaves the rest as one group.
        let threshold = match (ranks.start <= band.start, ranks.end >= band.end) {
            (true, true) => None,
            (true, false) => values.get(1),
            (false, true) => values.last(),
            (false, false) => {
                let rank = if ranks.start - band.start < band.end - ranks.end {
                    ranks.start
                } else {
                    ranks.end - 1
                };
                return Some(Inquiry::Guess(rank, values));
            }
        };
        let straddles = |extent: &&Extent| {
            threshold.map_or(extent.least.0 < extent.greatest, |threshold| {
                extent.least.0 < *threshold && *threshold <= extent.greatest
            })
        };
        let extent = band.extents.iter().find(straddles).expect("the extents of a band overlap");
        let by = threshold.map_or(extent.column, |threshold| {
            let side = |cell| if store.value(cell) < *threshold { Id::ZERO } else { Id::NULL };
            faces.map(extent.column, side)
        });
        Some(Inquiry::Ask(Question::Split(extent.place, by)))
    }

    /// The question that must be answered before it is known how many elements are below `value`,
    /// and how many above it.
    pub fn ask_around<W: Weight>(
        &self,
        runs: &[Run],
        value: &Value,
        faces: &mut Faces<W>,
        store: &Store,
    ) -> Option<Question> {
        let side = |cell| {
            if cell == GAP {
                GAP
            } else {
                Id::of_position((store.value(cell).cmp(value) as i8 + 1) as usize)
            }
        };
        self.groups(runs).find_map(|(place, group, column)| {
            let sides = faces.map(column, side);
            self.constant(group, sides, faces).is_none().then_some(Question::Split(place, sides))
        })
    }

    /// A sorted array whose first `count` elements are only stand-ins, if those can be told from the
    /// rest and nothing else sees them.
    pub fn without_first<W: Weight>(
        &mut self,
        runs: &[Run],
        mut ranks: Ranks,
        count: u64,
        faces: &mut Faces<W>,
        store: &mut Store,
    ) -> Result<Option<Term>> {
        let (mentions, mut trimmed) = (self.mentions(), self.clone());
        let is_plain =
            |cell: &Id| (Kind::Boolean..Kind::Dictionary).contains(&store.value(*cell).kind());
        let is_stand_in = |cell: &Id| {
            *cell == Id::NULL || matches!(store.value(*cell), Value::Dict(it) if it.is_empty())
        };
        if runs.iter().any(|run| mentions[run.block] > 1)
            || !self.elements(runs, faces).iter().all(|it| is_plain(it) || is_stand_in(it))
        {
            return Ok(None);
        }
        if ranks.is_descending {
            ranks.end -= count
        } else {
            ranks.start += count
        }
        trimmed.trim(runs, &mut ranks, faces, store);
        let is_at_end = if ranks.is_descending {
            Some(ranks.end) == trimmed.length(runs, faces)
        } else {
            ranks.start == 0
        };
        if !is_at_end {
            return Ok(None);
        }
        *self = trimmed;
        // These sort after and before every other element.
        let stand_in =
            store.intern(if ranks.is_descending { Value::dict([])? } else { Value::Null });
        let runs = [runs, &[self.add_rows(faces.known(&[stand_in]), count)]].concat();
        Ok(Some(Term::Ranked(runs, Ranks { end: ranks.end + count, ..ranks }, Usage::Order)))
    }

    /// Drops the rows that are known to be outside `ranks`, from blocks that nothing else sees.
    pub(super) fn trim<W: Weight>(
        &mut self,
        runs: &[Run],
        ranks: &mut Ranks,
        faces: &Faces<W>,
        store: &Store,
    ) {
        let kept = *ranks;
        for band in self.bands(runs, faces, store) {
            let overlap = band.overlap(kept);
            if overlap > 0 && !band.is_one_value() {
                continue;
            }
            let below = kept.start.clamp(band.start, band.end) - band.start;
            (ranks.start, ranks.end) = (ranks.start - below, ranks.end - below);
            let mut left = overlap;
            for Extent { place: (block, at), count, .. } in band.extents {
                self.blocks[block][at].count = count.min(left);
                left -= count.min(left);
            }
        }
    }
}
