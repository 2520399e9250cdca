//! One directory on disk, with its files scanned.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::settings::Settings;
use super::unknown::UnknownUse;
use crate::config::terraform::{ConfigFile, FileName, LockFile};
use crate::config::terragrunt::{CACHE_FOLDER, Unit};
use crate::system::problem::Problem;

/// What the walk found in one directory, before any call or source is followed.
#[derive(Debug, Default)]
pub struct Directory {
    pub path: PathBuf,
    pub found_by: FoundBy,
    pub settings: Arc<Settings>,
    /// The Terraform files, in name order.
    pub files: Vec<ScannedFile>,
    pub unit: Option<UnitFile>,
    pub variable_files: Vec<PathBuf>,
    pub stack: Option<Arc<UserFile>>,
    /// A `terragrunt.hcl.json`, which tfsteady does not read.
    pub json_unit: Option<Arc<UserFile>>,
    /// The text of a unit whose includes cannot be worked out.
    pub unclear_text: String,
    /// What the files here that cannot be evaluated may use.
    pub(super) unknown_uses: Vec<UnknownUse>,
    /// The files of other kinds that may use a module.
    pub other_files: Vec<PathBuf>,
    /// The files from which a unit here takes, or may take, `generate` blocks.
    pub generate_block_files: Vec<PathBuf>,
    /// The nearest lock file, here or above.
    pub lock: Option<Arc<FoundLockFile>>,
    pub has_subdirectories: bool,
    /// Whether it has a lock file or a cache of its own, which only running in it leaves.
    pub was_run_in: bool,
}

/// What has led to a directory.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum FoundBy {
    Walk,
    /// The walk through hidden, ignored and linked folders.
    WiderWalk,
    /// A module's source.
    #[default]
    Source,
}

/// A Terraform file of a directory, with its blocks or with the reason why it cannot be read.
#[derive(Debug, Clone)]
pub struct ScannedFile {
    pub name: FileName,
    pub user_file: Arc<UserFile>,
    pub content: Result<Arc<ConfigFile>, Arc<BrokenFile>>,
}

/// A `terragrunt.hcl`, with its unit or with the reason why it cannot be read.
#[derive(Debug)]
pub struct UnitFile {
    pub user_file: Arc<UserFile>,
    pub content: Result<Arc<Unit>, Arc<BrokenFile>>,
}

/// Where a file is, and whether it is the user's to edit.
#[derive(Debug, Clone)]
pub struct UserFile {
    /// Free of links.
    pub path: PathBuf,
    /// The link by which it was found.
    pub link: Option<Box<UserFile>>,
    pub left_out: Option<LeftOut>,
}

/// Why a file is read but never reported or written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LeftOut {
    /// `exclude` or `--exclude` matches it.
    Excluded,
    /// A `.gitignore` matches it.
    Ignored,
    /// It lies in a copy of someone else's code.
    Cached,
    /// It lies in a hidden or a linked folder, and nothing that is visible leads to it.
    Hidden,
}

/// A file that cannot be read or parsed.
#[derive(Debug)]
pub struct BrokenFile {
    pub problem: Problem,
    pub user_file: Arc<UserFile>,
    /// The directories that it may call.
    pub called: Vec<PathBuf>,
}

#[derive(Debug)]
pub struct FoundLockFile {
    pub path: PathBuf,
    pub content: Result<Arc<LockFile>, Problem>,
}

impl UserFile {
    pub fn plain(path: &Path) -> Self {
        Self { path: path.to_owned(), link: None, left_out: None }
    }

    /// The file as its directory lists it: the link, if there is one.
    pub fn listed(&self) -> &Self {
        self.link.as_deref().unwrap_or(self)
    }
}

impl ScannedFile {
    /// Terraform cannot run with a broken file, so one that is also left out is taken to be absent when it runs. An
    /// override is the exception, because it may hold the list in force.
    pub fn is_broken_and_left_out(&self) -> bool {
        self.content.is_err() && self.user_file.listed().left_out.is_some() && !self.name.is_override()
    }
}

impl Directory {
    pub fn has_code(&self) -> bool {
        !self.files.is_empty() || self.unit.is_some() || self.stack.is_some() || self.json_unit.is_some()
    }

    pub fn is_empty(&self) -> bool {
        !self.has_code() && self.variable_files.is_empty() && self.other_files.is_empty()
    }

    /// Whether a stack's template is a unit too. A lock file alone does not tell, since templates have them as well.
    pub fn is_run_by_itself(&self) -> bool {
        let unit = self.unit.as_ref().and_then(|file| file.content.as_ref().ok());
        self.path.join(CACHE_FOLDER).exists()
            || self.has_own_lock() && unit.is_some_and(|unit| unit.works_without_a_stack())
    }

    pub fn has_own_lock(&self) -> bool {
        self.lock.as_ref().is_some_and(|lock| lock.path.parent() == Some(&self.path))
    }
}
