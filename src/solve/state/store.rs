//! Interned values. Two ids are equal exactly when no program could tell their values apart.

use std::hash::{Hash, Hasher};

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use crate::value::{Value, number};

/// A small whole number, held in the id itself, or a place in the [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u32);

const SMALL: std::ops::Range<i64> = -(1 << 30)..1 << 30;

impl Id {
    pub const ZERO: Self = Self(0);
    /// What an unset global holds.
    pub const UNSET: Self = Self::stored(0);
    pub const NULL: Self = Self::stored(1);
    const FALSE: Self = Self::stored(2);
    const TRUE: Self = Self::stored(3);

    const fn stored(place: usize) -> Self {
        Self((place as u32) << 1 | 1)
    }

    #[inline(always)]
    pub fn small(n: i64) -> Option<Self> {
        SMALL.contains(&n).then_some(Self((n as u32) << 1))
    }

    #[inline(always)]
    pub fn as_small(self) -> Option<i64> {
        (self.0 & 1 == 0).then_some(i64::from(self.0 as i32 >> 1))
    }

    /// Carries a position, such as the number of a row, in a cell.
    pub fn of_position(position: usize) -> Self {
        Self((position as u32) << 1)
    }

    pub fn position(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn bits(self) -> u32 {
        self.0
    }
}

enum Cell {
    Unset,
    Value(Value),
    /// A value that is not fully drawn, by the number of its scene.
    Lazy(usize),
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unset, Self::Unset) => true,
            (Self::Value(a), Self::Value(b)) => a.is_identical(b),
            (Self::Lazy(a), Self::Lazy(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Cell {}

impl Hash for Cell {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Unset => {}
            Self::Value(value) => value.hash(state),
            Self::Lazy(scene) => scene.hash(state),
        }
    }
}

pub struct Store {
    cells: IndexSet<Cell, FixedState>,
    items: u64,
}

impl Default for Store {
    fn default() -> Self {
        let first = [Value::Null, Value::False, Value::True].map(Cell::Value);
        Self { cells: [Cell::Unset].into_iter().chain(first).collect(), items: 0 }
    }
}

impl Store {
    #[inline]
    pub fn intern(&mut self, value: Value) -> Id {
        match value {
            Value::Int(n) if let Some(id) = Id::small(n) => id,
            Value::Null => Id::NULL,
            Value::False => Id::FALSE,
            Value::True => Id::TRUE,
            _ => self.insert(value.item_count(), Cell::Value(value)),
        }
    }

    /// `items` is the size of the scene.
    pub fn intern_lazy(&mut self, scene: usize, items: u64) -> Id {
        self.insert(items, Cell::Lazy(scene))
    }

    fn insert(&mut self, items: u64, cell: Cell) -> Id {
        let (place, is_new) = self.cells.insert_full(cell);
        self.items += if is_new { items } else { 0 };
        Id::stored(place)
    }

    /// The items in all that it holds.
    pub fn items(&self) -> u64 {
        self.items
    }

    /// `None` for an unset variable or a lazy value.
    #[inline]
    pub fn get(&self, id: Id) -> Option<Value> {
        match id.as_small() {
            Some(n) => Some(Value::Int(n)),
            None if let Cell::Value(value) = &self.cells[id.position()] => Some(value.clone()),
            None => None,
        }
    }

    /// The value of an id that was made from one.
    #[inline]
    pub fn value(&self, id: Id) -> Value {
        self.get(id).unwrap_or_default()
    }

    /// The number of its scene, if it is lazy.
    pub fn lazy(&self, id: Id) -> Option<usize> {
        match id.as_small() {
            None if let Cell::Lazy(scene) = self.cells[id.position()] => Some(scene),
            _ => None,
        }
    }

    /// The sum of two numbers, if sums of such numbers are the same in any grouping.
    #[inline(always)]
    pub fn add(&mut self, a: Id, b: Id) -> Option<Id> {
        if let (Some(a), Some(b)) = (a.as_small(), b.as_small())
            && let Some(sum) = Id::small(a + b)
        {
            return Some(sum);
        }
        self.add_large(a, b)
    }

    #[inline(never)]
    fn add_large(&mut self, a: Id, b: Id) -> Option<Id> {
        // Halves, quarters and the like add without rounding.
        let is_exact = |x: f64| x.abs() < 1e12 && (x * 1024.0).fract() == 0.0;
        let (a, b) = (self.get(a)?, self.get(b)?);
        let adds_exactly = match (&a, &b) {
            (Value::Int(_) | Value::Big(_), Value::Int(_) | Value::Big(_)) => true,
            (Value::Int(_) | Value::Float(_), Value::Int(_) | Value::Float(_)) => {
                is_exact(a.to_f64()?) && is_exact(b.to_f64()?)
            }
            _ => false,
        };
        let sum = number::add(&a, &b).ok().filter(|_| adds_exactly)?;
        Some(self.intern(sum))
    }
}
