//! `a set a |> drop(1) |> append(x)`, as one update after another.
//!
//! Each step then has the only reference to the array, and works in place. No code can tell, as long
//! as none runs between the steps and the later ones do not mention the variable.

use super::in_place::{CHEAPLY_COPIED_ITEMS, first_argument};
use super::variables::Slot;
use super::{Code, Compiler};
use crate::builtins::{self, Builtin};
use crate::tree::{Node, NodeKind, Variable};
use crate::value::Value;

const MOST_STEPS: usize = 8;

impl Compiler<'_> {
    /// `general`, which is `variable set value`, behind a shortcut if `value` is such a pipeline.
    pub(super) fn pipeline(self, variable: Variable, value: &Node, general: Code) -> Code {
        let calls: Vec<&Node> =
            std::iter::successors(Some(value), |call| first_argument(call)).collect();
        let [later @ .., first, start] = &calls[..] else { return general };
        let is_variable =
            |node: &Node| matches!(node.kind, NodeKind::Read(read) if read == variable);
        let is_seen_later = |call: &&Node| {
            let mut mentions = 0;
            call.each_child(&mut |arg| mentions += usize::from(arg.any(is_variable)));
            mentions > 1
        };
        if !(1..MOST_STEPS).contains(&later.len())
            || !is_variable(start)
            || value.any(|node| !only_computes(node))
            || later.iter().any(is_seen_later)
        {
            return general;
        }
        let (mut reads, mut applied) = (Vec::new(), Vec::new());
        value.walk(&mut |node| match node.kind {
            NodeKind::Read(variable) => reads.push(variable),
            NodeKind::Apply { variable, .. } => applied.push(variable),
            _ => {}
        });
        let step = |call: &&Node| {
            let mut call = Node::clone(call);
            if let NodeKind::Apply { args, .. } | NodeKind::Builtin { args, .. } = &mut call.kind {
                args[0] = Node::clone(start);
            }
            Node::set(variable, call, value.span)
        };
        let steps = [first].into_iter().chain(later.iter().rev()).map(step).collect();
        let in_steps = self.code(&Node::new(NodeKind::Block(steps), value.span));
        Code::new(move |m| {
            let goes_in_steps = (variable.peek_mut(m))
                .is_some_and(|held| held.item_count() > CHEAPLY_COPIED_ITEMS)
                && reads.iter().all(|read| read.peek(m).is_some_and(Value::is_data))
                && applied.iter().all(|name| name.peek(m).is_none());
            if goes_in_steps { &in_steps } else { &general }.eval_apart(m)
        })
    }
}

/// Whether `node` itself runs none of the user's code, if its names hold data or are built-ins.
fn only_computes(node: &Node) -> bool {
    let is_plain = |builtin: &Builtin| {
        builtin.effect.only_computes() || matches!(builtin.code, builtins::Code::Pure(_))
    };
    match &node.kind {
        NodeKind::Const(datum) => !datum.has_code(),
        NodeKind::Apply { builtin, .. } => builtin.is_some_and(is_plain),
        NodeKind::Builtin { builtin, .. } => is_plain(builtin),
        NodeKind::Read(_) | NodeKind::Dice(_) | NodeKind::Array(_) | NodeKind::Dict(_) => true,
        NodeKind::Unary(..) | NodeKind::Binary(..) => true,
        NodeKind::Index { .. } | NodeKind::Field { .. } => true,
        _ => false,
    }
}
