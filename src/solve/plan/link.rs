//! Gathering the code of a module into one frame.

use std::sync::Arc;

use super::effects::Effects;
use crate::eval::Machine;
use crate::ir::Module;
use crate::sorted::{SortedMap, SortedSet};
use crate::tree::{Local, LocalId, Node, Variable};
use crate::value::UnitId;

pub struct Linked {
    pub main: Node,
    /// Every unit that was not inlined.
    pub routines: SortedMap<UnitId, Routine>,
    pub locals: Vec<Local>,
    pub pinned: SortedSet<Variable>,
    pub effects: Effects,
    pub asked: super::Asked,
    /// Whether the game pauses at an open decision, which is otherwise an error.
    pub is_open: bool,
}

/// A unit whose locals have been given slots in the study's frame.
pub struct Routine {
    pub name: Arc<str>,
    pub params: Vec<Variable>,
    pub body: Node,
}

pub fn link(module: &Module, m: &Machine) -> Linked {
    let analysis = module.analyse(&m.world, m.frame());
    let (mut routines, mut locals, mut pinned) = (SortedMap::new(), Vec::new(), SortedSet::new());
    for owner in analysis.owners() {
        let first = locals.len() as u32;
        locals.extend_from_slice(module.locals_of(owner));
        module.body_of(owner).each_write(&mut |variable| {
            pinned.extend(
                variable.as_global().filter(|it| m.world.is_pinned(*it)).map(Variable::from),
            );
        });
        let Some((id, unit)) = owner.map(|id| (id, module.unit(id))) else { continue };
        let params = (first..).take(unit.param_count).map(|slot| LocalId(slot).into()).collect();
        let mut body = unit.body.clone();
        body.shift_locals(first);
        routines.insert(id, Routine { name: unit.name.clone(), params, body });
    }
    let effects = Effects::new(module, &analysis);
    let asked = super::Asked::Distribution;
    Linked { main: module.body.clone(), routines, locals, pinned, effects, asked, is_open: false }
}
