//! The next state of a folder's override, whichever destination stores it.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::change::{ArgumentChange, Operation, TargetKind};
use crate::config::overrides::{OverrideEdit, OverrideFile};
use crate::language::edit::EditError;
use crate::project::{Folder, FolderId};
use crate::system::disk::FileChange;

/// What a command does with an override that was made for other code than its module has now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StaleOverrides {
    /// It brings the override up to date before anything is added to it.
    Refresh,
    Leave,
    /// It takes something out, which is safe without the module's present code.
    EditAsTheyAre,
}

/// The overrides that a run's changes start from, where they are not those on disk.
#[derive(Debug, Default)]
pub struct Overrides {
    pub refreshed: HashMap<FolderId, OverrideFile>,
    /// The folders whose override is stale, and cannot be refreshed.
    pub stuck: HashSet<FolderId>,
}

pub(super) type OverrideDrafts = BTreeMap<FolderId, OverrideDraft>;

#[derive(Default, Clone)]
pub(super) struct OverrideDraft {
    /// What the edits start from, if not from the override as it is.
    pub refreshed: Option<OverrideFile>,
    pub edits: Vec<OverrideEdit>,
}

impl OverrideDraft {
    pub fn take(&mut self, change: &ArgumentChange) {
        let Some((declaration, edit)) = change.block.declaration().zip(change.edit()) else { return };
        let beneath = match change.block.kind {
            TargetKind::Resource { is_in_our_override: true, .. } => Vec::new(),
            _ => declaration.list.paths().cloned().collect(),
        };
        let removed = if let Operation::LeaveOut(paths) = &change.operation { paths.clone() } else { Vec::new() };
        self.edits.push(OverrideEdit { address: declaration.address.clone(), beneath, edit, removed });
    }

    /// The folder's new override, which is empty if it needs none.
    pub fn finish(self, folder: &Folder) -> Result<OverrideFile, EditError> {
        let slot = folder.override_location.as_ref().ok_or(EditError::Unreadable)?;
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

/// Makes `new` the override file in a copy of a module. An empty one is deleted, unless a person has written a comment in it.
pub(super) fn override_changes(folder: &Folder, new: &OverrideFile) -> Result<Vec<FileChange>, EditError> {
    let new = folder.ours().map_or_else(|| Ok(new.clone()), |old| new.keeping_comments_of(&old.file))?;
    let is_needless = new.is_empty() && new.handwritten_comments().next().is_none();
    let after = if is_needless { None } else { Some(new.file.document.text.clone()) };
    let mut changes = vec![FileChange::new(&folder.directory.join(new.name()), None, after)];
    if let Some(old) = folder.ours().map(|ours| &ours.member.file) {
        let before = Some(old.document.text.clone());
        if old.path == changes[0].path {
            changes[0].before = before;
        } else {
            changes.push(FileChange::new(&old.path, before, None));
        }
    }
    changes.retain(|change| change.before.as_deref() != change.after.as_deref());
    Ok(changes)
}
