//! A grid as a Markdown table, in GitHub's dialect. Users' text never becomes markup.

use super::grid::{Column, Grid};
use super::label::{self, width};
use crate::diagnostic::Result;
use crate::guard;
use crate::value::Text;

/// Wider cells are not lined up, so that one long text does not pad every row.
const WIDEST_PADDED: usize = 60;

pub fn write(grid: &Grid, title: Option<&str>) -> Result<String> {
    let mut page = title.map(|title| format!("### {}\n\n", escape(title))).unwrap_or_default();
    let columns = grid.columns.iter().map(lay_out).collect::<Result<Vec<_>>>()?;
    for row in 0..columns.first().map_or(0, Vec::len) {
        guard::poll()?;
        columns.iter().for_each(|column| page.extend(["| ", &column[row], " "]));
        page.push_str("|\n");
        Text::check_room(page.len())?;
    }
    Ok(page)
}

/// The name, the rule and the cells, all of one width. Numbers go to the right.
fn lay_out(column: &Column) -> Result<Vec<String>> {
    let name = if column.is_unnamed { String::new() } else { label::of(&column.name)? };
    let mut cells = vec![escape(&name), String::new()];
    for value in &column.cells {
        guard::poll()?;
        cells.push(match column.formatted(value) {
            Some(figure) => figure,
            None if value.is_null() => String::new(),
            None => escape(&label::of(value)?),
        });
    }
    let mut filled = column.cells.iter().filter(|it| !it.is_null()).peekable();
    let is_right = filled.peek().is_some() && filled.all(|it| column.is_figure(it));
    let widest = label::widest(&cells).clamp(3, WIDEST_PADDED);
    cells[1] = "-".repeat(widest - 1) + if is_right { ":" } else { "-" };
    let pad = |cell: String| {
        let space = " ".repeat(widest.saturating_sub(width(&cell)));
        if is_right { space + &cell } else { cell + &space }
    };
    Ok(cells.into_iter().map(pad).collect())
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let is_inside_word = || {
            text[..at].ends_with(char::is_alphanumeric)
                && text[at + 1..].starts_with(char::is_alphanumeric)
        };
        match character {
            // Not every dialect lets a backslash escape these.
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '_' if is_inside_word() => escaped.push('_'),
            '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '~' | '#' | '$' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
