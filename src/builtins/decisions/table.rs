//! A strategy given as rows, indexed so that a decision is one hash look-up.

use std::cell::RefCell;

use super::{Decision, loose};
use crate::chance::Chance;
use crate::diagnostic::{Diagnostic, Result, bail};
use crate::guard;
use crate::value::{Array, Dict, Entries, Value};

/// The columns of a strategy that are not entries of the view.
pub const RESERVED_COLUMNS: [&str; 6] = ["player", "view", "options", "choice", "chance", "margin"];

/// Reads the value that [`index`] makes.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    /// The entries of a view that have a column each, unless the view is one column.
    entries: Option<&'a Array>,
    has_player: bool,
    has_options: bool,
    /// Whether each choice is a dictionary from option to weight.
    pub mixes: bool,
    /// By the cells of a row that say when it applies: player, view and options.
    choices: &'a Dict,
    /// What each choice that is text may have been before it went through a file.
    restored: &'a Dict,
}

/// A table as an ordinary value.
pub fn index(rows: &[Value]) -> Result<Value> {
    let columns = match rows.first() {
        Some(first) => record(first, 0)?.keys().cloned().collect(),
        None => Vec::new(),
    };
    let column = |name: &str| columns.iter().find(|column| column.as_str() == Some(name));
    let is_entry =
        |column: &&Value| !column.as_str().is_some_and(|it| RESERVED_COLUMNS.contains(&it));
    let entries: Vec<Value> = columns.iter().filter(is_entry).cloned().collect();
    let view = column("view").map_or(&entries[..], std::slice::from_ref);
    let (player, options) = (column("player"), column("options"));
    let key_columns: Vec<&Value> = player.into_iter().chain(view).chain(options).collect();
    let has_chance = |row: &Value| matches!(row, Value::Dict(row) if row.field("chance").is_some());
    let mixes = rows.iter().any(has_chance);

    let choice_column = Value::text("choice")?;
    let mut choices = Entries::with_capacity_and_hasher(rows.len(), Default::default());
    for (at, row) in rows.iter().enumerate() {
        guard::poll_every(at)?;
        let row = record(row, at)?;
        let choice = cell(row, at, &choice_column)?;
        let key = key_columns.iter().map(|name| cell(row, at, name)).collect::<Result<_>>()?;
        let key = Value::array(key)?;
        if mixes {
            add_weight(choices.entry(key).or_insert(Value::dict([])?), choice, weight(row, at)?)?;
        } else if let Some(other) = choices.insert(key, choice.clone()).filter(|it| *it != choice) {
            bail!("row {} of this strategy picks {}, but an earlier row picks {} at the same view",
                at + 1, choice.brief(), other.brief();
                "remove one of them, or add a column `chance` to mix them");
        }
    }
    let mut restored = Entries::default();
    for at in 0..choices.len() {
        guard::poll_every(at)?;
        let key = &choices.keys()[at];
        for other in [loose::typed(key), loose::with_parsed_cells(key)].into_iter().flatten() {
            let choice = choices[at].clone();
            choices.entry(other).or_insert(choice);
        }
        let choice = &choices[at];
        if choice.as_str().is_some() && !restored.contains_key(choice) {
            restored.insert(choice.clone(), loose::restored(choice).unwrap_or(choice.clone()));
        }
    }
    let entries = if column("view").is_some() { Value::Null } else { Value::array(entries)? };
    let flags = [player.is_some(), options.is_some(), mixes].map(Value::from);
    let tables = [Dict::new(choices)?, Dict::new(restored)?].map(Value::Dict);
    Value::array([&[entries][..], &flags, &tables].concat())
}

/// For a study, which may follow the same rows afresh in every trial.
pub fn index_once(rows: &Array) -> Result<Value> {
    thread_local! {
        /// The latest two tables, which is one for each seat of most games, and their indexes.
        static RECENT: RefCell<[(Value, Value); 2]> = RefCell::default();
    }
    let table = Value::Array(rows.clone());
    RECENT.with_borrow_mut(|recent| {
        if let Some((_, known)) = recent.iter().find(|(other, _)| other.shares_memory_with(&table))
        {
            return Ok(known.clone());
        }
        recent.swap(0, 1);
        recent[0] = (table, index(rows)?);
        Ok(recent[0].1.clone())
    })
}

fn record(row: &Value, at: usize) -> Result<&Dict> {
    match row {
        Value::Dict(entries) if row.is_data() => Ok(entries),
        _ => Err(row
            .mismatch(format_args!("row {} of a strategy must be a dictionary of data", at + 1))
            .hint(r#"for example, `{points: 20, choice: "hold"}`"#)),
    }
}

fn cell(row: &Dict, at: usize, name: &Value) -> Result<Value> {
    row.get(name).cloned().ok_or_else(|| {
        let keys = Value::array(row.keys().cloned().collect()).unwrap_or_default().brief();
        Diagnostic::error(format!("row {} of this strategy has no {}", at + 1, name.brief()))
            .note(format!("its keys are {keys}, and their case matters"))
            .hint("every row needs the view, as `view` or entry by entry, and its `choice`")
    })
}

/// A blank `chance` is certainty.
fn weight(row: &Dict, at: usize) -> Result<Value> {
    let written = row.field("chance").filter(|it| !it.is_null()).unwrap_or(&Value::Int(1));
    let chance = loose::typed(written).unwrap_or_else(|| written.clone());
    if chance.to_f64().is_some_and(|x| x >= 0.0) {
        return Ok(chance);
    }
    Err(written.mismatch(format_args!("the chance in row {} must be a number from 0", at + 1)))
}

fn add_weight(weights: &mut Value, choice: Value, weight: Value) -> Result<()> {
    let Value::Dict(weights) = weights else { unreachable!("a mixed choice is a dictionary") };
    if weight.truth()? {
        let total =
            crate::value::number::add(weights.get(&choice).unwrap_or(&0_i64.into()), &weight);
        weights.insert(choice, total?)?;
    }
    Ok(())
}

impl<'a> Table<'a> {
    pub fn of(indexed: &'a Value) -> Self {
        let parts = if let Value::Array(parts) = indexed { &parts[..] } else { &[] };
        let [entries, player, options, mixes, Value::Dict(choices), Value::Dict(restored)] = parts
        else {
            unreachable!("only `follow` makes a table")
        };
        let [has_player, has_options, mixes] =
            [player, options, mixes].map(|flag| matches!(flag, Value::True));
        let entries = if let Value::Array(entries) = entries { Some(entries) } else { None };
        Self { entries, has_player, has_options, mixes, choices, restored }
    }

    /// It draws only where the table gives a view several choices.
    pub fn pick(self, decision: Decision, chance: &mut Chance) -> Result<Value> {
        match self.row(decision)? {
            Value::Dict(weights) if self.mixes => match weights.len() {
                0 => Err(self.lacks(decision)),
                1 => self.option(decision, &weights.keys()[0]),
                _ => {
                    self.option(decision, &weights.keys()[chance.weighted(weights.values(), None)?])
                }
            },
            choice => self.option(decision, choice),
        }
    }

    /// For a table that does not mix.
    pub fn look_up(self, decision: Decision) -> Result<Value> {
        self.option(decision, self.row(decision)?)
    }

    fn row(self, decision: Decision) -> Result<&'a Value> {
        let key = self.key(decision).ok_or_else(|| self.lacks(decision))?;
        let found = (self.choices.get(&key))
            .or_else(|| self.choices.get(&loose::typed(&key)?))
            .or_else(|| self.choices.get(&loose::with_spelt_cells(&key)?));
        found.ok_or_else(|| self.lacks(decision))
    }

    /// `None` if the view has other entries than the table has columns.
    fn key(self, Decision { options, view, player }: Decision) -> Option<Value> {
        let mut cells = Vec::with_capacity(self.entries.map_or(1, |it| it.len()) + 2);
        cells.extend(self.has_player.then(|| player.clone()));
        match (self.entries, view) {
            (None, _) => cells.push(view.clone()),
            (Some(names), Value::Null) if names.is_empty() => {}
            (Some(names), Value::Dict(view)) if names.len() == view.len() => {
                for (name, (key, value)) in names.iter().zip(view.iter()) {
                    cells.push(if name == key { value } else { view.get(name)? }.clone());
                }
            }
            _ => return None,
        }
        cells.extend(self.has_options.then(|| Value::Array(options.clone())));
        Value::array(cells).ok()
    }

    #[cold]
    fn lacks(self, decision: Decision) -> Diagnostic {
        let (view, player) = (decision.view.brief(), decision.player.brief());
        let options = Value::Array(decision.options.clone()).brief();
        let error = Diagnostic::error(format!("the strategy has no row for the view {view}"))
            .note(format!("player {player} has the options {options}"));
        match self.entries {
            Some(names) if self.key(decision).is_none() && !self.choices.is_empty() => {
                let entries = Value::Array(names.clone()).brief();
                let error =
                    error.hint(format!("its rows are for views with the entries {entries}"));
                match extra_column(names, decision.view).map(Value::brief) {
                    Some(extra) => error.hint(format!(
                        "if {extra} is only a note, drop it: `follow(map(rows, row -> remove_at(row, {extra})))`"
                    )),
                    None => error,
                }
            }
            _ => error.hint(
                "add a row for it, or if the game has changed, find the strategy again with `best`",
            ),
        }
    }

    /// The option that a cell names.
    fn option(self, decision: Decision, choice: &Value) -> Result<Value> {
        let equal = |cell: &Value| decision.options.iter().find(|option| *option == cell);
        let found = equal(choice)
            .or_else(|| equal(self.restored.get(choice)?))
            .or_else(|| decision.options.iter().find(|option| loose::are_alike(option, choice)));
        found.cloned().ok_or_else(|| decision.refuse(choice))
    }
}

/// A column that is no entry of the view, such as one of notes, if each entry has its column.
fn extra_column<'a>(names: &'a Array, view: &Value) -> Option<&'a Value> {
    let Value::Dict(view) = view else { return None };
    let extra = names.iter().find(|name| !view.contains_key(*name));
    extra.filter(|_| view.keys().all(|key| names.contains(key)))
}
