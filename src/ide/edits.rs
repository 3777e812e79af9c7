//! Changes to a script, as an editor wants to be told of them.

use std::ops::Range;

use crate::diagnostic::{Fix, tame};

/// The most characters of code in the title of a fix.
const TITLE_CHARS: usize = 60;

/// What a fix does, as in "Write `x += 1`".
pub fn title_of(fix: &Fix, text: &str) -> String {
    let start = fix.edits.first().map_or(0, |(first, _)| first.range().start);
    let (mut written, mut copied) = (String::new(), start);
    for (span, new) in &fix.edits {
        written.extend([text.get(copied..span.range().start).unwrap_or_default(), new]);
        copied = span.range().end;
    }
    match (written.trim(), text.get(start..copied).unwrap_or_default().trim()) {
        ("", "") => "Remove the space".to_owned(),
        ("", removed) => format!("Remove `{}`", tame(removed, TITLE_CHARS)),
        (added, "") => format!("Add `{}`", tame(added, TITLE_CHARS)),
        (written, _) => format!("Write `{}`", tame(written, TITLE_CHARS)),
    }
}

/// The edits that turn `text` into `formatted`, which differs from it only in white space. They are
/// small, so that an editor's cursor and marks stay where they are.
pub fn changes<'a>(text: &str, formatted: &'a str) -> Vec<(Range<usize>, &'a str)> {
    let is_blank = |c: char| c.is_whitespace() || crate::diagnostic::is_invisible(c);
    let gap =
        |text: &str, at: usize| at..text.len() - text[at..].trim_start_matches(is_blank).len();
    let (mut changes, mut at, mut new_at) = (Vec::new(), 0, 0);
    loop {
        let (old, new) = (gap(text, at), gap(formatted, new_at));
        if text[old.clone()] != formatted[new.clone()] {
            changes.push((old.clone(), &formatted[new.clone()]));
        }
        match (text[old.end..].chars().next(), formatted[new.end..].chars().next()) {
            (None, None) => return changes,
            (Some(a), Some(b)) if a == b => {
                (at, new_at) = (old.end + a.len_utf8(), new.end + a.len_utf8())
            }
            _ => return vec![(0..text.len(), formatted)],
        }
    }
}
