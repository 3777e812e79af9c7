//! Dictionaries, which keep the order of insertion. They read as an `IndexMap`.

use std::rc::Rc;

use indexmap::IndexMap;

use super::bulk::Bulk;
use super::order::TextKey;
use super::{Distribution, Value};
use crate::diagnostic::Result;
use crate::guard;

pub type Entries = IndexMap<Value, Value, foldhash::fast::FixedState>;

#[derive(Clone)]
pub struct Dict(Rc<Contents>);

#[derive(Clone)]
struct Contents {
    entries: Entries,
    distribution: Option<Distribution>,
    bulk: Bulk,
}

impl Dict {
    pub fn new(entries: Entries) -> Result<Self> {
        Self::checked(entries, None)
    }

    /// A distribution of these outcomes and weights, which it sorts by outcome.
    pub fn distribution_of(mut entries: Entries, distribution: Distribution) -> Result<Self> {
        entries.sort_unstable_keys();
        Self::checked(entries, Some(distribution))
    }

    fn checked(entries: Entries, distribution: Option<Distribution>) -> Result<Self> {
        entries.keys().try_for_each(check_key)?;
        let mut dict = Self::within_limits(entries, distribution);
        let contents = Rc::make_mut(&mut dict.0);
        contents.bulk.check(parts(&contents.entries))?;
        Ok(dict)
    }

    /// For entries that have been in one dictionary before.
    pub(super) fn within_limits(entries: Entries, distribution: Option<Distribution>) -> Self {
        Self(Rc::new(Contents { bulk: Bulk::of(parts(&entries)), entries, distribution }))
    }

    /// `None` for a plain dictionary.
    pub fn distribution(&self) -> Option<&Distribution> {
        self.0.distribution.as_ref()
    }

    /// The value under a text key.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.get(&TextKey(name))
    }

    /// The entries, moved out if there is one owner.
    pub fn into_entries(self) -> Entries {
        Rc::unwrap_or_clone(self.0).entries
    }

    /// Stores `value` under `key`, and gives what was there.
    pub fn insert(&mut self, key: Value, value: Value) -> Result<Option<Value>> {
        check_key(&key)?;
        let Contents { entries, bulk, .. } = self.make_plain();
        bulk.add(&value);
        let old = match entries.entry(key) {
            indexmap::map::Entry::Occupied(mut entry) => {
                bulk.remove(entry.get());
                Some(entry.insert(value))
            }
            indexmap::map::Entry::Vacant(entry) => {
                bulk.add(entry.key());
                entry.insert(value);
                None
            }
        };
        bulk.check(parts(entries))?;
        Ok(old)
    }

    /// Takes out the entry for `key`, keeping the others in order.
    pub fn remove(&mut self, key: &Value) -> Option<Value> {
        let Contents { entries, bulk, .. } = self.make_plain();
        let (key, value) = entries.shift_remove_entry(key)?;
        bulk.remove(&key);
        bulk.remove(&value);
        Some(value)
    }

    /// Passes each key and value through `change`, and gives a plain dictionary of the results.
    pub fn map(mut self, mut change: impl FnMut(&Value, Value) -> Result<Value>) -> Result<Self> {
        let Contents { entries, bulk, .. } = self.make_plain();
        for (position, (key, value)) in entries.iter_mut().enumerate() {
            guard::poll_every(position)?;
            *value = change(key, value.take())?;
        }
        *bulk = Bulk::of(parts(entries));
        bulk.check(parts(entries))?;
        Ok(self)
    }

    /// A changed distribution is no longer sorted or whole, so it becomes a plain dictionary.
    fn make_plain(&mut self) -> &mut Contents {
        let contents = Rc::make_mut(&mut self.0);
        contents.distribution = None;
        contents
    }

    pub(super) fn bulk(&self) -> Bulk {
        self.0.bulk
    }

    pub(super) fn address(&self) -> *const () {
        Rc::as_ptr(&self.0).cast()
    }
}

impl std::ops::Deref for Dict {
    type Target = Entries;

    fn deref(&self) -> &Entries {
        &self.0.entries
    }
}

fn parts(entries: &Entries) -> impl Iterator<Item = &Value> {
    entries.keys().chain(entries.values())
}

fn check_key(key: &Value) -> Result<()> {
    if key.is_data() { Ok(()) } else { Err(key.mismatch("a key or an outcome must be data")) }
}
