//! Tidying after a pass: blocks that nothing reaches or that need not be apart, parameters with one
//! value, results that nothing needs, and objects that nothing reads.

use super::graph::{Block, End, Graph};
use crate::compile::flat::{Inst, Operand};

pub fn run(graph: &mut Graph) {
    drop_unreached(graph);
    drop_needless_params(graph);
    drop_unneeded(graph);
    join_blocks(graph);
    drop_unreached(graph);
}

fn drop_unreached(graph: &mut Graph) {
    let (mut is_reached, mut places) = (vec![false; graph.blocks.len()], Vec::new());
    is_reached[0] = true;
    for (at, block) in std::mem::take(&mut graph.blocks).into_iter().enumerate() {
        places.push(graph.blocks.len());
        if is_reached[at] {
            block.end.edges().iter().for_each(|edge| is_reached[edge.to] = true);
            graph.blocks.push(block);
        }
    }
    for edge in graph.blocks.iter_mut().flat_map(|block| block.end.edges_mut()) {
        edge.to = places[edge.to];
    }
}

/// Replaces each parameter that has one value, or is the twin of another. It is then unneeded.
fn drop_needless_params(graph: &mut Graph) {
    let predecessors = graph.predecessors();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (at, edges) in predecessors.iter().enumerate() {
            for nth in 0..graph.blocks[at].params.len() {
                let param = |nth: usize| Operand::Temp(graph.blocks[at].params[nth]);
                let is_left = |nth| graph.resolve(param(nth)) == param(nth);
                let args = |nth: usize| {
                    let edges =
                        edges.iter().map(|(from, edge)| &graph.blocks[*from].end.edges()[*edge]);
                    edges.map(move |edge| edge.args[nth]).map(|arg| graph.resolve(arg))
                };
                let mut others = args(nth).filter(|arg| *arg != param(nth));
                let only = others.next().filter(|first| others.all(|arg| arg == *first));
                let twin = || (0..nth).find(|other| is_left(*other) && args(*other).eq(args(nth)));
                if is_left(nth)
                    && let Some(same) = only.or_else(|| twin().map(param))
                {
                    graph.replace(graph.blocks[at].params[nth], same);
                    has_changed = true;
                }
            }
        }
    }
}

fn drop_unneeded(graph: &mut Graph) {
    let mut unvisited: Vec<Operand> = Vec::new();
    // What else is needed once a result is: the arguments of a parameter, the stores to an object.
    let mut followers: Vec<(u32, Operand)> = Vec::new();
    for at in 0..graph.blocks.len() {
        graph.update_end(at);
        for nth in 0..graph.blocks[at].body.len() {
            let inst = graph.blocks[at].body[nth];
            graph.update_inst(inst);
            match graph.insts[inst as usize] {
                Inst::Store(address, _)
                    if let Operand::Temp(object) = address.base
                        && let Inst::Allocate(..) = graph.insts[object as usize] =>
                {
                    followers.push((object, Operand::Temp(inst)));
                }
                Inst::CopyChunk(..) => unvisited.push(Operand::Temp(inst)),
                Inst::Assume(_) => unvisited.push(Operand::Temp(inst)),
                // A number that nothing reads may still outgrow the evaluator's limit.
                Inst::Store(..) | Inst::Call(..) | Inst::JumpIf(..) | Inst::Checked(..) => {
                    unvisited.push(Operand::Temp(inst));
                }
                _ => {}
            }
        }
        if let End::Branch(operand, _) | End::Return(operand) = graph.blocks[at].end {
            unvisited.push(operand);
        }
        for edge in graph.blocks[at].end.edges() {
            followers.extend(graph.blocks[edge.to].params.iter().copied().zip(edge.args.clone()));
        }
    }
    followers.sort_unstable_by_key(|(leader, _)| *leader);
    let mut is_needed = vec![false; graph.insts.len()];
    while let Some(operand) = unvisited.pop() {
        let Operand::Temp(at) = operand else { continue };
        if std::mem::replace(&mut is_needed[at as usize], true) {
            continue;
        }
        graph.insts[at as usize].each_operand(&mut |operand| unvisited.push(*operand));
        if let Inst::Get(_) | Inst::Allocate(..) = graph.insts[at as usize] {
            let own = &followers[followers.partition_point(|(leader, _)| *leader < at)..];
            unvisited.extend(own.iter().take_while(|it| it.0 == at).map(|it| it.1));
        }
    }
    for at in 0..graph.blocks.len() {
        let mut end = std::mem::take(&mut graph.blocks[at].end);
        for edge in end.edges_mut() {
            let mut params = graph.blocks[edge.to].params.iter();
            edge.args.retain(|_| params.next().is_some_and(|param| is_needed[*param as usize]));
        }
        graph.blocks[at].end = end;
    }
    for Block { params, body, .. } in &mut graph.blocks {
        params.retain(|param| is_needed[*param as usize]);
        body.retain(|inst| is_needed[*inst as usize]);
    }
}

/// Skips blocks that only jump on, and joins each to the only one that leads to it.
fn join_blocks(graph: &mut Graph) {
    let mut entries = vec![0; graph.blocks.len()];
    for edge in graph.blocks.iter().flat_map(|block| block.end.edges()) {
        entries[edge.to] += 1;
    }
    for at in (0..graph.blocks.len()).rev() {
        let mut end = std::mem::take(&mut graph.blocks[at].end);
        for nth in 0..end.edges().len() {
            let skipped = end.edges()[nth].to;
            if let Block { params, body, end: End::Jump(next), .. } = &graph.blocks[skipped]
                && params.is_empty()
                && body.is_empty()
                && at < skipped
                && skipped < next.to
                // The flat form has no room for two sets of arguments from one block.
                && end.edges().iter().all(|other| other.to != next.to || other == next)
            {
                entries[skipped] -= 1;
                entries[next.to] += usize::from(entries[skipped] > 0);
                end.edges_mut()[nth] = next.clone();
            }
        }
        if let [yes, no] = end.edges()
            && yes == no
        {
            entries[yes.to] -= 1;
            end.decide(true);
        }
        if let End::Jump(edge) = &end
            && entries[edge.to] == 1
            && edge.to > at
            && graph.blocks[edge.to].params.is_empty()
        {
            let next = std::mem::take(&mut graph.blocks[edge.to]);
            graph.blocks[at].body.extend(next.body);
            graph.blocks[at].is_cold &= next.is_cold;
            end = next.end;
        }
        graph.blocks[at].end = end;
    }
}
