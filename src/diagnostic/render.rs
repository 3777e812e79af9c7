//! A diagnostic as text for a person.

use super::{Diagnostic, Sources};

pub fn render(diagnostic: &Diagnostic, _sources: &Sources, _colour: bool) -> String {
    format!("{}\n{}\n", diagnostic.message, diagnostic.hints.join("\n"))
}
