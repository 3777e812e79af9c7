//! Specialising a module to the variables as they stand: inlining, and propagating constants.
//!
//! One forward walk follows what is known of each variable. Definitions, quotes and functions that
//! it knows become `Inlined` or `Callback` nodes, or else calls of a constant. Applied names become
//! `Builtin` nodes, known values become constants, and operators, pure built-ins and branches on them
//! are folded. Where it meets a loop, or code that it does not see into, it forgets what the
//! analysis says that may set.
//!
//! The units that remain are then walked in the same way, knowing the globals that are the same
//! at every call. Inlining sharpens the analysis, so the pass is run again until it finds nothing.

mod budget;
mod calls;
mod control;
mod expressions;
mod inline;
mod knowledge;

use foldhash::{HashMap, HashSet};

use super::analysis::Analysis;
use super::build::{constant, new_local, sequence};
use super::passes::Context;
use super::{Module, Owner, Purpose, Source};
use crate::diagnostic::Span;
use crate::sorted::SortedSet;
use crate::tree::{Local, LocalId, Node, NodeKind, Role, Variable};
use crate::value::{Datum, UnitId, Value};
use crate::world::GlobalId;
use control::Exits;
use knowledge::{Facts, Known, Start};

/// Past this much work the pass gives up, and leaves the module as it was.
const MOST_STEPS: usize = 4_000_000;

/// The nodes that inlining may bring a module to. The time to compile one grows with them.
const NODES_TO_SIMULATE: usize = 4_000;
const NODES_TO_SOLVE: usize = 30_000;

pub(super) fn run(module: &mut Module, Context { source, purpose, analysis }: Context) -> bool {
    let budget = match purpose {
        Purpose::Simulate => NODES_TO_SIMULATE,
        Purpose::Exact | Purpose::Mean => NODES_TO_SOLVE,
    };
    let mut shared = Shared::new(module, budget, budget::kept_apart(module, analysis, budget));
    let start = Start::Study { world: source.world, frame: source.frame };
    let mut bodies = vec![Pass::new(module, source, analysis, &mut shared, None, start).body()];
    let inputs = Some(shared.inputs.clone());
    let steady = std::mem::take(&mut shared.steady);
    let mut done = SortedSet::new();
    while let Some(unit) = shared.called.pop() {
        if done.insert(unit) {
            let (owner, start) = (Some(unit), Start::Unit(&steady));
            bodies.push(Pass::new(module, source, analysis, &mut shared, owner, start).body());
        }
    }
    if shared.has_given_up() || !shared.has_changed && inputs == module.inputs {
        return false;
    }
    module.inputs = inputs;
    for (owner, body, locals) in bodies {
        let frame = module.frame_mut(owner);
        (*frame.0, *frame.1) = (body, locals);
    }
    true
}

/// The globals whose starting value a study may read, as far as the pass can see.
pub(super) fn starting_reads(source: Source) -> SortedSet<GlobalId> {
    let module = Module::as_written(source);
    let analysis = Analysis::of(&module, source);
    let mut shared = Shared::new(&module, NODES_TO_SOLVE, HashSet::default());
    shared.starting_reads = Some(SortedSet::new());
    let start = Start::Study { world: source.world, frame: source.frame };
    Pass::new(&module, source, &analysis, &mut shared, None, start).body();
    shared.starting_reads.unwrap_or_default()
}

/// What the walks of all the bodies have in common.
#[derive(Default)]
struct Shared {
    kept_apart: HashSet<UnitId>,
    /// How many more nodes may be made before inlining stops, in case the estimate was wrong.
    room: usize,
    steps: usize,
    has_changed: bool,
    /// The units that the new code may call.
    called: Vec<UnitId>,
    /// What is known of each global that they read, at every such call in the study's own body.
    steady: HashMap<GlobalId, Known>,
    inputs: SortedSet<Variable>,
    /// Kept only when this is what the pass is run for. It then looks inside nested studies too.
    starting_reads: Option<SortedSet<GlobalId>>,
}

impl Shared {
    fn new(module: &Module, budget: usize, kept_apart: HashSet<UnitId>) -> Self {
        Self { kept_apart, room: module.node_count + 2 * budget, ..Self::default() }
    }

    fn has_given_up(&self) -> bool {
        self.steps > MOST_STEPS
    }
}

/// The walk of one body.
struct Pass<'a> {
    module: &'a Module,
    source: Source<'a>,
    analysis: &'a Analysis,
    shared: &'a mut Shared,
    start: Start<'a>,
    facts: Facts,
    exits: Exits,
    locals: Vec<Local>,
    /// Whose code the walk is in, and the slot in the new frame for each of its locals.
    owner: Owner,
    slots: Vec<LocalId>,
    /// The units being walked, outermost first.
    inlining: Vec<UnitId>,
    /// How deep in the new tree the walk is.
    depth: usize,
    /// Counts the closures that are made, and gives the count at the last store to each local.
    clock: usize,
    stored_at: HashMap<LocalId, usize>,
}

/// A specialised node, and what is known of its value.
struct Folded {
    node: Node,
    known: Known,
}

impl<'a> Pass<'a> {
    fn new(
        module: &'a Module,
        source: Source<'a>,
        analysis: &'a Analysis,
        shared: &'a mut Shared,
        owner: Owner,
        start: Start<'a>,
    ) -> Self {
        let locals = module.locals_of(owner).to_vec();
        Self {
            module,
            source,
            analysis,
            shared,
            start,
            facts: Facts::default(),
            exits: Exits::default(),
            slots: (0..locals.len() as u32).map(LocalId).collect(),
            locals,
            owner,
            inlining: owner.into_iter().collect(),
            depth: 0,
            clock: 0,
            stored_at: HashMap::default(),
        }
    }

    fn body(mut self) -> (Owner, Node, Vec<Local>) {
        let body = self.expression(self.module.body_of(self.owner)).node;
        (self.owner, body, self.locals)
    }

    /// The slot in the new frame for a local of the code being walked.
    fn local(&self, local: LocalId) -> LocalId {
        self.slots[local.0 as usize]
    }

    fn variable(&self, variable: Variable) -> Variable {
        variable.as_local().map_or(variable, |local| self.local(local).into())
    }

    fn temporary(&mut self, name: &str, span: Span) -> LocalId {
        new_local(&mut self.locals, name, Role::Temporary, span)
    }

    fn known(&self, variable: Variable) -> Known {
        self.facts.get(variable, self.start)
    }

    fn is_pinned(&self, variable: Variable) -> bool {
        variable.as_global().is_some_and(|global| self.source.world.is_pinned(global))
    }

    fn assign(&mut self, variable: Variable, known: Known) {
        self.update(variable, known, true);
    }

    /// Allows for a store to `variable`, which may not happen.
    fn disturb(&mut self, variable: Variable) {
        self.update(variable, Known::Unknown, self.facts.is_surely_set(variable));
    }

    fn update(&mut self, variable: Variable, known: Known, is_set: bool) {
        self.stored_at.extend(variable.as_local().map(|local| (local, self.clock)));
        if !self.is_pinned(variable) {
            self.facts.put(variable, known, is_set, self.start);
        }
    }

    /// Allows for the new code looking at `variable` here.
    fn note_input(&mut self, variable: Variable) {
        if self.start.has(variable) && !self.facts.is_surely_set(variable) {
            self.shared.inputs.insert(variable);
        }
    }

    /// Allows for the code that `site` may run, which the walk does not go into.
    fn run_hidden(&mut self, site: &Node) {
        let Some(effects) = self.analysis.hidden(site) else { return };
        self.shared.steps += effects.reads.len() + effects.writes.len();
        self.shared.called.extend(self.analysis.site(site).into_iter().flat_map(|it| &it.units));
        effects.writes.iter().for_each(|global| self.disturb((*global).into()));
        for global in effects.reads {
            self.note_input(global.into());
            let known = match self.known(global.into()) {
                Known::Closure { .. } => Known::Unknown,
                known => known,
            };
            let steady = self.shared.steady.entry(global);
            steady.and_modify(|earlier| *earlier = earlier.or(&known)).or_insert(known);
        }
    }
}

impl Folded {
    fn new(kind: NodeKind, known: Known, span: Span) -> Self {
        Self { node: Node::new(kind, span), known }
    }

    fn unknown(kind: NodeKind, span: Span) -> Self {
        Self::new(kind, Known::Unknown, span)
    }

    fn constant(value: Value, span: Span) -> Self {
        Self { node: constant(Datum::from(&value), span), known: Known::Value(value) }
    }

    /// This, once `earlier` have run for their effects.
    fn after(self, earlier: impl IntoIterator<Item = Node>) -> Self {
        let span = self.node.span;
        Self { node: sequence(earlier, self.node, span), ..self }
    }
}

fn nodes(folded: Vec<Folded>) -> Vec<Node> {
    folded.into_iter().map(|it| it.node).collect()
}
