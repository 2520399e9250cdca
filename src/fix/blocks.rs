//! Decides which `generate` block of a unit carries each override.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use path_clean::PathClean;

use crate::edit::EditError;
use crate::overrides::{BlockEdits, OverrideFile, block_name};
use crate::paths::slashed;
use crate::project::{Folder, Origin, Site};
use crate::terragrunt::{GeneratedFile, Unit};

pub(super) struct UnitBlocks<'a> {
    pub edits: BlockEdits<'a>,
    generated: &'a [GeneratedFile],
    retired: HashMap<&'a Path, &'a GeneratedFile>,
    names: HashSet<String>,
}

impl<'a> UnitBlocks<'a> {
    pub fn new(unit: &'a Unit) -> Self {
        let generated = unit.generated_files();
        Self {
            edits: BlockEdits::new(&unit.document),
            generated,
            retired: generated
                .iter()
                .filter(|file| file.is_reusable())
                .map(|file| (file.path.as_path(), file))
                .collect(),
            names: generated.iter().map(|file| file.block.name.clone()).collect(),
        }
    }

    /// Makes `new` the folder's override. An empty one is taken away.
    pub fn put(&mut self, folder: &Folder, new: &OverrideFile) -> Result<(), EditError> {
        let Site::Unit { path: directory, .. } = &folder.site else { return Ok(()) };
        let path = directory.join(new.name()).clean();
        if let Some(Origin::Generated(position)) = folder.ours().map(|ours| &ours.member.origin) {
            let old = &self.generated[*position];
            if !new.is_empty() && old.path == path {
                return self.edits.update(old.block.item, new);
            }
            self.edits.retire(old.block.item, &old.block.path);
        }
        if new.is_empty() {
            return Ok(());
        }
        let retired = self.retired.get(path.as_path()).map(|file| &file.block);
        let call = folder.paths.first().cloned().unwrap_or_default();
        let name =
            retired.map_or_else(|| block_name(&call, |name| self.names.contains(name)), |block| block.name.clone());
        self.edits.create(retired.map(|block| block.item), &name, &slashed(&path), new);
        self.names.insert(name);
        Ok(())
    }
}
