//! The second pass: turns the directories into the graph. It reads what they lead to: modules in hidden
//! or ignored folders or outside the project, downloads, and installed copies.

mod assembler;
mod caches;
mod draft;
mod installed;
mod loader;
mod nested;
mod new_copy;
mod other_files;
mod overrides;
mod parents;
mod remote_module;
mod stacks;
mod unit;
mod unit_file_users;
mod unknown_uses;
mod vendored;
mod versions;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use self::draft::{FolderDraft, PendingEdge};
pub use self::installed::call_of_installed;
use self::loader::Loader;
use self::other_files::OtherFile;
use self::stacks::{GeneratedUnit, Stacks};
use self::unit::{UnitNodeDraft, needed_code};
use self::unit_file_users::UnitFileUsers;
use super::directory::{Directory, LeftOut};
use super::discover::Discovery;
use super::graph::{Base, Call, CallTarget, FolderId, FolderKind, Graph, NoUnit, Relation, UnitId};
use super::options::Options;
use super::scope::PathScope;
use super::settings::Settings;
use super::unknown::UnknownUse;
use crate::config::terragrunt::UNIT_FILE;
use crate::system::progress::Progress;

/// Units that are slow to assemble lie side by side, so no thread takes more at once.
const UNITS_AT_ONCE: usize = 32;

/// Builds the graph. Someone else's code is looked for only where `scope` leads.
pub(super) fn link(discovery: &Discovery, options: &Options, scope: &PathScope, progress: &Progress) -> Graph {
    let loader = &Loader::new(discovery, options, progress);
    let mut on_disk: Vec<_> =
        discovery.directories.values().filter(|each| each.has_code() || !each.variable_files.is_empty()).collect();
    let (stacks, mut plain): (_, Vec<_>) = rayon::join(
        || Stacks::of(loader, on_disk.iter().copied().chain(&discovery.linked), scope),
        || on_disk.par_iter().map(|directory| FolderDraft::plain(directory)).collect(),
    );
    stacks.drop_generated(&mut on_disk, |directory| &directory.path);
    stacks.drop_generated(&mut plain, |draft| &draft.folder.directory);
    let directories: Vec<_> = on_disk.into_iter().chain(&discovery.linked).collect();

    let mut linker = Linker { graph: Graph::default(), loader, unresolved: Vec::new(), unknown_uses: Vec::new() };
    let (Units { drafts, users, other_files }, ()) = rayon::join(
        || Units::of(loader, discovery, &directories, &stacks, scope),
        || linker.add_all_plain(plain, directories.len() + stacks.units.len()),
    );
    linker.unknown_uses.extend(other_files.iter().flat_map(|file| &file.uses).chain(&stacks.unknown_uses).cloned());
    let wanted: Vec<_> = drafts.into_iter().filter_map(|unit| linker.add_unit(unit)).collect();
    linker.resolve();
    let Linker { mut graph, unknown_uses, .. } = linker;
    add_remote_code(&mut graph, loader, scope, wanted);
    mark_live(&mut graph);
    let folder_of = |(alias, real): &(PathBuf, PathBuf)| Some((alias.clone(), *graph.plain.get(real)?));
    graph.aliases = discovery.aliases.iter().filter_map(folder_of).collect();
    unknown_uses::mark(&mut graph, unknown_uses);

    directories.iter().for_each(|directory| add_files_without_unit(&mut graph, directory, &users));
    graph.files_without_unit.extend_from_slice(&stacks.files_without_unit);
    let (configurations, parents) =
        rayon::join(|| versions::configurations(&graph), || parents::find(&graph, loader, &directories, &other_files));
    graph.folders.iter_mut().zip(configurations).for_each(|(folder, own)| folder.configurations = own);
    graph.parents = parents;
    graph.downloads = loader.locator.downloads();
    graph.settings = [discovery.settings.clone(), in_view_or_unused(&graph, loader.settings())].concat();
    graph.links.clone_from(&discovery.links);
    graph.problems.extend_from_slice(&discovery.problems);
    graph.roots.clone_from(&discovery.roots);
    graph.linked_folders.clone_from(&discovery.linked_folders);
    graph.left_out_paths.clone_from(&discovery.left_out_paths);
    graph
}

/// The units of the directories and of the stacks, with what is known once all are found.
struct Units<'a> {
    drafts: Vec<UnitNodeDraft>,
    users: UnitFileUsers<'a>,
    other_files: Vec<OtherFile>,
}

impl<'a> Units<'a> {
    fn of(
        loader: &Loader,
        discovery: &Discovery,
        directories: &[&'a Arc<Directory>],
        stacks: &'a Stacks,
        scope: &PathScope,
    ) -> Self {
        let (on_disk, generated) = (directories.iter().map(|each| &***each), stacks.units.iter());
        let users = UnitFileUsers::of(loader, on_disk.clone().chain(generated.clone().map(|each| &each.directory)));
        // A template that Terragrunt has been run in is a unit by itself too.
        let is_template = |directory: &Directory| {
            !stacks.templates.is_empty()
                && stacks.templates.contains(&directory.path.join(UNIT_FILE))
                && !directory.is_run_by_itself()
        };
        let own = on_disk.filter(|each| each.unit.is_some() && users.parent(each).is_none() && !is_template(each));
        let units: Vec<_> =
            own.map(|each| (each, None)).chain(generated.map(|each| (&each.directory, Some(each)))).collect();

        loader
            .locator
            .prefetch(units.iter().filter_map(|&(directory, generated)| needed_code(directory, generated, scope)));
        let draft = |&(directory, generated): &(&Directory, Option<&GeneratedUnit>)| {
            UnitNodeDraft::new(loader, directory, users.inheriting_unit(directory), generated, scope)
        };
        let (drafts, other_files) = rayon::join(
            || units.par_iter().with_max_len(UNITS_AT_ONCE).filter_map(draft).collect(),
            || OtherFile::all(&loader.options.disk, discovery.directories.values(), units.iter().map(|each| each.0)),
        );
        Self { drafts, users, other_files }
    }
}

/// Adds the vendored, downloaded and installed copies of remote modules. `wanted` are the units' root modules.
fn add_remote_code(graph: &mut Graph, loader: &Loader, scope: &PathScope, wanted: Vec<FolderId>) {
    vendored::add_copies(graph, loader, scope);
    nested::add_modules(graph, loader, wanted.into_iter());
    if loader.options.reads_installed {
        installed::add_copies(graph, loader, scope);
    }
    if loader.options.locates_all_modules {
        let roots = scope.directories.iter().filter_map(|directory| graph.plain.get(directory).copied());
        let is_outdated = |call: &Call| matches!(call.target, CallTarget::BrokenCopy(_));
        let lacks_copies =
            |root: &FolderId| graph[*root].installed.is_empty() || graph[*root].calls.iter().any(is_outdated);
        let not_installed: Vec<_> = roots.filter(lacks_copies).collect();
        nested::add_modules(graph, loader, not_installed.into_iter());
    }
}

struct Linker<'a> {
    graph: Graph,
    loader: &'a Loader<'a>,
    unresolved: Vec<(FolderId, Vec<PendingEdge>)>,
    unknown_uses: Vec<UnknownUse>,
}

impl Linker<'_> {
    fn add(&mut self, draft: FolderDraft) -> FolderId {
        let id = FolderId(self.graph.folders.len());
        self.graph.folders.push(draft.folder);
        self.unresolved.push((id, draft.edges));
        id
    }

    fn add_plain(&mut self, draft: FolderDraft) -> FolderId {
        let path = draft.folder.directory.clone();
        let id = self.add(draft);
        self.graph.plain.insert(path, id);
        id
    }

    /// `units` is about how many folders are to follow.
    fn add_all_plain(&mut self, drafts: Vec<FolderDraft>, units: usize) {
        self.graph.plain.reserve(drafts.len());
        self.graph.folders.reserve(drafts.len() + units);
        for draft in drafts {
            self.add_plain(draft);
        }
    }

    /// Adds a unit and its folders. Returns its root module, if something may be reported about it.
    fn add_unit(&mut self, UnitNodeDraft { mut node, drafts, is_wanted }: UnitNodeDraft) -> Option<FolderId> {
        let (unit, first) = (UnitId(self.graph.units.len()), self.graph.folders.len());
        for (path, mut draft) in drafts {
            draft.folder.kind = FolderKind::Unit { unit, path };
            draft.shift_targets(first);
            node.folders.push(self.add(draft));
        }
        self.graph[FolderId(first)].units.push(unit);
        self.graph.caches.extend(node.caches.iter().cloned());
        self.graph.units.push(node);
        is_wanted.then_some(FolderId(first))
    }

    /// The plain folder of a directory, which is read now if the walk did not find it.
    fn plain_at(&mut self, path: &Path) -> Option<FolderId> {
        if let Some(&id) = self.graph.plain.get(path) {
            return Some(id);
        }
        let directory = self.loader.directory(path)?;
        let known = self.graph.plain.get(&directory.path).copied();
        Some(known.unwrap_or_else(|| self.add_plain(FolderDraft::plain(&directory))))
    }

    fn module_at(&mut self, path: &Path) -> Option<FolderId> {
        let id = self.plain_at(path)?;
        let folder = &self.graph[id];
        if folder.members.is_empty() && folder.broken.is_empty() { None } else { Some(id) }
    }

    fn resolve(&mut self) {
        while let Some((id, edges)) = self.unresolved.pop() {
            for edge in edges {
                match edge {
                    PendingEdge::Call(position, path) => {
                        self.graph[id].calls[position].target =
                            self.module_at(&path).map_or(CallTarget::Missing, CallTarget::Folder);
                    }
                    PendingEdge::GuessedCall(path) => {
                        let guessed = self.module_at(&path);
                        self.graph[id].guessed_calls.extend(guessed);
                    }
                    PendingEdge::Unknown(unknown) => self.unknown_uses.push(unknown),
                    PendingEdge::Overlay(path) => self.graph[id].overlay = self.plain_at(&path),
                    PendingEdge::Base(path, relation) => self.set_base(id, &path, relation),
                }
            }
        }
    }

    fn set_base(&mut self, id: FolderId, path: &Path, relation: Relation) {
        let Some(folder) = self.plain_at(path) else { return };
        self.graph[id].base = Some(Base { folder, relation });
        if relation == Relation::StandsIn {
            let units = self.graph[id].units.clone();
            self.graph[folder].units.extend(units);
        }
    }
}

/// Settings that hold only for hidden code are not the run's, and neither are their mistakes.
fn in_view_or_unused(graph: &Graph, mut settings: Vec<Arc<Settings>>) -> Vec<Arc<Settings>> {
    let mut is_in_view = HashMap::<_, bool>::default();
    for (folder, is_seen) in graph.folders.iter().zip(graph.in_view()) {
        *is_in_view.entry(folder.settings.path.as_deref()).or_default() |= is_seen;
    }
    settings.retain(|each| is_in_view.get(&each.path.as_deref()) != Some(&false));
    settings
}

/// A plain folder that a unit uses is judged as itself only if something reads it as it is.
fn mark_live(graph: &mut Graph) {
    let mut is_used = vec![false; graph.folders.len()];
    for id in graph.ids() {
        // A unit that can only object does not take a module away from those who see it as it is.
        let left_out = graph.unit_of(id).and_then(|node| node.user_file.listed().left_out);
        let base = graph[id].base.filter(|_| !matches!(left_out, Some(LeftOut::Hidden | LeftOut::Ignored)));
        for used in base.map(|base| base.folder).into_iter().chain(graph[id].overlay) {
            is_used[used.0] = true;
        }
    }
    let is_reached = graph.reached_from(graph.ids().filter(|id| !is_used[id.0]));
    for (folder, is_reached) in graph.folders.iter_mut().zip(is_reached) {
        folder.is_live = is_reached;
    }
}

fn add_files_without_unit(graph: &mut Graph, directory: &Directory, users: &UnitFileUsers) {
    graph.files_without_unit.extend(directory.json_unit.clone().map(|user_file| (user_file, NoUnit::JsonUnit)));
    if let Some((file, parent)) = directory.unit.as_ref().zip(users.parent(directory)) {
        graph.files_without_unit.push((Arc::clone(&file.user_file), parent));
    }
}
