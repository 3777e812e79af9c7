//! The numbers of a script that the page offers to change.

use crate::diagnostic::Span;
use crate::interpreter::Script;
use crate::syntax::ast::{Expr, ExprKind, UnaryOp};
use crate::tree::{Action, NodeKind, Program};

pub struct Setting {
    pub name: String,
    /// The statement, and the number in it.
    pub whole: Span,
    pub number: Span,
}

/// The globals that are given a number at the top level, in the script or a file that it uses, and
/// nothing else anywhere. One that changes is the state of a game, which a pin would break.
pub fn find(script: &Script, program: &Program) -> Vec<Setting> {
    let subjects = script.subjects();
    let mut changes = vec![0_usize; program.global_count()];
    program.stores.iter().for_each(|store| changes[store.global.0 as usize] += 1);
    let statements = subjects.iter().flat_map(|it| it.statements);
    for statement in statements {
        let Action::Run { body, .. } = &statement.action else { continue };
        if let NodeKind::Define { global, .. } = body.kind {
            changes[global.0 as usize] += 1;
        }
    }
    let is_constant = |it: &Setting| {
        program.find_global(&it.name).is_some_and(|global| changes[global.0 as usize] == 1)
    };
    subjects.iter().flat_map(|it| it.syntax).filter_map(setting).filter(is_constant).collect()
}

fn setting(statement: &Expr) -> Option<Setting> {
    let (name, value) = match &statement.kind {
        ExprKind::Set { target, op: None, value } if let ExprKind::Name(name) = &target.kind => {
            (name, value)
        }
        ExprKind::Gets { name, params, body, .. } if params.is_empty() => (&name.text, body),
        _ => return None,
    };
    let magnitude = match &value.kind {
        ExprKind::Unary(UnaryOp::Negate, magnitude) => magnitude,
        _ => value,
    };
    matches!(magnitude.kind, ExprKind::Number { .. }).then(|| Setting {
        name: name.clone(),
        whole: statement.span,
        number: value.span,
    })
}
