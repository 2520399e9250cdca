//! The language server. It runs the same engine as the command line, on the editor's unsaved text.

mod actions;
mod buffers;
mod diagnostics;
mod hover;
mod protocol;
mod server;

pub use server::serve;
