//! What an expression is, across the lanes.

use std::rc::Rc;

use super::code::{Builder, LIMIT, Num};
use crate::value::Value;

/// A constant array, or the span of a dictionary's keys, is at most this long.
const MOST_ENTRIES: usize = 4096;

#[derive(Clone, PartialEq)]
pub enum Val {
    Num(Num),
    Array(Array),
    Table(Rc<Table>),
    /// Anything else, which may be stored but not used.
    Other,
}

/// A column for each item that it may have. Those past a lane's length hold anything.
#[derive(Clone, PartialEq)]
pub struct Array {
    pub cells: Rc<[Num]>,
    pub len: Num,
}

/// A constant dictionary of whole numbers.
#[derive(PartialEq)]
pub struct Table {
    pub first_key: i32,
    /// For each key from that on. One that is not there has `missing`, and so has the last.
    pub entries: Vec<i32>,
    pub missing: i32,
}

fn small(value: &Value) -> Option<i32> {
    if let Value::Int(n) = value
        && (-LIMIT..=LIMIT).contains(n)
    {
        Some(*n as i32)
    } else {
        None
    }
}

impl Table {
    fn of(pairs: &[(i32, i32)]) -> Option<Self> {
        let keys = || pairs.iter().map(|it| it.0);
        let (first_key, missing) = (keys().min()?, pairs.iter().map(|it| it.1).min()? - 1);
        let span = Some((keys().max()? - first_key) as usize).filter(|it| *it < MOST_ENTRIES)?;
        let mut entries = vec![missing; span + 2];
        pairs.iter().for_each(|(key, value)| entries[(key - first_key) as usize] = *value);
        Some(Self { first_key, entries, missing })
    }
}

impl Builder {
    pub fn import(&mut self, value: &Value) -> Val {
        let val = match value {
            Value::Array(items) if items.len() <= MOST_ENTRIES => {
                let cells: Option<_> = items.iter().map(|it| self.import_num(it)).collect();
                cells.map(|cells| Val::Array(self.array(cells)))
            }
            Value::Dict(dict) if dict.len() <= MOST_ENTRIES => {
                let pairs: Option<Vec<_>> =
                    dict.iter().map(|(key, value)| small(key).zip(small(value))).collect();
                pairs.and_then(|pairs| Table::of(&pairs)).map(|table| Val::Table(table.into()))
            }
            _ => self.import_num(value).map(Val::Num),
        };
        val.unwrap_or(Val::Other)
    }

    fn import_num(&mut self, value: &Value) -> Option<Num> {
        match value {
            Value::True | Value::False => Some(self.truth(matches!(value, Value::True))),
            Value::Int(n) => Some(self.int(i32::try_from(*n).ok()?)),
            _ => None,
        }
    }

    pub fn array(&mut self, cells: Vec<Num>) -> Array {
        Array { len: self.int(cells.len() as i32), cells: cells.into() }
    }

    /// A value with the form of both, from each pair of their columns. `pair` is also given the
    /// number of cells, for a length.
    pub fn zip(&mut self, a: &Val, b: &Val, pair: &mut Pairing) -> Val {
        match (a, b) {
            (Val::Num(a), Val::Num(b)) if a.is_bool == b.is_bool => {
                Val::Num(pair(self, *a, *b, None))
            }
            (Val::Array(a), Val::Array(b))
                if a.cells.iter().zip(&*b.cells).all(|(a, b)| a.is_bool == b.is_bool) =>
            {
                let longer = if a.cells.len() < b.cells.len() { b } else { a };
                let cells = longer.cells.iter().enumerate().map(|(at, cell)| {
                    let spare = self.int(0).as_kind(cell.is_bool);
                    let [a, b] = [a, b].map(|it| it.cells.get(at).copied().unwrap_or(spare));
                    pair(self, a, b, None)
                });
                let cells: Rc<[Num]> = cells.collect();
                Val::Array(Array { len: pair(self, a.len, b.len, Some(cells.len())), cells })
            }
            (Val::Table(_), _) if a == b => a.clone(),
            _ => Val::Other,
        }
    }
}

pub type Pairing<'a> = dyn FnMut(&mut Builder, Num, Num, Option<usize>) -> Num + 'a;
