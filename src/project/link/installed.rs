//! The remote modules that `terraform init` put under a root's `.terraform/modules`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::loader::Loader;
use super::overrides;
use super::remote_module::{block_of, reported_at_call};
use crate::config::terraform::{InstalledModule, Manifest, ModuleCall};
use crate::config::terragrunt::Remote;
use crate::language::address::ModulePath;
use crate::language::fields::Mistake;
use crate::language::secrets::redact;
use crate::project::graph::{Call, CallTarget, FileOrigin, Folder, FolderId, FolderKind, Graph, Member, ReportedAt};
use crate::project::scope::PathScope;
use crate::system::paths::RealPath;
use crate::system::problem::Problem;

pub(super) fn add_copies(graph: &mut Graph, loader: &Loader, scope: &PathScope) {
    let named = scope.folders();
    for root in graph.ids() {
        let directory = graph[root].directory.clone();
        let is_inside = scope.contains(&directory) || named.contains(directory.as_path());
        if graph[root].kind != FolderKind::Plain || graph[root].is_passed_over() || !is_inside {
            continue;
        }
        match Manifest::load(&loader.options.disk, &directory, &loader.options.modules_of(&directory)) {
            Ok(manifest) => add_manifest(graph, loader, root, &manifest.map(|each| each.modules).unwrap_or_default()),
            Err(problem) => graph.problems.push(problem),
        }
    }
    join_local_calls(graph);
}

/// Several calls may share one installed folder, whose findings are shown at the first. This is the root's call that
/// leads to it by `path`.
pub fn call_of_installed(graph: &Graph, id: FolderId, path: &ModulePath) -> Option<Arc<ReportedAt>> {
    let FolderKind::Installed { root, .. } = graph[id].kind else { return None };
    let call = graph[root].calls.iter().find(|call| Some(&call.name) == path.names().first())?;
    graph[id].paths.contains(path).then(|| reported_at_call(&graph[root], call))
}

/// A call of `./.terraform/modules/x/sub` reads the installed folder, and shares its override with the other calls.
fn join_local_calls(graph: &mut Graph) {
    let copies = graph.ids().filter(|&id| matches!(graph[id].kind, FolderKind::Installed { original: None, .. }));
    let by_plain: BTreeMap<_, _> =
        copies.filter_map(|id| Some((*graph.plain.get(&graph[id].directory)?, id))).collect();
    for call in graph.folders.iter_mut().flat_map(|folder| &mut folder.calls) {
        if let Some(&copy) = call.folder().and_then(|called| by_plain.get(&called)) {
            call.target = CallTarget::Folder(copy);
        }
    }
}

fn add_manifest(graph: &mut Graph, loader: &Loader, root: FolderId, modules: &[InstalledModule]) {
    let downloads = loader.options.modules_of(&graph[root].directory);
    let mut by_directory: BTreeMap<&Path, Vec<&InstalledModule>> = BTreeMap::new();
    for module in modules.iter().filter(|module| !module.path().is_root()) {
        if graph.follow(root, &module.path()).is_some_and(|called| graph.copy_of(called).is_some()) {
            continue;
        }
        if module.dir.starts_with(&downloads) {
            by_directory.entry(&module.dir).or_default().push(module);
        } else if let Some(&local) = graph.plain.get(&module.dir) {
            graph[local].is_installed_above = true;
        }
    }
    let installed = modules;
    for modules in by_directory.into_values() {
        // The list also keeps modules whose call is gone.
        let first_call = modules[0].path().names().first().cloned().unwrap_or_default();
        let Some(call) = graph.called(root, &first_call) else { continue };
        match read_copy(&graph[root], root, call, &modules, installed, loader) {
            Ok(folder) => {
                let id = FolderId(graph.folders.len());
                graph[root].installed.extend(folder.paths.iter().map(|path| (path.clone(), id)));
                graph.folders.push(folder);
            }
            Err(problem) => {
                let calls = graph[root]
                    .calls
                    .iter_mut()
                    .filter(|call| call.name == first_call && call.target == CallTarget::Remote);
                calls.for_each(|call| call.target = CallTarget::BrokenCopy(Box::new(problem.clone())));
                // A copy that a local module calls has no call of its own in the root.
                if graph.called(root, &first_call).is_some_and(|call| call.folder().is_some()) {
                    graph.problems.push(problem);
                }
            }
        }
    }
}

/// Whether the call, which is in `directory`, has been given another source or version since `terraform init`.
pub(super) fn is_outdated(module: &InstalledModule, call: &ModuleCall, directory: &Path) -> bool {
    let remote = |source: &str| Remote::of_call(source, None, directory);
    let sources = call.source.as_deref().and_then(remote).zip(remote(&module.source));
    sources.is_some_and(|(named, installed)| !named.is_same_module(&installed))
        || call.version.as_deref().is_some_and(|constraint| module.is_ruled_out_by(constraint))
}

/// `modules` share one directory, and `call` is the root's call that leads to them.
fn read_copy(
    root: &Folder,
    root_id: FolderId,
    call: &Call,
    modules: &[&InstalledModule],
    installed: &[InstalledModule],
    loader: &Loader,
) -> Result<Folder, Problem> {
    let (directory, block) = (&modules[0].dir, block_of(root, call));
    let reported_at = reported_at_call(root, call);

    let called = installed.iter().find(|module| module.path().names() == [call.name.clone()]);
    if call.folder().is_none()
        && block.zip(called).is_some_and(|(block, called)| is_outdated(called, block, &root.directory))
    {
        return Err(Problem::in_file(
            directory,
            Mistake::new("is of another version or source than the call names", "Run `terraform init`."),
        ));
    }
    loader.options.disk.list(directory)?;
    let mut members = Vec::new();
    for listed in loader.foreign_files(directory)?.iter() {
        let file = listed.content.clone().map_err(|broken| broken.problem.clone())?;
        members.push(Member { file, origin: FileOrigin::Foreign, reported_at: Some(Arc::clone(&reported_at)) });
    }
    // For a source that is an absolute path, Terraform installs a link to the original.
    let downloads = loader.options.modules_of(&root.directory).real_path().unwrap_or_default();
    let original = directory.real_path().ok().filter(|real| !real.starts_with(downloads));
    let takes_override = loader.options.overrides_installed && original.is_none();
    Ok(Folder {
        override_location: if takes_override {
            Some(overrides::of_copy(Some(directory), &mut members, redact(&modules[0].source)))
        } else {
            None
        },
        kind: FolderKind::Installed { root: root_id, original },
        directory: directory.clone(),
        settings: Arc::clone(&root.settings),
        members,
        paths: modules.iter().map(|module| module.path()).collect(),
        ..Folder::default()
    })
}
