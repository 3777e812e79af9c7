//! From the flat form to a graph. A block gets a parameter only for a register that is live there
//! and may differ between the edges that lead to it.

use super::graph::{Block, Edge, End, Graph};
use crate::compile::flat::{Function, Inst, Label, Operand, Var};

pub fn build(function: Function) -> Graph {
    let var_count = function.var_count as usize;
    let mut graph = split(function);
    let (predecessors, loops) = (graph.predecessors(), graph.loops());
    let (live, setters) = liveness(&graph, &predecessors, var_count);
    let mut current = vec![Operand::Const(0); var_count];
    // For each block, which of its live registers are parameters.
    let mut merged: Vec<Vec<bool>> = Vec::new();
    for (at, edges) in predecessors.iter().enumerate() {
        // Until the end, an edge carries every register that is live where it leads.
        let earlier = || edges.iter().filter(|(from, _)| *from < at);
        let mut is_param = Vec::new();
        for (nth, Var(var)) in live[at].iter().enumerate() {
            let mut values =
                earlier().map(|(from, edge)| graph.blocks[*from].end.edges()[*edge].args[nth]);
            let (first, setters) = (values.next().unwrap_or(0.into()), &setters[*var as usize]);
            let next_setter = setters.get(setters.partition_point(|block| *block < at));
            let is_carried =
                loops[at].as_ref().zip(next_setter).is_some_and(|(it, at)| it.contains(at));
            let differs = is_carried || values.any(|value| value != first);
            current[*var as usize] = if differs { graph.add_param(at) } else { first };
            is_param.push(differs);
        }
        merged.push(is_param);
        let mut body = std::mem::take(&mut graph.blocks[at].body);
        body.retain(|inst| {
            graph.update_inst(*inst);
            match graph.insts[*inst as usize] {
                Inst::Get(var) => graph.replace(*inst, current[var.0 as usize]),
                Inst::Set(var, value) => current[var.0 as usize] = value,
                _ => return true,
            }
            false
        });
        graph.blocks[at].body = body;
        graph.update_end(at);
        for edge in graph.blocks[at].end.edges_mut() {
            edge.args = live[edge.to].iter().map(|var| current[var.0 as usize]).collect();
        }
    }
    for edge in graph.blocks.iter_mut().flat_map(|block| block.end.edges_mut()) {
        let mut is_param = merged[edge.to].iter();
        edge.args.retain(|_| is_param.next() == Some(&true));
    }
    graph
}

/// Cuts the function into blocks. Those that nothing reaches are left empty.
fn split(Function { param_count, labels, insts, .. }: Function) -> Graph {
    let (mut blocks, mut places) = (vec![Block::default()], vec![usize::MAX; labels.len()]);
    let starts_block = |inst: &Inst| match inst {
        Inst::Label { .. } => true,
        Inst::JumpIf(_, label) => !label.is_exit(),
        _ => false,
    };
    for (start, inst) in (0..).zip(&insts).filter(|(_, inst)| starts_block(inst)) {
        let mut is_cold = blocks.last().is_some_and(|block| block.is_cold);
        if let Inst::Label { label, is_cold: is_marked, .. } = *inst {
            (places[label.0 as usize], is_cold) = (blocks.len(), is_marked);
        }
        blocks.push(Block { is_cold, start, ..Block::default() });
    }
    let to = |block| Edge { to: block, args: Vec::new() };
    let edge = |label: Label| to(places[labels[label.0 as usize].0 as usize]);
    let mut is_reached = vec![false; blocks.len()];
    let (mut block, mut is_open) = (0, true);
    for (at, inst) in insts.iter().enumerate() {
        let end = match *inst {
            _ if !is_open => None,
            Inst::Label { .. } => Some(End::Jump(to(block + 1))),
            Inst::Jump(label) if label.is_exit() => Some(End::Stop(label)),
            Inst::Jump(label) => Some(End::Jump(edge(label))),
            Inst::JumpIf(c, label) if !label.is_exit() => {
                Some(End::Branch(c, [edge(label), to(block + 1)]))
            }
            Inst::Branch(c, yes, no) => Some(End::Branch(c, [edge(yes), edge(no)])),
            Inst::Return(value) => Some(End::Return(value)),
            _ => {
                blocks[block].body.push(at as u32);
                None
            }
        };
        if let Some(end) = end {
            end.edges().iter().for_each(|edge| is_reached[edge.to] = true);
            (blocks[block].end, is_open) = (end, false);
        }
        if starts_block(inst) {
            block += 1;
            is_open = is_reached[block];
        }
    }
    Graph::new(param_count, insts, blocks)
}

/// The registers that are live at the start of each block, and the blocks that set each register.
fn liveness(
    graph: &Graph,
    predecessors: &[Vec<(usize, usize)>],
    var_count: usize,
) -> (Vec<Vec<Var>>, Vec<Vec<usize>>) {
    let (mut setters, mut readers) = (vec![Vec::new(); var_count], vec![Vec::new(); var_count]);
    for (at, block) in graph.blocks.iter().enumerate() {
        for inst in &block.body {
            match graph.insts[*inst as usize] {
                Inst::Get(Var(var)) if setters[var as usize].last() != Some(&at) => {
                    readers[var as usize].push(at);
                }
                Inst::Set(Var(var), _) => setters[var as usize].push(at),
                _ => {}
            }
        }
    }
    let mut live: Vec<Vec<Var>> = vec![Vec::new(); graph.blocks.len()];
    let mut last_set = vec![None; graph.blocks.len()];
    for (var, mut unvisited) in (0..).map(Var).zip(readers) {
        setters[var.0 as usize].iter().for_each(|block| last_set[*block] = Some(var));
        while let Some(block) = unvisited.pop() {
            if live[block].last() != Some(&var) {
                live[block].push(var);
                let earlier = predecessors[block].iter().map(|(from, _)| *from);
                unvisited.extend(earlier.filter(|from| last_set[*from] != Some(var)));
            }
        }
    }
    (live, setters)
}
