//! The evaluator: one world, played through. It defines what a program means.
//!
//! [`compile`] turns each node of the resolved tree into a closure that owns the closures of its
//! children, chosen for the node's shape. Running the root walks that tree. Each closure tries small
//! whole numbers first, and leaves everything else to the general code in [`crate::value`].
//!
//! A closure's failure is the empty [`Unwind`], with the reason left in the [`Machine`], so that a
//! result comes back in two registers.

mod apply;
mod builtin;
mod call;
mod code;
mod collections;
mod condition;
mod control;
mod in_place;
mod machine;
mod operators;
mod outcome_tree;
mod pipeline;
mod post_mortem;
mod repeat;
mod replay;
mod store;
mod stored_quotes;
mod study;
mod update;
mod variables;

pub use code::Code;
pub use control::items_of_loop;
pub use machine::{Compiling, Exit, Machine, Settings, Shard, Surroundings};
pub use repeat::repetitions;
pub use replay::too_many_rejections;
pub use store::unpack;
pub use study::StudyCall;

use crate::tree::{Local, Node, NodeKind};
use crate::value::Value;
use in_place::Spent;
use machine::{Flow, Unwind};

/// Makes `node` ready to run in a frame with these `locals`.
pub fn compile(node: &Node, locals: &[Local]) -> Code {
    Compiler { locals }.code(node)
}

#[derive(Clone, Copy)]
struct Compiler<'a> {
    locals: &'a [Local],
}

impl Compiler<'_> {
    fn code(self, node: &Node) -> Code {
        let span = node.span;
        match &node.kind {
            NodeKind::Const(datum) => Code::constant(datum.into()),
            NodeKind::Read(variable) => Code::read(*variable, span),
            &NodeKind::IsSet(global) => {
                Code::new(move |m| Ok(m.world.get(global).is_some().into()))
            }
            NodeKind::Array(items) => self.array(items, span),
            NodeKind::Dict(entries) => self.dict(entries, span),
            NodeKind::Dice(dice) => repeat::dice(*dice, span),
            NodeKind::Unary(op, operand) => self.unary(*op, operand, span),
            NodeKind::Binary(op, left, right) => self.binary(*op, left, right, span),
            NodeKind::Logic(op, left, right) => self.logic(*op, left, right, span),
            NodeKind::Repeat { count, body } => {
                let repeat = self.repeat(count, body, span);
                Code::new(move |m| repeat.collect(m))
            }
            NodeKind::Index { base, index } => self.index(base, index, span),
            NodeKind::Field { base, name } => self.field(base, name, span),
            NodeKind::Block(statements) => self.block(statements, Spent::Nothing),
            NodeKind::If { arms, otherwise } => self.branch(arms, otherwise, Spent::Nothing),
            NodeKind::While { condition, body } => self.while_loop(condition, body, span),
            NodeKind::For { variable, items, body } => self.for_loop(*variable, items, body, span),
            NodeKind::Break => Code::new(|m| Err(m.leave(Exit::Break))),
            NodeKind::Continue => Code::new(|m| Err(m.leave(Exit::Continue))),
            NodeKind::Return(value) => self.return_value(value),
            NodeKind::Set { target, value } => self.set(target, value),
            NodeKind::Define { global, code } => call::define(*global, code, span),
            NodeKind::Quote(code) => call::closure(code, Value::Quote, span),
            NodeKind::Lambda(code) => call::closure(code, Value::Function, span),
            NodeKind::Apply { .. } | NodeKind::Builtin { .. } => self.apply(node),
            NodeKind::Call { callee, args } => self.call(callee, args, span),
            NodeKind::Fail(error) => {
                let error = error.clone();
                Code::new(move |m| Err(m.fail(error.clone(), span)))
            }
            NodeKind::Inlined { name, body } | NodeKind::Callback { name, body, .. } => {
                self.inlined(name, body, span)
            }
        }
    }

    fn codes(self, nodes: &[Node]) -> Box<[Code]> {
        nodes.iter().map(|node| self.code(node)).collect()
    }
}
