//! The views of a game, in the order of a strategy's rows.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use crate::builtins::decisions::RESERVED_COLUMNS;
use crate::diagnostic::{Result, Span};
use crate::guard;
use crate::sorted::CompactSort;
use crate::value::Value;

/// A longer array is compared whole.
const MOST_COLUMNS: usize = 16;

/// All that a player knows at a decision.
#[derive(Default)]
pub struct View {
    pub player: Value,
    pub view: Value,
    pub options: Value,
    /// Where it was first met.
    pub span: Span,
}

pub struct Sorted {
    /// All different.
    pub views: Vec<View>,
    /// Where each view that was given has gone. Those that are equal go to one place.
    pub numbers: Vec<u32>,
    /// The keys of the views, if they can be columns.
    pub entries: Option<Vec<Value>>,
}

/// A column has few different values, so each is ranked once, and the views are sorted by one number.
pub fn sort(mut met: Vec<View>) -> Result<Sorted> {
    let entries = shared_entries(&met);
    let mut keys = Keys { keys: vec![0; met.len()], bound: 1 };
    keys.refine(met.iter().map(|it| &it.player))?;
    let length = |it: &View| if let Value::Array(items) = &it.view { items.len() } else { 0 };
    let width = met.first().map_or(0, length);
    if let Some(names) = &entries {
        for (at, name) in names.iter().enumerate() {
            keys.refine(met.iter().map(|it| entry(&it.view, at, name)))?;
        }
    } else if (1..=MOST_COLUMNS).contains(&width) && met.iter().all(|it| length(it) == width) {
        for at in 0..width {
            keys.refine(met.iter().map(|it| match &it.view {
                Value::Array(items) => &items[at],
                other => other,
            }))?;
        }
    } else {
        keys.refine(met.iter().map(|it| &it.view))?;
    }
    keys.refine(met.iter().map(|it| &it.options))?;
    keys.close_up();

    let mut views: Vec<View> = (0..keys.bound).map(|_| View::default()).collect();
    for (view, number) in met.drain(..).zip(&keys.keys).rev() {
        views[*number as usize] = view;
    }
    Ok(Sorted { views, numbers: keys.keys.into_iter().map(|it| it as u32).collect(), entries })
}

/// The entry of a view under one of the shared `name`s, which is most likely its `at`th.
pub fn entry<'a>(view: &'a Value, at: usize, name: &Value) -> &'a Value {
    let Value::Dict(entries) = view else { return view };
    match entries.get_index(at) {
        Some((key, value)) if key == name => value,
        _ => entries.get(name).unwrap_or(view),
    }
}

fn shared_entries(views: &[View]) -> Option<Vec<Value>> {
    let Value::Dict(first) = &views.first()?.view else { return None };
    let is_name = |key: &Value| key.as_str().is_some_and(|name| !RESERVED_COLUMNS.contains(&name));
    let is_alike = |other: &View| {
        matches!(&other.view, Value::Dict(other) if other.len() == first.len()
            && (other.keys().eq(first.keys()) || other.keys().all(|key| first.contains_key(key))))
    };
    (first.keys().all(is_name) && views.iter().all(is_alike))
        .then(|| first.keys().cloned().collect())
}

/// Numbers that sort as the columns so far do.
struct Keys {
    keys: Vec<u64>,
    /// Above them all.
    bound: u64,
}

impl Keys {
    fn refine<'a>(&mut self, column: impl Iterator<Item = &'a Value>) -> Result<()> {
        let mut different = IndexSet::<&Value, FixedState>::default();
        let (mut places, mut last) = (Vec::with_capacity(self.keys.len()), None);
        for (step, value) in column.enumerate() {
            guard::poll_every(step)?;
            let place = match last {
                Some((before, place)) if before == value => place,
                _ => different.insert_full(value).0,
            };
            last = Some((value, place));
            places.push(place as u32);
        }
        self.refine_by_rank(&different, &places);
        Ok(())
    }

    fn refine_by_rank(&mut self, different: &IndexSet<&Value, FixedState>, places: &[u32]) {
        let mut order: Vec<usize> = (0..different.len()).collect();
        order.sort_compact_by(|a, b| different[*a].cmp(different[*b]));
        let mut ranks = vec![0; order.len()];
        order.into_iter().zip(0..).for_each(|(place, rank)| ranks[place] = rank);
        let count = ranks.len() as u64;
        if self.bound.checked_mul(count).is_none() {
            self.close_up();
        }
        self.bound *= count;
        for (key, place) in self.keys.iter_mut().zip(places) {
            *key = *key * count + ranks[*place as usize];
        }
    }

    /// Numbers the keys from 0, with no gaps.
    fn close_up(&mut self) {
        let mut order: Vec<(u64, u32)> = self.keys.iter().copied().zip(0..).collect();
        order.sort_unstable_by_key(|(key, _)| *key);
        self.bound = 0;
        for alike in order.chunk_by(|a, b| a.0 == b.0) {
            alike.iter().for_each(|(_, at)| self.keys[*at as usize] = self.bound);
            self.bound += 1;
        }
    }
}
