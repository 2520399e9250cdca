//! Finds a download in `.terragrunt-cache`, but only if it is of this very source and version.

use std::fs;
use std::path::{Path, PathBuf};

use url::form_urlencoded;

use super::source::Remote;
use crate::digest::digest;

/// The root of the download.
pub(super) fn find(unit_directory: &Path, remote: &Remote) -> Option<PathBuf> {
    let cache = unit_directory.join(".terragrunt-cache");
    // The first level is named after the unit's absolute path, which differs in a container.
    let mut copies: Vec<_> = fs::read_dir(&cache).ok()?.flatten().map(|entry| entry.path()).collect();
    copies.sort_by_key(|copy| (!copy.ends_with(digest(&unit_directory.to_string_lossy())), copy.clone()));

    let (names, version) = (canonical_roots(remote).map(|root| digest(&root)), digest(&canonical_query(remote)));
    let mut candidates = copies.iter().flat_map(|copy| names.iter().map(|name| copy.join(name)));
    candidates.find(|root| {
        fs::read_to_string(root.join(".terragrunt-source-version")).is_ok_and(|held| held.trim() == version)
    })
}

/// Terragrunt expands shorthand before it hashes an address.
fn canonical_roots(remote: &Remote) -> [String; 4] {
    let (root, repository) = (remote.root.trim_start_matches("git::"), remote.repository());
    let over_ssh = if root.contains("://") { root.to_owned() } else { format!("ssh://{}", root.replacen(':', "/", 1)) };
    [
        remote.root.clone(),
        format!("git::{over_ssh}"),
        format!("git::https://{repository}.git"),
        format!("git::https://{repository}"),
    ]
}

fn canonical_query(remote: &Remote) -> String {
    let mut pairs: Vec<_> = form_urlencoded::parse(remote.query.as_bytes()).collect();
    pairs.sort_by(|a, b| a.0.cmp(&b.0));
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}
