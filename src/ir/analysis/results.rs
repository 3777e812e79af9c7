//! Following a value back to the nodes that it may come from.

use super::{Analysis, Shape};
use crate::ir::build::each_operand_mut;
use crate::tree::{Node, NodeKind};

impl Analysis {
    /// Whether its value is that of some node inside it, with nothing run in between.
    pub fn passes_on_a_result(&self, node: &Node) -> bool {
        match &node.kind {
            NodeKind::Block(statements) => !statements.is_empty(),
            NodeKind::If { .. } => true,
            NodeKind::Inlined { .. } => !self.runs_quote(node),
            _ => false,
        }
    }

    /// Visits the innermost nodes whose value may be that of `node`.
    pub fn each_result(&self, node: &mut Node, visit: &mut dyn FnMut(&mut Node)) {
        if !self.passes_on_a_result(node) {
            let is_exit =
                matches!(node.kind, NodeKind::Break | NodeKind::Continue | NodeKind::Return(_));
            if !is_exit && self.shape(node) != Shape::NEVER {
                visit(node);
            }
            return;
        }
        match &mut node.kind {
            NodeKind::Block(statements) => {
                statements.last_mut().into_iter().for_each(|last| self.each_result(last, visit));
            }
            NodeKind::If { arms, otherwise } => {
                arms.iter_mut().for_each(|(_, then)| self.each_result(then, visit));
                self.each_result(otherwise, visit);
            }
            NodeKind::Inlined { body, .. } => self.each_returned(body, visit),
            _ => unreachable!("no other node passes one on"),
        }
    }

    /// The same for the body of a call, which `return` may leave.
    pub fn each_returned(&self, body: &mut Node, visit: &mut dyn FnMut(&mut Node)) {
        self.each_return(body, visit);
        self.each_result(body, visit);
    }

    fn each_return(&self, node: &mut Node, visit: &mut dyn FnMut(&mut Node)) {
        match &mut node.kind {
            NodeKind::Inlined { .. } | NodeKind::Callback { .. } => {}
            NodeKind::Return(value) => self.each_returned(value, visit),
            _ => each_operand_mut(node, &mut |child| self.each_return(child, visit)),
        }
    }
}
