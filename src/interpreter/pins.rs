//! Globals that are held at a value for a whole run.

use super::{Output, Runner, Script};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::ir::pins::check_in_program;
use crate::tree::{Action, Echo, Node, NodeKind, Target, Variable};
use crate::value::Value;
use crate::world::Global;

#[derive(Clone, Debug)]
pub struct Pin {
    pub name: String,
    pub code: String,
}

impl Pin {
    pub fn source(&self) -> Source {
        Source { name: format!("--pin {}", self.name), path: None, text: self.code.clone() }
    }
}

impl Runner {
    /// Fails if the code loaded so far never mentions a pinned name, or updates one from itself.
    pub fn check_pins(&self, pins: &[Pin]) -> Result<()> {
        let program = &self.machine.shared.program;
        pins.iter().try_for_each(|pin| check_in_program(&pin.name, program).map(drop))
    }

    /// Runs `code`, and holds the global at its value.
    pub fn pin(&mut self, pin: &Pin, code: &Script) -> Result<()> {
        let last = code.statements.last().map(|statement| &statement.action);
        if !matches!(last, Some(Action::Run { echo: Echo::Value(_) | Echo::Store(_), .. })) {
            return Err(Diagnostic::error(format!("the pin of `{}` has no value", pin.name))
                .hint("write an expression, such as `4`, or `quote(d8)` to roll at each mention"));
        }
        let value = self.run(code, Output::Nothing).map_err(|error| {
            let is_word = crate::syntax::is_name(pin.code.trim());
            let hint =
                format!("a pin is code; for text, write --pin '{}=\"{}\"'", pin.name, pin.code);
            if is_word { error.hint(hint) } else { error }
        })?;
        let global = self.global(&pin.name);
        self.machine.world[global] = Global { value: Some(value), pinned: true };
        Ok(())
    }

    /// What to echo for a `set` or a `gets` that a pin has overruled: the value that is held.
    pub(super) fn pinned_by(&self, statement: &Node) -> Option<(Echo, Value)> {
        let global = match &statement.kind {
            NodeKind::Define { global, .. } => *global,
            NodeKind::Set { target: Target::Place(place), .. } if place.path.is_empty() => {
                let Variable::Global(global) = place.variable else { return None };
                global
            }
            _ => return None,
        };
        let Global { value, pinned } = &self.machine.world[global];
        let name = || self.machine.shared.program.global_name(global).to_owned();
        value.as_ref().filter(|_| *pinned).map(|value| (Echo::Store(name()), value.clone()))
    }
}
