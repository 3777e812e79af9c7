//! The trading game Pit.

/// The names in the module.
pub const BUILTINS: &[crate::builtins::Builtin] = &[];
