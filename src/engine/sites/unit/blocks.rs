//! Decides which `generate` block of a unit carries each override.

use std::path::Path;

use path_clean::PathClean;

use super::generated::relative_path;
use crate::edit::EditError;
use crate::engine::overriding::Overridden;
use crate::overrides::{BlockEdits, OverrideFile, block_name, is_retired};
use crate::paths::slashed;
use crate::syntax::Text;
use crate::terragrunt::{Generate, Unit};

pub(super) struct UnitBlocks<'a> {
    edits: BlockEdits<'a>,
    unit_directory: &'a Path,
    generates: &'a [Generate],
    new_names: Vec<String>,
}

impl<'a> UnitBlocks<'a> {
    pub fn new(unit: &'a Unit, generates: &'a [Generate]) -> Self {
        Self {
            edits: BlockEdits::new(&unit.document),
            unit_directory: unit.directory(),
            generates,
            new_names: Vec::new(),
        }
    }

    fn at(&self, path: &Path) -> impl Iterator<Item = &'a Generate> {
        let path = path.clean();
        self.generates.iter().filter(move |block| relative_path(block, self.unit_directory) == path)
    }

    fn is_reusable(block: &Generate) -> bool {
        !block.is_inherited && is_retired(block.document.item(block.item))
    }

    /// Two blocks with one path would race.
    pub fn is_taken(&self, path: &Path) -> bool {
        self.at(path).any(|block| !Self::is_reusable(block))
    }

    /// `old` is the block that holds the folder's override now, and `call` leads to the folder.
    pub fn record(
        &mut self,
        directory: &Path,
        call: &str,
        old: Option<&Generate>,
        overridden: Overridden,
    ) -> Result<(), EditError> {
        for (block, edits) in overridden.delegated.handwritten {
            self.edits.edit_handwritten(block, edits)?;
        }
        overridden.file.map_or(Ok(()), |new| self.put(directory, call, old, &new))
    }

    pub fn finish(self) -> Result<Option<Text>, EditError> {
        self.edits.finish()
    }

    fn put(
        &mut self,
        directory: &Path,
        call: &str,
        old: Option<&Generate>,
        new: &OverrideFile,
    ) -> Result<(), EditError> {
        let path = directory.join(&new.file.name.full).clean();
        match old {
            Some(old) if !new.is_empty() && relative_path(old, self.unit_directory) == path => {
                return self.edits.update(old.item, new);
            }
            Some(old) => self.edits.retire(old.item, &old.path),
            None => {}
        }
        if new.is_empty() {
            return Ok(());
        }
        let retired = self.at(&path).find(|block| Self::is_reusable(block));
        let is_named = |name: &str| {
            self.generates.iter().any(|block| block.name == name) || self.new_names.iter().any(|new| new == name)
        };
        let name = retired.map_or_else(|| block_name(call, is_named), |block| block.name.clone());
        self.edits.create(retired.map(|block| block.item), &name, &slashed(&path), new);
        self.new_names.push(name);
        Ok(())
    }
}
