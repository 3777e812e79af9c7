//! The operations that move the elements of lazy arrays about, and never look at them.
//!
//! To find what `take(deck, 5)` or `median(pool)` picks, the evaluator runs it on `[0, 1, 2, …]`.
//! The rows of a block are exchangeable, so cutting it at a position draws none of them.

use std::ops::Range;

use super::Walk;
use super::operate::{Attempt, Job, Made, Need, answered, distinct_operands, variable_of};
use crate::builtins::Primitive;
use crate::solve::lazy::{GAP, Question, Ranks, Run, Scene, Term, Usage, has_ties};
use crate::solve::plan::named;
use crate::solve::state::{Id, Weight};
use crate::tree::{Node, Variable};
use crate::value::{Array, Kind, Value, ops};

fn numbered(positions: Range<u64>) -> Attempt<Value> {
    let mut items = Array::buffer(positions.end - positions.start)?;
    items.extend(positions.map(Value::from));
    Ok(Value::array(items)?)
}

fn as_position(value: &Value) -> Option<u64> {
    if let Value::Int(position) = value { Some(*position as u64) } else { None }
}

/// The positions, if it is a flat array of them.
fn as_positions(picked: &Value) -> Option<Vec<u64>> {
    let Value::Array(items) = picked else { return None };
    items.iter().map(as_position).collect()
}

/// The stretches of positions that follow one another, at any depth of `picked`.
fn stretches(picked: &Value) -> Vec<Range<u64>> {
    match (picked, as_positions(picked)) {
        (_, Some(positions)) => positions
            .chunk_by(|a, b| a + 1 == *b)
            .map(|it| it[0]..it[0] + it.len() as u64)
            .collect(),
        (Value::Array(items), _) => items.iter().flat_map(stretches).collect(),
        _ => as_position(picked).map(|at| at..at + 1).into_iter().collect(),
    }
}

impl<W: Weight> Walk<'_, W> {
    /// The variable that is the first operand, once the others are known.
    fn subject(&self, job: &Job, scene: &Scene) -> Attempt<Variable> {
        distinct_operands(job.node)?;
        let subject = variable_of(job.node.children()[0]).ok_or(Need::Evaluator)?;
        if scene
            .get(subject)
            .is_none_or(|term| matches!(term, Term::Known(_) | Term::One(_) | Term::Between(_)))
        {
            return Err(Need::Evaluator);
        }
        self.know_all_but(job, scene, &[subject]).map(|()| subject)
    }

    /// Readies the array in a slot to be picked from, and gives its length.
    pub(super) fn measure(&mut self, scene: &mut Scene, slot: Variable) -> Attempt<u64> {
        if let Some(Term::Many(..)) = scene.get(slot) {
            answered(scene.close_gaps(slot, &mut self.faces))?;
        }
        match scene.get(slot) {
            Some(Term::Many(runs, _)) => scene.length(runs, &self.faces),
            Some(Term::Ranked(_, ranks, _)) => Some(ranks.len()),
            Some(Term::Tuple(terms)) => Some(terms.len() as u64),
            _ => None,
        }
        .ok_or(Need::Evaluator)
    }

    pub(super) fn pick(&mut self, job: &Job, scene: &mut Scene) -> Attempt<Made> {
        let subject = self.subject(job, scene)?;
        let positions = numbered(0..self.measure(scene, subject)?)?;
        let picked = self.run_with(&job.codes[0], vec![(subject, positions)])?;
        self.picked(job, scene, subject, picked)
    }

    pub(super) fn rank(&mut self, job: &Job, scene: &mut Scene) -> Attempt<Made> {
        let subject = self.subject(job, scene)?;
        let (runs, ranks) = match self.term(scene, subject)? {
            Term::Ranked(runs, ranks, _) => (runs, Some(ranks)),
            Term::Many(runs, _) => (runs, None),
            _ => return Err(Need::Evaluator),
        };
        let elements = scene.elements(&runs, &self.faces);
        let kind = elements.first().map_or(Kind::Number, |first| self.store.value(*first).kind());
        let is_statistic =
            matches!(named(job.node), Some((Primitive::Median | Primitive::Quantile, _)));
        if elements.iter().any(|element| self.store.value(*element).kind() != kind)
            || kind > if is_statistic { Kind::Number } else { Kind::Dictionary }
            || kind < Kind::Number && is_statistic
            || has_ties(&elements, &self.store)
        {
            return Err(Need::Evaluator);
        }
        answered(scene.ask_length(&runs, &mut self.faces))?;
        let end = scene.length(&runs, &self.faces).unwrap_or_default();
        let ranks = Ranks {
            is_descending: false,
            ..ranks.unwrap_or(Ranks { start: 0, end, is_descending: false })
        };
        let picked = self.run_with(&job.codes[0], vec![(subject, numbered(0..ranks.len())?)])?;
        let sorted = scene.hold(Term::Ranked(runs, ranks, Usage::Order));
        self.picked(job, scene, sorted, picked)
    }

    /// If no two faces have one key, the order of the array cannot show in the result.
    pub(super) fn by_key(&mut self, job: &Job, scene: &mut Scene) -> Attempt<Made> {
        let subject = self.subject(job, scene)?;
        let Term::Many(runs, _) = self.term(scene, subject)? else { return Err(Need::Evaluator) };
        let elements = scene.elements(&runs, &self.faces);
        let mut rising: Vec<Value> = elements.iter().map(|it| self.store.value(*it)).collect();
        rising.sort();
        let falling = Value::array(rising.iter().rev().cloned().collect())?;
        let rising = Value::array(rising)?;
        // Two faces that never come up together may have keys that cannot be compared.
        let mut sorted = |faces: &Value| {
            self.run_with(&job.codes[2], vec![(subject, faces.clone())])
                .map_err(|_| Need::Evaluator)
        };
        let by_key = sorted(&rising)?;
        if by_key != sorted(&falling)? || has_ties(&elements, &self.store) {
            return Err(Need::Evaluator);
        }
        let is_sort = matches!(named(job.node), Some((Primitive::Sort, _)));
        if !is_sort || by_key != rising && by_key != falling {
            return Ok(Made::AnyOrder(Term::Many(runs, Usage::Contents), subject));
        }
        answered(scene.ask_length(&runs, &mut self.faces))?;
        let end = scene.length(&runs, &self.faces).unwrap_or_default();
        let ranks = Ranks { start: 0, end, is_descending: by_key != rising };
        Ok(Made::Term(Term::Ranked(runs, ranks, Usage::Order)))
    }

    /// The elements of the array in `slot` at some positions, in the shape of `picked`.
    fn picked(
        &mut self,
        job: &Job,
        scene: &mut Scene,
        slot: Variable,
        mut picked: Value,
    ) -> Attempt<Made> {
        if let Some(mut positions) = as_positions(&picked)
            .filter(|_| !job.is_ordered && !matches!(scene.get(slot), Some(Term::Tuple(_))))
        {
            positions.sort_unstable();
            picked = Value::array(positions.into_iter().map(Value::from).collect())?;
        }
        let stretches = stretches(&picked);
        if let Some(Term::Many(..)) = scene.get(slot) {
            if let Some(reversed) = self.reversed(job, scene, slot, &stretches, &picked) {
                return Ok(Made::Term(reversed));
            }
            for end in stretches.iter().flat_map(|stretch| [stretch.start, stretch.end]) {
                self.cut_at(scene, slot, end)?;
            }
        }
        let term = self.term(scene, slot)?;
        if let Some(term) = self.elements_at(scene, &term, &picked) {
            return Ok(Made::Term(term));
        }
        // Ranks that are not in a row are picked from those between them.
        let Term::Ranked(runs, ranks, _) = term else { return Err(Need::Evaluator) };
        let first = stretches.iter().map(|it| it.start).min().ok_or(Need::Evaluator)?;
        let end = stretches.iter().map(|it| it.end).max().unwrap_or(first);
        let hull: Vec<u64> = (first..end).map(|position| ranks.at(position)).collect();
        let hull = Ranks::of(&hull).ok_or(Need::Evaluator)?;
        let positions = ops::binary(crate::syntax::ast::BinaryOp::Subtract, picked, first.into())?;
        Ok(Made::Picks(Term::Ranked(runs, hull, Usage::Order), positions))
    }

    /// A block backwards is as good as the block, if nothing will see it forwards again.
    fn reversed(
        &self,
        job: &Job,
        scene: &Scene,
        slot: Variable,
        stretches: &[Range<u64>],
        picked: &Value,
    ) -> Option<Term> {
        let runs = scene.get(slot)?.runs();
        let backwards = (0..scene.length(runs, &self.faces)?).rev().map(|at| at..at + 1);
        let mentions = scene.mentions();
        let is_reversal = !job.interface.demands_after.is_live(slot)
            && stretches.len() > 1
            && as_positions(picked).is_some()
            && backwards.eq(stretches.iter().cloned())
            && runs.iter().all(|run| mentions[run.block] == 1);
        is_reversal.then(|| Term::Many(runs.iter().rev().copied().collect(), Usage::Order))
    }

    /// The runs of an array without gaps, each with the positions that it covers.
    pub(super) fn spans(&self, scene: &Scene, runs: &[Run]) -> Vec<(Run, Range<u64>)> {
        let mut end = 0;
        let span = |run: &Run| {
            let start = end;
            end += scene.length(&[*run], &self.faces).unwrap_or_default();
            (start < end).then_some((*run, start..end))
        };
        runs.iter().filter_map(span).collect()
    }

    /// Makes `position` the start of a run of the array in `slot`.
    pub(super) fn cut_at(
        &mut self,
        scene: &mut Scene,
        slot: Variable,
        position: u64,
    ) -> Attempt<()> {
        let spans = self.spans(scene, scene.get(slot).map_or(&[], Term::runs));
        let Some((run, span)) =
            spans.iter().find(|(_, it)| it.start < position && position < it.end)
        else {
            return Ok(());
        };
        answered(scene.ask_counted((run.block, 0), &self.faces))?;
        if scene.blocks[run.block].len() > 1 {
            return Err(Need::Answer(Question::Cut(run.block, position - span.start)));
        }
        scene.cut(run.block, &[(0, position - span.start)]);
        Ok(())
    }

    fn elements_at(&self, scene: &Scene, term: &Term, picked: &Value) -> Option<Term> {
        match (term, picked, as_positions(picked)) {
            (Term::Tuple(terms), Value::Int(at), _) => Some(terms[*at as usize].clone()),
            (Term::Many(runs, _), Value::Int(at), _) => {
                let spans = self.spans(scene, runs);
                Some(Term::One(spans.iter().find(|(_, span)| span.start == *at as u64)?.0))
            }
            (Term::Many(runs, _), _, Some(_)) => {
                let spans = self.spans(scene, runs);
                let within = |stretch: Range<u64>| {
                    let first = spans.partition_point(|(_, span)| span.start < stretch.start);
                    spans[first..]
                        .iter()
                        .take_while(move |(_, span)| span.end <= stretch.end)
                        .map(|it| it.0)
                };
                Some(Term::Many(
                    stretches(picked).into_iter().flat_map(within).collect(),
                    Usage::Order,
                ))
            }
            (Term::Ranked(runs, ranks, _), _, Some(positions)) => Some(match &positions[..] {
                [] => Term::Many(Vec::new(), Usage::Order),
                _ => {
                    let ranks: Vec<u64> = positions.iter().map(|at| ranks.at(*at)).collect();
                    Term::Ranked(runs.clone(), Ranks::of(&ranks)?, Usage::Order)
                }
            }),
            (_, Value::Array(items), _) => items
                .iter()
                .map(|it| self.elements_at(scene, term, it))
                .collect::<Option<_>>()
                .map(Term::Tuple),
            _ => None,
        }
    }

    pub(super) fn gather(&mut self, job: &Job, scene: &mut Scene) -> Attempt<Term> {
        let operands = job.node.children();
        let (arrays, singles) = operands.split_at(match named(job.node) {
            Some((Primitive::Append, _)) => 1,
            Some(_) => operands.len(),
            None => 0,
        });
        let terms = |this: &mut Self, nodes: &[&Node]| -> Attempt<Vec<Term>> {
            nodes.iter().map(|node| this.operand(scene, node)).collect()
        };
        let (firsts, lasts) = (terms(self, arrays)?, terms(self, singles)?);
        let is_single = |term: &Term| matches!(term, Term::Known(_) | Term::One(_));
        let is_nested =
            !lasts.iter().all(is_single) || firsts.iter().any(|it| matches!(it, Term::Tuple(_)));
        if is_nested && firsts.iter().all(|it| matches!(it, Term::Known(_) | Term::Tuple(_))) {
            let mut all = Vec::new();
            for first in firsts {
                match first {
                    Term::Tuple(terms) => all.extend(terms),
                    known => all.extend(
                        self.cells_of(known.as_known().unwrap_or(Id::NULL))?
                            .into_iter()
                            .map(Term::Known),
                    ),
                }
            }
            return Ok(Term::Tuple([all, lasts].concat()));
        }
        let mut runs = Vec::new();
        for (node, term) in arrays.iter().zip(firsts) {
            runs.extend(match variable_of(node) {
                Some(variable) => self.runs(scene, variable, job.is_ordered)?,
                None => self.runs_of(scene, term)?,
            });
        }
        for (node, term) in singles.iter().zip(lasts) {
            runs.push(self.row_of(scene, node, term)?);
        }
        Ok(Term::Many(runs, Usage::Order))
    }

    /// An operand as one element.
    fn row_of(&mut self, scene: &mut Scene, operand: &Node, term: Term) -> Attempt<Run> {
        match term {
            Term::One(run) => Ok(run),
            Term::Known(id) => Ok(scene.add_rows(self.faces.known(&[id]), 1)),
            _ => Err(variable_of(operand).map_or(Need::Evaluator, Need::Value)),
        }
    }

    /// `update(items, value, index)`
    pub(super) fn store_at(&mut self, job: &Job, scene: &mut Scene) -> Attempt<Made> {
        distinct_operands(job.node)?;
        let [items, value, index] = job.node.children()[..] else { return Err(Need::Evaluator) };
        let (Some(items), value_term) = (variable_of(items), self.operand(scene, value)?) else {
            return Err(Need::Evaluator);
        };
        let index = match (self.operand(scene, index)?, variable_of(index)) {
            (Term::Known(index), _) => self.store.value(index),
            (Term::Many(..), Some(mask)) => {
                return self.store_where(job, scene, [items, mask], value).map(Made::Term);
            }
            (_, variable) => return Err(variable.map_or(Need::Evaluator, Need::Value)),
        };
        let mut runs = self.runs(scene, items, true)?;
        answered(scene.ask_length(&runs, &mut self.faces))?;
        let len = scene.length(&runs, &self.faces).unwrap_or_default();
        let is_spread = matches!(index, Value::Array(_)) && self.is_array(&value_term);
        match is_spread {
            true => runs.extend(self.runs_of(scene, value_term)?),
            false => runs.push(self.row_of(scene, value, value_term)?),
        }
        let all = scene.hold(Term::Many(runs, Usage::Order));
        let end = self.measure(scene, all)?;
        let (mut picked, new) =
            (numbered(0..len)?, if is_spread { numbered(len..end)? } else { len.into() });
        // The evaluator has the better words for a mistake.
        if crate::value::index::put(&mut picked, &index, new.clone()).is_err() {
            let values = [(Some(items), picked), (variable_of(value), new)];
            self.run_with(
                &job.codes[0],
                values.into_iter().filter_map(|(it, value)| Some((it?, value))).collect(),
            )?;
            return Err(Need::Evaluator);
        }
        self.picked(job, scene, all, picked)
    }

    pub(super) fn is_array(&self, term: &Term) -> bool {
        match term {
            Term::Known(id) => matches!(self.store.value(*id), Value::Array(_)),
            Term::One(_) | Term::Between(_) => false,
            Term::Many(..) | Term::Ranked(..) | Term::Tuple(_) => true,
        }
    }

    pub(super) fn without(&mut self, job: &Job, scene: &mut Scene) -> Attempt<Term> {
        let subject = self.subject(job, scene)?;
        let mut runs = self.runs(scene, subject, job.is_ordered)?;
        let removed =
            self.operand(scene, job.node.children()[1])?.as_known().ok_or(Need::Evaluator)?;
        let removed = match self.store.value(removed) {
            Value::Array(items) => items.into_vec(),
            Value::Dict(_) => return Err(Need::Evaluator),
            single => vec![single],
        };
        if has_ties(&scene.elements(&runs, &self.faces), &self.store) {
            return Err(Need::Evaluator);
        }
        for item in removed {
            let (at, place) = self.find(job, scene, &runs, &item)?;
            answered(scene.ask_counted((runs[at].block, place), &self.faces))?;
            runs[at] = scene.without_row(runs[at], place, &mut self.faces);
        }
        Ok(Term::Many(runs, Usage::Order))
    }

    /// The first run that has `item`, and the place of its group there.
    fn find(
        &mut self,
        job: &Job,
        scene: &Scene,
        runs: &[Run],
        item: &Value,
    ) -> Attempt<(usize, usize)> {
        for (at, run) in runs.iter().enumerate() {
            let mut found = Vec::new();
            for (place, group, column) in scene.groups(&[*run]) {
                let matches = |cell| {
                    if cell != GAP && self.store.value(cell) == *item { Id::ZERO } else { GAP }
                };
                let matches = self.faces.map(column, matches);
                match scene.is_present(group, matches, &self.faces) {
                    Some(true) => found.push((place.1, group.count)),
                    Some(false) => {}
                    None => return Err(Need::Answer(Question::Split(place, matches))),
                }
            }
            // What is left once the first of several has gone is no longer in a random order.
            let is_any = !job.is_ordered || scene.alike(*run, &self.faces).is_some();
            match found[..] {
                [] => {}
                [(place, 1)] => return Ok((at, place)),
                [(place, _), ..] if is_any => return Ok((at, place)),
                _ => return Err(Need::Answer(Question::Cut(run.block, 1))),
            }
        }
        Err(Need::Evaluator)
    }
}
