//! What Tab offers: commands, names, the members of the module or of a dictionary, and paths.

use std::collections::BTreeMap;

use rustyline::completion::{FilenameCompleter, Pair};

use super::commands;
use crate::builtins::{self, Builtin, MODULE};
use crate::interpreter::Runner;
use crate::syntax::{self, KEYWORDS, TokenClass};
use crate::value::Value;

/// A dictionary with more keys is a table to look things up in, and not a record.
const FIELDS: usize = 100;

const INDENT: &str = "  ";

/// What is in scope at the prompt.
#[derive(Default)]
pub struct Names {
    /// The user's names, each with the names that may follow it and a dot.
    variables: BTreeMap<String, Vec<String>>,
    module_in_scope: bool,
}

impl Names {
    pub fn of(runner: &Runner) -> Self {
        let (program, world) = (&runner.machine.shared.program, &runner.machine.world);
        let variables = program.variables(world).map(|(name, value)| (name.into(), fields(value)));
        Self { variables: variables.collect(), module_in_scope: world.module_in_scope }
    }

    /// The built-in that the last name in `code` means.
    pub fn builtin_ending(&self, code: &str) -> Option<&'static Builtin> {
        match last_name(code) {
            (Some(MODULE), name) => builtins::find_in_module(name),
            (None, name) if !self.variables.contains_key(name) => builtins::find(name)
                .or_else(|| builtins::find_in_module(name).filter(|_| self.module_in_scope)),
            _ => None,
        }
    }

    /// Every name that may stand alone, or after `owner` and a dot.
    fn after(&self, owner: Option<&str>) -> Vec<&str> {
        let members = crate::pit::BUILTINS.iter().map(|builtin| builtin.name);
        match (owner, owner.and_then(|owner| self.variables.get(owner))) {
            (_, Some(fields)) => fields.iter().map(String::as_str).collect(),
            (Some(MODULE), None) => members.collect(),
            (Some(_), None) => Vec::new(),
            (None, None) => (self.variables.keys().map(String::as_str))
                .chain(builtins::all().map(|builtin| builtin.name))
                .chain(members.filter(|_| self.module_in_scope))
                .chain(KEYWORDS.iter().copied())
                .chain([MODULE, "quote"])
                .collect(),
        }
    }
}

/// The keys of a record, or the columns of a table.
fn fields(value: &Value) -> Vec<String> {
    let record = if let Value::Array(rows) = value { rows.first() } else { Some(value) };
    let Some(Value::Dict(record)) = record else { return Vec::new() };
    let keys = record.iter().take(FIELDS).filter_map(|(key, _)| key.as_str());
    keys.filter(|key| syntax::is_name(key)).map(str::to_owned).collect()
}

/// Where the word at the end of `typed` starts, and what it could become.
pub fn complete(typed: &str, names: &Names) -> (usize, Vec<Pair>) {
    // So a pasted tab is harmless, where the terminal does not mark a paste.
    if typed.rsplit('\n').next().is_some_and(|line| line.trim().is_empty()) {
        return words(typed, "", vec![INDENT]);
    }
    match commands::split(typed) {
        Some(_) if !typed.trim_start().contains(char::is_whitespace) => {
            words(typed, typed.trim_start(), commands::names().collect())
        }
        Some((":load" | ":save" | ":save!", path)) => {
            paths(typed, path.trim_start_matches(['"', '\'']))
        }
        Some((_, code)) => in_code(typed, code, names),
        None => in_code(typed, typed, names),
    }
}

fn in_code(typed: &str, code: &str, names: &Names) -> (usize, Vec<Pair>) {
    let last_part = syntax::classify(code).pop().filter(|(range, _)| range.end == code.len());
    if let Some((range, TokenClass::Text)) = last_part {
        let mut text = code[range].chars();
        text.next();
        return paths(typed, text.as_str());
    }
    match last_name(code) {
        (None, start) if code[..code.len() - start.len()].trim() == "use" => {
            words(typed, start, vec![MODULE])
        }
        (None, "") => words(typed, "", Vec::new()),
        (owner, start) => words(typed, start, names.after(owner)),
    }
}

/// The name that `code` ends with, which may be empty, and the one before its dot.
fn last_name(code: &str) -> (Option<&str>, &str) {
    fn split(code: &str) -> (&str, &str) {
        code.split_at(code.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len())
    }
    let (before, name) = split(code);
    let owner = before.strip_suffix('.').filter(|before| !before.ends_with('.'));
    (owner.map(|before| split(before).1), name)
}

/// The `candidates` that begin with `start`, which ends `typed`.
fn words(typed: &str, start: &str, mut candidates: Vec<&str>) -> (usize, Vec<Pair>) {
    candidates.retain(|candidate| candidate.starts_with(start));
    candidates.sort_unstable();
    candidates.dedup();
    let pair = |word: &str| Pair { display: word.into(), replacement: word.into() };
    (typed.len() - start.len(), candidates.into_iter().map(pair).collect())
}

/// The paths that begin with `start`, which ends `typed`.
fn paths(typed: &str, start: &str) -> (usize, Vec<Pair>) {
    // After a single quote, the completer takes every character as it is.
    let quoted = format!("'{start}");
    match FilenameCompleter::new().complete_path(&quoted, quoted.len()) {
        Ok((1, paths)) => (typed.len() - start.len(), paths),
        _ => (typed.len(), Vec::new()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lines that Tab could make of `typed`.
    fn completed(typed: &str) -> Vec<String> {
        let variables = [("hero".to_owned(), vec!["armour".to_owned(), "hp".to_owned()])];
        let names = Names { variables: variables.into(), module_in_scope: false };
        let (start, pairs) = complete(typed, &names);
        pairs.iter().map(|pair| format!("{}{}", &typed[..start], pair.replacement)).collect()
    }

    #[test]
    fn tab_offers_what_fits_the_place() {
        assert_eq!(completed("1..her"), ["1..hero"]);
        assert_eq!(completed("hero."), ["hero.armour", "hero.hp"]);
        assert_eq!(completed("é |> shuf"), ["é |> shuffle"]);
        assert_eq!(completed("conti"), ["continue"]);
        assert_eq!(completed("pit.ana"), ["pit.analyze"]);
        assert_eq!(completed("use "), ["use pit"]);
        assert_eq!(completed(":re"), [":reset"]);
        assert_eq!(completed(":help shuf"), [":help shuffle"]);
        assert_eq!(completed(":load examples/top"), [":load examples/top.dsl"]);
        assert_eq!(completed("x + load(\"examples/top"), ["x + load(\"examples/top.dsl"]);
        assert_eq!(completed("  "), ["    "]);
    }

    #[test]
    fn tab_offers_nothing_out_of_scope() {
        for typed in ["analy", "villain.h", "1 + ", "f(x).su"] {
            assert_eq!(completed(typed), [""; 0], "{typed}");
        }
    }
}
