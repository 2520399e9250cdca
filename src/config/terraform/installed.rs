//! `.terraform/modules/modules.json`: where `terraform init` put each module that a root calls.

use std::path::{Path, PathBuf};

use miette::Diagnostic;
use path_clean::PathClean;
use serde::Deserialize;
use thiserror::Error;

use crate::config::version::{Version, VersionRange};
use crate::language::address::ModulePath;
use crate::system::disk::Disk;
use crate::system::problem::Problem;

#[derive(Debug, Error, Diagnostic)]
#[error("is not a list of installed modules: {0}")]
#[diagnostic(help("Run `terraform init` to write it again."))]
struct InvalidManifest(serde_json::Error);

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Manifest {
    pub modules: Vec<InstalledModule>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct InstalledModule {
    /// The names of the calls that lead to it, with dots between them.
    key: String,
    pub source: String,
    pub dir: PathBuf,
    /// Only for a module from a registry.
    #[serde(default)]
    pub version: String,
}

impl Manifest {
    /// `None` if nothing is installed in `root`. Directories are made absolute.
    pub fn load(disk: &Disk, root: &Path, downloads: &Path) -> Result<Option<Self>, Problem> {
        let path = downloads.join("modules.json");
        if !path.is_file() {
            return Ok(None);
        }
        let text = disk.read(&path)?;
        let mut manifest: Self =
            serde_json::from_slice(&text).map_err(|error| Problem::in_file(&path, InvalidManifest(error)))?;
        manifest.modules.iter_mut().for_each(|module| module.dir = root.join(&module.dir).clean());
        Ok(Some(manifest))
    }
}

impl InstalledModule {
    /// Whether a call's `version` rules out the one that is installed.
    pub fn is_ruled_out_by(&self, constraint: &str) -> bool {
        let installed = Version::parse(&self.version).map(VersionRange::exactly);
        VersionRange::parse(constraint).zip(installed).is_some_and(|(allowed, installed)| !allowed.includes(installed))
    }

    /// The root of what was downloaded for it.
    pub fn package(&self, downloads: &Path) -> PathBuf {
        downloads.join(&self.key)
    }

    pub fn path(&self) -> ModulePath {
        self.key.split('.').filter(|name| !name.is_empty()).collect()
    }
}
