//! Matching cells that have been through a file.
//!
//! CSV makes text of a column that mixes numbers with words, and holds an array only as text. JSON
//! makes text of fractions and keys. An exact match always comes first.

use crate::builtins::text::read_number;
use crate::value::Value;

/// `value` with each text that spells something else read as that. `None` if there is none.
pub fn typed(value: &Value) -> Option<Value> {
    let changes = |part: &Value| typed(part).is_some();
    match value {
        Value::Text(text) => match &**text {
            "" => Some(Value::Null),
            word if word.eq_ignore_ascii_case("true") => Some(Value::True),
            word if word.eq_ignore_ascii_case("false") => Some(Value::False),
            list if list.starts_with(['[', '{']) && list.contains(' ') => without_spaces(list),
            digits if digits.ends_with(|it: char| it.is_ascii_digit()) => {
                read_number(digits).ok()?
            }
            _ => None,
        },
        Value::Array(items) if items.iter().any(changes) => {
            Value::array(items.iter().map(typed_or_same).collect()).ok()
        }
        Value::Dict(dict) if dict.keys().chain(dict.values()).any(changes) => {
            Value::dict(dict.iter().map(|(key, item)| (typed_or_same(key), typed_or_same(item))))
                .ok()
        }
        _ => None,
    }
}

/// The array or dictionary that a cell spells, if it is written as JSON would have it. Any other is
/// matched by its text, which is slower.
fn parsed(cell: &Value) -> Option<Value> {
    fn value(json: serde_json::Value) -> Option<Value> {
        use serde_json::Value as Json;
        match json {
            Json::Null => Some(Value::Null),
            Json::Bool(truth) => Some(truth.into()),
            Json::Number(number) => read_number(number.as_str()).ok()?,
            Json::String(text) => Value::text(text).ok(),
            Json::Array(items) => {
                Value::array(items.into_iter().map(value).collect::<Option<_>>()?).ok()
            }
            Json::Object(entries) => {
                let entry = |(key, item)| Some((value(Json::String(key))?, value(item)?));
                Value::dict(entries.into_iter().map(entry).collect::<Option<Vec<_>>>()?).ok()
            }
        }
    }
    let text = cell.as_str().filter(|text| text.starts_with(['[', '{']))?;
    value(serde_json::from_str(text).ok()?)
}

/// What a cell most likely held before it went through a file, if that is something else.
pub fn restored(cell: &Value) -> Option<Value> {
    parsed(cell).or_else(|| typed(cell))
}

/// The same for an array of cells, if one of them spells a collection.
pub fn with_parsed_cells(cells: &Value) -> Option<Value> {
    let Value::Array(cells) = cells else { return None };
    let is_list = |cell: &Value| cell.as_str().is_some_and(|text| text.starts_with(['[', '{']));
    let restore = |cell: &Value| restored(cell).unwrap_or_else(|| cell.clone());
    cells.iter().any(is_list).then(|| Value::array(cells.iter().map(restore).collect()).ok())?
}

fn typed_or_same(value: &Value) -> Value {
    typed(value).unwrap_or_else(|| value.clone())
}

/// An array of cells, with each that is a collection as its text.
pub fn with_spelt_cells(cells: &Value) -> Option<Value> {
    let Value::Array(cells) = cells else { return None };
    Value::array(cells.iter().map(spelt).collect::<Option<_>>()?).ok()
}

pub fn are_alike(option: &Value, cell: &Value) -> bool {
    let cell = typed_or_same(cell);
    typed_or_same(option) == cell || spelt(option) == Some(cell)
}

fn spelt(cell: &Value) -> Option<Value> {
    if cell.is_collection() {
        without_spaces(&cell.stringify().ok()?)
    } else {
        Some(typed_or_same(cell))
    }
}

fn without_spaces(text: &str) -> Option<Value> {
    Value::text(text.replace(' ', "")).ok()
}
