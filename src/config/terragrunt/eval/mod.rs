//! What the names and functions of a Terragrunt file mean.
//!
//! Only what is asked for is evaluated, so a `run_cmd` in an unrelated local does no harm.

mod state;

mod arguments;
mod builtins;
mod config;
mod generate;
mod holes;
mod inputs;
mod mocks;
mod stack;
mod tracing;

mod resolver;

#[cfg(test)]
mod budget_tests;

pub use generate::{Generate, IfDisabled};
pub use holes::{Possible, with_unknown_lines_as_arguments};
pub use inputs::{Autoinclude, Inputs};
pub use mocks::MockOutput;
pub use stack::Generation;
pub use state::{Context, Environment, UnitEvaluator};
pub use tracing::{TracedUnit, UnitTracer};
