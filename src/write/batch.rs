//! Changes that are written together or not at all.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::event::WriteEvent;
use crate::language::edit::EditError;
use crate::system::disk::FileChange;
use crate::system::problem::Problem;
use crate::system::text::Text;

/// The changes in one directory. If one of them fails, the others are put back.
#[derive(Debug, Default)]
pub struct Batch {
    pub directory: PathBuf,
    /// In an order that leaves a working configuration after each.
    pub changes: Vec<FileChange>,
    pub problems: Vec<Problem>,
    /// What is worth saying if the changes are made.
    pub events: Vec<WriteEvent>,
    /// The files and the copies of modules that the batch is for, as a [`Route`](super::Route) names them.
    pub(super) targets: Vec<PathBuf>,
}

impl Batch {
    pub fn new(directory: &Path) -> Self {
        Self { directory: directory.to_owned(), ..Self::default() }
    }

    pub fn of(change: FileChange) -> Self {
        let batch = Self::beside(&change.path);
        Self { changes: vec![change], ..batch }
    }

    /// In the directory of `file`.
    pub(super) fn beside(file: &Path) -> Self {
        Self::new(file.parent().unwrap_or(file))
    }

    pub(super) fn add(&mut self, target: &Path, changes: Result<impl IntoIterator<Item = FileChange>, EditError>) {
        match changes {
            Ok(changes) => self.changes.extend(changes),
            Err(error) => self.problems.push(Problem::in_file(target, error)),
        }
        self.targets.push(target.to_owned());
    }

    /// Edits a file that the batch may change already. `before` is its text on disk.
    pub(super) fn amend(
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

    fn append(&mut self, mut other: Self) {
        self.changes.append(&mut other.changes);
        self.problems.append(&mut other.problems);
        self.events.append(&mut other.events);
        self.targets.append(&mut other.targets);
    }

    /// The directories in which an error holds it back.
    pub fn directories(&self) -> impl Iterator<Item = &Path> {
        self.changes.iter().filter_map(|change| change.path.parent()).chain([self.directory.as_path()])
    }
}

/// The batches of a run, one for each directory.
#[derive(Default)]
pub(super) struct Batches {
    by_directory: BTreeMap<PathBuf, Batch>,
    /// The files that change in the batch of another directory, as a unit does with the file that it includes.
    elsewhere: HashMap<PathBuf, PathBuf>,
}

impl Batches {
    pub fn extend(&mut self, batches: Vec<Batch>) {
        for batch in batches {
            for change in batch.changes.iter().filter(|change| change.path.parent() != Some(&batch.directory)) {
                self.elsewhere.insert(change.path.clone(), batch.directory.clone());
            }
            self.of_directory(&batch.directory).append(batch);
        }
    }

    pub fn of_directory(&mut self, directory: &Path) -> &mut Batch {
        self.by_directory.entry(directory.to_owned()).or_insert_with(|| Batch::new(directory))
    }

    /// The batch that changes the file already, or else that of its directory.
    pub fn of_file(&mut self, file: &Path) -> &mut Batch {
        let directory = self.elsewhere.get(file).cloned();
        self.of_directory(directory.as_deref().or(file.parent()).unwrap_or(file))
    }

    pub fn changes(&self, file: &Path) -> bool {
        let directory = self.elsewhere.get(file).map(PathBuf::as_path).or(file.parent());
        let batch = directory.and_then(|directory| self.by_directory.get(directory));
        batch.is_some_and(|batch| batch.changes.iter().any(|change| change.path == file))
    }

    /// Makes one batch of those that change the files.
    pub fn join(&mut self, files: &[PathBuf]) {
        let mut joined: Option<Batch> = None;
        for file in files {
            let directory = self.of_file(file).directory.clone();
            let Some(batch) = self.by_directory.remove(&directory) else { continue };
            match &mut joined {
                Some(first) => first.append(batch),
                None => joined = Some(batch),
            }
        }
        self.extend(joined.into_iter().collect());
    }

    pub fn into_vec(self) -> Vec<Batch> {
        self.by_directory.into_values().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_that_share_a_directory_end_in_one_batch() {
        let file = |directory: &str| Path::new(directory).join("main.tf");
        let mut batches = Batches::default();
        batches.extend(["a", "b", "c", "d"].map(|each| Batch::of(FileChange::new(&file(each), None, None))).into());
        batches.join(&[file("a"), file("b")]);
        batches.join(&[file("c"), file("b")]);
        let sizes: Vec<_> = batches.into_vec().iter().map(|batch| batch.changes.len()).collect();
        assert_eq!(sizes, [3, 1]);
    }
}
