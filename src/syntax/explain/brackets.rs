//! Brackets that do not pair up.

use super::{Mistake, error};
use crate::diagnostic::{Diagnostic, is_line_ending};
use crate::syntax::token::{Gap, Kind, Place};

/// How far back to look for the start of a line, in characters.
const LONGEST_LINE: usize = 400;

pub fn explain(mistake: &Mistake) -> Option<Diagnostic> {
    let found = mistake.found;
    let opener = match found.kind() {
        Kind::Unopened => {
            let message = format!("this `{}` has nothing to close", found.typed());
            return Some(error(message, "remove it, or add the bracket that opens it"));
        }
        Kind::Unclosed => found.next().partner(),
        // The statement seems to end here, so its bracket should have.
        Kind::Semicolon => mistake.opener().filter(|opener| is_unclosed(*opener))?,
        _ => return None,
    };
    Some(unclosed(mistake, opener))
}

fn is_unclosed(opener: Place) -> bool {
    opener.partner().previous().kind() == Kind::Unclosed
}

fn unclosed(mistake: &Mistake, opener: Place) -> Diagnostic {
    let (open, closer) = (opener.typed(), opener.partner());
    let close = match open {
        "(" => ")",
        "[" => "]",
        _ => "}",
    };
    if !closer.typed().is_empty() {
        let wrong = closer.typed();
        return error(
            format!("this `{open}` is closed by `{wrong}`"),
            format!("close it with `{close}`"),
        )
        .at(mistake.span(opener))
        .label(mistake.span(closer), format!("expected `{close}`"));
    }
    let error =
        error(format!("this `{open}` is never closed"), format!("add the missing `{close}`"))
            .at(mistake.span(opener));
    match misaligned_block(opener) {
        Some(inner) => {
            error.label(mistake.span(inner), "by the indentation, this one lacks its `}`")
        }
        None => error,
    }
}

/// A block that lacks its `}` takes the one of the block outside, which is indented less.
fn misaligned_block(outer: Place) -> Option<Place> {
    let inside = (outer.index + 1..outer.partner().index).map(|index| Place { index, ..outer });
    inside
        .filter(|at| at.kind() == Kind::CloseBrace && at.gap() >= Gap::Continued)
        .filter(|closer| !closer.typed().is_empty())
        .find(|closer| indentation(*closer) < indentation(closer.partner()))
        .map(Place::partner)
}

fn indentation(at: Place) -> usize {
    let before = at.text[..at.token().range().start].chars().rev().take(LONGEST_LINE);
    let line = before.take_while(|c| !is_line_ending(*c));
    line.fold(0, |spaces, c| if c.is_whitespace() { spaces + 1 } else { 0 })
}
