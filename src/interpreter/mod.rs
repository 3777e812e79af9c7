//! Running scripts, statement by statement, in one environment.

#[cfg(feature = "os")]
mod disk;
mod echo;
mod load;
mod pins;

use std::path::PathBuf;
use std::sync::Arc;

#[cfg(feature = "os")]
pub use disk::Disk;
pub use echo::Output;
pub use load::{Script, decode_source, folder_of, unreadable};
pub use pins::Pin;

use crate::chance::Chance;
use crate::diagnostic::{Diagnostic, Result, Sources};
use crate::eval::{self, Machine, Settings, Surroundings};
use crate::guard::Guard;
use crate::host::{Console, Files};
use crate::syntax::tailor_hints;
use crate::tree::{Action, Program, Statement};
use crate::value::Value;
use crate::world::{GlobalId, World};

/// An environment and its generator. Call its methods inside [`Guard::enter`].
pub struct Runner {
    pub machine: Machine,
    /// The files that have run to their end.
    used_files: foldhash::HashSet<PathBuf>,
}

/// What to go back to when a statement fails.
#[derive(Clone)]
pub struct Snapshot {
    world: World,
    used_files: foldhash::HashSet<PathBuf>,
}

impl Runner {
    pub fn new(seed: u64, console: Box<dyn Console>, files: Arc<dyn Files>) -> Self {
        let shared = Surroundings {
            program: Arc::default(),
            files,
            guard: Guard::default(),
            settings: Settings::default(),
            studies: crate::study::run,
        };
        let machine = Machine::new(shared, World::default(), Chance::seeded(seed), console);
        Self { machine, used_files: foldhash::HashSet::default() }
    }

    pub fn guard(&self) -> Guard {
        self.machine.shared.guard.clone()
    }

    pub fn sources(&self) -> &Sources {
        &self.machine.shared.program.sources
    }

    pub fn program_mut(&mut self) -> &mut Program {
        Arc::make_mut(&mut self.machine.shared.program)
    }

    /// The slot of the global called `name`, which is made if it is new.
    pub fn global(&mut self, name: &str) -> GlobalId {
        let global = self.program_mut().intern(name);
        self.machine.fit_program();
        global
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot { world: self.machine.world.clone(), used_files: self.used_files.clone() }
    }

    pub fn restore(&mut self, snapshot: Snapshot) {
        (self.machine.world, self.used_files) = (snapshot.world, snapshot.used_files);
        self.machine.fit_program();
    }

    /// Runs a whole script, and gives the value of its last statement.
    pub fn run(&mut self, script: &Script, output: Output) -> Result<Value> {
        let mut last = Value::Null;
        for statement in &script.statements {
            // An earlier value that was still held would have to be copied to be changed.
            drop(last);
            last = self.execute(script, statement, output)?;
        }
        self.finish(script);
        Ok(last)
    }

    /// Notes that `script` has run to its end, so that `use` will not run its file again.
    pub fn finish(&mut self, script: &Script) {
        self.used_files.extend(script.file.clone());
    }

    /// Runs one statement of `script`. After an error, a variable that was being updated may be
    /// null: whoever goes on must restore a snapshot of the world.
    pub fn execute(
        &mut self,
        script: &Script,
        statement: &Statement,
        output: Output,
    ) -> Result<Value> {
        let result = self.act(script, statement, output).map_err(|error| self.blame_alarm(error));
        if let Some(note) = self.machine.chance.replay().and_then(|replay| replay.take_end_note()) {
            self.machine.report(&note);
        }
        let recorded = self.machine.chance.flush_recording();
        let result = result.and_then(|value| recorded.map(|()| value));
        result.map_err(|error| tailor_hints(error.at(statement.span), self.sources()))
    }

    /// An alarm stops a read or a write by making it fail, and is then the error to show.
    fn blame_alarm(&self, error: Diagnostic) -> Diagnostic {
        match (self.machine.shared.guard.check(), error.cause.is_mistake(), error.span) {
            (Err(alarm), true, Some(span)) => alarm.at(span),
            (Err(alarm), true, None) => alarm,
            _ => error,
        }
    }

    fn act(&mut self, script: &Script, statement: &Statement, output: Output) -> Result<Value> {
        self.machine.shared.guard.check()?;
        match &statement.action {
            Action::Run { body, locals, echo } => {
                let code = eval::compile(body, locals);
                let value = self.machine.in_frame(Vec::new(), locals.len(), |m| m.run_whole(&code));
                self.machine.note_kept_rolls(body);
                let value = value?;
                match self.pinned_by(body) {
                    Some((echo, held)) => echo::show(&mut self.machine, &echo, &held, output)?,
                    None => echo::show(&mut self.machine, echo, &value, output)?,
                }
                return Ok(value);
            }
            Action::UseModule => self.machine.world.module_in_scope = true,
            Action::UseFile(_) => {
                if let Some(used) = script.uses.get(&statement.span) {
                    self.run(used, Output::Nothing)
                        .map_err(|error: Diagnostic| error.inside("use", statement.span))?;
                }
            }
        }
        Ok(Value::Null)
    }
}
