//! Operators, indices and stores on words whose types were not known.

use super::heap::Heap;
use super::{Outcome, Runtime, Stop};
use crate::compile::word::*;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::value::{number, ops};

/// The truth of a word as a condition.
#[inline]
pub(super) fn truth(word: Word) -> Outcome<bool> {
    as_whole(word).map(|n| n != 0).or((word & TAG == FLOAT).then_some(true)).ok_or(Stop::Unhandled)
}

/// An operator on two immediate numbers, if the result is immediate too.
#[inline(always)]
pub(super) fn arithmetic(op: BinaryOp, a: Word, b: Word) -> Option<Word> {
    use BinaryOp::*;
    if let (Some(a), Some(b)) = (as_whole(a), as_whole(b)) {
        match op {
            Add => return checked_int(a + b),
            Subtract => return checked_int(a - b),
            Multiply => return checked_int(a.checked_mul(b)?),
            Remainder => return number::remainder_small(a, b).map(int),
            Power => return checked_int(a.checked_pow(b.try_into().ok()?)?),
            Divide => {}
            _ => return Some(boolean(ops::holds(op, a.cmp(&b)))),
        }
    }
    let (a, b) = (as_float(a)?, as_float(b)?);
    match op {
        Add => float(a + b),
        Subtract => float(a - b),
        Multiply => float(a * b),
        Divide => float(a / b),
        Remainder => float(number::remainder_of_floats(a, b)),
        Power => float(libm::pow(a, b)).filter(|_| a != 0.0),
        _ => Some(boolean(ops::holds(op, a.total_cmp(&b)))),
    }
}

impl Runtime<'_> {
    /// An array or a plain dictionary like `model`, with `element` for each position.
    #[inline(always)]
    fn map(
        &mut self,
        model: Word,
        depth: u32,
        mut element: impl FnMut(&mut Self, usize) -> Outcome<Word>,
    ) -> Outcome<Word> {
        if !is_collection(model) || self.heap.weights(model).is_some() {
            return Err(Stop::Unhandled);
        }
        self.heap.step(depth)?;
        let shape = if model & TAG == DICT { self.heap.shared_shape(model) } else { 0 };
        let mapped = self.heap.object(model & TAG, shape, self.heap.len(model))?;
        for at in 0..self.heap.len(model) {
            let element = element(self, at)?;
            self.heap.push(mapped, element);
        }
        Ok(mapped)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, a: Word, depth: u32) -> Outcome<Word> {
        match op {
            _ if !is_immediate(a) => {
                self.map(a, depth, |this, at| this.unary(op, this.heap.item(a, at), depth + 1))
            }
            UnaryOp::Not => truth(a).map(|truth| boolean(!truth)),
            UnaryOp::Negate => arithmetic(BinaryOp::Subtract, int(0), a).ok_or(Stop::Unhandled),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, a: Word, b: Word, depth: u32) -> Outcome<Word> {
        use BinaryOp::*;
        match op {
            In | NotIn => return Ok(boolean(self.heap.contains(b, a)? == (op == In))),
            Range => return self.heap.range(a, b),
            _ if let Some(result) = arithmetic(op, a, b) => return Ok(result),
            Add if is_text(a) || is_text(b) && as_float(a).is_some() => {
                return self.join(2, |_, at| [a, b][at]);
            }
            Add if is_text(b) => return Err(Stop::Unhandled),
            _ => {}
        }
        let is_single = |word: Word| is_immediate(word) || is_text(word);
        let (heap, depth) = (&mut self.heap, depth + 1);
        match (is_single(a), is_single(b)) {
            (true, true) if is_text(a) && is_text(b) && op.is_comparison() => {
                Ok(boolean(ops::holds(op, heap.texts.bytes(a).cmp(heap.texts.bytes(b)))))
            }
            (true, true) if matches!(op, Equal | NotEqual) => {
                Ok(boolean((a == b) == (op == Equal)))
            }
            (true, true) => Err(Stop::Unhandled),
            (false, true) => {
                self.map(a, depth, |this, at| this.binary(op, this.heap.item(a, at), b, depth))
            }
            (true, false) => {
                self.map(b, depth, |this, at| this.binary(op, a, this.heap.item(b, at), depth))
            }
            _ if !is_collection(a) || a & TAG != b & TAG => Err(Stop::Unhandled),
            _ if heap.len(a) != heap.len(b) || heap.weights(b).is_some() => Err(Stop::Unhandled),
            _ => self.map(a, depth, |this, at| {
                let heap = &mut this.heap;
                let is_aligned = a & TAG == ARRAY || heap.shape(a) == heap.shape(b);
                let there =
                    if is_aligned { Some(at) } else { heap.find(b, heap.item(heap.keys(a), at))? };
                let (a, b) = (heap.item(a, at), heap.item(b, there.ok_or(Stop::Failed)?));
                this.binary(op, a, b, depth)
            }),
        }
    }
}

/// The position that `index` means among `len`.
#[inline]
pub(super) fn position(index: Word, len: usize) -> Outcome<usize> {
    let index = as_int(index).ok_or(Stop::Unhandled)?;
    let from_start = if index < 0 { index + len as i64 } else { index };
    usize::try_from(from_start).ok().filter(|at| *at < len).ok_or(Stop::Unhandled)
}

impl Heap {
    fn range(&mut self, first: Word, last: Word) -> Outcome<Word> {
        let (first, last) = as_whole(first).zip(as_whole(last)).ok_or(Stop::Unhandled)?;
        let range = self.array((last - first + 1).max(0) as usize)?;
        (first..=last).for_each(|n| self.push(range, int(n)));
        Ok(range)
    }

    fn contains(&mut self, place: Word, sought: Word) -> Outcome<bool> {
        if sought & TAG == CLOSURE || self.weights(sought).is_some() {
            return Err(Stop::Failed);
        }
        match place & TAG {
            DICT => Ok(self.find(place, sought)?.is_some()),
            ARRAY if sought & TAG != ARRAY => Ok(self.position(place, sought)?.is_some()),
            _ if is_text(place) && is_text(sought) => self.has_part(place, sought),
            _ => Err(Stop::Unhandled),
        }
    }

    pub(super) fn index(&mut self, base: Word, index: Word) -> Outcome<Word> {
        match (base & TAG, index & TAG) {
            (DICT, _) => self.look_up(base, index),
            (ARRAY, ARRAY) => {
                let picked = self.array(self.len(index))?;
                let are_flags = self.len(index) == self.len(base)
                    && self.items(index).iter().all(|flag| flag | 8 == TRUE);
                for nth in 0..self.len(index) {
                    let at = match self.item(index, nth) {
                        FALSE if are_flags => continue,
                        TRUE if are_flags => nth,
                        index => position(index, self.len(base))?,
                    };
                    let item = self.shared_item(base, at);
                    self.push(picked, item);
                }
                Ok(picked)
            }
            (ARRAY, _) => Ok(self.shared_item(base, position(index, self.len(base))?)),
            _ if is_text(base) => {
                let at = position(index, self.texts.char_count(base))?;
                self.texts.characters(base, at..at + 1)
            }
            _ => Err(Stop::Unhandled),
        }
    }

    fn look_up(&mut self, dict: Word, key: Word) -> Outcome<Word> {
        if let Some(at) = self.find(dict, key)? {
            return Ok(self.shared_item(dict, at));
        }
        // An outcome that never came has no weight, if it is of a kind that did.
        let is_like = |other: &Word| other & TAG == key & TAG && matches!(key & TAG, INT | SYMBOL);
        let never_came =
            self.weights(dict).is_some() && self.items(self.keys(dict)).iter().any(is_like);
        if never_came { Ok(int(0)) } else { Err(Stop::Unhandled) }
    }

    pub(super) fn field(&mut self, base: Word, name: Word, depth: u32) -> Outcome<Word> {
        match base & TAG {
            DICT => self.look_up(base, name),
            ARRAY => {
                self.step(depth)?;
                let column = self.array(self.len(base))?;
                for at in 0..self.len(base) {
                    let cell = self.field(self.item(base, at), name, depth + 1)?;
                    self.push(column, cell);
                }
                Ok(column)
            }
            _ => Err(Stop::Failed),
        }
    }

    pub(super) fn items_of_loop(&mut self, all: Word) -> Outcome<Word> {
        match all & TAG {
            ARRAY => Ok(self.share(all)),
            DICT => Ok(self.share(self.keys(all))),
            _ if is_text(all) => self.split(all, None),
            _ => Err(Stop::Failed),
        }
    }

    /// Stores an owned `value` at the end of `path` in an owned `base`. Only the last step can be
    /// unhandled after a change, and those changes are copies, which leave `base` equal to itself.
    pub(super) fn store(
        &mut self,
        base: Word,
        path: &[Word],
        fields: u64,
        value: Word,
    ) -> Outcome<Word> {
        let Some((&step, rest)) = path.split_first() else { return Ok(value) };
        let at = match base & TAG {
            DICT if rest.is_empty() => return self.insert(base, step, value),
            DICT => self.find(base, step)?.ok_or(Stop::Failed)?,
            ARRAY if fields & 1 == 0 && step & TAG == INT => position(step, self.len(base))?,
            ARRAY if rest.is_empty() => return self.spread(base, step, fields & 1 == 1, value),
            _ => return Err(Stop::Unhandled),
        };
        let base = self.unique(base)?;
        let part = self.store(self.item(base, at), rest, fields >> 1, value)?;
        self.set_item(base, at, part);
        Ok(base)
    }

    /// Stores in a field of every row, or at each of an array of indices.
    fn spread(&mut self, base: Word, step: Word, is_field: bool, value: Word) -> Outcome<Word> {
        let len = self.len(base);
        let places: Vec<usize> = match step & TAG {
            _ if is_field && self.items(base).iter().all(|row| row & TAG == DICT) => {
                (0..len).collect()
            }
            ARRAY
                if self.len(step) == len
                    && self.items(step).iter().all(|flag| flag | 8 == TRUE) =>
            {
                (0..len).filter(|at| self.item(step, *at) == TRUE).collect()
            }
            ARRAY => {
                self.items(step).iter().map(|at| position(*at, len)).collect::<Outcome<_>>()?
            }
            _ => return Err(Stop::Unhandled),
        };
        if value & TAG == ARRAY && self.len(value) != places.len() {
            return Err(Stop::Failed);
        }
        let base = self.unique(base)?;
        for (nth, at) in places.into_iter().enumerate() {
            let part =
                if value & TAG == ARRAY { self.shared_item(value, nth) } else { self.share(value) };
            let item = if is_field { self.insert(self.item(base, at), step, part)? } else { part };
            self.set_item(base, at, item);
        }
        Ok(base)
    }
}
