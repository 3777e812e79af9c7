//! A chart of a sweep, or of any other array of dictionaries.
//!
//! The settings are the columns before `result` or, without one, the first columns that tell the rows
//! apart. The one with the most values runs along the axis, and the others make the series.

use foldhash::{HashMap, HashMapExt};
use indexmap::IndexMap;

use super::{Chart, Line, Lines, Measure, bars, check_series, coordinate, named, nothing_to_draw};
use crate::diagnostic::{Result, bail};
use crate::guard;
use crate::show::grid::{Column, all_arrays, all_dicts, record_columns};
use crate::show::label;
use crate::value::{Dict, Entries, Kind, Value};

/// A name, and the result at each place along the axis.
type Series<'a> = (String, Vec<(&'a Value, &'a Value)>);

pub fn chart(records: &[&Dict], room: usize) -> Result<Chart> {
    let columns = record_columns(records)?;
    if columns.len() < 2 {
        bail!("a chart of rows needs a column of settings and a column of results";
            "for one column, chart it alone, as in `rows.hp`");
    }
    let (settings, results) = columns.split_at(count_settings(&columns)?);
    if let [result] = results {
        let names = (0..records.len()).map(|row| describe(settings.iter(), row));
        if let Some(dicts) = all_dicts(&result.cells) {
            return bars::chart(&named(names, dicts)?, room);
        }
        if let Some(arrays) = all_arrays(&result.cells) {
            return super::lines::of_arrays(named(names, arrays)?);
        }
    }
    let results = worth_drawing(results)?;
    let axis = choose_axis(settings)?;
    let series = split(settings, axis, &results)?;
    let x_name = label::of(&axis.name)?;
    let y_name = if let [only] = results[..] { label::of(&only.name)? } else { "value".to_owned() };
    if !is_numbers(axis) {
        return as_bars(series, x_name, y_name, room);
    }
    let line = |(name, points): Series| {
        let points = points.into_iter().map(|(x, y)| Ok((coordinate(x)?, coordinate(y)?)));
        Ok(Line::new(name, points.collect::<Result<_>>()?))
    };
    Lines { lines: series.into_iter().map(line).collect::<Result<_>>()?, x_name, y_name }.chart()
}

/// At least one, and not all.
fn count_settings(columns: &[Column]) -> Result<usize> {
    let most = columns.len() - 1;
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

/// Splits each row's group by its cell in `column`, and gives the number of groups.
fn refine(groups: &mut [usize], column: &Column) -> Result<usize> {
    let mut numbers = HashMap::new();
    for (group, cell) in groups.iter_mut().zip(&column.cells) {
        guard::poll()?;
        let next = numbers.len();
        *group = *numbers.entry((*group, cell)).or_insert(next);
    }
    Ok(numbers.len())
}

fn count_values(column: &Column) -> Result<usize> {
    refine(&mut vec![0; column.cells.len()], column)
}

/// The columns of numbers, but of a `summary` only the mean.
fn worth_drawing(results: &[Column]) -> Result<Vec<&Column>> {
    let find = |name| results.iter().find(|column| column.name.as_str() == Some(name));
    if let (Some(mean), Some(_), Some(_)) = (find("mean"), find("sd"), find("median")) {
        return Ok(vec![mean]);
    }
    let is_drawable = |column: &&Column| {
        column.cells.iter().all(|cell| cell.is_numeric() || cell.is_null())
            && column.cells.iter().any(Value::is_numeric)
    };
    let drawable: Vec<_> = results.iter().filter(is_drawable).collect();
    if drawable.is_empty() {
        let stray = results.iter().flat_map(|column| &column.cells).find(|cell| !cell.is_null());
        return Err(stray.and_then(|cell| coordinate(cell).err()).unwrap_or_else(nothing_to_draw));
    }
    Ok(drawable)
}

fn choose_axis(settings: &[Column]) -> Result<&Column> {
    let mut best = (&settings[0], (false, 0));
    for setting in settings {
        let values = count_values(setting)?;
        let merit = (values > 1 && is_numbers(setting), values);
        if merit > best.1 {
            best = (setting, merit);
        }
    }
    Ok(best.0)
}

/// A series for each result under each combination of the settings that vary off the axis.
fn split<'a>(
    settings: &[Column],
    axis: &'a Column,
    results: &[&'a Column],
) -> Result<Vec<Series<'a>>> {
    let (mut others, mut groups) = (Vec::new(), vec![0; axis.cells.len()]);
    for setting in settings.iter().filter(|setting| !std::ptr::eq(*setting, axis)) {
        if count_values(setting)? > 1 {
            refine(&mut groups, setting)?;
            others.push(setting);
        }
    }
    let mut members: IndexMap<usize, Vec<usize>> = IndexMap::new();
    groups.iter().enumerate().for_each(|(row, group)| members.entry(*group).or_default().push(row));
    check_series(members.len() * results.len())?;

    let mut series = Vec::new();
    for rows in members.values() {
        for result in results {
            let mut name = describe(others.iter().copied(), rows[0])?;
            if results.len() > 1 {
                let comma = if name.is_empty() { "" } else { ", " };
                name = format!("{}{comma}{name}", label::of(&result.name)?);
            }
            let points = rows.iter().map(|row| (&axis.cells[*row], &result.cells[*row]));
            series.push((name, points.filter(|(_, y)| !y.is_null()).collect()));
        }
    }
    Ok(series)
}

fn as_bars(series: Vec<Series>, x_name: String, y_name: String, room: usize) -> Result<Chart> {
    let mut dicts = Vec::new();
    for (name, points) in series {
        let mut entries = Entries::default();
        for (x, y) in points {
            // A setting may be a quote, which cannot be a key.
            if entries.insert(Value::text(x.to_plain()?)?, y.clone()).is_some() {
                bail!("two rows have {} under {x_name}, so they would be one bar", x.brief();
                    "chart one row for each, or put first the columns that tell the rows apart");
            }
        }
        dicts.push((name, Dict::new(entries)?));
    }
    let all: Vec<_> = dicts.iter().map(|(name, dict)| (name.clone(), dict)).collect();
    let mut chart = bars::measured(&all, Measure::Amount, room)?;
    if let Chart::Bars(bars) = &mut chart {
        (bars.slot_name, bars.measure_name) = (x_name, y_name);
    }
    Ok(chart)
}

/// As in `n = 2, ante = 1`.
fn describe<'a>(settings: impl Iterator<Item = &'a Column>, row: usize) -> Result<String> {
    let one =
        |it: &Column| Ok(format!("{} = {}", label::of(&it.name)?, label::of(&it.cells[row])?));
    Ok(settings.map(one).collect::<Result<Vec<_>>>()?.join(", "))
}

fn is_numbers(column: &Column) -> bool {
    column.cells.iter().all(|cell| cell.kind() == Kind::Number)
}
