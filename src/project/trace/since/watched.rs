//! The attributes whose values are compared: those that are ignored, and those that are about to be.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::moved::MovedBlocks;
use crate::config::schema::{OwnedShape, Schemas};
use crate::config::terraform::skip::Skip;
use crate::config::terraform::{IgnoreList, Module, ModuleId, ProjectView, Resource, Surroundings, SymbolKind};
use crate::language::address::ResourceAddress;
use crate::language::syntax::{AttrPath, ItemId};
use crate::project::trace::version::{CodeVersion, ModuleCode, RootView};
use crate::project::{FolderId, Member, PathScope};
use crate::system::limits;
use crate::system::text::Span;

/// What to look for edits in.
pub struct Watch<'a> {
    schemas: &'a Schemas,
    /// Whether every entry that is in force is watched.
    has_entries: bool,
    /// The paths that are not ignored yet.
    paths: HashMap<ResourceAddress, BTreeSet<AttrPath>>,
    /// The folders that those are in.
    pub(super) folders: HashSet<FolderId>,
    /// The PATHs. Of the entries, only those are watched whose block, root or edit is among them.
    pub(super) scope: &'a PathScope,
}

/// An entry of the list that Terraform uses.
#[derive(Debug, Clone)]
pub struct EntryInForce {
    /// `None` for `ignore_changes = all`.
    pub written: Option<AttrPath>,
    /// The file that holds the list.
    pub member: Member,
    pub span: Span,
}

/// What is watched in each module of one root, which has its own copies of remote modules.
pub(super) struct WatchedModules<'a> {
    watch: &'a Watch<'a>,
    known: RefCell<HashMap<ModuleCode, Rc<WatchedModule>>>,
}

#[derive(Default)]
pub(super) struct WatchedModule {
    pub resources: Vec<WatchedResource>,
    /// Those that lead to a watched resource.
    pub calls: Vec<String>,
    pub moved: MovedBlocks,
}

pub(super) struct WatchedResource {
    pub address: ResourceAddress,
    /// The file that declares it, and its block there.
    pub member: Member,
    pub block: ItemId,
    pub shape: Option<OwnedShape>,
    pub skips: Vec<Skip>,
    pub paths: Vec<WatchedPath>,
}

pub(super) struct WatchedPath {
    /// `None` for every attribute.
    pub path: Option<AttrPath>,
    /// `None` if it is not ignored yet.
    pub entry: Option<EntryInForce>,
}

impl<'a> Watch<'a> {
    pub fn new(schemas: &'a Schemas, scope: &'a PathScope, has_entries: bool) -> Self {
        Self { schemas, has_entries, paths: HashMap::default(), folders: HashSet::default(), scope }
    }

    /// Watches these paths of a resource in this folder too.
    pub fn add(&mut self, id: FolderId, address: &ResourceAddress, paths: &[AttrPath]) {
        self.paths.entry(address.clone()).or_default().extend(paths.iter().cloned());
        self.folders.insert(id);
    }

    /// The folders outside which nothing is watched, if there are such.
    pub(super) fn only_folders(&self) -> Option<&HashSet<FolderId>> {
        (!self.has_entries).then_some(&self.folders)
    }

    fn resources_in(&self, version: &CodeVersion, code: &ModuleCode) -> Vec<WatchedResource> {
        let folder = if let ModuleCode::Folder(id) = code { Some(&version.uses.graph[*id]) } else { None };
        let mut members = version.members(code).unwrap_or_default();
        members.extend(folder.and_then(|folder| folder.ours()).map(|ours| ours.member.clone()));
        members.sort_by(|a, b| a.file.name.full.cmp(&b.file.name.full));

        let surroundings = Surroundings {
            schemas: folder.map_or(self.schemas, |folder| folder.settings.schemas_or(self.schemas)),
            configurations: folder.map_or(&[], |folder| &folder.configurations),
        };
        let files: Vec<_> = members.iter().map(|member| &member.file).collect();
        let Some(module) = Module::readings(&files, &surroundings).pop() else { return Vec::new() };
        let watched = |resource| {
            let paths = self.paths_of(&module, resource, &members);
            (!paths.is_empty()).then(|| WatchedResource {
                address: resource.address().clone(),
                member: members[resource.first.file_index].clone(),
                block: resource.first.declaration.block,
                shape: module.shape(resource).map(OwnedShape::new),
                skips: resource.parts().flat_map(|part| part.declaration.skips.clone()).collect(),
                paths,
            })
        };
        module.resources.iter().filter(|resource| resource.is_declared()).filter_map(watched).collect()
    }

    fn paths_of<'m>(&self, module: &Module<'m>, resource: &Resource<'m>, members: &[Member]) -> Vec<WatchedPath> {
        let entry = |written: Option<&AttrPath>, span: &Span| {
            let member = members[resource.list_part().file_index].clone();
            Some(EntryInForce { written: written.cloned(), member, span: span.clone() })
        };
        let mut paths = Vec::new();
        match resource.ignored() {
            _ if !self.has_entries => {}
            IgnoreList::All(span) => paths.push(WatchedPath { path: None, entry: entry(None, span) }),
            IgnoreList::Entries(entries) => {
                for listed in entries {
                    let Some(path) = module.really_ignored(resource, &listed.path) else { continue };
                    paths.push(WatchedPath { path: Some(path), entry: entry(Some(&listed.path), &listed.span) });
                }
            }
        }
        let not_yet = self.paths.get(resource.address()).into_iter().flatten().filter(|path| !resource.ignores(path));
        paths.extend(not_yet.map(|path| WatchedPath { path: Some(path.clone()), entry: None }));
        paths
    }
}

impl<'a> WatchedModules<'a> {
    pub fn new(watch: &'a Watch<'a>) -> Self {
        Self { watch, known: RefCell::default() }
    }

    /// Nothing is watched in a module that cannot be read.
    pub fn of(&self, view: &RootView, id: ModuleId) -> Rc<WatchedModule> {
        let code = view.tree.get(id).filter(|(path, _)| path.names().len() <= limits::CALL_DEPTH).map(|(_, code)| code);
        let Some((outline, code)) = code.and_then(|code| Some((view.version.outline(&code)?, code))) else {
            return Rc::default();
        };
        if let Some(known) = self.known.borrow().get(&code) {
            return Rc::clone(known);
        }
        // A module may call itself.
        self.known.borrow_mut().insert(code.clone(), Rc::default());
        let leads_to_one =
            |call: &&String| view.callee(id, call).is_some_and(|(called, _)| !self.of(view, called).is_empty());
        let module = Rc::new(WatchedModule {
            resources: self.watch.resources_in(view.version, &code),
            calls: outline.names(SymbolKind::Call).filter(leads_to_one).cloned().collect(),
            moved: MovedBlocks::of(&outline),
        });
        self.known.borrow_mut().insert(code, Rc::clone(&module));
        module
    }
}

impl WatchedModule {
    pub fn is_empty(&self) -> bool {
        self.resources.is_empty() && self.calls.is_empty()
    }
}
