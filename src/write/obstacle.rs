//! Why a change cannot be written.

use std::path::PathBuf;

use crate::project::{LeftOut, UserFile};

/// What a destination answers when it cannot take a change. Only the files in `destinations` make one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    // Any destination.
    LeftOut(PathBuf, LeftOut),
    OutsidePaths(PathBuf),
    /// This file of the same module cannot be read.
    BrokenFile(PathBuf),
    /// The override does not fit its module, and cannot be refreshed.
    Stale,
    /// Terraform and OpenTofu read different code for the resource.
    Dialects,
    /// The list is in the file of this name in someone else's module.
    ModulesOwnList(String),
    /// The resource is in the remote module with this source, which a unit's module calls.
    InsideRemote(String),

    // In place.
    /// A generator says that it will write this file again.
    Generated(PathBuf),
    LinkLeadsOut {
        link: PathBuf,
        target: PathBuf,
    },
    /// A unit's local module lies in this directory, outside the PATHs.
    ModuleOutside(PathBuf),
    /// The directory or unit `other` reads the file too, and does not need the change.
    SharedFile {
        file: PathBuf,
        other: PathBuf,
    },
    /// This unit is outside the PATHs, and its own override would take the entry's place.
    Shadowed(PathBuf),
    /// The value is written in this file.
    ValueLeftOut(PathBuf, LeftOut),
    /// The text of a provider in this file does not show all of its `ignore_tags`.
    ComputedProvider(PathBuf),

    // A `generate` block that a person wrote.
    /// The block is inherited, or its contents are computed.
    GenerateBlock {
        name: String,
        file: PathBuf,
    },
    /// The block of this name has `if_exists = "skip"`.
    WrittenOnce(String),
    /// The block of this name holds a provider, and has `if_exists = "skip"`.
    ProviderWrittenOnce(String),

    // A unit's override.
    UnitIsLink,
    /// The unit in this directory takes every `generate` block of the file.
    UnitIsReadBy(PathBuf),
    /// A stack generates the unit from the template with this source.
    RemoteTemplate(String),
    /// Not all units that stacks make from this template are known to need the change.
    TemplateUses(PathBuf),

    // A shared override.
    /// The unit inherits its override from this file, and not all who share that are known to need the change.
    SharedBlock(PathBuf),

    // An installed copy.
    NeedsInstalled,
    /// The copy is a link to this directory.
    InstalledLink(PathBuf),

    // A vendored copy.
    /// Several calls lead into this copy.
    SharedCopy(PathBuf),
    /// The call is in JSON, in an override file, in a generated file, or at either end of a link.
    CallNotEditable,
    /// The call's version is computed, or a second block gives it a source or a version.
    UnclearSource,
    CopyIgnoredByGit(PathBuf),
    CopyFolderTaken(PathBuf),
    /// The caller belongs to a Terragrunt unit, which would not copy this file or folder along.
    CopyLeftBehind(PathBuf),
    /// The module needs this file or folder, which is not a part of its download.
    NeedsOutside(PathBuf),
    /// This file has a path into the call's download under `.terraform/modules`.
    DownloadIsUsed(PathBuf),
    /// The module reads this `.gitignore`, which has to change for git to keep the whole copy.
    ReadsIgnoreFile(PathBuf),
}

impl Obstacle {
    /// For a file that is not the run's to write.
    pub(super) fn not_covered(file: &UserFile) -> Self {
        match file.left_out {
            Some(why) => Self::LeftOut(file.path.clone(), why),
            None => Self::OutsidePaths(file.path.clone()),
        }
    }
}
