//! The table in `docs/plan-reference.md`: which planned changes are ignored, and which need a person.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::advised::AdvisedChanges;
use super::changes::Changes;
use super::choices::PlanChoices;
use super::harms::Harms;
use super::intended::IntendedChanges;
use super::origin::follows_another_change;
use super::real_values::can_adopt;
use super::relocations::Relocations;
use super::shared::SharedBlock;
use super::unplanned;
use crate::commands::check::drift::RuleMatch;
use crate::config::schema::Refusal;
use crate::config::terraform::{Evidence, Lookup, PathMatch, Repair, Truth};
use crate::engine::{AddressInRoot, Advice, Candidate, Planned, Reach, RuleOrCheck, SuggestedCommand};
use crate::language::address::InstanceAddress;
use crate::language::edit::Comment;
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::{AttrPath, Step};
use crate::plan::{ChangeOrigin, ChangePattern, Difference};
use crate::project::FolderId;
use crate::rules::{Basis, Check, Decision, Harm, Hit, Level, Rule, Unplanned};

/// The command beside each change names no more module calls than this. The finding that it leads to names all.
const MOST_CALLS: usize = 8;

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

/// Decides on the changes to all instances of one block.
pub struct PlanJudge<'j, 'a> {
    pub candidate: Candidate<'j, 'a>,
    pub choices: &'j PlanChoices,
    pub advised: AdvisedChanges<'j>,
    pub harms: Harms<'j>,
    rule_matches: &'j [RuleMatch<'j>],
    /// By root, what the configuration may change on purpose, and no `--accept` names by its path.
    intended: HashMap<FolderId, IntendedChanges<'j>>,
    /// The map keys that were added outside, and that no instance of the block declares, in any root.
    foreign_keys: HashSet<&'j AttrPath>,
    unplanned: Option<Arc<Unplanned>>,
    pub shared: Option<SharedBlock<'j>>,
}

impl<'j, 'a> PlanJudge<'j, 'a> {
    /// `elsewhere` are the changes to the same block in other folders.
    pub fn new(
        candidate: Candidate<'j, 'a>,
        choices: &'j PlanChoices,
        relocations: &Relocations,
        rule_matches: &'j [RuleMatch<'j>],
        changes: &'j Changes,
        elsewhere: &'j Changes,
    ) -> Self {
        let unplanned = unplanned::users(candidate, changes).map(Arc::new);
        let mut judge = Self {
            candidate,
            choices,
            advised: AdvisedChanges::new(candidate, changes),
            harms: Harms::new(candidate, relocations, changes, elsewhere),
            rule_matches,
            intended: HashMap::default(),
            foreign_keys: HashSet::default(),
            unplanned,
            shared: SharedBlock::of(candidate),
        };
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
        // The code is about to declare a key that is adopted.
        for (planned, differences) in changes {
            for difference in differences.iter().filter(|each| each.is_foreign_key) {
                if !judge.adopted_by(*planned, difference).is_empty() {
                    judge.foreign_keys.remove(&difference.path);
                }
            }
        }
        judge
    }

    /// The positions of the `--adopt` flags that take the change. No entry is then considered for it.
    pub fn adopted_by(&self, planned: Planned, difference: &Difference) -> Vec<usize> {
        let path = &difference.path;
        let is_unwanted = match difference.origin {
            ChangeOrigin::Outside | ChangeOrigin::State => true,
            ChangeOrigin::Configuration => planned.instance.is_imported,
            ChangeOrigin::Both | ChangeOrigin::Conflict => false,
        };
        let takes = |pattern: &ChangePattern| match &pattern.path {
            Some(named) => named.covers(path),
            // A rule that is on knows that something else owns the value.
            None => {
                is_unwanted
                    && !self.harms.get(planned, difference).is_some_and(|harm| harm.rules_out_adopting())
                    && self.covering(path, |matched| &matched.applied).is_empty()
                    && self.advised.get(planned, difference).is_none()
                    && self.candidate.protection(path, Some(difference)).is_none()
            }
        };
        let named = self
            .choices
            .adopting()
            .filter(|(_, pattern)| planned.is_named_by(pattern) && can_adopt(self.candidate, path));
        named.filter(|(_, pattern)| takes(pattern)).map(|(position, _)| position).collect()
    }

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

    /// The aws provider can ignore a foreign tag on all resources at once, also in modules that are not the user's.
    pub fn tag_command(&self, planned: Planned, difference: &Difference) -> Option<SuggestedCommand> {
        let Candidate { module, resource, .. } = self.candidate;
        let [Step::Attr(map), Step::Key(key)] = difference.path.steps() else { return None };
        let is_foreign = map == "tags" && self.foreign_keys.contains(&difference.path) && !key.ends_with('*');
        (is_foreign && module.provider(resource).source.is_aws() && !self.candidate.ignores(&difference.path))
            .then(|| SuggestedCommand::AddTag(key.clone(), paths_with_providers(self.candidate, planned)))
    }

    pub fn reaches_unplanned(&self) -> bool {
        self.unplanned.is_some()
    }

    /// The `add` that writes the entry without a plan, for all who use the block.
    pub fn command_for_all_roots(&self, path: &AttrPath) -> SuggestedCommand {
        let candidate = self.candidate;
        // A command on the calling module's file does not see what a root has installed.
        let is_new_copy =
            candidate.view.analysis.graph.copy_of(candidate.view.id).is_some_and(|copy| copy.on_disk.is_none());
        let mut edit = candidate.suggested_edit(Lifecycle::ignoring(vec![path.clone()]));
        if is_new_copy {
            edit.reach = Reach::Downloaded;
        }
        SuggestedCommand::Add(edit)
    }

    /// Makes a command that accepts a change in one root name every root that the entry reaches.
    pub fn for_reached_roots(&self, command: SuggestedCommand, paths: &[AttrPath]) -> SuggestedCommand {
        let (Some(shared), SuggestedCommand::Accept(_) | SuggestedCommand::AcceptPaths(..), [first, ..]) =
            (&self.shared, &command, paths)
        else {
            return command;
        };
        let mut command = if shared.addresses.len() <= MOST_CALLS {
            SuggestedCommand::AcceptPaths(BTreeSet::clone(&shared.addresses), Vec::new())
        } else {
            self.command_for_all_roots(first)
        };
        command.cover(paths);
        command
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
    pub fn command_by_path(&self, planned: Planned, difference: &Difference) -> Option<SuggestedCommand> {
        let path = &difference.path;
        let is_refused = self.candidate.ignores(path)
            || self.candidate.protection(path, Some(difference)).is_some()
            || self.objection(path, difference).is_some()
            || self.harms.get(planned, difference).is_some()
            || follows_another_change(self.candidate, difference);
        if is_refused {
            return None;
        }
        let intended = self.intended.get(&planned.root).into_iter().flat_map(|intended| intended.hidden_by(path));
        let others = intended.take(MOST_CALLS).map(|(block, _)| planned.in_root(&block));
        let blocks = others.chain([planned.in_root(&planned.instance.address.block)]).collect();
        Some(SuggestedCommand::AcceptPaths(blocks, vec![path.clone()]))
    }

    /// Whether an entry for `path` would hide what may be an edit of another instance in the same plan.
    pub fn hides_other_edits(&self, planned: Planned, path: &AttrPath) -> bool {
        let intended = self.intended.get(&planned.root).into_iter().flat_map(|intended| intended.hidden_by(path));
        intended.flat_map(|(_, instances)| instances).any(|address| **address != planned.instance.address)
    }

    /// Names the instances whose edits stand in the way of a finding, and has its command accept them too.
    pub fn name_edited_instances(&self, why: &mut Decision, command: &mut SuggestedCommand) {
        let (Decision::AlsoEdited { .. } | Decision::EditedOnOthers(_), SuggestedCommand::AcceptPaths(blocks, paths)) =
            (&why, command)
        else {
            return;
        };
        let mut edited = BTreeSet::<&InstanceAddress>::new();
        let are_many = self.candidate.view.analysis.run.plans.is_some_and(|plans| plans.is_folder);
        for (&root, intended) in &self.intended {
            let directory = are_many.then(|| self.candidate.view.analysis.graph[root].directory.clone());
            for (block, instances) in paths.iter().flat_map(|path| intended.hidden_by(path)) {
                blocks.insert(AddressInRoot { directory: directory.clone(), address: block.to_owned() });
                edited.extend(instances);
            }
        }
        if let Decision::EditedOnOthers(others) = why {
            *others = edited.into_iter().map(ToString::to_string).collect();
        }
    }

    /// What the hits of a rule that is on rest on.
    pub fn bases(&self, id: &str) -> impl Iterator<Item = &Arc<Basis>> {
        let of_rule = self.rule_matches.iter().filter(move |matched| matched.rule.id == id);
        of_rule.flat_map(|matched| &matched.applied).map(|hit| &hit.basis)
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
        let rule_matches = self.rule_matches.iter().filter(|matched| !self.candidate.skips(&matched.rule.id));
        rule_matches
            .filter_map(|matched| Some((matched.rule, hits(matched).iter().find(|hit| hit.path.covers(path))?)))
            .collect()
    }

    /// The PATH of an `--accept ADDRESS:PATH` that is about the change.
    fn named_path(&self, planned: Planned, difference: &Difference) -> Option<&'j AttrPath> {
        let mut accepted = self.choices.accepted.iter();
        accepted
            .find_map(|accept| accept.path.as_ref().filter(|_| planned.change_is_named_by(accept, &difference.path)))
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
    fn objection(&self, path: &AttrPath, difference: &Difference) -> Option<Decision> {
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

fn accept_path(planned: Planned, path: &AttrPath) -> SuggestedCommand {
    SuggestedCommand::AcceptPaths([planned.in_root(&planned.instance.address.block)].into(), vec![path.clone()])
}

/// The root or unit, and the folders outside it that may generate its provider, as with an included `root.hcl`.
fn paths_with_providers(candidate: Candidate, planned: Planned) -> BTreeSet<PathBuf> {
    let unit = candidate.analysis().graph.unit_of(planned.root);
    let files = unit.into_iter().flat_map(|node| &node.unit.generate_block_files);
    let outside = files.filter(|file| !file.starts_with(planned.directory)).filter_map(|file| file.parent());
    let mut paths: BTreeSet<_> = outside.map(ToOwned::to_owned).collect();
    if !paths.iter().any(|path| planned.directory.starts_with(path)) {
        paths.insert(planned.directory.to_owned());
    }
    paths
}
