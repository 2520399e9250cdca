//! The rules that set `prevent_destroy`, on a resource that a plan destroys.

use crate::commands::check::drift::rule_matches;
use crate::engine::{Action, Advice, Candidate, Cause, Log, Proposal, SuggestedCommand};
use crate::language::lifecycle::{Lifecycle, LifecycleFlag};
use crate::language::syntax::PathSet;
use crate::rules::{Decision, TriedRules};

pub fn propose(candidate: Candidate, plans_again: bool) -> Option<Proposal> {
    let destroyed = candidate.view.placed?.destroyed.get(candidate.resource.address())?;
    // What the rules say about attributes is reported with the plan's changes.
    let rule_matches = rule_matches(candidate, TriedRules::On, &PathSet::default(), &mut Log::default());
    let mut hits = rule_matches
        .iter()
        .filter(|matched| !candidate.skips(&matched.rule.id))
        .flat_map(|matched| matched.flags.iter().map(|hit| (matched.rule, hit)));
    let (rule, hit) = hits.find(|(_, hit)| hit.flag == LifecycleFlag::PreventDestroy && hit.value)?;
    let lifecycle = Lifecycle::setting([(hit.flag, hit.value)]);
    let action = match &hit.decision {
        Some(decision) => Action::decide(decision.clone()),
        None if plans_again => {
            let command = SuggestedCommand::Add(candidate.suggested_edit(lifecycle.clone()));
            Action::decide(Advice::with(Decision::ProtectOrApply, command))
        }
        None => candidate.put_in_force(&lifecycle, candidate.comment(rule.comment())),
    };
    Some(candidate.propose(rule, lifecycle, Cause::Destroyed(destroyed.iter().copied().cloned().collect()), action))
}
