//! A heat map or a grid of choices, with its text in each cell and its colour behind that.

use std::ops::Range;

use anstyle::{Ansi256Color, Style};

use super::{Page, padding};
use crate::show::chart::{Cell, Key, Matrix, Rgb};
use crate::show::label::{shorten, widest, width, wrap};

/// Where the cells touch, one column in this many is labelled.
const LABEL_EVERY: usize = 10;

pub fn draw(matrix: &Matrix, columns: usize, page: &mut Page) {
    let y_name = shorten(&matrix.y_name, columns / 3);
    let margin = widest(matrix.rows().map(|(label, _)| label)).min(columns / 3).max(width(&y_name));
    let (room, count) = (columns.saturating_sub(margin + 1), matrix.columns.len());
    let text_width = widest(matrix.cells().map(|cell| &cell.text)).max(1);
    let label_width = widest(&matrix.columns);
    let overflows = count * (text_width.max(label_width) + 2) > room;
    // Long labels give way to numbers, which are explained below.
    let are_numbered = overflows && label_width > text_width.max(5);
    let number = |at: usize| format!("({})", at + 1);
    let labels =
        if are_numbered { (0..count).map(number).collect() } else { matrix.columns.clone() };
    let needed = text_width.max(widest(&labels));
    let cell_width = match () {
        _ if count * (needed + 2) <= room => needed + 2,
        _ if count * (needed + 1) > room && text_width == 1 && !are_numbered => 1,
        _ => needed + 1,
    };

    if !matrix.name.is_empty() && matrix.name != "choice" {
        page.line(&page.bold(&shorten(&matrix.name, columns)));
    }
    let across = (room / cell_width).max(1);
    let blocks = (0..count).step_by(across).map(|start| start..count.min(start + across));
    let parts = matrix.panels.iter().flat_map(|panel| blocks.clone().map(move |it| (panel, it)));
    for (at, (panel, block)) in parts.enumerate() {
        if at > 0 {
            page.line("");
        }
        if !panel.name.is_empty() {
            page.line(&page.bold(&shorten(&panel.name, columns)));
        }
        if !matrix.x_name.is_empty() {
            page.line(&(" ".repeat(margin + 2) + &shorten(&matrix.x_name, room.saturating_sub(1))));
        }
        let heading =
            padding(&y_name, margin) + &y_name + " " + &header(&labels, &block, cell_width);
        if !heading.trim().is_empty() {
            page.line(&page.bold(heading.trim_end()));
        }
        for (label, cells) in &panel.rows {
            let label = shorten(label, margin);
            let cells = cells[block.clone()].iter().map(|it| cell(it.as_ref(), cell_width, page));
            page.line(&(padding(&label, margin) + &label + " " + &String::from_iter(cells)));
        }
    }
    let mut notes = Vec::new();
    if are_numbered {
        notes.extend(
            matrix.columns.iter().enumerate().map(|(at, it)| (None, number(at), it.clone())),
        );
    }
    if let Key::Symbols(entries) = &matrix.key {
        let explained = entries.iter().filter(|(_, symbol, meaning)| symbol != meaning);
        notes.extend(
            explained.cloned().map(|(colour, symbol, meaning)| (Some(colour), symbol, meaning)),
        );
    }
    key(&notes, columns, page);
}

fn header(labels: &[String], block: &Range<usize>, cell_width: usize) -> String {
    let labels = &labels[block.clone()];
    if cell_width > 1 || widest(labels) == 1 {
        return labels.iter().map(|label| fitted(label, cell_width)).collect();
    }
    let spread = |labels: &[String]| {
        let label = if width(&labels[0]) <= labels.len() { &labels[0] } else { "" };
        label.to_owned() + &padding(label, labels.len())
    };
    labels.chunks(LABEL_EVERY).map(spread).collect()
}

/// To the right, with a space after it if there is room for one on each side.
fn fitted(text: &str, columns: usize) -> String {
    let after = if columns > 2 { " " } else { "" };
    padding(text, columns - after.len()) + text + after
}

fn cell(cell: Option<&Cell>, columns: usize, page: &Page) -> String {
    match cell {
        Some(cell) => page.styled(&fitted(&cell.text, columns), on(cell.fills[0].0)),
        None => " ".repeat(columns),
    }
}

/// Text on the nearest colour in the terminal's cube of them.
fn on(colour: Rgb) -> Style {
    let [red, green, blue] = colour.0.map(|level| level.saturating_sub(35) / 40);
    let ink = if colour.is_dark() { 231 } else { 16 };
    Ansi256Color(ink).on(Ansi256Color(16 + 36 * red + 6 * green + blue))
}

fn key(notes: &[(Option<Rgb>, String, String)], columns: usize, page: &mut Page) {
    if notes.is_empty() {
        return;
    }
    page.line("");
    let (mut line, mut used) = (String::new(), 0);
    for (colour, symbol, meaning) in notes {
        let room = columns.saturating_sub(width(symbol) + 1).max(8);
        if used > 0 && used + width(symbol) + 1 + width(meaning) > columns {
            page.line(&std::mem::take(&mut line));
            used = 0;
        }
        let meaning = wrap(meaning, room, 4).join(&format!("\n {}", padding("", width(symbol))));
        let painted = page.styled(symbol, colour.map(on).unwrap_or_default());
        line.extend([&painted, " ", &meaning, "   "]);
        used += width(symbol) + width(&meaning) + 4;
    }
    page.line(&line);
}
