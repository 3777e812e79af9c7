//! Keeping running totals in place of a log.
//!
//! A game that appends to a log, and only ever counts or searches it, can keep each answer up as the
//! log grows. The log is then dead, and a count can be a counter or a reward like any other.

use super::analysis::{Analysis, Cell, Shape};
use super::build::{
    array, as_primitive, as_read, as_store, binary, each_operand_mut, hold, new_local, read,
    sequence, take,
};
use super::passes::Context;
use super::{Module, Owner};
use crate::builtins::Primitive::{Any, Append, Count, Len, Map, Sum};
use crate::sorted::SortedMap;
use crate::syntax::ast::{BinaryOp, LogicOp};
use crate::tree::{Local, Node, NodeKind, Role, Variable};
use crate::value::Datum;

pub(super) fn run(module: &mut Module, context: Context) -> bool {
    let analysis = context.analysis;
    for owner in analysis.owners() {
        for (log, is_of_states) in logs(module, context, owner) {
            let (name, mut asked) = (module.name_of(owner, log).to_owned(), Vec::new());
            let (body, locals) = module.frame_mut(owner);
            let items = analysis.shapes.items(analysis.held(Cell::of(owner, log)));
            let mut finder =
                Totals { analysis, log, is_of_states, items, locals, kept: Vec::new() };
            if !finder.find(body, &mut asked) || asked.is_empty() {
                continue;
            }
            for question in asked {
                let total = new_local(finder.locals, &name, Role::Derived, question.span).into();
                finder.kept.push((question, total));
            }
            finder.follow(body);
            // The analysis knows nothing of the new nodes, so any other log waits for the next round.
            return true;
        }
    }
    false
}

/// What a store appends to `log`.
fn entry(node: &Node, log: Variable) -> Option<&Node> {
    let (Append, [old, entry]) = as_primitive(as_store(node).filter(|it| it.0 == log)?.1)? else {
        return None;
    };
    (as_read(old) == Some(log)).then_some(entry)
}

/// The arrays that grow in a `while`, or by a variable that the game keeps changing, and whether they do
/// the latter. Any other is likely to be a pool, which is better left lazy.
fn logs(
    module: &Module,
    Context { source, analysis, .. }: Context,
    owner: Owner,
) -> Vec<(Variable, bool)> {
    let (body, mut found, mut writes) = (module.body_of(owner), SortedMap::new(), Vec::new());
    body.each_write(&mut |variable| writes.push(variable));
    let is_changing = |it: Variable| writes.iter().filter(|own| **own == it).count() > 1;
    let grown = |node: &Node| {
        let log = as_store(node)?.0;
        Some((log, as_read(entry(node, log)?).is_some_and(is_changing)))
    };
    body.walk(&mut |node| match &node.kind {
        NodeKind::While { body, .. } => body.walk(&mut |node| found.extend(grown(node))),
        _ => found.extend(grown(node).filter(|it| it.1)),
    });
    if found.is_empty() {
        return Vec::new();
    }
    let (shapes, plain) = (&analysis.shapes, module.plainly_stored(source, analysis, owner));
    let is_log = |(log, _): &(Variable, bool)| {
        let held = analysis.held(Cell::of(owner, *log));
        log.as_local().is_some()
            && plain.contains(log)
            && !module.has_start(source, owner, *log)
            && shapes.is_array(held)
            && shapes.items(held).is(Shape::SINGLE)
    };
    found.into_iter().filter(is_log).collect()
}

/// How the answer for a longer log follows from those for its pieces.
#[derive(Clone, Copy)]
enum Join {
    Add,
    Logic(LogicOp),
}

struct Totals<'a> {
    analysis: &'a Analysis,
    log: Variable,
    /// Only such a log is counted face by face, since a pool is far better at that.
    is_of_states: bool,
    items: Shape,
    locals: &'a mut Vec<Local>,
    /// Each question, and the variable that has its answer.
    kept: Vec<(Node, Variable)>,
}

impl Totals<'_> {
    /// Gathers the questions, and says whether the log is used for nothing else.
    fn find(&self, node: &Node, asked: &mut Vec<Node>) -> bool {
        if self.join(node, None).is_some() {
            asked.push(node.clone());
            return true;
        }
        if let Some(entry) = entry(node, self.log) {
            return !self.analysis.writes(entry).contains(&self.log) && self.find(entry, asked);
        }
        let mut is_read = false;
        node.each_own_read(&mut |it| is_read |= it == self.log);
        !is_read && node.children().into_iter().all(|child| self.find(child, asked))
    }

    /// If `node` is a question that cannot fail. It may read `face`, as well as the log.
    fn join(&self, node: &Node, face: Option<Variable>) -> Option<Join> {
        let is_log = |it: &Node| as_read(it) == Some(self.log);
        let is_fixed = |it: &Node| {
            matches!(it.kind, NodeKind::Const(Datum::Int(_) | Datum::Text(_) | Datum::Bool(_)))
                || face.is_some()
                    && as_read(it) == face
                    && self.analysis.shape(it).is(Shape::SINGLE)
        };
        let is_test = |it: &Node| {
            let NodeKind::Binary(op, log, bound) = &it.kind else { return false };
            let are = |kind| self.analysis.shape(bound).is(kind) && self.items.is(kind);
            op.is_comparison()
                && is_log(log)
                && is_fixed(bound)
                && (are(Shape::NUMERIC) || are(Shape::TEXT))
        };
        match (&node.kind, as_primitive(node)) {
            (NodeKind::Binary(op @ (BinaryOp::In | BinaryOp::NotIn), sought, log), _) => {
                let logic = if *op == BinaryOp::In { LogicOp::Or } else { LogicOp::And };
                (is_log(log) && is_fixed(sought)).then_some(Join::Logic(logic))
            }
            (_, Some((Any, [test]))) => is_test(test).then_some(Join::Logic(LogicOp::Or)),
            (_, Some((Len, [log]))) => is_log(log).then_some(Join::Add),
            (_, Some((Sum, [log]))) => {
                (is_log(log) && self.items.is(Shape::COUNTABLE)).then_some(Join::Add)
            }
            (_, Some((Count, [test]))) => is_test(test).then_some(Join::Add),
            (_, Some((Count, [log, it]))) => (is_log(log) && is_fixed(it)).then_some(Join::Add),
            (
                _,
                Some((Map, [faces, Node { kind: NodeKind::Callback { params, body, .. }, .. }])),
            ) if matches!(faces.kind, NodeKind::Const(Datum::Array(_)))
                && face.is_none()
                && self.is_of_states =>
            {
                let each = self.join(body, Some((*params.first()?).into()))?;
                matches!(each, Join::Add).then_some(each)
            }
            _ => None,
        }
    }

    fn follow(&mut self, node: &mut Node) {
        let span = node.span;
        if let Some((_, total)) = self.kept.iter().find(|it| it.0.id == node.id) {
            node.kind = NodeKind::Read(*total);
            return;
        }
        let is_growth = entry(node, self.log).is_some();
        each_operand_mut(node, &mut |child| self.follow(child));
        if as_store(node).is_none_or(|it| it.0 != self.log) {
            return;
        }
        let NodeKind::Set { value, .. } = &mut node.kind else { return };
        let mut statements = Vec::new();
        let piece: Variable = match &mut value.kind {
            NodeKind::Builtin { args, .. } if is_growth => {
                let entry = hold(&mut args[1], self.locals, &mut statements);
                hold(&mut array(vec![read(entry, span)], span), self.locals, &mut statements).into()
            }
            _ => hold(value, self.locals, &mut statements).into(),
        };
        for (question, total) in &self.kept {
            let mut answer = question.clone();
            answer.rename(&|it| if it == self.log { piece } else { it });
            let so_far = read(*total, span);
            let value = match self.join(question, None).filter(|_| is_growth) {
                Some(Join::Add) => binary(BinaryOp::Add, so_far, answer),
                Some(Join::Logic(op)) => {
                    Node::new(NodeKind::Logic(op, Box::new(so_far), Box::new(answer)), span)
                }
                None => answer,
            };
            statements.push(Node::set(*total, value, span));
        }
        let store = Node::new(take(node).kind, span);
        node.kind = sequence(statements, store, span).kind;
    }
}
