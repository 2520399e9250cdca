//! The fifth pass: makes each new text, reads it again, and confirms that only the intended entries changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use rayon::prelude::*;

use super::batch::Batch;
use super::copies::{add_vendored, override_changes};
use super::drafts::{Drafts, Group};
use super::finding::{Finding, Fix};
use crate::analyze::NoteKind;
use crate::config::overrides::BlockEdits;
use crate::language::edit::{EditError, Edits, Splice, rewrite};
use crate::language::syntax::{Document, Item, ItemId};
use crate::project::{FolderKind, Graph};
use crate::system::disk::{FileChange, FileKind};
use crate::system::problem::Problem;
use crate::system::text::Text;

/// A unit's change cannot be split by finding. With more findings than this, only the first offers it.
const MOST_REPEATS: usize = 8;

/// Returns one batch for each directory.
pub fn verify(graph: &Graph, drafts: Drafts) -> Vec<Batch> {
    let files = drafts.files.into_par_iter().map(|(path, (file, edits))| {
        let mut batch = beside(&path);
        let change = |after| [FileChange::new(&path, Some(file.document.text.clone()), Some(after))];
        batch.add(&path, rewrite(&file.document, &edits).map(change));
        batch
    });
    let installed = drafts.installed.into_par_iter().map(|(id, draft)| {
        let root = if let FolderKind::Installed { root, .. } = graph[id].kind { root } else { id };
        let mut batch = Batch::new(&graph[root].directory);
        batch.add(&graph[id].directory, draft.finish(&graph[id]).and_then(|new| override_changes(&graph[id], &new)));
        if batch.changes.iter().any(|change| change.after.is_some()) {
            batch.notes.push(NoteKind::NotLasting);
        }
        batch
    });

    let mut batches: BTreeMap<PathBuf, Batch> = BTreeMap::new();
    for part in files.chain(drafts.groups.into_par_iter().map(of_group)).chain(installed).collect::<Vec<_>>() {
        batches.entry(part.directory.clone()).or_insert_with(|| Batch::new(&part.directory)).append(part);
    }
    let changes =
        batches.values().flat_map(|batch| batch.changes.iter().map(move |change| (&change.path, &batch.directory)));
    let changed_with: HashMap<_, _> = changes
        .filter(|(path, _)| drafts.templates.contains_key(*path) || drafts.deleted_blocks.contains_key(*path))
        .map(|(path, directory)| (path.clone(), directory.clone()))
        .collect();
    let mut amend = |path: &Path, before: &Text, edit: &dyn Fn(&Text) -> Result<Text, EditError>| {
        let directory = changed_with.get(path).cloned().unwrap_or_else(|| beside(path).directory);
        let batch = batches.entry(directory).or_insert_with_key(|directory| Batch::new(directory));
        let amended = batch.amend(path, before, edit);
        batch.add(path, amended.map(|()| None));
    };
    for (path, (before, by_name)) in &drafts.templates {
        amend(path, before, &|text| edit_templates(text, by_name.clone()));
    }
    for (path, (before, names)) in &drafts.deleted_blocks {
        amend(path, before, &|text| delete_blocks(text, names));
    }
    for (path, text) in drafts.leftovers {
        let change = FileChange { kind: FileKind::Cached, ..FileChange::new(&path, Some(text), None) };
        batches.entry(beside(&path).directory).or_insert_with(|| beside(&path)).add(&path, Ok([change]));
    }
    let mut copies: BTreeMap<PathBuf, Vec<_>> = BTreeMap::new();
    for (position, drafts) in drafts.copies {
        let copy = &graph.copies[position];
        copies.entry(beside(&copy.caller.path).directory).or_default().push((copy, drafts));
    }
    for (directory, copies) in copies {
        add_vendored(graph, copies, batches.entry(directory).or_insert_with_key(|directory| Batch::new(directory)));
    }
    batches.into_values().collect()
}

/// The blocks are found by their names, since others may have been added or taken away by now.
fn edit_templates(text: &Text, by_name: BTreeMap<String, Edits>) -> Result<Text, EditError> {
    let document = Document::native(text).map_err(|_| EditError::Unreadable)?;
    let mut blocks = BlockEdits::new(&document);
    for (name, edits) in by_name {
        blocks.edit_handwritten(block_named(&document, &name)?, edits)?;
    }
    Ok(blocks.finish()?.unwrap_or_else(|| text.clone()))
}

fn delete_blocks(text: &Text, names: &[String]) -> Result<Text, EditError> {
    let document = Document::native(text).map_err(|_| EditError::Unreadable)?;
    let mut blocks = BlockEdits::new(&document);
    for name in names {
        blocks.delete(block_named(&document, name)?);
    }
    Ok(blocks.finish()?.unwrap_or_else(|| text.clone()))
}

fn block_named(document: &Document, name: &str) -> Result<ItemId, EditError> {
    let block = document.blocks("generate").find(|block| block.label(0).is_some_and(|label| label == name));
    block.map(Item::id).ok_or(EditError::Unreadable)
}

fn beside(file: &Path) -> Batch {
    Batch::new(file.parent().unwrap_or(file))
}

fn of_group(Group { head, files }: Group) -> Batch {
    let mut batch = beside(&head);
    match files {
        Ok(files) => files.into_iter().for_each(|blocks| batch.add(blocks.path, blocks.finish())),
        Err(error) => batch.problems.push(Problem::in_file(&head, error)),
    }
    batch
}

/// Gives the findings that change a unit's file the whole of that change as their fix.
pub fn offer_unit_changes(findings: &mut [Finding], batches: &[Batch]) {
    let mut by_file: HashMap<PathBuf, Vec<&mut Finding>> = HashMap::default();
    for finding in findings.iter_mut().filter(|finding| finding.fixes.len() != finding.targets.len()) {
        // A fix is offered whole or not at all. A part of a change to several files would break the unit.
        finding.fixes.clear();
        if let [target] = &finding.targets[..] {
            by_file.entry(target.clone()).or_default().push(finding);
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
