//! Errors and warnings as data.
//!
//! Low-level code makes a [`Diagnostic`] without a place. Its callers add the span, a hint and the
//! chain of calls, and only the terminal's end of the program renders it.

mod render;
mod snippet;
mod source;
mod suggest;
mod tame;

pub use render::render;
pub use source::{Source, SourceId, Sources, Span, is_line_ending, line_number};
pub use suggest::nearest;
pub use tame::{is_invisible, tame};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// Why a diagnostic was raised, which decides how its receiver reacts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A mistake in the script.
    Script,
    /// A result is too large for a float.
    FloatOverflow,
    /// A limit on size, depth or work was passed.
    Limit,
    /// The time limit was passed.
    Timeout,
    /// The memory limit was passed.
    Memory,
    /// A script could not be read.
    Unreadable,
    /// Ctrl-C.
    Interrupted,
    /// Whoever read the output has gone.
    OutputClosed,
    /// `given` failed. The enclosing study catches this.
    Rejected,
    /// A probe met a draw that it has no answer for. Its owner catches this.
    Undecided,
    /// A check that a solver put in the code found its assumption false. The solver catches this.
    AssumptionFailed,
    /// A solver gives up its plan, to start again with a safer one.
    Replan,
    /// The script runs on, but probably not as meant.
    Warning,
    /// Something worth knowing that is nobody's mistake.
    Note,
}

impl Cause {
    /// Whether the script did something that has no meaning, however much room it is given.
    pub fn is_mistake(self) -> bool {
        matches!(self, Self::Script | Self::FloatOverflow)
    }

    pub fn is_limit(self) -> bool {
        matches!(self, Self::Limit | Self::Timeout | Self::Memory)
    }

    /// Whether it is a message to the enclosing study, which no user sees.
    pub fn is_signal(self) -> bool {
        matches!(self, Self::Rejected | Self::Undecided | Self::AssumptionFailed | Self::Replan)
    }
}

/// One step in the chain of definitions and calls that led to an error.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub name: String,
    pub span: Span,
}

/// Places in one source, in order and without overlap, each with the text to put there.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub edits: Vec<(Span, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Details {
    pub cause: Cause,
    pub message: String,
    pub span: Option<Span>,
    /// Other places that matter, each with a few words.
    pub labels: Vec<(Span, String)>,
    pub hints: Vec<String>,
    /// Forms of the hints at these positions with blanks for the code at `span`, best first.
    pub templates: Vec<(usize, String)>,
    pub notes: Vec<String>,
    /// The ways to do as the hints say, for an editor.
    pub fixes: Vec<Fix>,
    /// Notes of several lines, each of which is shown however many others there are.
    pub excerpts: Vec<String>,
    /// The trial, from 0, of the outermost simulation that it has passed out of.
    pub trial: Option<u64>,
    /// Innermost first.
    pub trace: Vec<Call>,
    /// Whether a study has said what made the game pass this limit, and there is no more to find out.
    pub is_explained: bool,
}

/// An error, a warning or a note. It is one pointer wide, so that results stay small.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(Box<Details>);

impl Diagnostic {
    #[cold]
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            cause,
            message: message.into(),
            span: None,
            labels: Vec::new(),
            hints: Vec::new(),
            templates: Vec::new(),
            notes: Vec::new(),
            fixes: Vec::new(),
            excerpts: Vec::new(),
            trial: None,
            trace: Vec::new(),
            is_explained: false,
        }))
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Cause::Script, message)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(Cause::Limit, message)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Cause::Warning, message)
    }

    pub fn explained(mut self) -> Self {
        self.0.is_explained = true;
        self
    }

    /// Gives it a place, unless code nearer to the fault already has.
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub fn label(mut self, span: Span, words: impl Into<String>) -> Self {
        self.0.labels.push((span, words.into()));
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hints.push(hint.into());
        self
    }

    /// Offers a form of the last hint with the user's own code in it: see `syntax::tailor_hints`.
    pub fn or_template(mut self, template: impl Into<String>) -> Self {
        let position = self.hints.len().checked_sub(1);
        self.0.templates.extend(position.map(|position| (position, template.into())));
        self
    }

    /// A hint and its template in one. Each blank is followed by a colon and the word, perhaps none,
    /// that stands there if the template cannot be filled: `len($first:a)`.
    pub fn tailored(self, template: impl AsRef<str>) -> Self {
        let is_word = |it: char| it.is_ascii_alphanumeric() || it == '_';
        let mut pieces = template.as_ref().split('$');
        let start = pieces.next().unwrap_or_default();
        let (mut general, mut blanked) = (start.to_owned(), start.to_owned());
        for piece in pieces {
            let (blank, rest) = piece.split_once(':').unwrap_or(("", piece));
            general += rest;
            blanked.extend(["$", blank, rest.trim_start_matches(is_word)]);
        }
        if general == blanked {
            self.hint(general)
        } else {
            self.hint(general).or_template(blanked)
        }
    }

    /// Changes some words in its hints and their templates.
    pub fn reworded(mut self, old: &str, new: &str) -> Self {
        let Details { hints, templates, .. } = &mut *self.0;
        let texts = hints.iter_mut().chain(templates.iter_mut().map(|it| &mut it.1));
        texts.for_each(|text| *text = text.replace(old, new));
        self
    }

    /// Replaces each hint by the first of its templates that can be filled.
    pub fn fill_templates(mut self, fill: impl Fn(&str) -> Option<String>) -> Self {
        for (position, template) in std::mem::take(&mut self.0.templates).into_iter().rev() {
            if let Some(filled) = fill(&template) {
                self.0.hints[position] = filled;
            }
        }
        self
    }

    pub fn without_hints(mut self) -> Self {
        self.0.hints.clear();
        self.0.templates.clear();
        self
    }

    /// Hints at the candidate that `name` is most likely a misspelling of, if there is one.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, candidates) {
            Some(candidate) => self.hint(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }

    /// Offers a change that an editor can make.
    pub fn fix<'a>(mut self, edits: impl IntoIterator<Item = (Span, &'a str)>) -> Self {
        let edits = edits.into_iter().map(|(span, text)| (span, text.to_owned())).collect();
        self.0.fixes.push(Fix { edits });
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub fn excerpt(mut self, excerpt: String) -> Self {
        self.0.excerpts.push(excerpt);
        self
    }

    /// Records that it ended a trial, which is counted from 0.
    pub fn in_trial(mut self, trial: u64) -> Self {
        self.0.trial = Some(trial);
        self.note(format!("in trial {} of `simulate`", trial + 1))
    }

    /// Records that it passed out of the definition `name`, which was mentioned at `span`.
    pub fn inside(mut self, name: &str, span: Span) -> Self {
        self.0.trace.push(Call { name: name.to_owned(), span });
        self
    }

    pub fn is_error(&self) -> bool {
        !matches!(self.cause, Cause::Warning | Cause::Note)
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

/// Returns a script error, with an optional hint: `bail!("no {x}"; "try {y}")`.
macro_rules! bail {
    ($($message:expr),+ $(; $($hint:expr),+)?) => {
        return Err($crate::diagnostic::Diagnostic::error(format!($($message),+))
            $(.hint(format!($($hint),+)))?)
    };
}
pub(crate) use bail;
