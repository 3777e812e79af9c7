//! The table of built-in functions, with a file for each group.

mod args;
mod arrays;
mod chance;
pub mod decisions;
mod deck;
#[allow(dead_code, reason = "not every fact has a reader yet")]
mod declare;
mod dictionaries;
mod editing;
mod facts;
mod functions;
pub mod help;
mod in_out;
mod numbers;
mod ordering;
mod reducers;
#[cfg(test)]
mod reference;
mod searching;
mod selections;
mod statistics;
mod studies;
#[cfg(test)]
mod tests;
mod text;

use std::sync::LazyLock;

pub use args::Args;
pub use declare::{Builtin, Code, Fold, Study, count_arguments};
pub use facts::{ByElement, Effect, Order, Primitive, Type};
pub use statistics::Outcomes;

use crate::value::{Closure, CodeId, Text, Value};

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
    ("Tables, charts and files", crate::show::BUILTINS),
];

/// The name of the built-in module.
pub const MODULE: &str = "pit";

/// The functions of the language, then those of the module. A place in this is a [`CodeId`].
static TABLE: LazyLock<Vec<&'static Builtin>> =
    LazyLock::new(|| all().chain(crate::pit::BUILTINS).collect());

/// Every function of the language, without those of the module.
pub fn all() -> impl Iterator<Item = &'static Builtin> {
    GROUPS.iter().flat_map(|(_, group)| *group)
}

pub fn find(name: &str) -> Option<&'static Builtin> {
    all().find(|builtin| builtin.name == name)
}

pub fn find_in_module(name: &str) -> Option<&'static Builtin> {
    crate::pit::BUILTINS.iter().find(|builtin| builtin.name == name)
}

#[allow(dead_code, reason = "it has no caller yet")]
impl Primitive {
    pub fn builtin(self) -> &'static Builtin {
        all().find(|builtin| builtin.is(self)).expect("every primitive is in the table")
    }
}

pub fn by_id(id: u16) -> &'static Builtin {
    TABLE[usize::from(id)]
}

impl Builtin {
    /// The built-in as a function value.
    pub fn to_value(&'static self) -> Value {
        // A constant table may have several addresses, so it is found by what is in it.
        let is_this = |other: &&Builtin| (other.signature, other.doc) == (self.signature, self.doc);
        let id = TABLE.iter().position(is_this).expect("every built-in is in the table");
        let text = Text::within_limit(self.name);
        Value::Function(Closure::within_limits(CodeId::Builtin(id as u16), text, Vec::new()))
    }
}
