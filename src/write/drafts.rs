//! The edits of a run, merged for each file.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::generate_blocks::GenerateBlocks;
use crate::config::overrides::{OverrideEdit, OverrideFile};
use crate::config::terraform::ConfigFile;
use crate::language::edit::{EditError, Edits};
use crate::language::syntax::ItemId;
use crate::project::{Folder, FolderId};
use crate::system::text::Text;

#[derive(Default)]
pub struct Drafts<'g> {
    pub files: BTreeMap<PathBuf, (Arc<ConfigFile>, Edits)>,
    /// The edits to providers in heredocs: by Terragrunt file, its text and the edits by `generate` name.
    pub templates: BTreeMap<PathBuf, (Text, BTreeMap<String, Edits>)>,
    /// By Terragrunt file, its text and the names of the `generate` blocks that are deleted from it.
    pub deleted_blocks: BTreeMap<PathBuf, (Text, Vec<String>)>,
    /// The files that are deleted from Terragrunt's caches, with their texts.
    pub leftovers: BTreeMap<PathBuf, Text>,
    pub groups: Vec<Group<'g>>,
    pub installed: Overrides,
    /// By the position of each vendored copy.
    pub copies: BTreeMap<usize, Overrides>,
}

/// Terragrunt files that change together, in the order that they are written.
pub struct Group<'g> {
    /// A unit's file, or the file that several units include.
    pub head: PathBuf,
    pub files: Result<Vec<GenerateBlocks<'g>>, EditError>,
}

pub type Overrides = BTreeMap<FolderId, OverrideDraft>;

#[derive(Default)]
pub struct UnitDraft {
    /// By `generate` block.
    pub handwritten: BTreeMap<ItemId, Edits>,
    pub overrides: Overrides,
}

#[derive(Default, Clone)]
pub struct OverrideDraft {
    /// What the edits start from, if not from the override as it is.
    pub refreshed: Option<OverrideFile>,
    pub edits: Vec<OverrideEdit>,
}

impl OverrideDraft {
    /// The folder's new override, which is empty if it needs none.
    pub fn finish(self, folder: &Folder) -> Result<OverrideFile, EditError> {
        let slot = folder.slot.as_ref().ok_or(EditError::Unreadable)?;
        let adds_entries = self.edits.iter().any(|each| each.edit.adds_something() || !each.removed.is_empty());
        let file = match (self.refreshed, &slot.existing) {
            (Some(refreshed), _) => refreshed,
            (None, Some(ours)) if adds_entries => ours.file.named(&slot.name)?,
            (None, Some(ours)) => ours.file.clone(),
            (None, None) => OverrideFile::empty(&slot.name, slot.source.as_deref().ok_or(EditError::Unreadable)?)?,
        };
        file.edited(self.edits)?.pruned()
    }
}
