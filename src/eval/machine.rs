//! The state of one walk, and its interface to built-ins and to the other walkers.

use std::rc::Rc;
use std::sync::Arc;

use super::call::Body;
use super::post_mortem::Watch;
use super::replay::Recording;
use super::stored_quotes::StoredQuotes;
use super::{Code, StudyCall};
use crate::chance::Chance;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::guard::Guard;
use crate::host::{Console, Files, Host, Warnings};
use crate::ir::Passes;
use crate::syntax::tailor_hints;
use crate::tree::Program;
use crate::value::Value;
use crate::world::{GlobalId, World};

/// Runs a study. It is a hook because studies are built on the evaluator.
pub type StudyHook = fn(&mut Machine, StudyCall) -> Result<Value>;

/// Share `number`, counted from 1, of so many.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub number: u32,
    pub of: u32,
}

/// How studies run. None of it changes a result, though a shard leaves some out.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// `None` is one for each core.
    pub threads: Option<usize>,
    pub compiling: Compiling,
    pub passes: Passes,
    pub prints_ir: bool,
    /// Whether to say which walker ran each study.
    pub explain: bool,
    /// The share of each outermost sweep that is run.
    pub shard: Option<Shard>,
}

/// When `simulate` compiles its trials to machine code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compiling {
    Never,
    WhenItPays,
    Always,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: None,
            compiling: Compiling::WhenItPays,
            passes: Passes::ALL,
            prints_ir: false,
            explain: false,
            shard: None,
        }
    }
}

/// What the machines on every thread have in common.
#[derive(Clone)]
pub struct Surroundings {
    pub program: Arc<Program>,
    pub files: Arc<dyn Files>,
    pub guard: Guard,
    pub settings: Settings,
    pub studies: StudyHook,
}

pub struct Machine {
    pub shared: Surroundings,
    pub world: World,
    pub chance: Chance,
    pub console: Box<dyn Console>,
    /// Whether this is inside `simulate`, `exact` or `fractions`.
    pub in_study: bool,
    /// Whether this is a trial that is being played again, and so prints.
    pub is_replaying: bool,
    /// The latest simulation that was not inside another study.
    pub(super) latest: Option<Rc<Recording>>,
    pub(super) watch: Watch,
    /// The places that studies have already warned or explained about.
    pub reported: foldhash::HashSet<Span>,
    pub stored_quotes: StoredQuotes,
    pub(super) warnings: Warnings,
    /// The place and the message of each warning that a built-in has given.
    warned: foldhash::HashSet<(Span, String)>,
    /// The locals of every running call. The newest frame starts at `base`.
    pub(super) stack: Vec<Value>,
    pub(super) base: usize,
    pub(super) depth: usize,
    pub study_depth: usize,
    /// The units that have been compiled, by id.
    pub(super) bodies: Vec<Option<Rc<Body>>>,
    /// Spare room for building text.
    pub(super) scratch: String,
    pub(super) exit: Exit,
}

/// Why code ended without a value.
#[derive(Debug)]
pub enum Exit {
    Break,
    Continue,
    Return(Value),
    Error(Diagnostic),
}

/// Stands for the [`Exit`] that has been left in the machine.
pub(super) struct Unwind;

pub(super) type Flow<T> = Result<T, Unwind>;

impl Machine {
    pub fn new(
        shared: Surroundings,
        world: World,
        chance: Chance,
        console: Box<dyn Console>,
    ) -> Self {
        let mut machine = Self {
            shared,
            world,
            chance,
            console,
            in_study: false,
            is_replaying: false,
            latest: None,
            watch: Watch::default(),
            reported: foldhash::HashSet::default(),
            stored_quotes: StoredQuotes::default(),
            warnings: Warnings::default(),
            warned: foldhash::HashSet::default(),
            stack: Vec::new(),
            base: 0,
            depth: 0,
            study_depth: 0,
            bodies: Vec::new(),
            scratch: String::new(),
            exit: Exit::Break,
        };
        machine.fit_program();
        machine
    }

    /// Makes room for the globals and units that the program has gained, or the world lacks.
    pub fn fit_program(&mut self) {
        self.world.globals.resize_with(self.shared.program.global_count(), Default::default);
        self.bodies.resize(self.shared.program.unit_count(), None);
    }

    /// The locals of the newest frame.
    pub fn frame(&self) -> &[Value] {
        &self.stack[self.base..]
    }

    pub fn frame_mut(&mut self) -> &mut [Value] {
        &mut self.stack[self.base..]
    }

    /// Does `work` in a new frame of `size` locals, which start as `values` and then null.
    pub fn in_frame<T>(
        &mut self,
        values: Vec<Value>,
        size: usize,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (outer, base) = (self.base, self.stack.len());
        self.stack.extend(values);
        self.stack.resize(base + size, Value::Null);
        self.base = base;
        let result = work(self);
        self.stack.truncate(base);
        self.base = outer;
        result
    }

    /// Runs a statement or a trial, which `return` leaves with its value.
    #[inline]
    pub fn run_whole(&mut self, code: &Code) -> Result<Value> {
        let flow = code.eval(self);
        self.conclude(flow)
    }

    /// Shows a warning or a note.
    pub fn report(&mut self, diagnostic: &Diagnostic) {
        self.console.report(diagnostic, &self.shared.program.sources);
    }

    /// Shows what the built-in that was called at `span` has warned of, once for each place.
    #[inline]
    pub(super) fn report_warnings(&mut self, span: Span) {
        if !self.warnings.is_empty() {
            self.report_each_warning(span);
        }
    }

    #[cold]
    fn report_each_warning(&mut self, span: Span) {
        for warning in self.warnings.take() {
            if !self.in_study && self.warned.insert((span, warning.message.clone())) {
                self.report(&tailor_hints(warning.at(span), &self.shared.program.sources));
            }
        }
    }

    /// Turns the flow of code that no `break` or `continue` can leave into a result.
    #[inline]
    pub(super) fn conclude(&mut self, flow: Flow<Value>) -> Result<Value> {
        flow.or_else(|Unwind| match self.take_exit() {
            Exit::Return(value) => Ok(value),
            Exit::Error(error) => Err(error),
            Exit::Break | Exit::Continue => Ok(Value::Null),
        })
    }

    #[inline]
    pub(super) fn leave(&mut self, exit: Exit) -> Unwind {
        self.exit = exit;
        Unwind
    }

    #[inline]
    pub(super) fn take_exit(&mut self) -> Exit {
        std::mem::replace(&mut self.exit, Exit::Break)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn fail(&mut self, error: Diagnostic, span: Span) -> Unwind {
        self.leave(Exit::Error(error.at(span)))
    }

    /// Gives the error of low-level code its place.
    #[inline(always)]
    pub(super) fn at<T>(&mut self, span: Span, result: Result<T>) -> Flow<T> {
        result.map_err(|error| self.fail(error, span))
    }

    #[inline(always)]
    pub(super) fn poll(&mut self, span: Span) -> Flow<()> {
        self.at(span, self.shared.guard.check())
    }
}

impl Host for Machine {
    fn call(&mut self, function: &Value, args: &mut [Value]) -> Result<Value> {
        let flow = self.call_on_values(function, args, None);
        self.conclude(flow)
    }

    #[inline]
    fn chance(&mut self) -> &mut Chance {
        &mut self.chance
    }

    fn in_study(&self) -> bool {
        self.in_study
    }

    fn is_silent(&self) -> bool {
        self.in_study && !self.is_replaying
    }

    fn replay(&mut self, number: &Value) -> Result<Value> {
        self.replay_trial(number)
    }

    fn watch(&mut self, list: usize) {
        self.look(list);
    }

    fn console(&mut self) -> &mut dyn Console {
        &mut *self.console
    }

    fn files(&self) -> &dyn Files {
        &*self.shared.files
    }

    fn warn(&mut self, warning: Diagnostic) {
        if !self.in_study {
            self.warnings.push(warning);
        }
    }

    fn module_state(&mut self) -> &mut Value {
        self.world[GlobalId::MODULE_STATE].value.get_or_insert_default()
    }

    fn strategies(&mut self) -> &mut Value {
        self.world[GlobalId::STRATEGIES].value.get_or_insert_default()
    }

    fn accepts(&self, function: &Value, arg_count: usize) -> bool {
        self.shared.program.accepts(function, arg_count)
    }
}
