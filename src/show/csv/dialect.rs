//! Splitting a file into rows of cells, whatever its separator and its padding.

use std::borrow::Cow;

use csv::StringRecord;

use super::Separator;
use crate::diagnostic::{Diagnostic, Result, bail};
use crate::guard;
use crate::show::encoding::line_at;

/// Stands in for a separator of several bytes, which the csv crate cannot take.
const UNIT_SEPARATOR: &str = "\u{1f}";

pub struct Sheet {
    pub separator: u8,
    /// Those with anything in them.
    pub rows: Vec<Row>,
}

pub struct Row {
    cells: StringRecord,
    pub line: usize,
    /// Whether an empty row is above it.
    pub follows_gap: bool,
}

impl Row {
    /// The cell without its padding, and empty beyond the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        (0..self.cells.len()).map(|column| self.cell(column))
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// The columns up to its last filled cell.
    pub fn extent(&self) -> usize {
        self.cells().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

impl Sheet {
    pub fn parse(text: &str, separator: Separator) -> Result<Self> {
        // Old DOS programs end a file with Ctrl-Z.
        let text = text.strip_suffix('\u{1a}').unwrap_or(text);
        let (character, text) = separator.find(text);
        let wide = (!character.is_ascii()).then(|| character.to_string());
        let (separator, text) = match &wide {
            Some(wide) => (UNIT_SEPARATOR.as_bytes()[0], text.replace(wide, UNIT_SEPARATOR).into()),
            None => (character as u8, Cow::Borrowed(text)),
        };
        let bytes = tidy(text.as_bytes(), separator)?;
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(&bytes[..]);
        let (mut rows, mut cells) = (Vec::new(), StringRecord::new());
        let (mut start, mut line, mut line_after_last) = (0, 1, 1);
        while reader
            .read_record(&mut cells)
            .map_err(|error| Diagnostic::error(error.to_string()))?
        {
            guard::poll()?;
            // The reader's own count of lines does not see empty ones, or old Mac endings.
            let end = reader.position().byte() as usize;
            let end = end + usize::from(bytes[end - 1..].starts_with(b"\r\n"));
            let read = &bytes[start..end];
            let skipped = read.iter().take_while(|byte| is_line_end(**byte)).count();
            let first_line = line + line_at(read, skipped) - 1;
            (start, line) = (end, line + line_at(read, read.len()) - 1);
            if cells.iter().any(|cell| !cell.trim().is_empty()) {
                let cells = cells.iter().map(|cell| with_plain_breaks(cell.trim(), read));
                let cells = match &wide {
                    Some(wide) => cells.map(|cell| cell.replace(UNIT_SEPARATOR, wide)).collect(),
                    None => cells.collect(),
                };
                rows.push(Row {
                    cells,
                    line: first_line,
                    follows_gap: first_line > line_after_last,
                });
                line_after_last = line;
            }
        }
        Ok(Self { separator, rows })
    }
}

/// A line break in a cell that is spelt as the row's own ending is a plain one.
fn with_plain_breaks<'a>(cell: &'a str, row: &[u8]) -> Cow<'a, str> {
    let ends_plainly = row.ends_with(b"\n") && !row.ends_with(b"\r\n");
    if cell.contains('\r') && !ends_plainly {
        return cell.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    cell.into()
}

pub fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

pub fn closing_quote(bytes: &[u8], opening: usize) -> Option<usize> {
    let mut at = opening + 1;
    loop {
        at += bytes[at..].iter().position(|byte| *byte == b'"')?;
        if bytes.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

/// Drops the padding before each cell, which would hide its quotes from the csv crate, and refuses
/// the stray quotes that the crate would let swallow other cells. Between tabs or bars, which are
/// chosen so that nothing needs quoting, such quotes are part of the text.
fn tidy(bytes: &[u8], separator: u8) -> Result<Vec<u8>> {
    const DOUBLE_THEM: &str = "put the whole cell in quotes, and double each quote inside it";
    let ends_cell = |byte: &u8| *byte == separator || is_line_end(*byte);
    let after_padding = |at: usize| {
        let is_padding = |byte: &&u8| matches!(byte, b' ' | b'\t') && **byte != separator;
        at + bytes[at..].iter().take_while(is_padding).count()
    };
    guard::reserve(bytes.len())?;
    let (mut tidied, mut at) = (Vec::with_capacity(bytes.len()), 0);
    while at < bytes.len() {
        guard::poll()?;
        let start = after_padding(at);
        at = start;
        let end_from = |at: usize| at + bytes[at..].iter().take_while(|it| !ends_cell(it)).count();
        if bytes.get(start) == Some(&b'"') {
            let after = closing_quote(bytes, start).map(|closing| after_padding(closing + 1));
            match after {
                Some(after) if bytes.get(after).is_none_or(ends_cell) => at = after,
                _ if matches!(separator, b'\t' | b'|') => {
                    let end = end_from(start);
                    let text = String::from_utf8_lossy(&bytes[start..end]).replace('"', "\"\"");
                    tidied.extend(format!("\"{text}\"").bytes().chain(bytes.get(end).copied()));
                    at = end + 1;
                    continue;
                }
                Some(_) => {
                    bail!("a cell on line {} goes on after its closing quote", line_at(bytes, start);
                        "{DOUBLE_THEM}")
                }
                None => {
                    bail!("a quote on line {} is never closed", line_at(bytes, start); "{DOUBLE_THEM}")
                }
            }
        }
        at = (end_from(at) + 1).min(bytes.len());
        tidied.extend_from_slice(&bytes[start..at]);
    }
    Ok(tidied)
}
