//! Stores to a parameter or a loop variable that nothing reads. Each holds a copy, so the array or
//! the argument that the author meant to change stays as it was.

use super::Findings;
use super::discarded::each_result;
use super::survey::{Frame, Survey};
use crate::diagnostic::{Diagnostic, Span};
use crate::sorted::SortedSet;
use crate::syntax::is_name;
use crate::tree::{Local, LocalId, Node, NodeKind, Role, Target, UnitKind, Variable};

pub fn check(frame: &Frame, survey: &Survey, found: &mut Findings) {
    let mut stored = SortedSet::new();
    let mut loops = Vec::new();
    frame.body.walk(&mut |node| match &node.kind {
        NodeKind::For { variable, items, body } => loops.push((*variable, Some(&**items), &**body)),
        NodeKind::Set { target, .. } => target.each_place(&mut |place| {
            if let Variable::Local(id) = place.variable {
                stored.insert(id);
            }
        }),
        _ => {}
    });
    let local = |id: LocalId| &frame.locals[id.0 as usize];
    let parameters = stored.iter().filter(|id| local(**id).role == Role::Parameter);
    let scopes = parameters.map(|id| (*id, None, frame.body)).chain(loops);
    for (id, items, scope) in scopes.filter(|(id, ..)| stored.contains(id)) {
        let mut search = Search { id, survey, lost: None };
        search.is_read_from(scope);
        // The store of a default lies where its parameter does.
        let is_slip = |store: &Span| *store != local(id).span && !is_lambdas_result(frame, *store);
        if let Some(store) = search.lost.filter(is_slip) {
            found.warn(|| warning(local(id), items, survey).at(store));
        }
    }
}

/// In `(total, x) -> total += x` the stored value is the result, so it is not lost.
fn is_lambdas_result(frame: &Frame, store: Span) -> bool {
    let mut is_result = false;
    each_result(frame.body, &mut |result| {
        is_result |= result.span == store
            && matches!(&result.kind, NodeKind::Set { target: Target::Place(place), .. } if place.path.is_empty());
    });
    is_result && frame.unit.is_some_and(|unit| unit.kind == UnitKind::Lambda)
}

fn warning(local: &Local, items: Option<&Node>, survey: &Survey) -> Diagnostic {
    let name = &local.name;
    let (copy, hint) = match items {
        Some(items) => {
            let items = Some(survey.quoted(items.span)).filter(|items| is_name(items));
            let items = items.as_deref().unwrap_or("a");
            (
                "a copy of each element",
                format!(
                    "store by position: `for i, {name} in {items} {{ …; {items}[i] set {name} }}`"
                ),
            )
        }
        None => (
            "a copy of the argument",
            format!("end the function with `{name}`, and store its result: `x set f(x)`"),
        ),
    };
    Diagnostic::warning(format!("this changes only `{name}`, which is never read again"))
        .label(local.span, format!("this is {copy}"))
        .hint(hint)
}

/// Walks backwards from the end of a variable's scope, along every path, until it meets a read.
struct Search<'a> {
    id: LocalId,
    survey: &'a Survey<'a>,
    /// The earliest store that it passed.
    lost: Option<Span>,
}

impl Search<'_> {
    /// Whether `node` may read the variable, given that nothing after it does.
    fn is_read_from(&mut self, node: &Node) -> bool {
        if !self.survey.can_afford_step() {
            return true;
        }
        match &node.kind {
            NodeKind::If { arms, otherwise } => {
                arms.iter().rev().fold(self.is_read_from(otherwise), |later, (test, value)| {
                    self.is_read_from(value) || later || self.is_read_from(test)
                })
            }
            NodeKind::While { .. } | NodeKind::For { .. } | NodeKind::Repeat { .. } => {
                // A read anywhere in a loop may follow every store in it.
                let outside = self.lost;
                let is_read = self.is_read_within(node);
                if is_read {
                    self.lost = outside;
                }
                is_read
            }
            NodeKind::Set { target, .. } => {
                target.each_place(&mut |place| {
                    if place.variable == Variable::Local(self.id) {
                        self.lost = Some(node.span);
                    }
                });
                self.is_read_within(node)
            }
            NodeKind::Read(variable) | NodeKind::Apply { variable, .. }
                if *variable == Variable::Local(self.id) =>
            {
                true
            }
            _ => {
                node.deferred().is_some_and(|code| code.captures.contains(&self.id))
                    || self.is_read_within(node)
            }
        }
    }

    fn is_read_within(&mut self, node: &Node) -> bool {
        node.children().into_iter().rev().any(|child| self.is_read_from(child))
    }
}
