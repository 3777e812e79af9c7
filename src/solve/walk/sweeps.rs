//! A loop over faces as one question to a trellis: see [`Sweep`].
//!
//! Each round is solved by the loop's own steps. In place of a pool they are given an array with the
//! right number of the faces that the round asks about, and nulls for the rest.

use super::actions::Case;
use super::evaluate::Run as Ran;
use super::folds::Topic;
use super::memo::Outcomes;
use super::trellises::{Fold, Query};
use super::{Exits, Walk, conform};
use crate::diagnostic::Result;
use crate::solve::lazy::{Run, Scene, array_of};
use crate::solve::plan::{Detail, Label, Step, Sweep};
use crate::solve::refusal;
use crate::solve::state::{Id, ORIGIN, Rows, Table, Weight};
use crate::tree::Variable;
use crate::value::Value;

/// Each key is swept apart from the others. More than this many merge better round by round, if the
/// loop can forget the faces that it has passed.
const FEW_KEYS: usize = 8;

const MOST_FACES: usize = 1 << 10;

/// The rounds of a loop, for one key.
struct Rounds<'a> {
    step: &'a Step,
    steps: &'a [Step],
    arrays: &'a [Variable],
    lengths: Vec<u64>,
    faces: &'a [Id],
    /// How many faces in a row each round asks about.
    width: usize,
    /// The other variables that the loop reads or gives.
    variables: &'a [Variable],
    /// Where the loop has gone, those variables, and the counts of the faces before the latest.
    states: Rows,
}

impl<W: Weight> Walk<'_, W> {
    /// Solves a loop as a sweep. It gives the table back if that would not pay.
    pub(super) fn sweep(
        &mut self,
        (step, steps): (&Step, &[Step]),
        sweep: &Sweep,
        table: Table<W>,
        exits: &mut Exits<W>,
    ) -> Result<Option<Table<W>>> {
        let demands = || sweep.arrays.iter().map(|it| step.interface.demands_before.get(*it));
        if !demands().all(|demand| demand.is_some_and(|it| !it.is_ordered())) {
            return Ok(Some(table));
        }
        let mut memo = self.take_memo(step);
        let (lookup, fresh) = (memo.look_up(&table, &step.interface.keys), memo.outcomes.len());
        let (mut large, mut is_counted, one) = (0, false, W::ONE);
        for number in &lookup.unsolved {
            let case = Case::new(step, memo.keys.get(*number), &one, &mut memo.outcomes);
            let mut scene = self.open(&case)?;
            let Some((arrays, _)) = self.swept(sweep, &mut scene, &case) else {
                return Ok(Some(table));
            };
            large += usize::from(self.worthwhile_strands(&scene, &arrays.concat()).is_some());
            is_counted |= !scene.evidence.is_empty();
            self.spend(1, 0)?;
        }
        let keys = lookup.unsolved.len();
        let is_kept = sweep.arrays.iter().any(|array| step.interface.outputs.contains(array));
        if 8 * large < keys || keys > FEW_KEYS && !is_kept && !is_counted {
            return Ok(Some(table));
        }
        for number in lookup.unsolved {
            let start = memo.outcomes.len();
            let case = &mut Case::new(step, memo.keys.get(number), &one, &mut memo.outcomes);
            let scene = self.open(case)?;
            let is_swept = self.in_full(|this| this.sweep_case(steps, sweep, scene, W::ONE, case));
            if !is_swept.map_err(|error| self.blame(error, &table.columns, &table.rows))? {
                return Ok(Some(table));
            }
            memo.close(number, start, memo.outcomes.len());
        }
        self.join(step, table, &lookup.numbers, &memo, exits)?;
        self.keep_memo(step, memo, fresh);
        Ok(None)
    }

    /// The runs of each array and the faces that the loop asks about, if it can be swept.
    fn swept(
        &mut self,
        sweep: &Sweep,
        scene: &mut Scene,
        case: &Case<W>,
    ) -> Option<(Vec<Vec<Run>>, Vec<Id>)> {
        if sweep.others.iter().any(|other| scene.get(*other).is_some()) {
            return None;
        }
        self.load_scene(case, scene);
        let runs = |array: &Variable| self.runs(scene, *array, false).ok();
        let arrays: Vec<Vec<Run>> = sweep.arrays.iter().map(runs).collect::<Option<_>>()?;
        let codes = self.codes(case.step, [&sweep.faces]);
        let Ran::Gave(Value::Array(items)) = self.run(&codes[0], &[]).ok()? else { return None };
        // Such values are equal only if they are the same.
        let is_simple = |face: &Value| matches!(face, Value::Int(_) | Value::Text(_));
        let (runs, (least, greatest)) = (arrays.concat(), sweep.reach);
        let elements = scene.elements(&runs, &self.faces);
        let is_apt = items.len() <= MOST_FACES
            && items.iter().all(is_simple)
            && elements.iter().map(|it| self.store.value(*it)).all(|it| is_simple(&it));
        scene.strands(&runs, &self.faces).filter(|_| is_apt)?;
        let mut faces: Vec<Id> = items.iter().map(|it| self.store.intern(it.clone())).collect();
        if sweep.reach != (0, 0) {
            let first = faces.first()?.as_small()?;
            if !(first..).zip(&faces).all(|(next, face)| face.as_small() == Some(next)) {
                return None;
            }
            let all = first + least..first + faces.len() as i64 + greatest;
            faces = all.map(Id::small).collect::<Option<_>>()?;
        }
        let is_repeat = |at: usize| faces[..at].contains(&faces[at]);
        (!(0..faces.len()).any(is_repeat)).then_some((arrays, faces))
    }

    /// False if the pools turn out too large to lay out.
    fn sweep_case(
        &mut self,
        steps: &[Step],
        sweep: &Sweep,
        mut scene: Scene,
        weight: W,
        case: &mut Case<W>,
    ) -> Result<bool> {
        let (step, interface) = (case.step, &case.step.interface);
        let Some((arrays, mut faces)) = self.swept(sweep, &mut scene, case) else {
            return Ok(false);
        };
        let runs = arrays.concat();
        if let Some(question) = scene.ask_length(&runs, &mut self.faces) {
            let mut is_swept = true;
            self.ask(&scene, question, &weight, &mut |this, scene, weight| {
                is_swept = is_swept && this.sweep_case(steps, sweep, scene, weight, case)?;
                Ok(())
            })?;
            return Ok(is_swept);
        }
        let strands = scene.strands(&runs, &self.faces).map(|it| it.0).unwrap_or_default();
        let Some(evidence) = self.lay_out(&mut scene, (&runs, &strands), &faces)? else {
            return Ok(false);
        };
        // The loop takes one more round to find that it is over.
        faces.push(Id::NULL);

        let mut variables = [&interface.keys[..], &interface.outputs].concat();
        variables.sort_unstable();
        variables.dedup();
        variables.retain(|it| !sweep.arrays.contains(it) && scene.get(*it).is_none());
        let width = (sweep.reach.1 - sweep.reach.0) as usize + 1;
        let mut start = vec![Id::of_position(Label::ONWARD.0 as usize)];
        start.extend(variables.iter().map(|it| case.held(*it).unwrap_or(Id::ZERO)));
        start.resize(start.len() + (width - 1) * arrays.len(), Id::ZERO);
        let mut states = Rows::new(start.len());
        states.insert(&start);
        let length = |runs: &Vec<Run>| scene.length(runs, &self.faces).unwrap_or_default();
        let lengths: Vec<u64> = arrays.iter().map(length).collect();
        let sizes = lengths.iter().map(|length| Id::of_position(*length as usize));
        let is_live = |variable: Variable| interface.outputs.contains(&variable);
        let lazy =
            scene.slots.iter().filter_map(|it| interface.keys.iter().position(|key| *key == it.0));
        let given =
            sizes.chain(start).chain(faces.iter().copied()).chain(lazy.map(Id::of_position));
        let query = Query {
            course: self.course(&scene, evidence, &arrays, &faces),
            topic: Topic::Step(step.id, given.collect()),
            goes_on: scene.uses_evidence(evidence, &self.faces, is_live),
        };
        let (arrays, faces, variables) = (&sweep.arrays[..], &faces[..], &variables[..]);
        let mut rounds = Rounds { step, steps, arrays, lengths, faces, width, variables, states };
        let answers = self.query((&scene, evidence), query, &mut rounds)?;

        scene.slots.retain(|(variable, _)| is_live(*variable));
        for answer in &*answers {
            let mut scene = scene.clone();
            answer.tell(&mut scene, evidence);
            let mut changes = self.seal(scene, |it| interface.demands_before.get(it))?;
            changes.extend(variables.iter().copied().zip(answer.cells[1..].iter().copied()));
            let label = Label(answer.cells[0].position() as u32);
            case.end(label, &changes, &weight.times(&answer.share));
            self.spend(1, case.count() / 4)?;
        }
        Ok(true)
    }
}

impl Rounds<'_> {
    /// The counts of each array in a row of a batch, face by face, up to the latest.
    fn window<'a>(&'a self, row: &'a [Id]) -> impl Iterator<Item = Id> {
        let earlier = &self.states.get(row[0].position())[1 + self.variables.len()..];
        let latest = row[1..].iter().zip(self.arrays).map(|(count, array)| {
            let demand = self.step.interface.demands_before.get(*array);
            let is_presence = demand.is_some_and(|it| it.detail == Detail::Kinds);
            if is_presence { Id::of_position(count.position().min(1)) } else { *count }
        });
        earlier.iter().copied().chain(latest)
    }

    /// What stands for each array in the round that ends at `face`.
    fn stand_ins<W: Weight>(
        &self,
        walk: &mut Walk<W>,
        face: usize,
        window: &[Id],
    ) -> Result<Vec<Id>> {
        let faces = &self.faces[face + 1 - self.width..=face];
        let stand_in = |(array, length): (usize, &u64)| {
            let counts = window[array..].iter().step_by(self.arrays.len());
            let counts = counts.map(|count| count.position() as u64);
            let mut copies: Vec<_> = faces.iter().copied().zip(counts.clone()).collect();
            copies.push((Id::NULL, length.saturating_sub(counts.sum())));
            Ok(walk.store.intern(array_of(&copies, &walk.store)?))
        };
        self.lengths.iter().enumerate().map(stand_in).collect()
    }
}

impl<'w, W: Weight> Fold<'w, W> for Rounds<'_> {
    fn after(&mut self, walk: &mut Walk<'w, W>, face: usize, batch: &Rows) -> Result<Vec<u32>> {
        let (interface, own) = (&self.step.interface, 1 + self.variables.len());
        let onward = Id::of_position(Label::ONWARD.0 as usize);
        let is_run = |state: &[Id]| state[0] == onward && face + 1 >= self.width;
        // Lazy variables that only share with the arrays are passed along, and never read.
        let is_idle = |it: &&Variable| !self.variables.contains(it) && !self.arrays.contains(it);
        let idle: Vec<Variable> = interface.keys.iter().filter(is_idle).copied().collect();
        let mut table = Table::new([self.variables, self.arrays, &idle, &[ORIGIN]].concat());
        let (mut windows, mut stand_ins) = (Rows::new(self.width * self.arrays.len()), Vec::new());
        let mut cells = Vec::new();
        for row in batch.iter() {
            let state = self.states.get(row[0].position());
            if is_run(state) {
                cells.clear();
                cells.extend(self.window(row));
                let window = windows.insert(&cells);
                if window == stand_ins.len() {
                    stand_ins.push(self.stand_ins(walk, face, &cells)?);
                }
                cells.clear();
                cells.extend(state[1..own].iter().chain(&stand_ins[window]));
                cells.extend(idle.iter().map(|_| Id::NULL).chain([Id::of_position(table.len())]));
                table.add(&cells, W::ONE);
            }
        }
        let (runs, mut exits) = (table.len(), Exits::new());
        let through = walk.steps(self.steps, conform(table, &interface.before), &mut exits)?;
        exits.send(Label::ONWARD, through);
        let mut outcomes = Outcomes::new(self.variables.len());
        outcomes.gather(exits, self.variables, runs);
        if outcomes.len() != runs {
            return Err(refusal::unsure());
        }
        let (mut outcomes, mut after) = (outcomes.iter(), Vec::with_capacity(batch.len()));
        for row in batch.iter() {
            let state = self.states.get(row[0].position());
            cells.clear();
            match is_run(state).then(|| outcomes.next()).flatten() {
                Some((label, given, _)) => {
                    cells.extend([Id::of_position(label.0 as usize)].iter().chain(given));
                }
                None => cells.extend(&state[..own]),
            }
            if cells[0] == onward {
                cells.extend(self.window(row).skip(self.arrays.len()));
            }
            cells.resize(state.len(), Id::ZERO);
            after.push(self.states.insert(&cells) as u32);
        }
        Ok(after)
    }

    fn answer(&mut self, _: &mut Walk<'w, W>, state: u32) -> Result<Vec<Id>> {
        let state = &self.states.get(state as usize)[..=self.variables.len()];
        match Label(state[0].position() as u32) {
            Label::ONWARD => Err(refusal::unsure()),
            _ => Ok(state.to_vec()),
        }
    }
}
