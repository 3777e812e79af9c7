//! Running the evaluator on one state, and listing the draws that it makes by replaying them.

use std::rc::Rc;

use super::Walk;
use crate::chance::Question;
use crate::diagnostic::{Cause, Result, Span};
use crate::eval::{self, Code};
use crate::limits::EXACT_STATES;
use crate::solve::plan::{Doubt, Label, Step};
use crate::solve::refusal;
use crate::solve::state::{Id, Weight, Wide, total};
use crate::tree::{Node, Variable};
use crate::value::Value;

/// Code that has drawn fewer times than this is never cut off, so a short game is listed in full.
const DRAWS_BEFORE_CUT: usize = 64;

/// How one run of the evaluator went.
pub enum Run<W> {
    Gave(Value),
    Rejected,
    /// It reached a draw that it had no answer for.
    Asked(Draw<W>),
}

pub enum Draw<W> {
    Even(u64),
    /// The probability of each answer, and of the tail that was cut off the distribution.
    Weighted(Vec<W>, W),
}

impl<W: Weight> Walk<'_, W> {
    /// What the machine holds in a variable.
    pub(super) fn read(&mut self, variable: Variable) -> Id {
        self.peek(variable).map_or(Id::UNSET, |value| self.store.intern(value))
    }

    pub(super) fn peek(&self, variable: Variable) -> Option<Value> {
        match variable {
            Variable::Local(local) => Some(self.m.frame()[local.0 as usize].clone()),
            Variable::Global(global) => self.m.world.get(global).cloned(),
        }
    }

    pub(super) fn put(&mut self, variable: Variable, value: Option<Value>) {
        match variable {
            Variable::Local(local) => {
                self.m.frame_mut()[local.0 as usize] = value.unwrap_or_default()
            }
            Variable::Global(global) => self.m.world[global].value = value,
        }
    }

    /// Gives the machine the values of the step's keys.
    pub(super) fn load(&mut self, step: &Step, key: &[Id]) {
        for (variable, id) in step.interface.keys.iter().zip(key) {
            self.put(*variable, self.store.get(*id));
        }
    }

    /// The compiled `nodes` of a step, which are the same at each visit.
    pub(super) fn codes<'n>(
        &mut self,
        step: &Step,
        nodes: impl IntoIterator<Item = &'n Node>,
    ) -> Rc<[Code]> {
        let compile =
            || nodes.into_iter().map(|node| eval::compile(node, &self.game.locals)).collect();
        self.caches[step.id].codes.get_or_insert_with(compile).clone()
    }

    /// The same, for nodes that must first be made.
    pub(super) fn made_codes(
        &mut self,
        step: &Step,
        make: impl FnOnce() -> Vec<Node>,
    ) -> Rc<[Code]> {
        self.caches[step.id].codes.clone().unwrap_or_else(|| self.codes(step, &make()))
    }

    /// Runs `code`, with these answers to its first draws.
    pub(super) fn run(&mut self, code: &Code, answers: &[u64]) -> Result<Run<W>> {
        self.m.chance.probe().expect("a study that solves has a probe").restart(answers);
        let error = match self.m.run_whole(code) {
            Ok(value) => return Ok(Run::Gave(value)),
            Err(error) => error,
        };
        let probe = self.m.chance.probe().expect("it is still there");
        let (question, tail) = (probe.take_question(), probe.tail);
        let place = error.span.unwrap_or_default();
        match (error.cause, question) {
            (Cause::Rejected, _) => {
                self.rejected_at = error.span;
                Ok(Run::Rejected)
            }
            (Cause::Undecided, Some(question)) => self.weigh(question, tail, place).map(Run::Asked),
            (Cause::AssumptionFailed, _) => Err(self.abandon(Doubt::Operand(place))),
            _ => Err(error),
        }
    }

    fn weigh(&self, question: Question, tail: Option<f64>, place: Span) -> Result<Draw<W>> {
        Ok(match question {
            Question::Even(count) => Draw::Even(count),
            Question::Happens(p) => {
                Draw::Weighted(vec![W::from_value(&p), W::complement_of(&p)], W::ZERO)
            }
            Question::Weighted(weights) => {
                let (mut weights, mut cut_off): (Vec<W>, _) =
                    (weights.iter().map(W::from_value).collect(), W::ZERO);
                if let Some(tail) = tail {
                    self.allow_cut_off().map_err(|error| error.at(place))?;
                    cut_off = W::from_float(tail);
                }
                let sum = total(&weights);
                weights.iter_mut().for_each(|weight| *weight = weight.over(&sum));
                Draw::Weighted(weights, cut_off)
            }
            Question::Unbounded(name) => return Err(refusal::unbounded(name).at(place)),
        })
    }

    /// Runs `code` from the state `key` in every way that its draws can go. `end` is given each
    /// value, while the machine still holds that run's variables, or else the label it went to.
    pub(super) fn enumerate(
        &mut self,
        step: &Step,
        key: &[Id],
        code: &Code,
        mut end: impl FnMut(&mut Self, Result<Value, Label>, W) -> Result<()>,
    ) -> Result<()> {
        // Each run is an answer, after those of an earlier run.
        let mut runs: Vec<(usize, u64)> = Vec::new();
        let (mut level, mut answers, mut replayed) = (vec![(usize::MAX, W::ONE)], Vec::new(), 0);
        while !level.is_empty() {
            let mut next = Vec::new();
            for (run, weight) in level {
                answers.clear();
                answers.extend(
                    std::iter::successors(runs.get(run), |(earlier, _)| runs.get(*earlier))
                        .map(|it| it.1),
                );
                answers.reverse();
                self.load(step, key);
                let mut branch = |answer: usize, share: &W| {
                    next.push((runs.len(), weight.times(share)));
                    runs.push((run, answer as u64));
                };
                match self.run(code, &answers)? {
                    Run::Gave(value) => end(self, Ok(value), weight)?,
                    Run::Rejected => end(self, Err(Label::REJECTED), weight)?,
                    Run::Asked(Draw::Even(count)) if count > EXACT_STATES as u64 => {
                        return Err(refusal::too_many_states());
                    }
                    Run::Asked(Draw::Even(count)) => {
                        let share = W::ratio(1, count);
                        (0..count as usize).for_each(|answer| branch(answer, &share));
                    }
                    Run::Asked(Draw::Weighted(shares, cut_off)) => {
                        let possible =
                            shares.iter().enumerate().filter(|(_, share)| !share.is_zero());
                        possible.for_each(|(answer, share)| branch(answer, share));
                        if !cut_off.is_zero() {
                            end(self, Err(Label::CUT_OFF), weight.times(&cut_off))?;
                        }
                    }
                }
                replayed += answers.len();
                self.spend(answers.len(), runs.len().max(replayed / DRAWS_BEFORE_CUT))?;
            }
            level = next;
            if answers.len() >= DRAWS_BEFORE_CUT && !level.is_empty() {
                let left = level.iter().fold(Wide::ZERO, |sum, (_, weight)| sum + weight.to_wide());
                if left < self.cut {
                    self.allow_cut_off()?;
                    return level
                        .into_iter()
                        .try_for_each(|(_, weight)| end(self, Err(Label::CUT_OFF), weight));
                }
            }
        }
        Ok(())
    }
}
