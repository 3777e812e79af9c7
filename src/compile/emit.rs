//! From the flat form to machine code, through Cranelift.

use cranelift_codegen::ir::condcodes::{CondCode, FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I8X16, I32, I64};
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, Signature, Type, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module};
use foldhash::HashMap;

use super::flat::{Address, Binary, Callee, Function, Inst, Label, Operand, Unary};
use super::native::MachineCode;
use super::runtime::Helper;
use super::word::{ALARM, CHUNK, RESULT, RUNTIME, STACK_END, STUB_ARGUMENTS, count};
use crate::guard;

/// Each function takes the address of the memory before its own parameters.
pub fn emit(functions: &[(Callee, Function)]) -> Result<MachineCode, String> {
    if !cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) || cfg!(target_endian = "big") {
        return Err("it does not know this processor".to_owned());
    }
    let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
    let flags = [
        ("opt_level", "none"),
        ("enable_verifier", verifies),
        ("unwind_info", "false"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ];
    let builder = JITBuilder::with_flags(&flags, cranelift_module::default_libcall_names());
    let mut module = JITModule::new(builder.map_err(|error| error.to_string())?);
    let entry = define_all(&mut module, functions);
    super::pages::machine_code(module, entry)
}

fn define_all(module: &mut JITModule, functions: &[(Callee, Function)]) -> Result<FuncId, String> {
    let mut ids = HashMap::default();
    for (callee, function) in functions {
        let id =
            module.declare_anonymous_function(&signature(module, *callee, function.param_count));
        ids.insert(*callee, id.map_err(|error| error.to_string())?);
    }
    let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
    for (callee, function) in functions {
        guard::poll().map_err(|_| "it was stopped")?;
        context.func.signature = signature(module, *callee, function.param_count);
        let builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        Emitter::new(builder, module, &ids, function).run();
        module.define_function(ids[callee], &mut context).map_err(|error| format!("{error:?}"))?;
        module.clear_context(&mut context);
    }
    module.finalize_definitions().map_err(|_| "the system refused executable memory")?;
    ids.get(&Callee::Function(0)).copied().ok_or_else(|| "there is no code".to_owned())
}

fn signature(module: &JITModule, callee: Callee, param_count: usize) -> Signature {
    let mut signature = module.make_signature();
    signature.params.push(AbiParam::new(I64));
    if let Callee::Stub(_) = callee {
        return Signature { call_conv: CallConv::PreserveAll, ..signature };
    }
    signature.params.resize(1 + param_count, AbiParam::new(I64));
    signature.returns.push(AbiParam::new(I64));
    signature
}

fn stub_argument(at: usize) -> Address {
    Address::fixed(STUB_ARGUMENTS + count(at))
}

/// A result keeps the type that Cranelift gives it, and is converted where it is used otherwise.
struct Emitter<'a> {
    b: FunctionBuilder<'a>,
    module: &'a mut JITModule,
    ids: &'a HashMap<Callee, FuncId>,
    function: &'a Function,
    params: Vec<Value>,
    results: Vec<Option<Value>>,
    vars: HashMap<u32, Variable>,
    blocks: Vec<Option<Block>>,
    is_cold: bool,
}

impl<'a> Emitter<'a> {
    fn new(
        mut b: FunctionBuilder<'a>,
        module: &'a mut JITModule,
        ids: &'a HashMap<Callee, FuncId>,
        function: &'a Function,
    ) -> Self {
        let entry = b.create_block();
        b.append_block_params_for_function_params(entry);
        b.switch_to_block(entry);
        b.seal_block(entry);
        Self {
            params: b.block_params(entry).to_vec(),
            results: Vec::with_capacity(function.insts.len()),
            vars: HashMap::default(),
            blocks: vec![None; function.labels.len()],
            is_cold: false,
            b,
            module,
            ids,
            function,
        }
    }

    fn run(mut self) {
        for inst in &self.function.insts {
            let result = self.inst(inst);
            self.results.push(result);
        }
        self.b.seal_all_blocks();
        self.b.finalize(self.module.target_config());
    }

    fn inst(&mut self, inst: &Inst) -> Option<Value> {
        match *inst {
            Inst::Param(at) if self.is_stub() => {
                return Some(self.load(stub_argument(at as usize)));
            }
            Inst::Param(at) => return Some(self.params[1 + at as usize]),
            Inst::Unary(op, a) => return Some(self.unary(op, a)),
            Inst::Binary(op, a, b) => return Some(self.binary(op, a, b)),
            Inst::Checked(op, a, b, overflow) => {
                let (a, b) = (self.int(a), self.int(b));
                let (result, has_overflowed) = match op {
                    Binary::Add => self.b.ins().sadd_overflow(a, b),
                    Binary::Sub => self.b.ins().ssub_overflow(a, b),
                    _ => self.b.ins().smul_overflow(a, b),
                };
                self.jump_if((has_overflowed, true), overflow);
                return Some(result);
            }
            Inst::Select(c, a, b) => {
                let ((c, holds), a, b) = (self.condition(c), self.int(a), self.int(b));
                let (a, b) = if holds { (a, b) } else { (b, a) };
                return Some(self.b.ins().select(c, a, b));
            }
            Inst::Get(var) => {
                let var = self.var(var.0);
                return Some(self.b.use_var(var));
            }
            Inst::Set(var, value) => {
                let (var, value) = (self.var(var.0), self.int(value));
                self.b.def_var(var, value);
            }
            Inst::Load(address) => return Some(self.load(address)),
            Inst::CopyChunk(from, to) => {
                let ((_, from, read), (_, to, written)) = (self.address(from), self.address(to));
                let flags = MemFlagsData::new().with_notrap();
                for at in (0..8 * CHUNK as i32).step_by(16) {
                    let words = self.b.ins().load(I8X16, flags, from, read + at);
                    self.b.ins().store(flags, words, to, written + at);
                }
            }
            Inst::Store(address, value) => {
                let (value, (flags, base, offset)) = (self.int(value), self.address(address));
                self.b.ins().store(flags, value, base, offset);
            }
            Inst::Allocate(..) | Inst::Assume(_) => unreachable!("the passes leave none"),
            Inst::Call(callee, ref args) => return self.call(callee, args),
            Inst::IsAlarmed => {
                let alarm = self.load(Address::fixed(ALARM));
                return Some(self.b.ins().atomic_load(I8, MemFlagsData::trusted(), alarm));
            }
            Inst::IsStackLow => {
                let end = self.load(Address::fixed(STACK_END));
                let pointer = self.b.ins().get_stack_pointer(I64);
                return Some(self.b.ins().icmp(IntCC::UnsignedLessThan, pointer, end));
            }
            Inst::Label { label, is_loop, is_cold } => {
                let block = self.block(label);
                self.is_cold = is_cold;
                self.enter(block, !is_loop);
            }
            Inst::Jump(label) => {
                let block = self.block(label);
                self.b.ins().jump(block, []);
            }
            Inst::JumpIf(c, label) => {
                let c = self.condition(c);
                self.jump_if(c, label);
            }
            Inst::Branch(c, yes, no) => {
                let (c, yes, no) = (self.condition(c), self.block(yes), self.block(no));
                self.branch(c, yes, no);
            }
            Inst::Return(value) if self.is_stub() => {
                self.inst(&Inst::Store(Address::fixed(RESULT), value));
                self.b.ins().return_(&[]);
            }
            Inst::Return(value) => {
                let value = self.int(value);
                self.b.ins().return_(&[value]);
            }
        }
        None
    }

    fn is_stub(&self) -> bool {
        self.b.func.signature.call_conv == CallConv::PreserveAll
    }

    fn enter(&mut self, block: Block, has_all_predecessors: bool) {
        self.b.switch_to_block(block);
        if has_all_predecessors {
            self.b.seal_block(block);
        }
        if self.is_cold {
            self.b.set_cold_block(block);
        }
    }

    /// A value to test, and the truth that it has when `operand` holds.
    fn condition(&mut self, operand: Operand) -> (Value, bool) {
        match self.source(operand) {
            Some(&Inst::Unary(Unary::Not, a)) => (self.value(a), false),
            _ => (self.value(operand), true),
        }
    }

    fn branch(&mut self, (value, truth): (Value, bool), yes: Block, no: Block) {
        let (yes, no) = if truth { (yes, no) } else { (no, yes) };
        self.b.ins().brif(value, yes, [], no, []);
    }

    fn jump_if(&mut self, condition: (Value, bool), label: Label) {
        let (target, next) = (self.block(label), self.b.create_block());
        self.branch(condition, target, next);
        self.enter(next, true);
    }

    fn block(&mut self, label: Label) -> Block {
        let label = self.function.labels[label.0 as usize];
        *self.blocks[label.0 as usize].get_or_insert_with(|| self.b.create_block())
    }

    fn var(&mut self, var: u32) -> Variable {
        *self.vars.entry(var).or_insert_with(|| self.b.declare_var(I64))
    }

    fn value(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Const(word) => self.b.ins().iconst(I64, word as i64),
            Operand::Pointer(0) => self.params[0],
            Operand::Pointer(offset) => {
                let offset = self.value(offset.into());
                self.b.ins().iadd(self.params[0], offset)
            }
            Operand::Setting(address) => {
                let flags = MemFlagsData::trusted().with_readonly().with_can_move();
                self.b.ins().load(I64, flags, self.params[0], address as i32)
            }
            Operand::Temp(at) => self.results[at as usize].expect("an operand names a result"),
        }
    }

    fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Temp(at) if let Some(value) = self.results[at as usize] => {
                self.b.func.dfg.value_type(value)
            }
            _ => I64,
        }
    }

    fn int(&mut self, operand: Operand) -> Value {
        let value = self.value(operand);
        match self.type_of(operand) {
            I8 => self.b.ins().uextend(I64, value),
            F64 => self.b.ins().bitcast(I64, MemFlagsData::new(), value),
            _ => value,
        }
    }

    fn float(&mut self, operand: Operand) -> Value {
        if let Operand::Const(bits) = operand {
            return self.b.ins().f64const(f64::from_bits(bits));
        }
        let value = self.value(operand);
        match self.type_of(operand) {
            F64 => value,
            _ => self.b.ins().bitcast(F64, MemFlagsData::new(), value),
        }
    }

    fn address(&mut self, address: Address) -> (MemFlagsData, Value, i32) {
        let (mut base, offset) = match address.base {
            Operand::Pointer(bytes)
                if let Ok(offset) =
                    i32::try_from((bytes as i64).wrapping_add(address.offset.into())) =>
            {
                (self.params[0], offset)
            }
            base => (self.int(base), address.offset),
        };
        if address.index != Operand::Const(0) {
            let index = self.int(address.index);
            base = self.b.ins().iadd(base, index);
        }
        (MemFlagsData::trusted(), base, offset)
    }

    fn load(&mut self, address: Address) -> Value {
        let (flags, base, offset) = self.address(address);
        self.b.ins().load(I64, flags, base, offset)
    }

    fn call(&mut self, callee: Callee, args: &[Operand]) -> Option<Value> {
        let mut values = vec![self.params[0]];
        for (at, arg) in args.iter().enumerate() {
            match callee {
                Callee::Stub(_) => _ = self.inst(&Inst::Store(stub_argument(at), *arg)),
                Callee::Function(_) | Callee::Helper(_) => values.push(self.int(*arg)),
            }
        }
        let call = if let Callee::Helper(helper) = callee {
            values[0] = self.load(Address::fixed(RUNTIME));
            let signature = self.b.import_signature(signature(self.module, callee, args.len()));
            let address = self.value(Operand::Const(Helper::address(helper)));
            self.b.ins().call_indirect(signature, address, &values)
        } else {
            let callee = self.module.declare_func_in_func(*self.ids.get(&callee)?, self.b.func);
            self.b.ins().call(callee, &values)
        };
        let result = self.b.inst_results(call).first().copied();
        result.or_else(|| Some(self.load(Address::fixed(RESULT))))
    }

    fn source(&self, operand: Operand) -> Option<&'a Inst> {
        let Operand::Temp(at) = operand else { return None };
        self.function.insts.get(at as usize)
    }

    fn compare(&mut self, order: IntCC, a: Operand, b: Operand) -> Value {
        const HALF: u64 = u32::MAX as u64;
        match (self.source(a), b) {
            (
                Some(&Inst::Binary(Binary::And, whole, Operand::Const(HALF))),
                Operand::Const(n @ ..HALF),
            ) if order == IntCC::UnsignedLessThan => {
                let whole = self.int(whole);
                let (half, n) =
                    (self.b.ins().ireduce(I32, whole), self.b.ins().iconst(I32, n as i64));
                self.b.ins().icmp(order, half, n)
            }
            // Only the second can be read straight from memory.
            (Some(Inst::Load(_)), Operand::Temp(later)) if matches!(a, Operand::Temp(at) if at > later) =>
            {
                let (a, b) = (self.int(a), self.int(b));
                self.b.ins().icmp(order.swap_args(), b, a)
            }
            _ => {
                let (a, b) = (self.int(a), self.int(b));
                self.b.ins().icmp(order, a, b)
            }
        }
    }

    /// Divides a number below 2^63 by multiplying it.
    fn quotient(&mut self, a: Value, divisor: u64) -> Value {
        let bits = divisor.next_power_of_two().ilog2();
        let reciprocal = (1_u128 << (63 + bits)).div_ceil(divisor.into()) as u64;
        let [reciprocal, shift] = [reciprocal, u64::from(bits - 1)].map(|n| self.value(n.into()));
        let high = self.b.ins().umulhi(a, reciprocal);
        self.b.ins().ushr(high, shift)
    }

    fn unary(&mut self, op: Unary, a: Operand) -> Value {
        let a = match op {
            Unary::Not => self.value(a),
            Unary::ToFloat => self.int(a),
            _ => self.float(a),
        };
        match op {
            Unary::Not => {
                let zero_type = self.b.func.dfg.value_type(a);
                let zero = self.b.ins().iconst(zero_type, 0);
                self.b.ins().icmp(IntCC::Equal, a, zero)
            }
            Unary::Abs => self.b.ins().fabs(a),
            Unary::Floor => self.b.ins().floor(a),
            Unary::Ceil => self.b.ins().ceil(a),
            Unary::Sqrt => self.b.ins().sqrt(a),
            Unary::ToFloat => self.b.ins().fcvt_from_sint(F64, a),
            Unary::ToInt => self.b.ins().fcvt_to_sint_sat(I64, a),
        }
    }

    fn binary(&mut self, op: Binary, a: Operand, b: Operand) -> Value {
        use Binary::*;
        if let (UnsignedDiv | UnsignedRem, Operand::Const(divisor @ 2..0x1_0000_0000)) = (op, b) {
            let (a, b) = (self.int(a), self.int(b));
            let quotient = self.quotient(a, divisor);
            let whole = self.b.ins().imul(quotient, b);
            return if op == UnsignedDiv { quotient } else { self.b.ins().isub(a, whole) };
        }
        let (a, b) = match op {
            Eq => return self.compare(IntCC::Equal, a, b),
            Ne => return self.compare(IntCC::NotEqual, a, b),
            Less => return self.compare(IntCC::SignedLessThan, a, b),
            LessEq => return self.compare(IntCC::SignedLessThanOrEqual, a, b),
            Below => return self.compare(IntCC::UnsignedLessThan, a, b),
            BelowEq => return self.compare(IntCC::UnsignedLessThanOrEqual, a, b),
            FloatAdd | FloatSub | FloatMul | FloatDiv | FloatEq | FloatLess | FloatLessEq => {
                (self.float(a), self.float(b))
            }
            And | Or | Xor if [self.type_of(a), self.type_of(b)] == [I8; 2] => {
                (self.value(a), self.value(b))
            }
            _ => (self.int(a), self.int(b)),
        };
        let ins = self.b.ins();
        match op {
            Add | NaturalAdd => ins.iadd(a, b),
            Sub => ins.isub(a, b),
            Mul => ins.imul(a, b),
            Rem => ins.srem(a, b),
            UnsignedDiv => ins.udiv(a, b),
            UnsignedRem => ins.urem(a, b),
            And => ins.band(a, b),
            Or => ins.bor(a, b),
            Xor => ins.bxor(a, b),
            Shl => ins.ishl(a, b),
            Shr => ins.ushr(a, b),
            Sar => ins.sshr(a, b),
            Rotl => ins.rotl(a, b),
            Min => ins.smin(a, b),
            Max => ins.smax(a, b),
            Eq | Ne | Less | LessEq | Below | BelowEq => unreachable!("it has been compared"),
            FloatAdd => ins.fadd(a, b),
            FloatSub => ins.fsub(a, b),
            FloatMul => ins.fmul(a, b),
            FloatDiv => ins.fdiv(a, b),
            FloatEq => ins.fcmp(FloatCC::Equal, a, b),
            FloatLess => ins.fcmp(FloatCC::LessThan, a, b),
            FloatLessEq => ins.fcmp(FloatCC::LessThanOrEqual, a, b),
        }
    }
}
