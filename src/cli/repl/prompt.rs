//! Reading lines: through the line editor on a terminal, and plainly from a pipe.

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};

use rustyline::config::{Behavior, BellStyle, ColorMode, CompletionType, Config};
use rustyline::error::{ReadlineError, Signal};
use rustyline::history::FileHistory;
use rustyline::{Cmd, ConditionalEventHandler, Event, EventContext, EventHandler, KeyEvent};

use super::assistant::Assistant;
use super::history::HistoryFile;
use crate::cli::terminal::Ask;
use crate::cli::{answers, streams};
use crate::guard::{self, Alarm};
use crate::ide::Live;

const FIRST: &str = "gelt> ";
const CONTINUED: &str = "  ... ";

const HISTORY_ENTRIES: usize = 10_000;

pub struct Editor {
    keys: rustyline::Editor<Assistant, FileHistory>,
    draft: Draft,
}

/// The line before and after the cursor, as it was at the last Ctrl-V. While the editor waits for
/// the key to quote, it gives up the line if the window is resized.
#[derive(Clone, Default)]
struct Draft(Arc<Mutex<(String, String)>>);

impl Draft {
    fn take(&self) -> (String, String) {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl ConditionalEventHandler for Draft {
    fn handle(
        &self,
        _: &Event,
        _: rustyline::RepeatCount,
        _: bool,
        line: &EventContext,
    ) -> Option<Cmd> {
        let (before, after) = line.line().split_at(line.pos());
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = (before.into(), after.into());
        None
    }
}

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
        let mut keys =
            config().and_then(rustyline::Editor::with_config).map_err(io::Error::other)?;
        keys.set_helper(Some(Assistant::new(has_colour())));
        let draft = Draft::default();
        for quoting in [KeyEvent::ctrl('V'), KeyEvent::ctrl('Q')] {
            keys.bind_sequence(quoting, EventHandler::Conditional(Box::new(draft.clone())));
        }
        let history = HistoryFile::load(keys.history_mut());
        Ok(Self::Terminal { editor: Rc::new(RefCell::new(Editor { keys, draft })), history })
    }

    pub fn is_on_terminal(&self) -> bool {
        matches!(self, Self::Terminal { .. })
    }

    /// Gives it the names to complete, if it has any use for them.
    pub fn offer(&mut self, names: impl FnOnce() -> Live) {
        if let Self::Terminal { editor, .. } = self
            && let Some(assistant) = editor.borrow_mut().keys.helper_mut()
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
            history.add(entry, editor.borrow_mut().keys.history_mut());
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
    if let Some(assistant) = editor.keys.helper_mut() {
        assistant.follow(code_before);
    }
    let bold = super::highlight::styled(prompt, anstyle::Style::new().bold());
    let prompt = (prompt, bold);
    let mut read = editor.keys.readline(&prompt);
    while let Err(ReadlineError::Signal(Signal::Resize)) = read {
        let (before, after) = editor.draft.take();
        read = editor.keys.readline_with_initial(&prompt, (&before, &after));
    }
    editor.draft.take();
    match read {
        Ok(line) => Ok(Line::Text(line)),
        Err(ReadlineError::Eof) => Ok(Line::End),
        Err(ReadlineError::Interrupted | ReadlineError::Signal(_)) => Ok(Line::Cancelled),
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
