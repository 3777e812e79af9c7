//! Coalescing: two locals of which one is copied to the other become one, unless they interfere.
//!
//! They interfere if one is stored to while the other is live, other than by that copy. What is left
//! of `g set play(g)` after inlining then changes `g` where it lies.

use super::analysis::Analysis;
use super::build::{as_read, as_store, bottom_up, take};
use super::passes::Context;
use super::{Liveness, Module, Owner};
use crate::sorted::{CompactSort, SortedMap, SortedSet};
use crate::tree::{LocalId, Node, NodeKind, Role, Variable};

pub(super) fn run(module: &mut Module, context: Context) -> bool {
    let (analysis, mut has_changed) = (context.analysis, false);
    for owner in analysis.owners() {
        let merged = merge(module, context, owner);
        if merged.is_empty() {
            continue;
        }
        let (body, locals) = module.frame_mut(owner);
        merged.values().for_each(|kept| locals[kept.0 as usize].role = Role::Derived);
        body.rename(&|it| {
            it.as_local().and_then(|local| merged.get(&local)).map_or(it, |kept| (*kept).into())
        });
        bottom_up(body, &mut |node| {
            if as_copy(node, analysis).is_some_and(|(to, from)| to == from)
                && let NodeKind::Set { value, .. } = &mut node.kind
            {
                *node = take(value);
            }
        });
        has_changed = true;
    }
    has_changed
}

fn as_copy(node: &Node, analysis: &Analysis) -> Option<(LocalId, LocalId)> {
    let (to, value) = as_store(node).filter(|(_, value)| analysis.site(value).is_none())?;
    to.as_local().zip(as_read(value)?.as_local())
}

/// The locals that go, each with the one that takes its place.
fn merge(
    module: &Module,
    Context { source, analysis, .. }: Context,
    owner: Owner,
) -> SortedMap<LocalId, LocalId> {
    let (body, locals) = (module.body_of(owner), module.locals_of(owner));
    let plain = module.plain_locals(source, owner);
    let params = owner.map_or(0, |unit| module.unit(unit).param_count) as u32;
    let mut copies = Vec::new();
    body.walk(&mut |node| copies.extend(as_copy(node, analysis)));
    copies.retain(|(to, from)| plain.contains(to) && plain.contains(from));
    if copies.is_empty() {
        return SortedMap::new();
    }

    let liveness = Liveness::of(body, locals.len());
    let mut rivals: SortedMap<LocalId, SortedSet<LocalId>> = copies
        .iter()
        .flat_map(|(to, from)| [*to, *from])
        .map(|it| (it, SortedSet::new()))
        .collect();
    let mut clash = |a: LocalId, b: LocalId| {
        if a != b && rivals.contains_key(&a) && rivals.contains_key(&b) {
            rivals.entry(a).or_default().insert(b);
            rivals.entry(b).or_default().insert(a);
        }
    };
    (0..params).for_each(|a| (0..a).for_each(|b| clash(LocalId(a), LocalId(b))));
    body.walk(&mut |node| {
        let source = as_copy(node, analysis).map(|(_, from)| from);
        node.each_own_write(&mut |written| {
            let Variable::Local(written) = written else { return };
            liveness
                .live_after(node.id)
                .filter(|it| Some(*it) != source)
                .for_each(|it| clash(written, it));
        });
    });

    // A parameter keeps its slot. Otherwise the name that the script gave is kept.
    let rank = |local: LocalId| {
        let role = locals[local.0 as usize].role;
        (local.0 >= params, role == Role::Temporary, role == Role::Parameter, local)
    };
    let mut merged: SortedMap<LocalId, LocalId> = SortedMap::new();
    let leader = |merged: &SortedMap<_, _>, local| {
        std::iter::successors(Some(local), |it| merged.get(it).copied()).last().unwrap_or(local)
    };
    for (to, from) in copies {
        let mut pair = [leader(&merged, to), leader(&merged, from)];
        pair.sort_compact_by_key(|local| rank(*local));
        let [kept, gone] = pair;
        if kept != gone && rivals[&gone].iter().all(|rival| leader(&merged, *rival) != kept) {
            let inherited = std::mem::take(rivals.entry(gone).or_default());
            rivals.entry(kept).or_default().extend(inherited);
            merged.insert(gone, kept);
        }
    }
    merged.keys().map(|gone| (*gone, leader(&merged, *gone))).collect()
}
