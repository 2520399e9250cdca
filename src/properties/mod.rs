//! What must hold for any input. Each check panics if it does not.
//!
//! `cargo test` runs the checks on generated files, and the targets in `.ci/fuzz` on any bytes.

pub mod editing;
pub mod evaluating;
pub mod overriding;
pub mod scanning;
pub mod setting;

mod reference;

#[cfg(test)]
#[path = "../../tests/evaluator/console.rs"]
mod console;
#[cfg(test)]
mod console_edits;
#[cfg(test)]
mod generate;
#[cfg(test)]
mod seeded;
#[cfg(test)]
mod shortcuts;
