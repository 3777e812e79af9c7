//! The backward walk through a game's steps, which records what matters at each.

use foldhash::HashMap;

use super::demand::{Demand, Demands, Detail};
use super::effects::{Effects, Footprint};
use super::interface::footprint;
use super::laziness::Laziness;
use super::step::{Action, Game, Interface, Label, Operation, Passed, Procedure, Step, StepKind};
use super::uses::Uses;
use super::{Doubt, Doubts};
use crate::diagnostic::Span;
use crate::tree::{NodeKind, Variable};

struct Liveness<'a> {
    uses: Uses<'a>,
    lazy: &'a Laziness,
    guesses: &'a Doubts,
    labels: Vec<Demands>,
    /// What matters at the head of each loop, by the id of its step.
    heads: HashMap<usize, Demands>,
    calls: Vec<Boundary>,
}

/// What matters of the globals as a procedure starts, and after any call of it.
#[derive(Clone, PartialEq)]
struct Boundary {
    params: Vec<Variable>,
    footprint: Footprint,
    entry: Demands,
    exit: Demands,
}

/// Fills in what is live at each step, and drops the work that does not matter. If it gives any
/// doubts, the game must be planned again.
pub fn analyse(game: &mut Game, effects: &Effects, doubts: &Doubts) -> Doubts {
    let boundary = |procedure: &Procedure| Boundary {
        params: procedure.params.clone(),
        footprint: procedure.footprint.clone(),
        entry: Demands::default(),
        exit: Demands::default(),
    };
    let mut this = Liveness {
        uses: Uses::new(effects, doubts, &game.lazy),
        lazy: &game.lazy,
        guesses: &game.guesses,
        labels: vec![Demands::default(); game.labels.len()],
        heads: HashMap::default(),
        calls: game.procedures.iter().map(boundary).collect(),
    };
    loop {
        let before = this.calls.clone();
        this.procedure(&mut game.main, Demands::default());
        for (number, procedure) in game.procedures.iter_mut().enumerate() {
            let entry = this.procedure(procedure, this.calls[number].exit.clone());
            this.calls[number].entry.join(&entry);
            procedure.entry = this.calls[number].entry.variables();
        }
        if before == this.calls {
            break;
        }
    }
    for procedure in game.procedures.iter_mut().chain([&mut game.main]) {
        this.edit(&mut procedure.steps);
    }
    game.labels = this.labels.iter().map(Demands::variables).collect();
    this.uses.found
}

impl Liveness<'_> {
    fn procedure(&mut self, procedure: &mut Procedure, mut live: Demands) -> Demands {
        live.add(procedure.result, &Demand::WHOLE);
        procedure.exit = live.variables();
        self.steps(&mut procedure.steps, &mut live);
        procedure.entry = live.variables();
        live
    }

    fn steps(&mut self, steps: &mut [Step], live: &mut Demands) {
        for step in steps.iter_mut().rev() {
            step.interface.onward = live.variables();
            match &mut step.kind {
                StepKind::Part(steps) => self.steps(steps, live),
                StepKind::Scope { end, steps, .. } => {
                    self.labels[end.0 as usize] = live.clone();
                    self.steps(steps, live);
                }
                StepKind::Leave(label) => *live = self.at(*label).clone(),
                StepKind::Loop { steps, .. } => {
                    *live = Demands::default();
                    self.settle(step.id, live, |this, live| this.steps(steps, live));
                    step.interface.demands_before = live.clone();
                }
                StepKind::Act(action) => {
                    self.action(action, step.id, step.span, &mut step.interface, live)
                }
            }
            if step.interface.scratch.iter().any(|it| live.is_live(*it)) {
                self.uses.found.insert(Doubt::Order(step.span));
            }
            step.interface.before = live.variables();
        }
    }

    fn at(&self, label: Label) -> &Demands {
        &self.labels[label.0 as usize]
    }

    /// Grows `live` until going back through one more `round` adds nothing.
    fn settle(
        &mut self,
        id: usize,
        live: &mut Demands,
        mut round: impl FnMut(&mut Self, &mut Demands),
    ) {
        live.join(self.heads.entry(id).or_default());
        loop {
            let mut before = live.clone();
            round(self, &mut before);
            before.join(live);
            if before == *live {
                break;
            }
            *live = before;
        }
        self.heads.insert(id, live.clone());
    }

    fn action(
        &mut self,
        action: &mut Action,
        id: usize,
        span: Span,
        interface: &mut Interface,
        live: &mut Demands,
    ) {
        if let Action::Test { otherwise, .. } = action {
            live.join(self.at(*otherwise));
        }
        if let Action::Attempt(attempt) = action {
            live.join(self.at(attempt.suspended));
            attempt.asked.iter().for_each(|asked| _ = live.kill(*asked));
            live.add(attempt.trail, &Demand::WHOLE);
        }
        let wanted = action.target().and_then(|target| live.kill(target));
        interface.demands_after = live.clone();
        interface.wanted.clone_from(&wanted);
        let mut inputs = Vec::new();
        let wanted = match action {
            Action::Test { .. } => Some(Demand::WHOLE),
            Action::Pool { element, steps, .. } => {
                let each = wanted.as_ref().map_or(Demand::WHOLE, Demand::on_element);
                self.settle(id, live, |this, live| {
                    live.add(*element, &each);
                    this.steps(steps, live);
                });
                inputs = self.independent_inputs(span, steps, live);
                Some(Demand::WHOLE)
            }
            Action::Each { filters, param, element, steps, .. } => {
                let wanted = wanted.unwrap_or(Demand::LENGTH);
                let (each, mut given) =
                    (if *filters { Demand::WHOLE } else { wanted.on_element() }, None);
                self.settle(id, live, |this, live| {
                    live.add(*element, &each);
                    this.steps(steps, live);
                    given = live.kill(*param);
                });
                self.independent_inputs(span, steps, live);
                let items = Demand::of(wanted.detail.max(Detail::Counts));
                Some(match given {
                    Some(given) if !*filters => items.with(given.as_elements()),
                    _ => items,
                })
            }
            Action::Call { procedure, args, .. } => {
                self.call(*procedure, args, live);
                None
            }
            Action::Pause(pause) => {
                pause.reads().for_each(|read| live.add(read, &Demand::WHOLE));
                self.labels[pause.label.0 as usize] = live.clone();
                None
            }
            Action::Operate { target, operation: Operation::Forget(passed, exits), .. } => {
                let later = exits.iter().filter_map(|exit| self.at(*exit).get(*target));
                let later = later.fold(Demand::LENGTH, |all, demand| {
                    if all == Demand::LENGTH { demand.clone() } else { all.join(demand) }
                });
                let is_useful = later.detail == Detail::Nothing
                    || *passed == Passed::Positions && !later.is_ordered();
                interface.later = is_useful.then_some(later);
                wanted
            }
            Action::Operate { node, .. } if self.guesses.contains(&Doubt::Scan(span)) => {
                let is_live = |deck: &Variable| {
                    live.get(*deck).is_some_and(|it| it.detail != Detail::Nothing)
                };
                if super::intrinsics::ITEMS.is_called_by(node)
                    && self.uses.effects.of(node).reads.iter().any(is_live)
                {
                    self.uses.found.insert(Doubt::Scan(span));
                }
                wanted
            }
            _ => wanted,
        };
        interface.looks = Demands::default();
        if let Some(node) = action.node() {
            if !self.lazy.is_empty() {
                // What it sets it must have whole, in case it leaves some of that as it was.
                let Footprint { reads, writes, .. } = self.uses.effects.of(node);
                let is_only_read = |it: &Variable| self.lazy.contains(*it) && !writes.contains(it);
                if reads.iter().any(is_only_read) {
                    interface.looks = live.clone();
                    interface.looks.0.retain(|variable, _| !is_only_read(variable));
                    self.uses.visit(node, wanted.as_ref(), &mut interface.looks);
                    interface.looks.0.retain(|variable, _| is_only_read(variable));
                }
                inputs.extend(writes.into_iter().filter(|it| self.lazy.contains(*it)));
            }
            self.uses.visit(node, wanted.as_ref(), live);
        }
        for input in inputs {
            live.get(input).into_iter().for_each(|demand| interface.looks.add(input, demand));
        }
        interface.demands_before = live.clone();
    }

    /// The lazy variables that repetitions of `steps` read, which are drawn once before them. If the
    /// repetitions may affect one another, they must be taken in turn instead.
    fn independent_inputs(&mut self, span: Span, steps: &[Step], live: &Demands) -> Vec<Variable> {
        let calls: Vec<&Footprint> = self.calls.iter().map(|call| &call.footprint).collect();
        let mut body = Footprint::default();
        steps.iter().for_each(|step| body.include(&footprint(step, self.uses.effects, &calls)));
        body.reads.retain(|read| self.lazy.contains(*read) && live.is_live(*read));
        if body.writes.iter().any(|written| live.is_live(*written))
            || body.reads.iter().any(|read| self.lazy.is_array(*read))
        {
            self.uses.found.insert(Doubt::Repetition(span));
        }
        body.reads.into_iter().collect()
    }

    fn call(&mut self, procedure: usize, args: &[Variable], live: &mut Demands) {
        let Boundary { params, footprint, entry, exit } = &mut self.calls[procedure];
        let mut after = live.clone();
        after.0.retain(|variable, _| footprint.writes.contains(variable));
        exit.join(&after);
        for (variable, demand) in &entry.0 {
            let position = params.iter().position(|param| param == variable);
            live.add(position.map_or(*variable, |at| args[at]), demand);
        }
    }

    fn edit(&self, steps: &mut Vec<Step>) {
        for step in steps.iter_mut() {
            step.children_mut().into_iter().for_each(|steps| self.edit(steps));
            if let StepKind::Act(action) = &mut step.kind {
                action.node_mut().into_iter().for_each(|node| self.uses.edit(node));
            }
        }
        steps.retain(|step| match &step.kind {
            StepKind::Act(Action::Operate { operation: Operation::Forget(..), .. })
                if step.interface.later.is_none() =>
            {
                false
            }
            StepKind::Act(
                Action::Evaluate(node) | Action::Draw { node, .. } | Action::Operate { node, .. },
            ) => !matches!(node.kind, NodeKind::Const(_)),
            StepKind::Part(steps) => !steps.is_empty(),
            _ => true,
        });
    }
}
