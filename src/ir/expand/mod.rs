//! Rewriting built-ins in terms of simpler ones, so that a back end need not know them.
//!
//! A call is left as it is unless the shapes of its arguments show that the two mean the same.

mod arrays;
mod rolls;

use super::analysis::{Analysis, Shape};
use super::build::{apply, as_primitive, branch, constant, new_local, sequence, take};
use super::passes::Context;
use super::{Module, Purpose};
use crate::builtins::Primitive;
use crate::diagnostic::Span;
use crate::syntax::ast::LogicOp;
use crate::tree::{Local, LocalId, Node, NodeKind, Role};
use crate::value::Datum;

pub(super) fn run(module: &mut Module, context: Context) -> bool {
    let mut has_changed = false;
    let owners = context.analysis.owners();
    let has = |module: &Module, owner, test: fn(Primitive) -> bool| {
        module.body_of(owner).any(|node| as_primitive(node).is_some_and(|(it, _)| test(it)))
    };
    let has_roll = owners.clone().any(|owner| has(module, owner, |it| it == Primitive::Roll));
    let notations = has_roll.then(|| rolls::Notations::within_reach(module, context));
    for owner in owners {
        let has_logic =
            || module.body_of(owner).any(|node| matches!(node.kind, NodeKind::Logic(..)));
        if has(module, owner, may_expand) || owner.is_some() && has_logic() {
            let (body, locals) = module.frame_mut(owner);
            let (analysis, notations) = (context.analysis, notations.as_ref());
            has_changed |= Expander {
                analysis,
                purpose: context.purpose,
                locals,
                notations,
                before: Vec::new(),
            }
            .visit(body);
        }
    }
    has_changed
}

fn may_expand(primitive: Primitive) -> bool {
    use Primitive::*;
    matches!(
        primitive,
        Sum | Min
            | Max
            | Argmin
            | Argmax
            | Any
            | All
            | Find
            | GroupBy
            | Zip
            | Transpose
            | Trunc
            | Roll
    )
}

struct Expander<'a> {
    analysis: &'a Analysis,
    purpose: Purpose,
    locals: &'a mut Vec<Local>,
    notations: Option<&'a rolls::Notations>,
    /// What must run before the expansion that is being made.
    before: Vec<Node>,
}

impl Expander<'_> {
    /// Says whether anything was expanded.
    fn visit(&mut self, node: &mut Node) -> bool {
        let mut has_changed = self.replace(node, Self::loop_over_zip)
            | self.replace(node, Self::short_circuit)
            | self.replace(node, Self::sizes_of_groups);
        if node.study().is_none() {
            node.each_child_mut(&mut |child| has_changed |= self.visit(child));
        }
        self.replace(node, Self::call) | has_changed
    }

    /// `expand` takes the node apart only if it gives something to put in its place.
    fn replace(
        &mut self,
        node: &mut Node,
        expand: fn(&mut Self, &mut Node) -> Option<Node>,
    ) -> bool {
        let Some(expansion) = expand(self, node) else { return false };
        // The node keeps its id, by which its parent asks for its shape.
        node.kind = sequence(std::mem::take(&mut self.before), expansion, node.span).kind;
        true
    }

    fn call(&mut self, node: &mut Node) -> Option<Node> {
        let (primitive, span) = (as_primitive(node)?.0, node.span);
        let NodeKind::Builtin { args, .. } = &mut node.kind else { return None };
        match (primitive, &mut args[..]) {
            (Primitive::Roll, [text]) => self.roll(text, span),
            (Primitive::Trunc, [number]) => self.trunc(number, span),
            (Primitive::Zip, arrays) => self.zip(arrays, span),
            // The compiler fuses the other reductions with whatever makes their arrays.
            _ if self.purpose == Purpose::Simulate && primitive != Primitive::Find => None,
            (Primitive::Transpose, [Node { kind: NodeKind::Array(rows), .. }])
                if rows.len() > 1
                    && rows.iter().all(|row| self.analysis.is_array_of(row, Shape::SINGLE)) =>
            {
                self.zip(rows, span)
            }
            (_, [items, function]) if may_expand(primitive) => {
                self.with_function(primitive, items, function, span)
            }
            _ => None,
        }
    }

    /// `a or f(x)` as a branch, which puts the call in tail position.
    fn short_circuit(&mut self, node: &mut Node) -> Option<Node> {
        let NodeKind::Logic(op, left, right) = &mut node.kind else { return None };
        let is_flag = |it: &Node| self.analysis.shape(it).is(Shape::BOOLEAN);
        if self.purpose == Purpose::Simulate
            || !matches!(right.kind, NodeKind::Call { .. })
            || !is_flag(left)
            || !is_flag(right)
        {
            return None;
        }
        let decided = constant(Datum::Bool(*op == LogicOp::Or), node.span);
        Some(match op {
            LogicOp::Or => branch(take(left), decided, take(right)),
            LogicOp::And => branch(take(left), take(right), decided),
        })
    }

    fn temporary(&mut self, name: &str, span: Span) -> LocalId {
        new_local(self.locals, name, Role::Temporary, span)
    }

    /// Moves `value` into a new local, ahead of the expansion.
    fn hold(&mut self, name: &str, value: &mut Node) -> LocalId {
        let (local, span) = (self.temporary(name, value.span), value.span);
        self.before.push(Node::set(local.into(), take(value), span));
        local
    }
}

fn call<const N: usize>(primitive: Primitive, args: [Node; N], span: Span) -> Node {
    apply(primitive.builtin(), args.into(), span)
}
