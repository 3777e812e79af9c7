//! Tables and charts as lines of text.
//!
//! Colour only repeats what names and markers already say, so nothing is lost in a pipe.

mod bars;
mod lines;
mod matrix;
mod table;

use anstyle::{Ansi256Color, Style};

pub use table::table;

use super::chart::Chart;
use super::label;
use super::options::Options;
use crate::diagnostic::Result;
use crate::host::Screen;
use crate::value::Value;

/// Bars in one series, so that a chart is about a screenful.
const ROOM: usize = 40;

/// Columns of a chart in a pipe, which are also the most in a terminal…
const CHART_WIDTH: usize = 80;
/// …unless it has panels side by side.
const WIDEST_PANELS: usize = 160;

/// A narrower terminal is left to wrap.
const NARROWEST: usize = 24;

/// The nearest that terminals have to the colours of Okabe and Ito.
const COLOURS: [u8; 6] = [32, 214, 36, 175, 166, 74];

pub fn plot(value: &Value, options: &Options, screen: Screen) -> Result<String> {
    let columns = screen.width.unwrap_or(CHART_WIDTH).max(NARROWEST);
    let mut page = Page::new(screen);
    page.title(options.title.as_deref(), columns);
    match Chart::of(value, options, ROOM)? {
        Chart::Bars(bars) => bars::draw(&bars, columns.min(WIDEST_PANELS), &mut page),
        Chart::Lines(lines) => lines::draw(&lines, columns.min(CHART_WIDTH), &mut page),
        Chart::Matrix(it) => {
            matrix::draw(&it, screen.width.map_or(WIDEST_PANELS, |_| columns), &mut page)
        }
    }
    Ok(page.text)
}

struct Page {
    text: String,
    has_colour: bool,
}

impl Page {
    fn new(screen: Screen) -> Self {
        Self { text: String::new(), has_colour: screen.colour }
    }

    fn line(&mut self, line: &str) {
        self.text.extend([line.trim_end_matches(' '), "\n"]);
    }

    fn title(&mut self, title: Option<&str>, columns: usize) {
        for line in
            title.map(|it| label::wrap(it, columns.min(WIDEST_PANELS), 3)).unwrap_or_default()
        {
            self.line(&self.bold(&line));
        }
    }

    fn styled(&self, text: &str, style: Style) -> String {
        if self.has_colour && !text.is_empty() {
            format!("{style}{text}{style:#}")
        } else {
            text.to_owned()
        }
    }

    /// In the colour of the series of that `number`.
    fn coloured(&self, text: &str, number: usize) -> String {
        self.styled(text, Ansi256Color(COLOURS[number % COLOURS.len()]).on_default())
    }

    fn bold(&self, text: &str) -> String {
        self.styled(text, Style::new().bold())
    }
}

/// The spaces that bring `text` up to `columns`.
fn padding(text: &str, columns: usize) -> String {
    " ".repeat(columns.saturating_sub(label::width(text)))
}

#[cfg(test)]
mod tests;
