//! Array and dictionary literals, indices, fields and look-ups.

use super::stores::Step;
use super::study::{Source, known_length};
use super::value::Val;
use super::{Flow, Lowering};
use crate::compile::flat::{Address, Binary, Operand, region};
use crate::compile::runtime::{Helper, Operation};
use crate::compile::types::*;
use crate::compile::word::{self, Word};
use crate::sorted::CompactSort;
use crate::tree::Node;
use crate::value::{Array, Dict, Entries, Value};

fn shape_part(shape: Operand, offset: i32) -> Address {
    let is_constant = matches!(shape, Operand::Pointer(_));
    Address::new(shape, offset, if is_constant { region::CONSTANT } else { region::SHAPES })
}

impl<'a> Lowering<'_, 'a> {
    /// The value of a node that is about to be stored. An empty array is then made with room to grow.
    pub fn value_to_keep(&mut self, node: &'a Node) -> Flow<Val> {
        let val = self.value(node)?;
        if val.as_const().is_none() || self.study.types.length(val.ty) != Some(0) {
            return Ok(val);
        }
        let array = self.allocate(ARRAY, word::count(word::FIRST_CAPACITY).into(), None);
        self.store_part(array, word::LENGTH, 0.into());
        Ok(Val { ty: val.ty, ..array })
    }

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
            return self.object(dict.ty, Some((word::DICT, Operand::Pointer(shape))), &values);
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
        let address = self.item_address(all, at);
        Ok(all.part(self.load(address), ty))
    }

    /// The position that `index` means in an array, which must have it.
    pub fn checked_offset(&mut self, array: Val, index: Val) -> Flow<Operand> {
        let index = self.as_word(index);
        let (index, length) = (self.expect(index, INT)?, self.length(array));
        let is_from_end =
            if index.ty.may(NEGATIVE) { self.op(Binary::Less, index.op, 0) } else { 0.into() };
        let from_end = self.op(Binary::Add, index.op, length);
        let offset = self.code.select(is_from_end, from_end, index.op);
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
        let address = self.value_address(dict, offset);
        Ok(dict.part(self.load(address), ty))
    }

    /// The shape of a dictionary whose keys are known.
    pub fn known_shape(&mut self, dict: Val) -> Option<u64> {
        if let Some(dict) = dict.as_const() {
            return Some(self.study.heap.shape(dict));
        }
        let parts = Some(self.study.types.parts(dict.ty)).filter(|parts| parts.is_record())?;
        let mut fields = parts.fields.clone();
        fields.sort_compact_by_key(|field| field.position);
        let keys: Vec<Word> = fields.iter().map(|field| field.key).collect();
        let shape = self.study.heap.constant_shape(&keys);
        self.study.made(shape)
    }

    pub fn shape(&mut self, dict: Val) -> Operand {
        self.known_shape(dict).map(Operand::Pointer).unwrap_or_else(|| {
            let word = self.load_part(dict, word::SHAPE);
            if dict.ty.may(DISTRIBUTION) { self.op(Binary::And, word, !word::TAG) } else { word }
        })
    }

    pub fn keys(&mut self, dict: Val) -> Val {
        let shape = self.shape(dict);
        let keys = self.load(shape_part(shape, word::SHAPE_KEYS));
        let length = match keys {
            Operand::Pointer(keys) => known_length(self.study.heap.len(keys)),
            _ => None,
        };
        let key = self.study.types.keys(dict.ty);
        dict.part(keys, self.study.types.array(key, length))
    }

    pub fn offset_of_present(&mut self, dict: Val, key: Val) -> Flow<Operand> {
        self.remembered_look_up(dict, key, true)
    }

    /// Where the value of `key` is from the start of a dictionary, or zero if it has none.
    pub fn offset_of(&mut self, dict: Val, key: Val) -> Flow<Operand> {
        self.remembered_look_up(dict, key, false)
    }

    /// `if k in d { d[k] += 1 }` looks once.
    fn remembered_look_up(&mut self, dict: Val, key: Val, is_expected: bool) -> Flow<Operand> {
        let names = self.local_holding(dict).zip(self.local_holding(key));
        if let Some(&(_, offset)) = self.env.look_ups.iter().find(|known| Some(known.0) == names) {
            return self.found(offset, is_expected);
        }
        let offset = self.look_up(dict, key, is_expected)?;
        self.env.look_ups.extend(names.map(|names| (names, offset)));
        Ok(offset)
    }

    fn found(&mut self, offset: Operand, is_expected: bool) -> Flow<Operand> {
        if is_expected {
            let is_present = self.op(Binary::Ne, offset, 0);
            self.guard(is_present)?;
        }
        Ok(offset)
    }

    fn look_up(&mut self, dict: Val, key: Val, is_expected: bool) -> Flow<Operand> {
        let key = self.as_word(key);
        if let Some(name) = key.as_const_symbol() {
            match self.study.types.parts(dict.ty).field(name) {
                Field { position: Some(at), .. } => {
                    return Ok((word::ITEMS as u64 + word::count(at as usize)).into());
                }
                Field { ty: Ty::NEVER, .. } => return self.found(0.into(), is_expected),
                _ => {}
            }
        }
        let search = |this: &mut Self| {
            let offset = this.helper(Helper::Find, &[dict.op, key.op]);
            this.found(offset, is_expected).map(Val::natural)
        };
        if !key.ty.may(IMMEDIATE) {
            return search(self).map(|offset| offset.op);
        }
        // This is the runtime's first probe.
        let shape = self.shape(dict);
        let mask = self.load(shape_part(shape, word::SHAPE_MASK));
        let hash = self.op(Binary::Shl, key.op, 1);
        let entry = self.op(Binary::And, hash, mask);
        let entry = self.offset(shape_part(shape, word::SHAPE_ENTRIES), entry);
        let listed = self.load(entry);
        let (is_found, is_immediate) =
            (self.op(Binary::Eq, listed, key.op), self.is(key, IMMEDIATE));
        let offset = |this: &mut Self| {
            Val::natural(this.load(Address { offset: entry.offset + 8, ..entry }))
        };
        let is_final =
            matches!(shape, Operand::Pointer(shape) if self.study.heap.has_no_collisions(shape));
        let result = if is_final && is_immediate == 1.into() {
            let offset = offset(self).op;
            return match is_expected {
                true => self.guard(is_found).map(|()| offset),
                false => Ok(self.code.select(is_found, offset, 0)),
            };
        } else if is_expected {
            self.mostly(is_found, |this| Ok(offset(this)), search)
        } else {
            self.branch(
                is_found,
                |this| Ok(offset(this)),
                |this| {
                    let is_free =
                        if is_final { 1.into() } else { this.op(Binary::Eq, listed, word::UNSET) };
                    let is_absent = this.code.both(is_free, is_immediate);
                    this.mostly(is_absent, |_| Ok(Val::natural(0.into())), search)
                },
            )
        };
        result.map(|offset| offset.op)
    }
}
