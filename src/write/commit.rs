//! The sixth pass: writes the files. Only here does a finding become `fixed`.

use foldhash::HashSet;
use rayon::prelude::*;

use super::batch::Batch;
use crate::engine::finding::{Finding, Status};
use crate::engine::log::NoteKind;
use crate::system::disk::{FileChange, FileKind, Interrupts, has_other_names, write_all};
use crate::system::problem::Problem;

#[derive(Debug, Default)]
pub struct Committed {
    pub written: Vec<FileChange>,
    pub problems: Vec<Problem>,
    pub notes: Vec<NoteKind>,
}

pub fn commit(batches: Vec<Batch>, findings: &mut [Finding]) -> Committed {
    if batches.is_empty() {
        return Committed::default();
    }
    let write = |batch: &Batch, interrupts: &Interrupts| {
        let own = batch.changes.iter().filter(|change| change.kind != FileKind::Cached);
        let linked: Vec<_> = own.map(|change| change.path.clone()).filter(|path| has_other_names(path)).collect();
        write_all(&batch.directory, &batch.changes, interrupts).map(|()| linked)
    };
    let results: Vec<_> =
        Interrupts::deferred(|interrupts| batches.par_iter().map(|batch| write(batch, interrupts)).collect());

    let (mut committed, mut reached) = (Committed::default(), HashSet::default());
    for (batch, result) in batches.into_iter().zip(results) {
        match result {
            Ok(unlinked) => {
                committed.notes.extend(unlinked.into_iter().map(NoteKind::HardLink).chain(batch.notes));
                committed.written.extend(batch.changes);
                reached.extend(batch.targets);
            }
            Err(problem) => committed.problems.push(problem),
        }
    }
    for finding in findings.iter_mut().filter(|finding| finding.status == Status::Fixable) {
        if !finding.targets.is_empty() && finding.targets.iter().all(|target| reached.contains(target)) {
            finding.status = Status::Fixed;
        }
    }
    committed
}
