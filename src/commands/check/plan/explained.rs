//! A plan's changes, each led back to its block.

use std::path::PathBuf;
use std::sync::Arc;

use crate::engine::{Place, Reach, SuggestedCommand};
use crate::language::address::{Address, InstanceAddress, ResourceAddress};
use crate::plan::{Difference, PlannedAction};
use crate::rules::Rule;

#[derive(Debug, Clone)]
pub struct PlannedChange {
    pub action: PlannedAction,
    pub address: InstanceAddress,
    /// The directory that the plan was made in.
    pub root: PathBuf,
    pub place: Place,
    /// Terraform's `action_reason`.
    pub reason: Option<String>,
    pub is_imported: bool,
    pub attributes: Vec<PlannedAttribute>,
}

#[derive(Debug, Clone)]
pub struct PlannedAttribute {
    pub difference: Difference,
    pub data_source: Option<DataSource>,
    /// What settles it, if anything does.
    pub command: Option<SuggestedCommand>,
    pub reach: Reach,
    /// Whether `fix` writes its entry with the flags of this run.
    pub is_settled: bool,
    /// Whether a person may be asked to accept it by its path.
    pub is_open: bool,
    /// Whether the command would also hide what may be an edit of another instance.
    pub hides_other_edits: bool,
    /// Whether it would reach a root that has no plan in this run.
    pub reaches_unplanned: bool,
    /// A rule that is off, and knows this drift.
    pub known_to: Option<Arc<Rule>>,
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
