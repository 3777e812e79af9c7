//! Colours for the line being typed.

use std::ops::Range;

use anstyle::{AnsiColor, Style};

use super::commands;
use crate::ide::Live;
use crate::sorted::CompactSort;
use crate::syntax::{self, TokenClass};

type Part = (Range<usize>, TokenClass);

pub fn styled(text: &str, style: Style) -> String {
    format!("{style}{text}{style:#}")
}

/// `line` in colour, with the partner of a bracket at the cursor marked. The lines `before` it
/// matter because they may have opened a comment or a bracket.
pub fn line(before: &str, line: &str, cursor: Option<usize>, names: &Live) -> String {
    let entry = format!("{before}{line}");
    let code = commands::code_in(&entry).unwrap_or_default();
    let code_start = entry.len() - code.len();
    let parts = syntax::classify(code);

    let mut styles: Vec<(Range<usize>, Style)> = (parts.iter())
        .map(|(range, class)| (range.clone(), style_of(*class, &code[..range.end], names)))
        .collect();
    let cursor = cursor.and_then(|cursor| (before.len() + cursor).checked_sub(code_start));
    if let Some(at) = cursor.and_then(|cursor| partner(code, &parts, cursor)) {
        styles.push((at..at + 1, Style::new().bold().underline()));
        styles.sort_compact_by_key(|(range, _)| range.start);
    }

    let (mut out, mut copied) = (String::new(), before.len());
    for (range, style) in styles {
        let (start, end) = (copied.max(code_start + range.start), code_start + range.end);
        if start < end {
            out += &entry[copied..start];
            out += &styled(&entry[start..end], style);
            copied = end;
        }
    }
    out + &entry[copied..]
}

/// The style of the token that `code` ends with.
fn style_of(class: TokenClass, code: &str, names: &Live) -> Style {
    match class {
        TokenClass::Keyword => AnsiColor::Magenta.on_default(),
        TokenClass::Number => AnsiColor::Cyan.on_default(),
        TokenClass::Dice => AnsiColor::Yellow.on_default(),
        TokenClass::Text => AnsiColor::Green.on_default(),
        TokenClass::Comment => Style::new().dimmed(),
        TokenClass::Name if names.builtin_ending(code).is_some() => AnsiColor::Blue.on_default(),
        TokenClass::Name | TokenClass::Operator => Style::new(),
    }
}

/// The place of the bracket that pairs with one just before the cursor, or under it.
fn partner(code: &str, parts: &[Part], cursor: usize) -> Option<usize> {
    let is_at_cursor = |at: usize| at + 1 == cursor || at == cursor;
    let mut open = Vec::new();
    for (at, bracket) in code.match_indices(['(', '[', '{', ')', ']', '}']) {
        if is_inside(at, parts) {
            continue;
        }
        if "([{".contains(bracket) {
            open.push(at);
            continue;
        }
        match open.pop() {
            Some(opener) if is_at_cursor(at) => return Some(opener),
            Some(opener) if is_at_cursor(opener) => return Some(at),
            _ => {}
        }
    }
    None
}

/// Whether the byte at `offset` is in one of `parts`. For a bracket, that is a text or a comment.
pub fn is_inside(offset: usize, parts: &[Part]) -> bool {
    let next = parts.partition_point(|(range, _)| range.end <= offset);
    parts.get(next).is_some_and(|(range, _)| range.contains(&offset))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coloured(before: &str, text: &str, cursor: Option<usize>) -> String {
        line(before, text, cursor, &Live::default()).replace('\x1b', "")
    }

    #[test]
    fn each_kind_of_token_has_its_colour() {
        assert_eq!(
            coloured("", r#"x set sum(2 # d6) + "é" / why /"#, None),
            r#"x [35mset[0m [34msum[0m([36m2[0m # [33md6[0m) + [32m"é"[0m [2m/ why /[0m"#
        );
        assert_eq!(coloured("", ":time d6", None), ":time [33md6[0m");
        assert_eq!(coloured("", ":load d6.dsl", Some(3)), ":load d6.dsl");
    }

    #[test]
    fn a_comment_goes_on_from_an_earlier_line() {
        assert_eq!(coloured("/* a\n", "d6 */ x", None), "[2md6 */[0m x");
    }

    #[test]
    fn the_partner_of_a_bracket_is_not_one_in_a_text() {
        assert_eq!(coloured("", r#"f("(")"#, Some(6)), r#"f[1m[4m([0m[32m"("[0m)"#);
    }
}
