//! What `--explain` says about compiled code. It knows only the code that was kept.

use super::Compiled;
use super::lower::Looseness;
use super::runtime::Operation;
use crate::diagnostic::{Cause, Diagnostic};
use crate::sorted::CompactSort;
use crate::tree::NodeKind;

/// At most so many variables are named, and so many operations.
const MOST_NOTES: usize = 5;

/// An operation that goes to the evaluator less often than once in so many trials is left out.
const RARE_TRIALS: u64 = 100;

impl Compiled {
    /// `handovers` are the counts from the runners, over so many `trials`.
    pub fn notes(&self, handovers: &[u64], trials: u64) -> Vec<Diagnostic> {
        let note = |message: String| Diagnostic::new(Cause::Note, message);
        let variables = self.untyped.iter().take(MOST_NOTES).map(|variable| {
            let (why, hint) = match variable.cause {
                Looseness::Boxed => (
                    "it may be a fraction, or a number too large or too small for a word",
                    "use floats for fractions, and keep whole numbers below 2^60, as with `%`",
                ),
                Looseness::Recursive => (
                    "it holds values of its own kind, or nests deeply",
                    "keep the parts in one flat array, and refer to them by index",
                ),
                Looseness::Unknown => (
                    "it comes from a built-in whose result has no known type",
                    "work it out before the study if it is the same in every trial",
                ),
            };
            note(format!("`{}` stayed boxed, so each use checks what it is: {why}", variable.name))
                .at(variable.span)
                .hint(hint)
        });
        let sites = self.tables.sites.iter().map(|site| match site.operation {
            Operation::Builtin(builtin) => (format!("`{}`", builtin.name), site.span),
            _ => ("this operation".to_owned(), site.span),
        });
        let delegates = self.tables.delegates.iter().map(|delegate| match &delegate.node.kind {
            NodeKind::Builtin { builtin, .. } => {
                (format!("`{}`, with the code that it runs,", builtin.name), delegate.node.span)
            }
            _ => ("this".to_owned(), delegate.node.span),
        });
        let mut operations: Vec<_> = sites.chain(delegates).zip(handovers).collect();
        operations.retain(|(_, times)| **times > 0 && **times >= trials / RARE_TRIALS);
        operations.sort_compact_by_key(|(_, times)| std::cmp::Reverse(**times));
        let operations = operations.into_iter().take(MOST_NOTES).map(|((what, span), times)| {
            let each = *times as f64 / trials.max(1) as f64;
            note(format!("{what} ran on the evaluator, {each:.2} times a trial"))
                .at(span)
                .hint("its values are copied there and back: give it less, or call it less often")
        });
        variables.chain(operations).collect()
    }
}
