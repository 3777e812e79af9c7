//! What is known to be in memory, and which stores nothing reads.

use super::graph::Graph;
use crate::compile::flat::{Address, Inst, Label, Operand, Regions, region};
use crate::compile::runtime::Stop;

/// The oldest is forgotten when there are more than this.
const MOST_CONTENTS: usize = 48;

/// Places, and the words that they hold.
#[derive(Clone, Default)]
pub struct Contents(pub Vec<(Address, Operand)>);

impl Contents {
    pub fn get(&self, address: Address) -> Option<Operand> {
        self.0.iter().find(|(known, _)| is_same(*known, address)).map(|(_, word)| *word)
    }

    pub fn learn(&mut self, address: Address, word: Operand) {
        if self.0.len() >= MOST_CONTENTS {
            self.0.remove(0);
        }
        self.0.push((address, word));
    }

    pub fn forget(&mut self, changed: Regions) {
        self.0.retain(|(address, _)| address.regions & changed == 0);
    }

    pub fn store(&mut self, graph: &Graph, address: Address, word: Operand) {
        self.0.retain(|(known, held)| *held == word || !may_overlap(graph, *known, address));
        self.learn(address, word);
    }
}

fn is_same(a: Address, b: Address) -> bool {
    (a.base, a.index, a.offset) == (b.base, b.index, b.offset)
}

fn may_overlap(graph: &Graph, a: Address, b: Address) -> bool {
    // A new object is none that had a name before it.
    let is_newer = |new: Operand, old: Operand| match (new, graph.source(new)) {
        (Operand::Temp(at), Some(Inst::Allocate(..))) => graph.precedes(old, at),
        _ => false,
    };
    // An offset has the tag of its object taken off, if that is known.
    let part = |address: Address| (address.offset + 7) & !7;
    match (a.base, b.base) {
        _ if a.regions & b.regions == 0 => false,
        _ if is_newer(a.base, b.base) || is_newer(b.base, a.base) => false,
        _ if a.index != b.index => true,
        (Operand::Pointer(x), Operand::Pointer(y)) if x != y => a.index != 0.into(),
        _ => part(a) == part(b),
    }
}

/// Drops each store that its block overwrites before anything can see it.
pub fn drop_dead_stores(graph: &mut Graph) {
    for at in 0..graph.blocks.len() {
        let (mut body, mut overwritten) = (Vec::new(), Contents::default());
        for inst in std::mem::take(&mut graph.blocks[at].body).into_iter().rev() {
            match graph.insts[inst as usize] {
                Inst::Store(address, _) if overwritten.get(address).is_some() => continue,
                Inst::Store(address, word) => overwritten.learn(address, word),
                Inst::Load(address) => {
                    overwritten.0.retain(|(known, _)| !may_overlap(graph, *known, address));
                }
                Inst::Call(..) | Inst::CopyChunk(..) => overwritten.forget(region::ALL),
                // The next attempt goes on from this one's stream. A call may pass that stop on.
                Inst::JumpIf(_, exit) if exit == Label::exit(Some(Stop::Rejected)) => {
                    overwritten.forget(region::STREAM);
                }
                _ => {}
            }
            body.push(inst);
        }
        body.reverse();
        graph.blocks[at].body = body;
    }
}
