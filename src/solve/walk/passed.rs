//! Forgetting the part of an array that a loop has passed, as far as the code after the loop allows.

use super::Walk;
use super::operate::{Attempt, Job, Made, Need, variable_of};
use super::scenes::usage_of;
use crate::solve::lazy::{GAP, Run, Scene, Term, Usage};
use crate::solve::plan::{Demand, Detail, Passed};
use crate::solve::state::{Id, Weight};
use crate::tree::Variable;
use crate::value::Value;

impl<W: Weight> Walk<'_, W> {
    /// `later` is what matters of the array after the loop.
    pub(super) fn forget(
        &mut self,
        job: &Job,
        passed: Passed,
        later: &Demand,
        scene: &mut Scene,
    ) -> Attempt<Term> {
        let array = variable_of(job.node.children()[0]).ok_or(Need::Evaluator)?;
        let term = self.term(scene, array)?;
        let is_known = self.know_all_but(job, scene, &[array]).is_ok();
        let bound = self
            .run_with(&job.codes[2], Vec::new())
            .ok()
            .filter(|_| is_known && self.is_array(&term));
        match (passed, bound, term) {
            (Passed::Positions, Some(Value::Int(count @ 1..)), term) => {
                self.forget_first(count as u64, later, (array, term), scene)
            }
            (Passed::Faces, Some(to_come), term @ (Term::Known(_) | Term::Many(..))) => {
                let is_simple = |face: &Value| matches!(face, Value::Int(_) | Value::Text(_));
                let is_passed = |face: &Value| match (&to_come, face) {
                    (Value::Int(next), Value::Int(face)) => face < next,
                    (Value::Array(faces), _) => {
                        is_simple(face) && faces.iter().all(|it| is_simple(it) && it != face)
                    }
                    _ => false,
                };
                let cell = |cell| {
                    if cell != GAP && is_passed(&self.store.value(cell)) { Id::NULL } else { cell }
                };
                let runs = match term {
                    Term::Known(id) => {
                        let Value::Array(items) = self.store.value(id) else { return Ok(term) };
                        let items = items
                            .map(|_, item| Ok(if is_passed(&item) { Value::Null } else { item }))?;
                        return Ok(Term::Known(self.store.intern(Value::Array(items))));
                    }
                    _ => term
                        .runs()
                        .iter()
                        .map(|run| scene.map(*run, &mut self.faces, cell))
                        .collect(),
                };
                Ok(Term::Many(runs, Usage::Order))
            }
            (.., term) => Ok(term),
        }
    }

    /// The faces that an array can have, whether or not it has them.
    pub(super) fn faces_of(&mut self, job: &Job, scene: &mut Scene) -> Attempt<Made> {
        let array = variable_of(job.node.children()[0]).ok_or(Need::Evaluator)?;
        let runs = match self.term(scene, array)? {
            term @ (Term::Many(..) | Term::Ranked(..)) => term.runs().to_vec(),
            _ => return Err(Need::Evaluator),
        };
        let elements =
            scene.elements(&runs, &self.faces).into_iter().map(|it| self.store.value(it));
        let faces =
            self.run_with(&job.codes[0], vec![(array, Value::array(elements.collect())?)])?;
        Ok(Made::Term(Term::Known(self.store.intern(faces))))
    }

    fn forget_first(
        &mut self,
        count: u64,
        later: &Demand,
        (slot, term): (Variable, Term),
        scene: &mut Scene,
    ) -> Attempt<Term> {
        let is_dead = usage_of(later) == Usage::Length;
        let runs = match term {
            Term::Tuple(mut terms) => {
                terms
                    .iter_mut()
                    .take(if is_dead { count as usize } else { 0 })
                    .for_each(|it| *it = Term::Known(Id::NULL));
                return Ok(Term::Tuple(terms));
            }
            Term::Ranked(ref runs, ranks, _) if is_dead && count < ranks.len() => {
                let forgotten =
                    scene.without_first(runs, ranks, count, &mut self.faces, &mut self.store)?;
                return Ok(forgotten.unwrap_or(term));
            }
            Term::Ranked(..) => return Ok(term),
            _ => self.runs_of(scene, term)?,
        };
        scene.set(slot, Term::Many(runs, Usage::Order));
        let count = count.min(self.measure(scene, slot)?);
        self.cut_at(scene, slot, count)?;
        let spans = self.spans(scene, scene.get(slot).map_or(&[], Term::runs));
        let (first, rest) = spans.split_at(spans.partition_point(|(_, span)| span.end <= count));
        let mut runs: Vec<Run> = first.iter().map(|(run, _)| *run).collect();
        let is_sum = later.detail == Detail::Total && later.keep.is_none();
        let total = scene.contents(&runs, &self.faces).filter(|_| is_sum).and_then(|contents| {
            contents.iter().try_fold(0_i64, |sum, (cell, copies)| {
                sum.checked_add(cell.as_small()?.checked_mul(*copies as i64)?)
            })
        });
        if is_dead {
            runs = vec![scene.add_rows(self.faces.known(&[Id::NULL]), count)];
        } else if let Some(total) = total.filter(|_| count > 0) {
            let total = self.store.intern(total.into());
            runs = [(total, 1), (Id::ZERO, count - 1)]
                .map(|(cell, count)| scene.add_rows(self.faces.known(&[cell]), count))
                .into();
        } else {
            let mentions = scene.mentions();
            let own: Vec<Run> = runs.extract_if(.., |run| mentions[run.block] == 1).collect();
            runs.insert(0, scene.mix(&own));
        }
        runs.extend(rest.iter().map(|(run, _)| *run));
        Ok(Term::Many(runs, Usage::Order))
    }
}
