//! `check --plan` and `fix --plan`: explains each planned change, and picks out the drift.

mod adopt;
mod advised;
mod changes;
mod choices;
mod decide;
mod explained;
mod harms;
mod imported;
mod intended;
mod listing;
mod losses;
mod origin;
mod protection;
mod real_values;
mod relocations;
mod shared;
mod sources;
mod unchanged_values;
mod unplanned;

pub use choices::PlanChoices;
pub use explained::{DataSource, PlannedAttribute, PlannedChange};
pub use relocations::Relocation;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use indexmap::IndexMap;

use self::changes::{Changes, changes};
use self::decide::{PlanDecision, PlanJudge, Reason};
use self::explained::Explained;
use self::real_values::{InstanceValues, ValueKind};
use self::relocations::Relocations;
use super::drift::rule_matches;
use crate::config::schema::OwnedShape;
use crate::engine::{
    Action, AddressInRoot, Advice, Analysis, Candidate, Cause, Fault, FaultKind, FlagOutcome, Grounds, Log, NoteKind,
    Planned, Proposal, Proposals, RuleOrCheck, SuggestedCommand, Undeclared, each_resource,
};
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::AttrPath;
use crate::plan::{ChangeOrigin, Difference};
use crate::rules::{Check, Decision, Harm};

/// The decisions on all instances that make one finding.
struct Group<'d> {
    rule_or_check: RuleOrCheck,
    verdict: Result<Reason, Advice>,
    differences: IndexMap<AttrPath, &'d Difference>,
    changed: BTreeSet<AddressInRoot>,
    accepted: BTreeSet<usize>,
}

/// By the finding's id, by whether it is written, and by what has to be decided.
type Groups<'d> = IndexMap<(String, bool, Option<Discriminant<Decision>>, Option<Discriminant<Harm>>), Group<'d>>;

pub fn propose(analysis: &Analysis, choices: &PlanChoices, log: &mut Log) -> (Proposals, Explained) {
    let relocations = Relocations::new(analysis);
    let (mut proposals, parts) =
        each_resource(analysis, Undeclared::ReportOrphans, log, |candidate, explained, log| {
            on_resource(candidate, choices, &relocations, explained, log)
        });
    proposals.all.extend(losses::report(analysis, log));
    let mut all = Explained::default();
    for part in parts {
        all.changes.extend(part.changes);
        all.values.extend(part.values);
        all.not_judged += part.not_judged;
        all.flag_outcomes.extend(part.flag_outcomes);
    }
    adopt::propose(analysis, choices, &mut all, &mut proposals.all, log);
    if all.not_judged > 0 {
        let are_imports = all.changes.iter().all(|change| change.is_imported);
        log.note(None, if are_imports { NoteKind::DiffersFromImport } else { NoteKind::MayBeLasting });
    }
    listing::complete(analysis, &relocations, choices.is_applied, &mut all.changes, log);
    (proposals, all)
}

fn on_resource(
    candidate: Candidate,
    choices: &PlanChoices,
    relocations: &Relocations,
    explained: &mut Explained,
    log: &mut Log,
) -> Vec<Proposal> {
    let mut proposals: Vec<_> = deleted(candidate, relocations, choices.is_applied).into_iter().collect();
    proposals.extend(protection::propose(candidate, choices.plans_again));
    let Some(changes) = changes(candidate, candidate.instances(), choices.is_applied, log) else { return proposals };
    let shape = OnceCell::new();
    let values_of = |planned| {
        let shape = shape.get_or_init(|| candidate.module.shape(candidate.resource).map(OwnedShape::new));
        InstanceValues::new(candidate, planned, shape.clone())
    };
    let mut changing = changes.iter().peekable();
    for &planned in candidate.instances() {
        let own = changing.next_if(|(each, _)| std::ptr::eq(each.instance, planned.instance));
        if !planned.instance.is_created() && choices.adopted.iter().any(|pattern| planned.is_named_by(pattern)) {
            explained.values.extend(values_of(planned).requested_beside(own.map_or(&[], |(_, all)| all), choices, log));
        }
    }
    if changes.is_empty() {
        proposals.extend(advised::on_creation(candidate, |_| false));
        return proposals;
    }
    let changed_paths = changes.iter().flat_map(|(_, differences)| differences).map(|difference| &difference.path);
    let proven = changed_paths.flat_map(|path| (1..=path.steps().len()).map(|length| path.prefix(length)));
    let mut rule_matches = rule_matches(candidate, &proven.collect::<Vec<_>>().iter().collect(), log);
    imported::add_hits(candidate, &changes, &mut rule_matches);
    let elsewhere = changes_in_other_folders(candidate, choices.is_applied, log);
    let judge = PlanJudge::new(candidate, choices, relocations, &rule_matches, &changes, &elsewhere);
    let place = candidate.place();

    let mut groups = Groups::new();
    for (planned, differences) in &changes {
        let (mut attributes, values) = (Vec::new(), values_of(*planned));
        for difference in differences {
            let path = &difference.path;
            if choices.accepts(*planned, path)
                && choices.adopted.iter().any(|each| planned.change_is_named_by(each, path))
            {
                let kind = FaultKind::NamedTwice(planned.instance.address.clone(), path.clone());
                log.faults.push(Fault { place: Some(place.clone()), kind });
                continue;
            }
            let harm = judge.harms.get(*planned, difference).filter(Harm::rules_out_adopting);
            let adopted_by = judge.adopted_by(*planned, difference);
            // Each part then has a value and a finding of its own.
            let is_in_parts = adopted_by.is_empty() && values.is_named_in_parts(path, choices);
            if is_in_parts || !adopted_by.is_empty() {
                attributes.push(PlannedAttribute { is_adopted: true, ..explain(&judge, *planned, difference, None) });
            } else {
                let decisions = judge.decisions(*planned, difference);
                attributes.push(explain(&judge, *planned, difference, decisions.first()));
                let is_unjudged =
                    decisions.is_empty() && harm.is_none() && difference.origin == ChangeOrigin::Configuration;
                explained.not_judged += usize::from(is_unjudged);
                let accepted = note_flag_outcomes(&judge, *planned, difference, decisions.first(), explained);
                decisions.into_iter().for_each(|decided| add_to(&mut groups, decided, *planned, difference, &accepted));
            }
            if !is_in_parts {
                let mut value = values.of(difference.clone(), ValueKind::Changed, adopted_by);
                value.is_offered &= judge.advised.get(*planned, difference).is_none() && harm.is_none();
                if let Some(harm) = harm.filter(Harm::holds_rules_back) {
                    value.objection.get_or_insert(Decision::NoEntry(harm.into()));
                }
                explained.values.push(value);
            }
        }
        attributes.sort_by_key(|attribute| !attribute.difference.forces_replacement);
        explained.changes.push(PlannedChange {
            block_instances: candidate.instances().len(),
            attributes,
            ..PlannedChange::new(planned.instance, planned.directory, Some(candidate.place_of(*planned)))
        });
    }
    proposals.extend(advised::on_creation(candidate, |rule| groups.keys().any(|(id, ..)| *id == rule.id)));
    proposals.extend(groups.into_values().map(|group| proposal(&judge, group)));
    proposals
}

/// Once the configuration has been applied, all that a plan creates has been deleted by someone.
fn deleted(candidate: Candidate, relocations: &Relocations, is_applied: bool) -> Option<Proposal> {
    let is_gone = |Planned { instance, directory, .. }: &&Planned| {
        instance.has_vanished
            || instance.is_created() && is_applied && relocations.get(directory, &instance.address).is_none()
    };
    let gone = candidate.instances().iter().filter(is_gone);
    let addresses: BTreeSet<_> = gone.map(|planned| planned.in_root(&planned.instance.address)).collect();
    addresses.first()?;
    let cause = Cause::Deleted(addresses);
    Some(candidate.propose(
        Check::DELETED_OUTSIDE,
        Lifecycle::default(),
        cause,
        Action::decide(Decision::RestoreOrForget),
    ))
}

/// An entry in the block also reaches the units that see its module changed, and the directories that link to it.
fn changes_in_other_folders<'c>(candidate: Candidate<'c, '_>, is_applied: bool, log: &mut Log) -> Changes<'c> {
    let (analysis, resource) = (candidate.view.analysis, candidate.resource);
    let others = analysis.focus.readers_of(&resource.first.file.path).iter().filter(|&&id| id != candidate.view.id);
    let placed = others.filter_map(|&id| analysis.placement.as_ref()?.in_folder(id)?.instances.get(resource.address()));
    placed.flat_map(|instances| changes(candidate, instances, is_applied, log).unwrap_or_default()).collect()
}

fn explain(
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

/// Returns the positions of the `--accept` flags that are about the change.
fn note_flag_outcomes(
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

fn add_to<'d>(
    groups: &mut Groups<'d>,
    decided: PlanDecision,
    planned: Planned,
    difference: &'d Difference,
    accepted: &[usize],
) {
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
    let group = groups.entry(key).or_insert_with(new);
    group.differences.entry(path).or_insert(difference);
    group.changed.insert(planned.in_root(&planned.instance.address));
    group.accepted.extend(accepted);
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
