//! Finding the row that names the columns, below any title.

use foldhash::{HashSet, HashSetExt};

use super::dialect::Row;
use super::{marks, numbers};
use crate::diagnostic::{Result, bail};
use crate::guard;
use crate::show::label::quoted;

/// Rows among which the header is looked for.
const SAMPLE_ROWS: usize = 50;

/// The name of a first column that has none, as in a table whose rows are labelled.
const CORNER_NAME: &str = "key";

/// The position of the header among `rows`, which are not empty.
pub fn find(rows: &[Row]) -> Result<usize> {
    let rows = &rows[..rows.len().min(SAMPLE_ROWS)];
    let at = below_notes(rows).unwrap_or_else(|| below_titles(rows));
    let header = &rows[at];
    if header.filled().all(numbers::is_number) {
        bail!("line {} holds numbers where the columns should be named", header.line;
            "add a header row, or write a name that is a number as '1");
    }
    let could_be_data = at > 0 && !header.follows_gap && has_number(header);
    let (above, below) = match &rows[at..] {
        _ if could_be_data => (&rows[at - 1], header),
        [_, next, data, ..] if next.follows_gap && !data.follows_gap && is_names(next) => {
            match (is_lone(header), has_number(data)) {
                (true, true) => return Ok(at + 1),
                (false, false) => return Ok(at),
                _ if next.extent() < header.extent() => return Ok(at),
                _ => (header, next),
            }
        }
        _ => return Ok(at),
    };
    bail!("either line {} or line {} could be the header", above.line, below.line;
        "delete any title, name every column, and leave no empty row under the header")
}

/// The named columns, each with its position. Every row must fit them.
pub fn columns<'a>(header: &'a Row, body: &[Row]) -> Result<Vec<(usize, &'a str)>> {
    let width = header.extent();
    let has_corner = header.cell(0).is_empty() && body.iter().any(|row| !row.cell(0).is_empty());
    let is_named = |column: usize| !header.cell(column).is_empty() || (column == 0 && has_corner);
    for row in body {
        guard::poll()?;
        let (line, count) = (row.line, row.cells().len());
        if count < width || (row.extent() > width && count > header.cells().len()) {
            bail!("line {line} has {count} cell{}, but the header on line {} has {width}",
                if count == 1 { "" } else { "s" }, header.line;
                "give each row a cell for each column, and quote a cell that holds the separator");
        }
        if let Some(column) = (0..count).find(|at| !is_named(*at) && !row.cell(*at).is_empty()) {
            bail!("line {line} has {} in column {}, which has no name on line {}",
                quoted(row.cell(column)), column + 1, header.line;
                "the header is one row, with a name for every column");
        }
    }
    let name = |column| match header.cell(column) {
        "" => (column, CORNER_NAME),
        cell => (column, marks::remove(cell)),
    };
    let columns: Vec<_> = (0..width).filter(|column| is_named(*column)).map(name).collect();
    let mut seen = HashSet::new();
    if let Some((_, name)) = columns.iter().find(|(_, name)| !seen.insert(*name)) {
        bail!("two columns on line {} are named {}", header.line, quoted(name); "rename one");
    }
    Ok(columns)
}

/// The first row of several cells. A title has one.
fn below_titles(rows: &[Row]) -> usize {
    let is_corner_and_name = |at: usize| {
        rows[at].extent() == 2
            && rows.get(at + 1).is_some_and(|next| next.extent() == 2 && !is_names(next))
    };
    (0..rows.len()).find(|at| !is_lone(&rows[*at]) || is_corner_and_name(*at)).unwrap_or(0)
}

/// The first row of full width, if it is plainly a header and all above it are plainly notes.
fn below_notes(rows: &[Row]) -> Option<usize> {
    let width = rows.iter().map(Row::extent).max()?;
    let at = rows.iter().position(|row| row.extent() == width)?;
    let (notes, [header, data, ..]) = rows.split_at(at) else { return None };
    let is_set_apart = header.follows_gap || (has_number(data) && data.cells().len() >= width);
    // A number under a name would make them a table of their own.
    let are_notes = notes.iter().filter(|note| !is_lone(note)).skip(1).all(|row| !has_number(row));
    (is_names(header) && is_set_apart && are_notes).then_some(at)
}

fn is_lone(row: &Row) -> bool {
    row.filled().count() == 1
}

fn has_number(row: &Row) -> bool {
    row.filled().any(numbers::is_number)
}

/// Whether it is a run of words.
fn is_names(row: &Row) -> bool {
    let indent = row.cells().take_while(|cell| cell.is_empty()).count();
    indent + row.filled().count() == row.extent() && !has_number(row)
}
