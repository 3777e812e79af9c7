//! Errors and warnings in the protocol's terms, with their fixes.

use std::ops::Range;

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, TextEdit};

use super::convert::Lines;
use super::workspace::{Script, Workspace};
use crate::diagnostic::{Diagnostic, SourceId, Span};
use crate::ide::Report;

pub struct Finding {
    pub diagnostic: lsp_types::Diagnostic,
    /// Each with its title.
    pub fixes: Vec<(String, Vec<TextEdit>)>,
}

/// An error in a file that the script uses is shown at its `use`. A warning there is not shown.
pub fn findings(report: &Report, script: &Script, workspace: &Workspace) -> Vec<Finding> {
    let (lines, mut analysis) = (Lines::of(&script.text), None);
    let related = |span: Span, message: &str| {
        let source = report.sources.get(span.source);
        let range = Lines::of(&source.text).range(&span.range());
        let location = Location::new(workspace.uri_of(source, script)?, range);
        Some(DiagnosticRelatedInformation { location, message: message.to_owned() })
    };
    let mut findings = Vec::new();
    for found in &report.diagnostics {
        let span = found.span.unwrap_or_default();
        let mut others: Vec<_> =
            found.labels.iter().filter_map(|(at, words)| related(*at, words)).collect();
        let (mut message, mut range, mut fixes) = (message(found), span.range(), Vec::new());
        if span.source == SourceId::default() {
            fixes.extend(found.fixes.iter().map(|fix| {
                let edit = |(at, text): &(Span, String)| {
                    TextEdit::new(lines.range(&at.range()), text.clone())
                };
                (crate::ide::title_of(fix, &script.text), fix.edits.iter().map(edit).collect())
            }));
        } else if found.is_error() {
            let used = report.sources.get(span.source).path.as_deref().unwrap_or("".as_ref());
            let analysis = analysis.get_or_insert_with(|| workspace.analyse(script));
            range = analysis.use_of(used).unwrap_or_default();
            message = format!("in {}: {message}", used.file_name().unwrap_or_default().display());
            others.extend(related(span, &found.message));
        } else {
            continue;
        }
        let diagnostic = lsp_types::Diagnostic {
            range: lines.range(&visible(range, &script.text)),
            severity: Some(if found.is_error() {
                DiagnosticSeverity::ERROR
            } else {
                DiagnosticSeverity::WARNING
            }),
            source: Some("gelt".to_owned()),
            message,
            related_information: Some(others).filter(|others| !others.is_empty()),
            ..Default::default()
        };
        findings.push(Finding { diagnostic, fixes });
    }
    findings
}

pub fn message(diagnostic: &Diagnostic) -> String {
    let hints = diagnostic.hints.iter().map(|hint| format!("\nhint: {hint}"));
    let notes = diagnostic.notes.iter().map(|note| format!("\nnote: {note}"));
    diagnostic.message.clone() + &hints.chain(notes).collect::<String>()
}

/// An editor cannot underline a line ending, or nothing, so then it is the character before.
fn visible(range: Range<usize>, text: &str) -> Range<usize> {
    if text.get(range.clone()).is_none_or(|typed| !typed.trim().is_empty()) {
        return range;
    }
    let end = text[..range.start].trim_end().len();
    text.floor_char_boundary(end.saturating_sub(1))..end
}
