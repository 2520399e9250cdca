//! The `tfsteady` binary.

/// A run is mostly small, short-lived allocations on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tfsteady::run(std::env::args_os())
}
