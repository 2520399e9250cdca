//! What a rule is made of.

use std::fmt;
use std::sync::OnceLock;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::by_type::ByType;
use super::condition::{Condition, IgnoreItem};
use super::except::Exceptions;
use crate::language::address::ResourcePattern;
use crate::language::edit::Comment;
use crate::language::lifecycle::LifecycleFlags;
use crate::language::syntax::AttrPath;
use crate::language::wildcard::Wildcard;

/// Whether a rule is on by default.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// The configuration itself shows that the drift will happen.
    Auto,
    /// Whether it drifts depends on how the organisation works.
    OptIn,
    /// The rule would hide a change to credentials or access, or make `terraform destroy` fail.
    Sensitive,
}

/// One known cause of drift: the resources that it affects, when it does, and what to write for them.
///
/// ```hcl
/// rule "autoscaled-count" {
///   resources = ["azurerm_kubernetes_cluster_node_pool"]
///   when      = auto_scaling_enabled == true
///   ignore    = [node_count]
///   reason    = "The autoscaler sets the count."
/// }
/// ```
///
/// A rule with neither `ignore` nor `set` advises: it gives its `cure`, and writes nothing.
///
/// The built-in rules in `rules/` and those in a user's settings have this one form.
#[derive(Debug)]
pub struct Rule {
    pub id: String,
    pub level: Level,
    pub is_built_in: bool,
    /// One sentence, which becomes the comment beside the entries.
    pub reason: String,
    pub cause: Option<String>,
    pub cost: Option<String>,
    pub cure: Option<String>,
    pub versions: Option<String>,
    pub sources: Vec<String>,
    pub except: Exceptions,
    pub(super) cases: Vec<Case>,
}

/// One `case` block of a rule, completed with what the rule itself says. A rule without such blocks is one case.
#[derive(Debug)]
pub(super) struct Case {
    pub resources: Vec<ResourcePattern>,
    /// An index of `resources`, which is made when it is first needed.
    pub by_type: OnceLock<ByType>,
    /// The text of the rule's `when` and of the case's. Both must hold.
    pub written_conditions: Vec<String>,
    /// Those of a built-in rule are read when they are first needed. To read all would take half of the start-up.
    pub parsed_conditions: OnceLock<Vec<Condition>>,
    pub ignore: Vec<IgnoreItem>,
    pub set: LifecycleFlags,
    /// What a person has to decide, if the entries are not to be written.
    pub manual: Option<String>,
    /// Set if the case has neither `ignore` nor `set`.
    pub advice: Option<CaseAdvice>,
}

/// What a case says that writes nothing, because the cure is another change to the code.
#[derive(Debug)]
pub(super) struct CaseAdvice {
    /// Unless the rule has an `about`, this is worked out from the conditions.
    pub about: OnceLock<Vec<AttrPath>>,
    pub cure: String,
}

impl Rule {
    /// The built-in rule whose types are those that hold data.
    pub const STATEFUL: &str = "protect-stateful";

    /// Whether the rule would write this very entry, or this key of a map, conditions aside.
    pub fn could_write(&self, resource_type: &str, path: &AttrPath) -> bool {
        let cases = self.cases.iter().filter(|case| case.patterns_for(resource_type).next().is_some());
        cases.flat_map(|case| &case.ignore).any(|target| match target {
            IgnoreItem::Path(own) | IgnoreItem::IfSet(own) => own == path,
            IgnoreItem::KeysCalling { map, .. } | IgnoreItem::CompanionKeys { map, .. } => {
                map != path && map.covers(path)
            }
            IgnoreItem::ArgumentsCalling { .. } => false,
        })
    }

    /// What is written beside its entries.
    pub fn comment(&self) -> Comment {
        Comment::new(&self.reason, Some(&self.id))
    }

    pub fn types(&self) -> impl Iterator<Item = &Wildcard> {
        self.cases.iter().flat_map(|case| &case.resources).map(|pattern| &pattern.resource_type)
    }

    pub fn resources(&self) -> Vec<String> {
        distinct(self.cases.iter().flat_map(|case| &case.resources))
    }

    /// Whether no case of it writes anything.
    pub fn only_advises(&self) -> bool {
        self.cases.iter().all(|case| case.advice.is_some())
    }

    /// The attributes that it advises on.
    pub fn about(&self) -> Vec<String> {
        distinct(self.cases.iter().flat_map(Case::about))
    }

    pub fn sets(&self) -> LifecycleFlags {
        self.cases.iter().flat_map(|case| case.set.clone()).collect()
    }

    pub fn ignores(&self) -> Vec<String> {
        distinct(self.cases.iter().flat_map(|case| &case.ignore))
    }
}

impl Case {
    /// A test reads those of every built-in rule. One that could not be read would never hold.
    pub fn conditions(&self) -> &[Condition] {
        let read = |text: &String| Condition::parse(text).unwrap_or_else(Condition::never);
        self.parsed_conditions.get_or_init(|| self.written_conditions.iter().map(read).collect())
    }

    /// The attributes that it advises on. It may name none.
    pub fn about(&self) -> &[AttrPath] {
        let tested = || {
            let paths = self.conditions().iter().flat_map(Condition::tests).filter_map(|test| match test {
                Condition::Sibling(sibling) => sibling.lacking.as_ref().map(|(own, _)| own),
                other => other.argument(),
            });
            paths.collect::<IndexSet<_>>().into_iter().cloned().collect()
        };
        self.advice.as_ref().map_or(&[], |advice| advice.about.get_or_init(tested))
    }

    pub fn patterns_for(&self, resource_type: &str) -> impl Iterator<Item = &ResourcePattern> {
        let index = || ByType::new(self.resources.iter().map(|pattern| &pattern.resource_type).enumerate());
        self.by_type.get_or_init(index).positions(resource_type).map(|position| &self.resources[position])
    }
}

fn distinct(items: impl Iterator<Item = impl ToString>) -> Vec<String> {
    items.map(|item| item.to_string()).collect::<IndexSet<_>>().into_iter().collect()
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Auto => "auto",
            Self::OptIn => "opt-in",
            Self::Sensitive => "sensitive",
        })
    }
}
