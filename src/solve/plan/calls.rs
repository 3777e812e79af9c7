//! Functions that draw and are not inlined, as procedures.

use std::sync::Arc;

use super::effects::Footprint;
use super::flatten::{Flattener, Sink};
use super::step::{Action, Procedure, Step};
use crate::tree::{Node, Variable};
use crate::value::UnitId;

impl Procedure {
    pub(super) fn new(
        name: Arc<str>,
        params: Vec<Variable>,
        result: Variable,
        steps: Vec<Step>,
    ) -> Self {
        let (entry, exit) = (Vec::new(), Vec::new());
        Self { name, params, result, steps, footprint: Footprint::default(), entry, exit }
    }
}

impl Flattener<'_> {
    pub(super) fn procedure(&mut self, unit: UnitId) -> Procedure {
        let routine = &self.linked.routines[&unit];
        let span = routine.body.span;
        let result = self.full_temporary(span);
        let steps =
            self.gather(|this| this.function(None, &routine.body, Sink::Into(result), span));
        let footprint = self.effects.of_unit(unit).clone();
        Procedure {
            footprint,
            ..Procedure::new(routine.name.clone(), routine.params.clone(), result, steps)
        }
    }

    /// Lowers `node` if it is a direct call of a unit that draws.
    pub(super) fn call(&mut self, node: &Node, sink: Sink) -> bool {
        let Some((unit, args)) = self.effects.callee(node) else { return false };
        if !self.effects.of_unit(unit).draws {
            return false;
        }
        let span = node.span;
        let args: Vec<Variable> = args.iter().map(|arg| self.hold(arg)).collect();
        for (param, arg) in self.linked.routines[&unit].params.iter().zip(&args) {
            self.lazy.depth(*arg).into_iter().for_each(|depth| self.lazy.mark(*param, depth));
            self.lazy.link([*param, *arg]);
        }
        let (procedure, target) =
            (position_or_push(&mut self.called, unit), self.target(sink, span));
        self.act(Action::Call { target, procedure, args }, span);
        true
    }
}

fn position_or_push(units: &mut Vec<UnitId>, unit: UnitId) -> usize {
    units.iter().position(|other| *other == unit).unwrap_or_else(|| {
        units.push(unit);
        units.len() - 1
    })
}
