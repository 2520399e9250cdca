//! Where `scripts/install-tools` puts the tools, and a scratch folder that uses them.

use std::path::PathBuf;

use crate::support::{Scratch, TFSTEADY, project};

pub fn installed(path: &str) -> PathBuf {
    let root = std::env::var_os("TFSTEADY_TOOLS").map_or_else(|| project("target/tools"), PathBuf::from);
    let path = root.join(path);
    assert!(path.exists(), "{} is missing: run scripts/install-tools", path.display());
    path
}

/// The tools and the built `tfsteady` are on its PATH. Providers come from the local mirrors only.
pub fn scratch() -> Scratch {
    let mut scratch = Scratch::new();
    let binary = PathBuf::from(TFSTEADY).parent().unwrap().to_owned();
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let directories = [binary, installed("current/bin"), installed("python/bin")];
    let path = std::env::join_paths(directories.into_iter().chain(std::env::split_paths(&inherited))).unwrap();
    let variables = [
        ("PATH", path.to_str().unwrap().to_owned()),
        ("TF_CLI_CONFIG_FILE", installed("terraformrc").to_str().unwrap().to_owned()),
        ("CHECKPOINT_DISABLE", "1".to_owned()),
        ("NO_COLOR", "1".to_owned()),
        ("TG_NON_INTERACTIVE", "true".to_owned()),
        ("TG_TF_PATH", "terraform".to_owned()),
    ];
    scratch.env.extend(variables.map(|(name, value)| (name.to_owned(), value)));
    scratch
}
