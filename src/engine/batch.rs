//! One directory's findings and new texts. They are written together or not at all.

use std::path::Path;

use super::request::{Mode, Request};
use crate::disk::{Change, write_all};
use crate::edit::{EditError, Splice};
use crate::outcome::{Fix, Note, Outcome, Status};
use crate::problem::Problem;
use crate::syntax::Text;

pub(super) struct Batch {
    pub outcome: Outcome,
    /// Whether the result might differ if it were known which roots use the directory.
    pub has_guessed_version: bool,
    changes: Vec<Change>,
    mode: Mode,
}

impl Batch {
    pub fn new(mode: Mode) -> Self {
        Self { outcome: Outcome::default(), has_guessed_version: false, changes: Vec::new(), mode }
    }

    /// A plain report has no use for the new texts.
    pub fn wants_texts(&self) -> bool {
        self.mode != Mode::Report
    }

    pub fn fail(&mut self, problem: Problem) {
        self.outcome.errors.push(problem);
    }

    pub fn change(&mut self, path: &Path, before: Option<&Text>, after: Result<Option<Text>, EditError>) {
        match after {
            Ok(after) => self.changes.push(Change { path: path.to_owned(), before: before.cloned(), after }),
            Err(error) => self.fail(Problem::in_file(path, error)),
        }
    }

    pub fn is_changing(&self, path: &Path) -> bool {
        self.changes.iter().any(|change| change.path == path)
    }

    /// Forgets all that was found and planned, and says why.
    pub fn abandon(&mut self, why: Note) {
        *self = Self::new(self.mode);
        self.outcome.notes.push(why);
    }

    /// Offers a change that cannot be split by finding as the fix of each finding that has none.
    pub fn preview_whole(&mut self, request: &Request, path: &Path, before: &Text, after: &Text) {
        let splice = Splice::minimal(before, 0..before.len(), after);
        let fixable = self
            .outcome
            .findings
            .iter_mut()
            .filter(|finding| request.wants_previews && finding.status == Status::Fixable);
        for preview in
            fixable.map(|finding| finding.preview.get_or_insert_default()).filter(|preview| preview.fixes.is_empty())
        {
            preview.fixes.push(Fix { file: path.to_owned(), before: before.clone(), splice: splice.clone() });
        }
    }

    pub fn finish(mut self) -> Outcome {
        match self.mode {
            _ if !self.outcome.errors.is_empty() => {}
            Mode::Report => {}
            Mode::Diff => self.outcome.changes = self.changes,
            Mode::Write => match write_all(
                self.changes.first().and_then(|change| change.path.parent()).unwrap_or(Path::new("")),
                &self.changes,
                &Default::default(),
            ) {
                Ok(()) => {
                    self.outcome.tally.files_written += self.changes.len();
                    let written = self.outcome.findings.iter_mut().filter(|finding| finding.status == Status::Fixable);
                    written.for_each(|finding| finding.status = Status::Fixed);
                }
                Err(problem) => self.outcome.errors.push(problem),
            },
        }
        self.outcome
    }
}
