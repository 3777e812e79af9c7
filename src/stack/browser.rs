//! The browser's own stack, which holds the calls of WebAssembly and cannot be measured.
//!
//! It is about a megabyte. With JavaScript Promise Integration, each call from the page gets a new
//! one, so a deep recursion goes out to the page now and then, and comes straight back in.
#![allow(unsafe_code)]

use std::cell::Cell;

/// This many calls of an ordinary function fit in one stack.
pub const CALLS_PER_STACK: usize = 1_000;

/// Steps of [`super::grow`] on each stack. The evaluator takes one every few calls.
const STEPS_PER_STACK: usize = 48;

type Work<'a> = &'a mut dyn FnMut();

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Passes `work` to [`resume`], and returns when that has.
    fn switch_stack(work: *mut ());
    /// Whether that happens on a new stack.
    pub safe fn has_more_stacks() -> bool;
}

/// # Safety
///
/// `work` must come from a call of [`switch_stack`] that has not returned.
#[unsafe(no_mangle)]
unsafe extern "C" fn resume(work: *mut ()) {
    // SAFETY: it points into the frame of `on_new_stack`, which is waiting for this.
    unsafe { (*work.cast::<Work>())() }
}

thread_local! {
    static STEPS: Cell<usize> = const { Cell::new(0) };
}

/// Takes one step of a recursion.
pub fn step<T>(work: impl FnOnce() -> T) -> T {
    let steps = STEPS.get() + 1;
    STEPS.set(steps);
    let (mut work, mut result) = (Some(work), None);
    let run: Work = &mut || result = work.take().map(|work| work());
    if steps.is_multiple_of(STEPS_PER_STACK) {
        on_new_stack(run)
    } else {
        run()
    }
    STEPS.set(steps - 1);
    result.expect("the work has been done")
}

#[cold]
fn on_new_stack(mut work: Work) {
    // SAFETY: the page only hands the pointer back, once, before this returns.
    unsafe { switch_stack((&raw mut work).cast()) }
}
