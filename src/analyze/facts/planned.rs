//! A plan's changes, each led back to its block.

use std::path::PathBuf;

use super::place::Place;
use crate::address::{Address, ResourceAddress};
use crate::plan::{Action, Difference};
use crate::syntax::AttrPath;

#[derive(Debug, Clone)]
pub struct PlannedChange {
    pub action: Action,
    /// Of the instance, with its keys.
    pub address: String,
    pub place: Place,
    /// Terraform's `action_reason`.
    pub reason: Option<String>,
    pub attributes: Vec<PlannedAttribute>,
}

#[derive(Debug, Clone)]
pub struct PlannedAttribute {
    pub difference: Difference,
    pub data_source: Option<DataSource>,
    /// What settles it, if anything does.
    pub command: Option<(Command, Reach)>,
    /// Whether `fix` writes its entry with the flags of this run.
    pub is_settled: bool,
}

/// The data source behind a new value.
#[derive(Debug, Clone)]
pub enum DataSource {
    Read(ResourceAddress),
    /// It is read only at apply.
    Deferred(Address),
    /// The same, in another module that may hand the value on.
    MaybeDeferred(Address),
}

#[derive(Debug, Clone)]
pub enum Command {
    /// `fix` on the same plan: as it is, with a rule, or with an instance's address.
    Fix,
    Select(String),
    Accept(String),
    Add {
        address: Address,
        path: AttrPath,
        file: PathBuf,
    },
}

/// The way to a resource that takes a flag.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Plain,
    Installed,
    Override,
}
