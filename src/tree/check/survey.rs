//! The code to check, and everything that each global may come to hold.

use std::cell::Cell;

use foldhash::{HashMap, HashSet};

use super::Subject;
use crate::builtins::{Builtin, Code, Study};
use crate::diagnostic::{Span, tame};
use crate::library;
use crate::limits::CHECK_STEPS;
use crate::tree::{Action, Local, Node, NodeKind, Program, Target, Unit, UnitKind, Variable};
use crate::value::{CodeId, Datum, UnitId, Value};
use crate::world::{GlobalId, World};

/// The most characters of code that a message quotes.
const QUOTED_CHARS: usize = 40;

/// A statement or a unit, with its locals.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub body: &'a Node,
    pub locals: &'a [Local],
    /// `None` for a statement.
    pub unit: Option<&'a Unit>,
    /// The global that holds this code, or the code that it is written inside.
    pub owner: Option<GlobalId>,
    /// The top-level statement that it is in, unless that has already run.
    pub statement: Option<Span>,
}

/// Something that a global may hold.
#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Data,
    /// Code that runs at each mention.
    Definition,
    Function(&'a Unit),
    Unknown,
}

#[derive(Default)]
pub struct Global<'a> {
    pub meanings: Vec<Meaning<'a>>,
    /// Whether some meaning would take a call with arguments from a built-in.
    may_be_function: bool,
    may_be_definition: bool,
    /// The statements that hold its first and its last store, unless it already has a value.
    pub stored_in: Option<(Span, Span)>,
}

pub struct Survey<'a> {
    pub program: &'a Program,
    /// The code of the scripts.
    pub frames: Vec<Frame<'a>>,
    /// The code that variables already hold. It was checked before it was stored.
    pub older_frames: Vec<Frame<'a>>,
    globals: HashMap<GlobalId, Global<'a>>,
    /// Whether any script so far has a `quote`.
    pub has_quotes: bool,
    module_in_scope: bool,
    steps_left: Cell<usize>,
}

impl<'a> Survey<'a> {
    pub fn new(scripts: &[Subject<'a>], program: &'a Program, world: &World) -> Self {
        let mut survey = Self {
            program,
            frames: Vec::new(),
            older_frames: Vec::new(),
            globals: HashMap::default(),
            has_quotes: program.units.iter().any(|unit| unit.kind == UnitKind::Quote),
            module_in_scope: world.module_in_scope,
            steps_left: Cell::new(CHECK_STEPS),
        };
        survey.add_world(world);
        for statement in scripts.iter().flat_map(|script| script.statements) {
            match &statement.action {
                Action::Run { body, locals, .. } => {
                    let statement = Some(statement.span);
                    survey.add(Frame { body, locals, unit: None, owner: None, statement });
                }
                Action::UseModule => survey.module_in_scope = true,
                Action::UseFile(_) => {}
            }
        }
        survey.add_pins();
        survey
    }

    fn add_world(&mut self, world: &World) {
        let mut seen = HashSet::default();
        for (id, global) in (0..).map(GlobalId).zip(&world.globals) {
            let meaning = match &global.value {
                None => continue,
                Some(Value::Quote(closure) | Value::Function(closure)) => match closure.code {
                    CodeId::Unit(unit) => {
                        if seen.insert(unit) {
                            self.add(self.frame_of(unit, Some(id), None));
                        }
                        self.meaning_of_unit(unit)
                    }
                    CodeId::Builtin(_) => Meaning::Unknown,
                },
                Some(_) => Meaning::Data,
            };
            self.bind(id, meaning, None);
        }
    }

    fn frame_of(&self, id: UnitId, owner: Option<GlobalId>, statement: Option<Span>) -> Frame<'a> {
        let unit: &'a Unit = self.program.unit(id);
        // The overload with the fewest arguments has all the defaults, and then the same body.
        let body = &self.program.unit(unit.shorter.first().copied().unwrap_or(id)).body;
        Frame { body, locals: &unit.locals, unit: Some(unit), owner, statement }
    }

    /// Adds `frame`, the code that it defers, and their stores.
    fn add(&mut self, frame: Frame<'a>) {
        let Frame { statement, .. } = frame;
        if statement.is_some() { &mut self.frames } else { &mut self.older_frames }.push(frame);
        let mut holders = HashMap::default();
        let mut deferred = Vec::new();
        frame.body.walk(&mut |node| {
            deferred.extend(node.deferred().map(|code| code.unit));
            match &node.kind {
                NodeKind::Define { global, code } => {
                    holders.insert(code.unit, *global);
                    self.bind(*global, self.meaning_of_unit(code.unit), statement);
                }
                NodeKind::Set { target, value } => target.each_place(&mut |place| {
                    let Variable::Global(global) = place.variable else { return };
                    if !place.path.is_empty() || is_update_of(global, value) {
                        return;
                    }
                    holders.extend(value.deferred().map(|code| (code.unit, global)));
                    let is_whole = matches!(target, Target::Place(_));
                    let meaning = if is_whole { self.meaning_of(value) } else { Meaning::Unknown };
                    self.bind(global, meaning, statement);
                }),
                _ => {}
            }
        });
        for unit in deferred {
            self.add(self.frame_of(unit, holders.get(&unit).copied().or(frame.owner), statement));
        }
    }

    /// The keys of a sweep's settings are globals while it runs. If the settings are not written
    /// out in the call, they may be any dictionary's.
    fn add_pins(&mut self) {
        let (mut settings, mut dictionaries) = (Vec::new(), Vec::new());
        for frame in self.all_frames() {
            frame.body.walk(&mut |node| match &node.kind {
                NodeKind::Dict(_) => dictionaries.push(node),
                NodeKind::Apply { builtin: Some(builtin), args, .. }
                    if matches!(builtin.code, Code::Study(Study::Sweep)) =>
                {
                    settings.extend(args.first());
                }
                _ => {}
            });
        }
        let are_written_out = settings.iter().all(|node| matches!(node.kind, NodeKind::Dict(_)));
        for dictionary in if are_written_out { settings } else { dictionaries } {
            let NodeKind::Dict(entries) = &dictionary.kind else { continue };
            for (key, _) in entries {
                if let NodeKind::Const(Datum::Text(name)) = &key.kind
                    && let Some(global) = self.program.find_global(name)
                {
                    self.bind(global, Meaning::Unknown, None);
                }
            }
        }
    }

    fn bind(&mut self, id: GlobalId, meaning: Meaning<'a>, statement: Option<Span>) {
        let global = self.globals.entry(id).or_default();
        global.stored_in = match (global.meanings.is_empty(), global.stored_in, statement) {
            (true, _, Some(only)) => Some((only, only)),
            (false, Some((first, _)), Some(last)) => Some((first, last)),
            _ => None,
        };
        global.may_be_function |= matches!(meaning, Meaning::Function(_) | Meaning::Unknown);
        global.may_be_definition |= matches!(meaning, Meaning::Definition);
        global.meanings.push(meaning);
    }

    fn meaning_of_unit(&self, id: UnitId) -> Meaning<'a> {
        let unit: &'a Unit = self.program.unit(id);
        match &unit.body.kind {
            _ if unit.param_count > 0 || unit.kind == UnitKind::Lambda => Meaning::Function(unit),
            NodeKind::Lambda(code) => Meaning::Function(self.program.unit(code.unit)),
            _ => Meaning::Definition,
        }
    }

    fn meaning_of(&self, value: &Node) -> Meaning<'a> {
        match value.deferred() {
            Some(code) => self.meaning_of_unit(code.unit),
            None if is_plainly_data(value) => Meaning::Data,
            None => Meaning::Unknown,
        }
    }

    pub fn all_frames(&self) -> impl Iterator<Item = &Frame<'a>> {
        self.frames.iter().chain(&self.older_frames)
    }

    /// `None` if nothing ever gives it a value.
    pub fn global(&self, id: GlobalId) -> Option<&Global<'a>> {
        self.globals.get(&id)
    }

    pub fn bound_globals(&self) -> impl Iterator<Item = (GlobalId, &Global<'a>)> {
        self.globals.iter().map(|(id, global)| (*id, global))
    }

    /// The built-in that the global's name means while it is unset.
    pub fn fallback(&self, id: GlobalId) -> Option<&'static Builtin> {
        let name = self.program.global_name(id);
        library::find(name)
            .or_else(|| library::find_in_module(name).filter(|_| self.module_in_scope))
    }

    /// The built-in that `node` is sure to call, and its arguments.
    pub fn builtin_call<'n>(&self, node: &'n Node) -> Option<(&'static Builtin, &'n [Node])> {
        match &node.kind {
            NodeKind::Builtin { builtin, args } => Some((builtin, args)),
            NodeKind::Apply { variable: Variable::Global(id), builtin, args } => {
                let builtin = match self.global(*id) {
                    None => builtin.or_else(|| self.fallback(*id)),
                    Some(global) => builtin.filter(|builtin| {
                        let yields = builtin.yields_to_definitions && global.may_be_definition;
                        !(global.may_be_function || yields || args.is_empty())
                    }),
                };
                Some((builtin?, args))
            }
            _ => None,
        }
    }

    /// The global that `node` reads or calls, unless it is sure to mean a built-in.
    pub fn mention(&self, node: &Node) -> Option<GlobalId> {
        match node.kind {
            NodeKind::Read(Variable::Global(id)) => {
                (self.global(id).is_some() || self.fallback(id).is_none()).then_some(id)
            }
            NodeKind::Apply { variable: Variable::Global(id), .. } => {
                self.builtin_call(node).is_none().then_some(id)
            }
            _ => None,
        }
    }

    /// The code at `span`, short enough for a message.
    pub fn quoted(&self, span: Span) -> String {
        let text = self.program.sources.text(span);
        let is_short = text.len() <= 4 * QUOTED_CHARS && !text.contains(['\n', '\r']);
        if is_short { tame(text, QUOTED_CHARS) } else { "…".to_owned() }
    }

    /// Pays for one step of a search that could take more than linear time. When nothing is left
    /// the search gives up, and a warning may be missed.
    pub fn can_afford_step(&self) -> bool {
        let left = self.steps_left.get();
        self.steps_left.set(left.saturating_sub(1));
        left > 0
    }
}

/// `x set x + 1`, which gives `x` no first value and no new kind of one.
fn is_update_of(global: GlobalId, value: &Node) -> bool {
    let NodeKind::Binary(_, left, _) = &value.kind else { return false };
    matches!(left.kind, NodeKind::Read(Variable::Global(read)) if read == global)
}

/// Whether the form of `node` shows that it gives neither a function nor a quote.
pub fn is_plainly_data(node: &Node) -> bool {
    use NodeKind::*;
    match &node.kind {
        Const(datum) => !datum.has_code(),
        kind => matches!(
            kind,
            Array(_) | Dict(_) | Dice(_) | Unary(..) | Binary(..) | Logic(..) | Repeat { .. }
        ),
    }
}
