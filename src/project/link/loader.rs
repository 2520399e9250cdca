//! Reads the directories that the walk did not find, each of them once.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::terragrunt::Locator;
use crate::project::directory::{Directory, FoundBy, LeftOut, ScannedFile};
use crate::project::discover::Discovery;
use crate::project::options::Options;
use crate::project::reader::Reader;
use crate::project::settings::Settings;
use crate::system::memo::Memo;
use crate::system::paths::RealPath;
use crate::system::problem::Problem;
use crate::system::progress::Progress;

pub(super) struct Loader<'a> {
    pub options: &'a Options,
    pub locator: Locator<'a>,
    discovery: &'a Discovery,
    pub reader: Reader<'a>,
    directories: Memo<PathBuf, Option<Arc<Directory>>>,
    real_files: Memo<OsString, Option<PathBuf>>,
    foreign: Memo<PathBuf, Result<Arc<[ScannedFile]>, Problem>>,
}

impl<'a> Loader<'a> {
    pub fn new(discovery: &'a Discovery, options: &'a Options, progress: &'a Progress) -> Self {
        Self {
            options,
            locator: Locator::new(&options.code_locations, progress),
            discovery,
            reader: Reader::new(options),
            directories: Memo::default(),
            real_files: Memo::default(),
            foreign: Memo::default(),
        }
    }

    /// One of the user's directories, by any path that leads to it. `None` if it cannot be listed.
    pub fn directory(&self, path: &Path) -> Option<Arc<Directory>> {
        if let Some(found) = self.discovery.directories.get(path) {
            return Some(Arc::clone(found));
        }
        self.directories.get(path.to_owned(), || match path.real_path() {
            Ok(real) if real != path => self.directory(&real),
            _ => self.reader.directory_at(path, FoundBy::Source).ok().map(Arc::new),
        })
    }

    pub fn is_walked(&self, directory: &Path) -> bool {
        self.discovery.directories.get(directory).is_some_and(|found| found.found_by == FoundBy::Walk)
    }

    /// The walk has shown that its directories are free of links.
    pub fn real_directory(&self, path: &Path) -> Option<PathBuf> {
        self.discovery.directories.get(path).map(|found| found.path.clone()).or_else(|| path.real_path().ok())
    }

    /// `None` if it does not exist. Thousands of units include the same few files.
    pub fn real_file(&self, path: &Path) -> Option<PathBuf> {
        let find = || self.real_files.get(path.into(), || path.real_path().ok());
        self.real_files.known(path.as_os_str()).unwrap_or_else(find)
    }

    /// The files of someone else's module. A folder that is not there has none.
    pub fn foreign_files(&self, path: &Path) -> Result<Arc<[ScannedFile]>, Problem> {
        let read = || if path.is_dir() { self.reader.foreign_files(path).map(Arc::from) } else { Ok(Arc::default()) };
        self.foreign.get(path.to_owned(), read)
    }

    /// Why a path is not the user's to write, if it is not.
    pub fn leaves_out(&self, path: &Path, is_directory: bool) -> Option<LeftOut> {
        self.reader.inheritance.at(path.parent().unwrap_or(path)).leaves_out(path, is_directory)
    }

    pub fn settings(&self) -> Vec<Arc<Settings>> {
        self.reader.inheritance.settings.all_loaded()
    }
}
