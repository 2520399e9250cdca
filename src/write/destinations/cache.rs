//! Terragrunt's cache of a unit. Nothing is written there, but an override of ours stays in force in it after its
//! `generate` block is gone, so that file is deleted. Nothing stands in the way of that.

use std::collections::BTreeMap;
use std::path::Path;

use crate::project::UnitNode;
use crate::system::disk::{FileChange, FileKind};
use crate::system::text::Text;
use crate::write::batch::Batches;

/// The files that are deleted, with their texts.
#[derive(Default)]
pub struct CacheDrafts<'g>(BTreeMap<&'g Path, &'g Text>);

impl<'g> CacheDrafts<'g> {
    /// Returns the files.
    pub fn take(&mut self, node: &'g UnitNode) -> impl Iterator<Item = &'g Path> + use<'g> {
        self.0.extend(node.leftovers.iter().map(|leftover| (leftover.path.as_path(), &leftover.text)));
        node.leftovers.iter().map(|leftover| leftover.path.as_path())
    }

    pub fn finish(self, batches: &mut Batches) {
        for (path, text) in self.0 {
            let change = FileChange { kind: FileKind::Cached, ..FileChange::new(path, Some(text.clone()), None) };
            batches.of_file(path).add(path, Ok([change]));
        }
    }
}
