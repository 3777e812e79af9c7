//! Specialising a study's code to the variables as they stand.
//!
//! A forward pass follows what is known of each variable. Definitions, quotes and functions that it
//! knows become `Inlined` or `Callback` nodes, applied names become `Builtin` nodes, known values
//! become constants, and operators, pure built-ins and branches on them are folded. Loops are not
//! unrolled. A backward pass then drops the work that cannot reach the result.
//!
//! What the passes cannot see through stays as it was, so the result is an ordinary tree, which the
//! evaluator runs with the same draws and the same result.

mod calls;
mod control;
mod expressions;
mod hidden;
mod inline;
mod knowledge;
mod prune;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use super::Purpose;
use crate::diagnostic::Span;
use crate::tree::{Local, LocalId, Node, NodeKind, Program, Role, Variable};
use crate::value::{Datum, UnitId, Value};
use crate::world::{GlobalId, World};
use control::Exits;
use hidden::Hidden;
use knowledge::{Facts, Known, Start};

/// Past this much work the pass gives up, and the study runs its code as written.
const MOST_STEPS: usize = 2_000_000;

/// A larger value stays in its variable, since each constant is a copy.
const MOST_CONSTANT_ITEMS: u64 = 10_000;

pub struct Plan {
    /// A variable that it reads before setting has the value that it had when the study began.
    pub body: Node,
    /// The locals of the frame that the study is in, then those of inlined code, which start null.
    pub locals: Vec<Local>,
}

/// Specialises `body`, which is in a frame that has these `locals` with the values in `frame`.
pub fn specialise(
    body: &Node,
    locals: &[Local],
    frame: &[Value],
    program: &Program,
    world: &World,
    purpose: Purpose,
) -> Plan {
    let mut pass = Pass::new(body, locals, frame, program, world);
    let folded = pass.expression(body).node;
    if pass.has_given_up() {
        return Plan { body: body.clone(), locals: locals.to_vec() };
    }
    Plan { body: prune::prune(&folded, &pass.hidden, purpose), locals: pass.locals }
}

/// The globals whose starting value `body` may read, as far as the pass can see.
pub(super) fn starting_reads(
    body: &Node,
    locals: &[Local],
    frame: &[Value],
    program: &Program,
    world: &World,
) -> BTreeSet<GlobalId> {
    let mut pass = Pass::new(body, locals, frame, program, world);
    pass.starting_reads = Some(BTreeSet::new());
    pass.expression(body);
    pass.starting_reads.unwrap_or_default()
}

/// The forward pass.
struct Pass<'a> {
    program: &'a Program,
    start: Start<'a>,
    facts: Facts,
    exits: Exits,
    hidden: Hidden<'a>,
    locals: Vec<Local>,
    /// Where the locals of the unit being inlined begin.
    first_local: u32,
    /// The units being inlined, outermost first.
    inlining: Vec<UnitId>,
    /// How deep in the new tree the pass is.
    depth: usize,
    steps: usize,
    /// Kept only when this is what the pass is run for. It then looks inside nested studies too.
    starting_reads: Option<BTreeSet<GlobalId>>,
}

/// A specialised node, and what is known of its value.
struct Folded {
    node: Node,
    known: Known,
}

impl<'a> Pass<'a> {
    fn new(
        body: &'a Node,
        locals: &[Local],
        frame: &'a [Value],
        program: &'a Program,
        world: &'a World,
    ) -> Self {
        let start = Start { world, frame };
        Self {
            program,
            start,
            facts: Facts::default(),
            exits: Exits::default(),
            hidden: Hidden::new(body, program, start),
            locals: locals.to_vec(),
            first_local: 0,
            inlining: Vec::new(),
            depth: 0,
            steps: 0,
            starting_reads: None,
        }
    }

    fn has_given_up(&self) -> bool {
        self.steps > MOST_STEPS
    }

    fn give_up(&mut self) {
        self.steps = MOST_STEPS + 1;
    }

    /// The slot in the plan's frame for a local of the unit being inlined.
    fn local(&self, local: LocalId) -> LocalId {
        LocalId(self.first_local + local.0)
    }

    fn variable(&self, variable: Variable) -> Variable {
        variable.as_local().map_or(variable, |local| self.local(local).into())
    }

    fn temporary(&mut self, name: &str, span: Span) -> LocalId {
        self.locals.push(Local { name: name.into(), role: Role::Temporary, span });
        LocalId(self.locals.len() as u32 - 1)
    }

    fn known(&self, variable: Variable) -> Known {
        self.facts.get(variable, self.start)
    }
}

impl Folded {
    fn new(kind: NodeKind, known: Known, span: Span) -> Self {
        Self { node: Node::new(kind, span), known }
    }

    fn constant(value: Value, span: Span) -> Self {
        Self::new(NodeKind::Const(Datum::from(&value)), Known::Value(value), span)
    }

    /// This, once `earlier` have run for their effects.
    fn after(self, earlier: impl IntoIterator<Item = Node>) -> Self {
        let span = self.node.span;
        Self { node: sequence(earlier, self.node, span), ..self }
    }
}

/// One flat block of `earlier` and then `last`, without statements that plainly do nothing.
fn sequence(earlier: impl IntoIterator<Item = Node>, last: Node, span: Span) -> Node {
    let flat = |node: Node| match node.kind {
        NodeKind::Block(statements) if !statements.is_empty() => statements,
        _ => vec![node],
    };
    let does_something = |node: &Node| !matches!(node.kind, NodeKind::Const(_));
    let mut statements: Vec<Node> =
        earlier.into_iter().flat_map(flat).filter(does_something).collect();
    if statements.is_empty() {
        return last;
    }
    statements.extend(flat(last));
    Node::new(NodeKind::Block(statements), span)
}
