//! What compiled code calls: helpers in safe Rust, over the same flat memory.
//!
//! An operation that is not done in line is a [`Site`]. It is tried on the words themselves, and
//! failing that its operands are converted and the evaluator's own operator or built-in runs. So
//! every built-in works here, and an unusual one costs only its own call.
//!
//! A helper borrows its operands, unless it says that it owns one. What it gives is new or shared.

mod arrays;
mod collect;
mod convert;
mod decisions;
mod delegate;
mod dict;
mod draws;
mod heap;
mod image;
mod numbers;
mod operators;
mod order;
mod selections;
mod site;
mod strings;
mod text;

pub use collect::COLLECTION_BYTES;
pub use delegate::Delegate;
pub use heap::Heap;
pub use image::Image;
pub use site::{MOST_REMEMBERED_BYTES, Operation, Site};

use super::flat::{Regions, region};
use super::types::Types;
use super::word::*;
use crate::chance::Key;
use crate::diagnostic::{Cause, Diagnostic};
use crate::eval::{Code as Evaluated, Machine};
use crate::value::Value;
use crate::world::GlobalId;

/// Why a trial cannot go on in compiled code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The evaluator must run it, and most likely has an error to report.
    Failed,
    /// `given` did not hold.
    Rejected,
    /// An assumption that usually holds did not, such as that numbers stay small.
    Surprised,
    /// The arena is used up.
    Full,
    /// Only between helpers: these operands are for the evaluator's code. Nothing has changed.
    Unhandled,
}

pub type Outcome<T> = Result<T, Stop>;

impl Stop {
    pub fn from_status(status: Word) -> Self {
        let known = [Self::Rejected, Self::Surprised, Self::Full];
        known.into_iter().find(|stop| *stop as Word == status).unwrap_or(Self::Failed)
    }
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        if error.cause == Cause::Rejected { Self::Rejected } else { Self::Failed }
    }
}

/// What lowering leaves for the helpers.
#[derive(Default)]
pub struct Tables {
    pub types: Types,
    pub sites: Vec<Site>,
    pub delegates: Vec<Delegate>,
    /// The address of each global that the code keeps.
    pub globals: Vec<(GlobalId, u64)>,
}

/// What a thread keeps from one run of trials to the next, beside its heap.
#[derive(Default)]
pub struct Handovers {
    /// How often each site, and then each delegate, has gone to the evaluator.
    pub counts: Vec<u64>,
    delegates: Vec<Option<Evaluated>>,
}

impl Handovers {
    pub fn new(tables: &Tables) -> Self {
        let counts = vec![0; tables.sites.len() + tables.delegates.len()];
        Self { counts, delegates: tables.delegates.iter().map(|_| None).collect() }
    }
}

pub struct Runtime<'a> {
    pub heap: Heap,
    pub tables: &'a Tables,
    pub machine: &'a mut Machine,
    pub handovers: &'a mut Handovers,
    /// What the globals that a trial may change hold when it starts.
    pub start: &'a [(GlobalId, Option<Value>)],
    pub key: Key,
    pub trial: u64,
    /// Whether the machine has this trial's keys, and this attempt's globals.
    pub has_keys: bool,
    pub has_globals: bool,
    /// Whether a helper has run in this attempt, and so may have left something behind.
    pub was_called: bool,
}

macro_rules! helpers {
    ($($(#[$doc:meta])* $name:ident($runtime:ident $(, $arg:ident)*) $(changes $changes:expr)? => $body:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Helper {
            $($(#[$doc])* $name,)*
        }

        impl Helper {
            /// What it may write. Any helper may allocate, and mark what is shared.
            pub fn changes(self) -> Regions {
                match self {
                    $(Self::$name => region::FIXED | region::CAPACITIES $(| $changes)?,)*
                }
            }

            pub fn address(self) -> u64 {
                match self {
                    $(Self::$name => {
                        extern "C" fn helper($runtime: &mut Runtime $(, $arg: Word)*) -> Word {
                            #[inline(always)]
                            fn body($runtime: &mut Runtime $(, $arg: Word)*) -> Outcome<Word> {
                                $body
                            }
                            $runtime.was_called = true;
                            body($runtime $(, $arg)*).unwrap_or_else(|stop| {
                                $runtime.heap.set(STATUS, stop as Word);
                                STOPPED
                            })
                        }
                        (helper as *const ()).expose_provenance() as u64
                    })*
                }
            }
        }
    };
}

helpers! {
    /// Operands past the third are at [`ARGUMENTS`].
    Operate(runtime, site, a, b, c) => runtime.operate(site as usize, [a, b, c]);
    /// As `Operate`, for a site that owns its first operand.
    Change(runtime, site, a, b, c) changes region::OBJECTS => runtime.operate(site as usize, [a, b, c]);
    /// As `Change`, for a site that may draw.
    Draw(runtime, site, a, b, c) changes region::OBJECTS | region::STREAM => {
        runtime.operate(site as usize, [a, b, c])
    };
    /// As `Operate`, for a result that may be remembered.
    Memoise(runtime, site, a, b) => runtime.memoise(site, a, b);
    Delegate(runtime, delegate, values) changes region::ALL => {
        runtime.delegate(delegate as usize, values)
    };
    Poll(runtime) => Ok(runtime.machine.shared.guard.check().map(|()| NULL)?);
    Collect(runtime, mark, roots) changes region::OBJECTS | region::GLOBALS => {
        runtime.collect(mark, roots as usize)
    };
    /// Takes the item at an offset out of an array that is not shared.
    Remove(runtime, array, at) changes region::LENGTHS | region::ITEMS => {
        Ok(runtime.heap.remove(array, at as usize / 8))
    };
    /// Owns all three.
    Insert(runtime, dict, key, value) changes region::OBJECTS => runtime.heap.insert(dict, key, value);
    /// As `Insert`, for an immediate key that is not there.
    Add(runtime, dict, key, value) changes region::OBJECTS => runtime.heap.add(dict, key, value);
    /// The offset of the key's value, or zero.
    Find(runtime, dict, key) => {
        Ok(runtime.heap.find(dict, key)?.map_or(0, |at| ITEMS as Word + count(at)))
    };
    SharedShape(runtime, dict) => Ok(runtime.heap.shared_shape(dict));
    /// The elements of an array or a dictionary at an array of positions.
    Select(runtime, source, positions) => runtime.heap.select(source, positions);
    /// The items of an array, gathered under their keys.
    Group(runtime, array, keys) => runtime.heap.group(array, keys);
    /// 0 or 1.
    Equal(runtime, a, b) => runtime.heap.equal(a, b).map(Word::from);
    /// 0 or 1, in the total order.
    Less(runtime, a, b) => {
        Ok(runtime.heap.compare(a, b, &runtime.machine.shared.program)?.is_lt().into())
    };
    CheckData(runtime, word) => runtime.heap.check_data(word, 0).map(|()| NULL);
    SortBy(runtime, array, keys) => {
        runtime.heap.sorted(array, keys, false, &runtime.machine.shared.program)
    };
    /// Joins so many values at [`ARGUMENTS`] as text.
    Join(runtime, terms) => runtime.join_arguments(terms as usize);
    /// A bounded draw, as a word.
    Below(runtime, bound) changes region::STREAM => Ok(runtime.heap.drawing(|stream| stream.below(bound)) << 3);
}

impl Runtime<'_> {
    #[inline]
    fn argument(&self, at: usize) -> Word {
        self.heap.get(ARGUMENTS + count(at))
    }

    /// Makes ready for another trial, or for another attempt at this one, unless there is an alarm.
    pub fn clear(&mut self, is_same_trial: bool) -> Outcome<()> {
        self.heap.forget();
        self.has_keys &= is_same_trial;
        (self.has_globals, self.was_called) = (false, self.has_keys);
        Ok(self.machine.shared.guard.check()?)
    }

    pub fn export(&mut self, word: Word) -> Outcome<Value> {
        self.heap.export(word, &self.machine.shared.program)
    }
}
