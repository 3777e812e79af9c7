//! Two sorted pools that are compared place by place, as in Risk.
//!
//! Going up through the faces, the pool that has had more dice so far has the lower die in each pair
//! that is still open. If nothing else about that die can show in the pair's result, the state is
//! just how many dice each pool has had, and the results so far.

use super::Walk;
use super::actions::Case;
use super::folds::{Topic, stepwise};
use super::operate::{Attempt, Job};
use super::trellises::Query;
use crate::diagnostic::Result;
use crate::solve::lazy::{Ranks, Run, Scene, Term, array_of};
use crate::solve::plan::Label;
use crate::solve::state::{Id, Weight};
use crate::tree::Variable;
use crate::value::Value;

/// A pair with more results than this is better taken in a loop, which may need only their sum.
const MOST_RESULTS: usize = 3;

pub struct Duel {
    evidence: usize,
    pools: [(Vec<Run>, Ranks); 2],
    faces: Vec<Id>,
    results: Vec<Id>,
    /// For each face, the result of a pair whose higher die has it: if the first pool has the lower
    /// die, if the second has, and if they tie.
    outcomes: Vec<[usize; 3]>,
}

impl<W: Weight> Walk<'_, W> {
    /// Prepares the job's operators on the arrays in these variables, if they are such a comparison.
    pub(super) fn duel(
        &mut self,
        job: &Job,
        arrays: &[Variable],
        scene: &mut Scene,
    ) -> Attempt<Option<Duel>> {
        let sorted = |array: &Variable| match scene.get(*array) {
            Some(Term::Ranked(runs, ranks, _)) => Some((runs.clone(), *ranks)),
            _ => None,
        };
        let [Some(a), Some(b)] = &arrays.iter().map(sorted).collect::<Vec<_>>()[..] else {
            return Ok(None);
        };
        if job.is_ordered || (a.1.len(), a.1.is_descending) != (b.1.len(), b.1.is_descending) {
            return Ok(None);
        }
        let runs = [&a.0[..], &b.0].concat();
        let Some(faces) = self.rising_elements(scene, &runs) else { return Ok(None) };
        let Some((results, outcomes)) = self.outcomes_of_pairs(job, arrays, &faces) else {
            return self.doubt.map_or(Ok(None), |doubt| Err(self.abandon(doubt).into()));
        };
        let Some(strands) = self.worthwhile_strands(scene, &runs) else { return Ok(None) };
        let evidence = self.lay_out(scene, (&runs, &strands), &faces)?;
        let pools = [a.clone(), b.clone()];
        Ok(evidence.map(|evidence| Duel { evidence, pools, faces, results, outcomes }))
    }

    fn outcomes_of_pairs(
        &mut self,
        job: &Job,
        arrays: &[Variable],
        faces: &[Id],
    ) -> Option<(Vec<Id>, Vec<[usize; 3]>)> {
        let count = Some(faces.len()).filter(|count| *count <= u128::BITS as usize)?;
        let column = |place: fn(usize, usize) -> usize| {
            let cell = |at| self.store.value(faces[place(at, count)]);
            Value::array((0..count * count).map(cell).collect()).ok()
        };
        let operands = [column(|at, count| at / count)?, column(|at, count| at % count)?];
        let operands = arrays.iter().copied().zip(operands).collect();
        let Value::Array(table) = self.run_with(&job.codes[0], operands).ok()? else { return None };
        let (mut results, mut numbers) = (Vec::new(), Vec::new());
        for result in table.iter().map(|result| self.store.intern(result.clone())) {
            results.extend((!results.contains(&result)).then_some(result));
            numbers.push(results.iter().take(MOST_RESULTS).position(|it| *it == result)?);
        }
        if numbers.len() != count * count {
            return None;
        }
        let of = |a: usize, b: usize| numbers[a * count + b];
        let outcomes = |high: usize| {
            let is_alike = |low| of(low, high) == of(0, high) && of(high, low) == of(high, 0);
            (0..high).all(is_alike).then(|| [of(0, high), of(high, 0), of(high, high)])
        };
        Some((results, (0..count).map(outcomes).collect::<Option<_>>()?))
    }

    /// Ends a case with each multiset of results that the pairs can have.
    pub(super) fn fight(
        &mut self,
        job: &Job,
        Duel { evidence, pools, faces, results, outcomes }: Duel,
        (mut scene, weight): (Scene, &W),
        case: &mut Case<W>,
    ) -> Result<()> {
        let (after, wanted) = (&job.interface.demands_after, job.interface.wanted.as_ref());
        let ranks = pools.each_ref().map(|(_, ranks)| *ranks);
        let places = |dice: [u64; 2]| {
            [0, 1].map(|at| dice[at].clamp(ranks[at].start, ranks[at].end) - ranks[at].start)
        };
        let next =
            |&(dice, mut tally): &([u64; 2], [u64; MOST_RESULTS]), face: usize, counts: &[Id]| {
                let more = [0, 1].map(|at| dice[at] + counts[at].position() as u64);
                let ([a, b], closed) = (places(dice), places(more).into_iter().min().unwrap_or(0));
                let [first_is_lower, second_is_lower, tie] = outcomes[face];
                let waited = a.max(b).min(closed);
                tally[if a > b { first_is_lower } else { second_is_lower }] += waited - a.min(b);
                tally[tie] += closed - waited;
                (more, tally)
            };
        let mut fold = stepwise(Default::default(), next, |walk: &mut Self, (_, tally)| {
            let copies: Vec<_> = results.iter().copied().zip(*tally).collect();
            Ok(vec![walk.plainest(array_of(&copies, &walk.store)?, wanted)?])
        });
        let numbers = ranks.iter().flat_map(|it| [it.start as usize, it.end as usize]);
        let numbers = numbers.chain(outcomes.iter().flatten().copied()).map(Id::of_position);
        let query = Query {
            course: self.course(&scene, evidence, &pools.map(|(runs, _)| runs), &faces),
            topic: Topic::Step(case.step.id, numbers.chain(results.iter().copied()).collect()),
            goes_on: scene.uses_evidence(evidence, &self.faces, |it| after.is_live(it)),
        };
        let answers = self.query((&scene, evidence), query, &mut fold)?;
        self.limit_to(&mut scene, after, &[])?;
        for answer in &*answers {
            let mut scene = scene.clone();
            answer.tell(&mut scene, evidence);
            let settled = self.seal(scene, |it| after.get(it))?;
            let changes = [&[(job.target, answer.cells[0])], &settled[..]].concat();
            case.end(Label::ONWARD, &changes, &weight.times(&answer.share));
        }
        Ok(())
    }
}
