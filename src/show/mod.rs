//! Tables, charts and data files.

use crate::builtins::Builtin;

pub const BUILTINS: &[Builtin] = &[];
