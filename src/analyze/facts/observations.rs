//! All that an analysis finds beside its proposals: what it could not see, and what is worth knowing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::habit::{Habit, SurveyedResource};
use super::place::{Place, Subject};
use super::planned::{Acceptance, PlannedChange};
use crate::config::schema::Refusal;
use crate::config::terraform::Repair;
use crate::language::address::{Address, ModulePath, ResourceAddress};
use crate::language::edit::EditError;
use crate::language::eval::Unresolved;
use crate::language::lifecycle::{LifecycleFlag, LifecycleFlags};
use crate::language::syntax::AttrPath;
use crate::plan::{Accept, Destroyed};
use crate::project::{LeftOut, MissingCode, UnitPart};
use crate::rules::{Doubt, Level, Protected, UnknownRule};
use crate::system::problem::Problem;

#[derive(Debug, Default)]
pub struct Observations {
    pub gaps: Vec<Gap>,
    pub faults: Vec<Fault>,
    pub notes: Vec<Note>,
    /// For `audit`: every entry in force.
    pub entries: Vec<ListedEntry>,
    pub settings: Vec<ListedSetting>,
    /// With a plan: every resource that it updates or replaces.
    pub planned: Vec<PlannedChange>,
    /// By its position, how far each `--accept` got on each change that it is about.
    pub acceptances: Vec<(usize, Acceptance)>,
    /// By id, the rules that matched but were not applied.
    pub withheld: BTreeMap<String, Withheld>,
    /// The same for each resource, if that was asked for.
    pub suggestions: Vec<Suggestion>,
    /// Types that a wildcard matched but that are not known to have the attribute.
    pub skipped_types: BTreeSet<String>,
    /// The local modules that are called from the PATHs, but are excluded or lie outside them.
    pub unchecked_modules: Vec<PathBuf>,
    /// For `init`: every resource, and then what they have in common.
    pub surveyed: Vec<SurveyedResource>,
    pub habits: Vec<Habit>,
    pub signs: Signs,
    pub needs: Needs,
    pub tally: Tally,
}

/// What tells the next step for a project in which nothing was found.
#[derive(Debug, Default, Clone, Copy)]
pub struct Signs {
    pub has_habits: bool,
    pub has_imports: bool,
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
    OutOfReach,
    /// A folder of plans has none for this root or unit.
    NoPlan,
    /// The folder has aws resources, and no `provider` block for them.
    NoProvider,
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
    UnreadableChange {
        plan: PathBuf,
        address: String,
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
    ScaleSetImport,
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
    /// The same, when every change is to a resource that is being imported.
    DiffersFromImport,
    IdleAccept(Accept, Acceptance),
    /// The rule wants the other value than the one that the user has written.
    SpelledOut {
        address: ResourceAddress,
        flag: LifecycleFlag,
        rule: String,
    },
    /// This many units get one block in `file`.
    Shared {
        file: PathBuf,
        units: usize,
    },
    /// With `--shared`, one block in `file` would serve this many units.
    CouldShare {
        file: PathBuf,
        units: usize,
    },
    Unshared(PathBuf),
    /// A template of a stack was changed on the evidence of a plan.
    Regenerate(PathBuf),
    Vendored(VendorNote),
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
    /// An override goes into a copy that `terraform init` has made.
    NotLasting,
    /// A file that was replaced has a second hard link.
    HardLink(PathBuf),
}

/// What becomes of the vendored copy in `root`.
#[derive(Debug)]
pub struct VendorNote {
    pub root: PathBuf,
    pub event: VendorEvent,
}

#[derive(Debug)]
pub enum VendorEvent {
    Copied {
        source: String,
        files: usize,
        bytes: usize,
    },
    /// The value of `path.module` changes with the module's folder.
    MovesModulePath,
    StrayLink(PathBuf),
    Removed,
    /// It has no override any more, but this file was edited.
    Kept(PathBuf),
}

#[derive(Debug)]
pub enum StaysIgnored {
    ByModule,
    Under(AttrPath),
    ByAll,
}

#[derive(Debug, Clone)]
pub struct ListedEntry {
    pub place: Place,
    pub address: Address,
    /// `None` for `all`.
    pub path: Option<AttrPath>,
    pub hides: Option<Protected>,
    /// With a plan, whether the real value differs from the configuration's, if that can be told.
    pub is_hiding: Option<bool>,
    /// What `audit --fix` makes of it, if it is repaired: nothing, or another spelling.
    pub repaired: Option<Option<AttrPath>>,
}

/// A flag in force.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ListedSetting {
    pub flag: LifecycleFlag,
    /// `None` if it is computed.
    pub value: Option<bool>,
    pub place: Place,
    pub address: Address,
}

#[derive(Debug, Clone, Copy)]
pub struct Withheld {
    pub level: Level,
    pub resources: usize,
    /// How many of them have a condition that could not be decided.
    pub undecided: usize,
}

#[derive(Debug, Clone)]
pub struct Suggestion {
    pub rule: String,
    pub subject: Arc<Subject>,
    pub paths: Vec<AttrPath>,
    pub set: LifecycleFlags,
    /// Why its condition is undecided, if it is.
    pub doubt: Option<Doubt>,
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
    /// Planned changes that may be edits, or may come back in every plan.
    #[serde(skip)]
    pub changes_not_judged: usize,
    /// Resources whose imported values `audit` compared with their blocks.
    #[serde(skip)]
    pub imports_checked: usize,
    /// Resources that `add` or `remove` was about.
    #[serde(skip)]
    pub matched: usize,
}

impl Observations {
    pub fn append(&mut self, mut other: Self) {
        self.gaps.append(&mut other.gaps);
        self.faults.append(&mut other.faults);
        self.notes.append(&mut other.notes);
        self.entries.append(&mut other.entries);
        self.settings.append(&mut other.settings);
        self.surveyed.append(&mut other.surveyed);
        self.planned.append(&mut other.planned);
        self.suggestions.append(&mut other.suggestions);
        self.acceptances.append(&mut other.acceptances);
        self.skipped_types.extend(other.skipped_types);
        other.withheld.into_iter().for_each(|(id, withheld)| self.withhold(&id, withheld));
        self.tally.add(other.tally);
    }

    pub fn withhold(&mut self, id: &str, more: Withheld) {
        match self.withheld.get_mut(id) {
            Some(withheld) => {
                withheld.resources += more.resources;
                withheld.undecided += more.undecided;
            }
            None => drop(self.withheld.insert(id.to_owned(), more)),
        }
    }

    pub fn note(&mut self, place: Option<Place>, kind: NoteKind) {
        self.notes.push(Note { place, kind });
    }

    /// Gives a note to each `--accept` that is not among the positions in `effective`.
    pub fn note_idle_accepts(&mut self, accepted: &[Accept], effective: &BTreeSet<usize>) {
        let mut furthest = vec![Acceptance::NoAddress; accepted.len()];
        for (position, acceptance) in self.acceptances.drain(..) {
            furthest[position] = furthest[position].max(acceptance);
        }
        for (position, accept) in accepted.iter().enumerate().filter(|(position, _)| !effective.contains(position)) {
            self.note(None, NoteKind::IdleAccept(accept.clone(), furthest[position]));
        }
    }

    pub fn leave_alone(&mut self, why: NoteKind) {
        self.tally.paths_left_alone += 1;
        self.note(None, why);
    }

    pub fn fail(&mut self, problem: &Problem) {
        self.faults.push(Fault { place: None, kind: FaultKind::Found(problem.clone()) });
    }
}

impl Suggestion {
    pub fn identity(&self) -> impl Ord {
        let Subject { place, block, .. } = &*self.subject;
        (place.file.as_os_str(), place.location.offset, block, &self.rule)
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
        self.matched += other.matched;
        self.imports_checked += other.imports_checked;
        self.changes_not_judged += other.changes_not_judged;
    }
}
