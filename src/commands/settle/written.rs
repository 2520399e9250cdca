//! The files that a run has written, the roots that each of them reaches, and putting them back.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::planner::Planner;
use crate::engine::{Cause, Finding, NoteKind, Remedy, Status};
use crate::project::Options;
use crate::system::disk::{FileChange, FileKind, Interrupts, write_all};
use crate::system::problem::Problem;
use crate::write::WriteEvent;

/// An edit is named by its position among the changes, and a root by its position in the estate.
pub(super) struct WrittenFiles<'a> {
    changes: &'a [FileChange],
    /// For each edit that has not been put back, the roots that it reaches.
    in_force: BTreeMap<usize, BTreeSet<usize>>,
    /// The edits that work only together: those of one finding, and those of one batch in several directories.
    groups: Vec<BTreeSet<usize>>,
    by_path: BTreeMap<&'a Path, usize>,
}

impl<'a> WrittenFiles<'a> {
    pub fn new(
        changes: &'a [FileChange],
        findings: &[Finding],
        inseparable: &[Vec<PathBuf>],
        planner: &Planner,
        options: &Options,
    ) -> Self {
        let estate = planner.estate;
        let by_path = changes.iter().enumerate().map(|(edit, change)| (change.path.as_path(), edit)).collect();
        let mut edits = Self { changes, in_force: BTreeMap::new(), groups: Vec::new(), by_path };

        let mut reached = vec![BTreeSet::new(); changes.len()];
        let read_by_each = estate.map_files(planner.path, options, |files| {
            (0..changes.len()).filter(|&edit| files.has(&changes[edit].path)).collect::<Vec<_>>()
        });
        for (root, read) in read_by_each.into_iter().enumerate() {
            for edit in read {
                reached[edit].insert(root);
            }
        }
        for finding in findings {
            let own = edits.of_finding(finding);
            // The trace has shown that this root reads the file, whatever kind of file it is.
            if let Cause::Adopted { root, .. } = &finding.cause {
                let position = estate.roots.binary_search_by(|each| each.directory.cmp(root)).ok();
                own.iter().for_each(|&edit| reached[edit].extend(position));
            }
            edits.groups.push(own);
        }
        let batches: Vec<_> = inseparable.iter().map(|paths| edits.at_or_below(paths)).collect();
        edits.groups.extend(batches);
        edits.groups.retain(|group| group.len() > 1);
        for (edit, roots) in reached.into_iter().enumerate() {
            // No edit goes without a second plan.
            edits.in_force.insert(edit, if roots.is_empty() { (0..estate.roots.len()).collect() } else { roots });
        }
        edits
    }

    fn at_or_below(&self, paths: &[PathBuf]) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        for path in paths {
            let below = self.by_path.range(path.as_path()..).take_while(|(file, _)| file.starts_with(path));
            found.extend(below.map(|(_, edit)| edit));
        }
        found
    }

    fn of_finding(&self, finding: &Finding) -> BTreeSet<usize> {
        match &finding.remedy {
            Remedy::Write(_, route) if finding.status == Status::Fixed => self.at_or_below(&route.targets),
            _ => BTreeSet::new(),
        }
    }

    /// The roots that the edits in force reach.
    pub fn reached(&self) -> BTreeSet<usize> {
        self.in_force.values().flatten().copied().collect()
    }

    pub fn reached_by(&self, finding: &Finding) -> BTreeSet<usize> {
        self.of_finding(finding).iter().filter_map(|edit| self.in_force.get(edit)).flatten().copied().collect()
    }

    /// Terraform does not plan in these roots until it has taken note of a call's new source.
    pub fn reached_by_copies(&self) -> BTreeSet<usize> {
        let is_copy = |edit: usize| matches!(self.changes[edit].kind, FileKind::Copied { .. });
        self.in_force.iter().filter(|(edit, _)| is_copy(**edit)).flat_map(|(_, roots)| roots).copied().collect()
    }

    /// Puts back the edits that reach these roots. Returns all the roots that they reached, and the errors.
    pub fn put_back(&mut self, failed: &BTreeSet<usize>, top: &Path) -> (BTreeSet<usize>, Vec<Problem>) {
        let reaching = self.in_force.iter().filter(|(_, roots)| !roots.is_disjoint(failed));
        let mut undone: BTreeSet<_> = reaching.map(|(&edit, _)| edit).collect();
        while let Some(group) = self.groups.iter().find(|each| !each.is_disjoint(&undone) && !each.is_subset(&undone)) {
            undone.extend(group);
        }
        let (mut reached, mut problems) = (BTreeSet::new(), Vec::new());
        for edit in undone.into_iter().rev() {
            let Some(roots) = self.in_force.remove(&edit) else { continue };
            reached.extend(roots);
            problems.extend(write_all(top, &[self.changes[edit].reversed()], &Interrupts::default()).err());
        }
        (reached, problems)
    }

    pub fn is_in_force(&self, finding: &Finding) -> bool {
        finding.status == Status::Fixed && self.of_finding(finding).iter().all(|edit| self.in_force.contains_key(edit))
    }

    /// Whether the note is about the writing, and still true.
    pub fn note_still_holds(&self, note: &NoteKind) -> bool {
        match note {
            NoteKind::Write(
                WriteEvent::HardLink(path) | WriteEvent::Vendored(path, _) | WriteEvent::Regenerate(path),
            ) => self.at_or_below(std::slice::from_ref(path)).iter().all(|edit| self.in_force.contains_key(edit)),
            _ => is_about_the_writing(note) && !self.in_force.is_empty(),
        }
    }

    pub fn files_written(&self) -> usize {
        self.in_force.keys().filter(|&&edit| !matches!(self.changes[edit].kind, FileKind::Copied { .. })).count()
    }
}

pub(super) fn is_about_the_writing(note: &NoteKind) -> bool {
    use WriteEvent::{HardLink, NotLasting, Regenerate, Vendored};
    matches!(
        note,
        NoteKind::IdleFlag(..)
            | NoteKind::StillUnset(..)
            | NoteKind::Write(HardLink(_) | NotLasting | Vendored(..) | Regenerate(_))
    )
}
