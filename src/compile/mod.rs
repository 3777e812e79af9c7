//! Compiling the trials of `simulate` to machine code.
//!
//! ```text
//! ir ─ lower ─▶ flat ─ optimise, emit ─▶ machine code ─ calls ─▶ runtime ─ calls ─▶ the evaluator's built-ins
//! ```
//!
//! In the browser, `wasm` stands in for `emit`. Elsewhere a flat game may also run in `lanes`.
//!
//! [`word`] says how values are held, and [`types`] what is inferred about them. Nothing is ever
//! deoptimised: a trial that cannot go on stops, and the evaluator runs it again from its stream.
//! That is also how every error is found and worded.

#[cfg(feature = "native")]
mod emit;
mod explain;
mod flat;
#[cfg(feature = "native")]
mod lanes;
mod lower;
mod native;
mod optimise;
#[cfg(feature = "native")]
mod pages;
mod reuse;
mod runner;
mod runtime;
mod stubs;
#[cfg(test)]
mod tests;
mod types;
#[cfg(not(feature = "native"))]
mod wasm;
mod word;

use std::sync::Arc;

pub use lower::Assume;
pub use runner::{Outcomes, Runner, Trials};
pub use runtime::Stop;
cfg_select! {
    feature = "native" => {
        use emit::emit;
        pub use std::time::Instant;
    }
    _ => {
        use wasm::emit;
        pub use wasm::Instant;
    }
}

use crate::eval::Machine;
use crate::ir::Module;
use lower::{Lowered, Untyped};
use native::MachineCode;
use runtime::{Image, Tables};

/// A study that any thread can run.
pub struct Compiled {
    code: Arc<MachineCode>,
    image: Image,
    tables: Tables,
    untyped: Vec<Untyped>,
    /// If it is flat enough for them.
    #[cfg(feature = "native")]
    lanes: Option<lanes::Program>,
}

impl Compiled {
    /// `m` holds the variables that each trial starts from. The error says why it cannot be done.
    pub fn new(module: &Module, m: &Machine, assume: Assume) -> Result<Self, String> {
        let Lowered { functions, mut image, tables, untyped } = lower::lower(module, m, assume)?;
        let code = reuse::machine_code(functions, &mut image)?;
        Ok(Self {
            code,
            image,
            tables,
            untyped,
            #[cfg(feature = "native")]
            lanes: lanes::lower(module, m),
        })
    }
}
