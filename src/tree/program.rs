//! Everything that has been resolved so far: global names, and units of deferred code.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{LocalId, Node, NodeKind};
use crate::builtins::Builtin;
use crate::diagnostic::{Sources, Span};
use crate::library;
use crate::value::{CodeId, UnitId, Value};
use crate::world::{GlobalId, World};

/// It only grows, so an id stays good for the life of the interpreter.
#[derive(Clone)]
pub struct Program {
    pub sources: Sources,
    pub(super) units: Vec<Arc<Unit>>,
    globals: IndexMap<String, Fallbacks>,
    /// Every `set` of a global, for the checks on pins.
    pub stores: Vec<Store>,
    /// If a study has put its own units in this one, the program as it was written.
    pub written: Option<Arc<Program>>,
}

/// The built-ins that share a global's name.
#[derive(Clone, Copy)]
struct Fallbacks {
    language: Option<&'static Builtin>,
    module: Option<&'static Builtin>,
}

#[derive(Clone)]
pub struct Store {
    pub global: GlobalId,
    /// The globals that the stored value mentions. A store into a part mentions the global itself.
    pub from: Vec<GlobalId>,
    pub span: Span,
}

/// The body of a definition, a quote or a lambda.
#[derive(Clone, Debug)]
pub struct Unit {
    pub kind: UnitKind,
    /// What a chain of calls shows.
    pub name: Arc<str>,
    /// How it prints as a value.
    pub text: Arc<str>,
    /// The parameters are the first locals.
    pub param_count: usize,
    /// If it has defaults, a unit for each smaller number of arguments, fewest first. Each has the
    /// same locals and captures, and sets the parameters that it lacks before running the same body.
    pub shorter: Vec<UnitId>,
    /// The locals that receive a closure's captures, in order.
    pub captures: Vec<LocalId>,
    pub locals: Vec<Local>,
    pub body: Node,
    /// Whether the body, as it was written, plainly gives neither a function nor a quote.
    pub gives_data: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    Definition(GlobalId),
    Quote,
    Lambda,
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: Arc<str>,
    pub role: Role,
    /// Where it was declared.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Parameter,
    Declared,
    LoopVariable,
    Captured,
    /// Holds what a form such as `a[i] += 1` evaluates once. No name means it.
    Temporary,
    /// Made by lowering, to stand for a global or for something of another variable.
    Derived,
}

impl Unit {
    /// Whether it is a lambda and nothing more, as in `f gets x -> x + 1`.
    pub fn only_gives_lambda(&self) -> bool {
        matches!(self.body.kind, NodeKind::Lambda(_))
    }

    /// Whether this definition or quote takes the calls of a name from the built-in of that name.
    pub fn claims_calls_of(&self, builtin: &Builtin) -> bool {
        self.only_gives_lambda() || builtin.yields_to_definitions && !self.gives_data
    }

    /// How many parameters have no default.
    pub fn required_count(&self) -> usize {
        self.param_count - self.shorter.len()
    }

    pub fn accepts(&self, arg_count: usize) -> bool {
        (self.required_count()..=self.param_count).contains(&arg_count)
    }

    /// As in `f(a, b)`.
    pub fn signature(&self) -> String {
        let params: Vec<&str> = self.locals[..self.param_count].iter().map(|p| &*p.name).collect();
        let name = if self.kind == UnitKind::Lambda { "" } else { &self.name };
        format!("{name}({})", params.join(", "))
    }
}

impl Default for Program {
    fn default() -> Self {
        let mut program = Self {
            sources: Sources::default(),
            units: Vec::new(),
            globals: IndexMap::new(),
            stores: Vec::new(),
            written: None,
        };
        assert_eq!(program.intern("str"), GlobalId::LOG);
        assert_eq!(program.intern(&format!("{}.state", library::MODULE)), GlobalId::MODULE_STATE);
        assert_eq!(program.intern("follow.strategies"), GlobalId::STRATEGIES);
        program
    }
}

impl Program {
    pub fn unit(&self, id: UnitId) -> &Arc<Unit> {
        &self.units[id.0 as usize]
    }

    /// Gives a unit another body with the same meaning.
    pub fn replace_unit(&mut self, id: UnitId, unit: Arc<Unit>) {
        self.units[id.0 as usize] = unit;
    }

    /// The unit that runs when `id` is called with so many arguments.
    pub fn overload(&self, id: UnitId, arg_count: usize) -> UnitId {
        let unit = self.unit(id);
        let extra = arg_count.checked_sub(unit.required_count());
        extra.and_then(|extra| unit.shorter.get(extra)).copied().unwrap_or(id)
    }

    pub fn unit_count(&self) -> usize {
        self.units.len()
    }

    /// The slot for `name`, which is made if it is new.
    pub fn intern(&mut self, name: &str) -> GlobalId {
        self.find_global(name).unwrap_or_else(|| {
            let (language, module) = (library::find(name), library::find_in_module(name));
            self.globals.insert(name.to_owned(), Fallbacks { language, module });
            GlobalId(self.globals.len() as u32 - 1)
        })
    }

    pub fn find_global(&self, name: &str) -> Option<GlobalId> {
        self.globals.get_index_of(name).map(|index| GlobalId(index as u32))
    }

    pub fn global_name(&self, id: GlobalId) -> &str {
        self.globals.get_index(id.0 as usize).map_or("", |(name, _)| name)
    }

    pub fn global_count(&self) -> usize {
        self.globals.len()
    }

    /// The user's names that are set in `world`, with their values.
    pub fn variables<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let ids = (0..).map(GlobalId).zip(self.globals.keys());
        ids.filter(|(id, _)| ![GlobalId::MODULE_STATE, GlobalId::STRATEGIES].contains(id))
            .filter_map(|(id, name)| Some((name.as_str(), world.get(id)?)))
    }

    /// The built-in that the global's name means while it is unset.
    pub fn fallback(&self, id: GlobalId, world: &World) -> Option<&'static Builtin> {
        let Fallbacks { language, module } = self.globals[id.0 as usize];
        language.or(module.filter(|_| world.module_in_scope))
    }

    /// Whether `value` is a function that can be called with no arguments.
    pub fn takes_no_arguments(&self, value: &Value) -> bool {
        self.accepts(value, 0)
    }

    /// Whether `value` is a function that can be called with so many arguments.
    pub fn accepts(&self, value: &Value, arg_count: usize) -> bool {
        matches!(value, Value::Function(function) if match function.code {
            CodeId::Unit(unit) => self.unit(unit).accepts(arg_count),
            CodeId::Builtin(id) => library::by_id(id).accepts(arg_count),
        })
    }

    /// The built-in that an applied name reaches, or `None` if the call is the user's. `held` is the
    /// value of the variable, and `builtin` is the one of that name, if any.
    #[inline]
    pub fn applied(
        &self,
        held: Option<&Value>,
        builtin: Option<&'static Builtin>,
        arg_count: usize,
    ) -> Option<&'static Builtin> {
        let is_users = match held {
            None => false,
            Some(Value::Function(_)) => true,
            Some(_) if arg_count == 0 => true,
            Some(Value::Quote(closure)) => matches!(closure.code,
                CodeId::Unit(id) if builtin.is_some_and(|it| self.unit(id).claims_calls_of(it))),
            Some(_) => false,
        };
        builtin.filter(|_| !is_users)
    }
}
