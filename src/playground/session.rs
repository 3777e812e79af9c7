//! One run of the script, and what is typed at the prompt after it.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::console::{self, PageConsole};
use super::page::{self, PageFiles};
use super::settings::{self, Setting};
use super::{memory, source, text};
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::Compiling;
use crate::host::{Host, Shown};
use crate::ide::Analysis;
use crate::interpreter::{Output, Pin, Runner, Script};
use crate::show::{exhibit, json};
use crate::stack::browser;
use crate::tree::{Action, Echo, Statement};
use crate::value::Value;

/// The most of one result that is shown.
const ECHO_BYTES: usize = 10_000;

pub struct Session {
    runner: Runner,
    console: PageConsole,
    settings: Vec<Setting>,
    /// The game of Pit as the page last saw it.
    pit: Value,
}

impl Session {
    pub fn new(request: &Json) -> Self {
        let (seed, console) = (text(request, "seed").parse().unwrap_or(0), PageConsole::default());
        let mut runner = Runner::new(seed, Box::new(console.clone()), Arc::new(PageFiles));
        runner.machine.shared.guard = memory::guard();
        runner.machine.shared.settings.threads = Some(1);
        runner.machine.shared.settings.explain = request["explain"] == true;
        runner.machine.shared.settings.compiling = match text(request, "compile") {
            "always" => Compiling::Always,
            "never" => Compiling::Never,
            _ => Compiling::WhenItPays,
        };
        if !browser::has_more_stacks() {
            runner.guard().set_call_depth(browser::CALLS_PER_STACK);
        }
        Self { runner, console, settings: Vec::new(), pit: Value::Null }
    }

    /// Whether it ran to its end.
    pub fn serve(&mut self, request: &Json) -> Json {
        self.console.set_width(request["width"].as_f64().unwrap_or(f64::MAX));
        let guard = self.runner.guard();
        let errors = guard.enter(|| self.run(request)).err().unwrap_or_default();
        guard.clear();
        self.console.finish();
        errors.iter().for_each(|error| page::send(&console::report(error, self.runner.sources())));
        if let Ok(Some(state)) = guard.enter(|| self.new_pit_state()) {
            page::send(&json!({"is": "pit", "state": state}));
        }
        errors.is_empty().into()
    }

    fn run(&mut self, request: &Json) -> Result<(), Vec<Diagnostic>> {
        let is_script = request["do"] == "run";
        let script =
            self.runner.load(source(if is_script { "script" } else { "prompt" }, request))?;
        if is_script {
            self.offer_settings(&script, request);
            self.pin(&request["pins"])?;
        }
        self.runner.check_traps(&[&script])?;
        // To bring back a run that was stopped, the page asks for the statements that had ended.
        let count = request["statements"].as_u64().map_or(usize::MAX, |count| count as usize);
        for statement in script.statements.iter().take(count) {
            // As at a REPL, a statement that fails leaves the variables as they were.
            let before = self.runner.snapshot();
            if let Err(error) = self.execute(&script, statement, is_script) {
                self.runner.restore(before);
                return Err(vec![error.at(statement.span)]);
            }
            page::send(&json!({"is": "statement"}));
        }
        Ok(())
    }

    fn offer_settings(&mut self, script: &Script, request: &Json) {
        self.settings = settings::find(script, &self.runner.machine.shared.program);
        let outline = Analysis::new(source("script", request), &PageFiles).outline();
        let described = self.settings.iter().map(|setting| {
            let is_own = setting.whole.source == script.id;
            let heading = outline.iter().find(|it| is_own && it.whole == setting.whole.range());
            json!({
                "name": setting.name,
                "number": self.runner.sources().text(setting.number),
                "about": heading.map_or("", |it| &it.description.about),
            })
        });
        page::send(&json!({"is": "settings", "settings": Vec::from_iter(described)}));
    }

    fn pin(&mut self, pins: &Json) -> Result<(), Vec<Diagnostic>> {
        for Setting { name, .. } in &self.settings {
            let Some(code) = pins[name].as_str() else { continue };
            let pin = Pin { name: name.clone(), code: code.into() };
            let script = self.runner.load(pin.source())?;
            self.runner.pin(&pin, &script).map_err(|error| vec![error])?;
        }
        Ok(())
    }

    fn execute(&mut self, script: &Script, statement: &Statement, is_script: bool) -> Result<()> {
        let value = self.runner.execute(script, statement, Output::Echo);
        let (mut line, value) = (self.console.take_echo(), value?);
        let Action::Run { echo, .. } = &statement.action else { return Ok(()) };
        if line.len() > ECHO_BYTES {
            line.replace_range(line.floor_char_boundary(ECHO_BYTES).., "…");
        }
        let line = line.trim_end_matches('\n');
        let log = value.as_str().filter(|text| text.ends_with('\n'));
        let is_setting = self.settings.iter().any(|it| it.whole == statement.span);
        let code = match (echo, log) {
            // These would only repeat what is on the page already.
            (Echo::Definition(_), _) if is_script => return Ok(()),
            _ if is_setting || line.is_empty() => return Ok(()),
            (Echo::Value(_), Some(log)) => {
                self.console.print(log);
                return Ok(());
            }
            (Echo::Value(code), None) => code,
            (Echo::Definition(_) | Echo::Store(_), _) => {
                self.console.block(&json!({"is": "store", "text": line}));
                return Ok(());
            }
        };
        let written = line.strip_prefix(code).and_then(|it| it.strip_prefix(" → ")).unwrap_or(line);
        let shown =
            exhibit::form_of(&value).map(|form| Shown { form, value: &value, options: None });
        if shown.is_none_or(|shown| self.console.exhibit(shown, Some((code, written))).is_err()) {
            self.console.block(&json!({"is": "result", "code": code, "text": written}));
        }
        Ok(())
    }

    fn new_pit_state(&mut self) -> Result<Option<Json>> {
        let machine = &mut self.runner.machine;
        if *machine.module_state() == self.pit {
            return Ok(None);
        }
        let state = crate::library::find_in_module("state");
        let state = state.expect("the module has it").call(machine, &mut [])?;
        self.pit = machine.module_state().clone();
        Ok(serde_json::from_str(&json::to_line(&state)?).ok())
    }
}
