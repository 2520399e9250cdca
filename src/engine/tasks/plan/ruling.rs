//! The table in `docs/plans.md`: which planned changes are ignored, and which need a person.

use indexmap::IndexSet;

use super::advice::{Advisor, shell_word};
use crate::engine::tasks::Candidate;
use crate::engine::tasks::drift::Wish;
use crate::plan::{Difference, Instance, Origin};
use crate::rules::{Check, Hit, Level, Rule, protection};
use crate::syntax::{AttrPath, expression};
use crate::terraform::{Found, What};

/// The comment for the entry, or else what a person has to do.
pub(super) type Verdict<'r> = Result<&'r str, String>;

/// What becomes of one changed attribute.
pub(super) struct Ruling<'r> {
    pub id: &'r str,
    pub path: AttrPath,
    pub verdict: Verdict<'r>,
    pub command: Option<String>,
}

pub(super) struct PlanJudge<'j, 'a> {
    candidate: Candidate<'j, 'a>,
    advisor: Advisor<'j, 'a>,
    wishes: &'j [Wish<'j>],
    /// The paths that the configuration changes on some instance of the block.
    meant: IndexSet<&'j AttrPath>,
    /// The map keys that were added outside, and that no instance of the block declares.
    foreign_keys: IndexSet<&'j AttrPath>,
}

impl<'j, 'a> PlanJudge<'j, 'a> {
    /// `differences` are those of all the block's `instances`.
    pub fn new(
        advisor: Advisor<'j, 'a>,
        wishes: &'j [Wish<'j>],
        instances: &[&Instance],
        differences: impl Iterator<Item = &'j Difference> + Clone,
    ) -> Self {
        let Advisor { candidate, plan } = advisor;
        let meant = differences.clone().filter(|each| each.origin != Origin::Outside).map(|each| &each.path).collect();
        let mut foreign_keys: IndexSet<_> =
            differences.filter(|each| each.is_foreign_key).map(|each| &each.path).collect();
        foreign_keys.retain(|path| {
            let written = candidate.module.lookup(candidate.resource, path);
            written.iter().all(|found| matches!(found.what, What::Opaque))
                && !instances.iter().any(|instance| plan.will_have(instance, path))
        });
        Self { candidate, advisor, wishes, meant, foreign_keys }
    }

    pub fn rulings(&self, instance: &Instance, difference: &Difference) -> Vec<Ruling<'j>> {
        self.rule_on(instance, difference).map_or_else(|| self.rule_on_unknown_parts(difference), |ruling| vec![ruling])
    }

    fn covering(&self, path: &AttrPath, hits: impl Fn(&'j Wish<'j>) -> &'j [Hit]) -> Vec<(&'j Rule, &'j Hit)> {
        let wishes = self.wishes.iter().filter(|wish| !self.candidate.skips(&wish.rule.id));
        wishes.filter_map(|wish| Some((wish.rule, hits(wish).iter().find(|hit| hit.path.covers(path))?))).collect()
    }

    fn apply(&self, rule: &'j Rule, hit: &Hit) -> Ruling<'j> {
        let verdict = hit.manual.clone().map_or(Ok(rule.reason.as_str()), Err);
        Ruling {
            id: &rule.id,
            path: hit.path.clone(),
            command: verdict.is_ok().then(|| self.advisor.fix(&[])),
            verdict,
        }
    }

    /// One key that is unknown, as with `timestamp()`, can make a provider plan the whole map as unknown.
    fn rule_on_unknown_parts(&self, difference: &Difference) -> Vec<Ruling<'j>> {
        let hits = self.wishes.iter().flat_map(|wish| wish.applied.iter().map(|hit| (wish.rule, hit)));
        let Candidate { module, resource, .. } = self.candidate;
        let is_computed = |found: &Found| module.value(found).is_some_and(|value| expression::scalar(&value).is_none());
        let is_cause = |hit: &Hit| {
            difference.is_unknown
                && difference.path.covers(&hit.path)
                && module.lookup(resource, &hit.path).iter().any(is_computed)
        };
        hits.filter(|(_, hit)| is_cause(hit)).map(|(rule, hit)| self.apply(rule, hit)).collect()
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
            return Some(self.apply(rule, hit));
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
