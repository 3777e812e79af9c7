//! Reading lines: through the line editor on a terminal, and plainly from a pipe.

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::rc::Rc;

use rustyline::config::{Behavior, BellStyle, ColorMode, CompletionType, Config};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;

use super::assistant::Assistant;
use super::history::HistoryFile;
use crate::cli::terminal::Ask;
use crate::cli::{answers, streams};
use crate::guard::{self, Alarm};
use crate::ide::Live;

const FIRST: &str = "gelt> ";
const CONTINUED: &str = "  ... ";

const HISTORY_ENTRIES: usize = 10_000;

type Editor = rustyline::Editor<Assistant, FileHistory>;

pub enum Prompt {
    /// `ask` shares the editor, which may hold keys that were typed ahead.
    Terminal {
        editor: Rc<RefCell<Editor>>,
        history: HistoryFile,
    },
    Pipe,
}

pub enum Line {
    /// A paste may be many lines.
    Text(String),
    /// Ctrl-C.
    Cancelled,
    End,
}

impl Prompt {
    pub fn open() -> io::Result<Self> {
        if !io::stdin().is_terminal() {
            return Ok(Self::Pipe);
        }
        let mut editor = config().and_then(Editor::with_config).map_err(io::Error::other)?;
        editor.set_helper(Some(Assistant::new(has_colour())));
        let history = HistoryFile::load(editor.history_mut());
        Ok(Self::Terminal { editor: Rc::new(RefCell::new(editor)), history })
    }

    pub fn is_on_terminal(&self) -> bool {
        matches!(self, Self::Terminal { .. })
    }

    /// Gives it the names to complete, if it has any use for them.
    pub fn offer(&mut self, names: impl FnOnce() -> Live) {
        if let Self::Terminal { editor, .. } = self
            && let Some(assistant) = editor.borrow_mut().helper_mut()
        {
            assistant.names = names();
        }
    }

    /// Reads the line after `earlier`, the entry so far.
    pub fn read(&mut self, earlier: &str) -> io::Result<Line> {
        let Self::Terminal { editor, .. } = self else {
            return Ok(answers::read_line()?.map_or(Line::End, Line::Text));
        };
        let prompt = if earlier.is_empty() { FIRST } else { CONTINUED };
        edit(&mut editor.borrow_mut(), prompt, Some(earlier))
    }

    pub fn remember(&mut self, entry: &str) {
        if let Self::Terminal { editor, history } = self {
            history.add(entry, editor.borrow_mut().history_mut());
        }
    }

    /// How a script asks the player, if not from standard input as usual.
    pub fn asker(&self) -> Option<Ask> {
        let Self::Terminal { editor, .. } = self else { return None };
        let editor = editor.clone();
        Some(Box::new(move |prompt| {
            streams::flush()?;
            match edit(&mut editor.borrow_mut(), prompt, None)? {
                Line::Text(answer) => Ok(Some(answer)),
                Line::End => Ok(None),
                Line::Cancelled => {
                    guard::current().raise(Alarm::Interrupt);
                    Err(io::ErrorKind::Interrupted.into())
                }
            }
        }))
    }
}

/// `code_before` is `None` if the line is not code.
fn edit(editor: &mut Editor, prompt: &str, code_before: Option<&str>) -> io::Result<Line> {
    if let Some(assistant) = editor.helper_mut() {
        assistant.follow(code_before);
    }
    let bold = super::highlight::styled(prompt, anstyle::Style::new().bold());
    match editor.readline(&(prompt, bold)) {
        Ok(line) => Ok(Line::Text(line)),
        Err(ReadlineError::Eof) => Ok(Line::End),
        Err(ReadlineError::Interrupted) => Ok(Line::Cancelled),
        // A key that is not UTF-8 should cost the line, and not the session.
        Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
            Ok(Line::Cancelled)
        }
        Err(error) => Err(io::Error::other(error)),
    }
}

fn has_colour() -> bool {
    streams::screen().colour || streams::aside_screen().colour
}

fn config() -> rustyline::Result<Config> {
    // With the output sent to a file, the editing should still be seen.
    let behavior = if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
    Ok(Config::builder()
        .max_history_size(HISTORY_ENTRIES)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .bell_style(BellStyle::None)
        .color_mode(if has_colour() { ColorMode::Enabled } else { ColorMode::Disabled })
        .behavior(behavior)
        .build())
}
