//! Writing, so that a crash, a full disk or another writer loses nothing.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use miette::Diagnostic;
use tempfile::NamedTempFile;
use thiserror::Error;

use crate::problem::Problem;
use crate::syntax::Text;

/// A file's text before and after. `None` is no file.
#[derive(Debug, Clone)]
pub struct Change {
    pub path: PathBuf,
    pub before: Option<Text>,
    pub after: Option<Text>,
}

#[derive(Debug, Error, Diagnostic)]
enum WriteError {
    #[error("cannot be written: {0}")]
    #[diagnostic(help("The file is as it was. Check the permissions and the free space, then run again."))]
    Io(#[from] io::Error),

    #[error("is read-only")]
    #[diagnostic(help("Make it writable, or leave it out with --exclude."))]
    ReadOnly,

    #[error("changed on disk during the run")]
    #[diagnostic(help("The newer text was kept. Run again."))]
    Changed,
}

/// Every new text is on disk beside its file, and every file is checked, before any is replaced.
pub fn write_all(changes: &[Change]) -> Result<(), Problem> {
    let failed = |change: &Change, error| Problem::in_file(&change.path, error);
    let staged = changes.iter().map(|change| stage(change).map_err(|error| failed(change, error)));
    let staged = staged.collect::<Result<Vec<_>, _>>()?;

    let _locks = lock_directories(changes);
    for change in changes {
        confirm_unchanged(change).map_err(|error| failed(change, error))?;
    }
    for (change, staged) in changes.iter().zip(staged) {
        let replaced = match staged {
            Some(file) => file.persist(&change.path).map(drop).map_err(|error| error.error),
            None => fs::remove_file(&change.path),
        };
        replaced.map_err(|error| failed(change, error.into()))?;
    }
    Ok(())
}

fn stage(change: &Change) -> Result<Option<NamedTempFile>, WriteError> {
    let original = change.before.as_ref().map(|_| fs::metadata(&change.path)).transpose()?;
    // A rename would succeed all the same, against the wish of whoever set the flag.
    if original.as_ref().is_some_and(|original| original.permissions().readonly()) {
        return Err(WriteError::ReadOnly);
    }
    let Some(text) = &change.after else { return Ok(None) };
    // Hidden, so that Terraform does not read what a killed run leaves behind.
    let mut staged =
        tempfile::Builder::new().prefix(".tfsteady-").make_in(directory(change), |path| fs::File::create_new(path))?;
    if let Some(original) = original {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away. Anyone else comes to own it, as with any editor.
            let _ = fchown(staged.as_file(), Some(original.uid()), Some(original.gid()));
        }
        staged.as_file().set_permissions(original.permissions())?;
    }
    staged.as_file_mut().write_all(text)?;
    staged.as_file().sync_data()?;
    Ok(Some(staged))
}

fn directory(change: &Change) -> &Path {
    change.path.parent().unwrap_or(&change.path)
}

/// Keeps another run from replacing a file between our check and our rename. Where directories
/// cannot be locked, the check alone has to do.
fn lock_directories(changes: &[Change]) -> Vec<fs::File> {
    let directories: BTreeSet<_> = changes.iter().map(directory).collect();
    directories.into_iter().filter_map(|path| fs::File::open(path).ok()).filter(|file| file.lock().is_ok()).collect()
}

fn confirm_unchanged(change: &Change) -> Result<(), WriteError> {
    let now = change.path.try_exists()?.then(|| fs::read(&change.path)).transpose()?;
    if now.as_deref() == change.before.as_deref() { Ok(()) } else { Err(WriteError::Changed) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(folder: &Path, name: &str) -> Change {
        fs::write(folder.join(name), "old").unwrap();
        Change { path: folder.join(name), before: Some(Text::new("old")), after: Some(Text::new("new")) }
    }

    fn contents(folder: &Path) -> Vec<String> {
        let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
    }

    #[test]
    fn a_file_changed_since_it_was_read_holds_back_its_directory() {
        let folder = tempfile::tempdir().unwrap();
        let changes = [change(folder.path(), "a"), change(folder.path(), "b")];
        fs::write(&changes[1].path, "theirs").unwrap();
        assert_eq!(write_all(&changes).unwrap_err().message, "changed on disk during the run");
        assert_eq!(contents(folder.path()), ["old", "theirs"]);
    }

    #[test]
    fn a_read_only_file_holds_back_its_directory() {
        let folder = tempfile::tempdir().unwrap();
        let changes = [change(folder.path(), "a"), change(folder.path(), "b")];
        let mut permissions = fs::metadata(&changes[1].path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&changes[1].path, permissions).unwrap();
        assert_eq!(write_all(&changes).unwrap_err().message, "is read-only");
        assert_eq!(contents(folder.path()), ["old", "old"]);
    }
}
