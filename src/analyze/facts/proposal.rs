//! What a task wants done, and why.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::place::{Place, Subject};
use super::planned::{Command, Hesitation, Reach, Unplanned};
use super::role::{Obstacle, Overriding, Role};
use crate::config::overrides::{ListChange, OverrideFile};
use crate::config::schema::Refusal;
use crate::config::terraform::{ConfigFile, Declaration, FileLine, Repair};
use crate::language::address::{Address, ResourceAddress};
use crate::language::edit::{BlockEdit, ListEdit};
use crate::language::lifecycle::{LifecycleFlag, LifecycleFlags};
use crate::language::syntax::{AttrPath, ItemId, PathSet};
use crate::plan::{Destroyed, Difference};
use crate::project::{CodeDoubt, FolderId};
use crate::rules::{Check, Hold, Protected, Rule};
use crate::system::text::Text;

/// All that one folder needs.
#[derive(Debug)]
pub struct Judgement {
    pub folder: FolderId,
    pub proposals: Vec<Proposal>,
    pub testimonies: Vec<Testimony>,
    /// What keeps everything in the folder from being written.
    pub obstacle: Option<Obstacle>,
    pub overriding: Overriding,
    /// The folder's override, if it has to change to follow its module.
    pub refreshed: Option<OverrideFile>,
}

#[derive(Debug)]
pub struct Proposal {
    pub rule_or_check: RuleOrCheck,
    pub subject: Arc<Subject>,
    pub paths: Vec<AttrPath>,
    pub set: LifecycleFlags,
    pub cause: Cause,
    pub action: Action,
    /// Where the values that it rests on are written.
    pub sources: Vec<FileLine>,
}

/// What gives a finding its id.
#[derive(Debug, Clone)]
pub enum RuleOrCheck {
    Rule(Arc<Rule>),
    Check(Check),
}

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
        instances: usize,
        /// The positions of the `--accept` flags that are about them.
        accepted: Vec<usize>,
    },
    /// With the instances' addresses.
    Deleted(Vec<String>),
    /// This rule wrote the entries.
    Obsolete(Arc<Rule>),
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

#[derive(Debug)]
pub enum Staleness {
    Source(String),
    /// The same, where the new code is not at hand.
    UnseenSource(String),
    /// The stamp does not say that this source names a branch.
    Branch(String),
    /// A file of the unit has declared the resource, and no longer does.
    NotFromUnit(ResourceAddress),
    /// The comment of a vendored call names this source, and the copy is of another.
    CopyBehind(String),
    Gone {
        address: ResourceAddress,
        held: Held,
    },
    /// The same for a resource that must not be destroyed.
    ProtectedGone(ResourceAddress),
    Moved {
        from: ResourceAddress,
        to: Address,
    },
    /// The resource may live on somewhere that an override does not reach, or not alone.
    Lost {
        address: ResourceAddress,
        held: Held,
    },
    /// Some of its instances may have moved to another block.
    Scattered {
        address: ResourceAddress,
        held: Held,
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

/// What an override is there for, on one resource.
#[derive(Debug, Default)]
pub struct Held {
    pub entries: Vec<AttrPath>,
    pub flags: LifecycleFlags,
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

#[derive(Debug)]
pub enum Action {
    /// Either all of them are made, or none is.
    Write {
        writes: Vec<Write>,
        reason: Option<Reason>,
        differs_by_dialect: bool,
    },
    Remove(Vec<(Holder, BlockEdit)>),
    /// Takes entries of a module's own out of the list in force, through the override.
    Force {
        list: Holder,
        edit: ListEdit,
        removed: Vec<AttrPath>,
        differs_by_dialect: bool,
    },
    Repair(Holder, ListEdit, Vec<RepairStep>),
    EditProvider {
        edit: Result<ProviderEdit, Obstacle>,
        is_removal: bool,
    },
    Refresh,
    /// Deletes those files from the unit's caches.
    ClearLeftovers,
    /// Deletes the unit's `generate` block of this name.
    DeleteBlock(String),
    Decide(Decision),
}

#[derive(Debug)]
pub struct ProviderEdit {
    pub text: ProviderText,
    pub block: ItemId,
    pub edit: BlockEdit,
}

/// Where a `provider` block is written.
#[derive(Debug)]
pub enum ProviderText {
    File(Arc<ConfigFile>),
    /// In the heredoc of the `generate` block of this name.
    Generated {
        path: PathBuf,
        text: Text,
        name: String,
    },
}

/// A part of a proposal, with the block that decides what is in force for it.
#[derive(Debug)]
pub struct Write {
    pub holder: Holder,
    /// Whether that is the resource's own block.
    pub is_own: bool,
    /// `None` for the proposal's paths.
    pub flag: Option<(LifecycleFlag, bool)>,
}

/// One block of a resource: its own, or one in an override file.
#[derive(Debug, Clone)]
pub struct Holder {
    pub file: Arc<ConfigFile>,
    /// The block's position among the file's resources.
    pub position: usize,
    pub role: Role,
}

/// What the comment beside new entries says.
#[derive(Debug, Clone)]
pub enum Reason {
    Rule(Arc<Rule>),
    Given(String),
    AddedOutside(Arc<Rule>),
    ChangedOutside,
    Lasting,
    Imported,
    Conflict,
}

#[derive(Debug)]
pub enum RepairStep {
    Drop(AttrPath),
    Respell(AttrPath),
}

/// What a person has to settle.
#[derive(Debug, Clone)]
pub enum Decision {
    Held(Hold),
    FetchNewCode,
    /// The refresh would take an entry away.
    ConfirmLoss(CodeDoubt),
    RenameBlock,
    /// The run edits the module of the unit in this file, and may not write the unit.
    RefreshUnit(PathBuf),
    /// This file of a vendored copy is not as tfsteady left it.
    EditedCopy(PathBuf),
    FollowByHand,
    /// The command takes the protection away.
    KeepOrRelease(Command, Reach),
    MoveToOwnBlock,
    /// The configuration sets the tag here. `by_provider` if the provider was to ignore it.
    SetsTag {
        place: Box<Place>,
        by_provider: bool,
    },
    /// A key of `ignore_changes` has no wildcards.
    LiteralStar,
    /// The command writes the arguments on the module's resources. `is_local` if other calls may share those.
    WriteOnResources {
        command: Command,
        reach: Reach,
        is_local: bool,
    },
    /// The plan destroys a resource whose block is not there to protect.
    RestoreBlock,
    /// Protecting the resource would fail the plan that `settle` makes next.
    ProtectOrApply(Command, Reach),
    /// An override cannot empty the list, because the type is not known to have an `id` to list in its place.
    NoPlaceholder,
    RemoveOrphan,
    ListAttributes,
    Repeat {
        winner: String,
    },
    SetValues,
    /// Emptying a list would put these entries of another file in force.
    Uncovers {
        paths: Vec<AttrPath>,
        file: String,
    },
    Repair(Repair),
    /// The right spelling of a useless entry would hide something.
    WouldHide {
        right: AttrPath,
        protected: Protected,
    },
    Select(Command),
    Protected {
        protected: Protected,
        command: Command,
        reach: Reach,
    },
    /// `command` ignores it all the same. `apply_destroys` if applying the plan would delete or replace something.
    Open {
        why: Hesitation,
        command: Command,
        apply_destroys: bool,
    },
    /// An entry would also reach these. `command` writes it for all of them.
    ForAllRoots {
        unplanned: Arc<Unplanned>,
        command: Command,
        reach: Reach,
    },
    ChooseOneForm,
    RestoreOrForget,
    DefaultTag,
    /// Another caller of the module uses a provider version that lacks the attribute.
    NotInEveryVersion,
    RemoveObsolete(Command, Reach),
}

/// What one folder says about a block that other folders read too.
#[derive(Debug)]
pub struct Testimony {
    pub file: PathBuf,
    pub block: ItemId,
    pub stance: Stance,
    /// The values that are wanted in the block. `None` where a later block sets the flag.
    pub flags: BTreeMap<LifecycleFlag, Option<bool>>,
}

#[derive(Debug)]
pub enum Stance {
    /// An entry in the block would be in force here, and these are wanted.
    Wants(PathSet),
    /// A later list takes its place here, and ignores these. `is_judged` if this run reports on that list.
    Shadowed { ignored: PathSet, is_judged: bool },
}

impl Judgement {
    /// For findings that change no override.
    pub fn of(folder: FolderId, proposals: Vec<Proposal>) -> Self {
        Self {
            folder,
            proposals,
            testimonies: Vec::new(),
            obstacle: None,
            overriding: Overriding::Never,
            refreshed: None,
        }
    }
}

impl Proposal {
    pub fn new(rule_or_check: RuleOrCheck, subject: impl Into<Arc<Subject>>, cause: Cause, action: Action) -> Self {
        Self {
            rule_or_check,
            subject: subject.into(),
            paths: Vec::new(),
            set: LifecycleFlags::new(),
            cause,
            action,
            sources: Vec::new(),
        }
    }
}

impl Held {
    pub fn by(ours: &OverrideFile, declaration: &Declaration) -> Self {
        Self { entries: ours.added(declaration), flags: ours.flags(declaration) }
    }
}

impl RuleOrCheck {
    pub fn id(&self) -> &str {
        match self {
            Self::Rule(rule) => &rule.id,
            Self::Check(check) => check.id,
        }
    }
}

impl Holder {
    pub fn declaration(&self) -> &Declaration {
        &self.file.resources[self.position]
    }
}
