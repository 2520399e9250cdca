//! What comes of a run.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::cause::Cause;
use super::finding::{Finding, Remedy, Status};
use super::log::{FaultKind, Log, NoteKind};
use crate::rules::Rule;
use crate::system::disk::{FileChange, FileKind};
use crate::system::problem::Problem;
use crate::write::{Batch, Mode, WriteEvent, commit, fix_in_place, fix_of_file};

/// A unit's change cannot be split by finding. With more findings than this, only the first offers it.
const MOST_REPEATS: usize = 8;

/// The fix for one value takes as long as an edit to its whole file, so a file with more of them gets only that edit.
const MOST_VALUES: usize = 64;

/// What every command returns, and in `output` what only this one does.
#[derive(Debug, Default)]
pub struct Outcome<T> {
    pub findings: Vec<Finding>,
    pub log: Log,
    /// What was written, or with `--diff` what would be.
    pub changes: Vec<FileChange>,
    /// The files of each batch that was written in several directories. One of them does not work without the others.
    pub inseparable: Vec<Vec<PathBuf>>,
    /// The rules that hold in the PATHs.
    pub rules: Vec<Arc<Rule>>,
    pub output: T,
    /// The new texts that were made, whether they were written or not.
    drafted: Vec<FileChange>,
}

impl<T: Default> Outcome<T> {
    pub fn failed(problems: &[Problem]) -> Self {
        let mut outcome = Self::default();
        problems.iter().for_each(|problem| outcome.log.fail(problem));
        outcome
    }
}

impl<T> Outcome<T> {
    pub(super) fn new(findings: Vec<Finding>, log: Log, rules: Vec<Arc<Rule>>, output: T) -> Self {
        Self { findings, log, changes: Vec::new(), inseparable: Vec::new(), rules, output, drafted: Vec::new() }
    }

    /// The same outcome with another output.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        let Self { findings, log, changes, inseparable, rules, output, drafted } = self;
        Outcome { findings, log, changes, inseparable, rules, output: convert(output), drafted }
    }

    /// An error holds back its directory. Under a single plan, it holds back everything.
    pub(super) fn free_of_errors(&mut self, mut batches: Vec<Batch>, has_one_plan: bool) -> Vec<Batch> {
        batches.iter().flat_map(|batch| &batch.problems).for_each(|problem| self.log.fail(problem));
        // The changes that a broken file affects were already refused when they were routed.
        let about_resources = self.log.faults.iter().filter(|fault| !matches!(fault.kind, FaultKind::Found(_)));
        let held: HashSet<_> = about_resources.filter_map(|fault| fault.file()?.parent()).collect();
        if has_one_plan && !self.log.faults.is_empty() {
            batches.clear();
        }
        batches.retain(|batch| batch.problems.is_empty() && !batch.directories().any(|each| held.contains(each)));
        batches
    }

    pub(super) fn write(&mut self, batches: Vec<Batch>, mode: Mode) {
        self.drafted = batches.iter().flat_map(|batch| &batch.changes).cloned().collect();
        match mode {
            Mode::Report => {}
            Mode::Diff => batches.into_iter().for_each(|batch| self.record(batch.changes, batch.events)),
            Mode::Write => {
                let is_spread = |batch: &&Batch| batch.directories().any(|each| each != batch.directory);
                let paths = |batch: &Batch| batch.changes.iter().map(|change| change.path.clone()).collect();
                self.inseparable = batches.iter().filter(is_spread).map(paths).collect();
                let committed = commit(batches);
                for finding in &mut self.findings {
                    if matches!(&finding.remedy, Remedy::Write(_, route) if committed.has_written(route)) {
                        finding.status = Status::Fixed;
                    }
                }
                let own = committed.written.iter().filter(|change| !matches!(change.kind, FileKind::Copied { .. }));
                self.log.tally.files_written = own.count();
                committed.problems.iter().for_each(|problem| self.log.fail(problem));
                self.record(committed.written, committed.events);
            }
        }
    }

    fn record(&mut self, changes: Vec<FileChange>, events: Vec<WriteEvent>) {
        self.changes.extend(changes);
        events.into_iter().for_each(|event| self.log.note(None, NoteKind::Write(event)));
    }

    /// Gives each finding the edits that fix it alone, for an editor or a code review. A fix is offered whole or not
    /// at all, since a part of a change to several files would break the unit.
    pub fn add_fixes(&mut self) {
        let mut by_file: HashMap<PathBuf, Vec<&mut Finding>> = HashMap::default();
        let mut values: HashMap<PathBuf, usize> = HashMap::default();
        for finding in self.findings.iter().filter(|finding| matches!(finding.cause, Cause::Adopted { .. })) {
            *values.entry(finding.subject.place.file.clone()).or_default() += 1;
        }
        for finding in &mut self.findings {
            let Remedy::Write(changes, route) = &finding.remedy else { continue };
            let is_one_of_many = values.get(&finding.subject.place.file).is_some_and(|&count| count > MOST_VALUES);
            if !is_one_of_many && let Some(fixes) = fix_in_place(changes, route) {
                finding.fixes = fixes;
            } else if let [target] = &route.targets[..] {
                by_file.entry(target.clone()).or_default().push(finding);
            }
        }
        for change in &self.drafted {
            let Some(findings) = by_file.get_mut(&change.path) else { continue };
            let (fix, repeats) = (fix_of_file(change), if findings.len() <= MOST_REPEATS { findings.len() } else { 1 });
            findings[..repeats].iter_mut().for_each(|finding| finding.fixes.extend(fix.clone()));
        }
    }
}
