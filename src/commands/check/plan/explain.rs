//! What a report says about one changed attribute.

use std::sync::Arc;

use super::decide::PlanDecision;
use super::explained::PlannedAttribute;
use super::judge::PlanJudge;
use super::origin;
use crate::engine::{Advice, Planned, RuleOrCheck, SuggestedCommand};
use crate::plan::Difference;
use crate::rules::{Decision, Harm};

pub fn explain(
    judge: &PlanJudge,
    planned: Planned,
    difference: &Difference,
    decided: Option<&PlanDecision>,
) -> PlannedAttribute {
    let candidate = judge.candidate;
    let harm = judge.harms.get(planned, difference);
    let by_path = judge.command_by_path(planned, difference);
    let known_to = judge.rule_that_knows(&difference.path);
    // A provider cannot import a secret, so only a rule that is selected on purpose can make that plan quiet.
    let by_rule = known_to
        .as_ref()
        .filter(|_| planned.instance.is_imported && !harm.as_ref().is_some_and(Harm::holds_rules_back))
        .map(|rule| SuggestedCommand::Select(rule.id.clone()));
    let is_settled = decided.is_some_and(|decided| decided.verdict.is_ok());
    let has_command = decided.is_none_or(|decided| decided.command.is_some());
    let is_named_to_adopt = judge.choices.adopted.iter().any(|each| planned.change_is_named_by(each, &difference.path));
    let can_be_ignored =
        by_path.is_some() && has_command && !is_settled && !is_named_to_adopt && !candidate.needs_another_flag();
    let command = match decided.map_or(by_path.or(by_rule), |decided| decided.command.clone()) {
        Some(SuggestedCommand::Accept(_) | SuggestedCommand::AcceptPaths(..) | SuggestedCommand::Add(_))
            if judge.reaches_unplanned() =>
        {
            Some(judge.command_for_all_roots(&difference.path))
        }
        other => other.map(|command| {
            judge.for_reached_roots(command, std::slice::from_ref(decided.map_or(&difference.path, |each| &each.path)))
        }),
    };
    let is_accepting = matches!(command, Some(SuggestedCommand::AcceptPaths(..)));
    PlannedAttribute {
        difference: difference.clone(),
        tag_command: judge.tag_command(planned, difference),
        harm,
        is_harm_in_finding: decided
            .is_some_and(|decided| matches!(decided.verdict, Err(Advice { decision: Decision::NoEntry(_), .. }))),
        decided_by: decided.and_then(|decided| match &decided.rule_or_check {
            RuleOrCheck::Rule(rule) => Some(rule.clone()),
            RuleOrCheck::Check(_) => None,
        }),
        data_source: origin::data_source(candidate, planned.plan, difference),
        can_be_ignored: can_be_ignored && !judge.reaches_unplanned(),
        reaches_other_roots: matches!(command, Some(SuggestedCommand::Add(_)))
            || is_accepting && judge.shared.is_some(),
        shared_block: judge.shared.as_ref().map(|shared| Arc::clone(&shared.addresses)),
        reach: candidate.reach(),
        command,
        is_settled,
        written_at: None,
        adoption: None,
        is_adopted: false,
        is_accepted: judge.choices.accepts(planned, &difference.path),
        protected: candidate.protection(&difference.path, Some(difference)),
        hides_other_edits: judge.hides_other_edits(planned, &difference.path),
        known_to,
        advised_by: judge.advised.get(planned, difference).map(|(rule, _)| rule.clone()),
    }
}
