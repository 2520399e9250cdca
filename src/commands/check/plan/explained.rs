//! A plan's changes, each led back to its block.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::real_values::RealValue;
use super::relocations::Relocation;
use crate::config::terraform::FileLine;
use crate::engine::{AddressInRoot, AdoptionOffer, FlagOutcome, Place, Reach, SuggestedCommand};
use crate::language::address::{Address, InstanceAddress, ResourceAddress};
use crate::plan::{Difference, PlannedAction, PlannedInstance};
use crate::rules::{Harm, Protected, Rule};

#[derive(Debug, Clone)]
pub struct PlannedChange {
    pub action: PlannedAction,
    pub address: InstanceAddress,
    /// The directory that the plan was made in.
    pub root: PathBuf,
    /// `None` if its block is gone, or was not read.
    pub place: Option<Place>,
    pub previous_address: Option<String>,
    pub is_deposed: bool,
    pub relocation: Option<Arc<Relocation>>,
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
    /// Why no entry is offered.
    pub harm: Option<Harm>,
    /// Whether its finding says that.
    pub is_harm_in_finding: bool,
    /// For a foreign tag: what has the provider ignore it.
    pub tag_command: Option<SuggestedCommand>,
    /// The rule that its finding is of.
    pub decided_by: Option<Arc<Rule>>,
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
    /// Whether the command would reach other roots than this one.
    pub reaches_other_roots: bool,
    /// The block's addresses, if an entry reaches several roots that have plans.
    pub shared_block: Option<Arc<BTreeSet<AddressInRoot>>>,
    /// A rule that is off, and knows this drift.
    pub known_to: Option<Arc<Rule>>,
    /// The rule that explains it, and whose cure is a change to the code.
    pub advised_by: Option<Arc<Rule>>,
}

impl PlannedChange {
    pub(super) fn new(instance: &PlannedInstance, root: &Path, place: Option<Place>) -> Self {
        Self {
            action: instance.action,
            address: instance.address.clone(),
            root: root.to_owned(),
            place,
            previous_address: instance.previous_address.clone(),
            is_deposed: instance.is_deposed,
            relocation: None,
            reason: instance.reason.clone(),
            is_imported: instance.is_imported,
            block_instances: 1,
            attributes: Vec::new(),
        }
    }
}

impl PlannedAttribute {
    /// For a block that was not read, so that nothing can be offered.
    pub(super) fn not_judged(difference: Difference) -> Self {
        Self {
            difference,
            data_source: None,
            harm: None,
            is_harm_in_finding: false,
            tag_command: None,
            decided_by: None,
            command: None,
            reach: Reach::Plain,
            is_settled: false,
            written_at: None,
            adoption: None,
            is_adopted: false,
            is_accepted: false,
            protected: None,
            can_be_ignored: false,
            hides_other_edits: false,
            reaches_other_roots: false,
            shared_block: None,
            known_to: None,
            advised_by: None,
        }
    }

    /// A known drift, or a key that something else has added, will come back after it is adopted.
    pub fn is_likely_to_recur(&self) -> bool {
        self.known_to.is_some() || self.decided_by.is_some() || self.difference.is_foreign_key
    }
}

/// The data source behind a new value.
#[derive(Debug, Clone)]
pub enum DataSource {
    Read(ResourceAddress),
    /// It is read only at apply.
    Deferred(Address),
    /// It is read only at apply, in another module that may pass the value on.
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
