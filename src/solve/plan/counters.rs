//! Finding counters: variables that some code adds to and never otherwise looks at.
//!
//! Such code does the same whatever the counter holds. So it is solved with the counter at 0, and
//! the change is added afterwards.

use super::effects::{Effects, Footprint, reads_here};
use super::intrinsics::unguarded;
use super::shapes::{self, as_read};
use crate::sorted::SortedSet;
use crate::syntax::ast::BinaryOp;
use crate::tree::{Node, NodeKind, Place, Step, Target, Variable};

#[derive(Default)]
pub struct Additions {
    added_to: SortedSet<Variable>,
    /// The variables that have a part added to.
    added_within: SortedSet<Variable>,
    /// The variables that are read or written in any other way.
    used: SortedSet<Variable>,
}

impl Additions {
    /// For a statement, whose value is thrown away.
    pub fn of(statement: &Node, effects: &Effects) -> Self {
        let mut additions = Self::default();
        additions.visit(statement, false, effects);
        additions
    }

    pub fn none_of(footprint: &Footprint) -> Self {
        Self { used: &footprint.reads | &footprint.writes, ..Self::default() }
    }

    pub fn include(&mut self, other: Self) {
        self.added_to.extend(other.added_to);
        self.added_within.extend(other.added_within);
        self.used.extend(other.used);
    }

    pub fn only_adds_to(&self, variable: Variable) -> bool {
        self.added_to.contains(&variable)
            && !self.only_adds_within(variable)
            && !self.used.contains(&variable)
    }

    pub fn only_adds_within(&self, variable: Variable) -> bool {
        self.added_within.contains(&variable) && !self.used.contains(&variable)
    }

    fn visit(&mut self, node: &Node, is_value_used: bool, effects: &Effects) {
        if shapes::is_study(node) {
            return self.include(Self::none_of(&effects.of(node)));
        }
        if let NodeKind::Set { target: Target::Place(place), value } = &node.kind
            && !is_value_used
            && let Some(mut terms) = other_terms(value, place)
            && !effects.coded.contains(&place.variable)
        {
            terms.extend(
                place.path.iter().filter_map(|step| {
                    if let Step::Index(index) = step { Some(index) } else { None }
                }),
            );
            let is_apart = |term: &&Node| {
                let footprint = effects.of(term);
                !footprint.touches(place.variable)
                    && (place.path.is_empty() || footprint.writes.is_empty())
            };
            if terms.iter().all(is_apart) {
                let added =
                    if place.path.is_empty() { &mut self.added_to } else { &mut self.added_within };
                added.insert(place.variable);
                return terms.into_iter().for_each(|term| self.visit(term, true, effects));
            }
        }
        self.used.extend(reads_here(node));
        effects.hidden(node).into_iter().for_each(|hidden| self.include(Self::none_of(hidden)));
        match &node.kind {
            NodeKind::Set { target, .. } => {
                target.each_place(&mut |place| _ = self.used.insert(place.variable))
            }
            NodeKind::Define { global, .. } => _ = self.used.insert((*global).into()),
            NodeKind::For { variable, .. } => _ = self.used.insert((*variable).into()),
            _ => {}
        }
        let children = node.children();
        for (at, child) in children.iter().enumerate() {
            let is_last = at + 1 == children.len();
            let is_used = match node.kind {
                NodeKind::Block(_) => is_last && is_value_used,
                NodeKind::If { .. } => at % 2 == 0 && !is_last || is_value_used,
                NodeKind::While { .. } | NodeKind::For { .. } => !is_last,
                NodeKind::Inlined { .. } => is_value_used,
                _ => true,
            };
            self.visit(child, is_used, effects);
        }
    }
}

/// The other terms of `sum`, if it is `counter` plus or minus them.
fn other_terms<'a>(sum: &'a Node, counter: &Place) -> Option<Vec<&'a Node>> {
    let with = |terms: Option<Vec<_>>, other| terms.map(|terms| [terms, vec![other]].concat());
    match &sum.kind {
        NodeKind::Binary(BinaryOp::Subtract, left, right) => {
            with(other_terms(left, counter), &**right)
        }
        NodeKind::Binary(BinaryOp::Add, left, right) => with(other_terms(left, counter), &**right)
            .or_else(|| with(other_terms(right, counter), &**left)),
        _ => is_place(sum, counter.variable, &counter.path).then(Vec::new),
    }
}

fn is_place(node: &Node, variable: Variable, path: &[Step]) -> bool {
    let is_same = |a: &Node, b: &Node| match (&a.kind, &b.kind) {
        (NodeKind::Const(a), NodeKind::Const(b)) => a == b,
        _ => as_read(a).is_some() && as_read(a) == as_read(b),
    };
    match (&node.kind, path) {
        (NodeKind::Index { base, index }, [outer @ .., Step::Index(own)]) => {
            is_same(unguarded(index), unguarded(own)) && is_place(base, variable, outer)
        }
        (NodeKind::Field { base, name }, [outer @ .., Step::Field(own)]) => {
            name == own && is_place(base, variable, outer)
        }
        _ => path.is_empty() && as_read(node) == Some(variable),
    }
}
