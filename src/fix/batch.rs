//! Changes that are written together or not at all.

use std::path::{Path, PathBuf};

use crate::analyze::NoteKind;
use crate::disk::Change;
use crate::edit::EditError;
use crate::problem::Problem;

#[derive(Debug, Default)]
pub struct Batch {
    pub directory: PathBuf,
    /// In an order that leaves a working configuration after each.
    pub changes: Vec<Change>,
    pub problems: Vec<Problem>,
    /// What is worth saying if the changes are made.
    pub notes: Vec<NoteKind>,
    /// What findings call the things that change.
    pub(super) targets: Vec<PathBuf>,
}

impl Batch {
    pub fn new(directory: &Path) -> Self {
        Self { directory: directory.to_owned(), ..Self::default() }
    }

    pub(super) fn add(&mut self, target: &Path, changes: Result<impl IntoIterator<Item = Change>, EditError>) {
        match changes {
            Ok(changes) => self.changes.extend(changes),
            Err(error) => self.problems.push(Problem::in_file(target, error)),
        }
        self.targets.push(target.to_owned());
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.changes.append(&mut other.changes);
        self.problems.append(&mut other.problems);
        self.notes.append(&mut other.notes);
        self.targets.append(&mut other.targets);
    }

    /// The directories in which an error holds it back.
    pub fn directories(&self) -> impl Iterator<Item = &Path> {
        self.changes.iter().filter_map(|change| change.path.parent()).chain([self.directory.as_path()])
    }
}
