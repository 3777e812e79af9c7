//! What differs between operating systems. Two of the calls have no safe wrapper.
#![allow(unsafe_code)]

/// The lower of `ulimit -v` and `ulimit -d`, if either is set.
#[cfg(unix)]
pub fn address_limit() -> Option<usize> {
    let limits = [rlimit::Resource::AS, rlimit::Resource::DATA].map(|it| it.get_soft().ok());
    let least = limits.into_iter().flatten().filter(|bytes| *bytes != rlimit::INFINITY).min()?;
    least.try_into().ok()
}

#[cfg(not(unix))]
pub fn address_limit() -> Option<usize> {
    None
}

/// glibc would reserve 64 MB for each thread, to hold the few bytes that it allocates itself.
pub fn share_one_c_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes two plain numbers, and no other thread has started.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

/// The physical footprint. Pages that have been freed still count as resident here.
#[cfg(target_os = "macos")]
pub fn in_use() -> usize {
    // SAFETY: the record is all integers, so zeros are valid, and it is the one that this flavour
    // of the call fills. After a failure it is still zeros.
    let usage = unsafe {
        let mut usage: libc::rusage_info_v0 = std::mem::zeroed();
        libc::proc_pid_rusage(libc::getpid(), libc::RUSAGE_INFO_V0, (&raw mut usage).cast());
        usage
    };
    usage.ri_phys_footprint as usize
}

#[cfg(not(target_os = "macos"))]
pub fn in_use() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}
