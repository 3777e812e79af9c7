//! `set`, `local`, and `+=` and its like, which all become one kind of node.

use super::Resolver;
use crate::diagnostic::{Diagnostic, Result, Span, bail};
use crate::syntax::ast::{BinaryOp, Expr, ExprKind, Name};
use crate::tree::{Node, NodeKind, Place, Role, Step, Store, Target, UnitKind, Variable};

impl Resolver<'_> {
    pub(super) fn set(&mut self, target: &Expr, value: &Expr, span: Span) -> Result<NodeKind> {
        let target = self.target(target)?;
        let value = self.node(value);
        Ok(self.store(target, value, span))
    }

    /// `a[i] += e` is `{ local t set i; a[t] set a[t] + e }`.
    pub(super) fn update(
        &mut self,
        target: &Expr,
        op: BinaryOp,
        operand: &Expr,
        span: Span,
    ) -> Result<NodeKind> {
        let mut place = self.place(target)?;
        let mut steps = Vec::new();
        let mut current = Node::new(NodeKind::Read(place.variable), place.span);
        for step in &mut place.path {
            let base = Box::new(current);
            let part = match step {
                Step::Field(name) => NodeKind::Field { base, name: name.clone() },
                Step::Index(index) => {
                    if !matches!(index.kind, NodeKind::Const(_)) {
                        let held =
                            Variable::Local(self.frame.add("index", Role::Temporary, index.span));
                        let read = Node::new(NodeKind::Read(held), index.span);
                        steps.push(Node::set(held, std::mem::replace(index, read), span));
                    }
                    NodeKind::Index { base, index: Box::new(index.clone()) }
                }
            };
            current = Node::new(part, target.span);
        }
        let value = Node::new(NodeKind::Binary(op, Box::new(current), self.boxed(operand)), span);
        let store = self.store(Target::Place(place), value, span);
        if steps.is_empty() {
            return Ok(store);
        }
        steps.push(Node::new(store, span));
        Ok(NodeKind::Block(steps))
    }

    pub(super) fn local(&mut self, target: &Expr, value: &Expr) -> Result<NodeKind> {
        if self.frame.open_scopes == 0 {
            bail!("a `local` needs a block to live in"; "outside braces, leave out `local`");
        }
        let value = self.boxed(value);
        Ok(NodeKind::Set { target: self.declared_target(target, Role::Declared)?, value })
    }

    fn store(&mut self, target: Target, value: Node, span: Span) -> NodeKind {
        target.each_place(&mut |place| {
            let Variable::Global(global) = place.variable else { return };
            let mut from = if place.path.is_empty() { Vec::new() } else { vec![global] };
            value.walk(&mut |node| {
                if let NodeKind::Read(Variable::Global(read)) = node.kind {
                    from.push(read);
                }
            });
            self.program.stores.push(Store { global, from, span });
        });
        NodeKind::Set { target, value: Box::new(value) }
    }

    fn target(&mut self, target: &Expr) -> Result<Target> {
        match &target.kind {
            ExprKind::Array(targets) => targets
                .iter()
                .map(|each| self.target(each))
                .collect::<Result<_>>()
                .map(Target::Each),
            _ => self.place(target).map(Target::Place),
        }
    }

    pub(super) fn declared_target(&mut self, target: &Expr, role: Role) -> Result<Target> {
        let span = target.span;
        match &target.kind {
            ExprKind::Name(text) => {
                let local = self.declare(&Name { text: text.clone(), span }, role);
                Ok(Target::Place(Place {
                    variable: Variable::Local(local),
                    path: Vec::new(),
                    span,
                }))
            }
            ExprKind::Array(targets) => {
                let targets = targets.iter().map(|each| self.declared_target(each, role));
                targets.collect::<Result<_>>().map(Target::Each)
            }
            _ => Err(Diagnostic::error("`local` needs a name").at(span)),
        }
    }

    fn place(&mut self, target: &Expr) -> Result<Place> {
        let (base, step) = match &target.kind {
            ExprKind::Name(name) => {
                let variable = self.settable(name).map_err(|error| error.at(target.span))?;
                return Ok(Place { variable, path: Vec::new(), span: target.span });
            }
            ExprKind::Index { base, index, .. } => {
                (self.place(base)?, Step::Index(self.node(index)))
            }
            ExprKind::Field { base, name } => {
                (self.place(base)?, Step::Field(name.text.as_str().into()))
            }
            _ => {
                return Err(
                    Diagnostic::error("only a name or a part of one can be set").at(target.span)
                );
            }
        };
        let mut place = base;
        place.path.push(step);
        Ok(place)
    }

    fn settable(&mut self, name: &str) -> Result<Variable> {
        let variable = self.variable(name);
        match variable {
            Variable::Local(id) if self.frame.local(id).role == Role::Captured => {
                Err(Diagnostic::error(format!("`{name}` is captured by value, so it cannot be set here"))
                    .label(self.frame.local(id).span, "it belongs to the code outside")
                    .hint(format!("give the new value back as the result, make `{name}` a global, or write `local {name} set …` for a copy")))
            }
            Variable::Global(id) if self.frame.unit == Some(UnitKind::Definition(id)) => {
                Err(crate::tree::set_while_running(name))
            }
            _ => Ok(variable),
        }
    }
}
