//! Lines through points.

use super::{Chart, Measure, Room, bars, coordinate, figures, nothing_to_draw};
use crate::diagnostic::{Diagnostic, Result};
use crate::guard;
use crate::show::format::Format;
use crate::show::options::Kind;
use crate::sorted::CompactSort;
use crate::value::{Array, Dict, Distribution, Entries, Value, Weights};

/// A longer line is thinned to the highest and lowest point of each of this many stretches.
const STRETCHES: usize = 1_000;

pub struct Lines {
    /// At least one has a point.
    pub lines: Vec<Line>,
    pub x_name: String,
    pub y_name: String,
    pub x_format: Option<Format>,
    pub format: Option<Format>,
    /// If not, only the points are drawn.
    pub are_joined: bool,
}

pub struct Line {
    /// Empty if it is the only one.
    pub name: String,
    /// The mean and spread of an array.
    pub heading: String,
    /// From left to right.
    pub points: Vec<(f64, f64)>,
    /// The low and high end at each place, in stretches between the points that have none.
    pub band: Vec<Vec<(f64, [f64; 2])>>,
}

impl Lines {
    pub fn chart(self) -> Result<Chart> {
        if self.points().next().is_none() {
            return Err(nothing_to_draw());
        }
        Ok(Chart::Lines(self))
    }

    pub fn points(&self) -> impl Iterator<Item = (f64, f64)> {
        self.lines.iter().flat_map(|line| &line.points).copied()
    }

    /// The heights that the scale must hold. A band is cut off where it is far wider than usual, as
    /// on the last turn of the longest games, so that it does not flatten the lines.
    pub fn extent(&self) -> impl Iterator<Item = f64> {
        let heights = || self.points().map(|(_, y)| y);
        let ends = || self.lines.iter().flat_map(|line| line.band.iter().flatten()).map(|it| it.1);
        let (least, most) =
            (heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max));
        let mut widths: Vec<f64> = ends().map(|[low, high]| high - low).collect();
        widths.sort_compact_by(f64::total_cmp);
        let reach =
            widths.get(widths.len() / 2).map_or(0.0, |usual| 2.0 * usual).max((most - least) / 2.0);
        heights().chain(ends().flatten().map(move |end| end.clamp(least - reach, most + reach)))
    }

    pub fn has_band(&self) -> bool {
        self.lines.iter().any(|line| !line.band.is_empty())
    }
}

impl Line {
    pub fn new(name: String, mut points: Vec<(f64, f64)>) -> Self {
        points.sort_compact_by(|a, b| a.0.total_cmp(&b.0));
        if points.len() > 2 * STRETCHES {
            let extremes = |stretch: &[(f64, f64)]| {
                let by_height = |a: &usize, b: &usize| stretch[*a].1.total_cmp(&stretch[*b].1);
                let lowest = (0..stretch.len()).min_by(by_height).unwrap_or(0);
                let highest = (0..stretch.len()).max_by(by_height).unwrap_or(0);
                [stretch[lowest.min(highest)], stretch[lowest.max(highest)]]
            };
            let kept = points.chunks(points.len().div_ceil(STRETCHES)).flat_map(extremes);
            points = [points[0]].into_iter().chain(kept).chain(points.last().copied()).collect();
        }
        Self { name, heading: String::new(), points, band: Vec::new() }
    }

    pub(super) fn with_band(self, mut intervals: Vec<(f64, Option<[f64; 2]>)>) -> Self {
        intervals.sort_compact_by(|a, b| a.0.total_cmp(&b.0));
        let stride = intervals.len().div_ceil(STRETCHES).max(1);
        let widest = |near: &[(f64, Option<[f64; 2]>)]| {
            let ends = near.iter().filter_map(|(_, ends)| *ends);
            Some((near[near.len() / 2].0, ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?))
        };
        let thinned: Vec<_> = intervals.chunks(stride).map(widest).collect();
        let stretches = thinned.split(Option::is_none).filter(|stretch| !stretch.is_empty());
        Self { band: stretches.map(|it| it.iter().flatten().copied().collect()).collect(), ..self }
    }

    /// The points that get a marker: all of them, or about `most` spread along it. Lines are
    /// staggered by their `number`, so that markers do not hide each other.
    pub fn marked(&self, most: usize, number: usize) -> impl Iterator<Item = (f64, f64)> {
        let count = self.points.len();
        let stride = if count <= most { 1 } else { count.div_ceil(most / 3) };
        self.points.iter().copied().skip(number * stride.div_ceil(5) % stride).step_by(stride)
    }
}

/// A line for each array, through its numbers by position. A null is passed over.
pub(super) fn of_arrays(
    arrays: Vec<(String, &Array)>,
    kind: Option<Kind>,
    room: Room,
) -> Result<Chart> {
    if room.is_asked || kind == Some(Kind::Bars) {
        let as_dict = |items| if room.is_asked { counted(items) } else { by_position(items) };
        let dicts = arrays.iter().map(|(_, items)| as_dict(items)).collect::<Result<Vec<_>>>()?;
        let all: Vec<_> = arrays.into_iter().map(|(name, _)| name).zip(&dicts).collect();
        let measure = if room.is_asked { Measure::Share } else { Measure::Amount };
        return bars::measured(&all, measure, kind, room);
    }
    let line = |(name, items): (String, &Array)| {
        guard::reserve(2 * size_of_val(&**items))?;
        let filled = items.iter().enumerate().filter(|(_, item)| !item.is_null());
        let points = filled.map(|(position, item)| {
            guard::poll_every(position)?;
            Ok((position as f64, coordinate(item)?))
        });
        let line = Line::new(name, points.collect::<Result<_>>()?);
        let figures = figures::statistics(&["mean", "sd"], &Value::Array(items.clone()))?;
        Ok(Line { heading: figures.join(", "), ..line })
    };
    let lines = arrays.into_iter().map(line).collect::<Result<_>>()?;
    let [x_name, y_name] = ["index", "value"].map(str::to_owned);
    let are_joined = kind != Some(Kind::Points);
    Lines { lines, x_name, y_name, x_format: None, format: None, are_joined }.chart()
}

fn by_position(items: &Array) -> Result<Dict> {
    Dict::new(items.iter().enumerate().map(|(at, item)| (at.into(), item.clone())).collect())
}

/// How often each of `items` comes up, for a histogram.
fn counted(items: &Array) -> Result<Dict> {
    let mut counts = Entries::default();
    for (step, item) in items.iter().filter(|item| !item.is_null()).enumerate() {
        guard::poll_every(step)?;
        let count = counts.entry(item.clone()).or_default();
        *count = Value::Int(count.to_i64().unwrap_or(0) + 1);
    }
    Dict::distribution_of(counts, Distribution::new(Weights::Counts))
}

pub fn needs_numbers(stray: &Value) -> Diagnostic {
    stray.mismatch("lines and points need numbers along `x`").hint(r#"use `kind: "bars"`"#)
}
