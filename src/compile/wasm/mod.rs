//! The back end for the browser: from the flat form to a WebAssembly module of its own.
//!
//! That module shares this one's memory and imports the helpers that it calls. The page links it,
//! and puts its trial in this module's table, where a function's address is its index.
#![allow(unsafe_code)]

mod function;
mod locals;
mod nesting;

use std::time::Duration;

use indexmap::IndexSet;
use wasm_encoder::{
    CodeSection, EntityType, ExportKind, ExportSection, FunctionSection, ImportSection, MemoryType,
    Module, TypeSection, ValType,
};

use super::flat::{Callee, Function, Inst};
use super::native::MachineCode;
use super::runtime::Helper;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// The index of the module's export, or zero if the browser refuses it. The module can reach
    /// all of the memory.
    fn link(module: *const u8, length: usize) -> usize;
    /// Nothing may call that index afterwards.
    fn unlink(index: usize);
    /// In milliseconds.
    safe fn now() -> f64;
}

/// The index in the module of each callee.
type Callees = IndexSet<Callee, foldhash::fast::FixedState>;

/// Each function takes the address of the memory before its own parameters, as a helper takes that
/// of the runtime.
pub fn emit(functions: &[(Callee, Function)]) -> Result<MachineCode, String> {
    let (mut imports, mut callees) = (ImportSection::new(), Callees::default());
    let memory = MemoryType {
        minimum: 0,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    };
    imports.import("engine", "memory", memory);
    // The type for each count of words has that count as its index.
    let mut most_words = 0;
    for inst in functions.iter().flat_map(|(_, function)| &function.insts) {
        if let Inst::Call(callee @ Callee::Helper(helper), args) = inst
            && callees.insert(*callee)
        {
            let index = Helper::address(*helper).to_string();
            imports.import("table", &index, EntityType::Function(args.len() as u32));
            most_words = most_words.max(args.len());
        }
    }
    let mut declared = FunctionSection::new();
    for (callee, function) in functions {
        callees.insert(*callee);
        declared.function(function.param_count as u32);
        most_words = most_words.max(function.param_count);
    }
    let mut types = TypeSection::new();
    for words in 0..=most_words {
        types
            .ty()
            .function([vec![ValType::I32], vec![ValType::I64; words]].concat(), [ValType::I64]);
    }
    let mut code = CodeSection::new();
    for (_, function) in functions {
        code.function(&function::emit(function, &callees)?);
    }
    let trial = callees.get_index_of(&Callee::Function(0)).ok_or("there is no code")?;
    let mut exports = ExportSection::new();
    exports.export("trial", ExportKind::Func, trial as u32);

    let mut module = Module::new();
    module.section(&types).section(&imports).section(&declared).section(&exports).section(&code);
    let bytes = module.finish();
    // SAFETY: the code is safe for the reasons that `native` gives, and the trial has the signature
    // of an entry for as long as its slot is held.
    unsafe {
        match link(bytes.as_ptr(), bytes.len()) {
            0 => Err("the browser refused the code".to_owned()),
            index => Ok(MachineCode::at(std::ptr::with_exposed_provenance(index), Slot(index))),
        }
    }
}

/// A place in the table, which is given back when this is dropped.
struct Slot(usize);

impl Drop for Slot {
    fn drop(&mut self) {
        // SAFETY: every call through the slot borrows its owner.
        unsafe { unlink(self.0) }
    }
}

/// The standard library has no clock here.
#[derive(Clone, Copy)]
pub struct Instant(f64);

impl Instant {
    pub fn now() -> Self {
        Self(now())
    }

    /// A browser's clock is coarse, and work that seemed to take no time would never be compiled.
    pub fn elapsed(self) -> Duration {
        Duration::from_secs_f64((now() - self.0).max(0.05) / 1e3)
    }
}
