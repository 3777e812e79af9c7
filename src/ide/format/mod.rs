//! The formatter. Like gofmt, it works on tokens and never wraps or joins a line.
//!
//! Every token and comment is copied as it was typed, so only white space changes: [`lines`] cuts
//! the script into lines, [`indent`] places each, and [`spacing`] fills it in. The result is parsed
//! again, and refused unless it is the same script.

mod indent;
mod lines;
mod spacing;
#[cfg(test)]
mod tests;

use unicode_width::UnicodeWidthStr;

use crate::diagnostic::{Diagnostic, SourceId, Span};
use crate::guard::Guard;
use crate::syntax::{self, Kind, Parse};
use spacing::Spacing;

const INDENT: &str = "  ";

/// The least space before a comment that ends a line. Two tell it from a division.
const COMMENT_GAP: usize = 2;

/// A line with more code than this does not push its neighbours' comments across.
const ALIGNED_COLUMNS: usize = 60;

/// One line of the result.
struct Row<'a> {
    depth: usize,
    code: String,
    /// The comment that follows the code, if one does.
    comment: Option<String>,
    ending: &'a str,
}

/// `text` in the standard style, or its syntax errors.
pub fn format(text: &str, source: SourceId) -> Result<String, Vec<Diagnostic>> {
    Guard::default().enter(|| {
        let before = Parse::of(text, source);
        if !before.errors.is_empty() {
            return Err(before.errors);
        }
        let formatted = render(text, &before);
        let after = Parse::of(&formatted, source);
        if after.errors.is_empty() && essence(text, &before) == essence(&formatted, &after) {
            return Ok(formatted);
        }
        Err(vec![
            Diagnostic::error("this script cannot be formatted without changing its meaning")
                .at(Span { source, start: 0, end: 0 })
                .hint("it is left as it was; look for a `/` that could be read as a comment"),
        ])
    })
}

/// All that formatting must keep: the tokens, the comments and the tree.
fn essence<'a>(text: &'a str, parse: &Parse) -> (Vec<&'a str>, Vec<&'a str>, Vec<String>) {
    let tokens = parse.tokens.iter().filter(|token| token.kind != Kind::Newline);
    (
        tokens.map(|token| &text[token.range()]).collect(),
        parse.comments.iter().map(|comment| &text[comment.clone()]).collect(),
        parse.statements.iter().map(syntax::print).collect(),
    )
}

fn render(text: &str, parse: &Parse) -> String {
    let lines = lines::of(text, parse);
    let spacing = Spacing::of(text, parse);
    let rows = lines.iter().zip(indent::depths(&lines)).map(|(line, depth)| {
        let (code, comment) = spacing.write(line);
        Row { depth, code, comment, ending: line.ending }
    });
    let rows: Vec<Row> = rows.collect();

    let is_aligned = |row: &Row| row.comment.is_some() && row.code.width() <= ALIGNED_COLUMNS;
    let mut out = String::from(if text.starts_with('\u{FEFF}') { "\u{FEFF}" } else { "" });
    for group in rows.chunk_by(|a, b| a.depth == b.depth && is_aligned(a) && is_aligned(b)) {
        let widest = group.iter().map(|row| row.code.width()).max().unwrap_or_default();
        for row in group {
            if !row.code.is_empty() {
                out += &INDENT.repeat(row.depth);
                out += &row.code;
            }
            if let Some(comment) = &row.comment {
                out += &" ".repeat(widest - row.code.width() + COMMENT_GAP);
                out += comment;
            }
            out += row.ending;
        }
    }
    out
}
