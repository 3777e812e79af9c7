//! Dictionaries, which keep the order of insertion. They read as an `IndexMap`.

use std::cell::OnceCell;
use std::hash::Hash;
use std::rc::Rc;

use indexmap::{Equivalent, IndexMap};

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
    disorder: Option<Box<Disorder>>,
}

/// In a larger dictionary, closing the gap that an entry leaves would make emptying it quadratic.
const MOST_SHIFTED: usize = 256;

/// The true order of entries that have been moved into gaps. It is restored only when it is read.
#[derive(Clone)]
struct Disorder {
    /// For each entry, a number that rises in the order of insertion.
    ranks: Vec<usize>,
    next_rank: usize,
    restored: OnceCell<Entries>,
}

impl Disorder {
    #[cold]
    fn restore(&self, entries: &Entries) -> &Entries {
        self.restored.get_or_init(|| {
            let mut ranked: Vec<_> = self.ranks.iter().zip(entries).collect();
            ranked.sort_unstable_by_key(|(rank, _)| **rank);
            ranked.into_iter().map(|(_, (key, value))| (key.clone(), value.clone())).collect()
        })
    }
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
        let bulk = Bulk::of(parts(&entries));
        Self(Rc::new(Contents { entries, distribution, bulk, disorder: None }))
    }

    /// `None` for a plain dictionary.
    pub fn distribution(&self) -> Option<&Distribution> {
        self.0.distribution.as_ref()
    }

    // These four shadow those of `IndexMap`, because they need no order.

    pub fn len(&self) -> usize {
        self.0.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.entries.is_empty()
    }

    pub fn get(&self, key: &(impl Hash + Equivalent<Value> + ?Sized)) -> Option<&Value> {
        self.0.entries.get(key)
    }

    pub fn contains_key(&self, key: &(impl Hash + Equivalent<Value> + ?Sized)) -> bool {
        self.0.entries.contains_key(key)
    }

    /// The value under a text key.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.get(&TextKey(name))
    }

    /// The entries, moved out if there is one owner.
    pub fn into_entries(mut self) -> Entries {
        self.put_in_order();
        Rc::unwrap_or_clone(self.0).entries
    }

    /// Stores `value` under `key`, and gives what was there.
    pub fn insert(&mut self, key: Value, value: Value) -> Result<Option<Value>> {
        check_key(&key)?;
        let Contents { entries, bulk, disorder, .. } = self.make_plain();
        bulk.add(&value);
        let old = match entries.entry(key) {
            indexmap::map::Entry::Occupied(mut entry) => {
                bulk.remove(entry.get());
                Some(entry.insert(value))
            }
            indexmap::map::Entry::Vacant(entry) => {
                bulk.add(entry.key());
                entry.insert(value);
                if let Some(disorder) = disorder {
                    disorder.ranks.push(disorder.next_rank);
                    disorder.next_rank += 1;
                }
                None
            }
        };
        bulk.check(parts(entries))?;
        Ok(old)
    }

    /// Takes out the entry for `key`, keeping the others in order.
    pub fn remove(&mut self, key: &Value) -> Option<Value> {
        let Contents { entries, bulk, disorder, .. } = self.make_plain();
        let (at, len) = (entries.get_index_of(key)?, entries.len());
        let (key, value) = if disorder.is_none() && len - at <= MOST_SHIFTED {
            entries.shift_remove_index(at)?
        } else {
            let in_order = || Disorder {
                ranks: (0..len).collect(),
                next_rank: len,
                restored: OnceCell::new(),
            };
            disorder.get_or_insert_with(|| Box::new(in_order())).ranks.swap_remove(at);
            entries.swap_remove_index(at)?
        };
        bulk.remove(&key);
        bulk.remove(&value);
        Some(value)
    }

    /// Passes each key and value through `change`, and gives a plain dictionary of the results.
    pub fn map(mut self, mut change: impl FnMut(&Value, Value) -> Result<Value>) -> Result<Self> {
        self.put_in_order();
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
        if let Some(restored) = contents.disorder.as_mut().and_then(|it| it.restored.take()) {
            (contents.entries, contents.disorder) = (restored, None);
        }
        contents
    }

    /// Makes the entries themselves follow the order of insertion.
    fn put_in_order(&mut self) {
        if let Some(disorder) = &self.0.disorder {
            disorder.restore(&self.0.entries);
            self.make_plain();
        }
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

    #[inline]
    fn deref(&self) -> &Entries {
        match &self.0.disorder {
            None => &self.0.entries,
            Some(disorder) => disorder.restore(&self.0.entries),
        }
    }
}

fn parts(entries: &Entries) -> impl Iterator<Item = &Value> {
    entries.keys().chain(entries.values())
}

fn check_key(key: &Value) -> Result<()> {
    if key.is_data() { Ok(()) } else { Err(key.mismatch("a key or an outcome must be data")) }
}
