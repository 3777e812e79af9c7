//! Starting a study: checking its arguments, and handing its code to the hook.

use super::{Code, Exit, Flow, Machine, Settings};
use crate::builtins::{Fold, Study};
use crate::chance::{Chance, Probe};
use crate::diagnostic::{Cause, Diagnostic, Span, tame};
use crate::host::Channel;
use crate::ir::{self, Module, Purpose, Reach};
use crate::limits::STUDY_DEPTH;
use crate::tree::{Local, Node};
use crate::value::Value;

/// A study to run, in the machine's newest frame.
pub struct StudyCall<'a> {
    pub study: Study,
    /// The first argument, for a study that has two.
    pub setting: Value,
    pub body: &'a Node,
    pub locals: &'a [Local],
    /// The reducer that the results of `simulate` go straight to.
    pub fold: Option<Box<dyn Fold>>,
    /// Whether nothing but the mean of its distribution is used.
    pub is_for_mean: bool,
    pub span: Span,
}

/// A call of a study as it stands in the code.
pub(super) struct StudySite {
    pub study: Study,
    pub args: Box<[Node]>,
    pub locals: Box<[Local]>,
}

impl StudySite {
    /// `first` is the first argument, compiled.
    pub fn run(
        &self,
        m: &mut Machine,
        first: &Code,
        (fold, is_for_mean): (Option<Box<dyn Fold>>, bool),
        span: Span,
    ) -> Flow<Value> {
        let Self { study, args, locals } = self;
        let (study, body) = (*study, &args[args.len() - 1]);
        let setting = match &args[..] {
            [count, _] if study == Study::Simulate && are_swapped(m, count, body) => {
                return Err(m.fail(swapped_error(m, count, body), span));
            }
            [_, _] if study == Study::Sweep => eval_settings(m, first)?,
            [_, _] => first.eval(m)?,
            _ => Value::Null,
        };
        if m.study_depth == STUDY_DEPTH {
            let error =
                Diagnostic::limit(format!("studies are nested more than {STUDY_DEPTH} deep"));
            return Err(m.fail(error.hint("look for a definition that studies itself"), span));
        }
        m.study_depth += 1;
        let call = StudyCall { study, setting, body, locals, fold, is_for_mean, span };
        let result =
            crate::stack::grow(|| m.without_module(|m| (m.shared.studies)(m, call))).flatten();
        m.study_depth -= 1;
        m.at(span, result)
    }
}

impl Machine {
    /// A study of `body`, which stands in the newest frame, from the variables as they are.
    pub fn source<'a>(&'a self, body: &'a Node, locals: &'a [Local]) -> ir::Source<'a> {
        let (program, world) = (&self.shared.program, &self.world);
        ir::Source { body, locals, frame: self.frame(), program, world }
    }

    pub fn lower(&mut self, body: &Node, locals: &[Local], purpose: Purpose) -> Module {
        let Settings { passes, prints_ir, .. } = self.shared.settings;
        let module = ir::lower(self.source(body, locals), purpose, passes);
        if prints_ir && self.study_depth <= 1 {
            let text: String =
                module.to_string().lines().map(|it| tame(it, usize::MAX) + "\n").collect();
            // If the output has closed, the study's own result will say so.
            _ = self.console.write(Channel::Print, &text);
        }
        module
    }

    /// Does `work` outside any module, whose units are right only for its own study.
    fn without_module<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let Some(written) = self.shared.program.written.clone() else { return work(self) };
        let bodies = vec![None; self.bodies.len()];
        let lowered = std::mem::replace(&mut self.shared.program, written);
        let compiled = std::mem::replace(&mut self.bodies, bodies);
        let result = work(self);
        (self.shared.program, self.bodies) = (lowered, compiled);
        result
    }

    /// Does `work` with the units of `module` in place of those that were written. Code of a module
    /// must run this way, since the stores that only dropped code read are gone from all of it.
    pub fn with_module<T>(&mut self, module: &Module, work: impl FnOnce(&mut Self) -> T) -> T {
        let written = std::mem::replace(&mut self.shared.program, module.program.clone());
        let slots = module.units.keys().map(|unit| unit.0 as usize);
        let compiled: Vec<_> = slots.map(|slot| (slot, self.bodies[slot].take())).collect();
        let result = work(self);
        self.shared.program = written;
        compiled.into_iter().for_each(|(slot, body)| self.bodies[slot] = body);
        result
    }
}

fn are_swapped(m: &Machine, count: &Node, body: &Node) -> bool {
    let draws = |node| Reach::of(node, &m.shared.program, &m.world, m.frame()).draws;
    draws(count) && !draws(body)
}

/// Evaluates the settings of a sweep, which must not draw.
fn eval_settings(m: &mut Machine, settings: &Code) -> Flow<Value> {
    let chance = std::mem::replace(&mut m.chance, Chance::probing(Probe::default()));
    let flow = settings.eval(m);
    m.chance = chance;
    match &m.exit {
        Exit::Error(draw) if flow.is_err() && draw.cause == Cause::Undecided => {
            let error = Diagnostic::error("this setting would be rolled once, before the sweep")
                .hint("to sweep over dice, quote each: `[quote(d12), quote(2d6)]`")
                .or_template("to sweep over dice, quote each, as in `quote($this)`");
            Err(m.fail(error, draw.span.unwrap_or_default()))
        }
        _ => flow,
    }
}

fn swapped_error(m: &Machine, game: &Node, count: &Node) -> Diagnostic {
    let [game, count] = [game, count].map(|node| m.shared.program.sources.text(node.span));
    Diagnostic::error("the arguments of `simulate(n, e)` are the wrong way round")
        .hint(format!("the number of trials comes first: `simulate({count}, {game})`"))
}
