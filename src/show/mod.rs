//! Tables, charts and data files.

pub mod json;
mod names;

use crate::builtins::Builtin;

pub const BUILTINS: &[Builtin] = &[];
