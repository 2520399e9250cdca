//! Which rules are on.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use miette::Diagnostic;
use thiserror::Error;

use super::by_type::ByType;
use super::checks::Check;
use super::rule::{Level, Rule};
use crate::config::terraform::Truth;
use crate::language::wildcard::Wildcard;
use crate::system::memo::Memo;
use crate::system::problem::suggest;

/// Ids and globs, from the configuration and the command line.
#[derive(Debug, Clone, Default)]
pub struct RuleSelection {
    pub select: Vec<Wildcard>,
    pub disable: Vec<Wildcard>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RuleState {
    /// Neither applied nor mentioned.
    Disabled,
    /// Not applied, but named in the summary where it matches.
    Off,
    On,
    /// Selected by its id, so applied also where its condition is undecided.
    Named,
}

/// Which rules a run tries. Most are off, and they take most of the time, so a caller asks for those only to show them.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum TriedRules {
    #[default]
    On,
    OnAndOff,
}

impl RuleState {
    pub fn is_among(self, tried: TriedRules) -> bool {
        match self {
            Self::Disabled => false,
            Self::Off => tried == TriedRules::OnAndOff,
            Self::On | Self::Named => true,
        }
    }

    pub fn applies(self, truth: Truth) -> bool {
        self == Self::Named || self == Self::On && truth == Truth::True
    }
}

#[derive(Debug, Error, Diagnostic)]
#[error("no rule has the id `{id}`")]
pub struct UnknownRule {
    id: String,
    #[help]
    help: String,
}

impl UnknownRule {
    pub fn check<'a>(wanted: &Wildcard, rules: impl Iterator<Item = &'a Arc<Rule>> + Clone) -> Result<(), Self> {
        let ids = rules.map(|rule| rule.id.as_str()).chain(Check::ALL.iter().map(|check| check.id));
        if ids.clone().any(|id| wanted.matches(id)) {
            return Ok(());
        }
        Err(Self {
            id: wanted.as_str().to_owned(),
            help: suggest(wanted.as_str(), ids, "`tfsteady rules` lists them."),
        })
    }
}

impl RuleSelection {
    pub fn extend(&mut self, other: &Self) {
        self.select.extend_from_slice(&other.select);
        self.disable.extend_from_slice(&other.disable);
    }

    /// Adds the selection of a file that extends this one. What that selects is no longer disabled.
    pub(super) fn amend(&mut self, later: &Self) {
        self.disable.retain(|id| !later.select.contains(id));
        self.extend(later);
    }

    /// An id outranks a glob, and between equals `disable` wins.
    fn state(&self, id: &str, level: Level) -> RuleState {
        let strongest = |list: &[Wildcard]| list.iter().filter(|each| each.matches(id)).map(Wildcard::is_exact).max();
        match (strongest(&self.select), strongest(&self.disable), level) {
            (selected, disabled @ Some(_), _) if disabled >= selected => RuleState::Disabled,
            (Some(true), ..) => RuleState::Named,
            (_, _, Level::Auto) | (Some(_), _, Level::OptIn) => RuleState::On,
            _ => RuleState::Off,
        }
    }
}

/// The rules that one `.tfsteady.hcl` knows, each with whether it is on.
#[derive(Debug)]
pub struct RuleSet {
    rules: Vec<(Arc<Rule>, RuleState)>,
    choice: RuleSelection,
    by_type: OnceLock<ByType>,
    /// For each resource type met so far, the positions of the rules that name it.
    met: Memo<String, Arc<[usize]>>,
}

impl RuleSet {
    pub fn new(rules: Vec<Arc<Rule>>, choice: RuleSelection) -> Self {
        let with_state = |rule: Arc<Rule>| {
            let state = choice.state(&rule.id, rule.level);
            (rule, state)
        };
        Self {
            rules: rules.into_iter().map(with_state).collect(),
            choice,
            by_type: OnceLock::new(),
            met: Memo::default(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Rule>> + Clone {
        self.rules.iter().map(|(rule, _)| rule)
    }

    /// The rules that may match a resource of this type.
    pub fn about(&self, resource_type: &str) -> impl Iterator<Item = (&Arc<Rule>, RuleState)> {
        let find = || self.met.get(resource_type.to_owned(), || self.positions(resource_type));
        let positions = self.met.known(resource_type).unwrap_or_else(find);
        (0..positions.len()).map(move |index| &self.rules[positions[index]]).map(|(rule, state)| (rule, *state))
    }

    fn positions(&self, resource_type: &str) -> Arc<[usize]> {
        let types =
            self.all().enumerate().flat_map(|(position, rule)| rule.types().map(move |pattern| (position, pattern)));
        let found = self.by_type.get_or_init(|| ByType::new(types)).positions(resource_type);
        found.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Whether a check is disabled. That takes its id: `--disable '*'` is about drift rules, and must not silence a
    /// stale override.
    pub fn disables(&self, check: Check) -> bool {
        self.choice.disable.iter().any(|each| each.as_str() == check.id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_outrank_globs_and_disable_wins_a_tie() {
        let state = |select: &[&str], disable: &[&str], level| {
            let list = |texts: &[&str]| texts.iter().map(|text| Wildcard::new(text)).collect();
            RuleSelection { select: list(select), disable: list(disable) }.state("a-b", level)
        };
        assert_eq!(state(&[], &[], Level::Auto), RuleState::On);
        assert_eq!(state(&[], &[], Level::OptIn), RuleState::Off);
        assert_eq!(state(&["a-*"], &[], Level::OptIn), RuleState::On);
        assert_eq!(state(&["a-*"], &[], Level::Sensitive), RuleState::Off);
        assert_eq!(state(&["a-b"], &["*"], Level::Sensitive), RuleState::Named);
        assert_eq!(state(&["a-*"], &["a-b"], Level::OptIn), RuleState::Disabled);
        assert_eq!(state(&["a-b"], &["a-b"], Level::Auto), RuleState::Disabled);
    }
}
