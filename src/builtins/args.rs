//! A built-in's arguments, with checks whose errors name the function, the parameter and the value.

use super::Builtin;
use crate::diagnostic::{Diagnostic, Result};
use crate::guard;
use crate::host::Host;
use crate::value::{Array, Dict, Value};

/// Reads as a slice, whose length the signature allows.
pub struct Args<'a> {
    pub builtin: &'static Builtin,
    values: &'a mut [Value],
}

impl<'a> Args<'a> {
    #[inline]
    pub fn new(builtin: &'static Builtin, values: &'a mut [Value]) -> Self {
        Self { builtin, values }
    }

    /// The error for an argument that is not `wanted`, such as "an array".
    #[cold]
    pub fn expected(&self, position: usize, wanted: &str) -> Diagnostic {
        let (signature, parameter) = (self.builtin.signature, self.builtin.parameter(position));
        self[position].mismatch(format_args!("`{signature}` needs {wanted} for `{parameter}`"))
    }

    /// Moves an argument out. If nothing else holds it, it can then be changed in place.
    pub fn take(&mut self, position: usize) -> Value {
        self.values[position].take()
    }

    /// As `expected`, where an array would have done, with a hint on how to get one.
    #[cold]
    pub fn expected_many(&self, position: usize, wanted: &str) -> Diagnostic {
        let error = self.expected(position, wanted);
        match &self[position] {
            value if value.as_distribution().is_some() => error
                .tailored(format!("`keys(${position}:x)` gives its outcomes and `values(${position}:x)` their weights"))
                .hint("for the chance of something, ask inside the study: `exact(2d6 = 7)[true]`"),
            value if value.is_numeric() => {
                let error = error
                    .hint("`3d6` is one number, the sum; `3 # d6` is an array of the three dice");
                if position > 0 {
                    return error;
                }
                let name = self.builtin.name;
                error.or_template(format!("`$roll` is one value, and `$pool` has one for each die: write `{name}($pool$rest)`"))
            }
            Value::Dict(_) => error.tailored(format!("use `values(${position}:d)` or `keys(${position}:d)`")),
            Value::Text(_) => match &self[..] {
                [_, Value::Array(_)] if position == 0 => error
                    .hint("the array comes first")
                    .or_template("the array comes first: write `$callee($last, $first)`"),
                _ => error.tailored(format!("`split(${position}:t, \"\")` gives the characters of a text")),
            },
            _ => error,
        }
    }

    #[inline]
    pub fn array(&self, position: usize) -> Result<&Array> {
        match &self[position] {
            Value::Array(array) => Ok(array),
            _ => Err(self.expected_many(position, "an array")),
        }
    }

    /// Moves an array out, if the argument is one.
    pub fn take_array(&mut self, position: usize) -> Result<Array> {
        match self.take(position) {
            Value::Array(array) => Ok(array),
            other => {
                self[position] = other;
                Err(self.expected_many(position, "an array"))
            }
        }
    }

    /// The elements of an array, or the values of a dictionary or a distribution.
    pub fn values(&self, position: usize) -> Result<impl Iterator<Item = &Value> + Clone> {
        let (items, dict): (&[Value], _) = match &self[position] {
            Value::Array(array) => (array, None),
            Value::Dict(dict) => (&[], Some(dict.values())),
            _ => return Err(self.expected_many(position, "an array or a dictionary")),
        };
        Ok(items.iter().chain(dict.into_iter().flatten()))
    }

    /// As `values`, where reading a distribution's weights would be a slip.
    pub fn elements(&self, position: usize) -> Result<impl Iterator<Item = &Value> + Clone> {
        if self[position].as_distribution().is_some() {
            return Err(self.expected_many(position, "an array"));
        }
        self.values(position)
    }

    pub fn function(&self, position: usize) -> Result<Value> {
        match &self[position] {
            function @ Value::Function(_) => Ok(function.clone()),
            _ => Err(self
                .expected(position, "a function")
                .hint(format!("for example, `{}`", self.builtin.example.code))),
        }
    }

    /// For the code of a built-in that has other code for when a function follows its first argument.
    #[inline]
    pub fn check_alone(&self) -> Result<()> {
        if self.len() == 1 {
            return Ok(());
        }
        Err(self.builtin.hint_at_usage(self.expected(1, "a function"), self.len()))
    }

    /// The elements or values of the first argument, each through the function that is the second.
    pub fn mapped(&self, host: &mut dyn Host) -> Result<Vec<Value>> {
        let (elements, function) = (self.elements(0)?, self.function(1)?);
        let apply = |(step, element): (usize, &Value)| {
            guard::poll_every(step)?;
            host.call(&function, &mut [element.clone()])
        };
        elements.enumerate().map(apply).collect()
    }

    pub fn dict(&self, position: usize) -> Result<&Dict> {
        match &self[position] {
            Value::Dict(dict) => Ok(dict),
            _ => Err(self.expected(position, "a dictionary")),
        }
    }

    pub fn text(&self, position: usize) -> Result<&str> {
        self[position].as_str().ok_or_else(|| self.expected(position, "text"))
    }

    pub fn int(&self, position: usize) -> Result<i64> {
        self[position].to_i64().ok_or_else(|| self.not_whole(position, "a whole number"))
    }

    /// A whole number of any size, where all the huge ones of one sign mean the same.
    pub fn saturating_int(&self, position: usize) -> Result<i64> {
        match &self[position] {
            huge @ Value::Big(_) => Ok(if *huge < Value::Int(0) { -i64::MAX } else { i64::MAX }),
            _ => self.int(position),
        }
    }

    /// How many of something are wanted.
    pub fn count(&self, position: usize) -> Result<u64> {
        u64::try_from(self.saturating_int(position)?)
            .map_err(|_| self.expected(position, "a whole number from 0"))
    }

    #[cold]
    pub fn not_whole(&self, position: usize, wanted: &str) -> Diagnostic {
        match self[position] {
            Value::Big(_) => self.expected(position, &format!("{wanted} of a size below 2^63")),
            Value::Float(_) | Value::Fraction(_) => {
                self.expected(position, wanted).hint("round it with `floor` or `ceil`")
            }
            Value::Text(_) => self
                .expected(position, wanted)
                .tailored(format!("`number(${position}:x)` reads a number from text")),
            _ => self.expected(position, wanted),
        }
    }
}

impl std::ops::Deref for Args<'_> {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        self.values
    }
}

impl std::ops::DerefMut for Args<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Value] {
        self.values
    }
}
