//! Dictionaries: an array of values, and a *shape* that holds the keys in the same order.
//!
//! Records share their shapes, which are constants. Adding a key to such a shape leads to another
//! that is remembered across trials, as hidden classes are in JavaScript engines. After a few such
//! steps a dictionary gets a shape of its own, which is a plain hash table that grows in place.

use super::heap::Heap;
use super::{Outcome, Stop};
use crate::compile::word::*;
use crate::value::Weights;

const REMEMBERED_STEPS: u64 = 5;
const FEWEST_ENTRIES: usize = 16;

/// A constant shape's table grows up to this size to keep its keys from colliding.
const MOST_PERFECT_ENTRIES: usize = 256;

impl Heap {
    #[inline(always)]
    pub fn shape(&self, dict: Word) -> u64 {
        self.words[self.base.slot(dict, SHAPE)] & !TAG
    }

    /// The shape of `dict`, for another dictionary to have as well.
    #[inline(always)]
    pub fn shared_shape(&mut self, dict: Word) -> u64 {
        let shape = self.shape(dict);
        let state = &mut self.words[self.base.slot(shape, SHAPE_STATE)];
        *state = (*state).max(SHARED_SHAPE);
        shape
    }

    #[inline(always)]
    pub fn keys(&self, dict: Word) -> Word {
        self.words[self.base.slot(self.shape(dict), SHAPE_KEYS)]
    }

    #[inline]
    pub fn weights(&self, word: Word) -> Option<Weights> {
        match word & TAG {
            DICT if let mark @ 1.. = self.words[self.base.slot(word, SHAPE)] & TAG => {
                Some(if mark == 1 { Weights::Counts } else { Weights::Shares })
            }
            _ => None,
        }
    }

    #[inline]
    pub fn is_plain_dict(&self, word: Word) -> bool {
        word & TAG == DICT && self.weights(word).is_none()
    }

    /// A distribution is always shared, so that any change goes to a plain copy.
    pub fn make_distribution(&mut self, dict: Word, weights: Weights) -> Word {
        self.words[self.base.slot(dict, SHAPE)] |= if weights == Weights::Counts { 1 } else { 2 };
        self.share(dict)
    }

    pub fn dict(&mut self, capacity: usize) -> Outcome<Word> {
        self.object(DICT, self.empty_shape, capacity)
    }

    /// `word` as a key: a text is interned, and a collection is shared.
    #[inline(always)]
    pub fn key(&mut self, word: Word) -> Outcome<Word> {
        if word & HANDLE_TAG == TEXT { self.texts.intern(word) } else { Ok(self.share(word)) }
    }

    #[inline(always)]
    fn hash(&mut self, key: Word) -> Outcome<u64> {
        if is_immediate(key) { Ok(key >> 3) } else { self.deep_hash(key, 0) }
    }

    fn deep_hash(&mut self, word: Word, depth: u32) -> Outcome<u64> {
        let mix =
            |hash: u64, more: u64| (hash ^ more).wrapping_mul(HASH_MULTIPLIER).rotate_left(29);
        if !is_collection(word) {
            // Code is no key, and a boxed number may equal one that is held otherwise.
            let key = self.key(word)?;
            return if is_immediate(key) { Ok(mix(0, key)) } else { Err(Stop::Failed) };
        }
        self.step(depth)?;
        let mut hash = 1;
        for at in 0..self.len(word) {
            let item = self.deep_hash(self.item(word, at), depth + 1)?;
            hash = match word & TAG {
                ARRAY => mix(hash, item),
                _ => hash.wrapping_add(mix(self.hash(self.item(self.keys(word), at))?, item)),
            };
        }
        Ok(hash)
    }

    #[inline(always)]
    fn entry_count(&self, shape: u64) -> usize {
        self.words[self.base.slot(shape, SHAPE_MASK)] as usize / 16 + 1
    }

    /// The position of `key`, or else the free entry where it would go. The first probe is the one
    /// that compiled code makes, by the key's low bits; the stride comes from all of them.
    #[inline(always)]
    fn probe(&mut self, shape: u64, key: Word) -> Outcome<Result<usize, usize>> {
        let (hash, mask) = (self.hash(key)?, self.entry_count(shape) - 1);
        let mut at = hash as usize & mask;
        loop {
            let entry = self.base.slot(shape, SHAPE_ENTRIES) + 2 * at;
            let (found, offset) = (self.words[entry], self.words[entry + 1]);
            if offset == 0 {
                return Ok(Err(entry));
            }
            if found == key || !is_immediate(key) && self.equal(found, key)? {
                return Ok(Ok((offset - ITEMS as u64) as usize / 8));
            }
            at = (at + (hash.wrapping_mul(HASH_MULTIPLIER) >> 33 | 1) as usize) & mask;
        }
    }

    #[inline(always)]
    fn enter(&mut self, shape: u64, key: Word, position: usize) -> Outcome<()> {
        if let Err(free) = self.probe(shape, key)? {
            self.words[free..][..2].copy_from_slice(&[key, ITEMS as u64 + count(position)]);
        }
        Ok(())
    }

    /// Brings the keys in the table up to date, after those in the array of keys have moved.
    pub(super) fn refresh_entries(&mut self, shape: u64, moved_keys: &[Word]) {
        let size = 2 * self.entry_count(shape);
        for entry in self.words[self.base.slot(shape, SHAPE_ENTRIES)..][..size].chunks_mut(2) {
            if let Some(offset) = entry[1].checked_sub(ITEMS as u64) {
                entry[0] = moved_keys[offset as usize / 8];
            }
        }
    }

    #[inline]
    pub fn find(&mut self, dict: Word, key: Word) -> Outcome<Option<usize>> {
        let key = if key & HANDLE_TAG == TEXT { self.texts.intern(key)? } else { key };
        Ok(self.probe(self.shape(dict), key)?.ok())
    }

    /// Whether one probe finds each key of a small shape.
    pub fn has_no_collisions(&self, shape: u64) -> bool {
        let keys = self.items(self.words[self.base.slot(shape, SHAPE_KEYS)]);
        let entry = |key: &Word| {
            self.base.slot(shape, SHAPE_ENTRIES)
                + 2 * ((key >> 3) as usize % self.entry_count(shape))
        };
        keys.len() <= MOST_PERFECT_ENTRIES && keys.iter().all(|key| self.words[entry(key)] == *key)
    }

    pub(super) fn shape_size(&self, shape: u64) -> usize {
        3 + 2 * self.entry_count(shape)
    }

    fn new_shape(&mut self, keys: Word, entries: usize, state: u64) -> Outcome<u64> {
        let shape = self.allocate(3 + 2 * entries)?;
        let words = &mut self.words[self.base.slot(shape, 0)..][..3 + 2 * entries];
        words[3..].as_chunks_mut().0.fill([UNSET, 0]);
        words[..3].copy_from_slice(&[keys, (entries as u64 - 1) * 16, state]);
        (0..self.len(keys)).try_for_each(|at| self.enter(shape, self.item(keys, at), at))?;
        Ok(shape)
    }

    /// The shape with these different keys, made once for all the constants and literals.
    pub fn constant_shape(&mut self, keys: &[Word]) -> Outcome<u64> {
        if let Some(shape) = self.constant_shapes.get(keys) {
            return Ok(*shape);
        }
        let collide = |entries: usize| {
            let mut is_taken = vec![false; entries];
            keys.iter()
                .any(|key| std::mem::replace(&mut is_taken[(key >> 3) as usize % entries], true))
        };
        let mut entries = entries_for(keys.len());
        while entries < MOST_PERFECT_ENTRIES && collide(entries) {
            entries *= 2;
        }
        let array = self.array_of(keys)?;
        self.share(array);
        let shape = self.new_shape(array, entries, LASTING_SHAPE + REMEMBERED_STEPS)?;
        Ok(*self.constant_shapes.entry(keys.to_vec()).or_insert(shape))
    }

    /// Stores an owned `value` in an owned `dict`, and gives the dictionary, which may have moved.
    #[inline]
    pub fn insert(&mut self, dict: Word, key: Word, value: Word) -> Outcome<Word> {
        let key = self.key(key)?;
        match self.probe(self.shape(dict), key)? {
            Ok(position) => {
                let dict = self.unique(dict)?;
                self.set_item(dict, position, value);
                Ok(dict)
            }
            Err(_) => self.add(dict, key, value),
        }
    }

    /// As `insert`, for what is a key already, and is not in `dict`.
    pub fn add(&mut self, dict: Word, key: Word, value: Word) -> Outcome<Word> {
        let is_shared = self.capacity(dict) == 0;
        let dict = if is_shared { self.copy(dict, 3)? } else { self.reserve(dict, 1)? };
        let shape = self.shape(dict);
        let state = self.words[self.base.slot(shape, SHAPE_STATE)];
        self.words[self.base.slot(dict, SHAPE)] = match state {
            OWNED_SHAPE => self.extend_shape(shape, key)?,
            _ if state > LASTING_SHAPE
                && let Some(next) = self.next_shape(shape, key) =>
            {
                next
            }
            _ => self.derive_shape(shape, key, state)?,
        };
        self.push(dict, value);
        Ok(dict)
    }

    /// The remembered shape that `key` leads to. Most are in a small table in front of the others.
    #[inline(always)]
    fn next_shape(&mut self, shape: u64, key: Word) -> Option<u64> {
        let hash = shape.wrapping_mul(TRANSITION_STRIDE).wrapping_add(key) & TRANSITION_MASK;
        let entry = (TRANSITIONS + hash * TRANSITION_WORDS) as usize / 8;
        if self.words[entry..][..2] != [shape, key] {
            let next = *self.transitions.get(&(shape, key))?;
            self.words[entry..][..3].copy_from_slice(&[shape, key, next]);
        }
        Some(self.words[entry + 2])
    }

    fn extend_shape(&mut self, shape: u64, key: Word) -> Outcome<u64> {
        let keys = self.reserve(self.words[self.base.slot(shape, SHAPE_KEYS)], 1)?;
        self.words[self.base.slot(shape, SHAPE_KEYS)] = keys;
        let len = self.len(keys);
        self.push(keys, key);
        if 2 * len >= self.entry_count(shape) {
            return self.new_shape(keys, entries_for(len + 1), OWNED_SHAPE);
        }
        self.enter(shape, key, len).map(|()| shape)
    }

    #[inline(never)]
    fn derive_shape(&mut self, shape: u64, key: Word, state: u64) -> Outcome<u64> {
        let old_keys = self.words[self.base.slot(shape, SHAPE_KEYS)];
        let len = self.len(old_keys) + 1;
        let room = self.shape_zone.end - self.shape_zone.start;
        let lasts = state > LASTING_SHAPE && is_immediate(key) && count(10 * len + 64) < room;
        if !lasts {
            let keys = self.copy(old_keys, len + 24)?;
            self.push(keys, key);
            return self.new_shape(keys, entries_for(2 * len + 8), OWNED_SHAPE);
        }
        let top = self.get(TOP);
        self.set(TOP, self.shape_zone.start);
        let keys = self.copy(old_keys, 1)?;
        self.push(keys, key);
        self.share(keys);
        let next = self.new_shape(keys, entries_for(len), state - 1)?;
        self.shape_zone.start = self.get(TOP);
        self.set(TOP, top);
        self.transitions.insert((shape, key), next);
        Ok(next)
    }

    /// The entries of `dict` at `positions`, which are all different.
    pub fn entries_at(
        &mut self,
        dict: Word,
        positions: impl Iterator<Item = usize>,
    ) -> Outcome<Word> {
        let (keys, mut kept) = (self.keys(dict), self.dict(self.len(dict))?);
        for at in positions {
            let (key, value) = (self.shared_item(keys, at), self.shared_item(dict, at));
            kept = self.add(kept, key, value)?;
        }
        Ok(kept)
    }
}

/// A table is at most half full.
fn entries_for(keys: usize) -> usize {
    (2 * keys).next_power_of_two().max(FEWEST_ENTRIES)
}
