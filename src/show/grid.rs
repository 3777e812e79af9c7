//! A value laid out in rows and columns, for a table or a CSV file.

use indexmap::IndexSet;

use super::format::Format;
use super::label;
use crate::diagnostic::{Diagnostic, Result};
use crate::guard;
use crate::limits::VALUE_ITEMS;
use crate::value::{Array, Dict, Kind, Value, Weights};

pub struct Grid {
    pub columns: Vec<Column>,
    pub rows: usize,
}

pub struct Column {
    pub name: Value,
    /// Whether the value gave no name, so that this is one of ours, which only a file needs.
    pub is_unnamed: bool,
    /// Whether it says what a row is about, as a sweep's setting does, rather than what was found.
    pub is_setting: bool,
    /// Whether its texts are figures and labels that have already been written out.
    pub is_written: bool,
    pub format: Option<Format>,
    pub cells: Vec<Value>,
}

/// Together, these keys tell a `summary`.
pub const SUMMARY_KEYS: [&str; 3] = ["mean", "sd", "median"];

type Keys<'a> = IndexSet<&'a Value, foldhash::fast::FixedState>;

impl Grid {
    pub fn of(value: &Value) -> Result<Self> {
        let (items, columns) = match value {
            Value::Array(items) => (items.len(), array_columns(items)?),
            Value::Dict(dict) => (dict.len(), dict_columns(dict)?),
            _ => {
                return Err(value.mismatch("a table needs an array or a dictionary").hint(
                    "each dictionary in an array is a row, as in `[{name: \"orc\", hp: 15}]`",
                ));
            }
        };
        Ok(Self { rows: columns.first().map_or(items, |column| column.cells.len()), columns })
    }
}

impl Column {
    pub fn named(name: &Value, cells: impl Iterator<Item = Value>) -> Self {
        Self {
            name: name.clone(),
            is_unnamed: false,
            is_setting: false,
            is_written: false,
            format: None,
            cells: cells.collect(),
        }
    }

    pub fn titled<'a>(title: &str, cells: impl Iterator<Item = &'a Value>) -> Result<Self> {
        Ok(Self::named(&Value::text(title)?, cells.cloned()))
    }

    pub fn unnamed(self) -> Self {
        Self { is_unnamed: true, ..self }
    }

    /// Whether the cell lines up as a number does.
    pub fn is_figure(&self, cell: &Value) -> bool {
        let is_figure = |text: &str| {
            label::is_percentage(text) || (self.is_written && text.parse::<f64>().is_ok())
        };
        cell.kind() == Kind::Number || cell.as_str().is_some_and(is_figure)
    }

    /// The cell in the column's format, if that applies to it.
    pub fn formatted(&self, cell: &Value) -> Option<String> {
        self.format?.write_value(cell)
    }
}

/// The values as dictionaries, if there are some and all are.
pub fn all_dicts<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<Vec<&'a Dict>> {
    let dict = |value: &'a Value| if let Value::Dict(dict) = value { Some(dict) } else { None };
    values.into_iter().map(dict).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
}

/// The values as arrays, if there are some and all are.
pub fn all_arrays<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<Vec<&'a Array>> {
    let array = |value: &'a Value| if let Value::Array(array) = value { Some(array) } else { None };
    values.into_iter().map(array).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
}

/// Every key of the dictionaries, in the order of first sight. Outcomes are sorted, as are the
/// numbers that `at_least` and `round` leave of them.
pub fn all_keys<'a>(dicts: &[&'a Dict]) -> Result<Keys<'a>> {
    let mut keys = Keys::default();
    for (step, key) in dicts.iter().flat_map(|dict| dict.keys()).enumerate() {
        guard::poll_every(step)?;
        keys.insert(key);
    }
    if dicts.iter().all(|dict| is_by_outcome(dict)) {
        keys.sort_unstable();
    }
    Ok(keys)
}

pub fn is_summary(dict: &Dict) -> bool {
    SUMMARY_KEYS.iter().all(|key| dict.field(key).is_some())
}

pub fn is_by_outcome(dict: &Dict) -> bool {
    dict.distribution().is_some()
        || (dict.keys().all(|key| key.kind() == Kind::Number) && dict.keys().is_sorted())
}

/// A column for each key of the dictionaries, which are its rows.
pub fn record_columns(records: &[&Dict]) -> Result<Vec<Column>> {
    let keys = all_keys(records)?;
    check_room(records.len(), keys.len())?;
    // Beside records, a distribution's missing keys are not outcomes whose weight is 0.
    let are_outcomes = records.iter().all(|record| is_by_outcome(record));
    let cell = |record: &Dict, key: &Value| {
        if are_outcomes {
            weight(record, key)
        } else {
            record.get(key).cloned().unwrap_or_default()
        }
    };
    let column = |key| Column {
        is_setting: records.iter().all(|record| record.is_setting(key)),
        ..Column::named(key, records.iter().map(|record| cell(record, key)))
    };
    keys.into_iter().map(|key| guard::poll().map(|()| column(key))).collect()
}

fn array_columns(items: &[Value]) -> Result<Vec<Column>> {
    if let Some(records) = all_dicts(items) {
        return spread_last(record_columns(&records)?);
    }
    if let Some(rows) = all_arrays(items) {
        if let Some(columns) = under_first_row(&rows)? {
            return Ok(columns);
        }
        return position_columns(&rows);
    }
    if items.is_empty() {
        return Ok(Vec::new());
    }
    Ok(vec![Column::titled("value", items.iter())?.unnamed()])
}

/// A column for each position in the arrays, which are its rows.
pub fn position_columns(rows: &[&Array]) -> Result<Vec<Column>> {
    let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    check_room(rows.len(), width)?;
    let column = |at: usize| {
        let cells = rows.iter().map(|row| row.get(at).cloned().unwrap_or_default());
        guard::poll().map(|()| Column::named(&at.into(), cells).unnamed())
    };
    (0..width).map(column).collect()
}

/// Columns named by the first row, if that is a different text for each of them.
fn under_first_row(rows: &[&Array]) -> Result<Option<Vec<Column>>> {
    let [names, body @ ..] = rows else { return Ok(None) };
    let texts: Keys = names.iter().filter(|name| name.as_str().is_some()).collect();
    if body.is_empty() || texts.is_empty() || rows.iter().any(|row| row.len() != texts.len()) {
        return Ok(None);
    }
    check_room(body.len(), names.len())?;
    let column = |(at, name)| Column::named(name, body.iter().map(|row| Value::clone(&row[at])));
    Ok(Some(names.iter().enumerate().map(column).collect()))
}

/// A sweep of distributions gets a column for each outcome in place of its `result`.
fn spread_last(mut columns: Vec<Column>) -> Result<Vec<Column>> {
    let Some((last, settings)) = columns.split_last() else { return Ok(columns) };
    let Some(results) = all_dicts(&last.cells) else { return Ok(columns) };
    if !results.iter().all(|result| !result.is_empty() && is_by_outcome(result)) {
        return Ok(columns);
    }
    let outcomes = record_columns(&results)?;
    let taken: Keys = settings.iter().map(|setting| &setting.name).collect();
    if outcomes.iter().all(|outcome| !taken.contains(&outcome.name)) {
        columns.pop();
        columns.extend(outcomes);
    }
    Ok(columns)
}

fn dict_columns(dict: &Dict) -> Result<Vec<Column>> {
    if let Some(distribution) = dict.distribution() {
        let title = if distribution.weights == Weights::Counts { "count" } else { "probability" };
        return Ok(vec![
            Column { is_setting: true, ..Column::titled("outcome", dict.keys())? },
            Column::titled(title, dict.values())?,
        ]);
    }
    if let Some(inner) = all_dicts(dict.values()) {
        if !inner.iter().all(|inner| is_by_outcome(inner)) {
            return with_first("key", dict.keys(), record_columns(&inner)?, true);
        }
        let outcomes = all_keys(&inner)?;
        check_room(outcomes.len(), inner.len())?;
        let column = |(name, inner): (_, &Dict)| {
            let cells = outcomes.iter().map(|outcome| weight(inner, outcome));
            guard::poll().map(|()| Column::named(name, cells))
        };
        let columns = dict.keys().zip(inner.iter().copied()).map(column).collect::<Result<_>>()?;
        return with_first("outcome", outcomes.iter().copied(), columns, false);
    }
    if let Some(arrays) = all_arrays(dict.values())
        && arrays.iter().all(|array| array.len() == arrays[0].len())
    {
        check_room(arrays[0].len(), arrays.len())?;
        let column = |(name, array): (_, &Array)| Column::named(name, array.iter().cloned());
        return Ok(dict.keys().zip(arrays).map(column).collect());
    }
    with_first("key", dict.keys(), vec![Column::titled("value", dict.values())?.unnamed()], true)
}

/// Puts a column of labels before the others, under a title that none of them has.
pub fn with_first<'a>(
    title: &str,
    labels: impl Iterator<Item = &'a Value>,
    mut columns: Vec<Column>,
    is_unnamed: bool,
) -> Result<Vec<Column>> {
    let mut title = title.to_owned();
    while columns.iter().any(|column| column.name.as_str() == Some(&title)) {
        title.push('_');
    }
    columns.insert(0, Column { is_unnamed, is_setting: true, ..Column::titled(&title, labels)? });
    Ok(columns)
}

fn weight(dict: &Dict, key: &Value) -> Value {
    let absent = || if dict.distribution().is_some() { Value::Int(0) } else { Value::Null };
    dict.get(key).cloned().unwrap_or_else(absent)
}

/// Rows that share few keys make a grid far larger than the value.
fn check_room(rows: usize, columns: usize) -> Result<()> {
    let cells = rows.saturating_mul(columns);
    if cells as u64 > VALUE_ITEMS {
        return Err(Diagnostic::limit(format!("{rows} rows of {columns} columns are too many"))
            .hint("each key of any row makes a column"));
    }
    guard::reserve(cells * size_of::<Value>())
}
