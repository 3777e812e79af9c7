//! Errors about names, which are found both before a run and during one.

use super::{Program, Unit};
use crate::builtins::{self, MODULE, count_arguments};
use crate::diagnostic::{Diagnostic, Span};

/// What people type from other languages, and what to write.
const HABITS: &[(&[&str], &str)] = &[
    (&["True", "TRUE"], "write `true`"),
    (&["False", "FALSE"], "write `false`"),
    (&["None", "nil", "NULL", "Null", "undefined"], "write `null`"),
    (&["range"], "a range is written `0..n-1`, and includes both ends"),
    (&["length", "size"], "the length of an array is `len(a)`"),
    (&["push"], "write `a set append(a, x)`"),
    (&["avg", "average"], "write `mean`"),
    (&["sorted"], "write `sort`"),
    (&["int"], "write `floor(x)`, or `number(t)` for text"),
    (&["rand", "randint"], "`d(n)` gives a whole number from 1 to n, and `random()` a float"),
    (&["input"], "write `ask(prompt)`"),
    (&["quote"], "write `quote(e)`"),
    (&[MODULE], "write `use pit`, or one of its names, such as `pit.play`"),
];

/// The error for mentioning `name` at `span`, where the user's names are those in `known`.
pub fn unknown_name<'a>(
    name: &str,
    span: Span,
    program: &Program,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    let error = Diagnostic::error(format!("`{name}` has not been set")).at(span);
    let after_name = program.sources.get(span.source).text.get(span.start as usize + name.len()..);
    let after_name = after_name.unwrap_or_default();
    if let Some(hint) = habit_hint(name, after_name) {
        return error.hint(hint);
    }
    let candidates = known.into_iter().chain(builtins::all().map(|builtin| builtin.name));
    let error = error.suggest(name, candidates);
    if error.hints.is_empty() {
        return error.hint(format!("give it a value first, as in `{name} set 0`"));
    }
    error
}

fn habit_hint(name: &str, after_name: &str) -> Option<String> {
    let rest = after_name.trim_start_matches(' ');
    if rest.starts_with('=') && !rest.starts_with("==") {
        return Some(format!("`=` compares; to store a value, write `{name} set …`"));
    }
    let hyphenated: String =
        after_name.chars().take_while(|c| c.is_alphanumeric() || *c == '-').take(40).collect();
    let joined = format!("{name}{}", hyphenated.replace('-', "_"));
    if builtins::find_in_module(&joined).is_some() {
        return Some(format!(
            "`{joined}` is in the Pit module: write `use pit` first, or `pit.{joined}`"
        ));
    }
    HABITS.iter().find(|(names, _)| names.contains(&name)).map(|(_, hint)| (*hint).to_owned())
}

pub fn set_while_running(name: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` is set while its own definition is running")).hint(format!(
        "that would replace the definition: use another name, or `local {name} set …`"
    ))
}

pub fn wrong_argument_count(unit: &Unit, given: usize) -> Diagnostic {
    let (signature, wanted) = (unit.signature(), count_arguments(unit.param_count));
    let arrow = if unit.kind == super::UnitKind::Lambda { " -> …" } else { "" };
    Diagnostic::error(format!("`{signature}{arrow}` takes {wanted}, but was given {given}"))
}
