//! What a `lifecycle` block says, as far as tfsteady reads and writes it.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use miette::Diagnostic;
use serde::Serialize;
use thiserror::Error;

use super::syntax::AttrPath;

/// Entries and flags: those that a block has, or those that a finding or a command is about.
///
/// ```hcl
/// lifecycle {
///   prevent_destroy = true         # in `set`
///   ignore_changes  = [ami, tags]  # in `paths`
/// }
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Lifecycle {
    pub paths: Vec<AttrPath>,
    pub set: LifecycleFlags,
}

impl Lifecycle {
    pub fn ignoring(paths: Vec<AttrPath>) -> Self {
        Self { paths, set: LifecycleFlags::new() }
    }

    pub fn setting(set: impl Into<LifecycleFlags>) -> Self {
        Self { paths: Vec::new(), set: set.into() }
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.set.is_empty()
    }
}

/// An argument of `lifecycle` that is true or false.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LifecycleFlag {
    CreateBeforeDestroy,
    PreventDestroy,
}

pub type LifecycleFlags = BTreeMap<LifecycleFlag, bool>;

#[derive(Debug, Clone, PartialEq, Eq, Error, Diagnostic)]
pub enum FlagError {
    #[error("`replace_triggered_by` cannot be set, because Terraform silently drops it from an override file")]
    #[diagnostic(help("Write it by hand in the resource's own block."))]
    ReplaceTriggeredBy,
    #[error("`ignore_changes` is a list, and not true or false")]
    #[diagnostic(help("Name each attribute with --ignore, or in a rule's `ignore`."))]
    IgnoreChanges,
    #[error("`{0}` is not a lifecycle setting that tfsteady writes")]
    #[diagnostic(help("Use prevent_destroy or create_before_destroy."))]
    Unknown(String),
}

impl LifecycleFlag {
    pub const ALL: [Self; 2] = [Self::CreateBeforeDestroy, Self::PreventDestroy];

    pub fn name(self) -> &'static str {
        match self {
            Self::CreateBeforeDestroy => "create_before_destroy",
            Self::PreventDestroy => "prevent_destroy",
        }
    }
}

impl FromStr for LifecycleFlag {
    type Err = FlagError;

    fn from_str(name: &str) -> Result<Self, FlagError> {
        Self::ALL.into_iter().find(|flag| flag.name() == name).ok_or_else(|| match name {
            "replace_triggered_by" => FlagError::ReplaceTriggeredBy,
            "ignore_changes" => FlagError::IgnoreChanges,
            _ => FlagError::Unknown(name.to_owned()),
        })
    }
}

impl fmt::Display for LifecycleFlag {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

pub fn protects(flags: &LifecycleFlags) -> bool {
    flags.get(&LifecycleFlag::PreventDestroy) == Some(&true)
}

/// `create_before_destroy = true, prevent_destroy = false`.
pub fn spelled(flags: &LifecycleFlags) -> String {
    flags.iter().map(|(flag, value)| format!("{flag} = {value}")).collect::<Vec<_>>().join(", ")
}
