//! What a run is asked to do.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use crate::disk::Disk;
use crate::plan::Plan;
use crate::rules::{Choice, ResourcePattern};
use crate::schema::Schemas;
use crate::syntax::AttrPath;
use crate::terragrunt::SourceMap;
use crate::wildcard::Wildcard;
use crate::workspace::Excludes;

#[derive(Debug, Default)]
pub struct Request {
    pub task: Task,
    pub mode: Mode,
    pub paths: Vec<PathBuf>,
    /// What the paths in messages are relative to.
    pub working_directory: PathBuf,
    pub disk: Disk,
    /// Whether each finding carries its own fix.
    pub wants_previews: bool,
    pub config: Option<PathBuf>,
    pub choice: Choice,
    pub excludes: Excludes,
    pub schemas: Schemas,
    pub plan: Option<Plan>,
    /// The addresses in the plan whose outside changes are to be ignored.
    pub accepted: Vec<Wildcard>,
    pub looks_into_installed: bool,
    /// Whether a unit's local module gets an override too.
    pub overrides_local_modules: bool,
    pub variables: HashMap<String, String>,
    pub source_maps: Vec<SourceMap>,
    /// With `--fetch`, how long one download may take.
    pub fetch_timeout: Option<Duration>,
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

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Report,
    /// Works out the new texts, and hands them back.
    Diff,
    Write,
}
