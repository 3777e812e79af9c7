//! How compiled code holds values: one word each, in one flat memory.
//!
//! The low three bits of a word are its tag. Whole numbers, floats, booleans, null and symbols
//! (interned texts) are *immediate*: they are even, take no memory, and are equal only if their
//! words are. The odd words are addresses of objects, or handles to what lives beside it.
//!
//! A value is held the same way whatever is known of it. So a type only saves checks, and nothing
//! is converted where two types meet.

use crate::value::{CodeId, UnitId};

pub type Word = u64;

pub const TAG: Word = 7;

/// The number times eight, which is also the offset in bytes of the item with that index.
pub const INT: Word = 0;
pub const ARRAY: Word = 1;
pub const SYMBOL: Word = 2;
pub const DICT: Word = 3;
pub const FLOAT: Word = 4;
pub const CLOSURE: Word = 5;

/// Handles have a tag of four bits.
pub const HANDLE_TAG: Word = 15;
/// A text that was computed, and has not been interned.
pub const TEXT: Word = 7;
/// A number that no immediate holds, kept as the evaluator's value.
pub const BOXED: Word = 15;

/// A boolean less this is the number that it counts as.
pub const FALSE: Word = 6;
pub const TRUE: Word = 14;
pub const NULL: Word = 22;
/// In a global that has no value, and for a key that is not there.
pub const UNSET: Word = 30;
/// What a function or a helper gives when the trial cannot go on. [`STATUS`] says why.
pub const STOPPED: Word = 38;

// The parts of an array, a dictionary or a closure, as offsets from its address.

/// A dictionary's shape, with its kind of distribution in place of a tag; or a closure's code.
pub const SHAPE: i32 = -8;
/// Room for items, in bytes. Zero means *shared*: it must be copied before it is changed.
pub const CAPACITY: i32 = 0;
/// In bytes, so that it is the length as a word too.
pub const LENGTH: i32 = 8;
pub const ITEMS: i32 = 16;

// The parts of a shape: the keys of a dictionary in order, and a hash table of where each is.

pub const SHAPE_KEYS: i32 = 0;
/// Picks the offset of an entry from a key shifted left by one.
pub const SHAPE_MASK: i32 = 8;
/// One of the next three, and for the last the remembered steps that it may still take.
pub const SHAPE_STATE: i32 = 16;
pub const OWNED_SHAPE: u64 = 0;
pub const SHARED_SHAPE: u64 = 1;
pub const LASTING_SHAPE: u64 = 2;
/// Each entry is a key and the offset of its value. A free one has [`UNSET`] and zero.
pub const SHAPE_ENTRIES: i32 = 24;

/// A growing array starts with room for this many items.
pub const FIRST_CAPACITY: usize = 8;

/// Items are copied so many at a time, and past their end: a loop that stopped there would mostly
/// be mispredicted.
pub const CHUNK: usize = 8;

// Fixed places, as offsets from the start of the memory.

/// The addresses of the runtime, of the guard's alarm and of the end of the stack.
pub const RUNTIME: u64 = 0;
pub const ALARM: u64 = 8;
pub const STACK_END: u64 = 16;
/// Where the arena is free from, and where it ends.
pub const TOP: u64 = 24;
pub const END: u64 = 32;
pub const STATUS: u64 = 40;
/// Takes the stores that turn out not to be needed, in place of a branch.
pub const SINK: u64 = 48;
/// What a stub gives, since it keeps every register as it was.
pub const RESULT: u64 = 56;
/// The generator's four words.
pub const STREAM: u64 = 64;
/// Whether this is a trial's first attempt, which seeds the generator; and the counter for that.
pub const IS_FIRST_ATTEMPT: u64 = 96;
pub const COUNTER: u64 = 104;
pub const ARGUMENTS: u64 = 128;
pub const MOST_ARGUMENTS: usize = 104;
/// Those of a stub, which are not tied to registers that the caller would rather keep.
pub const STUB_ARGUMENTS: u64 = ARGUMENTS + count(MOST_ARGUMENTS);
/// The constants that differ between studies that share their code.
pub const SETTINGS: u64 = 1024;
pub const MOST_SETTINGS: usize = 384;
/// A table with a shape, a key and the shape that they lead to in each entry.
pub const TRANSITIONS: u64 = 4096;
pub const TRANSITION_WORDS: u64 = 4;
pub const TRANSITION_MASK: u64 = count(2047);
pub const TRANSITION_STRIDE: u64 = 1265;
/// Tables of the results of pure operations on immediates, one for each operation.
pub const MEMOS: u64 = TRANSITIONS + (TRANSITION_MASK + 8) * TRANSITION_WORDS;
pub const MEMO_BYTES: u64 = 16 << 10;
pub const MOST_MEMOS: usize = 64;
/// The memory is all zeros from the transitions up to here.
pub const FIRST_FREE: u64 = MEMOS + MEMO_BYTES * MOST_MEMOS as u64;

pub const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The memory goes on this far past the arena, so that code may overshoot an object.
pub const SLACK_BYTES: u64 = 8192;

/// An immediate float keeps its sign and all its digits, and eight bits of its exponent: from
/// 2^-203 up to 2^53, where floats become whole. This is the least, after a rotation left by one.
pub const LEAST_FLOAT: u64 = 820 << 53;

#[inline(always)]
pub const fn int(n: i64) -> Word {
    (n << 3) as Word
}

#[inline(always)]
pub const fn count(n: usize) -> Word {
    (n as Word) << 3
}

#[inline(always)]
pub const fn boolean(truth: bool) -> Word {
    if truth { TRUE } else { FALSE }
}

#[inline(always)]
pub fn checked_int(n: i64) -> Option<Word> {
    n.checked_mul(8).map(|word| word as Word)
}

#[inline(always)]
pub fn as_int(word: Word) -> Option<i64> {
    (word & TAG == INT).then_some(word as i64 >> 3)
}

/// The whole number that it is, or that it counts as.
#[inline(always)]
pub fn as_whole(word: Word) -> Option<i64> {
    as_int(if word | 8 == TRUE { word - FALSE } else { word })
}

/// The immediate for `x`, which is a whole number if `x` is one.
#[inline]
pub fn float(x: f64) -> Option<Word> {
    let rotated = x.to_bits().rotate_left(1).wrapping_sub(LEAST_FLOAT);
    if x != 0.0 && rotated >> 61 != 0 {
        return None;
    }
    Some(if (x as i64) as f64 == x { int(x as i64) } else { rotated << 3 | FLOAT })
}

/// The value of an immediate number or boolean, if a float holds it exactly.
#[inline]
pub fn as_float(word: Word) -> Option<f64> {
    if word & TAG == FLOAT {
        return Some(f64::from_bits(((word >> 3) + LEAST_FLOAT).rotate_right(1)));
    }
    as_whole(word).filter(|n| n.unsigned_abs() < 1 << 53).map(|n| n as f64)
}

#[inline(always)]
pub fn is_immediate(word: Word) -> bool {
    word & 1 == 0
}

#[inline(always)]
pub fn is_pointer(word: Word) -> bool {
    word & 1 == 1 && word & TAG != TEXT
}

/// Whether it is an array or a dictionary: the values that can be changed in place.
#[inline(always)]
pub fn is_collection(word: Word) -> bool {
    word & 5 == 1
}

#[inline(always)]
pub fn is_text(word: Word) -> bool {
    word & TAG == SYMBOL || word & HANDLE_TAG == TEXT
}

/// What a closure runs, and whether a mention runs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code(pub u32);

impl Code {
    pub fn new(code: CodeId, is_quote: bool) -> Self {
        Self(match code {
            CodeId::Unit(unit) => unit.0 << 2 | u32::from(is_quote),
            CodeId::Builtin(id) => u32::from(id) << 2 | 2,
        })
    }

    pub fn id(self) -> CodeId {
        match self.0 & 2 {
            0 => CodeId::Unit(UnitId(self.0 >> 2)),
            _ => CodeId::Builtin((self.0 >> 2) as u16),
        }
    }

    pub fn is_quote(self) -> bool {
        self.0 & 1 == 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_come_back_to_the_last_bit() {
        for x in [0.1, -2.5, 1e-60, -1e-60, 4503599627370495.5, 3.0, 0.0, -7.0] {
            assert_eq!(float(x).and_then(as_float), Some(x));
        }
        assert_eq!(float(3.0), Some(int(3)));
        for x in [1e-62, 9007199254740992.0, f64::INFINITY, f64::NAN] {
            assert_eq!(float(x), None);
        }
    }
}
