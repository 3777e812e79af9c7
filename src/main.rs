//! The `gelt` command.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Rust's runtime allocates before `main`, so the loader must call this.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
#[used]
// SAFETY: the section holds pointers to C functions, and this one needs nothing of the runtime.
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = gelt::fit_allocators;

fn main() -> std::process::ExitCode {
    gelt::command_main()
}
