//! The list of every built-in, wherever it is declared, and the help that is written from it.

pub mod help;
#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use crate::builtins::{self, Builtin, Module, Primitive};

const BUILT_IN_MODULE: Module = crate::pit::MODULE;

/// The name of the built-in module.
pub const MODULE: &str = BUILT_IN_MODULE.name;

/// The groups beside the core's. One with the heading of the group before it continues that.
const MORE_GROUPS: &[(&str, &[Builtin])] =
    &[("In and out", help::BUILTINS), ("Tables, charts and files", crate::show::BUILTINS)];

struct Library {
    /// The functions of the language and then those of the module, by id.
    builtins: Vec<Builtin>,
    /// The heading of each function of the language.
    headings: Vec<&'static str>,
}

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let groups = || builtins::GROUPS.iter().chain(MORE_GROUPS);
    let declared = groups().flat_map(|(_, group)| *group).chain(BUILT_IN_MODULE.members);
    let numbered = |(id, builtin): (u16, &Builtin)| {
        let mut builtin = builtin.clone();
        builtin.id = Some(id);
        builtin
    };
    Library {
        builtins: (0..).zip(declared).map(numbered).collect(),
        headings: groups().flat_map(|(heading, group)| group.iter().map(|_| *heading)).collect(),
    }
});

/// Every function of the language, without those of the module.
pub fn all() -> impl Iterator<Item = &'static Builtin> + Clone {
    LIBRARY.builtins[..LIBRARY.headings.len()].iter()
}

/// The functions of the module.
pub fn members() -> impl Iterator<Item = &'static Builtin> + Clone {
    LIBRARY.builtins[LIBRARY.headings.len()..].iter()
}

/// The functions of the language, under their headings in the reference.
fn groups() -> impl Iterator<Item = (&'static str, &'static [Builtin])> {
    let mut rest = &LIBRARY.builtins[..];
    LIBRARY.headings.chunk_by(|a, b| a == b).map(move |headings| {
        (headings[0], rest.split_off(..headings.len()).expect("each heading has its built-in"))
    })
}

pub fn find(name: &str) -> Option<&'static Builtin> {
    all().find(|builtin| builtin.name == name)
}

pub fn find_in_module(name: &str) -> Option<&'static Builtin> {
    members().find(|builtin| builtin.name == name)
}

pub fn by_id(id: u16) -> &'static Builtin {
    &LIBRARY.builtins[usize::from(id)]
}

impl Primitive {
    pub fn builtin(self) -> &'static Builtin {
        all().find(|builtin| builtin.is(self)).expect("every primitive is in the library")
    }
}
