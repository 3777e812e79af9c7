//! Reading and replacing the elements of lists, at indices that may differ between lanes.

use super::{Calculator, Operation};
use crate::study::lanes::column::{Ints, Mask, Pairing, Test};
use crate::study::lanes::wide::{Parts, Shape, Wide};

/// Among more columns than this, fetching each lane's own cell beats blending them all.
const MOST_BLENDED: usize = 12;

/// The position that `index` means in each of `lanes`, unless one is out of range.
pub(super) fn position(index: &Ints, len: &Ints, lanes: &Mask) -> Option<Ints> {
    if index.same().is_some_and(|at| (0..len.low).contains(&at)) {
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
        let (low, high) = (at.low as usize, at.high as usize);
        if at.span() > MOST_BLENDED
            && let Some(columns) =
                list.items[..=high].iter().map(Wide::ints).collect::<Option<Vec<_>>>()
        {
            return Some(Ints::pick(&columns, &at, lanes).into());
        }
        let mut picked = list.items[low].clone();
        for (n, item) in (at.low..).zip(&list.items[low..=high]).skip(1) {
            let here = at.cells.test(Test::Equal, &Ints::from(n).cells, lanes.width());
            picked = self.symbols.merge(&here, item, &picked, lanes);
        }
        Some(picked)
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
                    items[n as usize] = self.symbols.merge(&here, value, &items[n as usize], lanes);
                }
            }
        }
        Wide::of_parts(Shape::List(list.len()), items)
    }
}
