//! What stands above the plot: the title, and the legend with each series' mean and spread.

use super::document::{Anchor, Document, Face, LINE_HEIGHT, MARGIN, SMALL, measure, wrap};
use super::style::Look;
use crate::show::chart::Bars;

/// From the start of a legend's sample to its name.
const INDENT: f64 = 28.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Sample {
    Swatch,
    Line,
    Marker,
}

pub fn title(document: &mut Document, title: &str) {
    if title.is_empty() {
        return;
    }
    // Bold letters are wider than their size suggests.
    for line in wrap(title, 20.5, document.room - 2.0 * MARGIN, 3) {
        document.text((MARGIN, document.bottom + 8.0), Anchor::Start, Face::Title, &line);
        document.bottom += 23.0;
    }
    document.bottom += 4.0;
}

pub fn of_bars(document: &mut Document, bars: &Bars, looks: &[Look], sample: Sample) {
    let entries: Vec<_> = bars.series.iter().map(|it| (&*it.name, &*it.heading)).collect();
    legend(document, &entries, looks, sample);
}

/// Each entry is a name and its figures. They are set in as many equal columns as fit.
pub fn legend(document: &mut Document, entries: &[(&str, &str)], looks: &[Look], sample: Sample) {
    if let [("", figures)] = entries {
        document.text((MARGIN, document.bottom + 6.0), Anchor::Start, Face::Quiet, figures);
        document.bottom += if figures.is_empty() { 0.0 } else { LINE_HEIGHT + 4.0 };
        return;
    }
    let widest = entries.iter().map(|(name, figures)| measure(name).max(measure(figures)));
    let room = document.room - 2.0 * MARGIN;
    let width = (INDENT + widest.fold(0.0, f64::max) + 12.0).min(room);
    let across = (room / width) as usize;
    for (entries, looks) in entries.chunks(across).zip(looks.chunks(across)) {
        let top = document.bottom + 6.0;
        for (at, ((name, figures), look)) in entries.iter().zip(looks).enumerate() {
            let x = MARGIN + at as f64 * width;
            let text_x = if sample == Sample::Swatch {
                document.bar((x, top - 6.0), (x + 12.0, top + 6.0), &look.colour, name);
                x + 18.0
            } else {
                if sample == Sample::Line {
                    document.curve(&[(x, top), (x + 22.0, top)], look);
                }
                document.marker((x + 11.0, top), look);
                x + INDENT
            };
            let names = wrap(name, SMALL, width - INDENT, 2);
            let figures = Some((*figures, Face::Quiet)).filter(|_| !figures.is_empty());
            let lines = names.iter().map(|line| (line.as_str(), Face::Label)).chain(figures);
            for (row, (line, face)) in lines.enumerate() {
                let y = top + row as f64 * LINE_HEIGHT;
                document.text((text_x, y), Anchor::Start, face, line);
                document.bottom = document.bottom.max(y + LINE_HEIGHT - 1.0);
            }
        }
    }
}
