//! The checks on pinning a global, by `--pin` or by `sweep`.

use super::{Reach, Source};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::tree::{Node, NodeKind, Program, Store};
use crate::value::Value;
use crate::world::{GlobalId, World};

/// The global called `name`, if it may be pinned for the whole program.
pub fn check_in_program(name: &str, program: &Program) -> Result<GlobalId> {
    let mentioned = (0..program.global_count() as u32).map(GlobalId);
    check(name, mentioned, program.stores.iter(), program)
}

/// The global called `name`, if it may be pinned while `body` runs.
pub fn check_in_reach(
    name: &str,
    body: &Node,
    reach: &Reach,
    program: &Program,
) -> Result<GlobalId> {
    let units = reach.units.iter().map(|unit| program.unit(*unit).body.span);
    let code: Vec<Span> = units.chain([body.span]).collect();
    let stores = program.stores.iter().filter(|store| {
        reach.writes.contains(&store.global) && code.iter().any(|code| code.contains(store.span))
    });
    check(name, reach.reads.union(&reach.writes).copied(), stores, program)
}

fn check<'a>(
    name: &str,
    mentioned: impl Iterator<Item = GlobalId> + Clone,
    mut stores: impl Iterator<Item = &'a Store>,
    program: &Program,
) -> Result<GlobalId> {
    let Some(global) = mentioned.clone().find(|id| program.global_name(*id) == name) else {
        return Err(Diagnostic::error(format!(
            "cannot pin `{name}`, which the code never mentions"
        ))
        .suggest(name, mentioned.map(|id| program.global_name(id)))
        .hint("only a global can be pinned, and case matters"));
    };
    match stores.find(|store| store.global == global && store.from.contains(&global)) {
        None => Ok(global),
        Some(store) => Err(Diagnostic::error(format!("cannot pin `{name}`, which the code updates from itself"))
            .at(store.span)
            .hint(format!("a pin would stop it changing; start it from another name, as in `{name} set start`, and pin that"))),
    }
}

/// Warnings for the globals that `body` reads before setting, and that were set from a `pinned` one.
pub fn stale_reads(source: Source, pinned: &[GlobalId]) -> Vec<Diagnostic> {
    let Source { body, program, world, .. } = source;
    let derived = derived_from(pinned, body, program, world);
    if derived.is_empty() {
        return Vec::new();
    }
    let read_first = super::specialise::starting_reads(source);
    let warning = |(store, pin): (&Store, GlobalId)| {
        let (name, pin) = (program.global_name(store.global), program.global_name(pin));
        Diagnostic::warning(format!(
            "`{name}` was set from `{pin}` before the sweep, and will not follow it"
        ))
        .at(store.span)
        .hint(format!("write `{name} gets …`, or set it inside the sweep"))
    };
    derived
        .into_iter()
        .filter(|(store, _)| read_first.contains(&store.global))
        .map(warning)
        .collect()
}

/// The stores before `body` whose value comes from a pin, however indirectly, each with that pin.
fn derived_from<'a>(
    pinned: &[GlobalId],
    body: &Node,
    program: &'a Program,
    world: &World,
) -> Vec<(&'a Store, GlobalId)> {
    let mut origins: foldhash::HashMap<GlobalId, GlobalId> =
        pinned.iter().map(|id| (*id, *id)).collect();
    let reads_of = |global: GlobalId| {
        let mention = Node::new(NodeKind::Read(global.into()), body.span);
        Reach::of(&mention, program, world, &[]).reads
    };
    let is_later = |store: &Store| store.span.source == body.span.source && store.span >= body.span;
    let mut derived = Vec::new();
    loop {
        let known = derived.len();
        // A log or a running total cannot become a definition, so a warning would not help.
        let is_candidate = |store: &&Store| !store.from.contains(&store.global) && !is_later(store);
        for store in program.stores.iter().filter(is_candidate) {
            if origins.contains_key(&store.global)
                || !world.get(store.global).is_some_and(Value::is_data)
            {
                continue;
            }
            let mut sources = store.from.iter().flat_map(|global| reads_of(*global));
            if let Some(pin) = sources.find_map(|source| origins.get(&source).copied()) {
                origins.insert(store.global, pin);
                derived.push((store, pin));
            }
        }
        if derived.len() == known {
            return derived;
        }
    }
}
