//! `map` and `filter` of a lazy array, with a function that draws.
//!
//! The function is solved once for each face. A die that is put through it is just another die.

use foldhash::HashMap;

use super::actions::Case;
use super::operate::{Attempt, Need, answered, variable_of};
use super::{Exits, Walk};
use crate::diagnostic::Result;
use crate::solve::draw;
use crate::solve::lazy::{GAP, Run, Scene, Term, Usage};
use crate::solve::plan::{Label, Step};
use crate::solve::state::{Id, ORIGIN, Table, Weight};
use crate::tree::{Node, Variable};
use crate::value::Value;

/// A die that is rerolled in an endless loop may never be quite the same twice. So once the loops
/// have made this many new dice, they draw each die before they change it.
const MOST_COMPOSED: usize = 64;

pub struct Each<'a> {
    pub target: Variable,
    pub items: &'a Node,
    pub filters: bool,
    pub param: Variable,
    pub element: Variable,
    pub steps: &'a [Step],
}

type ByFace<W> = HashMap<Id, Results<W>>;

/// What the function does with one face.
struct Results<W> {
    given: Vec<(Id, W)>,
    stops: Vec<(Label, W)>,
}

impl<W: Weight> Walk<'_, W> {
    pub(super) fn may_compose(&self) -> bool {
        self.open_chains == 0 || self.composed < MOST_COMPOSED
    }

    /// `dice` is how many there were before an operation.
    pub(super) fn note_composed(&mut self, dice: usize) {
        self.composed += usize::from(self.open_chains > 0 && self.faces.die_count() > dice);
    }

    pub(super) fn each(
        &mut self,
        each: &Each,
        mut scene: Scene,
        weight: W,
        case: &mut Case<W>,
    ) -> Result<()> {
        self.load_scene(case, &scene);
        let (runs, results) = match self.solve_faces(each, &mut scene, case) {
            Ok(solved) => solved,
            Err(need) => {
                return self.meet(need, scene, weight, case, &mut |this, scene, weight, case| {
                    this.each(each, scene, weight, case)
                });
            }
        };
        let (dice, mut weight, mut composed) = (self.faces.die_count(), weight, Vec::new());
        for run in runs {
            // The array stops at its first element that does. If none does, each has landed.
            for (_, group, column) in scene.groups(&[run]) {
                let (mut lands, mut stops) = (W::ZERO, Vec::new());
                for (cell, chance) in scene.chances(group, column, &self.faces) {
                    let Some(results) = results.get(&cell) else {
                        lands.add(&chance);
                        continue;
                    };
                    results.given.iter().for_each(|(_, share)| lands.add(&chance.times(share)));
                    stops.extend(
                        results.stops.iter().map(|(label, share)| (*label, chance.times(share))),
                    );
                }
                if !stops.is_empty() {
                    let (tries, all_land) = draw::geometric(&lands, group.count);
                    stops.iter().for_each(|(label, share)| {
                        case.stop(*label, &weight.times(&tries).times(share))
                    });
                    weight = weight.times(&all_land);
                }
            }
            if weight.is_zero() {
                return Ok(());
            }
            let gap = [(GAP, W::ONE)];
            composed.push(scene.compose(run, &mut self.faces, |cell| {
                results.get(&cell).map_or(&gap[..], |it| &it.given)
            }));
        }
        self.note_composed(dice);
        self.store_term(scene, (each.target, Term::Many(composed, Usage::Order)), &weight, case)
    }

    fn solve_faces(
        &mut self,
        each: &Each,
        scene: &mut Scene,
        case: &Case<W>,
    ) -> Attempt<(Vec<Run>, ByFace<W>)> {
        let interface = &case.step.interface;
        let is_ordered = interface.wanted.as_ref().is_some_and(|it| it.is_ordered());
        let runs = self.runs(scene, variable_of(each.items).ok_or(Need::Evaluator)?, is_ordered)?;
        if !self.may_compose() {
            answered(scene.ask_contents(&runs, &self.faces))?;
        }
        let faces = scene.elements(&runs, &self.faces);
        let mut keys = interface.keys.clone();
        keys.retain(|key| *key != each.param);
        let mut table = Table::new([&keys[..], &[each.param, ORIGIN]].concat());
        let key: Vec<Id> = keys.iter().filter_map(|key| case.held(*key)).collect();
        for (origin, face) in faces.iter().enumerate() {
            table.add(&[&key[..], &[*face, Id::of_position(origin)]].concat(), W::ONE);
        }
        let mut exits = Exits::new();
        let ended = self.steps(each.steps, table, &mut exits)?;
        let mut results: Vec<_> =
            faces.iter().map(|_| Results { given: Vec::new(), stops: Vec::new() }).collect();
        if !ended.is_empty() {
            for (row, weight) in ended.project(vec![each.element, ORIGIN]).iter() {
                let at = row[1].position();
                let cell = match self.store.value(row[0]) {
                    _ if !each.filters => row[0],
                    Value::True => faces[at],
                    _ => GAP,
                };
                results[at].given.push((cell, weight.clone()));
            }
        }
        for (label, stopped) in exits.0 {
            for (row, weight) in stopped.project(vec![ORIGIN]).iter() {
                results[row[0].position()].stops.push((label, weight.clone()));
            }
        }
        let results: ByFace<W> = faces.into_iter().zip(results).collect();
        let is_certain = |cell: Id| {
            results.get(&cell).is_none_or(|it| it.given.len() == 1 && it.stops.is_empty())
        };
        answered(scene.ask_cards(&runs, &self.faces, is_certain))?;
        Ok((runs, results))
    }
}
