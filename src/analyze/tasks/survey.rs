//! `init`: what one resource ignores.

use crate::analyze::candidate::Candidate;
use crate::analyze::facts::Sighting;
use crate::analyze::question::Task;
use crate::rules::{Guarded, Level, protection};
use crate::syntax::AttrPath;
use crate::terraform::{Evidence, skip};

pub(super) fn sighting(candidate: Candidate) -> Option<Sighting> {
    let Candidate { view, module, resource, .. } = candidate;
    let Task::Init(init) = candidate.question().task else { return None };
    // The new rules do not reach a folder that has settings of its own.
    if view.focus.settings(view.id).path != init.outer || !resource.is_declared() || candidate.skips(skip::ALL) {
        return None;
    }
    let listed = resource.ignored().paths();
    let usable =
        listed.clone().filter(|path| matches!(module.evidence(resource, path), Evidence::Exists | Evidence::None));
    Some(Sighting {
        directory: candidate.place().file.parent()?.to_owned(),
        address: candidate.address(),
        is_users: !candidate.is_someone_elses(resource.holder()),
        ignores_all: resource.ignored().is_all(),
        usable: usable.map(|path| (path.clone(), guard(candidate, path))).collect(),
        listed: listed.cloned().collect(),
    })
}

fn guard(candidate: Candidate, path: &AttrPath) -> Option<Guarded> {
    let Candidate { module, resource, rules, .. } = candidate;
    let member = module.shape(resource).and_then(|shape| shape.follow(path).ok());
    let inner_names: Vec<_> =
        member.into_iter().flat_map(|member| member.shape.inner_names()).map(str::to_owned).collect();
    let mut rules = rules.about(resource.resource_type());
    let has_sensitive_rule =
        rules.any(|(rule, _)| rule.level == Level::Sensitive && rule.could_write(resource.resource_type(), path));
    let by_schema = member.is_some_and(|member| member.is_sensitive()).then_some(Guarded::Secret);
    protection(resource.resource_type(), path, &inner_names)
        .or(by_schema)
        .or(has_sensitive_rule.then_some(Guarded::Access))
}
