//! The flat memory, and the arrays in it.
//!
//! It holds fixed addresses, then the study's constants, then shapes that outlast a trial, then the
//! arena, which each trial starts afresh.
//!
//! Nothing counts references. An object that gets a second owner is marked shared for good, and is
//! copied before it changes. A copy marks what it holds, since that then has two owners as well.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::text::Texts;
use super::{Outcome, Stop};
use crate::compile::word::*;
use crate::value::{Datum, Value};

const SHAPE_ZONE_BYTES: u64 = 1 << 20;

/// A study whose constants take more than this is left to the evaluator, which shares them.
const MOST_CONSTANT_BYTES: u64 = 256 << 20;

/// A growing array starts with room for this many items.
const FIRST_CAPACITY: usize = 8;

#[derive(Default)]
pub struct Heap {
    pub(super) words: Vec<Word>,
    /// While a study is lowered, everything made is a constant, and the memory grows to fit.
    pub(super) holds_only_constants: bool,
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
    /// Counts the work of long walks, so that they can poll.
    pub(super) work: usize,
}

/// A heap of constants, in a form that every thread can start from.
pub struct Image {
    words: Vec<Word>,
    symbols: Vec<Arc<str>>,
    boxed: Vec<Datum>,
    exported: Vec<(Word, Datum)>,
    empty_shape: u64,
}

impl Image {
    pub fn set(&mut self, address: u64, word: Word) {
        self.words[address as usize / 8] = word;
    }
}

#[inline(always)]
pub(super) fn slot(object: Word, offset: i32) -> usize {
    ((object >> 3) as usize).wrapping_add_signed(offset as isize / 8)
}

impl Heap {
    pub fn for_constants() -> Outcome<Self> {
        let mut heap = Self::new(vec![0; FIRST_FREE as usize / 8], Texts::default(), 0);
        heap.holds_only_constants = true;
        heap.set(TOP, FIRST_FREE);
        heap.empty_shape = heap.constant_shape(&[])?;
        Ok(heap)
    }

    fn new(words: Vec<Word>, texts: Texts, empty_shape: u64) -> Self {
        Self { words, texts, empty_shape, ..Self::default() }
    }

    pub fn into_image(mut self) -> Image {
        self.words.truncate(self.get(TOP) as usize / 8);
        Image {
            symbols: self.texts.symbols().cloned().collect(),
            boxed: self.boxed.iter().map(Datum::from).collect(),
            exported: self.exported.iter().map(|(word, value)| (*word, value.into())).collect(),
            empty_shape: self.empty_shape,
            words: self.words,
        }
    }

    /// A heap to run trials in, or none if the system has no room for it.
    pub fn from_image(image: &Image, arena_bytes: u64) -> Option<Self> {
        let constants_end = count(image.words.len());
        let arena = constants_end + SHAPE_ZONE_BYTES;
        let size = (arena + arena_bytes) as usize / 8;
        // Zeroed memory costs nothing until it is used, but asking for it cannot fail gracefully.
        Vec::<Word>::new().try_reserve_exact(size).ok()?;
        let mut words = vec![0; size];
        words[..image.words.len()].copy_from_slice(&image.words);
        let mut heap = Self::new(words, Texts::new(&image.symbols), image.empty_shape);
        heap.boxed = image.boxed.iter().map(Value::from).collect();
        heap.constant_boxes = heap.boxed.len();
        heap.exported = image.exported.iter().map(|(word, datum)| (*word, datum.into())).collect();
        heap.shape_zone = constants_end..arena;
        heap.set(END, arena + arena_bytes);
        Some(heap)
    }

    /// Forgets everything that a trial made.
    #[inline]
    pub fn reset(&mut self) {
        self.set(TOP, self.shape_zone.end);
        self.texts.reset();
        self.forget_totals_from(self.shape_zone.end);
        if self.boxed.len() > self.constant_boxes {
            self.boxed.truncate(self.constant_boxes);
        }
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
        self.words.resize(end as usize / 8, 0);
        Ok(())
    }

    /// An empty array, dictionary or closure with room for `capacity` items.
    #[inline(always)]
    pub fn object(&mut self, tag: Word, shape: u64, capacity: usize) -> Outcome<Word> {
        // Room for none would mean that it is shared.
        let capacity = capacity.max(1);
        let start = self.allocate(capacity.saturating_add(3))?;
        self.words[start as usize / 8..][..3].copy_from_slice(&[shape, count(capacity), 0]);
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
        self.words[slot(object, LENGTH)] as usize / 8
    }

    #[inline(always)]
    pub fn set_len(&mut self, object: Word, len: usize) {
        self.words[slot(object, LENGTH)] = count(len);
    }

    #[inline(always)]
    pub fn capacity(&self, object: Word) -> usize {
        self.words[slot(object, CAPACITY)] as usize / 8
    }

    #[inline(always)]
    pub fn item(&self, object: Word, at: usize) -> Word {
        self.words[slot(object, ITEMS) + at]
    }

    #[inline(always)]
    pub fn set_item(&mut self, object: Word, at: usize, item: Word) {
        self.words[slot(object, ITEMS) + at] = item;
    }

    #[inline(always)]
    pub fn items(&self, object: Word) -> &[Word] {
        &self.words[slot(object, ITEMS)..][..self.len(object)]
    }

    #[inline(always)]
    pub fn items_mut(&mut self, object: Word) -> &mut [Word] {
        let len = self.len(object);
        &mut self.words[slot(object, ITEMS)..][..len]
    }

    pub fn code(&self, closure: Word) -> Code {
        Code(self.words[slot(closure, SHAPE)] as u32)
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
            self.words[slot(word, CAPACITY)] = 0;
        }
        word
    }

    #[inline(always)]
    pub fn shared_item(&mut self, object: Word, at: usize) -> Word {
        self.share(self.item(object, at))
    }

    /// Adds some items of `source` to `target`, which must have room.
    #[inline(always)]
    pub fn extend(&mut self, target: Word, source: Word, positions: Range<usize>) {
        let (len, added) = (self.len(target), positions.len());
        debug_assert!(len + added <= self.capacity(target));
        let (from, to) = (slot(source, ITEMS) + positions.start, slot(target, ITEMS) + len);
        let words = &mut self.words[..];
        words[slot(target, LENGTH)] = count(len + added);
        if added > 4 {
            words.copy_within(from..from + added, to);
            if is_immediate(words[from..][..added].iter().fold(0, |bits, item| bits | item)) {
                return;
            }
        }
        for at in 0..added {
            let item = words[from + at];
            words[to + at] = item;
            if is_collection(item) {
                words[slot(item, CAPACITY)] = 0;
            }
        }
    }

    #[inline]
    pub fn slice(&mut self, array: Word, positions: Range<usize>) -> Outcome<Word> {
        let slice = self.array(positions.len())?;
        self.extend(slice, array, positions);
        Ok(slice)
    }

    /// A copy of an array or a dictionary, with room for `spare` more items. It is no distribution.
    #[inline(always)]
    pub fn copy(&mut self, object: Word, spare: usize) -> Outcome<Word> {
        let len = self.len(object);
        let shape = if object & TAG == DICT { self.shared_shape(object) } else { 0 };
        let copy = self.object(object & TAG, shape, len + spare)?;
        self.extend(copy, object, 0..len);
        Ok(copy)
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

    fn grow(&mut self, object: Word, more: usize) -> Outcome<Word> {
        let len = self.len(object);
        let spare = more + len.max(FIRST_CAPACITY);
        if self.capacity(object) == 0 {
            return self.copy(object, spare);
        }
        // Its items move, so they keep their one owner.
        let shape = if object & TAG == DICT { self.shape(object) } else { 0 };
        let moved = self.object(object & TAG, shape, len + spare)?;
        let from = slot(object, LENGTH);
        self.words.copy_within(from..=from + len, slot(moved, LENGTH));
        Ok(moved)
    }

    /// Cuts an array that has one owner down to `positions`. Its header moves, and no item does.
    pub fn narrow(&mut self, array: Word, positions: Range<usize>) -> Word {
        let narrowed = array + count(positions.start);
        self.words[slot(narrowed, CAPACITY)] = count(self.capacity(array) - positions.start);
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
