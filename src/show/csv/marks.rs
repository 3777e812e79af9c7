//! The apostrophe that keeps a cell as text.
//!
//! It goes before text that a spreadsheet would run as a formula, or that `load` would read as
//! something else, and also after text that ends in a space. It is removed only where it would have
//! been added, so `'tis` in someone's file stays as it is. Text that already looks marked is marked
//! again, which makes the two exact inverses.

use std::borrow::Cow;

use super::NULL_ROW;
use super::column::is_boolean;
use super::numbers::is_number;
use crate::show::encoding::BYTE_ORDER_MARK;

const MARK: char = '\'';

/// Spreadsheets in East Asia also take the full-width forms.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Whether a column of cells like this would not be read as text.
pub fn looks_typed(text: &str) -> bool {
    is_boolean(text) || is_number(text)
}

/// The cell for a text. `among_words` tells that its column will be read as text in any case.
pub fn add(text: &str, among_words: bool) -> Cow<'_, str> {
    let is_safe_here = among_words && looks_typed(text) && !text.starts_with(FORMULA_STARTS);
    match (needs_opening(text) && !is_safe_here, needs_closing(text)) {
        (false, _) => text.into(),
        (true, false) => format!("{MARK}{text}").into(),
        (true, true) => format!("{MARK}{text}{MARK}").into(),
    }
}

/// The text in a cell.
pub fn remove(cell: &str) -> &str {
    match cell.strip_prefix(MARK) {
        Some(text) if needs_closing(text) => text.strip_suffix(MARK).unwrap_or(text),
        Some(text) if needs_opening(text) => text,
        _ => cell,
    }
}

fn needs_opening(text: &str) -> bool {
    let bare = text.trim_start_matches(MARK);
    let is_risky_start = |first: char| {
        FORMULA_STARTS.contains(&first)
            || first.is_whitespace()
            || first.is_control()
            || first == BYTE_ORDER_MARK
    };
    bare.chars().next().is_none_or(is_risky_start)
        || bare == NULL_ROW
        || bare.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("sep="))
        || looks_typed(bare)
        || needs_closing(text)
}

fn needs_closing(text: &str) -> bool {
    text.trim_end_matches(MARK).ends_with(char::is_whitespace)
}
