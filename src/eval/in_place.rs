//! Updates that copy nothing.
//!
//! In `x set x + …` and `x set append(x, …)`, the variable lets go of its value just before the last
//! operation. That operation then has the only reference, and works in place. The same goes for a
//! local in the last operation of its function.

use super::operators::Binary;
use super::variables::Slot;
use super::{Code, Compiler, Machine};
use crate::builtins::Primitive;
use crate::ir::Reach;
use crate::syntax::ast::BinaryOp;
use crate::tree::{Node, NodeKind, Variable};
use crate::value::index::{self, Part};
use crate::value::{CodeId, Datum, Value};

/// Copying a value of this size costs less than proving that no code can see the original.
pub(super) const CHEAPLY_COPIED_ITEMS: u64 = 200;

/// A place whose value will not be read again once the value being computed is ready.
#[derive(Clone, Copy)]
pub(super) struct Destination<'a> {
    pub variable: Variable,
    pub path: &'a [Part],
}

impl Destination<'_> {
    /// Lets go of `operand` if that is what it holds. No code that can see it may run after this.
    #[inline(never)]
    pub fn release(self, m: &mut Machine, operand: &Value) {
        if !operand.is_inline()
            && let Some(held) = self.variable.peek_mut(m)
        {
            index::release(held, self.path, operand);
        }
    }

    /// Lets go of the first of `args`, unless calling `callee` on them could come to look here.
    pub fn release_for_call(self, m: &mut Machine, callee: &Value, args: &[Value]) {
        let Value::Function(function) = callee else { return };
        let CodeId::Unit(unit) = function.code else { return };
        let is_unseen = match self.variable {
            Variable::Local(_) => true,
            Variable::Global(global) => {
                let program = &m.shared.program;
                let reach = Reach::of(&program.unit(unit).body, program, &m.world, &[]);
                args.iter().chain(function.captures()).all(Value::is_data)
                    && !reach.reads.contains(&global)
                    && !reach.writes.contains(&global)
            }
        };
        if is_unseen {
            self.release(m, &args[0]);
        }
    }
}

/// The variables that are not read again after an expression.
#[derive(Clone, Copy)]
pub(super) enum Spent {
    Nothing,
    Variable(Variable),
    Locals,
}

impl Spent {
    /// The whole of the spent variable that `operand` is, if it is one.
    fn behind(self, operand: &Node) -> Option<Destination<'static>> {
        let variable = root_of(operand).filter(|variable| match self {
            Self::Nothing => false,
            Self::Variable(spent) => spent == *variable,
            Self::Locals => matches!(variable, Variable::Local(_)),
        })?;
        Some(Destination { variable, path: &[] })
    }
}

impl Compiler<'_> {
    /// Compiles `node` so that its last operation may use up what is `spent`.
    pub(super) fn last_use(self, node: &Node, spent: Spent) -> Code {
        match &node.kind {
            NodeKind::Block(statements) => self.block(statements, spent),
            NodeKind::If { arms, otherwise } => self.branch(arms, otherwise, spent),
            // Adding a number is arithmetic, which has quicker nodes.
            NodeKind::Binary(op @ BinaryOp::Add, left, right)
                if !matches!(right.kind, NodeKind::Const(Datum::Int(_)))
                    && let destination @ Some(_) = spent.behind(left) =>
            {
                if let Some(sum) = self.sum(*op, left, right, node.span) {
                    return Code::new(move |m| sum.eval(m, destination));
                }
                let (left, right) = (self.code(left), self.code(right));
                let sum = Binary { op: || BinaryOp::Add, left, right, span: node.span };
                Code::new(move |m| sum.eval(m, destination))
            }
            NodeKind::Apply { builtin: Some(_), .. } | NodeKind::Builtin { .. }
                if let destination @ Some(_) =
                    first_argument(node).and_then(|first| spent.behind(first)) =>
            {
                let call = self.named_call(node);
                Code::new(move |m| call.eval(m, destination))
            }
            _ => self.code(node),
        }
    }
}

/// The variable that `node` starts by reading, whole or in part.
pub(super) fn root_of(node: &Node) -> Option<Variable> {
    match &node.kind {
        NodeKind::Read(variable) => Some(*variable),
        NodeKind::Index { base, .. } | NodeKind::Field { base, .. } => root_of(base),
        NodeKind::Binary(BinaryOp::Add, left, _) => root_of(left),
        NodeKind::Apply { builtin: Some(builtin), args, .. }
        | NodeKind::Builtin { builtin, args }
            if builtin.is(Primitive::Get) =>
        {
            root_of(args.first()?)
        }
        _ => None,
    }
}

pub(super) fn first_argument(call: &Node) -> Option<&Node> {
    match &call.kind {
        NodeKind::Apply { args, .. } | NodeKind::Builtin { args, .. } => args.first(),
        _ => None,
    }
}
