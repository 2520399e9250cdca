//! The local modules that patterns such as `module.app.aws_instance.web` lead to.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::facts::{Fault, FaultKind, NoteKind, Observations};
use super::question::{Question, Task};
use crate::address::ModulePath;
use crate::project::{FolderId, Graph, Site, Target};
use crate::wildcard::Wildcard;

/// For each, calls that lead to it and that a pattern names. They start at the outermost folders in the PATHs.
pub(super) fn folders(
    graph: &Graph,
    question: &Question,
    observations: &mut Observations,
) -> HashMap<FolderId, Vec<ModulePath>> {
    let mut named: HashMap<_, Vec<_>> = HashMap::default();
    let (Task::Add(edit) | Task::Remove(edit)) = question.task else { return named };
    for pattern in edit.resources.iter().filter(|pattern| pattern.names_a_module_call() || pattern.is_in_the_root()) {
        let mut level = outermost(graph, question);
        let mut is_out_of_reach = false;
        for name in pattern.call_names() {
            for (id, path) in std::mem::take(&mut level) {
                for call in graph[graph.caller_for(id)].calls.iter().filter(|call| name.matches(&call.name)) {
                    match call.target {
                        Target::Folder(called) => drop(level.entry(called).or_insert_with(|| path.child(&call.name))),
                        Target::Remote => {
                            is_out_of_reach |= graph[id].site == Site::Plain && !question.looks_into_installed
                        }
                        _ => {}
                    }
                }
            }
        }
        if is_out_of_reach && level.is_empty() {
            observations.faults.push(Fault { place: None, kind: FaultKind::RemotePattern(pattern.to_string()) });
        }
        let has_other_calls = |id: &FolderId| graph[*id].site == Site::Plain && question.uses.calls_of(*id).count() > 1;
        let is_of_one_call = pattern.call_names().iter().all(Wildcard::is_exact);
        if pattern.instance.is_none() && is_of_one_call && level.keys().any(has_other_calls) {
            observations.note(None, NoteKind::EveryCall(pattern.to_string()));
        }
        for (id, path) in level {
            if graph[id].adds_to_base {
                named.entry(id).or_default().push(path.clone());
            }
            named.entry(graph.stand_in(id).unwrap_or(id)).or_default().push(path);
        }
    }
    named
}

fn outermost(graph: &Graph, question: &Question) -> BTreeMap<FolderId, ModulePath> {
    let named = question.scope.folders();
    let is_inside = |id: &FolderId| {
        let folder = &graph[*id];
        let is_top = folder.site == Site::Plain || !folder.units.is_empty();
        folder.is_live
            && is_top
            && (question.scope.contains(&folder.directory) || named.contains(folder.directory.as_path()))
    };
    let inside: Vec<_> = graph.ids().filter(is_inside).collect();
    let is_called = graph.reached_from(inside.iter().flat_map(|&id| graph.children(graph.caller_for(id))));
    inside.into_iter().filter(|id| !is_called[id.0]).map(|id| (id, ModulePath::ROOT)).collect()
}
