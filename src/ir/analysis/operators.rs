//! The shapes that operators, indices and stores give. Whatever would fail gives nothing.

use std::sync::Arc;

use super::shape::{DictShape, Shape, Shapes};
use crate::syntax::ast::BinaryOp;

/// One step from a value to a part of it.
#[derive(Clone)]
pub enum Part {
    /// With its text, if that is constant.
    Index(Shape, Option<Arc<str>>),
    Field(Arc<str>),
}

impl Shapes {
    pub fn items(&self, shape: Shape) -> Shape {
        self.parts(shape).array.map_or(Shape::NEVER, |array| array.items)
    }

    pub fn keys(&self, shape: Shape) -> Shape {
        self.parts(shape).dict.as_ref().map_or(Shape::NEVER, |dict| dict.keys)
    }

    /// The elements of an array, or the values of a dictionary.
    pub fn values(&mut self, shape: Shape) -> Shape {
        let parts = self.parts(shape).clone();
        self.join_all(parts.dict.iter().flat_map(DictShape::each_value).chain([self.items(shape)]))
    }

    /// The elements of an array, the keys of a dictionary, or the characters of a text.
    pub fn members(&mut self, shape: Shape) -> Shape {
        self.join_all([self.items(shape), self.keys(shape), text_of(shape)])
    }

    pub fn is_array(&self, shape: Shape) -> bool {
        let parts = self.parts(shape);
        let is_only =
            parts.code.is_empty() && parts.dict.is_none() && shape.singles() == Shape::NEVER;
        is_only && parts.array.is_some()
    }

    /// Its length, if it is always an array of the same one.
    pub fn length(&self, shape: Shape) -> Option<usize> {
        self.parts(shape).array.filter(|_| self.is_array(shape))?.length
    }

    /// Whether it is always a single value of one of these `kinds`, or an array of them.
    pub fn is_flat_of(&self, shape: Shape, kinds: Shape) -> bool {
        shape.is(kinds)
            || self.is_array(shape.without(kinds))
                && self.items(shape).without(kinds) == Shape::NEVER
    }

    /// Its fields, if it is always a record of the same ones.
    pub fn record(&self, shape: Shape) -> Option<&[(Arc<str>, Shape)]> {
        let parts = self.parts(shape);
        let is_dict = parts.code.is_empty() && parts.array.is_none();
        let dict = parts.dict.as_ref().filter(|_| is_dict && shape.singles() == Shape::NEVER)?;
        dict.is_record.then_some(&dict.fields)
    }

    pub fn may_be_quote(&self, shape: Shape) -> bool {
        self.parts(shape).code.iter().any(|code| code.is_quote)
    }

    pub fn may_be_function(&self, shape: Shape) -> bool {
        self.parts(shape).code.iter().any(|code| !code.is_quote)
    }

    pub fn may_be_data(&self, shape: Shape) -> bool {
        let parts = self.parts(shape);
        shape.may_be(Shape::SINGLE) || parts.array.is_some() || parts.dict.is_some()
    }

    pub fn binary(&mut self, op: BinaryOp, left: Shape, right: Shape) -> Shape {
        use BinaryOp::*;
        let both = self.leaves(left).or_single(self.leaves(right));
        let leaf = match op {
            Range => return self.array(Shape::WHOLE, None),
            In | NotIn => return self.membership(left, right),
            Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual => Shape::BOOLEAN,
            Add if [left, right].iter().any(|side| side.is(Shape::TEXT)) => return Shape::TEXT,
            Add => closed_arithmetic(both).or_single(text_of(both)),
            Subtract | Multiply | Remainder => closed_arithmetic(both),
            Divide | Power => Shape::NUMBER,
        };
        self.by_element(&[left, right], leaf)
    }

    fn membership(&mut self, sought: Shape, among: Shape) -> Shape {
        let Some(array) = self.parts(sought).array else { return Shape::BOOLEAN };
        let is_nested = self.parts(array.items).array.is_some();
        let flags = self.array(if is_nested { Shape::DATA } else { Shape::BOOLEAN }, array.length);
        let is_sought_whole = sought.may_be(Shape::SINGLE)
            || [sought, among].iter().any(|shape| self.parts(*shape).dict.is_some());
        if is_sought_whole { flags.or_single(Shape::BOOLEAN) } else { flags }
    }

    /// For an operation that reaches into its operands, and gives `leaf` for single values.
    pub fn by_element(&mut self, operands: &[Shape], leaf: Shape) -> Shape {
        if operands.iter().any(|operand| self.is_bottomless(*operand)) {
            return Shape::DATA;
        }
        // A text takes in the whole of whatever is added to it.
        let may_be_single = operands.iter().all(|operand| operand.may_be(Shape::SINGLE))
            || leaf.may_be(Shape::TEXT) && operands.iter().any(|it| it.may_be(Shape::TEXT));
        let mut result = if may_be_single { leaf } else { Shape::NEVER };
        let inside = |this: &mut Self| {
            let inner = |operand: &Shape| this.values(*operand).or_single(*operand);
            let inner: Vec<Shape> = operands.iter().map(inner).collect();
            this.by_element(&inner, leaf)
        };
        let mut arrays = operands.iter().filter_map(|operand| self.parts(*operand).array);
        if let Some(first) = arrays.next() {
            let length = first.length.filter(|_| arrays.all(|other| other.length == first.length));
            let items = inside(self);
            let array = self.array(items, length);
            result = self.join(result, array);
        }
        if operands.iter().any(|operand| self.parts(*operand).dict.is_some()) {
            let keys: Vec<Shape> = operands.iter().map(|operand| self.keys(*operand)).collect();
            let dict = DictShape::of(self.join_all(keys), inside(self));
            let dict = self.dict(dict);
            result = self.join(result, dict);
        }
        result
    }

    pub fn get(&mut self, base: Shape, part: &Part) -> Shape {
        if self.is_bottomless(base) {
            return self.items(base);
        }
        let parts = self.parts(base).clone();
        let entry = parts.dict.as_ref().map_or(Shape::NEVER, |dict| match part {
            Part::Field(name) | Part::Index(_, Some(name)) => dict.field(name),
            Part::Index(key, None) if key.may_be(Shape::TEXT) => self.join_all(dict.each_value()),
            Part::Index(..) => dict.others,
        });
        let element = parts.array.map_or(Shape::NEVER, |array| match part {
            Part::Field(_) => {
                let cell = self.get(array.items, part);
                self.array(cell, array.length)
            }
            Part::Index(index, _) => {
                let one = if index.may_be(Shape::WHOLE) { array.items } else { Shape::NEVER };
                let several = match self.parts(*index).array {
                    Some(rows) if self.parts(rows.items).array.is_some() => self.made_of(&[base]),
                    Some(_) => self.array(array.items, None),
                    None => Shape::NEVER,
                };
                self.join(one, several)
            }
        });
        self.join_all([entry, element, text_of(base)])
    }

    /// `base`, once `value` has been stored at the end of `path` in it.
    pub fn store(&mut self, base: Shape, path: &[Part], value: Shape) -> Shape {
        let Some((first, rest)) = path.split_first() else { return value };
        let inner = if rest.is_empty() { Shape::NEVER } else { self.get(base, first) };
        let inner = self.store(inner, rest, value);
        self.put(base, first, inner)
    }

    pub fn put(&mut self, base: Shape, part: &Part, value: Shape) -> Shape {
        if self.is_bottomless(base) {
            return self.made_of(&[base, value]);
        }
        let parts = self.parts(base).clone();
        let array = parts.array.map_or(Shape::NEVER, |array| {
            // Several places each take their own element of an array.
            let spread = self.join(value, self.items(value));
            let stored = match part {
                Part::Field(_) => self.put(array.items, part, spread),
                Part::Index(index, _) if self.are_flat_arrays([*index, value]) => self.items(value),
                Part::Index(index, _) if self.parts(*index).array.is_some() => spread,
                Part::Index(..) => value,
            };
            let items = self.join(array.items, stored);
            self.array(items, array.length)
        });
        let dict = parts.dict.clone().map_or(Shape::NEVER, |dict| {
            let dict = self.insert(dict, part, value);
            self.dict(dict)
        });
        self.join_all([array, dict, text_of(base)])
    }

    fn are_flat_arrays(&self, shapes: [Shape; 2]) -> bool {
        shapes.iter().all(|it| self.is_array(*it) && self.is_flat_of(*it, Shape::SINGLE))
    }

    fn insert(&mut self, mut dict: DictShape, part: &Part, value: Shape) -> DictShape {
        match part {
            Part::Field(name) | Part::Index(_, Some(name)) => {
                dict.keys = dict.keys.or_single(Shape::TEXT);
                if let Some((_, field)) = dict.fields.iter_mut().find(|(own, _)| own == name) {
                    *field = value;
                    return dict;
                }
                dict.fields.push((name.clone(), value));
            }
            Part::Index(key, None) => {
                dict.keys = self.join(dict.keys, *key);
                let fields = dict.fields.iter_mut().filter(|_| key.may_be(Shape::TEXT));
                for shape in fields.map(|(_, shape)| shape).chain([&mut dict.others]) {
                    *shape = self.join(*shape, value);
                }
            }
        }
        DictShape { is_record: false, ..dict }
    }
}

/// What adding or multiplying single values of this shape gives.
pub fn closed_arithmetic(operands: Shape) -> Shape {
    if operands.may_be(Shape::INEXACT) { Shape::NUMBER } else { Shape::WHOLE }
}

/// The part of `shape` that is text.
pub fn text_of(shape: Shape) -> Shape {
    if shape.may_be(Shape::TEXT) { Shape::TEXT } else { Shape::NEVER }
}
