//! Gathers the decisions on a block's instances into findings.

use std::collections::BTreeSet;
use std::mem::{Discriminant, discriminant};

use indexmap::IndexMap;

use super::decide::{PlanDecision, Reason};
use super::judge::PlanJudge;
use crate::engine::{Action, AddressInRoot, Advice, Cause, Grounds, Planned, Proposal, RuleOrCheck};
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::AttrPath;
use crate::plan::Difference;
use crate::rules::{Decision, Harm};

#[derive(Default)]
pub struct BlockFindings<'d>(IndexMap<GroupKey, Group<'d>>);

/// The finding's id, whether it is written, and what has to be decided.
type GroupKey = (String, bool, Option<Discriminant<Decision>>, Option<Discriminant<Harm>>);

/// The decisions on all instances that make one finding.
struct Group<'d> {
    rule_or_check: RuleOrCheck,
    verdict: Result<Reason, Advice>,
    differences: IndexMap<AttrPath, &'d Difference>,
    changed: BTreeSet<AddressInRoot>,
    accepted: BTreeSet<usize>,
}

impl<'d> BlockFindings<'d> {
    /// `accepted` are the positions of the `--accept` flags that are about the change.
    pub fn add(&mut self, decided: PlanDecision, planned: Planned, difference: &'d Difference, accepted: &[usize]) {
        let PlanDecision { rule_or_check, path, verdict, .. } = decided;
        let decision = verdict.as_ref().err().map(|advice| &advice.decision).filter(|each| !each.rules_out_writing());
        let harm = if let Some(Decision::NoEntry(harm)) = decision { Some(discriminant(&**harm)) } else { None };
        let key = (rule_or_check.id().to_owned(), verdict.is_ok(), decision.map(discriminant), harm);
        let new = || Group {
            rule_or_check,
            verdict,
            differences: IndexMap::new(),
            changed: BTreeSet::new(),
            accepted: BTreeSet::new(),
        };
        let group = self.0.entry(key).or_insert_with(new);
        group.differences.entry(path).or_insert(difference);
        group.changed.insert(planned.in_root(&planned.instance.address));
        group.accepted.extend(accepted);
    }

    pub fn has(&self, id: &str) -> bool {
        self.0.keys().any(|(own, ..)| own == id)
    }

    pub fn into_proposals(self, judge: &PlanJudge) -> Vec<Proposal> {
        self.0.into_values().map(|group| proposal(judge, group)).collect()
    }
}

fn proposal(judge: &PlanJudge, mut group: Group) -> Proposal {
    let candidate = judge.candidate;
    let (paths, differences): (Vec<_>, _) =
        group.differences.into_iter().map(|(path, difference)| (path, difference.clone())).unzip();
    if let Err(Advice { decision, command: Some(command), .. }) = &mut group.verdict {
        command.cover(&paths);
        judge.name_edited_instances(decision, command);
        *command = judge.for_reached_roots(command.clone(), &paths);
    }
    let (instances, accepted) = (candidate.instances().len(), group.accepted.into_iter().collect());
    let lifecycle = Lifecycle::ignoring(paths);
    let action = match group.verdict {
        Ok(reason) => candidate.put_in_force(&lifecycle, reason.comment(candidate, judge.choices.reason.as_deref())),
        Err(advice) => Action::Decide(advice),
    };
    // The plan proves the change, so the values that a rule has read are no evidence here.
    let grounds =
        Grounds { values: Vec::new(), ..candidate.grounds(&lifecycle.paths, judge.bases(group.rule_or_check.id())) };
    let cause = Cause::Planned { differences, changed: group.changed, instances, accepted };
    Proposal { grounds, ..candidate.propose(group.rule_or_check, lifecycle, cause, action) }
}
