//! `.terraform.lock.hcl`: the provider versions that are really in use.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::disk::Disk;
use crate::memo::Memo;
use crate::problem::Problem;
use crate::syntax::{Document, Item};
use crate::version::Version;

#[derive(Debug)]
pub struct LockFile {
    /// By the last part of the provider's address: vsphere has lived in two namespaces.
    versions: Vec<(String, Version)>,
}

impl LockFile {
    fn read(document: &Document) -> Self {
        let entry = |block: Item| {
            let name = block.label(0)?.rsplit('/').next()?.to_owned();
            Some((name, Version::parse(&block.argument("version")?.string()?)?))
        };
        Self { versions: document.blocks("provider").filter_map(entry).collect() }
    }

    pub(super) fn versions_of(&self, provider: &str) -> impl Iterator<Item = Version> {
        self.versions.iter().filter(move |(name, _)| name == provider).map(|(_, version)| *version)
    }
}

#[derive(Default)]
pub struct Locks(Memo<PathBuf, Result<Option<Arc<LockFile>>, Problem>>);

impl Locks {
    /// The lock file at or above `directory`, within its repository.
    pub fn nearest(&self, disk: &Disk, directory: &Path) -> Result<Option<Arc<LockFile>>, Problem> {
        self.0.get(directory.to_owned(), || {
            let path = directory.join(".terraform.lock.hcl");
            if path.is_file() {
                return Ok(Some(Arc::new(LockFile::read(&disk.document(&path)?))));
            }
            let parent = directory.parent().filter(|_| !directory.join(".git").exists());
            parent.map_or(Ok(None), |parent| self.nearest(disk, parent))
        })
    }
}
