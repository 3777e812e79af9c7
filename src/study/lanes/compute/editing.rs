//! Building lists, and adding, removing and moving their elements.

use super::indexing::position;
use super::{Calculator, Named, Operation};
use crate::study::lanes::column::{Ints, Mask, Pairing, Test};
use crate::study::lanes::wide::{MOST_PARTS, Parts, Shape, Wide};
use crate::value::Value;

/// `first..last`
pub(super) fn range(first: &Wide, last: &Wide, lanes: &Mask) -> Option<Wide> {
    let first = first.ints()?;
    let steps = last.ints()?.pair(Pairing::Subtract, &first, lanes)?;
    let len = steps.pair(Pairing::Add, &1.into(), lanes)?.pair(Pairing::Max, &0.into(), lanes)?;
    let len = len.measured(lanes).within(0, MOST_PARTS as i32, lanes)?;
    let item = |step: i32| first.pair(Pairing::Add, &step.into(), lanes).map(Wide::from);
    let items = (0..len.high).map(item).collect::<Option<_>>()?;
    Wide::of_parts(Shape::List(len), items)
}

pub(super) fn transpose(table: &Wide, lanes: &Mask) -> Option<Wide> {
    let fixed = |list: &Wide| list.elements(lanes).filter(|list| !list.is_ragged());
    let rows: Vec<_> = fixed(table)?.items.iter().map(fixed).collect::<Option<_>>()?;
    let width = rows.first()?.items.len();
    let column = |at: usize| Wide::list(rows.iter().map(|row| row.items[at].clone()).collect());
    let is_even = rows.iter().all(|row| row.items.len() == width);
    is_even.then(|| Wide::list((0..width).map(column).collect::<Option<_>>()?))?
}

impl Calculator {
    pub(super) fn append(&mut self, list: &Wide, item: &Wide, lanes: &Mask) -> Option<Wide> {
        let list = list.elements(lanes)?;
        let (len, mut items) = (list.len(), list.items.clone());
        for (at, held) in items.iter_mut().enumerate().skip(len.low as usize) {
            *held = self.symbols.merge(&list.having(at, lanes), held, item, lanes);
        }
        items.push(item.clone());
        Wide::of_parts(Shape::List(len.pair(Pairing::Add, &1.into(), lanes)?), items)
    }

    pub(super) fn concat(&mut self, front: &Wide, back: &Wide, lanes: &Mask) -> Option<Wide> {
        let (front, back) = (front.elements(lanes)?, back.elements(lanes)?);
        self.by_cases(&front.len(), lanes, |_, front_len, lanes| {
            let len = back.len().pair(Pairing::Add, &front_len.into(), lanes)?;
            Wide::of_parts(
                Shape::List(len),
                [&front.items[..front_len as usize], &back.items].concat(),
            )
        })
    }

    pub(super) fn flatten(&mut self, nested: &Wide, lanes: &Mask) -> Option<Wide> {
        let rows = nested.elements(lanes).filter(|rows| !rows.is_ragged())?;
        rows.items.iter().try_fold(Wide::list(Vec::new())?, |flat, row| {
            if row.is_single() {
                return self.append(&flat, row, lanes);
            }
            let is_flat = row.elements(lanes)?.items.iter().all(Wide::is_single);
            let row = if is_flat { row.clone() } else { self.flatten(row, lanes)? };
            self.concat(&flat, &row, lanes)
        })
    }

    /// A built-in of a list and a count. Cutting from the front only shares columns.
    pub(super) fn sliced(
        &mut self,
        named: Named,
        whole: &Wide,
        count: &Ints,
        lanes: &Mask,
    ) -> Option<Wide> {
        let list = whole.elements(lanes)?;
        let taken = |count: &Ints| {
            let len = list.len().pair(Pairing::Min, count, lanes)?;
            Wide::of_parts(Shape::List(len.clone()), list.items[..len.high as usize].to_vec())
        };
        let left = |count: i32| {
            let len = list.len().pair(Pairing::Subtract, &count.into(), lanes)?;
            let items = list.items.get(count as usize..).unwrap_or_default();
            Wide::of_parts(Shape::List(len.pair(Pairing::Max, &0.into(), lanes)?), items.to_vec())
        };
        if named.0.name == "take" && count.low >= 0 {
            return taken(count);
        }
        self.by_cases(count, lanes, |this, count, lanes| match (named.0.name, count) {
            ("drop", 0..) => left(count),
            ("cut", 0..) => Wide::list(vec![taken(&count.into())?, left(count)?]),
            _ => this.rearranged(named, whole, Some(count), lanes),
        })
    }

    /// A built-in that only moves elements. It is run on their positions, once for each length.
    pub(super) fn rearranged(
        &mut self,
        named: Named,
        list: &Wide,
        count: Option<i32>,
        lanes: &Mask,
    ) -> Option<Wide> {
        fn fill(positions: &Value, items: &[Wide]) -> Option<Wide> {
            match positions {
                Value::Array(inner) => {
                    Wide::list(inner.iter().map(|at| fill(at, items)).collect::<Option<_>>()?)
                }
                _ => items.get(positions.to_i64()? as usize).cloned(),
            }
        }
        let list = list.elements(lanes)?;
        self.by_cases(&list.len(), lanes, |this, len, _| {
            let mut args = vec![Value::array((0..len.into()).map(Value::Int).collect()).ok()?];
            args.extend(count.map(|count| Value::Int(count.into())));
            fill(&this.on_values(Operation::Builtin(named), &mut args)?, &list.items)
        })
    }

    pub(super) fn remove_at(&mut self, list: &Wide, index: &Ints, lanes: &Mask) -> Option<Wide> {
        let list = list.elements(lanes)?;
        let gone = position(index, &list.len(), lanes)?;
        self.closed_up(&list, lanes, |at| {
            gone.lanes_where(Test::LessEqual, &(at as i32).into(), lanes)
        })
    }

    pub(super) fn without(&mut self, list: &Wide, unwanted: &Wide, lanes: &Mask) -> Option<Wide> {
        if !unwanted.is_single() {
            let unwanted = unwanted
                .elements(lanes)
                .filter(|unwanted| list.is_list() || unwanted.len().low > 0)?;
            return unwanted.items.iter().enumerate().try_fold(list.clone(), |list, (at, item)| {
                let having = unwanted.having(at, lanes);
                let left = self.without_one(&list, item, &having)?;
                Some(if having.covers(lanes) {
                    left
                } else {
                    self.symbols.merge(&having, &left, &list, lanes)
                })
            });
        }
        self.without_one(list, unwanted, lanes)
    }

    fn without_one(&mut self, list: &Wide, item: &Wide, lanes: &Mask) -> Option<Wide> {
        if !list.is_list() {
            return self.without_copy(list, item, lanes);
        }
        let mut seen = self.matches(list, item, lanes)?;
        for at in 1..seen.len() {
            seen[at] = seen[at].or(&seen[at - 1]);
        }
        seen.last().filter(|found| found.covers(lanes))?;
        self.closed_up(&*list.elements(lanes)?, lanes, |at| seen[at].clone())
    }

    /// The list less one element. `is_past` gives the lanes whose element is at or before a position.
    fn closed_up(
        &mut self,
        list: &Parts,
        lanes: &Mask,
        is_past: impl Fn(usize) -> Mask,
    ) -> Option<Wide> {
        let close = |(at, pair): (usize, &[Wide])| match is_past(at) {
            moved if moved.is_empty() => pair[0].clone(),
            moved if moved.covers(lanes) => pair[1].clone(),
            moved => self.symbols.merge(&moved, &pair[1], &pair[0], lanes),
        };
        let items = list.items.windows(2).enumerate().map(close).collect();
        Wide::of_parts(Shape::List(list.len().pair(Pairing::Subtract, &1.into(), lanes)?), items)
    }
}
