//! Calls that are not in tail position, solved once for each key.
//!
//! A call that meets itself takes the best answer so far, in which some weight is still waiting.
//! The outermost call repeats until that weight is too small to matter. In fractions it repeats until
//! the limit of the answers can be worked out, which it can if no call waits on itself twice over.

use std::rc::Rc;

use dashu_base::BitTest;
use dashu_ratio::RBig;
use foldhash::HashMap;
use indexmap::IndexSet;

use super::actions::Case;
use super::memo::Outcomes;
use super::operate::Need;
use super::{Exits, Walk};
use crate::diagnostic::Result;
use crate::limits::CALL_DEPTH;
use crate::solve::chain::{NEGLIGIBLE, Sequence};
use crate::solve::lazy::Scene;
use crate::solve::plan::{Label, Procedure};
use crate::solve::refusal;
use crate::solve::state::{Id, Table, Weight, Wide};
use crate::tree::Variable;

/// How deep calls go at first. It doubles whenever deeper ones matter.
const FIRST_DEPTH: usize = 128;

const MOST_ROUNDS: u32 = 20_000;

/// A call that waits on itself keeps even its rarest outcomes, until it has this many.
const MANY_OUTCOMES: usize = 1_000;

/// How far fractions follow a recursion that waits on itself: in rounds, in outcomes of the waiting
/// calls, and in the bits of a denominator.
const MOST_EXACT_ROUNDS: usize = 200;
const MOST_EXACT_OUTCOMES: usize = 2_000;
const MOST_EXACT_BITS: usize = 20_000;

/// The weights in the waiting answers, round by round.
#[derive(Default)]
struct History {
    /// What each weight belongs to: a procedure, its key, and one of its outcomes.
    places: IndexSet<(usize, Vec<Id>, Label, Vec<Id>)>,
    sequence: Sequence,
    rounds: usize,
}

pub struct Calls<W> {
    /// The answers for each procedure, by the values of its `entry`.
    answers: Vec<HashMap<Vec<Id>, Answer<W>>>,
    round: u32,
    depth: usize,
    deepest: usize,
    /// The waiting weight in all the answers of this round.
    waiting: Wide,
}

struct Answer<W> {
    /// Their outputs are the procedure's `exit`.
    outcomes: Rc<Outcomes<W>>,
    /// The last round that has started on it, or `None` once nothing in it waits.
    round: Option<u32>,
}

impl<W: Weight> Calls<W> {
    pub fn new(procedures: usize) -> Self {
        let answers = (0..procedures).map(|_| HashMap::default()).collect();
        Self { answers, round: 0, depth: 0, deepest: FIRST_DEPTH, waiting: Wide::ZERO }
    }

    /// Notes this round's answers, and replaces them with their limit if that is now known.
    fn extrapolate(&mut self, history: &mut History, name: &str) -> Result<()> {
        let (mut term, mut bits) = (vec![RBig::ZERO; history.places.len()], 0);
        for (procedure, answers) in self.answers.iter().enumerate() {
            for (key, answer) in answers.iter().filter(|(_, answer)| answer.round.is_some()) {
                for (label, cells, weight) in answer.outcomes.iter() {
                    let place = (procedure, key.clone(), label, cells.to_vec());
                    let (at, is_new) = history.places.insert_full(place);
                    if is_new {
                        term.push(RBig::ZERO);
                        history.sequence = Sequence::default();
                    }
                    term[at] += weight.to_value()?.to_ratio().unwrap_or_default();
                    bits = bits.max(term[at].denominator().bit_len());
                }
            }
        }
        history.rounds += 1;
        if history.rounds > MOST_EXACT_ROUNDS
            || term.len() > MOST_EXACT_OUTCOMES
            || bits > MOST_EXACT_BITS
        {
            return Err(refusal::circular_in_fractions(name));
        }
        let Some(limit) = history.sequence.push(term)? else { return Ok(()) };
        let mut settled: HashMap<(usize, &[Id]), Outcomes<W>> = HashMap::default();
        for ((procedure, key, label, cells), weight) in history.places.iter().zip(&limit) {
            if weight.is_zero() {
                continue;
            }
            // Then the recursion may never end, which `exact` will say.
            if label.is_waiting() {
                return Err(refusal::circular_in_fractions(name));
            }
            let outcomes =
                settled.entry((*procedure, key)).or_insert_with(|| Outcomes::new(cells.len()));
            outcomes.push(*label, cells.iter().copied(), W::from_ratio(weight));
        }
        for ((procedure, key), outcomes) in settled {
            self.answers[procedure]
                .insert(key.to_vec(), Answer { outcomes: Rc::new(outcomes), round: None });
        }
        Ok(())
    }
}

fn weight_at<W: Weight>(outcomes: &Outcomes<W>, label: Label) -> Wide {
    let there = outcomes.iter().filter(|(other, ..)| *other == label);
    there.fold(Wide::ZERO, |sum, (.., weight)| sum + weight.to_wide())
}

fn all_waiting<W: Weight>(procedure: &Procedure, label: Label) -> Rc<Outcomes<W>> {
    let mut outcomes = Outcomes::new(procedure.exit.len());
    outcomes.push_bare(label, W::ONE);
    Rc::new(outcomes)
}

/// Leaves the outcomes that weigh under `least` waiting. Otherwise a call that waits on itself twice
/// over would square its outcomes with each round.
fn postpone_rare<W: Weight>(outcomes: &Outcomes<W>, least: Wide) -> Outcomes<W> {
    let (mut kept, mut postponed) = (outcomes.emptied(), W::ZERO);
    for (label, cells, weight) in outcomes.iter() {
        match label {
            Label::ONWARD if weight.to_wide() < least => postponed.add(weight),
            Label::CIRCULAR => postponed.add(weight),
            _ => kept.push(label, cells.iter().copied(), weight.clone()),
        }
    }
    kept.push_bare(Label::CIRCULAR, postponed);
    kept
}

impl<W: Weight> Walk<'_, W> {
    /// Hands the callee the lazy values that it takes. One that shares with a value which stays
    /// behind is drawn first, since the callee could not tell that one what it had learnt.
    pub(super) fn call_with(
        &mut self,
        target: Variable,
        number: usize,
        args: &[Variable],
        mut scene: Scene,
        weight: W,
        case: &mut Case<W>,
    ) -> Result<()> {
        let (procedure, interface) = (&self.game.procedures[number], &case.step.interface);
        let source = |variable: Variable| {
            procedure.params.iter().position(|it| *it == variable).map_or(variable, |at| args[at])
        };
        let name =
            |passed: Variable| procedure.entry.iter().copied().find(|it| source(*it) == passed);
        let passed: Vec<Variable> = procedure.entry.iter().map(|it| source(*it)).collect();
        self.limit_to(&mut scene, &interface.demands_after, &passed)?;
        scene.tidy(&mut self.faces, &mut self.store)?;
        let (mut key, mut settled) = (case.key.to_vec(), Vec::new());
        for mut part in scene.clone().into_parts(&mut self.faces) {
            let given: Vec<Variable> =
                part.slots.iter().map(|(it, _)| *it).filter(|it| passed.contains(it)).collect();
            if given.is_empty() {
                settled.extend(self.seal(part, |it| interface.demands_after.get(it))?);
                continue;
            }
            if given.len() < part.slots.len() {
                return self.meet(
                    Need::Value(given[0]),
                    scene,
                    weight,
                    case,
                    &mut |this, scene, weight, case| {
                        this.call_with(target, number, args, scene, weight, case)
                    },
                );
            }
            part.slots
                .iter_mut()
                .for_each(|(variable, _)| *variable = name(*variable).unwrap_or(*variable));
            for (variable, id) in self.seal(part, |it| interface.demands_before.get(source(it)))? {
                let cells = key.iter_mut().zip(&interface.keys);
                cells.filter(|(_, it)| **it == source(variable)).for_each(|(cell, _)| *cell = id);
            }
        }
        self.call(target, number, args, &mut case.with(&key, &weight, &settled))
    }

    fn call(
        &mut self,
        target: Variable,
        number: usize,
        args: &[Variable],
        case: &mut Case<W>,
    ) -> Result<()> {
        let procedure = &self.game.procedures[number];
        let given = |variable: &Variable| {
            let position = procedure.params.iter().position(|param| param == variable);
            case.held(position.map_or(*variable, |at| args[at])).unwrap_or(Id::NULL)
        };
        let key: Vec<Id> = procedure.entry.iter().map(given).collect();
        let (outcomes, leftover) = match self.calls.depth {
            0 => self.settle_call(number, &key, case.step.span),
            _ => self.answer(number, &key).map(|outcomes| (outcomes, None)),
        }
        .map_err(|error| error.inside(&procedure.name, case.step.span))?;
        let result =
            procedure.exit.iter().position(|it| *it == procedure.result).expect("it is live");
        for (label, cells, weight) in outcomes.iter() {
            match (label, leftover) {
                (Label::ONWARD, _) => {
                    let globals = procedure.exit.iter().copied().zip(cells.iter().copied());
                    let globals = globals.filter(|(it, _)| *it != procedure.result);
                    let changes: Vec<_> =
                        [(target, cells[result])].into_iter().chain(globals).collect();
                    case.end(label, &changes, weight);
                }
                (_, Some(leftover)) if label.is_waiting() => case.stop(leftover, weight),
                _ => case.stop(label, weight),
            }
        }
        Ok(())
    }

    /// The answer for an outermost call, and where the weight that still waits in it goes.
    fn settle_call(
        &mut self,
        number: usize,
        key: &[Id],
        span: crate::diagnostic::Span,
    ) -> Result<(Rc<Outcomes<W>>, Option<Label>)> {
        let (mut last_waiting, mut left) = (Wide::ZERO, Wide::ONE);
        let mut history = History::default();
        for _ in 0..MOST_ROUNDS {
            (self.calls.round, self.calls.waiting) = (self.calls.round + 1, Wide::ZERO);
            let outcomes = self.answer(number, key)?;
            let [circular, too_deep] =
                [Label::CIRCULAR, Label::TOO_DEEP].map(|it| weight_at(&outcomes, it));
            left = circular + too_deep;
            if left.is_zero() {
                return Ok((outcomes, None));
            }
            if W::IS_EXACT && !circular.is_zero() {
                self.calls.extrapolate(&mut history, &self.game.procedures[number].name)?;
                continue;
            }
            if left < self.cut && (!W::IS_EXACT || self.calls.deepest > 8 * FIRST_DEPTH) {
                return self.allow_cut_off().map(|()| (outcomes, Some(Label::CUT_OFF)));
            }
            if too_deep > circular {
                if self.calls.deepest >= CALL_DEPTH {
                    break;
                }
                self.calls.deepest = CALL_DEPTH.min(self.calls.deepest * 2);
            } else if std::mem::replace(&mut last_waiting, self.calls.waiting) == self.calls.waiting
            {
                self.endless_loop = Some(span);
                return Ok((outcomes, Some(Label::ENDLESS)));
            }
        }
        Err(refusal::still_going(refusal::too_much_work(), left))
    }

    fn answer(&mut self, number: usize, key: &[Id]) -> Result<Rc<Outcomes<W>>> {
        let (procedure, round) = (&self.game.procedures[number], self.calls.round);
        let is_too_deep = self.calls.depth >= self.calls.deepest;
        match self.calls.answers[number].get_mut(key) {
            Some(known) if is_too_deep || known.round.is_none_or(|last| last == round) => {
                return Ok(known.outcomes.clone());
            }
            Some(known) => known.round = Some(round),
            None if is_too_deep => return Ok(all_waiting(procedure, Label::TOO_DEEP)),
            None => {
                let answer = Answer {
                    outcomes: all_waiting(procedure, Label::CIRCULAR),
                    round: Some(round),
                };
                self.calls.answers[number].insert(key.to_vec(), answer);
            }
        }
        let (mut exits, mut outcomes) = (Exits::new(), Outcomes::new(procedure.exit.len()));
        self.calls.depth += 1;
        let entry = Table::certain(procedure.entry.clone(), key);
        let ended =
            crate::stack::grow(|| self.steps(&procedure.steps, entry, &mut exits)).flatten();
        self.calls.depth -= 1;
        exits.send(Label::ONWARD, ended?);
        outcomes.gather(exits, &procedure.exit, 1);
        self.spend(outcomes.len(), self.calls.answers[number].len() * 4)?;
        if !W::IS_EXACT
            && outcomes.len() > MANY_OUTCOMES
            && outcomes.labels.contains(&Label::CIRCULAR)
        {
            outcomes = postpone_rare(&outcomes, self.cut * Wide::new(NEGLIGIBLE));
        }
        let waiting = weight_at(&outcomes, Label::CIRCULAR) + weight_at(&outcomes, Label::TOO_DEEP);
        self.calls.waiting = self.calls.waiting + waiting;
        let (outcomes, round) = (Rc::new(outcomes), (!waiting.is_zero()).then_some(round));
        self.calls.answers[number]
            .insert(key.to_vec(), Answer { outcomes: outcomes.clone(), round });
        Ok(outcomes)
    }
}
