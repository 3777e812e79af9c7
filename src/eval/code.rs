//! A compiled node. Variables and constants are not closures, so their parent reads them in line.

use super::variables::Slot;
use super::{Flow, Machine};
use crate::diagnostic::Span;
use crate::tree::{LocalId, Variable};
use crate::value::Value;
use crate::world::GlobalId;

pub(super) type Closure<T> = Box<dyn Fn(&mut Machine) -> Flow<T>>;

pub struct Code(pub(super) Shape);

pub(super) enum Shape {
    Closure(Closure<Value>),
    Local(Mention<LocalId>),
    Global(Mention<GlobalId>),
    Int(i64),
    Const(Value),
}

#[derive(Clone, Copy)]
pub(super) struct Mention<S> {
    pub slot: S,
    pub span: Span,
}

/// A child whose shape is in its parent's type, so that the parent has no branch for it.
pub(super) trait Operand: 'static {
    /// Whether it is a variable or a constant. A node of these tries `peek_int` first and leaves
    /// everything else to a function of its own, so that its usual path saves no registers.
    const IS_LEAF: bool;

    /// Its value, if that is a small whole number which can be had without running anything.
    fn peek_int(&self, m: &Machine) -> Option<i64>;

    fn eval(&self, m: &mut Machine) -> Flow<Value>;
}

impl Operand for i64 {
    const IS_LEAF: bool = true;

    #[inline(always)]
    fn peek_int(&self, _: &Machine) -> Option<i64> {
        Some(*self)
    }

    #[inline(always)]
    fn eval(&self, _: &mut Machine) -> Flow<Value> {
        Ok(Value::Int(*self))
    }
}

impl<S: Slot> Operand for Mention<S> {
    const IS_LEAF: bool = true;

    #[inline(always)]
    fn peek_int(&self, m: &Machine) -> Option<i64> {
        self.slot.peek_int(m)
    }

    #[inline(always)]
    fn eval(&self, m: &mut Machine) -> Flow<Value> {
        match self.peek_int(m) {
            Some(n) => Ok(Value::Int(n)),
            None => m.mention(self.slot.into(), &self.span),
        }
    }
}

impl Operand for Code {
    const IS_LEAF: bool = false;

    #[inline(always)]
    fn peek_int(&self, m: &Machine) -> Option<i64> {
        match &self.0 {
            Shape::Local(local) => local.peek_int(m),
            Shape::Global(global) => global.peek_int(m),
            Shape::Int(n) => Some(*n),
            _ => None,
        }
    }

    #[inline(always)]
    fn eval(&self, m: &mut Machine) -> Flow<Value> {
        Code::eval(self, m)
    }
}

/// Binds `$name` to `$code` as the [`Operand`] of its shape, once for each shape that is listed.
macro_rules! by_shape {
    ($name:ident = $code:expr, [$($shape:ident),+] => $build:expr) => {
        match $code {
            $($crate::eval::Code($crate::eval::code::Shape::$shape($name)) => $build,)+
            $name => $build,
        }
    };
}
pub(super) use by_shape;

impl Code {
    pub(super) fn new(closure: impl Fn(&mut Machine) -> Flow<Value> + 'static) -> Self {
        Self(Shape::Closure(Box::new(closure)))
    }

    pub(super) fn constant(value: Value) -> Self {
        Self(if let Value::Int(n) = value { Shape::Int(n) } else { Shape::Const(value) })
    }

    pub(super) fn read(variable: Variable, span: Span) -> Self {
        Self(match variable {
            Variable::Local(slot) => Shape::Local(Mention { slot, span }),
            Variable::Global(slot) => Shape::Global(Mention { slot, span }),
        })
    }

    /// What it holds, if it is a variable.
    pub(super) fn peek<'m>(&self, m: &'m Machine) -> Option<&'m Value> {
        match &self.0 {
            Shape::Local(local) => local.slot.peek(m),
            Shape::Global(global) => global.slot.peek(m),
            _ => None,
        }
    }

    pub(super) fn as_constant(&self) -> Option<Value> {
        match &self.0 {
            Shape::Int(n) => Some(Value::Int(*n)),
            Shape::Const(value) => Some(value.clone()),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn eval(&self, m: &mut Machine) -> Flow<Value> {
        if let Shape::Closure(closure) = &self.0 {
            return closure(m);
        }
        // Without this the tests become a jump table, which costs as much as the call that it saves.
        std::hint::cold_path();
        match self.peek_int(m) {
            Some(n) => Ok(Value::Int(n)),
            None => self.eval_apart(m),
        }
    }

    /// The same, but never in line, for a path that is seldom taken.
    #[inline(never)]
    pub(super) fn eval_apart(&self, m: &mut Machine) -> Flow<Value> {
        match &self.0 {
            Shape::Local(local) => m.mention(local.slot.into(), &local.span),
            Shape::Global(global) => m.mention(global.slot.into(), &global.span),
            Shape::Const(value) => Ok(value.clone()),
            Shape::Int(n) => Ok(Value::Int(*n)),
            Shape::Closure(closure) => closure(m),
        }
    }
}
