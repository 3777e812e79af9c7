//! JSON, for `--json`, `save` and `load`.

mod read;
mod write;

pub(super) use read::read;
pub use write::to_line;
