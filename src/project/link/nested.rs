//! The remote modules that a unit's module calls. No override reaches them, but their drift can be reported.

use std::sync::Arc;

use foldhash::HashMap;

use super::foreign::{ForeignTree, block_of, host_of_call};
use super::library::Library;
use crate::config::terragrunt::{Code, NoCode, Remote, Seeker};
use crate::project::graph::{FolderId, Graph, MissingCode, Site, Target};
use crate::system::limits;

/// `units` are the root modules of the units that are going to be reported.
pub(super) fn add_modules(graph: &mut Graph, library: &Library, units: impl Iterator<Item = FolderId>) {
    let is_reached = graph.reached_from(units);
    let mut level: Vec<_> = graph.ids().filter(|id| is_reached[id.0]).collect();
    // Each is judged once for each place that it is reported at, however many chains lead there.
    let mut known = HashMap::default();
    for _ in 0..limits::CALL_DEPTH {
        let calls: Vec<_> = level.drain(..).flat_map(|id| remote_calls(graph, id)).collect();
        library.locator.prefetch(calls.iter().map(|(id, _, remote)| (remote.clone(), seeker(graph, *id))));
        for (id, position, remote) in calls {
            let (caller, call) = (&graph[id], &graph[id].calls[position]);
            let (root, module) = match library.locator.locate(&remote, seeker(graph, id)) {
                Ok(Code::OnDisk { root, module, .. }) => (root, module),
                Ok(Code::Outline(_)) | Err(NoCode::Absent | NoCode::Unpinned) => continue,
                Err(no_code) => {
                    graph[id].calls[position].target = Target::NoCode(MissingCode::Remote(no_code));
                    continue;
                }
            };
            let reported_at = host_of_call(caller, call);
            let key = (reported_at.path.clone(), reported_at.span.start, call.name.clone(), module.clone());
            let target = match known.get(&key) {
                Some(&called) => Target::Folder(called),
                None => ForeignTree::read(library, caller, call, &root, &module).map_or_else(Target::NoCode, |tree| {
                    let folders = tree.add_to(graph, &Site::Nested(Arc::from(remote.label())));
                    known.insert(key, folders[0]);
                    level.extend(&folders);
                    Target::Folder(folders[0])
                }),
            };
            graph[id].calls[position].target = target;
        }
    }
}

fn seeker(graph: &Graph, id: FolderId) -> Seeker<'_> {
    Seeker { source_maps: &graph[id].settings.source_maps, unit: None, needs_all_files: false }
}

fn remote_calls(graph: &Graph, id: FolderId) -> Vec<(FolderId, usize, Remote)> {
    let folder = &graph[id];
    let calls = folder.calls.iter().enumerate().filter(|(_, call)| call.target == Target::Remote);
    let remote = |call| {
        let block = block_of(folder, call)?;
        Remote::of_call(block.source.as_ref()?, block.version.as_deref(), &folder.directory)
    };
    calls.filter_map(|(position, call)| Some((id, position, remote(call)?))).collect()
}
