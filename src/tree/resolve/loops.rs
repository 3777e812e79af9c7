//! The forms of `for`, which all become the loop with one variable.

use super::Resolver;
use crate::builtins::Primitive;
use crate::diagnostic::{Result, Span};
use crate::syntax::ast::{BinaryOp, Expr, ExprKind, Name};
use crate::tree::{Node, NodeKind, Role, Variable};
use crate::value::Datum;

impl Resolver<'_> {
    /// `for [a, b] in pairs { … }` is `for t in pairs { local [a, b] set t; … }`.
    pub(super) fn for_loop(
        &mut self,
        key: Option<&Name>,
        target: &Expr,
        mut items: Node,
        body: &Expr,
        span: Span,
    ) -> Result<NodeKind> {
        let (mut before, mut each_turn) = (Vec::new(), Vec::new());
        if let Some(key) = key {
            (before, each_turn) = self.track_key(key, &mut items);
        }
        let variable = if let ExprKind::Name(text) = &target.kind {
            self.declare(&Name { text: text.clone(), span: target.span }, Role::LoopVariable)
        } else {
            let element = self.frame.add("element", Role::Temporary, target.span);
            let value = Box::new(read(element.into(), target.span));
            let parts = self.declared_target(target, Role::LoopVariable)?;
            each_turn.push(Node::new(NodeKind::Set { target: parts, value }, target.span));
            element
        };
        let mut body = self.loop_body(body);
        if !each_turn.is_empty() {
            match body.kind {
                NodeKind::Block(statements) => each_turn.extend(statements),
                kind => each_turn.push(Node::new(kind, body.span)),
            }
            body.kind = NodeKind::Block(each_turn);
        }
        let whole = NodeKind::For { variable, items: Box::new(items), body };
        if before.is_empty() {
            return Ok(whole);
        }
        before.push(Node::new(whole, span));
        Ok(NodeKind::Block(before))
    }

    /// What runs before the loop, and what starts each turn, to make `for k, v in e { … }` into
    /// `{ t set e; ks set keys(t); i set -1; for v in values(t) { i += 1; k set ks[i]; … } }`.
    /// Going over the values, rather than indexing for them, leaves a quote unevaluated.
    fn track_key(&mut self, key: &Name, items: &mut Node) -> (Vec<Node>, Vec<Node>) {
        let span = items.span;
        let number = |n| Node::new(NodeKind::Const(Datum::Int(n)), span);
        let mut before = Vec::new();
        let mut hold = |name: &str, value: Node| {
            let held = Variable::Local(self.frame.add(name, Role::Temporary, span));
            before.push(Node::set(held, value, span));
            held
        };
        let position = hold("position", number(-1));
        let mut current = read(position, span);
        let is_array = matches!(
            items.kind,
            NodeKind::Array(_) | NodeKind::Repeat { .. } | NodeKind::Binary(BinaryOp::Range, ..)
        );
        if !is_array {
            let whole = hold("items", std::mem::replace(items, Node::null(span)));
            let part = |primitive: Primitive| {
                let (builtin, args) = (primitive.builtin(), vec![read(whole, span)]);
                Node::new(NodeKind::Builtin { builtin, args }, span)
            };
            let base = Box::new(read(hold("keys", part(Primitive::Keys)), span));
            current = Node::new(NodeKind::Index { base, index: Box::new(current) }, span);
            *items = part(Primitive::Values);
        }
        let next = NodeKind::Binary(BinaryOp::Add, read(position, span).into(), number(1).into());
        let step = Node::set(position, Node::new(next, span), span);
        let variable = self.declare(key, Role::LoopVariable);
        (before, vec![step, Node::set(variable.into(), current, key.span)])
    }
}

fn read(variable: Variable, span: Span) -> Node {
    Node::new(NodeKind::Read(variable), span)
}
