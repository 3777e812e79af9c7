//! What a node may do, counting the code that it runs without writing it out.
//!
//! For a node of the module, the middle end's analysis has the answer. A node that the plan has made
//! runs no code unless it touches some, and then it may do whatever any code of the module does.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::shapes;
use crate::builtins::Primitive;
use crate::ir::{self, Analysis, Cell, Module};
use crate::sorted::{SortedMap, SortedSet};
use crate::tree::{LocalId, Node, NodeId, NodeKind, Variable};
use crate::value::UnitId;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Footprint {
    pub reads: SortedSet<Variable>,
    pub writes: SortedSet<Variable>,
    pub draws: bool,
}

impl Footprint {
    pub fn include(&mut self, other: &Self) {
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
        self.draws |= other.draws;
    }

    pub fn touches(&self, variable: Variable) -> bool {
        self.reads.contains(&variable) || self.writes.contains(&variable)
    }
}

impl From<&ir::Effects> for Footprint {
    fn from(effects: &ir::Effects) -> Self {
        let variables =
            |globals: &SortedSet<_>| globals.iter().copied().map(Variable::Global).collect();
        Self {
            reads: variables(&effects.reads),
            writes: variables(&effects.writes),
            draws: effects.draws,
        }
    }
}

#[derive(Clone)]
pub struct Effects {
    known: Rc<Known>,
    /// The variables that may hold a quote or a function, at any depth.
    pub coded: SortedSet<Variable>,
}

/// What the analysis says of the module.
#[derive(Default)]
struct Known {
    hidden: HashMap<NodeId, Footprint>,
    /// The calls that are sure to enter one unit, which has no captures and gives data.
    callees: HashMap<NodeId, UnitId>,
    gives_code: HashSet<NodeId>,
    units: SortedMap<UnitId, Footprint>,
    anything: Footprint,
    has_quotes: bool,
}

impl Effects {
    /// The locals of the module's bodies are taken to follow one another in one frame.
    pub fn new(module: &Module, analysis: &Analysis) -> Self {
        let (mut known, mut coded, mut first) = (Known::default(), SortedSet::new(), 0);
        let holds_code = |cell| !analysis.shapes.code_within(analysis.held(cell)).is_empty();
        for owner in analysis.owners() {
            known.units.extend(owner.map(|unit| (unit, analysis.effects_of(unit).into())));
            let mut note = |variable: Variable| {
                let slot = variable.as_local().map_or(variable, |it| LocalId(first + it.0).into());
                coded.extend(holds_code(Cell::of(owner, variable)).then_some(slot));
            };
            module.body_of(owner).walk(&mut |node| {
                node.each_own_read(&mut note);
                node.each_own_write(&mut note);
                let callee = analysis.sole_callee(node, module);
                let callee = callee.filter(|unit| !holds_code(Cell::Result(Some(*unit))));
                known.callees.extend(callee.map(|unit| (node.id, unit)));
                known.note(node, analysis);
            });
            first += module.locals_of(owner).len() as u32;
        }
        Self { known: Rc::new(known), coded }
    }

    /// The unit and the arguments, if `node` is a direct call that gives data.
    pub fn callee<'a>(&self, node: &'a Node) -> Option<(UnitId, &'a [Node])> {
        let NodeKind::Call { args, .. } = &node.kind else { return None };
        Some((*self.known.callees.get(&node.id)?, args))
    }

    /// What the code that `node` itself runs may do, leaving its children aside.
    pub fn hidden(&self, node: &Node) -> Option<&Footprint> {
        use NodeKind::*;
        if node.id != NodeId::default() {
            return self.known.hidden.get(&node.id);
        }
        let runs_code = match &node.kind {
            Apply { .. } | Call { .. } => true,
            Builtin { builtin, args } if builtin.effect.runs_code() => {
                builtin.callback.is_none() || args.iter().any(|arg| self.gives_code(arg))
            }
            Read(_)
            | Index { .. }
            | Field { .. }
            | Builtin { .. }
            | Inlined { .. }
            | Callback { .. } => self.known.has_quotes && self.gives_code(node),
            _ => false,
        };
        runs_code.then_some(&self.known.anything)
    }

    /// Whether its value may hold a quote or a function.
    pub fn gives_code(&self, node: &Node) -> bool {
        use NodeKind::*;
        let gives_code = |node: &Node| self.gives_code(node);
        match &node.kind {
            _ if node.id != NodeId::default() => self.known.gives_code.contains(&node.id),
            Const(datum) => datum.has_code(),
            Read(variable) => self.coded.contains(variable),
            Quote(_) | Lambda(_) | Apply { .. } | Call { .. } => true,
            Block(statements) => statements.last().is_some_and(gives_code),
            Inlined { body, .. } | Callback { body, .. } => shapes::any_returned(body, &gives_code),
            Unary(..) | Binary(..) | Logic(..) | While { .. } | For { .. } => false,
            _ => node.children().into_iter().any(gives_code),
        }
    }

    /// Whether `node` gives a built-in a function that is not written out, as `max(hands, score)` may.
    pub fn passes_function(&self, node: &Node) -> bool {
        let is_function =
            |arg: &Node| !matches!(arg.kind, NodeKind::Callback { .. }) && self.gives_code(arg);
        match shapes::named(node) {
            None | Some((Primitive::Append | Primitive::Concat, _)) => false,
            Some((_, args)) => args.iter().skip(1).any(is_function),
        }
    }

    /// Whether `node` itself draws, leaving its children aside.
    pub fn draws_here(&self, node: &Node) -> bool {
        match &node.kind {
            NodeKind::Dice(_) => true,
            NodeKind::Builtin { builtin, .. }
                if builtin.effect.draws() && !builtin.effect.runs_code() =>
            {
                true
            }
            _ => self.hidden(node).is_some_and(|hidden| hidden.draws),
        }
    }

    pub fn draws(&self, node: &Node) -> bool {
        node.any(|node| self.draws_here(node))
    }

    pub fn of(&self, node: &Node) -> Footprint {
        let mut footprint = Footprint { draws: self.draws(node), ..Footprint::default() };
        node.each_write(&mut |variable| _ = footprint.writes.insert(variable));
        node.walk(&mut |node| {
            footprint.reads.extend(reads_here(node));
            self.hidden(node).into_iter().for_each(|hidden| footprint.include(hidden));
        });
        footprint
    }

    pub fn of_unit(&self, unit: UnitId) -> &Footprint {
        &self.known.units[&unit]
    }
}

impl Known {
    fn note(&mut self, node: &Node, analysis: &Analysis) {
        let code = analysis.shapes.code_within(analysis.shape(node));
        self.has_quotes |= code.iter().any(|code| code.is_quote);
        // The plan holds what the body of a call gives, before that is run.
        let yields_quote = analysis.runs_quote(node)
            && matches!(node.kind, NodeKind::Inlined { .. } | NodeKind::Callback { .. });
        self.gives_code.extend((!code.is_empty() || yields_quote).then_some(node.id));
        if let Some(hidden) = analysis.hidden(node).as_ref().map(Footprint::from) {
            self.anything.include(&hidden);
            self.hidden.insert(node.id, hidden);
        }
    }
}

/// The variables that `node` itself names in order to read them.
pub fn reads_here(node: &Node) -> Vec<Variable> {
    let mut reads = Vec::new();
    node.each_own_read(&mut |variable| reads.push(variable));
    reads
}
