//! Which variables still matter, and to which lanes.
//!
//! While some lanes run, the others wait: at the other arm of an `if`, after it, or at a label.
//! A store must keep their values only if the variable is live where they wait. The same sets say
//! what a loop takes with it when its lanes are packed.

use super::{Cargo, Collect, Loop, Op, Slot};

/// Fills in what stores and loops need to know.
pub(super) fn annotate(root: &mut Op, slot_count: usize, loop_count: usize) {
    let none = Slots(vec![0; slot_count.div_ceil(Slots::PER_WORD)]);
    let mut analysis = Analysis {
        at_heads: vec![none.clone(); loop_count],
        at_labels: Vec::new(),
        uses: Uses::none(&none),
        none: none.clone(),
        has_grown: true,
    };
    while std::mem::take(&mut analysis.has_grown) {
        analysis.visit(root, &mut none.clone(), &none);
    }
}

#[derive(Clone, PartialEq)]
struct Slots(Vec<u64>);

impl Slots {
    const PER_WORD: usize = u64::BITS as usize;

    fn has(&self, Slot(slot): Slot) -> bool {
        self.0[slot / Self::PER_WORD] >> (slot % Self::PER_WORD) & 1 == 1
    }

    fn set(&mut self, Slot(slot): Slot, is_in: bool) {
        let (word, bit) = (&mut self.0[slot / Self::PER_WORD], slot % Self::PER_WORD);
        *word = *word & !(1 << bit) | u64::from(is_in) << bit;
    }

    fn with(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a | b).collect())
    }

    fn iter(&self) -> impl Iterator<Item = Slot> {
        let words = (0..self.0.len()).filter(|&at| self.0[at] != 0);
        let slots = words.flat_map(|at| at * Self::PER_WORD..(at + 1) * Self::PER_WORD);
        slots.map(Slot).filter(|slot| self.has(*slot))
    }
}

/// What the body of a loop does.
struct Uses {
    mentioned: Slots,
    /// Set for lanes that wait.
    merged: Slots,
    draws: bool,
}

impl Uses {
    fn none(none: &Slots) -> Self {
        Self { mentioned: none.clone(), merged: none.clone(), draws: false }
    }
}

struct Analysis {
    /// What is live as a round of each loop starts. These grow until a pass changes nothing.
    at_heads: Vec<Slots>,
    /// What is live after each of the labels round the op at hand.
    at_labels: Vec<(Slot, Slots)>,
    uses: Uses,
    none: Slots,
    has_grown: bool,
}

impl Analysis {
    /// Turns what is `live` after `op` into what is live before it. `waiting` is what is live for
    /// the lanes that sit it out.
    fn visit(&mut self, op: &mut Op, live: &mut Slots, waiting: &Slots) {
        self.uses.draws |= matches!(op, Op::Draw(..));
        match op {
            Op::Null | Op::Constant(_) => {}
            Op::Restart(_) | Op::Desert(..) => live.clone_from(&self.none),
            Op::Read(slot, _) => {
                live.set(*slot, true);
                self.uses.mentioned.set(*slot, true);
            }
            Op::Store { slot, value, merges } => {
                *merges = waiting.has(*slot);
                self.note_store(*slot, *merges);
                live.set(*slot, false);
                self.visit(value, live, waiting);
            }
            Op::Update(update) => {
                update.merges = waiting.has(update.slot);
                self.note_store(update.slot, update.merges);
                live.set(update.slot, true);
                update.args.iter_mut().rev().for_each(|op| self.visit(op, live, waiting));
            }
            Op::Apply(_, ops, _) | Op::Draw(_, ops, _) | Op::Block(ops) => {
                ops.iter_mut().rev().for_each(|op| self.visit(op, live, waiting));
            }
            Op::Logic(_, sides, _) => {
                let ([left, right], after) = (&mut **sides, live.clone());
                self.visit(right, live, &waiting.with(&after));
                *live = live.with(&after);
                self.visit(left, live, waiting);
            }
            Op::If(branch) => {
                let mut in_then = live.clone();
                self.visit(&mut branch.otherwise, live, &waiting.with(&in_then));
                self.visit(&mut branch.then, &mut in_then, &waiting.with(live));
                *live = live.with(&in_then);
                self.visit(&mut branch.condition, live, waiting);
            }
            Op::Labelled(label, body) => {
                let mut waiting = waiting.with(live);
                waiting.set(*label, true);
                self.at_labels.push((*label, live.clone()));
                self.visit(body, live, &waiting);
                self.at_labels.pop();
            }
            Op::Leave(label, value) => {
                let after = self.at_labels.iter().rfind(|(open, _)| open == label);
                live.clone_from(after.map_or(&self.none, |(_, live)| live));
                self.note_store(*label, true);
                self.visit(value, live, waiting);
            }
            Op::Loop(repeat) => self.visit_loop(repeat, live, waiting),
            Op::Collect(collect) => self.visit_collect(collect, live, waiting),
        }
    }

    fn note_store(&mut self, slot: Slot, merges: bool) {
        self.uses.mentioned.set(slot, true);
        if merges {
            self.uses.merged.set(slot, true);
        }
    }

    fn visit_loop(&mut self, repeat: &mut Loop, live: &mut Slots, waiting: &Slots) {
        let outer = std::mem::replace(&mut self.uses, Uses::none(&self.none));
        live.clone_from(&self.at_heads[repeat.id]);
        self.visit(&mut repeat.body, live, waiting);
        self.grow_head(repeat.id, live);

        let Uses { mentioned, merged, draws } = &self.uses;
        let cargo = |slot| Cargo {
            slot,
            goes_in: live.has(slot),
            comes_out: merged.has(slot) && waiting.has(slot),
        };
        (repeat.cargo, repeat.draws) = (mentioned.iter().map(cargo).collect(), *draws);
        self.uses = Uses {
            mentioned: mentioned.with(&outer.mentioned),
            merged: merged.with(&outer.merged),
            draws: *draws || outer.draws,
        };
    }

    fn visit_collect(&mut self, collect: &mut Collect, live: &mut Slots, waiting: &Slots) {
        let after = live.clone();
        *live = live.with(&self.at_heads[collect.id]);
        self.visit(&mut collect.body, live, &waiting.with(&after));
        self.note_store(collect.position, false);
        live.set(collect.position, false);
        self.grow_head(collect.id, live);
        *live = live.with(&after);
        self.visit(&mut collect.count, live, waiting);
    }

    fn grow_head(&mut self, id: usize, live: &mut Slots) {
        *live = live.with(&self.at_heads[id]);
        self.has_grown |= *live != self.at_heads[id];
        self.at_heads[id].clone_from(live);
    }
}
