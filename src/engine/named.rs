//! The local modules that patterns such as `module.app.aws_instance.web` lead to.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::log::{Fault, FaultKind, Log, NoteKind};
use crate::language::address::{ModulePath, ResourcePattern};
use crate::project::values::Uses;
use crate::project::{CallTarget, Folder, FolderId, FolderKind, Graph, Options, PathScope};

/// The calls that a pattern names, each by its folder and its name.
type Followed<'g> = HashSet<(FolderId, &'g str)>;

/// For each, calls that lead to it and that a pattern names. They start at the outermost folders in the PATHs.
pub fn folders(
    uses: &Uses,
    graph: &Graph,
    scope: &PathScope,
    options: &Options,
    patterns: &[ResourcePattern],
    log: &mut Log,
) -> HashMap<FolderId, Vec<ModulePath>> {
    let mut named: HashMap<_, Vec<_>> = HashMap::default();
    for pattern in patterns.iter().filter(|pattern| pattern.names_a_module_call() || pattern.is_in_the_root()) {
        let mut level = outermost(graph, scope);
        let installed: Vec<_> = level.keys().flat_map(|&root| graph[root].installed.values()).copied().collect();
        let (mut is_out_of_reach, mut followed) = (false, Followed::default());
        for name in pattern.call_names() {
            for (id, path) in std::mem::take(&mut level) {
                for call in graph[graph.caller_for(id)].calls.iter().filter(|call| name.matches(&call.name)) {
                    match call.target {
                        CallTarget::Folder(called) => {
                            level.entry(called).or_insert_with(|| path.child(&call.name));
                            followed.extend(
                                [Some(id), graph.stand_in(id)].into_iter().flatten().map(|id| (id, call.name.as_str())),
                            );
                        }
                        CallTarget::Remote => {
                            is_out_of_reach |= graph[id].kind == FolderKind::Plain && !options.overrides_installed
                        }
                        _ => {}
                    }
                }
            }
        }
        if is_out_of_reach && level.is_empty() {
            log.faults.push(Fault { place: None, kind: FaultKind::RemotePattern(pattern.to_string()) });
        }
        if pattern.names_a_module_call() && pattern.instance.is_none() {
            let other = other_call(graph, uses, pattern, &level, &followed)
                .or_else(|| installed.iter().find_map(|&id| other_path(&graph[id], pattern)));
            if let Some(other) = other {
                log.note(None, NoteKind::EveryCall { pattern: pattern.to_string(), other: other.to_string() });
            }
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

/// A call that the pattern does not name, and that leads to one of the blocks that it does. `ends` are their folders.
fn other_call(
    graph: &Graph,
    uses: &Uses,
    pattern: &ResourcePattern,
    ends: &BTreeMap<FolderId, ModulePath>,
    followed: &Followed,
) -> Option<ModulePath> {
    let has_match = |(id, path): &(&FolderId, &ModulePath)| has_match(&graph[**id], pattern, path);
    let mut level: BTreeSet<_> = ends.iter().filter(has_match).map(|(&id, _)| id).collect();
    // A second call of a module on the way leads to the block as well.
    for _ in pattern.call_names() {
        let folders = std::mem::take(&mut level).into_iter().flat_map(|id| [Some(id), graph.stand_in(id)]).flatten();
        for (caller, name) in folders.flat_map(|id| uses.calls_of(id)) {
            if !followed.contains(&(caller, name)) {
                return Some(graph[caller].paths.first().unwrap_or(&ModulePath::ROOT).child(name));
            }
            level.insert(caller);
        }
    }
    None
}

/// The calls inside a download are not in the graph, but the list of installed modules has them.
fn other_path(copy: &Folder, pattern: &ResourcePattern) -> Option<ModulePath> {
    let (named, others): (Vec<_>, Vec<_>) = copy.paths.iter().partition(|path| has_match(copy, pattern, path));
    named.first().and(others.first().copied().cloned())
}

fn has_match(folder: &Folder, pattern: &ResourcePattern, path: &ModulePath) -> bool {
    let mut resources = folder.members.iter().flat_map(|member| &member.file.resources);
    resources.any(|each| pattern.matches(&each.address, std::slice::from_ref(path)))
}

fn outermost(graph: &Graph, scope: &PathScope) -> BTreeMap<FolderId, ModulePath> {
    let named = scope.folders();
    let is_inside = |id: &FolderId| {
        let folder = &graph[*id];
        let is_top = (folder.kind == FolderKind::Plain || !folder.units.is_empty()) && !folder.is_passed_over();
        folder.is_live && is_top && (scope.contains(&folder.directory) || named.contains(folder.directory.as_path()))
    };
    let inside: Vec<_> = graph.ids().filter(is_inside).collect();
    let is_called = graph.reached_from(inside.iter().flat_map(|&id| graph.children(graph.caller_for(id))));
    inside.into_iter().filter(|id| !is_called[id.0]).map(|id| (id, ModulePath::ROOT)).collect()
}
