//! Splitting a file into rows of cells, whatever its separator and its padding.

use std::borrow::Cow;

use csv::StringRecord;

use super::numbers;
use crate::diagnostic::{Diagnostic, Result, bail};
use crate::guard;
use crate::show::encoding::line_at;

/// In rising order of trust, since commas are also in prose and in numbers.
const SEPARATORS: [u8; 3] = *b",;\t";

/// Lines that are looked at to find the separator.
const SAMPLE_LINES: usize = 200;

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
    pub fn parse(text: &str) -> Result<Self> {
        // Old DOS programs end a file with Ctrl-Z.
        let text = text.strip_suffix('\u{1a}').unwrap_or(text);
        let (separator, text) = declared_separator(text).unwrap_or_else(|| (sniff(text), text));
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
                let cells = cells.iter().map(|cell| with_plain_breaks(cell.trim(), read)).collect();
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

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Excel's first line `sep=;`, and the text from that line's end.
fn declared_separator(text: &str) -> Option<(u8, &str)> {
    match text.strip_prefix("sep=")?.as_bytes() {
        [separator, end, ..] if is_line_end(*end) && b",;\t|".contains(separator) => {
            Some((*separator, &text["sep=;".len()..]))
        }
        _ => None,
    }
}

/// The separator that is on the most lines, then the most evenly, then the most often.
fn sniff(text: &str) -> u8 {
    let lines = count_separators(text.as_bytes());
    let has_commas = lines.iter().any(|[commas, ..]| *commas > 0);
    if lines.first() == Some(&[0; 3]) && has_commas && is_column_of_numbers(text) {
        return b';';
    }
    let score = |candidate: usize| {
        let counts: Vec<usize> = lines.iter().map(|line| line[candidate]).collect();
        let first = counts.iter().position(|count| *count > 0)?;
        let present: Vec<usize> = counts.iter().copied().filter(|count| *count > 0).collect();
        // Below a line that lacks it, a stray one is only punctuation.
        if first > 0 && (present.len() < 2 || present.len() * 2 <= counts.len() - first) {
            return None;
        }
        let agreeing = |count: &usize| present.iter().filter(|other| *other == count).count();
        let (evenness, count) = present.iter().map(|count| (agreeing(count), *count)).max()?;
        Some((present.len(), evenness, count, candidate))
    };
    (0..SEPARATORS.len()).filter_map(score).max().map_or(b',', |(.., best)| SEPARATORS[best])
}

/// Whether the lines below the first are single numbers, whose commas separate nothing.
fn is_column_of_numbers(text: &str) -> bool {
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    lines.skip(1).take(SAMPLE_LINES).all(numbers::is_number)
}

/// How often each separator is outside quotes, on each of the first lines that hold anything.
fn count_separators(bytes: &[u8]) -> Vec<[usize; 3]> {
    let (mut lines, mut counts) = (Vec::new(), [0; 3]);
    let (mut at, mut previous, mut is_filled) = (0, b'\n', false);
    while at <= bytes.len() && lines.len() < SAMPLE_LINES {
        let byte = bytes.get(at).copied().unwrap_or(b'\n');
        match SEPARATORS.iter().position(|separator| *separator == byte) {
            // A tab after another separator is padding.
            Some(_) if byte == b'\t' && matches!(previous, b',' | b';') => {}
            Some(separator) => (counts[separator], previous) = (counts[separator] + 1, byte),
            None if byte == b' ' => {}
            None if is_line_end(byte) => {
                lines.extend(is_filled.then_some(counts));
                (counts, previous, is_filled) = ([0; 3], b'\n', false);
            }
            None => {
                if byte == b'"' && (previous == b'\n' || SEPARATORS.contains(&previous)) {
                    at = closing_quote(bytes, at).unwrap_or(at);
                }
                (previous, is_filled) = (byte, true);
            }
        }
        at += 1;
    }
    lines
}

fn closing_quote(bytes: &[u8], opening: usize) -> Option<usize> {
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
/// the stray quotes that the crate would let swallow other cells.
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
        if bytes.get(start) == Some(&b'"') {
            let Some(closing) = closing_quote(bytes, start) else {
                bail!("a quote on line {} is never closed", line_at(bytes, start); "{DOUBLE_THEM}");
            };
            at = after_padding(closing + 1);
            if !bytes.get(at).is_none_or(ends_cell) {
                bail!("a cell on line {} goes on after its closing quote", line_at(bytes, start);
                    "{DOUBLE_THEM}");
            }
        }
        at = bytes[at..].iter().position(ends_cell).map_or(bytes.len(), |end| at + end + 1);
        tidied.extend_from_slice(&bytes[start..at]);
    }
    Ok(tidied)
}
