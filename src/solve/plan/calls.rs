//! Functions that draw and are not inlined, as procedures. A call in tail position becomes a loop,
//! so a game that ends by calling itself is solved as a chain like any other.

use std::sync::Arc;

use super::effects::Footprint;
use super::flatten::{Flattener, Sink};
use super::shapes::{self, int, read};
use super::step::{Action, Label, Pace, Procedure, Step, StepKind};
use crate::syntax::ast::BinaryOp;
use crate::tree::{Node, NodeKind, Variable};
use crate::value::UnitId;

/// The loop of the procedure that is being built.
#[derive(Default)]
pub struct TailCalls {
    /// The units that it can go on to, its own first.
    units: Vec<UnitId>,
    /// The variable that says which of them is next, and the end of one round.
    dispatch: Option<(Variable, Label)>,
}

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
        let (result, next) = (self.full_temporary(span), self.temporary(span));
        let steps = self.gather(|this| {
            this.evaluate(int(0, span), Sink::Into(next));
            this.rounds(Pace::Free, span, |this, end, again| {
                this.tail_calls = TailCalls { units: vec![unit], dispatch: Some((next, again)) };
                let mut at = 0;
                while let Some(unit) = this.tail_calls.units.get(at) {
                    let body = &this.linked.routines[unit].body;
                    this.scope(None, span, |this, other| {
                        let is_next =
                            shapes::binary(BinaryOp::Equal, read(next, span), int(at as i64, span));
                        this.test(&is_next, other);
                        this.function(None, body, Sink::Result(result), span);
                        this.push(StepKind::Leave(end), span);
                    });
                    at += 1;
                }
            });
        });
        let footprint = self.effects.of_unit(unit).clone();
        Procedure {
            footprint,
            ..Procedure::new(routine.name.clone(), routine.params.clone(), result, steps)
        }
    }

    /// Lowers `node` if it is a call of a fixed definition that draws.
    pub(super) fn call(&mut self, node: &Node, sink: Sink) -> bool {
        let Some((unit, args)) = self.effects.callee(node) else { return false };
        if !self.effects.of_unit(unit).draws {
            return false;
        }
        let span = node.span;
        self.check_defined(node);
        let args: Vec<Variable> = args.iter().map(|arg| self.hold(arg)).collect();
        if let (Sink::Result(_), Some((next, again))) = (sink, self.tail_calls.dispatch) {
            for (param, arg) in self.linked.routines[&unit].params.iter().zip(args) {
                self.lower(&read(arg, span), Sink::Into(*param));
            }
            let at = position_or_push(&mut self.tail_calls.units, unit);
            self.evaluate(int(at as i64, span), Sink::Into(next));
            self.push(StepKind::Leave(again), span);
        } else {
            for (param, arg) in self.linked.routines[&unit].params.iter().zip(&args) {
                self.lazy.depth(*arg).into_iter().for_each(|depth| self.lazy.mark(*param, depth));
                self.lazy.link([*param, *arg]);
            }
            let (procedure, target) =
                (position_or_push(&mut self.called, unit), self.target(sink, span));
            self.act(Action::Call { target, procedure, args }, span);
        }
        true
    }

    fn check_defined(&mut self, call: &Node) {
        let name = if let NodeKind::Call { callee, .. } = &call.kind { callee } else { call };
        if let NodeKind::Read(Variable::Global(global))
        | NodeKind::Apply { variable: Variable::Global(global), .. } = name.kind
            && let Some(error) = self.linked.undefined.get(&global)
        {
            let [is_set, fail] = [NodeKind::IsSet(global), NodeKind::Fail(error.clone())]
                .map(|kind| Node::new(kind, call.span));
            self.evaluate(shapes::branch(is_set, Node::null(call.span), fail), Sink::Nowhere);
        }
    }
}

fn position_or_push(units: &mut Vec<UnitId>, unit: UnitId) -> usize {
    units.iter().position(|other| *other == unit).unwrap_or_else(|| {
        units.push(unit);
        units.len() - 1
    })
}
