//! Operators.

use super::code::{Operand, by_shape};
use super::in_place::Destination;
use super::{Code, Compiler, Flow, Machine};
use crate::diagnostic::Span;
use crate::syntax::ast::{BinaryOp, LogicOp, UnaryOp};
use crate::tree::{Node, NodeKind};
use crate::value::{Value, ops};

/// An operator as a type, so that a node holds only that operator's instructions.
pub(super) trait Operator: Copy + 'static {
    fn get(self) -> BinaryOp;
}

impl Operator for BinaryOp {
    #[inline(always)]
    fn get(self) -> BinaryOp {
        self
    }
}

impl<F: Fn() -> BinaryOp + Copy + 'static> Operator for F {
    #[inline(always)]
    fn get(self) -> BinaryOp {
        self()
    }
}

/// Binds `$name` to `$op` as an [`Operator`] with a type of its own, for each that is listed.
macro_rules! by_operator {
    ($name:ident = $op:expr, [$($known:ident),+] => $build:expr $(, else $other:expr)?) => {
        match $op {
            $(BinaryOp::$known => {
                let $name = || BinaryOp::$known;
                $build
            })+
            $name => by_operator!(@first $($other,)? $build),
        }
    };
    (@first $first:expr $(, $rest:expr)?) => { $first };
}
pub(super) use by_operator;

pub(super) struct Binary<O, L, R> {
    pub op: O,
    pub left: L,
    pub right: R,
    pub span: Span,
}

impl<O: Operator, L: Operand, R: Operand> Binary<O, L, R> {
    pub const HAS_ONLY_LEAVES: bool = L::IS_LEAF && R::IS_LEAF;

    /// Its value, if that can be had without running anything.
    #[inline(always)]
    pub fn peek(&self, m: &Machine) -> Option<Value> {
        ops::small(self.op.get(), self.left.peek_int(m)?, self.right.peek_int(m)?)
    }

    /// If the result is bound for a `destination` that holds the left operand, it is made in place.
    #[inline(always)]
    pub fn eval(&self, m: &mut Machine, destination: Option<Destination>) -> Flow<Value> {
        let (left, right) = match self.left.eval(m)?.into_int() {
            Ok(a) => match self.right.eval(m)?.into_int() {
                Ok(b) => match ops::small(self.op.get(), a, b) {
                    Some(result) => return Ok(result),
                    None => (Value::Int(a), Value::Int(b)),
                },
                Err(right) => (Value::Int(a), right),
            },
            Err(left) => (left, self.right.eval(m)?),
        };
        if let Some(destination) = destination {
            destination.release(m, &left);
        }
        general(m, self.op.get(), left, right, &self.span)
    }

    #[inline(never)]
    pub fn eval_apart(&self, m: &mut Machine) -> Flow<Value> {
        self.eval(m, None)
    }

    fn into_code(self) -> Code {
        Code::new(move |m| match Self::HAS_ONLY_LEAVES {
            true => self.peek(m).map_or_else(|| self.eval_apart(m), Ok),
            false => self.eval(m, None),
        })
    }
}

#[inline(never)]
fn general(m: &mut Machine, op: BinaryOp, left: Value, right: Value, span: &Span) -> Flow<Value> {
    match ops::floats(op, &left, &right) {
        Some(result) => {
            std::mem::forget((left, right));
            Ok(result)
        }
        None => m.at(*span, ops::binary(op, left, right)),
    }
}

/// `a + b + c + …`, which builds a text without the texts in between.
pub(super) struct Sum {
    first: Code,
    /// Each further term, with the span of the sum up to it.
    terms: Box<[(Code, Span)]>,
    span: Span,
}

impl Sum {
    pub fn eval(&self, m: &mut Machine, destination: Option<Destination>) -> Flow<Value> {
        let mut total = self.first.eval(m)?;
        if !matches!(total, Value::Text(_)) {
            for (term, span) in &self.terms {
                let term = term.eval(m)?;
                total = m.at(*span, ops::add(total, term))?;
            }
            return Ok(total);
        }
        let mut more = std::mem::take(&mut m.scratch);
        more.clear();
        for (term, span) in &self.terms {
            if let super::code::Shape::Const(constant) = &term.0 {
                m.at(*span, ops::append_operand(constant, &mut more))?;
            } else {
                let term = term.eval(m)?;
                m.at(*span, ops::append_operand(&term, &mut more))?;
                term.discard();
            }
        }
        if let Some(destination) = destination {
            destination.release(m, &total);
        }
        if let Value::Text(text) = &mut total {
            m.at(self.span, text.push_str(&more))?;
        }
        m.scratch = more;
        Ok(total)
    }
}

impl Compiler<'_> {
    pub(super) fn unary(self, op: UnaryOp, operand: &Node, span: Span) -> Code {
        let operand = self.code(operand);
        if let Some(Ok(result)) = operand.as_constant().map(|value| ops::unary(op, value)) {
            return Code::constant(result);
        }
        Code::new(move |m| match (op, operand.eval(m)?) {
            (UnaryOp::Negate, Value::Int(n)) if n != i64::MIN => Ok(Value::Int(-n)),
            (UnaryOp::Not, Value::True) => Ok(Value::False),
            (UnaryOp::Not, Value::False) => Ok(Value::True),
            (_, value) => m.at(span, ops::unary(op, value)),
        })
    }

    pub(super) fn binary(self, op: BinaryOp, left: &Node, right: &Node, span: Span) -> Code {
        if let Some(code) = self.membership_in_range(op, left, right, span) {
            return code;
        }
        if let Some(sum) = self.sum(op, left, right, span) {
            return Code::new(move |m| sum.eval(m, None));
        }
        let (left, right) = (self.code(left), self.code(right));
        if let (Some(Value::Int(a)), Some(Value::Int(b))) =
            (left.as_constant(), right.as_constant())
            && let Some(result) = ops::small(op, a, b)
        {
            return Code::constant(result);
        }
        by_operator!(op = op, [Add, Subtract, Multiply, Divide, Remainder] => {
            by_shape!(left = left, [Local, Global] => {
                by_shape!(right = right, [Local, Global, Int] => Binary { op, left, right, span }.into_code())
            })
        }, else Binary { op, left, right, span }.into_code())
    }

    /// The sum of three terms or more, if this is one that may well be a text.
    pub(super) fn sum(self, op: BinaryOp, left: &Node, right: &Node, span: Span) -> Option<Sum> {
        let (mut first, mut terms) = (left, vec![(right, span)]);
        while let NodeKind::Binary(BinaryOp::Add, left, right) = &first.kind {
            terms.push((right, first.span));
            first = left;
        }
        (op == BinaryOp::Add && terms.len() > 1).then(|| Sum {
            first: self.code(first),
            terms: terms.into_iter().rev().map(|(term, span)| (self.code(term), span)).collect(),
            span,
        })
    }

    fn membership_in_range(
        self,
        op: BinaryOp,
        left: &Node,
        right: &Node,
        span: Span,
    ) -> Option<Code> {
        let (BinaryOp::In | BinaryOp::NotIn, NodeKind::Binary(BinaryOp::Range, first, last)) =
            (op, &right.kind)
        else {
            return None;
        };
        let (sought, first, last) = (self.code(left), self.code(first), self.code(last));
        let negate = op == BinaryOp::NotIn;
        Some(Code::new(move |m| match (sought.eval(m)?, first.eval(m)?, last.eval(m)?) {
            (Value::Int(n), Value::Int(first), Value::Int(last)) => {
                Ok(Value::from((first..=last).contains(&n) != negate))
            }
            (sought, first, last) => {
                let found = m.at(span, ops::in_range(sought, &first, &last))?;
                if negate { m.at(span, ops::unary(UnaryOp::Not, found)) } else { Ok(found) }
            }
        }))
    }

    pub(super) fn logic(self, op: LogicOp, left: &Node, right: &Node, span: Span) -> Code {
        let (left_span, left, right) = (left.span, self.code(left), self.code(right));
        let decisive = op == LogicOp::Or;
        Code::new(move |m| {
            let left = left.eval(m)?;
            if !left.is_collection() && m.at(left_span, left.truth())? == decisive {
                return Ok(decisive.into());
            }
            match right.eval(m)? {
                right @ (Value::True | Value::False) if !left.is_collection() => Ok(right),
                right => m.at(span, ops::logic(op, left, right)),
            }
        })
    }
}
