//! Lines through points.

use super::{Chart, coordinate, figures, nothing_to_draw};
use crate::diagnostic::Result;
use crate::guard;
use crate::value::{Array, Value};

/// A longer line is thinned to the highest and lowest point of each of this many stretches.
const STRETCHES: usize = 1_000;

pub struct Lines {
    /// At least one has a point.
    pub lines: Vec<Line>,
    pub x_name: String,
    pub y_name: String,
}

pub struct Line {
    /// Empty if it is the only one.
    pub name: String,
    /// The mean and spread of an array.
    pub heading: String,
    /// From left to right.
    pub points: Vec<(f64, f64)>,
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
}

impl Line {
    pub fn new(name: String, mut points: Vec<(f64, f64)>) -> Self {
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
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
        Self { name, heading: String::new(), points }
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
pub fn of_arrays(arrays: Vec<(String, &Array)>) -> Result<Chart> {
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
    Lines { lines, x_name: "index".to_owned(), y_name: "value".to_owned() }.chart()
}
