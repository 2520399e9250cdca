//! `add`: the entries that the user names, and no rules.

use super::proposal::{Action, Candidate, Proposal};
use crate::edit::Comment;
use crate::engine::request::Edit;
use crate::outcome::Outcome;
use crate::rules::{Check, Hit};
use crate::terraform::Truth;

pub(super) fn propose<'a>(candidate: Candidate<'_, 'a>, edit: &Edit, outcome: &mut Outcome) -> Vec<Proposal<'a>> {
    let Candidate { folder, module, resource, .. } = candidate;
    let patterns = edit.resources.iter().filter(|pattern| pattern.matches(resource, &folder.calls));
    let Some(is_exact_type) = patterns.map(|pattern| pattern.resource_type.is_exact()).max() else { return Vec::new() };
    outcome.tally.matched += 1;

    let is_under_another = |path| edit.paths.iter().any(|other| other != path && other.covers(path));
    let missing = edit.paths.iter().filter(|path| !resource.ignored().covers(path) && !is_under_another(*path));
    let hits = missing.map(|path| Hit {
        path: path.clone(),
        truth: Truth::True,
        manual: None,
        evidence: module.evidence(resource, path),
        is_exact_type,
    });
    let paths: Vec<_> = hits.filter(|hit| candidate.vet(hit, None, outcome)).map(|hit| hit.path).collect();
    if paths.is_empty() {
        return Vec::new();
    }
    let comment = edit.reason.as_deref().map(|reason| Comment::new(reason, None));
    vec![Proposal::new(
        Check::ADD.id,
        paths,
        edit.reason.as_deref().unwrap_or("Asked for on the command line."),
        Action::Ignore { comment },
    )]
}
