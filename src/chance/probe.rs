//! Exploring code that draws: give it the answers so far, and learn what it asks next.

use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::value::Value;

/// A draw that code has asked for. Its answers count from 0.
#[derive(Clone, Debug)]
pub enum Question {
    /// One of this many, each as likely.
    Even(u64),
    /// A position among these weights.
    Weighted(Vec<Value>),
    /// 0 with this probability, and 1 otherwise.
    Happens(Value),
    /// The built-in of this name, whose answers cannot be listed.
    Unbounded(&'static str),
}

/// Past its last answer, it keeps the question and fails the draw with [`Cause::Undecided`].
#[derive(Default)]
pub struct Probe {
    answers: Vec<u64>,
    given: usize,
    unanswered: Option<Question>,
    /// What was cut off the distribution that the latest weighted draw is from.
    pub tail: Option<f64>,
    /// Whether an open decision is answered as a draw is. If not, it is an error.
    pub takes_decisions: bool,
    /// The options, view and player of the decision that ended the run, if one did.
    pub decision: Option<[Value; 3]>,
}

impl Probe {
    /// Makes ready for a run whose first draws get `answers`.
    pub fn restart(&mut self, answers: &[u64]) {
        self.answers.clear();
        self.answers.extend_from_slice(answers);
        (self.given, self.unanswered, self.tail) = (0, None, None);
    }

    /// The question that ended the run, if one did.
    pub fn take_question(&mut self) -> Option<Question> {
        self.unanswered.take()
    }

    /// The position of the option that is picked.
    pub fn decide(&mut self, decision: [Value; 3]) -> Result<u64> {
        let answer = self.answer(|| Question::Unbounded("decide"));
        self.decision = answer.is_err().then_some(decision);
        answer
    }

    pub(super) fn answer(&mut self, question: impl FnOnce() -> Question) -> Result<u64> {
        let answer = self.answers.get(self.given).copied();
        self.given += 1;
        answer.ok_or_else(|| self.ask(question()))
    }

    pub(super) fn ask(&mut self, question: Question) -> Diagnostic {
        self.unanswered = Some(question);
        Diagnostic::new(Cause::Undecided, String::new())
    }
}
