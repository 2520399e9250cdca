//! `check --plan` and `fix --plan`: explains each planned change, and picks out the drift.

mod advice;
mod ruling;

use indexmap::IndexMap;
use miette::Diagnostic;
use thiserror::Error;

use self::advice::{Advisor, summary};
use self::ruling::{PlanJudge, Ruling, Verdict};
use super::drift::wishes;
use super::proposal::{Action, Candidate, Proposal};
use crate::outcome::{Outcome, PlannedAttribute, PlannedChange};
use crate::plan::{self, Difference, HIDDEN, Instance, Plan};
use crate::problem::Problem;
use crate::rules::protection;
use crate::syntax::AttrPath;

#[derive(Debug, Error, Diagnostic)]
#[error("has a change to {0} that cannot be read")]
#[diagnostic(help("Make the file again with `terraform show -json`."))]
struct UnreadableChange(String);

/// The rulings on all instances that make one finding.
struct Group<'r> {
    verdict: Verdict<'r>,
    summaries: IndexMap<AttrPath, String>,
}

pub(super) fn propose<'a>(candidate: Candidate<'_, 'a>, plan: &Plan, outcome: &mut Outcome) -> Vec<Proposal<'a>> {
    let instances = plan.instances(&candidate.folder.calls, candidate.resource.address());
    let changed = changed_instances(candidate, plan, &instances, outcome);
    if changed.is_empty() {
        return Vec::new();
    }
    let wishes = wishes(candidate, outcome);
    let advisor = Advisor { candidate, plan };
    let judge = PlanJudge::new(advisor, &wishes, &instances, changed.iter().flat_map(|(_, differences)| differences));

    let mut groups: IndexMap<(&str, bool), Group> = IndexMap::new();
    for (instance, differences) in &changed {
        let mut attributes = Vec::new();
        for difference in differences {
            let rulings = judge.rulings(instance, difference);
            let ruling = rulings.first();
            let command = ruling.and_then(|ruling| ruling.command.clone());
            attributes.push(PlannedAttribute {
                difference: difference.clone(),
                cause: advisor.data_source(difference),
                command,
                is_settled: ruling.is_some_and(|ruling| ruling.verdict.is_ok()),
            });
            for Ruling { id, path, verdict, .. } in rulings {
                let group = groups
                    .entry((id, verdict.is_ok()))
                    .or_insert_with(|| Group { verdict, summaries: IndexMap::new() });
                group.summaries.entry(path).or_insert_with(|| summary(difference));
            }
        }
        attributes.sort_by_key(|attribute| !attribute.difference.forces_replacement);
        let (address, reason) = (instance.address.clone(), instance.reason.clone());
        outcome.planned.push(PlannedChange {
            action: instance.action,
            address,
            place: candidate.place(),
            reason,
            attributes,
        });
    }

    let reach =
        (instances.len() > 1).then(|| format!("An entry reaches all {} instances of this block.", instances.len()));
    let proposal = |((id, _), group): ((&str, bool), Group)| {
        let action = group.verdict.map_or_else(Action::Manual, |reason| candidate.ignore_for(reason, Some(id)));
        let (paths, mut sentences): (Vec<_>, Vec<_>) = group.summaries.into_iter().unzip();
        sentences.extend(reach.clone());
        Proposal::new(id, paths, sentences.join(" "), action)
    };
    groups.into_iter().map(proposal).collect()
}

fn changed_instances<'p>(
    candidate: Candidate,
    plan: &Plan,
    instances: &[&'p Instance],
    outcome: &mut Outcome,
) -> Vec<(&'p Instance, Vec<Difference>)> {
    let Candidate { module, resource, .. } = candidate;
    let mut changed = Vec::new();
    for &instance in instances.iter().filter(|instance| instance.action != plan::Action::Other) {
        let Some(mut differences) =
            plan.differences(instance, module.shape(resource), |path| !module.lookup(resource, path).is_empty())
        else {
            outcome.errors.push(Problem::in_file(&plan.path, UnreadableChange(instance.address.clone())));
            continue;
        };
        // A provider does not mark every secret as sensitive.
        for secret in differences
            .iter_mut()
            .filter(|each| protection(resource.resource_type(), &each.path, &each.inner_names) == Some("a secret"))
        {
            (secret.before, secret.after) = (HIDDEN.to_owned(), HIDDEN.to_owned());
        }
        changed.push((instance, differences));
    }
    changed
}
