//! A definition that rolls, tested twice as if it were one roll.

use foldhash::HashMap;

use super::Findings;
use super::survey::Frame;
use super::usage::Usage;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::UnaryOp;
use crate::tree::{Node, NodeKind};
use crate::world::GlobalId;

pub fn check(frame: &Frame, usage: &Usage, found: &mut Findings) {
    visit(frame.body, usage, found);
}

fn visit(node: &Node, usage: &Usage, found: &mut Findings) {
    let mut tests = Vec::new();
    match &node.kind {
        NodeKind::Logic(..) => split_chain(node, &mut tests),
        NodeKind::If { arms, otherwise } => {
            for (condition, value) in arms {
                split_chain(condition, &mut tests);
                visit(value, usage, found);
            }
            visit(otherwise, usage, found);
        }
        _ => return node.each_child(&mut |child| visit(child, usage, found)),
    }
    compare(&tests, usage, found);
    tests.into_iter().for_each(|test| visit(test, usage, found));
}

/// The operands of a chain of `and`, `or` and `not`.
fn split_chain<'a>(node: &'a Node, tests: &mut Vec<&'a Node>) {
    match node.kind {
        NodeKind::Logic(..) | NodeKind::Unary(UnaryOp::Not, _) => {
            node.each_child(&mut |child| split_chain(child, tests));
        }
        _ => tests.push(node),
    }
}

fn compare(tests: &[&Node], usage: &Usage, found: &mut Findings) {
    // The test that first mentions each definition, and where; `None` once it has been reported.
    let mut firsts: HashMap<GlobalId, Option<(usize, Span)>> = HashMap::default();
    for (position, test) in tests.iter().enumerate() {
        each_roll(test, usage, &mut |global, span| {
            let first = firsts.entry(global).or_insert(Some((position, span)));
            if let Some((_, first)) = first.take_if(|(earlier, _)| *earlier != position) {
                let name = usage.survey.program.global_name(global);
                let stored = if name == "r" { "rolled" } else { "r" };
                found.warn(|| {
                    Diagnostic::warning(format!(
                        "`{name}` rolls afresh at each mention, so these tests see different rolls"
                    ))
                    .at(span)
                    .label(span, "and another")
                    .label(first, "one roll")
                    .hint(format!(
                        "to test one roll, store it first: `{stored} set {name}`, and then test `{stored}`"
                    ))
                });
            }
        });
    }
}

/// Visits the mentions of rolling definitions, but for those that are plainly meant to repeat.
fn each_roll(node: &Node, usage: &Usage, visit: &mut impl FnMut(GlobalId, Span)) {
    let survey = usage.survey;
    let repeats = matches!(
        node.kind,
        NodeKind::Repeat { .. } | NodeKind::While { .. } | NodeKind::For { .. }
    ) || survey.builtin_call(node).is_some_and(|(builtin, _)| builtin.is_study());
    if repeats || !survey.can_afford_step() {
        return;
    }
    if let Some(global) = survey.mention(node).filter(|global| usage.rolls(*global)) {
        visit(global, node.span);
    }
    node.each_child(&mut |child| each_roll(child, usage, visit));
}
