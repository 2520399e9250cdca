//! Vendored copies: those that calls point at, and with `--vendor` those that remote calls would get.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::installed::is_outdated;
use super::loader::Loader;
use super::new_copy::{move_to_copy, new_copy};
use super::remote_module::{RemoteModule, block_of};
use crate::config::terraform::{Manifest, ModuleCall, Upstream};
use crate::config::terragrunt::{Code, CodeRequest, NoCode, Remote, TrackedFiles};
use crate::config::vendor::{ExistingCopy, RECORD_FILE, replaceable};
use crate::project::graph::{Call, CallTarget, Folder, FolderId, FolderKind, Graph, Member, MissingCode};
use crate::project::scope::PathScope;
use crate::project::shared_code::{NewCopy, VendoredCopy};

/// A call in one of the user's files, by that file and the call's name.
type CallKey = (PathBuf, String);

/// A call that has a copy, or would get one.
struct VendoredCall {
    caller: FolderId,
    position: usize,
    upstream: Upstream,
    remote: Remote,
    /// Where its copy is, if it has one.
    existing: Option<(PathBuf, ExistingCopy)>,
    needs_code: bool,
}

/// Adds the copy of each such call to the graph.
struct CopyLinker<'a, 'l> {
    loader: &'a Loader<'l>,
    /// The root of the download and the module's directory, for the calls that `terraform init` has installed.
    installed: HashMap<CallKey, (PathBuf, PathBuf)>,
    folders: CopyFolders,
}

pub(super) fn add_copies(graph: &mut Graph, loader: &Loader, scope: &PathScope) {
    let is_candidate = |id: &FolderId| {
        let has_copy = |member: &Member| member.file.calls.iter().any(|call| call.vendored.is_some());
        loader.options.vendors || graph[*id].members.iter().any(has_copy)
    };
    let callers: Vec<_> = graph.ids().filter(is_candidate).collect();
    if callers.is_empty() {
        return;
    }
    let is_in_use = graph.reached_from(graph.ids().filter(|&id| scope.touches(&graph[id].directory)));
    let calls = callers.into_iter().flat_map(|id| (0..graph[id].calls.len()).map(move |position| (id, position)));
    let wanted: Vec<_> =
        calls.filter_map(|(id, position)| VendoredCall::new(graph, loader, id, position, is_in_use[id.0])).collect();
    let taken = wanted.iter().filter_map(|each| Some(each.existing.as_ref()?.0.clone())).collect();
    let folders = CopyFolders { taken, ..CopyFolders::default() };
    let mut linker = CopyLinker { loader, installed: installed(graph, loader, scope), folders };
    let not_installed =
        wanted.iter().filter(|each| each.needs_code && !linker.installed.contains_key(&each.key(graph)));
    loader.locator.prefetch(not_installed.map(|each| (each.remote.clone(), code_request(&graph[each.caller]))));

    let mut known: HashMap<CallKey, CallTarget> = HashMap::default();
    for each in wanted {
        let (key, caller, position) = (each.key(graph), each.caller, each.position);
        let target = known
            .entry(key)
            .or_insert_with(|| linker.add(graph, each).map_or_else(CallTarget::NoCode, CallTarget::Folder));
        graph[caller].calls[position].target = target.clone();
    }
    mark_shared(graph);
}

fn mark_shared(graph: &mut Graph) {
    let mut callers: HashMap<PathBuf, usize> = HashMap::default();
    graph.copies.iter().for_each(|copy| *callers.entry(copy.root.clone()).or_default() += 1);
    // The walk passes over a copy, so it has a plain folder only if a unit or a call without the comment leads there.
    let called = graph.folders.iter().flat_map(|folder| &folder.calls).filter_map(Call::folder);
    let sources = graph.folders.iter().filter_map(|folder| Some(folder.base?.folder));
    let used = called.chain(sources).filter(|&id| graph[id].kind == FolderKind::Plain);
    for directory in used.flat_map(|id| graph[id].directory.ancestors()) {
        callers.get_mut(directory).into_iter().for_each(|count| *count += 1);
    }
    graph.copies.iter_mut().for_each(|copy| copy.is_shared = callers[&copy.root] > 1);
}

fn code_request(caller: &Folder) -> CodeRequest<'_> {
    CodeRequest { source_maps: &caller.settings.source_maps, unit: None, needs_all_files: true }
}

fn key_of(folder: &Folder, position: usize) -> CallKey {
    let call = &folder.calls[position];
    (folder.members[call.member].file.path.clone(), call.name.clone())
}

fn installed(graph: &Graph, loader: &Loader, scope: &PathScope) -> HashMap<CallKey, (PathBuf, PathBuf)> {
    let mut installed = HashMap::default();
    for &root in graph.plain.values().filter(|&&id| loader.options.vendors && scope.touches(&graph[id].directory)) {
        let (directory, downloads) = (&graph[root].directory, loader.options.modules_of(&graph[root].directory));
        let manifest = Manifest::load(&loader.options.disk, directory, &downloads).ok().flatten();
        for module in
            manifest.iter().flat_map(|manifest| &manifest.modules).filter(|module| module.dir.starts_with(&downloads))
        {
            let path = module.path();
            let Some((name, outer)) = path.names().split_last() else { continue };
            let Some(caller) = graph.follow(root, &path.prefix(outer.len())).map(|id| &graph[id]) else { continue };
            let Ok(position) = caller.calls.binary_search_by(|call| call.name.cmp(name)) else { continue };
            let call = &caller.calls[position];
            let block = block_of(caller, call).filter(|block| block.vendored.is_none());
            if block.is_some_and(|block| !is_outdated(module, block, &caller.directory)) {
                installed.insert(key_of(caller, position), (module.package(&downloads), module.dir.clone()));
            }
        }
    }
    installed
}

impl VendoredCall {
    fn new(graph: &Graph, loader: &Loader, caller: FolderId, position: usize, is_in_use: bool) -> Option<Self> {
        let (folder, call) = (&graph[caller], &graph[caller].calls[position]);
        let user_file = folder.members[call.member].user_file().filter(|_| call.target == CallTarget::Remote)?;
        let (block, directory) = (block_of(folder, call)?, user_file.listed().path.parent()?);
        let own = || Some(Upstream { source: block.source.clone()?, version: block.version.clone() });
        let upstream = block.vendored.clone().or_else(own)?;
        let remote = Remote::of_call(&upstream.source, upstream.version.as_deref(), directory)?;
        let existing = existing_copy(block, directory);
        let is_wanted = is_in_use && user_file.listed().left_out.is_none();
        let needs_code = match &existing {
            Some((_, copy)) => is_wanted && loader.options.upgrades_copies && !copy.is_of(&upstream.label()),
            None if block.vendored.is_some() => false,
            None if is_wanted && loader.options.vendors => true,
            None => return None,
        };
        Some(Self { caller, position, upstream, remote, existing, needs_code })
    }

    fn key(&self, graph: &Graph) -> CallKey {
        key_of(&graph[self.caller], self.position)
    }
}

fn existing_copy(block: &ModuleCall, directory: &Path) -> Option<(PathBuf, ExistingCopy)> {
    let module = block.vendored.as_ref().and_then(|_| block.local_module(directory))?;
    let root = module
        .ancestors()
        .take_while(|each| !directory.starts_with(each))
        .find(|each| each.join(RECORD_FILE).is_file())?;
    Some((root.to_owned(), ExistingCopy::read(root)?))
}

impl CopyLinker<'_, '_> {
    fn add(&mut self, graph: &mut Graph, wanted: VendoredCall) -> Result<FolderId, MissingCode> {
        let (caller, call) = (&graph[wanted.caller], &graph[wanted.caller].calls[wanted.position]);
        let (member, label) = (&caller.members[call.member], wanted.upstream.label());
        let user_file = Arc::clone(member.user_file().ok_or(MissingCode::NotLookedFor)?);
        let directory = user_file.listed().path.parent().unwrap_or(&user_file.path);
        let read = |(root, module): (PathBuf, PathBuf)| {
            Ok((RemoteModule::read(self.loader, caller, call, &root, &module)?, root))
        };
        let new_code = wanted.needs_code.then(|| self.find_code(graph, &wanted).and_then(read));

        let old = wanted.existing.as_ref().map(|(_, copy)| copy);
        let mut edited = old.and_then(|old| old.edited.first().cloned());
        let mut replacement = None;
        match (new_code, &wanted.existing) {
            (Some(Ok((remote_module, from))), existing) => {
                let files_at = |root: &Path| new_copy(self.loader, &remote_module, &from, root, &label);
                let (root, mut new_copy) = match existing {
                    Some((root, _)) => (root.clone(), files_at(root)?),
                    None => self.folders.find(caller, directory, &call.name, &label, files_at)?,
                };
                edited = None;
                match replaceable(&root, old, &new_copy.files, &label) {
                    Ok(present) => new_copy.present = present,
                    Err(file) if old.is_some() => edited = Some(file),
                    Err(_) => new_copy.is_folder_taken = true,
                }
                replacement = edited.is_none().then_some((remote_module, from, root, new_copy));
            }
            (Some(Err(missing)), None) => return Err(missing),
            _ => {}
        }
        let is_new_code = replacement.is_some();
        let (mut remote_module, from, root, new_copy) = match (replacement, &wanted.existing) {
            (Some((remote_module, from, root, new_copy)), _) => (remote_module, from, root, Some(new_copy)),
            (None, Some((root, _))) => {
                let module = block_of(caller, call).and_then(|block| block.local_module(directory)).unwrap_or_default();
                (read((root.clone(), module))?.0, root.clone(), root.clone(), None)
            }
            // The call points at a copy that is not there.
            (None, None) => return Err(MissingCode::NoLocalFolder),
        };
        let on_disk = wanted.existing.map(|(_, copy)| copy);
        move_to_copy(self.loader, &mut remote_module, (&from, &root), on_disk.as_ref(), &label)?;

        let (caller, call) = (Arc::clone(&member.file), call.name.clone());
        let folders = remote_module.add_to(graph, &FolderKind::Vendored(graph.copies.len()));
        let first = folders[0];
        let is_behind = !is_new_code && on_disk.as_ref().is_some_and(|copy| !copy.is_of(&label));
        graph.caches.insert(root.clone());
        graph.copies.push(VendoredCopy {
            caller,
            caller_folder: wanted.caller,
            user_file,
            call,
            upstream: wanted.upstream,
            root,
            folders,
            on_disk,
            new_copy,
            is_behind,
            edited,
            is_shared: false,
        });
        Ok(first)
    }

    fn find_code(&self, graph: &Graph, wanted: &VendoredCall) -> Result<(PathBuf, PathBuf), MissingCode> {
        let installed = self.installed.get(&wanted.key(graph));
        let lost = installed.and_then(|(root, _)| TrackedFiles::read(root)?.first_missing(root));
        if let Some(installed) = installed.filter(|_| lost.is_none()) {
            return Ok(installed.clone());
        }
        let located = self.loader.locator.locate(&wanted.remote, code_request(&graph[wanted.caller]));
        match located.map_err(|why| MissingCode::Remote(lost.map_or(why, NoCode::ChangedCache)))? {
            Code::OnDisk { root, module, .. } => Ok((root, module)),
            Code::Outline(_) => Err(MissingCode::Remote(NoCode::Absent)),
        }
    }
}

/// The folders of new copies. With the setting `vendor`, calls of one name in several directories get numbers.
#[derive(Default)]
struct CopyFolders {
    /// The roots of the copies that calls have, or are getting.
    taken: HashSet<PathBuf>,
    /// For each folder, how many names after it have been tried.
    tried: HashMap<PathBuf, usize>,
}

impl CopyFolders {
    /// Chooses the folder of a new copy, and returns it with the files that `files_at` gives for it.
    fn find(
        &mut self,
        caller: &Folder,
        directory: &Path,
        name: &str,
        label: &str,
        files_at: impl Fn(&Path) -> Result<NewCopy, MissingCode>,
    ) -> Result<(PathBuf, NewCopy), MissingCode> {
        let Some(shared) = &caller.settings.vendor else {
            let root = directory.join("vendor").join(name);
            return Ok((root.clone(), files_at(&root)?));
        };
        let tried = self.tried.entry(shared.join(name)).or_default();
        loop {
            *tried += 1;
            let root = if *tried == 1 { shared.join(name) } else { shared.join(format!("{name}-{tried}")) };
            if !self.taken.insert(root.clone()) {
                continue;
            }
            let new_copy = files_at(&root)?;
            if !root.is_file() && replaceable(&root, None, &new_copy.files, label).is_ok() {
                return Ok((root, new_copy));
            }
        }
    }
}
