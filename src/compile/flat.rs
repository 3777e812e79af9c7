//! The form that a back end emits: functions of 64-bit words over one flat memory.
//!
//! An instruction's result is named by its position. Jumps go forwards, or back to the head of an
//! enclosing loop, so the code maps on to structured blocks as well as on to a graph.

use super::runtime::{Helper, Stop};
use super::stubs::Stub;
use super::word::{self, FALSE, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Const(u64),
    /// The address that is so far into the memory. Each thread has its own.
    Pointer(u64),
    Temp(u32),
    /// A constant that is kept at this address. Only finished code has one.
    Setting(u64),
}

/// A register that can be set again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// The first labels end the trial, each with its reason, or with none to pass on a callee's.
pub const EXITS: [Option<Stop>; 5] =
    [None, Some(Stop::Failed), Some(Stop::Rejected), Some(Stop::Surprised), Some(Stop::Full)];

impl Label {
    pub fn exit(stop: Option<Stop>) -> Self {
        Self(EXITS.iter().position(|exit| *exit == stop).unwrap_or(1) as u32)
    }

    pub fn is_exit(self) -> bool {
        (self.0 as usize) < EXITS.len()
    }
}

/// Comparisons give 0 or 1. Floats are their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// `Add`, of two numbers that are not negative. It is only for [`Inst::Checked`].
    NaturalAdd,
    /// Signed, by a divisor that is neither 0 nor -1.
    Rem,
    /// These two are of a number below 2^63.
    UnsignedDiv,
    UnsignedRem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Sar,
    Rotl,
    Min,
    Max,
    Eq,
    Ne,
    Less,
    LessEq,
    /// Less, without signs.
    Below,
    BelowEq,
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
    FloatEq,
    FloatLess,
    FloatLessEq,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Not,
    Abs,
    Floor,
    Ceil,
    Sqrt,
    ToFloat,
    /// Of a float below 2^53 in size, towards zero.
    ToInt,
}

/// A set of the parts of the memory. They never overlap, so a store to one keeps what is known of
/// the others.
pub type Regions = u16;

pub mod region {
    use super::{Regions, Word, word};

    /// What never changes is in none of the parts.
    pub const CONSTANT: Regions = 0;
    pub const FIXED: Regions = 1;
    pub const STREAM: Regions = 1 << 1;
    pub const GLOBALS: Regions = 1 << 2;
    pub const ARRAY_CAPACITIES: Regions = 1 << 3;
    pub const DICT_CAPACITIES: Regions = 1 << 8;
    pub const CAPACITIES: Regions = ARRAY_CAPACITIES | DICT_CAPACITIES;
    pub const LENGTHS: Regions = 1 << 4;
    /// The items of arrays.
    pub const ITEMS: Regions = 1 << 5;
    /// The values of dictionaries, and the captures of closures.
    pub const VALUES: Regions = 1 << 6;
    /// Shapes, and the word in an object that names its shape or its code.
    pub const SHAPES: Regions = 1 << 7;
    pub const OBJECTS: Regions = CAPACITIES | LENGTHS | ITEMS | VALUES | SHAPES;
    pub const MEMOS: Regions = 1 << 9;
    pub const ALL: Regions = Regions::MAX;

    pub fn capacity(tag: Word) -> Regions {
        if tag == word::ARRAY { ARRAY_CAPACITIES } else { DICT_CAPACITIES }
    }

    /// Where the part at `offset` of an object with this tag is.
    pub fn of_part(tag: Word, offset: i32) -> Regions {
        match offset {
            word::SHAPE => SHAPES,
            word::CAPACITY => capacity(tag),
            word::LENGTH => LENGTHS,
            _ if tag == word::ARRAY => ITEMS,
            _ => VALUES,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    /// In an object, this is the object: so two offsets that differ are never one place.
    pub base: Operand,
    pub index: Operand,
    pub offset: i32,
    pub regions: Regions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Function(u32),
    Stub(Stub),
    Helper(Helper),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Inst {
    Param(u32),
    Unary(Unary, Operand),
    Binary(Binary, Operand, Operand),
    /// `Add`, `Sub` or `Mul`, which jumps if it overflows.
    Checked(Binary, Operand, Operand, Label),
    Select(Operand, Operand, Operand),
    Get(Var),
    Set(Var, Operand),
    Load(Address),
    Store(Address, Operand),
    /// Copies a [chunk](word::CHUNK) of words from one place to another.
    CopyChunk(Address, Address),
    /// Tells the passes that a condition holds. No back end sees it.
    Assume(Operand),
    /// Takes so many bytes from the arena, and gives their address plus a constant. It is spelt out
    /// before a back end sees it.
    Allocate(Operand, u64),
    Call(Callee, Vec<Operand>),
    IsAlarmed,
    IsStackLow,
    Label {
        label: Label,
        is_loop: bool,
        is_cold: bool,
    },
    Jump(Label),
    JumpIf(Operand, Label),
    Branch(Operand, Label, Label),
    Return(Operand),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Function {
    pub param_count: usize,
    pub var_count: u32,
    /// For each label, the one that is placed in its stead: mostly itself.
    pub labels: Vec<Label>,
    pub insts: Vec<Inst>,
}

impl Inst {
    pub fn each_operand(&mut self, visit: &mut impl FnMut(&mut Operand)) {
        match self {
            Self::Unary(_, a) | Self::Set(_, a) | Self::Return(a) | Self::Assume(a) => visit(a),
            Self::JumpIf(a, _) | Self::Branch(a, ..) | Self::Allocate(a, _) => visit(a),
            Self::Binary(_, a, b) | Self::Checked(_, a, b, _) => [a, b].into_iter().for_each(visit),
            Self::Select(c, a, b) => [c, a, b].into_iter().for_each(visit),
            Self::CopyChunk(a, b) => {
                [&mut a.base, &mut a.index, &mut b.base, &mut b.index].into_iter().for_each(visit)
            }
            Self::Load(address) => {
                [&mut address.base, &mut address.index].into_iter().for_each(visit);
            }
            Self::Store(Address { base, index, .. }, a) => {
                [base, index, a].into_iter().for_each(visit)
            }
            Self::Call(_, args) => args.iter_mut().for_each(visit),
            Self::Param(_) | Self::Get(_) | Self::IsAlarmed | Self::IsStackLow => {}
            Self::Label { .. } | Self::Jump(_) => {}
        }
    }
}

impl Address {
    pub fn new(base: Operand, offset: i32, regions: Regions) -> Self {
        Self { base, index: Operand::Const(0), offset, regions }
    }

    pub fn fixed(address: u64) -> Self {
        Self::new(Operand::Pointer(address), 0, region::FIXED)
    }
}

impl Callee {
    /// What a call may write.
    pub fn changes(self) -> Regions {
        match self {
            Self::Function(_) => region::ALL,
            Self::Stub(stub) => stub.changes(),
            Self::Helper(helper) => helper.changes(),
        }
    }
}

impl Operand {
    /// For a word among the constants.
    pub fn word(word: Word) -> Self {
        if word::is_pointer(word) { Self::Pointer(word) } else { Self::Const(word) }
    }
}

impl From<u64> for Operand {
    fn from(word: u64) -> Self {
        Self::Const(word)
    }
}

/// What a call, or a loop over a collection, is taken to cost.
pub const UNKNOWN_STEPS: u64 = 1 << 10;

/// Builds a function, and folds constants on the way.
pub struct Builder {
    function: Function,
    /// Whether the labels placed now are on a path that is seldom taken.
    pub is_cold: bool,
    /// A rough bound on the steps that may run without a poll.
    pub unpolled: u64,
    /// How many steps there have been that may take from the arena.
    pub allocations: usize,
}

impl Builder {
    /// The first `var_count` registers are the caller's to name.
    pub fn new(param_count: usize, var_count: usize) -> Self {
        let labels = (0..EXITS.len() as u32).map(Label).collect();
        Self::resume(Function {
            param_count,
            var_count: var_count as u32,
            labels,
            insts: Vec::new(),
        })
    }

    pub fn resume(function: Function) -> Self {
        Self { function, is_cold: false, unpolled: 0, allocations: 0 }
    }

    pub fn finish(self) -> Function {
        self.function
    }

    pub fn push(&mut self, inst: Inst) -> Operand {
        self.function.insts.push(inst);
        Operand::Temp(self.function.insts.len() as u32 - 1)
    }

    pub fn var(&mut self) -> Var {
        self.function.var_count += 1;
        Var(self.function.var_count - 1)
    }

    pub fn var_from(&mut self, value: impl Into<Operand>) -> Var {
        let var = self.var();
        self.set(var, value);
        var
    }

    pub fn get(&mut self, var: Var) -> Operand {
        self.push(Inst::Get(var))
    }

    pub fn set(&mut self, var: Var, value: impl Into<Operand>) {
        self.push(Inst::Set(var, value.into()));
    }

    pub fn load(&mut self, address: Address) -> Operand {
        self.push(Inst::Load(address))
    }

    pub fn store(&mut self, address: Address, value: impl Into<Operand>) {
        self.push(Inst::Store(address, value.into()));
    }

    pub fn call(&mut self, callee: Callee, args: Vec<Operand>) -> Operand {
        // What takes about as long as it allocates is soon stopped by the end of the arena.
        let is_quick = matches!(callee, Callee::Stub(_) | Callee::Helper(Helper::Insert));
        self.unpolled += if is_quick || self.is_cold { 1 } else { UNKNOWN_STEPS };
        self.allocations += 1;
        self.push(Inst::Call(callee, args))
    }

    pub fn label(&mut self) -> Label {
        let label = Label(self.function.labels.len() as u32);
        self.function.labels.push(label);
        label
    }

    pub fn alias(&mut self, label: Label, target: Label) {
        self.function.labels[label.0 as usize] = target;
    }

    pub fn place(&mut self, label: Label) {
        self.push(Inst::Label { label, is_loop: false, is_cold: self.is_cold });
    }

    /// Goes on at `label`, which only the last instruction jumps to.
    pub fn place_only_jump(&mut self, label: Label) {
        if self.function.insts.last() == Some(&Inst::Jump(label)) {
            self.function.insts.pop();
        } else {
            self.place(label);
        }
    }

    pub fn start_loop(&mut self) -> Label {
        let label = self.label();
        self.push(Inst::Jump(label));
        self.push(Inst::Label { label, is_loop: true, is_cold: self.is_cold });
        label
    }

    pub fn unary(&mut self, op: Unary, a: Operand) -> Operand {
        match (op, a) {
            (Unary::Not, Operand::Const(truth)) => Operand::Const(u64::from(truth == 0)),
            (Unary::ToFloat, Operand::Const(n)) => Operand::Const((n as i64 as f64).to_bits()),
            _ => self.push(Inst::Unary(op, a)),
        }
    }

    pub fn not(&mut self, truth: Operand) -> Operand {
        self.unary(Unary::Not, truth)
    }

    pub fn op(&mut self, op: Binary, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        use {Binary::*, Operand::Const};
        match (op, a.into(), b.into()) {
            (_, Const(a), Const(b)) if let Some(result) = fold(op, a, b) => Const(result),
            (Add | Sub | Or | Xor, same, Const(0)) | (Add | Or | Xor, Const(0), same) => same,
            (Ne, word, Const(FALSE)) if let Some(truth) = self.truth_behind(word) => truth,
            (And, Operand::Pointer(word), Const(mask)) if mask == !word::TAG => {
                Operand::Pointer(word & mask)
            }
            (And, _, Const(0)) | (And, Const(0), _) => Const(0),
            (_, a, b) => self.push(Inst::Binary(op, a, b)),
        }
    }

    /// The truth that `word` was made from, if it is a boolean that was made so.
    fn truth_behind(&self, word: Operand) -> Option<Operand> {
        let source = |operand| match operand {
            Operand::Temp(at) => self.function.insts.get(at as usize),
            _ => None,
        };
        let Inst::Binary(Binary::Add, number, Operand::Const(FALSE)) = source(word)? else {
            return None;
        };
        let Inst::Binary(Binary::Shl, truth, Operand::Const(3)) = source(*number)? else {
            return None;
        };
        Some(*truth)
    }

    /// `And` of two truths.
    pub fn both(&mut self, a: Operand, b: Operand) -> Operand {
        match (a, b) {
            (Operand::Const(1), other) | (other, Operand::Const(1)) => other,
            _ => self.op(Binary::And, a, b),
        }
    }

    pub fn select(&mut self, c: Operand, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        match c {
            Operand::Const(0) => b.into(),
            Operand::Const(_) => a.into(),
            _ => self.push(Inst::Select(c, a.into(), b.into())),
        }
    }
}

pub fn fold(op: Binary, a: u64, b: u64) -> Option<u64> {
    Some(match op {
        Binary::Add => a.wrapping_add(b),
        Binary::Sub => a.wrapping_sub(b),
        Binary::Mul => a.wrapping_mul(b),
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::Shl => a << (b & 63),
        Binary::Shr => a >> (b & 63),
        Binary::Sar => (a as i64 >> (b & 63)) as u64,
        Binary::Rotl => a.rotate_left(b as u32),
        Binary::Min => (a as i64).min(b as i64) as u64,
        Binary::Max => (a as i64).max(b as i64) as u64,
        Binary::Eq => u64::from(a == b),
        Binary::Ne => u64::from(a != b),
        Binary::Less => u64::from((a as i64) < b as i64),
        Binary::LessEq => u64::from(a as i64 <= b as i64),
        Binary::Below => u64::from(a < b),
        Binary::BelowEq => u64::from(a <= b),
        Binary::UnsignedDiv => a.checked_div(b)?,
        Binary::UnsignedRem => a.checked_rem(b)?,
        _ => return None,
    })
}
