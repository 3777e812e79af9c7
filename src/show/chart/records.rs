//! Rows, read as settings and the figures that were measured under them.
//!
//! A sweep's rows know their settings. In other rows, they are the columns before `result` or,
//! without one, the first columns that tell the rows apart.

use foldhash::{HashMap, HashMapExt};

use super::{coordinate, nothing_to_draw};
use crate::diagnostic::{Result, bail};
use crate::guard;
use crate::show::format::Format;
use crate::show::grid::{self, Column, Grid, all_arrays, all_dicts, record_columns};
use crate::show::label;
use crate::show::options::Options;
use crate::value::{Dict, Kind, Value};

pub struct Rows {
    /// The settings come first. There is at least one, and at least one result.
    pub columns: Vec<Column>,
    settings: usize,
    /// Whether the setting is the keys of a dictionary, which are names even if they are numbers.
    pub is_keyed: bool,
}

/// A number in each row.
pub struct Figure {
    pub name: String,
    /// The column of the rows that it is in.
    pub column: String,
    pub format: Option<Format>,
    pub values: Vec<Option<f64>>,
    /// The `low` and `high` of each row, or empty.
    pub intervals: Vec<Option<[f64; 2]>>,
}

impl Rows {
    /// `None` if `value` is series to be compared, unless the options treat it as a table.
    pub fn of(value: &Value, options: &Options) -> Result<Option<Self>> {
        let rows = Self::of_records(value)?.map(Self::with_percentages_read).transpose()?;
        let has_outcomes = |rows: &Self| match rows.results() {
            [result] => all_dicts(&result.cells)
                .is_some_and(|it| it.iter().all(|it| grid::is_by_outcome(it))),
            _ => false,
        };
        let names_an_array = |dict: &Dict| {
            options.x.as_ref().is_some_and(|name| dict.field(name).is_some())
                && all_arrays(dict.values()).is_some_and(|all| {
                    all.iter().all(|it| !it.is_empty() && it.len() == all[0].len())
                })
        };
        match (rows, value) {
            (Some(rows), _) if options.wants_matrix() && has_outcomes(&rows) => {
                if varying(rows.settings(), &[]).len() > 1 {
                    bail!("a cell holds one number, but these results are distributions";
                        "sweep one figure, such as `mean(exact(…))`");
                }
                Self::of_grid(value).map(Some)
            }
            (None, Value::Dict(dict)) if names_an_array(dict) => {
                Self::of_columns(Grid::of(value)?.columns).map(Some)
            }
            (None, _) if options.wants_matrix() => Self::of_grid(value).map(Some),
            (rows, _) => Ok(rows),
        }
    }

    /// If there is nothing else to draw, what `percent` wrote is read back as shares.
    fn with_percentages_read(mut self) -> Result<Self> {
        if self.results().iter().any(|it| is_drawable(it) && it.name.as_str() != Some("count")) {
            return Ok(self);
        }
        let share = |cell: &Value| match cell.as_str().filter(|text| label::is_percentage(text)) {
            Some(text) => Value::finite(text.trim_end_matches('%').parse::<f64>().ok()? / 100.0),
            None => cell.is_null().then_some(Value::Null),
        };
        for column in &mut self.columns[self.settings..] {
            guard::poll()?;
            if let Some(shares) = column.cells.iter().map(share).collect() {
                (column.cells, column.format) = (shares, Some(Format::Percent(None)));
            }
        }
        Ok(self)
    }

    fn of_records(value: &Value) -> Result<Option<Self>> {
        let columns = match value {
            Value::Array(items) => match all_records(&**items) {
                Some(records) => record_columns(&records)?,
                None => return Ok(None),
            },
            Value::Dict(dict) => {
                let is_rows =
                    |it: &Value| matches!(it, Value::Array(rows) if all_records(&**rows).is_some());
                let has_rows = match all_dicts(dict.values()) {
                    Some(inner) => !inner.iter().all(|it| grid::is_by_outcome(it)),
                    None => !dict.is_empty() && dict.values().all(is_rows),
                };
                if !has_rows {
                    return Ok(None);
                }
                let columns = match all_dicts(dict.values()) {
                    Some(_) => Grid::of(value)?.columns,
                    None => vec![
                        Column::titled("key", dict.keys())?.unnamed(),
                        Column::titled("result", dict.values())?,
                    ],
                };
                return Self { columns, settings: 1, is_keyed: true }.stacked().map(Some);
            }
            _ => return Ok(None),
        };
        Self::of_columns(columns)?.stacked().map(Some)
    }

    /// Any value, as its table lays it out.
    fn of_grid(value: &Value) -> Result<Self> {
        let columns = Grid::of(value)?.columns;
        match columns.first().filter(|first| !first.cells.is_empty()) {
            None => Err(nothing_to_draw()),
            Some(first) if first.is_setting && columns.len() > 1 => Self::of_columns(columns),
            Some(first) if columns.len() > 1 && !first.cells.iter().any(Value::is_numeric) => {
                Ok(Self { columns, settings: 1, is_keyed: true })
            }
            Some(_) => Self::numbered(columns),
        }
    }

    fn of_columns(columns: Vec<Column>) -> Result<Self> {
        if is_bare_summary(&columns) {
            return Self::numbered(columns);
        }
        if columns.len() < 2 {
            bail!("a chart of rows needs a column of settings and a column of results";
                "for one column, chart it alone, as in `rows.hp`");
        }
        Ok(Self { settings: count_settings(&columns)?, columns, is_keyed: false })
    }

    fn numbered(mut columns: Vec<Column>) -> Result<Self> {
        let positions: Vec<Value> = (0..columns[0].cells.len()).map(Value::from).collect();
        columns.insert(0, Column::titled("index", positions.iter())?.unnamed());
        Ok(Self { columns, settings: 1, is_keyed: true })
    }

    /// Where each result is itself rows, as in a sweep of `by_turn`, all of those in one table.
    fn stacked(self) -> Result<Self> {
        let [result] = self.results() else { return Ok(self) };
        let Some(tables) = all_arrays(&result.cells) else { return Ok(self) };
        let Some(records) = all_records(tables.iter().flat_map(|table| table.iter())) else {
            return Ok(self);
        };
        let inner = record_columns(&records)?;
        if inner.len() < 2 || is_bare_summary(&inner) {
            return Ok(self);
        }
        let settings = match inner.iter().take_while(|it| it.is_setting).count() {
            0 => Self::of_columns(record_columns(&records[..tables[0].len().max(1)])?)?
                .settings
                .min(inner.len() - 1),
            known => known.min(inner.len() - 1),
        };
        let repeated = |setting: &Column| {
            let cells = setting.cells.iter().zip(&tables);
            let cells =
                cells.flat_map(|(cell, table)| std::iter::repeat_n(cell.clone(), table.len()));
            Column { is_unnamed: setting.is_unnamed, ..Column::named(&setting.name, cells) }
        };
        let columns = self.settings().iter().map(repeated).chain(inner).collect();
        Ok(Self { columns, settings: self.settings + settings, is_keyed: false })
    }

    pub fn settings(&self) -> &[Column] {
        &self.columns[..self.settings]
    }

    pub fn results(&self) -> &[Column] {
        &self.columns[self.settings..]
    }

    pub fn len(&self) -> usize {
        self.columns[0].cells.len()
    }

    /// The column that a chart would call `name`.
    pub fn find(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|it| label::of(&it.name).is_ok_and(|it| it == name))
    }

    /// The figures that are `chosen` by name, or else all that are worth drawing, apart from those
    /// on the `axes`.
    pub fn figures(&self, chosen: &[String], axes: &[&Column]) -> Result<Vec<Figure>> {
        let is_free = |it: &&Column| !axes.iter().any(|axis| std::ptr::eq(*axis, *it));
        let results: Vec<&Column> = self.results().iter().filter(is_free).collect();
        let mut all = figures_in(&results)?;
        let mut figures = Vec::new();
        for name in chosen {
            let count = figures.len();
            figures.extend(all.extract_if(.., |figure| figure.column == *name));
            match self.find(name).filter(is_free) {
                Some(column) if figures.len() == count => figures.push(Figure::of(column)?),
                None if chosen.len() > 1 => {
                    bail!("`y` names {}, which is not a column of results", label::quoted(name))
                }
                _ => {}
            }
        }
        if figures.is_empty() && all.is_empty() {
            let stray = results.iter().flat_map(|it| &it.cells).find(|cell| !cell.is_null());
            return Err(stray
                .and_then(|cell| coordinate(cell).err())
                .unwrap_or_else(nothing_to_draw));
        }
        Ok(if figures.is_empty() { all } else { figures })
    }
}

impl Figure {
    fn of(column: &Column) -> Result<Self> {
        let number = |cell: &Value| (!cell.is_null()).then(|| coordinate(cell)).transpose();
        let values = column.cells.iter().map(number).collect::<Result<_>>()?;
        let name = label::of(&column.name)?;
        Ok(Self {
            column: name.clone(),
            name,
            format: column.format,
            values,
            intervals: Vec::new(),
        })
    }

    /// The format of an axis that measures these figures.
    pub fn format_of(figures: &[Self], options: &Options) -> Option<Format> {
        options.formats.for_axis(figures.iter().map(|it| &*it.column)).or(figures.first()?.format)
    }

    pub fn interval(&self, row: usize) -> Option<[f64; 2]> {
        *self.intervals.get(row)?
    }
}

/// The columns of numbers, but of a `summary` only the mean. `low` and `high` go with the figure
/// that lies between them.
fn figures_in(columns: &[&Column]) -> Result<Vec<Figure>> {
    let named = |name| columns.iter().copied().find(|it| it.name.as_str() == Some(name));
    let numbers = |name| named(name).filter(|it| is_drawable(it)).map(Figure::of).transpose();
    let mut figures = Vec::new();
    for column in columns {
        if is_drawable(column) {
            figures.push(Figure::of(column)?);
        } else if let Some(parts) = parts_with_summaries(column)? {
            let (outer, inner) = (label::of(&column.name)?, figures_in(&Vec::from_iter(&parts))?);
            let name = |inner: String| match (&*outer, &*inner) {
                ("result", _) => inner,
                (_, "mean") => outer.clone(),
                _ => format!("{outer} {inner}"),
            };
            let renamed = |it: Figure| Figure { name: name(it.name), column: outer.clone(), ..it };
            figures.extend(inner.into_iter().map(renamed));
        }
    }
    if is_summary(columns.iter().copied()) {
        figures.retain(|figure| ["mean", "low", "high"].contains(&&*figure.name));
    }
    let is_bound = |it: &Figure| ["count", "low", "high"].contains(&&*it.name);
    let (Some(low), Some(high)) = (numbers("low")?, numbers("high")?) else { return Ok(figures) };
    let ends = low.values.iter().zip(&high.values).map(|(low, high)| Some([(*low)?, (*high)?]));
    let intervals: Vec<_> = ends.map(|it| it.map(|[a, b]| [a.min(b), a.max(b)])).collect();
    let lies_between = |figure: &Figure| {
        let mut pairs = figure.values.iter().zip(&intervals).filter_map(|(x, ends)| x.zip(*ends));
        !is_bound(figure) && pairs.all(|(x, [low, high])| (low..=high).contains(&x))
    };
    let is_mean = |it: &Figure| matches!(&*it.name, "mean" | "result");
    if let Some(at) = figures.iter().position(is_mean).or(figures.iter().position(lies_between)) {
        figures[at].intervals = intervals;
        figures.retain(|figure| !is_bound(figure));
    }
    Ok(figures)
}

/// The columns inside a column of summaries, or of arrays or dictionaries of them.
pub fn parts_with_summaries(column: &Column) -> Result<Option<Vec<Column>>> {
    fn has_summary(value: &Value) -> bool {
        match value {
            Value::Dict(dict) => grid::is_summary(dict) || dict.values().any(has_summary),
            Value::Array(items) => items.iter().any(has_summary),
            _ => false,
        }
    }
    if !column.cells.first().is_some_and(has_summary) {
        return Ok(None);
    }
    match (all_dicts(&column.cells), all_arrays(&column.cells)) {
        (Some(records), _) => record_columns(&records).map(Some),
        (_, Some(arrays)) => grid::position_columns(&arrays).map(Some),
        _ => Ok(None),
    }
}

fn is_summary<'a>(columns: impl IntoIterator<Item = &'a Column>) -> bool {
    let is_telltale =
        |it: &&Column| it.name.as_str().is_some_and(|it| grid::SUMMARY_KEYS.contains(&it));
    columns.into_iter().filter(is_telltale).count() == grid::SUMMARY_KEYS.len()
}

/// Whether they are those of a `summary`, with no setting before them.
fn is_bare_summary(columns: &[Column]) -> bool {
    is_summary(columns) && matches!(columns[0].name.as_str(), Some("count" | "mean"))
}

fn is_drawable(column: &Column) -> bool {
    column.cells.iter().all(|cell| cell.is_numeric() || cell.is_null())
        && column.cells.iter().any(Value::is_numeric)
}

fn all_records<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<Vec<&'a Dict>> {
    let is_record = |dict: &&Dict| {
        dict.distribution().is_none() && dict.keys().all(|key| key.as_str().is_some())
    };
    all_dicts(values).filter(|dicts| dicts.iter().all(is_record))
}

/// At least one, and not all.
fn count_settings(columns: &[Column]) -> Result<usize> {
    let most = columns.len() - 1;
    if columns[0].is_setting {
        return Ok(columns[..most].iter().take_while(|it| it.is_setting).count());
    }
    if columns[most].name.as_str() == Some("result") {
        return Ok(most);
    }
    let mut groups = vec![0; columns[0].cells.len()];
    for (at, column) in columns[..most].iter().enumerate() {
        if refine(&mut groups, column)? == groups.len() {
            return Ok(at + 1);
        }
    }
    Ok(1)
}

/// Splits each row's group by its cell in `column`, and gives the number of groups. They are
/// numbered in the order of first sight.
fn refine(groups: &mut [usize], column: &Column) -> Result<usize> {
    let mut numbers = HashMap::new();
    for (group, cell) in groups.iter_mut().zip(&column.cells) {
        guard::poll()?;
        let next = numbers.len();
        *group = *numbers.entry((*group, cell)).or_insert(next);
    }
    Ok(numbers.len())
}

pub fn count_values(column: &Column) -> Result<usize> {
    refine(&mut vec![0; column.cells.len()], column)
}

/// The positions of the `count` rows, grouped by what they have in `columns`.
pub fn groups(count: usize, columns: &[&Column]) -> Result<Vec<Vec<usize>>> {
    let (mut numbers, mut groups) = (vec![0; count], vec![Vec::new()]);
    for column in columns {
        groups.resize(refine(&mut numbers, column)?, Vec::new());
    }
    numbers.iter().enumerate().for_each(|(row, number)| groups[*number].push(row));
    Ok(groups)
}

/// Those of `columns` that have several values and are not among the `axes`.
pub fn varying<'a>(
    columns: impl IntoIterator<Item = &'a Column>,
    axes: &[&Column],
) -> Vec<&'a Column> {
    let is_free = |it: &Column| !axes.iter().any(|axis| std::ptr::eq(*axis, it));
    let varies = |it: &Column| it.cells.iter().any(|cell| *cell != it.cells[0]);
    columns.into_iter().filter(|it| is_free(it) && varies(it)).collect()
}

/// As in `n = 2, ante = 1`.
pub fn describe<'a>(settings: impl IntoIterator<Item = &'a Column>, row: usize) -> Result<String> {
    let one = |it: &Column| match label::of(&it.cells[row])? {
        cell if it.is_unnamed => Ok(cell),
        cell => Ok(format!("{} = {cell}", label::of(&it.name)?)),
    };
    Ok(settings.into_iter().map(one).collect::<Result<Vec<_>>>()?.join(", "))
}

/// What its axis is called.
pub fn axis_name(column: &Column) -> Result<String> {
    if column.is_unnamed { Ok(String::new()) } else { label::of(&column.name) }
}

pub fn is_numbers(column: &Column) -> bool {
    column.cells.iter().all(|cell| cell.kind() == Kind::Number)
}
