//! Users' text made fit to show: on one line, harmless to a terminal, and of a known width.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::diagnostic::Result;
use crate::value::Value;

/// Columns of a path or a cell that a message quotes.
const QUOTED_WIDTH: usize = 120;

/// A value as `print` writes it, made [`visible`].
pub fn of(value: &Value) -> Result<String> {
    Ok(visible(&value.to_plain()?))
}

/// Spells out, as a script would, the characters that act on their surroundings or that XML forbids.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => shown.push_str("\\n"),
            '\t' => shown.push_str("\\t"),
            '\0'..='\u{1f}'
            | '\u{7f}'..='\u{9f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{fffe}'
            | '\u{ffff}' => shown.extend(character.escape_unicode()),
            _ => shown.push(character),
        }
    }
    shown
}

/// Text for a message.
pub fn quoted(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(8 * QUOTED_WIDTH)];
    format!("\"{}\"", shorten(&visible(start), QUOTED_WIDTH))
}

/// The columns that it takes in a terminal.
pub fn width(text: &str) -> usize {
    text.width()
}

pub fn widest<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> usize {
    texts.into_iter().map(|text| width(text.as_ref())).max().unwrap_or(0)
}

/// At most `columns` of it, ending in `…` if any is left out.
pub fn shorten(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.to_owned();
    }
    fitting(text, columns.saturating_sub(1)).to_owned() + "…"
}

/// Lines of at most `columns`, broken at spaces where it can be. The last of `most_lines` is shortened.
pub fn wrap(text: &str, columns: usize, most_lines: usize) -> Vec<String> {
    let (mut lines, mut rest) = (Vec::new(), text);
    while lines.len() + 1 < most_lines && width(rest) > columns {
        let end = fitting(rest, columns + 1).rfind(' ').filter(|space| *space > 0);
        let (line, after) = rest.split_at(end.unwrap_or(fitting(rest, columns).len()));
        lines.push(line.to_owned());
        rest = after.trim_start_matches(' ');
    }
    lines.push(shorten(rest, columns));
    lines
}

/// The longest start of it, in whole characters as a reader sees them, that fits `columns`.
fn fitting(text: &str, columns: usize) -> &str {
    let mut used = 0;
    let overflows = |(_, grapheme): &(usize, &str)| {
        used += width(grapheme);
        used > columns
    };
    &text[..text.grapheme_indices(true).find(overflows).map_or(text.len(), |(end, _)| end)]
}

/// Whether it is text such as `percent` gives.
pub fn is_percentage(text: &str) -> bool {
    let is_number = |digits: &str| {
        digits.ends_with(|last: char| last.is_ascii_digit()) && digits.parse::<f64>().is_ok()
    };
    text.strip_suffix('%').is_some_and(is_number) && !text.starts_with('.')
}
