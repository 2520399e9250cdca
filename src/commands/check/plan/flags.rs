//! How far each `--accept` and `--adopt` gets on a change, so that a note can say why one writes nothing.

use super::decide::{PlanDecision, Reason};
use super::explained::Explained;
use super::judge::PlanJudge;
use crate::engine::{Advice, FlagOutcome, Planned};
use crate::plan::Difference;
use crate::rules::Decision;

/// Returns the positions of the `--accept` flags that are about the change.
pub fn note_flag_outcomes(
    judge: &PlanJudge,
    planned: Planned,
    difference: &Difference,
    decided: Option<&PlanDecision>,
    explained: &mut Explained,
) -> Vec<usize> {
    let flag_outcome = match decided.map(|decided| &decided.verdict) {
        None if judge.candidate.ignores(&difference.path) => FlagOutcome::AlreadyIgnored,
        None if judge.candidate.protection(&difference.path, Some(difference)).is_some()
            && planned.instance.is_imported =>
        {
            FlagOutcome::Protected
        }
        None if judge.harms.get(planned, difference).is_some_and(|harm| harm.rules_out_adopting()) => {
            FlagOutcome::NotTheCure
        }
        None => FlagOutcome::FromConfiguration,
        Some(Err(Advice { decision: Decision::Protected(_) | Decision::ProtectedAndLasting(_), .. })) => {
            FlagOutcome::Protected
        }
        Some(Ok(Reason::Rule(_))) => FlagOutcome::IgnoredByRule,
        Some(_) => FlagOutcome::HasFinding,
    };
    let about = judge
        .choices
        .patterns()
        .enumerate()
        .filter(|(_, (_, each))| planned.change_is_named_by(each, &difference.path));
    let mut positions: Vec<_> = about.map(|(position, _)| position).collect();
    explained.flag_outcomes.extend(positions.iter().map(|&position| (position, flag_outcome)));
    positions.retain(|&position| position < judge.choices.accepted.len());
    // A root without the change has to be named too, so that flag has its effect here.
    if let Some(shared) = judge.shared.as_ref().filter(|_| !positions.is_empty()) {
        let accepted = judge.choices.accepted.iter().enumerate();
        positions.extend(accepted.filter(|(_, each)| shared.is_named_by(each, &difference.path)).map(|(at, _)| at));
    }
    positions
}
