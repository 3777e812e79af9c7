//! The walk over nodes.

use super::builtins::Arg;
use super::flow::Point;
use super::streams::{Lazy, Stream};
use super::study::Source;
use super::value::Val;
use super::{Flow, Lowering};
use crate::compile::types::{SYMBOL, Ty};
use crate::tree::{Node, NodeKind};

/// The stack that one step of the walk may need, and how much more it is given when that is short.
const STACK_RESERVE_BYTES: usize = 1 << 20;
const STACK_SEGMENT_BYTES: usize = 8 << 20;

impl<'a> Lowering<'_, 'a> {
    /// Does `work` at `node`.
    pub fn at<T>(&mut self, node: &Node, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.point, self.span);
        (self.point, self.span) = (Point::After(node.id), node.span);
        let result = stacker::maybe_grow(STACK_RESERVE_BYTES, STACK_SEGMENT_BYTES, || work(self));
        (self.point, self.span) = outer;
        result
    }

    /// As `at`, and lets go of what `work` has held.
    pub fn within<T>(&mut self, node: &Node, work: impl FnOnce(&mut Self) -> T) -> T {
        let held = self.held.len();
        let result = self.at(node, work);
        self.held.truncate(held);
        result
    }

    pub fn value(&mut self, node: &'a Node) -> Flow<Val> {
        self.within(node, |this| this.by_kind(node, true).and_then(|lazy| this.force(lazy)))
    }

    /// Lowers a node whose value is not used.
    pub fn effect(&mut self, node: &'a Node) -> Flow<()> {
        self.within(node, |this| this.by_kind(node, false).and_then(|lazy| this.exhaust(lazy)))
    }

    pub fn value_if(&mut self, node: &'a Node, is_used: bool) -> Flow<Val> {
        if is_used { self.value(node) } else { self.effect(node).map(|()| Val::NULL) }
    }

    /// Lowers `node`, but leaves an array unbuilt if it can. What that needs stays held.
    pub fn lazy(&mut self, node: &'a Node) -> Flow<Lazy<'a>> {
        self.lazy_if(node, |_| true)
    }

    /// As `lazy`, for the streams that can wait while other operands are evaluated.
    pub fn lazy_if(&mut self, node: &'a Node, can_wait: fn(&Stream) -> bool) -> Flow<Lazy<'a>> {
        let held = self.held.len();
        let lazy = self.at(node, |this| match this.by_kind(node, true)? {
            Lazy::Stream(stream) if can_wait(&stream) => Ok(Lazy::Stream(stream)),
            lazy => this.force(lazy).map(Lazy::Value),
        });
        if let Ok(Lazy::Value(val)) = lazy {
            self.held.truncate(held);
            self.hold(val);
        }
        lazy
    }

    /// The values of `nodes`, which stay held.
    pub fn operands(&mut self, nodes: &'a [Node]) -> Flow<Vec<Val>> {
        nodes.iter().map(|node| self.value(node).map(|val| self.hold(val))).collect()
    }

    pub fn symbol(&mut self, text: &str) -> Val {
        Val::constant((self.study.heap.texts.symbol(text.as_bytes()), Ty::of(SYMBOL)))
    }

    fn by_kind(&mut self, node: &'a Node, is_used: bool) -> Flow<Lazy<'a>> {
        let val = match &node.kind {
            NodeKind::Const(datum) => {
                Ok(Val::constant(self.study.constant(Source::Node(node.id), || datum.into())))
            }
            NodeKind::Read(variable) => self.mention(*variable, Some(node.id)),
            NodeKind::IsSet(global) => {
                let contents = self.contents((*global).into(), None);
                Ok(Val::truth(self.is_set(&contents)))
            }
            NodeKind::Array(items) => self.array_literal(items),
            NodeKind::Dict(entries) => self.dict_literal(entries),
            NodeKind::Dice(dice) => self.dice(*dice),
            NodeKind::Unary(op, operand) => return self.lazy_unary(*op, operand),
            NodeKind::Binary(op, left, right) => return self.lazy_binary(*op, left, right),
            NodeKind::Logic(op, left, right) => return self.lazy_logic(*op, left, right, node),
            NodeKind::Repeat { count, body } => return self.repeat(count, body),
            NodeKind::Index { base, index } => {
                let base = self.value(base)?;
                let (base, index) = (self.hold(base), self.value(index)?);
                self.index(base, index).and_then(|part| self.settle(part))
            }
            NodeKind::Field { base, name } => return self.lazy_field(base, name),
            NodeKind::Block(statements) => {
                let Some((last, others)) = statements.split_last() else {
                    return Ok(Lazy::Value(Val::NULL));
                };
                others.iter().try_for_each(|statement| self.effect(statement))?;
                return self.last_of(last, is_used);
            }
            NodeKind::If { arms, otherwise } => self.conditional(node, arms, otherwise, is_used),
            NodeKind::While { condition, body } => self.while_loop(node, condition, body),
            NodeKind::For { variable, items, body } => self.for_loop(node, *variable, items, body),
            NodeKind::Break => self.leave_round(true),
            NodeKind::Continue => self.leave_round(false),
            NodeKind::Return(value) => self.leave_call(value),
            NodeKind::Set { target, value } => self.set(target, value, is_used),
            NodeKind::Define { global, code } => {
                let is_quote = self.study.module.program.unit(code.unit).param_count == 0;
                let closure = self.closure(code, is_quote)?;
                self.assign_global(*global, closure);
                Ok(Val::NULL)
            }
            NodeKind::Quote(code) => self.closure(code, true),
            NodeKind::Lambda(code) => self.closure(code, false),
            NodeKind::Apply { variable, builtin, args } => {
                return self.apply(node, *variable, *builtin, args);
            }
            NodeKind::Call { callee, args } => {
                let callee = self.value(callee)?;
                let (callee, args) = (self.hold(callee), self.operands(args)?);
                self.call_value(callee, &args)
            }
            NodeKind::Builtin { builtin, args } => {
                return self.builtin(builtin, &args.iter().map(Arg::Node).collect::<Vec<_>>());
            }
            NodeKind::Fail(_) => self.fail(),
            NodeKind::Inlined { body, .. } => {
                return self.inlined(Point::After(node.id), body, is_used);
            }
            // It is the body of a loop, and what follows it is the head of that loop.
            NodeKind::Callback { body, .. } => {
                self.point = Point::Before(node.id);
                let lazy = self.inlined(Point::Before(node.id), body, true)?;
                self.force(lazy)
            }
        };
        val.map(Lazy::Value)
    }

    /// Lowers the node that gives the value of the one that is being lowered.
    pub fn last_of(&mut self, node: &'a Node, is_used: bool) -> Flow<Lazy<'a>> {
        if is_used { self.lazy(node) } else { self.value_if(node, false).map(Lazy::Value) }
    }
}
