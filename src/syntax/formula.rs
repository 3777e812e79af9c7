//! Dice notation as a file gives it, such as `2D6 + 1`: rolls, whole numbers, `+`, `-`, `*` and
//! parentheses. It has a parser of its own, so that no text can ever come to run as code.

use super::ast::{BinaryOp, Dice};
use super::lexer::piece;
use super::token::Kind;
use super::{dice, explain};
use crate::diagnostic::{Diagnostic, Result, tame};
use crate::limits::FORMULA_BYTES;

/// The most characters of the text that a message quotes.
const QUOTED_CHARS: usize = 40;

/// Its dice are rolled from left to right.
#[derive(Debug)]
pub enum Formula {
    Number(i64),
    Dice(Dice),
    Binary(BinaryOp, Box<Formula>, Box<Formula>),
}

impl Formula {
    pub fn parse(text: &str) -> Result<Self> {
        let parsed = if text.len() > FORMULA_BYTES {
            Err(Diagnostic::error(format!("it is longer than {FORMULA_BYTES} bytes")))
        } else {
            let in_one_case = text.to_ascii_lowercase().replace("df", "dF");
            let mut parser = Parser { rest: &in_one_case };
            parser
                .sum()
                .and_then(|sum| if parser.is_done() { Ok(sum) } else { Err(parser.stray()) })
        };
        parsed.map_err(|error| {
            let shown = tame(text, QUOTED_CHARS);
            let message = format!("`roll` cannot read \"{shown}\" as dice: {}", error.message);
            error.hints.iter().fold(Diagnostic::new(error.cause, message), Diagnostic::hint)
        })
    }

    fn binary(op: BinaryOp, left: Self, right: Self) -> Self {
        Self::Binary(op, Box::new(left), Box::new(right))
    }
}

struct Parser<'a> {
    rest: &'a str,
}

/// Rule books print a minus as a dash.
const MINUS: &[char] = &['-', '−', '–'];

impl Parser<'_> {
    fn is_done(&mut self) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.is_empty()
    }

    fn eat(&mut self, signs: &[char]) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(signs).map(|rest| self.rest = rest).is_some()
    }

    fn sum(&mut self) -> Result<Formula> {
        let mut sum = self.product()?;
        loop {
            let op = if self.eat(&['+']) {
                BinaryOp::Add
            } else if self.eat(MINUS) {
                BinaryOp::Subtract
            } else {
                return Ok(sum);
            };
            sum = Formula::binary(op, sum, self.product()?);
        }
    }

    fn product(&mut self) -> Result<Formula> {
        let mut product = self.signed()?;
        while self.eat(&['*', '×']) {
            product = Formula::binary(BinaryOp::Multiply, product, self.signed()?);
        }
        Ok(product)
    }

    fn signed(&mut self) -> Result<Formula> {
        if self.eat(MINUS) {
            return Ok(Formula::binary(BinaryOp::Subtract, Formula::Number(0), self.term()?));
        }
        self.eat(&['+']);
        self.term()
    }

    fn term(&mut self) -> Result<Formula> {
        if self.eat(&['(']) {
            let inside = self.sum()?;
            return if self.eat(&[')']) { Ok(inside) } else { Err(self.stray()) };
        }
        // With a count before it, `d6ro1` is a roll and not a name.
        let count = if self.rest.starts_with('d') { "1" } else { "" };
        let counted = format!("{count}{}", self.rest);
        let (kind, length) = piece(&counted);
        let term = match (kind, &counted[..length]) {
            (Kind::Dice, typed) => Formula::Dice(dice::dice(typed)?),
            (Kind::Number, typed) if let Ok(number) = typed.parse() => Formula::Number(number),
            (Kind::Malformed, typed)
                if let Some(error) = explain::not_dice(typed, &counted[length..]) =>
            {
                return Err(error);
            }
            _ => return Err(self.stray()),
        };
        self.rest = &self.rest[length - count.len()..];
        Ok(term)
    }

    fn stray(&mut self) -> Diagnostic {
        let message = if self.is_done() {
            "it ends too soon".to_owned()
        } else {
            format!("it stops making sense at `{}`", tame(self.rest, QUOTED_CHARS))
        };
        Diagnostic::error(message)
            .hint("it takes dice, whole numbers, `+`, `-`, `*` and parentheses, as in \"2d6 + 1\"")
    }
}
