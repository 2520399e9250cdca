//! Finds the directories that hold configuration, in parallel.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use miette::Diagnostic;
use rayon::prelude::*;
use thiserror::Error;

use super::exclude::Excludes;
use super::filter::{Filter, Filters};
use super::scope::Scope;
use super::settings::{Configurations, Settings};
use crate::disk::{Disk, Entry, EntryKind, visible_files};
use crate::memo::Memo;
use crate::problem::Problem;
use crate::terraform::FileName;
use crate::terragrunt::UNIT_FILE;

/// Terragrunt files that tfsteady does not read, and says so.
const UNREAD_FILES: [&str; 2] = ["terragrunt.stack.hcl", "terragrunt.hcl.json"];

#[derive(Debug, Error, Diagnostic)]
enum NothingToRead {
    #[error("holds no Terraform, OpenTofu or Terragrunt file")]
    #[diagnostic(help("tfsteady reads *.tf, *.tofu, their JSON forms and terragrunt.hcl. Check the path."))]
    Directory,

    #[error("is not a file that tfsteady reads")]
    #[diagnostic(help(
        "It reads *.tf, *.tofu, their JSON forms and terragrunt.hcl. For a shared Terragrunt file, name the units that include it."
    ))]
    File,
}

#[derive(Debug)]
pub struct Directory {
    pub path: PathBuf,
    pub settings: Arc<Settings>,
    /// All the module's files, also those that only count towards what is in force.
    pub files: Vec<(FileName, Listed)>,
    pub unit: Option<Listed>,
    /// The nearest lock file, here or above.
    pub lock: Option<Arc<Path>>,
    pub unread: Vec<PathBuf>,
}

#[derive(Debug, Clone)]
pub struct Listed {
    pub path: PathBuf,
    pub is_link: bool,
    pub standing: Standing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Wanted,
    /// With the reason, as the end of a sentence about the file.
    LeftOut(&'static str),
}

#[derive(Default)]
pub struct Walk {
    pub directories: Vec<Directory>,
    pub problems: Vec<Problem>,
}

pub struct Walker<'a> {
    disk: &'a Disk,
    filters: Filters<'a>,
}

impl<'a> Walker<'a> {
    pub fn new(disk: &'a Disk, configurations: &'a Configurations<'a>, flag_excludes: &'a Excludes) -> Self {
        Self { disk, filters: Filters { configurations, flag_excludes, gitignores: Memo::default() } }
    }

    pub fn configurations(&self) -> &'a Configurations<'a> {
        self.filters.configurations
    }

    /// Each directory once, in path order.
    pub fn walk(&self, scope: &Scope) -> Walk {
        let trees = scope.directories.par_iter().map(|root| self.tree(root));
        let parents: BTreeSet<_> = scope.files.iter().filter_map(|file| file.parent()).collect();
        let named = parents
            .into_par_iter()
            .map(|parent| Walk::from(self.directory(parent, |path| scope.contains(path)).map(Some)));
        let mut walk = trees.chain(named).reduce(Walk::default, Walk::joined);

        let strangers = scope
            .files
            .iter()
            .filter(|file| !is_configuration(&file.file_name().unwrap_or_default().to_string_lossy()));
        walk.problems.extend(strangers.map(|file| Problem::in_file(file, NothingToRead::File)));
        walk.directories.retain(Directory::has_work);
        walk.directories.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        walk.directories.dedup_by(|a, b| a.path == b.path);
        walk
    }

    /// One directory by itself. The files that `is_named` refuses only count as context.
    pub fn directory(&self, path: &Path, is_named: impl Fn(&Path) -> bool) -> Result<Directory, Problem> {
        let (filter, is_left_out) = self.filters.at(path)?;
        let why_not = |file: &Path| match (is_left_out, is_named(file)) {
            (true, _) => Some("is in a directory that is excluded or ignored"),
            (_, false) => Some("is not among the PATHs"),
            _ => filter.leaves_out(file, false),
        };
        Ok(Directory::new(path, &filter, self.disk.list(path)?, why_not))
    }

    /// Whether nothing excludes or ignores a file, wherever it is.
    pub fn admits(&self, file: &Path) -> bool {
        let filter = self.filters.at(file.parent().unwrap_or(file));
        filter.is_ok_and(|(filter, is_left_out)| !is_left_out && filter.leaves_out(file, false).is_none())
    }

    fn tree(&self, root: &Path) -> Walk {
        let walk = match self.filters.at(root) {
            Ok((_, true)) => Walk::default(),
            Ok((filter, false)) => self
                .disk
                .list(root)
                .map_or_else(|problem| Err(problem).into(), |entries| self.descend(root, &filter, entries)),
            Err(problem) => Err(problem).into(),
        };
        if walk.directories.is_empty() && walk.problems.is_empty() && !holds_configuration(root) {
            return Err(Problem::in_file(root, NothingToRead::Directory)).into();
        }
        walk
    }

    fn descend(&self, path: &Path, filter: &Filter<'a>, entries: Vec<Entry>) -> Walk {
        let (subdirectories, files): (Vec<_>, _) =
            entries.into_iter().partition(|entry| entry.kind == EntryKind::Directory);
        let here = Some(Directory::new(path, filter, files, |file| filter.leaves_out(file, false)))
            .filter(Directory::has_work);
        let entered = subdirectories
            .par_iter()
            .filter(|entry| !entry.name.starts_with('.') && filter.leaves_out(&entry.path, true).is_none());
        let below = entered.map(|entry| self.enter(&entry.path, filter).unwrap_or_else(|problem| Err(problem).into()));
        below.reduce(Walk::default, Walk::joined).joined(Ok(here).into())
    }

    fn enter(&self, path: &Path, outer: &Filter<'a>) -> Result<Walk, Problem> {
        let entries = self.disk.list(path)?;
        let filter = self.filters.inside(outer, path, |name| entries.iter().any(|entry| entry.name == name))?;
        Ok(self.descend(path, &filter, entries))
    }
}

fn is_configuration(name: &str) -> bool {
    name == UNIT_FILE || UNREAD_FILES.contains(&name) || FileName::parse(name).is_some()
}

/// Tells a wrong path from one whose files are all excluded.
fn holds_configuration(root: &Path) -> bool {
    visible_files(root).any(|file| is_configuration(&file.file_name().unwrap_or_default().to_string_lossy()))
}

impl Directory {
    fn new(path: &Path, filter: &Filter, entries: Vec<Entry>, why_not: impl Fn(&Path) -> Option<&'static str>) -> Self {
        let mut directory = Self {
            path: path.to_owned(),
            settings: Arc::clone(&filter.settings),
            files: Vec::new(),
            unit: None,
            lock: filter.lock.clone(),
            unread: Vec::new(),
        };
        for entry in
            entries.into_iter().filter(|entry| entry.kind != EntryKind::Directory && is_configuration(&entry.name))
        {
            let standing = why_not(&entry.path).map_or(Standing::Wanted, Standing::LeftOut);
            let listed = Listed { is_link: entry.kind == EntryKind::Link, path: entry.path, standing };
            match (FileName::parse(&entry.name), standing) {
                (Some(name), _) => directory.files.push((name, listed)),
                (None, Standing::LeftOut(_)) => {}
                (None, Standing::Wanted) if entry.name == UNIT_FILE => directory.unit = Some(listed),
                (None, Standing::Wanted) => directory.unread.push(listed.path),
            }
        }
        directory
    }

    fn has_work(&self) -> bool {
        self.unit.is_some()
            || !self.unread.is_empty()
            || self.files.iter().any(|(_, file)| file.standing == Standing::Wanted)
    }

    pub fn has_links(&self) -> bool {
        self.files.iter().map(|(_, file)| file).chain(&self.unit).any(|file| file.is_link)
    }
}

impl Walk {
    fn joined(mut self, mut other: Self) -> Self {
        self.directories.append(&mut other.directories);
        self.problems.append(&mut other.problems);
        self
    }
}

impl From<Result<Option<Directory>, Problem>> for Walk {
    fn from(result: Result<Option<Directory>, Problem>) -> Self {
        match result {
            Ok(directory) => Self { directories: directory.into_iter().collect(), problems: Vec::new() },
            Err(problem) => Self { directories: Vec::new(), problems: vec![problem] },
        }
    }
}
