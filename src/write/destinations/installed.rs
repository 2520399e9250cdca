//! An override file in a module that `terraform init` has put under `.terraform`.

use rayon::prelude::*;

use crate::project::{Folder, FolderId, FolderKind, Graph};
use crate::write::batch::Batch;
use crate::write::event::WriteEvent;
use crate::write::obstacle::Obstacle;
use crate::write::override_draft::{OverrideDraft, OverrideDrafts, override_changes};

pub fn accept(folder: &Folder) -> Result<(), Obstacle> {
    match &folder.kind {
        FolderKind::Installed { original: Some(original), .. } => Err(Obstacle::InstalledLink(original.clone())),
        _ if folder.override_location.is_none() => Err(Obstacle::NeedsInstalled),
        _ => Ok(()),
    }
}

pub fn finish(graph: &Graph, drafts: OverrideDrafts) -> Vec<Batch> {
    let batch = |(id, draft): (FolderId, OverrideDraft)| {
        let root = if let FolderKind::Installed { root, .. } = graph[id].kind { root } else { id };
        let mut batch = Batch::new(&graph[root].directory);
        batch.add(&graph[id].directory, draft.finish(&graph[id]).and_then(|new| override_changes(&graph[id], &new)));
        if batch.changes.iter().any(|change| change.after.is_some()) {
            batch.events.push(WriteEvent::NotLasting);
        }
        batch
    };
    drafts.into_par_iter().map(batch).collect()
}
