//! Joining the values of two sets of lanes, as after the two arms of an `if`.

use std::rc::Rc;

use super::{Parts, Shape, Symbols, Wide};
use crate::study::lanes::column::{Cells, Ints, Mask};
use crate::value::Value;

impl Symbols {
    /// `inside` in the lanes of `mask`, and `outside` in the rest of `lanes`.
    pub fn merge(&mut self, mask: &Mask, inside: &Wide, outside: &Wide, lanes: &Mask) -> Wide {
        match (inside, outside) {
            (Wide::Same(a), Wide::Same(b)) if a.is_identical(b) => return inside.clone(),
            (Wide::Parts(a), Wide::Parts(b)) if Rc::ptr_eq(a, b) => return inside.clone(),
            (Wide::Boxed(a), Wide::Boxed(b)) if Rc::ptr_eq(a, b) => return inside.clone(),
            (Wide::Flags(a), Wide::Flags(b)) if a.ptr_eq(b) => return inside.clone(),
            (Wide::Reals(a), Wide::Reals(b)) if a.ptr_eq(b) => return inside.clone(),
            _ => {}
        }
        self.merge_columns(mask, inside, outside, lanes).unwrap_or_else(|| {
            let value = |lane| match (lanes.has(lane), mask.has(lane)) {
                (false, _) => Value::Null,
                (true, is_inside) => self.value_at(if is_inside { inside } else { outside }, lane),
            };
            Wide::Boxed((0..lanes.width()).map(value).collect())
        })
    }

    /// [`Self::merge`] into `old`, in place as far as nothing shares it.
    pub fn overwrite(&mut self, old: &mut Wide, mask: &Mask, new: &Wide, lanes: &Mask) {
        match (&mut *old, new) {
            _ if mask.count() == lanes.count() && mask.covers(lanes) => *old = new.clone(),
            (Wide::Same(Value::Null), Wide::Same(Value::Null)) => {}
            (Wide::Ints(ints), _) if let Some(new) = new.ints() => {
                ints.overwrite(mask, &new);
                ints.tighten(lanes);
            }
            (Wide::Reals(reals), Wide::Reals(new)) => reals.overwrite(mask, new),
            (Wide::Parts(parts), Wide::Parts(new))
                if Rc::strong_count(parts) == 1 && parts.is_flat_like(new) =>
            {
                for (old, new) in Rc::make_mut(parts).items.iter_mut().zip(&new.items) {
                    self.overwrite(old, mask, new, lanes);
                }
            }
            _ => *old = self.merge(mask, new, old, lanes),
        }
    }

    fn merge_columns(&mut self, mask: &Mask, a: &Wide, b: &Wide, lanes: &Mask) -> Option<Wide> {
        let width = lanes.width();
        Some(if let (Some(a), Some(b)) = (a.ints(), b.ints()) {
            let mut merged = Ints::select(mask, &a, &b);
            merged.tighten(lanes);
            merged.into()
        } else if a.is_boolean() && b.is_boolean() {
            Wide::Flags(mask.select(&a.flags(width)?, &b.flags(width)?))
        } else if a.is_number() && b.is_number() {
            Wide::Reals(Cells::select(mask, &a.reals()?, &b.reals()?))
        } else if a.is_collection() && b.is_collection() {
            self.merge_parts(mask, &*a.as_parts()?, &*b.as_parts()?, lanes)?
        } else {
            Wide::Codes(Ints::select(mask, &self.codes(a, lanes)?, &self.codes(b, lanes)?))
        })
    }

    fn merge_parts(&mut self, mask: &Mask, a: &Parts, b: &Parts, lanes: &Mask) -> Option<Wide> {
        let shape = match (&a.shape, &b.shape) {
            (Shape::List(a), Shape::List(b)) => Shape::List(Ints::select(mask, a, b)),
            (a, b) => a.matches(b).then(|| a.clone())?,
        };
        let longer = if a.items.len() > b.items.len() { a } else { b };
        let shared = a.items.iter().zip(&b.items).map(|(a, b)| self.merge(mask, a, b, lanes));
        let mut items: Vec<Wide> = shared.collect();
        items.extend_from_slice(&longer.items[items.len()..]);
        Some(Wide::Parts(Rc::new(Parts::new(shape, items))))
    }
}
