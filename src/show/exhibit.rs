//! A value as a page shows it: charts to switch between, and a table.

use super::chart::figures;
use super::grid::{self, Column, all_dicts};
use super::options::Options;
use super::{csv, grid_of, label, svg};
use crate::builtins::{self, Args, Builtin, Code, Primitive};
use crate::diagnostic::Result;
use crate::host::{Form, Shown};
use crate::value::{Dict, Kind, Value, Weights};

/// A page lists so many rows and columns. The CSV has them all.
const LISTED_ROWS: usize = 500;
const LISTED_COLUMNS: usize = 100;
const CELL_WIDTH: usize = 200;

/// A larger table has no CSV made in advance, and no chart unless one was asked for.
const EAGER_CELLS: usize = 500_000;

pub struct Exhibit {
    pub first: Form,
    pub title: Option<String>,
    pub charts: Vec<Picture>,
    pub table: Option<Table>,
}

pub struct Picture {
    pub name: &'static str,
    /// As wide as the page has room for.
    pub svg: String,
    pub is_grid: bool,
    /// As `save` writes it.
    pub file: String,
}

pub struct Table {
    pub columns: Vec<Listed>,
    pub row_count: usize,
    pub column_count: usize,
    pub csv: Option<String>,
}

pub struct Listed {
    pub name: String,
    pub has_figures: bool,
    pub cells: Vec<String>,
}

/// The form that suits a result, if it is better shown than echoed.
pub fn form_of(value: &Value) -> Option<Form> {
    let has_odds = |dict: &Dict| {
        dict.distribution().is_some()
            || dict.len() > 2
                && grid::is_by_outcome(dict)
                && dict.values().all(|it| it.kind() == Kind::Number)
    };
    match value {
        Value::Dict(dict) if has_odds(dict) => Some(Form::Chart),
        Value::Dict(dict) => all_dicts(dict.values())
            .map(|all| if all.into_iter().all(has_odds) { Form::Chart } else { Form::Table }),
        Value::Array(items) => all_dicts(&**items).map(|_| Form::Table),
        _ => None,
    }
}

impl Exhibit {
    /// It fails only if the form that was asked for does. The others are offered where they exist.
    pub fn of(shown: Shown, width: f64) -> Result<Self> {
        let (value, options) = (shown.value, Options::read(shown.options)?);
        let table = needed_if(shown.form == Form::Table, Table::of(value, &options))?;
        let is_small = table.as_ref().is_some_and(|it| it.csv.is_some());
        let picture = |name, value: &Value| {
            let (svg, is_grid) = svg::draw_within(value, &options, width)?;
            Ok(Picture { name, svg, is_grid, file: svg::draw(value, &options)? })
        };
        let mut charts = Vec::new();
        if shown.form == Form::Chart || is_small && has_plain_chart(value) {
            charts.extend(needed_if(shown.form == Form::Chart, picture("Chart", value))?);
        }
        if !charts.is_empty() && has_numeric_odds(value) {
            for (name, how) in [("At least", Primitive::AtLeast), ("At most", Primitive::AtMost)] {
                let mut core = builtins::GROUPS.iter().flat_map(|(_, group)| *group);
                let Some(how) = core.find(|builtin| builtin.is(how)) else { continue };
                let chart = cumulative(value, how).and_then(|value| picture(name, &value));
                charts.extend(needed_if(false, chart)?);
            }
        }
        Ok(Self { first: shown.form, title: options.title, charts, table })
    }
}

fn needed_if<T>(is_needed: bool, made: Result<T>) -> Result<Option<T>> {
    match made {
        Err(_) if !is_needed => crate::guard::poll().map(|()| None),
        made => made.map(Some),
    }
}

/// Of other rows, a chart would only guess which columns to draw.
fn has_plain_chart(value: &Value) -> bool {
    match value {
        Value::Array(rows) if let Some(Value::Dict(row)) = rows.first() => {
            row.settings() > 0 || row.field("choice").is_some()
        }
        _ => form_of(value) == Some(Form::Chart),
    }
}

fn has_numeric_odds(value: &Value) -> bool {
    match value {
        Value::Dict(dict) if dict.distribution().is_some() => {
            dict.keys().all(|outcome| outcome.kind() == Kind::Number)
        }
        Value::Dict(dict) => dict.values().any(has_numeric_odds),
        Value::Array(items) => items.iter().any(has_numeric_odds),
        _ => false,
    }
}

/// `value` with `at_least` or `at_most` of each distribution in it.
fn cumulative(value: &Value, how: &'static Builtin) -> Result<Value> {
    match (value, how.code) {
        (Value::Dict(dict), Code::Pure(code)) if dict.distribution().is_some() => {
            code(Args::new(how, &mut [value.clone()]))
        }
        (Value::Dict(dict), _) => {
            let entries = dict.iter().map(|(key, it)| Ok((key.clone(), cumulative(it, how)?)));
            let mapped = Dict::new(entries.collect::<Result<_>>()?)?;
            Ok(Value::Dict(mapped.with_settings(dict.settings())))
        }
        (Value::Array(items), _) => {
            Value::array(items.iter().map(|it| cumulative(it, how)).collect::<Result<_>>()?)
        }
        _ => Ok(value.clone()),
    }
}

impl Table {
    fn of(value: &Value, options: &Options) -> Result<Self> {
        let grid = grid_of(value, options)?;
        let is_small = grid.rows.saturating_mul(grid.columns.len()) <= EAGER_CELLS;
        let csv = if is_small { needed_if(false, csv::write(&grid, b','))? } else { None };
        let columns = grid.columns.iter().take(LISTED_COLUMNS).enumerate();
        let columns = columns.map(|(at, it)| Listed::of(it, at > 0 && holds_shares(value)));
        let columns = columns.collect::<Result<_>>()?;
        Ok(Self { columns, row_count: grid.rows, column_count: grid.columns.len(), csv })
    }
}

/// Whether every column of its table but the first is of probabilities.
fn holds_shares(value: &Value) -> bool {
    let has_shares = |it: &Dict| it.distribution().is_some_and(|it| it.weights != Weights::Counts);
    let Value::Dict(dict) = value else { return false };
    has_shares(dict) || all_dicts(dict.values()).is_some_and(|all| all.into_iter().all(has_shares))
}

impl Listed {
    fn of(column: &Column, holds_shares: bool) -> Result<Self> {
        let cells = &column.cells[..column.cells.len().min(LISTED_ROWS)];
        let written = |cell: &Value| match cell {
            Value::Null => Ok(String::new()),
            _ if let Some(figure) = column.formatted(cell) => Ok(figure),
            Value::Float(share) if holds_shares => Ok(figures::percent(share.get())),
            Value::Int(share) if holds_shares => Ok(figures::percent(*share as f64)),
            _ => label::of(cell).map(|text| label::shorten(&text, CELL_WIDTH)),
        };
        Ok(Self {
            name: if column.is_unnamed { String::new() } else { label::of(&column.name)? },
            has_figures: cells.iter().any(|cell| column.is_figure(cell)),
            cells: cells.iter().map(written).collect::<Result<_>>()?,
        })
    }
}
