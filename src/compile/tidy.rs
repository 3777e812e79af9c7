//! Two passes over the flat form that Cranelift lacks: jump threading, and dropping registers that
//! nothing reads.
//!
//! A condition that is a value, such as that of a small function, sets a register on each path and
//! then tests it. Threading moves the test on to each path, where its answer is often a constant.

use foldhash::HashMap;

use super::flat::{Builder, Function, Inst, Label, Operand};

/// A block that computes at most this much before it branches is copied to the jumps that reach it.
const MOST_COPIED: usize = 6;

pub fn tidy(mut function: Function) -> Function {
    // Threading leaves registers unread, and brings further tests within reach.
    for _ in 0..3 {
        function = rebuild(function);
    }
    function
}

fn each_temp(inst: &mut Inst, mut visit: impl FnMut(usize)) {
    inst.each_operand(&mut |operand| {
        if let Operand::Temp(at) = *operand {
            visit(at as usize);
        }
    });
}

fn only_computes(inst: &Inst) -> bool {
    matches!(inst, Inst::Get(_) | Inst::Unary(..) | Inst::Binary(..) | Inst::Select(..))
}

/// For each instruction, whether anything that the function does depends on it.
fn needed(insts: &mut [Inst]) -> Vec<bool> {
    let (mut sets, mut unvisited) = (HashMap::<_, Vec<usize>>::default(), Vec::new());
    for (at, inst) in insts.iter().enumerate() {
        match inst {
            Inst::Set(var, _) => sets.entry(*var).or_default().push(at),
            Inst::Load(_) | Inst::LoadHalf(_) => {}
            _ => unvisited.extend((!only_computes(inst)).then_some(at)),
        }
    }
    let mut is_needed = vec![false; insts.len()];
    while let Some(at) = unvisited.pop() {
        if !std::mem::replace(&mut is_needed[at], true) {
            each_temp(&mut insts[at], |used| unvisited.push(used));
            if let Inst::Get(var) = &insts[at] {
                unvisited.extend(sets.remove(var).unwrap_or_default());
            }
        }
    }
    is_needed
}

/// The instructions of each block that only tests registers, and whose results nothing else uses.
fn tests(insts: &mut [Inst]) -> HashMap<Label, std::ops::Range<usize>> {
    let mut last_use = vec![0; insts.len()];
    for (at, inst) in insts.iter_mut().enumerate() {
        each_temp(inst, |used| last_use[used] = at);
    }
    let test = |(at, inst): (usize, &Inst)| {
        let Inst::Label { label, is_loop: false, .. } = inst else { return None };
        let end = at
            + 1
            + insts[at + 1..].iter().take(MOST_COPIED).take_while(|it| only_computes(it)).count();
        let is_closed = last_use[at + 1..end].iter().all(|used| *used <= end);
        (is_closed && matches!(insts.get(end), Some(Inst::Branch(..))))
            .then_some((*label, at + 1..end + 1))
    };
    insts.iter().enumerate().filter_map(test).collect()
}

fn rebuild(mut function: Function) -> Function {
    let mut insts = std::mem::take(&mut function.insts);
    let (is_needed, tests) = (needed(&mut insts), tests(&mut insts));
    let labels = function.labels.clone();
    let mut is_reached = vec![false; labels.len()];
    let mut code = Builder::resume(function);
    let (mut results, mut known) = (vec![Operand::Const(0); insts.len()], HashMap::default());
    let (mut copied, mut next, mut is_open) = (0..0, 0..insts.len(), true);
    while let Some(at) = copied.next().or_else(|| next.next()) {
        let mut inst = insts[at].clone();
        if let Inst::Label { label, .. } = inst {
            is_open = is_reached[label.0 as usize];
            known.clear();
        }
        if !is_open || !is_needed[at] {
            continue;
        }
        inst.each_operand(&mut |operand| {
            if let Operand::Temp(used) = *operand {
                *operand = results[used as usize];
            }
        });
        let inst = match inst {
            Inst::Branch(Operand::Const(truth), yes, no) => {
                Inst::Jump(if truth == 0 { no } else { yes })
            }
            Inst::JumpIf(Operand::Const(0), _) => continue,
            inst => inst,
        };
        results[at] = match inst {
            Inst::Get(var) if let Some(value) = known.get(&var) => *value,
            Inst::Unary(op, a) => code.unary(op, a),
            Inst::Binary(op, a, b) => code.op(op, a, b),
            Inst::Select(c, a, b) => code.select(c, a, b),
            Inst::Jump(label)
                if let Some(test) = tests.get(&labels[label.0 as usize])
                    && insts[test.clone()]
                        .iter()
                        .any(|it| matches!(it, Inst::Get(var) if known.contains_key(var))) =>
            {
                copied = test.clone();
                continue;
            }
            _ => {
                let targets = match inst {
                    Inst::Jump(label) | Inst::JumpIf(_, label) | Inst::Checked(.., label) => {
                        [Some(label), None]
                    }
                    Inst::Branch(_, yes, no) => [Some(yes), Some(no)],
                    _ => [None; 2],
                };
                targets
                    .into_iter()
                    .flatten()
                    .for_each(|label| is_reached[labels[label.0 as usize].0 as usize] = true);
                if let Inst::Set(var, value) = inst {
                    known.insert(var, value);
                }
                code.push(inst)
            }
        };
    }
    code.finish()
}
