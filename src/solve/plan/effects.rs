//! What a node may do, counting the code that it runs without writing it out.
//!
//! A call of a fixed definition does what that definition does. Any other hidden code, such as a
//! quote held in a dictionary, may do whatever some unit that the study can reach does.

use std::collections::{BTreeMap, BTreeSet};

use super::link::Routine;
use super::shapes::{self, named};
use crate::builtins::Effect;
use crate::builtins::Primitive;
use crate::eval::Machine;
use crate::ir::Reach;
use crate::tree::{LocalId, Node, NodeKind, Variable};
use crate::value::{CodeId, UnitId, Value};
use crate::world::GlobalId;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Footprint {
    pub reads: BTreeSet<Variable>,
    pub writes: BTreeSet<Variable>,
    pub draws: bool,
}

impl Footprint {
    pub fn include(&mut self, other: &Self) {
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
        self.draws |= other.draws;
    }

    pub fn touches(&self, variable: Variable) -> bool {
        self.reads.contains(&variable) || self.writes.contains(&variable)
    }

    fn of_globals(mut self) -> Self {
        self.reads.retain(|variable| variable.as_local().is_none());
        self.writes.retain(|variable| variable.as_local().is_none());
        self
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Effects {
    definitions: BTreeMap<GlobalId, UnitId>,
    units: BTreeMap<UnitId, UnitEffects>,
    anything: Footprint,
    /// Whether a quote can turn up anywhere but in a fixed definition.
    has_loose_quotes: bool,
    /// Unset globals whose bare name runs a built-in.
    commands: BTreeSet<Variable>,
    /// The variables that may hold a quote or a function, at any depth.
    pub coded: BTreeSet<Variable>,
}

#[derive(Clone, Default, PartialEq)]
struct UnitEffects {
    param_count: usize,
    footprint: Footprint,
    gives_code: bool,
}

impl Effects {
    pub fn new(
        main: &Node,
        routines: &BTreeMap<UnitId, Routine>,
        definitions: BTreeMap<GlobalId, UnitId>,
        m: &Machine,
        reach: &Reach,
    ) -> Self {
        let mut effects = Self { definitions, ..Self::default() };
        effects.note_start(m, reach);
        for (id, routine) in routines {
            let param_count = routine.params.len();
            effects.units.insert(*id, UnitEffects { param_count, ..UnitEffects::default() });
        }
        loop {
            let before = effects.clone();
            main.walk(&mut |node| effects.note(node, routines));
            for (id, routine) in routines {
                routine.body.walk(&mut |node| effects.note(node, routines));
                effects.note_routine(*id, routine);
            }
            if effects == before {
                return effects;
            }
        }
    }

    fn note_start(&mut self, m: &Machine, reach: &Reach) {
        self.anything.draws = reach.draws;
        for state in [GlobalId::MODULE_STATE, GlobalId::STRATEGIES] {
            if reach.writes.contains(&state) {
                self.anything.reads.insert(state.into());
                self.anything.writes.insert(state.into());
            }
        }
        for global in &reach.reads {
            match (m.world.get(*global), m.shared.program.fallback(*global, &m.world)) {
                (Some(_), _) if self.definitions.contains_key(global) => {}
                (Some(value), _) => self.note_value((*global).into(), value),
                (None, Some(builtin)) if builtin.runs_bare() => {
                    self.commands.insert((*global).into());
                }
                (None, Some(_)) => _ = self.coded.insert((*global).into()),
                (None, None) => {}
            }
        }
        for (local, value) in (0..).map(LocalId).zip(m.frame()) {
            if reach.reads_locals.contains(&local) {
                self.note_value(local.into(), value);
            }
        }
    }

    fn note_value(&mut self, variable: Variable, value: &Value) {
        if !value.is_data() {
            self.coded.insert(variable);
            self.has_loose_quotes |= holds_quote(value);
        }
    }

    fn note(&mut self, node: &Node, routines: &BTreeMap<UnitId, Routine>) {
        match &node.kind {
            NodeKind::Const(datum) if datum.has_code() => {
                self.has_loose_quotes |= holds_quote(&datum.into());
            }
            NodeKind::Quote(_) => self.has_loose_quotes = true,
            NodeKind::Define { global, code } if !self.definitions.contains_key(global) => {
                self.coded.insert((*global).into());
                self.has_loose_quotes |= routines[&code.unit].params.is_empty();
            }
            NodeKind::Set { target, value } if self.gives_code(value) => {
                target.each_place(&mut |place| _ = self.coded.insert(place.variable));
            }
            NodeKind::For { variable, items, .. } if self.gives_code(items) => {
                self.coded.insert((*variable).into());
            }
            NodeKind::Builtin { args, .. } if args.iter().any(|arg| self.gives_code(arg)) => {
                for arg in args {
                    if let NodeKind::Callback { params, .. } = &arg.kind {
                        self.coded.extend(params.iter().copied().map(Variable::Local));
                    }
                }
            }
            _ => {}
        }
        if let Some(code) = node.deferred() {
            for (outside, inside) in code.captures.iter().zip(&routines[&code.unit].captures) {
                let is_coded = self.coded.contains(&Variable::Local(*outside));
                self.coded.extend(is_coded.then_some(inside));
            }
        }
        if let Some((unit, args)) = self.callee(node) {
            for (param, arg) in routines[&unit].params.iter().zip(args) {
                self.coded.extend(self.gives_code(arg).then_some(param));
            }
        }
    }

    fn note_routine(&mut self, id: UnitId, routine: &Routine) {
        let mut footprint = self.of(&routine.body).of_globals();

        let gives_code = shapes::any_returned(&routine.body, &|node| self.gives_code(node));
        if gives_code && self.has_loose_quotes {
            footprint.include(&self.anything);
        }
        self.anything.include(&footprint);
        self.units
            .insert(id, UnitEffects { param_count: routine.params.len(), footprint, gives_code });
    }

    /// The unit and the arguments, if `node` runs a fixed definition that gives data.
    pub fn callee<'a>(&self, node: &'a Node) -> Option<(UnitId, &'a [Node])> {
        let defined = |variable: &Variable| match variable {
            Variable::Global(global) => self.definitions.get(global).copied(),
            Variable::Local(_) => None,
        };
        let (id, args) = match &node.kind {
            NodeKind::Read(variable) => (defined(variable)?, &[][..]),
            NodeKind::Apply { variable, args, .. } => (defined(variable)?, &args[..]),
            NodeKind::Call { callee, args } => match &callee.kind {
                NodeKind::Read(variable) if !args.is_empty() => (defined(variable)?, &args[..]),
                NodeKind::Const(datum) => (closed_unit(&datum.into())?, &args[..]),
                _ => return None,
            },
            _ => return None,
        };
        let unit = self.units.get(&id)?;
        (unit.param_count == args.len() && !unit.gives_code).then_some((id, args))
    }

    /// What the code that `node` itself runs may do, leaving its children aside.
    pub fn hidden(&self, node: &Node) -> Option<&Footprint> {
        if let Some((unit, _)) = self.callee(node) {
            return Some(&self.units[&unit].footprint);
        }
        let may_give_quote = || self.has_loose_quotes && self.gives_code(node);
        let runs_code = match &node.kind {
            NodeKind::Read(variable) => match self.defined(*variable) {
                Some(unit) => unit.param_count == 0,
                None => self.commands.contains(variable) || may_give_quote(),
            },
            NodeKind::Apply { .. } | NodeKind::Call { .. } => true,
            NodeKind::Builtin { builtin, args } => match builtin.effect {
                Effect::Plays | Effect::Commands | Effect::Decides | Effect::Follows => true,
                Effect::Calls if args.iter().skip(1).any(|arg| self.gives_code(arg)) => true,
                _ => may_give_quote(),
            },
            NodeKind::Index { .. }
            | NodeKind::Field { .. }
            | NodeKind::Inlined { .. }
            | NodeKind::Callback { .. } => may_give_quote(),
            _ => false,
        };
        runs_code.then_some(&self.anything)
    }

    fn defined(&self, variable: Variable) -> Option<&UnitEffects> {
        let Variable::Global(global) = variable else { return None };
        self.units.get(self.definitions.get(&global)?)
    }

    /// Whether its value may hold a quote or a function.
    pub fn gives_code(&self, node: &Node) -> bool {
        use NodeKind::*;
        let any_child = || node.children().into_iter().any(|child| self.gives_code(child));
        match &node.kind {
            _ if self.callee(node).is_some() => false,
            Const(datum) => datum.has_code(),
            Read(variable) => {
                self.coded.contains(variable)
                    || self.commands.contains(variable)
                    || self.defined(*variable).is_some()
            }
            Quote(_) | Lambda(_) | Apply { .. } | Call { .. } => true,
            Block(_) | If { .. } | Set { .. } => {
                shapes::any_result(node, &|end| self.gives_code(end))
            }
            Inlined { body, .. } | Callback { body, .. } => {
                shapes::any_returned(body, &|end| self.gives_code(end))
            }
            Builtin { builtin, .. } if builtin.effect == Effect::Commands => true,
            Builtin { .. } => match named(node) {
                Some((
                    Primitive::Len
                    | Primitive::Sum
                    | Primitive::Count
                    | Primitive::Any
                    | Primitive::All,
                    _,
                )) => false,
                Some((Primitive::Filter | Primitive::Sort, [items, ..])) => self.gives_code(items),
                Some((Primitive::Map, [items, Node { kind: Lambda(code), .. }])) => {
                    self.gives_code(items) || self.units[&code.unit].gives_code
                }
                _ => any_child(),
            },
            Array(_) | Dict(_) | Repeat { .. } => any_child(),
            Index { base, .. } | Field { base, .. } => self.gives_code(base),
            _ => false,
        }
    }

    /// Whether `node` itself draws, leaving its children aside.
    pub fn draws_here(&self, node: &Node) -> bool {
        match &node.kind {
            NodeKind::Dice(_) => true,
            NodeKind::Builtin { builtin, .. }
                if matches!(builtin.effect, Effect::Draws | Effect::Waits) =>
            {
                true
            }
            _ => self.hidden(node).is_some_and(|hidden| hidden.draws),
        }
    }

    pub fn draws(&self, node: &Node) -> bool {
        node.any(|node| self.draws_here(node))
    }

    pub fn of(&self, node: &Node) -> Footprint {
        let mut footprint = Footprint { draws: self.draws(node), ..Footprint::default() };
        node.each_write(&mut |variable| _ = footprint.writes.insert(variable));
        node.walk(&mut |node| {
            footprint.reads.extend(reads_here(node));
            self.hidden(node).into_iter().for_each(|hidden| footprint.include(hidden));
        });
        footprint
    }

    pub fn of_unit(&self, unit: UnitId) -> &Footprint {
        &self.units[&unit].footprint
    }
}

/// The variables that `node` itself names in order to read them.
pub fn reads_here(node: &Node) -> Vec<Variable> {
    match &node.kind {
        NodeKind::Read(variable) | NodeKind::Apply { variable, .. } => vec![*variable],
        NodeKind::IsSet(global) => vec![(*global).into()],
        NodeKind::Set { target, .. } => {
            let mut in_part = Vec::new();
            target.each_place(&mut |place| {
                in_part.extend((!place.path.is_empty()).then_some(place.variable));
            });
            in_part
        }
        _ => {
            let captures = node.deferred().map_or(&[][..], |code| &code.captures);
            captures.iter().copied().map(Variable::Local).collect()
        }
    }
}

/// The unit of a function that has captured nothing.
fn closed_unit(value: &Value) -> Option<UnitId> {
    match value {
        Value::Function(function)
            if let (CodeId::Unit(unit), []) = (function.code, function.captures()) =>
        {
            Some(unit)
        }
        _ => None,
    }
}

fn holds_quote(value: &Value) -> bool {
    match value {
        Value::Quote(_) => true,
        Value::Function(function) => function.captures().iter().any(holds_quote),
        _ if value.is_data() => false,
        Value::Array(items) => items.iter().any(holds_quote),
        Value::Dict(dict) => dict.values().any(holds_quote),
        _ => false,
    }
}
