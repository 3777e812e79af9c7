//! A built-in's arguments, with checks whose errors name the function, the parameter and the value.

use super::Builtin;
use crate::diagnostic::{Diagnostic, Result};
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

    pub fn array(&self, position: usize) -> Result<&Array> {
        match &self[position] {
            Value::Array(array) => Ok(array),
            _ => Err(self.expected(position, "an array")),
        }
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
        self[position].to_i64().ok_or_else(|| self.expected(position, "a whole number"))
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
