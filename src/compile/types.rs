//! What may be in a word: a set of kinds, and what the collections and closures among them hold.
//!
//! Types form a lattice of finite height. One that would nest too deeply ends in [`Ty::DATA`] or
//! [`Ty::ANY`], which say nothing more.

use foldhash::HashMap;
use indexmap::IndexSet;

use super::word::{Code, Word};
use crate::sorted::{CompactSort, SortedMap};

pub type Kinds = u16;

pub const NULL: Kinds = 1;
pub const BOOL: Kinds = 1 << 1;
pub const NATURAL: Kinds = 1 << 2;
pub const NEGATIVE: Kinds = 1 << 3;
pub const FLOAT: Kinds = 1 << 4;
pub const BOXED: Kinds = 1 << 5;
pub const SYMBOL: Kinds = 1 << 6;
pub const COMPUTED_TEXT: Kinds = 1 << 7;
pub const ARRAY: Kinds = 1 << 8;
pub const PLAIN_DICT: Kinds = 1 << 9;
pub const DISTRIBUTION: Kinds = 1 << 10;
pub const QUOTE: Kinds = 1 << 11;
pub const FUNCTION: Kinds = 1 << 12;

pub const INT: Kinds = NATURAL | NEGATIVE;
pub const WHOLE: Kinds = INT | BOOL;
/// What arithmetic takes without a box.
pub const REAL: Kinds = WHOLE | FLOAT;
pub const NUMERIC: Kinds = REAL | BOXED;
pub const TEXT: Kinds = SYMBOL | COMPUTED_TEXT;
pub const IMMEDIATE: Kinds = NULL | REAL | SYMBOL;
pub const SCALAR: Kinds = NULL | NUMERIC | TEXT;
pub const DICT: Kinds = PLAIN_DICT | DISTRIBUTION;
pub const COLLECTION: Kinds = ARRAY | DICT;
pub const CODE: Kinds = QUOTE | FUNCTION;

const MOST_DEPTH: u8 = 7;

/// A dictionary with more constant keys than this is a table, not a record.
pub const MOST_FIELDS: usize = 64;

/// Stands for every closure in the study.
pub const ALL_CODE: Code = Code(u32::MAX);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ty {
    pub kinds: Kinds,
    parts: u32,
}

impl Ty {
    pub const NEVER: Self = Self::of(0);
    pub const DATA: Self = Self { kinds: SCALAR | COLLECTION, parts: 1 };
    pub const ANY: Self = Self { kinds: SCALAR | COLLECTION | CODE, parts: 2 };

    /// For kinds that have no parts.
    pub const fn of(kinds: Kinds) -> Self {
        Self { kinds, parts: 0 }
    }

    pub fn may(self, kinds: Kinds) -> bool {
        self.kinds & kinds != 0
    }

    pub fn is(self, kinds: Kinds) -> bool {
        self.kinds & !kinds == 0
    }

    pub fn only(self, kinds: Kinds) -> Self {
        let kinds = self.kinds & kinds;
        Self { kinds, parts: if kinds & !SCALAR == 0 { 0 } else { self.parts } }
    }

    pub fn or(self, scalars: Kinds) -> Self {
        Self { kinds: self.kinds | scalars, ..self }
    }

    /// Whether nothing is known of what it holds.
    pub fn is_opaque(self) -> bool {
        self.parts == Self::DATA.parts || self.parts == Self::ANY.parts
    }
}

/// What is under one constant text in a dictionary, if it is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub key: Word,
    pub ty: Ty,
    /// Known only if the field is always there, and always in this place.
    pub position: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Parts {
    pub item: Ty,
    pub length: Option<u32>,
    /// Sorted by key.
    pub fields: Vec<Field>,
    /// A dictionary's other keys, and their values.
    pub other_keys: Ty,
    pub other_values: Ty,
    /// Sorted.
    pub code: Vec<Code>,
}

impl Parts {
    pub fn field(&self, key: Word) -> Field {
        match self.fields.binary_search_by_key(&key, |field| field.key) {
            Ok(at) => self.fields[at],
            Err(_) if self.other_keys.may(SYMBOL) => {
                Field { key, ty: self.other_values, position: None }
            }
            Err(_) => Field { key, ty: Ty::NEVER, position: None },
        }
    }

    pub fn set_field(&mut self, field: Field) {
        match self.fields.binary_search_by_key(&field.key, |field| field.key) {
            Ok(at) => self.fields[at] = field,
            Err(at) => self.fields.insert(at, field),
        }
    }

    /// Whether the dictionary always has just these fields, in one order.
    pub fn is_record(&self) -> bool {
        self.other_keys == Ty::NEVER && self.fields.iter().all(|field| field.position.is_some())
    }

    pub fn children(&self) -> impl Iterator<Item = Ty> {
        let fields = self.fields.iter().map(|field| field.ty);
        fields.chain([self.item, self.other_keys, self.other_values])
    }
}

#[derive(Clone, Copy)]
struct Measure {
    depth: u8,
    holds_code: bool,
}

/// The table that types point into.
pub struct Types {
    parts: IndexSet<Parts, foldhash::fast::FixedState>,
    measures: Vec<Measure>,
    joins: HashMap<(Ty, Ty), Ty>,
    values: HashMap<u32, Ty>,
    /// The types of the captures of each closure that the study can make or find.
    pub closures: SortedMap<Code, Vec<Ty>>,
}

impl Default for Types {
    fn default() -> Self {
        let opaque = |ty, code| Parts {
            item: ty,
            other_keys: Ty::DATA,
            other_values: ty,
            code,
            ..Parts::default()
        };
        let parts = [Parts::default(), opaque(Ty::DATA, vec![]), opaque(Ty::ANY, vec![ALL_CODE])];
        Self {
            parts: parts.into_iter().collect(),
            measures: [false, false, true]
                .map(|holds_code| Measure { depth: 0, holds_code })
                .into(),
            joins: HashMap::default(),
            values: HashMap::default(),
            closures: Default::default(),
        }
    }
}

impl Types {
    /// Only the parts that belong to the kinds of `ty` mean anything.
    pub fn parts(&self, ty: Ty) -> &Parts {
        &self.parts[ty.parts as usize]
    }

    /// Whether there may be a closure inside it.
    pub fn holds_code(&self, ty: Ty) -> bool {
        ty.may(COLLECTION) && self.measures[ty.parts as usize].holds_code
    }

    /// Whether it nests as deeply as a type may.
    pub fn is_cut_short(&self, ty: Ty) -> bool {
        self.measures[ty.parts as usize].depth == MOST_DEPTH
    }

    pub fn has_code(&self, ty: Ty) -> bool {
        ty.may(CODE) || self.holds_code(ty)
    }

    /// The loosest type for something made from values of these types.
    pub fn opaque(&self, sources: impl IntoIterator<Item = Ty>) -> Ty {
        if sources.into_iter().any(|ty| self.has_code(ty)) { Ty::ANY } else { Ty::DATA }
    }

    pub fn make(&mut self, kinds: Kinds, parts: Parts) -> Ty {
        self.make_within(kinds, parts, MOST_DEPTH)
    }

    fn make_within(&mut self, kinds: Kinds, mut parts: Parts, depth: u8) -> Ty {
        if parts.fields.len() > MOST_FIELDS {
            parts.other_keys = parts.other_keys.or(SYMBOL);
            for field in std::mem::take(&mut parts.fields) {
                parts.other_values = self.join(parts.other_values, field.ty);
            }
        }
        let fields = parts.fields.iter_mut().map(|field| &mut field.ty);
        for ty in fields.chain([&mut parts.item, &mut parts.other_keys, &mut parts.other_values]) {
            *ty = self.truncate(*ty, depth - 1);
        }
        let unlisted = if parts.other_keys.may(SYMBOL) { parts.other_values } else { Ty::NEVER };
        parts.fields.retain(|field| field.position.is_some() || field.ty != unlisted);
        let depths = parts.children().map(|ty| self.measures[ty.parts as usize].depth);
        let measure = Measure {
            depth: 1 + depths.max().unwrap_or(0),
            holds_code: parts.children().any(|ty| self.has_code(ty)),
        };
        let (at, is_new) = self.parts.insert_full(parts);
        self.measures.extend(is_new.then_some(measure));
        Ty { kinds, parts: at as u32 }
    }

    fn truncate(&mut self, ty: Ty, depth: u8) -> Ty {
        match depth {
            _ if self.measures[ty.parts as usize].depth <= depth => ty,
            0 => self.opaque([ty]).only(ty.kinds),
            _ => self.make_within(ty.kinds, self.parts(ty).clone(), depth),
        }
    }

    pub fn array(&mut self, item: Ty, length: Option<u32>) -> Ty {
        self.make(ARRAY, Parts { item, length, ..Parts::default() })
    }

    /// A dictionary whose keys are not known one by one.
    pub fn table(&mut self, kinds: Kinds, keys: Ty, other_values: Ty) -> Ty {
        self.make(kinds, Parts { other_keys: as_key(keys), other_values, ..Parts::default() })
    }

    pub fn closure(&mut self, code: Code) -> Ty {
        let kind = if code.is_quote() { QUOTE } else { FUNCTION };
        self.make(kind, Parts { code: vec![code], ..Parts::default() })
    }

    /// The parts of its dictionaries alone.
    pub fn dict_parts(&self, ty: Ty) -> Parts {
        let Parts { fields, other_keys, other_values, .. } =
            self.parts(if ty.may(DICT) { ty } else { Ty::NEVER }).clone();
        Parts { fields, other_keys, other_values, ..Parts::default() }
    }

    pub fn item(&self, ty: Ty) -> Ty {
        if ty.may(ARRAY) { self.parts(ty).item } else { Ty::NEVER }
    }

    pub fn length(&self, ty: Ty) -> Option<u32> {
        self.parts(ty).length.filter(|_| ty.kinds == ARRAY)
    }

    /// The length of an array, or the number of fields of a record.
    pub fn size(&self, ty: Ty) -> Option<u32> {
        let parts = self.parts(ty);
        let is_record = ty.kinds == PLAIN_DICT && parts.is_record();
        self.length(ty).or(is_record.then_some(parts.fields.len() as u32))
    }

    pub fn keys(&self, ty: Ty) -> Ty {
        let parts = self.parts(if ty.may(DICT) { ty } else { Ty::NEVER });
        parts.other_keys.or(if parts.fields.is_empty() { 0 } else { SYMBOL })
    }

    pub fn values(&mut self, ty: Ty) -> Ty {
        if !ty.may(DICT) {
            return Ty::NEVER;
        }
        if let Some(known) = self.values.get(&ty.parts) {
            return *known;
        }
        let Parts { fields, other_values, .. } = self.parts(ty).clone();
        let values = fields.iter().fold(other_values, |all, field| self.join(all, field.ty));
        *self.values.entry(ty.parts).or_insert(values)
    }

    /// The items of its arrays and the values of its dictionaries.
    pub fn elements(&mut self, ty: Ty) -> Ty {
        let values = self.values(ty);
        self.join(self.item(ty), values)
    }

    /// The closures that it may be.
    pub fn code(&self, ty: Ty) -> Vec<Code> {
        let mut code = match &self.parts(ty).code[..] {
            [ALL_CODE] => self.closures.keys().copied().collect(),
            listed => listed.to_vec(),
        };
        code.retain(|code| ty.may(if code.is_quote() { QUOTE } else { FUNCTION }));
        code
    }

    pub fn join_all(&mut self, types: impl IntoIterator<Item = Ty>) -> Ty {
        types.into_iter().fold(Ty::NEVER, |all, ty| self.join(all, ty))
    }

    /// The least type that holds both.
    pub fn join(&mut self, a: Ty, b: Ty) -> Ty {
        let kinds = a.kinds | b.kinds;
        if b.is(SCALAR) || a.parts == Ty::ANY.parts || a == b {
            return Ty { kinds, parts: a.parts };
        }
        if a.is(SCALAR) || b.parts == Ty::ANY.parts {
            return Ty { kinds, parts: b.parts };
        }
        if let Some(known) = self.joins.get(&(a, b)) {
            return *known;
        }
        let (x, y) = (self.dict_parts(a), self.dict_parts(b));
        let mut parts = match (a.may(DICT), b.may(DICT)) {
            (true, true) => self.join_dicts(&x, &y),
            (true, false) => x,
            (false, _) => y,
        };
        parts.item = self.join(self.item(a), self.item(b));
        let mut lengths =
            [a, b].into_iter().filter(|ty| ty.may(ARRAY)).map(|ty| self.parts(ty).length);
        parts.length = lengths.next().flatten().filter(|n| lengths.all(|other| other == Some(*n)));
        let code = [a, b].into_iter().filter(|ty| ty.may(CODE)).flat_map(|ty| &self.parts(ty).code);
        parts.code = code.copied().collect();
        parts.code.sort_compact();
        parts.code.dedup();
        if parts.code.contains(&ALL_CODE) {
            parts.code = vec![ALL_CODE];
        }
        let joined = self.make(kinds, parts);
        *self.joins.entry((a, b)).or_insert(joined)
    }

    fn join_dicts(&mut self, a: &Parts, b: &Parts) -> Parts {
        let mut parts = Parts {
            other_keys: self.join(a.other_keys, b.other_keys),
            other_values: self.join(a.other_values, b.other_values),
            ..Parts::default()
        };
        for key in a.fields.iter().chain(&b.fields).map(|field| field.key) {
            let (x, y) = (a.field(key), b.field(key));
            let position = x.position.filter(|_| x.position == y.position);
            parts.set_field(Field { key, ty: self.join(x.ty, y.ty), position });
        }
        parts
    }

    /// Makes `place` hold `ty` too, and says whether that changed it.
    pub fn widen(&mut self, place: &mut Ty, ty: Ty) -> bool {
        let joined = self.join(*place, ty);
        std::mem::replace(place, joined) != joined
    }
}

/// What a value of this type is once it is a key: a text has been interned.
pub fn as_key(ty: Ty) -> Ty {
    ty.only(!(COMPUTED_TEXT | CODE)).or(if ty.may(TEXT) { SYMBOL } else { 0 })
}
