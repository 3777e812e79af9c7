//! Keeping the generator in registers, in a function that is small enough to spare them.

use crate::compile::flat::{Address, Builder, Function, Inst, Label, Operand, Var, region};
use crate::compile::runtime::Stop;
use crate::compile::word::{self, STREAM};

/// A longer function has better uses for four registers.
const MOST_INSTS: usize = 700;

pub fn run(mut function: Function, is_trial: bool) -> Function {
    let draws = |inst: &Inst| matches!(inst, Inst::Load(it) if it.regions == region::STREAM);
    if function.insts.len() > MOST_INSTS || !function.insts.iter().any(draws) {
        return function;
    }
    let insts = std::mem::take(&mut function.insts);
    let mut code = Builder::resume(function);
    let state: [(Address, Var); 4] = std::array::from_fn(|at| {
        (Address::new(Operand::Pointer(STREAM + word::count(at)), 0, region::STREAM), code.var())
    });
    let var_at = |address| state.iter().find(|it| it.0 == address).map(|it| it.1);
    let load = |code: &mut Builder| {
        for (address, var) in state {
            let word = code.load(address);
            code.set(var, word);
        }
    };
    load(&mut code);
    let mut results: Vec<Operand> = Vec::new();
    for mut inst in insts {
        inst.each_operand(&mut |operand| {
            if let Operand::Temp(at) = *operand {
                *operand = results[at as usize];
            }
        });
        let may_draw =
            matches!(inst, Inst::Call(callee, _) if callee.changes() & region::STREAM != 0);
        let is_seen = match inst {
            Inst::Jump(exit) | Inst::JumpIf(_, exit) => exit == Label::exit(Some(Stop::Rejected)),
            Inst::Return(_) => !is_trial,
            _ => may_draw,
        };
        for (address, var) in state.into_iter().filter(|_| is_seen) {
            let word = code.get(var);
            code.store(address, word);
        }
        results.push(code.push(match inst {
            Inst::Load(address) if let Some(var) = var_at(address) => Inst::Get(var),
            Inst::Store(address, word) if let Some(var) = var_at(address) => Inst::Set(var, word),
            inst => inst,
        }));
        if may_draw {
            load(&mut code);
        }
    }
    code.finish()
}
