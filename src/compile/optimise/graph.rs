//! A function as basic blocks in SSA form.
//!
//! The blocks keep the order of the flat form, so an edge goes forwards unless it closes a loop. A
//! jump to an exit is no edge: it stays in the body of its block, as a guard.

use std::ops::Range;

use crate::compile::flat::{Inst, Label, Operand, Var};

pub struct Graph {
    pub param_count: usize,
    /// An operand names one of these. Only those that a block lists are run.
    pub insts: Vec<Inst>,
    pub blocks: Vec<Block>,
    /// What stands for each result that has been replaced.
    replacements: Vec<Option<Operand>>,
}

#[derive(Default)]
pub struct Block {
    pub params: Vec<u32>,
    pub body: Vec<u32>,
    pub end: End,
    pub is_cold: bool,
    /// Where it was in the flat form.
    pub start: u32,
}

#[derive(Clone, Default)]
pub enum End {
    Jump(Edge),
    /// The first edge is taken if the condition holds.
    Branch(Operand, [Edge; 2]),
    Return(Operand),
    Stop(Label),
    #[default]
    Unreachable,
}

#[derive(Clone, PartialEq)]
pub struct Edge {
    pub to: usize,
    pub args: Vec<Operand>,
}

impl End {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_ref(edge),
            Self::Branch(_, edges) => edges,
            Self::Return(_) | Self::Stop(_) | Self::Unreachable => &[],
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_mut(edge),
            Self::Branch(_, edges) => edges,
            Self::Return(_) | Self::Stop(_) | Self::Unreachable => &mut [],
        }
    }

    pub fn each_operand(&mut self, visit: &mut impl FnMut(&mut Operand)) {
        if let Self::Branch(operand, _) | Self::Return(operand) = self {
            visit(operand);
        }
        self.edges_mut().iter_mut().flat_map(|edge| &mut edge.args).for_each(visit);
    }

    /// Takes the one edge that a branch is known to take.
    pub fn decide(&mut self, truth: bool) {
        if let Self::Branch(_, edges) = self {
            *self = Self::Jump(edges[usize::from(!truth)].clone());
        }
    }
}

impl Graph {
    pub fn new(param_count: usize, insts: Vec<Inst>, blocks: Vec<Block>) -> Self {
        Self { param_count, replacements: vec![None; insts.len()], insts, blocks }
    }

    /// Names an instruction, which the caller then puts in a block.
    pub fn add(&mut self, inst: Inst) -> u32 {
        self.insts.push(inst);
        self.replacements.push(None);
        self.insts.len() as u32 - 1
    }

    /// A parameter stays the reading of a register, whose number says only where its block starts.
    pub fn add_param(&mut self, block: usize) -> Operand {
        let param = self.add(Inst::Get(Var(self.blocks[block].start)));
        self.blocks[block].params.push(param);
        Operand::Temp(param)
    }

    pub fn source(&self, operand: Operand) -> Option<&Inst> {
        match operand {
            Operand::Temp(at) => Some(&self.insts[at as usize]),
            Operand::Const(_) | Operand::Pointer(_) | Operand::Setting(_) => None,
        }
    }

    /// Whether `operand` is surely computed before the result `later`, where both are at hand.
    pub fn precedes(&self, operand: Operand, later: u32) -> bool {
        match (operand, self.source(operand)) {
            (_, Some(Inst::Get(Var(start)))) => *start < later,
            (Operand::Temp(at), _) => at < later,
            _ => true,
        }
    }

    /// The uses change when they are next brought up to date.
    pub fn replace(&mut self, result: u32, with: Operand) {
        self.replacements[result as usize] = Some(with);
    }

    pub fn resolve(&self, operand: Operand) -> Operand {
        resolve(&self.replacements, operand)
    }

    pub fn update_inst(&mut self, at: u32) {
        self.insts[at as usize].each_operand(&mut |it| *it = resolve(&self.replacements, *it));
    }

    pub fn update_end(&mut self, block: usize) {
        self.blocks[block].end.each_operand(&mut |it| *it = resolve(&self.replacements, *it));
    }

    /// For each block, the edges that lead to it: a block, and which of its edges.
    pub fn predecessors(&self) -> Vec<Vec<(usize, usize)>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (from, block) in self.blocks.iter().enumerate() {
            for (nth, edge) in block.end.edges().iter().enumerate() {
                predecessors[edge.to].push((from, nth));
            }
        }
        predecessors
    }

    /// For each block that is the head of a loop, a run of blocks that holds that loop.
    pub fn loops(&self) -> Vec<Option<Range<usize>>> {
        let mut loops: Vec<Option<Range<usize>>> = vec![None; self.blocks.len()];
        for (from, block) in self.blocks.iter().enumerate() {
            for edge in block.end.edges().iter().filter(|edge| edge.to <= from) {
                loops[edge.to] = Some(edge.to..from + 1);
            }
        }
        // An inner loop may close after the last way back to the outer one.
        let mut later: Vec<Range<usize>> = Vec::new();
        for outer in loops.iter_mut().rev().flatten() {
            while let Some(inner) = later.pop_if(|inner| inner.start < outer.end) {
                outer.end = outer.end.max(inner.end);
            }
            later.push(outer.clone());
        }
        loops
    }
}

fn resolve(replacements: &[Option<Operand>], mut operand: Operand) -> Operand {
    while let Operand::Temp(at) = operand
        && let Some(next) = replacements[at as usize]
    {
        operand = next;
    }
    operand
}
