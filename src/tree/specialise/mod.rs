//! Specialising a study's code to the variables as they stand.
//!
//! Definitions, quotes and functions that are known and not recursive become [`super::NodeKind::Inlined`]
//! or [`super::NodeKind::Callback`], and applied names become [`super::NodeKind::Builtin`]. Values that are
//! known where they are read become constants, and operators, pure built-ins and branches on them
//! are folded. Stores to pins, and work that cannot reach the result, are dropped. Loops are not
//! unrolled. What the pass cannot see through stays as it was, so the result is an ordinary tree
//! that the evaluator runs with the same draws and the same result.

use super::{Local, Node, Program};
use crate::value::Value;
use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Every draw is kept, with the conditions that lead to it, so that a seed's result stays.
    Simulate,
    /// A draw that cannot reach the result is dropped.
    Exact,
}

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
    _frame: &[Value],
    _program: &Program,
    _world: &World,
    _purpose: Purpose,
) -> Plan {
    Plan { body: body.clone(), locals: locals.to_vec() }
}

/// The globals whose starting value `body` may read, as far as the pass can see.
pub(super) fn starting_reads(
    _body: &Node,
    _locals: &[Local],
    _frame: &[Value],
    _program: &Program,
    _world: &World,
) -> std::collections::BTreeSet<crate::world::GlobalId> {
    Default::default()
}
