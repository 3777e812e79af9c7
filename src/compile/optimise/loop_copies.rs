//! Giving each inner loop its own copy of the old values that it uses.
//!
//! Once Cranelift has had to spill a value that lives long, it loads that again at every use, even in
//! a loop with registers to spare. A copy lives only as long as the loop, and so gets one of them.

use indexmap::IndexMap;

use super::dominators::Dominators;
use super::graph::Graph;
use crate::compile::flat::{Address, Binary, Callee, Inst, Operand};

/// With more, the copies would be spilled in their turn.
const MOST_COPIES: usize = 6;

pub fn run(graph: &mut Graph) {
    let (loops, predecessors, dominators) =
        (graph.loops(), graph.predecessors(), Dominators::of(graph));
    let mut homes = vec![usize::MAX; graph.insts.len()];
    for (at, block) in graph.blocks.iter().enumerate() {
        block.params.iter().chain(&block.body).for_each(|inst| homes[*inst as usize] = at);
    }
    for blocks in loops.iter().flatten() {
        let head = blocks.start;
        let is_hot = |at: &usize| !graph.blocks[*at].is_cold && dominators.dominates(head, *at);
        let insts: Vec<u32> =
            blocks.clone().filter(is_hot).flat_map(|at| graph.blocks[at].body.clone()).collect();
        let calls = |inst: &u32| {
            matches!(
                graph.insts[*inst as usize],
                Inst::Call(Callee::Function(_) | Callee::Helper(_), _)
            )
        };
        let mut entries =
            predecessors[head].iter().map(|(from, _)| *from).filter(|from| *from < head);
        let (Some(entry), None) = (entries.next(), entries.next()) else { continue };
        if insts.iter().any(calls) || loops[head + 1..blocks.end].iter().any(Option::is_some) {
            continue;
        }
        let mut copies: IndexMap<Operand, Operand, foldhash::fast::FixedState> =
            IndexMap::default();
        for at in insts {
            let mut inst = graph.insts[at as usize].clone();
            if let Inst::Load(address) | Inst::Store(address, _) = &mut inst {
                *address = from_start(*address);
            }
            inst.each_operand(&mut |operand| {
                let is_old = match (*operand, graph.source(*operand)) {
                    (
                        Operand::Temp(made),
                        Some(Inst::Load(_) | Inst::Get(_) | Inst::Param(_) | Inst::Call(..)),
                    ) => homes[made as usize].saturating_add(2) < entry,
                    _ => *operand == Operand::Pointer(0),
                };
                if is_old && (copies.len() < MOST_COPIES || copies.contains_key(operand)) {
                    // Cranelift has no copy, and would see through adding nothing.
                    *operand = *copies.entry(*operand).or_insert_with(|| {
                        let copy = graph.add(Inst::Binary(Binary::Rotl, *operand, 0.into()));
                        graph.blocks[entry].body.push(copy);
                        Operand::Temp(copy)
                    });
                }
            });
            graph.insts[at as usize] = inst;
        }
    }
}

/// The same place, counted from the start of the memory if it is a fixed one.
fn from_start(address: Address) -> Address {
    match address.base {
        Operand::Pointer(bytes @ ..0x4000_0000) => {
            Address { base: Operand::Pointer(0), offset: address.offset + bytes as i32, ..address }
        }
        _ => address,
    }
}
