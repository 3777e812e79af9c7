//! Going element by element over results that are arrays or dictionaries of one shape.

use indexmap::IndexMap;

use crate::diagnostic::{Diagnostic, Result};
use crate::value::Value;

/// A `T` for each place in the results that holds a number, or with `TEXT` also a text or null.
#[derive(Default)]
pub enum Columns<T, const TEXT: bool = false> {
    /// Before the first result.
    #[default]
    Unknown,
    Single(T),
    Array(Vec<Self>),
    Dict(IndexMap<Value, Self, foldhash::fast::FixedState>),
}

impl<T: Default, const TEXT: bool> Columns<T, TEXT> {
    /// Passes each number in `result` to `add`, with its column. `name` is for messages.
    #[inline]
    pub fn add(
        &mut self,
        name: &str,
        result: &Value,
        add: &impl Fn(&mut T, &Value) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Single(column) if Self::is_single(result) => add(column, result),
            _ => self.add_parts(name, result, add),
        }
    }

    #[inline]
    fn is_single(result: &Value) -> bool {
        result.is_numeric() || (TEXT && matches!(result, Value::Text(_) | Value::Null))
    }

    fn add_parts(
        &mut self,
        name: &str,
        result: &Value,
        add: &impl Fn(&mut T, &Value) -> Result<()>,
    ) -> Result<()> {
        if !(Self::is_single(result) || result.is_collection())
            || result.as_distribution().is_some()
        {
            return Err(not_a_number(name, result));
        }
        match (&mut *self, result) {
            (Self::Unknown, _) => {
                *self = Self::shaped_like(result);
                self.add(name, result, add)
            }
            (Self::Array(columns), Value::Array(items)) if columns.len() == items.len() => {
                let mut pairs = columns.iter_mut().zip(items.iter()).enumerate();
                pairs.try_for_each(|(at, (column, item))| {
                    column.add(name, item, add).map_err(|error| under(error, &at.into()))
                })
            }
            (Self::Dict(columns), Value::Dict(dict))
                if columns.len() == dict.len() && dict.keys().all(|k| columns.contains_key(k)) =>
            {
                dict.iter().try_for_each(|(key, value)| {
                    columns[key].add(name, value, add).map_err(|error| under(error, key))
                })
            }
            _ => Err(self.other_shape(name, result)),
        }
    }

    fn shaped_like(result: &Value) -> Self {
        match result {
            Value::Array(items) => Self::Array(items.iter().map(|_| Self::Unknown).collect()),
            Value::Dict(dict) => {
                Self::Dict(dict.keys().map(|key| (key.clone(), Self::Unknown)).collect())
            }
            _ => Self::Single(T::default()),
        }
    }

    /// The value of each column, in the shape of the results.
    pub fn read(&mut self, read: &impl Fn(&mut T) -> Result<Value>) -> Result<Value> {
        self.read_at(&mut Vec::new(), &mut |column, _| read(column))
    }

    /// As [`Self::read`], but `read` is also given the indexes and keys that lead to the column.
    pub fn read_at(
        &mut self,
        path: &mut Vec<Value>,
        read: &mut impl FnMut(&mut T, &[Value]) -> Result<Value>,
    ) -> Result<Value> {
        let mut read_part = |step: Value, part: &mut Self| {
            path.push(step);
            let value = part.read_at(path, read);
            path.pop();
            value
        };
        match self {
            Self::Array(columns) => {
                let parts = columns.iter_mut().enumerate();
                Value::array(
                    parts.map(|(at, part)| read_part(at.into(), part)).collect::<Result<_>>()?,
                )
            }
            Self::Dict(columns) => {
                let entries = columns
                    .iter_mut()
                    .map(|(key, part)| Ok((key.clone(), read_part(key.clone(), part)?)));
                Value::dict(entries.collect::<Result<Vec<_>>>()?)
            }
            Self::Unknown => read(&mut T::default(), path),
            Self::Single(column) => read(column, path),
        }
    }

    #[cold]
    fn other_shape(&self, name: &str, result: &Value) -> Diagnostic {
        let others = match self {
            Self::Array(columns) => format!("arrays of length {}", columns.len()),
            Self::Dict(columns) => {
                let keys = Value::array(columns.keys().cloned().collect()).unwrap_or_default();
                format!("dictionaries with the keys {}", keys.brief())
            }
            _ => "single numbers".to_owned(),
        };
        let wanted = format!("`{name}` goes element by element, and other elements are {others}");
        result.mismatch(wanted).tailored(format!(
            "for all the numbers together write `{name}(flatten($first:a))`, and for each element alone, `map($first:a, {name})`"
        ))
    }
}

#[cold]
pub fn not_a_number(name: &str, result: &Value) -> Diagnostic {
    let error = result.mismatch(format_args!("`{name}` works on numbers"));
    match result {
        Value::Text(_) if matches!(name, "sum" | "cumsum") => error.tailored(
            "`join($first:a, \"\")` puts texts together, and `number($first:a)` reads numbers from them",
        ),
        Value::Text(text) if text.trim().parse::<f64>().is_ok() => {
            error.tailored(format!("to read the numbers in texts, write `{name}(number($only:a))`"))
        }
        Value::Text(_) => error.tailored("`freq($only:a)` gives the share of each result").hint(format!(
            "a dictionary is read as outcome to weight: for its values, write `{name}(values(d))`"
        )),
        Value::Null => error
            .hint("an empty cell of a table is null, and so is an `if` that matches nothing, or a loop")
            .tailored(without_nulls(name)),
        Value::Dict(_) => {
            error.tailored(format!("for each distribution alone, write `map($only:a, {name})`"))
        }
        _ => error,
    }
}

pub fn without_nulls(name: &str) -> String {
    match name {
        "correlation" => "filter the rows, so that the two arrays stay in step".to_owned(),
        _ => format!("to leave those out, write `{name}(filter($first:a, x -> x != null)$rest:)`"),
    }
}

/// Makes the hint for a null look under `key` in each result.
#[cold]
fn under(error: Diagnostic, key: &Value) -> Diagnostic {
    error.reworded("x -> x", &format!("x -> x{}", step(key)))
}

/// As in `.scores` or `[1]`.
pub fn step(key: &Value) -> String {
    match key.as_str() {
        Some(name) if crate::syntax::is_name(name) => format!(".{name}"),
        _ => format!("[{}]", key.brief()),
    }
}
