//! The user's cache of downloads. A source appears in it by one rename, so two runs can share it without a lock.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::fetch::{Download, FetchError, fetch};
use super::source::Remote;
use crate::digest::digest;
use crate::disk::{Interrupts, private_directory};

/// `None` for a source that may change, and so is never kept.
fn place_of(store: Option<&Path>, remote: &Remote) -> Option<PathBuf> {
    // Without the credentials, which may be new in every run.
    let name = digest(format!("{}?{}", remote.mappable(), remote.query));
    if remote.is_pinned() { Some(store?.join("modules").join(name)) } else { None }
}

pub(super) fn stored(store: Option<&Path>, remote: &Remote) -> Option<Download> {
    place_of(store, remote).filter(|root| root.is_dir()).map(|root| Download { root, _folder: None })
}

/// A store that cannot be written is done without.
pub(super) fn download(store: Option<&Path>, remote: &Remote, timeout: Duration) -> Result<Download, FetchError> {
    Interrupts::deferred(|interrupts| {
        let place = place_of(store, remote);
        let parent = place.as_deref().and_then(Path::parent).filter(|parent| private_directory(parent).is_ok());
        let Some((parent, place)) = parent.zip(place.as_ref()) else {
            return fetch(remote, &std::env::temp_dir(), timeout, interrupts);
        };
        let download = fetch(remote, parent, timeout, interrupts)?;
        if is_of_a_branch(&download, remote) {
            return Ok(download);
        }
        // It holds the address with its credentials.
        let _ = fs::remove_dir_all(download.root.join(".git"));
        // If another run has been faster, its copy is as good.
        let _ = fs::rename(&download.root, place);
        Ok(stored(store, remote).unwrap_or(download))
    })
}

/// A branch may be named like a version. Only the clone tells.
fn is_of_a_branch(download: &Download, remote: &Remote) -> bool {
    remote.revision().is_some_and(|name| download.root.join(".git/refs/heads").join(name).is_file())
}
