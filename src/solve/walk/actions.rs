//! The outcomes of one action for one key.

use super::Walk;
use super::memo::Outcomes;
use super::rerolls::Each;
use super::reveal::Values;
use crate::diagnostic::Result;
use crate::eval::Code;
use crate::solve::lazy::Scene;
use crate::solve::plan::{Action, Demand, Label, Step};
use crate::solve::state::{Id, Weight};
use crate::tree::Variable;

/// One key of an action, once its lazy inputs have been drawn as far as they must be.
pub struct Case<'a, W> {
    pub step: &'a Step,
    pub key: &'a [Id],
    /// The probability of what was drawn, and what the lazy variables hold after it.
    share: &'a W,
    settled: &'a [(Variable, Id)],
    outcomes: &'a mut Outcomes<W>,
}

impl<'a, W: Weight> Case<'a, W> {
    pub fn new(step: &'a Step, key: &'a [Id], share: &'a W, outcomes: &'a mut Outcomes<W>) -> Self {
        Self { step, key, share, settled: &[], outcomes }
    }

    /// What the key has for a variable, if the action reads it and the study writes it.
    pub fn held(&self, variable: Variable) -> Option<Id> {
        self.step.interface.keys.iter().position(|key| *key == variable).map(|at| self.key[at])
    }

    /// Adds an outcome in which the first of `changes` for each variable holds.
    pub fn end(&mut self, label: Label, changes: &[(Variable, Id)], weight: &W) {
        let (keys, key) = (&self.step.interface.keys, self.key);
        let unchanged = || keys.iter().copied().zip(key.iter().copied());
        let cell = |output: &Variable| {
            let found = changes
                .iter()
                .chain(self.settled)
                .copied()
                .chain(unchanged())
                .find(|(it, _)| it == output);
            found.map_or(Id::ZERO, |(_, id)| id)
        };
        self.outcomes.push(
            label,
            self.step.interface.outputs.iter().map(cell),
            weight.times(self.share),
        );
    }

    /// The same case, once its lazy inputs have fallen one way.
    pub fn with<'b>(
        &'b mut self,
        key: &'b [Id],
        share: &'b W,
        settled: &'b [(Variable, Id)],
    ) -> Case<'b, W> {
        Case { step: self.step, key, share, settled, outcomes: self.outcomes }
    }

    pub fn give(&mut self, target: Variable, id: Id, weight: &W) {
        self.end(Label::ONWARD, &[(target, id)], weight);
    }

    pub fn stop(&mut self, label: Label, weight: &W) {
        if !weight.is_zero() {
            self.outcomes.push_bare(label, weight.times(self.share));
        }
    }

    pub fn count(&self) -> usize {
        self.outcomes.len()
    }
}

/// A lazy variable that an action looks at, and the slot of the copy that is drawn for it.
struct Input<'a> {
    variable: Variable,
    held: Variable,
    demand: &'a Demand,
}

type Solve<'a, T, W> = dyn FnMut(&mut T, &mut Case<W>) -> Result<()> + 'a;

impl<W: Weight> Walk<'_, W> {
    pub(super) fn solve_action(
        &mut self,
        step: &Step,
        action: &Action,
        key: &[Id],
        outcomes: &mut Outcomes<W>,
    ) -> Result<()> {
        let one = W::ONE;
        let case = &mut Case::new(step, key, &one, outcomes);
        match *action {
            Action::Operate { target, ref operation, ref node } => {
                self.operate(target, operation, node, case)
            }
            Action::Each { target, ref items, filters, param, element, ref steps } => {
                let scene = self.open(case)?;
                self.each(
                    &Each { target, items, filters, param, element, steps },
                    scene,
                    W::ONE,
                    case,
                )
            }
            Action::Call { target, procedure, ref args } => {
                let scene = self.open(case)?;
                self.call_with(target, procedure, args, scene, W::ONE, case)
            }
            _ if self.looks_at_scene(case) => {
                let scene = self.open(case)?;
                self.with_inputs(scene, W::ONE, case, &mut |this, case| {
                    this.solve_plain(action, case)
                })
            }
            _ => self.solve_plain(action, case),
        }
    }

    /// For an action whose inputs have been drawn.
    fn solve_plain(&mut self, action: &Action, case: &mut Case<W>) -> Result<()> {
        match action {
            Action::Draw { target, node } => self.draw(*target, node, case),
            Action::Pool { target, count, element, steps } => {
                self.pool(*target, count, *element, steps, case)
            }
            Action::Attempt(attempt) => self.attempt(attempt, case),
            _ => {
                let codes = self.codes(case.step, action.node());
                let otherwise = if let Action::Test { otherwise, .. } = action {
                    Some(*otherwise)
                } else {
                    None
                };
                self.evaluate(&codes[0], otherwise, case)
            }
        }
    }

    /// Draws each lazy variable that the action looks at, as far as it looks, and gives `solve` a
    /// case for each way that they can fall.
    pub(super) fn with_inputs(
        &mut self,
        mut scene: Scene,
        weight: W,
        case: &mut Case<W>,
        solve: &mut Solve<'_, Self, W>,
    ) -> Result<()> {
        let interface = &case.step.interface;
        let mut inputs = Vec::new();
        for (variable, demand) in &interface.looks.0 {
            if let Some(mut term) = scene.get(*variable).cloned() {
                self.weaken(&mut term, demand)?;
                inputs.push(Input { variable: *variable, held: scene.hold(term), demand });
            }
        }
        scene.slots.retain(|(variable, _)| !interface.writes.contains(variable));
        let held: Vec<Variable> = inputs.iter().map(|input| input.held).collect();
        self.limit_to(&mut scene, &interface.demands_after, &held)?;
        self.draw_inputs(scene, &inputs, &mut Vec::new(), weight, case, solve)
    }

    /// `drawn` has the values of the first inputs.
    fn draw_inputs(
        &mut self,
        scene: Scene,
        inputs: &[Input],
        drawn: &mut Vec<Values<W>>,
        weight: W,
        case: &mut Case<W>,
        solve: &mut Solve<'_, Self, W>,
    ) -> Result<()> {
        if let Some(Input { held, demand, .. }) = inputs.get(drawn.len()) {
            return self.reveal(scene, *held, demand, weight, &mut |this, scene, values| {
                drawn.push(values);
                let solved = this.draw_inputs(scene, inputs, drawn, W::ONE, case, solve);
                drawn.pop();
                solved
            });
        }
        let step = case.step;
        let ways: f64 = drawn.iter().map(|values| values.len() as f64).product();
        self.check_count((case.count() as f64 + ways) / 4.0)?;
        let settled = self.seal(scene, |it| step.interface.demands_after.get(it))?;
        let mut key = case.key.to_vec();
        for way in 0..ways as usize {
            let (mut share, mut digits) = (weight.clone(), way);
            for (input, values) in inputs.iter().zip(&*drawn) {
                let (id, chance) = &values[digits % values.len()];
                digits /= values.len();
                let cells = key.iter_mut().zip(&step.interface.keys);
                cells.filter(|(_, it)| **it == input.variable).for_each(|(cell, _)| *cell = *id);
                share = share.times(chance);
            }
            solve(self, &mut case.with(&key, &share, &settled))?;
            self.spend(1, case.count() / 4)?;
        }
        Ok(())
    }

    /// Runs a statement, or else a condition that leads to `otherwise` if it is false.
    pub(super) fn evaluate(
        &mut self,
        code: &Code,
        otherwise: Option<Label>,
        case: &mut Case<W>,
    ) -> Result<()> {
        let step = case.step;
        let mut changes = Vec::new();
        self.enumerate(step, case.key, code, |this, ended, weight| {
            let label = match (ended, otherwise) {
                (Err(label), _) => {
                    case.stop(label, &weight);
                    return Ok(());
                }
                (Ok(value), Some(otherwise)) if !value.truth()? => otherwise,
                _ => Label::ONWARD,
            };
            this.read_outputs(step, &mut changes)?;
            case.end(label, &changes, &weight);
            Ok(())
        })
    }

    /// Sets `changes` to what the machine holds in the step's outputs.
    pub(super) fn read_outputs(
        &mut self,
        step: &Step,
        changes: &mut Vec<(Variable, Id)>,
    ) -> Result<()> {
        changes.clear();
        for output in step.interface.outputs.iter().filter(|it| step.interface.writes.contains(it))
        {
            let demand = step.interface.demands_after.get(*output);
            let id = self.peek(*output).map(|value| self.plainest(value, demand)).transpose()?;
            changes.push((*output, id.unwrap_or(Id::UNSET)));
        }
        Ok(())
    }
}
