//! Array and dictionary literals, indices, fields and look-ups.

use super::stores::Step;
use super::study::{Source, known_length};
use super::value::Val;
use super::{Flow, Lowering};
use crate::compile::flat::{Address, Binary, Inst, Operand};
use crate::compile::runtime::{Helper, Operation};
use crate::compile::types::*;
use crate::compile::word::{self, Word};
use crate::sorted::CompactSort;
use crate::tree::Node;
use crate::value::{Array, Dict, Entries, Value};

impl<'a> Lowering<'_, 'a> {
    fn owned_value(&mut self, node: &'a Node) -> Flow<Val> {
        let val = self.value(node)?;
        let outer = std::mem::replace(&mut self.point, super::flow::Point::After(node.id));
        let owned = if val.as_const().is_some() { val } else { Val::new(self.own(val), val.ty) };
        self.point = outer;
        Ok(owned)
    }

    pub fn owned_values(&mut self, nodes: &'a [Node]) -> Flow<Vec<Val>> {
        nodes.iter().map(|node| self.owned_value(node)).collect()
    }

    pub fn empty_array(&mut self) -> Val {
        Val::constant(self.study.constant(Source::EmptyArray, || Value::Array(Array::default())))
    }

    pub fn array_literal(&mut self, items: &'a [Node]) -> Flow<Val> {
        if items.is_empty() {
            return Ok(self.empty_array());
        }
        let items = self.owned_values(items)?;
        let item = self.study.types.join_all(items.iter().map(|item| item.ty));
        let ty = self.study.types.array(item, known_length(items.len()));
        self.object(ty, None, &items.iter().map(|item| item.op).collect::<Vec<_>>())
    }

    pub fn dict_literal(&mut self, entries: &'a [(Node, Node)]) -> Flow<Val> {
        let entry =
            |(key, value): &'a (Node, Node)| Ok((self.owned_value(key)?, self.owned_value(value)?));
        let entries: Vec<(Val, Val)> = entries.iter().map(entry).collect::<Flow<_>>()?;
        let empty = || Dict::new(Entries::default()).map(Value::Dict).unwrap_or_default();
        let mut dict = Val::constant(self.study.constant(Source::EmptyDict, empty));
        for (key, value) in &entries {
            dict.ty = self.stored_type(dict.ty, &[Step { key: *key, is_field: false }], value.ty);
        }
        let constant =
            |(key, _): &(Val, Val)| key.as_const().filter(|key| word::is_immediate(*key));
        let keys: indexmap::IndexSet<Word> = entries.iter().filter_map(constant).collect();
        if keys.len() == entries.len() && !keys.is_empty() {
            let shape = self.shape_of(&Vec::from_iter(keys))?;
            let values: Vec<Operand> = entries.iter().map(|(_, value)| value.op).collect();
            return self.object(dict.ty, Some((word::DICT, shape)), &values);
        }
        for (key, value) in entries {
            dict = Val::new(self.helper(Helper::Insert, &[dict.op, key.op, value.op]), dict.ty);
        }
        Ok(dict)
    }

    fn shape_of(&mut self, keys: &[Word]) -> Flow<u64> {
        let shape = self.study.heap.constant_shape(keys);
        self.study.made(shape).map_or_else(|| self.fail(), Ok)
    }

    /// The element of a collection at a position that it has.
    pub fn item(&mut self, all: Val, at: Operand) -> Flow<Val> {
        let ty = self.study.types.elements(all.ty);
        self.reached(Val::new(0.into(), ty))?;
        let first = self.address(all, word::ITEMS);
        let address = self.offset(first, at);
        Ok(all.part(self.load(address), ty))
    }

    /// The position that `index` means in an array, which must have it.
    pub fn checked_offset(&mut self, array: Val, index: Val) -> Flow<Operand> {
        let index = self.as_word(index);
        let (index, length) = (self.expect(index, INT)?, self.length(array));
        let mut offset = index.op;
        if index.ty.may(NEGATIVE) {
            let sign = self.op(Binary::Sar, offset, 63);
            let from_end = self.op(Binary::And, sign, length);
            offset = self.op(Binary::Add, offset, from_end);
        }
        let is_inside = self.op(Binary::Below, offset, length);
        self.guard(is_inside).map(|()| offset)
    }

    pub fn index(&mut self, base: Val, index: Val) -> Flow<Val> {
        let (base, index) = (self.expect(base, COLLECTION | TEXT)?, self.as_word(index));
        let (is_array, is_int) = (self.is(base, ARRAY), self.is(index, !ARRAY));
        let is_item = self.code.both(is_array, is_int);
        let item = |this: &mut Self| {
            let offset = this.checked_offset(base.only(ARRAY), index.only(!ARRAY))?;
            this.item(base.only(ARRAY), offset)
        };
        self.branch(is_item, item, |this| {
            let base = if index.ty.may(ARRAY) { base } else { base.only(!ARRAY) };
            this.entry_or(base, index, Operation::Index)
        })
    }

    pub fn field(&mut self, base: Val, name: Val) -> Flow<Val> {
        let base = self.expect(base, COLLECTION)?;
        self.entry_or(base, name, Operation::Field)
    }

    /// An entry, if `base` is a dictionary. The runtime does the rest.
    fn entry_or(&mut self, base: Val, key: Val, operation: Operation) -> Flow<Val> {
        let (is_dict, dict) = (self.is(base, DICT), base.only(DICT));
        let general = |this: &mut Self| this.operate(operation, &[base, key]);
        let entry = |this: &mut Self| {
            if !dict.ty.may(DISTRIBUTION) {
                let offset = this.offset_of_present(dict, key)?;
                return this.entry_at(dict, key, offset);
            }
            let offset = this.offset_of(dict, key)?;
            let is_present = this.op(Binary::Ne, offset, 0);
            this.branch(is_present, |this| this.entry_at(dict, key, offset), general)
        };
        self.branch(is_dict, entry, general)
    }

    pub fn entry_at(&mut self, dict: Val, key: Val, offset: Operand) -> Flow<Val> {
        let ty = self.part_type(dict.ty, key);
        self.reached(Val::new(0.into(), ty))?;
        let start = self.address(dict, 0);
        let address = self.offset(start, offset);
        Ok(dict.part(self.load(address), ty))
    }

    /// The shape of a dictionary, which is a constant if its keys are known.
    fn shape(&mut self, dict: Val) -> Operand {
        if let Some(dict) = dict.as_const() {
            return self.study.heap.shape(dict).into();
        }
        let parts = self.study.types.parts(dict.ty);
        if parts.is_record() {
            let mut fields = parts.fields.clone();
            fields.sort_compact_by_key(|field| field.position);
            let keys: Vec<Word> = fields.iter().map(|field| field.key).collect();
            let shape = self.study.heap.constant_shape(&keys);
            if let Some(shape) = self.study.made(shape) {
                return shape.into();
            }
        }
        let address = self.address(dict, word::SHAPE);
        self.code.push(Inst::LoadHalf(address))
    }

    pub fn keys(&mut self, dict: Val) -> Val {
        let shape = self.shape(dict);
        let keys = self.load(Address::heap(shape, word::SHAPE_KEYS));
        let length = match keys {
            Operand::Const(keys) => known_length(self.study.heap.len(keys)),
            _ => None,
        };
        let key = self.study.types.keys(dict.ty);
        dict.part(keys, self.study.types.array(key, length))
    }

    pub fn offset_of_present(&mut self, dict: Val, key: Val) -> Flow<Operand> {
        let offset = self.remembered_look_up(dict, key, true)?;
        let is_present = self.op(Binary::Ne, offset, 0);
        self.guard(is_present).map(|()| offset)
    }

    /// Where the value of `key` is from the start of a dictionary, or zero if it has none.
    pub fn offset_of(&mut self, dict: Val, key: Val) -> Flow<Operand> {
        self.remembered_look_up(dict, key, false)
    }

    /// `if k in d { d[k] += 1 }` looks once.
    fn remembered_look_up(&mut self, dict: Val, key: Val, is_expected: bool) -> Flow<Operand> {
        let names = self.local_holding(dict).zip(self.local_holding(key));
        if let Some((_, offset)) = self.env.look_ups.iter().find(|known| Some(known.0) == names) {
            return Ok(*offset);
        }
        let offset = self.look_up(dict, key, is_expected)?;
        self.env.look_ups.extend(names.map(|names| (names, offset)));
        Ok(offset)
    }

    fn look_up(&mut self, dict: Val, key: Val, is_expected: bool) -> Flow<Operand> {
        let key = self.as_word(key);
        if let Some(name) = key.as_const_symbol() {
            match self.study.types.parts(dict.ty).field(name) {
                Field { position: Some(at), .. } => {
                    return Ok((word::ITEMS as u64 + word::count(at as usize)).into());
                }
                Field { ty: Ty::NEVER, .. } => return Ok(0.into()),
                _ => {}
            }
        }
        let search = |this: &mut Self| this.helper(Helper::Find, &[dict.op, key.op]);
        if !key.ty.may(IMMEDIATE) {
            return Ok(search(self));
        }
        // This is the runtime's first probe.
        let shape = self.shape(dict);
        let mask = self.load(Address::heap(shape, word::SHAPE_MASK));
        let hash = self.op(Binary::Shl, key.op, 1);
        let entry = self.op(Binary::And, hash, mask);
        let entry = self.offset(Address::heap(shape, word::SHAPE_ENTRIES), entry);
        let (listed, offset) =
            (self.code.load(entry), self.code.load(Address { offset: entry.offset + 8, ..entry }));
        let flipped = self.op(Binary::Xor, key.op, !0);
        let (is_found, is_immediate) =
            (self.op(Binary::Eq, listed, flipped), self.is(key, IMMEDIATE));
        let (result, is_sure) = match shape {
            _ if is_expected => (offset, is_found),
            Operand::Const(shape) if self.study.heap.has_no_collisions(shape) => {
                (self.code.select(is_found, offset, 0), is_immediate)
            }
            _ => {
                let is_empty = self.op(Binary::Eq, offset, 0);
                let is_absent = self.code.both(is_empty, is_immediate);
                (offset, self.op(Binary::Or, is_found, is_absent))
            }
        };
        let result = self.mostly(
            is_sure,
            |_| Ok(Val::natural(result)),
            |this| Ok(Val::natural(search(this))),
        );
        result.map(|offset| offset.op)
    }
}
