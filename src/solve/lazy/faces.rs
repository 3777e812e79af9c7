//! Interned columns and dice, so that a group of rows is a few numbers.

use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};

use crate::solve::state::{Id, Weight, total};

/// The cell of a row that has been filtered out.
pub const GAP: Id = Id::UNSET;

/// A cell for each face of a die, or for each kind of card in a stock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Column(u32);

/// The probability of each face, none of them zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Die(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    /// Independent rolls. A known value is a die with one face.
    Die(Die),
    /// Cards from one bin of one of the scene's stocks.
    Cards { stock: usize, bin: usize },
    /// All the rows in one set of layers of some of the scene's evidence.
    Counted { evidence: usize, set: usize },
}

/// Where some rows come from, and what each face shows in each column.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind {
    pub source: Source,
    pub columns: Rc<[Column]>,
}

/// The kinds that a die falls into, each with its probability.
pub type Parts<W> = Rc<[(Kind, W)]>;

pub struct Faces<W> {
    columns: IndexSet<Rc<[Id]>, FixedState>,
    dice: Vec<Rc<[W]>>,
    /// The dice by the leading bits of their weights.
    similar: HashMap<Vec<u32>, Vec<Die>>,
    merged: HashMap<Kind, Kind>,
    parts: HashMap<(Kind, Column), Parts<W>>,
    items: u64,
}

impl<W: Weight> Faces<W> {
    pub fn new() -> Self {
        Self {
            columns: IndexSet::default(),
            dice: vec![[W::ONE].into()],
            similar: HashMap::default(),
            merged: HashMap::default(),
            parts: HashMap::default(),
            items: 0,
        }
    }

    /// The size of all that it holds.
    pub fn items(&self) -> u64 {
        self.items
    }

    pub fn die_count(&self) -> usize {
        self.dice.len()
    }

    pub fn column(&mut self, cells: &[Id]) -> Column {
        let known = self.columns.get_index_of(cells);
        Column(known.unwrap_or_else(|| {
            self.items += cells.len() as u64;
            self.columns.insert_full(cells.into()).0
        }) as u32)
    }

    pub fn cells(&self, column: Column) -> &Rc<[Id]> {
        &self.columns[column.0 as usize]
    }

    pub fn map(&mut self, column: Column, change: impl FnMut(Id) -> Id) -> Column {
        let cells: Vec<Id> = self.cells(column).iter().copied().map(change).collect();
        self.column(&cells)
    }

    pub fn weights(&self, die: Die) -> &Rc<[W]> {
        &self.dice[die.0 as usize]
    }

    /// Rows that are known to hold these cells.
    pub fn known(&mut self, cells: &[Id]) -> Kind {
        let columns = cells.iter().map(|cell| self.column(&[*cell])).collect();
        Kind { source: Source::Die(Die(0)), columns }
    }

    /// A die from the cells of each face and its weight, on any scale. Faces that agree are one.
    pub fn die(&mut self, faces: impl IntoIterator<Item = (Vec<Id>, W)>) -> Kind {
        let mut merged: IndexMap<Vec<Id>, W, FixedState> = IndexMap::default();
        for (cells, weight) in faces {
            merged.entry(cells).or_insert(W::ZERO).add(&weight);
        }
        merged.sort_unstable_keys();
        let (rows, weights): (Vec<_>, Vec<_>) = merged.into_iter().unzip();
        if let [only] = &rows[..] {
            return self.known(only);
        }
        let column = |at: usize| self.column(&rows.iter().map(|row| row[at]).collect::<Vec<_>>());
        let columns = (0..rows[0].len()).map(column).collect();
        let sum = total(&weights);
        let die = self.weigh(weights.iter().map(|weight| weight.over(&sum)).collect());
        Kind { source: Source::Die(die), columns }
    }

    /// Two ways to one die may round differently, and must still meet in one state.
    fn weigh(&mut self, weights: Vec<W>) -> Die {
        let leading = |weight: &W| (weight.to_wide().to_f64() as f32).to_bits();
        let similar = self.similar.entry(weights.iter().map(leading).collect()).or_default();
        let is_same =
            |die: &&Die| self.dice[die.0 as usize].iter().zip(&weights).all(|(a, b)| a.is_same(b));
        if let Some(die) = similar.iter().find(is_same) {
            return *die;
        }
        let die = Die(self.dice.len() as u32);
        similar.push(die);
        self.items += weights.len() as u64;
        self.dice.push(weights.into());
        die
    }

    /// The cells of one face.
    pub fn row(&self, kind: &Kind, face: usize) -> Vec<Id> {
        kind.columns.iter().map(|column| self.cells(*column)[face]).collect()
    }

    /// The same die, with the faces that no column tells apart as one.
    pub fn merged(&mut self, kind: &Kind, die: Die) -> Kind {
        if die == Die(0) {
            return kind.clone();
        }
        if let Some(merged) = self.merged.get(kind) {
            return merged.clone();
        }
        let weights = self.weights(die).iter().cloned().enumerate();
        let faces: Vec<_> = weights.map(|(face, weight)| (self.row(kind, face), weight)).collect();
        let merged = self.die(faces);
        self.merged.insert(kind.clone(), merged.clone());
        merged
    }

    /// The dice that `die` falls into, one for each cell in `by`.
    pub fn parts(&mut self, kind: &Kind, die: Die, by: Column) -> Parts<W> {
        if let Some(parts) = self.parts.get(&(kind.clone(), by)) {
            return parts.clone();
        }
        let mut classes: IndexMap<Id, Vec<(Vec<Id>, W)>, FixedState> = IndexMap::default();
        for (face, weight) in self.weights(die).iter().enumerate() {
            let class = classes.entry(self.cells(by)[face]).or_default();
            class.push((self.row(kind, face), weight.clone()));
        }
        let part = |faces: Vec<(Vec<Id>, W)>| {
            let weights: Vec<W> = faces.iter().map(|(_, weight)| weight.clone()).collect();
            (self.die(faces), total(&weights))
        };
        let parts: Parts<W> = classes.into_values().map(part).collect();
        self.parts.insert((kind.clone(), by), parts.clone());
        parts
    }
}
