//! The flat memory, and the arrays in it.
//!
//! It holds fixed addresses, then the study's constants, then shapes that outlast a trial, then the
//! arena, which each trial starts afresh.
//!
//! Nothing counts references. An object that gets a second owner is marked shared for good, and is
//! copied before it changes. A copy marks what it holds, since that then has two owners as well.

use std::ops::Range;

use foldhash::HashMap;

use super::text::Texts;
use super::{Outcome, Stop};
use crate::compile::word::*;
use crate::value::Value;

/// A study whose constants take more than this is left to the evaluator, which shares them.
const MOST_CONSTANT_BYTES: u64 = 256 << 20;

#[derive(Default)]
pub struct Heap {
    pub(super) words: Vec<Word>,
    pub(super) base: Base,
    /// While a study is lowered, everything made is a constant, and the memory grows to fit.
    pub(super) holds_only_constants: bool,
    pub(super) constant_objects: Vec<Word>,
    pub texts: Texts,
    pub(super) boxed: Vec<Value>,
    pub(super) constant_boxes: usize,
    /// The shape of each list of keys among the constants.
    pub(super) constant_shapes: HashMap<Vec<Word>, u64>,
    pub(super) empty_shape: u64,
    /// The shape that a lasting shape becomes when it gains a key.
    pub(super) transitions: HashMap<(u64, Word), u64>,
    pub(super) shape_zone: Range<u64>,
    /// Constants as the evaluator holds them, once it has needed them.
    pub(super) exported: HashMap<Word, Value>,
    /// Spare room for the running totals of weights.
    pub(super) totals: Vec<f64>,
    /// Those of large dictionaries.
    pub(super) kept_totals: HashMap<Word, Vec<f64>>,
    pub(super) selections: super::selections::Selections,
    /// The lasting shape that was last compared, and the positions of its keys in their order.
    pub(super) key_order: (u64, Vec<usize>),
    /// Counts the work of long walks, so that they can poll.
    pub(super) work: usize,
}

/// The address of the first word. It is zero while a study is lowered, when the memory still moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Base(pub u64);

impl Base {
    /// The position among the words of a part of an object or a shape.
    #[inline(always)]
    pub fn slot(self, object: Word, offset: i32) -> usize {
        ((object.wrapping_sub(self.0) >> 3) as usize).wrapping_add_signed(offset as isize / 8)
    }
}

impl Heap {
    pub fn for_constants() -> Outcome<Self> {
        let words = vec![0; FIRST_FREE as usize / 8];
        let mut heap = Self { words, holds_only_constants: true, ..Self::default() };
        heap.set(TOP, FIRST_FREE);
        heap.empty_shape = heap.constant_shape(&[])?;
        Ok(heap)
    }

    /// Forgets what helpers made in a trial, beside the arena.
    pub fn forget(&mut self) {
        self.texts.reset();
        self.forget_totals_from(self.shape_zone.end);
        if self.boxed.len() > self.constant_boxes {
            self.boxed.truncate(self.constant_boxes);
        }
    }

    /// Empties the arena. A new trial also has a `counter` to seed its stream from.
    #[inline(always)]
    pub fn restart(&mut self, counter: Option<u64>) {
        let fixed = &mut self.words[..ARGUMENTS as usize / 8];
        fixed[TOP as usize / 8] = self.shape_zone.end;
        fixed[IS_FIRST_ATTEMPT as usize / 8] = counter.is_some().into();
        fixed[COUNTER as usize / 8] = counter.unwrap_or(0);
    }

    /// For when the addresses from `first` on are about to mean something else.
    #[inline]
    pub(super) fn forget_totals_from(&mut self, first: u64) {
        if !self.kept_totals.is_empty() {
            self.kept_totals.retain(|dict, _| *dict < first);
        }
    }

    pub fn as_mut_ptr(&mut self) -> *mut Word {
        self.words.as_mut_ptr()
    }

    /// The word so many bytes into the memory.
    #[inline(always)]
    pub fn get(&self, address: u64) -> Word {
        self.words[address as usize / 8]
    }

    #[inline(always)]
    pub fn set(&mut self, address: u64, word: Word) {
        self.words[address as usize / 8] = word;
    }

    /// Takes `size` words from the arena, and gives their address.
    #[inline(always)]
    pub fn allocate(&mut self, size: usize) -> Outcome<u64> {
        let start = self.get(TOP);
        let end = start.saturating_add((size as u64).saturating_mul(8));
        if end > self.get(END) {
            self.extend_to(end)?;
        }
        self.set(TOP, end);
        Ok(start)
    }

    #[cold]
    fn extend_to(&mut self, end: u64) -> Outcome<()> {
        if !self.holds_only_constants || end > MOST_CONSTANT_BYTES {
            return Err(Stop::Full);
        }
        self.words.resize((end + SLACK_BYTES) as usize / 8, 0);
        Ok(())
    }

    /// An empty array, dictionary or closure with room for `capacity` items.
    #[inline(always)]
    pub fn object(&mut self, tag: Word, shape: u64, capacity: usize) -> Outcome<Word> {
        // Room for none would mean that it is shared.
        let capacity = capacity.max(1);
        let start = self.allocate(capacity.saturating_add(3))?;
        self.words[self.base.slot(start, 0)..][..3].copy_from_slice(&[shape, count(capacity), 0]);
        Ok(start + 8 + tag)
    }

    #[inline(always)]
    pub fn array(&mut self, capacity: usize) -> Outcome<Word> {
        self.object(ARRAY, 0, capacity)
    }

    pub fn array_of(&mut self, items: &[Word]) -> Outcome<Word> {
        let array = self.array(items.len())?;
        items.iter().for_each(|item| self.push(array, *item));
        Ok(array)
    }

    #[inline(always)]
    pub fn len(&self, object: Word) -> usize {
        self.words[self.base.slot(object, LENGTH)] as usize / 8
    }

    #[inline(always)]
    pub fn set_len(&mut self, object: Word, len: usize) {
        self.words[self.base.slot(object, LENGTH)] = count(len);
    }

    #[inline(always)]
    pub fn capacity(&self, object: Word) -> usize {
        self.words[self.base.slot(object, CAPACITY)] as usize / 8
    }

    #[inline(always)]
    pub fn item(&self, object: Word, at: usize) -> Word {
        self.words[self.base.slot(object, ITEMS) + at]
    }

    #[inline(always)]
    pub fn set_item(&mut self, object: Word, at: usize, item: Word) {
        self.words[self.base.slot(object, ITEMS) + at] = item;
    }

    #[inline(always)]
    pub fn items(&self, object: Word) -> &[Word] {
        &self.words[self.base.slot(object, ITEMS)..][..self.len(object)]
    }

    #[inline(always)]
    pub fn items_mut(&mut self, object: Word) -> &mut [Word] {
        let len = self.len(object);
        &mut self.words[self.base.slot(object, ITEMS)..][..len]
    }

    pub fn code(&self, closure: Word) -> Code {
        Code((self.words[self.base.slot(closure, SHAPE)] >> 3) as u32)
    }

    /// Adds an item that has no other owner or is marked shared. There must be room.
    #[inline(always)]
    pub fn push(&mut self, object: Word, item: Word) {
        let len = self.len(object);
        debug_assert!(len < self.capacity(object));
        self.set_item(object, len, item);
        self.set_len(object, len + 1);
    }

    /// Marks `word` as having more than one owner.
    #[inline(always)]
    pub fn share(&mut self, word: Word) -> Word {
        if is_collection(word) {
            self.words[self.base.slot(word, CAPACITY)] = 0;
        }
        word
    }

    #[inline(always)]
    pub fn shared_item(&mut self, object: Word, at: usize) -> Word {
        self.share(self.item(object, at))
    }

    /// Copies `count` words to a lower place or one apart, and overwrites up to a chunk more.
    #[inline(always)]
    fn copy_chunks(&mut self, from: usize, to: usize, count: usize) {
        let (words, mut done) = (&mut self.words[..], 0);
        loop {
            let chunk: [Word; CHUNK] = words[from + done..][..CHUNK].try_into().unwrap_or_default();
            words[to + done..][..CHUNK].copy_from_slice(&chunk);
            done += CHUNK;
            if done >= count {
                return;
            }
        }
    }

    /// As `copy_chunks`, and puts back what lies after them.
    #[inline(always)]
    pub(super) fn copy_words(&mut self, from: usize, to: usize, count: usize) {
        let after: [Word; CHUNK] = self.words[to + count..][..CHUNK].try_into().unwrap_or_default();
        self.copy_chunks(from, to, count);
        self.words[to + count..][..CHUNK].copy_from_slice(&after);
    }

    /// Marks the collections among `count` words.
    #[inline(always)]
    fn share_words(&mut self, first: usize, count: usize) {
        let words = &mut self.words[..];
        for at in first..first + count {
            let item = words[at];
            words[if is_collection(item) {
                self.base.slot(item, CAPACITY)
            } else {
                SINK as usize / 8
            }] = 0;
        }
    }

    /// Adds some items of `source` to `target`, which must have room.
    pub fn extend(&mut self, target: Word, source: Word, positions: Range<usize>) {
        let (len, added) = (self.len(target), positions.len());
        debug_assert!(len + added <= self.capacity(target));
        let from = self.base.slot(source, ITEMS) + positions.start;
        self.copy_words(from, self.base.slot(target, ITEMS) + len, added);
        self.set_len(target, len + added);
        self.share_words(from, added);
    }

    /// A new object with `len` words from the position `from` on, and room for `spare` more.
    #[inline(always)]
    fn filled(
        &mut self,
        tag: Word,
        shape: u64,
        from: usize,
        len: usize,
        spare: usize,
    ) -> Outcome<Word> {
        let capacity = len.saturating_add(spare).max(1);
        let start = self.allocate(capacity.saturating_add(3))?;
        let header = [shape, count(capacity), count(len)];
        self.words[self.base.slot(start, 0)..][..3].copy_from_slice(&header);
        // Nothing lies after the newest object.
        self.copy_chunks(from, self.base.slot(start, 24), len);
        Ok(start + 8 + tag)
    }

    pub fn slice(&mut self, array: Word, positions: Range<usize>) -> Outcome<Word> {
        let (from, len) = (self.base.slot(array, ITEMS) + positions.start, positions.len());
        self.share_words(from, len);
        self.filled(ARRAY, 0, from, len, 0)
    }

    /// A copy of an array or a dictionary, with room for `spare` more items. It is no distribution.
    pub fn copy(&mut self, object: Word, spare: usize) -> Outcome<Word> {
        let (from, len) = (self.base.slot(object, ITEMS), self.len(object));
        let shape = if object & TAG == DICT { self.shared_shape(object) } else { 0 };
        self.share_words(from, len);
        self.filled(object & TAG, shape, from, len, spare)
    }

    /// `object`, which the caller owns, or a copy if it is shared.
    #[inline(always)]
    pub fn unique(&mut self, object: Word) -> Outcome<Word> {
        if self.capacity(object) > 0 { Ok(object) } else { self.copy(object, 0) }
    }

    /// As `unique`, with room for `more` items.
    #[inline(always)]
    pub fn reserve(&mut self, object: Word, more: usize) -> Outcome<Word> {
        if self.len(object) + more.max(1) <= self.capacity(object) {
            return Ok(object);
        }
        self.grow(object, more)
    }

    /// What takes the place of `object`, with room for `more` items and then some.
    fn grow(&mut self, object: Word, more: usize) -> Outcome<Word> {
        let len = self.len(object);
        if self.capacity(object) == 0 {
            return self.copy(object, more + FIRST_CAPACITY);
        }
        // Its items move, so they keep their one owner.
        let shape = if object & TAG == DICT { self.shape(object) } else { 0 };
        let spare = more + len.max((3 * len).clamp(FIRST_CAPACITY, 128));
        self.filled(object & TAG, shape, self.base.slot(object, ITEMS), len, spare)
    }

    /// Takes an item out of an array that has one owner.
    #[inline(always)]
    pub fn remove(&mut self, array: Word, at: usize) -> Word {
        let (len, place) = (self.len(array), self.base.slot(array, ITEMS) + at);
        if at == 0 && len > CHUNK {
            return self.narrow(array, 1..len);
        }
        self.copy_words(place + 1, place, len - at - 1);
        self.set_len(array, len - 1);
        array
    }

    /// Cuts an array that has one owner down to `positions`. Its header moves, and no item does.
    pub fn narrow(&mut self, array: Word, positions: Range<usize>) -> Word {
        let narrowed = array + count(positions.start);
        self.words[self.base.slot(narrowed, CAPACITY)] =
            count(self.capacity(array) - positions.start);
        self.set_len(narrowed, positions.len());
        narrowed
    }

    /// Counts one step of a walk that is `depth` deep, and fails where the evaluator would.
    #[inline]
    pub(super) fn step(&mut self, depth: u32) -> Outcome<()> {
        self.work += 1;
        if depth >= crate::limits::DATA_NESTING {
            return Err(Stop::Failed);
        }
        Ok(crate::guard::poll_every(self.work)?)
    }
}
