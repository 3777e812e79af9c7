//! Each is held to the standard library's, on seeded random input.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;

/// Of every length up to 60, with many keys that repeat. The second number is the position.
fn samples() -> impl Iterator<Item = Vec<(u8, usize)>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..240).map(move |n| (0..n % 60).map(|at| (random.random_range(0..20), at)).collect())
}

#[test]
fn sorting_is_stable() {
    for mut items in samples() {
        let mut expected = items.clone();
        expected.sort();
        items.sort_compact_by_key(|(key, _)| *key);
        assert_eq!(items, expected);
    }
}

#[test]
fn a_set_acts_as_a_btree_set() {
    for items in samples() {
        let (first, second) = items.split_at(items.len() / 3);
        let keys = |part: &[(u8, usize)]| part.iter().map(|(key, _)| *key).collect::<Vec<_>>();
        let [mut a, b] = [first, second].map(|part| SortedSet::from_iter(keys(part)));
        let [mut x, y] = [first, second].map(|part| BTreeSet::from_iter(keys(part)));
        assert!(a.intersection(&b).eq(x.intersection(&y)) && a.difference(&b).eq(x.difference(&y)));
        assert_eq!((a.is_subset(&b), a.is_disjoint(&b)), (x.is_subset(&y), x.is_disjoint(&y)));
        for (key, at) in second {
            match at % 3 {
                0 => assert_eq!(a.remove(key), x.remove(key)),
                _ => assert_eq!(a.insert(*key), x.insert(*key)),
            }
        }
        assert!(a.into_iter().eq(x));
    }
}

#[test]
fn a_map_acts_as_a_btree_map() {
    for items in samples() {
        let (mut map, mut expected) = (SortedMap::new(), BTreeMap::new());
        for (key, at) in items {
            match at % 4 {
                0 => assert_eq!(map.remove(&key), expected.remove(&key)),
                1 => assert_eq!(map.entry(key).or_insert(at), expected.entry(key).or_insert(at)),
                _ => assert_eq!(map.insert(key, at), expected.insert(key, at)),
            }
        }
        map.retain(|key, _| key % 3 > 0);
        expected.retain(|key, _| key % 3 > 0);
        assert!(map.into_iter().eq(expected));
    }
}
