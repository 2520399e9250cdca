//! Where the code of a remote module comes from: a source map, a download, the cache, the table.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use foldhash::HashSet;
use path_clean::PathClean;

use super::fetch::Download;
use super::source::{Remote, repository};
use super::unit::Unit;
use super::{cache, checkout, clone, known, store};
use crate::system::memo::Memo;
use crate::system::progress::Progress;

/// Downloads wait for the network, so there are more of them than cores.
const DOWNLOADS_AT_ONCE: usize = 8;

/// A local checkout that is read in the place of a remote repository.
#[derive(Debug, Clone)]
pub struct SourceMap {
    /// The repository as `HOST/PATH`, without credentials.
    pub repository: String,
    pub directory: PathBuf,
}

impl SourceMap {
    pub fn new(source: &str, directory: PathBuf) -> Self {
        Self { repository: repository(source.split('?').next().unwrap_or(source)), directory }
    }
}

impl FromStr for SourceMap {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (source, directory) = text.rsplit_once('=').ok_or("write it as SOURCE=DIR")?;
        Ok(Self::new(source, directory.into()))
    }
}

/// Where a run may look for code.
#[derive(Debug, Default, Clone)]
pub struct CodeLocations {
    pub source_maps: Vec<SourceMap>,
    /// With `--fetch`, how long one download may take.
    pub fetch_timeout: Option<Duration>,
    /// The user's cache of downloads.
    pub store: Option<PathBuf>,
    /// `TG_DOWNLOAD_DIR`, or one of its older names. It may be relative.
    pub download_dir: Option<PathBuf>,
    /// `TG_TF_DEFAULT_REGISTRY_HOST`, which says where Terragrunt's `tfr:///` leads.
    pub registry_host: Option<String>,
}

/// What a search for a module's code has to know about whoever needs it.
#[derive(Clone, Copy)]
pub struct CodeRequest<'a> {
    /// The source maps of the settings.
    pub source_maps: &'a [SourceMap],
    /// The unit whose own source it is.
    pub unit: Option<&'a Unit>,
    /// Whether the code is going to be vendored, and not only read.
    pub needs_all_files: bool,
}

/// The code that was found for a remote module.
#[derive(Debug)]
pub enum Code {
    OnDisk {
        root: PathBuf,
        module: PathBuf,
        is_cache: bool,
        /// Whether the ref is named like a version, and is a branch.
        is_branch: bool,
    },
    /// The module's resources as HCL, from the table of well-known modules.
    Outline(String),
}

/// Why no code was found for a remote module.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NoCode {
    Absent,
    /// The source names a branch, so no cache can be trusted.
    Unpinned,
    /// The code that was found lacks the module's folder.
    NoFolder(PathBuf),
    /// The module's folder holds no configuration.
    Empty,
    /// The checkout of a source map does not have this ref.
    NoRef(String),
    /// The folder that the setting `source_map` names is not there.
    NoCheckout(PathBuf),
    /// This file in Terragrunt's cache is missing, was changed, or is not the module's.
    ChangedCache(PathBuf),
    Fetch(String),
}

pub struct Locator<'a> {
    locations: &'a CodeLocations,
    progress: &'a Progress,
    downloads: Memo<(String, String), Result<Arc<Download>, NoCode>>,
    exports: Memo<(PathBuf, String, bool), Option<Arc<Download>>>,
}

impl<'a> Locator<'a> {
    pub fn new(locations: &'a CodeLocations, progress: &'a Progress) -> Self {
        Self { locations, progress, downloads: Memo::default(), exports: Memo::default() }
    }

    /// The downloads so far. A folder that `locate` has named is deleted when its download is dropped.
    pub fn downloads(&self) -> Vec<Arc<Download>> {
        self.downloads.values().into_iter().flatten().chain(self.exports.values().into_iter().flatten()).collect()
    }

    /// Downloads, several at a time, what `locate` would download one by one.
    pub fn prefetch<'s>(&self, wanted: impl Iterator<Item = (Remote, CodeRequest<'s>)>) {
        let Some(timeout) = self.locations.fetch_timeout else { return };
        let mut seen = HashSet::default();
        let needed = wanted.filter(|(remote, request)| self.map_for(remote, *request).is_none());
        let mut needed: Vec<_> =
            needed.map(|(remote, _)| self.expanded(&remote)).filter(|remote| seen.insert(key_of(remote))).collect();
        needed.retain(|remote| self.downloads.known(&key_of(remote)).is_none());
        let next = AtomicUsize::new(0);
        let work = || {
            while let position = next.fetch_add(1, Ordering::Relaxed)
                && let Some(remote) = needed.get(position)
            {
                let _ = self.download(remote, timeout, &format!(" ({} of {})", position + 1, needed.len()));
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..needed.len().min(DOWNLOADS_AT_ONCE) {
                scope.spawn(work);
            }
        });
    }

    pub fn locate(&self, remote: &Remote, request: CodeRequest) -> Result<Code, NoCode> {
        let is_branch =
            |clone: &Path| remote.is_pinned() && remote.revision().is_some_and(|name| clone::is_branch(clone, &name));
        let on_disk = |root: PathBuf, is_cache, is_branch| match root.join(&remote.subdirectory).clean() {
            module if module.is_dir() && module.starts_with(&root) => {
                Ok(Code::OnDisk { root, module, is_cache, is_branch })
            }
            _ => Err(NoCode::NoFolder(remote.subdirectory.clone())),
        };
        if let Some(map) = self.map_for(remote, request) {
            let root = self.mapped(map, remote, request.needs_all_files)?.clean();
            return on_disk(root, false, work_tree_of(map, remote).is_some_and(|clone| is_branch(&clone)));
        }
        // A download comes before Terragrunt's cache, which may be damaged or of a tag that has moved.
        let failed =
            match self.locations.fetch_timeout.map(|timeout| self.download(&self.expanded(remote), timeout, "")) {
                Some(Ok(download)) => return on_disk(download.root.clone(), false, is_branch(&download.root)),
                Some(Err(failure)) => Some(failure),
                None => None,
            };
        let cached = self.cached(remote, request);
        if let Some(root) = cached.as_ref().filter(|root| !is_branch(root)) {
            return on_disk(root.clone(), true, false);
        }
        let missing = request.source_maps.iter().find(|map| map.repository == remote.repository());
        let failure = match (failed, missing) {
            (Some(failure), _) => failure,
            (None, Some(map)) => NoCode::NoCheckout(map.directory.clone()),
            (None, None) if remote.is_pinned() && cached.is_none() => NoCode::Absent,
            (None, None) => NoCode::Unpinned,
        };
        known::outline(remote).filter(|_| request.unit.is_some()).map(Code::Outline).ok_or(failure)
    }

    /// The first source map for the repository whose folder exists. Not everyone who shares the settings has the
    /// checkouts that they name.
    fn map_for<'s>(&'s self, remote: &Remote, request: CodeRequest<'s>) -> Option<&'s SourceMap> {
        let repository = remote.repository();
        self.locations
            .source_maps
            .iter()
            .chain(request.source_maps)
            .find(|map| map.repository == repository && map.directory.is_dir())
    }

    fn cached(&self, remote: &Remote, request: CodeRequest) -> Option<PathBuf> {
        let unit = request.unit.filter(|_| remote.is_pinned())?;
        let folders = cache::cache_folders(unit, self.locations.download_dir.as_deref());
        cache::find(unit.directory(), &folders, remote)
    }

    fn mapped(&self, map: &SourceMap, remote: &Remote, is_whole: bool) -> Result<PathBuf, NoCode> {
        let folder = folder_of(map, remote);
        // A copy gets committed, so it must not take what git ignores in the checkout.
        let Some(revision) = remote.revision().or_else(|| is_whole.then(|| "HEAD".to_owned())) else {
            return Ok(folder);
        };
        let Some(work_tree) = work_tree_of(map, remote) else {
            return Ok(folder);
        };
        let export = || checkout::export(&work_tree, &revision, is_whole).map(Arc::new);
        let export =
            self.exports.get((work_tree.clone(), revision.clone(), is_whole), export).ok_or(NoCode::NoRef(revision))?;
        Ok(export.root.join(folder.strip_prefix(&work_tree).unwrap_or(Path::new(""))))
    }

    fn expanded(&self, remote: &Remote) -> Remote {
        remote.expanded(self.locations.registry_host.as_deref())
    }

    /// Downloads a source once. `count` tells the user which of how many it is.
    fn download(&self, remote: &Remote, timeout: Duration, count: &str) -> Result<Arc<Download>, NoCode> {
        self.downloads.get(key_of(remote), || {
            let store = self.locations.store.as_deref();
            if let Some(stored) = store::stored(store, remote, timeout) {
                return Ok(Arc::new(stored));
            }
            self.progress.say(&format!(
                "Fetching {} {}{count}",
                remote.mappable(),
                remote.revision().unwrap_or_default()
            ));
            store::download(store, remote, timeout).map(Arc::new).map_err(|error| NoCode::Fetch(error.to_string()))
        })
    }
}

/// For a source without `//`, Terragrunt adds the repository's name to the folder.
fn folder_of(map: &SourceMap, remote: &Remote) -> PathBuf {
    let named = map.directory.join(map.repository.rsplit('/').next().unwrap_or_default());
    if !remote.has_separator && named.is_dir() { named } else { map.directory.clone() }
}

fn work_tree_of(map: &SourceMap, remote: &Remote) -> Option<PathBuf> {
    [folder_of(map, remote), map.directory.clone()].into_iter().find(|each| each.join(".git").exists())
}

/// One download serves every module of a repository.
fn key_of(remote: &Remote) -> (String, String) {
    (remote.root.clone(), remote.query.clone())
}
