//! The language server. It runs the same passes as the command line, on the editor's unsaved text.

mod actions;
mod buffers;
mod cursor;
mod diagnostics;
mod hints;
mod history;
mod hover;
mod inbox;
mod projects;
mod protocol;
mod server;

pub use server::serve;
