//! The rules that set `prevent_destroy`, on a resource that a plan destroys.

use std::sync::Arc;

use super::explained::{Command, Entries};
use crate::commands::check::drift::rule_matches;
use crate::engine::candidate::Candidate;
use crate::engine::log::Observations;
use crate::engine::proposal::{Action, Cause, Decision, Proposal, Reason, RuleOrCheck};
use crate::language::lifecycle::{LifecycleFlag, LifecycleFlags};
use crate::language::syntax::PathSet;

pub fn propose(candidate: Candidate) -> Option<Proposal> {
    let destroyed = candidate.view.placed?.destroyed.get(candidate.resource.address())?;
    // What the rules say about attributes is reported with the plan's changes.
    let rule_matches = rule_matches(candidate, &PathSet::default(), &mut Observations::default());
    let mut hits = rule_matches
        .iter()
        .filter(|matched| !candidate.skips(&matched.rule.id))
        .flat_map(|matched| matched.flags.iter().map(|hit| (matched.rule, hit)));
    let (rule, hit) = hits.find(|(_, hit)| hit.flag == LifecycleFlag::PreventDestroy && hit.value)?;
    let set = LifecycleFlags::from([(hit.flag, hit.value)]);
    let action = match &hit.hold {
        Some(hold) => Action::Decide(Decision::Held(hold.clone())),
        None if candidate.question().plans_again => {
            let command = Command::Add(Box::new(Entries { set: set.clone(), ..candidate.entries(Vec::new()) }));
            Action::Decide(Decision::ProtectOrApply(command, candidate.reach()))
        }
        None => candidate.write(false, &set, candidate.comment(Reason::Rule(Arc::clone(rule)))),
    };
    let cause = Cause::Destroyed(destroyed.iter().copied().cloned().collect());
    Some(Proposal { set, ..Proposal::new(RuleOrCheck::Rule(Arc::clone(rule)), candidate.subject(), cause, action) })
}
