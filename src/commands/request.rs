//! What an analysis is asked.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::config::schema::Schemas;
use crate::config::terraform::TagKey;
use crate::language::address::ResourcePattern;
use crate::language::lifecycle::{LifecycleFlag, LifecycleFlags};
use crate::language::syntax::AttrPath;
use crate::plan::{Accept, Plans};
use crate::project::PathScope;
use crate::project::values::Uses;
use crate::rules::Rulebook;

pub struct Question<'a> {
    pub task: &'a Task,
    /// With plans, the one directory that their roots are counted from.
    pub scope: &'a PathScope,
    pub rulebook: &'a Rulebook,
    pub uses: &'a Uses<'a>,
    pub schemas: &'a Schemas,
    pub plans: Option<&'a Plans>,
    pub accepted: &'a [Accept],
    /// The configuration has not changed since it was applied.
    pub is_applied: bool,
    pub looks_into_installed: bool,
    /// Whether to report what is wrong with module calls, as `audit` always does.
    pub lints_calls: bool,
    /// Whether another plan follows, which has to succeed.
    pub plans_again: bool,
    pub wants_signs: bool,
    /// Whether to list each resource that a rule matched without being applied. An undecided one always is.
    pub wants_offers: bool,
}

#[derive(Debug, Default)]
pub enum Task {
    /// The drift rules, or with a plan, what the plan shows.
    #[default]
    Rules,
    Add(Edit),
    Remove(Edit),
    Audit,
    /// Finds what the project's resources usually ignore.
    Init(Init),
}

#[derive(Debug)]
pub struct Init {
    /// The settings that are to be written.
    pub file: PathBuf,
    /// Those that hold there now, which the new ones have to extend.
    pub outer: Option<PathBuf>,
    /// Globs from the file's directory.
    pub excludes: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Edit {
    /// Empty if only tags are named, which are then ignored everywhere.
    pub resources: Vec<ResourcePattern>,

    pub tags: Vec<TagKey>,
    pub paths: Vec<AttrPath>,
    /// Without a value, `add` sets a flag to true, and `remove` takes out either value.
    pub set: BTreeMap<LifecycleFlag, Option<bool>>,
    pub reason: Option<String>,
    /// Whether `remove` also takes out what a remote module itself ignores.
    pub is_forced: bool,
}

impl Edit {
    /// What `add` sets.
    pub fn flags(&self) -> LifecycleFlags {
        self.set.iter().map(|(&flag, value)| (flag, value.unwrap_or(true))).collect()
    }
}
