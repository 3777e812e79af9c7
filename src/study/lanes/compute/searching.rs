//! Finding values in lists, and keeping some of their elements.

use super::comparison::{test, truth};

use super::{Calculator, Operation, records};
use crate::study::lanes::column::{Ints, Mask, Test};
use crate::study::lanes::wide::{Parts, Shape, Wide};
use crate::syntax::ast::BinaryOp;
use crate::value::Value;

/// For each item, the lanes that have it and in which it is true.
pub(super) fn truths(flags: &Parts, lanes: &Mask) -> Option<Vec<Mask>> {
    let holds = |(position, flag)| truth(flag, &flags.having(position, lanes));
    flags.items.iter().enumerate().map(holds).collect()
}

pub(super) fn union(masks: &[Mask], width: usize) -> Mask {
    masks.iter().fold(Mask::filled(false, width), |any, mask| any.or(mask))
}

impl Calculator {
    /// For each item of `whole`, the lanes that have it and in which it is the same as `sought`.
    pub(super) fn matches(
        &mut self,
        whole: &Wide,
        sought: &Wide,
        lanes: &Mask,
    ) -> Option<Vec<Mask>> {
        let parts = whole.parts(lanes)?;
        let matching = |(position, item)| self.same(item, sought, &parts.having(position, lanes));
        parts.items.iter().enumerate().map(matching).collect()
    }

    /// `sought in place`
    pub(super) fn contains(&mut self, sought: &Wide, place: &Wide, lanes: &Mask) -> Option<Wide> {
        if sought.is_list() {
            if place.elements(lanes)?.items.iter().any(|item| !item.is_single()) {
                return None;
            }
            return self.for_each_sought(Operation::Binary(BinaryOp::In), &[sought, place], lanes);
        }
        // A table is quicker for a constant.
        if sought.is_single() && place.same().is_some() {
            return None;
        }
        if !sought.is_single() {
            sought.parts(lanes)?;
        }
        let items = records::as_list(place).or_else(|| records::keys(place))?;
        Some(Wide::Flags(union(&self.matches(&items, sought, lanes)?, lanes.width())))
    }

    /// `sought in first..last`
    pub(super) fn in_range(
        &mut self,
        sought: &Wide,
        first: &Wide,
        last: &Wide,
        lanes: &Mask,
    ) -> Option<Wide> {
        first.ints().and(last.ints())?;
        if sought.is_list() {
            return self.for_each_sought(Operation::InRange, &[sought, first, last], lanes);
        }
        let ordered = |a, b| sought.ints().and_then(|_| test(Test::LessEqual, a, b, lanes));
        Some(Wide::Flags(ordered(first, sought)?.and(&ordered(sought, last)?)))
    }

    /// Does `operation` with each element in place of its first argument.
    fn for_each_sought(
        &mut self,
        operation: Operation,
        args: &[&Wide],
        lanes: &Mask,
    ) -> Option<Wide> {
        let sought = args[0].elements(lanes)?;
        let mut args: Vec<Wide> = args.iter().copied().cloned().collect();
        self.map_parts(&sought, lanes, |this, position, lanes| {
            args[0] = sought.items[position].clone();
            this.at_once(operation, &args, lanes)
        })
    }

    pub(super) fn index_of(&mut self, list: &Wide, sought: &Wide, lanes: &Mask) -> Option<Wide> {
        let matches = self.matches(&records::as_list(list)?, sought, lanes)?;
        Some(matches.iter().enumerate().rfold(Wide::NULL, |later, (position, here)| {
            self.symbols.merge(here, &Wide::Same(Value::from(position)), &later, lanes)
        }))
    }

    /// `where(flags)`
    pub(super) fn true_places(&mut self, flags: &Wide, lanes: &Mask) -> Option<Wide> {
        let flags = flags.elements(lanes)?;
        let places: Vec<Wide> = (0..flags.items.len() as i32).map(Wide::from).collect();
        self.kept(&places, &truths(&flags, lanes)?, lanes)
    }

    pub(super) fn unique(&mut self, list: &Wide, lanes: &Mask) -> Option<Wide> {
        let (list, mut firsts) = (list.elements(lanes)?, Vec::new());
        for (position, item) in list.items.iter().enumerate() {
            let having = list.having(position, lanes);
            let is_new =
                list.items[..position].iter().try_fold(having.clone(), |is_new, earlier| {
                    Some(is_new.and_not(&self.same(item, earlier, &having)?))
                });
            firsts.push(is_new?);
        }
        self.kept(&list.items, &firsts, lanes)
    }

    pub(super) fn filtered(&mut self, list: &Wide, flags: &Wide, lanes: &Mask) -> Option<Wide> {
        let flags = truths(&*flags.elements(lanes)?, lanes)?;
        self.kept(&list.elements(lanes)?.items, &flags, lanes)
    }

    /// The list that has each item in the lanes of its mask. Working from the back, an item that is
    /// kept pushes the later ones along.
    pub(super) fn kept(&mut self, items: &[Wide], masks: &[Mask], lanes: &Mask) -> Option<Wide> {
        let len = Ints::count(masks, lanes.width()).measured(lanes);
        let mut kept: Vec<Wide> = Vec::new();
        for (item, mask) in items.iter().zip(masks).rev().filter(|(_, mask)| !mask.is_empty()) {
            kept.insert(0, item.clone());
            if !mask.covers(lanes) {
                for at in 1..kept.len() {
                    kept[at - 1] = self.symbols.merge(mask, &kept[at - 1], &kept[at], lanes);
                }
            }
            kept.truncate(len.high as usize);
        }
        Wide::of_parts(Shape::List(len), kept)
    }
}
