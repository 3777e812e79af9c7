//! Reading and storing the parts of a value: indices, selections and fields.

use super::{Array, Dict, Text, Value};
use crate::diagnostic::{Diagnostic, Result, bail};
use crate::guard;

/// One step from a value to a part of it.
#[derive(Clone)]
pub enum Part {
    /// `a[index]`
    Index(Value),
    /// `a.name`, where the value is the name as text.
    Field(Value),
}

impl Part {
    pub fn get(&self, base: &Value) -> Result<Value> {
        match self {
            Self::Index(index) => get(base, index),
            Self::Field(name) => field(base, name),
        }
    }

    fn put(&self, base: &mut Value, value: Value) -> Result<()> {
        match self {
            Self::Index(index) => put(base, index, value),
            Self::Field(name) => put_field(base, name, value),
        }
    }

    /// Whether it names one element or entry that `base` has.
    fn is_single_in(&self, base: &Value) -> bool {
        match (base, self) {
            (Value::Array(_), Self::Index(Value::Int(_))) => true,
            (Value::Dict(dict), Self::Index(key) | Self::Field(key)) => dict.contains_key(key),
            _ => false,
        }
    }

    /// Like `get`, but a single part is moved out, so that it can be changed in place.
    fn take(&self, base: &mut Value) -> Result<Value> {
        match (base, self) {
            (Value::Array(array), Self::Index(index @ Value::Int(_))) => {
                array.replace(position(index, array.len())?, Value::Null)
            }
            (Value::Dict(dict), Self::Index(key) | Self::Field(key)) if dict.contains_key(key) => {
                Ok(dict.insert(key.clone(), Value::Null)?.unwrap_or_default())
            }
            (base, _) => self.get(base),
        }
    }
}

/// Stores `value` at the end of `path` in `base`.
pub fn store(base: &mut Value, path: &[Part], value: Value) -> Result<()> {
    match path {
        [] => {
            *base = value;
            Ok(())
        }
        [last] => last.put(base, value),
        [first, rest @ ..] => {
            let mut inner = first.take(base)?;
            let stored = store(&mut inner, rest, value);
            first.put(base, inner).and(stored)
        }
    }
}

/// Empties the place at the end of `path` if it holds the very value `held`, which may then have
/// one owner and change in place. The caller is about to store there.
pub fn release(base: &mut Value, path: &[Part], held: &Value) {
    let Some((first, rest)) = path.split_first() else {
        if base.shares_memory_with(held) {
            *base = Value::Null;
        }
        return;
    };
    if first.is_single_in(base)
        && let Ok(mut inner) = first.take(base)
    {
        release(&mut inner, rest, held);
        // It fitted there before, and is no larger now.
        let _ = first.put(base, inner);
    }
}

/// The position that `index` means among `len` elements.
#[inline]
pub fn position(index: &Value, len: usize) -> Result<usize> {
    if let Value::Int(n) = *index {
        let from_start = if n < 0 { n + len as i64 } else { n };
        if (0..len as i64).contains(&from_start) {
            return Ok(from_start as usize);
        }
    }
    Err(bad_index(index, len))
}

#[cold]
fn bad_index(index: &Value, len: usize) -> Diagnostic {
    if !matches!(index, Value::Int(_) | Value::Big(_)) {
        let error = index.mismatch("an index must be a whole number");
        return match index {
            Value::Float(_) | Value::Fraction(_) => error.hint("round it with `floor` or `ceil`"),
            Value::True | Value::False => error
                .hint("to choose by a condition, write `if[c, a, b]`")
                .or_template("to choose by a condition, write `$lhs[if[$right, 1, 0]]`"),
            _ => error,
        };
    }
    let message = format!("index {} is out of range for a length of {len}", index.brief());
    Diagnostic::error(message).hint(match len {
        0 => "it is empty: test `len(a) > 0` first".to_owned(),
        _ => format!("indices run from 0 to {}, or from -1 at the end", len - 1),
    })
}

/// The positions that an array of indices picks, or an array of booleans selects.
pub fn positions(selection: &[Value], len: usize) -> Result<Vec<usize>> {
    if selection.is_empty() || selection.iter().any(|flag| flag.as_bool().is_none()) {
        return selection.iter().map(|index| position(index, len)).collect();
    }
    if selection.len() != len {
        bail!("cannot select from a length of {len} with {} booleans", selection.len();
            "give one boolean for each element");
    }
    Ok((0..len).filter(|&at| matches!(selection[at], Value::True)).collect())
}

/// `base[index]`
pub fn get(base: &Value, index: &Value) -> Result<Value> {
    match (base, index) {
        (Value::Array(_), Value::Array(rows)) if matches!(rows.first(), Some(Value::Array(_))) => {
            rows.clone().map(|_, row| get(base, &row)).map(Value::Array)
        }
        (Value::Array(items), Value::Array(selection)) => {
            let picked = positions(selection, items.len())?;
            Value::array(picked.into_iter().map(|at| items[at].clone()).collect())
        }
        (Value::Array(items), _) => Ok(items[position(index, items.len())?].clone()),
        (Value::Text(text), Value::Array(selection)) => {
            let chars: Vec<char> = text.chars().collect();
            let picked = positions(selection, chars.len())?;
            Value::text(picked.into_iter().map(|at| chars[at]).collect::<String>())
        }
        (Value::Text(text), _) => {
            let at = position(index, text.char_count())?;
            Ok(Value::Text(text.slice(at..at + 1)))
        }
        (Value::Dict(dict), _) => look_up(dict, index),
        (Value::Function(_), _) => {
            Err(no_parts(base).hint("to call it, write `f([…])` or `f(…)`").or_template(
                "to call it, write `$lhs($right)`, or `$lhs([$right])` to give it an array",
            ))
        }
        _ => Err(no_parts(base)),
    }
}

fn no_parts(base: &Value) -> Diagnostic {
    base.mismatch("only an array, a dictionary or a text has parts")
}

fn look_up(dict: &Dict, key: &Value) -> Result<Value> {
    if let Some(value) = dict.get(key) {
        return Ok(value.clone());
    }
    if dict.distribution().is_none() {
        return Err(missing_key(dict, key));
    }
    let nearest = dict.partition_point(|outcome, _| outcome.kind() < key.kind());
    match (dict.get_index(nearest), dict.first()) {
        (Some((outcome, _)), _) if outcome.kind() == key.kind() => Ok(Value::Int(0)),
        (_, None) => Ok(Value::Int(0)),
        (_, Some((outcome, _))) => {
            bail!("no outcome of this distribution is of the same kind as {}", key.describe();
                "its outcomes are like {}", outcome.brief())
        }
    }
}

#[cold]
pub fn missing_key(dict: &Dict, key: &Value) -> Diagnostic {
    let error = Diagnostic::error(format!("the dictionary has no key {}", key.brief()));
    let keys = Value::Array(Array::within_limits(dict.keys().take(20).cloned().collect()));
    error.suggest(key.as_str().unwrap_or_default(), dict.keys().filter_map(Value::as_str)).hint(
        format!("its keys are {}; `get(d, key, default)` allows for a missing one", keys.brief()),
    )
}

/// `base.name`: an entry of a dictionary, or a column of an array of them.
pub fn field(base: &Value, name: &Value) -> Result<Value> {
    match base {
        Value::Dict(dict) => look_up(dict, name),
        Value::Array(rows) => rows.clone().map(|_, row| field(&row, name)).map(Value::Array),
        _ => Err(no_fields(base, name)),
    }
}

fn no_fields(base: &Value, name: &Value) -> Diagnostic {
    let name = name.as_str().unwrap_or_default();
    let error = base.mismatch(format_args!("`.{name}` needs a dictionary or an array of them"));
    let ours = match name {
        "length" | "size" | "count" => "len",
        "push" | "append" => {
            return error.tailored("there are no methods: write `$left:a set append($left:a, …)`");
        }
        _ => name,
    };
    error.tailored(format!(
        "there are no methods: a function is called as `{ours}($left:x)` or `$lhs:x |> {ours}`"
    ))
}

/// `base[index] set value`
pub fn put(base: &mut Value, index: &Value, value: Value) -> Result<()> {
    match (base, index) {
        (Value::Array(items), Value::Array(selection)) => {
            let picked = positions(selection, items.len())?;
            spread(value, picked.len(), |nth, item| items.replace(picked[nth], item).map(drop))
        }
        (Value::Array(items), _) => items.replace(position(index, items.len())?, value).map(drop),
        (Value::Dict(dict), _) => dict.insert(index.clone(), value).map(drop),
        (Value::Text(text), _) => {
            let at = position(index, text.char_count())?;
            let Some(part) = value.as_str() else {
                return Err(value.mismatch("only text can be stored in a text"));
            };
            let after = text.slice(at + 1..text.char_count());
            *text = Text::new([&text.slice(0..at), part, &after].concat())?;
            Ok(())
        }
        (base, _) => Err(no_parts(base)),
    }
}

fn put_field(base: &mut Value, name: &Value, value: Value) -> Result<()> {
    match base {
        Value::Dict(dict) => dict.insert(name.clone(), value).map(drop),
        Value::Array(rows) => spread(value, rows.len(), |at, item| {
            let mut row = rows.replace(at, Value::Null)?;
            let stored = put_field(&mut row, name, item);
            rows.replace(at, row).and(stored)
        }),
        _ => Err(no_fields(base, name)),
    }
}

/// Gives each of `count` places its element of an array, or else the one value.
fn spread(
    value: Value,
    count: usize,
    mut store: impl FnMut(usize, Value) -> Result<()>,
) -> Result<()> {
    if let Value::Array(items) = &value
        && items.len() != count
    {
        bail!("cannot store an array of length {} in {count} places", items.len();
            "give one value for each place, or a single value for all");
    }
    (0..count).try_for_each(|nth| {
        guard::poll_every(nth)?;
        store(nth, if let Value::Array(items) = &value { &items[nth] } else { &value }.clone())
    })
}
