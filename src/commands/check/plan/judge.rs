//! What the plans, the rules and the user's flags say about the changes to one block.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::advised::AdvisedChanges;
use super::changes::Changes;
use super::choices::PlanChoices;
use super::harms::Harms;
use super::intended::IntendedChanges;
use super::real_values::can_adopt;
use super::relocations::Relocations;
use super::shared::SharedBlock;
use super::unplanned;
use crate::commands::check::drift::RuleMatch;
use crate::config::terraform::Truth;
use crate::engine::{Candidate, Planned};
use crate::language::syntax::AttrPath;
use crate::plan::{ChangeOrigin, ChangePattern, Difference};
use crate::project::FolderId;
use crate::rules::{Basis, Hit, Rule, Unplanned};

/// The changes to all instances of one block, with what is known about them. `decide` and `commands` draw the conclusions.
pub struct PlanJudge<'j, 'a> {
    pub candidate: Candidate<'j, 'a>,
    pub choices: &'j PlanChoices,
    pub advised: AdvisedChanges<'j>,
    pub harms: Harms<'j>,
    pub rule_matches: &'j [RuleMatch<'j>],
    /// By root, what the configuration may change on purpose, and no `--accept` names by its path.
    pub intended: HashMap<FolderId, IntendedChanges<'j>>,
    /// The map keys that were added outside, and that no instance of the block declares, in any root.
    pub foreign_keys: HashSet<&'j AttrPath>,
    pub unplanned: Option<Arc<Unplanned>>,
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

        judge.foreign_keys = judge.find_foreign_keys(changes);
        judge
    }

    fn find_foreign_keys(&self, changes: &'j Changes) -> HashSet<&'j AttrPath> {
        let candidate = self.candidate;
        let differences = changes.iter().flat_map(|(_, differences)| differences);
        let removed: IndexSet<_> = differences.filter(|each| each.is_foreign_key).map(|each| &each.path).collect();
        let unwritten: Vec<_> =
            removed.into_iter().filter(|path| !candidate.module.sets(candidate.resource, path)).collect();
        let mut keys: HashSet<_> = self.set_by_no_caller(&unwritten).into_iter().collect();
        for of_one_plan in candidate.instances().chunk_by(|a, b| a.root == b.root).filter(|_| !unwritten.is_empty()) {
            let instances: Vec<_> = of_one_plan.iter().map(|planned| planned.instance).collect();
            for kept in of_one_plan[0].plan.kept_keys(&instances, &unwritten) {
                keys.remove(kept);
            }
        }
        // The code is about to declare a key that is adopted.
        for (planned, differences) in changes {
            for difference in differences.iter().filter(|each| each.is_foreign_key) {
                if !self.adopted_by(*planned, difference).is_empty() {
                    keys.remove(&difference.path);
                }
            }
        }
        keys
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

    pub fn reaches_unplanned(&self) -> bool {
        self.unplanned.is_some()
    }

    /// Whether an entry for `path` would hide what may be an edit of another instance in the same plan.
    pub fn hides_other_edits(&self, planned: Planned, path: &AttrPath) -> bool {
        let intended = self.intended.get(&planned.root).into_iter().flat_map(|intended| intended.hidden_by(path));
        intended.flat_map(|(_, instances)| instances).any(|address| **address != planned.instance.address)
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

    pub fn covering(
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
    pub fn named_path(&self, planned: Planned, difference: &Difference) -> Option<&'j AttrPath> {
        let mut accepted = self.choices.accepted.iter();
        accepted
            .find_map(|accept| accept.path.as_ref().filter(|_| planned.change_is_named_by(accept, &difference.path)))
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
}
