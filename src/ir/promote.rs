//! Making a local of each global that only the study's own body uses.
//!
//! A local is never unset or pinned, and no call can touch it, so later passes and back ends can
//! keep it where they like.

use super::build::{constant, new_local, sequence, take};
use super::passes::Context;
use super::{MOST_CONSTANT_ITEMS, Module};
use crate::sorted::{SortedMap, SortedSet};
use crate::tree::{Node, NodeKind, Role, Variable};
use crate::value::{Datum, Value};

pub(super) fn run(module: &mut Module, Context { source, analysis, .. }: Context) -> bool {
    let (mut stored, mut shared) = (SortedMap::new(), SortedSet::new());
    module.body.walk(&mut |node| {
        node.each_own_write(&mut |variable| _ = stored.entry(variable).or_insert(node.span));
        if let Some(hidden) = analysis.hidden(node) {
            shared.extend(hidden.reads.union(&hidden.writes).copied().map(Variable::from));
        }
        match &node.kind {
            NodeKind::IsSet(global) | NodeKind::Define { global, .. } => {
                shared.insert((*global).into());
            }
            NodeKind::Apply { variable, .. } => _ = shared.insert(*variable),
            NodeKind::Builtin { builtin, .. } => {
                shared.extend(builtin.effect.state().map(Variable::from))
            }
            _ => {}
        }
    });
    let (mut renamed, mut prologue) = (SortedMap::new(), Vec::new());
    for (variable, span) in stored.into_iter().filter(|(it, _)| !shared.contains(it)) {
        let start = source.start(variable);
        if variable.as_global().map_or(start.is_none(), |global| source.world.is_pinned(global)) {
            continue;
        }
        // A store to a definition fails while that is running.
        let is_copyable = |value: &&Value| {
            !matches!(value, Value::Quote(_) | Value::Function(_))
                && value.item_count() <= MOST_CONSTANT_ITEMS
        };
        let first = match start.filter(is_copyable) {
            Some(value) if module.is_input(variable) => Some(Datum::from(value)),
            None if module.is_input(variable) => continue,
            _ if variable.as_local().is_some() => continue,
            _ if matches!(start, Some(Value::Quote(_) | Value::Function(_))) => continue,
            _ => None,
        };
        let name = module.name_of(None, variable).to_owned();
        let local = new_local(&mut module.locals, &name, Role::Derived, span);
        prologue.extend(first.map(|it| Node::set(local.into(), constant(it, span), span)));
        renamed.insert(variable, Variable::Local(local));
    }
    if renamed.is_empty() {
        return false;
    }
    module.body.rename(&|variable| renamed.get(&variable).copied().unwrap_or(variable));
    let span = module.body.span;
    module.body = sequence(prologue, take(&mut module.body), span);
    true
}
