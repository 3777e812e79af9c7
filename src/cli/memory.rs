//! How much memory there is, and how much this process holds.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The least of the machine's memory and the limits that the process was started under.
pub fn available() -> usize {
    let least = physical().into_iter().chain(addressable()).min();
    least.and_then(|bytes| usize::try_from(bytes).ok()).unwrap_or(usize::MAX)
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

/// What `ulimit -v` leaves beside the stack. Past it an allocation fails, which would abort.
#[cfg(unix)]
fn addressable() -> Option<u64> {
    let limit = rlimit::Resource::AS.get_soft().ok()?;
    limit.checked_sub(crate::limits::STACK_BYTES as u64)
}

#[cfg(not(unix))]
fn addressable() -> Option<u64> {
    None
}

pub fn in_use() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

/// Returns the pages that the allocator has kept, which would otherwise count as in use.
pub fn release_freed() {
    mimalloc::collect(true);
}
