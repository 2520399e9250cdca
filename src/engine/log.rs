//! What a run records beside its findings: errors, what it could not see, and what is worth knowing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Serialize;

use super::advice::AddressInRoot;
use super::place::Place;
use crate::config::schema::Refusal;
use crate::config::terraform::Repair;
use crate::language::address::{Address, InstanceAddress, ModulePath, ResourceAddress};
use crate::language::edit::EditError;
use crate::language::eval::Unresolved;
use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::AttrPath;
use crate::plan::{ChangePattern, Destroyed, Loss, OtherActions};
use crate::project::{LeftOut, MissingCode, UnitPart};
use crate::rules::{Protected, UnknownRule};
use crate::system::problem::Problem;
use crate::write::WriteEvent;

#[derive(Debug, Default)]
pub struct Log {
    pub gaps: Vec<Gap>,
    pub faults: Vec<Fault>,
    pub notes: Vec<Note>,
    /// Types that a wildcard matched but that are not known to have the attribute.
    pub skipped_types: BTreeSet<String>,
    /// The local modules that are called from the PATHs, but are excluded or lie outside them.
    pub unchecked_modules: Vec<PathBuf>,
    pub needs: Needs,
    pub tally: Tally,
}

/// What would let the run see more. Each counts the units, templates or calls that wait for it.
#[derive(Debug, Default)]
pub struct Needs {
    pub variables: BTreeMap<String, usize>,
    /// By repository, with one of its spellings for a source map.
    pub sources: BTreeMap<String, (String, usize)>,
}

/// Something that was not examined.
#[derive(Debug)]
pub struct Gap {
    pub file: PathBuf,
    /// A module's source, or a resource's address.
    pub source: Option<String>,
    pub cause: GapCause,
}

#[derive(Debug)]
pub enum GapCause {
    /// The template of a stack's block.
    Template(MissingCode),
    /// The module that a `module` block calls.
    CalledCode(MissingCode),
    JsonUnit,
    /// The file seems to be a unit, and other units include it.
    Included,
    MissingCode(MissingCode),
    Unknown(UnitPart, Unresolved),
    /// By the name of the `generate` block.
    Obscuring(String),
    UnreadGenerated(String),
    NotCopied(ModulePath),
    RemoteCall,
    MissingModule,
    IgnoredModule,
    /// A PATH that is left out as a whole, though nobody has excluded it.
    LeftOutPath(LeftOut),
    /// With the folder outside the PATHs that the link leads to.
    LinkedFolder(PathBuf),
    NotInstalled,
    BrokenCopy(Box<Problem>),
    /// A file outside the PATHs that bears on something inside them.
    BrokenFile(Box<Problem>),
    NoSchema {
        provider: String,
    },
    /// The plan changes a resource whose code is not at hand.
    OutOfReach {
        is_in_unit: bool,
    },
    /// A folder of plans has none for this root or unit.
    NoPlan,
    /// The folder has aws resources, and no `provider` block for them.
    NoProvider,
    /// `--since` cannot compare this root or unit with what it was.
    NotCompared,
}

/// An error. Nothing is written in the directory of its place.
#[derive(Debug)]
pub struct Fault {
    pub place: Option<Place>,
    pub kind: FaultKind,
}

#[derive(Debug)]
pub enum FaultKind {
    /// An earlier pass found it.
    Found(Problem),
    /// `rule` is absent for `add`.
    Refused {
        rule: Option<String>,
        path: AttrPath,
        resource_type: String,
        refusal: Refusal,
        repair: Repair,
    },
    MalformedSkip,
    /// The pattern leads into a remote module that was not looked into.
    RemotePattern(String),
    UnknownSkip(UnknownRule),
    Unrefreshed {
        file: PathBuf,
        error: EditError,
    },
    /// The plan has a resource that the code in `root` lacks.
    WrongRoot {
        plan: PathBuf,
        root: PathBuf,
        missing: Address,
    },
    /// The directory that the plan would belong to is missing, or holds no code.
    NoRoot {
        plan: PathBuf,
        root: PathBuf,
    },
    /// Both `--accept` and `--adopt` name this change.
    NamedTwice(InstanceAddress, AttrPath),
    UnreadableChange {
        plan: PathBuf,
        address: InstanceAddress,
    },
}

#[derive(Debug)]
pub struct Note {
    pub place: Option<Place>,
    pub kind: NoteKind,
}

#[derive(Debug)]
pub enum NoteKind {
    StraySkip,
    /// Git cannot tell whether an attribute that a rule ignores has just been edited.
    EditsUnknown(Box<Problem>),
    /// The hook stops the very commit that a finding asks for.
    SkipHook,
    NothingMatched,
    /// With the address of one instance.
    EveryInstance(String),
    /// A pattern names one call of a module, and not the `other`.
    EveryCall {
        pattern: String,
        other: String,
    },
    GoogleLabels,
    /// `add --tag` passed over an object that lies inside a service, and whose tags no policy sets.
    TagsOfItsOwn,
    /// What an entry that `add` writes will hide changes to.
    Hides(AttrPath, Protected),
    /// `remove` takes out the entry that ignores it.
    ManagedAgain(AttrPath),
    ScaleSetImport,
    /// A Linux or Windows scale set lists `os_profile`.
    NoOsProfile,
    ExcludedPath(PathBuf),
    OnlyOverridden(PathBuf),
    OnlyIncluded(PathBuf),
    UnknownType {
        rule: String,
        resource_type: String,
        nearest: Option<String>,
    },
    /// The block sets the key that `add` is asked to ignore.
    SetsKey {
        address: ResourceAddress,
        path: AttrPath,
    },
    StaysIgnored {
        address: ResourceAddress,
        path: AttrPath,
        why: StaysIgnored,
    },
    /// The module itself sets it.
    StaysSet {
        address: ResourceAddress,
        flag: LifecycleFlag,
    },
    /// The resource gets `create_before_destroy`, and this argument gives it a fixed name.
    NamesCollide {
        address: ResourceAddress,
        argument: &'static str,
    },
    /// The plan of `root` destroys something that holds data.
    LosesData {
        destroyed: Destroyed,
        root: PathBuf,
        is_selected: bool,
    },
    Loses {
        loss: Box<Loss>,
        root: PathBuf,
    },
    OtherActions {
        actions: Box<OtherActions>,
        root: PathBuf,
    },
    ImportUnchecked {
        resource_type: String,
    },
    /// A `.tfvars` or data file that a rule needed.
    BrokenValues(PathBuf),
    /// A question about the module in this directory has more cases than the limits allow.
    TooManyCases(PathBuf),
    RefreshOnlyPlan,
    /// With the directory that it was made in.
    PartialPlan(PathBuf),
    /// Some changes may be edits, or may come back in every plan.
    MayBeLasting,
    /// Some changes may be edits, and all changes are to resources that are being imported.
    DiffersFromImport {
        can_adopt: bool,
    },
    /// The flag of this name writes nothing.
    IdleFlag(&'static str, ChangePattern, FlagOutcome),
    /// The block of this imported instance still leaves these attributes out.
    StillUnset(AddressInRoot, Vec<AttrPath>),
    /// The rule wants the other value than the one that the user has written.
    SpelledOut {
        address: ResourceAddress,
        flag: LifecycleFlag,
        rule: String,
    },
    Write(WriteEvent),
    Saved {
        rule: String,
        file: PathBuf,
    },
    /// The tool that made the plan gave no schemas.
    NoSchemas,
    /// Terraform passes the dependent's `create_before_destroy` on to the resource.
    StillCreatedFirst {
        address: ResourceAddress,
        dependent: ResourceAddress,
    },
    /// A skip comment exempts this unit, whose override was made for another source.
    SkippedStaleOverride(PathBuf),
}

/// How far an `--accept` or an `--adopt` got, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FlagOutcome {
    NoAddress,
    NoChange,
    /// The plan changes the resource, and its code was not read.
    NotExamined,
    AlreadyIgnored,
    /// The code has the real value.
    AlreadyAdopted,
    /// A rule that is on ignores it.
    IgnoredByRule,
    FromConfiguration,
    /// It would do harm or nothing.
    NotTheCure,
    /// A finding says what became of it.
    HasFinding,
    Protected,
}

#[derive(Debug)]
pub enum StaysIgnored {
    ByModule,
    Under(AttrPath),
    ByAll,
}

#[derive(Debug, Default, Clone, Copy, Serialize)]
pub struct Tally {
    pub files: usize,
    pub resources: usize,
    pub files_written: usize,
    pub remote_module_calls: usize,
    /// Files that a generator signed.
    pub generated_files: usize,
    /// Resources that a skip comment kept from a finding.
    pub skipped_by_comment: usize,
    pub units: usize,
    pub units_not_read: usize,
    pub resources_not_judged: usize,
    /// Local modules that are called from inside the PATHs, and lie outside them or are excluded.
    pub local_modules_not_checked: usize,
    /// Files and directories in the PATHs that a note says were left as they are.
    #[serde(skip)]
    pub paths_left_alone: usize,
}

impl Log {
    pub fn append(&mut self, mut other: Self) {
        self.gaps.append(&mut other.gaps);
        self.faults.append(&mut other.faults);
        self.notes.append(&mut other.notes);
        self.skipped_types.extend(other.skipped_types);
        self.tally.add(other.tally);
    }

    pub fn note(&mut self, place: Option<Place>, kind: NoteKind) {
        self.notes.push(Note { place, kind });
    }

    pub fn leave_alone(&mut self, why: NoteKind) {
        self.tally.paths_left_alone += 1;
        self.note(None, why);
    }

    pub fn fail(&mut self, problem: &Problem) {
        self.faults.push(Fault { place: None, kind: FaultKind::Found(problem.clone()) });
    }
}

impl Fault {
    pub fn file(&self) -> Option<&PathBuf> {
        match &self.kind {
            FaultKind::Found(problem) => problem.file.as_ref(),
            FaultKind::Unrefreshed { file, .. } => Some(file),
            _ => self.place.as_ref().map(|place| &place.file),
        }
    }
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.files += other.files;
        self.resources += other.resources;
        self.files_written += other.files_written;
        self.remote_module_calls += other.remote_module_calls;
        self.generated_files += other.generated_files;
        self.skipped_by_comment += other.skipped_by_comment;
        self.units += other.units;
        self.units_not_read += other.units_not_read;
        self.resources_not_judged += other.resources_not_judged;
        self.local_modules_not_checked += other.local_modules_not_checked;
        self.paths_left_alone += other.paths_left_alone;
    }
}
