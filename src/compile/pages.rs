//! The memory that Cranelift writes its code in.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::sync::{Mutex, PoisonError};

use cranelift_jit::JITModule;
use cranelift_module::FuncId;

use super::native::MachineCode;

/// Executable memory, which is given back when this is dropped.
struct Pages(Mutex<ManuallyDrop<JITModule>>);

impl Drop for Pages {
    fn drop(&mut self) {
        let module = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the module is not used again, and every call into it borrows its owner.
        unsafe { ManuallyDrop::take(module).free_memory() }
    }
}

/// `entry` is a finished function of `module` that takes the memory and gives a word.
pub fn machine_code(
    module: JITModule,
    entry: Result<FuncId, String>,
) -> Result<MachineCode, String> {
    let address = entry.map(|id| module.get_finalized_function(id));
    let pages = Pages(Mutex::new(ManuallyDrop::new(module)));
    // SAFETY: the emitter gave it the signature of an entry, in the platform's C convention.
    Ok(unsafe { MachineCode::at(address?, pages) })
}
