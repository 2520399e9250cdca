//! `module` blocks.

use std::path::{Path, PathBuf};

use path_clean::PathClean;

use crate::syntax::{Item, ItemId};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModuleCall {
    pub name: String,
    /// `None` if it is missing or computed.
    pub source: Option<String>,
    pub block: ItemId,
}

impl ModuleCall {
    pub(super) fn read(block: Item) -> Option<Self> {
        let source = block.argument("source").and_then(Item::string);
        Some(Self { name: block.label(0)?.into_owned(), source, block: block.id() })
    }

    /// The directory of a module that is not downloaded, given the caller's.
    pub fn local_module(&self, caller: &Path) -> Option<PathBuf> {
        let source = self.source.as_ref()?;
        let is_local = ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start));
        // `./.terraform/modules/all/vpc` is a way to call a part of a module that has been downloaded.
        if !is_local || source.contains(".terraform/modules/") {
            return None;
        }
        Some(caller.join(source.replace('\\', "/")).clean())
    }
}
