//! `check --plan` and `fix --plan`: explains each planned change, and picks out the drift.

mod origin;
mod ruling;

use indexmap::IndexMap;

use self::ruling::{PlanJudge, Ruling, Verdict};
use super::drift::wishes;
use crate::analyze::candidate::Candidate;
use crate::analyze::facts::{
    Action, Cause, Fault, FaultKind, Ground, Observations, PlannedAttribute, PlannedChange, Proposal,
};
use crate::plan::{self, Difference, HIDDEN, Instance, Plan};
use crate::rules::{Guarded, protection};
use crate::schema::Refusal;
use crate::syntax::AttrPath;
use crate::terraform::Evidence;

/// The rulings on all instances that make one finding.
struct Group<'d> {
    ground: Ground,
    verdict: Verdict,
    differences: IndexMap<AttrPath, &'d Difference>,
}

pub(super) fn propose(candidate: Candidate, plan: &Plan, observations: &mut Observations) -> Vec<Proposal> {
    let changed = changed_instances(candidate, plan, observations);
    if changed.is_empty() {
        return Vec::new();
    }
    let wishes = wishes(candidate, observations);
    let judge = PlanJudge::new(candidate, plan, &wishes, changed.iter().flat_map(|(_, differences)| differences));
    let place = candidate.subject().place;

    let mut groups: IndexMap<(String, bool), Group> = IndexMap::new();
    for (instance, differences) in &changed {
        let mut attributes = Vec::new();
        for difference in differences {
            let rulings = judge.rulings(instance, difference);
            attributes.push(PlannedAttribute {
                difference: difference.clone(),
                data_source: origin::data_source(candidate, plan, difference),
                command: rulings
                    .first()
                    .and_then(|ruling| ruling.command.clone())
                    .map(|command| (command, judge.reach)),
                is_settled: rulings.first().is_some_and(|ruling| ruling.verdict.is_ok()),
            });
            for Ruling { ground, path, verdict, .. } in rulings {
                let key = (ground.id().to_owned(), verdict.is_ok());
                let group =
                    groups.entry(key).or_insert_with(|| Group { ground, verdict, differences: IndexMap::new() });
                group.differences.entry(path).or_insert(difference);
            }
        }
        attributes.sort_by_key(|attribute| !attribute.difference.forces_replacement);
        let (action, address, reason) = (instance.action, instance.address.clone(), instance.reason.clone());
        observations.planned.push(PlannedChange { action, address, place: place.clone(), reason, attributes });
    }

    let proposal = |group: Group| {
        let action = group.verdict.map_or_else(Action::Decide, |reason| candidate.ignore_for(reason));
        let (paths, differences) =
            group.differences.into_iter().map(|(path, difference)| (path, difference.clone())).unzip();
        candidate.propose(
            group.ground,
            paths,
            Cause::Planned { differences, instances: candidate.instances().len() },
            action,
        )
    };
    groups.into_values().map(proposal).collect()
}

fn changed_instances<'c>(
    candidate: Candidate<'c, '_>,
    plan: &Plan,
    observations: &mut Observations,
) -> Vec<(&'c Instance, Vec<Difference>)> {
    let Candidate { module, resource, .. } = candidate;
    let mut changed = Vec::new();
    for &instance in candidate.instances().iter().filter(|instance| instance.action != plan::Action::Other) {
        let is_written = |path: &AttrPath| !module.lookup(resource, path).is_empty();
        let Some(mut differences) = plan.differences(instance, module.shape(resource), is_written) else {
            let kind = FaultKind::UnreadableChange { plan: plan.path.clone(), address: instance.address.clone() };
            observations.faults.push(Fault { place: None, kind });
            continue;
        };
        for difference in &mut differences {
            // A plan does not tell an object from a map, and the block does.
            if let Some(Evidence::Refused(Refusal::Misspelt { right, .. })) =
                module.misspelling(resource, &difference.path)
            {
                difference.path = right;
            }
            // A provider does not mark every secret as sensitive.
            if protection(resource.resource_type(), &difference.path, &difference.inner_names) == Some(Guarded::Secret)
            {
                (difference.before, difference.after) = (HIDDEN.to_owned(), HIDDEN.to_owned());
            }
        }
        changed.push((instance, differences));
    }
    changed
}
