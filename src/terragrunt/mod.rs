//! Terragrunt units: what their configuration says, worked out without running anything, and where
//! their module's code is.

mod cache;
mod eval;
mod fetch;
mod known;
mod locate;
mod source;
mod unit;

pub use eval::{Environment, Generate, Stop, UNKNOWN_TEXT};
pub use locate::{Code, Locator, SourceMap};
pub use source::{Source, redact};
pub use unit::Unit;

pub const UNIT_FILE: &str = "terragrunt.hcl";
