//! From the flat form to machine code, through Cranelift.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{
    AbiParam, AliasRegionData, Block, InstBuilder, MemFlagsData, Signature, Type, Value,
};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module};
use foldhash::HashMap;

use super::flat::{Address, Binary, Callee, Function, Inst, Label, Operand, Region, Unary};
use super::native::MachineCode;
use super::runtime::Helper;
use super::word::{ALARM, RUNTIME, STACK_END};
use crate::guard;

/// Compiles the functions that are present. The first is the trial. Each takes the address of the
/// memory before its own parameters.
pub fn emit(functions: &[Option<Function>]) -> Result<MachineCode, String> {
    if !cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) || cfg!(target_endian = "big") {
        return Err("it does not know this processor".to_owned());
    }
    let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
    let flags = [
        ("opt_level", "speed"),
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

fn define_all(module: &mut JITModule, functions: &[Option<Function>]) -> Result<FuncId, String> {
    let mut ids = Vec::new();
    for function in functions {
        let declare = |function: &Function| {
            let signature = signature(module, 1 + function.param_count);
            module.declare_anonymous_function(&signature).map_err(|error| error.to_string())
        };
        ids.push(function.as_ref().map(declare).transpose()?);
    }
    let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
    for (function, id) in functions.iter().flatten().zip(ids.iter().flatten()) {
        guard::poll().map_err(|_| "it was stopped")?;
        context.func.signature = signature(module, 1 + function.param_count);
        let builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        Emitter::new(builder, module, &ids, function).run();
        module.define_function(*id, &mut context).map_err(|error| format!("{error:?}"))?;
        module.clear_context(&mut context);
    }
    module.finalize_definitions().map_err(|_| "the system refused executable memory")?;
    ids.first().copied().flatten().ok_or_else(|| "there is no code".to_owned())
}

fn signature(module: &JITModule, param_count: usize) -> Signature {
    let mut signature = module.make_signature();
    signature.params = vec![AbiParam::new(I64); param_count];
    signature.returns.push(AbiParam::new(I64));
    signature
}

/// A result keeps the type that Cranelift gives it, and is converted where it is used otherwise.
struct Emitter<'a> {
    b: FunctionBuilder<'a>,
    module: &'a mut JITModule,
    ids: &'a [Option<FuncId>],
    function: &'a Function,
    params: Vec<Value>,
    results: Vec<Option<Value>>,
    vars: HashMap<u32, Variable>,
    blocks: Vec<Option<Block>>,
    regions: [MemFlagsData; 4],
    is_cold: bool,
}

impl<'a> Emitter<'a> {
    fn new(
        mut b: FunctionBuilder<'a>,
        module: &'a mut JITModule,
        ids: &'a [Option<FuncId>],
        function: &'a Function,
    ) -> Self {
        let entry = b.create_block();
        b.append_block_params_for_function_params(entry);
        b.switch_to_block(entry);
        b.seal_block(entry);
        let regions = [0, 1, 2, 3].map(|user_id| {
            let region = AliasRegionData { user_id, description: "".into() };
            MemFlagsData::trusted().with_alias_region(Some(b.func.dfg.alias_regions.insert(region)))
        });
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
            regions,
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
                self.jump_if(has_overflowed, overflow);
                return Some(result);
            }
            Inst::Select(c, a, b) => {
                let (c, a, b) = (self.value(c), self.int(a), self.int(b));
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
            Inst::LoadHalf(address) => {
                let (flags, base, offset) = self.address(address);
                return Some(self.b.ins().uload32(flags, base, offset));
            }
            Inst::Store(address, value) => {
                let (value, (flags, base, offset)) = (self.int(value), self.address(address));
                self.b.ins().store(flags, value, base, offset);
            }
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
                let c = self.value(c);
                self.jump_if(c, label);
            }
            Inst::Branch(c, yes, no) => {
                let (c, yes, no) = (self.value(c), self.block(yes), self.block(no));
                self.b.ins().brif(c, yes, [], no, []);
            }
            Inst::Return(value) => {
                let value = self.int(value);
                self.b.ins().return_(&[value]);
            }
        }
        None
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

    fn jump_if(&mut self, condition: Value, label: Label) {
        let (target, next) = (self.block(label), self.b.create_block());
        self.b.ins().brif(condition, target, [], next, []);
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
        let (flags, memory) = (self.regions[address.region as usize], self.params[0]);
        if let Operand::Const(base) = address.base
            && let Ok(offset) = i32::try_from((base as i64).wrapping_add(address.offset.into()))
        {
            return (flags, memory, offset);
        }
        let base = self.int(address.base);
        (flags, self.b.ins().iadd(memory, base), address.offset)
    }

    fn load(&mut self, address: Address) -> Value {
        let (flags, base, offset) = self.address(address);
        self.b.ins().load(I64, flags, base, offset)
    }

    fn call(&mut self, callee: Callee, args: &[Operand]) -> Option<Value> {
        let mut values = vec![self.params[0]];
        values.extend(args.iter().map(|arg| self.int(*arg)));
        let call = match callee {
            Callee::Function(at) => {
                let callee = self.module.declare_func_in_func(self.ids[at as usize]?, self.b.func);
                self.b.ins().call(callee, &values)
            }
            Callee::Helper(helper) => {
                values[0] = self.load(Address::at(RUNTIME, Region::Fixed));
                let signature = self.b.import_signature(signature(self.module, values.len()));
                let address = self.value(Operand::Const(Helper::address(helper)));
                self.b.ins().call_indirect(signature, address, &values)
            }
        };
        Some(self.b.inst_results(call)[0])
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
        let (a, b) = match op {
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
            Add => ins.iadd(a, b),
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
            Eq => ins.icmp(IntCC::Equal, a, b),
            Ne => ins.icmp(IntCC::NotEqual, a, b),
            Less => ins.icmp(IntCC::SignedLessThan, a, b),
            LessEq => ins.icmp(IntCC::SignedLessThanOrEqual, a, b),
            Below => ins.icmp(IntCC::UnsignedLessThan, a, b),
            BelowEq => ins.icmp(IntCC::UnsignedLessThanOrEqual, a, b),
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
