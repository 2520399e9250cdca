//! The edits of a run, merged for each file.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::edit::Edits;
use crate::overrides::{OverrideEdit, OverrideFile};
use crate::project::{FolderId, UnitId};
use crate::syntax::ItemId;
use crate::terraform::ConfigFile;

#[derive(Default)]
pub struct Drafts {
    pub(super) files: BTreeMap<PathBuf, (Arc<ConfigFile>, Edits)>,
    pub(super) units: BTreeMap<UnitId, UnitDraft>,
    pub(super) installed: BTreeMap<FolderId, OverrideDraft>,
}

#[derive(Default)]
pub(super) struct UnitDraft {
    /// By `generate` block.
    pub handwritten: BTreeMap<ItemId, Edits>,
    pub overrides: BTreeMap<FolderId, OverrideDraft>,
}

#[derive(Default)]
pub(super) struct OverrideDraft {
    /// What the edits start from, if not from the override as it is.
    pub refreshed: Option<OverrideFile>,
    pub edits: Vec<OverrideEdit>,
}
