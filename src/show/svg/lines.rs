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
    let sample = if chart.are_joined { Sample::Line } else { Sample::Marker };
    heading::legend(document, &entries, &looks, sample);
    let gauge = Gauge::new(chart.extent(), chart.format);
    let frame = Frame::draw(document, gauge, &chart.x_name, &chart.y_name);
    let scale = Scale::tight(chart.points().map(|(x, _)| x), 12);
    let across = |x| frame.left + INSET + scale.place(x) * (frame.right - frame.left - 2.0 * INSET);
    frame.baseline(document, frame.bottom);
    frame.ticks(
        document,
        scale.ticks_in(chart.x_format).into_iter().map(|(x, label)| (across(x), label)),
    );

    let place = |(x, y)| (across(x), frame.y(y));
    for (line, look) in chart.lines.iter().zip(&looks) {
        for stretch in &line.band {
            let edge = |end: usize| stretch.iter().map(move |(x, ends)| place((*x, ends[end])));
            if chart.are_joined && stretch.len() > 1 {
                document.band(edge(1).chain(edge(0).rev()), &look.colour);
            } else {
                edge(0)
                    .zip(edge(1))
                    .for_each(|(low, high)| document.whisker(low, high, &look.colour));
            }
        }
    }
    for (number, (line, look)) in chart.lines.iter().zip(&looks).enumerate() {
        if !chart.are_joined {
            line.points.iter().for_each(|point| document.marker(place(*point), look));
            continue;
        }
        document.curve(&line.points.iter().copied().map(place).collect::<Vec<_>>(), look);
        if looks.len() > 1 || line.points.len() <= MOST_MARKERS {
            line.marked(MOST_MARKERS, number).for_each(|point| document.marker(place(point), look));
        }
    }
}
