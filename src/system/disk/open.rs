//! Opens directories and files.
//!
//! To follow a path takes longer than to read a small file. So on Linux a directory stays open for its files.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone)]
pub struct DirectoryEntry {
    pub path: PathBuf,
    pub name: String,
    pub kind: EntryKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Directory,
    /// A link to a file, or to nothing.
    Link,
    LinkedDirectory,
}

impl DirectoryEntry {
    /// `kind` is known unless the entry is a link, or the file system does not list kinds.
    pub(super) fn new(directory: &Path, name: &OsStr, kind: Option<EntryKind>) -> Self {
        let mut path = PathBuf::with_capacity(directory.as_os_str().len() + 1 + name.len());
        path.extend([directory, Path::new(name)]);
        let kind = kind.unwrap_or_else(|| match (path.is_symlink(), path.is_dir()) {
            (false, false) => EntryKind::File,
            (false, true) => EntryKind::Directory,
            (true, false) => EntryKind::Link,
            (true, true) => EntryKind::LinkedDirectory,
        });
        Self { path, name: name.to_string_lossy().into_owned(), kind }
    }

    pub fn is_link(&self) -> bool {
        matches!(self.kind, EntryKind::Link | EntryKind::LinkedDirectory)
    }

    pub fn is_file(&self) -> bool {
        matches!(self.kind, EntryKind::File | EntryKind::Link)
    }
}

pub(super) fn open_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    // Or else opening a named pipe would wait for a writer.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, rustix::fs::OFlags::NONBLOCK.bits().cast_signed());
    options.read(true).open(path)
}

pub(super) use system::OpenDirectory;

#[cfg(target_os = "linux")]
mod system {
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::os::unix::ffi::OsStrExt;

    use rustix::fs::{FileType, Mode, OFlags, RawDir};

    use super::{DirectoryEntry, EntryKind, File, OsStr, Path, io};

    const READING: OFlags = OFlags::RDONLY.union(OFlags::CLOEXEC).union(OFlags::NONBLOCK);

    pub struct OpenDirectory(OwnedFd);

    impl OpenDirectory {
        // Or else the buffer would be in each frame of a walk.
        #[inline(never)]
        pub fn list(path: &Path) -> io::Result<(Self, Vec<DirectoryEntry>)> {
            let directory = rustix::fs::open(path, READING | OFlags::DIRECTORY, Mode::empty())?;
            let (mut buffer, mut entries) = ([MaybeUninit::uninit(); 16 * 1024], Vec::with_capacity(16));
            let mut listing = RawDir::new(&directory, &mut buffer);
            while let Some(entry) = listing.next().transpose()? {
                let kind = match entry.file_type() {
                    FileType::RegularFile => Some(EntryKind::File),
                    FileType::Directory => Some(EntryKind::Directory),
                    _ => None,
                };
                let name = OsStr::from_bytes(entry.file_name().to_bytes());
                if name != "." && name != ".." {
                    entries.push(DirectoryEntry::new(path, name, kind));
                }
            }
            Ok((Self(directory), entries))
        }

        pub fn open(&self, entry: &DirectoryEntry) -> io::Result<File> {
            let name = entry.path.as_os_str().as_bytes().rsplit(|&byte| byte == b'/').next().unwrap_or_default();
            Ok(rustix::fs::openat(&self.0, name, READING, Mode::empty())?.into())
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use super::{DirectoryEntry, EntryKind, File, Path, io, open_file};

    pub struct OpenDirectory;

    impl OpenDirectory {
        pub fn list(path: &Path) -> io::Result<(Self, Vec<DirectoryEntry>)> {
            let mut entries = Vec::new();
            for entry in std::fs::read_dir(path)? {
                let entry = entry?;
                let kind = match entry.file_type()? {
                    kind if kind.is_file() => Some(EntryKind::File),
                    kind if kind.is_dir() => Some(EntryKind::Directory),
                    _ => None,
                };
                entries.push(DirectoryEntry::new(path, &entry.file_name(), kind));
            }
            Ok((Self, entries))
        }

        pub fn open(&self, entry: &DirectoryEntry) -> io::Result<File> {
            open_file(&entry.path)
        }
    }
}
