//! The language server. It runs the same passes as the command line, on the editor's unsaved text.

mod cursor;
mod inbox;
mod protocol;

mod history;
mod projects;

mod buffers;

mod diagnostics;

mod actions;
mod hints;
mod hover;

mod server;

pub use server::serve;
