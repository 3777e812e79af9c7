//! A stack that grows on demand.
//!
//! The limits on the height of a tree and the nesting of data bound every walk over one, so such a
//! walk needs no check: [`STACK_RESERVE_BYTES`] holds it. Any other recursion, such as that of calls
//! and studies, takes its steps through [`grow`], which moves to a new segment when the reserve is
//! all that is left.

#[cfg(all(feature = "playground", target_arch = "wasm32"))]
pub mod browser;

use std::cell::Cell;

use crate::diagnostic::{Diagnostic, Result};
use crate::guard;
use crate::limits::{STACK_RESERVE_BYTES, STACK_SEGMENT_BYTES, STACK_SEGMENTS};

thread_local! {
    /// The segments that this thread has added to its first.
    static SEGMENTS: Cell<usize> = const { Cell::new(0) };
}

#[inline]
fn is_low() -> bool {
    stacker::remaining_stack().is_some_and(|left| left < STACK_RESERVE_BYTES)
}

/// Does `work` with the reserve free, or fails if the stack may grow no further.
#[inline]
pub fn grow<T>(work: impl FnOnce() -> T) -> Result<T> {
    #[cfg(all(feature = "playground", target_arch = "wasm32"))]
    let work = || browser::step(work);
    if is_low() { on_new_segment(work) } else { Ok(work()) }
}

/// How many of so many calls may be made without [`grow`], by code that can only check for room.
#[cfg(feature = "compile")]
pub fn calls_without_growing(calls: usize) -> usize {
    #[cfg(all(feature = "playground", target_arch = "wasm32"))]
    let calls = calls.min(browser::CALLS_PER_STACK);
    calls
}

#[cold]
fn on_new_segment<T>(work: impl FnOnce() -> T) -> Result<T> {
    let (guard, segments) = (guard::current(), SEGMENTS.get());
    if segments == STACK_SEGMENTS || !guard.take_stack(STACK_SEGMENT_BYTES) {
        return Err(Diagnostic::limit("this is nested too deep for the stack")
            .hint("a recursion needs a case that stops it; a long one is better as a loop"));
    }
    SEGMENTS.set(segments + 1);
    let result = stacker::grow(STACK_SEGMENT_BYTES, work);
    SEGMENTS.set(segments);
    guard.return_stack(STACK_SEGMENT_BYTES);
    Ok(result)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guard::Guard;

    /// Goes down as many levels of 64 KB.
    fn descend(levels: usize) -> Result<usize> {
        let ballast = [0_u8; 1 << 16];
        let below = if levels == 0 { 0 } else { grow(|| descend(levels - 1))?? + 1 };
        Ok(below + usize::from(std::hint::black_box(&ballast)[0]))
    }

    #[test]
    fn it_grows_as_far_as_it_is_allowed_and_gives_the_room_back() {
        let (guard, levels) = (Guard::default(), STACK_SEGMENT_BYTES / (1 << 16) * 3 / 4);
        guard.set_spare_stack(0);
        assert!(guard.enter(|| descend(levels)).is_err());
        guard.set_spare_stack(2 * STACK_SEGMENT_BYTES);
        for _ in 0..3 {
            assert_eq!(guard.enter(|| descend(levels)), Ok(levels));
        }
    }
}
