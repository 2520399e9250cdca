//! The `tfsteady` binary.

fn main() -> std::process::ExitCode {
    tfsteady::run(std::env::args_os())
}
