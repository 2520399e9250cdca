//! The edits for one finding alone, as an editor or a code review offers them.

use std::path::PathBuf;

use indexmap::IndexMap;

use super::change::{Change, TargetBlock};
use super::destinations::Destination;
use super::route::Route;
use crate::language::edit::{BlockEdit, Splice, preview};
use crate::system::disk::FileChange;
use crate::system::text::Text;

#[derive(Debug, Clone)]
pub struct Fix {
    pub file: PathBuf,
    pub before: Text,
    pub splice: Splice,
}

/// One for each block, so that no two overlap. `None` unless all the changes are made in place.
pub fn fix_in_place(changes: &[Change], route: &Route) -> Option<Vec<Fix>> {
    if changes.is_empty() || route.destinations.iter().any(|destination| *destination != Destination::InPlace) {
        return None;
    }
    let mut by_block: IndexMap<_, (&TargetBlock, BlockEdit)> = IndexMap::new();
    for change in changes.iter().filter_map(Change::argument) {
        let key = (change.block.path(), change.block.item);
        by_block.entry(key).or_insert((&change.block, BlockEdit::default())).1.merge(change.edit()?);
    }
    let fix = |(block, edit): (&TargetBlock, BlockEdit)| {
        Some(Fix {
            file: block.path().to_owned(),
            before: block.text_on_disk()?.clone(),
            splice: preview(block.item(), &edit)?,
        })
    };
    by_block.into_values().map(fix).collect()
}

/// All that changes in the file. The change to a unit's `generate` blocks cannot be split by finding.
pub fn fix_of_file(change: &FileChange) -> Option<Fix> {
    let (before, after) = change.before.as_ref().zip(change.after.as_ref())?;
    let splice = Splice::minimal(before, 0..before.len(), after);
    Some(Fix { file: change.path.clone(), before: before.clone(), splice })
}
