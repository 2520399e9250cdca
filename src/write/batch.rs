//! Changes that are written together or not at all.

use std::path::{Path, PathBuf};

use crate::engine::log::NoteKind;
use crate::language::edit::EditError;
use crate::system::disk::FileChange;
use crate::system::problem::Problem;
use crate::system::text::Text;

#[derive(Debug, Default)]
pub struct Batch {
    pub directory: PathBuf,
    /// In an order that leaves a working configuration after each.
    pub changes: Vec<FileChange>,
    pub problems: Vec<Problem>,
    /// What is worth saying if the changes are made.
    pub notes: Vec<NoteKind>,
    /// What findings call the things that change.
    pub targets: Vec<PathBuf>,
}

impl Batch {
    pub fn new(directory: &Path) -> Self {
        Self { directory: directory.to_owned(), ..Self::default() }
    }

    pub fn add(&mut self, target: &Path, changes: Result<impl IntoIterator<Item = FileChange>, EditError>) {
        match changes {
            Ok(changes) => self.changes.extend(changes),
            Err(error) => self.problems.push(Problem::in_file(target, error)),
        }
        self.targets.push(target.to_owned());
    }

    /// Edits a file that the batch may change already. `before` is its text on disk.
    pub fn amend(
        &mut self,
        path: &Path,
        before: &Text,
        edit: impl FnOnce(&Text) -> Result<Text, EditError>,
    ) -> Result<(), EditError> {
        match self.changes.iter_mut().find(|change| change.path == path).and_then(|change| change.after.as_mut()) {
            Some(text) => *text = edit(text)?,
            None => {
                let after = edit(before)?;
                self.changes
                    .extend((*after != **before).then(|| FileChange::new(path, Some(before.clone()), Some(after))));
            }
        }
        Ok(())
    }

    pub fn append(&mut self, mut other: Self) {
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
