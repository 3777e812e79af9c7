//! Lines drawn in Braille dots, which give each cell two columns and four rows.

use super::{Page, padding};
use crate::show::chart::{Lines, Scale};
use crate::show::format::Format;
use crate::show::label::{shorten, widest, width};

/// About this many rows lie between the lowest tick and the highest.
const ROWS: usize = 12;

/// More lines than these are marked by letters.
const MARKERS: [char; 6] = ['●', '■', '▲', '◆', '○', '×'];

const BAND: char = '░';

/// The bit of each dot in a Braille character, by row and column.
const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
const BLANK_BRAILLE: u32 = 0x2800;

#[derive(Clone, Copy, Default)]
struct Cell {
    dots: u32,
    marker: Option<char>,
    is_in_band: bool,
    /// The number of the last line to touch it.
    line: usize,
}

struct Canvas {
    cells: Vec<Vec<Cell>>,
    x: Scale,
    y: Scale,
}

pub fn draw(chart: &Lines, columns: usize, page: &mut Page) {
    let y = Scale::rounded_in(chart.extent(), 5, chart.format);
    let y_ticks = y.ticks_in(chart.format);
    let steps = y_ticks.len().max(2) - 1;
    let rows_per_tick = ROWS.div_ceil(steps);
    let margin = widest(y_ticks.iter().map(|(_, label)| label));
    let across = columns.saturating_sub(margin + 2).max(8);
    let x = Scale::tight(chart.points().map(|(x, _)| x), (across / 7).max(2));
    let cells = vec![vec![Cell::default(); across]; steps * rows_per_tick + 1];
    let mut canvas = Canvas { cells, x, y };

    let count = chart.lines.len();
    let most_markers = across / 3;
    for (number, line) in chart.lines.iter().enumerate() {
        for stretch in &line.band {
            stretch.iter().for_each(|place| canvas.shade(*place, *place, number));
            for pair in stretch.windows(2).filter(|_| chart.are_joined) {
                canvas.shade(pair[0], pair[1], number);
            }
        }
    }
    for (number, line) in chart.lines.iter().enumerate() {
        let most_markers = if chart.are_joined { most_markers } else { usize::MAX };
        line.points
            .windows(2)
            .filter(|_| chart.are_joined)
            .for_each(|pair| canvas.join(pair[0], pair[1], number));
        if count > 1 || line.points.len() <= most_markers {
            for point in line.marked(most_markers.max(3), number) {
                let cell = canvas.cell(canvas.dot(point));
                (cell.marker, cell.line) = (Some(marker(number, count)), number);
            }
        }
    }

    let caption = match &chart.lines[..] {
        [only] if !only.heading.is_empty() && chart.y_name == "value" => only.heading.clone(),
        [only] if !only.heading.is_empty() => format!("{} ({})", chart.y_name, only.heading),
        _ if chart.has_band() => format!("{}, {BAND} from low to high", chart.y_name),
        _ => chart.y_name.clone(),
    };
    page.line(&page.bold(&shorten(&caption, columns)));
    for (row, cells) in canvas.cells.iter().enumerate() {
        let tick =
            y_ticks.iter().rev().nth(row / rows_per_tick).filter(|_| row % rows_per_tick == 0);
        let (label, axis) = tick.map_or(("", " │"), |(_, label)| (label, " ┤"));
        let drawn: String = cells.iter().map(|cell| cell.shown(page)).collect();
        page.line(&[&padding(label, margin), label, axis, &drawn].concat());
    }
    canvas.x_axis(margin, chart.x_format, page);
    let name = shorten(&chart.x_name, across);
    page.line(&(" ".repeat(margin + 2 + (across - width(&name)) / 2) + &page.bold(&name)));
    legend(chart, columns, page);
}

fn marker(number: usize, count: usize) -> char {
    if count <= MARKERS.len() { MARKERS[number] } else { char::from(b'a' + (number % 26) as u8) }
}

fn legend(chart: &Lines, columns: usize, page: &mut Page) {
    let (mut text, mut used) = (String::new(), 0);
    for (number, line) in chart.lines.iter().enumerate().filter(|(_, line)| !line.name.is_empty()) {
        let name = match line.heading.as_str() {
            figures if figures.is_empty() || chart.lines.len() == 1 => {
                shorten(&line.name, columns - 2)
            }
            figures => shorten(&format!("{} ({figures})", line.name), columns - 2),
        };
        if used + 2 + width(&name) > columns {
            page.line(&std::mem::take(&mut text));
            used = 0;
        }
        let marker = page.coloured(&marker(number, chart.lines.len()).to_string(), number);
        text.extend([&marker, " ", &name, "   "]);
        used += width(&name) + 5;
    }
    if used > 0 {
        page.line(&text);
    }
}

impl Cell {
    fn shown(&self, page: &Page) -> String {
        let dots = char::from_u32(BLANK_BRAILLE + self.dots).filter(|_| self.dots != 0);
        self.marker
            .or(dots)
            .or(self.is_in_band.then_some(BAND))
            .map_or(" ".to_owned(), |it| page.coloured(&it.to_string(), self.line))
    }
}

impl Canvas {
    /// In dots from the top left. The ends of each scale are in the middle of a cell.
    fn dot(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let (columns, rows) = (self.cells[0].len() - 1, self.cells.len() - 1);
        let across = self.x.place(x) * (2 * columns) as f64;
        (across + 1.25, (1.0 - self.y.place(y)) * (4 * rows) as f64 + 1.999)
    }

    fn cell(&mut self, (x, y): (f64, f64)) -> &mut Cell {
        &mut self.cells[y as usize / 4][x as usize / 2]
    }

    /// The band between two places, each with its low and high end.
    fn shade(&mut self, from: (f64, [f64; 2]), to: (f64, [f64; 2]), line: usize) {
        let [from, to] = [from, to].map(|(x, ends)| ends.map(|end| self.dot((x, end))));
        let steps = (to[0].0 - from[0].0).ceil().max(1.0);
        for part in (0..=steps as usize).map(|step| step as f64 / steps) {
            let x = from[0].0 + (to[0].0 - from[0].0) * part;
            let [low, high] = [0, 1].map(|end| from[end].1 + (to[end].1 - from[end].1) * part);
            // A row is shaded if the band covers its middle.
            for row in (high / 4.0).round() as usize..(low / 4.0).round() as usize {
                let cell = &mut self.cells[row][x as usize / 2];
                (cell.is_in_band, cell.line) = (true, line);
            }
        }
    }

    fn join(&mut self, from: (f64, f64), to: (f64, f64), line: usize) {
        let (from, to) = (self.dot(from), self.dot(to));
        let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs()).ceil().max(1.0);
        for part in (0..=steps as usize).map(|step| step as f64 / steps) {
            let (x, y) = (from.0 + (to.0 - from.0) * part, from.1 + (to.1 - from.1) * part);
            let cell = self.cell((x, y));
            cell.dots |= DOTS[y as usize % 4][x as usize % 2];
            if cell.marker.is_none() {
                cell.line = line;
            }
        }
    }

    fn x_axis(&self, margin: usize, format: Option<Format>, page: &mut Page) {
        let across = self.cells[0].len();
        let (mut rule, mut labels) = (vec!['─'; across], String::new());
        for (x, label) in self.x.ticks_in(format) {
            let column = self.dot((x, self.y.low)).0 as usize / 2;
            let centred = (margin + 2 + column).saturating_sub(label.len() / 2);
            let start = centred.min((margin + 2 + across).saturating_sub(label.len()));
            if labels.is_empty() || start > labels.len() {
                rule[column] = '┬';
                labels.extend([padding(&labels, start), label]);
            }
        }
        page.line(&(" ".repeat(margin) + " └" + &String::from_iter(rule)));
        page.line(&labels);
    }
}
