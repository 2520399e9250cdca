//! The remote modules that a unit's module calls. No override reaches them, but their drift can be reported.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use path_clean::PathClean;

use super::installed::is_outdated;
use super::loader::Loader;
use super::remote_module::{RemoteModule, block_of, reported_at_call};
use crate::config::terraform::{InstalledModule, Manifest};
use crate::config::terragrunt::{Code, CodeRequest, ModuleSource, NoCode, Remote, downloads_in};
use crate::project::graph::{CallTarget, FolderId, FolderKind, Graph, MissingCode};
use crate::system::limits;

/// `units` are the root modules of the units that are going to be reported.
pub(super) fn add_modules(graph: &mut Graph, loader: &Loader, units: impl Iterator<Item = FolderId>) {
    let units: Vec<_> = units.collect();
    let installed =
        if loader.options.reads_installed { installed_for(graph, loader, &units) } else { Installed::default() };
    let is_reached = graph.reached_from(units);
    let mut level: Vec<_> = graph.ids().filter(|id| is_reached[id.0]).collect();
    // Each is judged once for each place that it is reported at, however many chains lead there.
    let mut known = HashMap::default();
    for _ in 0..limits::CALL_DEPTH {
        let calls: Vec<_> = level.drain(..).flat_map(|id| remote_calls(graph, id)).collect();
        loader.locator.prefetch(calls.iter().map(|(id, _, remote)| (remote.clone(), code_request(graph, *id))));
        for (id, position, remote) in calls {
            let (caller, call) = (&graph[id], &graph[id].calls[position]);
            let (root, module) = match loader.locator.locate(&remote, code_request(graph, id)) {
                Ok(Code::OnDisk { root, module, .. }) => (root, module),
                Ok(Code::Outline(_)) | Err(NoCode::Absent | NoCode::Unpinned) => {
                    let is_current = |(_, module): &&(_, InstalledModule)| {
                        block_of(caller, call).is_some_and(|block| !is_outdated(module, block, &caller.directory))
                    };
                    let Some((root, module)) = installed.get(&call.name).and_then(|all| all.iter().find(is_current))
                    else {
                        continue;
                    };
                    (root.clone(), module.dir.clone())
                }
                Err(no_code) => {
                    graph[id].calls[position].target = CallTarget::NoCode(MissingCode::Remote(no_code));
                    continue;
                }
            };
            let reported_at = reported_at_call(caller, call);
            let key = (reported_at.path.clone(), reported_at.span.start, call.name.clone(), module.clone());
            let target = match known.get(&key) {
                Some(&called) => CallTarget::Folder(called),
                None => {
                    RemoteModule::read(loader, caller, call, &root, &module).map_or_else(CallTarget::NoCode, |module| {
                        let folders = module.add_to(graph, &FolderKind::Nested(Arc::from(remote.label())));
                        known.insert(key, folders[0]);
                        level.extend(&folders);
                        CallTarget::Folder(folders[0])
                    })
                }
            };
            graph[id].calls[position].target = target;
        }
    }
}

/// By the name of the call, each with the root of its download.
type Installed = HashMap<String, Vec<(PathBuf, InstalledModule)>>;

/// The remote modules that `init` has put into the folders where these units run.
fn installed_for(graph: &Graph, loader: &Loader, units: &[FolderId]) -> Installed {
    let mut installed = Installed::default();
    for node in units.iter().filter_map(|&id| graph.unit_of(id)) {
        let inside = match &node.source {
            Some(ModuleSource::Remote(remote)) => remote.subdirectory.as_path(),
            Some(ModuleSource::Local { root, module }) => module.strip_prefix(root).unwrap_or(module),
            None => Path::new(""),
        };
        for directory in
            downloads_in(&node.caches).map(|root| root.join(inside).clean()).chain([node.unit.directory().to_owned()])
        {
            let downloads = loader.options.modules_of(&directory);
            let manifest = Manifest::load(&loader.options.disk, &directory, &downloads).ok().flatten();
            for module in
                manifest.into_iter().flat_map(|each| each.modules).filter(|each| each.dir.starts_with(&downloads))
            {
                let name = module.path().names().last().cloned().unwrap_or_default();
                installed.entry(name).or_default().push((module.package(&downloads), module));
            }
        }
    }
    installed
}

fn code_request(graph: &Graph, id: FolderId) -> CodeRequest<'_> {
    CodeRequest { source_maps: &graph[id].settings.source_maps, unit: None, needs_all_files: false }
}

fn remote_calls(graph: &Graph, id: FolderId) -> Vec<(FolderId, usize, Remote)> {
    let folder = &graph[id];
    let calls = folder
        .calls
        .iter()
        .enumerate()
        .filter(|(_, call)| matches!(call.target, CallTarget::Remote | CallTarget::BrokenCopy(_)));
    let remote = |call| {
        let block = block_of(folder, call)?;
        Remote::of_call(block.source.as_ref()?, block.version.as_deref(), &folder.directory)
    };
    calls.filter_map(|(position, call)| Some((id, position, remote(call)?))).collect()
}
