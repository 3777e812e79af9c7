//! What running code may do to the globals, counting all the code that it can come to run.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::{Analysis, Site};
use crate::builtins::Builtin;
use crate::sorted::SortedSet;
use crate::tree::{Node, NodeId, NodeKind, Variable};
use crate::value::UnitId;
use crate::world::GlobalId;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects {
    pub reads: SortedSet<GlobalId>,
    pub writes: SortedSet<GlobalId>,
    pub draws: bool,
}

impl Effects {
    fn include(&mut self, other: &Self) {
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
        self.draws |= other.draws;
    }

    /// Leaves its units aside.
    fn include_site(&mut self, site: &Site) {
        site.builtins.iter().for_each(|builtin| self.include_builtin(builtin));
        self.reads.extend(&site.studied);
    }

    fn include_builtin(&mut self, builtin: &Builtin) {
        self.draws |= builtin.effect.draws();
        self.reads.extend(builtin.effect.state());
        self.writes.extend(builtin.effect.state().filter(|_| builtin.effect.keeps_state()));
    }
}

/// One unit in the call graph.
#[derive(Default)]
pub(super) struct Summary {
    own: Effects,
    callees: SortedSet<UnitId>,
    /// Those that some node runs with no other to choose from.
    sole_callees: SortedSet<UnitId>,
    /// Its effects with those of all that it can come to run, and which those are.
    closure: OnceCell<(Effects, SortedSet<UnitId>)>,
    is_plainly_recursive: OnceCell<bool>,
}

impl Summary {
    pub fn of(body: &Node, sites: &HashMap<NodeId, Site>) -> Self {
        let mut summary = Self::default();
        let Self { own, callees, sole_callees, .. } = &mut summary;
        body.walk(&mut |node| {
            node.each_own_read(&mut |variable| own.reads.extend(variable.as_global()));
            node.each_own_write(&mut |variable| own.writes.extend(variable.as_global()));
            match &node.kind {
                NodeKind::Dice(_) => own.draws = true,
                NodeKind::Builtin { builtin, .. } => own.include_builtin(builtin),
                _ => {}
            }
            if let Some(site) = sites.get(&node.id) {
                own.include_site(site);
                callees.extend(&site.units);
                sole_callees.extend(site.units.first().filter(|_| site.units.len() == 1));
            }
        });
        summary
    }
}

impl Analysis {
    /// The effects of the code that `node` may run, leaving its children aside.
    pub fn hidden(&self, node: &Node) -> Option<Effects> {
        let (site, mut effects) = (self.site(node)?, Effects::default());
        site.units.iter().for_each(|unit| effects.include(self.effects_of(*unit)));
        effects.include_site(site);
        Some(effects)
    }

    /// The variables that `node` may store to, by itself or through the code that it runs.
    pub fn writes(&self, node: &Node) -> SortedSet<Variable> {
        let mut writes = SortedSet::new();
        node.walk(&mut |node| {
            node.each_own_write(&mut |variable| _ = writes.insert(variable));
            writes
                .extend(self.hidden(node).into_iter().flat_map(|it| it.writes).map(Variable::from));
        });
        writes
    }

    /// Whether `node` itself draws, makes or runs other code, or calls a built-in that has an effect.
    pub fn acts(&self, node: &Node) -> bool {
        self.site(node).is_some()
            || node.deferred().is_some()
            || match &node.kind {
                NodeKind::Builtin { builtin, .. } => {
                    !builtin.effect.is_pure() && builtin.callback.is_none()
                }
                kind => matches!(kind, NodeKind::Dice(_)),
            }
    }

    /// Whether all that `node` can do is to give a value or fail.
    pub fn only_computes(&self, node: &Node) -> bool {
        !node.any(|it| self.acts(it) || matches!(it.kind, NodeKind::Set { .. }))
            && !crate::ir::build::jumps_out(node)
    }

    /// `unit` must be one that may run.
    pub fn effects_of(&self, unit: UnitId) -> &Effects {
        &self.closure(unit).0
    }

    pub fn may_recur(&self, unit: UnitId) -> bool {
        self.may_come_to(unit, unit)
    }

    pub fn may_come_to(&self, from: UnitId, to: UnitId) -> bool {
        self.closure(from).1.contains(&to)
    }

    /// Whether it comes back to itself through calls that can each reach only one unit. A function
    /// that takes functions may seem to recur in other ways, only because its callers are mixed up.
    pub fn is_plainly_recursive(&self, unit: UnitId) -> bool {
        let comes_back = || self.reachable(unit, |summary| &summary.sole_callees).contains(&unit);
        self.units.get(&unit).is_some_and(|it| *it.is_plainly_recursive.get_or_init(comes_back))
    }

    fn closure(&self, unit: UnitId) -> &(Effects, SortedSet<UnitId>) {
        let summary = &self.units[&unit];
        summary.closure.get_or_init(|| {
            let (mut effects, callees) =
                (summary.own.clone(), self.reachable(unit, |it| &it.callees));
            callees.iter().for_each(|callee| effects.include(&self.units[callee].own));
            (effects, callees)
        })
    }

    fn reachable(
        &self,
        from: UnitId,
        edges: fn(&Summary) -> &SortedSet<UnitId>,
    ) -> SortedSet<UnitId> {
        super::super::build::reachable(from, |unit| edges(&self.units[&unit]).iter().copied())
    }
}
