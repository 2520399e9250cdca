//! Reading, within the limits, with an editor's unsaved buffers in place of their files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use foldhash::HashMap;
use miette::Diagnostic;
use thiserror::Error;
use walkdir::WalkDir;

use super::open::{DirectoryEntry, EntryKind, OpenDirectory, open_file};
use crate::system::limits;
use crate::system::paths::{RealPath, is_stdin, relative};
use crate::system::problem::Problem;
use crate::system::text::Text;

#[derive(Debug, Error, Diagnostic)]
pub enum ReadError {
    #[error("cannot be read: {0}")]
    #[diagnostic(help("Check the path and its permissions."))]
    Io(#[from] io::Error),

    #[error("is not a regular file")]
    #[diagnostic(help("Point the path at a file."))]
    NotAFile,

    #[error("is larger than the limit of {} MiB", .0 >> 20)]
    #[diagnostic(help("Split it, or leave it out of the run."))]
    TooLarge(u64),
}

/// The file system, with an editor's unsaved buffers in the place of their files, or as it was at an earlier commit.
#[derive(Debug, Default, Clone)]
pub struct Disk {
    pub buffers: HashMap<PathBuf, Text>,
    /// What the files that have changed since that commit held. `None` if one did not exist.
    pub earlier: BTreeMap<PathBuf, Option<Text>>,
}

/// The entries of one directory, by name. It holds the directory open.
#[derive(Default)]
pub struct Listing {
    entries: Vec<DirectoryEntry>,
    directory: Option<OpenDirectory>,
}

impl Listing {
    pub fn entries(&self) -> &[DirectoryEntry] {
        &self.entries
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.name == name)
    }

    /// Closes the directory. A walk does that before it goes deeper, since a process may have few files open.
    pub fn into_entries(self) -> Vec<DirectoryEntry> {
        self.entries
    }
}

impl Disk {
    pub fn read(&self, path: &Path) -> Result<Text, Problem> {
        self.read_by(path, || open_file(path))
    }

    /// The same as [`Self::read`], and quicker.
    pub fn read_entry(&self, listing: &Listing, entry: &DirectoryEntry) -> Result<Text, Problem> {
        match &listing.directory {
            Some(directory) => self.read_by(&entry.path, || directory.open(entry)),
            None => self.read(&entry.path),
        }
    }

    fn read_by(&self, path: &Path, open: impl FnOnce() -> io::Result<File>) -> Result<Text, Problem> {
        let text = match self.replaced(path) {
            Some(text) => text.cloned().ok_or_else(|| io::Error::from(io::ErrorKind::NotFound).into()),
            None => open().map_err(ReadError::Io).and_then(read_file),
        };
        text.map_err(|error| Problem::in_file(path, error))
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.replaced(path).map_or_else(|| path.is_file(), |text| text.is_some())
    }

    /// A link counts even if it leads nowhere.
    pub fn exists(&self, path: &Path) -> bool {
        let is_there = || path.symlink_metadata().is_ok() || self.earlier_files_below(path).next().is_some();
        self.replaced(path).map_or_else(is_there, |text| text.is_some())
    }

    /// What takes the place of the file on disk, if anything does.
    fn replaced(&self, path: &Path) -> Option<Option<&Text>> {
        if self.earlier.is_empty() {
            return self.buffers.get(path).map(Some);
        }
        self.earlier.get(path).or_else(|| self.earlier.get(&path.real_path().ok()?)).map(Option::as_ref)
    }

    fn earlier_files_below(&self, directory: &Path) -> impl Iterator<Item = &PathBuf> {
        let later = self.earlier.range::<Path, _>((Bound::Excluded(directory), Bound::Unbounded));
        later
            .take_while(move |(path, _)| path.starts_with(directory))
            .filter_map(|(path, text)| text.as_ref().and(Some(path)))
    }

    /// The entries of one directory, by name.
    pub fn list(&self, directory: &Path) -> Result<Vec<DirectoryEntry>, Problem> {
        self.listing(directory).map(Listing::into_entries)
    }

    pub fn listing(&self, directory: &Path) -> Result<Listing, Problem> {
        let (opened, mut entries) = match OpenDirectory::list(directory) {
            Ok((opened, entries)) => (Some(opened), entries),
            Err(_) if self.earlier_files_below(directory).next().is_some() => (None, Vec::new()),
            Err(error) => return Err(Problem::in_file(directory, ReadError::Io(error))),
        };
        entries.retain(|entry| !self.earlier.contains_key(&entry.path) || !entry.is_file());
        let is_unsaved =
            |path: &&PathBuf| path.parent() == Some(directory) && !entries.iter().any(|entry| entry.path == **path);
        let earlier = self.earlier_files_below(directory).filter(|path| path.parent() == Some(directory));
        for path in self.buffers.keys().filter(is_unsaved).chain(earlier).collect::<Vec<_>>() {
            entries.push(DirectoryEntry::new(directory, path.file_name().unwrap_or_default(), Some(EntryKind::File)));
        }
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(Listing { entries, directory: opened })
    }

    /// The files below `directory` that the glob matches, by their paths from there. `None` unless all of them are known.
    pub fn files_matching(&self, directory: &Path, pattern: &str) -> Option<Vec<String>> {
        if pattern.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return None;
        }
        let matcher = globset::GlobBuilder::new(pattern).literal_separator(true).build().ok()?.compile_matcher();
        let depth = if pattern.contains("**") { usize::MAX } else { pattern.split('/').count() };
        let mut entries = WalkDir::new(directory).max_depth(depth).into_iter();
        let mut paths: BTreeSet<_> = self.earlier_files_below(directory).cloned().collect();
        for entry in entries.by_ref().take(limits::FILE_SET_ENTRIES) {
            paths.insert(entry.ok()?.into_path());
        }
        let name = |path: &PathBuf| {
            Some(relative(path, directory)).filter(|name| matcher.is_match(name) && self.is_file(path))
        };
        entries.next().is_none().then(|| paths.iter().filter_map(name).collect())
    }
}

/// The files below `root`, without those in hidden directories.
pub fn visible_files(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(root)
        .min_depth(1)
        .into_iter()
        .filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    entries.flatten().filter(|entry| !entry.file_type().is_dir()).map(walkdir::DirEntry::into_path)
}

fn read_file(mut file: File) -> Result<Text, ReadError> {
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(ReadError::NotAFile);
    }
    let mut bytes = vec![0; within(metadata.len(), limits::FILE_BYTES)?];
    file.read_exact(&mut bytes)?;
    Ok(Text::new(bytes))
}

pub fn read_stdin() -> Result<Text, ReadError> {
    let mut bytes = Vec::new();
    let length = io::stdin().take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    within(length as u64, limits::FILE_BYTES)?;
    Ok(Text::new(bytes))
}

/// Reads a plan or a schema as UTF-8, also if PowerShell saved it as UTF-16 or with a BOM.
pub fn read_dump(path: &Path) -> Result<Vec<u8>, ReadError> {
    let (source, expected): (Box<dyn Read>, _) = if is_stdin(path) {
        (Box::new(io::stdin()), 0)
    } else {
        (Box::new(File::open(path)?), fs::metadata(path)?.len())
    };
    let mut bytes = Vec::with_capacity(within(expected, limits::DUMP_BYTES)? + 1);
    let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(source);
    let length = decoded.take(limits::DUMP_BYTES + 1).read_to_end(&mut bytes)?;
    within(length as u64, limits::DUMP_BYTES)?;
    Ok(bytes)
}

fn within(length: u64, limit: u64) -> Result<usize, ReadError> {
    match usize::try_from(length) {
        Ok(size) if length <= limit => Ok(size),
        _ => Err(ReadError::TooLarge(limit)),
    }
}
