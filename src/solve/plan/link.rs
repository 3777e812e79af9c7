//! Gathering the code that a study can reach into one frame, and settling what its names mean.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::effects::Effects;
use super::histories::split_histories;
use super::remainders::split_remainders;
use crate::diagnostic::Diagnostic;
use crate::eval::Machine;
use crate::ir::{Module, Reach};
use crate::tree::{Local, LocalId, Node, NodeKind, Variable};
use crate::value::{CodeId, UnitId, Value};
use crate::world::GlobalId;

pub struct Linked {
    pub main: Node,
    /// Every unit that was not inlined.
    pub routines: BTreeMap<UnitId, Routine>,
    pub locals: Vec<Local>,
    pub pinned: BTreeSet<Variable>,
    /// For each definition that the study itself makes, the error for using it too early.
    pub undefined: BTreeMap<GlobalId, Diagnostic>,
    pub effects: Effects,
    pub asked: super::Asked,
    /// Whether the game pauses at an open decision, which is otherwise an error.
    pub is_open: bool,
}

/// A unit whose locals have been given slots in the study's frame.
pub struct Routine {
    pub name: Arc<str>,
    pub params: Vec<Variable>,
    pub captures: Vec<Variable>,
    pub body: Node,
}

pub fn link(module: &Module, m: &Machine) -> Linked {
    let (mut main, mut locals) = (module.body.clone(), module.locals.clone());
    let (program, world) = (&*m.shared.program, &m.world);
    let reach = Reach::of(&main, program, world, m.frame());
    let mut routines = BTreeMap::new();
    for id in &reach.units {
        let (unit, first) = (program.unit(*id), locals.len() as u32);
        locals.extend_from_slice(&unit.locals);
        let slot = |local: LocalId| Variable::Local(LocalId(first + local.0));
        let params = (0..unit.param_count as u32).map(LocalId).map(slot).collect();
        let captures = unit.captures.iter().copied().map(slot).collect();
        let mut body = unit.body.clone();
        body.shift_locals(first);
        routines.insert(*id, Routine { name: unit.name.clone(), params, captures, body });
    }
    for body in routines.values_mut().map(|routine| &mut routine.body).chain([&mut main]) {
        find_builtins(body, m, &reach);
    }
    let mut in_routines = BTreeSet::new();
    for routine in routines.values() {
        routine.body.each_write(&mut |variable| _ = in_routines.insert(variable));
    }
    let start = |variable| match variable {
        Variable::Global(global) if world.is_pinned(global) || in_routines.contains(&variable) => {
            None
        }
        Variable::Global(global) => Some(world.get(global).cloned().unwrap_or_default()),
        Variable::Local(local) => {
            Some(m.frame().get(local.0 as usize).cloned().unwrap_or_default())
        }
    };
    if !main.any(super::shapes::is_study) {
        split_histories(&mut main, &mut locals, start);
        split_remainders(&mut main, &mut locals, start);
    }
    let definitions = fixed_definitions(&main, &routines, m, &reach);
    let undefined = (definitions.keys().filter(|global| world.get(**global).is_none()))
        .map(|global| (*global, m.unset_error(*global, main.span)))
        .collect();
    let pinned = reach.writes.iter().filter(|global| world.is_pinned(**global));
    Linked {
        effects: Effects::new(&main, &routines, definitions, m, &reach),
        pinned: pinned.copied().map(Variable::Global).collect(),
        main,
        routines,
        locals,
        undefined,
        asked: super::Asked::Distribution,
        is_open: false,
    }
}

/// Turns each applied name that must reach a built-in into a call of it.
fn find_builtins(node: &mut Node, m: &Machine, reach: &Reach) {
    node.each_child_mut(&mut |child| find_builtins(child, m, reach));
    if let NodeKind::Apply { variable: Variable::Global(global), builtin, args } = &mut node.kind
        && !reach.writes.contains(global)
    {
        let program = &m.shared.program;
        let named = builtin.or_else(|| program.fallback(*global, &m.world));
        if let Some(builtin) = program.applied(m.world.get(*global), named, args.len()) {
            node.kind = NodeKind::Builtin { builtin, args: std::mem::take(args) };
        }
    }
}

/// The globals that hold one unit, with no captures, whenever they hold anything.
fn fixed_definitions(
    main: &Node,
    routines: &BTreeMap<UnitId, Routine>,
    m: &Machine,
    reach: &Reach,
) -> BTreeMap<GlobalId, UnitId> {
    let mut held: BTreeMap<GlobalId, Option<UnitId>> = BTreeMap::new();
    let mut may_hold = |global, unit: Option<UnitId>| {
        held.entry(global).and_modify(|old| *old = unit.filter(|_| *old == unit)).or_insert(unit);
    };
    let takes_arguments = |unit: &UnitId| !routines[unit].params.is_empty();
    for global in &reach.reads {
        let unit_of = |code| if let CodeId::Unit(unit) = code { Some(unit) } else { None };
        match m.world.get(*global) {
            Some(Value::Quote(quote)) if quote.captures().is_empty() => {
                may_hold(*global, unit_of(quote.code));
            }
            Some(Value::Function(function)) if function.captures().is_empty() => {
                may_hold(*global, unit_of(function.code).filter(takes_arguments));
            }
            None if m.shared.program.fallback(*global, &m.world).is_none() => {}
            _ => may_hold(*global, None),
        }
    }
    for body in routines.values().map(|routine| &routine.body).chain([main]) {
        body.walk(&mut |node| match &node.kind {
            NodeKind::Define { global, code } => {
                may_hold(*global, code.captures.is_empty().then_some(code.unit));
            }
            NodeKind::Set { target, .. } => target.each_place(&mut |place| {
                if let Variable::Global(global) = place.variable {
                    may_hold(global, None);
                }
            }),
            _ => {}
        });
    }
    held.into_iter().filter_map(|(global, unit)| Some((global, unit?))).collect()
}
