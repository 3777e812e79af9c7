//! The outcomes of one action for one key.

use super::Walk;
use super::memo::Outcomes;
use crate::diagnostic::Result;
use crate::solve::plan::{Action, Label, Step};
use crate::solve::state::{Id, Weight};
use crate::tree::{Node, Variable};

/// One key of an action, once its decks have been revealed as far as they must be.
pub struct Case<'a, W> {
    pub step: &'a Step,
    pub key: &'a [Id],
    /// The probability of what was revealed.
    share: &'a W,
    outcomes: &'a mut Outcomes<W>,
}

impl<W: Weight> Case<'_, W> {
    /// What the key has for a variable, if the action reads it and the study writes it.
    pub fn held(&self, variable: Variable) -> Option<Id> {
        self.step.interface.keys.iter().position(|key| *key == variable).map(|at| self.key[at])
    }

    /// Adds an outcome in which the first of `changes` for each variable holds.
    pub fn end(&mut self, label: Label, changes: &[(Variable, Id)], weight: &W) {
        let (keys, key) = (&self.step.interface.keys, self.key);
        let unchanged = || keys.iter().copied().zip(key.iter().copied());
        let cell = |output: &Variable| {
            let found = changes.iter().copied().chain(unchanged()).find(|(it, _)| it == output);
            found.map_or(Id::ZERO, |(_, id)| id)
        };
        self.outcomes.push(
            label,
            self.step.interface.outputs.iter().map(cell),
            weight.times(self.share),
        );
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

impl<W: Weight> Walk<'_, W> {
    pub(super) fn solve_action(
        &mut self,
        step: &Step,
        action: &Action,
        key: &[Id],
        outcomes: &mut Outcomes<W>,
    ) -> Result<()> {
        self.solve_revealed(action, &mut Case { step, key, share: &W::ONE, outcomes })
    }

    /// Reveals the first deck that the action cannot take as it is, and goes on with each result.
    fn solve_revealed(&mut self, action: &Action, case: &mut Case<W>) -> Result<()> {
        let Some(at) = (0..case.key.len()).find(|at| self.must_reveal(action, case, *at)) else {
            return self.solve_case(action, case);
        };
        let (step, mut key) = (case.step, case.key.to_vec());
        for (id, weight) in self.reveal_all(step, step.interface.keys[at], key[at])? {
            key[at] = id;
            let share = &weight.times(case.share);
            self.solve_revealed(
                action,
                &mut Case { step, key: &key, share, outcomes: case.outcomes },
            )?;
            self.spend(1, case.count() / 4)?;
        }
        Ok(())
    }

    fn solve_case(&mut self, action: &Action, case: &mut Case<W>) -> Result<()> {
        match action {
            Action::Evaluate(node) => self.evaluate(node, None, case),
            Action::Test { condition, otherwise } => {
                self.evaluate(condition, Some(*otherwise), case)
            }
            Action::Draw { target, node } => self.draw(*target, node, case),
            Action::Pool { target, count, element, steps } => {
                self.pool(*target, count, *element, steps, case)
            }
            Action::Look { target, deck, window } => self.look(*target, *deck, window, case),
            Action::Call { target, procedure, args } => self.call(*target, *procedure, args, case),
            Action::Attempt(attempt) => self.attempt(attempt, case),
            Action::Pause(_) => unreachable!("every state leaves at a pause"),
        }
    }

    /// Runs a statement, or else a condition that leads to `otherwise` if it is false.
    fn evaluate(
        &mut self,
        node: &Node,
        otherwise: Option<Label>,
        case: &mut Case<W>,
    ) -> Result<()> {
        let (step, codes) = (case.step, self.codes(case.step, [node]));
        let mut changes = Vec::new();
        self.enumerate(step, case.key, &codes[0], |this, ended, weight| {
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
        for output in step.interface.outputs.iter().filter(|it| !step.interface.looks.is_live(**it))
        {
            let demand = step.interface.demands_after.get(*output);
            let id = self.peek(*output).map(|value| self.plainest(value, demand)).transpose()?;
            changes.push((*output, id.unwrap_or(Id::UNSET)));
        }
        Ok(())
    }

    /// Stores in `target` whatever the evaluator makes of the first of the step's codes.
    pub(super) fn evaluate_into(
        &mut self,
        target: Variable,
        code: &crate::eval::Code,
        case: &mut Case<W>,
    ) -> Result<()> {
        let step = case.step;
        self.enumerate(step, case.key, code, |this, ended, weight| {
            match ended {
                Ok(value) => case.give(
                    target,
                    this.plainest(value, step.interface.wanted.as_ref())?,
                    &weight,
                ),
                Err(label) => case.stop(label, &weight),
            }
            Ok(())
        })
    }
}
