//! Sorting the different elements of an array for a loop whose rounds commute.
//!
//! `unique(pool)` lists the faces as they first came up, so a loop over it needs the order of the pool.
//! If each variable that outlasts a round is only added to, raised, lowered or set to one constant, the
//! loop gives the same for `sort(unique(pool))`, which is one pass over the faces.

use super::analysis::{Analysis, Shape};
use super::build::{as_primitive, bottom_up, call, jumps_out, take, touches};
use super::passes::Context;
use super::reductions::{Finder, Operation};
use super::{Liveness, Module};
use crate::builtins::Primitive::{Sort, Unique};
use crate::sorted::SortedMap;
use crate::tree::{Node, NodeKind, Variable};

pub(super) fn run(module: &mut Module, context: Context) -> bool {
    let (analysis, mut has_changed) = (context.analysis, false);
    let distinct = |node: &Node| matches!(as_primitive(node), Some((Unique, _))).then_some(());
    for owner in analysis.owners() {
        if !module.body_of(owner).any(|node| distinct(node).is_some()) {
            continue;
        }
        let stored = module.always_stored_as(context, owner, &distinct);
        let (body, locals) = module.frame_mut(owner);
        let (liveness, mut sorted) = (Liveness::of(body, locals.len()), Vec::new());
        body.walk(&mut |node| {
            let NodeKind::For { items, body, .. } = &node.kind else { return };
            let is_stored = matches!(items.kind, NodeKind::Read(it) if stored.contains_key(&it));
            let lasts = |it: &Variable| {
                it.as_local().is_none_or(|local| liveness.is_live_after(body.id, local))
            };
            if (is_stored || distinct(items).is_some())
                && [Shape::WHOLE, Shape::TEXT].iter().any(|it| analysis.is_array_of(items, *it))
                && commutes(body, analysis.writes(body).into_iter().filter(lasts), analysis)
            {
                sorted.push(node.id);
            }
        });
        bottom_up(body, &mut |node| {
            if let NodeKind::For { items, .. } = &mut node.kind
                && sorted.contains(&node.id)
            {
                (**items, has_changed) = (call(Sort, [take(items)]), true);
            }
        });
    }
    has_changed
}

fn commutes(body: &Node, totals: impl Iterator<Item = Variable>, analysis: &Analysis) -> bool {
    let totals = totals.map(|it| (it, None)).collect();
    !jumps_out(body)
        && !body.any(|it| analysis.acts(it))
        && Round { finder: Finder::new(analysis), totals }.statement(body)
}

struct Round<'a> {
    finder: Finder<'a>,
    /// The variables that outlast it, and the one thing that it does to each.
    totals: SortedMap<Variable, Option<Operation>>,
}

impl Round<'_> {
    fn touches_only(&self, node: &Node, own: Option<Variable>) -> bool {
        !touches(node, &|it| Some(it) != own && self.totals.contains_key(&it))
    }

    /// `node` is one whose value is not used.
    fn statement(&mut self, node: &Node) -> bool {
        if let Some(found) = self.finder.reduction(node)
            && self.touches_only(node, Some(found.total))
            && let Some(known) = self.totals.get_mut(&found.total)
        {
            return *known.get_or_insert(found.operation.clone()) == found.operation;
        }
        match &node.kind {
            NodeKind::Block(statements) => statements.iter().all(|it| self.statement(it)),
            NodeKind::If { arms, otherwise } => {
                arms.iter()
                    .all(|(test, then)| self.touches_only(test, None) && self.statement(then))
                    && self.statement(otherwise)
            }
            _ => self.touches_only(node, None),
        }
    }
}
