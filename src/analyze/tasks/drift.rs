//! `check` and `fix`: the drift rules.

use std::sync::Arc;

use crate::analyze::candidate::Candidate;
use crate::analyze::facts::{Action, Cause, Decision, Ground, Observations, Offer, Proposal, Reason, Withheld};
use crate::rules::{Hit, Inquiry, Rule, State};
use crate::syntax::PathSet;
use crate::terraform::{Evidence, Truth};

/// What one rule wants on the resource.
pub(super) struct Wish<'r> {
    pub rule: &'r Arc<Rule>,
    pub applied: Vec<Hit>,
    /// The rule is off, or its condition undecided.
    pub withheld: Vec<Hit>,
}

/// `proven` are the paths that a plan shows to exist.
pub(super) fn wishes<'c>(
    candidate: Candidate<'c, '_>,
    proven: &PathSet,
    observations: &mut Observations,
) -> Vec<Wish<'c>> {
    let Candidate { view, resource, rules, .. } = candidate;
    let (mut wishes, mut is_unjudged) = (Vec::new(), false);
    for (rule, state) in rules.about(resource.resource_type()).filter(|(_, state)| *state != State::Disabled) {
        // Without a plan, a rule that is off is only counted.
        let follows_values = state != State::Off || candidate.question().plans.is_some();
        let mut hits = rule.hits(Inquiry { follows_values, ..candidate.inquiry() }, view.paths());
        for hit in hits.iter_mut().filter(|hit| matches!(hit.evidence, Evidence::None) && proven.contains(&hit.path)) {
            hit.evidence = Evidence::Exists;
        }
        if hits.is_empty() {
            continue;
        }
        let (mut applied, mut withheld): (Vec<_>, Vec<_>) = hits.into_iter().partition(|hit| state.applies(hit.truth));
        if candidate.skips(&rule.id) {
            applied.retain(Hit::is_usable);
            withheld.clear();
        } else {
            is_unjudged |= applied.iter().any(|hit| !hit.is_usable() && matches!(hit.evidence, Evidence::None));
            applied.retain(|hit| candidate.vet(hit, Some(rule), observations));
            withheld.retain(Hit::is_usable);
        }
        wishes.push(Wish { rule, applied, withheld });
    }
    if is_unjudged {
        candidate.report_unjudged(observations);
    }
    wishes
}

pub(super) fn propose(candidate: Candidate, observations: &mut Observations) -> Vec<Proposal> {
    let wishes = wishes(candidate, &PathSet::default(), observations);
    let effective = wishes.iter().filter(|wish| !candidate.skips(&wish.rule.id)).flat_map(|wish| &wish.applied);
    let written: PathSet = effective.filter(|hit| hit.hold.is_none()).map(|hit| &hit.path).collect();
    // `tags` makes `tags["a"]` needless, whichever rule wants which.
    let is_needless = |hit: &Hit| written.has_parent_of(&hit.path) || hit.hold.is_some() && written.contains(&hit.path);

    let mut proposals = Vec::new();
    for Wish { rule, applied, withheld } in &wishes {
        let (fixable, held): (Vec<_>, Vec<_>) =
            applied.iter().filter(|hit| !is_needless(hit)).partition(|hit| hit.hold.is_none());
        let mut propose = |hits: &[&Hit], action| {
            let paths = hits.iter().map(|hit| hit.path.clone()).collect();
            let proposal = candidate.propose(Ground::Rule(Arc::clone(rule)), paths, Cause::Evident, action);
            proposals.push(Proposal { sources: candidate.sources(hits), ..proposal });
        };
        if !fixable.is_empty() {
            propose(&fixable, candidate.ignore_for(Reason::Rule(Arc::clone(rule))));
        }
        if let Some(hold) = held.first().and_then(|hit| hit.hold.clone()) {
            propose(&held, Action::Decide(Decision::Held(hold)));
        }
        if let Some(hit) = withheld.iter().filter(|hit| !written.covers(&hit.path)).max_by_key(|hit| hit.truth) {
            withhold(candidate, rule, hit, observations);
        }
    }
    proposals
}

fn withhold(candidate: Candidate, rule: &Rule, hit: &Hit, observations: &mut Observations) {
    if !candidate.is_counted {
        return;
    }
    observations.withhold(
        &rule.id,
        Withheld { level: rule.level, resources: 1, undecided: usize::from(hit.truth == Truth::Undecided) },
    );
    let doubt = if hit.truth == Truth::Undecided { hit.basis.doubt.clone() } else { None };
    if candidate.question().wants_offers || doubt.is_some() {
        observations.offers.push(Offer { rule: rule.id.clone(), subject: candidate.subject(), doubt });
    }
}
