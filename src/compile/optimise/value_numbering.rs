//! One walk that simplifies each instruction, and drops it if its result is at hand: because it has
//! been computed, because a branch or a guard has settled it, or because it was loaded or stored.

use foldhash::HashMap;

use super::algebra::{self, Simpler};
use super::dominators::Dominators;
use super::graph::{End, Graph};
use super::memory::Contents;
use crate::compile::flat::{Address, Binary, Inst, Label, Operand, Regions, Unary, region};
use crate::compile::runtime::Stop;
use crate::compile::word::{END, SINK, TOP};

#[derive(Clone, Copy, PartialEq)]
pub enum Allocations {
    Keep,
    /// Turn each into the steps that move the top of the arena.
    SpellOut,
}

struct Numbering<'a> {
    graph: &'a mut Graph,
    allocations: Allocations,
    dominators: Dominators,
    /// The results of each pure instruction, and the blocks from which they hold.
    results: HashMap<Inst, Vec<(usize, Operand)>>,
    block: usize,
    body: Vec<u32>,
    contents: Contents,
}

pub fn run(graph: &mut Graph, allocations: Allocations) {
    let (predecessors, loops, dominators) =
        (graph.predecessors(), graph.loops(), Dominators::of(graph));
    let changes: Vec<Regions> = (0..graph.blocks.len()).map(|at| changes(graph, at)).collect();
    let (results, body, contents) = Default::default();
    let mut this = Numbering { graph, allocations, dominators, results, block: 0, body, contents };
    let mut at_ends: Vec<Contents> = Vec::new();
    for (at, edges) in predecessors.iter().enumerate() {
        this.block = at;
        let leads_here = |from: &usize| {
            *from < at && this.graph.blocks[*from].end.edges().iter().any(|edge| edge.to == at)
        };
        let earlier: Vec<usize> = edges.iter().map(|(from, _)| *from).filter(leads_here).collect();
        if at > 0 && earlier.is_empty() {
            this.graph.blocks[at].end = End::Unreachable;
            at_ends.push(Contents::default());
            continue;
        }
        this.merge(&earlier, &at_ends, loops[at].is_some());
        if let Some(blocks) = &loops[at] {
            this.contents.forget(changes[blocks.clone()].iter().fold(0, |all, more| all | more));
        }
        if let [from] = earlier[..]
            && let End::Branch(condition, [yes, _]) = &this.graph.blocks[from].end
        {
            this.settle(*condition, yes.to == at);
        }
        this.walk_block();
        at_ends.push(std::mem::take(&mut this.contents));
    }
}

/// What a block may write.
fn changes(graph: &Graph, block: usize) -> Regions {
    let of = |inst: &u32| match &graph.insts[*inst as usize] {
        Inst::Store(address, _) | Inst::CopyChunk(_, address) => address.regions,
        Inst::Call(callee, _) => callee.changes(),
        Inst::Allocate(..) => region::FIXED,
        _ => 0,
    };
    graph.blocks[block].body.iter().map(of).fold(0, |all, more| all | more)
}

impl Numbering<'_> {
    /// Keeps what is known of memory on every edge from the `earlier` blocks. Where the edges know
    /// different words, the block gets a parameter.
    fn merge(&mut self, earlier: &[usize], at_ends: &[Contents], is_loop: bool) {
        let Some(first) = earlier.first() else { return };
        self.contents = at_ends[*first].clone();
        // These are quicker to load again than to keep.
        self.contents.forget(region::FIXED | region::STREAM);
        if earlier.len() == 1 {
            return;
        }
        for (address, word) in std::mem::take(&mut self.contents).0 {
            let words = || earlier.iter().map(|from| at_ends[*from].get(address));
            if words().all(|other| other == Some(word)) {
                self.contents.learn(address, word);
            } else if !is_loop && words().all(|other| other.is_some()) {
                for (from, word) in earlier.iter().zip(words().flatten()) {
                    let edges = self.graph.blocks[*from].end.edges_mut().iter_mut();
                    edges
                        .filter(|edge| edge.to == self.block)
                        .for_each(|edge| edge.args.push(word));
                }
                self.contents.learn(address, self.graph.add_param(self.block));
            }
        }
        self.reuse_params(earlier, is_loop);
    }

    /// Replaces each parameter that turns out to have one value, or the values of an earlier one.
    fn reuse_params(&mut self, earlier: &[usize], is_loop: bool) {
        if is_loop {
            return;
        }
        let (graph, block) = (&mut *self.graph, self.block);
        let mut known: Vec<(Vec<Operand>, u32)> = Vec::new();
        for (nth, param) in graph.blocks[block].params.clone().into_iter().enumerate() {
            let edges = earlier.iter().flat_map(|from| graph.blocks[*from].end.edges());
            let args: Vec<Operand> =
                edges.filter(|it| it.to == block).map(|it| it.args[nth]).collect();
            match known.iter().find(|(other, _)| *other == args) {
                Some((_, twin)) => graph.replace(param, Operand::Temp(*twin)),
                None if args.iter().all(|arg| *arg == args[0]) => graph.replace(param, args[0]),
                None => known.push((args, param)),
            }
        }
        self.contents.0.iter_mut().for_each(|(_, word)| *word = graph.resolve(*word));
    }

    fn walk_block(&mut self) {
        let mut is_open = true;
        for at in std::mem::take(&mut self.graph.blocks[self.block].body) {
            self.graph.update_inst(at);
            if let Some(result) = self.visit(at) {
                self.graph.replace(at, result);
            }
            if let Inst::JumpIf(Operand::Const(1..), exit) = self.graph.insts[at as usize] {
                (self.graph.blocks[self.block].end, is_open) = (End::Stop(exit), false);
                break;
            }
        }
        self.graph.blocks[self.block].body = std::mem::take(&mut self.body);
        self.graph.update_end(self.block);
        let End::Branch(condition, _) = self.graph.blocks[self.block].end else { return };
        match self.settled(condition) {
            Operand::Const(truth) if is_open => {
                self.graph.blocks[self.block].end.decide(truth != 0)
            }
            _ => {}
        }
    }

    /// Puts the instruction in the block, or gives what stands for it.
    fn visit(&mut self, at: u32) -> Option<Operand> {
        if let Inst::JumpIf(c, _) | Inst::Select(c, ..) = self.graph.insts[at as usize] {
            let settled = self.settled(c);
            if let Inst::JumpIf(c, _) | Inst::Select(c, ..) = &mut self.graph.insts[at as usize] {
                *c = settled;
            }
        }
        while let Some(simpler) = algebra::simplify(self.graph, &self.graph.insts[at as usize]) {
            match simpler {
                Simpler::Value(operand) => return Some(operand),
                Simpler::Inst(inst) => self.graph.insts[at as usize] = inst,
            }
        }
        match self.graph.insts[at as usize] {
            Inst::JumpIf(Operand::Const(_), _) => return None,
            Inst::JumpIf(condition, _) => self.settle(condition, false),
            Inst::Assume(condition) => {
                self.settle(condition, true);
                if self.allocations == Allocations::SpellOut {
                    return None;
                }
            }
            Inst::CopyChunk(_, to) => self.contents.forget(to.regions),
            Inst::Store(Address { base: Operand::Pointer(base), offset, .. }, _)
                if base.wrapping_add_signed(offset.into()) == SINK =>
            {
                return None;
            }
            Inst::Load(address) => {
                if let Some(word) = self.contents.get(address) {
                    return Some(word);
                }
                self.contents.learn(address, Operand::Temp(at));
            }
            Inst::Store(address, word) if self.contents.get(address) == Some(word) => return None,
            Inst::Store(address, word) => self.contents.store(self.graph, address, word),
            Inst::Call(callee, _) => self.contents.forget(callee.changes()),
            Inst::Allocate(bytes, plus) if self.allocations == Allocations::SpellOut => {
                return Some(self.spell_out(bytes, plus));
            }
            Inst::Allocate(..) => self.contents.forget(region::FIXED),
            ref pure @ (Inst::Unary(..)
            | Inst::Binary(..)
            | Inst::Checked(..)
            | Inst::Select(..)) => {
                let found = self.results.entry(pure.clone()).or_default();
                if let Some(result) = self.dominators.latest(found, self.block) {
                    return Some(result);
                }
                found.push((self.block, Operand::Temp(at)));
            }
            _ => {}
        }
        self.body.push(at);
        None
    }

    fn push(&mut self, inst: Inst) -> Operand {
        let at = self.graph.add(inst);
        self.visit(at).unwrap_or(Operand::Temp(at))
    }

    fn spell_out(&mut self, bytes: Operand, plus: u64) -> Operand {
        let start = self.push(Inst::Load(Address::fixed(TOP)));
        let top = self.push(Inst::Binary(Binary::Add, start, bytes));
        let end = self.push(Inst::Load(Address::fixed(END)));
        let is_full = self.push(Inst::Binary(Binary::Below, end, top));
        self.push(Inst::JumpIf(is_full, Label::exit(Some(Stop::Full))));
        self.push(Inst::Store(Address::fixed(TOP), top));
        self.push(Inst::Binary(Binary::Add, start, plus.into()))
    }

    /// A condition, or its truth if that is known here.
    fn settled(&self, condition: Operand) -> Operand {
        let found = self.graph.source(condition).and_then(|inst| self.results.get(inst));
        match found.and_then(|found| self.dominators.latest(found, self.block)) {
            Some(truth @ Operand::Const(_)) => truth,
            _ => condition,
        }
    }

    /// Notes the truth of a condition from here on.
    fn settle(&mut self, condition: Operand, truth: bool) {
        if !algebra::is_truth(self.graph, condition) {
            return;
        }
        let Some(inst) = self.graph.source(condition).cloned() else { return };
        let mut note = |inst, truth: bool| {
            self.results.entry(inst).or_default().push((self.block, u64::from(truth).into()));
        };
        note(inst.clone(), truth);
        match inst {
            Inst::Unary(Unary::Not, a) => self.settle(a, !truth),
            Inst::Binary(op @ (Binary::And | Binary::Or), a, b) if truth == (op == Binary::And) => {
                self.settle(a, truth);
                self.settle(b, truth);
            }
            Inst::Binary(op, a, b) if let Some(opposite) = algebra::opposite(op) => {
                let (a, b) = if matches!(op, Binary::Eq | Binary::Ne) { (a, b) } else { (b, a) };
                note(Inst::Binary(opposite, a, b), !truth);
            }
            _ => {}
        }
    }
}
