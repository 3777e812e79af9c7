//! What a built-in function is, and those of the core language, with a file for each group.
//!
//! [`crate::library`] lists them with those that other modules declare.

mod args;
mod arrays;
mod chance;
pub mod decisions;
mod deck;
mod declare;
mod dictionaries;
mod editing;
mod facts;
mod functions;
mod in_out;
mod numbers;
mod ordering;
mod reducers;
mod searching;
mod selections;
mod statistics;
mod studies;
mod text;

pub use args::Args;
pub use declare::{Builtin, Code, Fold, Module, Study, count_arguments};
pub use facts::{ByElement, Effect, InStudy, Order, Primitive, Type};
#[cfg(feature = "compile")]
pub use numbers::{DEFAULT_PLACES, round_clear_case};
pub use statistics::Outcomes;

/// The groups, under their headings in the reference.
pub const GROUPS: &[(&str, &[Builtin])] = &[
    ("Numbers", numbers::BUILTINS),
    ("Totals and counts", reducers::BUILTINS),
    ("Parts of arrays", arrays::BUILTINS),
    ("Changing arrays", editing::BUILTINS),
    ("Order", ordering::BUILTINS),
    ("Searching", searching::BUILTINS),
    ("Every way to pick", selections::BUILTINS),
    ("Applying functions", functions::BUILTINS),
    ("Dictionaries", dictionaries::BUILTINS),
    ("Text", text::BUILTINS),
    ("Chance", chance::BUILTINS),
    ("Statistics", statistics::BUILTINS),
    ("Studies", studies::BUILTINS),
    ("Decisions", decisions::BUILTINS),
    ("In and out", in_out::BUILTINS),
];
