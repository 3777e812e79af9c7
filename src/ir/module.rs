//! A study with all the code that it can run.

use std::sync::Arc;

use super::analysis::Analysis;
use super::build::as_store;
use super::passes::Context;
use super::{Reach, Source};
use crate::diagnostic::Span;
use crate::sorted::{SortedMap, SortedSet};
use crate::tree::{Local, LocalId, Node, NodeId, NodeKind, Program, Target, Unit, Variable};
use crate::value::{UnitId, Value};
use crate::world::World;

/// Whose a body and its locals are: a unit's, or with `None` the study's own.
pub type Owner = Option<UnitId>;

pub struct Module {
    /// A variable that it reads before setting has the value that it had when the study began.
    pub body: Node,
    /// The locals of the frame that the study is in, then those that lowering adds, which start null.
    pub locals: Vec<Local>,
    /// Every function, quote and lambda that the body can come to run. Each keeps its parameters
    /// and captures where they were, and may have gained locals.
    pub units: SortedMap<UnitId, Arc<Unit>>,
    /// The program, with these units in it.
    pub program: Arc<Program>,
    /// The highest id of a node.
    pub node_count: usize,
    /// The variables whose starting values may be read, once that is known.
    pub(super) inputs: Option<SortedSet<Variable>>,
}

impl Module {
    pub(super) fn as_written(source: Source) -> Self {
        let Source { body, locals, frame, program, world } = source;
        let units = Reach::of(body, program, world, frame).units;
        let mut module = Self {
            body: body.clone(),
            locals: locals.to_vec(),
            units: units.into_iter().map(|id| (id, program.unit(id).clone())).collect(),
            program: program.clone(),
            node_count: 0,
            inputs: None,
        };
        module.number();
        module
    }

    /// Each place in a study, as it is written, with each quote that may be run there.
    pub fn quotes_run(source: Source) -> Vec<(Span, UnitId)> {
        let (module, mut places) = (Self::as_written(source), Vec::new());
        let analysis = Analysis::of(&module, source);
        for owner in analysis.owners() {
            module.body_of(owner).walk(&mut |node| {
                let quotes = analysis.site(node).into_iter().flat_map(|site| site.quotes.iter());
                places.extend(quotes.map(|unit| (node.span, *unit)));
            });
        }
        places
    }

    /// Puts its units in its program, and lets go of those that nothing mentions any more.
    pub(super) fn finish(&mut self, source: Source) {
        // Whether a definition is just a lambda decides what its name means in a call.
        for (id, unit) in &mut self.units {
            let written = source.program.unit(*id);
            if unit.param_count > 0 || unit.only_gives_lambda() == written.only_gives_lambda() {
                continue;
            }
            let body = &mut Arc::make_mut(unit).body;
            match written.only_gives_lambda() {
                true => *unit = written.clone(),
                false => *body = Node::new(NodeKind::Block(vec![body.clone()]), body.span),
            }
        }
        let unit = |id| self.unit(id);
        let reached =
            Reach::among(&self.body, &unit, source.program, source.world, source.frame).units;
        self.units.retain(|id, _| reached.contains(id));
        self.number();
        for (id, unit) in &self.units {
            let program = Arc::make_mut(&mut self.program);
            program.replace_unit(*id, unit.clone());
            program.written = Some(source.program.clone());
        }
    }

    pub(super) fn number(&mut self) {
        fn number(node: &mut Node, last: &mut NodeId) {
            last.0 += 1;
            node.id = *last;
            node.each_child_mut(&mut |child| number(child, last));
        }
        let mut last = NodeId::default();
        number(&mut self.body, &mut last);
        self.units.values_mut().for_each(|unit| number(&mut Arc::make_mut(unit).body, &mut last));
        self.node_count = last.0 as usize;
    }

    /// What is known of it, if it is run from this `world` and `frame`.
    pub fn analyse(&self, world: &World, frame: &[Value]) -> Analysis {
        let Self { body, locals, program, .. } = self;
        Analysis::of(self, Source { body, locals, frame, program, world })
    }

    pub fn unit(&self, id: UnitId) -> &Unit {
        self.units.get(&id).unwrap_or_else(|| self.program.unit(id))
    }

    /// The unit that a call of this function enters, unless it is refused for its count of arguments.
    pub fn callable(&self, function: UnitId, arg_count: usize) -> Option<UnitId> {
        self.overloads(function).find(|unit| self.unit(*unit).param_count == arg_count)
    }

    /// Every unit that a call of this function may enter.
    pub fn overloads(&self, function: UnitId) -> impl Iterator<Item = UnitId> {
        [function].into_iter().chain(self.unit(function).shorter.iter().copied())
    }

    pub fn body_of(&self, owner: Owner) -> &Node {
        owner.map_or(&self.body, |unit| &self.unit(unit).body)
    }

    pub fn locals_of(&self, owner: Owner) -> &[Local] {
        owner.map_or(&self.locals, |unit| &self.unit(unit).locals)
    }

    pub(super) fn frame_mut(&mut self, owner: Owner) -> (&mut Node, &mut Vec<Local>) {
        let Some(id) = owner else { return (&mut self.body, &mut self.locals) };
        let unit = self.units.entry(id).or_insert_with(|| self.program.unit(id).clone());
        let Unit { body, locals, .. } = Arc::make_mut(unit);
        (body, locals)
    }

    /// Whether a variable comes to a body with a value that may be read.
    pub(super) fn has_start(&self, source: Source, owner: Owner, variable: Variable) -> bool {
        match (owner.map(|unit| self.unit(unit)), variable) {
            (Some(unit), Variable::Local(local)) => {
                (local.0 as usize) < unit.param_count || unit.captures.contains(&local)
            }
            (Some(_), Variable::Global(_)) => true,
            (None, _) => self.is_input(variable) && source.start(variable).is_some(),
        }
    }

    pub fn name_of(&self, owner: Owner, variable: Variable) -> &str {
        match variable {
            Variable::Global(global) => self.program.global_name(global),
            Variable::Local(local) => &self.locals_of(owner)[local.0 as usize].name,
        }
    }

    /// The locals that only `set` gives values to, one at a time, unless a call has passed them.
    pub(super) fn plain_locals(&self, source: Source, owner: Owner) -> SortedSet<LocalId> {
        let captures = owner.map_or(&[][..], |unit| &self.unit(unit).captures);
        let is_own = |local: &LocalId| {
            !captures.contains(local)
                && (owner.is_some() || !self.has_start(source, None, (*local).into()))
        };
        let mut plain: SortedSet<_> =
            (0..self.locals_of(owner).len() as u32).map(LocalId).filter(is_own).collect();
        self.body_of(owner).walk(&mut |node| match &node.kind {
            _ if node.study().is_some() => plain.clear(),
            NodeKind::Set { target: Target::Place(_), .. } => {}
            NodeKind::Apply { variable: Variable::Local(local), .. } => _ = plain.remove(local),
            _ => node.each_own_write(&mut |it| _ = it.as_local().map(|local| plain.remove(&local))),
        });
        plain
    }

    /// The variables that change only where a body stores to the whole of them, one at a time.
    pub(super) fn plainly_stored(
        &self,
        source: Source,
        analysis: &Analysis,
        owner: Owner,
    ) -> SortedSet<Variable> {
        let (mut plain, mut others, body) =
            (SortedSet::new(), SortedSet::new(), self.body_of(owner));
        body.walk(&mut |node| {
            let stored = if as_store(node).is_some() { &mut plain } else { &mut others };
            node.each_own_write(&mut |variable| _ = stored.insert(variable));
            others.extend(
                analysis.hidden(node).into_iter().flat_map(|it| it.writes).map(Variable::from),
            );
        });
        let is_seen = |global| owner.is_none() && !source.world.is_pinned(global);
        let has_study = body.any(|node| node.study().is_some());
        plain.retain(|it| !has_study && !others.contains(it) && it.as_global().is_none_or(is_seen));
        plain
    }

    /// The locals that no code captures, and for all of whose values `form` gives one answer.
    pub(super) fn always_stored_as<T: Copy + PartialEq>(
        &self,
        Context { source, analysis, .. }: Context,
        owner: Owner,
        form: &dyn Fn(&Node) -> Option<T>,
    ) -> SortedMap<Variable, T> {
        let (mut forms, mut captured) = (SortedMap::new(), Vec::new());
        self.body_of(owner).walk(&mut |node| {
            captured.extend(node.deferred().iter().flat_map(|it| &it.captures));
            if let Some((variable, value)) = as_store(node) {
                let own = form(value);
                forms.entry(variable).or_insert(own).take_if(|known| Some(*known) != own);
            }
        });
        let mut kept: SortedMap<_, _> =
            forms.into_iter().filter_map(|(it, form)| Some((it, form?))).collect();
        if !kept.is_empty() {
            let plain = self.plainly_stored(source, analysis, owner);
            kept.retain(|it, _| {
                it.as_local().is_some_and(|local| !captured.contains(&local))
                    && plain.contains(it)
                    && !self.has_start(source, owner, *it)
            });
        }
        kept
    }

    /// Whether the value that a global, or a local of the study's frame, starts with may be read.
    pub fn is_input(&self, variable: Variable) -> bool {
        self.inputs.as_ref().is_none_or(|inputs| inputs.contains(&variable))
    }
}
