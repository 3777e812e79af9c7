//! Drawing a lazy value for the evaluator, in no more detail than it can tell.
//!
//! Whatever else in the scene depends on the value must learn the same, so those groups are split.
//! The groups that nothing else depends on are summed up as urns, which is far cheaper.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::Walk;
use super::trellises::Answer;
use crate::diagnostic::Result;
use crate::limits::EXACT_STATES;
use crate::solve::draw::{self, Urn};
use crate::solve::lazy::{
    GAP, Inquiry, Question, Ranks, Run, Scene, Term, Usage, array_of, has_ties,
};
use crate::solve::plan::{Demand, Detail, End, Keep};
use crate::solve::refusal;
use crate::solve::state::{Id, Weight};
use crate::sorted::CompactSort;
use crate::tree::Variable;
use crate::value::Value;

/// Values, each with its probability.
pub type Values<W> = Vec<(Id, W)>;

/// Takes a scene, and the values that were drawn with it.
pub type Then<'a, 'w, W> = dyn FnMut(&mut Walk<'w, W>, Scene, Values<W>) -> Result<()> + 'a;

enum Progress<W> {
    Ask(Question),
    Guess(u64, Vec<Value>),
    Drawn(Values<W>),
    /// Each value leaves the rows with evidence of its own.
    Counted(super::folds::Answered<W>),
}

use Progress::{Ask, Counted, Drawn, Guess};

impl<'w, W: Weight> Walk<'w, W> {
    /// Draws the term in the slot `held`, and empties that slot.
    pub(super) fn reveal(
        &mut self,
        mut scene: Scene,
        held: Variable,
        demand: &Demand,
        weight: W,
        then: &mut Then<'_, 'w, W>,
    ) -> Result<()> {
        scene.get_mut(held).into_iter().try_for_each(|term| self.weaken(term, demand))?;
        match scene.get(held) {
            Some(Term::Tuple(_)) => return self.reveal_tuple(scene, held, demand, weight, then),
            Some(&Term::Between(interval)) => {
                scene.remove(held);
                return self.reveal_interval(scene, interval, weight, then);
            }
            Some(Term::Many(runs, Usage::Order)) => self.check_orders(&scene, runs)?,
            _ => {}
        }
        self.reveal_rows(scene, held, demand, weight, then)
    }

    fn reveal_rows(
        &mut self,
        mut scene: Scene,
        held: Variable,
        demand: &Demand,
        weight: W,
        then: &mut Then<'_, 'w, W>,
    ) -> Result<()> {
        match self.progress(&mut scene, held, demand)? {
            Ask(question) => self.ask(&scene, question, &weight, &mut |this, scene, weight| {
                this.reveal_rows(scene, held, demand, weight, then)
            }),
            Guess(rank, values) => values.iter().try_for_each(|value| {
                self.suppose(
                    scene.clone(),
                    (held, rank, value),
                    weight.clone(),
                    &mut |this, scene, weight| this.reveal_rows(scene, held, demand, weight, then),
                )
            }),
            Drawn(mut values) => {
                values.iter_mut().for_each(|(_, share)| *share = share.times(&weight));
                scene.remove(held);
                then(self, scene, values)
            }
            Counted((evidence, answers)) => {
                scene.remove(held);
                let value = |answer: &Answer<W>| (answer.cells[0], answer.share.times(&weight));
                if !scene.uses_evidence(evidence, &self.faces, |_| true) {
                    return then(self, scene, answers.iter().map(value).collect());
                }
                answers.iter().try_for_each(|answer| {
                    let mut scene = scene.clone();
                    answer.tell(&mut scene, evidence);
                    then(self, scene, vec![value(answer)])
                })
            }
        }
    }

    /// Gives `then` the ways for the element at a rank of a slot to be `value`, and drops the others.
    fn suppose(
        &mut self,
        scene: Scene,
        guess @ (held, start, value): (Variable, u64, &Value),
        weight: W,
        then: &mut dyn FnMut(&mut Self, Scene, W) -> Result<()>,
    ) -> Result<()> {
        let runs = scene.get(held).map_or(&[][..], Term::runs);
        if let Some(question) = scene.ask_around(runs, value, &mut self.faces, &self.store) {
            return self.ask(&scene, question, &weight, &mut |this, scene, weight| {
                this.suppose(scene, guess, weight, then)
            });
        }
        let rank = Ranks { start, end: start + 1, is_descending: false };
        match scene.known_ranks(runs, rank, &self.faces, &self.store).as_deref() {
            Some([(cell, _)]) if self.store.value(*cell) == *value => then(self, scene, weight),
            _ => Ok(()),
        }
    }

    fn progress(
        &mut self,
        scene: &mut Scene,
        held: Variable,
        demand: &Demand,
    ) -> Result<Progress<W>> {
        match scene.get(held).cloned().expect("it is held") {
            Term::Known(id) => self.certainly(self.store.value(id), demand),
            Term::One(_) => Ok(match self.ask_apart(scene, held) {
                Some(question) => Ask(question),
                None => Drawn(scene.apart(held, &self.faces, &self.store)[0].0.chances()),
            }),
            Term::Many(runs, Usage::Length) => match scene.length(&runs, &self.faces) {
                Some(length) => {
                    self.certainly(array_of(&[(Id::NULL, length)], &self.store)?, demand)
                }
                None => Ok(Ask(scene.ask_length(&runs, &mut self.faces).expect("it is unknown"))),
            },
            Term::Many(_, Usage::Order) => self.in_order(scene, held),
            Term::Many(runs, Usage::Contents) => self.in_no_order(scene, held, &runs, demand),
            Term::Ranked(_, ranks, Usage::Length) => {
                self.certainly(array_of(&[(Id::NULL, ranks.len())], &self.store)?, demand)
            }
            Term::Ranked(runs, ranks, _) => self.by_rank(scene, held, &runs, ranks, demand),
            Term::Between(_) | Term::Tuple(_) => unreachable!("these have no rows"),
        }
    }

    fn certainly(&mut self, value: Value, demand: &Demand) -> Result<Progress<W>> {
        Ok(Drawn(vec![(self.plainest(value, Some(demand))?, W::ONE)]))
    }

    /// What must be asked before the slot's groups are urns that nothing else depends on.
    fn ask_apart(&mut self, scene: &Scene, held: Variable) -> Option<Question> {
        scene.ask_shared(held, &self.faces).or_else(|| scene.ask_bins(held, &mut self.faces))
    }

    fn in_no_order(
        &mut self,
        scene: &mut Scene,
        held: Variable,
        runs: &[Run],
        demand: &Demand,
    ) -> Result<Progress<W>> {
        if scene.contents(runs, &self.faces).is_some() {
            let apart = scene.apart(held, &self.faces, &self.store);
            return self.summarise(apart, None, demand).map(Drawn);
        }
        let is_sum = demand.detail == Detail::Total && demand.keep.is_none() && !demand.length;
        if let Some(question) = scene.ask_length(runs, &mut self.faces) {
            let is_whole = |cell: &Id| self.store.value(*cell).to_i64().is_some();
            if !is_sum || !scene.elements(runs, &self.faces).iter().all(is_whole) {
                return Ok(Ask(question));
            }
            // A gap adds nothing to a total, so it need not be known how many there are.
            let fill = |cell| if cell == GAP { Id::ZERO } else { cell };
            let runs: Vec<Run> =
                runs.iter().map(|run| scene.map(*run, &mut self.faces, fill)).collect();
            scene.set(held, Term::Many(runs, Usage::Contents));
            return self.progress(scene, held, demand);
        }
        if demand.keep.is_some() && !has_ties(&scene.elements(runs, &self.faces), &self.store) {
            let end = scene.length(runs, &self.faces).unwrap_or_default();
            return self.by_rank(
                scene,
                held,
                runs,
                Ranks { start: 0, end, is_descending: false },
                demand,
            );
        }
        if scene.ask_shared(held, &self.faces).is_some()
            && demand.keep.is_none()
            && let Some(answered) = self.summarise_counted(scene, (held, runs), None, demand)?
        {
            return Ok(Counted(answered));
        }
        match self.ask_apart(scene, held) {
            Some(question) => Ok(Ask(question)),
            None => {
                self.summarise(scene.apart(held, &self.faces, &self.store), None, demand).map(Drawn)
            }
        }
    }

    fn by_rank(
        &mut self,
        scene: &mut Scene,
        held: Variable,
        runs: &[Run],
        mut ranks: Ranks,
        demand: &Demand,
    ) -> Result<Progress<W>> {
        match demand.keep {
            Some(Keep { end: End::Highest, count }) => {
                ranks.start = ranks.end - count.min(ranks.len())
            }
            Some(Keep { end: End::Lowest, count }) => {
                ranks.end = ranks.start + count.min(ranks.len())
            }
            None => {}
        }
        if let Some(mut copies) = scene.known_ranks(runs, ranks, &self.faces, &self.store) {
            if ranks.is_descending {
                copies.reverse();
            }
            return self.certainly(array_of(&copies, &self.store)?, demand);
        }
        let inquiry = match scene.ask_shared(held, &self.faces) {
            Some(_) => scene.ask_ranks(runs, ranks, &mut self.faces, &self.store),
            None => scene.ask_bins(held, &mut self.faces).map(Inquiry::Ask),
        };
        match inquiry {
            // Going in from an end for a few dice leaves the others independent, which is better.
            Some(_)
                if (demand.detail == Detail::Total && ranks.len() > 2
                    || scene.groups(runs).any(|(_, group, _)| scene.counted(group).is_some()))
                    && let Some(answered) =
                        self.summarise_counted(scene, (held, runs), Some(ranks), demand)? =>
            {
                Ok(Counted(answered))
            }
            Some(Inquiry::Ask(question)) => Ok(Ask(question)),
            Some(Inquiry::Guess(rank, values)) => Ok(Guess(rank, values)),
            None => self
                .summarise(scene.apart(held, &self.faces, &self.store), Some(ranks), demand)
                .map(Drawn),
        }
    }

    /// Splits until the only unknown rows are from one urn, and lists the ways for those to fall.
    fn in_order(&mut self, scene: &mut Scene, held: Variable) -> Result<Progress<W>> {
        if let Some(question) = scene.close_gaps(held, &mut self.faces) {
            return Ok(Ask(question));
        }
        let runs = scene.get(held).map_or(&[][..], Term::runs);
        let alike: Vec<_> = runs.iter().map(|run| scene.alike(*run, &self.faces)).collect();
        let open = || runs.iter().zip(&alike).filter(|it| it.1.is_none()).map(|(run, _)| *run);
        if let Some(run) = open().find(|run| scene.blocks[run.block].len() > 1) {
            return Ok(Ask(Question::Cut(run.block, 1)));
        }
        let first_row = |run: Run| match scene.ask_contents(&[run], &self.faces) {
            Some(question) if scene.rows(run.block) == 1 => Ask(question),
            _ => Ask(Question::Cut(run.block, 1)),
        };
        if let Some(run) = open().find(|run| scene.is_shared(held, (run.block, 0), &self.faces)) {
            return Ok(first_row(run));
        }
        let mut urns = scene.apart(held, &self.faces, &self.store);
        urns.retain(|(urn, _)| urn.len() != 1 || matches!(urn, Urn::Cards(_)));
        if let Some(run) = open().next().filter(|_| urns.len() > 1) {
            return Ok(first_row(run));
        }
        if let Some(question) = scene.ask_bins(held, &mut self.faces) {
            return Ok(Ask(question));
        }
        let (urn, draws) = urns.pop().unwrap_or((Urn::Dice(Vec::new()), 0));
        let mut values = Vec::new();
        draw::sequences(urn, draws as usize, &mut |drawn, weight| {
            let mut drawn = drawn.iter().map(|cell| (*cell, 1));
            let mut copies = Vec::new();
            for (run, alike) in runs.iter().zip(&alike) {
                match alike {
                    Some(alike) => copies.push(*alike),
                    None => copies.extend(drawn.by_ref().take(scene.rows(run.block) as usize)),
                }
            }
            values.push((self.store.intern(array_of(&copies, &self.store)?), weight));
            self.spend(1, values.len())
        })?;
        Ok(Drawn(values))
    }

    /// Refuses at once an array that plainly has too many orders.
    fn check_orders(&self, scene: &Scene, runs: &[Run]) -> Result<()> {
        let (mut of_dice, mut of_cards) = (1.0, 1.0_f64);
        let mut blocks: Vec<Run> = runs.to_vec();
        blocks.sort_compact_by_key(|run| run.block);
        blocks.dedup_by_key(|run| run.block);
        let falling = |from: usize, steps: u64| -> f64 {
            (1..=from).rev().take(steps as usize).map(|ways| ways as f64).product()
        };
        for run in blocks {
            let mut known = Vec::new();
            for (_, group, column) in scene.groups(&[run]) {
                let mut cells: Vec<Id> = scene.cells(group, column, &self.faces).collect();
                cells.sort_unstable();
                cells.dedup();
                match cells[..] {
                    _ if cells.contains(&GAP) => {}
                    [cell] => known.extend((!known.contains(&cell)).then_some(cell)),
                    _ if group.is_dice() => {
                        of_dice *= (cells.len() as f64).powf(group.count as f64)
                    }
                    _ => of_cards = of_cards.max(falling(cells.len(), group.count)),
                }
            }
            of_dice *= falling(known.len(), u64::MAX);
        }
        match of_dice * of_cards <= EXACT_STATES as f64 {
            true => Ok(()),
            false => Err(refusal::too_many_states()),
        }
    }

    fn reveal_interval(
        &mut self,
        mut scene: Scene,
        interval: usize,
        weight: W,
        then: &mut Then<'_, 'w, W>,
    ) -> Result<()> {
        let (least, greatest) = scene.intervals[interval];
        if greatest.abs_diff(least) >= EXACT_STATES as u64 {
            return Err(refusal::too_many_states());
        }
        let share = weight.times(&W::ratio(1, greatest.abs_diff(least) + 1));
        let mut is_shared = false;
        scene.each_leaf(|leaf| is_shared |= *leaf == Term::Between(interval));
        if !is_shared {
            let face = |face: i64| (self.store.intern(face.into()), share.clone());
            let faces = (least..=greatest).map(face).collect();
            return then(self, scene, faces);
        }
        (least..=greatest).try_for_each(|face| {
            scene.intervals[interval] = (face, face);
            let face = self.store.intern(face.into());
            then(self, scene.clone(), vec![(face, share.clone())])
        })
    }

    /// Draws the elements one by one, and merges the scenes that agree after each.
    fn reveal_tuple(
        &mut self,
        scene: Scene,
        held: Variable,
        demand: &Demand,
        weight: W,
        then: &mut Then<'_, 'w, W>,
    ) -> Result<()> {
        let each = demand.on_element();
        let mut layer: IndexMap<Scene, W, FixedState> = [(scene, weight)].into_iter().collect();
        while !layer.is_empty() {
            for (mut scene, weight) in std::mem::take(&mut layer) {
                let open = match scene.get_mut(held) {
                    Some(Term::Tuple(terms)) => (terms.iter_mut().enumerate())
                        .find(|(_, term)| !matches!(term, Term::Known(_)))
                        .map(|(at, term)| (at, std::mem::replace(term, Term::Known(Id::NULL)))),
                    _ => None,
                };
                let Some((at, term)) = open else {
                    scene.tidy(&mut self.faces, &mut self.store)?;
                    self.reveal_rows(scene, held, demand, weight, then)?;
                    continue;
                };
                let element = scene.hold(term);
                self.reveal(scene, element, &each, weight, &mut |this, scene, values| {
                    for (id, weight) in values {
                        let mut scene = scene.clone();
                        if let Some(Term::Tuple(terms)) = scene.get_mut(held) {
                            terms[at] = Term::Known(id);
                            if !demand.is_ordered() {
                                terms[..=at].sort_compact_by_key(Term::as_known);
                            }
                        }
                        scene.tidy(&mut this.faces, &mut this.store)?;
                        layer.entry(scene).or_insert(W::ZERO).add(&weight);
                        this.spend(20, 10 * layer.len())?;
                    }
                    Ok(())
                })?;
            }
        }
        Ok(())
    }
}
