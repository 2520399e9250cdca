//! `.terraform/modules/modules.json`: where `terraform init` put each module that a root calls.

use std::path::{Path, PathBuf};

use miette::Diagnostic;
use path_clean::PathClean;
use serde::Deserialize;
use thiserror::Error;

use crate::address::ModulePath;
use crate::disk::Disk;
use crate::problem::Problem;
use crate::syntax::Item;
use crate::version::{Version, VersionRange};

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
    /// Whether the `module` block has been given another version or ref since this was installed.
    pub fn is_outdated(&self, call: Item) -> bool {
        let argument = |name| call.argument(name).and_then(Item::string);
        let allowed = argument("version").and_then(|constraint| VersionRange::parse(&constraint));
        let installed = Version::parse(&self.version).map(VersionRange::exactly);
        let revision = |source: &str| Some(source.split_once("ref=")?.1.split('&').next()?.to_owned());
        allowed.zip(installed).is_some_and(|(allowed, installed)| !allowed.includes(installed))
            || argument("source").is_some_and(|source| revision(&source) != revision(&self.source.replace("%2F", "/")))
    }

    /// The root of what was downloaded for it.
    pub fn package(&self, downloads: &Path) -> PathBuf {
        downloads.join(&self.key)
    }

    pub fn path(&self) -> ModulePath {
        self.key.split('.').filter(|name| !name.is_empty()).collect()
    }
}
