//! Arrays. They read as slices, and change only through methods that keep their measure.

use std::ops::Range;
use std::rc::Rc;

use super::Value;
use super::bulk::{Bulk, check_items};
use super::journal::Journal;
use crate::diagnostic::Result;
use crate::guard;

#[derive(Clone)]
pub struct Array(Rc<Contents>);

struct Contents {
    items: Vec<Value>,
    /// Items before this have been dropped, so that dealing from a deck moves nothing.
    start: usize,
    bulk: Bulk,
    journal: Option<Box<Journal<Contents>>>,
}

impl Clone for Contents {
    fn clone(&self) -> Self {
        Self { items: self.items[self.start..].to_vec(), start: 0, bulk: self.bulk, journal: None }
    }
}

impl Array {
    pub fn new(items: Vec<Value>) -> Result<Self> {
        let mut bulk = Bulk::of(&items);
        bulk.check(&items)?;
        Ok(Self(Rc::new(Contents { items, start: 0, bulk, journal: None })))
    }

    /// For items that have been in one array before.
    pub(super) fn within_limits(items: Vec<Value>) -> Self {
        Self(Rc::new(Contents { bulk: Bulk::of(&items), items, start: 0, journal: None }))
    }

    /// An empty vector for an array of `len` items, if the limits allow one.
    pub fn buffer(len: u64) -> Result<Vec<Value>> {
        check_items(len.saturating_add(1))?;
        guard::reserve(len as usize * size_of::<Value>())?;
        Ok(Vec::with_capacity(len as usize))
    }

    /// Fails if an array that is being built already has too many items, at every depth.
    pub fn check_item_count(items: u64) -> Result<()> {
        check_items(items)
    }

    /// The items, moved out if there is one owner.
    pub fn into_vec(self) -> Vec<Value> {
        let Contents { mut items, start, .. } = Rc::unwrap_or_clone(self.0);
        items.drain(..start);
        items
    }

    /// Its own contents, for a change that is noted in their journal or only adds to their end.
    #[inline(always)]
    fn journaled(&mut self) -> &mut Contents {
        #[inline(never)]
        fn copy(shared: &Rc<Contents>) -> Rc<Contents> {
            let journal = Journal::start(shared, shared.bulk.items());
            Rc::new(Contents { journal, ..Contents::clone(shared) })
        }
        if Rc::strong_count(&self.0) > 1 {
            self.0 = copy(&self.0);
        }
        Rc::make_mut(&mut self.0)
    }

    /// Its own contents, for any other change.
    #[inline]
    fn rearranged(&mut self) -> &mut Contents {
        let contents = Rc::make_mut(&mut self.0);
        contents.journal = None;
        contents
    }

    /// Undoes its changes, if it is a copy of `original` that has kept a journal of them.
    pub(super) fn revert_to(&mut self, original: &Self) -> bool {
        let Some(Contents { items, bulk, journal: Some(journal), .. }) = Rc::get_mut(&mut self.0)
        else {
            return false;
        };
        if !journal.is_from(&original.0) {
            return false;
        }
        items.truncate(original.len());
        for at in journal.positions.drain(..).filter(|at| *at < original.len()) {
            items[at].revert_to(&original[at]);
        }
        *bulk = original.bulk();
        true
    }

    pub fn push(&mut self, item: Value) -> Result<()> {
        let contents = self.journaled();
        contents.bulk.add(&item);
        contents.items.push(item);
        contents.bulk.check(&contents.items)
    }

    /// Stores `item` at `position`, which must be in range, and gives what was there.
    #[inline]
    pub fn replace(&mut self, position: usize, item: Value) -> Result<Value> {
        let contents = self.journaled();
        Journal::note(&mut contents.journal, position);
        contents.bulk.add(&item);
        let old = std::mem::replace(&mut contents.items[contents.start + position], item);
        contents.bulk.remove(&old);
        contents.bulk.check(&contents.items)?;
        Ok(old)
    }

    /// The small whole number at `position`, to be changed in place, if there is one owner.
    #[inline(always)]
    pub fn int_mut(&mut self, position: usize) -> Option<&mut i64> {
        let contents = Rc::get_mut(&mut self.0).filter(|contents| contents.journal.is_none())?;
        match contents.items.get_mut(contents.start.checked_add(position)?)? {
            Value::Int(n) => Some(n),
            _ => None,
        }
    }

    /// Takes out the item at `position`, which must be in range.
    pub fn remove(&mut self, position: usize) -> Value {
        let contents = self.rearranged();
        let item = if position == 0 {
            contents.start += 1;
            contents.items[contents.start - 1].take()
        } else {
            contents.items.remove(contents.start + position)
        };
        contents.bulk.remove(&item);
        item
    }

    /// The items at `positions`, which must be in range. With one owner, the work is only that of
    /// dropping the others.
    pub fn into_slice(mut self, positions: Range<usize>) -> Self {
        let Some(Contents { items, start, bulk, journal }) = Rc::get_mut(&mut self.0) else {
            return Self::within_limits(self[positions].to_vec());
        };
        *journal = None;
        items.drain(*start + positions.end..).for_each(|item| bulk.remove(&item));
        items[*start..][..positions.start].iter_mut().for_each(|item| bulk.remove(&item.take()));
        *start += positions.start;
        // A queue that is fed at one end and dealt from the other must not grow for ever.
        if *start > items.len() / 2 {
            items.drain(..std::mem::take(start));
        }
        self
    }

    /// Moves its first `steps` items, which it must have, to the end. With one owner, the work is
    /// that of moving those or the others, whichever are fewer.
    pub fn rotate_left(&mut self, steps: usize) {
        let Contents { items, start, .. } = self.rearranged();
        let (len, rest) = (items.len() - *start, items.len() - *start - steps);
        if len < 64 || steps.min(rest) > len / 8 {
            items[*start..].rotate_left(steps);
        } else if steps < rest {
            if *start > len {
                items.drain(..std::mem::take(start));
            }
            for _ in 0..steps {
                let item = items[*start].take();
                items.push(item);
                *start += 1;
            }
        } else {
            if *start < rest {
                items.splice(..0, std::iter::repeat_n(Value::Null, len / 2));
                *start += len / 2;
            }
            *start -= rest;
            let (kept, moved) = items.split_at_mut(*start + len);
            kept[*start..][..rest].swap_with_slice(moved);
            items.truncate(*start + len);
        }
    }

    /// Passes each item and its position through `change`, in place if there is one owner.
    #[inline]
    pub fn map(mut self, mut change: impl FnMut(usize, Value) -> Result<Value>) -> Result<Self> {
        if self.is_shared() {
            guard::reserve(size_of_val(&*self))?;
        }
        let contents = self.rearranged();
        contents.bulk = Bulk::EMPTY;
        for (position, item) in contents.items[contents.start..].iter_mut().enumerate() {
            guard::poll_every(position)?;
            let changed = change(position, item.take())?;
            contents.bulk.add(&changed);
            std::mem::replace(item, changed).discard();
        }
        contents.bulk.check(&contents.items)?;
        Ok(self)
    }

    /// Whether a change would have to copy it.
    pub fn is_shared(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }

    pub(super) fn bulk(&self) -> Bulk {
        self.0.bulk
    }

    pub(super) fn address(&self) -> *const () {
        Rc::as_ptr(&self.0).cast()
    }
}

impl Default for Array {
    fn default() -> Self {
        Self::within_limits(Vec::new())
    }
}

impl std::ops::Deref for Array {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        &self.0.items[self.0.start..]
    }
}
