//! Dropping dead instructions, and sharing columns by a linear scan so that they stay in the cache.

use super::code::{ALL, Builder, Inst, Loop, Op, Output, Program, Reg};
use crate::sorted::SortedMap;

/// With more than these, the lanes cannot win.
const MOST_INSTS: usize = 2_000;
const MOST_COLUMNS: usize = 256;

fn has_result(inst: &Inst) -> bool {
    !matches!(inst.op, Op::Check | Op::Loop(_) | Op::End)
}

/// A check of size stays even if its result is not used, since its bounds may have settled a comparison.
fn has_effect(inst: &Inst) -> bool {
    use Op::{Chance, CheckedMul, Draw, DrawTwo, Fit};
    !has_result(inst) || matches!(inst.op, Draw | DrawTwo | Chance(_) | Fit | CheckedMul)
}

fn drop_dead(insts: &mut Vec<Inst>, mut is_used: Vec<bool>) {
    let is_kept = |inst: &Inst, is_used: &[bool]| has_effect(inst) || is_used[inst.to as usize];
    // A loop carries uses backwards.
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for inst in insts.iter().rev() {
            if is_kept(inst, &is_used) {
                for arg in inst.args {
                    has_grown |= !std::mem::replace(&mut is_used[arg as usize], true);
                }
            }
        }
    }
    insts.retain(|inst| is_kept(inst, &is_used));
}

pub fn assign(code: Builder, mut lane: Reg, mut result: Output) -> Option<Program> {
    let Builder { mut insts, constants, tables, reg_count } = code;
    let mut outputs: Vec<&mut Reg> =
        result.cells.iter_mut().chain(&mut result.len).map(|it| &mut it.reg).collect();
    outputs.push(&mut lane);
    let mut is_used = vec![false; reg_count as usize];
    outputs.iter().for_each(|reg| is_used[**reg as usize] = true);
    drop_dead(&mut insts, is_used);
    if insts.len() > MOST_INSTS {
        return None;
    }

    // The first and the last instruction that each register must outlast.
    let mut lives: Vec<Option<(usize, usize)>> = vec![None; reg_count as usize];
    let (mut heads, mut ends) = (Vec::new(), vec![0; insts.len()]);
    for (at, inst) in insts.iter().enumerate() {
        match inst.op {
            Op::Loop(_) => heads.push(at),
            Op::End => ends[heads.pop()?] = at,
            _ => {}
        }
    }
    for (at, inst) in insts.iter().enumerate() {
        heads.retain(|head| ends[*head] >= at);
        heads.extend(matches!(inst.op, Op::Loop(_)).then_some(at));
        for reg in inst.args.into_iter().chain([inst.to]) {
            let (first, last) = lives[reg as usize].get_or_insert((at, at));
            *last =
                heads.iter().find(|head| *head > first).map_or(at, |head| ends[*head]).max(*last);
        }
    }
    outputs.iter().for_each(|reg| lives[**reg as usize].get_or_insert_default().1 = insts.len());

    let constants = constants.into_iter().map(|(n, reg)| (reg, n));
    let constants: SortedMap<Reg, i32> =
        constants.filter(|(reg, _)| *reg == ALL || lives[*reg as usize].is_some()).collect();
    let mut columns: Vec<Option<Reg>> = vec![None; reg_count as usize];
    (0..).zip(constants.keys()).for_each(|(at, reg)| columns[*reg as usize] = Some(at));
    // For each column, the last instruction that needs what it holds.
    let (mut busy, mut loops) = (vec![usize::MAX; constants.len()], Vec::new());
    for (at, inst) in insts.iter_mut().enumerate() {
        inst.args = inst.args.map(|arg| columns[arg as usize].unwrap_or_default());
        if let Op::Loop(_) = inst.op {
            let live = (constants.len()..busy.len()).filter(|it| busy[*it] >= at);
            inst.to = loops.len() as Reg;
            loops.push(Loop { end: ends[at], live: live.map(|it| it as Reg).collect() });
        } else if has_result(inst) {
            let last = lives[inst.to as usize]?.1;
            inst.to = *columns[inst.to as usize].get_or_insert_with(|| {
                let free = busy.iter().position(|until| *until < at).unwrap_or(busy.len());
                busy.resize(busy.len().max(free + 1), 0);
                busy[free] = last;
                free as Reg
            });
        }
    }
    for reg in outputs {
        *reg = columns[*reg as usize]?;
    }
    let (constants, column_count) = (constants.into_values().collect(), busy.len());
    (column_count <= MOST_COLUMNS).then_some(Program {
        insts,
        loops,
        constants,
        column_count,
        tables,
        lane,
        result,
    })
}
