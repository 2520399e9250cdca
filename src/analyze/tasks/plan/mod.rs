//! `check --plan` and `fix --plan`: explains each planned change, and picks out the drift.

mod changes;
mod intended;
mod origin;
mod protection;
mod unplanned;

mod decide;

use std::collections::BTreeSet;
use std::mem::{Discriminant, discriminant};

use indexmap::IndexMap;

use self::changes::{Changes, changes};
use self::decide::{PlanDecision, PlanJudge, ReasonOrDecision};
use super::drift::matches;
use crate::analyze::candidate::Candidate;
use crate::analyze::facts::{
    Acceptance, Action, Cause, Command, Decision, Hesitation, Observations, PlannedAttribute, PlannedChange, Proposal,
    RuleOrCheck,
};
use crate::analyze::placement::Planned;
use crate::language::lifecycle::LifecycleFlags;
use crate::language::syntax::AttrPath;
use crate::plan::{ChangeOrigin, Difference};
use crate::rules::Check;

/// The rulings on all instances that make one finding.
struct Group<'d> {
    rule_or_check: RuleOrCheck,
    verdict: ReasonOrDecision,
    differences: IndexMap<AttrPath, &'d Difference>,
    accepted: BTreeSet<usize>,
}

/// By the finding's id, and by what has to be decided.
type Groups<'d> = IndexMap<(String, Option<Discriminant<Decision>>, Option<Discriminant<Hesitation>>), Group<'d>>;

pub(super) fn propose(candidate: Candidate, observations: &mut Observations) -> Vec<Proposal> {
    let mut proposals = Vec::from_iter(deleted(candidate));
    proposals.extend(protection::propose(candidate));
    let Some(changes) = changes(candidate, candidate.instances(), observations).filter(|all| !all.is_empty()) else {
        return proposals;
    };
    let changed_paths = changes.iter().flat_map(|(_, differences)| differences).map(|difference| &difference.path);
    let proven = changed_paths.flat_map(|path| (1..=path.steps().len()).map(|length| path.prefix(length)));
    let matches = matches(candidate, &Vec::from_iter(proven).iter().collect(), observations);
    let elsewhere = changes_in_other_folders(candidate, observations);
    let judge = PlanJudge::new(candidate, &matches, &changes, &elsewhere);
    let place = candidate.place();

    let mut groups = Groups::new();
    for (planned, differences) in &changes {
        let mut attributes = Vec::new();
        for difference in differences {
            let decisions = judge.decisions(*planned, difference);
            attributes.push(explain(&judge, *planned, difference, decisions.first()));
            let is_unjudged = decisions.is_empty() && difference.origin == ChangeOrigin::Configuration;
            observations.tally.changes_not_judged += usize::from(is_unjudged);
            let accepted = note_acceptances(candidate, *planned, difference, decisions.first(), observations);
            decisions.into_iter().for_each(|decided| add_to(&mut groups, decided, difference, &accepted));
        }
        attributes.sort_by_key(|attribute| !attribute.difference.forces_replacement);
        let Planned { instance, root, .. } = *planned;
        observations.planned.push(PlannedChange {
            action: instance.action,
            address: instance.address.clone(),
            root: candidate.view.focus.graph[root].directory.clone(),
            place: place.clone(),
            reason: instance.reason.clone(),
            is_imported: instance.is_imported,
            attributes,
        });
    }
    proposals.extend(groups.into_values().map(|group| proposal(&judge, group)));
    proposals
}

/// Once the configuration has been applied, all that a plan creates has been deleted by someone.
fn deleted(candidate: Candidate) -> Option<Proposal> {
    let instances = candidate.instances().iter().map(|planned| planned.instance);
    let gone = instances.filter(|each| each.has_vanished || each.is_created && candidate.question().is_applied);
    let addresses: BTreeSet<_> = gone.map(|instance| instance.address.clone()).collect();
    addresses.first()?;
    let (rule_or_check, cause) =
        (RuleOrCheck::Check(Check::DELETED_OUTSIDE), Cause::Deleted(Vec::from_iter(addresses)));
    Some(candidate.propose(rule_or_check, Vec::new(), cause, Action::Decide(Decision::RestoreOrForget)))
}

/// An entry in the block also reaches the units that see its module changed, and the directories that link to it.
fn changes_in_other_folders<'c>(candidate: Candidate<'c, '_>, observations: &mut Observations) -> Changes<'c> {
    let (focus, resource) = (candidate.view.focus, candidate.resource);
    let others = focus.readers_of(&resource.first.file.path).iter().filter(|&&id| id != candidate.view.id);
    let placed = others.filter_map(|&id| focus.placement.as_ref()?.in_folder(id)?.instances.get(resource.address()));
    placed.flat_map(|instances| changes(candidate, instances, observations).unwrap_or_default()).collect()
}

fn explain(
    judge: &PlanJudge,
    planned: Planned,
    difference: &Difference,
    decided: Option<&PlanDecision>,
) -> PlannedAttribute {
    let candidate = judge.candidate;
    let by_path = judge.command_by_path(planned, difference);
    let known_to = judge.rule_that_knows(&difference.path);
    // A provider cannot import a secret, so only a rule that is selected on purpose can make that plan quiet.
    let by_rule =
        known_to.as_ref().filter(|_| planned.instance.is_imported).map(|rule| Command::Select(rule.id.clone()));
    let is_settled = decided.is_some_and(|decided| decided.verdict.is_ok());
    let has_command = decided.is_none_or(|decided| decided.command.is_some());
    let is_open = by_path.is_some() && has_command && !is_settled && !candidate.needs_another_flag();
    let command = match decided.map_or(by_path.or(by_rule), |decided| decided.command.clone()) {
        Some(Command::Accept(_) | Command::AcceptPaths(..) | Command::Add(_)) if judge.reaches_unplanned() => {
            Some(judge.command_for_all_roots(&difference.path))
        }
        other => other.map(|command| (command, candidate.reach())),
    };
    PlannedAttribute {
        difference: difference.clone(),
        data_source: origin::data_source(candidate, planned.plan, difference),
        is_open: is_open && !judge.reaches_unplanned(),
        reaches_unplanned: matches!(command, Some((Command::Add(_), _))),
        command,
        is_settled,
        hides_other_edits: judge.hides_other_edits(planned, &difference.path),
        known_to,
    }
}

/// Returns the positions of the `--accept` flags that are about the change.
fn note_acceptances(
    candidate: Candidate,
    planned: Planned,
    difference: &Difference,
    decided: Option<&PlanDecision>,
    observations: &mut Observations,
) -> Vec<usize> {
    let acceptance = match decided.map(|decided| &decided.verdict) {
        None if candidate.ignores(&difference.path) => Acceptance::AlreadyIgnored,
        None => Acceptance::FromConfiguration,
        Some(Err(Decision::Protected { .. })) => Acceptance::Protected,
        Some(_) => Acceptance::Held,
    };
    let accepted = candidate.question().accepted.iter().enumerate();
    let about = accepted.filter(|(_, accept)| accept.is_about(planned.instance, &difference.path));
    let positions: Vec<_> = about.map(|(position, _)| position).collect();
    observations.acceptances.extend(positions.iter().map(|&position| (position, acceptance)));
    positions
}

fn add_to<'d>(groups: &mut Groups<'d>, decided: PlanDecision, difference: &'d Difference, accepted: &[usize]) {
    let PlanDecision { rule_or_check, path, verdict, .. } = decided;
    let hesitation = if let Err(Decision::Open { why, .. }) = &verdict { Some(discriminant(why)) } else { None };
    let key = (rule_or_check.id().to_owned(), verdict.as_ref().err().map(discriminant), hesitation);
    let new = || Group { rule_or_check, verdict, differences: IndexMap::new(), accepted: BTreeSet::new() };
    let group = groups.entry(key).or_insert_with(new);
    group.differences.entry(path).or_insert(difference);
    group.accepted.extend(accepted);
}

fn proposal(judge: &PlanJudge, mut group: Group) -> Proposal {
    let candidate = judge.candidate;
    let (paths, differences): (Vec<_>, _) =
        group.differences.into_iter().map(|(path, difference)| (path, difference.clone())).unzip();
    if let Err(
        Decision::Open { command, .. } | Decision::Protected { command, .. } | Decision::ForAllRoots { command, .. },
    ) = &mut group.verdict
    {
        Command::cover(command, &paths);
    }
    if let Err(Decision::Open { why, command, .. }) = &mut group.verdict {
        judge.name_edited_instances(why, command);
    }
    let cause = Cause::Planned {
        differences,
        instances: candidate.instances().len(),
        accepted: Vec::from_iter(group.accepted),
    };
    candidate.propose(
        group.rule_or_check,
        paths,
        cause,
        group.verdict.map_or_else(Action::Decide, |reason| {
            candidate.write(true, &LifecycleFlags::new(), candidate.comment(reason))
        }),
    )
}
