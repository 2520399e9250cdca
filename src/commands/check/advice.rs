//! What the rules advise for one resource.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use crate::engine::{Action, Candidate, Proposal};
use crate::language::lifecycle::Lifecycle;
use crate::project::values::Cases;
use crate::rules::{AdviceHit, Decision, ResourceQuery, Rule, RuleState, TriedRules};

/// What one rule advises for the resource.
pub struct RuleAdvice<'r> {
    pub rule: &'r Arc<Rule>,
    pub applied: Vec<AdviceHit<'r>>,
    /// The rule is off, or its condition undecided.
    pub withheld: Vec<AdviceHit<'r>>,
}

pub fn of_rules<'c>(candidate: Candidate<'c, '_>, tried: TriedRules) -> Vec<RuleAdvice<'c>> {
    let mut all = Vec::new();
    for (rule, state) in
        candidate.rules.about(candidate.resource.resource_type()).filter(|(_, state)| state.is_among(tried))
    {
        let cases = if state == RuleState::On { Cases::Possible } else { Cases::Likely };
        let mut applied = rule.advice(ResourceQuery { cases, ..candidate.query() }, candidate.view.paths());
        if applied.is_empty() || candidate.is_excepted_from(rule) {
            continue;
        }
        let mut withheld: Vec<_> = applied.extract_if(.., |hit| !state.applies(hit.truth)).collect();
        if candidate.skips(&rule.id) {
            withheld.clear();
        }
        all.push(RuleAdvice { rule, applied, withheld });
    }
    all
}

impl RuleAdvice<'_> {
    /// One for each cure.
    pub fn proposals(&self, candidate: Candidate) -> Vec<Proposal> {
        let mut by_cure = IndexMap::<_, Vec<_>>::new();
        self.applied.iter().for_each(|hit| by_cure.entry(hit.cure).or_default().push(hit));
        let proposal = |(cure, hits): (&str, Vec<&AdviceHit>)| {
            let action = Action::decide(Decision::Cure(cure.to_owned()));
            candidate.propose_by_rule(self.rule, about(hits.iter().copied()), hits.iter().map(|hit| &hit.basis), action)
        };
        by_cure.into_iter().map(proposal).collect()
    }
}

/// The attributes that a finding names.
pub fn about<'h>(hits: impl IntoIterator<Item = &'h AdviceHit<'h>>) -> Lifecycle {
    let paths: IndexSet<_> = hits.into_iter().flat_map(|hit| &hit.paths).collect();
    Lifecycle::ignoring(paths.into_iter().cloned().collect())
}
