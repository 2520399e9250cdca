//! The edits of a run, merged for each file.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::blocks::GenerateBlocks;
use crate::config::overrides::{OverrideEdit, OverrideFile};
use crate::config::terraform::ConfigFile;
use crate::language::edit::{EditError, Edits};
use crate::language::syntax::ItemId;
use crate::project::{Folder, FolderId};
use crate::system::text::Text;

#[derive(Default)]
pub struct Drafts<'g> {
    pub(super) files: BTreeMap<PathBuf, (Arc<ConfigFile>, Edits)>,
    /// The edits to providers in heredocs: by Terragrunt file, its text and the edits by `generate` name.
    pub(super) templates: BTreeMap<PathBuf, (Text, BTreeMap<String, Edits>)>,
    /// By Terragrunt file, its text and the names of the `generate` blocks that are deleted from it.
    pub(super) deleted_blocks: BTreeMap<PathBuf, (Text, Vec<String>)>,
    /// The files that are deleted from Terragrunt's caches, with their texts.
    pub(super) leftovers: BTreeMap<PathBuf, Text>,
    pub(super) groups: Vec<Group<'g>>,
    pub(super) installed: Overrides,
    /// By the position of each vendored copy.
    pub(super) copies: BTreeMap<usize, Overrides>,
}

/// Terragrunt files that change together, in the order that they are written.
pub(super) struct Group<'g> {
    /// A unit's file, or the file that several units include.
    pub head: PathBuf,
    pub files: Result<Vec<GenerateBlocks<'g>>, EditError>,
}

pub(super) type Overrides = BTreeMap<FolderId, OverrideDraft>;

#[derive(Default)]
pub(super) struct UnitDraft {
    /// By `generate` block.
    pub handwritten: BTreeMap<ItemId, Edits>,
    pub overrides: Overrides,
}

#[derive(Default, Clone)]
pub(super) struct OverrideDraft {
    /// What the edits start from, if not from the override as it is.
    pub refreshed: Option<OverrideFile>,
    pub edits: Vec<OverrideEdit>,
}

impl OverrideDraft {
    /// The folder's new override, which is empty if it needs none.
    pub fn finish(self, folder: &Folder) -> Result<OverrideFile, EditError> {
        let location = folder.override_location.as_ref().ok_or(EditError::Unreadable)?;
        let adds_entries = self.edits.iter().any(|each| each.edit.adds_something() || !each.removed.is_empty());
        let file = match (self.refreshed, &location.existing) {
            (Some(refreshed), _) => refreshed,
            (None, Some(ours)) if adds_entries => ours.file.named(&location.name)?,
            (None, Some(ours)) => ours.file.clone(),
            (None, None) => {
                OverrideFile::empty(&location.name, location.source.as_deref().ok_or(EditError::Unreadable)?)?
            }
        };
        file.edited(self.edits)?.pruned()
    }
}
