//! Puts overrides into the `generate` blocks of one Terragrunt file.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use path_clean::PathClean;

use super::batch::Batch;
use crate::config::overrides::{BlockEdits, OverrideFile, block_name};
use crate::config::terragrunt::GeneratedFile;
use crate::language::address::ModulePath;
use crate::language::edit::EditError;
use crate::language::syntax::Document;
use crate::system::disk::FileChange;
use crate::system::paths::slashed;
use crate::system::problem::Problem;

/// The edits to one unit's file, or to a file that units include.
pub(super) struct GenerateBlocks<'g> {
    pub path: &'g Path,
    document: &'g Document,
    edits: BlockEdits<'g>,
    retired: HashMap<&'g Path, &'g GeneratedFile>,
    /// Terragrunt refuses two blocks of one name, also across includes.
    names: HashSet<String>,
}

/// Where an override goes.
#[derive(Clone, Copy)]
pub(super) struct OverridePlace<'a> {
    /// From the folder that Terraform runs in.
    pub directory: &'a Path,
    pub call: &'a ModulePath,
    /// The file's block that holds the override now.
    pub old: Option<&'a GeneratedFile>,
}

impl OverridePlace<'_> {
    pub fn path_of(self, file: &OverrideFile) -> PathBuf {
        self.directory.join(file.name()).clean()
    }
}

impl<'g> GenerateBlocks<'g> {
    /// `generated` is all that the units which read the file generate.
    pub fn new(path: &'g Path, document: &'g Document, generated: impl Iterator<Item = &'g GeneratedFile>) -> Self {
        let mut blocks = Self {
            path,
            document,
            edits: BlockEdits::new(document),
            retired: HashMap::default(),
            names: HashSet::default(),
        };
        for file in generated {
            blocks.names.insert(file.block.name.clone());
            if file.block.file == path && file.is_retired() {
                blocks.retired.insert(&file.path, file);
            }
        }
        blocks
    }

    /// Makes `new` the override there. An empty one is taken away.
    pub fn put(&mut self, place: OverridePlace, new: &OverrideFile) -> Result<(), EditError> {
        let path = place.path_of(new);
        if let Some(old) = place.old {
            if !new.is_empty() && old.path == path {
                return self.edits.update(old.block.item, new);
            }
            self.retire(old);
        }
        if new.is_empty() {
            return Ok(());
        }
        let retired = self.retired.get(path.as_path()).map(|file| &file.block);
        let name = retired
            .map_or_else(|| block_name(place.call, |name| self.names.contains(name)), |block| block.name.clone());
        self.edits.create(retired.map(|block| block.item), &name, &slashed(&path), new);
        self.names.insert(name);
        Ok(())
    }

    pub fn retire(&mut self, old: &GeneratedFile) {
        self.edits.retire(old.block.item, &old.block.path);
    }

    /// Makes way for an inherited block that writes `path`. Two blocks with one path would race.
    pub fn give_way(&mut self, old: Option<&GeneratedFile>, path: &Path) {
        match old {
            Some(old) if old.path == path => self.edits.delete(old.block.item),
            Some(old) => self.retire(old),
            None => {}
        }
        if let Some(retired) = self.retired.get(path) {
            self.edits.delete(retired.block.item);
        }
    }

    /// `None` if the file stays as it is.
    pub fn finish(self) -> Result<Option<FileChange>, EditError> {
        let before = &self.document.text;
        let after = self.edits.finish()?.filter(|after| **after != **before);
        Ok(after.map(|after| FileChange::new(self.path, Some(before.clone()), Some(after))))
    }
}

/// Terragrunt files that change together, in the order that they are written.
pub(super) struct FileGroup<'g> {
    /// A unit's file, or the file that several units include.
    pub head: PathBuf,
    pub files: Result<Vec<GenerateBlocks<'g>>, EditError>,
}

impl FileGroup<'_> {
    pub fn finish(self) -> Batch {
        let mut batch = Batch::beside(&self.head);
        match self.files {
            Ok(files) => files.into_iter().for_each(|blocks| batch.add(blocks.path, blocks.finish())),
            Err(error) => batch.problems.push(Problem::in_file(&self.head, error)),
        }
        batch
    }
}
