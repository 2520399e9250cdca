//! The files that `init` writes and that are not one root's alone: a plugin cache, and committed lock files.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs};

use crate::config::terraform::LockFile;
use crate::project::EstateRoot;

pub(super) const PLUGIN_CACHE: &str = "TF_PLUGIN_CACHE_DIR";

/// Whether the environment or the tool's own settings name a plugin cache. Terraform does not lock it.
pub(super) fn has_plugin_cache() -> bool {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let mut files: Vec<_> = ["TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG"].into_iter().filter_map(variable).collect();
    for home in [env::home_dir(), variable("APPDATA"), variable("XDG_CONFIG_HOME")].into_iter().flatten() {
        files.extend([".terraformrc", ".tofurc", "terraform.rc", "tofu.rc"].map(|name| home.join(name)));
        for folder in [".terraform.d", "terraform.d", "opentofu"] {
            let inside = fs::read_dir(home.join(folder)).into_iter().flatten().flatten().map(|entry| entry.path());
            files.extend(
                inside.filter(|file| file.ends_with("tofurc") || file.extension().is_some_and(|each| each == "tfrc")),
            );
        }
    }
    let names_one = |file: &PathBuf| fs::read_to_string(file).is_ok_and(|text| text.contains("plugin_cache_dir"));
    variable(PLUGIN_CACHE).is_some() || files.iter().any(names_one)
}

/// The lock files of some units and of those that they depend on, which get their text back when this is dropped.
/// Terragrunt copies a lock file out of its cache after each `init` that it runs by itself.
pub(super) struct KeptLockFiles(Vec<(PathBuf, Vec<u8>)>);

impl KeptLockFiles {
    pub fn of<'r>(roots: impl Iterator<Item = &'r EstateRoot>) -> Self {
        let directories: BTreeSet<_> =
            roots.flat_map(|root| root.dependencies.iter().chain([&root.directory])).collect();
        let files = directories.into_iter().map(|directory| directory.join(LockFile::NAME));
        Self(files.filter_map(|file| fs::read(&file).ok().map(|text| (file, text))).collect())
    }
}

impl Drop for KeptLockFiles {
    fn drop(&mut self) {
        for (file, text) in &self.0 {
            if fs::read(file).is_ok_and(|now| now != *text) {
                // Terragrunt has just written it, so it can be written.
                let _ = fs::write(file, text);
            }
        }
    }
}
