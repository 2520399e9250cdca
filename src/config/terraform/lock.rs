//! `.terraform.lock.hcl`: the provider versions that are really in use.

use crate::config::version::Version;
use crate::language::syntax::{Document, Item};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct LockFile {
    /// By the last part of the provider's address: vsphere has lived in two namespaces.
    versions: Vec<(String, Version)>,
}

impl LockFile {
    pub const NAME: &str = ".terraform.lock.hcl";

    pub fn read(document: &Document) -> Self {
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
