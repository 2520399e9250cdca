//! A plan's changes, each led back to its block.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::place::Place;
use crate::language::address::{Address, ResourceAddress, ResourcePattern};
use crate::language::lifecycle::LifecycleFlags;
use crate::language::syntax::AttrPath;
use crate::plan::{Difference, PlannedAction};
use crate::rules::Rule;

#[derive(Debug, Clone)]
pub struct PlannedChange {
    pub action: PlannedAction,
    /// Of the instance, with its keys.
    pub address: String,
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
    pub command: Option<(Command, Reach)>,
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

/// Who else uses a block, and has no plan in this run.
#[derive(Debug, Clone, Default)]
pub struct Unplanned {
    /// The directories of roots and units.
    pub roots: BTreeSet<PathBuf>,
    /// Whether a call that cannot be read may lead to the block.
    pub has_unread_call: bool,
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
    /// The run's own command, writing: as it is, or with one more flag.
    Fix,
    Applied,
    Select(String),
    /// With an instance's address.
    Accept(String),
    /// With a block's address in each module call that has to be named.
    AcceptPaths(BTreeSet<String>, Vec<AttrPath>),
    Add(Box<Entries>),
    Remove(Box<Entries>),
}

#[derive(Debug, Clone)]
pub struct Entries {
    pub resources: ResourcePattern,
    pub paths: Vec<AttrPath>,
    pub set: LifecycleFlags,
    pub file: PathBuf,
}

/// The way to a resource that takes a flag.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Plain,
    Installed,
    Vendored,
    /// A remote module that cannot be installed as things are.
    Downloaded,
    Override,
}

/// Why a planned change is not ignored without more being said.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Hesitation {
    /// Nobody has accepted it.
    Unasked,
    /// The same for a change that an apply has not cured.
    Lasting,
    /// The configuration changes the attribute too, here or in another instance.
    AlsoMeant,
    /// The path is accepted here, and the configuration changes it on these other instances.
    MeantOnOthers(Vec<String>),
    /// The configuration changes it in the plan of another root.
    MeantElsewhere,
    PartialPlan,
    NeedsSchema,
    /// The new value is unknown because something else changes.
    FollowsAnother,
}

/// How far an `--accept` got, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Acceptance {
    NoAddress,
    NoChange,
    /// The plan changes the resource, and its code was not read.
    NotExamined,
    AlreadyIgnored,
    FromConfiguration,
    /// It has a `manual` finding.
    Held,
    Protected,
}

impl Command {
    /// The same command for all the paths of one finding.
    pub fn cover(&mut self, all: &[AttrPath]) {
        match self {
            Self::AcceptPaths(_, paths) => *paths = all.to_vec(),
            Self::Add(entries) => entries.paths = all.to_vec(),
            _ => {}
        }
    }
}
