//! The rules of one run: for each `.tfsteady.hcl`, its own and the built-in ones, with the flags added.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::load::{built_in, read_user_rules};
use super::rule::Rule;
use super::selection::{RuleSelection, RuleSet, UnknownRule};
use crate::language::fields::{FieldResult, Fields, Mistake};
use crate::language::wildcard::Wildcard;
use crate::project::{PathScope, Settings};
use crate::system::problem::Problem;

/// The rules of one run. Each `.tfsteady.hcl` has its own set.
pub struct Rulebook {
    /// The sets, by the path of their settings. The one without a path is for the defaults.
    sets: BTreeMap<Option<PathBuf>, Result<RuleSet, Problem>>,
    /// The built-in rules, and then those of the settings that hold somewhere in the PATHs.
    pub rules: Vec<Arc<Rule>>,
}

impl Rulebook {
    /// Fails if a flag names no rule. The mistakes of the settings come with that, since a broken file
    /// may be the one that has the rule.
    pub fn new(all_settings: &[Arc<Settings>], flags: &RuleSelection, scope: &PathScope) -> Result<Self, Vec<Problem>> {
        let built_in = built_in().map_err(|problem| vec![problem])?;
        let (mut sets, mut users, mut problems) = (BTreeMap::new(), Vec::new(), Vec::new());
        for settings in all_settings {
            let Entry::Vacant(entry) = sets.entry(settings.path.clone()) else { continue };
            match entry.insert(rule_set(settings, built_in, flags)) {
                _ if !settings.may_hold_in(scope) => {}
                Ok(set) => users.extend(set.all().filter(|rule| !rule.is_built_in).cloned()),
                Err(problem) => problems.push(problem.clone()),
            }
        }
        users.sort_by(|a, b| (&a.id, &a.reason).cmp(&(&b.id, &b.reason)));
        let rules = [built_in, &users].concat();
        let mut ids = flags.select.iter().chain(&flags.disable);
        match ids.try_for_each(|id| UnknownRule::check(id, rules.iter())) {
            Ok(()) => Ok(Self { sets, rules }),
            Err(unknown) => Err([problems, vec![Problem::new(unknown)]].concat()),
        }
    }

    /// The rules of one file, without any flags.
    pub fn rules_of(settings: &Settings) -> Result<RuleSet, Problem> {
        rule_set(settings, built_in()?, &RuleSelection::default())
    }

    /// `None` for settings that the book was not made with.
    pub fn get(&self, settings: &Settings) -> Option<Result<&RuleSet, &Problem>> {
        self.sets.get(&settings.path).map(Result::as_ref)
    }
}

fn rule_set(settings: &Settings, built_in: &[Arc<Rule>], flags: &RuleSelection) -> Result<RuleSet, Problem> {
    let mut rules = built_in.to_vec();
    let mut choice = RuleSelection::default();
    settings.read(|fields, base| read(fields, base, &mut rules).map(|own| choice.amend(&own)))?;
    choice.extend(flags);
    Ok(RuleSet::new(rules, choice))
}

fn read(fields: &Fields, base: &Path, rules: &mut Vec<Arc<Rule>>) -> FieldResult<RuleSelection> {
    read_user_rules(rules, fields, base)?;
    let known = |text: &str| {
        let id = Wildcard::new(text);
        UnknownRule::check(&id, rules.iter()).map(|()| id).map_err(Mistake::from_error)
    };
    let ids = |name| fields.strings(name, "[\"azure-tags\"]", known).map(Option::unwrap_or_default);
    Ok(RuleSelection { select: ids("select")?, disable: ids("disable")? })
}
