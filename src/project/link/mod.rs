//! The second pass: turns the directories into the graph. It reads what they lead to: modules in hidden
//! or ignored folders or outside the project, downloads, and installed copies.

mod arrival;
mod caches;
mod draft;
mod foreign;
mod installed;
mod library;
mod nested;
mod parents;
mod sharing;
mod slot;
mod stacks;
mod tree;
mod unit;
mod unknown_uses;
mod vendored;
mod versions;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use self::draft::{Draft, Pointer};
use self::library::Library;
use self::sharing::Sharing;
use self::stacks::{GeneratedUnit, Stacks};
use self::unit::{UnitDraft, needed_code};
use super::directory::{Directory, LeftOut};
use super::discover::Discovery;
use super::graph::{Base, FolderId, Graph, Relation, Site, Stray, Target, UnitId};
use super::options::Options;
use super::scope::PathScope;
use super::unknown::UnknownUse;
use crate::config::terragrunt::UNIT_FILE;
use crate::system::progress::Progress;

/// Someone else's code is looked for only where `scope` leads.
pub fn link(discovery: &Discovery, options: &Options, scope: &PathScope, progress: &Progress) -> Graph {
    let library = Library::new(discovery, options, progress);
    let mut on_disk: Vec<_> =
        discovery.directories.values().filter(|each| each.has_code() || !each.variable_files.is_empty()).collect();
    let stacks = Stacks::of(&library, &on_disk.iter().copied().chain(&discovery.linked).collect::<Vec<_>>(), scope);
    stacks.drop_generated(&mut on_disk);
    let directories: Vec<_> = on_disk.iter().copied().chain(&discovery.linked).collect();
    let sharing =
        Sharing::of(directories.iter().map(|each| &***each).chain(stacks.units.iter().map(|each| &each.directory)));

    // A template that Terragrunt has been run in is a unit by itself too.
    let is_template = |directory: &Directory| {
        !stacks.templates.is_empty()
            && stacks.templates.contains(&directory.path.join(UNIT_FILE))
            && !directory.is_run_by_itself()
    };
    let own =
        directories.iter().filter(|each| each.unit.is_some() && sharing.parent(each).is_none() && !is_template(each));
    let units: Vec<_> =
        own.map(|each| (&***each, None)).chain(stacks.units.iter().map(|each| (&each.directory, Some(each)))).collect();
    library
        .locator
        .prefetch(units.iter().filter_map(|(directory, generated)| needed_code(directory, *generated, scope)));
    let draft = |(directory, generated): &(&Directory, Option<&GeneratedUnit>)| {
        UnitDraft::new(&library, directory, sharing.borrower(directory), *generated, scope)
    };
    let (plain, units): (Vec<_>, Vec<UnitDraft>) = rayon::join(
        || on_disk.par_iter().map(|directory| Draft::plain(directory)).collect(),
        || units.par_iter().filter_map(draft).collect(),
    );

    let unknown_uses = [&discovery.unknown_uses[..], &stacks.unknown_uses].concat();
    let mut linker = Linker { graph: Graph::default(), library: &library, unresolved: Vec::new(), unknown_uses };
    linker.graph.plain.reserve(plain.len());
    linker.graph.folders.reserve(plain.len() + units.iter().map(|unit| unit.drafts.len()).sum::<usize>());
    for draft in plain {
        linker.add_plain(draft);
    }
    let wanted: Vec<_> = units.into_iter().filter_map(|unit| linker.add_unit(unit)).collect();
    linker.resolve();
    let Linker { mut graph, unknown_uses, .. } = linker;
    vendored::add_copies(&mut graph, &library, scope);
    nested::add_modules(&mut graph, &library, wanted.into_iter());
    if options.reads_installed {
        installed::add_copies(&mut graph, &library, scope);
    }
    mark_live(&mut graph);
    let folder_of = |(alias, real): &(PathBuf, PathBuf)| Some((alias.clone(), *graph.plain.get(real)?));
    graph.aliases = discovery.aliases.iter().filter_map(folder_of).collect();
    unknown_uses::mark(&mut graph, unknown_uses);
    versions::add_configurations(&mut graph);

    directories.iter().for_each(|directory| add_strays(&mut graph, directory, &sharing));
    graph.strays.extend_from_slice(&stacks.strays);
    graph.parents = parents::find(&graph, &library, &directories, &discovery.other_units);
    graph.downloads = library.locator.downloads();
    graph.settings = [discovery.settings.clone(), library.settings()].concat();
    graph.problems.extend_from_slice(&discovery.problems);
    graph.roots.clone_from(&discovery.roots);
    graph.linked_folders.clone_from(&discovery.linked_folders);
    graph.left_out_paths.clone_from(&discovery.left_out_paths);
    graph
}

struct Linker<'a> {
    graph: Graph,
    library: &'a Library<'a>,
    unresolved: Vec<(FolderId, Vec<Pointer>)>,
    unknown_uses: Vec<UnknownUse>,
}

impl Linker<'_> {
    fn add(&mut self, draft: Draft) -> FolderId {
        let id = FolderId(self.graph.folders.len());
        self.graph.folders.push(draft.folder);
        self.unresolved.push((id, draft.pointers));
        id
    }

    fn add_plain(&mut self, draft: Draft) -> FolderId {
        let path = draft.folder.directory.clone();
        let id = self.add(draft);
        self.graph.plain.insert(path, id);
        id
    }

    /// Returns its root module, if something may be reported about it.
    fn add_unit(&mut self, UnitDraft { mut node, drafts, is_wanted }: UnitDraft) -> Option<FolderId> {
        let (unit, first) = (UnitId(self.graph.units.len()), self.graph.folders.len());
        for (path, mut draft) in drafts {
            draft.folder.site = Site::Unit { unit, path };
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
        let directory = self.library.directory(path)?;
        let known = self.graph.plain.get(&directory.path).copied();
        Some(known.unwrap_or_else(|| self.add_plain(Draft::plain(&directory))))
    }

    fn module_at(&mut self, path: &Path) -> Option<FolderId> {
        let id = self.plain_at(path)?;
        let folder = &self.graph[id];
        if folder.members.is_empty() && folder.broken.is_empty() { None } else { Some(id) }
    }

    fn resolve(&mut self) {
        while let Some((id, pointers)) = self.unresolved.pop() {
            for pointer in pointers {
                match pointer {
                    Pointer::Call(position, path) => {
                        self.graph[id].calls[position].target =
                            self.module_at(&path).map_or(Target::Missing, Target::Folder);
                    }
                    Pointer::GuessedCall(path) => {
                        let guessed = self.module_at(&path);
                        self.graph[id].guessed_calls.extend(guessed);
                    }
                    Pointer::Unknown(unknown) => self.unknown_uses.push(unknown),
                    Pointer::Laid(path) => self.graph[id].laid = self.plain_at(&path),
                    Pointer::Base(path, relation) => self.set_base(id, &path, relation),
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

/// A plain folder that a unit uses is judged as itself only if something reads it as it is.
fn mark_live(graph: &mut Graph) {
    let mut is_used = vec![false; graph.folders.len()];
    for id in graph.ids() {
        // A unit that can only object does not take a module away from those who see it as it is.
        let left_out = graph.unit_of(id).and_then(|node| node.user_file.listed().left_out);
        let base = graph[id].base.filter(|_| !matches!(left_out, Some(LeftOut::Hidden | LeftOut::Ignored)));
        for used in base.map(|base| base.folder).into_iter().chain(graph[id].laid) {
            is_used[used.0] = true;
        }
    }
    let is_reached = graph.reached_from(graph.ids().filter(|id| !is_used[id.0]));
    for (folder, is_reached) in graph.folders.iter_mut().zip(is_reached) {
        folder.is_live = is_reached;
    }
}

fn add_strays(graph: &mut Graph, directory: &Directory, sharing: &Sharing) {
    graph.strays.extend(directory.json_unit.clone().map(|user_file| (user_file, Stray::JsonUnit)));
    if let Some((file, parent)) = directory.unit.as_ref().zip(sharing.parent(directory)) {
        graph.strays.push((Arc::clone(&file.user_file), parent));
    }
}
