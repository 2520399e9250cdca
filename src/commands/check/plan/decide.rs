//! The table in `docs/plan-reference.md`: which planned changes are ignored, and which need a person.

use std::sync::Arc;

use super::commands::accept_path;
use super::judge::PlanJudge;
use super::origin::follows_another_change;
use crate::config::schema::Refusal;
use crate::config::terraform::{Evidence, Lookup, PathMatch, Repair};
use crate::engine::{Advice, Candidate, Planned, RuleOrCheck, SuggestedCommand};
use crate::language::edit::Comment;
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::AttrPath;
use crate::plan::{ChangeOrigin, Difference};
use crate::rules::{Check, Decision, Harm, Hit, Level, Rule};

/// Why an entry is written.
pub enum Reason {
    Rule(Arc<Rule>),
    /// A key that the code does not set, in a map that this rule knows.
    AddedOutside(Arc<Rule>),
    ChangedOutside,
    Lasting,
    Imported,
    Conflict,
}

impl Reason {
    /// `given` is the user's own reason for what they have accepted.
    pub fn comment(&self, candidate: Candidate, given: Option<&str>) -> Option<Comment> {
        let (text, check) = match self {
            Self::Rule(rule) => return candidate.comment(rule.comment()),
            Self::AddedOutside(rule) => {
                return candidate.comment(Comment::new("Added outside Terraform.", Some(&rule.id)));
            }
            Self::ChangedOutside => ("Changed outside Terraform.", Check::OUTSIDE_CHANGE),
            Self::Lasting => ("Changes in every plan.", Check::LASTING_CHANGE),
            Self::Imported => ("The imported value stays.", Check::LASTING_CHANGE),
            Self::Conflict => ("Another resource manages this.", Check::RESOURCE_CONFLICT),
        };
        given
            .map(|given| Comment::new(given, Some(check.id)))
            .or_else(|| candidate.comment(Comment::new(text, Some(check.id))))
    }
}

/// What becomes of one changed attribute.
pub struct PlanDecision {
    pub rule_or_check: RuleOrCheck,
    pub path: AttrPath,
    /// Why the entry is written, or else what a person has to decide.
    pub verdict: Result<Reason, Advice>,
    /// What is printed beside the change.
    pub command: Option<SuggestedCommand>,
}

impl PlanJudge<'_, '_> {
    pub fn decisions(&self, planned: Planned, difference: &Difference) -> Vec<PlanDecision> {
        let decisions = match self.decide(planned, difference) {
            Some(decided) => vec![decided],
            None => self.decide_unknown_parts(difference),
        };
        let harmless = decisions.into_iter().filter_map(|decided| self.unless_harmful(planned, difference, decided));
        harmless.map(|decided| self.unless_unplanned(decided)).collect()
    }

    /// Takes the entry, and the command that would write it, out of a decision if it is not the cure.
    fn unless_harmful(&self, planned: Planned, difference: &Difference, decided: PlanDecision) -> Option<PlanDecision> {
        let Some(harm) = self.harms.get(planned, difference) else { return Some(decided) };
        let is_asked_for = self.named_path(planned, difference).is_some();
        let stands = match (&decided.verdict, &harm) {
            (Err(Advice { decision: Decision::FollowsAnother, .. }), _) => false,
            (Err(Advice { command: None, .. }), _) => true,
            _ if harm.holds_rules_back() => false,
            (Ok(Reason::Rule(_)), _) => true,
            (_, Harm::NewToken { .. }) => false,
            (_, Harm::SideEffect) if !is_asked_for => return None,
            // An entry would hide every later change to the policy, so its finding has no command that writes one.
            (
                Err(Advice { decision: why @ (Decision::Protected(_) | Decision::ProtectedAndLasting(_)), .. }),
                Harm::WholeDocument { .. },
            ) if !is_asked_for => return Some(PlanDecision { verdict: Err(why.clone().into()), ..decided }),
            (
                Err(Advice {
                    decision: Decision::Protected(_) | Decision::ProtectedAndLasting(_) | Decision::SelectRule,
                    ..
                }),
                _,
            ) => true,
            _ => is_asked_for,
        };
        if stands {
            return Some(decided);
        }
        Some(PlanDecision { verdict: Err(Decision::NoEntry(harm.into()).into()), command: None, ..decided })
    }

    /// Holds back what only the plans call for, if its entry would reach a root without one.
    fn unless_unplanned(&self, decided: PlanDecision) -> PlanDecision {
        let Some(unplanned) = self.unplanned.clone() else { return decided };
        let rests_on_plans = match &decided.verdict {
            // The code proves a rule for every use of the module. But only a plan tells which calls lead there.
            Ok(Reason::Rule(rule)) => rule.names_a_module_call(),
            Ok(_) | Err(Advice { decision: Decision::NotAccepted { .. } | Decision::Lasting, .. }) => true,
            Err(_) => false,
        };
        if !rests_on_plans {
            return decided;
        }
        let command = self.command_for_all_roots(&decided.path);
        let verdict = Err(Advice::with(Decision::ForAllRoots(unplanned), command.clone()));
        PlanDecision { verdict, command: Some(command), ..decided }
    }

    fn apply(rule: &Arc<Rule>, hit: &Hit) -> PlanDecision {
        let (verdict, command) = match &hit.decision {
            Some(decision) => (Err(decision.clone().into()), None),
            None => (Ok(Reason::Rule(Arc::clone(rule))), Some(SuggestedCommand::Fix)),
        };
        PlanDecision { rule_or_check: RuleOrCheck::Rule(Arc::clone(rule)), path: hit.path.clone(), verdict, command }
    }

    /// One key that is unknown, as with `timestamp()`, can make a provider plan the whole map as unknown.
    fn decide_unknown_parts(&self, difference: &Difference) -> Vec<PlanDecision> {
        if !difference.is_unknown {
            return Vec::new();
        }
        let hits = self.rule_matches.iter().flat_map(|matched| matched.applied.iter().map(|hit| (matched.rule, hit)));
        let Candidate { module, resource, .. } = self.candidate;
        let is_computed = |found: &PathMatch| module.values.value(found).whole().is_err();
        let is_cause =
            |hit: &Hit| difference.path.covers(&hit.path) && module.lookup(resource, &hit.path).iter().any(is_computed);
        hits.filter(|(_, hit)| is_cause(hit)).map(|(rule, hit)| Self::apply(rule, hit)).collect()
    }

    /// `None` for a change that the configuration may ask for, that is ignored by now, or whose parts have rules.
    fn decide(&self, planned: Planned, difference: &Difference) -> Option<PlanDecision> {
        let path = &difference.path;
        if self.candidate.ignores(path) {
            return None;
        }
        let mut on = self.covering(path, |matched| &matched.applied);
        // The plan can name the resources that are in conflict, and a rule cannot.
        on.retain(|(_, hit)| hit.decision.is_none() || difference.origin != ChangeOrigin::Conflict);
        if let Some((rule, hit)) =
            on.into_iter().min_by_key(|(_, hit)| (hit.decision.is_some(), hit.path.steps().len()))
        {
            return Some(Self::apply(rule, hit));
        }
        if let Some((rule, cure)) = self.advised.get(planned, difference)
            && difference.origin != ChangeOrigin::Conflict
        {
            let (rule_or_check, verdict) =
                (RuleOrCheck::Rule(Arc::clone(rule)), Err(Decision::Cure(cure.to_owned()).into()));
            return Some(PlanDecision { rule_or_check, path: path.clone(), verdict, command: None });
        }
        let named = self.named_path(planned, difference);
        match difference.origin {
            _ if named.is_some() => Some(self.decide_unwanted(planned, difference, named)),
            ChangeOrigin::State if !self.decide_unknown_parts(difference).is_empty() => None,
            ChangeOrigin::Configuration if difference.forces_replacement => self.decide_replacement(path),
            ChangeOrigin::Configuration => None,
            _ => Some(self.decide_unwanted(planned, difference, None)),
        }
    }

    fn decide_replacement(&self, path: &AttrPath) -> Option<PlanDecision> {
        let (rule, hit) =
            self.covering(path, |matched| &matched.withheld).into_iter().min_by_key(|(rule, _)| rule.level)?;
        let mut decided = Self::apply(rule, hit);
        if decided.verdict.is_ok() {
            let command = SuggestedCommand::Select(rule.id.clone());
            (decided.verdict, decided.command) =
                (Err(Advice::with(Decision::SelectRule, command.clone())), Some(command));
        }
        Some(decided)
    }

    /// For a change that nobody asked for, or that `--accept` names with the path `named`.
    fn decide_unwanted(&self, planned: Planned, difference: &Difference, named: Option<&AttrPath>) -> PlanDecision {
        let (candidate, path) = (self.candidate, named.unwrap_or(&difference.path));
        let (check, reason) = match difference.origin {
            ChangeOrigin::Outside | ChangeOrigin::Both => (Check::OUTSIDE_CHANGE, Reason::ChangedOutside),
            ChangeOrigin::State | ChangeOrigin::Configuration if planned.instance.is_imported => {
                (Check::LASTING_CHANGE, Reason::Imported)
            }
            ChangeOrigin::State | ChangeOrigin::Configuration => (Check::LASTING_CHANGE, Reason::Lasting),
            ChangeOrigin::Conflict => (Check::RESOURCE_CONFLICT, Reason::Conflict),
        };
        let decided = |check, verdict, command| PlanDecision {
            rule_or_check: RuleOrCheck::Check(check),
            path: path.clone(),
            verdict,
            command,
        };
        let protected = self.candidate.protection(path, Some(difference));
        if difference.origin == ChangeOrigin::Conflict && (named.is_none() || protected.is_some()) {
            return decided(check, Err(Decision::ChooseOneForm.into()), None);
        }
        if let Some(protected) = protected {
            let command = SuggestedCommand::Add(candidate.suggested_edit(Lifecycle::ignoring(vec![path.clone()])));
            let why = if difference.ends_with_an_apply() {
                Decision::Protected(protected)
            } else {
                Decision::ProtectedAndLasting(protected)
            };
            return decided(Check::PROTECTED_CHANGE, Err(Advice::with(why, command)), None);
        }
        if let Some(decision) = self.objection(path, difference) {
            return decided(check, Err(decision.into()), None);
        }
        if let Some(why) = self.open_question(planned, difference, named) {
            if matches!(why, Decision::FollowsAnother) {
                return decided(check, Err(why.into()), None);
            }
            let command = accept_path(planned, path);
            let is_advisable = matches!(why, Decision::PartialPlan | Decision::NeedsSchema);
            return decided(check, Err(Advice::with(why, command.clone())), is_advisable.then_some(command));
        }
        let has_own_reason = self.choices.reason.is_some() && self.choices.accepts(planned, &difference.path);
        if named.is_none()
            && !has_own_reason
            && difference.is_foreign_key
            && self.foreign_keys.contains(path)
            && let Some((rule, _)) =
                self.covering(path, |matched| &matched.withheld).iter().find(|(rule, _)| rule.level == Level::OptIn)
        {
            let (rule_or_check, verdict) =
                (RuleOrCheck::Rule(Arc::clone(rule)), Ok(Reason::AddedOutside(Arc::clone(rule))));
            return PlanDecision { rule_or_check, path: path.clone(), verdict, command: Some(SuggestedCommand::Fix) };
        }
        if self.choices.accepts(planned, &difference.path) {
            let others = self.shared.as_ref().map(|shared| shared.roots_not_named(self.choices, planned, path));
            if let Some(others) = others.filter(|others| !others.is_empty()) {
                let command = accept_path(planned, path);
                return decided(
                    check,
                    Err(Advice::with(Decision::AlsoInRoots(others), command.clone())),
                    Some(command),
                );
            }
            return decided(check, Ok(reason), Some(SuggestedCommand::Fix));
        }
        let (why, command) = match difference.origin {
            ChangeOrigin::State => (Decision::Lasting, accept_path(planned, path)),
            _ if !difference.ends_with_an_apply() => {
                (Decision::Respelled, SuggestedCommand::Accept(planned.in_root(&planned.instance.address)))
            }
            _ => (
                Decision::NotAccepted { apply_destroys: planned.plan.destroys_something() },
                SuggestedCommand::Accept(planned.in_root(&planned.instance.address)),
            ),
        };
        decided(check, Err(Advice::with(why, command.clone())), Some(command))
    }

    /// Why an entry for `path` would not work, or would not validate.
    pub fn objection(&self, path: &AttrPath, difference: &Difference) -> Option<Decision> {
        let Candidate { module, resource, .. } = self.candidate;
        if path.root() == "tags_all" {
            return Some(Decision::DefaultTag);
        }
        let is_planned = path.covers(&difference.path);
        match module.evidence(resource, path) {
            _ if is_planned && module.misspelling(resource, path).is_some() => {
                Some(Decision::MayBeObject(path.prefix(path.steps().len() - 1)))
            }
            Evidence::Refused(Refusal::Missing(_)) if module.provider(resource).by_configuration.len() > 1 => {
                Some(Decision::NotInEveryVersion)
            }
            // The plan proves that the path exists, whatever the index says.
            _ if is_planned => None,
            Evidence::Exists => None,
            Evidence::Refused(refusal) => Some(Decision::Repair(module.repair(resource, &refusal))),
            Evidence::MayBeObject(value) => Some(Decision::MayBeObject(value)),
            Evidence::None => Some(Decision::Repair(Repair::PassSchema)),
        }
    }

    /// Why the change may be an edit. Naming its path rules that out for the named instances, but not for others.
    fn open_question(&self, planned: Planned, difference: &Difference, named: Option<&AttrPath>) -> Option<Decision> {
        let path = named.unwrap_or(&difference.path);
        let is_edited_here = self.intended.get(&planned.root).is_some_and(|intended| intended.overlaps(path));
        if self.intended.iter().any(|(root, intended)| *root != planned.root && intended.overlaps(path)) {
            Some(Decision::EditedInOtherRoot)
        } else if named.is_some() {
            is_edited_here.then_some(Decision::EditedOnOthers(Vec::new()))
        } else if is_edited_here {
            Some(Decision::AlsoEdited { apply_destroys: planned.plan.destroys_something() })
        } else if difference.origin == ChangeOrigin::State && follows_another_change(self.candidate, difference) {
            Some(Decision::FollowsAnother)
        } else if difference.needs_schema {
            Some(Decision::NeedsSchema)
        } else {
            planned.plan.is_partial.then_some(Decision::PartialPlan)
        }
    }
}
