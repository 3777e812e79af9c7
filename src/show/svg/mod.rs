//! Charts as SVG.
//!
//! A chart is laid out from the top down: title, legend, then the plot. The file uses only plain
//! shapes and attributes, with no style sheet or script, so that page-layout programs import it.

mod columns;
mod document;
mod frame;
mod heading;
mod lines;
mod matrix;
mod rows;
mod style;

use document::{Document, WIDTH};

use super::chart::{Chart, Key, Measure};
use super::options::Options;
use crate::diagnostic::Result;
use crate::value::Value;

/// Bars in one series.
const ROOM: usize = 64;

const NARROWEST: f64 = 320.0;

pub fn draw(value: &Value, options: &Options) -> Result<String> {
    Ok(draw_within(value, options, WIDTH)?.0)
}

/// For a screen that may be narrower than a file is. It also says whether this is a grid, whose
/// letters lie on its colours, and so cannot follow a theme.
pub fn draw_within(value: &Value, options: &Options, width: f64) -> Result<(String, bool)> {
    let title = options.title.as_deref().unwrap_or_default();
    let mut document = Document::new(width.clamp(NARROWEST, WIDTH));
    heading::title(&mut document, title);
    let chart = Chart::of(value, options, ROOM)?;
    let is_grid = matches!(chart, Chart::Matrix(_));
    let subject = match chart {
        Chart::Bars(bars) => {
            if columns::suit(&bars, document.room) {
                columns::draw(&mut document, &bars);
            } else {
                rows::draw(&mut document, &bars);
            }
            if bars.measure == Measure::Amount { "A bar chart" } else { "A chart of chances" }
        }
        Chart::Lines(lines) => {
            lines::draw(&mut document, &lines);
            "A line chart"
        }
        Chart::Matrix(matrix) => {
            matrix::draw(&mut document, &matrix);
            if matches!(matrix.key, Key::Ramp(..)) { "A heat map" } else { "A grid of choices" }
        }
    };
    Ok((document.finish(if title.is_empty() { subject } else { title }), is_grid))
}
