//! A heat map or a grid of choices. The page grows to hold the text of every cell, unless there are
//! so many choices that colour alone must tell them apart.

use super::document::{Anchor, Document, Face, LINE_HEIGHT, MARGIN, SMALL, measure, wrap};
use crate::show::chart::{Cell, Key, Matrix, TIP_WIDTH};
use crate::show::label::shorten;

/// The most columns, and rows in a panel, of a grid whose cells have text.
const MOST_WRITTEN: usize = 60;

const WIDEST_LABEL: f64 = 200.0;

/// How much wider bold text is.
const BOLD: f64 = 1.13;

/// Cells are stretched to fill the page, up to this.
const ROOMY_CELL: f64 = 110.0;

const BANNER: &str = "#1f3b4d";
const BANNER_HEIGHT: f64 = 22.0;

/// The strip behind the labels of a grid of choices.
const STRIP: &str = "#eef1f4";

struct Layout<'a> {
    matrix: &'a Matrix,
    /// Where the labels of the rows start, and where the cells do.
    margin: f64,
    left: f64,
    cell_width: f64,
    cell_height: f64,
    is_written: bool,
    has_symbols: bool,
}

pub fn draw(document: &mut Document, matrix: &Matrix) {
    let layout = Layout::new(matrix, document.room);
    document.width = document.width.max(layout.right() + MARGIN);
    if !layout.has_symbols || matrix.name != "choice" {
        let name = wrap(&matrix.name, SMALL, document.room - 2.0 * MARGIN, 1).concat();
        document.text((MARGIN, document.bottom + 6.0), Anchor::Start, Face::Quiet, &name);
        document.bottom += if name.is_empty() { 0.0 } else { LINE_HEIGHT + 4.0 };
    }
    let x_name = wrap(&matrix.x_name, 13.0, document.room - layout.left - MARGIN, 1).concat();
    if !x_name.is_empty() {
        let x = ((layout.left + layout.right()) / 2.0).max(layout.left + measure(&x_name) * 0.55);
        document.text((x, document.bottom + 8.0), Anchor::Middle, Face::Axis, &x_name);
        document.bottom += 22.0;
    }
    for panel in &matrix.panels {
        layout.banner(document, &panel.name);
        layout.column_labels(document);
        let top = document.bottom;
        let stride = if layout.is_written { 1 } else { stride(LINE_HEIGHT / layout.cell_height) };
        for (at, (label, cells)) in panel.rows.iter().enumerate() {
            layout.row(document, if at % stride == 0 { label } else { "" }, cells);
        }
        let y_name = wrap(&matrix.y_name, 13.0, document.bottom - top + 60.0, 1).concat();
        let middle = (MARGIN + 5.0, (top + document.bottom) / 2.0);
        document.text(middle, Anchor::Middle, Face::UprightAxis, &y_name);
        document.bottom += 14.0;
    }
    layout.key(document);
}

/// Every how many labels there is room for one, if each needs `cells` cells.
fn stride(cells: f64) -> usize {
    [1, 2, 5, 10, 20, 50].into_iter().find(|stride| *stride as f64 >= cells).unwrap_or(100)
}

fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> f64 {
    texts.into_iter().map(|text| measure(text)).fold(0.0, f64::max)
}

fn label_lines(label: &str, most_lines: usize) -> Vec<String> {
    wrap(label, SMALL, WIDEST_LABEL, most_lines)
}

impl<'a> Layout<'a> {
    fn new(matrix: &'a Matrix, width: f64) -> Self {
        let has_symbols = matches!(matrix.key, Key::Symbols(_));
        let rows = matrix.panels.iter().map(|panel| panel.rows.len()).max().unwrap_or(0);
        let columns = matrix.columns.len();
        let is_written = rows.max(columns) <= MOST_WRITTEN;
        let most_lines = if is_written { 2 } else { 1 };
        let labels: Vec<_> =
            matrix.rows().map(|(label, _)| label_lines(label, most_lines)).collect();
        let margin = MARGIN + if matrix.y_name.is_empty() { 0.0 } else { 20.0 };
        let weight = if has_symbols { BOLD } else { 1.0 };
        let left = (margin + weight * widest(labels.iter().flatten()).max(24.0) + 16.0).ceil();
        let room = ((width - MARGIN - left) / columns as f64).floor();
        let (cell_width, cell_height) = if is_written {
            let text = widest(matrix.cells().flat_map(|cell| [&cell.text, &cell.note]));
            let has_notes = matrix.cells().any(|cell| !cell.note.is_empty());
            let is_tall = has_notes || labels.iter().any(|lines| lines.len() > 1);
            let usual = if has_symbols || rows > 12 { 22.0 } else { 34.0 };
            let needed = (text * weight + 8.0).max(20.0).ceil();
            (room.min(ROOMY_CELL).max(needed), if is_tall { 34.0 } else { usual })
        } else {
            (room.clamp(2.0, ROOMY_CELL), (620.0 / rows as f64).floor().clamp(2.0, 22.0))
        };
        Self { matrix, margin, left, cell_width, cell_height, is_written, has_symbols }
    }

    fn right(&self) -> f64 {
        self.start(self.matrix.columns.len())
    }

    fn start(&self, column: usize) -> f64 {
        self.left + column as f64 * self.cell_width
    }

    fn face(&self, is_light: bool) -> Face {
        Face::Cell { is_light, is_bold: self.has_symbols }
    }

    fn banner(&self, document: &mut Document, name: &str) {
        if name.is_empty() {
            return;
        }
        let (top, right) = (document.bottom, self.right().max(self.margin + 240.0) - 1.0);
        document.bottom += BANNER_HEIGHT;
        document.area((self.margin, top), (right, document.bottom - 1.0), BANNER);
        let name = wrap(name, 13.5, right - self.margin - 16.0, 1).concat();
        let middle = ((self.margin + right) / 2.0, top + BANNER_HEIGHT / 2.0);
        document.text(middle, Anchor::Middle, Face::Cell { is_light: true, is_bold: true }, &name);
    }

    /// Level and wrapped at spaces if they fit so, thinned out if the cells have no text, and
    /// otherwise slanted.
    fn column_labels(&self, document: &mut Document) {
        let labels = &self.matrix.columns;
        let stride = if self.is_written {
            1
        } else {
            stride((widest(labels).min(WIDEST_LABEL) + 6.0) / self.cell_width)
        };
        let room = self.cell_width * stride as f64 - 3.0;
        let level: Vec<_> =
            labels.iter().map(|label| wrap(label, SMALL, room.min(WIDEST_LABEL), 3)).collect();
        let middle = |at: usize| self.start(at) + self.cell_width / 2.0;
        let top = document.bottom;
        if self.is_written
            && level.iter().zip(labels).any(|(lines, label)| lines.join(" ") != *label)
        {
            let labels: Vec<_> =
                labels.iter().map(|it| wrap(it, SMALL, 1.6 * WIDEST_LABEL, 1).concat()).collect();
            let reach = |label: &String| measure(label) * std::f64::consts::FRAC_1_SQRT_2;
            document.bottom += (labels.iter().map(reach).fold(0.0, f64::max) + 16.0).ceil();
            for (at, label) in labels.iter().enumerate() {
                document.text(
                    (middle(at), document.bottom - 8.0),
                    Anchor::Start,
                    Face::Slanted,
                    label,
                );
                document.width = document.width.max(middle(at) + reach(label) + MARGIN);
            }
            return;
        }
        if widest(labels) == 0.0 {
            return;
        }
        document.bottom += level.iter().map(Vec::len).max().unwrap_or(1) as f64 * LINE_HEIGHT + 7.0;
        if self.has_symbols && self.is_written {
            document.area((self.margin, top), (self.right() - 1.0, document.bottom - 1.0), STRIP);
        }
        for (at, lines) in level.iter().enumerate().step_by(stride) {
            for (row, line) in lines.iter().rev().enumerate() {
                let y = document.bottom - 11.0 - row as f64 * LINE_HEIGHT;
                document.text((middle(at), y), Anchor::Middle, self.face(false), line);
            }
        }
    }

    fn row(&self, document: &mut Document, label: &str, cells: &[Option<Cell>]) {
        let gap = if self.is_written { 1.0 } else { 0.0 };
        let (top, bottom) = (document.bottom, document.bottom + self.cell_height - gap);
        let middle = (top + bottom) / 2.0;
        document.bottom += self.cell_height;
        if self.has_symbols && self.is_written {
            document.area((self.margin, top), (self.left - gap, bottom), STRIP);
        }
        let lines = label_lines(label, if self.is_written { 2 } else { 1 });
        for (row, line) in lines.iter().enumerate() {
            let y = middle + (row as f64 - (lines.len() - 1) as f64 / 2.0) * LINE_HEIGHT;
            document.text((self.left - 8.0, y), Anchor::End, self.face(false), line);
        }
        let meaning = |cell: &'_ Option<Cell>| cell.as_ref().map(|it| it.meaning.clone());
        let mut column = 0;
        // Without text, like neighbours are one shape, which keeps a large grid's file small.
        for run in cells.chunk_by(|a, b| !self.is_written && meaning(a) == meaning(b)) {
            let (left, right) = (self.start(column), self.start(column + run.len()) - gap);
            column += run.len();
            let Some(cell) = &run[0] else { continue };
            let tip = match self.is_written {
                true => format!("{label}, {}: {}", self.matrix.columns[column - 1], cell.meaning),
                false => cell.meaning.clone(),
            };
            let mut x = left;
            for (colour, part) in &cell.fills {
                let from = (x, top);
                x += part * (right - left);
                document.bar(from, (x, bottom), &colour.to_string(), &shorten(&tip, TIP_WIDTH));
            }
            if self.is_written {
                let (x, is_light) = ((left + right) / 2.0, cell.fills[0].0.is_dark());
                let lift = if cell.note.is_empty() { 0.0 } else { 6.5 };
                document.text((x, middle - lift), Anchor::Middle, self.face(is_light), &cell.text);
                document.text(
                    (x, middle + lift),
                    Anchor::Middle,
                    Face::CellNote { is_light },
                    &cell.note,
                );
            }
        }
    }

    fn key(&self, document: &mut Document) {
        let (mut x, mut top) = (self.margin, document.bottom);
        match &self.matrix.key {
            Key::Ramp(colours, [low, high]) => {
                x = self.left.max(MARGIN + measure(low) + 6.0);
                document.text((x - 6.0, top + 6.0), Anchor::End, Face::Quiet, low);
                for colour in colours {
                    document.area((x, top), (x + 8.0, top + 12.0), &colour.to_string());
                    x += 8.0;
                }
                document.text((x + 6.0, top + 6.0), Anchor::Start, Face::Quiet, high);
            }
            Key::Symbols(entries) => {
                for (colour, symbol, meaning) in entries {
                    let swatch = (measure(symbol) * BOLD + 10.0).max(24.0);
                    let room = (document.room - MARGIN - self.margin - swatch - 6.0).max(100.0);
                    let meaning = if meaning == symbol { "" } else { meaning };
                    let meaning = wrap(meaning, SMALL, room, 1).concat();
                    let width = swatch + 6.0 + measure(&meaning);
                    if x > self.margin && x + width > document.room - MARGIN {
                        (x, top) = (self.margin, top + 24.0);
                    }
                    document.area((x, top), (x + swatch, top + 19.0), &colour.to_string());
                    document.text(
                        (x + swatch / 2.0, top + 9.5),
                        Anchor::Middle,
                        self.face(false),
                        symbol,
                    );
                    document.text(
                        (x + swatch + 6.0, top + 9.5),
                        Anchor::Start,
                        Face::Label,
                        &meaning,
                    );
                    x += width + 14.0;
                }
            }
        }
        document.bottom = top + 14.0;
    }
}
