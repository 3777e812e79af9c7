//! Reading and replacing the elements of lists, at indices that may differ between lanes.

use super::{Calculator, Operation};
use crate::study::lanes::column::{Ints, Mask, Pairing, Test};
use crate::study::lanes::wide::{Parts, Shape, Wide};

/// The position that `index` means in each of `lanes`, unless one is out of range.
pub(super) fn position(index: &Ints, len: &Ints, lanes: &Mask) -> Option<Ints> {
    // Bounds that allow only a few positions, all in range, are not worth measuring.
    if index.low >= 0 && index.high < len.low && index.span() <= 2 {
        return Some(index.clone());
    }
    let mut index = index.measured(lanes);
    if index.low < 0 {
        let is_negative = index.lanes_where(Test::Less, &0.into(), lanes);
        let from_end = index.pair(Pairing::Add, len, lanes)?;
        index = Ints::select(&is_negative, &from_end, &index).measured(lanes);
    }
    (index.low >= 0 && index.lanes_where(Test::Less, len, lanes).covers(lanes)).then_some(index)
}

impl Calculator {
    /// `base[index]`
    pub(super) fn index(&mut self, base: &Wide, index: &Wide, lanes: &Mask) -> Option<Wide> {
        if index.is_collection() {
            return self.picked(base, index, lanes);
        }
        match base {
            Wide::Parts(parts) if parts.is_list() => self.element(parts, &index.ints()?, lanes),
            Wide::Parts(_) => self.entry(base, index, lanes),
            _ => None,
        }
    }

    pub(super) fn element(&mut self, list: &Parts, index: &Ints, lanes: &Mask) -> Option<Wide> {
        let at = position(index, &list.len(), lanes)?;
        let (first, later) = list.items[at.low as usize..=at.high as usize].split_first()?;
        if later.is_empty() {
            return Some(first.clone());
        }
        let columns: Option<Vec<Ints>> = [first].into_iter().chain(later).map(Wide::ints).collect();
        if let Some(columns) = columns {
            return Some(Ints::pick(&columns, &at, lanes).into());
        }
        let mut picked = first.clone();
        for (n, item) in (at.low + 1..).zip(later) {
            let here = at.lanes_where(Test::Equal, &n.into(), lanes);
            self.symbols.overwrite(&mut picked, &here, item, lanes);
        }
        Some(picked)
    }

    /// Stores `value` at the end of `path` in `whole`, in `lanes` only and without copying. What
    /// `whole` holds in the rest of `holders` stays. It stores only single values over single
    /// values, and after `None` some of `lanes` may have been done.
    pub fn put_in_place(
        &mut self,
        whole: &mut Wide,
        path: &[Wide],
        value: &Wide,
        lanes: &Mask,
        holders: &Mask,
    ) -> Option<()> {
        let Some((key, rest)) = path.split_first() else {
            let is_plain = whole.is_single() && value.is_single();
            return is_plain.then(|| self.symbols.overwrite(whole, lanes, value, holders));
        };
        let parts = whole.parts_mut()?;
        let at = match &parts.shape {
            Shape::List(len) => position(&key.ints()?, len, lanes)?,
            Shape::Record(keys) => self.positions_of_keys(keys, key, lanes)?,
            Shape::Tally => return None,
        };
        for n in at.low..=at.high {
            let here = at.lanes_where(Test::Equal, &n.into(), lanes);
            if !here.is_empty() {
                self.put_in_place(&mut parts.items[n as usize], rest, value, &here, holders)?;
            }
        }
        Some(())
    }

    /// The elements that an array of indices picks, or an array of booleans selects.
    fn picked(&mut self, base: &Wide, selection: &Wide, lanes: &Mask) -> Option<Wide> {
        let indices = selection.elements(lanes).filter(|_| base.is_list())?;
        if indices.items.iter().all(|index| index.ints().is_some()) {
            return self.map_parts(&indices, lanes, |this, position, lanes| {
                this.at_once(
                    Operation::Index,
                    &[base.clone(), indices.items[position].clone()],
                    lanes,
                )
            });
        }
        let len = base.elements(lanes)?.len();
        let fits = len.lanes_where(Test::Equal, &indices.len(), lanes).covers(lanes);
        (fits && indices.items.iter().all(Wide::is_boolean))
            .then(|| self.filtered(base, selection, lanes))?
    }

    /// `base[index] set value`
    pub(super) fn put(
        &mut self,
        base: &Wide,
        index: &Wide,
        value: &Wide,
        lanes: &Mask,
    ) -> Option<Wide> {
        if !base.is_list() {
            return self.put_entry(base, index, value, lanes);
        }
        let list = base.parts(lanes)?;
        let at = position(&index.ints()?, &list.len(), lanes)?;
        let mut items = list.items.clone();
        if let Some(at) = at.same() {
            items[at as usize] = value.clone();
        } else {
            for n in at.low..=at.high {
                let here = at.lanes_where(Test::Equal, &n.into(), lanes);
                if !here.is_empty() {
                    self.symbols.overwrite(&mut items[n as usize], &here, value, lanes);
                }
            }
        }
        Wide::of_parts(Shape::List(list.len()), items)
    }
}
