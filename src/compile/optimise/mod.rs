//! Passes over the flat form, for both back ends.
//!
//! They know what a back end cannot: that objects do not overlap, what each helper may change, that
//! a trial which stops is run again, and that a branch on a die cannot be predicted.

mod algebra;
mod dead_code;
mod dominators;
mod flatten;
mod graph;
mod if_conversion;
mod loop_copies;
mod memory;
mod promote;
mod ranges;
mod ssa;
#[cfg(test)]
mod tests;
mod threading;
mod value_numbering;

use indexmap::IndexSet;

use super::flat::{Callee, Function, Inst};
use super::stubs::Stub;
use value_numbering::Allocations;

/// The functions that are present, from the trial on, and then the stubs that they call.
pub fn optimise(functions: Vec<Option<Function>>) -> Vec<(Callee, Function)> {
    let each = |(at, function): (u32, Option<Function>)| {
        Some((Callee::Function(at), run_passes(function?, at == 0)))
    };
    let mut done: Vec<_> = (0..).zip(functions).filter_map(each).collect();
    let mut stubs = IndexSet::<Stub, foldhash::fast::FixedState>::default();
    let (callers, mut next) = (done.len(), 0);
    while let Some((_, function)) = done.get(next) {
        stubs.extend(function.insts.iter().filter_map(|inst| match inst {
            Inst::Call(Callee::Stub(stub), _) => Some(*stub),
            _ => None,
        }));
        for stub in stubs.iter().skip(done.len() - callers) {
            done.push((Callee::Stub(*stub), run_passes(stub.function(), false)));
        }
        next += 1;
    }
    done
}

fn run_passes(function: Function, is_trial: bool) -> Function {
    let mut graph = ssa::build(promote::run(threading::run(function), is_trial));
    dead_code::run(&mut graph);
    value_numbering::run(&mut graph, Allocations::Keep);
    dead_code::run(&mut graph);
    ranges::run(&mut graph);
    dead_code::run(&mut graph);
    value_numbering::run(&mut graph, Allocations::Keep);
    dead_code::run(&mut graph);
    value_numbering::run(&mut graph, Allocations::SpellOut);
    memory::drop_dead_stores(&mut graph);
    dead_code::run(&mut graph);
    if_conversion::run(&mut graph);
    dead_code::run(&mut graph);
    if cfg!(feature = "native") {
        loop_copies::run(&mut graph);
    }
    flatten::run(graph)
}
