//! `check` and `fix`: the drift rules.

use super::proposal::{Action, Candidate, Proposal};
use crate::outcome::{Offer, Outcome, Withheld};
use crate::rules::{Hit, Rule, State};
use crate::terraform::Truth;

/// What one rule wants on the resource.
pub(super) struct Wish<'r> {
    pub rule: &'r Rule,
    pub applied: Vec<Hit>,
    /// The rule is off, or its condition undecided.
    pub withheld: Vec<Hit>,
}

pub(super) fn wishes<'c>(candidate: Candidate<'c, '_>, outcome: &mut Outcome) -> Vec<Wish<'c>> {
    let Candidate { folder, module, resource, .. } = candidate;
    let mut wishes = Vec::new();
    for (rule, state) in
        folder.settings.rules.about(resource.resource_type()).filter(|(_, state)| *state != State::Disabled)
    {
        let (mut applied, mut withheld): (Vec<_>, Vec<_>) =
            rule.hits(module, resource, &folder.calls).into_iter().partition(|hit| state.applies(hit.truth));
        let is_skipped = candidate.skips(&rule.id);
        applied.retain(|hit| if is_skipped { hit.is_usable() } else { candidate.vet(hit, Some(rule), outcome) });
        withheld.retain(|hit| hit.is_usable() && !is_skipped);
        if !applied.is_empty() || !withheld.is_empty() {
            wishes.push(Wish { rule, applied, withheld });
        }
    }
    wishes
}

pub(super) fn propose<'a>(candidate: Candidate<'_, 'a>, outcome: &mut Outcome) -> Vec<Proposal<'a>> {
    let wishes = wishes(candidate, outcome);
    let effective = wishes.iter().filter(|wish| !candidate.skips(&wish.rule.id));
    let written: Vec<_> =
        effective.flat_map(|wish| &wish.applied).filter(|hit| hit.manual.is_none()).map(|hit| &hit.path).collect();
    // `tags` makes `tags["a"]` needless, whichever rule wants which.
    let is_needless =
        |hit: &Hit| written.iter().any(|path| path.covers(&hit.path) && (**path != hit.path || hit.manual.is_some()));

    let mut proposals = Vec::new();
    for Wish { rule, applied, withheld } in &wishes {
        let (fixable, manual): (Vec<_>, Vec<_>) =
            applied.iter().filter(|hit| !is_needless(hit)).partition(|hit| hit.manual.is_none());
        let mut propose = |hits: &[&Hit], action| {
            proposals.push(Proposal::new(
                &rule.id,
                hits.iter().map(|hit| hit.path.clone()).collect(),
                &rule.reason,
                action,
            ))
        };
        if !fixable.is_empty() {
            propose(&fixable, candidate.ignore_for(&rule.reason, Some(&rule.id)));
        }
        if let Some(advice) = manual.first().and_then(|hit| hit.manual.clone()) {
            propose(&manual, Action::Manual(advice));
        }
        let left = withheld.iter().filter(|hit| !written.iter().any(|path| path.covers(&hit.path)));
        if let Some(truth) = left.map(|hit| hit.truth).max() {
            withhold(candidate, rule, truth, outcome);
        }
    }
    proposals
}

fn withhold(candidate: Candidate, rule: &Rule, truth: Truth, outcome: &mut Outcome) {
    outcome.withhold(
        &rule.id,
        Withheld { level: rule.level, resources: 1, undecided: usize::from(truth == Truth::Undecided) },
    );
    if candidate.session.request.wants_previews {
        let part = candidate.resource.first;
        outcome.offers.push(Offer {
            rule: rule.id.clone(),
            address: candidate.folder.address(part),
            extent: candidate.folder.extent(part),
        });
    }
}
