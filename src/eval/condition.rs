//! Conditions, which are compiled to give their truth without making a value of it.

use super::code::{Closure, Operand, by_shape};
use super::operators::{Binary, Operator, by_operator};
use super::variables::Slot;
use super::{Compiler, Flow, Machine};
use crate::diagnostic::Span;
use crate::syntax::ast::{BinaryOp, LogicOp, UnaryOp};
use crate::tree::{Node, NodeKind, Variable};
use crate::value::{Datum, Value};

pub(super) struct Test {
    bounds: Option<Bounds>,
    general: Closure<bool>,
}

/// A variable compared with a whole number, the commonest condition, which its parent tests in line.
/// Every comparison asks whether the variable is in a range, if ranges may wrap around.
#[derive(Clone, Copy)]
struct Bounds {
    variable: Variable,
    first: i64,
    width: u64,
}

impl Bounds {
    fn of(op: BinaryOp, variable: Variable, n: i64) -> Option<Self> {
        let (first, last) = match op {
            BinaryOp::Equal => (n, n),
            BinaryOp::NotEqual => (n.wrapping_add(1), n.wrapping_sub(1)),
            BinaryOp::Less => (i64::MIN, n.checked_sub(1)?),
            BinaryOp::LessEqual => (i64::MIN, n),
            BinaryOp::Greater => (n.checked_add(1)?, i64::MAX),
            BinaryOp::GreaterEqual => (n, i64::MAX),
            _ => return None,
        };
        Some(Self { variable, first, width: last.wrapping_sub(first) as u64 })
    }
}

impl Test {
    #[inline(always)]
    pub fn holds(&self, m: &mut Machine) -> Flow<bool> {
        if let Some(Bounds { variable, first, width }) = &self.bounds
            && let Some(n) = variable.peek_int(m)
        {
            return Ok(n.wrapping_sub(*first) as u64 <= *width);
        }
        (self.general)(m)
    }
}

impl Compiler<'_> {
    pub(super) fn test(self, condition: &Node) -> Test {
        let bounds = match &condition.kind {
            NodeKind::Binary(op, left, right) => match (&left.kind, &right.kind) {
                (NodeKind::Read(variable), NodeKind::Const(Datum::Int(n))) => {
                    Bounds::of(*op, *variable, *n)
                }
                _ => None,
            },
            _ => None,
        };
        Test { bounds, general: self.general_test(condition) }
    }

    fn general_test(self, condition: &Node) -> Closure<bool> {
        let span = condition.span;
        match &condition.kind {
            NodeKind::Binary(op, left, right) if op.is_comparison() => {
                let (left, right) = (self.code(left), self.code(right));
                by_operator!(op = *op, [Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual] => {
                    by_shape!(right = right, [Int] => comparison(Binary { op, left, right, span }))
                }, else comparison(Binary { op, left, right, span }))
            }
            NodeKind::Logic(op, left, right) => {
                let (left, right) = (self.test(left), self.test(right));
                match op {
                    LogicOp::And => Box::new(move |m| Ok(left.holds(m)? && right.holds(m)?)),
                    LogicOp::Or => Box::new(move |m| Ok(left.holds(m)? || right.holds(m)?)),
                }
            }
            NodeKind::Unary(UnaryOp::Not, operand) => {
                let operand = self.test(operand);
                Box::new(move |m| Ok(!operand.holds(m)?))
            }
            _ => {
                let code = self.code(condition);
                Box::new(move |m| {
                    let value = code.eval(m)?;
                    truth(m, value, &span)
                })
            }
        }
    }
}

fn comparison(binary: Binary<impl Operator, impl Operand, impl Operand>) -> Closure<bool> {
    Box::new(move |m| {
        let result = binary.eval(m, None)?;
        truth(m, result, &binary.span)
    })
}

#[inline(always)]
fn truth(m: &mut Machine, value: Value, span: &Span) -> Flow<bool> {
    #[inline(never)]
    fn general(m: &mut Machine, value: Value, span: &Span) -> Flow<bool> {
        m.at(*span, value.truth())
    }
    let truth = matches!(value, Value::True);
    if truth || matches!(value, Value::False) {
        std::mem::forget(value);
        return Ok(truth);
    }
    general(m, value, span)
}
