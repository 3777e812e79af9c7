//! A grid as aligned text. Numbers line up on their point, and fractions on their slash.
//!
//! To fit a terminal, floats lose digits first, then long texts are shortened, and then the columns
//! that are left over go into a further block, beside the first column again. No number is cut.

use super::{NARROWEST, Page, padding};
use crate::diagnostic::Result;
use crate::guard;
use crate::host::Screen;
use crate::show::grid::{Column, Grid};
use crate::show::label::{self, shorten, width};
use crate::value::{Text, Value};

const GUTTER: &str = "  ";

/// The significant digits that floats are cut to, in turn, until the table fits.
const FEWER_DIGITS: [usize; 2] = [6, 4];

/// Text is not shortened below this.
const SHORTEST_TEXT: usize = 12;

enum Cell {
    Words(String),
    /// With the columns before its point.
    Number(String, usize),
}

struct Laid {
    name: String,
    cells: Vec<Cell>,
    /// The widest part of a number before its point, and from there on.
    before: usize,
    after: usize,
    width: usize,
}

pub fn table(grid: &Grid, title: Option<&str>, screen: Screen) -> Result<String> {
    if grid.rows == 0 || grid.columns.is_empty() {
        return Ok("(empty)\n".to_owned());
    }
    let room = screen.width.map_or(usize::MAX, |width| width.max(NARROWEST));
    let lay_out = |digits| -> Result<Vec<Laid>> {
        grid.columns.iter().map(|column| Laid::new(column, digits)).collect()
    };
    let mut columns = lay_out(None)?;
    for digits in FEWER_DIGITS {
        if total_width(columns.iter().map(|column| column.width)) > room {
            columns = lay_out(Some(digits))?;
        }
    }
    shorten_texts(&mut columns, room);

    let mut page = Page::new(screen);
    page.title(title, room);
    for (number, block) in blocks(&columns, room).into_iter().enumerate() {
        let row_width = total_width(block.iter().map(|column| column.width));
        Text::check_room(page.text.len().saturating_add(row_width.saturating_mul(grid.rows)))?;
        if number > 0 {
            page.line("");
        }
        let row = |cell: &dyn Fn(&Laid) -> String| {
            block.iter().map(|column| cell(column)).collect::<Vec<_>>().join(GUTTER)
        };
        if block.iter().any(|column| !column.name.is_empty()) {
            page.line(&page.bold(row(&Laid::heading).trim_end()));
            page.line(&row(&|column| "─".repeat(column.width)));
        }
        for at in 0..grid.rows {
            guard::poll()?;
            page.line(&row(&|column| column.cell(at)));
        }
    }
    Ok(page.text)
}

fn total_width(widths: impl Iterator<Item = usize>) -> usize {
    widths.map(|width| width + GUTTER.len()).sum::<usize>() - GUTTER.len()
}

/// Brings the widest texts down to the greatest width at which the table fits.
fn shorten_texts(columns: &mut [Laid], room: usize) {
    let capped =
        |column: &Laid, cap: usize| column.width.min(cap).max(column.before + column.after);
    let fits = |cap| total_width(columns.iter().map(|column| capped(column, cap))) <= room;
    if fits(usize::MAX) {
        return;
    }
    // If it must be in blocks anyway, a text may have half a line.
    let cap = (SHORTEST_TEXT..room).rev().find(|cap| fits(*cap)).unwrap_or(room / 2 - 1);
    columns.iter_mut().for_each(|column| column.width = capped(column, cap));
}

fn blocks(columns: &[Laid], room: usize) -> Vec<Vec<&Laid>> {
    let first = &columns[0];
    let (mut blocks, mut block, mut used) = (Vec::new(), vec![first], first.width);
    for column in &columns[1..] {
        if block.len() > 1 && used + GUTTER.len() + column.width > room {
            blocks.push(std::mem::replace(&mut block, vec![first]));
            used = first.width;
        }
        block.push(column);
        used += GUTTER.len() + column.width;
    }
    blocks.push(block);
    blocks
}

impl Laid {
    fn new(column: &Column, digits: Option<usize>) -> Result<Self> {
        let name = if column.is_unnamed { String::new() } else { label::of(&column.name)? };
        let mut laid = Self { width: width(&name), name, cells: Vec::new(), before: 0, after: 0 };
        for value in &column.cells {
            guard::poll()?;
            let cell = Cell::new(column, value, digits)?;
            match &cell {
                Cell::Words(text) => laid.width = laid.width.max(width(text)),
                Cell::Number(text, point) => {
                    laid.before = laid.before.max(*point);
                    laid.after = laid.after.max(width(text) - point);
                }
            }
            laid.cells.push(cell);
        }
        laid.width = laid.width.max(laid.before + laid.after);
        Ok(laid)
    }

    fn heading(&self) -> String {
        self.words(&self.name)
    }

    fn cell(&self, row: usize) -> String {
        match &self.cells[row] {
            Cell::Words(text) => self.words(text),
            Cell::Number(text, point) => {
                let line = " ".repeat(self.width - self.after - point) + text;
                let space = padding(&line, self.width);
                line + &space
            }
        }
    }

    /// On the left, unless the column has numbers.
    fn words(&self, text: &str) -> String {
        let text = shorten(text, self.width);
        let space = padding(&text, self.width);
        if self.before > 0 { space + &text } else { text + &space }
    }
}

impl Cell {
    fn new(column: &Column, value: &Value, digits: Option<usize>) -> Result<Self> {
        let text = match (value, digits) {
            (Value::Null, _) => String::new(),
            _ if let Some(figure) = column.formatted(value) => figure,
            (Value::Float(x), Some(digits)) => with_digits(x.get(), digits).to_plain()?,
            _ => label::of(value)?,
        };
        if !column.is_figure(value) {
            return Ok(Self::Words(text));
        }
        let point = text.find(['.', '/', 'e', '%']).unwrap_or(text.len());
        Ok(Self::Number(text, point))
    }
}

/// Rounded to that many significant digits, or to one place if that keeps more.
fn with_digits(x: f64, digits: usize) -> Value {
    let is_large = (10f64.powi(digits as i32 - 1)..1e12).contains(&x.abs());
    let rounded = if is_large { format!("{x:.1}") } else { format!("{x:.*e}", digits - 1) };
    rounded.parse().ok().and_then(Value::finite).or(Value::finite(x)).unwrap_or_default()
}
