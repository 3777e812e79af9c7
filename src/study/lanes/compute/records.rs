//! Dictionaries whose keys are the same in every lane, and tallies, whose keys are a list.

use super::searching::union;
use super::{Calculator, Operation};
use crate::study::lanes::column::{Ints, Mask, Pairing, Test};
use crate::study::lanes::wide::{Shape, Wide};
use crate::syntax::ast::BinaryOp;
use crate::value::{Dict, Entries, Value};

/// The keys and the values of a record.
fn record(whole: &Wide) -> Option<(Dict, Vec<Wide>)> {
    let parts = whole.as_parts()?;
    if let Shape::Record(keys) = &parts.shape {
        Some((keys.clone(), parts.items.clone()))
    } else {
        None
    }
}

/// `{key: value, …}`
pub(super) fn literal(parts: &[Wide]) -> Option<Wide> {
    let pairs = parts.as_chunks().0;
    let keys = pairs.iter().map(|[key, _]| Some((key.same()?.clone(), Value::Null)));
    let keys = Dict::new(keys.collect::<Option<Entries>>()?)
        .ok()
        .filter(|keys| keys.len() == pairs.len())?;
    Wide::of_parts(Shape::Record(keys), pairs.iter().map(|[_, value]| value.clone()).collect())
}

pub(super) fn as_list(whole: &Wide) -> Option<Wide> {
    whole.is_list().then(|| whole.clone())
}

pub(super) fn keys(dict: &Wide) -> Option<Wide> {
    match dict.tally() {
        Some((outcomes, _)) => Some(outcomes.clone()),
        None => Wide::list(record(dict)?.0.keys().cloned().map(Wide::Same).collect()),
    }
}

pub(super) fn values(dict: &Wide) -> Option<Wide> {
    dict.tally().map(|(_, counts)| counts.clone()).or_else(|| Wide::list(record(dict)?.1))
}

/// `whole`, with `results` in place of its values.
pub(super) fn refilled(whole: &Wide, results: &Wide, lanes: &Mask) -> Option<Wide> {
    if whole.is_list() {
        return Some(results.clone());
    }
    Wide::of_parts(Shape::Record(record(whole)?.0), results.elements(lanes)?.items.clone())
}

impl Calculator {
    /// `base.name`
    pub(super) fn field(&mut self, base: &Wide, name: &Wide, lanes: &Mask) -> Option<Wide> {
        let Some(rows) = base.elements(lanes) else { return self.entry(base, name, lanes) };
        self.map_parts(&rows, lanes, |this, position, lanes| {
            this.at_once(Operation::Field, &[rows.items[position].clone(), name.clone()], lanes)
        })
    }

    /// `dict[key]`
    pub(super) fn entry(&mut self, dict: &Wide, key: &Wide, lanes: &Mask) -> Option<Wide> {
        if let Some((outcomes, counts)) = dict.tally() {
            let (matches, counts) = (self.matches(outcomes, key, lanes)?, counts.elements(lanes)?);
            let pick = |count, (here, item): (&Mask, &Wide)| {
                Some(Ints::select(here, &item.ints()?, &count))
            };
            let count = matches.iter().zip(&counts.items).try_fold(0.into(), pick)?;
            // A key of a kind that no outcome has is an error.
            let are_numbers =
                key.is_number() && outcomes.elements(lanes)?.items.iter().all(Wide::is_number);
            return (are_numbers || union(&matches, lanes.width()).covers(lanes))
                .then(|| count.into());
        }
        let parts = dict.as_parts()?;
        let Shape::Record(keys) = &parts.shape else { return None };
        let positions = self.positions_of_keys(keys, key, lanes)?;
        self.element(&parts, &positions, lanes)
    }

    pub(super) fn positions_of_keys(
        &mut self,
        keys: &Dict,
        key: &Wide,
        lanes: &Mask,
    ) -> Option<Ints> {
        if let Some(key) = key.same() {
            return keys.get_index_of(key).map(|at| (at as i32).into());
        }
        let keys = Wide::list(keys.keys().cloned().map(Wide::Same).collect())?;
        self.index_of(&keys, key, lanes).and_then(|mut positions| {
            self.simplify(&mut positions, lanes);
            positions.ints()
        })
    }

    /// `dict[key] set value`
    pub(super) fn put_entry(
        &mut self,
        dict: &Wide,
        key: &Wide,
        value: &Wide,
        lanes: &Mask,
    ) -> Option<Wide> {
        let (mut keys, mut items) = record(dict)?;
        match key.same().map(|key| (key, keys.get_index_of(key))) {
            Some((_, Some(position))) => items[position] = value.clone(),
            Some((new_key, None)) => {
                keys.insert(new_key.clone(), Value::Null).ok()?;
                items.push(value.clone());
            }
            None => {
                let positions = self.positions_of_keys(&keys, key, lanes)?.into();
                let replaced = self.put(&Wide::list(items)?, &positions, value, lanes)?;
                items = replaced.parts(lanes)?.items.clone();
            }
        }
        Wide::of_parts(Shape::Record(keys), items)
    }

    pub(super) fn get(
        &mut self,
        dict: &Wide,
        key: &Wide,
        default: &Wide,
        lanes: &Mask,
    ) -> Option<Wide> {
        // With one argument that varies, a table does it in one step.
        if dict.is_list() || !dict.is_collection() || dict.same().and(default.same()).is_some() {
            return None;
        }
        let has_key =
            self.at_once(Operation::Binary(BinaryOp::In), &[key.clone(), dict.clone()], lanes)?;
        let found = has_key.flags(lanes.width())?.and(lanes);
        if found.is_empty() {
            return Some(default.clone());
        }
        let value = self.at_once(Operation::Index, &[dict.clone(), key.clone()], &found)?;
        Some(self.symbols.merge(&found, &value, default, lanes))
    }

    /// A dictionary of counts, less one copy of `card`.
    pub(super) fn without_copy(&mut self, deck: &Wide, card: &Wide, lanes: &Mask) -> Option<Wide> {
        let (keys, counts) = record(deck)?;
        let place = self.positions_of_keys(&keys, card, lanes)?;
        let left = |(at, count): (i32, &Wide)| {
            let taken = Ints::from(&place.lanes_where(Test::Equal, &at.into(), lanes));
            count
                .ints()?
                .pair(Pairing::Subtract, &taken, lanes)?
                .within(0, i32::MAX, lanes)
                .map(Wide::from)
        };
        Wide::of_parts(Shape::Record(keys), (0..).zip(&counts).map(left).collect::<Option<_>>()?)
    }

    pub(super) fn merge_records(&mut self, base: &Wide, more: &Wide, lanes: &Mask) -> Option<Wide> {
        let (keys, values) = record(base).and(record(more))?;
        keys.keys().zip(&values).try_fold(base.clone(), |base, (key, value)| {
            self.put_entry(&base, &Wide::Same(key.clone()), value, lanes)
        })
    }
}
