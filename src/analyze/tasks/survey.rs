//! `init`: what one resource ignores.

use crate::analyze::candidate::Candidate;
use crate::analyze::facts::{SurveyedResource, UsableEntry};
use crate::config::terraform::{Evidence, skip};
use crate::language::syntax::AttrPath;
use crate::rules::RuleState;

/// `is_wanted` picks the entries that may become a habit.
pub(in crate::analyze) fn surveyed_resource(
    candidate: Candidate,
    is_wanted: impl Fn(&AttrPath) -> bool,
) -> Option<SurveyedResource> {
    let Candidate { module, resource, rules, .. } = candidate;
    if !resource.is_declared() || candidate.skips(skip::ALL) {
        return None;
    }
    let (listed, query) = (resource.ignored().paths(), candidate.query());
    let (mut usable, mut explained) = (Vec::new(), Vec::new());
    for path in listed.clone().filter(|path| is_wanted(path)) {
        if !matches!(module.evidence(resource, path), Evidence::Exists | Evidence::None) {
            continue;
        }
        let known = rules.about(resource.resource_type()).filter(|(rule, _)| rule.explains(query, path));
        let known: Vec<_> = known.collect();
        if known.iter().any(|(_, state)| matches!(state, RuleState::On | RuleState::Named)) {
            explained.push(path.clone());
            continue;
        }
        let condition = known.iter().find_map(|(rule, _)| rule.condition_for(query, path));
        usable.push(UsableEntry { path: path.clone(), protected: candidate.protection(path), condition });
    }
    Some(SurveyedResource {
        directory: candidate.place().file.parent()?.to_owned(),
        address: candidate.address(),
        is_users: !candidate.is_someone_elses(resource.list_part()),
        ignores_all: resource.ignored().is_all(),
        listed: listed.cloned().collect(),
        usable,
        explained,
    })
}
