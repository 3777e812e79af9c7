//! Lines through points, each with a marker of its own.

use super::document::Document;
use super::frame::{Frame, Gauge};
use super::heading::{self, Sample};
use super::style;
use crate::show::chart::{Lines, Scale};

pub const MOST_MARKERS: usize = 42;

/// Keeps the first and last markers off the edges.
const INSET: f64 = 14.0;

pub fn draw(document: &mut Document, chart: &Lines) {
    let looks = style::looks(chart.lines.len());
    let entries: Vec<_> = chart.lines.iter().map(|line| (&*line.name, &*line.heading)).collect();
    heading::legend(document, &entries, &looks, Sample::Line);
    let gauge = Gauge::new(chart.points().map(|(_, y)| y), false);
    let frame = Frame::draw(document, gauge, &chart.x_name, &chart.y_name);
    let scale = Scale::tight(chart.points().map(|(x, _)| x), 12);
    let across = |x| frame.left + INSET + scale.place(x) * (frame.right - frame.left - 2.0 * INSET);
    frame.baseline(document, frame.bottom);
    frame.ticks(document, scale.ticks().into_iter().map(|(x, label)| (across(x), label)));

    let place = |(x, y)| (across(x), frame.y(y));
    for (number, (line, look)) in chart.lines.iter().zip(&looks).enumerate() {
        document.curve(&line.points.iter().copied().map(place).collect::<Vec<_>>(), look);
        if looks.len() > 1 || line.points.len() <= MOST_MARKERS {
            line.marked(MOST_MARKERS, number).for_each(|point| document.marker(place(point), look));
        }
    }
}
