//! What decides how a project is read.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use foldhash::HashMap;
use path_clean::PathClean;

use super::exclude::Excludes;
use crate::config::terragrunt::CodeLocations;
use crate::system::disk::Disk;

#[derive(Debug, Default, Clone)]
pub struct Options {
    pub disk: Disk,
    /// The file that takes the place of every `.tfsteady.hcl`.
    pub config: Option<PathBuf>,
    pub excludes: Excludes,
    /// The values of Terragrunt's `get_env`.
    pub variables: HashMap<String, String>,
    pub code_locations: CodeLocations,
    /// `TF_DATA_DIR`.
    pub data_dir: Option<PathBuf>,
    /// `TF_WORKSPACE`.
    pub workspace: Option<String>,
    /// Whether remote calls are to be vendored, and whether a copy whose comment has changed is to be made again.
    pub vendors: bool,
    pub upgrades_copies: bool,
    /// Whether a unit's local module gets an override too.
    pub overrides_local_modules: bool,
    /// Whether the modules under `.terraform` are read, and whether they get overrides.
    pub reads_installed: bool,
    pub overrides_installed: bool,
    /// Whether the remote modules of a plain root without `.terraform` are looked for, as those of a unit are.
    pub locates_all_modules: bool,
}

impl Options {
    /// Reads the environment variables that say where code lies, and which workspace is meant. No other is ever read.
    pub fn from_environment() -> Self {
        let path = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let cache = path("XDG_CACHE_HOME").filter(|cache| cache.is_absolute()).or_else(|| path("LOCALAPPDATA"));
        let store = cache.or_else(|| Some(std::env::home_dir()?.join(".cache"))).map(|cache| cache.join("tfsteady"));
        let download_dir =
            ["TG_DOWNLOAD_DIR", "TERRAGRUNT_DOWNLOAD", "TERRAGRUNT_DOWNLOAD_DIR"].into_iter().find_map(path);
        let registry_host = std::env::var("TG_TF_DEFAULT_REGISTRY_HOST").ok().filter(|host| !host.is_empty());
        Self {
            code_locations: CodeLocations { store, download_dir, registry_host, ..CodeLocations::default() },
            data_dir: path("TF_DATA_DIR"),
            workspace: std::env::var("TF_WORKSPACE").ok().filter(|name| !name.is_empty()),
            ..Self::default()
        }
    }

    /// Where `terraform init` puts the modules of a root.
    pub fn modules_of(&self, root: &Path) -> PathBuf {
        self.data_dir_of(root).join("modules").clean()
    }

    /// What `terraform workspace select` has last chosen in a root, and when.
    pub fn selected_workspace(&self, root: &Path) -> Option<(String, SystemTime)> {
        let file = self.data_dir_of(root).join("environment");
        let name = self.disk.read(&file).ok()?.whole().trim().to_owned();
        Some((name, file.metadata().ok()?.modified().ok()?)).filter(|(name, _)| !name.is_empty())
    }

    /// The workspace in which Terraform would run now.
    pub fn current_workspace(&self, root: &Path) -> String {
        let selected = || Some(self.selected_workspace(root)?.0);
        self.workspace.clone().or_else(selected).unwrap_or_else(|| "default".to_owned())
    }

    /// A saved plan does not name its workspace. The selected one counts only if the plan was saved after that.
    pub fn workspace_of_plan(&self, root: &Path, plan: &Path) -> Option<String> {
        self.workspace.clone().or_else(|| {
            let (name, selected) = self.selected_workspace(root)?;
            (selected <= plan.metadata().ok()?.modified().ok()?).then_some(name)
        })
    }

    fn data_dir_of(&self, root: &Path) -> PathBuf {
        root.join(self.data_dir.as_deref().unwrap_or(Path::new(".terraform")))
    }
}
