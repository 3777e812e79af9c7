//! Lines or bars for a sweep, or for any other rows.
//!
//! The setting with the most values runs along the axis, and the others make the series.

use indexmap::IndexSet;

use super::records::{self, Figure, Rows, count_values, describe, is_numbers};
use super::{
    BarSeries, Bars, Chart, Line, Lines, Measure, Room, Slot, SlotKind, bars, check_series,
    coordinate, lines, named,
};
use crate::diagnostic::{Result, bail};
use crate::show::grid::{Column, all_arrays, all_dicts};
use crate::show::label;
use crate::show::options::{Kind, Options};
use crate::value::Value;

/// One figure, in the rows that share the settings off the axis.
struct Series<'a> {
    name: String,
    figure: &'a Figure,
    rows: &'a [usize],
}

pub(super) fn chart(rows: &Rows, options: &Options, room: Room) -> Result<Chart> {
    if let [result] = rows.results()
        && records::parts_with_summaries(result)?.is_none()
    {
        let names = (0..rows.len()).map(|row| describe(rows.settings(), row));
        if let Some(dicts) = all_dicts(&result.cells) {
            return Ok(bars::chart(&named(names, dicts)?, options.kind, room)?.dressed(options));
        }
        if let Some(arrays) = all_arrays(&result.cells) {
            return Ok(
                lines::of_arrays(named(names, arrays)?, options.kind, room)?.dressed(options)
            );
        }
    }
    if options.bins.is_some() {
        bail!("rows cannot be put in `bins`"; "chart the results in one column, as in `freq(rows.hp)`");
    }
    let chosen = options.x.as_deref().and_then(|name| rows.find(name));
    let axis = chosen.map_or_else(|| choose_axis(rows.settings()), Ok)?;
    let is_setting = rows.settings().iter().any(|setting| std::ptr::eq(setting, axis));
    let figures = rows.figures(&options.y, &[axis])?;
    let others = records::varying(rows.settings().iter().filter(|_| is_setting), &[axis]);
    let groups = records::groups(rows.len(), &others)?;
    check_series(groups.len() * figures.len())?;
    let mut series = Vec::new();
    for (rows, figure) in groups.iter().flat_map(|rows| figures.iter().map(move |it| (rows, it))) {
        let mut name = describe(others.iter().copied(), rows[0])?;
        if figures.len() > 1 {
            let comma = if name.is_empty() { "" } else { ", " };
            name = format!("{}{comma}{name}", figure.name);
        }
        series.push(Series { name, figure, rows });
    }

    let x_name = match &options.x {
        Some(name) => name.clone(),
        None => records::axis_name(axis)?,
    };
    let y_name = match (&options.y[..], &figures[..]) {
        ([name], _) | (_, [Figure { name, .. }]) => name.clone(),
        _ if rows.is_keyed => String::new(),
        _ => "value".to_owned(),
    };
    let format = Figure::format_of(&figures, options);
    let format = format.or_else(|| bars::format_of_shares(rows, &figures));
    let kind = options.kind.unwrap_or(match is_numbers(axis) {
        true if !is_setting => Kind::Points,
        true if !rows.is_keyed || rows.len() > room.bars => Kind::Lines,
        _ => Kind::Bars,
    });
    if kind == Kind::Bars {
        let bars = as_bars(&series, axis, room.for_amounts(options.kind))?;
        let kind = Some(kind);
        return Ok(Chart::Bars(Bars {
            slot_name: x_name,
            measure_name: y_name,
            format,
            kind,
            ..bars
        }));
    }
    if let Some(cell) = axis.cells.iter().find(|cell| !cell.is_numeric() && !cell.is_null()) {
        return Err(lines::needs_numbers(cell));
    }
    let mut lines: Vec<Line> =
        series.into_iter().map(|series| as_line(series, axis)).collect::<Result<_>>()?;
    // With nothing between them, `low` and `high` are the edges of their band.
    if figures.iter().map(|figure| &*figure.name).eq(["low", "high"]) {
        for [low, high] in lines.as_chunks_mut().0 {
            let pairs = low.points.iter().zip(&high.points).filter(|(low, high)| low.0 == high.0);
            low.band = vec![
                pairs.map(|(low, high)| (low.0, [low.1.min(high.1), low.1.max(high.1)])).collect(),
            ];
        }
    }
    let x_format = options.formats.named(&label::of(&axis.name)?);
    Lines { lines, x_name, y_name, x_format, format, are_joined: kind == Kind::Lines }.chart()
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

fn as_line(Series { name, figure, rows }: Series, axis: &Column) -> Result<Line> {
    let (mut points, mut intervals) = (Vec::new(), Vec::new());
    for row in rows.iter().filter(|row| !axis.cells[**row].is_null()) {
        let Some(y) = figure.values[*row] else { continue };
        let x = coordinate(&axis.cells[*row])?;
        points.push((x, y));
        intervals.push((x, figure.interval(*row)));
    }
    Ok(Line::new(name, points).with_band(intervals))
}

fn as_bars(series: &[Series], axis: &Column, room: usize) -> Result<Bars> {
    let places: IndexSet<&Value> = axis.cells.iter().collect();
    let slots = places.iter().take(room).map(|place| label::of(place).map(Slot::one));
    let mut slots = slots.collect::<Result<Vec<_>>>()?;
    if places.len() > room {
        let others = Slot::one(format!("({} more)", places.len() - room));
        slots.push(Slot { kind: SlotKind::Others, ..others });
    }
    let bar_series = |Series { name, figure, rows }: &Series| {
        let (mut heights, mut intervals) = (vec![None; slots.len()], vec![None; slots.len()]);
        for row in rows.iter().filter(|row| figure.values[**row].is_some()) {
            let place = &axis.cells[*row];
            let Some(at) = places.get_index_of(place).filter(|at| *at < room) else { continue };
            if heights[at].is_some() {
                bail!("two rows have {} under {}, so they would be one bar", place.brief(), label::of(&axis.name)?;
                    "chart one row for each, or put first the columns that tell the rows apart");
            }
            (heights[at], intervals[at]) = (figure.values[*row], figure.interval(*row));
        }
        Ok(BarSeries { name: name.clone(), heights, intervals, ..BarSeries::default() })
    };
    let series = series.iter().map(bar_series).collect::<Result<_>>()?;
    Ok(Bars { are_numbers: is_numbers(axis), ..Bars::new(slots, series, Measure::Amount) })
}
