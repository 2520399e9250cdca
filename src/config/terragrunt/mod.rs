//! Terragrunt units: what their configuration says, worked out without running anything, where their
//! module's code is, and the folder that Terragrunt assembles from both.

mod eval;
mod source;

mod copy;
mod generated;
mod unit;
mod working;

mod cache;
mod clone;
mod duplicates;
mod fetch;
mod known;

mod checkout;
mod leftovers;
mod store;

mod integrity;
mod locate;

pub use cache::{CACHE_FOLDER, cache_folders, copied_files, downloads_in};
pub use clone::TrackedFiles;
pub use duplicates::{Duplicate, duplicates};
pub use eval::{Autoinclude, Context, Environment, Generation, Inputs, MockOutput, TracedUnit, UnitTracer};
pub use fetch::Download;
pub use generated::{Authorship, GeneratedContents, GeneratedFile};
pub use integrity::{Integrity, integrity};
pub use leftovers::{LeftoverOverride, leftover_files, leftover_overrides};
pub use locate::{Code, CodeLocations, CodeRequest, Locator, NoCode, SourceMap};
pub use source::{ModuleSource, Remote};
pub use unit::{Unit, has_unit_file};
pub use working::{Copied, Layer, WorkingDirectory};

pub const UNIT_FILE: &str = "terragrunt.hcl";
pub const STACK_FILE: &str = "terragrunt.stack.hcl";
