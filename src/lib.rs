//! tfsteady finds Terraform, OpenTofu and Terragrunt resources that drift, and writes their real values or
//! `lifecycle { ignore_changes }`.
//!
//! The command line and its JSON report are the interface, so the library has one item: [`run`].
//! `docs/architecture.md` is the way into the code.

// Each layer uses only those above it. `tests/layers.rs` holds them to that.

mod system;

mod language;

mod config;

mod plan;

mod project;

mod rules;

mod write;

mod engine;

mod commands;

mod report;

mod lsp;

mod cli;

#[cfg(all(test, not(fuzzing)))]
mod properties;
#[cfg(fuzzing)]
pub mod properties;

pub use cli::run;
