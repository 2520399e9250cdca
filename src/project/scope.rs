//! The PATHs of the command line. They limit what is reported and written, and not what is read.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use miette::Diagnostic;
use thiserror::Error;

use super::reader::is_configuration;
use crate::system::disk::Disk;
use crate::system::paths::{RealPath, lies_in};
use crate::system::problem::Problem;

#[derive(Debug, Error, Diagnostic)]
#[error("cannot be found: {0}")]
#[diagnostic(help("Name a directory, or a Terraform, OpenTofu or Terragrunt file."))]
struct NoSuchPath(std::io::Error);

#[derive(Debug, Default)]
pub struct PathScope {
    pub directories: BTreeSet<PathBuf>,
    pub files: BTreeSet<PathBuf>,
}

impl PathScope {
    pub fn new(paths: &[PathBuf], disk: &Disk, problems: &mut Vec<Problem>) -> Self {
        let mut scope = Self::default();
        for path in paths {
            match Self::resolve(path) {
                Ok(directory) if directory.is_dir() => {
                    scope.directories.insert(directory);
                }
                Ok(file) => match file.symlink_metadata() {
                    Err(error) if !disk.buffers.contains_key(&file) => {
                        problems.push(Problem::in_file(&file, NoSuchPath(error)))
                    }
                    _ => {
                        scope.files.insert(file);
                    }
                },
                Err(problem) => problems.push(problem),
            }
        }
        scope
    }

    /// Absolute and free of links, except that a file keeps its own name: it is judged with the
    /// directory that it is listed in, and need not exist yet.
    pub fn resolve(path: &Path) -> Result<PathBuf, Problem> {
        let resolved = std::path::absolute(path).and_then(|absolute| match (absolute.parent(), absolute.file_name()) {
            // Where case does not matter, this finds the name under which the file is listed.
            _ if absolute.is_file() && !absolute.is_symlink() => absolute.real_path(),
            (Some(parent), Some(name)) if !absolute.is_dir() => Ok(parent.real_path()?.join(name)),
            _ => absolute.real_path(),
        });
        resolved.map_err(|error| Problem::in_file(path, NoSuchPath(error)))
    }

    pub fn of_file(file: &Path) -> Self {
        Self { files: [file.to_owned()].into(), ..Self::default() }
    }

    pub fn contains(&self, path: &Path) -> bool {
        // The usual run has one PATH, and one comparison is far quicker than one for each folder on the way.
        let is_in_first = self.directories.first().is_some_and(|first| lies_in(path, first));
        is_in_first || self.files.contains(path) || path.ancestors().any(|ancestor| self.directories.contains(ancestor))
    }

    /// The PATHs that are files of another kind than Terraform's, a unit's or a stack's.
    pub fn other_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|file| !is_configuration(&file.file_name().unwrap_or_default().to_string_lossy()))
    }

    /// Whether a PATH is this directory, or lies below it.
    pub fn leads_through(&self, directory: &Path) -> bool {
        let from_here = (Bound::Included(directory), Bound::Unbounded);
        let has_one = |paths: &BTreeSet<PathBuf>| {
            paths.range::<Path, _>(from_here).next().is_some_and(|next| next.starts_with(directory))
        };
        has_one(&self.directories) || has_one(&self.files)
    }

    /// Whether anything in or below the directory is inside the PATHs.
    pub fn touches(&self, directory: &Path) -> bool {
        self.contains(directory) || self.leads_through(directory)
    }

    /// The PATHs, with each file replaced by its directory.
    pub fn folders(&self) -> BTreeSet<&Path> {
        self.directories
            .iter()
            .map(PathBuf::as_path)
            .chain(self.files.iter().filter_map(|file| file.parent()))
            .collect()
    }
}
