//! What each step depends on and gives, so that it can be solved once and remembered.

use super::counters::Additions;
use super::effects::{Effects, Footprint};
use super::laziness::Laziness;
use super::step::{Action, Game, Label, Step, StepKind};
use super::{Doubt, Doubts};
use crate::sorted::SortedSet;
use crate::tree::{Local, Variable};

/// What a step may read and set. `calls` has that of each procedure.
pub fn footprint(step: &Step, effects: &Effects, calls: &[&Footprint]) -> Footprint {
    let mut all = own_footprint(step, effects, calls);
    all.writes.extend(stored(step));
    step.children().iter().for_each(|child| all.include(&footprint(child, effects, calls)));
    all
}

/// What the code in a step does, leaving aside its inner steps and its target.
fn own_footprint(step: &Step, effects: &Effects, calls: &[&Footprint]) -> Footprint {
    let StepKind::Act(action) = &step.kind else { return Footprint::default() };
    let mut own = action.node().map(|node| effects.of(node)).unwrap_or_default();
    if let Action::Call { procedure, args, .. } = action {
        own.include(calls[*procedure]);
        own.reads.extend(args);
    }
    for (renamed, _) in step.interface.symmetry.iter().flat_map(|it| &it.variables) {
        own.reads.insert(*renamed);
        own.writes.insert(*renamed);
    }
    if let Action::Pause(pause) = action {
        own.reads.extend(pause.reads());
    }
    if let Action::Attempt(attempt) = action {
        own.writes.extend(attempt.asked.into_iter().chain([attempt.trail]));
    }
    own
}

/// The variables that the walk itself stores to in a step.
fn stored(step: &Step) -> Vec<Variable> {
    match &step.kind {
        StepKind::Act(Action::Each { target, param, .. }) => vec![*target, *param],
        StepKind::Act(action) => action.target().into_iter().collect(),
        _ => Vec::new(),
    }
}

/// What is known of a run of steps.
#[derive(Default)]
struct Summary {
    footprint: Footprint,
    additions: Additions,
    /// The labels outside it that it may leave for.
    exits: SortedSet<Label>,
    is_long: bool,
}

struct Context<'a> {
    effects: &'a Effects,
    doubts: &'a Doubts,
    calls: Vec<&'a Footprint>,
    lazy: &'a Laziness,
    locals: &'a [Local],
    labels: &'a [Vec<Variable>],
    /// The variables that the study writes. The others stay in the machine, and are in no state.
    columns: &'a SortedSet<Variable>,
}

pub fn complete(game: &mut Game, effects: &Effects, doubts: &Doubts) {
    let footprints: Vec<Footprint> =
        game.procedures.iter().map(|it| it.footprint.clone()).collect();
    let calls: Vec<&Footprint> = footprints.iter().collect();
    let mut columns = SortedSet::new();
    for procedure in game.procedures.iter().chain([&game.main]) {
        columns.extend(procedure.params.iter().chain([&procedure.result]));
        procedure
            .steps
            .iter()
            .for_each(|step| columns.extend(footprint(step, effects, &calls).writes));
    }
    let in_state =
        |variables: &mut Vec<Variable>| variables.retain(|variable| columns.contains(variable));
    game.labels.iter_mut().for_each(in_state);
    let Game { main, procedures, locals, labels, lazy, .. } = game;
    let context = Context { effects, doubts, calls, lazy, locals, labels, columns: &columns };
    for procedure in procedures.iter_mut().chain([main]) {
        in_state(&mut procedure.entry);
        in_state(&mut procedure.exit);
        context.steps(&mut procedure.steps);
    }
}

impl Context<'_> {
    fn steps(&self, steps: &mut [Step]) -> Summary {
        let mut all = Summary::default();
        for step in steps {
            let summary = self.step(step);
            all.footprint.include(&summary.footprint);
            all.additions.include(summary.additions);
            all.exits.extend(summary.exits);
            all.is_long |= summary.is_long;
        }
        all
    }

    fn step(&self, step: &mut Step) -> Summary {
        let mut summary = step.children_mut().map(|steps| self.steps(steps)).unwrap_or_default();
        let mut own = own_footprint(step, self.effects, &self.calls);
        step.interface.writes = own.writes.iter().copied().chain(stored(step)).collect();
        self.lazy.widen(&mut own);
        own.writes.extend(stored(step));
        summary.footprint.include(&own);
        match &step.kind {
            StepKind::Act(Action::Evaluate(node)) => {
                summary.additions = Additions::of(node, self.effects)
            }
            StepKind::Act(action) => {
                summary.additions = Additions::none_of(&summary.footprint);
                match action {
                    Action::Test { otherwise, .. } => _ = summary.exits.insert(*otherwise),
                    Action::Pause(pause) => _ = summary.exits.insert(pause.label),
                    Action::Attempt(attempt) => _ = summary.exits.insert(attempt.suspended),
                    Action::Call { .. } => summary.is_long = true,
                    _ => {}
                }
            }
            StepKind::Leave(label) => _ = summary.exits.insert(*label),
            StepKind::Scope { end, .. } => _ = summary.exits.remove(end),
            StepKind::Loop { .. } => summary.is_long = true,
            StepKind::Part(_) => {}
        }
        self.fill(step, &summary);
        summary
    }

    fn fill(&self, step: &mut Step, summary: &Summary) {
        let (interface, footprint) = (&mut step.interface, &summary.footprint);
        interface.before.retain(|variable| self.columns.contains(variable));
        interface.onward.retain(|variable| self.columns.contains(variable));
        let is_loop = matches!(step.kind, StepKind::Loop { .. });
        let may_count = |variable: &Variable| {
            !matches!(step.kind, StepKind::Act(_))
                && !self.lazy.contains(*variable)
                && !self.doubts.contains(&Doubt::counter(*variable, self.locals))
        };
        let touched =
            interface.before.iter().copied().filter(|variable| footprint.touches(*variable));
        (interface.counters, interface.keys) =
            touched.partition(|it| may_count(it) && summary.additions.only_adds_to(*it));
        let is_tally = |it: &Variable| may_count(it) && summary.additions.only_adds_within(*it);
        interface.tallies = interface.keys.iter().copied().filter(is_tally).collect();
        let at_labels = summary.exits.iter().flat_map(|label| &self.labels[label.0 as usize]);
        let live_after: SortedSet<Variable> =
            at_labels.chain(interface.onward.iter().filter(|_| !is_loop)).copied().collect();
        // A loop may be solved for a mix of states at once, so it gives back what it only read too.
        let is_given = |variable: &Variable| {
            (footprint.writes.contains(variable) || is_loop && interface.keys.contains(variable))
                && !interface.counters.contains(variable)
        };
        let outputs: Vec<Variable> = live_after.into_iter().filter(is_given).collect();
        interface.outputs = [outputs, interface.counters.clone()].concat();
        interface.is_long = summary.is_long;
    }
}
