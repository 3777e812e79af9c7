//! WebAssembly has no jumps: a branch leaves an enclosing block, or repeats an enclosing loop. This
//! finds those scopes.
//!
//! A forward jump needs a block that ends at its label, and may start early. A jump back needs a
//! loop that starts at its label, and may end late. Scopes that would cross are widened so.

use std::cmp::Reverse;
use std::ops::Range;

use crate::compile::flat::{Function, Inst, Label};
use crate::sorted::CompactSort;

pub struct Scope {
    pub insts: Range<usize>,
    pub is_loop: bool,
}

pub struct Nesting {
    /// In the order in which they open.
    pub scopes: Vec<Scope>,
    /// Where each label is placed.
    places: Vec<usize>,
}

impl Nesting {
    pub fn of(function: &Function) -> Result<Self, String> {
        let mut placed = vec![usize::MAX; function.labels.len()];
        for (at, inst) in function.insts.iter().enumerate() {
            if let Inst::Label { label, .. } = inst {
                placed[function.labels[label.0 as usize].0 as usize] = at;
            }
        }
        let places: Vec<_> = function.labels.iter().map(|it| placed[it.0 as usize]).collect();

        // For each place, the first jump forward to it and the last jump back.
        let mut jumps: Vec<(Option<usize>, Option<usize>)> =
            vec![(None, None); function.insts.len()];
        for (at, inst) in function.insts.iter().enumerate() {
            for label in targets(inst).into_iter().flatten() {
                let place = places[label.0 as usize];
                let (first, last) = jumps.get_mut(place).ok_or("a label has no place")?;
                if place > at { *first = first.or(Some(at)) } else { *last = Some(at) }
            }
        }
        let mut scopes: Vec<Scope> = Vec::new();
        let mut later_loops: Vec<Range<usize>> = Vec::new();
        for (place, (first, last)) in jumps.into_iter().enumerate().rev() {
            scopes.extend(first.map(|first| Scope { insts: first..place, is_loop: false }));
            let Some(mut insts) = last.map(|last| place..last + 1) else { continue };
            while let Some(inner) = later_loops.pop_if(|inner| inner.start < insts.end) {
                insts.end = insts.end.max(inner.end);
            }
            later_loops.push(insts.clone());
            scopes.push(Scope { insts, is_loop: true });
        }

        scopes.sort_compact_by_key(|it| (it.insts.end, !it.is_loop, Reverse(it.insts.start)));
        let mut outermost: Vec<Range<usize>> = Vec::new();
        for Scope { insts, is_loop } in &mut scopes {
            while let Some(inner) = outermost.pop_if(|inner| inner.end > insts.start) {
                if *is_loop && inner.start < insts.start {
                    return Err("a jump leads into a loop".to_owned());
                }
                insts.start = insts.start.min(inner.start);
            }
            outermost.push(insts.clone());
        }
        scopes.reverse();
        scopes.sort_compact_by_key(|it| it.insts.start);
        Ok(Self { scopes, places })
    }

    pub fn place_of(&self, label: Label) -> usize {
        self.places[label.0 as usize]
    }
}

fn targets(inst: &Inst) -> [Option<Label>; 2] {
    match *inst {
        Inst::Jump(label) | Inst::JumpIf(_, label) | Inst::Checked(.., label) => {
            [Some(label), None]
        }
        Inst::Branch(_, yes, no) => [Some(yes), Some(no)],
        _ => [None, None],
    }
}
