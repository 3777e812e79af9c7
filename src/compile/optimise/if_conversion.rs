//! Running both arms of a short branch, and selecting the results. In a game of chance most branches
//! cannot be predicted, and a wrong guess costs as much as dozens of instructions.
//!
//! In the arm that is not meant, a guard holds, a load reads a harmless place and a store goes to
//! [`SINK`]. This hides what the addresses are, so it is the last pass.

use foldhash::HashMap;

use super::algebra::{self, Simpler};
use super::dominators::Dominators;
use super::graph::{Edge, End, Graph};
use crate::compile::flat::{Address, Binary, Inst, Operand, Unary};
use crate::compile::word::{SINK, SLACK_BYTES, TRANSITIONS};

/// In instructions. Longer arms cost more than the wrong guesses that they save.
const MOST_COST: usize = 16;

struct Conversion<'a> {
    graph: &'a mut Graph,
    dominators: Dominators,
    entries: Vec<usize>,
    /// The blocks that read or write each object, after which it is surely one.
    accesses: HashMap<Operand, Vec<(usize, ())>>,
    block: usize,
}

pub fn run(graph: &mut Graph) {
    let mut accesses: HashMap<Operand, Vec<(usize, ())>> = HashMap::default();
    for (at, block) in graph.blocks.iter().enumerate() {
        for inst in &block.body {
            if let Inst::Load(it) | Inst::Store(it, _) = graph.insts[*inst as usize] {
                accesses.entry(it.base).or_default().push((at, ()));
            }
        }
    }
    let (dominators, entries) =
        (Dominators::of(graph), graph.predecessors().iter().map(Vec::len).collect());
    let mut this = Conversion { graph, dominators, entries, accesses, block: 0 };
    // Inner branches come first, so that an arm is one block by the time that it is looked at.
    for block in (0..this.graph.blocks.len()).rev() {
        this.block = block;
        while this.convert().is_some() {}
    }
}

impl Conversion<'_> {
    fn convert(&mut self) -> Option<()> {
        let End::Branch(condition, edges) = self.graph.blocks[self.block].end.clone() else {
            return None;
        };
        // An arm is a block of its own that jumps on, or else nothing but its edge.
        let arm = |edge: &Edge| match &self.graph.blocks[edge.to] {
            block
                if let End::Jump(next) = &block.end
                    && self.entries[edge.to] == 1
                    && block.params.is_empty()
                    && edge.to > self.block =>
            {
                Some((edge.to, next.clone()))
            }
            _ => None,
        };
        let choices = |edge: &Edge| {
            [arm(edge).map(|(at, next)| (Some(at), next)), Some((None, edge.clone()))]
        };
        let ((yes, to_yes), (no, to_no)) =
            choices(&edges[0]).into_iter().flatten().find_map(|yes| {
                let no = choices(&edges[1]).into_iter().flatten().find(|no| no.1.to == yes.1.to)?;
                Some((yes, no))
            })?;
        let mut cost = 2 * to_yes.args.iter().zip(&to_no.args).filter(|(a, b)| a != b).count();
        for arm in [yes, no].into_iter().flatten().map(|at| &self.graph.blocks[at]) {
            if arm.is_cold {
                return None;
            }
            for inst in &arm.body {
                cost += self.cost(&self.graph.insts[*inst as usize])?;
            }
        }
        if cost > MOST_COST {
            return None;
        }
        let is_truth = algebra::is_truth(self.graph, condition);
        let holds = if is_truth {
            condition
        } else {
            self.push(Inst::Binary(Binary::Ne, condition, 0.into()))
        };
        for (arm, is_yes) in [(yes, true), (no, false)] {
            let Some(arm) = arm else { continue };
            let is_meant = if is_yes { holds } else { self.push(Inst::Unary(Unary::Not, holds)) };
            for inst in std::mem::take(&mut self.graph.blocks[arm]).body {
                self.speculate(inst, is_meant);
            }
        }
        let both = to_yes.args.into_iter().zip(to_no.args);
        let args = both.map(|(a, b)| self.push(Inst::Select(holds, a, b))).collect();
        self.entries[to_yes.to] -= 1;
        self.go_on(Edge { to: to_yes.to, args });
        Some(())
    }

    /// Ends the block with `edge`, or with the block that it leads to if nothing else leads there.
    fn go_on(&mut self, edge: Edge) {
        if self.entries[edge.to] > 1 || edge.to <= self.block {
            self.graph.blocks[self.block].end = End::Jump(edge);
            return;
        }
        let next = std::mem::take(&mut self.graph.blocks[edge.to]);
        next.params
            .into_iter()
            .zip(edge.args)
            .for_each(|(param, arg)| self.graph.replace(param, arg));
        self.graph.blocks[self.block].body.extend(next.body);
        self.graph.blocks[self.block].end = next.end;
    }

    /// Whether its base is in the memory, whichever way the branch goes.
    fn is_object(&self, address: Address) -> bool {
        let accesses = self
            .accesses
            .get(&address.base)
            .map_or(&[][..], |all| &all[..all.partition_point(|(block, ())| *block <= self.block)]);
        matches!(address.base, Operand::Pointer(_))
            || self.dominators.latest(accesses, self.block).is_some()
    }

    fn is_near(&self, index: Operand) -> bool {
        let most = match self.graph.source(index) {
            Some(&Inst::Binary(Binary::And, _, mask)) => mask,
            _ => index,
        };
        matches!(most, Operand::Const(bytes) if bytes < SLACK_BYTES / 2)
    }

    /// About how many instructions it takes when it may not be meant, unless that cannot be done.
    fn cost(&self, inst: &Inst) -> Option<usize> {
        use Binary::*;
        match *inst {
            Inst::Binary(Rem | UnsignedDiv | UnsignedRem | FloatDiv, ..)
            | Inst::Unary(Unary::Sqrt, _) => None,
            Inst::Binary(Min | Max, ..) | Inst::Select(..) => Some(2),
            Inst::Unary(..) | Inst::Binary(..) => Some(1),
            // A sum that is not meant overflows too seldom to matter. The trial is then run again.
            Inst::Checked(Add | NaturalAdd | Sub, ..) => Some(2),
            Inst::JumpIf(..) => Some(4),
            Inst::Load(it) if it.offset < SLACK_BYTES as i32 / 2 => Some(
                1 + 2 * usize::from(!self.is_object(it)) + 2 * usize::from(!self.is_near(it.index)),
            ),
            Inst::Store(..) => Some(5),
            _ => None,
        }
    }

    fn speculate(&mut self, at: u32, is_meant: Operand) {
        let mut inst = self.graph.insts[at as usize].clone();
        match &mut inst {
            Inst::JumpIf(fails, _) => {
                let is_due = self.push(Inst::Binary(Binary::Ne, *fails, 0.into()));
                *fails = self.push(Inst::Binary(Binary::And, is_due, is_meant));
            }
            Inst::Load(address) => {
                if !self.is_object(*address) {
                    address.base = self.push(Inst::Select(
                        is_meant,
                        address.base,
                        Operand::Pointer(TRANSITIONS),
                    ));
                }
                if !self.is_near(address.index) {
                    address.index = self.push(Inst::Select(is_meant, address.index, 0.into()));
                }
            }
            Inst::Store(address, _) => {
                let place = self.push(Inst::Binary(Binary::Add, address.base, address.index));
                let sink = SINK.wrapping_add_signed(-i64::from(address.offset));
                let base = self.push(Inst::Select(is_meant, place, Operand::Pointer(sink)));
                *address = Address::new(base, address.offset, address.regions);
            }
            // What is not meant may well be negative.
            Inst::Checked(op @ Binary::NaturalAdd, ..) => *op = Binary::Add,
            _ => {}
        }
        self.graph.insts[at as usize] = inst;
        self.graph.blocks[self.block].body.push(at);
    }

    fn push(&mut self, mut inst: Inst) -> Operand {
        inst.each_operand(&mut |operand| *operand = self.graph.resolve(*operand));
        while let Some(simpler) = algebra::simplify(self.graph, &inst) {
            match simpler {
                Simpler::Value(operand) => return operand,
                Simpler::Inst(simpler) => inst = simpler,
            }
        }
        let at = self.graph.add(inst);
        self.graph.blocks[self.block].body.push(at);
        Operand::Temp(at)
    }
}
