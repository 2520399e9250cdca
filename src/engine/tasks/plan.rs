//! `check --plan` and `fix --plan`: explains each planned change, and picks out the drift.

use indexmap::{IndexMap, IndexSet};
use miette::Diagnostic;
use thiserror::Error;

use super::drift::{Wish, wishes};
use super::plan_advice::{Advisor, shell_word, summary};
use super::proposal::{Action, Candidate, Proposal};
use crate::outcome::{Outcome, PlannedAttribute, PlannedChange};
use crate::plan::{self, Difference, HIDDEN, Instance, Origin, Plan};
use crate::problem::Problem;
use crate::rules::{Check, Hit, Level, Rule, protection};
use crate::syntax::AttrPath;
use crate::terraform::What;

#[derive(Debug, Error, Diagnostic)]
#[error("has a change to {0} that cannot be read")]
#[diagnostic(help("Make the file again with `terraform show -json`."))]
struct UnreadableChange(String);

/// The comment for the entry, or else what a person has to do.
type Verdict<'r> = Result<&'r str, String>;

/// What becomes of one changed attribute.
struct Ruling<'r> {
    id: &'r str,
    path: AttrPath,
    verdict: Verdict<'r>,
    command: Option<String>,
}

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
    let meant: IndexSet<_> = changed
        .iter()
        .flat_map(|(_, all)| all)
        .filter(|each| each.origin != Origin::Outside)
        .map(|each| &each.path)
        .collect();
    let mut foreign_keys: IndexSet<_> =
        changed.iter().flat_map(|(_, all)| all).filter(|each| each.is_foreign_key).map(|each| &each.path).collect();
    foreign_keys.retain(|path| {
        let is_written =
            candidate.module.lookup(candidate.resource, path).iter().any(|found| !matches!(found.what, What::Opaque));
        !is_written && !instances.iter().any(|instance| plan.will_have(instance, path))
    });
    let judge = PlanJudge { foreign_keys, candidate, advisor: Advisor { candidate, plan }, wishes: &wishes, meant };

    let mut groups: IndexMap<(&str, bool), Group> = IndexMap::new();
    for (instance, differences) in &changed {
        let mut attributes = Vec::new();
        for difference in differences {
            let ruling = judge.rule_on(instance, difference);
            let command = ruling.as_ref().and_then(|ruling| ruling.command.clone());
            attributes.push(PlannedAttribute {
                difference: difference.clone(),
                cause: judge.advisor.data_source(difference),
                command,
                is_settled: ruling.as_ref().is_some_and(|ruling| ruling.verdict.is_ok()),
            });
            if let Some(Ruling { id, path, verdict, .. }) = ruling {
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

struct PlanJudge<'j, 'a> {
    candidate: Candidate<'j, 'a>,
    advisor: Advisor<'j, 'a>,
    wishes: &'j [Wish<'j>],
    /// The paths that the configuration changes on some instance of the block.
    meant: IndexSet<&'j AttrPath>,
    /// The map keys that were added outside, and that no instance of the block declares.
    foreign_keys: IndexSet<&'j AttrPath>,
}

impl<'j> PlanJudge<'j, '_> {
    fn covering(&self, path: &AttrPath, hits: impl Fn(&'j Wish<'j>) -> &'j [Hit]) -> Vec<(&'j Rule, &'j Hit)> {
        let wishes = self.wishes.iter().filter(|wish| !self.candidate.skips(&wish.rule.id));
        wishes.filter_map(|wish| Some((wish.rule, hits(wish).iter().find(|hit| hit.path.covers(path))?))).collect()
    }

    /// `None` for a change that the configuration asks for, or that is ignored by now.
    fn rule_on(&self, instance: &Instance, difference: &Difference) -> Option<Ruling<'j>> {
        let (path, advisor) = (&difference.path, &self.advisor);
        if self.candidate.resource.ignored().covers(path) {
            return None;
        }
        if let Some((rule, hit)) = self
            .covering(path, |wish| &wish.applied)
            .into_iter()
            .min_by_key(|(_, hit)| (hit.manual.is_some(), hit.path.steps().len()))
        {
            let verdict = hit.manual.clone().map_or(Ok(rule.reason.as_str()), Err);
            return Some(Ruling {
                id: &rule.id,
                path: hit.path.clone(),
                command: verdict.is_ok().then(|| advisor.fix(&[])),
                verdict,
            });
        }
        let off = self.covering(path, |wish| &wish.withheld);
        if difference.origin != Origin::Configuration {
            return Some(self.rule_on_outside_change(instance, difference, &off));
        }
        let (rule, hit) =
            off.into_iter().min_by_key(|(rule, _)| rule.level).filter(|_| difference.forces_replacement)?;
        let command = advisor.fix(&["--select", &rule.id]);
        let help = format!("If nobody meant that, run `fix` on this plan with --select {}", rule.id);
        Some(Ruling {
            id: &rule.id,
            path: hit.path.clone(),
            verdict: Err(hit.manual.clone().unwrap_or(help)),
            command: hit.manual.is_none().then_some(command),
        })
    }

    fn rule_on_outside_change(
        &self,
        instance: &Instance,
        difference: &Difference,
        off: &[(&'j Rule, &Hit)],
    ) -> Ruling<'j> {
        let (path, advisor) = (difference.path.clone(), &self.advisor);
        let manual = |check: Check, help: String, command| Ruling {
            id: check.id,
            path: path.clone(),
            verdict: Err(help),
            command,
        };
        let is_sensitive_rule = off.iter().any(|(rule, _)| rule.level == Level::Sensitive);
        let guarded = protection(self.candidate.resource.resource_type(), &path, &difference.inner_names)
            .or(difference.is_sensitive.then_some("a secret"))
            .or(is_sensitive_rule.then_some("credentials or access"));
        if let Some(guarded) = guarded {
            let help = format!(
                "This is a change to {guarded}, which Terraform should revert. If it is meant to happen outside, run: {}",
                advisor.add(&path)
            );
            return manual(Check::PROTECTED_CHANGE, help, None);
        }
        if self.meant.iter().any(|meant| meant.overlaps(&path)) {
            let help = "The configuration changes it too, and ignoring it would hide that. Apply first, then look at the next plan.";
            return manual(Check::OUTSIDE_CHANGE, help.to_owned(), None);
        }
        if let Some((rule, _)) = off.iter().find(|(rule, _)| {
            rule.level == Level::OptIn && self.foreign_keys.contains(&path) && difference.is_foreign_key
        }) {
            return Ruling {
                id: &rule.id,
                path,
                verdict: Ok("Added outside Terraform."),
                command: Some(advisor.fix(&[])),
            };
        }
        let command = advisor.fix(&["--accept", &instance.address]);
        if self.candidate.session.request.accepted.iter().any(|pattern| instance.is_named_by(pattern)) {
            return Ruling {
                id: Check::OUTSIDE_CHANGE.id,
                path,
                verdict: Ok("Changed outside Terraform."),
                command: Some(command),
            };
        }
        manual(
            Check::OUTSIDE_CHANGE,
            format!(
                "Apply to revert it. To keep it, run `fix` on this plan with --accept {}",
                shell_word(&instance.address)
            ),
            Some(command),
        )
    }
}
