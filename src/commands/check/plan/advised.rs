//! The changes of a plan that a rule explains, and whose cure is a change to the code.

use std::cell::OnceCell;
use std::sync::Arc;

use foldhash::HashMap;

use super::changes::Changes;
use crate::commands::check::advice::{self, RuleAdvice};
use crate::config::terraform::Truth;
use crate::engine::{Candidate, Planned, Proposal};
use crate::language::address::InstanceAddress;
use crate::language::syntax::AttrPath;
use crate::plan::Difference;
use crate::project::FolderId;
use crate::rules::{AdviceHit, ResourceInPlan, Rule, TriedRules};

/// A rule that advises, and its cure.
type RuleCure<'c> = (&'c Arc<Rule>, &'c str);

/// By root, instance and attribute, the rule that explains each change to one block.
pub struct AdvisedChanges<'c>(HashMap<(FolderId, &'c InstanceAddress, &'c AttrPath), RuleCure<'c>>);

impl<'c> AdvisedChanges<'c> {
    pub fn new(candidate: Candidate<'c, '_>, changes: &'c Changes) -> Self {
        let (query, paths) = (candidate.query(), candidate.view.paths());
        let is_wanted = |rule: &Rule| !candidate.skips(&rule.id) && !candidate.is_excepted_from(rule);
        let mut by_code = advice::of_rules(candidate, TriedRules::On);
        by_code.retain(|advised| is_wanted(advised.rule));
        let rules = candidate.rules.about(candidate.resource.resource_type());
        let on: Vec<_> = rules.filter(|(rule, state)| state.applies(Truth::True) && is_wanted(rule)).collect();

        let mut all = HashMap::default();
        for (planned, differences) in changes {
            let values = OnceCell::new();
            let values = || values.get_or_init(|| ResourceInPlan::new(query, planned.plan, planned.instance));
            for Difference { path, .. } in differences {
                let is_about = |hit: &&AdviceHit| hit.paths.iter().any(|own| own.overlaps(path));
                let in_code =
                    |advised: &RuleAdvice<'c>| Some((advised.rule, advised.applied.iter().find(is_about)?.cure));
                let in_plan =
                    || on.iter().find_map(|(rule, _)| Some((*rule, rule.cure_by_plan(query, paths, path, values)?)));
                if let Some(cure) = by_code.iter().find_map(in_code).or_else(in_plan) {
                    all.insert((planned.root, &planned.instance.address, path), cure);
                }
            }
        }
        Self(all)
    }

    pub fn get(&self, planned: Planned, difference: &Difference) -> Option<RuleCure<'c>> {
        self.0.get(&(planned.root, &planned.instance.address, &difference.path)).copied()
    }
}

/// A resource that the plan creates has no change to explain yet, so its advice comes from the code alone.
pub fn on_creation(candidate: Candidate, has_changes: impl Fn(&Rule) -> bool) -> Vec<Proposal> {
    if !candidate.instances().iter().any(|planned| planned.instance.is_created()) {
        return Vec::new();
    }
    let all = advice::of_rules(candidate, TriedRules::On);
    all.iter().filter(|advised| !has_changes(advised.rule)).flat_map(|advised| advised.proposals(candidate)).collect()
}
