//! What the names and functions of a Terragrunt file mean.
//!
//! Only what is asked for is evaluated, so a `run_cmd` in an unrelated local does no harm.

mod state;

mod builtins;
mod config;
mod generate;
mod inputs;
mod stack;

mod host;

#[cfg(test)]
mod budget_tests;

pub use generate::{Generate, IfDisabled};
pub use inputs::Inputs;
pub use stack::Generation;
pub use state::{Context, Environment, Evaluator};
