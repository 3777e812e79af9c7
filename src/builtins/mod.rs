//! The table of built-in functions, with a file for each group.

mod args;
mod declare;
mod studies;

use std::sync::LazyLock;

pub use args::Args;
pub use declare::{Builtin, Code, Effect, Fold, StartFold, Study, count_arguments};

use crate::value::{Closure, CodeId, Text, Value};

/// The groups, under their headings in the reference.
pub const GROUPS: &[(&str, &[Builtin])] =
    &[("Studies", studies::BUILTINS), ("Tables, charts and files", crate::show::BUILTINS)];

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
