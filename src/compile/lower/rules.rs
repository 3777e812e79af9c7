//! The types of what the runtime gives.
//!
//! Where the runtime works on words, a rule must hold for every result. Where it calls the evaluator,
//! the result is checked, so a rule may leave out what is rare.

use super::stores::Step;
use super::value::Val;
use super::{Assume, Lowering};
use crate::builtins::decisions::parts;
use crate::builtins::{Builtin, Primitive, Type};
use crate::compile::runtime::Operation;
use crate::compile::types::*;
use crate::sorted::CompactSort;
use crate::syntax::ast::{BinaryOp, UnaryOp};

impl Lowering<'_, '_> {
    /// `kinds` of number, and boxed ones if they can be expected from these `sources`.
    fn numbers(&self, kinds: Kinds, sources: &[Ty]) -> Ty {
        let is_boxed =
            self.study.assume == Assume::Nothing || sources.iter().any(|ty| ty.may(BOXED));
        Ty::of(if is_boxed { kinds | FLOAT | BOXED } else { kinds })
    }

    /// What is at one index or key of `base`.
    pub fn part_type(&mut self, base: Ty, key: Val) -> Ty {
        let types = &mut self.study.types;
        let value = match key.as_const_symbol() {
            _ if !base.may(DICT) => Ty::NEVER,
            Some(name) => types.parts(base).field(name).ty,
            None if key.ty.may(TEXT) => types.values(base),
            None => types.parts(base).other_values,
        };
        types.join(types.item(base), value)
    }

    /// The arrays and plain dictionaries of the same shapes as those of `ty`, with other elements.
    pub fn with_elements(&mut self, ty: Ty, change: &mut dyn FnMut(&mut Self, Ty) -> Ty) -> Ty {
        let mut parts = self.study.types.dict_parts(ty);
        if ty.may(ARRAY) {
            parts.length = self.study.types.parts(ty).length;
            parts.item = change(self, self.study.types.item(ty));
        }
        parts.fields.iter_mut().for_each(|field| field.ty = change(self, field.ty));
        if parts.other_keys != Ty::NEVER {
            parts.other_values = change(self, parts.other_values);
        }
        let kinds = ty.kinds & ARRAY | if ty.may(DICT) { PLAIN_DICT } else { 0 };
        if kinds == 0 { Ty::NEVER } else { self.study.types.make(kinds, parts) }
    }

    /// The result of going over two operands element by element, where `single` gives the rest.
    fn broadcast(&mut self, a: Ty, b: Ty, single: &dyn Fn(&Self, Ty, Ty) -> Ty) -> Ty {
        if a.is_opaque() || b.is_opaque() {
            return Ty::DATA;
        }
        let mut result =
            if a.may(SCALAR) && b.kinds != 0 { single(self, a.only(SCALAR), b) } else { Ty::NEVER };
        if a.may(COLLECTION) {
            let elements = self.study.types.elements(b).or(b.kinds & SCALAR);
            let over_a = self.with_elements(a, &mut |this, a| this.broadcast(a, elements, single));
            self.study.types.widen(&mut result, over_a);
        }
        if a.may(SCALAR) && b.may(COLLECTION) {
            let over_b =
                self.with_elements(b, &mut |this, b| this.broadcast(a.only(SCALAR), b, single));
            self.study.types.widen(&mut result, over_b);
        }
        result
    }

    fn binary_type(&mut self, op: BinaryOp, a: Ty, b: Ty) -> Ty {
        self.broadcast(a, b, &|this, a, b| {
            let is_text = op == BinaryOp::Add && (a.may(TEXT) || b.may(TEXT));
            let is_whole =
                !a.may(FLOAT) && !b.may(FLOAT) && !matches!(op, BinaryOp::Divide | BinaryOp::Power);
            let result = match op.is_comparison() {
                true => Ty::of(if b.may(SCALAR) { BOOL } else { 0 }),
                false if !a.may(NUMERIC) || !b.may(NUMERIC) => Ty::NEVER,
                false if op == BinaryOp::Power && !a.may(FLOAT) && b.is(NATURAL) => {
                    this.numbers(INT, &[a, b])
                }
                false => this.numbers(if is_whole { INT } else { INT | FLOAT }, &[a, b]),
            };
            result.or(if is_text { TEXT } else { 0 })
        })
    }

    /// `single` of each part of `ty` that is not an array, at any depth.
    fn over_arrays(&mut self, ty: Ty, single: &mut dyn FnMut(&mut Self, Ty) -> Ty) -> Ty {
        if ty.is_opaque() {
            return self.study.types.opaque([ty]);
        }
        let nested =
            self.with_elements(ty.only(ARRAY), &mut |this, item| this.over_arrays(item, single));
        let flat = if ty.may(!ARRAY) { single(self, ty.only(!ARRAY)) } else { Ty::NEVER };
        self.study.types.join(nested, flat)
    }

    fn entry_type(&mut self, base: Ty, key: Val) -> Ty {
        self.part_type(base, key).or(if base.may(DISTRIBUTION) { NATURAL } else { 0 })
    }

    pub fn result_type(&mut self, operation: Operation, operands: &[Val]) -> Ty {
        let [a, b] = [0, 1].map(|at| operands.get(at).map_or(Ty::NEVER, |val| val.ty));
        let text = if a.may(TEXT) { TEXT } else { 0 };
        match operation {
            Operation::Unary(UnaryOp::Negate) => {
                self.binary_type(BinaryOp::Subtract, a, Ty::of(INT))
            }
            Operation::Unary(UnaryOp::Not) => self.binary_type(BinaryOp::Equal, a, Ty::of(BOOL)),
            Operation::Logic(_) => self.binary_type(BinaryOp::Equal, a, b),
            Operation::Binary(BinaryOp::In | BinaryOp::NotIn) => {
                let each = self.over_arrays(a, &mut |_, _| Ty::of(BOOL));
                if b.is(DICT) { Ty::of(BOOL) } else { each.or(if b.may(DICT) { BOOL } else { 0 }) }
            }
            Operation::Binary(op) => self.binary_type(op, a, b),
            Operation::Index => {
                let mut result = self
                    .entry_type(if b.is(ARRAY) { a.only(DICT) } else { a }, operands[1])
                    .or(text);
                if a.may(ARRAY) && b.may(ARRAY) {
                    let types = &mut self.study.types;
                    let selected = match types.item(b).may(ARRAY) {
                        true => types.opaque([a]),
                        false => types.array(types.item(a), None),
                    };
                    types.widen(&mut result, selected);
                }
                result
            }
            Operation::Field => {
                self.over_arrays(a, &mut |this, row| this.entry_type(row, operands[1]))
            }
            Operation::Items => {
                let types = &mut self.study.types;
                let item = types.join(types.item(a), types.keys(a)).or(text);
                types.array(item, None)
            }
            Operation::Store { .. } => self.study.types.opaque([a, b]),
            Operation::Roll(dice) => self.numbers(if dice.lowest < 0 { INT } else { NATURAL }, &[]),
            Operation::Builtin(builtin) => self.builtin_type(builtin, operands),
        }
    }

    /// What `base` becomes when `value` is stored at the end of `path`.
    pub fn stored_type(&mut self, base: Ty, path: &[Step], value: Ty) -> Ty {
        let Some((step, rest)) = path.split_first() else { return value };
        let mut result = Ty::of(if base.may(TEXT) { TEXT } else { 0 });
        let is_many = base.may(ARRAY) && (step.is_field || step.key.ty.may(ARRAY));
        if base.is_opaque() || is_many && !rest.is_empty() {
            return self
                .study
                .types
                .opaque([base, value])
                .only(base.kinds | PLAIN_DICT | result.kinds);
        }
        if base.may(ARRAY) {
            let (item, types) = (self.study.types.item(base), &mut self.study.types);
            let spread =
                if is_many { types.join(types.item(value), value.only(!ARRAY)) } else { Ty::NEVER };
            let mut changed = match step.is_field {
                true => self.stored_type(item, path, spread),
                false if step.key.ty.is(ARRAY) => spread,
                false => {
                    let single = self.stored_type(item, rest, value);
                    self.study.types.join(single, spread)
                }
            };
            let types = &mut self.study.types;
            types.widen(&mut changed, item);
            let array = types.array(changed, types.parts(base).length);
            types.widen(&mut result, array);
        }
        if base.may(DICT) {
            let dict = self.stored_dict(base, step.key, rest, value);
            self.study.types.widen(&mut result, dict);
        }
        result
    }

    fn stored_dict(&mut self, base: Ty, key: Val, rest: &[Step], value: Ty) -> Ty {
        let mut parts = self.study.types.dict_parts(base);
        if let Some(name) = key.as_const_symbol() {
            let field = parts.field(name);
            let position =
                field.position.or(parts.is_record().then_some(parts.fields.len() as u32));
            parts.set_field(Field {
                ty: self.stored_type(field.ty, rest, value),
                position,
                ..field
            });
            return self.study.types.make(PLAIN_DICT, parts);
        }
        let fields =
            parts.fields.iter_mut().filter(|_| key.ty.may(TEXT)).map(|field| &mut field.ty);
        for ty in fields.chain([&mut parts.other_values]) {
            let changed = self.stored_type(*ty, rest, value);
            self.study.types.widen(ty, changed);
        }
        if rest.is_empty() {
            self.study.types.widen(&mut parts.other_keys, as_key(key.ty));
        }
        self.study.types.make(PLAIN_DICT, parts)
    }

    /// Some of the entries of the dictionaries in `ty`, and some of the items of its arrays.
    pub fn some_of(&mut self, ty: Ty) -> Ty {
        let same = self.with_elements(ty, &mut |_, element| element);
        let mut parts = Parts { length: None, ..self.study.types.parts(same).clone() };
        parts.fields.iter_mut().for_each(|field| field.position = None);
        if same.kinds == 0 { same } else { self.study.types.make(same.kinds, parts) }
    }

    fn merged_type(&mut self, a: Ty, b: Ty) -> Ty {
        let types = &mut self.study.types;
        let (old, mut new) = (types.dict_parts(a), types.dict_parts(b));
        let mut parts = Parts {
            other_keys: types.join(old.other_keys, new.other_keys),
            other_values: types.join(old.other_values, new.other_values),
            ..Parts::default()
        };
        let mut next = (old.is_record() && new.is_record()).then_some(old.fields.len() as u32);
        let listed = new.clone();
        new.fields.sort_compact_by_key(|field| field.position);
        let only_new =
            new.fields.iter().filter(|field| old.fields.iter().all(|old| old.key != field.key));
        for key in old.fields.iter().chain(only_new).map(|field| field.key) {
            let (before, after) = (old.field(key), listed.field(key));
            let ty =
                if after.position.is_some() { after.ty } else { types.join(before.ty, after.ty) };
            let position = before.position.or_else(|| next.inspect(|at| next = Some(at + 1)));
            parts.set_field(Field { key, ty, position });
        }
        types.make(PLAIN_DICT | a.kinds & DISTRIBUTION, parts)
    }

    fn builtin_type(&mut self, builtin: &Builtin, args: &[Val]) -> Ty {
        use Primitive::*;
        let [a, b, c] = [0, 1, 2].map(|at| args.get(at).map_or(Ty::NEVER, |val| val.ty));
        let types = &mut self.study.types;
        let (item, keys, elements) = (types.item(a), types.keys(a), types.elements(a));
        let (text, cards) = (if a.may(TEXT) { TEXT } else { 0 }, types.join(item, keys));
        let places = keys.or(if a.may(ARRAY | TEXT) { NATURAL } else { 0 });
        let is = |part: &Builtin| std::ptr::eq(builtin, part);
        let Some(primitive) = builtin.primitive else {
            return match () {
                () if is(&parts::OPTIONS) => types.array(item, None),
                () if [&parts::CHECK, &parts::LOOK_UP, &parts::DRAW_FROM, &parts::OPEN]
                    .into_iter()
                    .any(is) =>
                {
                    item
                }
                () => self.declared_type(builtin, args),
            };
        };
        match primitive {
            Len | Count => Ty::of(NATURAL),
            IndexOf => Ty::of(NATURAL | NULL),
            First | Last => item.or(text),
            Take | Drop => self.some_of(a.only(ARRAY)).or(text),
            Cut => {
                let part = self.some_of(a.only(ARRAY)).or(text);
                self.study.types.array(part, Some(2))
            }
            Reverse | Rotate | Sort => a.only(ARRAY).or(text),
            Highest | Lowest | Unique | RemoveAt => self.some_of(a),
            Without => {
                let counts = self.with_elements(a.only(DICT), &mut |_, _| Ty::of(NATURAL));
                let left = self.some_of(a.only(ARRAY));
                self.study.types.join(counts, left)
            }
            Flatten => {
                let (mut nested, mut leaves) = (item, Ty::NEVER);
                while nested.kinds != 0 && !nested.is_opaque() {
                    types.widen(&mut leaves, nested.only(!ARRAY));
                    nested = types.item(nested);
                }
                if nested.is_opaque() {
                    leaves = types.opaque([a]);
                }
                types.array(leaves, None)
            }
            Transpose => {
                let column = types.array(types.item(item), None);
                types.array(column, None)
            }
            Append => {
                let item = types.join(item, b);
                types.array(item, None)
            }
            Concat | Zip => {
                let items: Vec<Ty> = args.iter().map(|part| types.item(part.ty)).collect();
                let mut item = types.join_all(items);
                if primitive == Zip {
                    item = types.array(item, Some(args.len() as u32));
                }
                types.array(item, None)
            }
            Update => self.stored_type(a, &[Step { key: args[2], is_field: false }], b),
            Min | Max if args.len() == 1 => {
                types.join(elements, if a.may(DISTRIBUTION) { keys } else { Ty::NEVER })
            }
            Min | Max | Clamp => {
                let either = |_: &Self, a: Ty, b: Ty| {
                    a.or(b.kinds & SCALAR | if a.may(BOOL) || b.may(BOOL) { NATURAL } else { 0 })
                };
                args[1..].iter().fold(a, |all, next| self.broadcast(all, next.ty, &either))
            }
            Argmin | Argmax => places,
            Where | Keys => types.array(places, None),
            Values => types.array(elements.or(text), None),
            Sum | Product => self.binary_type(BinaryOp::Multiply, elements, Ty::of(INT)).or(INT),
            Cumsum => self.binary_type(BinaryOp::Multiply, a, Ty::of(INT)),
            Mean | Variance | Sd => {
                self.binary_type(BinaryOp::Divide, cards, elements.only(BOXED).or(INT)).or(INT)
            }
            Median => cards.or(if cards.may(BOOL) { NATURAL } else { 0 }),
            Modes | Sample => types.array(cards, None),
            Shuffle => types.array(cards, types.length(a)),
            Deal => {
                let hand = types.array(cards, None);
                types.array(hand, None)
            }
            Choose => cards,
            Tally => types.table(DISTRIBUTION, item, Ty::of(NATURAL)),
            Freq if a.is(ARRAY) => types.table(DISTRIBUTION, item, Ty::of(NATURAL | FLOAT)),
            Get => {
                let found = self.part_type(a, args[1]);
                self.study.types.join(found, c)
            }
            Merge => self.merged_type(a, b),
            Dict => {
                let values = types.join(types.item(b), b.only(!ARRAY));
                types.table(PLAIN_DICT, item, values)
            }
            Number => {
                self.broadcast(a, Ty::of(NULL), &|this, _, _| this.numbers(INT | FLOAT, &[a]))
            }
            Upper | Lower | Trim | Percent | Replace => {
                self.broadcast(a, Ty::of(NULL), &|_, _, _| Ty::of(TEXT))
            }
            Pad if a.is(SCALAR) => Ty::of(TEXT),
            Split => types.array(Ty::of(TEXT), None),
            Abs => self.binary_type(BinaryOp::Multiply, a, Ty::of(INT)),
            _ => self.declared_type(builtin, args),
        }
    }

    /// From what is declared with a built-in.
    fn declared_type(&mut self, builtin: &Builtin, args: &[Val]) -> Ty {
        let sources: Vec<Ty> = args.iter().map(|arg| arg.ty).collect();
        let opaque = self.study.types.opaque(sources.iter().copied());
        let single = match builtin.result {
            Type::Any => opaque,
            Type::Null => Ty::of(NULL),
            Type::Boolean => Ty::of(BOOL),
            Type::Int | Type::Whole => self.numbers(INT, &sources),
            Type::Number => self.numbers(INT | FLOAT, &sources),
            Type::Text => Ty::of(TEXT),
            Type::Array => opaque.only(ARRAY),
            Type::Dictionary => opaque.only(DICT),
        };
        match sources[..builtin.paired_args(args.len()).min(args.len())].split_first() {
            Some((first, others)) => {
                let spread = |all, next: &Ty| self.broadcast(all, *next, &|_, _, _| single);
                [Ty::of(NULL)].iter().chain(others).fold(*first, spread)
            }
            None => single,
        }
    }
}
