//! One plan does not speak for another root, so an entry that would reach a root without a plan is left to a person.

use std::collections::BTreeSet;

use super::changes::Changes;
use crate::engine::Candidate;
use crate::project::{FolderId, FolderKind};
use crate::rules::Unplanned;
use crate::write::Destination;

/// Those that an entry in the block would reach. `None` if the plans of this run speak for all who use it.
pub fn users(candidate: Candidate, changes: &Changes) -> Option<Unplanned> {
    let analysis = candidate.view.analysis;
    let (graph, placement) = (analysis.graph, analysis.placement.as_ref()?);
    let changed: BTreeSet<_> = changes.iter().map(|(planned, _)| planned.root).collect();
    // A plan that leaves resources out may leave this one out.
    let has_plan = |root: &FolderId| changed.contains(root) || placement.whole_roots.contains(root);

    let mut unplanned = Unplanned::default();
    for id in reached_folders(candidate) {
        let origins = candidate.analysis().uses.origins(id);
        // A directory that nothing calls may be a root, whatever it lacks of the usual signs.
        let others = origins.roots.iter().chain(&origins.libraries).filter(|root| !has_plan(root));
        unplanned.roots.extend(others.map(|&root| graph[root].directory.clone()));
        // The list of installed modules names each call that leads to a download.
        unplanned.has_unread_call |= origins.has_unread_call && !matches!(graph[id].kind, FolderKind::Installed { .. });
    }
    (unplanned.has_unread_call || !unplanned.roots.is_empty()).then_some(unplanned)
}

/// The folders that would read the entry, but for one unit's own override, which reaches nothing else.
pub fn reached_folders(candidate: Candidate) -> BTreeSet<FolderId> {
    let (view, in_force) = (candidate.view, candidate.resource.list_part());
    let mut folders = BTreeSet::new();
    if view.destination(in_force) == Ok(Destination::InPlace) {
        folders.insert(view.id);
        folders.extend(view.analysis.focus.readers_of(&in_force.file.path));
        let home = in_force.file.path.parent().and_then(|directory| view.analysis.graph.plain.get(directory));
        let overriding =
            home.zip(view.analysis.placement.as_ref()).map(|(&home, placement)| placement.overriding(home));
        folders.extend(overriding.unwrap_or_default());
    } else if matches!(view.folder.kind, FolderKind::Vendored(_) | FolderKind::Installed { .. }) {
        folders.insert(view.id);
    }
    folders
}
