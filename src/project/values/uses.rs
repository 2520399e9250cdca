//! What the questions of one analysis share. Nothing is worked out until a question needs it.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use indexmap::IndexSet;
use path_clean::PathClean;

use super::alternatives::{Misplaced, Unowned, UnownedFor};
use super::callers::{Callers, Edge};
use super::origins::Origins;
use super::sources::Sources;
use super::starts::Start;
use super::usage::{Cases, Dependencies, ProofScope, TooMany, Use, UseDetails, UseSet};
use super::variable_files::VariableFile;
use crate::config::terraform::{ModuleId, Outline, ProjectView, SourceLines, StartId, SymbolKind};
use crate::config::terragrunt::Inputs;
use crate::language::eval::{Eval, Unresolved, Value, unknown};
use crate::language::wildcard::Wildcard;
use crate::plan::Plan;
use crate::project::{FolderId, FolderKind, Graph, UnitId};
use crate::system::lock::Lock;
use crate::system::memo::Memo;
use crate::system::memory::drop_later;
use crate::system::text::Text;

/// Answers questions about the values that modules have where they are used. For
///
/// ```hcl
/// module "db" {
///   source = "../modules/db"
///   size   = var.size
/// }
/// ```
///
/// the module has one use for each value that the root's `.tfvars` files give `size`.
pub struct Uses<'a> {
    pub graph: &'a Graph,
    pub(super) sources: &'a dyn Sources,
    callers: OnceLock<Callers>,
    outlines: Memo<FolderId, Option<Arc<Outline>>>,
    pub(super) origins: Memo<FolderId, Arc<Origins>>,
    /// Only those of plain roots. A unit's plan has each input as the text that Terragrunt passed.
    pub(super) plans: HashMap<FolderId, Vec<&'a Plan>>,
    pub(super) proving_roots: Memo<FolderId, Arc<[ProofScope]>>,
    pub(super) known: Memo<(FolderId, Dependencies, Cases), Result<Arc<UseSet>, TooMany>>,
    /// The one use that stands for all, for a question that reads no variable.
    pub(super) any_use: Arc<UseSet>,
    pub(super) starts: Lock<IndexSet<Start>>,
    pub(super) variables: Memo<(StartId, String), (Value, SourceLines)>,
    pub(super) inputs: Memo<UnitId, Arc<Inputs>>,
    pub(super) variable_files: Memo<PathBuf, Arc<VariableFile>>,
    /// The `.tfvars` files by the directory of the root that they belong to, if any.
    pub(super) by_owner: OnceLock<BTreeMap<Option<PathBuf>, Vec<PathBuf>>>,
    pub(super) misplaced: Memo<FolderId, Arc<Misplaced>>,
    pub(super) unowned: OnceLock<Unowned>,
    /// By the variables that they were worked out for.
    pub(super) unowned_for: Memo<BTreeSet<String>, Arc<UnownedFor>>,
    /// For a type, the folders that have it or lead to one that does.
    folders_with: Memo<String, Arc<FoldersWithType>>,
    /// For each type, the folders that declare one.
    homes: OnceLock<Vec<(String, Vec<FolderId>)>>,
    broken_files: Memo<PathBuf, PathBuf>,
    past_the_limit: Memo<FolderId, FolderId>,
}

struct FoldersWithType {
    below: Vec<bool>,
    /// Only in the modules that it leads to.
    in_callees: Vec<bool>,
    /// In a configuration that the folder is a part of.
    around: Vec<bool>,
}

impl<'a> Uses<'a> {
    /// `plans` come with the directories that they were made in.
    pub fn new(graph: &'a Graph, sources: &'a dyn Sources, plans: impl Iterator<Item = (PathBuf, &'a Plan)>) -> Self {
        let mut by_root = HashMap::<_, Vec<_>>::default();
        for (directory, plan) in plans {
            graph.plain.get(&directory).into_iter().for_each(|&root| by_root.entry(root).or_default().push(plan));
        }
        Self {
            plans: by_root,
            starts: Lock::default(),
            variables: Memo::default(),
            proving_roots: Memo::default(),
            any_use: Arc::new(UseSet::of((
                Use { values: Some(Arc::default()), proves: ProofScope::All },
                UseDetails::default(),
            ))),
            past_the_limit: Memo::default(),
            graph,
            sources,
            callers: OnceLock::new(),
            outlines: Memo::default(),
            origins: Memo::default(),
            known: Memo::default(),
            inputs: Memo::default(),
            variable_files: Memo::default(),
            by_owner: OnceLock::new(),
            misplaced: Memo::default(),
            unowned: OnceLock::new(),
            unowned_for: Memo::default(),
            folders_with: Memo::default(),
            homes: OnceLock::new(),
            broken_files: Memo::default(),
        }
    }

    pub(super) fn callers(&self) -> &Callers {
        self.callers.get_or_init(|| Callers::new(self.graph))
    }

    /// Whether Terraform is run in this plain directory.
    pub fn is_root(&self, id: FolderId) -> bool {
        let is_planned = self.plans.contains_key(&id) && self.graph[id].is_live && self.graph[id].units.is_empty();
        is_planned || self.callers().is_root(self.graph, id)
    }

    /// `None` if the folder cannot be read as one module.
    pub fn outline(&self, id: FolderId) -> Option<Arc<Outline>> {
        self.outlines.get(id, || {
            let folder = &self.graph[id];
            let outline = Outline::of(&folder.members.iter().map(|member| &member.file).collect::<Vec<_>>())?;
            if folder.is_whole() { Some(Arc::new(outline)) } else { None }
        })
    }

    /// Whether git ignores the file.
    pub fn is_ignored(&self, file: &Path) -> bool {
        self.sources.is_ignored(file)
    }

    pub(super) fn note_broken(&self, file: &Path) {
        self.broken_files.get(file.clean(), || file.clean());
    }

    pub(super) fn note_limit(&self, id: FolderId) {
        self.past_the_limit.get(id, || id);
    }

    /// The folders in which a question had more cases than the limits allow.
    pub fn past_the_limit(&self) -> Vec<FolderId> {
        self.past_the_limit.values()
    }

    /// The `.tfvars` and data files that a question needed, and that cannot be read.
    pub fn broken_files(&self) -> Vec<PathBuf> {
        self.broken_files.values()
    }

    /// Whether the module, or one that it leads to, has a resource of the type.
    pub fn has_below(&self, module: ModuleId, of_type: &Wildcard) -> bool {
        self.folders_with(of_type).below[module]
    }

    pub fn has_in_callees(&self, module: ModuleId, of_type: &Wildcard) -> bool {
        self.folders_with(of_type).in_callees[module]
    }

    /// The folder of a local or an installed module.
    pub fn called(&self, module: ModuleId, call: &str) -> Option<FolderId> {
        let id = FolderId(module);
        self.graph.called(id, call).and_then(|call| call.folder()).or_else(|| self.callers().installed(id, call))
    }

    /// Each folder that calls this one and can be read, with the call's name.
    pub fn calls_of(&self, id: FolderId) -> impl Iterator<Item = (FolderId, &str)> {
        self.callers().of(id).iter().filter_map(|edge| match edge {
            Edge::Call(caller, name) => Some((*caller, name.as_str())),
            Edge::StandIn(_) | Edge::Unread(_) => None,
        })
    }

    /// Whether the text of each call may give a `count` on these variables the value 0. A value that is passed on from
    /// further up is taken not to.
    pub fn calls_may_switch_off(&self, id: FolderId, variables: &[&str]) -> bool {
        let Some(own) = self.outline(id).filter(|_| !self.is_root(id)) else { return false };
        let is_off_by_default = |name: &&str| {
            let default = own.get(SymbolKind::Variable, name).and_then(|variable| variable.argument("default"));
            default.is_none_or(|(_, value)| !matches!(value.body_bytes(), b"true" | b"1"))
        };
        let may_be_off = variables.iter().any(is_off_by_default);
        self.calls_of(id).all(|(caller, name)| {
            let Some(outline) = self.outline(caller) else { return false };
            let call = outline.get(SymbolKind::Call, name);
            let passed: Vec<_> = variables.iter().filter_map(|name| call.as_ref()?.argument(name)).collect();
            (may_be_off || !passed.is_empty()) && passed.iter().all(|(_, value)| value.references().is_empty())
        })
    }

    /// Whether a configuration that calls this module has a resource of the type.
    pub fn has_above(&self, id: FolderId, of_type: &Wildcard) -> bool {
        let is_above = |edge: &Edge| matches!(edge, Edge::Call(caller, _) | Edge::StandIn(caller) if self.folders_with(of_type).around[caller.0]);
        self.callers().of(id).iter().any(is_above)
    }

    pub(super) fn homes(&self) -> &[(String, Vec<FolderId>)] {
        self.homes.get_or_init(|| {
            let mut homes: HashMap<_, Vec<_>> = HashMap::default();
            for id in self.graph.ids() {
                for declaration in self.graph[id].members.iter().flat_map(|member| &member.file.resources) {
                    homes.entry(declaration.address.resource_type()).or_default().push(id);
                }
            }
            homes.into_iter().map(|(name, folders)| (name.to_owned(), folders)).collect()
        })
    }

    fn folders_with(&self, of_type: &Wildcard) -> Arc<FoldersWithType> {
        let find = || {
            let graph = self.graph;
            let homes = self.homes().iter().filter(|(name, _)| of_type.matches(name)).flat_map(|(_, homes)| homes);
            let (mut below, mut in_callees) = (vec![false; graph.folders.len()], vec![false; graph.folders.len()]);
            let mut pending: Vec<_> = homes.copied().collect();
            while let Some(id) = pending.pop() {
                if !std::mem::replace(&mut below[id.0], true) {
                    for edge in self.callers().of(id) {
                        let caller = edge.caller();
                        // A unit's folder without calls of its own has those of the folder that stands in for it.
                        in_callees[caller.0] |= !matches!(edge, Edge::StandIn(_)) || graph[caller].adds_to_base;
                        pending.push(caller);
                    }
                }
            }
            Arc::new(FoldersWithType {
                in_callees,
                around: graph.reached_from(graph.ids().filter(|id| below[id.0])),
                below,
            })
        };
        self.folders_with
            .known(of_type.as_str())
            .unwrap_or_else(|| self.folders_with.get(of_type.as_str().to_owned(), find))
    }

    /// The directory that holds the folder's code.
    pub fn directory_of(&self, id: FolderId) -> Option<&'a Path> {
        let folder = &self.graph[id];
        match (&folder.kind, folder.base, self.graph.unit_of(id)) {
            (_, Some(base), _) => Some(&self.graph[base.folder].directory),
            (FolderKind::Vendored(_) | FolderKind::Nested(_), ..) => None,
            (FolderKind::Unit { .. }, None, Some(node)) if node.source.is_some() || folder.units.is_empty() => None,
            _ => Some(&folder.directory),
        }
    }
}

impl Drop for Uses<'_> {
    fn drop(&mut self) {
        // The report need not wait for all that was worked out to be freed.
        drop_later((
            take(&mut self.outlines),
            take(&mut self.known),
            take(&mut self.variables),
            take(&mut self.variable_files),
        ));
    }
}

impl ProjectView for Uses<'_> {
    fn callee(&self, module: ModuleId, call: &str) -> Option<(ModuleId, Arc<Outline>)> {
        let called = self.called(module, call)?;
        Some((called.0, self.outline(called)?))
    }

    fn directory(&self, module: ModuleId) -> Option<PathBuf> {
        self.directory_of(FolderId(module)).map(Path::to_owned)
    }

    fn variable(&self, start: StartId, name: &str) -> Value {
        self.variable_of(start, name).0
    }

    fn file(&self, module: ModuleId, written: &str) -> Eval<Option<(PathBuf, Text)>> {
        let id = FolderId(module);
        // A relative path is from the root module, whichever module it is written in.
        let is_called = self
            .callers()
            .of(id)
            .iter()
            .any(|edge| !matches!(edge, Edge::StandIn(unit) if !self.graph[*unit].units.is_empty()));
        let (Some(directory), false) = (self.directory_of(id), written.starts_with('~')) else {
            return unknown("it reads a file that is not in the project");
        };
        if is_called && Path::new(written).is_relative() {
            return unknown("it reads a file by a path that depends on the root module");
        }
        let path = directory.join(written).clean();
        let read = |path: &Path| {
            self.sources
                .file(path)
                .map_err(|problem| Unresolved::Broken(problem.into()))
                .inspect_err(|_| self.note_broken(path))
        };
        for unit in self.graph[id]
            .units
            .iter()
            .map(|unit| &self.graph.units[unit.0].unit)
            .filter(|unit| unit.directory() != directory)
        {
            let Ok(inside) = path.strip_prefix(directory) else { continue };
            if read(&unit.directory().join(inside))?.is_some()
                || unit.generated_files().iter().any(|file| file.path == inside)
            {
                return unknown("it reads a file that a unit lays over the module");
            }
        }
        match read(&path)? {
            Some(_) if self.sources.is_ignored(&path) => unknown("it reads a file that git ignores"),
            text => Ok(text.map(|text| (path, text))),
        }
    }
}
