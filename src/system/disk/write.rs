//! Writing, so that a crash, a full disk or another writer loses nothing.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use miette::Diagnostic;
use tempfile::TempPath;
use thiserror::Error;
use walkdir::WalkDir;

use super::interrupt::Interrupts;
use super::modes::set_executable;
use crate::system::problem::Problem;
use crate::system::text::Text;

/// The name of a new text until it takes its file's place: this, and some random letters and digits.
const STAGED_PREFIX: &str = ".tfsteady-";
const STAGED_LETTERS: usize = 6;

/// Whether the file is what a killed run was about to put in place.
pub fn is_staged_file(path: &Path) -> bool {
    let letters = path.file_name().and_then(|name| name.to_str()?.strip_prefix(STAGED_PREFIX));
    letters.is_some_and(|letters| {
        letters.len() == STAGED_LETTERS && letters.bytes().all(|each| each.is_ascii_alphanumeric())
    })
}

/// A file's text before and after. `None` is no file.
#[derive(Debug, Clone)]
pub struct FileChange {
    pub path: PathBuf,
    pub before: Option<Text>,
    pub after: Option<Text>,
    pub kind: FileKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// A person reviews its change.
    Edited,
    /// It is a part of a vendored copy, so a diff leaves it out.
    Copied { was_executable: bool, is_executable: bool },
    /// It lies in Terragrunt's cache, where it may be read-only and a link into Terragrunt's store.
    Cached,
}

impl FileChange {
    pub fn new(path: &Path, before: Option<Text>, after: Option<Text>) -> Self {
        Self { path: path.to_owned(), before, after, kind: FileKind::Edited }
    }

    pub fn reversed(&self) -> Self {
        let kind = match self.kind {
            FileKind::Copied { was_executable, is_executable } => {
                FileKind::Copied { was_executable: is_executable, is_executable: was_executable }
            }
            other => other,
        };
        Self { path: self.path.clone(), before: self.after.clone(), after: self.before.clone(), kind }
    }
}

#[derive(Debug, Error, Diagnostic)]
enum WriteError {
    #[error("cannot be written: {0}")]
    #[diagnostic(help("The file is as it was. Check the permissions and the free space, then run again."))]
    Io(#[from] io::Error),

    #[error("is read-only")]
    #[diagnostic(help("Make it writable, or leave it out with --exclude."))]
    ReadOnly,

    #[cfg(unix)]
    #[error("cannot be replaced without changing its {0}: {1}")]
    #[diagnostic(help("The file is as it was. Run tfsteady as its owner, or apply the output of --diff yourself."))]
    WouldLose(&'static str, io::Error),

    #[cfg(windows)]
    #[error("is open in another program, which keeps it from being replaced")]
    #[diagnostic(help("The file is as it was. Close it there, and run again."))]
    InUse,

    #[error("changed on disk during the run")]
    #[diagnostic(help("The newer text was kept. Run again."))]
    Changed,

    #[error("was not written, because the run was interrupted")]
    #[diagnostic(help("The file is as it was. Run again."))]
    Interrupted,
}

/// Every new text is on disk beside its file, and every file is checked, before any is replaced.
/// Runs that write the same files name the same `directory`, and take turns.
pub fn write_all(directory: &Path, changes: &[FileChange], interrupts: &Interrupts) -> Result<(), Problem> {
    let result = replace_all(directory, changes, interrupts);
    // Only a directory that is empty can be removed: one that a failure left behind, or a copy that is gone.
    let is_absent =
        |change: &&FileChange| if result.is_ok() { change.after.is_none() } else { change.before.is_none() };
    for change in changes.iter().filter(is_absent) {
        let mut parents = change.path.ancestors().skip(1).take_while(|parent| !directory.starts_with(parent));
        parents.find(|parent| fs::remove_dir(parent).is_err_and(|error| error.kind() != io::ErrorKind::NotFound));
    }
    result
}

fn replace_all(directory: &Path, changes: &[FileChange], interrupts: &Interrupts) -> Result<(), Problem> {
    let failed = |change: &FileChange, error| Problem::in_file(&change.path, error);
    let mut staged = Vec::new();
    for change in changes {
        if interrupts.has_arrived() {
            return Err(failed(change, WriteError::Interrupted));
        }
        staged.push(stage(change).map_err(|error| failed(change, error))?);
    }

    // Where directories cannot be locked, the check alone has to do.
    let _lock = File::open(directory).ok().filter(|directory| directory.lock().is_ok());
    #[cfg(windows)]
    for change in changes {
        wait_until_replaceable(&change.path).map_err(|error| failed(change, error))?;
    }
    let mut deleted = HashSet::default();
    for change in changes {
        confirm_unchanged(change, &deleted).map_err(|error| failed(change, error))?;
        deleted.extend(change.after.is_none().then_some(change.path.as_path()));
    }
    for (change, staged) in changes.iter().zip(staged) {
        let replaced = match staged {
            Some(file) if change.before.is_none() => {
                make_room(&change.path).and_then(|()| put_in_place(file, &change.path))
            }
            Some(file) => replace(file, &change.path),
            None => fs::remove_file(&change.path),
        };
        replaced.map_err(|error| failed(change, error.into()))?;
    }
    Ok(())
}

/// A new file may go where a deleted one was its folder, or where a folder has lost all its files.
fn make_room(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return WalkDir::new(path)
            .contents_first(true)
            .into_iter()
            .try_for_each(|folder| fs::remove_dir(folder?.path()));
    }
    fs::create_dir_all(path.parent().unwrap_or(path))
}

/// The file that lies where a folder on the way to `path` has to be.
fn file_in_the_way(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).find(|each| each.exists()).filter(|each| !each.is_dir())
}

/// Not `TempPath::persist`, which on Windows fails on a long path, and on a file that anyone is reading.
fn put_in_place(mut staged: TempPath, path: &Path) -> io::Result<()> {
    fs::rename(&staged, path)?;
    staged.disable_cleanup(true);
    Ok(())
}

/// [`stage`] has given the new file all that the old one had.
#[cfg(not(windows))]
fn replace(staged: TempPath, path: &Path) -> io::Result<()> {
    put_in_place(staged, path)
}

/// Unlike a rename, this keeps the old file's access rights.
#[cfg(windows)]
fn replace(staged: TempPath, path: &Path) -> io::Result<()> {
    use crate::system::paths::verbatim;

    match winsafe::ReplaceFile(&verbatim(path)?, &verbatim(&staged)?, None, winsafe::co::REPLACEFILE::default()) {
        Ok(()) => Ok(()),
        // It can fail after it has taken the old file away, and then the new text is all that is left.
        Err(_) if !path.exists() => put_in_place(staged, path),
        Err(error) => Err(io::Error::from_raw_os_error(error.raw().cast_signed())),
    }
}

/// On Windows, a program that has a file open can forbid its replacement. A virus scanner soon lets go.
#[cfg(windows)]
fn wait_until_replaceable(path: &Path) -> Result<(), WriteError> {
    use std::os::windows::fs::OpenOptionsExt;

    const DELETE_ACCESS: u32 = 0x1_0000;
    const SHARING_VIOLATION: i32 = 32;
    for _ in 0..20 {
        let opened = File::options().access_mode(DELETE_ACCESS).open(path);
        if !opened.is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION)) {
            return Ok(());
        }
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    Err(WriteError::InUse)
}

/// Whether the file has a second hard link, which keeps the old text when the file is replaced.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn has_other_names(path: &Path) -> bool {
    #[cfg(unix)]
    return fs::metadata(path).is_ok_and(|file| std::os::unix::fs::MetadataExt::nlink(&file) > 1);
    #[cfg(not(unix))]
    return false;
}

/// The new file is closed again, since a directory may hold more files than a process may have open.
fn stage(change: &FileChange) -> Result<Option<TempPath>, WriteError> {
    let original = change.before.as_ref().map(|_| fs::metadata(&change.path)).transpose()?;
    // A rename would succeed all the same, against the wish of whoever set the flag.
    if change.kind != FileKind::Cached && original.as_ref().is_some_and(|original| original.permissions().readonly()) {
        return Err(WriteError::ReadOnly);
    }
    let Some(text) = &change.after else { return Ok(None) };
    // Hidden, so that Terraform does not read what a killed run leaves behind.
    let place = if original.is_none() { file_in_the_way(&change.path) } else { None }.unwrap_or(&change.path);
    let directory = place.parent().unwrap_or(place);
    if original.is_none() {
        fs::create_dir_all(directory)?;
    }
    let mut staged = tempfile::Builder::new()
        .prefix(STAGED_PREFIX)
        .rand_bytes(STAGED_LETTERS)
        .make_in(directory, |path| File::create_new(path))?;
    if let Some(original) = original {
        #[cfg(unix)]
        inherit(staged.as_file(), &change.path, &original)?;
        staged.as_file().set_permissions(original.permissions())?;
    }
    if let FileKind::Copied { is_executable, .. } = change.kind {
        set_executable(staged.path(), is_executable)?;
    }
    staged.as_file_mut().write_all(text)?;
    staged.as_file().sync_data()?;
    Ok(Some(staged.into_temp_path()))
}

/// Gives the new file the owner, the group and the extended attributes of the old one.
#[cfg(unix)]
fn inherit(new: &File, old: &Path, metadata: &fs::Metadata) -> Result<(), WriteError> {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    let made = new.metadata()?;
    if (made.uid(), made.gid()) != (metadata.uid(), metadata.gid()) {
        fchown(new, Some(metadata.uid()), Some(metadata.gid()))
            .map_err(|error| WriteError::WouldLose("owner or group", error))?;
    }
    let copy = |name| match xattr::get(old, &name)? {
        Some(value) if new.get_xattr(&name)?.as_ref() != Some(&value) => new.set_xattr(&name, &value),
        _ => Ok(()),
    };
    // A file system that cannot list them has none.
    let mut names = xattr::list(old).into_iter().flatten();
    names.try_for_each(copy).map_err(|error| WriteError::WouldLose("extended attributes", error))
}

/// `deleted` are the files that go before the change is made.
fn confirm_unchanged(change: &FileChange, deleted: &HashSet<&Path>) -> Result<(), WriteError> {
    if change.before.is_none() {
        let mut inside = WalkDir::new(&change.path).into_iter().flatten().filter(|entry| !entry.file_type().is_dir());
        let is_emptied = change.path.is_dir() && inside.all(|file| deleted.contains(file.path()));
        if is_emptied || file_in_the_way(&change.path).is_some_and(|file| deleted.contains(file)) {
            return Ok(());
        }
    }
    let now = change.path.try_exists()?.then(|| fs::read(&change.path)).transpose()?;
    if now.as_deref() == change.before.as_deref() { Ok(()) } else { Err(WriteError::Changed) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(folder: &Path, name: &str) -> FileChange {
        fs::write(folder.join(name), "old").unwrap();
        FileChange::new(&folder.join(name), Some(Text::new("old")), Some(Text::new("new")))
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
        assert_eq!(
            write_all(folder.path(), &changes, &Interrupts::default()).unwrap_err().message,
            "changed on disk during the run"
        );
        assert_eq!(contents(folder.path()), ["old", "theirs"]);
    }

    #[test]
    fn a_read_only_file_holds_back_its_directory() {
        let folder = tempfile::tempdir().unwrap();
        let changes = [change(folder.path(), "a"), change(folder.path(), "b")];
        let mut permissions = fs::metadata(&changes[1].path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&changes[1].path, permissions).unwrap();
        assert_eq!(write_all(folder.path(), &changes, &Interrupts::default()).unwrap_err().message, "is read-only");
        assert_eq!(contents(folder.path()), ["old", "old"]);
    }
}
