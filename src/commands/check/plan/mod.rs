//! `check --plan` and `fix --plan`: explains each planned change, and picks out the drift.

mod adopt;
mod advised;
mod changes;
mod choices;
mod commands;
mod decide;
mod explain;
mod explained;
mod findings;
mod flags;
mod harms;
mod imported;
mod intended;
mod judge;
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

use self::changes::{Changes, changes};
use self::explain::explain;
use self::explained::Explained;
use self::findings::BlockFindings;
use self::flags::note_flag_outcomes;
use self::judge::PlanJudge;
use self::real_values::{InstanceValues, ValueKind};
use self::relocations::Relocations;
use super::drift::rule_matches;
use crate::config::schema::OwnedShape;
use crate::engine::{
    Action, Analysis, Candidate, Cause, Fault, FaultKind, Log, NoteKind, Planned, Proposal, Proposals, Undeclared,
    each_resource,
};
use crate::language::lifecycle::Lifecycle;
use crate::plan::ChangeOrigin;
use crate::rules::{Check, Decision, Harm, TriedRules};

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
        let mut attributes = all.changes.iter().flat_map(|change| &change.attributes);
        let can_adopt = attributes.any(|each| each.adoption.is_some() && !each.is_settled);
        log.note(None, if are_imports { NoteKind::DiffersFromImport { can_adopt } } else { NoteKind::MayBeLasting });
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
    let mut rule_matches =
        rule_matches(candidate, TriedRules::OnAndOff, &proven.collect::<Vec<_>>().iter().collect(), log);
    imported::add_hits(candidate, &changes, &mut rule_matches);
    let elsewhere = changes_in_other_folders(candidate, choices.is_applied, log);
    let judge = PlanJudge::new(candidate, choices, relocations, &rule_matches, &changes, &elsewhere);
    let place = candidate.place();

    let mut findings = BlockFindings::default();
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
                decisions.into_iter().for_each(|decided| findings.add(decided, *planned, difference, &accepted));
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
    proposals.extend(advised::on_creation(candidate, |rule| findings.has(&rule.id)));
    proposals.extend(findings.into_proposals(&judge));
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
