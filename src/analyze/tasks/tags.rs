//! `--tag` on a resource whose provider has no `ignore_tags`: an entry for that one key.

use crate::analyze::candidate::Candidate;
use crate::analyze::facts::{Action, Cause, Decision, Ground, NoteKind, Observations, Proposal};
use crate::analyze::question::Edit;
use crate::rules::Check;
use crate::syntax::{AttrPath, Step};
use crate::terraform::{Evidence, TagKey};

/// The tags of the request that are entries on this resource. With `--resource`, that goes for AWS too.
pub(super) fn keys<'e>(candidate: Candidate, edit: &'e Edit, observations: &mut Observations) -> &'e [TagKey] {
    if edit.tags.is_empty() {
        return &[];
    }
    let provider = candidate.module.provider(candidate.resource);
    if provider.source.name.trim_end_matches("-beta") == "google" {
        observations.note(None, NoteKind::GoogleLabels);
        return &[];
    }
    if provider.source.is_aws() && edit.resources.is_empty() { &[] } else { &edit.tags }
}

/// Returns the paths that may be added, and the findings for the others.
pub(super) fn vetted(
    candidate: Candidate,
    edit: &Edit,
    observations: &mut Observations,
) -> (Vec<AttrPath>, Vec<Proposal>) {
    let (Candidate { module, resource, .. }, map) = (candidate, AttrPath::attribute("tags"));
    let (mut paths, mut proposals) = (Vec::new(), Vec::new());
    let tags: Vec<_> =
        keys(candidate, edit, observations).iter().filter(|tag| !resource.ignores(&tag.path())).collect();
    if tags.is_empty() {
        return (paths, proposals);
    }
    match module.evidence(resource, &map.join([Step::Key("key".to_owned())])) {
        Evidence::Exists => {}
        Evidence::None if module.is_provider_indexed(resource) => {
            candidate.report_unjudged(observations);
            return (paths, proposals);
        }
        Evidence::None => {
            observations.skipped_types.insert(resource.resource_type().to_owned());
            return (paths, proposals);
        }
        Evidence::Refused(_) | Evidence::MayBeObject(_) => return (paths, proposals),
    }
    let own = candidate.inquiry().keys_in_some_use(&map);
    for tag in tags {
        let decision = if tag.to_string().contains('*') {
            Decision::LiteralStar
        } else if own.contains(&tag.text) {
            Decision::SetsTag { place: candidate.place().into(), by_provider: false }
        } else {
            paths.push(tag.path());
            continue;
        };
        proposals.push(candidate.propose(
            Ground::Check(Check::ADD),
            vec![tag.path()],
            Cause::Asked(edit.reason.clone()),
            Action::Decide(decision),
        ));
    }
    (paths, proposals)
}
