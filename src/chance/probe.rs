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
    /// If present, open decisions are allowed, and each run has these answers before its own.
    pub trail: Option<Vec<u64>>,
    /// The options, view and player of the decision that ended the run, and the answers before it.
    pub decision: Option<([Value; 3], Vec<u64>)>,
}

impl Probe {
    /// Makes ready for a run whose first draws get `answers`.
    pub fn restart(&mut self, answers: &[u64]) {
        self.answers.clear();
        self.answers.extend(self.trail.iter().flatten().chain(answers));
        (self.given, self.unanswered, self.tail) = (0, None, None);
    }

    /// The question that ended the run, if one did.
    pub fn take_question(&mut self) -> Option<Question> {
        self.unanswered.take()
    }

    /// The position of the option that is picked. Past the trail, it keeps the decision and drops
    /// the run, as a failed `given` does.
    pub fn decide(&mut self, decision: [Value; 3]) -> Result<u64> {
        if self.given < self.trail.as_ref().map_or(0, Vec::len) {
            return self.answer(|| Question::Unbounded("decide"));
        }
        self.decision = Some((decision, self.answers.clone()));
        Err(Diagnostic::new(Cause::Rejected, String::new()))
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
