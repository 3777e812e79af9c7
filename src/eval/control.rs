//! Blocks, branches and loops.

use std::ops::ControlFlow;

use dashu_int::IBig;

use super::in_place::Spent;
use super::variables::Slot;
use super::{Code, Compiler, Exit, Flow, Machine, Unwind};
use crate::diagnostic::{Cause, Diagnostic, Result, Span};
use crate::syntax::ast::BinaryOp;
use crate::tree::{LocalId, Node, NodeKind};
use crate::value::{Array, Text, Value, ops};

/// A loop in ordinary play says where it is after so long, if someone is watching.
const LONG_LOOP_SECONDS: u32 = 2;

impl Compiler<'_> {
    pub(super) fn block(self, statements: &[Node], spent: Spent) -> Code {
        let Some((last, others)) = statements.split_last() else {
            return Code::constant(Value::Null);
        };
        let (others, last) = (self.codes(others), self.last_use(last, spent));
        if others.is_empty() {
            return last;
        }
        Code::new(move |m| {
            for statement in &others {
                statement.eval(m)?.discard();
            }
            last.eval(m)
        })
    }

    pub(super) fn branch(self, arms: &[(Node, Node)], otherwise: &Node, spent: Spent) -> Code {
        let arms: Vec<_> =
            arms.iter().map(|(test, then)| (self.test(test), self.last_use(then, spent))).collect();
        let otherwise = self.last_use(otherwise, spent);
        match <[_; 1]>::try_from(arms) {
            Ok([(test, then)]) if otherwise.as_constant() == Some(Value::Null) => {
                Code::new(move |m| if test.holds(m)? { then.eval(m) } else { Ok(Value::Null) })
            }
            Ok([(test, then)]) => {
                Code::new(move |m| if test.holds(m)? { then.eval(m) } else { otherwise.eval(m) })
            }
            Err(arms) => Code::new(move |m| {
                for (test, then) in &arms {
                    if test.holds(m)? {
                        return then.eval(m);
                    }
                }
                otherwise.eval(m)
            }),
        }
    }

    pub(super) fn return_value(self, value: &Node) -> Code {
        let value = self.code(value);
        Code::new(move |m| {
            let value = value.eval(m)?;
            Err(m.leave(Exit::Return(value)))
        })
    }

    pub(super) fn while_loop(self, condition: &Node, body: &Node, span: Span) -> Code {
        let (condition, body) = (self.test(condition), self.loop_body(body, span));
        Code::new(move |m| {
            let began = m.shared.guard.seconds();
            while condition.holds(m)? && body.run(m, began)?.is_continue() {}
            Ok(Value::Null)
        })
    }

    pub(super) fn for_loop(self, variable: LocalId, items: &Node, body: &Node, span: Span) -> Code {
        let (body, items_span) = (self.loop_body(body, span), items.span);
        if let NodeKind::Binary(BinaryOp::Range, first, last) = &items.kind {
            let (first, last) = (self.code(first), self.code(last));
            return Code::new(move |m| match (first.eval(m)?, last.eval(m)?) {
                (Value::Int(first), Value::Int(last)) if last < i64::MAX => {
                    body.run_for(m, variable, (first..last + 1).map(Value::Int))
                }
                (first, last) => {
                    let (first, last) = m.at(items_span, ops::range_ends(&first, &last))?;
                    let numbers = std::iter::successors(Some(first), |n| Some(n + IBig::ONE));
                    let numbers = numbers.take_while(|n| *n <= last);
                    body.run_for(m, variable, numbers.map_while(|n| Value::whole(n).ok()))
                }
            });
        }
        let items = self.code(items);
        Code::new(move |m| match items.eval(m)? {
            Value::Text(text) => body.run_for(m, variable, characters(&text)),
            items => {
                let items = m.at(items_span, items_of_loop(items))?;
                body.run_for(m, variable, items.iter().cloned())
            }
        })
    }

    fn loop_body(self, body: &Node, span: Span) -> LoopBody {
        let statements = match &body.kind {
            NodeKind::Block(statements) => statements,
            _ => std::slice::from_ref(body),
        };
        LoopBody { statements: self.codes(statements), span }
    }
}

/// What `for` goes over: elements, keys or characters.
pub fn items_of_loop(items: Value) -> Result<Array> {
    match &items {
        Value::Array(array) => Ok(array.clone()),
        Value::Dict(dict) => Array::new(dict.keys().cloned().collect()),
        Value::Text(text) => Array::new(characters(text).collect()),
        _ => Err(items
            .mismatch("`for` goes over an array, a dictionary or a text")
            .tailored("to count, give it a range: `for i in 1..$that:n`")),
    }
}

fn characters(text: &str) -> impl Iterator<Item = Value> {
    text.chars().map(|character| Value::Text(Text::from(character)))
}

struct LoopBody {
    statements: Box<[Code]>,
    span: Span,
}

impl LoopBody {
    /// One turn of a loop that `began` at this second of the guard's count.
    #[inline(always)]
    fn run(&self, m: &mut Machine, began: u32) -> Flow<ControlFlow<()>> {
        if m.shared.guard.is_raised() | m.shared.guard.wants_place() {
            self.attend(m, began)?;
        }
        for statement in &self.statements {
            match statement.eval(m) {
                Ok(value) => value.discard(),
                Err(Unwind) => {
                    return match m.exit {
                        Exit::Break => Ok(ControlFlow::Break(())),
                        Exit::Continue => Ok(ControlFlow::Continue(())),
                        Exit::Return(_) | Exit::Error(_) => Err(Unwind),
                    };
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    #[cold]
    fn attend(&self, m: &mut Machine, began: u32) -> Flow<()> {
        let is_long = m.shared.guard.seconds().saturating_sub(began) > LONG_LOOP_SECONDS;
        if is_long && !m.in_study && m.reported.insert(self.span) {
            let note = format!("this loop has been running for over {LONG_LOOP_SECONDS} seconds");
            let hint = "if it is not meant to take so long, Ctrl-C stops it";
            m.report(&Diagnostic::new(Cause::Note, note).at(self.span).hint(hint));
        }
        m.poll(self.span)
    }

    #[inline(always)]
    fn run_for(
        &self,
        m: &mut Machine,
        variable: LocalId,
        items: impl Iterator<Item = Value>,
    ) -> Flow<Value> {
        let began = m.shared.guard.seconds();
        for item in items {
            variable.assign(m, item, &self.span)?;
            if self.run(m, began)?.is_break() {
                break;
            }
        }
        Ok(Value::Null)
    }
}
