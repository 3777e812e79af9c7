//! Between words and the evaluator's values.

use super::heap::Heap;
use super::{Outcome, Stop};
use crate::compile::types::{self, ALL_CODE, Ty, Types};
use crate::compile::word::*;
use crate::library;
use crate::tree::Program;
use crate::value::{Closure, CodeId, Dict, Distribution, Entries, Text, Value};

/// A word may stand for a vast value, if its parts are shared. This bounds the copy.
const MOST_EXPORTED_ITEMS: usize = 1 << 24;

/// Boxes are not freed before the trial ends.
const MOST_BOXES: usize = 1 << 20;

/// A constant this long is converted once, and kept.
const KEPT_FROM: usize = 4;

impl Heap {
    pub fn import(&mut self, value: &Value) -> Outcome<Word> {
        let word = match value {
            Value::Null => NULL,
            Value::False => FALSE,
            Value::True => TRUE,
            Value::Int(n) if let Some(word) = checked_int(*n) => word,
            Value::Float(x) if let Some(word) = float(x.get()) => word,
            Value::Int(_) | Value::Float(_) | Value::Big(_) | Value::Fraction(_) => {
                if self.boxed.len() >= MOST_BOXES {
                    return Err(Stop::Failed);
                }
                self.boxed.push(value.clone());
                (self.boxed.len() as Word - 1) << 4 | BOXED
            }
            Value::Text(text) if self.holds_only_constants => self.texts.symbol(text.as_bytes()),
            Value::Text(text) => self.texts.computed(text)?,
            Value::Array(items) => self.import_all(ARRAY, 0, items.iter())?,
            Value::Dict(dict) => self.import_dict(dict, value)?,
            Value::Quote(closure) | Value::Function(closure) => {
                let code = Code::new(closure.code, matches!(value, Value::Quote(_)));
                let word =
                    self.import_all(CLOSURE, count(code.0 as usize), closure.captures().iter())?;
                (0..self.len(word)).for_each(|at| _ = self.shared_item(word, at));
                word
            }
        };
        if self.holds_only_constants && is_pointer(word) {
            self.constant_objects.push(word);
            self.share(word);
        }
        Ok(word)
    }

    fn import_all<'a>(
        &mut self,
        tag: Word,
        shape: u64,
        items: impl ExactSizeIterator<Item = &'a Value>,
    ) -> Outcome<Word> {
        self.step(0)?;
        let object = self.object(tag, shape, items.len())?;
        for item in items {
            let item = self.import(item)?;
            self.push(object, item);
        }
        Ok(object)
    }

    fn import_dict(&mut self, dict: &Dict, whole: &Value) -> Outcome<Word> {
        // A word has no place for which entries of a sweep's row are its settings.
        if dict.settings() > 0 {
            return Err(Stop::Failed);
        }
        let mut word;
        if self.holds_only_constants {
            let keys: Vec<Word> =
                dict.keys().map(|key| self.import(key)).collect::<Outcome<_>>()?;
            let shape = self.constant_shape(&keys)?;
            word = self.import_all(DICT, shape, dict.values())?;
        } else {
            word = self.dict(dict.len())?;
            for (key, value) in dict.iter() {
                let (key, value) = (self.import(key)?, self.import(value)?);
                word = self.insert(word, key, value)?;
            }
        }
        match dict.distribution() {
            // A word has no place for the tail that was cut off, so the original must be kept.
            Some(Distribution { cut_off: Some(_), .. }) if !self.holds_only_constants => {
                Err(Stop::Failed)
            }
            Some(distribution) => {
                self.exported.extend(distribution.cut_off.map(|_| (word, whole.clone())));
                Ok(self.make_distribution(word, distribution.weights))
            }
            None => Ok(word),
        }
    }

    pub fn export(&mut self, word: Word, program: &Program) -> Outcome<Value> {
        self.export_within(word, program, 0, &mut { MOST_EXPORTED_ITEMS })
    }

    fn export_within(
        &mut self,
        word: Word,
        program: &Program,
        depth: u32,
        allowance: &mut usize,
    ) -> Outcome<Value> {
        match word {
            NULL => return Ok(Value::Null),
            FALSE | TRUE => return Ok(Value::from(word == TRUE)),
            _ if let Some(n) = as_int(word) => return Ok(Value::Int(n)),
            _ if let Some(x) = as_float(word) => return Ok(Value::float(x)?),
            _ if is_text(word) => return Ok(Value::Text(Text::within_limit(self.texts.get(word)))),
            _ if word & HANDLE_TAG == BOXED => return Ok(self.boxed[word as usize >> 4].clone()),
            _ => {}
        }
        let is_constant = word < self.shape_zone.end;
        if is_constant && let Some(known) = self.exported.get(&word) {
            return Ok(known.clone());
        }
        self.step(depth)?;
        let len = self.len(word);
        *allowance = allowance.checked_sub(len).ok_or(Stop::Failed)?;
        let mut export_all = |heap: &mut Self, object: Word| {
            let each =
                |at| heap.export_within(heap.item(object, at), program, depth + 1, allowance);
            (0..len).map(each).collect::<Outcome<Vec<Value>>>()
        };
        let items = export_all(self, word)?;
        let value = match word & TAG {
            ARRAY => Value::array(items)?,
            DICT => {
                let entries: Entries =
                    export_all(self, self.keys(word))?.into_iter().zip(items).collect();
                Value::Dict(match self.weights(word) {
                    Some(weights) => Dict::distribution_of(entries, Distribution::new(weights))?,
                    None => Dict::new(entries)?,
                })
            }
            _ => match self.code(word).id() {
                CodeId::Builtin(id) => library::by_id(id).to_value(),
                code @ CodeId::Unit(unit) => {
                    let text = Text::within_limit(&*program.unit(unit).text);
                    let wrap =
                        if self.code(word).is_quote() { Value::Quote } else { Value::Function };
                    wrap(Closure::new(code, text, items)?)
                }
            },
        };
        if is_constant && len >= KEPT_FROM {
            self.exported.insert(word, value.clone());
        }
        Ok(value)
    }

    pub fn kind(&self, word: Word) -> types::Kinds {
        match word & TAG {
            INT if (word as i64) < 0 => types::NEGATIVE,
            INT => types::NATURAL,
            ARRAY => types::ARRAY,
            SYMBOL => types::SYMBOL,
            DICT if self.is_plain_dict(word) => types::PLAIN_DICT,
            DICT => types::DISTRIBUTION,
            FLOAT => types::FLOAT,
            CLOSURE if self.code(word).is_quote() => types::QUOTE,
            CLOSURE => types::FUNCTION,
            _ if word == NULL => types::NULL,
            _ if is_immediate(word) => types::BOOL,
            _ if is_text(word) => types::COMPUTED_TEXT,
            _ => types::BOXED,
        }
    }

    /// Whether `word` is of type `ty`, at every depth.
    pub fn inhabits(&self, word: Word, ty: Ty, types: &Types) -> bool {
        if !ty.may(self.kind(word)) {
            return false;
        }
        let parts = types.parts(ty);
        match word & TAG {
            ARRAY => {
                parts.length.is_none_or(|length| length as usize == self.len(word))
                    && self.items(word).iter().all(|item| self.inhabits(*item, parts.item, types))
            }
            DICT => {
                let keys = self.items(self.keys(word));
                let is_in_place = |field: &types::Field| {
                    field.position.is_none_or(|at| keys.get(at as usize) == Some(&field.key))
                };
                let fits = |(key, value): (&Word, &Word)| match key & TAG {
                    SYMBOL => self.inhabits(*value, parts.field(*key).ty, types),
                    _ => {
                        self.inhabits(*key, parts.other_keys, types)
                            && self.inhabits(*value, parts.other_values, types)
                    }
                };
                parts.fields.iter().all(is_in_place) && keys.iter().zip(self.items(word)).all(fits)
            }
            CLOSURE => {
                let (code, captures) = (self.code(word), self.items(word));
                let fit = |expected: &Vec<Ty>| {
                    captures.iter().zip(expected).all(|(word, ty)| self.inhabits(*word, *ty, types))
                };
                (parts.code == [ALL_CODE] || parts.code.contains(&code))
                    && types.closures.get(&code).is_some_and(fit)
            }
            _ => true,
        }
    }
}
