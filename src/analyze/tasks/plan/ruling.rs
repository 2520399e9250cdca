//! The table in `docs/plans.md`: which planned changes are ignored, and which need a person.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexSet;

use crate::address::ModulePath;
use crate::analyze::candidate::Candidate;
use crate::analyze::facts::{Command, Decision, Ground, Obstacle, Reach, Reason, Role};
use crate::analyze::tasks::drift::Wish;
use crate::plan::{Difference, Instance, Origin, Plan};
use crate::project::Site;
use crate::rules::{Check, Guarded, Hit, Hold, Level, Rule, protection};
use crate::syntax::{AttrPath, PathSet};
use crate::terraform::{Found, Lookup};

/// Why the entry is written, or else what a person has to decide.
pub(super) type Verdict = Result<Reason, Decision>;

/// What becomes of one changed attribute.
pub(super) struct Ruling {
    pub ground: Ground,
    pub path: AttrPath,
    pub verdict: Verdict,
    pub command: Option<Command>,
}

pub(super) struct PlanJudge<'j, 'a> {
    pub reach: Reach,
    candidate: Candidate<'j, 'a>,
    wishes: &'j [Wish<'j>],
    /// The paths that the configuration changes on some instance of the block.
    meant: PathSet,
    /// The map keys that were added outside, and that no instance of the block declares.
    foreign_keys: HashSet<&'j AttrPath>,
}

impl<'j, 'a> PlanJudge<'j, 'a> {
    /// `differences` are those of all the block's instances.
    pub fn new(
        candidate: Candidate<'j, 'a>,
        plan: &Plan,
        wishes: &'j [Wish<'j>],
        differences: impl Iterator<Item = &'j Difference> + Clone,
    ) -> Self {
        let Candidate { view, module, resource, .. } = candidate;
        let meant = differences.clone().filter(|each| each.origin != Origin::Outside).map(|each| &each.path).collect();
        let removed: IndexSet<_> = differences.filter(|each| each.is_foreign_key).map(|each| &each.path).collect();
        let unwritten: Vec<_> = removed.into_iter().filter(|path| !module.sets(resource, path)).collect();
        let kept = plan.kept_keys(candidate.instances(), &unwritten);
        let reach = match (&view.folder.site, &view.seat(resource.first).role) {
            (Site::Installed { .. }, _) => Reach::Installed,
            (_, Role::Locked(Obstacle::ModuleOutside { .. })) => Reach::Override,
            _ => Reach::Plain,
        };
        Self {
            reach,
            candidate,
            wishes,
            meant,
            foreign_keys: unwritten.into_iter().filter(|path| !kept.contains(path)).collect(),
        }
    }

    pub fn rulings(&self, instance: &Instance, difference: &Difference) -> Vec<Ruling> {
        self.rule_on(instance, difference).map_or_else(|| self.rule_on_unknown_parts(difference), |ruling| vec![ruling])
    }

    fn covering(&self, path: &AttrPath, hits: impl Fn(&'j Wish<'j>) -> &'j [Hit]) -> Vec<(&'j Arc<Rule>, &'j Hit)> {
        let wishes = self.wishes.iter().filter(|wish| !self.candidate.skips(&wish.rule.id));
        wishes.filter_map(|wish| Some((wish.rule, hits(wish).iter().find(|hit| hit.path.covers(path))?))).collect()
    }

    fn apply(rule: &Arc<Rule>, hit: &Hit) -> Ruling {
        let (verdict, command) = match &hit.hold {
            Some(hold) => (Err(Decision::Held(hold.clone())), None),
            None => (Ok(Reason::Rule(Arc::clone(rule))), Some(Command::Fix)),
        };
        Ruling { ground: Ground::Rule(Arc::clone(rule)), path: hit.path.clone(), verdict, command }
    }

    /// One key that is unknown, as with `timestamp()`, can make a provider plan the whole map as unknown.
    fn rule_on_unknown_parts(&self, difference: &Difference) -> Vec<Ruling> {
        if !difference.is_unknown {
            return Vec::new();
        }
        let hits = self.wishes.iter().flat_map(|wish| wish.applied.iter().map(|hit| (wish.rule, hit)));
        let Candidate { module, resource, .. } = self.candidate;
        let is_computed = |found: &Found| module.values.value(found).whole().is_err();
        let is_cause =
            |hit: &Hit| difference.path.covers(&hit.path) && module.lookup(resource, &hit.path).iter().any(is_computed);
        hits.filter(|(_, hit)| is_cause(hit)).map(|(rule, hit)| Self::apply(rule, hit)).collect()
    }

    /// `None` for a change that the configuration asks for, or that is ignored by now.
    fn rule_on(&self, instance: &Instance, difference: &Difference) -> Option<Ruling> {
        let path = &difference.path;
        if self.candidate.resource.ignores(path) {
            return None;
        }
        let on = self.covering(path, |wish| &wish.applied);
        if let Some((rule, hit)) = on.into_iter().min_by_key(|(_, hit)| (hit.hold.is_some(), hit.path.steps().len())) {
            return Some(Self::apply(rule, hit));
        }
        let off = self.covering(path, |wish| &wish.withheld);
        if difference.origin != Origin::Configuration {
            return Some(self.rule_on_outside_change(instance, difference, &off));
        }
        if !difference.forces_replacement {
            return None;
        }
        let (rule, hit) = off.into_iter().min_by_key(|(rule, _)| rule.level)?;
        let mut ruling = Self::apply(rule, hit);
        if ruling.verdict.is_ok() {
            (ruling.verdict, ruling.command) =
                (Err(Decision::Select(rule.id.clone())), Some(Command::Select(rule.id.clone())));
        }
        Some(ruling)
    }

    fn rule_on_outside_change(
        &self,
        instance: &Instance,
        difference: &Difference,
        off: &[(&Arc<Rule>, &Hit)],
    ) -> Ruling {
        let (Candidate { module, resource, .. }, path) = (self.candidate, &difference.path);
        let ruling =
            |check, verdict, command| Ruling { ground: Ground::Check(check), path: path.clone(), verdict, command };
        let is_sensitive_rule = off.iter().any(|(rule, _)| rule.level == Level::Sensitive);
        let guarded = protection(resource.resource_type(), path, &difference.inner_names)
            .or(difference.is_sensitive.then_some(Guarded::Secret))
            .or(is_sensitive_rule.then_some(Guarded::Access));
        if let Some(guarded) = guarded {
            let decision = Decision::Protected { guarded, command: self.add_command(path), reach: self.reach };
            return ruling(Check::PROTECTED_CHANGE, Err(decision), None);
        }
        if self.meant.overlaps(path) {
            return ruling(Check::OUTSIDE_CHANGE, Err(Decision::ApplyFirst), None);
        }
        if module.misspelling(resource, path).is_some() {
            let whole = path.prefix(path.steps().len() - 1);
            return ruling(Check::OUTSIDE_CHANGE, Err(Decision::Held(Hold::MayBeObject(whole))), None);
        }
        if difference.is_foreign_key
            && self.foreign_keys.contains(path)
            && let Some((rule, _)) = off.iter().find(|(rule, _)| rule.level == Level::OptIn)
        {
            let (ground, verdict) = (Ground::Rule(Arc::clone(rule)), Ok(Reason::AddedOutside(Arc::clone(rule))));
            return Ruling { ground, path: path.clone(), verdict, command: Some(Command::Fix) };
        }
        let is_accepted = self.candidate.question().accepted.iter().any(|pattern| instance.is_named_by(pattern));
        let verdict =
            if is_accepted { Ok(Reason::ChangedOutside) } else { Err(Decision::Accept(instance.address.clone())) };
        ruling(Check::OUTSIDE_CHANGE, verdict, Some(Command::Accept(instance.address.clone())))
    }

    fn add_command(&self, path: &AttrPath) -> Command {
        let (view, mut subject) = (self.candidate.view, self.candidate.subject());
        if self.reach != Reach::Installed {
            subject.address.module = ModulePath::ROOT;
        }
        let file = match view.focus.unit_reading(view.id) {
            Some(node) if self.reach == Reach::Override => node.unit.path.clone(),
            _ => subject.place.file,
        };
        Command::Add { address: subject.address, path: path.clone(), file }
    }
}
