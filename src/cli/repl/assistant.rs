//! What the line editor asks at each key: colours, completions, and the grey text after the cursor.

use std::borrow::Cow;
use std::cell::Cell;

use anstyle::Style;
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter, HistoryHinter};
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use super::{complete, highlight};
use crate::ide::Live;

/// Colouring reads the whole entry at every key, so a longer one goes without.
const COLOURED_BYTES: usize = 16 << 10;

pub struct Assistant {
    pub names: Live,
    /// The earlier lines of the entry, or `None` while the line is an answer to `ask`.
    code_before: Option<String>,
    has_colour: bool,
    /// Whether the line has been entered, so that the cursor no longer marks a bracket.
    is_entered: Cell<bool>,
}

pub enum Suggestion {
    /// The rest of an earlier entry, which → accepts.
    History(String),
    Parameters(&'static str),
}

impl Assistant {
    pub fn new(has_colour: bool) -> Self {
        Self { names: Live::default(), code_before: None, has_colour, is_entered: false.into() }
    }

    pub fn follow(&mut self, code_before: Option<&str>) {
        let kept =
            |code: &str| if code.len() <= COLOURED_BYTES { code.into() } else { String::new() };
        self.code_before = code_before.map(kept);
    }
}

impl Helper for Assistant {}

/// Every line is accepted: the REPL itself asks for the next, under a prompt of its own.
impl Validator for Assistant {}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let in_code = |earlier| complete::complete(earlier, &line[..at], &self.names);
        Ok(self.code_before.as_deref().map_or((at, Vec::new()), in_code))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        match &self.code_before {
            Some(before) if line.len() <= COLOURED_BYTES => {
                let cursor = (!self.is_entered.get()).then_some(cursor);
                highlight::line(before, line, cursor, &self.names).into()
            }
            _ => line.into(),
        }
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        highlight::styled(hint, Style::new().dimmed()).into()
    }

    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        self.is_entered.set(kind == CmdKind::ForcedRefresh);
        line.len() <= COLOURED_BYTES
    }
}

impl Hinter for Assistant {
    type Hint = Suggestion;

    fn hint(&self, line: &str, cursor: usize, context: &Context) -> Option<Suggestion> {
        // Without colour, a suggestion would look as if it had been typed.
        if !self.has_colour || self.code_before.is_none() || cursor < line.len() {
            return None;
        }
        if let Some(builtin) =
            line.strip_suffix('(').and_then(|line| self.names.builtin_ending(line))
        {
            return Some(Suggestion::Parameters(&builtin.signature[builtin.name.len() + 1..]));
        }
        let rest = HistoryHinter::new().hint(line, cursor, context);
        rest.filter(|rest| !rest.contains(char::is_control)).map(Suggestion::History)
    }
}

impl Hint for Suggestion {
    fn display(&self) -> &str {
        match self {
            Self::History(rest) => rest,
            Self::Parameters(list) => list,
        }
    }

    fn completion(&self) -> Option<&str> {
        if let Self::History(rest) = self { Some(rest) } else { None }
    }
}
