//! Says in plain words why the parser stopped, and shows the spelling that works.
//!
//! The most particular account wins: a token that is a mistake in itself, then a bracket that was
//! never closed, then a habit from another language, and only then what the grammar wanted.

mod brackets;
mod dice;
mod fixes;
mod punctuation;
mod tailor;
mod targets;
mod tokens;
mod words;

pub use dice::DICE_NOTATION;
pub use tailor::tailor_hints;
pub use targets::not_a_name;
pub use tokens::not_dice;
pub use words::keyword_hint;

use super::token::{Gap, Kind, Place};
use crate::diagnostic::{Diagnostic, SourceId, Span, tame};

/// The most characters of a token that a message quotes.
const QUOTED_CHARS: usize = 40;

/// What the parser needed next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Value,
    EndOfStatement,
    Closer,
    /// The `)` of a `\(…)`.
    EndOfHole,
    CommaOrCloser,
    Colon,
    Body,
    LoopVariable,
    In,
    Import,
    Parameter,
    Set,
    Field,
    SpaceAfterIndex,
    Function,
}

pub struct Mistake<'a> {
    pub found: Place<'a>,
    pub expected: Expected,
    /// The first token of the statement.
    pub statement: Place<'a>,
    pub source: SourceId,
}

impl<'a> Mistake<'a> {
    pub fn explain(&self) -> Diagnostic {
        let accounts = [
            tokens::explain,
            brackets::explain,
            words::foreign_word,
            words::reserved_word,
            words::loop_head,
            punctuation::colon,
            punctuation::comma,
            punctuation::missing_value,
            words::misplaced,
            punctuation::adjacent,
        ];
        let account = accounts.iter().find_map(|account| account(self));
        fixes::offer(self, account.unwrap_or_else(|| self.unexpected()).at(self.span(self.found)))
    }

    fn span(&self, at: Place) -> Span {
        at.token().span(self.source)
    }

    /// The tokens from the one before the mistake back to the start of the innermost bracket or the
    /// statement, with each bracket in between as its opening token.
    fn earlier(&self) -> impl Iterator<Item = Place<'a>> + use<'a> {
        let first = self.statement.index;
        let step = move |at: &Place<'a>| {
            (at.index > first && !at.previous().kind().opens()).then(|| at.previous().partner())
        };
        std::iter::successors(step(&self.found), step)
    }

    /// The innermost bracket of this statement that is open at the mistake.
    fn opener(&self) -> Option<Place<'a>> {
        let first = self.earlier().last().unwrap_or(self.found);
        (first.index > self.statement.index).then(|| first.previous())
    }

    fn unexpected(&self) -> Diagnostic {
        let (found, previous) = (self.found, self.found.previous());
        let (wanted, hint) = match self.expected {
            Expected::SpaceAfterIndex => return self.unspaced_index(),
            Expected::Value if previous.kind().is_infix() => {
                return error(format!("`{}` needs a value after it", quoted(previous)), "")
                    .at(self.span(previous));
            }
            Expected::Value => ("a value", ""),
            Expected::EndOfStatement if found.gap() == Gap::Continued => {
                let (found, last) = (describe(found), quoted(previous));
                return error(
                    format!("expected the end of the statement, but found {found}"),
                    format!("`...` joins two lines: remove it, or put `;` straight after `{last}`"),
                );
            }
            Expected::EndOfStatement => (
                "an operator or the end of the statement",
                "separate statements with a new line or `;`",
            ),
            Expected::Closer => ("an operator or the closing bracket", ""),
            Expected::EndOfHole => ("an operator or `)`", "each `\\(…)` holds one value"),
            Expected::CommaOrCloser => {
                ("a comma or the closing bracket", "put a comma between items")
            }
            Expected::Colon => {
                ("`:` and a value", "a dictionary is written `{hp: 9, name: \"Ada\"}`")
            }
            Expected::Body => ("`{`", self.body_hint()),
            Expected::LoopVariable => ("a name", "write `for x in items { … }`"),
            Expected::In => ("`in`", "write `for i in 1..10 { … }`"),
            Expected::Import => ("a file or a module", "write `use \"file.dsl\"` or `use pit`"),
            Expected::Parameter => ("the name of a parameter", "write `x -> …` or `(a, b) -> …`"),
            Expected::Set => ("`set`", "write `local x set 0`"),
            Expected::Field => ("a name after the dot", "write `d.key`, or `d[key]` for any key"),
            Expected::Function => ("a function after `|>`", "write `a |> f` or `a |> f(b)`"),
        };
        error(format!("expected {wanted}, but found {}", describe(found)), hint)
    }

    fn body_hint(&self) -> &'static str {
        let hint_for = |at: Place| match at.kind() {
            Kind::While => Some("write `while condition { … }`"),
            Kind::For => Some("write `for x in items { … }`"),
            Kind::If => Some("write `if condition { … } else { … }`, or `if[condition, a, b]`"),
            _ => None,
        };
        self.earlier().find_map(hint_for).unwrap_or_default()
    }

    /// `a after p+1`
    fn unspaced_index(&self) -> Diagnostic {
        let after = self.earlier().find(|at| at.kind() == Kind::After).unwrap_or(self.found);
        let base =
            if after.previous().kind() == Kind::Name { after.previous().typed() } else { "a" };
        let (base, index) =
            (tame(base, QUOTED_CHARS), between(after.next(), self.found.previous()));
        let (op, next) = (self.found.typed(), self.found.next());
        let rest = if next.kind().is_word() { quoted(next) } else { "…".to_owned() };
        error(
            format!("it is unclear whether `{op}` is part of the index"),
            format!(
                "write `{base} after ({index} {op} {rest})`, or \
                 `({base} after {index}) {op} {rest}`"
            ),
        )
    }
}

/// An error with a hint, unless that is empty.
fn error(message: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
    let (error, hint) = (Diagnostic::error(message), hint.into());
    if hint.is_empty() { error } else { error.hint(hint) }
}

fn quoted(at: Place) -> String {
    tame(at.typed(), QUOTED_CHARS)
}

/// The operand that ends at `last`, if it is one token, and otherwise `instead`.
fn operand_before(last: Place, instead: &str) -> String {
    let before = last.previous().kind();
    let is_alone = last.kind().is_word() && !before.is_symbolic_operator() && before != Kind::Dot;
    if is_alone { quoted(last) } else { instead.to_owned() }
}

/// The operand that starts at `first`, if it is one token, and otherwise `instead`.
fn operand_after(first: Place, instead: &str) -> String {
    let next = first.next().kind();
    let goes_on = next.is_symbolic_operator()
        || matches!(next, Kind::Dot | Kind::OpenParen | Kind::OpenBracket);
    if first.kind().is_word() && !goes_on { quoted(first) } else { instead.to_owned() }
}

/// `hint`, with the operands on each side of `operator` for its `$a` and `$b`.
fn with_operands(hint: &str, operator: Place) -> String {
    let (a, b) = (operand_before(operator.previous(), "a"), operand_after(operator.next(), "b"));
    hint.split("$a").map(|piece| piece.replace("$b", &b)).collect::<Vec<_>>().join(&a)
}

/// The text from one token to another, for quoting.
fn between(first: Place, last: Place) -> String {
    let text = first.text.get(first.token().range().start..last.token().range().end);
    tame(text.unwrap_or_default(), QUOTED_CHARS)
}

fn describe(at: Place) -> String {
    match at.kind() {
        Kind::End if at.typed().is_empty() => "the end of the script".to_owned(),
        Kind::Newline => "the end of the line".to_owned(),
        _ => format!("`{}`", quoted(at)),
    }
}
