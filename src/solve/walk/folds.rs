//! The questions that built-ins put to a trellis: summaries, splits, and sorted pools in pairs.

use std::hash::Hash;
use std::rc::Rc;

use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};

use super::Walk;
use super::plainest::{with_kinds, with_total};
use super::summaries::{Kinds, Matches, Window};
use super::trellises::{Answer, Fold, Query};
use crate::diagnostic::Result;
use crate::solve::draw::{Layers, Summary};
use crate::solve::lazy::{Column, Ranks, Run, Scene, array_of, each_layer, has_ties};
use crate::solve::plan::{Demand, Detail, Keep};
use crate::solve::state::{Id, Rows, Weight};
use crate::sorted::CompactSort;
use crate::tree::Variable;
use crate::value::Value;

/// What a fold asks, beside the counts that it is given.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Topic {
    Counts,
    /// The faces, the ranks, and the demand's detail, end and length.
    Summary(Vec<Id>, Ranks, Detail, Option<Keep>, bool),
    /// The question of one step, with all that it depends on.
    Step(usize, Vec<Id>),
}

/// Some evidence in a scene, and the answers that it can give.
pub type Answered<W> = (usize, Rc<[Answer<W>]>);

/// A fold whose states are values.
pub struct Stepwise<S, Next, Last> {
    states: IndexSet<S, FixedState>,
    next: Next,
    last: Last,
}

/// `next` is given a state, a face and its counts, which are not all 0. `last` makes the answer.
pub fn stepwise<'w, W, S: Eq + Hash>(
    start: S,
    next: impl Fn(&S, usize, &[Id]) -> S,
    last: impl Fn(&mut Walk<'w, W>, &S) -> Result<Vec<Id>>,
) -> impl Fold<'w, W> {
    Stepwise { states: [start].into_iter().collect(), next, last }
}

impl<'w, W, S, Next, Last> Fold<'w, W> for Stepwise<S, Next, Last>
where
    S: Eq + Hash,
    Next: Fn(&S, usize, &[Id]) -> S,
    Last: Fn(&mut Walk<'w, W>, &S) -> Result<Vec<Id>>,
{
    fn after(&mut self, _: &mut Walk<'w, W>, face: usize, batch: &Rows) -> Result<Vec<u32>> {
        let after = |row: &[Id]| {
            let (state, counts) = (row[0].position(), &row[1..]);
            if counts.iter().all(|count| *count == Id::ZERO) {
                return state as u32;
            }
            self.states.insert_full((self.next)(&self.states[state], face, counts)).0 as u32
        };
        Ok(batch.iter().map(after).collect())
    }

    fn answer(&mut self, walk: &mut Walk<'w, W>, state: u32) -> Result<Vec<Id>> {
        (self.last)(walk, &self.states[state as usize])
    }
}

/// A summary as a fold over `faces`, whose answer is the array that `items` makes.
fn summing_up<'a, 'w: 'a, W: Weight, S: Summary + 'a>(
    start: S,
    faces: Vec<Id>,
    demand: &'a Demand,
    items: impl Fn(&Walk<'w, W>, &S) -> Result<Value> + 'a,
) -> Box<dyn Fold<'w, W> + 'a> {
    let next = move |summary: &S, face: usize, counts: &[Id]| {
        summary.with(faces[face], counts[0].position() as u64)
    };
    Box::new(stepwise(start, next, move |walk: &mut Walk<'w, W>, summary: &S| {
        Ok(vec![walk.plainest(items(walk, summary)?, Some(demand))?])
    }))
}

impl<'w, W: Weight> Walk<'w, W> {
    /// The different elements of these runs, from the least. `None` if two are equal.
    pub(super) fn rising_elements(&self, scene: &Scene, runs: &[Run]) -> Option<Vec<Id>> {
        let mut faces = scene.elements(runs, &self.faces);
        faces.sort_compact_by_key(|face| self.store.value(*face));
        (!has_ties(&faces, &self.store)).then_some(faces)
    }

    /// Draws as much as `demand` asks of the array in the slot `held`, or of its elements at some
    /// ranks, without splitting its rows. Its length must be known. `None` if that would not pay.
    pub(super) fn summarise_counted(
        &mut self,
        scene: &mut Scene,
        (held, runs): (Variable, &[Run]),
        ranks: Option<Ranks>,
        demand: &Demand,
    ) -> Result<Option<Answered<W>>> {
        let Some(strands) = self.worthwhile_strands(scene, runs) else { return Ok(None) };
        let Some(mut faces) = self.rising_elements(scene, runs) else { return Ok(None) };
        let whole = |face: &Id| self.store.value(*face).to_i64().and_then(Id::small);
        let is_total = demand.detail == Detail::Total && faces.iter().all(|it| whole(it).is_some());
        let is_summary = is_total || (Detail::Variety..Detail::Counts).contains(&demand.detail);
        // Two faces split the rows between them, and leave the rest of them independent.
        if ranks.is_none() && (!is_summary || faces.len() <= 2) {
            return Ok(None);
        }
        let Some(evidence) = self.lay_out(scene, (runs, &strands), &faces)? else {
            return Ok(None);
        };
        if ranks.is_none() {
            self.put_in_order_of_layers(scene, runs, &mut faces);
        }
        let len = scene.length(runs, &self.faces).unwrap_or_default();
        let all = Ranks { start: 0, end: len, is_descending: false };
        let (own, cells) = (ranks.unwrap_or(all), faces.clone());
        let (skip, take) = (own.start, own.len());
        let mut fold = match (demand.detail, ranks) {
            _ if is_total => {
                let whole = |face: &Id| self.store.value(*face).to_i64().and_then(Id::small);
                let numbers = faces.iter().filter_map(whole).collect();
                summing_up(Window { skip, take, kept: 0_i64 }, numbers, demand, move |_, it| {
                    Value::array(with_total(it.kept, take as usize, demand))
                })
            }
            (Detail::Variety, None) => summing_up(0_u64, cells, demand, move |_, variety| {
                let labels = (0..*variety).map(Value::from).collect();
                Value::array(with_kinds(labels, len as usize, demand))
            }),
            (Detail::Kinds, None) => {
                summing_up(Kinds(Vec::new()), cells, demand, move |walk, it| {
                    let kinds = it.0.iter().map(|kind| walk.store.value(*kind)).collect();
                    Value::array(with_kinds(kinds, len as usize, demand))
                })
            }
            (Detail::Matches(keep), None) => {
                summing_up(Matches(Vec::new(), keep), cells, demand, |_, it| {
                    Value::array(it.items())
                })
            }
            _ => summing_up(
                Window { skip, take, kept: Vec::new() },
                cells,
                demand,
                move |walk, it| {
                    let mut copies: Vec<(Id, u64)> = it.kept.clone();
                    if own.is_descending {
                        copies.reverse();
                    }
                    array_of(&copies, &walk.store)
                },
            ),
        };
        let query = Query {
            course: self.course(scene, evidence, &[runs.to_vec()], &faces),
            goes_on: scene.uses_evidence(evidence, &self.faces, |it| it != held),
            topic: Topic::Summary(faces, own, demand.detail, demand.keep, demand.length),
        };
        Ok(Some((evidence, self.query((scene, evidence), query, &mut *fold)?)))
    }

    /// For a fold that can take its faces in any order, so that no count waits longer than it must.
    fn put_in_order_of_layers(&self, scene: &Scene, runs: &[Run], faces: &mut [Id]) {
        let mut last = foldhash::HashMap::<Id, usize>::default();
        for (_, group, column) in scene.groups(runs) {
            for layer in each_layer(scene.counted(group).map_or(0, |(_, set)| set)) {
                let known = last.entry(self.faces.cells(column)[layer]).or_default();
                *known = layer.max(*known);
            }
        }
        faces.sort_compact_by_key(|face| last.get(face).copied());
    }

    /// Gives `then` each way for the rows of a counted group to fall among the cells of `by`.
    pub(super) fn split_counted(
        &mut self,
        scene: &Scene,
        (place, by): ((usize, usize), Column),
        (evidence, set): (usize, Layers),
        then: &mut dyn FnMut(&mut Self, Scene, W) -> Result<()>,
    ) -> Result<()> {
        let mut classes: IndexMap<Id, Layers, FixedState> = IndexMap::default();
        for layer in each_layer(set) {
            *classes.entry(self.faces.cells(by)[layer]).or_default() |= 1 << layer;
        }
        let mut classes: Vec<Layers> = classes.into_values().collect();
        classes.sort_unstable();
        let groups = scene.blocks.iter().flatten().filter_map(|group| scene.counted(group));
        let open: u32 = groups.filter(|it| it.0 == evidence).map(|it| it.1.count_ones()).sum();
        let query = Query {
            course: self.course_of_sets(scene, evidence, &classes),
            topic: Topic::Counts,
            goes_on: open as usize > classes.len(),
        };
        let next = |so_far: &Vec<Id>, class: usize, counts: &[Id]| {
            [&so_far[..], &[Id::of_position(class), counts[0]]].concat()
        };
        let mut fold = stepwise(Vec::new(), next, |_, counts| Ok(counts.clone()));
        for answer in &*self.query((scene, evidence), query, &mut fold)? {
            let part = |pair: &[Id]| (classes[pair[0].position()], pair[1].position() as u64);
            let (parts, mut scene): (Vec<_>, _) =
                (answer.cells.chunks(2).map(part).collect(), scene.clone());
            answer.tell(&mut scene, evidence);
            scene.split_counted(place, &parts);
            then(self, scene, answer.share.clone())?;
        }
        Ok(())
    }
}
