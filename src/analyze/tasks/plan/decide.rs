//! The table in `docs/plans.md`: which planned changes are ignored, and which need a person.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::changes::Changes;
use super::intended::IntendedChanges;
use super::origin::follows_another_change;
use super::unplanned;
use crate::analyze::candidate::Candidate;
use crate::analyze::facts::{Command, Decision, Hesitation, Reach, Reason, RuleOrCheck, Unplanned};
use crate::analyze::placement::Planned;
use crate::analyze::tasks::drift::RuleMatch;
use crate::config::schema::Refusal;
use crate::config::terraform::{Evidence, Lookup, PathMatch, Repair, Truth};
use crate::language::address::without_keys;
use crate::language::syntax::AttrPath;
use crate::plan::{ChangeOrigin, Difference};
use crate::project::FolderId;
use crate::rules::{Check, Hit, Hold, Level, Protected, Rule, is_bookkeeping};

/// The command beside each change names no more module calls than this. The finding that it leads to names all.
const MOST_CALLS: usize = 8;

/// Why the entry is written, or else what a person has to decide.
pub(super) type ReasonOrDecision = Result<Reason, Decision>;

/// What becomes of one changed attribute.
pub(super) struct PlanDecision {
    pub rule_or_check: RuleOrCheck,
    pub path: AttrPath,
    pub verdict: ReasonOrDecision,
    pub command: Option<Command>,
}

pub(super) struct PlanJudge<'j, 'a> {
    pub candidate: Candidate<'j, 'a>,
    matches: &'j [RuleMatch<'j>],
    /// By root, what the configuration may change on purpose, and no `--accept` names by its path.
    intended: HashMap<FolderId, IntendedChanges<'j>>,
    /// The map keys that were added outside, and that no instance of the block declares, in any root.
    foreign_keys: HashSet<&'j AttrPath>,
    unplanned: Option<Arc<Unplanned>>,
}

impl<'j, 'a> PlanJudge<'j, 'a> {
    /// `elsewhere` are the changes to the same block in other folders.
    pub fn new(
        candidate: Candidate<'j, 'a>,
        matches: &'j [RuleMatch<'j>],
        changes: &'j Changes,
        elsewhere: &'j Changes,
    ) -> Self {
        let unplanned = unplanned::users(candidate, changes).map(Arc::new);
        let mut judge =
            Self { candidate, matches, intended: HashMap::default(), foreign_keys: HashSet::default(), unplanned };
        for (planned, differences) in changes.iter().chain(elsewhere) {
            for each in differences {
                if each.origin.may_be_meant() && judge.named_path(*planned, each).is_none() {
                    judge.intended.entry(planned.root).or_default().add(&each.path, planned.instance);
                }
            }
        }

        let differences = changes.iter().flat_map(|(_, differences)| differences);
        let removed: IndexSet<_> = differences.filter(|each| each.is_foreign_key).map(|each| &each.path).collect();
        let unwritten: Vec<_> =
            removed.into_iter().filter(|path| !candidate.module.sets(candidate.resource, path)).collect();
        judge.foreign_keys.extend(judge.set_by_no_caller(&unwritten));
        for of_one_plan in candidate.instances().chunk_by(|a, b| a.root == b.root).filter(|_| !unwritten.is_empty()) {
            let instances: Vec<_> = of_one_plan.iter().map(|planned| planned.instance).collect();
            for kept in of_one_plan[0].plan.kept_keys(&instances, &unwritten) {
                judge.foreign_keys.remove(kept);
            }
        }
        judge
    }

    pub fn decisions(&self, planned: Planned, difference: &Difference) -> Vec<PlanDecision> {
        let decisions = match self.decide(planned, difference) {
            Some(decided) => vec![decided],
            None => self.decide_unknown_parts(difference),
        };
        decisions.into_iter().map(|decided| self.minding_unplanned(decided)).collect()
    }

    pub fn reaches_unplanned(&self) -> bool {
        self.unplanned.is_some()
    }

    /// The `add` that writes the entry without a plan, for all who use the block.
    pub fn command_for_all_roots(&self, path: &AttrPath) -> (Command, Reach) {
        let candidate = self.candidate;
        // A command on the calling module's file does not see what a root has installed.
        let is_new_copy =
            candidate.view.focus.graph.copy_of(candidate.view.id).is_some_and(|copy| copy.on_disk.is_none());
        let reach = if is_new_copy { Reach::Downloaded } else { candidate.reach() };
        (Command::Add(Box::new(candidate.entries(vec![path.clone()]))), reach)
    }

    /// Holds back what only the plans call for, if its entry would reach a root without one.
    fn minding_unplanned(&self, decided: PlanDecision) -> PlanDecision {
        let Some(unplanned) = self.unplanned.clone() else { return decided };
        let rests_on_plans = match &decided.verdict {
            // The code proves a rule for every use of the module. But only a plan tells which calls lead there.
            Ok(Reason::Rule(rule)) => rule.names_a_module_call(),
            Ok(_) | Err(Decision::Open { why: Hesitation::Unasked | Hesitation::Lasting, .. }) => true,
            Err(_) => false,
        };
        if !rests_on_plans {
            return decided;
        }
        let (command, reach) = self.command_for_all_roots(&decided.path);
        let verdict = Err(Decision::ForAllRoots { unplanned, command: command.clone(), reach });
        PlanDecision { verdict, command: Some(command), ..decided }
    }

    /// A plan shows what its own root passes. For the other roots that use the module, only their code does.
    fn set_by_no_caller<'k>(&self, keys: &[&'k AttrPath]) -> Vec<&'k AttrPath> {
        if keys.is_empty() {
            return Vec::new();
        }
        let answers = keys.iter().zip(self.candidate.query().sets_in_some_use(keys));
        let is_unset = |truth| truth == Truth::False || truth == Truth::Undecided && !self.reaches_unplanned();
        answers.filter(|(_, truth)| is_unset(*truth)).map(|(key, _)| *key).collect()
    }

    /// The `--accept ADDRESS:PATH` for a change, unless that would be refused or would treat only a symptom.
    pub fn command_by_path(&self, planned: Planned, difference: &Difference) -> Option<Command> {
        let path = &difference.path;
        let is_refused = self.candidate.ignores(path)
            || self.guard(path, difference).is_some()
            || self.objection(path, difference).is_some()
            || follows_another_change(self.candidate, difference);
        if is_refused {
            return None;
        }
        let intended = self.intended.get(&planned.root).into_iter().flat_map(|intended| intended.hidden_by(path));
        let others = intended.take(MOST_CALLS).map(|(block, _)| block.to_owned());
        let blocks = others.chain([without_keys(&planned.instance.address)]).collect();
        Some(Command::AcceptPaths(blocks, vec![path.clone()]))
    }

    /// Whether an entry for `path` would hide what may be an edit of another instance in the same plan.
    pub fn hides_other_edits(&self, planned: Planned, path: &AttrPath) -> bool {
        let intended = self.intended.get(&planned.root).into_iter().flat_map(|intended| intended.hidden_by(path));
        intended.flat_map(|(_, instances)| instances).any(|address| *address != planned.instance.address)
    }

    /// Names the instances whose edits stand in the way of a finding, and has its command accept them too.
    pub fn name_edited_instances(&self, why: &mut Hesitation, command: &mut Command) {
        let (Hesitation::AlsoMeant | Hesitation::MeantOnOthers(_), Command::AcceptPaths(blocks, paths)) =
            (&why, command)
        else {
            return;
        };
        let mut edited = BTreeSet::new();
        for intended in self.intended.values() {
            for (block, instances) in paths.iter().flat_map(|path| intended.hidden_by(path)) {
                blocks.insert(block.to_owned());
                edited.extend(instances);
            }
        }
        if let Hesitation::MeantOnOthers(others) = why {
            *others = edited.into_iter().map(str::to_owned).collect();
        }
    }

    pub fn rule_that_knows(&self, path: &AttrPath) -> Option<Arc<Rule>> {
        self.covering(path, |matched| &matched.withheld)
            .into_iter()
            .map(|(rule, _)| rule)
            .min_by_key(|rule| rule.level)
            .cloned()
    }

    fn covering(
        &self,
        path: &AttrPath,
        hits: impl Fn(&'j RuleMatch<'j>) -> &'j [Hit],
    ) -> Vec<(&'j Arc<Rule>, &'j Hit)> {
        let matches = self.matches.iter().filter(|matched| !self.candidate.skips(&matched.rule.id));
        matches
            .filter_map(|matched| Some((matched.rule, hits(matched).iter().find(|hit| hit.path.covers(path))?)))
            .collect()
    }

    /// The PATH of an `--accept ADDRESS:PATH` that is about the change.
    fn named_path(&self, planned: Planned, difference: &Difference) -> Option<&'j AttrPath> {
        let mut accepted = self.candidate.question().accepted.iter();
        accepted.find_map(|accept| accept.path.as_ref().filter(|_| accept.is_about(planned.instance, &difference.path)))
    }

    fn apply(rule: &Arc<Rule>, hit: &Hit) -> PlanDecision {
        let (verdict, command) = match &hit.hold {
            Some(hold) => (Err(Decision::Held(hold.clone())), None),
            None => (Ok(Reason::Rule(Arc::clone(rule))), Some(Command::Fix)),
        };
        PlanDecision { rule_or_check: RuleOrCheck::Rule(Arc::clone(rule)), path: hit.path.clone(), verdict, command }
    }

    /// One key that is unknown, as with `timestamp()`, can make a provider plan the whole map as unknown.
    fn decide_unknown_parts(&self, difference: &Difference) -> Vec<PlanDecision> {
        if !difference.is_unknown {
            return Vec::new();
        }
        let hits = self.matches.iter().flat_map(|matched| matched.applied.iter().map(|hit| (matched.rule, hit)));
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
        on.retain(|(_, hit)| hit.hold.is_none() || difference.origin != ChangeOrigin::Conflict);
        if let Some((rule, hit)) = on.into_iter().min_by_key(|(_, hit)| (hit.hold.is_some(), hit.path.steps().len())) {
            return Some(Self::apply(rule, hit));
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
            let command = Command::Select(rule.id.clone());
            (decided.verdict, decided.command) = (Err(Decision::Select(command.clone())), Some(command));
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
        let protected = self.guard(path, difference);
        if difference.origin == ChangeOrigin::Conflict && (named.is_none() || protected.is_some()) {
            return decided(check, Err(Decision::ChooseOneForm), None);
        }
        if let Some(protected) = protected {
            let command = Command::Add(Box::new(candidate.entries(vec![path.clone()])));
            return decided(
                Check::PROTECTED_CHANGE,
                Err(Decision::Protected { protected, command, reach: candidate.reach() }),
                None,
            );
        }
        if let Some(decision) = self.objection(path, difference) {
            return decided(check, Err(decision), None);
        }
        let open = |why, command| Decision::Open { why, command, apply_destroys: !planned.plan.destroyed.is_empty() };
        if let Some(why) = self.hesitation(planned, difference, named) {
            let command = accept_path(planned, path);
            let is_advisable = matches!(why, Hesitation::PartialPlan | Hesitation::NeedsSchema);
            return decided(check, Err(open(why, command.clone())), is_advisable.then_some(command));
        }
        if named.is_none()
            && difference.is_foreign_key
            && self.foreign_keys.contains(path)
            && let Some((rule, _)) =
                self.covering(path, |matched| &matched.withheld).iter().find(|(rule, _)| rule.level == Level::OptIn)
        {
            let (rule_or_check, verdict) =
                (RuleOrCheck::Rule(Arc::clone(rule)), Ok(Reason::AddedOutside(Arc::clone(rule))));
            return PlanDecision { rule_or_check, path: path.clone(), verdict, command: Some(Command::Fix) };
        }
        if candidate.question().accepted.iter().any(|accept| accept.is_about(planned.instance, &difference.path)) {
            return decided(check, Ok(reason), Some(Command::Fix));
        }
        let (why, command) = match difference.origin {
            ChangeOrigin::State => (Hesitation::Lasting, accept_path(planned, path)),
            _ => (Hesitation::Unasked, Command::Accept(planned.instance.address.clone())),
        };
        decided(check, Err(open(why, command.clone())), Some(command))
    }

    /// What an entry for `path` would hide changes to.
    fn guard(&self, path: &AttrPath, difference: &Difference) -> Option<Protected> {
        let mut seen = [&difference.inner_names[..], &difference.setting_names].concat();
        // The whole of a block holds more than what changes in it now.
        if *path != difference.path || difference.needs_schema {
            seen.extend_from_slice(&difference.steady_names);
        }
        let protection = |path| self.candidate.query().protection(self.candidate.rules, path, &seen);
        let is_secret = difference.is_sensitive || difference.holds_a_secret && !is_bookkeeping(path);
        match protection(path).or_else(|| protection(&difference.path)) {
            None | Some(Protected::Access) if is_secret => Some(Protected::Secret),
            protected => protected,
        }
    }

    /// Why an entry for `path` would not work, or would not validate.
    fn objection(&self, path: &AttrPath, difference: &Difference) -> Option<Decision> {
        let Candidate { module, resource, .. } = self.candidate;
        if path.root() == "tags_all" {
            return Some(Decision::DefaultTag);
        }
        let is_planned = path.covers(&difference.path);
        match module.evidence(resource, path) {
            _ if is_planned && module.misspelling(resource, path).is_some() => {
                Some(Decision::Held(Hold::MayBeObject(path.prefix(path.steps().len() - 1))))
            }
            Evidence::Refused(Refusal::Missing(_)) if module.provider(resource).by_configuration.len() > 1 => {
                Some(Decision::NotInEveryVersion)
            }
            // The plan proves that the path exists, whatever the index says.
            _ if is_planned => None,
            Evidence::Exists => None,
            Evidence::Refused(refusal) => Some(Decision::Repair(module.repair(resource, &refusal))),
            Evidence::MayBeObject(value) => Some(Decision::Held(Hold::MayBeObject(value))),
            Evidence::None => Some(Decision::Repair(Repair::PassSchema)),
        }
    }

    /// Naming the path answers all of them but two, since it says nothing of the instances that are not named.
    fn hesitation(&self, planned: Planned, difference: &Difference, named: Option<&AttrPath>) -> Option<Hesitation> {
        let path = named.unwrap_or(&difference.path);
        let is_meant_here = self.intended.get(&planned.root).is_some_and(|intended| intended.overlaps(path));
        if self.intended.iter().any(|(root, intended)| *root != planned.root && intended.overlaps(path)) {
            Some(Hesitation::MeantElsewhere)
        } else if named.is_some() {
            is_meant_here.then_some(Hesitation::MeantOnOthers(Vec::new()))
        } else if is_meant_here {
            Some(Hesitation::AlsoMeant)
        } else if difference.origin == ChangeOrigin::State && follows_another_change(self.candidate, difference) {
            Some(Hesitation::FollowsAnother)
        } else if difference.needs_schema {
            Some(Hesitation::NeedsSchema)
        } else {
            planned.plan.is_partial.then_some(Hesitation::PartialPlan)
        }
    }
}

fn accept_path(planned: Planned, path: &AttrPath) -> Command {
    Command::AcceptPaths([without_keys(&planned.instance.address)].into(), vec![path.clone()])
}
