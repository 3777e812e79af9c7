//! The instructions of one function.

use wasm_encoder::{BlockType, Function as Body, InstructionSink, MemArg, MemArgTarget, ValType};

use super::Callees;
use super::locals::{Kind, Locals};
use super::nesting::{Nesting, Scope};
use crate::compile::flat::{Address, Binary, Callee, Function, Inst, Label, Operand, Unary};
use crate::compile::word::{ALARM, CHUNK, RUNTIME};

/// The local that holds the address of the flat memory.
const MEMORY: u32 = 0;

pub fn emit(function: &Function, callees: &Callees) -> Result<Body, String> {
    let nesting = Nesting::of(function)?;
    let locals = Locals::of(function, &nesting);
    let body = Body::new_with_locals_types(locals.types.iter().copied());
    let mut emitter = Emitter { body, nesting: &nesting, locals, callees, open: Vec::new(), at: 0 };
    let mut scopes = nesting.scopes.iter().peekable();
    for (at, inst) in function.insts.iter().enumerate() {
        while let Some(scope) = scopes.next_if(|scope| scope.insts.start == at) {
            match scope.is_loop {
                true => _ = emitter.code().loop_(BlockType::Empty),
                false => _ = emitter.code().block(BlockType::Empty),
            }
            emitter.open.push(scope);
        }
        emitter.at = at;
        emitter.inst(inst);
        if let Some((local, _)) = emitter.locals.results[at] {
            emitter.code().local_set(local);
        }
        if let Inst::Checked(op, a, b, overflow) = *inst {
            emitter.has_overflowed(op, a, b, Operand::Temp(at as u32));
            emitter.jump_if(overflow);
        }
        while emitter.open.pop_if(|scope| scope.insts.end == at + 1).is_some() {
            emitter.code().end();
        }
    }
    emitter.code().unreachable().end();
    Ok(emitter.body)
}

struct Emitter<'a> {
    body: Body,
    nesting: &'a Nesting,
    locals: Locals,
    callees: &'a Callees,
    open: Vec<&'a Scope>,
    at: usize,
}

impl Emitter<'_> {
    fn code(&mut self) -> InstructionSink<'_> {
        self.body.instructions()
    }

    /// Leaves any result on the stack.
    fn inst(&mut self, inst: &Inst) {
        let first_var = self.locals.first_var;
        match *inst {
            Inst::Param(at) => _ = self.code().local_get(1 + at),
            Inst::Unary(op, a) => self.unary(op, a),
            Inst::Binary(op, a, b) | Inst::Checked(op, a, b, _) => self.binary(op, a, b),
            Inst::Select(c, a, b) => _ = self.words([a, b]).push(c, Kind::Truth).code().select(),
            Inst::Get(var) => _ = self.code().local_get(first_var + var.0),
            Inst::Set(var, value) => _ = self.words([value]).code().local_set(first_var + var.0),
            Inst::Load(address) => {
                let place = self.address(address, 3);
                self.code().i64_load(place);
            }
            Inst::CopyChunk(from, to) => {
                for at in (0..8 * CHUNK as i32).step_by(8) {
                    let written = self.address(Address { offset: to.offset + at, ..to }, 3);
                    let read = self.address(Address { offset: from.offset + at, ..from }, 3);
                    self.code().i64_load(read).i64_store(written);
                }
            }
            Inst::Store(address, value) => {
                let place = self.address(address, 3);
                self.words([value]).code().i64_store(place);
            }
            Inst::Allocate(..) | Inst::Assume(_) => unreachable!("the passes leave none"),
            Inst::Call(callee, ref args) => self.call(callee, args),
            Inst::IsAlarmed => {
                let place = self.address(Address::fixed(ALARM), 2);
                self.code().i32_load(place).i32_load8_u(MemArg { offset: 0, align: 0, ..place });
            }
            // Nothing can see the browser's stack, so the limit on calls has to do.
            Inst::IsStackLow => _ = self.code().i32_const(0),
            Inst::Label { .. } => {}
            Inst::Jump(label) => self.jump(label),
            Inst::JumpIf(c, label) => self.push(c, Kind::Truth).jump_if(label),
            Inst::Branch(c, yes, no) if self.is_next(yes) => {
                self.push(c, Kind::Truth).code().i32_eqz();
                self.jump_if(no);
            }
            Inst::Branch(c, yes, no) => {
                self.push(c, Kind::Truth).jump_if(yes);
                self.jump(no);
            }
            Inst::Return(value) => _ = self.words([value]).code().return_(),
        }
    }

    fn is_next(&self, label: Label) -> bool {
        self.nesting.place_of(label) == self.at + 1
    }

    fn depth_of(&self, label: Label) -> u32 {
        let place = self.nesting.place_of(label);
        let leads_there = |scope: &&Scope| match scope.is_loop {
            true => scope.insts.start == place,
            false => scope.insts.end == place,
        };
        self.open.iter().rev().position(leads_there).expect("each jump has a scope") as u32
    }

    fn jump(&mut self, label: Label) {
        let depth = self.depth_of(label);
        if !self.is_next(label) {
            self.code().br(depth);
        }
    }

    fn jump_if(&mut self, label: Label) {
        let depth = self.depth_of(label);
        self.code().br_if(depth);
    }

    fn push(&mut self, operand: Operand, wanted: Kind) -> &mut Self {
        let kind = self.locals.kind_of(operand);
        match operand {
            Operand::Const(word) => _ = self.code().i64_const(word as i64),
            Operand::Pointer(bytes) => {
                self.code().local_get(MEMORY).i64_extend_i32_u().i64_const(bytes as i64).i64_add();
            }
            Operand::Setting(address) => self.inst(&Inst::Load(Address::fixed(address))),
            Operand::Temp(at) => {
                let (local, _) =
                    self.locals.results[at as usize].expect("an operand names a result");
                self.code().local_get(local);
            }
        }
        if kind != wanted {
            match kind {
                Kind::Truth => _ = self.code().i64_extend_i32_u(),
                Kind::Float => _ = self.code().i64_reinterpret_f64(),
                Kind::Word => {}
            }
            match wanted {
                Kind::Truth => _ = self.code().i64_const(0).i64_ne(),
                Kind::Float => _ = self.code().f64_reinterpret_i64(),
                Kind::Word => {}
            }
        }
        self
    }

    fn words<const N: usize>(&mut self, operands: [Operand; N]) -> &mut Self {
        operands.into_iter().fold(self, |emitter, operand| emitter.push(operand, Kind::Word))
    }

    /// Pushes the part of an address that the instruction cannot hold, which has no sign.
    fn address(&mut self, Address { base, index, mut offset, .. }: Address, align: u32) -> MemArg {
        match base {
            Operand::Pointer(bytes) => {
                self.code().local_get(MEMORY);
                offset = offset.wrapping_add(bytes as i32);
            }
            _ => _ = self.words([base]).code().i32_wrap_i64(),
        }
        if index != Operand::Const(0) {
            self.words([index]).code().i32_wrap_i64().i32_add();
        }
        if offset < 0 {
            self.code().i32_const(offset).i32_add();
        }
        MemArg {
            offset: offset.max(0) as u64,
            align,
            target: MemArgTarget::Memory(0),
            ordering: None,
        }
    }

    fn call(&mut self, callee: Callee, args: &[Operand]) {
        // A function that is not present is called only from code that is never reached.
        let Some(index) = self.callees.get_index_of(&callee) else {
            self.code().unreachable();
            return;
        };
        match callee {
            Callee::Function(_) | Callee::Stub(_) => _ = self.code().local_get(MEMORY),
            Callee::Helper(_) => {
                let place = self.address(Address::fixed(RUNTIME), 2);
                self.code().i32_load(place);
            }
        }
        args.iter().for_each(|arg| _ = self.words([*arg]));
        self.code().call(index as u32);
    }

    fn unary(&mut self, op: Unary, a: Operand) {
        let kind = match op {
            Unary::Not => Kind::Truth,
            Unary::ToFloat => Kind::Word,
            _ => Kind::Float,
        };
        let mut code = self.push(a, kind).code();
        match op {
            Unary::Not => code.i32_eqz(),
            Unary::Abs => code.f64_abs(),
            Unary::Floor => code.f64_floor(),
            Unary::Ceil => code.f64_ceil(),
            Unary::Sqrt => code.f64_sqrt(),
            Unary::ToFloat => code.f64_convert_i64_s(),
            Unary::ToInt => code.i64_trunc_sat_f64_s(),
        };
    }

    fn binary(&mut self, op: Binary, a: Operand, b: Operand) {
        use Binary::*;
        let kind = match op {
            FloatAdd | FloatSub | FloatMul | FloatDiv | FloatEq | FloatLess | FloatLessEq => {
                Kind::Float
            }
            And | Or | Xor => self.locals.kind_of(Operand::Temp(self.at as u32)),
            _ => Kind::Word,
        };
        if matches!(op, Min | Max) {
            self.words([a, b]);
        }
        let mut code = self.push(a, kind).push(b, kind).code();
        match op {
            Add | NaturalAdd => code.i64_add(),
            Sub => code.i64_sub(),
            Mul => code.i64_mul(),
            Rem => code.i64_rem_s(),
            UnsignedDiv => code.i64_div_u(),
            UnsignedRem => code.i64_rem_u(),
            And if kind == Kind::Truth => code.i32_and(),
            Or if kind == Kind::Truth => code.i32_or(),
            Xor if kind == Kind::Truth => code.i32_xor(),
            And => code.i64_and(),
            Or => code.i64_or(),
            Xor => code.i64_xor(),
            Shl => code.i64_shl(),
            Shr => code.i64_shr_u(),
            Sar => code.i64_shr_s(),
            Rotl => code.i64_rotl(),
            Min => code.i64_lt_s().select(),
            Max => code.i64_gt_s().select(),
            Eq => code.i64_eq(),
            Ne => code.i64_ne(),
            Less => code.i64_lt_s(),
            LessEq => code.i64_le_s(),
            Below => code.i64_lt_u(),
            BelowEq => code.i64_le_u(),
            FloatAdd => code.f64_add(),
            FloatSub => code.f64_sub(),
            FloatMul => code.f64_mul(),
            FloatDiv => code.f64_div(),
            FloatEq => code.f64_eq(),
            FloatLess => code.f64_lt(),
            FloatLessEq => code.f64_le(),
        };
    }

    /// WebAssembly has no flags, so this is worked out from the wrapped `result`.
    fn has_overflowed(&mut self, op: Binary, a: Operand, b: Operand, result: Operand) {
        const ZERO: Operand = Operand::Const(0);
        match op {
            // A sum falls below its first term just when the second is negative.
            Binary::Add => {
                self.words([result, a]).code().i64_lt_s();
                self.words([b, ZERO]).code().i64_lt_s().i32_ne();
            }
            Binary::Sub => {
                self.words([result, a]).code().i64_gt_s();
                self.words([b, ZERO]).code().i64_lt_s().i32_ne();
            }
            // Factors of 32 bits are safe. Others are divided out again, unless that would trap.
            _ => {
                let truth = BlockType::Result(ValType::I32);
                self.words([a, a]).code().i64_extend32_s().i64_eq();
                self.words([b, b]).code().i64_extend32_s().i64_eq().i32_and();
                self.code().if_(truth).i32_const(0).else_();
                self.words([a]).code().i64_const(1).i64_add().i64_const(1).i64_le_u().if_(truth);
                self.words([result]).code().i64_const(i64::MIN).i64_eq().else_();
                self.words([b, result, a]).code().i64_div_s().i64_ne().end().end();
            }
        }
    }
}
