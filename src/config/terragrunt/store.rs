//! The user's cache of downloads. A source appears in it by one rename, so two runs can share it without a lock.

use std::fs;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use walkdir::WalkDir;

use super::clone::{checked_out_commit, is_branch};
use super::fetch::{Download, FetchError, fetch};
use super::source::Remote;
use crate::system::digest::digest;
use crate::system::disk::{Interrupts, is_executable, private_directory};
use crate::system::process::{self, Ending};

/// An entry holds the download, and beside it the digest of all its files and, for a clone, its commit.
const FILES: &str = "files";
const DIGEST: &str = "digest";
const COMMIT: &str = "commit";

/// `None` for a source that may change, and so is never kept.
fn place_of(store: Option<&Path>, remote: &Remote) -> Option<PathBuf> {
    // Without the credentials, which may be new in every run.
    let name = digest(format!("{}?{}", remote.mappable(), remote.query));
    if remote.is_pinned() { Some(store?.join("modules").join(name)) } else { None }
}

/// `None` unless the store has the source whole, and as its ref names it now.
pub(super) fn stored(store: Option<&Path>, remote: &Remote, timeout: Duration) -> Option<Download> {
    let place = place_of(store, remote).filter(|place| is_whole(place))?;
    let commit = fs::read_to_string(place.join(COMMIT)).ok().filter(|_| !remote.is_immutable());
    // Where the repository cannot be asked, it cannot be downloaded either.
    let has_moved = commit.is_some_and(|commit| listed_tag(remote, timeout).is_some_and(|tag| !tag.contains(&commit)));
    if has_moved { None } else { Some(Download { root: place.join(FILES), _folder: None }) }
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
        if remote.revision().is_some_and(|name| is_branch(&download.root, &name)) || download.root.is_symlink() {
            return Ok(download);
        }
        keep(&download.root, parent, place)?;
        Ok(Download { root: place.join(FILES), _folder: None })
    })
}

/// Moves a download to its `place`, which is in `parent`.
fn keep(root: &Path, parent: &Path, place: &Path) -> io::Result<()> {
    let scratch = tempfile::Builder::new().prefix("tfsteady-").tempdir_in(parent)?;
    let entry = scratch.path().join("new");
    fs::create_dir(&entry)?;
    if let Some(commit) = checked_out_commit(root) {
        fs::write(entry.join(COMMIT), commit)?;
    }
    // It holds the address with its credentials.
    let _ = fs::remove_dir_all(root.join(".git"));
    fs::rename(root, entry.join(FILES))?;
    fs::write(entry.join(DIGEST), digest_of(&entry.join(FILES))?)?;

    // If another run has been faster, its copy is as good.
    let has_same = |name: &str| fs::read(place.join(name)).ok() == fs::read(entry.join(name)).ok();
    let is_there = || has_same(DIGEST) && has_same(COMMIT) && is_whole(place);
    if fs::rename(&entry, place).is_ok() || is_there() {
        return Ok(());
    }
    let _ = fs::rename(place, scratch.path().join("old"));
    fs::rename(&entry, place).or_else(|error| if is_there() { Ok(()) } else { Err(error) })
}

fn is_whole(place: &Path) -> bool {
    fs::read_to_string(place.join(DIGEST)).is_ok_and(|kept| digest_of(&place.join(FILES)).is_ok_and(|now| now == kept))
}

fn digest_of(root: &Path) -> io::Result<String> {
    let mut listing = String::new();
    for entry in WalkDir::new(root).sort_by_file_name() {
        let entry = entry?;
        let contents = if entry.file_type().is_file() { digest(fs::read(entry.path())?) } else { String::new() };
        let path = entry.path().strip_prefix(root).unwrap_or(entry.path());
        listing += &format!("{contents} {} {}\n", is_executable(&entry.path().symlink_metadata()?), path.display());
    }
    Ok(digest(listing))
}

/// What the repository lists for the source's ref as a tag. `None` if it cannot be asked.
fn listed_tag(remote: &Remote, timeout: Duration) -> Option<String> {
    let (address, tag) = (remote.root.trim_start_matches("git::"), format!("refs/tags/{}", remote.revision()?));
    let address = if address.contains(':') { address.to_owned() } else { format!("https://{address}") };
    let mut output = tempfile::tempfile().ok()?;
    let mut command = Command::new("git");
    command.args(["ls-remote", "--", &address, &tag, &format!("{tag}^{{}}")]).env("GIT_TERMINAL_PROMPT", "0");
    command.stdout(output.try_clone().ok()?).stderr(Stdio::null());
    let ending = Interrupts::deferred(|interrupts| process::run(&mut command, Some(timeout), interrupts, || ()));
    if !matches!(ending, Ok(Ending::Exited(status)) if status.success()) {
        return None;
    }
    let mut listed = String::new();
    output.rewind().and_then(|()| output.read_to_string(&mut listed)).ok()?;
    Some(listed)
}
