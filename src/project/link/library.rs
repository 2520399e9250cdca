//! Reads what the walk did not find. Many may ask for one folder, and it is read once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::GitignoreBuilder;
use walkdir::{DirEntry, WalkDir};

use crate::memo::Memo;
use crate::paths::{RealPath, repository_root};
use crate::problem::Problem;
use crate::progress::Progress;
use crate::project::directory::{Directory, LeftOut, Listed};
use crate::project::discover::Discovery;
use crate::project::options::Options;
use crate::project::reader::Reader;
use crate::project::settings::Settings;
use crate::terragrunt::Locator;
use crate::terragrunt::UNIT_FILE;

pub(super) struct Library<'a> {
    pub options: &'a Options,
    pub locator: Locator<'a>,
    discovery: &'a Discovery,
    pub reader: Reader<'a>,
    directories: Memo<PathBuf, Option<Arc<Directory>>>,
    foreign: Memo<PathBuf, Result<Arc<[Listed]>, Problem>>,
}

impl<'a> Library<'a> {
    pub fn new(discovery: &'a Discovery, options: &'a Options, progress: &'a Progress) -> Self {
        Self {
            options,
            locator: Locator::new(&options.places, progress),
            discovery,
            reader: Reader::new(options),
            directories: Memo::default(),
            foreign: Memo::default(),
        }
    }

    /// One of the user's directories, by any path that leads to it. `None` if it cannot be listed.
    pub fn directory(&self, path: &Path) -> Option<Arc<Directory>> {
        if let Some(found) = self.discovery.directories.get(path) {
            return Some(Arc::clone(found));
        }
        self.directories.get(path.to_owned(), || match path.real_path().ok()? {
            real if real != path => self.directory(&real),
            _ => self.reader.directory_at(path).ok().map(Arc::new),
        })
    }

    /// The units in hidden folders. They are never reported, but Terragrunt runs them.
    pub fn hidden_units(&self) -> Vec<Arc<Directory>> {
        let is_users = |entry: &DirEntry| {
            entry.file_type().is_dir()
                && entry.file_name() != ".git"
                && self.leaves_out(entry.path(), true).is_none_or(|why| why == LeftOut::Excluded)
                && !entry.path().join(".git").exists()
        };
        let folders = self.discovery.hidden.iter().flat_map(|top| WalkDir::new(top).into_iter().filter_entry(is_users));
        let units = folders.flatten().filter(|folder| folder.path().join(UNIT_FILE).is_file());
        units.filter_map(|folder| self.directory(folder.path())).collect()
    }

    /// The files of someone else's module. A folder that is not there has none.
    pub fn foreign_files(&self, path: &Path) -> Result<Arc<[Listed]>, Problem> {
        let read = || if path.is_dir() { self.reader.foreign_files(path).map(Arc::from) } else { Ok(Arc::default()) };
        self.foreign.get(path.to_owned(), read)
    }

    /// Why a path is not the user's to write, if it is not.
    pub fn leaves_out(&self, path: &Path, is_directory: bool) -> Option<LeftOut> {
        self.reader.inheritance.at(path.parent().unwrap_or(path)).leaves_out(path, is_directory)
    }

    /// Unlike the walk, this also heeds the lists that are not committed, since they too would keep a copy out of git.
    pub fn would_git_ignore(&self, directory: &Path) -> bool {
        if directory.ancestors().any(|each| self.leaves_out(each, true) == Some(LeftOut::Ignored)) {
            return true;
        }
        let Some(repository) = repository_root(directory) else { return false };
        let mut own = GitignoreBuilder::new(repository);
        own.add(repository.join(".git/info/exclude"));
        let (global, _) = GitignoreBuilder::new(repository).build_global();
        let inside = directory.strip_prefix(repository).unwrap_or(Path::new(""));
        own.build().into_iter().chain([global]).any(|list| list.matched_path_or_any_parents(inside, true).is_ignore())
    }

    /// Whether git would pass over the file, or over a directory on the way to it.
    pub fn is_ignored(&self, file: &Path, below: &Path) -> bool {
        let inherited = self.reader.inheritance.at(below.parent().unwrap_or(below));
        let mut paths = file.ancestors().take_while(|path| path.starts_with(below));
        paths.any(|path| inherited.ignores(path, path != file))
    }

    pub fn settings(&self) -> Vec<Arc<Settings>> {
        self.reader.inheritance.settings.all_loaded()
    }
}
