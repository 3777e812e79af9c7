//! What could be typed at a place.

use std::ops::Range;

use super::analysis::{Analysis, ROOT, Site, Symbol};
use super::describe::{Description, Sort};
use crate::builtins::Builtin;
use crate::library::{self, MODULE};
use crate::sorted::{CompactSort, SortedMap};
use crate::syntax::{self, KEYWORDS, Kind, Place};
use crate::tree::Program;
use crate::value::Value;
use crate::world::World;

/// A dictionary with more keys is a table to look things up in, and not a record.
const FIELDS: usize = 100;

#[derive(Debug)]
pub enum Completion {
    /// Any of these may replace the `typed` start of a name. The likeliest come first, and it is for
    /// the caller to match them with what is typed.
    Names {
        typed: Range<usize>,
        candidates: Vec<Candidate>,
    },
    /// The place is inside text, after `typed`. A script gives it to `taker`: `use`, or a function.
    Text {
        typed: Range<usize>,
        taker: String,
    },
    Nothing,
}

#[derive(Debug)]
pub struct Candidate {
    pub name: String,
    pub description: Description,
}

/// What has been set before the script starts, as at a REPL's prompt.
#[derive(Default)]
pub struct Live {
    /// Each name, with the names that may follow it and a dot.
    variables: SortedMap<String, Vec<String>>,
    module_in_scope: bool,
}

impl Live {
    pub fn of(program: &Program, world: &World) -> Self {
        let variables = program.variables(world).map(|(name, value)| (name.into(), fields(value)));
        Self { variables: variables.collect(), module_in_scope: world.module_in_scope }
    }

    /// The built-in that the last name in `code` means. This is quick enough to ask at every key.
    pub fn builtin_ending(&self, code: &str) -> Option<&'static Builtin> {
        let (before, name) = code.split_at(start_of_name(code));
        match before.strip_suffix('.').filter(|before| !before.ends_with('.')) {
            Some(owner) if &owner[start_of_name(owner)..] == MODULE => {
                library::find_in_module(name)
            }
            None if !self.variables.contains_key(name) => library::find(name)
                .or_else(|| library::find_in_module(name).filter(|_| self.module_in_scope)),
            _ => None,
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

fn start_of_name(code: &str) -> usize {
    code.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len()
}

impl Analysis {
    pub fn complete(&self, offset: usize, live: &Live) -> Completion {
        let (root, text) = (self.root(), self.text());
        let in_comment = |comment: &Range<usize>| {
            let is_open = !text[comment.clone()].ends_with("*/");
            comment.start < offset && offset < comment.end + usize::from(is_open)
        };
        if root.parse.comments.iter().any(in_comment) {
            return Completion::Nothing;
        }
        let touched = root.token_before(offset).filter(|at| offset <= at.token().range().end);
        let start = match touched.map(|at| (at, at.kind())) {
            Some((at, Kind::Text | Kind::UnclosedText)) => return in_text(at, offset),
            Some((at, kind)) if matches!(kind, Kind::Name | Kind::Dice) || kind.is_keyword() => {
                at.token().range().start
            }
            Some((_, Kind::Number | Kind::Malformed | Kind::UnclosedComment)) => {
                return Completion::Nothing;
            }
            _ => offset,
        };
        let mut candidates = match root.token_before(start).map(|at| (at, at.kind())) {
            Some((dot, Kind::Dot)) => self.after_dot(dot.previous(), start, live),
            Some((_, Kind::Use)) => vec![bare(MODULE, Sort::Module)],
            _ => self.in_scope(start, live),
        };
        let mut seen = foldhash::HashSet::default();
        candidates.retain(|candidate| seen.insert(candidate.name.clone()));
        Completion::Names { typed: start..offset, candidates }
    }

    fn in_scope(&self, offset: usize, live: &Live) -> Vec<Candidate> {
        let root = self.root();
        let described = |name: &str, description: Option<Description>| Candidate {
            name: name.to_owned(),
            description: description.unwrap_or(Description::bare(Sort::Variable)),
        };
        let locals = root.names.visible_at(offset).map(|local| {
            let site = Site { document: ROOT, index: root.names.mentions_before(local.name.start) };
            described(&root.text()[local.name.clone()], self.describe_site(site))
        });
        let mut globals: Vec<_> = self.bound_globals().collect();
        globals.sort_compact();
        let module = members().filter(|_| self.module_in_scope || live.module_in_scope);
        locals
            .chain(
                globals
                    .into_iter()
                    .map(|name| described(name, self.describe(Symbol::Global(name)))),
            )
            .chain(live.variables.keys().map(|name| bare(name, Sort::Variable)))
            .chain(library::all().map(of_builtin))
            .chain(module)
            .chain([bare("quote", Sort::Function), bare(MODULE, Sort::Module)])
            .chain(KEYWORDS.iter().map(|word| bare(word, Sort::Keyword)))
            .collect()
    }

    /// The keys that `owner` is known to have, or else those of any record. One starts at `typing`.
    fn after_dot(&self, owner: Place, typing: usize, live: &Live) -> Vec<Candidate> {
        let range = owner.token().range();
        let mention = self.root().names.mention_at(range.start).filter(|it| it.range == range);
        let sites = mention.map(|it| self.sites(self.symbol(ROOT, it))).unwrap_or_default();
        let bindings = sites.iter().filter_map(|site| self.mention(*site).binding());
        let held = mention.filter(|it| it.local.is_none()).and(live.variables.get(owner.typed()));
        if held.is_none() && self.is_module(owner) {
            return members().collect();
        }
        let known = bindings.flat_map(|binding| &binding.fields).chain(held.into_iter().flatten());
        let mut keys: Vec<&str> = known.map(String::as_str).collect();
        if keys.is_empty() && held.is_none() && owner.kind() != Kind::Number {
            for (number, document) in self.documents.iter().enumerate() {
                let others =
                    document.names.fields.iter().filter(|it| (number, it.start) != (ROOT, typing));
                keys.extend(others.map(|field| &document.text()[field.clone()]));
            }
            keys.sort_compact();
        }
        keys.into_iter().map(|key| bare(key, Sort::Field)).collect()
    }
}

fn in_text(text: Place, offset: usize) -> Completion {
    let range = text.token().range();
    if text.kind() == Kind::Text && offset == range.end {
        return Completion::Nothing;
    }
    let taker = match super::signature::enclosing_call(text.previous()) {
        _ if text.previous().kind() == Kind::Use => "use",
        _ if text.previous().kind() == Kind::Name => text.previous().typed(),
        call => call.map_or("", |(name, _)| name.typed()),
    };
    let start = text.text.ceil_char_boundary(range.start + 1);
    Completion::Text { typed: start..offset, taker: taker.to_owned() }
}

fn members() -> impl Iterator<Item = Candidate> {
    library::members().map(of_builtin)
}

fn of_builtin(builtin: &Builtin) -> Candidate {
    Candidate { name: builtin.name.to_owned(), description: Description::of_builtin(builtin) }
}

fn bare(name: &str, sort: Sort) -> Candidate {
    Candidate { name: name.to_owned(), description: Description::bare(sort) }
}
