//! The statements that worked, for `:save`.
//!
//! They are kept as typed, with their comments. Two things are rewritten, so that the script runs
//! as the session did: a value that was later read as `ans` is stored there, and the path of a
//! `use` starts from the folder of the saved file.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use super::highlight::is_inside;
use super::session::ANS;
use crate::diagnostic::{Result, Source, Span, bail, is_line_ending};
use crate::host::Files;
use crate::interpreter::folder_of;
use crate::syntax;
use crate::tree::{Action, Statement};
use crate::value::Value;

#[derive(Default)]
pub struct Journal {
    entries: Vec<Entry>,
    /// The entry and the statement whose value `ans` holds.
    last_answer: Option<(usize, usize)>,
    /// The files that it has been saved to, which it may replace unasked.
    saved_to: HashSet<PathBuf>,
}

struct Entry {
    source: Arc<Source>,
    statements: Vec<(Span, Rewrite)>,
}

enum Rewrite {
    Nothing,
    StoreInAns,
    Use(PathBuf),
    /// It failed, so the entry stops before it.
    Cut,
}

impl Journal {
    pub fn begin(&mut self, source: Arc<Source>) {
        self.entries.push(Entry { source, statements: Vec::new() });
    }

    pub fn succeed(&mut self, statement: &Statement) {
        let Some(entry) = self.entries.last_mut() else { return };
        let rewrite = match &statement.action {
            Action::UseFile(name) => Rewrite::Use(folder_of(&entry.source).join(name)),
            Action::Run { .. } | Action::UseModule => Rewrite::Nothing,
        };
        entry.statements.push((statement.span, rewrite));
    }

    pub fn fail(&mut self, statement: Span) {
        match self.entries.last_mut() {
            Some(entry) if !entry.statements.is_empty() => {
                entry.statements.push((statement, Rewrite::Cut));
            }
            _ => drop(self.entries.pop()),
        }
    }

    /// Notes that `ans` holds the value of the last statement.
    pub fn mark_answer(&mut self) {
        let entry = self.entries.len() - 1;
        self.last_answer = Some((entry, self.entries[entry].statements.len() - 1));
    }

    /// Notes that `ans` has been read.
    pub fn keep_last_answer(&mut self) {
        if let Some((entry, statement)) = self.last_answer {
            self.entries[entry].statements[statement].1 = Rewrite::StoreInAns;
        }
    }

    pub fn save(&mut self, file: &Path, may_replace: bool, files: &dyn Files) -> Result<()> {
        let name = file.display();
        if self.entries.iter().all(|entry| entry.statements.is_empty()) {
            bail!("there is nothing to save yet");
        }
        let has_content = file.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
        if has_content && !may_replace && !self.saved_to.contains(file) {
            bail!("{name} is there already"; "`:save! {name}` replaces it");
        }
        let script = self.script(file.parent().unwrap_or(Path::new("")))?;
        if let Err(error) = files.write(file, script.as_bytes()) {
            bail!("cannot write {name}: {error}");
        }
        self.saved_to.insert(file.to_owned());
        Ok(())
    }

    /// The script, for a file in `folder`.
    fn script(&self, folder: &Path) -> Result<String> {
        let mut script = String::new();
        for entry in &self.entries {
            let text = entry.rewritten(folder)?;
            let mut text = text.trim_end_matches(|c: char| c.is_whitespace() || c == ';');
            // Only the first line of a file may name its interpreter.
            if text.starts_with("#!") && !script.is_empty() {
                text = text.trim_start_matches(|c| !is_line_ending(c));
            }
            if !text.is_empty() {
                script.extend([text, "\n"]);
            }
        }
        Ok(script)
    }
}

impl Entry {
    fn rewritten(&self, folder: &Path) -> Result<String> {
        let text = &self.source.text;
        let parts = syntax::classify(text);
        let (mut out, mut copied, mut last_end) = (String::new(), 0, 0);
        for (span, rewrite) in &self.statements {
            let Range { start, end } = span.range();
            // A span leaves out the parentheses that open a statement.
            let mut openers = text[last_end..start].match_indices('(').map(|(at, _)| last_end + at);
            let start = openers.find(|at| !is_inside(*at, &parts)).unwrap_or(start);
            out += &text[copied..start];
            (copied, last_end) = (start, end);
            match rewrite {
                Rewrite::Nothing => {}
                Rewrite::StoreInAns => out += &format!("{ANS} set "),
                Rewrite::Use(file) => {
                    let path = Value::text(path_from(folder, file).to_string_lossy())?;
                    out += &format!("use {}", path.stringify()?);
                    copied = end;
                }
                Rewrite::Cut => return Ok(out),
            }
        }
        Ok(out + &text[copied..])
    }
}

/// `file` as a script in `folder` must name it.
fn path_from(folder: &Path, file: &Path) -> PathBuf {
    let absolute = |path: &Path| path::absolute(Path::new(".").join(path)).unwrap_or(path.into());
    let file = absolute(file);
    file.strip_prefix(absolute(folder)).unwrap_or(&file).to_owned()
}
