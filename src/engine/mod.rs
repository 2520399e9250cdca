//! From paths to findings and edits. The command line and the language server both call [`run`].
//!
//! A *site* (`sites`) gathers the files that Terraform would read together into folders. A *task*
//! (`tasks`) proposes changes to each resource. `judge` decides where each change can go, and the
//! site's `batch` writes them all or none.

mod batch;
mod folder;
mod judge;
mod overriding;
mod planned;
mod request;
mod run;
mod schedule;
mod session;
mod sites;
mod tasks;
mod tree;
mod usage;

pub use request::{Edit, Mode, Request, Task};
pub use run::run;
