//! What all the directories of one run share.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::request::Request;
use crate::disk::EntryKind;
use crate::memo::Memo;
use crate::paths::relative;
use crate::plan::Block;
use crate::problem::Problem;
use crate::progress::Progress;
use crate::terraform::{ConfigFile, FileName, LockFile, Root};
use crate::terragrunt::{Environment, Locator};
use crate::workspace::{Scope, Walker};

pub(super) type Files = Arc<[Arc<ConfigFile>]>;

pub(super) struct Session<'a> {
    pub request: &'a Request,
    pub scope: &'a Scope,
    pub walker: &'a Walker<'a>,
    pub environment: &'a Environment<'a>,
    pub locator: Locator<'a>,
    lock_files: Memo<Arc<Path>, Result<Arc<LockFile>, Problem>>,
    shared_code: Memo<PathBuf, Result<Files, Problem>>,
    admitted: Memo<PathBuf, bool>,
    pub reach: Mutex<Reach>,
}

/// How much of a plan was led back to source.
#[derive(Debug, Default)]
pub(super) struct Reach {
    pub blocks: BTreeSet<Block>,
    pub calls: BTreeSet<String>,
    /// Calls whose code is elsewhere. The empty one is the root itself.
    pub unfollowed_calls: BTreeSet<String>,
}

impl<'a> Session<'a> {
    pub fn new(
        request: &'a Request,
        scope: &'a Scope,
        walker: &'a Walker<'a>,
        environment: &'a Environment<'a>,
        progress: &'a Progress,
    ) -> Self {
        Self {
            request,
            scope,
            walker,
            environment,
            locator: Locator::new(&request.source_maps, request.fetch_timeout, progress),
            lock_files: Memo::default(),
            shared_code: Memo::default(),
            admitted: Memo::default(),
            reach: Mutex::default(),
        }
    }

    pub fn shown(&self, path: &Path) -> String {
        relative(path, &self.request.working_directory)
    }

    pub fn admits(&self, file: &Path) -> bool {
        self.admitted.get(file.to_owned(), || self.walker.admits(file))
    }

    pub fn root(&self, lock: Option<&Arc<Path>>, callers: Vec<Arc<ConfigFile>>) -> Result<Root, Problem> {
        let read = |path: &Path| Ok(Arc::new(LockFile::read(&self.request.disk.document(path)?)));
        Ok(Root { lock: lock.map(|path| self.lock_files.get(Arc::clone(path), || read(path))).transpose()?, callers })
    }

    /// The record is kept only with a plan.
    fn reach(&self) -> Option<MutexGuard<'_, Reach>> {
        self.request.plan.as_ref().map(|_| self.reach.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn record_reached<'r>(&self, calls: &[String], addresses: impl Iterator<Item = &'r str>) {
        let Some(mut reach) = self.reach() else { return };
        reach.calls.extend(calls.iter().cloned());
        for address in addresses {
            reach.blocks.extend(calls.iter().map(|call| Block { call: call.clone(), address: address.to_owned() }));
        }
    }

    pub fn record_unfollowed(&self, calls: impl IntoIterator<Item = String>) {
        if let Some(mut reach) = self.reach() {
            reach.unfollowed_calls.extend(calls);
        }
    }

    /// A module that something calls. One that many may call is read once and kept.
    pub fn code(&self, directory: &Path, is_shared: bool) -> Result<Files, Problem> {
        if is_shared {
            self.shared_code.get(directory.to_owned(), || self.read_code(directory))
        } else {
            self.read_code(directory)
        }
    }

    fn read_code(&self, directory: &Path) -> Result<Files, Problem> {
        let disk = &self.request.disk;
        let mut files = Vec::new();
        for entry in disk.list(directory)?.into_iter().filter(|entry| entry.kind != EntryKind::Directory) {
            let Some(name) = FileName::parse(&entry.name) else { continue };
            files.push(Arc::new(ConfigFile::parse(&entry.path, name, &disk.read(&entry.path)?)?));
        }
        // What Terragrunt left in its cache is not the module's own.
        Ok(files.into_iter().filter(|file| !file.is_signed_by_terragrunt()).collect())
    }
}
