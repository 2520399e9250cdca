//! Static, lazy evaluation of Terragrunt configuration.
//!
//! Only what is asked for is evaluated, and no command is ever run. The evaluator of `hcl-rs` does
//! not fit: it evaluates arguments eagerly, and has no way to say "unknown".

mod builtins;
mod config;
mod expression;
mod functions;
mod generate;
mod operators;
mod patterns;
mod state;
mod value;

#[cfg(test)]
mod budget_tests;

pub use generate::{Generate, IfDisabled};
pub use state::{Environment, Evaluator, FrameId};
pub use value::{Eval, Stop};
