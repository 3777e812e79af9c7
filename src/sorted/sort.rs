//! One stable sort for all types, which reaches the items through their positions.

use std::cmp::Ordering;

/// Up to this length, sorting by insertion is quickest, and allocates nothing.
const SHORT: usize = 12;

/// The stable sorts of a slice, at the price of an indirect call for each comparison.
pub trait CompactSort<T> {
    fn sort_compact_by(&mut self, order: impl FnMut(&T, &T) -> Ordering);

    fn sort_compact_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.sort_compact_by(|a, b| key(a).cmp(&key(b)));
    }

    fn sort_compact(&mut self)
    where
        T: Ord,
    {
        self.sort_compact_by(T::cmp);
    }
}

impl<T> CompactSort<T> for [T] {
    fn sort_compact_by(&mut self, order: impl FnMut(&T, &T) -> Ordering) {
        sort(self.len(), &mut (self, order));
    }
}

trait Items {
    fn compare(&mut self, a: usize, b: usize) -> Ordering;
    fn swap(&mut self, a: usize, b: usize);
}

impl<T, F: FnMut(&T, &T) -> Ordering> Items for (&mut [T], F) {
    fn compare(&mut self, a: usize, b: usize) -> Ordering {
        self.1(&self.0[a], &self.0[b])
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.0.swap(a, b);
    }
}

#[inline(never)]
fn sort(len: usize, items: &mut dyn Items) {
    if len <= SHORT {
        for mut at in 1..len {
            while at > 0 && items.compare(at, at - 1).is_lt() {
                items.swap(at, at - 1);
                at -= 1;
            }
        }
        return;
    }
    let mut sources: Vec<usize> = (0..len).collect();
    sources.sort_by(|a, b| items.compare(*a, *b));
    // Goes round each cycle of the permutation. A position that is done becomes its own source.
    for start in 0..len {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start {
                break;
            }
            items.swap(at, source);
            at = source;
        }
    }
}
