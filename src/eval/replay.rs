//! One trial of the latest `simulate`, played again as it was written.
//!
//! A trial depends only on its number, its study's key and the variables that it starts from. Those
//! are kept, so a simulation need keep no logs, and its lowered code need not even make them.

use std::rc::Rc;

use super::{Machine, StudyCall, compile};
use crate::builtins::Primitive;
use crate::chance::{Chance, Key};
use crate::diagnostic::{Cause, Diagnostic, Result, bail};
use crate::host::Nobody;
use crate::ir::Reach;
use crate::limits::GIVEN_RETRIES;
use crate::sorted::SortedSet;
use crate::tree::{Local, Node, NodeKind, Variable};
use crate::value::{UnitId, Value};
use crate::world::{Global, GlobalId};

pub(super) struct Recording {
    pub body: Node,
    pub locals: Vec<Local>,
    /// The code that the body can come to run.
    pub units: SortedSet<UnitId>,
    frame: Vec<Value>,
    /// The globals within its reach as they stood, and whether it may set each.
    globals: Vec<(GlobalId, Global, bool)>,
    module_in_scope: bool,
    key: Key,
    trials: u64,
}

impl Machine {
    /// Makes the simulation that is about to start the one that `replay` plays.
    pub fn record_simulation(&mut self, call: &StudyCall, key: Key, trials: u64) {
        let Reach { reads, writes, units, .. } =
            Reach::of(call.body, &self.shared.program, &self.world, self.frame());
        let kept = |id: &GlobalId| (*id, self.world[*id].clone(), writes.contains(id));
        self.latest = Some(Rc::new(Recording {
            body: call.body.clone(),
            locals: call.locals.to_vec(),
            units,
            frame: self.frame().to_vec(),
            globals: reads.union(&writes).map(kept).collect(),
            module_in_scope: self.world.module_in_scope,
            key,
            trials,
        }));
    }

    /// `number` counts from 1.
    pub(super) fn replay_trial(&mut self, number: &Value) -> Result<Value> {
        let Some(recording) = self.latest.clone() else {
            bail!("there is no trial to replay, because no `simulate` has run";
                "run one first, as in `games set simulate(1000, play)`");
        };
        let trials = recording.trials;
        let Some(trial) =
            number.to_i64().and_then(|n| (n as u64).checked_sub(1)).filter(|n| *n < trials)
        else {
            bail!("there is no trial {}: the latest `simulate` had {trials}", number.brief();
                "trials count from 1, so the one at index i of the results is `replay(i + 1)`");
        };
        let before = self.world.clone();
        let result = self.play(&recording, &recording.body, trial);
        // What the trial may set stays as it left it. All else goes back, and so do the pins.
        let after = std::mem::replace(&mut self.world, before);
        for (id, start, _) in recording.globals.iter().filter(|(.., is_set)| *is_set) {
            if after[*id].value.is_some() && !start.pinned && !self.world[*id].pinned {
                self.world[*id].value.clone_from(&after[*id].value);
            }
        }
        result.map_err(|error| {
            self.examine(
                &recording,
                trial,
                error.note(format!("in the replay of trial {}", trial + 1)),
            )
        })
    }

    /// Plays a trial with its prints, from `body` or a copy of it that draws alike. The world is left
    /// as the trial leaves it.
    pub(super) fn play(&mut self, recording: &Recording, body: &Node, trial: u64) -> Result<Value> {
        let chance = std::mem::replace(&mut self.chance, Chance::for_trial(recording.key, trial));
        let modes = (self.in_study, self.is_replaying);
        (self.in_study, self.is_replaying) = (true, true);
        let result = self.attempts(recording, body, trial);
        (self.chance, (self.in_study, self.is_replaying)) = (chance, modes);
        result
    }

    fn attempts(&mut self, recording: &Recording, body: &Node, trial: u64) -> Result<Value> {
        let code = compile(body, &recording.locals);
        let attempt = |m: &mut Self| {
            m.shared.guard.check()?;
            m.world.module_in_scope = recording.module_in_scope;
            recording.globals.iter().for_each(|(id, start, _)| m.world[*id].clone_from(start));
            m.in_frame(recording.frame.clone(), recording.locals.len(), |m| m.run_whole(&code))
        };
        let is_rejected =
            |result: &Result<Value>| result.as_ref().is_err_and(|it| it.cause == Cause::Rejected);
        if self.may_reject(recording) {
            // The games that `given` threw away are no part of the trial. They are counted, and
            // then played again up to the one that it kept, with nobody watching.
            let console = std::mem::replace(&mut self.console, Box::new(Nobody));
            self.is_replaying = false;
            let rejected = (1..GIVEN_RETRIES).take_while(|_| is_rejected(&attempt(self))).count();
            self.chance = Chance::for_trial(recording.key, trial);
            (0..rejected).for_each(|_| drop(attempt(self)));
            (self.console, self.is_replaying) = (console, true);
        }
        attempt(self).map_err(|error| match (error.cause, error.span) {
            (Cause::Rejected, Some(span)) => too_many_rejections().at(span),
            _ => error,
        })
    }

    fn may_reject(&self, recording: &Recording) -> bool {
        let program = &self.shared.program;
        let is_given = |node: &Node| {
            let builtin = match node.kind {
                NodeKind::Builtin { builtin, .. } => Some(builtin),
                NodeKind::Apply { builtin, .. } => builtin,
                NodeKind::Read(Variable::Global(id)) => program.fallback(id, &self.world),
                _ => None,
            };
            builtin.is_some_and(|builtin| builtin.is(Primitive::Given))
        };
        let units = recording.units.iter().map(|unit| &program.unit(*unit).body);
        units.chain([&recording.body]).any(|body| body.any(is_given))
    }
}

pub fn too_many_rejections() -> Diagnostic {
    Diagnostic::error(format!("`given` failed {GIVEN_RETRIES} times in a row"))
        .hint("the condition is impossible or very rare; `exact` can take rare evidence")
        .explained()
}
