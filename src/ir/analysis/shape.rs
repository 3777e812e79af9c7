//! Shapes: what a value may be, down to the code that may be in each of its parts.
//!
//! A shape stands for a set of values. Its parts are interned in [`Shapes`], so it is copied and
//! compared as one word. Below a fixed depth it says only which code may be anywhere inside.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use crate::sorted::CompactSort;
use crate::value::{CodeId, UnitId, Value};

const MOST_DEPTH: u8 = 5;
const MOST_FIELDS: usize = 64;

/// A larger value is not looked into, except for its code.
const MOST_INSPECTED_ITEMS: u64 = 10_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape {
    /// A bit for each kind of single value.
    singles: u8,
    parts: u32,
}

impl Shape {
    /// Of code that never gives a value.
    pub const NEVER: Self = Self::single(0);
    pub const NULL: Self = Self::single(1);
    pub const BOOLEAN: Self = Self::single(2);
    pub const WHOLE: Self = Self::single(4);
    /// Floats and fractions.
    pub const INEXACT: Self = Self::single(8);
    pub const TEXT: Self = Self::single(16);
    /// Only of a global.
    pub const UNSET: Self = Self::single(32);

    pub const NUMBER: Self = Self::WHOLE.or_single(Self::INEXACT);
    /// What arithmetic takes without rounding.
    pub const COUNTABLE: Self = Self::WHOLE.or_single(Self::BOOLEAN);
    pub const NUMERIC: Self = Self::NUMBER.or_single(Self::BOOLEAN);
    pub const SINGLE: Self = Self::NUMERIC.or_single(Self::NULL).or_single(Self::TEXT);
    pub const DATA: Self = Self { parts: 1, ..Self::SINGLE };

    const fn single(singles: u8) -> Self {
        Self { singles, parts: 0 }
    }

    /// This, or one of the single values of `other`.
    pub const fn or_single(self, other: Self) -> Self {
        Self { singles: self.singles | other.singles, ..self }
    }

    pub fn without(self, kinds: Self) -> Self {
        Self { singles: self.singles & !kinds.singles, ..self }
    }

    pub fn singles(self) -> Self {
        Self::single(self.singles)
    }

    /// Whether it may be a single value of one of these `kinds`.
    pub fn may_be(self, kinds: Self) -> bool {
        self.singles & kinds.singles != 0
    }

    /// Whether it is always a single value of one of these `kinds`.
    pub fn is(self, kinds: Self) -> bool {
        self.may_be(kinds) && self.without(kinds) == Self::NEVER
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code {
    pub id: CodeId,
    pub is_quote: bool,
}

impl Code {
    pub fn unit(&self) -> Option<UnitId> {
        if let CodeId::Unit(unit) = self.id { Some(unit) } else { None }
    }
}

/// What a value may be if it is not a single one.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Parts {
    /// In order, without repeats.
    pub code: Vec<Code>,
    pub array: Option<ArrayShape>,
    pub dict: Option<DictShape>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ArrayShape {
    pub items: Shape,
    pub length: Option<usize>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct DictShape {
    pub keys: Shape,
    pub fields: Vec<(Arc<str>, Shape)>,
    /// The values at all other keys.
    pub others: Shape,
    /// Whether it is a plain dictionary of just these fields, in this order.
    pub is_record: bool,
}

impl DictShape {
    pub fn of(keys: Shape, values: Shape) -> Self {
        Self { keys, others: values, ..Self::default() }
    }

    pub fn field(&self, name: &str) -> Shape {
        self.fields.iter().find(|(own, _)| **own == *name).map_or(self.others, |(_, shape)| *shape)
    }

    pub fn each_value(&self) -> impl Iterator<Item = Shape> {
        self.fields.iter().map(|(_, shape)| *shape).chain([self.others])
    }

    fn names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.fields.iter().map(|(name, _)| name)
    }
}

struct Entry {
    parts: Rc<Parts>,
    depth: u8,
    /// The single values and the code inside it, at any depth. Its own code is among that.
    leaves: Shape,
    code: Vec<Code>,
}

pub struct Shapes {
    entries: Vec<Entry>,
    ids: HashMap<Rc<Parts>, u32>,
    joins: HashMap<(u32, u32), u32>,
    trimmed: HashMap<(u32, u8), u32>,
}

impl Shapes {
    pub fn new() -> Self {
        let (entries, ids, joins, trimmed) = Default::default();
        let mut shapes = Self { entries, ids, joins, trimmed };
        shapes.intern(Parts::default());
        assert_eq!(shapes.anything(Vec::new()), Shape::DATA);
        shapes
    }

    pub fn parts(&self, shape: Shape) -> &Rc<Parts> {
        &self.entries[shape.parts as usize].parts
    }

    /// The code that it may be or hold.
    pub fn code_within(&self, shape: Shape) -> &[Code] {
        &self.entries[shape.parts as usize].code
    }

    /// The single values that it may be or hold.
    pub fn leaves(&self, shape: Shape) -> Shape {
        self.entries[shape.parts as usize].leaves.or_single(shape)
    }

    /// Whether its parts are like itself, all the way down.
    pub fn is_bottomless(&self, shape: Shape) -> bool {
        self.parts(shape).array.is_some_and(|array| array.items.parts == shape.parts)
    }

    /// Any value, with this `code` anywhere in it.
    pub fn anything(&mut self, mut code: Vec<Code>) -> Shape {
        code.sort_compact();
        code.dedup();
        let is_it = |(id, entry): &(u32, &Entry)| {
            entry.depth == 0 && *id != 0 && entry.parts.array.is_some() && entry.code == code
        };
        if let Some((parts, _)) = (0..).zip(&self.entries).find(is_it) {
            return Shape { parts, ..Shape::SINGLE };
        }
        let whole = Shape { parts: self.entries.len() as u32, ..Shape::SINGLE };
        let array = Some(ArrayShape { items: whole, length: None });
        let dict = Some(DictShape::of(Shape::DATA, whole));
        let parts = Rc::new(Parts { code: code.clone(), array, dict });
        self.ids.insert(parts.clone(), whole.parts);
        self.entries.push(Entry { parts, depth: 0, leaves: Shape::SINGLE, code });
        whole
    }

    /// Anything that can be made of `sources`.
    pub fn made_of(&mut self, sources: &[Shape]) -> Shape {
        let code = sources.iter().flat_map(|source| self.code_within(*source)).copied().collect();
        self.anything(code)
    }

    pub fn code(&mut self, code: Vec<Code>) -> Shape {
        self.intern(Parts { code, ..Parts::default() })
    }

    pub fn array(&mut self, items: Shape, length: Option<usize>) -> Shape {
        let items = self.trim(items, MOST_DEPTH - 1);
        self.intern(Parts { array: Some(ArrayShape { items, length }), ..Parts::default() })
    }

    pub fn dict(&mut self, dict: DictShape) -> Shape {
        let dict = Some(self.trim_dict(dict, MOST_DEPTH - 1));
        self.intern(Parts { dict, ..Parts::default() })
    }

    /// A dictionary of these entries, each with the text of its key if that is constant.
    pub fn entries(&mut self, entries: Vec<(Option<Arc<str>>, Shape, Shape)>) -> Shape {
        let is_record =
            entries.len() <= MOST_FIELDS && entries.iter().all(|(name, ..)| name.is_some());
        let mut dict = DictShape { is_record, ..DictShape::default() };
        for (name, key, value) in entries {
            dict.keys = self.join(dict.keys, key);
            match name.filter(|_| is_record) {
                Some(name) => match dict.fields.iter_mut().find(|(own, _)| *own == name) {
                    Some((_, earlier)) => *earlier = value,
                    None => dict.fields.push((name, value)),
                },
                None => dict.others = self.join(dict.others, value),
            }
        }
        self.dict(dict)
    }

    pub fn of_value(&mut self, value: &Value) -> Shape {
        self.of_part(value, MOST_DEPTH)
    }

    fn of_part(&mut self, value: &Value, depth: u8) -> Shape {
        match value {
            Value::Null => Shape::NULL,
            Value::False | Value::True => Shape::BOOLEAN,
            Value::Int(_) | Value::Big(_) => Shape::WHOLE,
            Value::Float(_) | Value::Fraction(_) => Shape::INEXACT,
            Value::Text(_) => Shape::TEXT,
            Value::Quote(closure) => self.code(vec![Code { id: closure.code, is_quote: true }]),
            Value::Function(closure) => self.code(vec![Code { id: closure.code, is_quote: false }]),
            _ if depth == 0 || value.item_count() > MOST_INSPECTED_ITEMS => {
                let mut code = Vec::new();
                gather_code(value, &mut code);
                let inside = self.anything(code);
                match value {
                    _ if depth == 0 => inside,
                    Value::Array(items) => self.array(inside, Some(items.len())),
                    _ => self.dict(DictShape::of(Shape::DATA, inside)),
                }
            }
            Value::Array(items) => {
                let each =
                    items.iter().map(|item| self.of_part(item, depth - 1)).collect::<Vec<_>>();
                let each = self.join_all(each);
                self.array(each, Some(items.len()))
            }
            Value::Dict(dict) => {
                let is_plain = dict.distribution().is_none();
                let entry = |(key, value): (&Value, &Value)| {
                    let name = key.as_str().filter(|_| is_plain).map(Arc::from);
                    (name, self.of_part(key, depth - 1), self.of_part(value, depth - 1))
                };
                let mut entries: Vec<_> = dict.iter().map(entry).collect();
                // A distribution gives 0 for an outcome that it lacks.
                entries.extend((!is_plain).then_some((None, Shape::NEVER, Shape::WHOLE)));
                self.entries(entries)
            }
        }
    }

    pub fn join_all(&mut self, shapes: impl IntoIterator<Item = Shape>) -> Shape {
        shapes.into_iter().fold(Shape::NEVER, |all, shape| self.join(all, shape))
    }

    /// The shape of a value that has either.
    pub fn join(&mut self, a: Shape, b: Shape) -> Shape {
        let pair = (a.parts.min(b.parts), a.parts.max(b.parts));
        let parts = if pair.0 == 0 || pair.0 == pair.1 {
            pair.1
        } else if let Some(known) = self.joins.get(&pair) {
            *known
        } else {
            let joined = self.join_parts(a, b).parts;
            *self.joins.entry(pair).or_insert(joined)
        };
        Shape { singles: a.singles | b.singles, parts }
    }

    fn join_parts(&mut self, a: Shape, b: Shape) -> Shape {
        if self.is_bottomless(a) && self.is_bottomless(b) {
            return self.made_of(&[a, b]);
        }
        let (a, b) = (self.parts(a).clone(), self.parts(b).clone());
        let mut code = [&a.code[..], &b.code].concat();
        code.sort_compact();
        code.dedup();
        let array = match (a.array, b.array) {
            (Some(a), Some(b)) => Some(ArrayShape {
                items: self.join(a.items, b.items),
                length: a.length.filter(|_| a.length == b.length),
            }),
            (a, b) => a.or(b),
        };
        let dict = match (&a.dict, &b.dict) {
            (Some(a), Some(b)) => Some(self.join_dicts(a, b)),
            (a, b) => a.as_ref().or(b.as_ref()).cloned(),
        };
        self.intern(Parts { code, array, dict })
    }

    pub fn join_dicts(&mut self, a: &DictShape, b: &DictShape) -> DictShape {
        let only_in_b = b.names().filter(|name| a.names().all(|own| own != *name));
        let field = |name: &Arc<str>| (name.clone(), self.join(a.field(name), b.field(name)));
        DictShape {
            fields: a.names().chain(only_in_b).map(field).collect(),
            keys: self.join(a.keys, b.keys),
            others: self.join(a.others, b.others),
            is_record: a.is_record && b.is_record && a.names().eq(b.names()),
        }
    }

    /// `shape`, saying nothing of its structure below `depth`.
    fn trim(&mut self, shape: Shape, depth: u8) -> Shape {
        if self.entries[shape.parts as usize].depth <= depth {
            return shape;
        }
        if let Some(&parts) = self.trimmed.get(&(shape.parts, depth)) {
            return Shape { parts, ..shape };
        }
        let trimmed = if depth == 0 {
            self.made_of(&[shape])
        } else {
            let Parts { code, array, dict } = Parts::clone(self.parts(shape));
            let array = array.map(|it| ArrayShape { items: self.trim(it.items, depth - 1), ..it });
            let dict = dict.map(|dict| self.trim_dict(dict, depth - 1));
            self.intern(Parts { code, array, dict })
        };
        self.trimmed.insert((shape.parts, depth), trimmed.parts);
        Shape { parts: trimmed.parts, ..shape }
    }

    fn trim_dict(&mut self, mut dict: DictShape, depth: u8) -> DictShape {
        let values = dict.fields.iter_mut().map(|(_, shape)| shape);
        for part in values.chain([&mut dict.keys, &mut dict.others]) {
            *part = self.trim(*part, depth);
        }
        dict
    }

    pub(super) fn intern(&mut self, mut parts: Parts) -> Shape {
        if let Some(dict) = &mut parts.dict {
            if dict.fields.len() > MOST_FIELDS {
                *dict = DictShape::of(dict.keys, self.join_all(dict.each_value()));
            }
            if !dict.is_record {
                dict.fields.retain(|(_, shape)| *shape != dict.others);
                dict.fields.sort_compact_by(|a, b| a.0.cmp(&b.0));
            }
        }
        if let Some(&parts) = self.ids.get(&parts) {
            return Shape { singles: 0, parts };
        }
        let (mut depth, mut leaves, mut code) = (0, Shape::NEVER, parts.code.clone());
        let values = parts.dict.iter().flat_map(DictShape::each_value);
        for inner in values.chain(parts.array.map(|array| array.items)) {
            depth = depth.max(self.entries[inner.parts as usize].depth + 1);
            leaves = leaves.or_single(self.leaves(inner));
            code.extend(self.code_within(inner));
        }
        if let Some(dict) = &parts.dict {
            depth = depth.max(self.entries[dict.keys.parts as usize].depth + 1);
        }
        code.sort_compact();
        code.dedup();
        let (id, parts) = (self.entries.len() as u32, Rc::new(parts));
        self.ids.insert(parts.clone(), id);
        self.entries.push(Entry { parts, depth, leaves, code });
        Shape { singles: 0, parts: id }
    }
}

fn gather_code(value: &Value, code: &mut Vec<Code>) {
    match value {
        _ if value.is_data() => {}
        Value::Array(items) => items.iter().for_each(|item| gather_code(item, code)),
        Value::Dict(dict) => dict.values().for_each(|item| gather_code(item, code)),
        Value::Quote(closure) | Value::Function(closure) => {
            let found = Code { id: closure.code, is_quote: matches!(value, Value::Quote(_)) };
            code.extend((!code.contains(&found)).then_some(found));
        }
        _ => {}
    }
}

#[cfg(test)]
impl Shapes {
    pub fn admits(&mut self, shape: Shape, value: &Value) -> bool {
        let parts = self.parts(shape).clone();
        match value {
            Value::Array(items) => parts.array.is_some_and(|array| {
                array.length.is_none_or(|length| length == items.len())
                    && items.iter().all(|item| self.admits(array.items, item))
            }),
            Value::Dict(entries) => parts.dict.as_ref().is_some_and(|dict| {
                let has_names =
                    entries.keys().map(Value::as_str).eq(dict.names().map(|it| Some(&**it)));
                let is_admitted = |(key, value): (&Value, &Value)| {
                    let expected = key.as_str().map_or(dict.others, |name| dict.field(name));
                    self.admits(dict.keys, key) && self.admits(expected, value)
                };
                (has_names || !dict.is_record) && entries.iter().all(is_admitted)
            }),
            Value::Quote(code) | Value::Function(code) => {
                parts.code.iter().any(|it| it.id == code.code)
            }
            single => shape.may_be(self.of_value(single)),
        }
    }
}
