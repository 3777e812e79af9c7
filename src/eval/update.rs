//! `x += y` and `a[i] += y` on small whole numbers, where `i` and `y` are variables or constants.
//!
//! These are the commonest statements of a game. Nothing in them runs code, so the number can be
//! changed where it lies. In any other case they fall back on the general `set`.

use super::code::{Operand, by_shape};
use super::variables::Slot;
use super::{Code, Machine};
use crate::syntax::ast::BinaryOp;
use crate::tree::{Node, NodeKind, Place, Step, Variable};
use crate::value::{Datum, Value};

/// A variable or a small whole number.
#[derive(Clone, Copy, PartialEq)]
enum Leaf {
    Variable(Variable),
    Int(i64),
}

impl Leaf {
    fn of(node: &Node) -> Option<Self> {
        match node.kind {
            NodeKind::Read(variable) => Some(Self::Variable(variable)),
            NodeKind::Const(Datum::Int(n)) => Some(Self::Int(n)),
            _ => None,
        }
    }

    fn into_code(self) -> Code {
        match self {
            Self::Variable(variable) => Code::read(variable, Default::default()),
            Self::Int(n) => Code::constant(Value::Int(n)),
        }
    }
}

/// `general`, which is `place set left op right`, behind a shortcut if it has the shape for one.
pub(super) fn shortcut(
    place: &Place,
    op: BinaryOp,
    left: &Node,
    right: &Node,
    general: Code,
) -> Code {
    let is_held = |node| Leaf::of(node) == Some(Leaf::Variable(place.variable));
    let (sign, amount) = match (op, Leaf::of(right)) {
        (BinaryOp::Add, Some(amount)) => (1, amount.into_code()),
        (BinaryOp::Subtract, Some(amount)) => (-1, amount.into_code()),
        _ => return general,
    };
    match (place.path.as_slice(), &left.kind, place.variable) {
        ([], _, Variable::Local(slot)) if is_held(left) => add_to(slot, sign, amount, general),
        ([], _, Variable::Global(slot)) if is_held(left) => add_to(slot, sign, amount, general),
        ([Step::Index(at)], NodeKind::Index { base, index }, variable)
            if is_held(base)
                && let Some(at) = Leaf::of(at).filter(|at| Leaf::of(index) == Some(*at)) =>
        {
            add_to(Element { variable, index: at.into_code() }, sign, amount, general)
        }
        _ => general,
    }
}

/// Somewhere that a small whole number may lie.
trait Cell: 'static {
    fn int_mut<'m>(&self, m: &'m mut Machine) -> Option<&'m mut i64>;
}

impl<S: Slot> Cell for S {
    #[inline(always)]
    fn int_mut<'m>(&self, m: &'m mut Machine) -> Option<&'m mut i64> {
        if let Value::Int(n) = self.peek_mut(m)? { Some(n) } else { None }
    }
}

struct Element {
    variable: Variable,
    index: Code,
}

impl Cell for Element {
    #[inline(always)]
    fn int_mut<'m>(&self, m: &'m mut Machine) -> Option<&'m mut i64> {
        let at = self.index.peek_int(m)?;
        let Value::Array(items) = self.variable.peek_mut(m)? else { return None };
        items.int_mut(at as usize)
    }
}

fn add_to(cell: impl Cell, sign: i64, amount: Code, general: Code) -> Code {
    by_shape!(amount = amount, [Local, Global, Int] => Code::new(move |m| {
        if let Some(change) = amount.peek_int(m).and_then(|amount| amount.checked_mul(sign))
            && let Some(held) = cell.int_mut(m)
            && let Some(sum) = held.checked_add(change)
        {
            *held = sum;
            return Ok(Value::Int(sum));
        }
        general.eval_apart(m)
    }))
}
