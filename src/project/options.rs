//! What decides how a project is read.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use super::exclude::Excludes;
use crate::disk::Disk;
use crate::terragrunt::SourceMap;

#[derive(Debug, Default)]
pub struct Options {
    pub disk: Disk,
    /// The file that takes the place of every `.tfsteady.hcl`.
    pub config: Option<PathBuf>,
    pub excludes: Excludes,
    /// The values of Terragrunt's `get_env`.
    pub variables: HashMap<String, String>,
    pub source_maps: Vec<SourceMap>,
    /// With `--fetch`, how long one download may take.
    pub fetch_timeout: Option<Duration>,
    /// Whether a unit's local module gets an override too.
    pub overrides_local_modules: bool,
    /// Whether the modules under `.terraform` are read, and whether they get overrides.
    pub reads_installed: bool,
    pub overrides_installed: bool,
}
