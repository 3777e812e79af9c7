//! How a study fared on the lanes, for `--explain`.

use std::collections::BTreeMap;

use crate::diagnostic::{Cause, Diagnostic, Span};

/// Something that sent trials to the evaluator.
pub(super) struct Hitch {
    pub reason: String,
    pub span: Span,
    pub trials: u64,
}

#[derive(Default)]
pub(super) struct Report {
    /// The trials that the lanes started, and those that they finished.
    pub started: u64,
    pub finished: u64,
    hitches: BTreeMap<Span, Hitch>,
    /// The operations that went one lane at a time, and for how many lanes.
    slow: BTreeMap<Span, u64>,
}

impl Report {
    /// Whether most trials had to be run again, so that the lanes are not worth starting.
    pub fn is_losing(&self) -> bool {
        2 * self.finished < self.started
    }

    pub fn note_desertion(&mut self, hitch: Hitch) {
        let trials = hitch.trials;
        self.hitches.entry(hitch.span).and_modify(|known| known.trials += trials).or_insert(hitch);
    }

    pub fn note_slow(&mut self, span: Span, lanes: usize) {
        *self.slow.entry(span).or_default() += lanes as u64;
    }

    pub fn absorb(&mut self, other: Self) {
        self.started += other.started;
        self.finished += other.finished;
        other.hitches.into_values().for_each(|hitch| self.note_desertion(hitch));
        other.slow.into_iter().for_each(|(span, lanes)| self.note_slow(span, lanes as usize));
    }

    /// The note for the study at `study`.
    pub fn explanation(&self, study: Span) -> Diagnostic {
        let worst = self.hitches.values().max_by_key(|hitch| hitch.trials);
        if self.is_losing() {
            return match worst {
                Some(hitch) => on_evaluator(&hitch.reason, hitch.span),
                None => {
                    on_evaluator("it has too few trials to fill the lanes, or was stopped", study)
                }
            };
        }
        let mut note = Diagnostic::new(Cause::Note, "`simulate` ran on the lanes").at(study);
        if let Some(Hitch { reason, span, .. }) = worst {
            let (again, all) = (self.started - self.finished, self.started);
            note = note
                .label(*span, format!("the evaluator ran {again} of {all} trials again: {reason}"));
        }
        let slowest = self.slow.iter().max_by_key(|(_, lanes)| **lanes);
        if let Some((span, _)) = slowest.filter(|(_, lanes)| 2 * **lanes >= self.started) {
            note = note.label(*span, "this was worked out one trial at a time");
        }
        note
    }
}

/// The note for a study that the lanes did not run, because of the code at `span`.
pub fn on_evaluator(reason: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Cause::Note, format!("`simulate` ran on the ordinary evaluator: {reason}"))
        .at(span)
}
