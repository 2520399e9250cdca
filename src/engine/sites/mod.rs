//! The three places where code is found: a plain directory, a Terragrunt unit, and the modules
//! that `terraform init` installed.

mod generated;
mod installed;
mod own_files;
mod plain;
mod unit;
mod unit_blocks;
mod unit_code;

use std::path::PathBuf;

pub(super) use plain::examine_plain;
pub(super) use unit::examine_unit;

/// A local module, as a unit or the root of a plan uses it.
#[derive(Debug, Clone)]
pub(super) struct Use {
    pub module: PathBuf,
    /// The directory that Terraform or Terragrunt is run in.
    pub root: PathBuf,
    pub calls: Vec<String>,
    /// Whether the root reaches it through overrides, and so needs no edit in place.
    pub is_overridden: bool,
}
