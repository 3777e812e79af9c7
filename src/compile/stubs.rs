//! The commonest helpers, written in the flat form.
//!
//! Unlike those of the runtime, each has a version for what the types say, checks no bounds, and saves
//! just the registers that it uses. Each does what its namesake in `runtime` does.

use super::flat::Binary::*;
use super::flat::{Address, Builder, Callee, Function, Inst, Label, Operand, Regions, region};
use super::runtime::Helper;
use super::word::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stub {
    /// Of an object with this tag, and the bytes that the copy has to spare.
    Copy(Word, Holds),
    /// Of an object that is owned, and the bytes that it needs.
    Grow(Word, Holds),
    /// Of an array, an offset and a count of bytes.
    Slice(Holds),
    /// Of a dictionary, an immediate key that is not in it and a value, which are all owned.
    Add(Holds),
    /// Calls a helper of so many arguments where it is seldom needed. The usual path then need not
    /// keep its values out of the registers that a helper may use.
    Thunk(Helper, usize),
}

/// What is in a collection. A copy must mark the collections among that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holds {
    NoCollection,
    Only(Word),
    Anything,
}

impl Holds {
    fn marks(self) -> Regions {
        match self {
            Self::NoCollection => 0,
            Self::Only(tag) => region::capacity(tag),
            Self::Anything => region::CAPACITIES,
        }
    }
}

/// An array or a dictionary, and its tag.
#[derive(Clone, Copy)]
pub struct Object(pub Operand, pub Word);

impl Object {
    fn part(self, offset: i32) -> Address {
        Address::new(self.0, offset - self.1 as i32, region::of_part(self.1, offset))
    }

    fn item(self, at: Operand) -> Address {
        Address { index: at, ..self.part(ITEMS) }
    }
}

impl Stub {
    pub fn changes(self) -> Regions {
        match self {
            Self::Copy(_, holds) | Self::Grow(_, holds) | Self::Slice(holds) => {
                region::FIXED | holds.marks()
            }
            Self::Add(_) => region::FIXED | region::OBJECTS,
            Self::Thunk(helper, _) => helper.changes(),
        }
    }

    pub fn function(self) -> Function {
        let param_count = match self {
            Self::Copy(..) | Self::Grow(..) => 2,
            Self::Slice(_) | Self::Add(_) => 3,
            Self::Thunk(_, count) => count,
        };
        let mut code = Builder::new(param_count, 0);
        let args: Vec<_> = (0..param_count as u32).map(|at| code.push(Inst::Param(at))).collect();
        let result = match self {
            Self::Copy(tag, holds) => code.copy(Object(args[0], tag), args[1], holds),
            Self::Grow(tag, holds) => code.grow(Object(args[0], tag), args[1], holds),
            Self::Slice(holds) => {
                let (rest, bytes) = (Object(code.op(Add, args[0], args[1]), ARRAY), args[2]);
                code.share_items(rest, bytes, holds);
                code.filled(rest, bytes, 0.into(), None)
            }
            Self::Add(holds) => code.add(Object(args[0], DICT), args[1], args[2], holds),
            Self::Thunk(helper, _) => code.call(Callee::Helper(helper), args),
        };
        code.push(Inst::Return(result));
        code.finish()
    }
}

impl Builder {
    /// A round at zero, and at each `step` after it that is below `bytes`.
    fn steps(&mut self, bytes: Operand, step: u64, round: impl FnOnce(&mut Self, Operand)) {
        let (position, head) = (self.var_from(0), self.start_loop());
        let at = self.get(position);
        round(self, at);
        let next = self.op(Add, at, step);
        self.set(position, next);
        let goes_on = self.op(Below, next, bytes);
        self.push(Inst::JumpIf(goes_on, head));
    }

    /// Does `work` if `condition` holds.
    fn when(&mut self, condition: Operand, work: impl FnOnce(&mut Self)) {
        let (start, end) = (self.label(), self.label());
        self.push(Inst::Branch(condition, start, end));
        self.place(start);
        work(self);
        self.push(Inst::Jump(end));
        self.place(end);
    }

    /// Copies the first items of `source` to the offset `to` in `target`, and up to a chunk more.
    pub fn copy_items(&mut self, source: Object, bytes: Operand, target: Object, to: Operand) {
        let target = Object(self.op(Add, target.0, to), target.1);
        self.steps(bytes, count(CHUNK), |code, at| {
            code.push(Inst::CopyChunk(source.item(at), target.item(at)));
        });
    }

    /// Marks the collections among the first items of `source`.
    pub fn share_items(&mut self, source: Object, bytes: Operand, holds: Holds) {
        if holds == Holds::NoCollection {
            return;
        }
        let mark = |code: &mut Self, at| {
            let item = code.load(source.item(at));
            if let Holds::Only(tag) = holds {
                return code.store(Object(item, tag).part(CAPACITY), 0);
            }
            let (bits, object) = (code.op(And, item, 5), code.op(And, item, !TAG));
            let is_collection = code.op(Eq, bits, 1);
            let place = code.select(is_collection, object, Operand::Pointer(SINK));
            code.store(Address::new(place, CAPACITY, region::CAPACITIES), 0);
        };
        let is_any = self.op(Ne, bytes, 0);
        self.when(is_any, |code| code.steps(bytes, count(1), mark));
    }

    /// A new object with the first items of `source`. Nothing lies after it, to be overwritten.
    fn filled(
        &mut self,
        source: Object,
        bytes: Operand,
        spare: Operand,
        shape: Option<Operand>,
    ) -> Operand {
        let capacity = self.op(Add, bytes, spare);
        let capacity = self.op(Max, capacity, count(1));
        let header = if shape.is_some() { 8 } else { 0 };
        let size = self.op(Add, capacity, header + ITEMS as u64);
        let object = Object(self.push(Inst::Allocate(size, header + source.1)), source.1);
        shape.into_iter().for_each(|shape| self.store(object.part(SHAPE), shape));
        self.store(object.part(CAPACITY), capacity);
        self.store(object.part(LENGTH), bytes);
        self.copy_items(source, bytes, object, 0.into());
        object.0
    }

    /// The shape of a dictionary, without its kind of distribution.
    fn shape(&mut self, object: Object) -> Option<Operand> {
        let word = (object.1 == DICT).then(|| self.load(object.part(SHAPE)))?;
        Some(self.op(And, word, !TAG))
    }

    /// Marks what `object` holds, and its shape, as about to have another owner.
    fn share_parts(&mut self, object: Object, holds: Holds) {
        if let Some(shape) = self.shape(object) {
            let address = Address::new(shape, SHAPE_STATE, region::SHAPES);
            let state = self.load(address);
            let state = self.op(Max, state, SHARED_SHAPE);
            self.store(address, state);
        }
        let length = self.load(object.part(LENGTH));
        self.share_items(object, length, holds);
    }

    fn copy(&mut self, object: Object, spare: Operand, holds: Holds) -> Operand {
        let (length, shape) = (self.load(object.part(LENGTH)), self.shape(object));
        self.share_parts(object, holds);
        self.filled(object, length, spare, shape)
    }

    fn grow(&mut self, object: Object, more: Operand, holds: Holds) -> Operand {
        let (length, shape) = (self.load(object.part(LENGTH)), self.shape(object));
        let capacity = self.load(object.part(CAPACITY));
        let is_shared = self.op(Eq, capacity, 0);
        self.when(is_shared, |code| code.share_parts(object, holds));
        // One that has filled up is likely to go on growing.
        let ample = self.op(Mul, capacity, 3);
        let ample = self.op(Min, ample, count(128));
        let ample = self.op(Max, ample, capacity);
        let spare = self.op(Max, ample, count(FIRST_CAPACITY));
        let spare = self.op(Add, spare, more);
        self.filled(object, length, spare, shape)
    }

    fn push_item(&mut self, object: Object, length: Operand, item: Operand) {
        self.store(object.item(length), item);
        let longer = self.op(Add, length, count(1));
        self.store(object.part(LENGTH), longer);
    }

    fn add(&mut self, dict: Object, key: Operand, value: Operand, holds: Holds) -> Operand {
        let [length, capacity, shape] =
            [LENGTH, CAPACITY, SHAPE].map(|it| self.load(dict.part(it)));
        let (shape, has_room) = (self.op(And, shape, !TAG), self.op(Below, length, capacity));
        let [unusual, own] = [(); 2].map(|()| self.label());
        let state = self.load(Address::new(shape, SHAPE_STATE, region::SHAPES));
        self.leave_if(own, Eq, state, OWNED_SHAPE);

        let hash = self.op(Mul, shape, TRANSITION_STRIDE);
        let hash = self.op(Add, hash, key);
        let entry = self.op(And, hash, TRANSITION_MASK);
        let entry = self.op(Mul, entry, TRANSITION_WORDS);
        let part = |offset| Address { index: entry, offset, ..Address::fixed(TRANSITIONS) };
        for (offset, wanted) in [(0, shape), (8, key)] {
            let found = self.load(part(offset));
            self.leave_if(unusual, Ne, found, wanted);
        }
        let (grown, is_full) = (self.var_from(dict.0), self.not(has_room));
        self.when(is_full, |code| {
            let is_shared = code.op(Eq, capacity, 0);
            let marked = code.select(is_shared, length, 0);
            code.share_items(dict, marked, holds);
            let copy = code.filled(dict, length, count(4).into(), Some(shape));
            code.set(grown, copy);
        });
        let (grown, next) = (Object(self.get(grown), DICT), self.load(part(16)));
        self.store(grown.part(SHAPE), next);
        self.push_item(grown, length, value);
        self.push(Inst::Return(grown.0));

        self.place(own);
        self.leave_if(unusual, Eq, has_room, 0);
        self.extend_shape(shape, key, length, unusual);
        self.push_item(dict, length, value);
        self.push(Inst::Return(dict.0));

        self.is_cold = true;
        self.place(unusual);
        self.call(Callee::Helper(Helper::Add), vec![dict.0, key, value])
    }

    /// Enters a key in a shape that has `length` bytes of keys, unless that is `unusual`.
    fn extend_shape(&mut self, shape: Operand, key: Operand, length: Operand, unusual: Label) {
        let part = |offset| Address::new(shape, offset, region::SHAPES);
        let (mask, crowding) = (self.load(part(SHAPE_MASK)), self.op(Mul, length, 4));
        self.leave_if(unusual, Below, mask, crowding);
        let hash = self.op(Shl, key, 1);
        let entry = Address { index: self.op(And, hash, mask), ..part(SHAPE_ENTRIES) };
        let listed = self.load(entry);
        self.leave_if(unusual, Ne, listed, UNSET);
        let keys = Object(self.load(part(SHAPE_KEYS)), ARRAY);
        let capacity = self.load(keys.part(CAPACITY));
        self.leave_if(unusual, BelowEq, capacity, length);
        let offset = self.op(Add, length, word::ITEMS as u64);
        self.store(entry, key);
        self.store(Address { offset: entry.offset + 8, ..entry }, offset);
        self.push_item(keys, length, key);
    }

    fn leave_if(
        &mut self,
        label: Label,
        op: super::flat::Binary,
        a: Operand,
        b: impl Into<Operand>,
    ) {
        let condition = self.op(op, a, b);
        self.push(Inst::JumpIf(condition, label));
    }
}
