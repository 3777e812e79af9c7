//! Going element by element over results that are arrays or dictionaries of one shape.

use indexmap::IndexMap;

use crate::diagnostic::{Diagnostic, Result};
use crate::value::Value;

/// A `T` for each place in the results that holds a number.
#[derive(Default)]
pub enum Columns<T> {
    /// Before the first result.
    #[default]
    Unknown,
    Single(T),
    Array(Vec<Columns<T>>),
    Dict(IndexMap<Value, Columns<T>, foldhash::fast::FixedState>),
}

impl<T: Default> Columns<T> {
    /// Passes each number in `result` to `add`, with its column. `name` is for messages.
    #[inline]
    pub fn add(
        &mut self,
        name: &str,
        result: &Value,
        add: &impl Fn(&mut T, &Value) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Single(column) if result.is_numeric() => add(column, result),
            _ => self.add_parts(name, result, add),
        }
    }

    fn add_parts(
        &mut self,
        name: &str,
        result: &Value,
        add: &impl Fn(&mut T, &Value) -> Result<()>,
    ) -> Result<()> {
        if !(result.is_numeric() || result.is_collection()) || result.as_distribution().is_some() {
            return Err(not_a_number(name, result));
        }
        match (&mut *self, result) {
            (Self::Unknown, _) => {
                *self = Self::shaped_like(result);
                self.add(name, result, add)
            }
            (Self::Array(columns), Value::Array(items)) if columns.len() == items.len() => {
                let mut pairs = columns.iter_mut().zip(items.iter());
                pairs.try_for_each(|(column, item)| column.add(name, item, add))
            }
            (Self::Dict(columns), Value::Dict(dict))
                if columns.len() == dict.len() && dict.keys().all(|k| columns.contains_key(k)) =>
            {
                dict.iter().try_for_each(|(key, value)| columns[key].add(name, value, add))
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
        match self {
            Self::Unknown => read(&mut T::default()),
            Self::Single(column) => read(column),
            Self::Array(columns) => {
                Value::array(columns.iter_mut().map(|part| part.read(read)).collect::<Result<_>>()?)
            }
            Self::Dict(columns) => {
                let entries =
                    columns.iter_mut().map(|(key, part)| Ok((key.clone(), part.read(read)?)));
                Value::dict(entries.collect::<Result<Vec<_>>>()?)
            }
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
        result.mismatch(wanted).hint(format!(
            "for all the numbers together write `{name}(flatten(a))`, and for each element alone, `map(a, {name})`"
        ))
    }
}

#[cold]
fn not_a_number(name: &str, result: &Value) -> Diagnostic {
    let error = result.mismatch(format_args!("`{name}` works on numbers"));
    match result {
        Value::Text(_) if matches!(name, "sum" | "cumsum") => error
            .hint("`join(a, \"\")` puts texts together, and `number(a)` reads numbers from them"),
        Value::Text(_) => error.hint("`freq(a)` gives the share of each result").hint(format!(
            "a dictionary is read as outcome to weight: for its values, write `{name}(values(d))`"
        )),
        Value::Null => {
            error.hint("an `if` that matches nothing, a loop and `print` are worth null")
        }
        Value::Dict(_) => {
            error.hint(format!("for each distribution alone, write `map(a, {name})`"))
        }
        _ => error,
    }
}
