//! The project graph. Its nodes are folders: the sets of files that Terraform reads as one module.
//!
//! Each directory on disk has a plain folder. A Terragrunt unit has one more for each directory of its
//! working directory that differs from a plain one, and each installed copy of a module has one.

use std::ops::{Index, IndexMut};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::directory::{BrokenFile, FoundBy, FoundLockFile, LeftOut, UserFile};
use super::inherited::is_cache;
use super::settings::Settings;
use super::shared_code::{CodeDoubt, ParentConfig, StackUse, VendoredCopy};
use crate::config::overrides::{OverrideFile, file_name};
use crate::config::terraform::{ConfigFile, Configuration, FileName};
use crate::config::terragrunt::{Download, LeftoverOverride, ModuleSource, NoCode, Unit};
use crate::language::address::{ModulePath, ResourceAddress};
use crate::language::eval::Unresolved;
use crate::system::problem::Problem;
use crate::system::text::{Span, Text};

pub use super::ids::{FolderId, UnitId};

/// The whole project as Terraform and Terragrunt would read it: every module, every unit, and who calls whom.
///
/// Linking builds it once, and the later passes only read it. Folders and units refer to one another by their ids.
#[derive(Debug, Default)]
pub struct Graph {
    /// The root of each project.
    pub roots: Vec<PathBuf>,
    pub folders: Vec<Folder>,
    pub units: Vec<UnitNode>,
    /// The included files from which several units inherit, or that hold an override of ours or a provider.
    pub parents: Vec<ParentConfig>,
    pub copies: Vec<VendoredCopy>,
    /// The roots of the vendored copies and the units' cache folders, which their names alone do not give away.
    pub caches: HashSet<PathBuf>,
    /// The temporary folders that hold fetched code. They are deleted when the graph is dropped.
    pub downloads: Vec<Arc<Download>>,
    /// The Terragrunt files that give no unit, each with the reason.
    pub files_without_unit: Vec<(Arc<UserFile>, NoUnit)>,
    pub settings: Vec<Arc<Settings>>,
    /// What is wrong with the PATHs, and with the lists of installed modules in them.
    pub problems: Vec<Problem>,
    /// The PATHs that are excluded or ignored as a whole.
    pub left_out_paths: Vec<(PathBuf, LeftOut)>,
    /// The links in the PATHs to folders outside them that hold configuration, each with its target.
    pub linked_folders: Vec<(PathBuf, PathBuf)>,
    /// Each link that the walk has come to.
    pub links: Vec<PathBuf>,
    /// The paths through links that lead to plain folders.
    pub aliases: Vec<(PathBuf, FolderId)>,
    /// The plain folder of each directory.
    pub plain: HashMap<PathBuf, FolderId>,
}

/// The files that Terraform reads as one module.
///
/// Most folders are one directory on disk. A unit's folder is assembled from several places. This unit has a folder
/// whose members are the files of `../modules/app`, the `.tf` files beside the unit, and `provider.tf`:
///
/// ```hcl
/// terraform {
///   source = "../modules/app"
/// }
///
/// generate "provider" {
///   path     = "provider.tf"
///   contents = "provider \"aws\" {}"
/// }
/// ```
#[derive(Debug, Default)]
pub struct Folder {
    pub kind: FolderKind,
    /// The directory on disk. For a unit's folder, that is the unit's own.
    pub directory: PathBuf,
    pub found_by: FoundBy,
    pub settings: Arc<Settings>,
    /// The files, in name order. An override of ours is not among them.
    pub members: Vec<Member>,
    /// The files that cannot be read or parsed.
    pub broken: Vec<Arc<BrokenFile>>,
    /// The `.tfvars` files of a plain folder.
    pub variable_files: Vec<PathBuf>,
    /// Whether Terragrunt may replace or override the members with a file that cannot be worked out.
    pub has_unknown_files: bool,
    /// Whether the unit only adds resources to its local module. Then only those are judged here.
    pub adds_to_base: bool,
    /// Where an override of ours is, or would go.
    pub override_location: Option<OverrideLocation>,
    /// The `module` blocks, in name order. The list is empty if the base is judged in this folder's place.
    pub calls: Vec<Call>,
    /// The folders that a broken file may call.
    pub guessed_calls: Vec<FolderId>,
    pub unknown_user: Option<UnknownUser>,
    /// The copies that `terraform init` made for this root, by the call that leads to each.
    pub installed: HashMap<ModulePath, FolderId>,
    /// Whether some root's list of installed modules has this one.
    pub is_installed_above: bool,
    /// The plain folder of the local module that Terragrunt copies here.
    pub base: Option<Base>,
    /// The plain folder of the unit's directory that Terragrunt copies over it.
    pub overlay: Option<FolderId>,
    /// The units whose root module this is.
    pub units: Vec<UnitId>,
    /// The calls that lead here from a unit or from the root of an installed copy.
    pub paths: Vec<ModulePath>,
    /// Whether Terraform ever reads the folder as it is. It does not if every user is a unit that changes it.
    pub is_live: bool,
    pub lock: Option<Arc<FoundLockFile>>,
    pub has_own_lock: bool,
    /// A file whose provider constraints cannot be read.
    pub unread_constraints: Option<Arc<Path>>,
    /// Each whole configuration that the folder is a part of.
    pub configurations: Vec<Arc<Configuration>>,
}

/// Where a folder's files come from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum FolderKind {
    /// A directory of the project, as it is on disk.
    #[default]
    Plain,
    /// A directory of a unit's working directory. `path` leads there from the one that Terraform runs in.
    Unit { unit: UnitId, path: PathBuf },
    /// A module that `terraform init` installed for `root`. If it is a link, `original` is its target.
    Installed { root: FolderId, original: Option<PathBuf> },
    /// A part of a vendored copy, which has this position in [`Graph::copies`].
    Vendored(usize),
    /// A remote module that a unit's module calls, with its source. No override reaches it.
    Nested(Arc<str>),
}

/// A file that may use a module, or a unit's template, in a way that is not understood.
#[derive(Debug, Clone)]
pub struct UnknownUser {
    pub file: Arc<Path>,
    /// False if it may as well use any other module.
    pub names_it: bool,
}

/// The local module that a unit names as its `source`.
#[derive(Debug, Clone, Copy)]
pub struct Base {
    pub folder: FolderId,
    pub relation: Relation,
}

/// What a unit does to its local module, which decides where entries for that module go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// The unit changes no resource, so the module is judged once for all such units.
    StandsIn,
    /// The unit changes some resource. The module is judged as the unit sees it, and edited in place.
    Amended,
    /// The module is not edited. The unit gets overrides for it.
    Overridden,
}

/// One `.tf` or `.tofu` file of a folder, with where it came from. One file can be a member of many folders.
#[derive(Debug, Clone)]
pub struct Member {
    pub file: Arc<ConfigFile>,
    pub origin: FileOrigin,
    /// Where the file is reported, if not at its own path.
    pub reported_at: Option<Arc<ReportedAt>>,
}

/// Where a member comes from, which decides whether it may be edited.
#[derive(Debug, Clone)]
pub enum FileOrigin {
    /// A file of the directory itself, or of the unit.
    Own(Arc<UserFile>),
    /// A file of a unit's local module, which is edited in place.
    Module(Arc<UserFile>),
    /// Code that only an override may change.
    Foreign,
    /// The output of a `generate` block, which has this position among the unit's generated files.
    Generated(usize),
}

/// The user's file that stands for code that is generated or downloaded.
#[derive(Debug)]
pub struct ReportedAt {
    pub path: PathBuf,
    pub text: Text,
    pub span: Span,
    /// Whether `span` is a heredoc that holds the code, line for line.
    pub is_heredoc: bool,
}

/// Where the override of ours for one folder is, or would be written.
#[derive(Debug)]
pub struct OverrideLocation {
    /// A name that sorts after every other override file.
    pub name: String,
    /// The module's source, as the override records it. `None` if it cannot be worked out.
    pub source: Option<String>,
    /// The unit's own override, or else the one that it inherits.
    pub existing: Option<ExistingOverride>,
    /// The override that the unit inherits, by its position among the generated files.
    pub shared: Option<usize>,
    /// The last override file that is not ours.
    pub last_other: Option<String>,
}

/// An override of ours that is in force in a folder.
#[derive(Debug)]
pub struct ExistingOverride {
    pub file: OverrideFile,
    /// The file as Terraform reads it. Its origin says what holds it.
    pub member: Member,
}

/// A `module` block, and the folder that it leads to.
///
/// ```hcl
/// module "network" {
///   source = "../network"
/// }
/// ```
#[derive(Debug)]
pub struct Call {
    pub name: String,
    /// It may hold credentials.
    pub source: Option<String>,
    /// The position of the member that makes the call.
    pub member: usize,
    /// The position of its block among that member's calls.
    pub block: usize,
    pub target: CallTarget,
}

/// What a `module` block leads to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CallTarget {
    Folder(FolderId),
    /// A remote module whose code was not looked for, or a source that is computed.
    Remote,
    /// A local module whose folder is missing or holds no configuration.
    Missing,
    /// A local module outside of what Terragrunt copies.
    NotCopied,
    /// A remote module whose installed copy cannot be read.
    BrokenCopy(Box<Problem>),
    /// A remote module whose code was looked for in vain.
    NoCode(MissingCode),
}

/// A Terragrunt unit as a part of the graph. [`Unit`] is what its `terragrunt.hcl` says. This adds what linking found
/// out: where the module's code is, which folders the unit has, and what stayed unknown.
#[derive(Debug)]
pub struct UnitNode {
    pub unit: Arc<Unit>,
    pub user_file: Arc<UserFile>,
    /// The folders of its working directory. The root module's comes first.
    pub folders: Vec<FolderId>,
    pub source: Option<ModuleSource>,
    /// The source as an override records it. `None` if it cannot be worked out.
    pub label: Option<String>,
    pub missing_code: Option<MissingCode>,
    /// Whether its module is known only from the table of well-known modules, which has few of its arguments.
    pub is_outlined: bool,
    /// Its cache folders. They are looked for only if something may be reported about it.
    pub caches: Vec<PathBuf>,
    pub leftovers: Vec<LeftoverOverride>,
    /// Why its code may not justify taking an entry out of an override.
    pub code_doubt: Option<CodeDoubt>,
    /// Whether its source is named like a version, and the code shows that it is a branch.
    pub is_on_branch: bool,
    /// A part of the unit, other than its source, that cannot be worked out.
    pub unknown: Option<(UnitPart, Unresolved)>,
    /// The `generate` blocks that may replace or override something, and cannot be worked out.
    pub unknown_overrides: Vec<usize>,
    /// The `generate` blocks that cannot be read, and can only add something.
    pub unread: Vec<usize>,
    /// Another unit's directory, if that unit would get every `generate` block written here.
    pub inheriting_unit: Option<PathBuf>,
    /// Where a finding about the unit's module is shown.
    pub reported_at: Arc<ReportedAt>,
    /// Set if a stack generates the unit.
    pub stack_use: Option<StackUse>,
}

/// What a unit puts into its working directory: its `generate` blocks, or the files that Terragrunt copies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnitPart {
    Generated,
    Copied,
}

/// Why the code of a module or of a template is not at hand.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MissingCode {
    UnknownSource(Unresolved),
    NoLocalFolder,
    /// A template's folder lacks the file of this name. Terragrunt allows that under `no_validation`.
    NoTemplateFile(&'static str),
    Remote(NoCode),
    Broken(Box<Problem>),
    /// Nothing is going to be reported about the unit.
    NotLookedFor,
}

/// Why a Terragrunt file gives no unit.
#[derive(Debug, Clone)]
pub enum NoUnit {
    /// A block of a stack whose template cannot be had, with its source if that is known.
    Stack(MissingCode, Option<ModuleSource>),
    /// A `terragrunt.hcl.json`, which tfsteady does not read.
    JsonUnit,
    /// A `terragrunt.hcl` that others include.
    Included { has_source: bool, seems_to_run: bool, includers: Vec<PathBuf> },
}

impl Graph {
    pub fn ids(&self) -> impl Iterator<Item = FolderId> + use<> {
        (0..self.folders.len()).map(FolderId)
    }

    /// The folder that is judged in this one's place.
    pub fn stand_in(&self, id: FolderId) -> Option<FolderId> {
        let base = self[id].base?;
        (base.relation == Relation::StandsIn).then_some(base.folder)
    }

    /// The folder whose calls are this one's.
    pub fn caller_for(&self, id: FolderId) -> FolderId {
        if self[id].calls.is_empty() { self.stand_in(id).unwrap_or(id) } else { id }
    }

    /// The folders that are called from this one, or installed for it.
    pub fn children(&self, id: FolderId) -> impl Iterator<Item = FolderId> {
        let folder = &self[id];
        let called = folder.calls.iter().filter_map(Call::folder);
        called.chain(folder.guessed_calls.iter().chain(folder.installed.values()).copied())
    }

    /// Its children, and the directories that a unit's folder is assembled from.
    pub fn used_by(&self, id: FolderId) -> impl Iterator<Item = FolderId> {
        self.children(id).chain(self[id].base.map(|base| base.folder)).chain(self[id].overlay)
    }

    pub(super) fn used_folders(&self) -> HashSet<FolderId> {
        self.ids().flat_map(|id| self.used_by(id)).collect()
    }

    /// For each folder, whether the walk found it or one that leads to it.
    pub(super) fn in_view(&self) -> Vec<bool> {
        self.reached_by(self.ids().filter(|&id| self[id].found_by == FoundBy::Walk), |id| self.used_by(id))
    }

    /// All that Terraform reads when it reads one of these folders.
    pub fn reached_from(&self, starts: impl IntoIterator<Item = FolderId>) -> Vec<bool> {
        self.reached_by(starts, |id| self.children(id).chain(self.stand_in(id)))
    }

    fn reached_by<I: Iterator<Item = FolderId>>(
        &self,
        starts: impl IntoIterator<Item = FolderId>,
        next: impl Fn(FolderId) -> I,
    ) -> Vec<bool> {
        let (mut is_reached, mut pending) = (vec![false; self.folders.len()], starts.into_iter().collect::<Vec<_>>());
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut is_reached[id.0], true) {
                pending.extend(next(id));
            }
        }
        is_reached
    }

    /// The folder that one call leads to.
    pub fn called(&self, from: FolderId, name: &str) -> Option<&Call> {
        let calls = &self[self.caller_for(from)].calls;
        calls.binary_search_by(|call| call.name.as_str().cmp(name)).ok().map(|position| &calls[position])
    }

    /// The folder that a chain of calls leads to.
    pub fn follow(&self, root: FolderId, path: &ModulePath) -> Option<FolderId> {
        path.names().iter().try_fold(root, |id, name| self.called(id, name)?.folder())
    }

    pub fn unit_of(&self, id: FolderId) -> Option<&UnitNode> {
        match self[id].kind {
            FolderKind::Unit { unit, .. } => Some(&self.units[unit.0]),
            _ => None,
        }
    }

    pub fn copy_of(&self, id: FolderId) -> Option<&VendoredCopy> {
        match self[id].kind {
            FolderKind::Vendored(position) => Some(&self.copies[position]),
            _ => None,
        }
    }

    pub fn is_in_project(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root))
    }

    pub fn is_in_cache(&self, file: &Path) -> bool {
        file.ancestors().skip(1).any(|directory| is_cache(directory, |_| false) || self.caches.contains(directory))
    }

    /// Whether the folder is a part of a remote module that a `module` block calls.
    pub fn is_called_remotely(&self, id: FolderId) -> bool {
        matches!(self[id].kind, FolderKind::Vendored(_) | FolderKind::Nested(_))
    }

    /// The folders between which an entry of this one's override may move.
    pub fn siblings<'g>(&'g self, id: &'g FolderId) -> &'g [FolderId] {
        match (self.unit_of(*id), self.copy_of(*id)) {
            (Some(node), _) => &node.folders,
            (_, Some(copy)) => &copy.folders,
            _ => std::slice::from_ref(id),
        }
    }

    /// Whether the code that the folder's override is meant for is not at hand.
    pub fn lacks_code(&self, id: FolderId) -> bool {
        self.unit_of(id).is_some_and(|node| node.missing_code.is_some())
            || self.copy_of(id).is_some_and(|copy| copy.is_behind)
    }

    /// Puts the new text of a file in the place of the old. Its calls and constraints must be the same.
    pub fn replace(&mut self, file: &Arc<ConfigFile>) {
        let members = self.folders.iter_mut().flat_map(|folder| &mut folder.members);
        for member in
            members.filter(|member| member.file.path.as_os_str() == file.path && member.file.name == file.name)
        {
            member.file = Arc::clone(file);
        }
    }
}

impl Index<FolderId> for Graph {
    type Output = Folder;

    fn index(&self, id: FolderId) -> &Folder {
        &self.folders[id.0]
    }
}

impl IndexMut<FolderId> for Graph {
    fn index_mut(&mut self, id: FolderId) -> &mut Folder {
        &mut self.folders[id.0]
    }
}

impl OverrideLocation {
    /// `others` are the names of all other files in the folder.
    pub(super) fn new<'a>(
        existing: Option<ExistingOverride>,
        source: Option<String>,
        others: impl Iterator<Item = &'a FileName>,
        is_taken: impl Fn(&str) -> bool,
    ) -> Self {
        let last = others.filter(|name| name.is_override()).max_by_key(|name| &name.full);
        let name = match &existing {
            Some(ours) if last.is_none_or(|last| last.full.as_str() < ours.file.name()) => ours.file.name().to_owned(),
            _ => file_name(last, is_taken),
        };
        Self { name, source, existing, shared: None, last_other: last.map(|last| last.full.clone()) }
    }
}

impl Call {
    pub fn folder(&self) -> Option<FolderId> {
        match self.target {
            CallTarget::Folder(id) => Some(id),
            _ => None,
        }
    }
}

impl Member {
    /// `None` unless it is one of the user's own files.
    pub fn user_file(&self) -> Option<&Arc<UserFile>> {
        match &self.origin {
            FileOrigin::Own(user_file) | FileOrigin::Module(user_file) => Some(user_file),
            FileOrigin::Foreign | FileOrigin::Generated(_) => None,
        }
    }
}

impl Folder {
    /// The override of ours that is in force in the folder.
    pub fn ours(&self) -> Option<&ExistingOverride> {
        self.override_location.as_ref()?.existing.as_ref()
    }

    /// Whether its override in force is one that the unit inherits.
    pub fn inherits_ours(&self) -> bool {
        let (Some(location), Some(FileOrigin::Generated(position))) =
            (&self.override_location, self.ours().map(|ours| &ours.member.origin))
        else {
            return false;
        };
        location.shared == Some(*position)
    }

    /// The members, without those that are judged in the folder's base.
    pub fn judged_members(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| self.judges(member))
    }

    pub fn judges(&self, member: &Member) -> bool {
        !self.adds_to_base || !matches!(member.origin, FileOrigin::Module(_))
    }

    /// The resources that the unit adds to its module, as far as they show without the module's code.
    pub fn declared_by_unit(&self) -> HashSet<&ResourceAddress> {
        let is_root = matches!(&self.kind, FolderKind::Unit { path, .. } if path == Path::new("."));
        let is_from_unit = |member: &&Member| match member.origin {
            FileOrigin::Generated(_) => true,
            FileOrigin::Own(_) => is_root,
            FileOrigin::Module(_) | FileOrigin::Foreign => false,
        };
        let files = self.members.iter().filter(is_from_unit).map(|member| &member.file);
        files
            .filter(|file| !file.name.is_override())
            .flat_map(|file| &file.resources)
            .map(|each| &each.address)
            .collect()
    }

    /// Whether it lies in a hidden, an ignored or a linked folder, and no visible code leads to it. It can only object.
    pub fn is_passed_over(&self) -> bool {
        self.found_by == FoundBy::WiderWalk
    }

    /// Whether its own files show that Terraform is run in it.
    pub fn looks_like_a_root(&self, is_called: bool) -> bool {
        let blocks = |kind| self.members.iter().flat_map(move |member| member.file.blocks(kind));
        let mut settings = blocks("terraform").flat_map(|block| block.children());
        let has_provider = || blocks("provider").next().is_some();
        let has_values = !self.variable_files.is_empty();
        settings.any(|item| item.is_named("backend") || item.is_named("cloud"))
            || has_values && has_provider()
            || !is_called && (self.has_own_lock || has_values || has_provider())
    }

    /// Whether all its files are known and can be read.
    pub fn is_whole(&self) -> bool {
        self.broken.is_empty() && !self.has_unknown_files
    }

    pub fn has_resources(&self) -> bool {
        self.ours().is_some() || self.members.iter().any(|member| !member.file.resources.is_empty())
    }
}
