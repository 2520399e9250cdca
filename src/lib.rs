//! tfsteady finds Terraform, OpenTofu and Terragrunt resources that drift, and writes their real values or
//! `lifecycle { ignore_changes }`.
//!
//! The command line and its JSON report are the interface, so the library has one item: [`run`].
//! `docs/architecture.md` is the way into the code.

// Each layer uses only those above it. `tests/layers.rs` holds them to that.

mod cli;
mod commands;
mod config;
mod engine;
mod language;
mod lsp;
mod plan;
mod project;
mod report;
mod rules;
mod system;
mod write;

#[cfg(all(test, not(fuzzing)))]
mod properties;
#[cfg(fuzzing)]
pub mod properties;

pub use cli::run;
