//! Terragrunt units: what their configuration says, worked out without running anything, where their
//! module's code is, and the folder that Terragrunt assembles from both.

mod eval;
mod source;

mod cache;
mod fetch;
mod known;

mod checkout;
mod locate;

mod copy;
mod generated;
mod unit;
mod working;

pub use cache::copied_files;
pub use eval::{Environment, Inputs};
pub use generated::{Authorship, Contents, GeneratedFile};
pub use locate::{Code, Locator, NoCode, SourceMap};
pub use source::Source;
pub use unit::Unit;
pub use working::{Copied, Layer, WorkingDirectory};

pub const UNIT_FILE: &str = "terragrunt.hcl";
