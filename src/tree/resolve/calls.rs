//! Calls, and the names whose meaning depends on whether the user has taken them.

use super::conditions::{MOST_COPYING_CALLS, takes_condition};
use super::{Resolver, text};
use crate::builtins::Code;
use crate::diagnostic::{Diagnostic, Result, Span, bail};
use crate::library::{self, MODULE};
use crate::syntax::ast::{Expr, ExprKind, Name};
use crate::syntax::print;
use crate::tree::{Node, NodeKind, UnitKind, Variable};
use crate::value::Datum;
use crate::world::GlobalId;

impl Resolver<'_> {
    pub(super) fn call(&mut self, callee: &Expr, args: &[Expr], whole: &Expr) -> Result<NodeKind> {
        let callee = match &callee.kind {
            ExprKind::Name(name) if name == "quote" => {
                let [body] = args else {
                    bail!("`quote(e)` takes 1 argument, but was given {}", args.len());
                };
                return Ok(NodeKind::Quote(self.defer(
                    UnitKind::Quote,
                    &[],
                    &[],
                    body,
                    self.source_of(whole),
                )));
            }
            ExprKind::Name(name) => return Ok(self.apply(name, args, whole.span)),
            ExprKind::Field { base, name } => {
                Node::new(self.field(base, name, callee.span, true), callee.span)
            }
            _ => self.node(callee),
        };
        Ok(NodeKind::Call { callee: Box::new(callee), args: self.nodes(args) })
    }

    fn apply(&mut self, name: &str, args: &[Expr], span: Span) -> NodeKind {
        let (variable, builtin) = (self.variable(name), library::find(name));
        let tester = builtin
            .filter(|builtin| takes_condition(builtin) && self.copying_calls < MOST_COPYING_CALLS);
        self.copying_calls += usize::from(tester.is_some());
        let nodes = match (builtin.map(|builtin| builtin.code), args) {
            (Some(Code::Study(_)), [settings @ .., body]) => {
                let mut nodes = self.nodes(settings);
                nodes.push(self.trial(body));
                nodes
            }
            _ => self.nodes(args),
        };
        self.copying_calls -= usize::from(tester.is_some());
        let conditions = tester.and_then(|tester| self.as_conditions(tester, &nodes));
        let apply = NodeKind::Apply { variable, builtin, args: nodes };
        match (variable, builtin, args) {
            (Variable::Global(global), Some(builtin), _) if let Some(args) = conditions => {
                unless_set(global, apply, NodeKind::Builtin { builtin, args }, span)
            }
            // `help setup` is about the name, and must not run it.
            (Variable::Global(global), Some(builtin), [topic])
                if builtin.takes_names && is_path(topic) =>
            {
                let args = vec![Node::new(text(&print(topic)), topic.span)];
                unless_set(global, apply, NodeKind::Builtin { builtin, args }, span)
            }
            _ => apply,
        }
    }

    fn trial(&mut self, body: &Expr) -> Node {
        let outside = (self.frame.in_loop, self.frame.can_return);
        (self.frame.in_loop, self.frame.can_return) = (false, true);
        let body = self.branch(body);
        (self.frame.in_loop, self.frame.can_return) = outside;
        *body
    }

    /// `base.name`, which for `pit.name` is the module's unless the user has a `pit`.
    pub(super) fn field(&mut self, base: &Expr, name: &Name, span: Span, called: bool) -> NodeKind {
        let base = self.boxed(base);
        let module = match base.kind {
            NodeKind::Read(Variable::Global(id)) if self.program.global_name(id) == MODULE => {
                Some(id)
            }
            _ => None,
        };
        let field = NodeKind::Field { base, name: name.text.as_str().into() };
        let Some(module) = module else { return field };
        let member = match library::find_in_module(&name.text) {
            Some(builtin) if builtin.runs_bare() && !called => {
                NodeKind::Builtin { builtin, args: Vec::new() }
            }
            Some(builtin) => NodeKind::Const(Datum::from(&builtin.to_value())),
            None => NodeKind::Fail(no_such_member(name)),
        };
        unless_set(module, field, member, span)
    }
}

fn no_such_member(name: &Name) -> Diagnostic {
    let members: Vec<&str> = library::members().map(|builtin| builtin.name).collect();
    Diagnostic::error(format!("the module `{MODULE}` has no `{}`", name.text))
        .at(name.span)
        .suggest(&name.text, members.iter().copied())
        .hint(format!("it has {}", members.join(", ")))
}

fn unless_set(global: GlobalId, users: NodeKind, built_in: NodeKind, span: Span) -> NodeKind {
    let arm = (Node::new(NodeKind::IsSet(global), span), Node::new(users, span));
    NodeKind::If { arms: vec![arm], otherwise: Box::new(Node::new(built_in, span)) }
}

/// Whether it is `name` or `name.field`.
fn is_path(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Field { base, .. } => matches!(base.kind, ExprKind::Name(_)),
        kind => matches!(kind, ExprKind::Name(_)),
    }
}
