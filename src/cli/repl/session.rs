//! The variables of a REPL, and what it remembers of how they came about.

use super::journal::Journal;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::interpreter::{Output, Pin, Runner, Script, Snapshot};
use crate::ir::Reach;
use crate::tree::{Action, Echo, Statement};
use crate::value::Value;
use crate::world::GlobalId;

/// The name that holds the last value.
pub const ANS: &str = "ans";

pub struct Session<'a> {
    pub(super) runner: &'a mut Runner,
    pub(super) output: Output,
    pub(super) journal: Journal,
    pins: &'a [Pin],
    /// Where `:reset` goes back to: nothing but the pins.
    start: Snapshot,
    ans: GlobalId,
    is_ans_taken: bool,
    /// Whether `ans` is the value of the very last statement.
    is_ans_fresh: bool,
}

impl<'a> Session<'a> {
    pub fn new(runner: &'a mut Runner, output: Output, pins: &'a [Pin]) -> Self {
        let ans = runner.global(ANS);
        let (start, journal) = (runner.snapshot(), Journal::default());
        let is_ans_taken = runner.machine.world.is_pinned(ans);
        Self { runner, output, journal, pins, start, ans, is_ans_taken, is_ans_fresh: false }
    }

    pub(super) fn reset(&mut self) {
        self.runner.restore(self.start.clone());
        self.runner.program_mut().stores.clear();
        self.journal = Journal::default();
        self.is_ans_fresh = false;
        self.is_ans_taken = self.runner.machine.world.is_pinned(self.ans);
    }

    /// Runs typed code. If it starts with `|>`, it carries on from the expression before it.
    pub(super) fn run_code(&mut self, code: &str) -> Result<(), Vec<Diagnostic>> {
        let is_sequel = self.is_ans_fresh && code.trim_start().starts_with("|>");
        let text = if is_sequel { format!("{ANS} {}", code.trim_start()) } else { code.into() };
        self.run_source(Source { name: "<input>".into(), path: None, text })
    }

    pub(super) fn run_source(&mut self, source: Source) -> Result<(), Vec<Diagnostic>> {
        let known_stores = self.runner.machine.shared.program.stores.len();
        let script = self.runner.load(source).and_then(|script| {
            self.runner.check_pins(self.pins).map_err(|error| vec![error])?;
            self.runner.check_traps(&[&script]).map(|()| script)
        });
        // Code that was refused must not count against the entries after it.
        let script =
            script.inspect_err(|_| self.runner.program_mut().stores.truncate(known_stores));
        self.run(&script?).map_err(|error| vec![error])
    }

    /// Runs `script` up to the first statement that fails, which is taken back.
    pub(super) fn run(&mut self, script: &Script) -> Result<()> {
        self.journal.begin(self.runner.sources().get(script.id).clone());
        for statement in &script.statements {
            let before = self.runner.snapshot();
            if let Err(error) = self.execute(script, statement) {
                self.runner.restore(before);
                self.journal.fail(statement.span);
                return Err(error);
            }
        }
        self.runner.finish(script);
        Ok(())
    }

    fn execute(&mut self, script: &Script, statement: &Statement) -> Result<()> {
        let m = &self.runner.machine;
        let old_ans = m.world.get(self.ans).cloned();
        let reach = match &statement.action {
            Action::Run { body, .. } => Reach::of(body, &m.shared.program, &m.world, &[]),
            Action::UseFile(_) | Action::UseModule => Reach::default(),
        };
        let value = self.runner.execute(script, statement, self.output)?;

        if reach.reads.contains(&self.ans) {
            self.journal.keep_last_answer();
        }
        self.journal.succeed(statement);
        self.is_ans_fresh = false;
        self.is_ans_taken |= reach.writes.contains(&self.ans);
        match &statement.action {
            Action::Run { echo: Echo::Value(_), .. } => self.answer(value),
            Action::UseFile(_) => {
                self.is_ans_taken |= self.runner.machine.world.get(self.ans) != old_ans.as_ref();
            }
            Action::Run { .. } | Action::UseModule => {}
        }
        Ok(())
    }

    fn answer(&mut self, value: Value) {
        if !self.is_ans_taken && !value.is_null() {
            self.runner.machine.world[self.ans].value = Some(value);
            self.journal.mark_answer();
            self.is_ans_fresh = true;
        }
    }
}
