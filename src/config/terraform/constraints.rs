//! The provider versions that a module allows, and those that a whole configuration does.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::file::ConfigFile;
use super::lock::LockFile;
use super::name::Dialect;
use super::requirement::ProviderSource;
use crate::config::schema::Index;
use crate::config::version::VersionRange;

type Allowed = BTreeMap<ProviderSource, VersionRange>;

/// What one or more modules allow.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Constraints {
    terraform: Allowed,
    /// `None` if OpenTofu reads the same.
    opentofu: Option<Allowed>,
    /// A file that may hold more constraints, but cannot be read.
    pub unread: Option<Arc<Path>>,
}

/// A root module with all that it calls, as one of the two tools reads it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Configuration {
    allowed: Allowed,
    lock: Option<Arc<LockFile>>,
    pub unread: Option<Arc<Path>>,
}

#[derive(Debug, Clone)]
pub struct Provider {
    pub source: ProviderSource,
    /// Its bundled indexes, newest first.
    pub indexes: Vec<&'static Index>,
    /// All that any configuration may use.
    pub versions: VersionRange,
    /// What each configuration may use, without repeats.
    pub by_configuration: Vec<VersionRange>,
    /// A file that may narrow these versions but cannot be read, and the versions without it.
    pub unread: Option<(Arc<Path>, VersionRange)>,
}

/// By local name, the source and the versions that one tool finds in a module's files.
pub(super) fn required<'f>(files: &[&'f ConfigFile]) -> BTreeMap<&'f str, (ProviderSource, VersionRange)> {
    let mut by_name: BTreeMap<&str, (Option<&ProviderSource>, VersionRange)> = BTreeMap::new();
    for file in files {
        for (name, requirement) in &file.requirements {
            let (source, versions) = by_name.entry(name).or_insert((None, VersionRange::ANY));
            let wanted = requirement.versions.unwrap_or(VersionRange::ANY);
            *versions = if file.name.is_override() { wanted } else { narrowed(*versions, wanted) };
            *source = requirement.source.as_ref().or(*source);
        }
    }
    let implied =
        |name, source: Option<&ProviderSource>| source.cloned().unwrap_or_else(|| ProviderSource::parse(name));
    by_name.into_iter().map(|(name, (source, versions))| (name, (implied(name, source), versions))).collect()
}

/// Constraints that exclude each other cannot be installed. Then the older version counts, since an
/// attribute is more often added than taken away.
fn narrowed(a: VersionRange, b: VersionRange) -> VersionRange {
    if a.overlaps(b) { a.intersection(b) } else { a.min(b) }
}

fn narrow<'a>(allowed: &mut Allowed, more: impl IntoIterator<Item = (&'a ProviderSource, &'a VersionRange)>) {
    for (source, &versions) in more {
        match allowed.get_mut(source) {
            Some(so_far) => *so_far = narrowed(*so_far, versions),
            None => {
                allowed.insert(source.clone(), versions);
            }
        }
    }
}

impl Constraints {
    /// `files` are one module's, in name order.
    pub fn of(files: &[&ConfigFile]) -> Self {
        let allowed = |dialect| {
            let files: Vec<_> = ConfigFile::read_by(dialect, files).into_iter().map(|index| files[index]).collect();
            let mut allowed = Allowed::new();
            narrow(&mut allowed, required(&files).values().map(|(source, versions)| (source, versions)));
            allowed
        };
        let has = |dialect| files.iter().any(|file| file.name.dialect == dialect);
        let (terraform, opentofu) = match (has(Dialect::Terraform), has(Dialect::OpenTofu)) {
            (true, true) => (allowed(Dialect::Terraform), Some(allowed(Dialect::OpenTofu))),
            _ => (allowed(Dialect::OpenTofu), None),
        };
        let unclear = files.iter().find(|file| file.requirements.iter().any(|(_, each)| each.is_unclear));
        Self { terraform, opentofu, unread: unclear.map(|file| file.path.as_path().into()) }
    }

    /// Takes in those of another module of the same configuration.
    pub fn narrow(&mut self, other: &Self) {
        if self.opentofu.is_some() || other.opentofu.is_some() {
            let own = self.opentofu.get_or_insert_with(|| self.terraform.clone());
            narrow(own, other.opentofu.as_ref().unwrap_or(&other.terraform));
        }
        narrow(&mut self.terraform, &other.terraform);
        if self.unread.is_none() {
            self.unread.clone_from(&other.unread);
        }
    }

    /// These are the constraints of a root and of all that it calls.
    pub fn configurations(self, lock: Option<Arc<LockFile>>) -> impl Iterator<Item = Configuration> {
        let by_tool = [self.terraform].into_iter().chain(self.opentofu);
        by_tool.map(move |allowed| Configuration { allowed, lock: lock.clone(), unread: self.unread.clone() })
    }
}

impl Configuration {
    /// The versions that may be in use for a module that itself allows `own`.
    pub(super) fn versions(&self, source: &ProviderSource, own: VersionRange) -> VersionRange {
        let whole = self.allowed.get(source).copied().unwrap_or(VersionRange::ANY);
        // They exclude each other if a generated file takes the place of the module's.
        let allowed = if whole.overlaps(own) { whole.intersection(own) } else { whole };
        // A lock file that the constraints rule out belongs to some other root.
        let locked = self.lock.iter().flat_map(|lock| lock.versions_of(&source.name)).map(VersionRange::exactly);
        locked.filter(|version| allowed.includes(*version)).reduce(VersionRange::hull).unwrap_or(allowed)
    }
}
