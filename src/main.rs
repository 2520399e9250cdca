//! The `tfsteady` binary.

/// A run is mostly small, short-lived allocations on several threads. Windows keeps its own allocator,
/// since this one does not run under Wine, where the Windows build is tested.
#[cfg(unix)]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tfsteady::run(std::env::args_os())
}
