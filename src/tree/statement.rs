//! Top-level statements, each with what its echo shows.

use super::resolve::Resolver;
use super::{Local, Node, Program};
use crate::diagnostic::{Diagnostic, Span};
use crate::library::MODULE;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::{print, print_head};

/// A definition's block is left out of the echo if it prints longer than this.
const ECHOED_BLOCK_CHARS: usize = 80;

#[derive(Debug)]
pub struct Statement {
    pub action: Action,
    pub span: Span,
}

#[derive(Debug)]
pub enum Action {
    Run { body: Node, locals: Vec<Local>, echo: Echo },
    UseFile(String),
    UseModule,
}

#[derive(Debug)]
pub enum Echo {
    /// The whole line, `name ← source`.
    Definition(String),
    /// What stands before `← value`.
    Store(String),
    /// What stands before `→ value`.
    Value(String),
}

/// Resolves the statements of one script, adding their names and deferred code to `program`.
pub fn resolve(script: &[Expr], program: &mut Program) -> Result<Vec<Statement>, Vec<Diagnostic>> {
    let mut resolver = Resolver::new(program);
    let statements = script.iter().map(|expr| statement(expr, &mut resolver)).collect();
    if resolver.errors.is_empty() { Ok(statements) } else { Err(resolver.errors) }
}

fn statement(expr: &Expr, resolver: &mut Resolver) -> Statement {
    let action = match &expr.kind {
        ExprKind::UseFile(path) => Action::UseFile(path.clone()),
        ExprKind::UseModule(name) => {
            if name.text != MODULE {
                let hint = format!(
                    "the one module is `{MODULE}`; for a file, write `use \"{}.dsl\"`",
                    name.text
                );
                let error = Diagnostic::error(format!("there is no module `{}`", name.text));
                resolver.errors.push(error.at(name.span).hint(hint));
            }
            Action::UseModule
        }
        _ => {
            let (body, locals) = resolver.top_level(expr);
            Action::Run { body, locals, echo: echo(expr) }
        }
    };
    Statement { action, span: expr.span }
}

fn echo(expr: &Expr) -> Echo {
    match &expr.kind {
        ExprKind::Gets { name, params, defaults, body } => {
            let mut source = print(body);
            if matches!(body.kind, ExprKind::Block(_))
                && source.chars().count() > ECHOED_BLOCK_CHARS
            {
                source = "{/* Omitted for brevity */}".to_owned();
            }
            Echo::Definition(format!("{} ← {source}", print_head(name, params, defaults)))
        }
        ExprKind::Set { target, .. } => Echo::Store(print(target)),
        _ => Echo::Value(print(expr)),
    }
}
