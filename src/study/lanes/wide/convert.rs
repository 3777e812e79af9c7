//! Between wide values and the ordinary value of each lane.

use std::rc::Rc;

use super::parts::have_one_layout;
use super::{MOST_PARTS, Parts, Shape, Symbols, Wide, real};
use crate::study::lanes::column::{Cells, Column, Ints, Mask};
use crate::value::{Dict, Distribution, Value, Weights};

impl Shape {
    /// The value of this shape that has these parts.
    pub(super) fn assemble(&self, mut parts: impl Iterator<Item = Value>) -> Option<Value> {
        match self {
            Self::List(_) => Value::array(parts.collect()).ok(),
            Self::Record(keys) => Value::dict(keys.keys().cloned().zip(parts)).ok(),
            Self::Tally => {
                let (Value::Array(outcomes), Value::Array(counts)) = (parts.next()?, parts.next()?)
                else {
                    return None;
                };
                let entries = outcomes.iter().cloned().zip(counts.iter().cloned()).collect();
                let counts = Distribution::new(Weights::Counts);
                Dict::distribution_of(entries, counts).ok().map(Value::Dict)
            }
        }
    }
}

impl Symbols {
    /// What `value` is in one lane.
    pub fn value_at(&self, value: &Wide, lane: usize) -> Value {
        match value {
            Wide::Same(value) => value.clone(),
            Wide::Flags(flags) => flags.has(lane).into(),
            Wide::Ints(ints) => Value::Int(ints.cells.at(lane).into()),
            Wide::Reals(reals) => Value::finite(reals.at(lane)).unwrap_or_default(),
            Wide::Codes(codes) => self.decode(codes.cells.at(lane)),
            Wide::Boxed(values) => values[lane].clone(),
            Wide::Parts(parts) => {
                let len = match &parts.shape {
                    Shape::List(len) => len.cells.at(lane) as usize,
                    _ => parts.items.len(),
                };
                let items = parts.items.iter().take(len).map(|item| self.value_at(item, lane));
                parts.shape.assemble(items).unwrap_or_default()
            }
        }
    }

    /// The wide value that has `values` in `lanes`, in the best form for them.
    pub fn widen(&mut self, values: &[Value], lanes: &Mask) -> Wide {
        let width = lanes.width();
        let mut held = lanes.iter().map(|lane| &values[lane]);
        let Some(first) = held.clone().next() else { return Wide::NULL };
        if held.clone().all(|value| value.is_identical(first)) {
            return Wide::Same(first.clone());
        }
        let mut codes = Column::scratch(width);
        let cells = codes.cells_mut();
        if lanes.iter().all(|lane| self.encode(&values[lane]).map(|n| cells[lane] = n).is_some()) {
            return self.values(Ints::measure(codes, lanes), lanes);
        }
        if held.clone().all(|value| real(value).is_some()) {
            let cell = |lane: usize| values.get(lane).and_then(real).unwrap_or_default();
            return Wide::Reals(Cells::Each(Column::from_fn(width, cell)));
        }
        let is_like_first = |value: &Value| match (first, value) {
            _ if value.item_count() > MOST_PARTS as u64 => false,
            (Value::Array(_), Value::Array(_)) => true,
            (Value::Dict(a), Value::Dict(b)) => b.distribution().is_none() && have_one_layout(a, b),
            _ => false,
        };
        if held.all(is_like_first) {
            return self.widen_parts(first, values, lanes);
        }
        Wide::Boxed((0..width).map(|lane| values.get(lane).cloned().unwrap_or_default()).collect())
    }

    fn widen_parts(&mut self, first: &Value, values: &[Value], lanes: &Mask) -> Wide {
        let part = |lane: usize, position: usize| match values.get(lane)? {
            Value::Array(array) => array.get(position),
            Value::Dict(dict) => dict.get_index(position).map(|(_, value)| value),
            _ => None,
        };
        let (shape, count) = match first {
            Value::Dict(keys) => (Shape::Record(keys.clone()), keys.len()),
            _ => {
                let len_at = |lane: usize| match values.get(lane) {
                    Some(Value::Array(array)) => array.len() as i32,
                    _ => 0,
                };
                let len = Ints::measure(Column::from_fn(lanes.width(), len_at), lanes);
                (Shape::List(len.clone()), len.high as usize)
            }
        };
        let item = |position| {
            let having = lanes.filter(|lane| part(lane, position).is_some());
            let held = |lane| part(lane, position).cloned().unwrap_or_default();
            self.widen(&(0..values.len()).map(held).collect::<Vec<_>>(), &having)
        };
        Wide::Parts(Rc::new(Parts::new(shape, (0..count).map(item).collect())))
    }

    /// A plainer form of `value`, if what it holds in `lanes` allows one. A variable that is null
    /// at first, say, is a plain number once a test has left only the lanes that have set it.
    pub fn simplified(&mut self, value: &Wide, lanes: &Mask) -> Option<Wide> {
        match value {
            Wide::Codes(codes) => Some(self.values(codes.measured(lanes), lanes)),
            Wide::Boxed(values) => Some(self.widen(values, lanes)),
            Wide::Reals(reals) if reals.are_whole(lanes) => reals.to_ints(lanes).map(Wide::from),
            Wide::Parts(_) => {
                let parts = value.parts(lanes)?;
                let (mut items, mut has_changed) = (parts.items.clone(), false);
                for (position, item) in items.iter_mut().enumerate() {
                    if let Some(plainer) = self.simplified(item, &parts.having(position, lanes)) {
                        (*item, has_changed) = (plainer, true);
                    }
                }
                return Wide::of_parts(parts.shape.clone(), items).filter(|_| has_changed);
            }
            _ => None,
        }
        .filter(|plainer| std::mem::discriminant(plainer) != std::mem::discriminant(value))
    }
}
