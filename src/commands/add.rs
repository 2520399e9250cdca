//! `add`: the entries and the flags that the user names, and no rules.

use super::request::Edit;
use crate::engine::candidate::Candidate;
use crate::engine::log::{NoteKind, Observations};
use crate::engine::proposal::{Action, Cause, Decision, Proposal, Reason, RuleOrCheck};
use crate::language::address::ResourceAddress;
use crate::language::lifecycle::{LifecycleFlag, LifecycleFlags};
use crate::language::syntax::{AttrPath, PathSet, Step};
use crate::rules::{Check, Hit, Hold};

pub fn propose(candidate: Candidate, edit: &Edit, observations: &mut Observations) -> Vec<Proposal> {
    let Candidate { module, resource, .. } = candidate;
    let by_pattern = candidate.patterns(edit).map(|pattern| pattern.resource_type.is_exact()).max();
    let Some(is_exact_type) = by_pattern.or(edit.resources.is_empty().then_some(false)) else { return Vec::new() };
    observations.tally.matched += 1;

    let asked = PathSet::from_iter(&edit.paths);
    // Without the code, there is no telling which entries a first list would have to repeat.
    let is_list_known = resource.is_declared() || resource.list_part().declaration.has_list();
    let missing =
        edit.paths.iter().filter(|path| is_list_known && !resource.ignores(path) && !asked.has_parent_of(path));
    let mut hits: Vec<_> = missing.map(|path| Hit::new(module, resource, path.clone(), is_exact_type)).collect();
    hits.retain(|hit| candidate.vet(hit, None, observations));

    let propose = |paths, action| {
        candidate.propose(RuleOrCheck::Check(Check::ADD), paths, Cause::Asked(edit.reason.clone()), action)
    };
    let (mut paths, mut proposals) = if is_list_known {
        crate::commands::tags::resources::vetted(candidate, edit, observations)
    } else {
        Default::default()
    };
    paths.retain(|path| !asked.covers(path));
    for hit in hits {
        match hit.hold {
            Some(hold) => proposals.push(propose(vec![hit.path], Action::Decide(Decision::Held(hold)))),
            None => paths.push(hit.path),
        }
    }
    let is_set_key =
        |path: &&AttrPath| matches!(path.steps().last(), Some(Step::Key(_))) && module.sets(resource, path);
    for path in paths.iter().filter(is_set_key) {
        let kind = NoteKind::SetsKey { address: resource.address().clone(), path: path.clone() };
        observations.note(Some(candidate.place()), kind);
    }
    for path in paths.iter().filter(|path| asked.contains(path)) {
        if let Some(protected) = candidate.protection(path) {
            observations.note(None, NoteKind::Hides(path.clone(), protected));
        }
    }
    let mut set = LifecycleFlags::new();
    for (flag, value) in edit.flags() {
        match resource.setting(flag) {
            Some(setting) if setting.value == Some(value) => {}
            Some(setting) if setting.value.is_none() => {
                let held = propose(Vec::new(), Action::Decide(Decision::Held(Hold::ComputedFlag(flag))));
                proposals.push(Proposal { set: [(flag, value)].into(), ..held });
            }
            _ => drop(set.insert(flag, value)),
        }
    }
    if set.get(&LifecycleFlag::CreateBeforeDestroy) == Some(&false) {
        note_dependent(candidate, edit, observations);
    }
    if !paths.is_empty() || !set.is_empty() {
        let action = candidate.write(!paths.is_empty(), &set, edit.reason.clone().map(Reason::Given));
        proposals.push(Proposal { set, ..propose(paths, action) });
    }
    proposals
}

/// `create_before_destroy = false` has no effect while a resource that depends on this one keeps it on.
fn note_dependent(candidate: Candidate, edit: &Edit, observations: &mut Observations) {
    let Candidate { module, resource, view, .. } = candidate;
    let is_turned_off_too =
        |other: &ResourceAddress| edit.resources.iter().any(|each| each.matches(other, view.paths()));
    if let Some(dependent) = module.dependents_created_first(resource.address()).find(|each| !is_turned_off_too(each)) {
        let kind = NoteKind::StillCreatedFirst { address: resource.address().clone(), dependent: dependent.clone() };
        observations.note(Some(candidate.place()), kind);
    }
}
