//! What a failing trial had logged and printed, and what its variables held.
//!
//! The trial is played once more, with a watch before the statement that failed. Looking afterwards
//! would not do: by then its frame is gone, and a variable may have let go of its value.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use super::Machine;
use super::replay::Recording;
use crate::builtins::{Builtin, Effect};
use crate::diagnostic::{Cause, Diagnostic, Span};
use crate::host::{Channel, Console};
use crate::tree::{Local, Node, NodeKind, Program, Role, Unit, Variable};
use crate::value::{Datum, Value};
use crate::world::GlobalId;

const MOST_LINES: usize = 6;
const MOST_VARIABLES: usize = 8;

/// Its argument is the number of a list in [`Watch::lists`].
static WATCH: Builtin =
    Builtin::hosted(Effect::Checks, "watch(list)", "", ("", ""), |host, args| {
        host.watch(args.count(0)? as usize);
        Ok(Value::Null)
    });

#[derive(Default)]
pub(super) struct Watch {
    /// The variables of each watched statement, with their names.
    lists: Vec<Vec<(Variable, String)>>,
    /// What was last seen at each depth of calls, since a recursion passes one watch at several.
    seen: foldhash::HashMap<usize, Vec<String>>,
}

impl Machine {
    /// Adds what there is to tell about the trial of the latest simulation that gave `error`.
    pub fn examine_failed_trial(&mut self, error: Diagnostic) -> Diagnostic {
        let (Some(recording), Some(trial)) = (self.latest.clone(), error.trial) else {
            return error;
        };
        let offer =
            format!("at the prompt, which `-i` opens, `replay({})` plays it again", trial + 1);
        self.examine(&recording, trial, error).note(offer)
    }

    pub(super) fn examine(
        &mut self,
        recording: &Recording,
        trial: u64,
        mut error: Diagnostic,
    ) -> Diagnostic {
        let is_repeatable = error.cause.is_mistake() || error.cause == Cause::Limit;
        let Some(span) = error.span.filter(|_| is_repeatable && !error.is_explained) else {
            return error;
        };
        let (mut program, mut body) =
            (Program::clone(&self.shared.program), recording.body.clone());
        let mut watch = Watch::default();
        watch.place(&mut body, span, &recording.locals, &program);
        for id in &recording.units {
            let mut unit = Unit::clone(program.unit(*id));
            if watch.place(&mut unit.body, span, &unit.locals, &program) {
                program.replace_unit(*id, Arc::new(unit));
            }
        }

        let (printed, world) = (Tail::default(), self.world.clone());
        let program = std::mem::replace(&mut self.shared.program, Arc::new(program));
        let bodies = std::mem::take(&mut self.bodies);
        let console = std::mem::replace(&mut self.console, Box::new(printed.clone()));
        self.fit_program();
        self.watch = watch;
        let again = self.play(recording, &body, trial).err();
        let mut watch = std::mem::take(&mut self.watch);
        let log = std::mem::replace(&mut self.world, world).get(GlobalId::LOG).cloned();
        (self.shared.program, self.bodies, self.console) = (program, bodies, console);

        let Some(again) = again.filter(|again| again.span == error.span) else { return error };
        if let Some(seen) =
            watch.seen.remove(&(self.depth + again.trace.len())).filter(|it| !it.is_empty())
        {
            error = error.excerpt(format!("as that statement began:\n{}", seen.join("\n")));
        }
        let logged = Tail::default();
        logged.add(log.as_ref().and_then(Value::as_str).unwrap_or_default());
        let excerpts =
            [logged.excerpt("the end of its log"), printed.excerpt("the last that it printed")];
        excerpts.into_iter().flatten().fold(error, Diagnostic::excerpt)
    }

    pub(super) fn look(&mut self, list: usize) {
        let shown = |(variable, name): &(Variable, String)| {
            let value = match variable {
                Variable::Local(local) => self.frame().get(local.0 as usize),
                Variable::Global(global) => self.world.get(*global),
            };
            let value =
                value.filter(|value| !matches!(value, Value::Quote(_) | Value::Function(_)))?;
            Some(format!("{name} = {}", value.brief()))
        };
        let seen = self.watch.lists[list].iter().filter_map(shown).take(MOST_VARIABLES).collect();
        self.watch.seen.insert(self.depth, seen);
    }
}

impl Watch {
    /// Puts a watch before the innermost statement of `body` that holds `fault`, if there is one.
    fn place(&mut self, body: &mut Node, fault: Span, locals: &[Local], program: &Program) -> bool {
        if !body.any(|node| holds(node.span, fault)) {
            return false;
        }
        if !self.place_within(body, fault, locals, program) {
            let variables = variables_of(body, locals, program);
            let list = Node::new(NodeKind::Const(Datum::Int(self.lists.len() as i64)), fault);
            let watch = Node::new(NodeKind::Builtin { builtin: &WATCH, args: vec![list] }, fault);
            self.lists.push(variables);
            let statement = std::mem::replace(body, Node::null(body.span));
            body.kind = NodeKind::Block(vec![watch, statement]);
        }
        true
    }

    fn place_within(
        &mut self,
        node: &mut Node,
        fault: Span,
        locals: &[Local],
        program: &Program,
    ) -> bool {
        let (span, mut is_placed) = (node.span, false);
        // The head of a loop counts as a statement. The parts of a lowered `a[i] += 1` do not.
        let has_statements =
            matches!(node.kind, NodeKind::Block(_) | NodeKind::While { .. } | NodeKind::For { .. });
        node.each_child_mut(&mut |child| {
            is_placed |= match has_statements && child.span != span {
                true => self.place(child, fault, locals, program),
                false => self.place_within(child, fault, locals, program),
            };
        });
        is_placed
    }
}

fn holds(outer: Span, inner: Span) -> bool {
    outer.source == inner.source && outer.start <= inner.start && inner.end <= outer.end
}

/// Those that `statement` reads and does not declare, in the order that it mentions them.
fn variables_of(statement: &Node, locals: &[Local], program: &Program) -> Vec<(Variable, String)> {
    let mut read = indexmap::IndexSet::<_, foldhash::fast::FixedState>::default();
    statement.walk(&mut |node| node.each_own_read(&mut |variable| _ = read.insert(variable)));
    let named = |variable| match variable {
        Variable::Global(GlobalId::LOG) => None,
        Variable::Global(global) => Some((variable, program.global_name(global).to_owned())),
        Variable::Local(local) => {
            let Local { name, role, span } = &locals[local.0 as usize];
            (*role != Role::Temporary && !holds(statement.span, *span))
                .then(|| (variable, name.to_string()))
        }
    };
    read.into_iter().filter_map(named).collect()
}

/// A console that keeps only the last lines written to it. Clones share them.
#[derive(Clone, Default)]
struct Tail(Rc<RefCell<VecDeque<String>>>);

impl Tail {
    fn add(&self, text: &str) {
        let mut lines = self.0.borrow_mut();
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            if lines.len() == MOST_LINES {
                lines.pop_front();
            }
            lines.push_back(line.to_owned());
        }
    }

    fn excerpt(&self, title: &str) -> Option<String> {
        let lines = Vec::from(self.0.take());
        (!lines.is_empty()).then(|| format!("{title}:\n{}", lines.join("\n")))
    }
}

impl Console for Tail {
    fn write(&mut self, _: Channel, text: &str) -> io::Result<()> {
        self.add(text);
        Ok(())
    }
}
