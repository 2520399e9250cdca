//! Where the code of a remote module comes from: a source map, the cache, a download, the table.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use path_clean::PathClean;

use super::fetch::{Download, fetch};
use super::source::{Remote, repository};
use super::{cache, checkout, known};
use crate::memo::Memo;
use crate::progress::Progress;
use crate::secrets::redact;

#[derive(Debug, Clone)]
pub struct SourceMap {
    /// As `HOST/PATH`, without credentials.
    pub repository: String,
    pub directory: PathBuf,
}

impl FromStr for SourceMap {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (source, directory) = text.rsplit_once('=').ok_or("write it as SOURCE=DIR")?;
        Ok(Self { repository: repository(source.split('?').next().unwrap_or(source)), directory: directory.into() })
    }
}

#[derive(Debug)]
pub enum Code {
    OnDisk { root: PathBuf, module: PathBuf, is_cache: bool },
    Outline(String),
}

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
    Fetch(String),
}

pub struct Locator<'a> {
    source_maps: &'a [SourceMap],
    /// With `--fetch`, how long one download may take.
    fetch_timeout: Option<Duration>,
    progress: &'a Progress,
    downloads: Memo<(String, String), Result<Arc<Download>, NoCode>>,
    exports: Memo<(PathBuf, String), Option<Arc<Download>>>,
}

impl<'a> Locator<'a> {
    pub fn new(source_maps: &'a [SourceMap], fetch_timeout: Option<Duration>, progress: &'a Progress) -> Self {
        Self { source_maps, fetch_timeout, progress, downloads: Memo::default(), exports: Memo::default() }
    }

    /// A folder that it names lasts as long as the locator.
    pub fn locate(&self, remote: &Remote, unit_directory: &Path) -> Result<Code, NoCode> {
        let on_disk = |root: PathBuf, is_cache| match root.join(&remote.subdirectory).clean() {
            module if module.is_dir() => Ok(Code::OnDisk { root, module, is_cache }),
            _ => Err(NoCode::NoFolder(remote.subdirectory.clone())),
        };
        if let Some(map) = self.source_maps.iter().find(|map| map.repository == remote.repository()) {
            return on_disk(self.mapped(map, remote)?, false);
        }
        if remote.is_pinned()
            && let Some(root) = cache::find(unit_directory, remote)
        {
            return on_disk(root, true);
        }
        let failure = match self.fetch_timeout.map(|timeout| self.download(remote, timeout)) {
            Some(Ok(download)) => return on_disk(download.root.clone(), false),
            Some(Err(failure)) => failure,
            None if remote.is_pinned() => NoCode::Absent,
            None => NoCode::Unpinned,
        };
        known::outline(remote).map(Code::Outline).ok_or(failure)
    }

    fn mapped(&self, map: &SourceMap, remote: &Remote) -> Result<PathBuf, NoCode> {
        // For a source without `//`, Terragrunt adds the repository's name to the folder.
        let named = map.directory.join(map.repository.rsplit('/').next().unwrap_or_default());
        let folder = if !remote.has_separator && named.is_dir() { named } else { map.directory.clone() };
        let Some(revision) = remote.revision() else { return Ok(folder) };
        let Some(work_tree) = [&folder, &map.directory].into_iter().find(|each| each.join(".git").exists()) else {
            return Ok(folder);
        };
        let export = || checkout::export(work_tree, &revision).map(Arc::new);
        let export = self.exports.get((work_tree.clone(), revision.clone()), export).ok_or(NoCode::NoRef(revision))?;
        Ok(export.root.join(folder.strip_prefix(work_tree).unwrap_or(Path::new(""))))
    }

    /// One download serves every module of a repository.
    fn download(&self, remote: &Remote, timeout: Duration) -> Result<Arc<Download>, NoCode> {
        self.downloads.get((remote.root.clone(), remote.query.clone()), || {
            self.progress.say(&format!("Fetching {} {}", redact(&remote.root), remote.revision().unwrap_or_default()));
            fetch(remote, timeout).map(Arc::new).map_err(|error| NoCode::Fetch(error.to_string()))
        })
    }
}
