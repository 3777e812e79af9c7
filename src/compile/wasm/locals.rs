//! A local for each result. They are used again, since a browser takes time in proportion to its
//! locals at each branch that it compiles.

use wasm_encoder::ValType;

use super::nesting::Nesting;
use crate::compile::flat::{Binary, Function, Inst, Operand, Unary};

/// A result keeps its natural type, and is converted where it is used otherwise.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Truth,
    Word,
    Float,
}

pub struct Locals {
    /// For each instruction that has a result.
    pub results: Vec<Option<(u32, Kind)>>,
    /// The function's registers and then those, which all follow its parameters.
    pub types: Vec<ValType>,
    pub first_var: u32,
}

impl Locals {
    pub fn of(function: &Function, nesting: &Nesting) -> Self {
        let first_var = 1 + function.param_count as u32;
        let types = vec![ValType::I64; function.var_count as usize];
        let mut locals = Self { results: Vec::new(), types, first_var };
        let mut free: [Vec<u32>; 3] = Default::default();
        let mut ending: Vec<Vec<(u32, Kind)>> = vec![Vec::new(); function.insts.len()];
        for (at, last_use) in last_uses(function, nesting).into_iter().enumerate() {
            let result = locals.kind_made_by(&function.insts[at]).map(|kind| {
                (free[kind as usize].pop().unwrap_or_else(|| locals.declare(kind)), kind)
            });
            locals.results.push(result);
            ending[last_use].extend(result);
            ending[at].drain(..).for_each(|(local, kind)| free[kind as usize].push(local));
        }
        locals
    }

    pub fn kind_of(&self, operand: Operand) -> Kind {
        match operand {
            Operand::Temp(at) if let Some((_, kind)) = self.results[at as usize] => kind,
            _ => Kind::Word,
        }
    }

    fn declare(&mut self, kind: Kind) -> u32 {
        self.types.push([ValType::I32, ValType::I64, ValType::F64][kind as usize]);
        self.first_var + self.types.len() as u32 - 1
    }

    fn kind_made_by(&self, inst: &Inst) -> Option<Kind> {
        use Binary::*;
        Some(match *inst {
            Inst::Unary(Unary::Not, _) | Inst::IsAlarmed | Inst::IsStackLow => Kind::Truth,
            Inst::Unary(Unary::ToInt, _) => Kind::Word,
            Inst::Unary(..) => Kind::Float,
            Inst::Binary(op, a, b) => match op {
                Eq | Ne | Less | LessEq | Below | BelowEq => Kind::Truth,
                FloatEq | FloatLess | FloatLessEq => Kind::Truth,
                FloatAdd | FloatSub | FloatMul | FloatDiv => Kind::Float,
                And | Or | Xor if [a, b].map(|it| self.kind_of(it)) == [Kind::Truth; 2] => {
                    Kind::Truth
                }
                _ => Kind::Word,
            },
            Inst::Param(_) | Inst::Get(_) | Inst::Load(_) => Kind::Word,
            Inst::Checked(..) | Inst::Select(..) | Inst::Call(..) => Kind::Word,
            Inst::Allocate(..) => Kind::Word,
            Inst::CopyChunk(..) | Inst::Assume(_) => return None,
            Inst::Set(..) | Inst::Store(..) | Inst::Label { .. } | Inst::Return(_) => return None,
            Inst::Jump(_) | Inst::JumpIf(..) | Inst::Branch(..) => return None,
        })
    }
}

/// A result that a loop uses, and that was made before it, lasts to the end of that loop.
fn last_uses(function: &Function, nesting: &Nesting) -> Vec<usize> {
    let mut last = Vec::from_iter(0..function.insts.len());
    let mut loops = nesting.scopes.iter().filter(|it| it.is_loop).map(|it| &it.insts).peekable();
    let mut open: Vec<&std::ops::Range<usize>> = Vec::new();
    for (at, inst) in function.insts.iter().enumerate() {
        open.retain(|insts| insts.end > at);
        open.extend(loops.next_if(|insts| insts.start == at));
        inst.clone().each_operand(&mut |operand| {
            let Operand::Temp(made) = *operand else { return };
            let entered = open.iter().find(|insts| insts.start > made as usize);
            let end = entered.map_or(at, |insts| insts.end - 1);
            last[made as usize] = last[made as usize].max(end);
        });
    }
    last
}
