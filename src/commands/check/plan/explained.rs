//! A plan's changes, each led back to its block.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::real_values::RealValue;
use crate::config::terraform::FileLine;
use crate::engine::{AddressInRoot, AdoptionOffer, FlagOutcome, Place, Reach, SuggestedCommand};
use crate::language::address::{Address, InstanceAddress, ResourceAddress};
use crate::plan::{Difference, PlannedAction};
use crate::rules::{Protected, Rule};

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
    /// How many instances its block has in the plans.
    pub block_instances: usize,
    pub attributes: Vec<PlannedAttribute>,
}

#[derive(Debug, Clone)]
pub struct PlannedAttribute {
    pub difference: Difference,
    pub data_source: Option<DataSource>,
    /// What settles it, if anything does.
    pub command: Option<SuggestedCommand>,
    pub reach: Reach,
    /// Whether `fix` writes its entry or its real value with the flags of this run.
    pub is_settled: bool,
    /// Where its value is written, or where the trail to that ends.
    pub written_at: Option<FileLine>,
    /// Set if the real value can be written into the code.
    pub adoption: Option<AdoptionOffer>,
    /// Whether an `--adopt` of this run asks for that.
    pub is_adopted: bool,
    /// Whether an `--accept` of this run names it, so that no `--adopt` may.
    pub is_accepted: bool,
    pub protected: Option<Protected>,
    /// Whether a person may be asked to accept it by its path.
    pub can_be_ignored: bool,
    /// Whether the command would also hide what may be an edit of another instance.
    pub hides_other_edits: bool,
    /// Whether it would reach other roots than this one.
    pub reaches_other_roots: bool,
    /// The block's addresses, if an entry reaches several roots that have plans.
    pub shared_block: Option<Arc<BTreeSet<AddressInRoot>>>,
    /// A rule that is off, and knows this drift.
    pub known_to: Option<Arc<Rule>>,
    /// The rule that explains it, and whose cure is a change to the code.
    pub advised_by: Option<Arc<Rule>>,
}

impl PlannedAttribute {
    /// A known drift, or a key that something else has added, will come back after it is adopted.
    pub fn is_likely_to_recur(&self) -> bool {
        self.known_to.is_some() || self.difference.is_foreign_key
    }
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

/// What the plans show, beside the proposals.
#[derive(Default)]
pub struct Explained {
    pub changes: Vec<PlannedChange>,
    /// Emptied once they are traced.
    pub values: Vec<RealValue>,
    pub not_judged: usize,
    /// By its position, how far an `--accept` or an `--adopt` got on each change that it is about.
    pub flag_outcomes: Vec<(usize, FlagOutcome)>,
}
