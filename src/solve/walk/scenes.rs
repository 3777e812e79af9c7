//! Lazy values in states. Each lazy variable holds the id of the [`Scene`] that it is in. A step
//! opens the scenes of its keys, works on them as one, and seals what is left into new ids.

use std::rc::Rc;

use super::Walk;
use super::actions::Case;
use crate::diagnostic::Result;
use crate::solve::lazy::{Question, Scene, Term, Usage};
use crate::solve::plan::{Demand, Demands, Detail, Label};
use crate::solve::state::{Id, Weight};
use crate::tree::Variable;
use crate::value::Value;

/// What some variables now hold.
pub type Settled = Vec<(Variable, Id)>;

/// What a scene costs to make, where a state costs 1.
const SCENE_WORK: usize = 20;

impl<W: Weight> Walk<'_, W> {
    /// Whether the key has a lazy value that the action looks at.
    pub(super) fn looks_at_scene(&self, case: &Case<W>) -> bool {
        let is_lazy =
            |it: &Variable| case.held(*it).is_some_and(|id| self.store.lazy(id).is_some());
        case.step.interface.looks.0.keys().any(is_lazy)
    }

    pub(super) fn open(&mut self, case: &Case<W>) -> Result<Scene> {
        let mut scene = Scene::default();
        for (at, id) in case.key.iter().enumerate() {
            let Some(number) = self.store.lazy(*id).filter(|_| !case.key[..at].contains(id)) else {
                continue;
            };
            let known = scene.slots.len();
            scene.absorb(&self.scenes[number]);
            // A variable that has since died or been set again is still in the scenes of others.
            let is_stale = |(variable, _): &mut (Variable, Term)| case.held(*variable) != Some(*id);
            scene.slots.extract_if(known.., is_stale).for_each(drop);
        }
        self.limit_to(&mut scene, &case.step.interface.demands_before, &[])?;
        Ok(scene)
    }

    /// Drops what is dead, and notes how much matters of the rest, in all slots but the `spared`.
    pub(super) fn limit_to(
        &mut self,
        scene: &mut Scene,
        demands: &Demands,
        spared: &[Variable],
    ) -> Result<()> {
        scene.slots.retain(|(variable, _)| demands.is_live(*variable) || spared.contains(variable));
        for (variable, term) in scene.slots.iter_mut().filter(|(it, _)| !spared.contains(it)) {
            demands.get(*variable).into_iter().try_for_each(|demand| self.weaken(term, demand))?;
        }
        Ok(())
    }

    pub(super) fn weaken(&mut self, term: &mut Term, demand: &Demand) -> Result<()> {
        match term {
            Term::Many(_, usage) | Term::Ranked(.., usage) => *usage = usage_of(demand),
            Term::Tuple(terms) => {
                let each = demand.on_element();
                for (at, term) in terms.iter_mut().enumerate() {
                    if demand.detail != Detail::Nothing && demand.includes(&at.into(), true) {
                        self.weaken(term, &each)?;
                    } else if !matches!(term, Term::Known(_)) {
                        *term = Term::Known(self.store.intern(Value::array(Vec::new())?));
                    }
                }
            }
            Term::Known(_) | Term::One(_) | Term::Between(_) => {}
        }
        Ok(())
    }

    /// What each slot of `scene` holds once it is in the state.
    pub(super) fn seal<'d>(
        &mut self,
        mut scene: Scene,
        demand: impl Fn(Variable) -> Option<&'d Demand>,
    ) -> Result<Settled> {
        let mut settled = Settled::new();
        if scene.slots.is_empty() {
            return Ok(settled);
        }
        scene.tidy(&mut self.faces, &mut self.store)?;
        for (variable, term) in scene.slots.extract_if(.., |(_, it)| matches!(it, Term::Known(_))) {
            if let Term::Known(id) = term {
                settled.push((variable, self.plainest(self.store.value(id), demand(variable))?));
            }
        }
        for part in scene.into_parts(&mut self.faces) {
            let (number, _) = self.scenes.insert_full(Rc::new(part));
            let id = self.store.intern_lazy(number, self.scenes[number].items());
            settled.extend(self.scenes[number].slots.iter().map(|(variable, _)| (*variable, id)));
        }
        Ok(settled)
    }

    /// Gives `then` the scene after each answer to `question`.
    pub(super) fn ask(
        &mut self,
        scene: &Scene,
        question: Question,
        weight: &W,
        then: &mut dyn FnMut(&mut Self, Scene, W) -> Result<()>,
    ) -> Result<()> {
        let mut go_on = |this: &mut Self, scene, share: W| {
            this.spend(SCENE_WORK, 0)?;
            crate::stack::grow(|| then(this, scene, weight.times(&share)))?
        };
        let question = match question {
            Question::Cut(block, _) => (0..scene.blocks[block].len())
                .find_map(|at| scene.ask_counted((block, at), &self.faces))
                .unwrap_or(question),
            Question::Split(..) => question,
        };
        if let Question::Split(place, by) = question
            && let Some(counted) = scene.counted(&scene.blocks[place.0][place.1])
        {
            return self.split_counted(scene, (place, by), counted, &mut go_on);
        }
        scene
            .answers(question, &mut self.faces)
            .each(scene, &mut |scene, share| go_on(self, scene, share))
    }

    /// Ends a case by storing `term`. It stays lazy if the plan has allowed for that.
    pub(super) fn store_term(
        &mut self,
        mut scene: Scene,
        (target, mut term): (Variable, Term),
        weight: &W,
        case: &mut Case<W>,
    ) -> Result<()> {
        let interface = &case.step.interface;
        let (after, wanted) = (&interface.demands_after, interface.wanted.as_ref());
        if let Some(wanted) = wanted {
            if !self.game.lazy.contains(target) {
                return self.store_drawn(
                    scene,
                    (target, term),
                    wanted,
                    weight,
                    case,
                    &mut |_, id| Ok(id),
                );
            }
            self.weaken(&mut term, wanted)?;
            scene.set(target, term);
        }
        self.limit_to(
            &mut scene,
            after,
            if wanted.is_some() { std::slice::from_ref(&target) } else { &[] },
        )?;
        let settled = self.seal(scene, |it| if it == target { wanted } else { after.get(it) })?;
        case.end(Label::ONWARD, &settled, weight);
        self.spend(1, case.count() / 4)
    }

    /// Ends a case by drawing `term` as far as `demand` asks, and storing what `finish` makes of it.
    pub(super) fn store_drawn(
        &mut self,
        mut scene: Scene,
        (target, term): (Variable, Term),
        demand: &Demand,
        weight: &W,
        case: &mut Case<W>,
        finish: &mut dyn FnMut(&mut Self, Id) -> Result<Id>,
    ) -> Result<()> {
        let (after, held) = (&case.step.interface.demands_after, scene.hold(term));
        self.limit_to(&mut scene, after, &[held])?;
        self.reveal(scene, held, demand, weight.clone(), &mut |this, scene, values| {
            let mut settled = this.seal(scene, |it| after.get(it))?;
            settled.insert(0, (target, Id::NULL));
            for (id, weight) in values {
                settled[0].1 = finish(this, id)?;
                case.end(Label::ONWARD, &settled, &weight);
                this.spend(1, case.count() / 4)?;
            }
            Ok(())
        })
    }
}

pub fn usage_of(demand: &Demand) -> Usage {
    match demand.detail {
        Detail::Nothing => Usage::Length,
        Detail::Order => Usage::Order,
        _ => Usage::Contents,
    }
}
