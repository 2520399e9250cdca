//! What a finding tells a person to decide, and the command that carries the decision out.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::place::Place;
use crate::language::address::ResourcePattern;
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::AttrPath;
use crate::language::wildcard::Wildcard;
use crate::plan::ChangePattern;
use crate::rules::Decision;

#[derive(Debug, Clone)]
pub struct Advice {
    pub decision: Decision,
    pub command: Option<SuggestedCommand>,
    /// The other cure for a change in a plan.
    pub adoption: Option<Box<AdoptionOffer>>,
}

/// An `--adopt` that is known to work.
#[derive(Debug, Clone)]
pub struct AdoptionOffer {
    /// There are several if one edit changes several attributes or instances.
    pub patterns: Vec<ChangePattern>,
    /// The lines that it changes, or adds to.
    pub places: Vec<Place>,
}

/// A command line that a report prints. It carries the flags of the run.
#[derive(Debug, Clone)]
pub enum SuggestedCommand {
    /// The run's own command, writing: as it is, or with one more flag.
    Fix,
    Applied,
    Select(String),
    /// With an instance's address.
    Accept(AddressInRoot),
    /// With a block's address in each module call that has to be named.
    AcceptPaths(BTreeSet<AddressInRoot>, Vec<AttrPath>),
    Adopt(Vec<ChangePattern>),
    /// `add --tag`, with the key and the PATHs.
    AddTag(String, BTreeSet<PathBuf>),
    Add(Box<SuggestedEdit>),
    Remove(Box<SuggestedEdit>),
    /// `add`, and then `remove`.
    Replace {
        wrong: Box<SuggestedEdit>,
        right: Box<SuggestedEdit>,
    },
    /// `audit --fix`, with the PATH.
    AuditFix(PathBuf),
}

/// `[DIR//]ADDRESS`. Among several plans it has the directory, because most modules call their resources `this`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AddressInRoot {
    pub directory: Option<PathBuf>,
    pub address: String,
}

/// The arguments of `add` or `remove`.
#[derive(Debug, Clone)]
pub struct SuggestedEdit {
    pub resources: ResourcePattern,
    pub lifecycle: Lifecycle,
    /// The PATH.
    pub file: PathBuf,
    pub reach: Reach,
}

/// Which flag a command needs to reach a resource.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Plain,
    Installed,
    Vendored,
    /// A remote module that cannot be installed as things are.
    Downloaded,
    Override,
}

impl AddressInRoot {
    pub fn pattern(&self, path: Option<&AttrPath>) -> ChangePattern {
        ChangePattern { directory: self.directory.clone(), address: Wildcard::new(&self.address), path: path.cloned() }
    }
}

impl Advice {
    pub fn with(decision: Decision, command: SuggestedCommand) -> Self {
        Self { decision, command: Some(command), adoption: None }
    }
}

impl From<Decision> for Advice {
    fn from(decision: Decision) -> Self {
        Self { decision, command: None, adoption: None }
    }
}

impl SuggestedCommand {
    /// Makes it the command for all the paths of one finding.
    pub fn cover(&mut self, all: &[AttrPath]) {
        match self {
            Self::AcceptPaths(_, paths) => *paths = all.to_vec(),
            Self::Add(edit) => edit.lifecycle.paths = all.to_vec(),
            _ => {}
        }
    }
}
