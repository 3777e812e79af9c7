//! What divides the cells of a file.

use super::dialect::{closing_quote, is_line_end};
use super::numbers;

/// In rising order of trust, since bars and commas are also in prose, and commas in numbers.
const SEPARATORS: [u8; 4] = *b"|,;\t";

/// Lines that are looked at to find the separator.
const SAMPLE_LINES: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    Unknown,
    /// The file's name says that it has tabs, though such names are also given to other files.
    Tab,
    Given(char),
}

impl Separator {
    /// The separator, and the text without any line that declares it.
    pub(super) fn find(self, text: &str) -> (char, &str) {
        let (declared, text) = declared(text).map_or((None, text), |(it, rest)| (Some(it), rest));
        let is_one_column = || {
            let first_line = text.lines().next().unwrap_or_default();
            !first_line.bytes().any(|byte| SEPARATORS.contains(&byte))
        };
        let separator = match (self, declared) {
            (Self::Given(separator), _) | (_, Some(separator)) => separator,
            (Self::Tab, _) if text.contains('\t') || is_one_column() => '\t',
            _ => sniff(text).into(),
        };
        (separator, text)
    }

    pub fn is_allowed(separator: char) -> bool {
        !matches!(separator, '"' | '\n' | '\r')
    }
}

/// Excel's first line `sep=;`, which may have been quoted or padded like a row, and the text from
/// that line's end.
fn declared(text: &str) -> Option<(char, &str)> {
    let (line, rest) = text.split_at(text.find(['\n', '\r'])?);
    let line = line.strip_prefix('"').unwrap_or(line);
    let named = line.get(4..).filter(|_| line[..4].eq_ignore_ascii_case("sep="))?;
    let named = named.replacen("\\t", "\t", 1);
    let mut characters = named.chars();
    let separator = characters.next().filter(|it| Separator::is_allowed(*it))?;
    characters.all(|it| it == separator || "\",; \t".contains(it)).then_some((separator, rest))
}

/// The separator that is on the most lines, then the most evenly, then the most often.
fn sniff(text: &str) -> u8 {
    let lines = count_separators(text.as_bytes());
    let has_commas = lines.iter().any(|[_, commas, ..]| *commas > 0);
    if lines.first() == Some(&[0; 4]) && has_commas && is_column_of_numbers(text) {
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
        let is_bar = SEPARATORS[candidate] == b'|';
        if is_bar && !bars_divide(text, first, present.len() * 2 > counts.len() - first) {
            return None;
        }
        let agreeing = |count: &usize| present.iter().filter(|other| *other == count).count();
        let (evenness, count) = present.iter().map(|count| (agreeing(count), *count)).max()?;
        Some((present.len(), evenness, if is_bar { 0 } else { count }, candidate))
    };
    (0..SEPARATORS.len()).filter_map(score).max().map_or(b',', |(.., best)| SEPARATORS[best])
}

/// Bars also list things inside a cell, so below a line that lacks them they must be in a header:
/// a row of names above numbers.
fn bars_divide(text: &str, lines_above: usize, are_on_most_lines: bool) -> bool {
    let has_number = |line: &str| line.split('|').map(str::trim).any(numbers::is_number);
    let mut lines = text.split(['\n', '\r']).filter(|line| line.contains('|')).take(SAMPLE_LINES);
    let is_header = lines.next().is_some_and(|line| !has_number(line)) && lines.any(has_number);
    are_on_most_lines && (lines_above == 0 || is_header)
}

/// Whether the lines below the first are single numbers, whose commas separate nothing.
fn is_column_of_numbers(text: &str) -> bool {
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    lines.skip(1).take(SAMPLE_LINES).all(numbers::is_number)
}

/// How often each separator is outside quotes, on each of the first lines that hold anything.
fn count_separators(bytes: &[u8]) -> Vec<[usize; 4]> {
    let (mut lines, mut counts) = (Vec::new(), [0; 4]);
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
                (counts, previous, is_filled) = ([0; 4], b'\n', false);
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
