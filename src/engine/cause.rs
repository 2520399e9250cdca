//! Why there is a finding.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::advice::AddressInRoot;
use crate::config::overrides::ListChange;
use crate::config::schema::Refusal;
use crate::config::terraform::FileLine;
use crate::language::address::{Address, InstanceAddress, ResourceAddress};
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::AttrPath;
use crate::plan::{Destroyed, Difference};
use crate::rules::Rule;

#[derive(Debug)]
pub enum Cause {
    /// The rule's reason, or the check's, says it all.
    Evident,
    /// On the command line, with this `--reason`.
    Asked(Option<String>),
    Stale(Vec<Staleness>),
    /// These files in a unit's caches are overrides whose blocks are gone.
    Leftovers(Vec<PathBuf>),
    /// The unit and the file `parent` both have a `generate` block of this name.
    Duplicate {
        name: String,
        parent: PathBuf,
    },
    /// An override file of the user's names a resource that the module does not have.
    Orphan {
        file: String,
    },
    Planned {
        differences: Vec<Difference>,
        /// The instances that have them.
        changed: BTreeSet<AddressInRoot>,
        /// How many instances the block has.
        instances: usize,
        /// The positions of the `--accept` flags that are about them.
        accepted: Vec<usize>,
    },
    /// `--adopt` asks for the real value of one attribute.
    Adopted {
        /// The directory that the plan was made in.
        root: PathBuf,
        address: Box<InstanceAddress>,
        difference: Box<Difference>,
        /// Whether the plan leaves the attribute as it is, because the code does not set it.
        is_unset: bool,
        /// The positions of the flags that ask for it, counted after those of `--accept`.
        asked_by: Vec<usize>,
    },
    /// These instances were deleted outside Terraform.
    Deleted(BTreeSet<AddressInRoot>),
    /// This rule wrote the entries.
    Obsolete(Arc<Rule>),
    /// These entries ignore the edited value, in the roots and units of these directories.
    Masked {
        entries: BTreeSet<MaskingEntry>,
        roots: BTreeSet<PathBuf>,
    },
    IgnoresAll,
    /// The list in this file replaces an earlier one.
    Shadowed {
        winner: String,
    },
    Undeclared,
    /// An override file has this argument.
    DroppedArgument {
        name: &'static str,
        file: String,
    },
    OnModuleCall,
    /// The plan destroys these instances.
    Destroyed(Vec<Destroyed>),
    Entries(Vec<(AttrPath, EntryFault)>),
}

/// Where an entry is listed. `is_all` for `ignore_changes = all`.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MaskingEntry {
    Own {
        at: FileLine,
        is_all: bool,
    },
    /// In the file of this name in a remote module.
    OfModule {
        file: String,
        line: usize,
        is_all: bool,
    },
}

/// Why an override no longer fits its module. `held` is what it adds to the resource.
#[derive(Debug)]
pub enum Staleness {
    Source(String),
    /// The source has changed, and the new code is not at hand.
    UnseenSource(String),
    /// The stamp does not say that this source names a branch.
    Branch(String),
    /// A file of the unit has declared the resource, and no longer does.
    NotFromUnit(ResourceAddress),
    /// The comment of a vendored call names this source, and the copy is of another.
    CopyBehind(String),
    Gone {
        address: ResourceAddress,
        held: Lifecycle,
    },
    /// The module no longer has a resource that must not be destroyed.
    ProtectedGone(ResourceAddress),
    Moved {
        from: ResourceAddress,
        to: Address,
    },
    /// The resource may live on somewhere that an override does not reach, or not alone.
    Lost {
        address: ResourceAddress,
        held: Lifecycle,
    },
    /// Some of its instances may have moved to another block.
    Scattered {
        address: ResourceAddress,
        held: Lifecycle,
    },
    /// Its address is the same, and its code is in another folder.
    Relocated(Address),
    List(ListChange),
    /// Another override file of the unit lists a path that ours does not.
    Drops {
        file: String,
        address: ResourceAddress,
        path: AttrPath,
    },
    /// This file is applied after ours.
    Outranked(String),
}

#[derive(Debug)]
pub enum EntryFault {
    Under(AttrPath),
    Twice,
    Quoted,
    Computed,
    IgnoresNothing,
    Misread,
    Rejected(Refusal),
}
