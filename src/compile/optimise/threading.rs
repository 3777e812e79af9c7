//! Jump threading, which is done before the registers become SSA.
//!
//! A condition that is a value, such as that of a small function, sets a register on each path and
//! then tests it. Threading moves the test on to each path, where its answer is often a constant.

use std::ops::Range;

use foldhash::HashMap;

use crate::compile::flat::{Builder, Function, Inst, Label, Operand, Var};

/// A block that computes at most this much before it branches is copied to the jumps that reach it.
const MOST_COPIED: usize = 8;

pub fn run(mut function: Function) -> Function {
    // Threading leaves registers unread, and brings further tests within reach.
    for _ in 0..2 {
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
            Inst::Load(_) => {}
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

/// The instructions of each block that does little but test registers, or pass them on.
fn tests(insts: &[Inst]) -> HashMap<Label, Range<usize>> {
    let test = |(at, inst): (usize, &Inst)| {
        let Inst::Label { label, is_loop: false, .. } = inst else { return None };
        let is_slight = |inst: &&Inst| only_computes(inst) || matches!(inst, Inst::Set(..));
        let end = at + 1 + insts[at + 1..].iter().take(MOST_COPIED).take_while(is_slight).count();
        matches!(insts.get(end), Some(Inst::Branch(..) | Inst::Jump(_)))
            .then_some((*label, at + 1..end + 1))
    };
    insts.iter().enumerate().filter_map(test).collect()
}

/// A result that has copies must be in a register for whatever uses it after its test. This gives
/// those registers, and where each test ends.
fn registers(
    insts: &mut [Inst],
    tests: &HashMap<Label, Range<usize>>,
    code: &mut Builder,
) -> Vec<Option<(Var, usize)>> {
    let (mut ends, mut registers) = (vec![usize::MAX; insts.len()], vec![None; insts.len()]);
    tests.values().for_each(|test| ends[test.clone()].fill(test.end));
    for (at, inst) in insts.iter_mut().enumerate() {
        each_temp(inst, |used| {
            if at >= ends[used] {
                registers[used].get_or_insert_with(|| (code.var(), ends[used]));
            }
        });
    }
    registers
}

fn rebuild(mut function: Function) -> Function {
    let mut insts = std::mem::take(&mut function.insts);
    let (is_needed, tests) = (needed(&mut insts), tests(&insts));
    let labels = function.labels.clone();
    let mut is_reached = vec![false; labels.len()];
    let mut code = Builder::resume(function);
    let registers = registers(&mut insts, &tests, &mut code);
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
                *operand = match registers[used as usize] {
                    Some((var, end)) if at >= end => code.get(var),
                    _ => results[used as usize],
                };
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
                        .any(|it| matches!(it, Inst::Get(var) if matches!(known.get(var), Some(Operand::Const(_))))) =>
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
        if let Some((var, _)) = registers[at] {
            code.set(var, results[at]);
        }
    }
    code.finish()
}
