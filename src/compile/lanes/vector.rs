//! The interpreter, built once for each width of vector that a processor may have.
#![allow(unsafe_code)]

use super::execute::Batch;
use crate::guard::Guard;

/// A set of instructions that this processor has.
#[derive(Clone, Copy)]
pub struct Width(unsafe fn(&mut Batch, &Guard) -> Option<()>);

impl Width {
    /// The widest first.
    pub fn all() -> Vec<Self> {
        let mut all = Vec::new();
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            #[target_feature(enable = "avx512f,avx512dq,avx512vl")]
            fn avx512(batch: &mut Batch, guard: &Guard) -> Option<()> {
                batch.interpret(guard)
            }
            #[target_feature(enable = "avx2")]
            fn avx2(batch: &mut Batch, guard: &Guard) -> Option<()> {
                batch.interpret(guard)
            }
            let has_avx512 = has!("avx512f") && has!("avx512dq") && has!("avx512vl");
            all.extend(has_avx512.then_some(Self(avx512)));
            all.extend(has!("avx2").then_some(Self(avx2)));
        }
        all.push(Self(|batch, guard| batch.interpret(guard)));
        all
    }

    pub(super) fn interpret(self, batch: &mut Batch, guard: &Guard) -> Option<()> {
        // SAFETY: the function is safe but for its features, and `all` has found those.
        unsafe { self.0(batch, guard) }
    }
}
