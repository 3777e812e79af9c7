//! The middle end: lowers a study once, for every back end.
//!
//! The IR is a normalised subset of the resolved tree, so the evaluator can run any node of it.

mod decisions;
#[allow(dead_code)]
mod liveness;
pub mod pins;
mod reach;
mod specialise;

use std::collections::BTreeMap;
use std::sync::Arc;

#[allow(unused_imports)]
pub use liveness::Liveness;
pub use reach::Reach;

use crate::tree::{Local, Node, NodeId, Program, Unit};
use crate::value::{UnitId, Value};
use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Every draw is kept, with the conditions that lead to it, so that a seed's result stays.
    Simulate,
    /// A draw that cannot reach the result is dropped.
    Exact,
}

/// A study as it is written, and the variables as they stand when it begins.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub body: &'a Node,
    /// The locals of the frame that the study is in, which hold the values in `frame`.
    pub locals: &'a [Local],
    pub frame: &'a [Value],
    pub program: &'a Arc<Program>,
    pub world: &'a World,
}

/// A lowered study: all the code that it can run.
pub struct Module {
    /// A variable that it reads before setting has the value that it had when the study began.
    pub body: Node,
    /// The locals of the frame that the study is in, then those of inlined code, which start null.
    pub locals: Vec<Local>,
    /// Every function, quote and lambda that the body can come to run. Each keeps its parameters
    /// and captures where they were, and may have gained locals.
    pub units: BTreeMap<UnitId, Arc<Unit>>,
    /// The program, with these units in it.
    pub program: Arc<Program>,
}

pub fn lower(source: Source, purpose: Purpose, optimises: bool) -> Module {
    let Source { body, locals, frame, program, world } = source;
    let specialise::Plan { mut body, locals } = if optimises {
        specialise::specialise(body, locals, frame, program, world, purpose)
    } else {
        specialise::Plan { body: body.clone(), locals: locals.to_vec() }
    };
    let (mut last, mut units, mut program) = (NodeId::default(), BTreeMap::new(), program.clone());
    number(&mut body, &mut last);
    for id in Reach::of(&body, &program, world, frame).units {
        let mut unit = Unit::clone(program.unit(id));
        number(&mut unit.body, &mut last);
        let unit = units.entry(id).or_insert(Arc::new(unit));
        Arc::make_mut(&mut program).replace_unit(id, unit.clone());
    }
    Module { body, locals, units, program }
}

fn number(node: &mut Node, last: &mut NodeId) {
    last.0 += 1;
    node.id = *last;
    node.each_child_mut(&mut |child| number(child, last));
}
