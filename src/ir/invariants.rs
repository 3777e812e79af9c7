//! Loop-invariant code motion, for the columns of an array: `hand.rank`, `hand % 13`.
//!
//! A loop that makes a column afresh in each round seems to need the whole hand. Once the column is a
//! variable, the solver can see that the loop asks it about one face after another.
//!
//! `count(hand, card -> card.rank = r)` is first written as `count(map(hand, card -> card.rank), r)`.
//! Only code that cannot fail is moved, since the loop may never come to it.

use super::Module;
use super::analysis::{Analysis, Shape};
use super::build::{
    apply, as_int, as_primitive, as_read, each_operand_mut, hold, mentions, sequence, take,
};
use super::passes::Context;
use crate::builtins::Primitive::{Ceil, Count, Floor, Map};
use crate::sorted::SortedSet;
use crate::syntax::ast::BinaryOp::{Add, Divide, Equal, Multiply, Remainder, Subtract};
use crate::tree::{Local, Node, NodeKind, Variable};

pub(super) fn run(module: &mut Module, Context { analysis, .. }: Context) -> bool {
    let mut has_changed = false;
    for owner in analysis.owners() {
        let (body, locals) = module.frame_mut(owner);
        has_changed |= Hoister { analysis, locals }.visit(body);
    }
    has_changed
}

struct Hoister<'a> {
    analysis: &'a Analysis,
    locals: &'a mut Vec<Local>,
}

impl Hoister<'_> {
    /// The outer loops go first, so that a column leaves all those that it can.
    fn visit(&mut self, node: &mut Node) -> bool {
        let mut stores = Vec::new();
        let is_function = |it: &Node| matches!(it.kind, NodeKind::Callback { .. });
        let is_loop = matches!(node.kind, NodeKind::For { .. })
            || as_primitive(node).is_some_and(|(_, args)| args.last().is_some_and(is_function));
        let mut has_changed = false;
        if is_loop && !node.any(|it| self.analysis.acts(it)) {
            let (written, mut left) = (self.analysis.writes(node), node.children().len());
            node.each_child_mut(&mut |child| {
                left -= 1;
                if left == 0 {
                    self.hoist(child, &written, &mut stores);
                }
            });
        }
        if stores.is_empty() {
            each_operand_mut(node, &mut |child| has_changed |= self.visit(child));
            return has_changed;
        }
        let (span, id) = (node.span, node.id);
        *node = Node { id, ..sequence(stores, take(node), span) };
        true
    }

    fn hoist(&mut self, node: &mut Node, written: &SortedSet<Variable>, stores: &mut Vec<Node>) {
        let is_fixed = |it: &Variable| it.as_local().is_some() && !written.contains(it);
        if let Some((_, column, sought)) = self.search(node).filter(|it| is_fixed(&it.0)) {
            let mut args = vec![column, sought];
            hold(&mut args[0], self.locals, stores);
            node.kind = apply(Count.builtin(), args, node.span).kind;
        } else if as_read(node).is_none()
            && self.analysis.shapes.is_array(self.analysis.shape(node))
            && self.source_of(node).as_ref().is_some_and(is_fixed)
        {
            hold(node, self.locals, stores);
        } else {
            each_operand_mut(node, &mut |child| self.hoist(child, written, stores));
        }
    }

    /// The array, a column of it and a value, if `node` counts the rows that have that value there.
    fn search(&self, node: &Node) -> Option<(Variable, Node, Node)> {
        let (Count, [items, test]) = as_primitive(node)? else { return None };
        let NodeKind::Callback { params, body, .. } = &test.kind else { return None };
        let (&[row], NodeKind::Binary(Equal, a, b)) = (&params[..], &body.kind) else {
            return None;
        };
        let (cell, sought) = if mentions(a, row.into()) { (a, b) } else { (b, a) };
        let are = |kind| [cell, sought].iter().all(|it| self.analysis.shape(it).is(kind));
        let is_search = self.source_of(cell) == Some(row.into())
            && self.source_of(sought).is_some_and(|it| it != row.into())
            && (are(Shape::WHOLE) || are(Shape::TEXT))
            && self.analysis.shapes.is_array(self.analysis.shape(items));
        let array = self.source_of(items).filter(|_| is_search)?;
        let column = vec![items.clone(), test.rebuilt(vec![Node::clone(cell)])];
        Some((array, apply(Map.builtin(), column, node.span), Node::clone(sought)))
    }

    /// The one variable that `node` is worked out from, element by element, if that cannot fail.
    fn source_of(&self, node: &Node) -> Option<Variable> {
        let shapes = &self.analysis.shapes;
        let by_constant = |operand: &Node, constant: &Node| {
            let is_whole = shapes.is_flat_of(self.analysis.shape(operand), Shape::WHOLE);
            as_int(constant).filter(|it| *it != 0 && is_whole).and(self.source_of(operand))
        };
        match (&node.kind, as_primitive(node)) {
            (NodeKind::Read(variable), _) => Some(*variable),
            (NodeKind::Binary(Add | Subtract | Multiply | Remainder, a, b), _) => by_constant(a, b),
            (_, Some((Floor | Ceil, [Node { kind: NodeKind::Binary(Divide, a, b), .. }]))) => {
                by_constant(a, b)
            }
            (NodeKind::Field { base, name }, _) => {
                let shape = self.analysis.shape(base);
                let row = if shapes.is_array(shape) { shapes.items(shape) } else { shape };
                shapes.record(row)?.iter().find(|(own, _)| own == name).and(self.source_of(base))
            }
            (
                _,
                Some((Map, [items, Node { kind: NodeKind::Callback { params, body, .. }, .. }])),
            ) => {
                let is_column = shapes.is_array(self.analysis.shape(items))
                    && matches!(params[..], [row] if self.source_of(body) == Some(row.into()));
                self.source_of(items).filter(|_| is_column)
            }
            _ => None,
        }
    }
}
