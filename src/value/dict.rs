//! Dictionaries, which keep the order of insertion. They read as an `IndexMap`.

use std::cell::OnceCell;
use std::hash::Hash;
use std::rc::Rc;

use indexmap::{Equivalent, IndexMap};

use super::bulk::Bulk;
use super::journal::Journal;
use super::order::TextKey;
use super::{Distribution, Value};
use crate::diagnostic::Result;
use crate::guard;

pub type Entries = IndexMap<Value, Value, foldhash::fast::FixedState>;

#[derive(Clone)]
pub struct Dict(Rc<Contents>);

struct Contents {
    entries: Entries,
    distribution: Option<Distribution>,
    /// How many of the first entries are settings.
    settings: u32,
    bulk: Bulk,
    disorder: Option<Box<Disorder>>,
    journal: Option<Box<Journal<Contents>>>,
    totals: OnceCell<Box<RunningTotals>>,
}

impl Contents {
    fn new(entries: Entries, distribution: Option<Distribution>, bulk: Bulk) -> Self {
        Self {
            entries,
            distribution,
            settings: 0,
            bulk,
            disorder: None,
            journal: None,
            totals: OnceCell::new(),
        }
    }
}

impl Clone for Contents {
    fn clone(&self) -> Self {
        let copy = Self::new(self.entries.clone(), self.distribution.clone(), self.bulk);
        Self { settings: self.settings, disorder: self.disorder.clone(), ..copy }
    }
}

/// The values of a dictionary as weights, added up so that a draw is a binary search.
pub struct RunningTotals {
    pub totals: Vec<f64>,
    /// The last position with a weight above 0, which may be too small to move the total.
    pub last_possible: usize,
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
        Self(Rc::new(Contents::new(entries, distribution, bulk)))
    }

    /// `None` for a plain dictionary.
    pub fn distribution(&self) -> Option<&Distribution> {
        self.0.distribution.as_ref()
    }

    /// Marks it as a row whose first `count` entries say what was tried, as a sweep's settings do.
    /// Functions of numbers leave those alone, and charts put them on the axes.
    pub fn with_settings(mut self, count: usize) -> Self {
        if count != self.settings() {
            let count = count.min(self.len());
            Rc::make_mut(&mut self.0).settings = count as u32;
        }
        self
    }

    pub fn settings(&self) -> usize {
        self.0.settings as usize
    }

    pub fn is_setting(&self, key: &Value) -> bool {
        self.settings() > 0 && self.get_index_of(key).is_some_and(|at| at < self.settings())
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

    /// The running totals of its values, which are kept until it changes. `check` is asked first
    /// whether they are weights.
    pub fn running_totals(&self, check: impl FnOnce() -> Result<()>) -> Result<&RunningTotals> {
        if self.0.totals.get().is_none() {
            check()?;
        }
        Ok(self.0.totals.get_or_init(|| {
            let (mut totals, mut total, mut last_possible) =
                (Vec::with_capacity(self.len()), 0.0, 0);
            for share in self.values().map(|weight| weight.to_f64().unwrap_or_default()) {
                if share > 0.0 {
                    (total, last_possible) = (total + share, totals.len());
                }
                totals.push(total);
            }
            Box::new(RunningTotals { totals, last_possible })
        }))
    }

    /// Undoes its changes, if it is a copy of `original` that has kept a journal of them.
    pub(super) fn revert_to(&mut self, original: &Self) -> bool {
        let Some(Contents { entries, distribution, bulk, journal: Some(journal), totals, .. }) =
            Rc::get_mut(&mut self.0)
        else {
            return false;
        };
        if !journal.is_from(&original.0) {
            return false;
        }
        entries.truncate(original.len());
        for at in journal.positions.drain(..).filter(|at| *at < original.len()) {
            entries[at].revert_to(&original.0.entries[at]);
        }
        (*distribution, *bulk) = (original.0.distribution.clone(), original.bulk());
        totals.take();
        true
    }

    /// The entries, moved out if there is one owner.
    pub fn into_entries(mut self) -> Entries {
        self.put_in_order();
        Rc::unwrap_or_clone(self.0).entries
    }

    /// Stores `value` under `key`, and gives what was there.
    pub fn insert(&mut self, key: Value, value: Value) -> Result<Option<Value>> {
        check_key(&key)?;
        if Rc::strong_count(&self.0) > 1 && self.0.disorder.is_none() {
            let journal = Journal::start(&self.0, self.0.bulk.items());
            self.0 = Rc::new(Contents { journal, ..Contents::clone(&self.0) });
        }
        let Contents { entries, bulk, disorder, journal, .. } = self.make_plain();
        bulk.add(&value);
        let old = match entries.entry(key) {
            indexmap::map::Entry::Occupied(mut entry) => {
                Journal::note(journal, entry.index());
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
        let Contents { entries, settings, bulk, disorder, journal, .. } = self.make_plain();
        *journal = None;
        let (at, len) = (entries.get_index_of(key)?, entries.len());
        // Settings stay at the front, so they are never moved into a gap.
        let is_setting = at < *settings as usize;
        *settings -= u32::from(is_setting);
        let (key, value) = if is_setting || (disorder.is_none() && len - at <= MOST_SHIFTED) {
            if let Some(disorder) = disorder {
                disorder.ranks.remove(at);
            }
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
    pub fn map(self, mut change: impl FnMut(&Value, Value) -> Result<Value>) -> Result<Self> {
        self.map_dyn(&mut change)
    }

    fn map_dyn(mut self, change: &mut dyn FnMut(&Value, Value) -> Result<Value>) -> Result<Self> {
        self.put_in_order();
        let Contents { entries, bulk, journal, .. } = self.make_plain();
        *journal = None;
        for (position, (key, value)) in entries.iter_mut().enumerate() {
            guard::poll_every(position)?;
            *value = change(key, value.take())?;
        }
        *bulk = Bulk::of(parts(entries));
        bulk.check(parts(entries))?;
        Ok(self)
    }

    /// As [`Self::map`], for all but the settings.
    pub fn map_results(
        self,
        mut change: impl FnMut(&Value, Value) -> Result<Value>,
    ) -> Result<Self> {
        let mut settings = 0..self.settings();
        self.map(
            |key, value| if settings.next().is_some() { Ok(value) } else { change(key, value) },
        )
    }

    /// A changed distribution is no longer sorted or whole, so it becomes a plain dictionary.
    fn make_plain(&mut self) -> &mut Contents {
        let contents = Rc::make_mut(&mut self.0);
        contents.distribution = None;
        contents.totals.take();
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
