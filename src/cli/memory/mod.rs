//! How much memory there is, how it is shared out, and how much this process holds.

mod system;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::limits::STACK_SEGMENT_BYTES;
pub use system::in_use;

/// The address space of the program itself and its small threads.
const PROGRAM_BYTES: usize = 48 << 20;

/// The step by which the allocator maps memory under `ulimit`, in KiB. It is otherwise a gigabyte.
const SMALL_ARENA_KIB: std::ffi::c_long = 32 << 10;

/// What this process may use. Stacks are mostly never filled, so they count only under `ulimit`,
/// where an allocation that finds no address would abort.
pub struct Budget {
    /// For values.
    pub heap: usize,
    /// For the stacks of all threads, beyond the first segment of each.
    pub spare_stack: usize,
    /// `None` is one for each core.
    pub threads: Option<usize>,
}

impl Budget {
    pub fn new(threads: Option<usize>) -> Self {
        let physical = physical().and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX);
        let Some(space) = system::address_limit() else {
            return Self { heap: physical, spare_stack: usize::MAX, threads };
        };
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let fitting = (space / 4 / STACK_SEGMENT_BYTES).max(1);
        let threads = threads.unwrap_or_else(|| cores().min(fitting));
        let stacks = if threads == 1 { 1 } else { 1 + threads.min(2 * fitting) };
        let spare_stack = space / 8;
        let heap = space.saturating_sub(PROGRAM_BYTES + stacks * STACK_SEGMENT_BYTES + spare_stack);
        Self { heap: heap.max(space / 8).min(physical), spare_stack, threads: Some(threads) }
    }
}

/// Keeps the allocators from reserving address space that `ulimit` has made scarce. It must come
/// before the first allocation.
pub extern "C" fn fit_allocators() {
    if system::address_limit().is_some() {
        mimalloc::option_set(mimalloc::sys::mi_option_arena_reserve, SMALL_ARENA_KIB);
        system::share_one_c_heap();
    }
}

/// The machine's memory, or the limit of the process's control group if that is lower.
fn physical() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    let group = own_group.or_else(|| system.cgroup_limits()).map(|limits| limits.total_memory);
    group.into_iter().chain([system.total_memory()]).filter(|bytes| *bytes > 0).min()
}

/// Returns the pages that the allocator has kept, which would otherwise count as in use.
pub fn release_freed() {
    mimalloc::collect(true);
}
