//! What may be done with a file, and why not.

use std::path::PathBuf;

use crate::config::overrides::OverrideFile;
use crate::language::syntax::ItemId;
use crate::project::{Hindrance, LeftOut};

#[derive(Debug, Clone)]
pub enum Role {
    /// It is edited in place.
    Own,
    /// The heredoc of this `generate` block in the unit is edited.
    Handwritten(ItemId),
    /// It is an override of ours.
    Managed(OverrideFile),
    /// It is someone else's code.
    Foreign,
    Locked(Obstacle),
}

/// Whether an override of ours can be written for a folder.
#[derive(Debug, Clone)]
pub enum Overriding {
    /// The folder gets no overrides.
    Never,
    /// Without the module's code, only an override that exists can be edited.
    OnlyExisting,
    Possible,
    Blocked(Obstacle),
}

/// Why an edit is left to a person.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    Unwanted {
        file: PathBuf,
        why: Unwanted,
    },
    /// A generator says that it will write the file again.
    Generated {
        file: PathBuf,
    },
    LinkLeadsOut {
        link: PathBuf,
        target: PathBuf,
    },
    /// A unit's local module lies outside the PATHs.
    ModuleOutside {
        directory: PathBuf,
    },
    /// The directory or unit `other` reads the file too, and does not need the entry.
    Shared {
        file: PathBuf,
        other: PathBuf,
    },
    /// This unit is outside the PATHs, and its own override would take the entry's place.
    Shadowed {
        unit: PathBuf,
    },
    UnitIsLink,
    /// The unit in this directory would get the block too.
    UnitIsBorrowed {
        by: PathBuf,
    },
    GenerateBlock {
        name: String,
        file: PathBuf,
    },
    /// The block has `if_exists = "skip"`.
    WrittenOnce {
        name: String,
    },
    /// The text of a provider in this file does not show all of its `ignore_tags`.
    ComputedProvider(PathBuf),
    /// The `generate` block of a provider has `if_exists = "skip"`.
    ProviderWrittenOnce {
        name: String,
    },
    NeedsInstalled,
    InstalledLink {
        original: PathBuf,
    },
    ModulesOwnList {
        file: String,
    },
    /// Terraform and OpenTofu read different code for the resource.
    Dialects,
    /// A file of the same module cannot be read.
    BrokenFile {
        file: PathBuf,
    },
    /// With the source of the stack's template.
    RemoteTemplate(String),
    /// With the source of the remote module that a unit's module calls.
    InsideRemote(String),
    /// Not all units that a stack makes from this template are known to need the change.
    TemplateUses(PathBuf),
    /// The unit inherits its override from this file, and not all who share that are known to need the change.
    SharedBlock(PathBuf),
    Vendoring(Hindrance),
    /// Several calls lead into this vendored copy.
    SharedCopy(PathBuf),
    /// The override cannot be refreshed.
    Stale,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unwanted {
    LeftOut(LeftOut),
    OutsidePaths,
}

impl Role {
    pub fn is_writable(&self) -> bool {
        matches!(self, Self::Own | Self::Handwritten(_) | Self::Managed(_))
    }
}
