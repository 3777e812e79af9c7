//! A value while it is being lowered: where it is, what is known of it, and checks on it.

use super::ownership::Roots;
use super::{Flow, Lowering, Unreachable};
use crate::compile::flat::{Address, Binary, Callee, Inst, Label, Operand, Unary, region};
use crate::compile::runtime::{Helper, Stop};
use crate::compile::types::*;
use crate::compile::word::{self, Word};
use crate::tree::LocalId;

/// The bits of 2^53, from where floats are whole and skip whole numbers.
const FLOAT_LIMIT: u64 = ((1_u64 << 53) as f64).to_bits();

#[derive(Clone, Copy)]
pub(super) struct Val {
    pub op: Operand,
    pub ty: Ty,
    pub form: Form,
    /// The variables that it is part of, if it is borrowed. An owned value has no other owner, or
    /// is marked shared.
    pub loan: Option<Roots>,
    /// The local that owns it and will not be read again, if it is the whole of one.
    pub movable_from: Option<Roots>,
    /// The borrowed parameter that it is the last use of.
    pub param: Option<u32>,
    /// The local that it was read from, and the version of that.
    pub origin: Option<(LocalId, u32)>,
}

/// Within an expression, a value need not be a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Word,
    /// 0 or 1.
    Truth,
    /// Below 2^53 in size, and perhaps whole.
    Float,
    /// The word of a whole number below 2^52 in size, which is yet to be divided by this.
    Quotient(u32),
}

impl Val {
    pub const NULL: Self = Self::new(Operand::Const(word::NULL), Ty::of(NULL));

    pub const fn new(op: Operand, ty: Ty) -> Self {
        Self { op, ty, form: Form::Word, loan: None, movable_from: None, param: None, origin: None }
    }

    pub fn constant((word, ty): (Word, Ty)) -> Self {
        Self::new(Operand::word(word), ty).lent_by(Roots::NONE)
    }

    pub fn natural(op: Operand) -> Self {
        Self::new(op, Ty::of(NATURAL))
    }

    pub fn truth(op: Operand) -> Self {
        Self { form: Form::Truth, ..Self::new(op, Ty::of(BOOL)) }
    }

    pub fn float(op: Operand) -> Self {
        Self { form: Form::Float, ..Self::new(op, Ty::of(INT | FLOAT)) }
    }

    pub fn lent_by(self, roots: Roots) -> Self {
        Self { loan: Some(roots), movable_from: None, param: None, ..self }
    }

    /// Something inside it.
    pub fn part(self, op: Operand, ty: Ty) -> Self {
        Self::new(op, ty).lent_by(self.loan.unwrap_or_default())
    }

    pub fn only(self, kinds: Kinds) -> Self {
        Self { ty: self.ty.only(kinds), ..self }
    }

    pub fn as_const(self) -> Option<Word> {
        match (self.op, self.form) {
            (Operand::Const(word) | Operand::Pointer(word), Form::Word) => Some(word),
            _ => None,
        }
    }

    pub fn as_const_int(self) -> Option<i64> {
        self.as_const().and_then(word::as_int)
    }

    pub fn as_const_symbol(self) -> Option<Word> {
        self.as_const().filter(|word| word & word::TAG == word::SYMBOL)
    }
}

impl Lowering<'_, '_> {
    pub fn op(&mut self, op: Binary, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        self.code.op(op, a, b)
    }

    pub fn stop<T>(&mut self, stop: Stop) -> Flow<T> {
        let exit = Label::exit(Some(stop));
        self.code.push(Inst::Jump(exit));
        Err(Unreachable)
    }

    pub fn fail<T>(&mut self) -> Flow<T> {
        self.stop(Stop::Failed)
    }

    pub fn stop_unless(&mut self, holds: Operand, stop: Stop) -> Flow<()> {
        match holds {
            Operand::Const(0) => return self.stop(stop),
            Operand::Const(_) => {}
            _ => {
                let (fails, exit) = (self.code.not(holds), Label::exit(Some(stop)));
                self.code.push(Inst::JumpIf(fails, exit));
            }
        }
        Ok(())
    }

    pub fn guard(&mut self, holds: Operand) -> Flow<()> {
        self.stop_unless(holds, Stop::Failed)
    }

    /// `val`, unless no value can get here.
    pub fn reached(&mut self, val: Val) -> Flow<Val> {
        if val.ty.kinds == 0 { self.fail() } else { Ok(val) }
    }

    /// Calls, and passes a stop on.
    pub fn call(&mut self, callee: Callee, args: Vec<Operand>) -> Operand {
        let result = self.code.call(callee, args);
        let (has_stopped, exit) = (self.op(Binary::Eq, result, word::STOPPED), Label::exit(None));
        self.code.push(Inst::JumpIf(has_stopped, exit));
        result
    }

    pub fn helper(&mut self, helper: Helper, args: &[Operand]) -> Operand {
        self.call(Callee::Helper(helper), args.to_vec())
    }

    pub fn has_tag(&mut self, word: Operand, mask: Word, tag: Word) -> Operand {
        let bits = self.op(Binary::And, word, mask);
        self.op(Binary::Eq, bits, tag)
    }

    /// Whether `val` is of one of `kinds`, which must not divide `INT`, `DICT` or `CODE`.
    pub fn is(&mut self, val: Val, kinds: Kinds) -> Operand {
        if val.ty.is(kinds) || !val.ty.may(kinds) {
            return u64::from(val.ty.may(kinds)).into();
        }
        if let Some(word) = val.as_const() {
            return u64::from(self.study.heap.kind(word) & kinds != 0).into();
        }
        // Each is a group of kinds, and the bits that tell it.
        let tests = [
            (IMMEDIATE, 1, 0),
            (COLLECTION, 5, 1),
            (INT | FLOAT, 3, 0),
            (INT, word::TAG, word::INT),
            (BOOL, !8, word::FALSE),
            (NULL, !0, word::NULL),
            (FLOAT, word::TAG, word::FLOAT),
            (SYMBOL, word::TAG, word::SYMBOL),
            (COMPUTED_TEXT, word::HANDLE_TAG, word::TEXT),
            (BOXED, word::HANDLE_TAG, word::BOXED),
            (ARRAY, word::TAG, word::ARRAY),
            (DICT, word::TAG, word::DICT),
            (CODE, word::TAG, word::CLOSURE),
        ];
        let cover = |wanted: Kinds| {
            let mut left = val.ty.kinds & wanted;
            let is_needed = move |(group, ..): &(Kinds, Word, Word)| {
                let helps = val.ty.kinds & group & !wanted == 0 && left & group != 0;
                left &= if helps { !group } else { !0 };
                helps
            };
            tests.into_iter().filter(is_needed).collect::<Vec<_>>()
        };
        let (inside, outside, word) = (cover(kinds), cover(!kinds), self.word(val));
        let is_negated = outside.len() < inside.len();
        let mut found = Operand::Const(0);
        for (_, mask, tag) in if is_negated { outside } else { inside } {
            let passes = self.has_tag(word, mask, tag);
            found = self.op(Binary::Or, found, passes);
        }
        if is_negated { self.code.not(found) } else { found }
    }

    /// `val`, if it is of one of `kinds`. Otherwise the trial stops.
    pub fn expect(&mut self, val: Val, kinds: Kinds) -> Flow<Val> {
        let val = self.as_word_unless(val, kinds);
        let holds = self.is(val, kinds);
        self.guard(holds).map(|()| val.only(kinds))
    }

    pub fn word(&mut self, val: Val) -> Operand {
        match val.form {
            Form::Word => val.op,
            Form::Truth => {
                let number = self.op(Binary::Shl, val.op, 3);
                self.op(Binary::Add, number, word::FALSE)
            }
            Form::Quotient(divisor) => {
                let float = self.divided(val.op, divisor);
                self.word(Val { op: float, form: Form::Float, ..val })
            }
            Form::Float => {
                let whole = self.code.unary(Unary::ToInt, val.op);
                let back = self.code.unary(Unary::ToFloat, whole);
                let is_whole = self.op(Binary::FloatEq, back, val.op);
                let rotated = self.op(Binary::Rotl, val.op, 1);
                let rotated = self.op(Binary::Sub, rotated, word::LEAST_FLOAT);
                let has_room = self.op(Binary::Below, rotated, 1 << 61);
                let fits = self.op(Binary::Or, is_whole, has_room);
                // It is never a constant, so the path goes on.
                let _ = self.stop_unless(fits, Stop::Surprised);
                let float = self.op(Binary::Shl, rotated, 3);
                let (float, whole) =
                    (self.op(Binary::Or, float, word::FLOAT), self.op(Binary::Shl, whole, 3));
                self.code.select(is_whole, whole, float)
            }
        }
    }

    pub fn as_word(&mut self, val: Val) -> Val {
        Val { op: self.word(val), form: Form::Word, ..val }
    }

    /// A float that is about to be narrowed to a whole number must be a word first.
    pub fn as_word_unless(&mut self, val: Val, kinds: Kinds) -> Val {
        if val.ty.is(kinds) { val } else { self.as_word(val) }
    }

    /// `val` with a boolean as the number that it counts as.
    pub fn number(&mut self, val: Val) -> Val {
        let op = match val.form {
            _ if !val.ty.may(BOOL) => return val,
            Form::Truth => self.op(Binary::Shl, val.op, 3),
            _ => {
                let (is_bool, number) =
                    (self.is(val, BOOL), self.op(Binary::Sub, val.op, word::FALSE));
                self.code.select(is_bool, number, val.op)
            }
        };
        Val::new(op, val.ty.only(!BOOL).or(NATURAL))
    }

    /// `val` as a whole number, if it is one or counts as one.
    pub fn whole(&mut self, val: Val) -> Flow<Val> {
        let val = self.as_word(val);
        let val = self.expect(val, WHOLE)?;
        Ok(self.number(val))
    }

    /// The float for a value that is `REAL`.
    pub fn float(&mut self, val: Val) -> Flow<Operand> {
        match val.form {
            Form::Float => return Ok(val.op),
            Form::Quotient(divisor) => return Ok(self.divided(val.op, divisor)),
            Form::Word | Form::Truth => {}
        }
        let val = self.number(val);
        let (is_int, is_exact) = (self.is(val, INT), self.is_exact(val));
        let is_float = self.code.not(is_int);
        let fits =
            if is_float == 1.into() { is_float } else { self.op(Binary::Or, is_float, is_exact) };
        self.stop_unless(fits, Stop::Surprised)?;
        let whole = self.op(Binary::Sar, val.op, 3);
        let whole = self.code.unary(Unary::ToFloat, whole);
        let rotated = self.op(Binary::Shr, val.op, 3);
        let rotated = self.op(Binary::Add, rotated, word::LEAST_FLOAT);
        let float = self.op(Binary::Rotl, rotated, 63);
        Ok(self.code.select(is_int, whole, float))
    }

    /// Whether a float holds a whole number, and each of its neighbours.
    pub fn is_exact(&mut self, n: Val) -> Operand {
        let excess = self.op(Binary::Sar, n.op, 55);
        if !n.ty.may(NEGATIVE) {
            return self.op(Binary::Eq, excess, 0);
        }
        let excess = self.op(Binary::Add, excess, 1);
        self.op(Binary::Below, excess, 2)
    }

    fn divided(&mut self, word: Operand, divisor: u32) -> Operand {
        let eightfold = self.code.unary(Unary::ToFloat, word);
        let divisor = 8.0 * f64::from(divisor);
        // Only the reciprocal of a power of two is exact.
        match (divisor as u64).is_power_of_two() {
            true => self.op(Binary::FloatMul, eightfold, divisor.recip().to_bits()),
            false => self.op(Binary::FloatDiv, eightfold, divisor.to_bits()),
        }
    }

    /// A float that has just been computed. It must still be exact, if it is whole.
    pub fn checked_float(&mut self, op: Operand) -> Flow<Val> {
        let size = self.code.unary(Unary::Abs, op);
        let fits = self.op(Binary::FloatLess, size, FLOAT_LIMIT);
        self.stop_unless(fits, Stop::Surprised)?;
        Ok(Val::float(op))
    }

    /// Its truth as a condition.
    pub fn truth(&mut self, val: Val) -> Flow<Operand> {
        match val.form {
            Form::Truth => return Ok(val.op),
            Form::Float => {
                let is_zero = self.op(Binary::FloatEq, val.op, 0);
                return Ok(self.code.not(is_zero));
            }
            Form::Quotient(_) => return Ok(self.op(Binary::Ne, val.op, 0)),
            Form::Word => {}
        }
        let val = self.expect(val, NUMERIC)?;
        let mut truth = Operand::Const(1);
        for (kinds, falsehood) in [(BOOL, word::FALSE), (NATURAL, word::int(0))] {
            if val.ty.may(kinds) {
                let differs = self.op(Binary::Ne, val.op, falsehood);
                truth = self.code.both(truth, differs);
            }
        }
        Ok(truth)
    }

    /// The address of a part of an array, a dictionary or a closure.
    pub fn address(&mut self, object: Val, offset: i32) -> Address {
        let regions = match (object.ty.may(ARRAY), object.ty.may(!ARRAY)) {
            _ if object.as_const().is_some() => region::CONSTANT,
            (true, false) => region::of_part(word::ARRAY, offset),
            (false, _) => region::of_part(word::DICT, offset),
            (true, true) => {
                region::of_part(word::ARRAY, offset) | region::of_part(word::DICT, offset)
            }
        };
        let tags = [(ARRAY, word::ARRAY), (DICT, word::DICT), (CODE, word::CLOSURE)];
        match tags.into_iter().find(|(kinds, _)| object.ty.is(*kinds)) {
            Some((_, tag)) => Address::new(object.op, offset - tag as i32, regions),
            None => Address::new(self.op(Binary::And, object.op, !word::TAG), offset, regions),
        }
    }

    pub fn offset(&mut self, address: Address, bytes: Operand) -> Address {
        match bytes {
            Operand::Const(bytes @ ..0x1000_0000) => {
                Address { offset: address.offset + bytes as i32, ..address }
            }
            index => Address { index, ..address },
        }
    }

    /// The address of the element of a collection at a position.
    pub fn item_address(&mut self, all: Val, at: Operand) -> Address {
        let first = self.address(all, word::ITEMS);
        self.offset(first, at)
    }

    /// The address of the value at an offset from the start of a dictionary.
    pub fn value_address(&mut self, dict: Val, offset: Operand) -> Address {
        let first = self.address(dict, word::ITEMS);
        self.offset(Address { offset: first.offset - word::ITEMS, ..first }, offset)
    }

    /// Constants never change, so they are read now.
    pub fn load(&mut self, address: Address) -> Operand {
        match (address.base, address.index) {
            (Operand::Pointer(base), Operand::Const(0)) => {
                Operand::word(self.study.heap.get(base.wrapping_add_signed(address.offset.into())))
            }
            _ => self.code.load(address),
        }
    }

    pub fn load_part(&mut self, object: Val, offset: i32) -> Operand {
        let address = self.address(object, offset);
        self.load(address)
    }

    pub fn store_part(&mut self, object: Val, offset: i32, word: Operand) {
        let address = self.address(object, offset);
        self.code.store(address, word);
    }

    /// The length of a collection, as a word.
    pub fn length(&mut self, object: Val) -> Operand {
        match self.study.types.size(object.ty) {
            Some(length) => word::count(length as usize).into(),
            None => self.load_part(object, word::LENGTH),
        }
    }

    /// A new object of one of `kinds`, with room for `bytes` of items, which the caller fills in.
    /// `shape` is its tag and its shape, unless it is an array.
    pub fn allocate(
        &mut self,
        kinds: Kinds,
        bytes: Operand,
        shape: Option<(Operand, Operand)>,
    ) -> Val {
        let (tag, header) = shape.map_or((word::ARRAY.into(), 0), |(tag, _)| (tag, 8));
        let size = self.op(Binary::Add, bytes, header + word::ITEMS as u64);
        self.code.allocations += 1;
        let word = match tag {
            Operand::Const(tag) => self.code.push(Inst::Allocate(size, header + tag)),
            _ => {
                let untagged = self.code.push(Inst::Allocate(size, header));
                self.op(Binary::Add, untagged, tag)
            }
        };
        let object = Val::new(word, Ty::of(kinds));
        if let Some((_, shape)) = shape {
            self.store_part(object, word::SHAPE, shape);
        }
        self.store_part(object, word::CAPACITY, bytes);
        self.store_part(object, word::LENGTH, bytes);
        object
    }

    /// A new object of type `ty` that holds these owned words.
    pub fn object(
        &mut self,
        ty: Ty,
        shape: Option<(Word, Operand)>,
        items: &[Operand],
    ) -> Flow<Val> {
        let shape = shape.map(|(tag, shape)| (tag.into(), shape));
        let object = self.allocate(ty.kinds, word::count(items.len()).into(), shape);
        for (at, item) in (0..).zip(items) {
            self.store_part(object, word::ITEMS + 8 * at, *item);
        }
        Ok(Val { ty, ..object })
    }
}
