//! Collecting the garbage of a long loop.
//!
//! What the loop has made and can still reach is copied down to where the arena stood when the loop
//! began. Older objects stay where they are, so the frames of callers need not be searched.

use foldhash::HashMap;

use super::heap::Heap;
use super::{Outcome, Runtime};
use crate::compile::word::*;

/// A loop first collects when it has taken this much, which keeps its objects in the cache.
pub const COLLECTION_BYTES: u64 = 384 << 10;

/// It collects again after this many times the bytes that it had to look at.
const PATIENCE: u64 = 8;

struct Collector<'a> {
    heap: &'a mut Heap,
    mark: u64,
    /// What will lie from `mark` on.
    kept: Vec<Word>,
    /// Where each object or shape that has been seen is going.
    moved: HashMap<u64, u64>,
    words_seen: usize,
}

impl Runtime<'_> {
    /// The roots are the globals, and so many locals at [`ARGUMENTS`], which are updated. It gives
    /// the top of the arena at which to collect next.
    pub(super) fn collect(&mut self, mark: u64, locals: usize) -> Outcome<Word> {
        let (kept, moved) = (Vec::new(), HashMap::default());
        let mut collector = Collector { heap: &mut self.heap, mark, kept, moved, words_seen: 0 };
        let globals = self.tables.globals.iter().map(|(_, address)| *address);
        for root in (0..locals).map(|at| ARGUMENTS + count(at)).chain(globals) {
            let word = collector.object(collector.heap.get(root), 0)?;
            collector.heap.set(root, word);
        }
        let Collector { kept, words_seen, .. } = collector;
        self.heap.set(TOP, mark);
        self.heap.forget_totals_from(mark);
        self.heap.allocate(kept.len())?;
        self.heap.words[self.heap.base.slot(mark, 0)..][..kept.len()].copy_from_slice(&kept);
        let pause = COLLECTION_BYTES.max(PATIENCE * count(words_seen));
        Ok(self.heap.get(TOP) + pause)
    }
}

impl Collector<'_> {
    fn object(&mut self, word: Word, depth: u32) -> Outcome<Word> {
        if is_immediate(word) || word & TAG == TEXT || word < self.heap.shape_zone.end {
            return Ok(word);
        }
        if let Some(known) = self.moved.get(&word) {
            return Ok(*known);
        }
        self.heap.step(depth)?;
        let len = self.heap.len(word);
        self.words_seen += len + 16;
        // The parts are updated where they lie, and then the whole is copied.
        for at in 0..len {
            let item = self.object(self.heap.item(word, at), depth + 1)?;
            self.heap.set_item(word, at, item);
        }
        if word & TAG == DICT {
            let (old, new) = (self.heap.shape(word), self.shape(self.heap.shape(word), depth)?);
            self.heap.words[self.heap.base.slot(word, SHAPE)] ^= old ^ new;
        }
        let mut new = word;
        if word > self.mark {
            let capacity = self.heap.capacity(word);
            new = self.keep(self.heap.base.slot(word, SHAPE), 3 + len) + 8 + (word & TAG);
            self.kept.resize(self.kept.len() + capacity.saturating_sub(len), 0);
        }
        Ok(*self.moved.entry(word).or_insert(new))
    }

    fn shape(&mut self, shape: u64, depth: u32) -> Outcome<u64> {
        if shape < self.heap.shape_zone.end {
            return Ok(shape);
        }
        if let Some(known) = self.moved.get(&shape) {
            return Ok(*known);
        }
        let first = self.heap.base.slot(shape, 0);
        let old_keys = self.heap.words[first];
        let keys = self.object(old_keys, depth + 1)?;
        let moved_keys = self.heap.items(old_keys).to_vec();
        self.heap.refresh_entries(shape, &moved_keys);
        self.heap.words[first] = keys;
        let size = self.heap.shape_size(shape);
        let new = if shape >= self.mark { self.keep(first, size) } else { shape };
        Ok(*self.moved.entry(shape).or_insert(new))
    }

    fn keep(&mut self, first: usize, size: usize) -> u64 {
        let address = self.mark + count(self.kept.len());
        self.kept.extend_from_slice(&self.heap.words[first..][..size]);
        address
    }
}
