//! What code may do, counting everything that it can come to run.
//!
//! Code can run only what it writes out itself, or finds in a variable that it reads. Following both
//! from the variables as they stand gives a bound that holds however the code goes.

use crate::builtins::Builtin;
use crate::library;
use crate::sorted::SortedSet;
use crate::tree::{LocalId, Node, NodeKind, Program, Unit, Variable};
use crate::value::{CodeId, UnitId, Value};
use crate::world::{GlobalId, World};

#[derive(Clone, Debug, Default)]
pub struct Reach {
    pub reads: SortedSet<GlobalId>,
    pub writes: SortedSet<GlobalId>,
    /// The locals of the starting frame that it reads or captures.
    pub reads_locals: SortedSet<LocalId>,
    pub writes_locals: SortedSet<LocalId>,
    pub units: SortedSet<UnitId>,
    pub builtins: Vec<&'static Builtin>,
    pub draws: bool,
    /// Whether it may print, ask, touch a file, reseed or run a study.
    pub has_outside_effect: bool,
}

impl Reach {
    /// The reach of `node`, run in `world` with `frame` as its locals.
    pub fn of(node: &Node, program: &Program, world: &World, frame: &[Value]) -> Self {
        Self::among(node, &|unit| program.unit(unit), program, world, frame)
    }

    /// The same, where `unit_of` gives the units in place of those in `program`.
    pub(super) fn among<'a>(
        node: &Node,
        unit_of: &dyn Fn(UnitId) -> &'a Unit,
        program: &Program,
        world: &World,
        frame: &[Value],
    ) -> Self {
        let mut search = Search { program, world, reach: Self::default(), unvisited: Vec::new() };
        node.walk(&mut |node| search.node(node, true));
        for local in search.reach.reads_locals.clone() {
            frame.get(local.0 as usize).into_iter().for_each(|value| search.value(value));
        }
        while let Some(unit) = search.unvisited.pop() {
            unit_of(unit).body.walk(&mut |node| search.node(node, false));
        }
        // A study inside a lowered one runs the units as they were written.
        if search.reach.builtins.iter().any(|builtin| builtin.is_study()) {
            let written = program.written.as_deref().unwrap_or(program);
            search.unvisited.extend(&search.reach.units);
            while let Some(unit) = search.unvisited.pop() {
                for body in [&written.unit(unit).body, &unit_of(unit).body] {
                    body.walk(&mut |node| search.node(node, false));
                }
            }
        }
        search.reach
    }
}

struct Search<'a> {
    program: &'a Program,
    world: &'a World,
    reach: Reach,
    unvisited: Vec<UnitId>,
}

impl Search<'_> {
    fn node(&mut self, node: &Node, in_starting_frame: bool) {
        match &node.kind {
            NodeKind::Const(datum) if datum.has_code() => self.value(&datum.into()),
            NodeKind::Dice(_) => self.reach.draws = true,
            NodeKind::Read(variable) => self.read(*variable, in_starting_frame),
            NodeKind::IsSet(global) => self.read_global(*global),
            NodeKind::Builtin { builtin, .. } => self.builtin(builtin),
            NodeKind::Apply { variable, builtin, .. } => {
                self.read(*variable, in_starting_frame);
                builtin.iter().for_each(|builtin| self.builtin(builtin));
            }
            NodeKind::Define { global, .. } => self.write(Variable::Global(*global), false),
            NodeKind::For { variable, .. } => {
                self.write(Variable::Local(*variable), in_starting_frame);
            }
            NodeKind::Set { target, .. } => target.each_place(&mut |place| {
                self.write(place.variable, in_starting_frame);
                if !place.path.is_empty() {
                    self.read(place.variable, in_starting_frame);
                }
            }),
            _ => {}
        }
        if let Some(code) = node.deferred() {
            code.captures.iter().for_each(|id| self.read(Variable::Local(*id), in_starting_frame));
            self.unit(code.unit);
        }
    }

    fn read(&mut self, variable: Variable, in_starting_frame: bool) {
        match variable {
            Variable::Global(global) => self.read_global(global),
            Variable::Local(local) => {
                self.reach.reads_locals.extend(in_starting_frame.then_some(local))
            }
        }
    }

    fn write(&mut self, variable: Variable, in_starting_frame: bool) {
        match variable {
            Variable::Global(global) => self.reach.writes.extend([global]),
            Variable::Local(local) => {
                self.reach.writes_locals.extend(in_starting_frame.then_some(local))
            }
        }
    }

    fn read_global(&mut self, global: GlobalId) {
        if !self.reach.reads.insert(global) {
            return;
        }
        match self.world.get(global) {
            Some(value) => self.value(value),
            None => self.program.fallback(global, self.world).iter().for_each(|b| self.builtin(b)),
        }
    }

    fn value(&mut self, value: &Value) {
        value.visit_code(&mut |closure| match closure.code {
            CodeId::Unit(unit) => self.unit(unit),
            CodeId::Builtin(id) => self.builtin(library::by_id(id)),
        });
    }

    fn unit(&mut self, unit: UnitId) {
        if self.reach.units.insert(unit) {
            self.unvisited.push(unit);
            self.program.unit(unit).shorter.iter().for_each(|shorter| self.unit(*shorter));
        }
    }

    fn builtin(&mut self, builtin: &'static Builtin) {
        if self.reach.builtins.iter().any(|seen| std::ptr::eq(*seen, builtin)) {
            return;
        }
        self.reach.builtins.push(builtin);
        self.reach.draws |= builtin.effect.draws();
        self.reach.has_outside_effect |= builtin.effect.reaches_outside();
        if let Some(state) = builtin.effect.state() {
            self.reach.writes.extend(builtin.effect.keeps_state().then_some(state));
            self.read_global(state);
        }
    }
}
