//! Writes the files.

use std::path::PathBuf;

use foldhash::HashSet;
use rayon::prelude::*;

use super::batch::Batch;
use super::event::WriteEvent;
use super::route::Route;
use crate::system::disk::{FileChange, FileKind, Interrupts, has_other_names, write_all};
use crate::system::problem::Problem;

#[derive(Debug, Default)]
pub struct Committed {
    pub written: Vec<FileChange>,
    pub problems: Vec<Problem>,
    pub events: Vec<WriteEvent>,
    reached: HashSet<PathBuf>,
}

impl Committed {
    /// Whether all that the route leads to was written. Nothing else may be called fixed.
    pub fn has_written(&self, route: &Route) -> bool {
        !route.targets.is_empty() && route.targets.iter().all(|target| self.reached.contains(target))
    }
}

pub fn commit(batches: Vec<Batch>) -> Committed {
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

    let mut committed = Committed::default();
    for (batch, result) in batches.into_iter().zip(results) {
        match result {
            Ok(unlinked) => {
                committed.events.extend(unlinked.into_iter().map(WriteEvent::HardLink).chain(batch.events));
                committed.written.extend(batch.changes);
                committed.reached.extend(batch.targets);
            }
            Err(problem) => committed.problems.push(problem),
        }
    }
    committed
}
