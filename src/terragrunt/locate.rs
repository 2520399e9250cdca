//! Where the code of a remote module comes from: a source map, the cache, a download, the table.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use miette::Diagnostic;
use path_clean::PathClean;
use thiserror::Error;

use super::fetch::{Download, fetch};
use super::source::{Remote, redact, repository};
use super::{cache, known};
use crate::memo::Memo;
use crate::progress::Progress;

#[derive(Debug, Clone)]
pub struct SourceMap {
    repository: String,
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
    /// `is_shared` if other units may read the same folder.
    OnDisk {
        root: PathBuf,
        module: PathBuf,
        is_shared: bool,
    },
    Outline(String),
}

#[derive(Debug, Error, Diagnostic)]
pub enum NoCode {
    #[error("the module's code is not on disk")]
    #[diagnostic(help("Pass --fetch, run `terragrunt init` first, or point --source-map at a checkout."))]
    Absent,

    #[error("the module's source is not pinned to a version or a commit, so no cache can be trusted")]
    #[diagnostic(help("Pin it, pass --fetch, or point --source-map at a checkout."))]
    Unpinned,

    #[error("the code that was found has no folder {}", .0.display())]
    #[diagnostic(help("Check the part of the source after `//`, and any --source-map."))]
    NoFolder(PathBuf),

    #[error("{0}")]
    #[diagnostic(help("Check that `terragrunt init` works for the unit."))]
    Fetch(String),
}

pub struct Locator<'a> {
    source_maps: &'a [SourceMap],
    /// With `--fetch`, how long one download may take.
    fetch_timeout: Option<Duration>,
    progress: &'a Progress,
    downloads: Memo<(String, String), Result<Arc<Download>, String>>,
}

impl<'a> Locator<'a> {
    pub fn new(source_maps: &'a [SourceMap], fetch_timeout: Option<Duration>, progress: &'a Progress) -> Self {
        Self { source_maps, fetch_timeout, progress, downloads: Memo::default() }
    }

    pub fn locate(&self, remote: &Remote, unit_directory: &Path) -> Result<Code, NoCode> {
        let on_disk = |root: PathBuf, is_shared| match root.join(&remote.subdirectory).clean() {
            module if module.is_dir() => Ok(Code::OnDisk { root, module, is_shared }),
            _ => Err(NoCode::NoFolder(remote.subdirectory.clone())),
        };
        if let Some(map) = self.source_maps.iter().find(|map| map.repository == remote.repository()) {
            return on_disk(map.directory.clone(), true);
        }
        if let Some(root) = remote.is_pinned().then(|| cache::find(unit_directory, remote)).flatten() {
            return on_disk(root, false);
        }
        let failure = match self.fetch_timeout.map(|timeout| self.download(remote, timeout)) {
            Some(Ok(download)) => return on_disk(download.root.clone(), true),
            Some(Err(cause)) => NoCode::Fetch(cause),
            None if remote.is_pinned() => NoCode::Absent,
            None => NoCode::Unpinned,
        };
        known::outline(remote).map(Code::Outline).ok_or(failure)
    }

    /// One download serves every module of a repository.
    fn download(&self, remote: &Remote, timeout: Duration) -> Result<Arc<Download>, String> {
        self.downloads.get((remote.root.clone(), remote.query.clone()), || {
            self.progress.say(&format!("Fetching {} {}", redact(&remote.root), remote.revision().unwrap_or_default()));
            fetch(remote, timeout).map(Arc::new).map_err(|error| error.to_string())
        })
    }
}
