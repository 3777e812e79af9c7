//! The built-ins that give an array with a change, which they make in place if they can.

use super::value::Val;
use super::{Flow, Lowering};
use crate::builtins::Primitive;
use crate::compile::flat::{Binary, Callee, Operand};
use crate::compile::runtime::Helper;
use crate::compile::stubs::{Holds, Object, Stub};
use crate::compile::types::*;
use crate::compile::word::{self, CAPACITY, CHUNK, FIRST_CAPACITY, LENGTH};

#[derive(Clone, Copy)]
pub(super) enum Edit<'v> {
    Append(Val),
    Concat(&'v [Val]),
    Update { index: Val, value: Val },
    Take(Val),
    Drop(Val),
    RemoveAt(Val),
    Without(Val),
}

impl<'v> Edit<'v> {
    /// For the arguments after the array, if their types are the usual ones.
    pub fn of(which: Primitive, rest: &'v [Val]) -> Option<Self> {
        Some(match (which, rest) {
            (Primitive::Append, &[item]) => Self::Append(item),
            (Primitive::Concat, _) if rest.iter().all(|it| it.ty.is(ARRAY)) => Self::Concat(rest),
            (Primitive::Update, &[value, index]) if index.ty.is(INT) => {
                Self::Update { index, value }
            }
            (Primitive::Take, &[n]) if n.ty.is(INT) => Self::Take(n),
            (Primitive::Drop, &[n]) if n.ty.is(INT) => Self::Drop(n),
            (Primitive::RemoveAt, &[index]) if index.ty.is(INT) => Self::RemoveAt(index),
            (Primitive::Without, &[item]) if item.ty.is(SCALAR) => Self::Without(item),
            _ => return None,
        })
    }
}

impl Lowering<'_, '_> {
    pub fn edit(&mut self, array: Val, edit: Edit) -> Flow<Operand> {
        match edit {
            Edit::Append(item) => {
                let item = self.own(item);
                let (length, array) =
                    (self.length(array), self.with_room(array, word::int(1).into())?);
                Ok(self.add_item(array, length, item))
            }
            Edit::Concat(parts) => {
                let lengths: Vec<Operand> = parts.iter().map(|part| self.length(*part)).collect();
                let mut length = self.length(array);
                let more = lengths
                    .iter()
                    .fold(word::count(CHUNK).into(), |sum, it| self.op(Binary::Add, sum, *it));
                let array = self.with_room(array, more)?;
                for (part, added) in parts.iter().zip(lengths) {
                    let (source, holds) = (Object(part.op, word::ARRAY), self.holds(*part));
                    self.code.share_items(source, added, holds);
                    self.code.copy_items(source, added, Object(array.op, word::ARRAY), length);
                    length = self.op(Binary::Add, length, added);
                }
                self.store_part(array, LENGTH, length);
                Ok(array.op)
            }
            Edit::Update { index, value } => {
                let (at, value) = (self.checked_offset(array, index)?, self.own(value));
                let array = self.writable(array)?;
                let address = self.item_address(array, at);
                self.code.store(address, value);
                Ok(array.op)
            }
            Edit::Take(n) | Edit::Drop(n) => self.cut_down(array, n, matches!(edit, Edit::Take(_))),
            Edit::RemoveAt(index) => {
                let (at, array) = (self.checked_offset(array, index)?, self.writable(array)?);
                Ok(self.helper(Helper::Remove, &[array.op, at]))
            }
            Edit::Without(item) => {
                let at = self.position(array, item)?;
                let (at, array) = (self.expect(at, INT)?, self.writable(array)?);
                Ok(self.helper(Helper::Remove, &[array.op, at.op]))
            }
        }
    }

    pub fn holds(&mut self, all: Val) -> Holds {
        match self.study.types.elements(all.ty) {
            element if !element.may(COLLECTION) => Holds::NoCollection,
            element if element.is(ARRAY) => Holds::Only(word::ARRAY),
            element if element.is(DICT) => Holds::Only(word::DICT),
            _ => Holds::Anything,
        }
    }

    /// A copy of what is surely an array, or surely a dictionary.
    pub fn copy(&mut self, all: Val, spare: Operand) -> Operand {
        let (tag, mut holds) =
            (if all.ty.is(ARRAY) { word::ARRAY } else { word::DICT }, self.holds(all));
        let parts = self.study.types.dict_parts(all.ty);
        if holds == Holds::Anything && tag == word::DICT && parts.is_record() {
            holds = Holds::NoCollection;
            for Field { ty, position, .. } in parts.fields {
                let value = self.load_part(all, word::ITEMS + 8 * position.unwrap_or(0) as i32);
                self.mark(Val::new(value, ty));
            }
        }
        self.call(Callee::Stub(Stub::Copy(tag, holds)), vec![all.op, spare])
    }

    pub fn is_unique(&mut self, all: Val) -> Operand {
        let capacity = self.load_part(all, CAPACITY);
        self.op(Binary::Ne, capacity, 0)
    }

    /// Claims `array`, and gives whether it can be changed in place.
    fn is_claimed_unique(&mut self, array: Val) -> Flow<Operand> {
        Ok(if self.claim(array)? { self.is_unique(array) } else { 0.into() })
    }

    /// `array`, or a copy of it, that may be changed.
    fn writable(&mut self, array: Val) -> Flow<Val> {
        let (is_unique, owned) = (self.is_claimed_unique(array)?, |op| Val::new(op, array.ty));
        self.mostly(
            is_unique,
            |_| Ok(owned(array.op)),
            |this| Ok(owned(this.copy(array, 0.into()))),
        )
    }

    /// As `writable`, with room for `more` bytes.
    fn with_room(&mut self, array: Val, more: Operand) -> Flow<Val> {
        if self.claim(array)? {
            return self.reserve(array, more);
        }
        let spare = self.op(Binary::Add, more, word::count(FIRST_CAPACITY / 2));
        Ok(Val::new(self.copy(array, spare), array.ty))
    }

    /// As `with_room`, for an array that is owned.
    fn reserve(&mut self, array: Val, more: Operand) -> Flow<Val> {
        let (length, capacity) = (self.length(array), self.load_part(array, CAPACITY));
        let has_room = if more == word::int(1).into() {
            self.op(Binary::Below, length, capacity)
        } else {
            let needed = self.op(Binary::Add, length, more);
            self.op(Binary::BelowEq, needed, capacity)
        };
        let (owned, grow) =
            (|op| Val::new(op, array.ty), Stub::Grow(word::ARRAY, self.holds(array)));
        let grow = |this: &mut Self| Ok(owned(this.call(Callee::Stub(grow), vec![array.op, more])));
        self.mostly(has_room, |_| Ok(owned(array.op)), grow)
    }

    /// Adds an owned word to an owned array, and gives the array, which may have moved.
    pub fn push(&mut self, array: Operand, item: Operand) -> Flow<Operand> {
        let array = Val::new(array, Ty::ANY.only(ARRAY));
        let (length, array) = (self.length(array), self.reserve(array, word::int(1).into())?);
        Ok(self.add_item(array, length, item))
    }

    fn add_item(&mut self, array: Val, length: Operand, item: Operand) -> Operand {
        let (end, longer) =
            (self.item_address(array, length), self.op(Binary::Add, length, word::int(1)));
        self.code.store(end, item);
        self.store_part(array, LENGTH, longer);
        array.op
    }

    /// `take` or `drop`. An array that has one owner keeps its items where they are.
    fn cut_down(&mut self, array: Val, n: Val, takes: bool) -> Flow<Operand> {
        let (n, length) = (self.as_word(n), self.length(array));
        let is_from_end = if n.ty.is(NATURAL) { 0.into() } else { self.op(Binary::Less, n.op, 0) };
        let size = match is_from_end {
            Operand::Const(0) => n.op,
            _ => {
                let negated = self.checked(Binary::Sub, 0.into(), n.op)?;
                self.op(Binary::Max, n.op, negated)
            }
        };
        let taken = self.op(Binary::Min, size, length);
        let left = self.op(Binary::Sub, length, taken);
        let (start, kept) = match takes {
            true => (self.code.select(is_from_end, left, 0), taken),
            false => (self.code.select(is_from_end, 0, taken), left),
        };
        // What is taken is mostly a small part, and its source is wanted still.
        let is_spent = array.loan.is_none() || array.movable_from.is_some();
        let is_unique = if takes && !is_spent { 0.into() } else { self.is_claimed_unique(array)? };
        let narrow = |this: &mut Self| {
            let capacity = this.load_part(array, CAPACITY);
            let narrowed = Val::new(this.op(Binary::Add, array.op, start), array.ty);
            let smaller = this.op(Binary::Sub, capacity, start);
            this.store_part(narrowed, CAPACITY, smaller);
            this.store_part(narrowed, LENGTH, kept);
            Ok(narrowed)
        };
        let slice = |this: &mut Self| {
            let slice = Callee::Stub(Stub::Slice(this.holds(array)));
            Ok(Val::new(this.call(slice, vec![array.op, start, kept]), array.ty))
        };
        self.mostly(is_unique, narrow, slice).map(|array| array.op)
    }
}
