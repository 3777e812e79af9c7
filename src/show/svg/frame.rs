//! The plot of an upright chart: its scale of heights, its grid, and the names of its axes.

use super::document::{Anchor, Document, Face, MARGIN, measure, wrap};
use super::style::{GRID, MUTED};
use crate::show::chart::{Bars, Scale};
use crate::show::format::Format;

const HEIGHT: f64 = 280.0;

/// From the axis to the middle of its labels.
pub const LABEL_DROP: f64 = 15.0;

/// The axis that measures: its scale, and the label of each tick.
pub struct Gauge {
    scale: Scale,
    /// Each with its place, from 0 to 1.
    pub ticks: Vec<(f64, String)>,
}

impl Gauge {
    pub fn new(values: impl Iterator<Item = f64>, format: Option<Format>) -> Self {
        let scale = Scale::rounded_in(values, 7, format);
        let ticks = scale.ticks_in(format).into_iter().map(|(x, label)| (scale.place(x), label));
        Self { scale, ticks: ticks.collect() }
    }

    pub fn of_bars(bars: &Bars) -> Self {
        let format = if bars.is_in_percent() { Some(Format::Percent(None)) } else { bars.format };
        Self::new(bars.extent(), format)
    }

    pub fn place(&self, value: f64) -> f64 {
        self.scale.place(value)
    }

    pub fn label_width(&self) -> f64 {
        self.ticks.iter().map(|(_, label)| measure(label)).fold(0.0, f64::max)
    }
}

pub struct Frame {
    pub left: f64,
    pub right: f64,
    pub bottom: f64,
    gauge: Gauge,
}

impl Frame {
    /// Draws all but the data and the ticks along the bottom.
    pub fn draw(document: &mut Document, gauge: Gauge, x_name: &str, y_name: &str) -> Self {
        let name_width = if y_name.is_empty() { 0.0 } else { 22.0 };
        let (left, right) =
            (MARGIN + name_width + gauge.label_width() + 8.0, document.room - MARGIN);
        let bottom = document.bottom.round() + 20.5 + HEIGHT;
        for (place, label) in &gauge.ticks {
            let y = bottom - place * HEIGHT;
            document.rule((left, y), (right, y), GRID);
            document.text((left - 8.0, y), Anchor::End, Face::Quiet, label);
        }
        let y_name = wrap(y_name, 13.0, HEIGHT + 40.0, 1).concat();
        document.text(
            (MARGIN + 5.0, bottom - HEIGHT / 2.0),
            Anchor::Middle,
            Face::UprightAxis,
            &y_name,
        );
        document.bottom = bottom + LABEL_DROP + 4.0;
        axis_name(document, [left, right], x_name);
        Self { left, right, bottom, gauge }
    }

    pub fn y(&self, value: f64) -> f64 {
        self.bottom - self.gauge.place(value) * HEIGHT
    }

    pub fn baseline(&self, document: &mut Document, y: f64) {
        document.rule((self.left, y), (self.right, y), MUTED);
    }

    /// A tick and its label for each of `ticks`, which are in order of priority, unless it would
    /// touch an earlier one.
    pub fn ticks(&self, document: &mut Document, ticks: impl Iterator<Item = (f64, String)>) {
        let mut taken: Vec<(f64, f64)> = Vec::new();
        for (x, label) in ticks {
            let reach = measure(&label) / 2.0;
            let middle = x.min(document.room - 4.0 - reach);
            if taken
                .iter()
                .all(|(other, its_reach)| (middle - other).abs() > reach + its_reach + 4.0)
            {
                taken.push((middle, reach));
                document.rule((x, self.bottom), (x, self.bottom + 4.0), MUTED);
                document.text(
                    (middle, self.bottom + LABEL_DROP),
                    Anchor::Middle,
                    Face::Quiet,
                    &label,
                );
            }
        }
    }
}

/// Adds the name of the axis that runs between `ends`, below everything else.
pub fn axis_name(document: &mut Document, [left, right]: [f64; 2], name: &str) {
    if !name.is_empty() {
        let name = wrap(name, 13.0, right - left, 1).concat();
        document.text(
            ((left + right) / 2.0, document.bottom + 18.0),
            Anchor::Middle,
            Face::Axis,
            &name,
        );
        document.bottom += 22.0;
    }
}
