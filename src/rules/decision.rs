//! Why a rule or a check asks a person, and proposes no change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::harm::Harm;
use super::protected::Protected;
use crate::config::terraform::{FileLine, Repair};
use crate::language::address::ModulePath;
use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::AttrPath;
use crate::project::CodeDoubt;
use crate::project::trace::NotAdoptable;

/// What a person has to decide. A change that is right, but cannot be written, has an `Obstacle` instead.
#[derive(Debug, Clone)]
pub enum Decision {
    // An entry or a flag that is wanted, but would do harm or nothing.
    /// The rule's own `manual`.
    ByRule(String),
    /// The call to this function lies in a map whose keys cannot be told apart.
    InComputedMap(String),
    /// The call to this function lies in nested blocks that can only be ignored whole.
    InWholeBlocks(String),
    /// The provider's `default_tags` call this function.
    InDefaultTags(String),
    /// The path names a key of this value, which may be an object.
    MayBeObject(AttrPath),
    /// The resource computes the value of this flag.
    ComputedFlag(LifecycleFlag),
    /// Another rule wants the other value for this flag.
    Contradicted(LifecycleFlag),
    /// The rule names one call of the resource's module, and not this other one.
    OtherCall(ModulePath),
    /// It depends on the provider's version, which this file may constrain, and the file cannot be read.
    UnreadConstraints(Arc<Path>),
    /// The value has been edited at this line since that ref, and the entry would keep the edit from being applied.
    JustEdited {
        at: FileLine,
        since: String,
    },

    /// The same may be so, since the value at that ref cannot be worked out.
    MaybeEdited {
        since: String,
    },

    /// An entry keeps an edit from being applied. `is_modules_own` if a remote module lists it itself.
    GetEditThrough {
        is_modules_own: bool,
    },

    /// The cure of a rule that advises. It is a change to the code, and not an entry.
    Cure(String),

    // A stale override.
    FetchNewCode,
    /// The refresh would take an entry away.
    ConfirmLoss(CodeDoubt),
    RenameBlock,
    /// The run edits the module of the unit in this file, and may not write the unit.
    RefreshUnit(PathBuf),
    /// This file of a vendored copy is not as tfsteady left it.
    EditedCopy(PathBuf),
    FollowByHand,
    /// The module no longer has a resource that `prevent_destroy` protects.
    KeepOrRelease,
    RemoveOrphan,

    // `add` and `remove`.
    /// The configuration sets the tag on this line. `by_provider` if the provider was to ignore it.
    SetsTag {
        file: PathBuf,
        line: usize,
        by_provider: bool,
    },
    /// A key of `ignore_changes` has no wildcards.
    LiteralStar,
    /// An override cannot empty the list, because the type is not known to have an `id` to list in its place.
    NoPlaceholder,
    /// Emptying a list would put these entries of another file in force.
    Uncovers {
        paths: Vec<AttrPath>,
        file: String,
    },

    // `audit`.
    MoveToOwnBlock,
    /// The arguments of a call belong on the module's resources. `is_local` if other calls may share those.
    WriteOnResources {
        is_local: bool,
    },
    ListAttributes,
    /// The list in the file of this name replaces an earlier one.
    RepeatIn(String),
    SetValues,
    Repair(Repair),
    /// These spellings would work, and ignore something else than the entries do now.
    Respell(Vec<AttrPath>),
    /// `audit --fix` writes these spellings, and drops the entries that have none.
    RepairInAudit(Vec<AttrPath>),
    /// The right spelling of a useless entry would hide something.
    WouldHide {
        right: AttrPath,
        protected: Protected,
    },
    RemoveObsolete,

    // A change in a plan. `apply_destroys` if applying the plan would delete or replace something.
    /// It reverts an outside change, and nobody has accepted that.
    NotAccepted {
        apply_destroys: bool,
    },
    /// An apply has not ended it, and nobody has accepted it.
    Lasting,
    /// The configuration changes the attribute too, here or in another instance.
    AlsoEdited {
        apply_destroys: bool,
    },
    /// The path is accepted here, and the configuration changes it on these other instances.
    EditedOnOthers(Vec<String>),
    /// The configuration changes it in the plan of another root.
    EditedInOtherRoot,
    PartialPlan,
    NeedsSchema,
    /// The new value is unknown because something else changes.
    FollowsAnother,
    /// A rule that is off would avoid the replacement.
    SelectRule,
    Protected(Protected),
    /// The same for a change that an apply is not known to end.
    ProtectedAndLasting(Protected),
    /// The provider may only spell the value in another way.
    Respelled,
    NoEntry(Arc<Harm>),
    /// An entry would also reach these.
    ForAllRoots(Arc<Unplanned>),
    /// `--accept` is limited to some roots, and an entry would also reach those in these directories.
    AlsoInRoots(Vec<PathBuf>),
    ChooseOneForm,
    RestoreOrForget,
    DefaultTag,
    /// Another caller of the module uses a provider version that lacks the attribute.
    NotInEveryVersion,
    /// The plan destroys a resource whose block is not there to protect.
    RestoreBlock,
    /// Protecting the resource would fail the plan that `settle` makes next.
    ProtectOrApply,

    // `--adopt`.
    NotAdoptable(Box<NotAdoptable>),
    /// A secret is never written.
    SecretValue,
    /// The provider rejects the attribute beside this one, which the block sets.
    ConflictsWith(String),
}

/// Who else uses a block, and has no plan in this run.
#[derive(Debug, Clone, Default)]
pub struct Unplanned {
    /// The directories of roots and units.
    pub roots: BTreeSet<PathBuf>,
    /// Whether a call that cannot be read may lead to the block.
    pub has_unread_call: bool,
}

impl Decision {
    /// Whether no command is offered that writes the entry or the flag.
    pub fn rules_out_writing(&self) -> bool {
        matches!(
            self,
            Self::ByRule(_)
                | Self::InComputedMap(_)
                | Self::InWholeBlocks(_)
                | Self::InDefaultTags(_)
                | Self::MayBeObject(_)
                | Self::ComputedFlag(_)
                | Self::Contradicted(_)
                | Self::OtherCall(_)
                | Self::UnreadConstraints(_)
                | Self::JustEdited { .. }
                | Self::MaybeEdited { .. }
                | Self::GetEditThrough { .. }
        )
    }
}
