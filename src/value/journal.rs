//! Undoing changes to a large value in proportion to the changes.
//!
//! Each trial of a simulation starts from the same variables, so its first store into a large one
//! copies it. The copy keeps a journal of the places stored in. The next trial puts those back and
//! uses the same copy again.

use std::rc::{Rc, Weak};

use super::Value;

/// A value with fewer items is as quickly copied.
const FEWEST_ITEMS: u64 = 1024;

/// How the contents of an array or a dictionary differ from those that they were copied from.
pub(super) struct Journal<C> {
    /// While this is held, the origin cannot change in place and keep its address.
    origin: Weak<C>,
    /// The positions that have been stored in. New ones at the end need not be here.
    pub positions: Vec<usize>,
    /// Past so many, a fresh copy is as quick.
    most: usize,
}

impl<C> Journal<C> {
    /// For a copy of `origin`, if it has enough items to be worth one.
    pub fn start(origin: &Rc<C>, items: u64) -> Option<Box<Self>> {
        let most = (items / 16) as usize;
        (items >= FEWEST_ITEMS)
            .then(|| Box::new(Self { origin: Rc::downgrade(origin), positions: Vec::new(), most }))
    }

    #[inline]
    pub fn note(journal: &mut Option<Box<Self>>, position: usize) {
        match journal {
            Some(full) if full.positions.len() == full.most => *journal = None,
            Some(open) => open.positions.push(position),
            None => {}
        }
    }

    pub fn is_from(&self, origin: &Rc<C>) -> bool {
        self.origin.as_ptr() == Rc::as_ptr(origin)
    }
}

impl Value {
    /// Becomes `original` again. If it is a changed copy of that, it keeps its own memory, so that
    /// the next change copies nothing.
    #[inline]
    pub fn revert_to(&mut self, original: &Self) {
        let is_reverted = match (&mut *self, original) {
            (Self::Array(copy), Self::Array(original)) => copy.revert_to(original),
            (Self::Dict(copy), Self::Dict(original)) => copy.revert_to(original),
            _ => false,
        };
        if !is_reverted {
            *self = original.clone();
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::value::index::{self, Part};

    fn array(len: i64, item: impl Fn(i64) -> Value) -> Value {
        Value::array((0..len).map(item).collect()).unwrap()
    }

    /// `[a large array, a large dictionary]`
    fn board() -> Value {
        let dict = Value::dict((0..600).map(|n| (Value::Int(n), Value::Int(n)))).unwrap();
        Value::array(vec![array(1100, Value::Int), dict]).unwrap()
    }

    fn change(board: &mut Value, (kind, at): (u8, i64)) {
        let path = [Part::Index(Value::Int((kind % 2).into()))];
        let mut part = path[0].get(board).unwrap();
        index::release(board, &path, &part);
        match (&mut part, kind / 2) {
            (Value::Array(items), 0) => items.push(Value::Null).unwrap(),
            (Value::Array(items), 1) => _ = items.remove(at as usize % 2),
            (Value::Array(items), 2) => items.rotate_left(at as usize),
            (Value::Array(items), 3) => *items = std::mem::take(items).into_slice(0..1000),
            (Value::Array(items), 4) => {
                items.int_mut(at as usize).into_iter().for_each(|n| *n = -1)
            }
            (Value::Dict(dict), 0) => _ = dict.remove(&Value::Int(at)),
            (Value::Dict(dict), 1) => *dict = dict.clone().map(|_, _| Ok(Value::True)).unwrap(),
            (part, _) => index::put(part, &Value::Int(at), array(2, Value::Int)).unwrap(),
        }
        index::store(board, &path, part).unwrap();
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(60) })]

        #[test]
        fn any_changes_are_undone(
            trials in prop::collection::vec(prop::collection::vec((0_u8..20, 0_i64..900), 0..5), 1..6),
        ) {
            let (original, untouched) = (board(), board());
            let mut copy = original.clone();
            for changes in trials {
                changes.into_iter().for_each(|step| change(&mut copy, step));
                copy.revert_to(&original);
                prop_assert!(copy.is_identical(&untouched) && original.is_identical(&untouched));
                prop_assert_eq!(copy.item_count(), untouched.item_count());
            }
        }
    }

    #[test]
    fn a_copy_is_used_again_at_every_depth() {
        let original = board();
        let mut copy = original.clone();
        [(10, 5), (11, 700)].into_iter().for_each(|step| change(&mut copy, step));
        copy.revert_to(&original);
        for at in [0, 1].map(Value::Int) {
            let [copy, original] = [&copy, &original].map(|it| index::get(it, &at).unwrap());
            assert!(copy == original && !copy.shares_memory_with(&original));
        }
    }
}
