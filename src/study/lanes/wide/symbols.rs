//! Codes: one whole number for each text, for null and for each boolean.
//!
//! Codes count up from the least `i32`, and any number from [`Symbols::LEAST_NUMBER`] up stands for
//! itself. So a variable that is null in some lanes and a seat in others is still one column, and
//! two codes are equal just when their values are the `same`.

use indexmap::IndexSet;

use super::Wide;
use crate::study::lanes::column::{Ints, Mask, Pairing, Test};
use crate::value::Value;

/// Text that is longer, or that comes after this many, is being built rather than chosen.
const MOST_TEXT_BYTES: usize = 256;
const MOST_SYMBOLS: usize = 1 << 16;

pub struct Symbols(IndexSet<Value, foldhash::fast::FixedState>);

impl Default for Symbols {
    fn default() -> Self {
        Self([Value::False, Value::True, Value::Null].into_iter().collect())
    }
}

impl Symbols {
    const FALSE: i32 = i32::MIN;
    const TRUE: i32 = i32::MIN + 1;
    pub const LEAST_NUMBER: i32 = i32::MIN / 2;

    pub(super) fn encode(&mut self, value: &Value) -> Option<i32> {
        let index = match value {
            Value::Int(n) => return i32::try_from(*n).ok().filter(|n| *n >= Self::LEAST_NUMBER),
            Value::Text(text) if text.len() <= MOST_TEXT_BYTES && self.0.len() < MOST_SYMBOLS => {
                self.0.insert_full(value.clone()).0
            }
            Value::Null | Value::False | Value::True | Value::Text(_) => {
                self.0.get_index_of(value)?
            }
            _ => return None,
        };
        Some(i32::MIN + index as i32)
    }

    pub fn decode(&self, code: i32) -> Value {
        if code >= Self::LEAST_NUMBER {
            return Value::Int(code.into());
        }
        self.0.get_index(code.abs_diff(i32::MIN) as usize).cloned().unwrap_or_default()
    }

    /// The codes of `value`, if all that it holds have one.
    pub fn codes(&mut self, value: &Wide, lanes: &Mask) -> Option<Ints> {
        match value {
            Wide::Same(value) => self.encode(value).map(Ints::from),
            Wide::Codes(codes) => Some(codes.clone()),
            Wide::Ints(ints) => ints.within(Self::LEAST_NUMBER, i32::MAX, lanes),
            Wide::Flags(flags) => {
                Some(Ints::select(flags, &Self::TRUE.into(), &Self::FALSE.into()))
            }
            _ => None,
        }
    }

    /// The values that `codes` stand for, in the plainest form that their bounds allow.
    pub(super) fn values(&self, codes: Ints, lanes: &Mask) -> Wide {
        match codes.same() {
            Some(code) => Wide::Same(self.decode(code)),
            None if codes.low >= Self::LEAST_NUMBER => Wide::Ints(codes),
            None if codes.high <= Self::TRUE => {
                Wide::Flags(codes.lanes_where(Test::Equal, &Self::TRUE.into(), lanes))
            }
            None => Wide::Codes(codes),
        }
    }

    /// Numbers that differ wherever `codes` do, without the gap between symbols and numbers.
    pub fn closed_up(codes: &Ints, lanes: &Mask) -> Option<Ints> {
        let symbols = codes.lanes_where(Test::Less, &Self::LEAST_NUMBER.into(), lanes);
        let from = |start: i32, kind: &Mask| match kind.is_empty() {
            true => Some(start.into()),
            false => {
                let codes = codes.measured(kind);
                codes.pair(Pairing::Subtract, &codes.low.into(), kind)?.pair(
                    Pairing::Add,
                    &start.into(),
                    kind,
                )
            }
        };
        let of_symbols = from(0, &symbols)?;
        Some(Ints::select(
            &symbols,
            &of_symbols,
            &from(of_symbols.high + 1, &lanes.and_not(&symbols))?,
        ))
    }

    /// `codes` with 1 and 0 for booleans, as `=` sees them.
    pub fn counted(codes: Ints, lanes: &Mask) -> Ints {
        if codes.low > Self::TRUE {
            return codes;
        }
        [(Self::FALSE, 0), (Self::TRUE, 1)].into_iter().fold(codes, |codes, (code, number)| {
            let holding = codes.lanes_where(Test::Equal, &code.into(), lanes);
            Ints::select(&holding, &number.into(), &codes)
        })
    }
}
