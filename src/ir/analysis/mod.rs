//! What is known of a module as a whole: the shape of each value, the code that each node may run
//! without writing it out, and the effects of that code.
//!
//! It speaks of nodes by id. A pass may go on asking while it rewrites, as long as a node that keeps
//! its id keeps its value. Of a new node nothing is known.

mod builtins;
mod effects;
mod flow;
mod operators;
mod results;
mod shape;

pub use effects::Effects;
use foldhash::HashMap;
pub use shape::{Code, Shape, Shapes};

use super::{Module, Owner, Source};
use crate::builtins::Builtin;
use crate::sorted::{SortedMap, SortedSet};
use crate::tree::{LocalId, Node, NodeId, NodeKind, Program, Variable};
use crate::value::{CodeId, UnitId};
use crate::world::GlobalId;

pub struct Analysis {
    pub shapes: Shapes,
    /// Whether the name of a study may be the user's function. Its last argument is then not known to
    /// be either an operand or a study's code.
    pub has_doubtful_study: bool,
    pub has_nested_study: bool,
    values: Vec<Shape>,
    sites: HashMap<NodeId, Site>,
    cells: HashMap<Cell, (Shape, Vec<Owner>)>,
    /// The units that may run.
    units: SortedMap<UnitId, effects::Summary>,
}

/// Somewhere that a value can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    Global(GlobalId),
    Local(Owner, LocalId),
    Result(Owner),
    /// In the hands of a built-in that runs code as it likes.
    Escaped,
}

impl Cell {
    pub fn of(owner: Owner, variable: Variable) -> Self {
        match variable {
            Variable::Global(global) => Self::Global(global),
            Variable::Local(local) => Self::Local(owner, local),
        }
    }
}

/// The code that one node may run, leaving its children aside.
#[derive(Default)]
pub struct Site {
    pub units: SortedSet<UnitId>,
    /// Those of the units that it runs as quotes.
    pub quotes: SortedSet<UnitId>,
    pub builtins: Vec<&'static Builtin>,
    /// The globals that a study which it starts may look at.
    pub studied: SortedSet<GlobalId>,
}

impl Site {
    fn add_builtin(&mut self, builtin: &'static Builtin) {
        if !self.builtins.iter().any(|own| std::ptr::eq(*own, builtin)) {
            self.builtins.push(builtin);
        }
    }
}

impl Analysis {
    pub fn of(module: &Module, source: Source) -> Self {
        let flow::Flow {
            mut shapes,
            mut values,
            sites,
            cells,
            reached,
            written,
            has_doubtful_study,
            ..
        } = flow::Flow::solve(module, source);
        values[NodeId::default().0 as usize] = Shape::NEVER;
        let mut code: Vec<_> =
            values.iter().flat_map(|it| shapes.code_within(*it)).copied().collect();
        code.extend(cells.values().flat_map(|(shape, _)| shapes.code_within(*shape)));
        values[NodeId::default().0 as usize] = shapes.anything(code);
        let summary = |unit| (unit, effects::Summary::of(&module.unit(unit).body, &sites));
        let units = reached.into_iter().map(summary).collect();
        Self {
            shapes,
            has_doubtful_study,
            has_nested_study: written.is_some(),
            values,
            sites,
            cells,
            units,
        }
    }

    pub fn shape(&self, node: &Node) -> Shape {
        self.values[node.id.0 as usize]
    }

    /// Whether it is always an array of single values of these `kinds`.
    pub fn is_array_of(&self, node: &Node, kinds: Shape) -> bool {
        self.shapes.is_array(self.shape(node)) && self.shapes.items(self.shape(node)).is(kinds)
    }

    /// What is there, before any quote is run.
    pub fn held(&self, cell: Cell) -> Shape {
        self.cells.get(&cell).map_or(Shape::NEVER, |(shape, _)| *shape)
    }

    pub fn site(&self, node: &Node) -> Option<&Site> {
        self.sites.get(&node.id)
    }

    pub fn runs_quote(&self, node: &Node) -> bool {
        self.site(node).is_some_and(|site| !site.quotes.is_empty())
    }

    pub fn may_be_quote(&self, node: &Node) -> bool {
        self.shapes.may_be_quote(self.shape(node))
    }

    pub fn may_yield_quote(&self, unit: UnitId) -> bool {
        self.shapes.may_be_quote(self.held(Cell::Result(Some(unit))))
    }

    /// Whether a call of it may give a quote or a function.
    pub fn may_yield_code(&self, unit: UnitId) -> bool {
        !self.shapes.parts(self.held(Cell::Result(Some(unit)))).code.is_empty()
    }

    /// The study's own body, then each unit that may run.
    pub fn owners(&self) -> impl Iterator<Item = Owner> + Clone {
        [None].into_iter().chain(self.units.keys().copied().map(Some))
    }

    /// The unit that `node` enters, if it is a call of a constant function with no captures.
    pub fn sole_callee(&self, node: &Node, module: &Module) -> Option<UnitId> {
        let NodeKind::Call { callee, .. } = &node.kind else { return None };
        let [unit] = self.callees(node, module)?[..] else { return None };
        (matches!(callee.kind, NodeKind::Const(_)) && module.unit(unit).captures.is_empty())
            .then_some(unit)
    }

    /// The units that a call may enter, if it is sure to enter one.
    pub fn callees(&self, call: &Node, module: &Module) -> Option<Vec<UnitId>> {
        let NodeKind::Call { callee, args } = &call.kind else { return None };
        let callee = self.shape(callee);
        let code = &self.shapes.parts(callee).code;
        let unit = |code: &Code| match code.id {
            CodeId::Unit(unit) if !code.is_quote => module.callable(unit, args.len()),
            _ => None,
        };
        let is_code = !code.is_empty() && !self.shapes.may_be_data(callee);
        code.iter().map(unit).collect::<Option<_>>().filter(|_| is_code)
    }
}

/// Whether an applied name that holds a value of this shape may be the user's, and whether it may be
/// the built-in of that name. It follows [`Program::applied`].
pub fn claimants(
    shapes: &Shapes,
    held: Shape,
    builtin: Option<&Builtin>,
    arg_count: usize,
    program: &Program,
) -> (bool, bool) {
    let has_builtin = builtin.is_some();
    let claims = |code: &Code| {
        !code.is_quote
            || matches!(code.id, CodeId::Unit(unit) if builtin.is_some_and(|it| program.unit(unit).claims_calls_of(it)))
    };
    let code = &shapes.parts(held).code;
    let has_other = shapes.may_be_data(held) || !code.iter().all(claims);
    (
        !has_builtin || code.iter().any(claims) || has_other && arg_count == 0,
        has_builtin && (held.may_be(Shape::UNSET) || has_other && arg_count > 0),
    )
}
