//! The fifth pass: makes each new text, reads it again, and confirms that only the intended entries changed.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::blocks::UnitBlocks;
use super::drafts::{Drafts, OverrideDraft, UnitDraft};
use super::finding::{Finding, Fix};
use crate::disk::Change;
use crate::edit::{EditError, Splice, rewrite};
use crate::overrides::OverrideFile;
use crate::problem::Problem;
use crate::project::{Folder, Graph, Site};
use crate::syntax::Text;
use crate::terragrunt::Unit;

/// A unit's change cannot be split by finding. With more findings than this, only the first offers it.
const MOST_REPEATS: usize = 8;

/// The changes of one directory, which are written together or not at all.
#[derive(Debug, Default)]
pub struct Batch {
    pub directory: PathBuf,
    pub changes: Vec<Change>,
    pub problems: Vec<Problem>,
    /// What findings call the things that change.
    pub(super) targets: Vec<PathBuf>,
}

struct Verified {
    directory: PathBuf,
    target: PathBuf,
    changes: Result<Vec<Change>, EditError>,
}

pub fn verify(graph: &Graph, drafts: Drafts) -> Vec<Batch> {
    let of_file = |path: &Path, before: &Text, after: Result<Option<Text>, EditError>| {
        let change = |after| Change { path: path.to_owned(), before: Some(before.clone()), after: Some(after) };
        let changes = after.map(|after| Vec::from_iter(after.map(change)));
        Verified { directory: path.parent().unwrap_or(path).to_owned(), target: path.to_owned(), changes }
    };
    let files = drafts
        .files
        .into_par_iter()
        .map(|(path, (file, edits))| of_file(&path, &file.document.text, rewrite(&file.document, &edits).map(Some)));
    let units = drafts.units.into_par_iter().map(|(id, draft)| {
        let unit = &graph.units[id.0].unit;
        of_file(&unit.path, &unit.document.text, unit_text(graph, unit, draft))
    });
    let installed = drafts.installed.into_par_iter().map(|(id, draft)| {
        let root = if let Site::Installed { root, .. } = graph[id].site { root } else { id };
        Verified {
            directory: graph[root].directory.clone(),
            target: graph[id].directory.clone(),
            changes: installed_changes(&graph[id], draft),
        }
    });

    let mut batches: BTreeMap<PathBuf, Batch> = BTreeMap::new();
    for Verified { directory, target, changes } in files.chain(units).chain(installed).collect::<Vec<_>>() {
        let batch = batches.entry(directory.clone()).or_insert_with(|| Batch { directory, ..Batch::default() });
        match changes {
            Ok(changes) => batch.changes.extend(changes),
            Err(error) => batch.problems.push(Problem::in_file(&target, error)),
        }
        batch.targets.push(target);
    }
    batches.into_values().collect()
}

fn unit_text(graph: &Graph, unit: &Unit, draft: UnitDraft) -> Result<Option<Text>, EditError> {
    let mut blocks = UnitBlocks::new(unit);
    for (block, edits) in draft.handwritten {
        blocks.edits.edit_handwritten(block, edits)?;
    }
    for (id, draft) in draft.overrides {
        blocks.put(&graph[id], &new_override(&graph[id], draft)?)?;
    }
    blocks.edits.finish()
}

fn new_override(folder: &Folder, draft: OverrideDraft) -> Result<OverrideFile, EditError> {
    let slot = folder.slot.as_ref().ok_or(EditError::Unreadable)?;
    let adds_entries = draft.edits.iter().any(|each| !each.edit.additions.is_empty());
    let file = match (draft.refreshed, &slot.existing) {
        (Some(refreshed), _) => refreshed,
        (None, Some(ours)) if adds_entries => ours.file.named(&slot.name)?,
        (None, Some(ours)) => ours.file.clone(),
        (None, None) => OverrideFile::empty(&slot.name, slot.source.as_deref().ok_or(EditError::Unreadable)?)?,
    };
    file.edited(draft.edits)?.pruned()
}

fn installed_changes(folder: &Folder, draft: OverrideDraft) -> Result<Vec<Change>, EditError> {
    let new = new_override(folder, draft)?;
    let mut written = Change { path: folder.directory.join(new.name()), before: None, after: None };
    if !new.is_empty() {
        written.after = Some(new.file.document.text.clone());
    }
    let mut changes = Vec::new();
    if let Some(old) = folder.ours().map(|ours| &ours.member.file) {
        let before = Some(old.document.text.clone());
        if old.path == written.path {
            written.before = before;
        } else {
            changes.push(Change { path: old.path.clone(), before, after: None });
        }
    }
    if written.before.is_some() || written.after.is_some() {
        changes.insert(0, written);
    }
    Ok(changes)
}

/// Gives the findings that change a unit's file the whole of that change as their fix.
pub fn offer_unit_changes(findings: &mut [Finding], batches: &[Batch]) {
    let mut by_file: HashMap<PathBuf, Vec<&mut Finding>> = HashMap::new();
    for finding in findings.iter_mut().filter(|finding| finding.fixes.is_empty()) {
        if let Some(target) = finding.targets.first().cloned() {
            by_file.entry(target).or_default().push(finding);
        }
    }
    for change in batches.iter().flat_map(|batch| &batch.changes) {
        let (Some(findings), Some(before), Some(after)) =
            (by_file.get_mut(&change.path), &change.before, &change.after)
        else {
            continue;
        };
        let fix = Fix {
            file: change.path.clone(),
            before: before.clone(),
            splice: Splice::minimal(before, 0..before.len(), after),
        };
        let repeats = if findings.len() <= MOST_REPEATS { findings.len() } else { 1 };
        findings[..repeats].iter_mut().for_each(|finding| finding.fixes.push(fix.clone()));
    }
}
