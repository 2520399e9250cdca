//! The files that one unit's evaluation has open, and the budget that bounds it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::value::{Eval, Stop, Value, unknown};
use crate::disk::Disk;
use crate::limits;
use crate::memo::Memo;
use crate::problem::Problem;
use crate::syntax::{Document, ItemId};

/// What all units of a run share.
pub struct Environment<'a> {
    pub(super) disk: &'a Disk,
    /// From `--env`. The process's own environment is never read.
    pub(super) variables: &'a HashMap<String, String>,
    shared_files: Memo<PathBuf, Result<Arc<Document>, Problem>>,
}

impl<'a> Environment<'a> {
    pub fn new(disk: &'a Disk, variables: &'a HashMap<String, String>) -> Self {
        Self { disk, variables, shared_files: Memo::default() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FrameId(usize);

impl FrameId {
    pub const UNIT: Self = Self(0);
}

/// A file, as evaluated for one configuration.
pub(super) struct Frame {
    pub path: PathBuf,
    pub document: Arc<Document>,
    /// What `get_terragrunt_dir()` gives: in an included file, the directory of the includer.
    pub config_directory: PathBuf,
    pub is_included: bool,
    /// Whether its `generate` blocks were asked for.
    pub lends_generate: bool,
    /// How many files lead here from the unit.
    chain: usize,
    pub local_names: Option<HashMap<String, ItemId>>,
    /// `None` while it is being evaluated.
    pub locals: HashMap<String, Option<Eval>>,
    pub includes: Option<Eval<Vec<Include>>>,
}

#[derive(Debug, Clone)]
pub(super) struct Include {
    pub name: String,
    pub frame: FrameId,
    pub is_exposed: bool,
    pub is_merged: bool,
    pub is_deep: bool,
}

pub struct Evaluator<'a> {
    pub(super) environment: &'a Environment<'a>,
    frames: Vec<Frame>,
    /// The variables of the `for` expressions being evaluated, innermost last.
    pub(super) bindings: Vec<(String, Value)>,
    budget: usize,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(environment: &'a Environment<'a>, path: &Path, document: Arc<Document>) -> Self {
        let unit = Frame::new(path, document, directory_of(path), false, 0);
        Self { environment, frames: vec![unit], bindings: Vec::new(), budget: limits::EVALUATION_BYTES, depth: 0 }
    }

    /// The other files that have been opened, each with whether its `generate` blocks were taken.
    pub fn opened_files(&self) -> impl Iterator<Item = (&Path, bool)> {
        let others = self.frames.iter().filter(|frame| frame.path != self.frames[0].path);
        others.map(|frame| (frame.path.as_path(), frame.lends_generate))
    }

    pub(super) fn frame(&mut self, id: FrameId) -> &mut Frame {
        &mut self.frames[id.0]
    }

    pub(super) fn document(&self, id: FrameId) -> Arc<Document> {
        Arc::clone(&self.frames[id.0].document)
    }

    /// The document, for a search that goes through its items.
    pub(super) fn searched(&mut self, id: FrameId) -> Eval<Arc<Document>> {
        let document = self.document(id);
        self.spend(document.item_count())?;
        Ok(document)
    }

    pub(super) fn open(&mut self, from: FrameId, path: &Path, is_included: bool) -> Eval<FrameId> {
        self.spend(self.frames.len())?;
        let opener = &self.frames[from.0];
        let config_directory = if is_included { &opener.config_directory } else { directory_of(path) };
        let is_same = |frame: &Frame| {
            frame.path == path && frame.config_directory == config_directory && frame.is_included == is_included
        };
        if let Some(index) = self.frames.iter().position(is_same) {
            return Ok(FrameId(index));
        }
        if opener.chain == limits::INCLUDE_CHAIN {
            return unknown(format!(
                "its files include or read one another past the limit of {}",
                limits::INCLUDE_CHAIN
            ));
        }
        let disk = self.environment.disk;
        let document = self.environment.shared_files.get(path.to_owned(), || disk.document(path).map(Arc::new));
        let document = document.map_err(|problem| Stop::Broken(Box::new(problem)))?;
        let frame = Frame::new(path, document, config_directory, is_included, opener.chain + 1);
        self.frames.push(frame);
        Ok(FrameId(self.frames.len() - 1))
    }

    /// Every value made and every search is paid for, so that time and memory are bounded whatever the input.
    pub(super) fn spend(&mut self, bytes: usize) -> Eval<()> {
        self.budget = self.budget.saturating_sub(bytes);
        if self.budget == 0 {
            return unknown(format!("its values grow past the limit of {} MiB", limits::EVALUATION_BYTES >> 20));
        }
        Ok(())
    }

    pub(super) fn deeper<T>(&mut self, inside: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<T> {
        if self.depth == limits::NESTING {
            return too_deep();
        }
        self.spend(1)?;
        self.depth += 1;
        let result = inside(self);
        self.depth -= 1;
        result
    }

    /// A stop is paid for too, since `try` and collections go on after one.
    pub(super) fn paid_for(&mut self, result: Eval) -> Eval {
        let (bytes, depth) = result.as_ref().map_or_else(|stop| (stop.measure(), 0), Value::measure);
        self.spend(bytes)?;
        if depth > limits::NESTING { too_deep() } else { result }
    }
}

fn too_deep<T>() -> Eval<T> {
    unknown(format!("its expressions depend on one another past the limit of {} levels", limits::NESTING))
}

impl Frame {
    fn new(path: &Path, document: Arc<Document>, config_directory: &Path, is_included: bool, chain: usize) -> Self {
        let (path, config_directory) = (path.to_owned(), config_directory.to_owned());
        Self {
            path,
            document,
            config_directory,
            is_included,
            lends_generate: false,
            chain,
            local_names: None,
            locals: HashMap::new(),
            includes: None,
        }
    }
}

pub(super) fn directory_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
