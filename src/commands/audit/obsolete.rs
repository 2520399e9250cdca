//! Entries that have outlived the rule that wrote them.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::engine::{Action, Advice, Candidate, Cause, Proposal, SuggestedCommand};
use crate::language::edit::Comment;
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::AttrPath;
use crate::rules::{Check, Decision, ResourceQuery};

pub fn propose(candidate: Candidate) -> Vec<Proposal> {
    let Candidate { view, resource, rules, .. } = candidate;
    let (in_force, file) = (resource.list_part(), view.file(resource.list_part()));
    let is_ours_to_judge = file.is_reported && (view.is_users(in_force) || file.ours.is_some());
    // A companion may be in what could not be read.
    let is_all_seen = resource.is_declared()
        && view.folder.broken.is_empty()
        && view.analysis.graph.unit_of(view.id).is_none_or(|node| node.unread.is_empty());
    if !is_ours_to_judge || !is_all_seen || in_force.list().entries().is_empty() {
        return Vec::new();
    }
    let mut credited: IndexMap<String, Vec<AttrPath>> = IndexMap::new();
    for (path, id) in in_force.list().paths().zip(Comment::credits(in_force.block())) {
        id.into_iter().for_each(|id| credited.entry(id).or_default().push(path.clone()));
    }
    let proposal = |(id, mut paths): (String, Vec<AttrPath>)| {
        let rule = rules.all().find(|rule| rule.id == id)?;
        paths.retain(|path| rule.could_write(resource.resource_type(), path));
        // A disproof searches the whole project, so it is sought only for what seems obsolete.
        for needs_disproof in [false, true] {
            let hits =
                rule.hits(ResourceQuery { disregards_list: true, needs_disproof, ..candidate.query() }, view.paths());
            paths.retain(|path| !hits.paths.iter().any(|hit| hit.path.covers(path)));
            paths.first()?;
        }
        let lifecycle = Lifecycle::ignoring(paths);
        let edit = candidate.suggested_edit_in(&view.subject_at(in_force).place.file, lifecycle.clone());
        let action = Action::decide(Advice::with(Decision::RemoveObsolete, SuggestedCommand::Remove(edit)));
        let grounds = candidate.grounds_in_list(lifecycle.paths.first());
        Some(Proposal {
            grounds,
            ..candidate.propose(Check::OBSOLETE_ENTRY, lifecycle, Cause::Obsolete(Arc::clone(rule)), action)
        })
    };
    credited.into_iter().filter_map(proposal).collect()
}
