//! What is said of a name, in a hover, a signature or a list of completions.

use super::analysis::{Analysis, Site, Symbol};
use super::document::Document;
use super::names::Form;
use crate::builtins::Builtin;
use crate::diagnostic::{is_line_ending, tame};

/// The most characters of code that are shown of a definition.
const CODE_CHARS: usize = 100;

/// What sort of thing a name is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Variable,
    /// Code without parameters, which runs at each mention.
    Definition,
    Function,
    Field,
    Module,
    Keyword,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    pub sort: Sort,
    /// One line of code: a signature, or the statement that gives the name its value.
    pub code: String,
    /// Plain words: a built-in's doc, or the author's comment. It may be empty.
    pub about: String,
}

impl Description {
    pub(super) fn bare(sort: Sort) -> Self {
        Self { sort, code: String::new(), about: String::new() }
    }

    pub(super) fn of_builtin(builtin: &Builtin) -> Self {
        Self { sort: Sort::Function, code: builtin.signature.into(), about: builtin.doc.into() }
    }
}

impl Analysis {
    pub(super) fn describe(&self, symbol: Symbol) -> Option<Description> {
        match symbol {
            Symbol::Builtin(builtin) => Some(Description::of_builtin(builtin)),
            _ => self.describe_site(*self.defining_sites(symbol).first()?),
        }
    }

    pub(super) fn describe_site(&self, site: Site) -> Option<Description> {
        let (document, mention) = (&self.documents[site.document], self.mention(site));
        let (name, binding) = (document.name_of(mention), mention.binding()?);
        let first_line = || {
            let code = &document.text()[binding.whole.clone()];
            let code = &code[..code.floor_char_boundary(8 * CODE_CHARS)];
            let (line, rest) = code.split_at(code.find(is_line_ending).unwrap_or(code.len()));
            let line = line.trim_end_matches([' ', '.', '…']);
            if rest.is_empty() { tame(code, CODE_CHARS) } else { tame(line, CODE_CHARS) + " …" }
        };
        let (sort, code) = match &binding.form {
            Form::Function(params) => (Sort::Function, format!("{name}({})", params.join(", "))),
            Form::Parameter => {
                return Some(Description {
                    code: format!("{name}  / a parameter /"),
                    ..Description::bare(Sort::Variable)
                });
            }
            Form::Definition => (Sort::Definition, first_line()),
            Form::Data | Form::Value | Form::LoopVariable => (Sort::Variable, first_line()),
        };
        Some(Description { sort, code, about: comment_on(document, &binding.whole) })
    }
}

/// The comment that follows the statement on its line, or else those on the lines just above it.
fn comment_on(document: &Document, statement: &std::ops::Range<usize>) -> String {
    let (text, comments) = (document.text(), &document.parse.comments);
    let endings = |gap: &str| {
        let gap = gap.trim_start().is_empty().then_some(gap)?;
        Some(gap.replace("\r\n", "\n").matches(is_line_ending).count())
    };
    let before = |offset| comments.partition_point(|comment| comment.start < offset);
    if let Some(next) = comments.get(before(statement.end))
        && endings(&text[statement.end..next.start]) == Some(0)
    {
        return words_of(&text[next.clone()]);
    }
    let (mut lines, mut below) = (Vec::new(), statement.start);
    for comment in comments[..before(statement.start)].iter().rev() {
        let line = text[..comment.start].trim_end_matches([' ', '\t']);
        let starts_line = line.is_empty() || line.ends_with(is_line_ending);
        let is_adjacent = text.get(comment.end..below).and_then(endings).is_some_and(|n| n <= 1);
        if !starts_line || !is_adjacent || text[comment.clone()].starts_with("#!") {
            break;
        }
        lines.push(words_of(&text[comment.clone()]));
        below = comment.start;
    }
    lines.reverse();
    lines.join("\n")
}

fn words_of(comment: &str) -> String {
    let inside = comment.strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/"));
    let lines: Vec<_> =
        inside.unwrap_or(comment.trim_matches('/')).lines().map(str::trim).collect();
    lines.join("\n").trim().to_owned()
}
