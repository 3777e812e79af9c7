//! Asking about a pool as a whole while the game goes on using it.
//!
//! The pool's rows are *laid out* as a trellis. A question is a [`Fold`] over their faces, and each
//! answer leaves the scene at one end of a new trellis. All the states that hold one trellis share
//! the work of asking it the next question.

use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::Walk;
use crate::diagnostic::Result;
use crate::solve::draw::{Layers, MOST_EDGES, Trellis, Urn};
use crate::solve::lazy::{GAP, Run, Scene, Source, Strand, each_layer};
use crate::solve::plan::Doubt;
use crate::solve::refusal;
use crate::solve::state::{Id, Rows, Weight};

/// A pool with no more multisets than this is simply split.
const FEW_MULTISETS: f64 = 1_000.0;

/// The most edges in a trellis that no question has yet been put to.
const MOST_LAID_OUT: usize = 1 << 21;

/// States with trellises merge only if they were asked the same things in the same order. A game that
/// adds dice to one this often, or asks one this many questions, is better off with its pools split.
const MOST_ADDITIONS: u32 = 2;
const MOST_QUESTIONS: u32 = 48;

/// A question that goes through the faces in turn. Its states are numbers, from 0 at the start.
pub trait Fold<'w, W> {
    /// The state after a face, for each row of `batch`: a state, and that face's count in each array.
    fn after(&mut self, walk: &mut Walk<'w, W>, face: usize, batch: &Rows) -> Result<Vec<u32>>;

    /// The answer, given the state after the last face.
    fn answer(&mut self, walk: &mut Walk<'w, W>, state: u32) -> Result<Vec<Id>>;
}

/// How the counts that a fold is given follow from the layers. Each count has a slot, face by face
/// and within that array by array.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Course {
    arrays: usize,
    /// The slots that each layer adds to.
    adds: Vec<Vec<usize>>,
    /// The rows in each slot that are known anyway.
    known: Vec<u64>,
}

/// All that a fold's answers depend on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Query {
    pub course: Course,
    pub topic: super::folds::Topic,
    /// Whether the game will ask the rows anything else.
    pub goes_on: bool,
}

pub struct Answer<W> {
    pub cells: Rc<[Id]>,
    pub share: W,
    /// The trellis and the end that the rows are then at, and the layers that they can be in.
    place: Option<(usize, u32, Layers)>,
}

impl<W> Answer<W> {
    pub fn tell(&self, scene: &mut Scene, evidence: usize) {
        if let Some((trellis, end, support)) = self.place {
            let evidence = &mut scene.evidence[evidence];
            (evidence.trellis, evidence.end) = (trellis, end);
            evidence.sets.iter_mut().for_each(|set| *set &= support);
        }
    }
}

pub struct Trellises<W> {
    all: Vec<Held<W>>,
    edges: usize,
    urns: HashMap<UrnKey, usize>,
    /// Each trellis with only the paths to one of its ends.
    narrowed: HashMap<(usize, u32), usize>,
    interleaved: HashMap<([usize; 2], Vec<bool>), Option<usize>>,
    asked: HashMap<(usize, Query), Asked<W>>,
}

/// The draws, and each kind's copies or else the die, with a face of each kind.
type UrnKey = (u64, std::result::Result<Vec<u64>, (Source, Vec<usize>, Vec<u64>)>);

struct Held<W> {
    trellis: Rc<Trellis<W>>,
    additions: u32,
    questions: u32,
}

/// A query is answered end by end, until that has cost as much as answering it for all would.
struct Asked<W> {
    by_end: HashMap<u32, Rc<[Answer<W>]>>,
    visited: usize,
    has_tried_all: bool,
}

impl<W> Default for Trellises<W> {
    fn default() -> Self {
        let (all, edges, urns, narrowed, interleaved, asked) = Default::default();
        Self { all, edges, urns, narrowed, interleaved, asked }
    }
}

impl<W: Weight> Trellises<W> {
    fn add(&mut self, trellis: Trellis<W>, additions: u32, questions: u32) -> Result<usize> {
        self.edges += trellis.edge_count();
        if self.edges > MOST_EDGES {
            return Err(refusal::too_many_states());
        }
        self.all.push(Held { trellis: Rc::new(trellis), additions, questions });
        Ok(self.all.len() - 1)
    }

    fn of_urn(&mut self, key: UrnKey, urn: &Urn<W>) -> Result<usize> {
        if let Some(known) = self.urns.get(&key) {
            return Ok(*known);
        }
        let number = self.add(Trellis::of_urn(urn, key.0)?, 0, 0)?;
        self.urns.insert(key, number);
        Ok(number)
    }

    fn narrow(&mut self, number: usize, end: u32) -> Result<usize> {
        let Held { ref trellis, additions, questions } = self.all[number];
        match self.narrowed.get(&(number, end)) {
            _ if trellis.masses().len() == 1 => Ok(number),
            Some(known) => Ok(*known),
            None => {
                let part = trellis.product(Some(end), true, &mut |_, it| Ok(vec![0; it.len()]))?;
                let narrowed = self.add(part.trellis, additions, questions)?;
                self.narrowed.insert((number, end), narrowed);
                Ok(narrowed)
            }
        }
    }

    fn interleave(&mut self, both: [usize; 2], is_second: Vec<bool>) -> Result<Option<usize>> {
        let key = (both, is_second);
        if let Some(known) = self.interleaved.get(&key) {
            return Ok(*known);
        }
        let [a, b] = both.map(|it| &self.all[it]);
        let questions = a.questions.max(b.questions);
        let additions = a.additions.max(b.additions);
        let trellis = Trellis::interleave([&a.trellis, &b.trellis], &key.1, MOST_LAID_OUT);
        let number = trellis.map(|it| self.add(it, additions, questions)).transpose()?;
        self.interleaved.insert(key, number);
        Ok(number)
    }
}

/// A layer of a trellis that is being laid out: the place of its cell in the order that is wanted,
/// its strand, and its face there.
type Placed = (usize, Strand, usize);

impl<'w, W: Weight> Walk<'w, W> {
    /// The strands of these runs, if a trellis is the way to ask about them.
    pub(super) fn worthwhile_strands(&self, scene: &Scene, runs: &[Run]) -> Option<Vec<Strand>> {
        let (strands, multisets) = scene.strands(runs, &self.faces)?;
        let is_counted = strands.iter().any(|it| matches!(it, Strand::Counted(_)));
        let is_large = self.game.has_trellises && multisets > FEW_MULTISETS;
        (is_counted || is_large).then_some(strands)
    }

    /// Makes one piece of evidence of the strands of some runs, with its layers as nearly as can be
    /// in the order of `faces`. `None` if they are too large.
    pub(super) fn lay_out(
        &mut self,
        scene: &mut Scene,
        (runs, strands): (&[Run], &[Strand]),
        faces: &[Id],
    ) -> Result<Option<usize>> {
        if let [Strand::Counted(evidence)] = strands {
            return Ok(Some(*evidence));
        }
        let mut all: Option<(usize, Vec<Placed>)> = None;
        for strand in strands {
            let Some((own, layers)) = self.strand(scene, runs, *strand, faces)? else {
                return Ok(None);
            };
            let Some((other, others)) = all.replace((own, layers.clone())) else { continue };
            let (layers, is_second) = merge(others, layers);
            let joint = match layers.len() <= Layers::BITS as usize {
                true => self.trellises.interleave([other, own], is_second)?,
                false => None,
            };
            let Some(joint) = joint else { return Ok(None) };
            all = Some((joint, layers));
        }
        let (trellis, layers) = match all {
            Some(all) => all,
            None => {
                let urn = Urn::Cards(vec![(Id::NULL, 1)]);
                (self.trellises.of_urn((0, Ok(vec![1])), &urn)?, Vec::new())
            }
        };
        let additions = |strand: &Strand| match strand {
            Strand::Counted(it) => self.trellises.all[scene.evidence[*it].trellis].additions + 1,
            Strand::Fresh(_) => 0,
        };
        let additions = strands.iter().map(additions).max().unwrap_or(0);
        self.trellises.all[trellis].additions = additions;
        if additions > MOST_ADDITIONS {
            return Err(self.abandon(Doubt::Trellises));
        }
        let layers: Vec<_> = layers.into_iter().map(|(_, strand, face)| (strand, face)).collect();
        Ok(Some(scene.count_strands(trellis, &layers, &mut self.faces)))
    }

    /// One strand as a trellis with one end, and its layers.
    fn strand(
        &mut self,
        scene: &Scene,
        runs: &[Run],
        strand: Strand,
        faces: &[Id],
    ) -> Result<Option<(usize, Vec<Placed>)>> {
        let places: HashMap<Id, usize> = faces.iter().copied().zip(0..).collect();
        let mut keys = HashMap::default();
        for (place, group, column) in scene.groups(runs) {
            let own = scene.counted(group).map_or(Strand::Fresh(place), |it| Strand::Counted(it.0));
            for face in scene.possible(group, &self.faces).filter(|_| own == strand) {
                keys.extend(places.get(&self.faces.cells(column)[face]).map(|it| (face, *it)));
            }
        }
        let key = |face: usize| keys.get(&face).copied().unwrap_or(0);
        let (trellis, own_faces) = match strand {
            Strand::Counted(evidence) => {
                let evidence = &scene.evidence[evidence];
                let trellis = self.trellises.narrow(evidence.trellis, evidence.end)?;
                (trellis, (0..self.trellises.all[trellis].trellis.layer_count()).collect())
            }
            Strand::Fresh(place) => {
                let group = &scene.blocks[place.0][place.1];
                let (urn, own_faces) = scene.as_urn(place, &self.faces, key);
                let edges = urn.len() as f64 * (group.count as f64).powi(2) / 2.0;
                if urn.len() > Layers::BITS as usize || edges > MOST_LAID_OUT as f64 {
                    return Ok(None);
                }
                let bits = |(_, share): &(Id, W)| share.to_wide().to_f64().to_bits();
                let kinds = match &urn {
                    Urn::Cards(cards) => Ok(cards.iter().map(|(_, copies)| *copies).collect()),
                    Urn::Dice(shares) => Err((
                        group.kind.source,
                        own_faces.clone(),
                        shares.iter().map(bits).collect(),
                    )),
                };
                (self.trellises.of_urn((group.count, kinds), &urn)?, own_faces)
            }
        };
        Ok(Some((trellis, own_faces.into_iter().map(|face| (key(face), strand, face)).collect())))
    }

    /// How to count `faces` in each of some arrays that have been laid out. Other cells are passed over.
    pub(super) fn course(
        &self,
        scene: &Scene,
        evidence: usize,
        arrays: &[Vec<Run>],
        faces: &[Id],
    ) -> Course {
        let places: HashMap<Id, usize> = faces.iter().copied().zip(0..).collect();
        let mut course = self.empty_course(scene, evidence, arrays.len(), faces.len());
        for (array, runs) in arrays.iter().enumerate() {
            let slot =
                |cell: Id| Some(places.get(&cell).filter(|_| cell != GAP)? * arrays.len() + array);
            for (_, group, column) in scene.groups(runs) {
                if let Some(cell) = scene.constant(group, column, &self.faces) {
                    slot(cell).into_iter().for_each(|slot| course.known[slot] += group.count);
                } else if let Some((_, set)) = scene.counted(group) {
                    for layer in each_layer(set) {
                        course.adds[layer].extend(slot(self.faces.cells(column)[layer]));
                    }
                }
            }
        }
        course
    }

    /// The course whose faces are these sets of layers.
    pub(super) fn course_of_sets(&self, scene: &Scene, evidence: usize, sets: &[Layers]) -> Course {
        let mut course = self.empty_course(scene, evidence, 1, sets.len());
        for (slot, set) in sets.iter().enumerate() {
            each_layer(*set).for_each(|layer| course.adds[layer].push(slot));
        }
        course
    }

    fn empty_course(&self, scene: &Scene, evidence: usize, arrays: usize, faces: usize) -> Course {
        let layers = self.trellises.all[scene.evidence[evidence].trellis].trellis.layer_count();
        Course { arrays, adds: vec![Vec::new(); layers], known: vec![0; arrays * faces] }
    }

    /// The answers to a query, given what a scene knows.
    pub(super) fn query(
        &mut self,
        (scene, evidence): (&Scene, usize),
        query: Query,
        fold: &mut dyn Fold<'w, W>,
    ) -> Result<Rc<[Answer<W>]>> {
        let (number, end) = (scene.evidence[evidence].trellis, scene.evidence[evidence].end);
        let key = (number, query);
        let fresh = || Asked { by_end: HashMap::default(), visited: 0, has_tried_all: false };
        let mut asked = self.trellises.asked.remove(&key).unwrap_or_else(fresh);
        let is_due = asked.visited >= self.trellises.all[number].trellis.edge_count();
        if is_due && !asked.by_end.contains_key(&end) && !asked.has_tried_all {
            asked.has_tried_all = true;
            // An error may belong to an end at which the game never asks this.
            if let Err(error) = self.run_fold(&key, None, fold, &mut asked) {
                self.m.shared.guard.check()?;
                if self.doubt.is_some() {
                    return Err(error);
                }
            }
        }
        if !asked.by_end.contains_key(&end) {
            self.run_fold(&key, Some(end), fold, &mut asked)?;
        }
        let answers = asked.by_end[&end].clone();
        self.trellises.asked.insert(key, asked);
        Ok(answers)
    }

    fn run_fold(
        &mut self,
        (number, query): &(usize, Query),
        end: Option<u32>,
        fold: &mut dyn Fold<'w, W>,
        asked: &mut Asked<W>,
    ) -> Result<()> {
        let Held { ref trellis, additions, questions } = self.trellises.all[*number];
        let (old, mut counter) = (trellis.clone(), Counter::new(&query.course));
        if questions > MOST_QUESTIONS {
            return Err(self.abandon(Doubt::Trellises));
        }
        let only = end.filter(|_| old.masses().len() > 1);
        let product = old.product(only, query.goes_on, &mut |layer, pairs| {
            self.spend(pairs.len(), pairs.len() / 4)?;
            counter.advance(self, fold, layer, pairs)
        })?;
        self.spend(product.work / 4, product.ends.len())?;
        asked.visited += product.visited;
        let new = self.trellises.add(product.trellis, additions, questions + 1)?;
        for (old_end, range) in (end.unwrap_or(0)..).zip(product.starts.windows(2)) {
            let answer = |at: u32| {
                let reached = &product.ends[at as usize];
                // An answer that was certain has told nothing new.
                let is_news = query.goes_on && range[1] - range[0] > 1;
                Answer {
                    cells: counter.answers[reached.state as usize].clone(),
                    share: reached.mass.over(&old.masses()[old_end as usize]),
                    place: is_news.then_some((new, at, reached.support)),
                }
            };
            asked
                .by_end
                .entry(old_end)
                .or_insert_with(|| (range[0]..range[1]).map(answer).collect());
        }
        Ok(())
    }
}

/// Two lists of layers as one that keeps the order of each, and whether each is from the second.
fn merge(first: Vec<Placed>, second: Vec<Placed>) -> (Vec<Placed>, Vec<bool>) {
    let mut both = [first, second].map(|list| list.into_iter().peekable());
    let next = || {
        let [a, b] = both.each_mut().map(|list| list.peek().map_or(usize::MAX, |layer| layer.0));
        Some((both[usize::from(b < a)].next()?, b < a))
    };
    std::iter::from_fn(next).unzip()
}

/// Makes an automaton over layers of a fold over faces. A count waits in the state until its face
/// has all its layers, and the faces before it have had their turn.
struct Counter<'a> {
    course: &'a Course,
    /// The last layer that each face waits for.
    due: Vec<usize>,
    /// The slots that are waiting, and for each state the fold's own and then their counts.
    waiting: Vec<usize>,
    states: Rows,
    /// What the states stand for after the last layer.
    answers: IndexSet<Rc<[Id]>, FixedState>,
}

impl<'a> Counter<'a> {
    fn new(course: &'a Course) -> Self {
        let mut due = vec![0; course.known.len() / course.arrays];
        for (layer, slots) in course.adds.iter().enumerate() {
            slots.iter().for_each(|slot| due[slot / course.arrays] = layer);
        }
        (1..due.len()).for_each(|face| due[face] = due[face].max(due[face - 1]));
        let mut states = Rows::new(1);
        states.insert(&[Id::ZERO]);
        Self { course, due, waiting: Vec::new(), states, answers: IndexSet::default() }
    }

    fn advance<'w, W: Weight>(
        &mut self,
        walk: &mut Walk<'w, W>,
        fold: &mut dyn Fold<'w, W>,
        layer: usize,
        pairs: &[(u32, u32)],
    ) -> Result<Vec<u32>> {
        let Course { arrays, adds, known } = self.course;
        // Where a slot's count is in the old state, and how often this layer adds to it.
        let source = |slot: usize| {
            let times = adds[layer].iter().filter(|it| **it == slot).count();
            (self.waiting.iter().position(|it| *it == slot), times)
        };
        let count = |(state, count): (u32, u32), (held, times): (Option<usize>, usize)| {
            let so_far = held.map_or(0, |at| self.states.get(state as usize)[at + 1].position());
            so_far + times * count as usize
        };
        let mut inner: Vec<Id> = pairs.iter().map(|it| self.states.get(it.0 as usize)[0]).collect();
        let mut row = Vec::new();
        for face in (0..self.due.len()).filter(|face| self.due[*face] == layer) {
            let slots: Vec<_> =
                (face * arrays..(face + 1) * arrays).map(|it| (source(it), known[it])).collect();
            let (mut batch, mut numbers) = (Rows::new(1 + arrays), Vec::with_capacity(pairs.len()));
            for (pair, state) in pairs.iter().zip(&inner) {
                row.clear();
                row.push(*state);
                row.extend(
                    slots
                        .iter()
                        .map(|(it, known)| Id::of_position(count(*pair, *it) + *known as usize)),
                );
                numbers.push(batch.insert(&row));
            }
            let after = fold.after(walk, face, &batch)?;
            inner = numbers.into_iter().map(|at| Id::of_position(after[at] as usize)).collect();
        }
        let mut waiting = [&self.waiting[..], &adds[layer]].concat();
        waiting.retain(|slot| self.due[slot / arrays] > layer);
        waiting.sort_unstable();
        waiting.dedup();
        let sources: Vec<_> = waiting.iter().map(|slot| source(*slot)).collect();
        let (mut states, mut numbers) =
            (Rows::new(1 + waiting.len()), Vec::with_capacity(pairs.len()));
        for (pair, state) in pairs.iter().zip(inner) {
            row.clear();
            row.push(state);
            row.extend(sources.iter().map(|it| Id::of_position(count(*pair, *it))));
            numbers.push(states.insert(&row) as u32);
        }
        if layer + 1 == adds.len() {
            let mut answers = Vec::with_capacity(states.len());
            for state in states.iter() {
                let answer = fold.answer(walk, state[0].position() as u32)?;
                answers.push(self.answers.insert_full(answer.into()).0 as u32);
                walk.spend(1, answers.len())?;
            }
            numbers.iter_mut().for_each(|number| *number = answers[*number as usize]);
        }
        (self.waiting, self.states) = (waiting, states);
        Ok(numbers)
    }
}
