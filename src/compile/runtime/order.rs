//! Equality, the total order and sorting, as the evaluator has them.

use std::cmp::Ordering;

use super::heap::Heap;
use super::{Outcome, Stop};
use crate::compile::word::*;
use crate::tree::Program;

/// Up to this length, whole numbers are sorted without a branch, by counting those that come first.
const RANKED_LEN: usize = 12;

/// Seven bytes, and then the length.
fn text_rank(bytes: &[u8]) -> Option<i64> {
    let packed = bytes.iter().take(7).fold(0, |packed, byte| packed << 8 | i64::from(*byte));
    (bytes.len() <= 7).then(|| packed << (8 * (7 - bytes.len()) + 3) | bytes.len() as i64)
}

/// The bits of a float are in the order of its size, and an immediate needs only sixty of them.
fn number_rank(word: Word) -> Option<i64> {
    let x = as_float(word).filter(|_| word & 3 == 0)?;
    let size = x.abs().to_bits().saturating_sub(LEAST_FLOAT >> 1) as i64;
    (size > 0 || x == 0.0).then_some(if x < 0.0 { -size } else { size })
}

impl Heap {
    #[inline(always)]
    pub fn equal(&mut self, a: Word, b: Word) -> Outcome<bool> {
        self.equal_within(a, b, 0)
    }

    #[inline(always)]
    fn equal_within(&mut self, a: Word, b: Word, depth: u32) -> Outcome<bool> {
        if a == b || is_immediate(a | b) { Ok(a == b) } else { self.equal_apart(a, b, depth) }
    }

    fn equal_apart(&mut self, a: Word, b: Word, depth: u32) -> Outcome<bool> {
        let tag = a & TAG;
        if tag != b & TAG || tag == TEXT {
            if is_text(a) && is_text(b) {
                return Ok(self.texts.bytes(a) == self.texts.bytes(b));
            }
            return Ok(self.compare_boxed(a, b).is_some_and(Ordering::is_eq));
        }
        let len = self.len(a);
        if len != self.len(b) || tag == CLOSURE && self.code(a) != self.code(b) {
            return Ok(false);
        }
        if depth > 0 {
            self.step(depth)?;
        }
        let is_aligned = tag != DICT || self.shape(a) == self.shape(b);
        for at in 0..len {
            let there =
                if is_aligned { Some(at) } else { self.find(b, self.item(self.keys(a), at))? };
            let Some(there) = there else { return Ok(false) };
            if !self.equal_within(self.item(a, at), self.item(b, there), depth + 1)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The order of two numbers, if both are numbers.
    #[cold]
    fn compare_boxed(&self, a: Word, b: Word) -> Option<Ordering> {
        let number = |word: Word| match word & TAG {
            INT => as_int(word).map(Into::into),
            FLOAT => as_float(word).and_then(crate::value::Value::finite),
            _ => (word & HANDLE_TAG == BOXED).then(|| self.boxed[word as usize >> 4].clone()),
        };
        Some(number(a)?.cmp(&number(b)?))
    }

    #[inline]
    pub fn has_only_ints(&self, all: Word) -> bool {
        self.items(all).iter().fold(0, |tags, item| tags | item) & TAG == INT
    }

    /// The first position of `sought` among the items of `array`.
    #[inline]
    pub fn position(&mut self, array: Word, sought: Word) -> Outcome<Option<usize>> {
        for at in 0..self.len(array) {
            if self.equal(self.item(array, at), sought)? {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    /// Fails if there is code in `word`, which has no order.
    pub fn check_data(&mut self, word: Word, depth: u32) -> Outcome<()> {
        if !is_collection(word) {
            return if word & TAG == CLOSURE { Err(Stop::Failed) } else { Ok(()) };
        }
        self.step(depth)?;
        (0..self.len(word)).try_for_each(|at| match self.item(word, at) {
            item if is_immediate(item) => Ok(()),
            item => self.check_data(item, depth + 1),
        })
    }

    /// For words that have passed `check_data`.
    #[inline]
    pub fn compare(&mut self, a: Word, b: Word, program: &Program) -> Outcome<Ordering> {
        if (a | b) & TAG == INT || a == b {
            return Ok((a as i64).cmp(&(b as i64)));
        }
        if is_text(a) && is_text(b) {
            return Ok(self.texts.bytes(a).cmp(self.texts.bytes(b)));
        }
        if (a | b) & TAG == FLOAT
            && let (Some(a), Some(b)) = (as_float(a), as_float(b))
        {
            return Ok(a.total_cmp(&b));
        }
        if a & TAG == DICT && b & TAG == DICT {
            return self.compare_dicts(a, b, program);
        }
        if a & TAG != ARRAY || b & TAG != ARRAY {
            return Ok(self.export(a, program)?.cmp(&self.export(b, program)?));
        }
        self.step(0)?;
        for at in 0..self.len(a).min(self.len(b)) {
            let order = self.compare(self.item(a, at), self.item(b, at), program)?;
            if order.is_ne() {
                return Ok(order);
            }
        }
        Ok(self.len(a).cmp(&self.len(b)))
    }

    /// Dictionaries go by their entries, in the order of their keys.
    fn compare_dicts(&mut self, a: Word, b: Word, program: &Program) -> Outcome<Ordering> {
        self.step(0)?;
        let (first, is_aligned) =
            (self.take_key_order(a, program)?, self.shape(a) == self.shape(b));
        let second = if is_aligned { None } else { Some(self.take_key_order(b, program)?) };
        let mut order = Ordering::Equal;
        for (i, j) in first.iter().zip(second.as_ref().unwrap_or(&first)) {
            for (a, b) in [(self.keys(a), self.keys(b)), (a, b)] {
                if order.is_eq() {
                    order = self.compare(self.item(a, *i), self.item(b, *j), program)?;
                }
            }
        }
        // Another shape may later have the address of one that does not last.
        if self.words[self.base.slot(self.shape(a), SHAPE_STATE)] >= LASTING_SHAPE {
            self.key_order = (self.shape(a), first);
        }
        Ok(order.then(self.len(a).cmp(&self.len(b))))
    }

    /// The positions of a dictionary's keys, in their order.
    fn take_key_order(&mut self, dict: Word, program: &Program) -> Outcome<Vec<usize>> {
        if self.key_order.0 == self.shape(dict) {
            return Ok(std::mem::take(&mut self.key_order).1);
        }
        self.merge_sorted((0..self.len(dict)).collect(), self.keys(dict), false, program)
    }

    /// Whole numbers in the order of `keys`, if those are all numbers or all short texts.
    fn as_ranks(&mut self, keys: Word) -> Outcome<Option<Word>> {
        let (ranks, are_texts) =
            (self.array(self.len(keys))?, self.items(keys).iter().all(|key| is_text(*key)));
        for at in 0..self.len(keys) {
            let key = self.item(keys, at);
            let rank = if are_texts { text_rank(self.texts.bytes(key)) } else { number_rank(key) };
            let Some(rank) = rank else { return Ok(None) };
            self.push(ranks, int(rank));
        }
        Ok(Some(ranks))
    }

    /// The position of the first element that no other is `wanted` of.
    pub fn extreme(&mut self, all: Word, wanted: Ordering, program: &Program) -> Outcome<usize> {
        self.check_data(all, 0)?;
        let mut best = (self.len(all) > 0).then_some(0).ok_or(Stop::Failed)?;
        for at in 1..self.len(all) {
            if self.compare(self.item(all, at), self.item(all, best), program)? == wanted {
                best = at;
            }
        }
        Ok(best)
    }

    /// The items of an array in the order of its `keys`, with ties as they were.
    pub fn sorted(
        &mut self,
        array: Word,
        keys: Word,
        is_descending: bool,
        program: &Program,
    ) -> Outcome<Word> {
        let len = self.len(array);
        let sorted = self.array(len)?;
        self.set_len(sorted, len);
        let ranks = if self.has_only_ints(keys) { Some(keys) } else { self.as_ranks(keys)? };
        let (are_ints, keys) = (ranks.is_some(), ranks.unwrap_or(keys));
        let flip = if is_descending { -1 } else { 0 };
        if are_ints && len <= RANKED_LEN {
            let mut held = [0; RANKED_LEN];
            let held = &mut held[..len];
            for (held, key) in held.iter_mut().zip(self.items(keys)) {
                *held = (*key as i64 ^ flip) >> 3;
            }
            for (at, key) in held.iter().enumerate() {
                let mut rank = 0;
                for (other, rival) in held.iter().enumerate() {
                    rank += usize::from(*rival < key + i64::from(other < at));
                }
                let item = self.shared_item(array, at);
                self.set_item(sorted, rank, item);
            }
            return Ok(sorted);
        }
        if are_ints && array == keys {
            self.set_len(sorted, 0);
            self.extend(sorted, array, 0..len);
            self.items_mut(sorted).sort_unstable_by_key(|n| *n as i64 ^ flip);
            return Ok(sorted);
        }
        let mut order: Vec<usize> = (0..len).collect();
        if are_ints {
            order.sort_by_key(|at| self.item(keys, *at) as i64 ^ flip);
        } else {
            self.check_data(keys, 0)?;
            order = self.merge_sorted(order, keys, is_descending, program)?;
        }
        for (rank, at) in order.into_iter().enumerate() {
            let item = self.shared_item(array, at);
            self.set_item(sorted, rank, item);
        }
        Ok(sorted)
    }

    /// A merge sort of positions in `keys`, since a comparison may stop the trial.
    fn merge_sorted(
        &mut self,
        mut order: Vec<usize>,
        keys: Word,
        is_descending: bool,
        program: &Program,
    ) -> Outcome<Vec<usize>> {
        let overtakes = if is_descending { Ordering::Greater } else { Ordering::Less };
        let (mut merged, mut width) = (Vec::with_capacity(order.len()), 1);
        while width < order.len() {
            for pair in order.chunks(2 * width) {
                let (mut left, mut right) = pair.split_at(width.min(pair.len()));
                while let ([a, ..], [b, ..]) = (left, right) {
                    let order = self.compare(self.item(keys, *b), self.item(keys, *a), program)?;
                    let side = if order == overtakes { &mut right } else { &mut left };
                    merged.extend(side.split_off_first());
                }
                merged.extend(left.iter().chain(right));
            }
            self.step(0)?;
            std::mem::swap(&mut order, &mut merged);
            merged.clear();
            width *= 2;
        }
        Ok(order)
    }
}
