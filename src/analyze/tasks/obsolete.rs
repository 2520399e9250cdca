//! Entries that have outlived the rule that wrote them.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::analyze::candidate::Candidate;
use crate::analyze::facts::{Action, Cause, Command, Decision, Proposal, Role, RuleOrCheck};
use crate::language::edit::Comment;
use crate::language::syntax::AttrPath;
use crate::rules::{Check, ResourceQuery};

pub(super) fn propose(candidate: Candidate) -> Vec<Proposal> {
    let Candidate { view, resource, rules, .. } = candidate;
    let (holder, file) = (resource.list_part(), view.file(resource.list_part()));
    let is_ours_to_judge = file.is_reported && (file.is_users || matches!(file.role, Role::Managed(_)));
    // A companion may be in what could not be read.
    let is_all_seen = resource.is_declared()
        && view.folder.broken.is_empty()
        && view.focus.graph.unit_of(view.id).is_none_or(|node| node.unread.is_empty());
    if !is_ours_to_judge || !is_all_seen || holder.list().entries().is_empty() {
        return Vec::new();
    }
    let mut credited: IndexMap<String, Vec<AttrPath>> = IndexMap::new();
    for (path, id) in holder.list().paths().zip(Comment::credits(holder.block())) {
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
        let mut entries = candidate.entries(paths.clone());
        entries.file = view.subject_at(holder).place.file;
        let action = Action::Decide(Decision::RemoveObsolete(Command::Remove(Box::new(entries)), candidate.reach()));
        Some(candidate.propose(
            RuleOrCheck::Check(Check::OBSOLETE_ENTRY),
            paths,
            Cause::Obsolete(Arc::clone(rule)),
            action,
        ))
    };
    credited.into_iter().filter_map(proposal).collect()
}
