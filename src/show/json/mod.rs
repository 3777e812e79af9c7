//! JSON, for `--json`, `save` and `load`.

mod write;

pub use write::to_line;
