//! What an analysis is asked.

use crate::address::ResourcePattern;
use crate::plan::Plan;
use crate::project::Scope;
use crate::rules::Rulebook;
use crate::schema::Schemas;
use crate::syntax::AttrPath;
use crate::values::Uses;
use crate::wildcard::Wildcard;

pub struct Question<'a> {
    pub task: &'a Task,
    /// With a plan, the one directory that it was made in.
    pub scope: &'a Scope,
    pub rulebook: &'a Rulebook,
    pub uses: &'a Uses<'a>,
    pub schemas: &'a Schemas,
    pub plan: Option<&'a Plan>,
    /// The addresses in the plan whose outside changes are to be ignored.
    pub accepted: &'a [Wildcard],
    pub looks_into_installed: bool,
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
}

#[derive(Debug)]
pub struct Edit {
    pub resources: Vec<ResourcePattern>,
    pub paths: Vec<AttrPath>,
    pub reason: Option<String>,
}
