//! How much memory there is, and how much this process holds.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The machine's memory, or the limit of the process's control group if that is lower.
pub fn available() -> usize {
    let Ok(mut system) = System::new() else { return usize::MAX };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    let group = own_group.or_else(|| system.cgroup_limits()).map(|limits| limits.total_memory);
    let known = group.into_iter().chain([system.total_memory()]).filter(|bytes| *bytes > 0);
    known.min().and_then(|bytes| usize::try_from(bytes).ok()).unwrap_or(usize::MAX)
}

pub fn in_use() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

/// Returns the pages that the allocator has kept, which would otherwise count as in use.
pub fn release_freed() {
    mimalloc::collect(true);
}
