//! From a graph back to the flat form, with a register for each parameter of a block.

use super::graph::{Edge, End, Graph};
use crate::compile::flat::{
    Address, Binary, Builder, Callee, EXITS, Function, Inst, Label, Operand, Var,
};
use crate::compile::stubs::Stub;
use crate::compile::word::{STATUS, STOPPED};

pub fn run(mut graph: Graph) -> Function {
    let (mut code, loops) = (Builder::new(graph.param_count, 0), graph.loops());
    let labels: Vec<Label> = graph.blocks.iter().map(|_| code.label()).collect();
    let vars: Vec<Vec<Var>> =
        graph.blocks.iter().map(|it| it.params.iter().map(|_| code.var()).collect()).collect();
    let mut results = vec![Operand::Const(0); graph.insts.len()];
    let rename = |operand: &mut Operand, results: &[Operand]| {
        if let Operand::Temp(at) = *operand {
            *operand = results[at as usize];
        }
    };
    for (at, block) in graph.blocks.iter_mut().enumerate() {
        code.is_cold = block.is_cold;
        if at > 0 {
            let (is_loop, is_cold) = (loops[at].is_some(), block.is_cold);
            code.push(Inst::Label { label: labels[at], is_loop, is_cold });
        }
        for (param, var) in block.params.iter().zip(&vars[at]) {
            results[*param as usize] = code.get(*var);
        }
        for old in &block.body {
            let mut inst = graph.insts[*old as usize].clone();
            inst.each_operand(&mut |operand| rename(operand, &results));
            results[*old as usize] = push(&mut code, inst);
        }
        block.end.each_operand(&mut |operand| rename(operand, &results));
        let set = |code: &mut Builder, edge: &Edge| {
            vars[edge.to].iter().zip(&edge.args).for_each(|(var, arg)| code.set(*var, *arg));
            labels[edge.to]
        };
        match &block.end {
            End::Jump(edge) => {
                let label = set(&mut code, edge);
                code.push(Inst::Jump(label));
            }
            End::Branch(condition, edges) => {
                // A constant for one edge is not to be loaded on the way to the other.
                let is_apart =
                    |edge: &Edge| edge.args.iter().any(|arg| !matches!(arg, Operand::Temp(_)));
                let ways = edges
                    .each_ref()
                    .map(|it| if is_apart(it) { code.label() } else { set(&mut code, it) });
                code.push(Inst::Branch(*condition, ways[0], ways[1]));
                for (edge, way) in edges.iter().zip(ways).filter(|(edge, _)| is_apart(edge)) {
                    code.place(way);
                    let label = set(&mut code, edge);
                    code.push(Inst::Jump(label));
                }
            }
            End::Return(value) => _ = code.push(Inst::Return(*value)),
            End::Stop(exit) => _ = code.push(Inst::Jump(*exit)),
            End::Unreachable => _ = code.push(Inst::Return(STOPPED.into())),
        }
    }
    with_exits(code.finish())
}

/// Neither back end can branch on the processor's overflow flag, so a comparison is quicker.
fn push(code: &mut Builder, inst: Inst) -> Operand {
    let (result, has_overflowed, exit) = match inst {
        Inst::Checked(Binary::NaturalAdd, a, b, exit) => {
            let sum = code.op(Binary::Add, a, b);
            (sum, code.op(Binary::Less, sum, 0), exit)
        }
        Inst::Checked(op @ (Binary::Add | Binary::Sub), a, Operand::Const(b), exit) => {
            let result =
                code.op(Binary::Add, a, if op == Binary::Add { b } else { b.wrapping_neg() });
            let rises = (op == Binary::Add) == (b as i64 >= 0);
            let (low, high) = if rises { (result, a) } else { (a, result) };
            (result, code.op(Binary::Less, low, high), exit)
        }
        Inst::Call(Callee::Helper(helper), args) if code.is_cold && cfg!(feature = "native") => {
            return code.push(Inst::Call(Callee::Stub(Stub::Thunk(helper, args.len())), args));
        }
        _ => return code.push(inst),
    };
    code.push(Inst::JumpIf(has_overflowed, exit));
    result
}

fn with_exits(function: Function) -> Function {
    let mut is_used = [false; EXITS.len()];
    for inst in &function.insts {
        if let Inst::Jump(label) | Inst::JumpIf(_, label) | Inst::Checked(.., label) = inst
            && label.is_exit()
        {
            is_used[label.0 as usize] = true;
        }
    }
    let mut code = Builder::resume(function);
    code.is_cold = true;
    for (stop, _) in EXITS.into_iter().zip(is_used).filter(|(_, is_used)| *is_used) {
        code.place(Label::exit(stop));
        if let Some(stop) = stop {
            code.store(Address::fixed(STATUS), stop as u64);
        }
        code.push(Inst::Return(STOPPED.into()));
    }
    code.finish()
}
