//! What a command wants done, and why.

use std::sync::Arc;

use super::advice::Advice;
use super::cause::Cause;
use super::grounds::Grounds;
use super::place::Subject;
use crate::language::lifecycle::Lifecycle;
use crate::project::FolderId;
use crate::rules::{Check, Rule};
use crate::write::{BlockNeeds, Change, Overrides};

/// What becomes one finding, once its changes have a destination.
#[derive(Debug)]
pub struct Proposal {
    pub folder: FolderId,
    pub rule_or_check: RuleOrCheck,
    pub subject: Arc<Subject>,
    /// The attributes and flags that it is about.
    pub lifecycle: Lifecycle,
    pub cause: Cause,
    pub action: Action,
    pub grounds: Grounds,
}

/// What gives a finding its id.
#[derive(Debug, Clone)]
pub enum RuleOrCheck {
    Rule(Arc<Rule>),
    Check(Check),
}

#[derive(Debug)]
pub enum Action {
    /// Either all of them are made, or none is.
    Change(Vec<Change>),
    Decide(Advice),
}

/// All that a command proposes, and what the destinations have to know beside it.
#[derive(Debug, Default)]
pub struct Proposals {
    pub all: Vec<Proposal>,
    pub needs: Vec<BlockNeeds>,
    pub overrides: Overrides,
}

impl Proposal {
    pub fn new(
        folder: FolderId,
        rule_or_check: impl Into<RuleOrCheck>,
        subject: impl Into<Arc<Subject>>,
        lifecycle: Lifecycle,
        cause: Cause,
        action: Action,
    ) -> Self {
        let (rule_or_check, subject) = (rule_or_check.into(), subject.into());
        Self { folder, rule_or_check, subject, lifecycle, cause, action, grounds: Grounds::default() }
    }

    pub fn changes(&self) -> &[Change] {
        if let Action::Change(changes) = &self.action { changes } else { &[] }
    }

    pub fn adds_something(&self) -> bool {
        self.changes().iter().any(Change::adds_something)
    }
}

impl Action {
    pub fn decide(advice: impl Into<Advice>) -> Self {
        Self::Decide(advice.into())
    }
}

impl Proposals {
    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty() && self.overrides.refreshed.is_empty()
    }
}

impl RuleOrCheck {
    pub fn id(&self) -> &str {
        match self {
            Self::Rule(rule) => &rule.id,
            Self::Check(check) => check.id,
        }
    }
}

impl From<Check> for RuleOrCheck {
    fn from(check: Check) -> Self {
        Self::Check(check)
    }
}

impl From<&Arc<Rule>> for RuleOrCheck {
    fn from(rule: &Arc<Rule>) -> Self {
        Self::Rule(Arc::clone(rule))
    }
}
