//! The files that one unit's evaluation has open.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use path_clean::PathClean;

use super::inputs::Autoinclude;
use super::tracing::FilesRead;
use crate::config::document::read_document;
use crate::language::eval::{self, Eval, FrameId, Unresolved, Value, unknown};
use crate::language::syntax::{Document, ItemId};
use crate::system::disk::Disk;
use crate::system::limits;
use crate::system::lock::Lock;
use crate::system::memo::Memo;
use crate::system::problem::Problem;

/// What all units of a run share.
pub struct Environment<'a> {
    pub(super) disk: &'a Disk,
    /// From `--env`. The process's own environment is never read.
    pub(super) variables: &'a HashMap<String, String>,
    shared_files: Memo<PathBuf, Result<Arc<Document>, Problem>>,
    /// Thousands of units look for the same few files in the folders above them.
    existing: Memo<OsString, bool>,
    /// Set if its evaluators trace values.
    pub(super) files_read: Option<Lock<FilesRead>>,
}

impl<'a> Environment<'a> {
    pub fn new(disk: &'a Disk, variables: &'a HashMap<String, String>) -> Self {
        Self { disk, variables, shared_files: Memo::default(), existing: Memo::default(), files_read: None }
    }

    pub(super) fn exists(&self, path: PathBuf) -> bool {
        let ask = || self.existing.get(path.clone().into(), || self.disk.exists(&path));
        self.existing.known(path.as_os_str()).unwrap_or_else(ask)
    }

    /// Each file is scanned once, however many units read it.
    pub fn shared_document(&self, path: &Path) -> Result<Arc<Document>, Problem> {
        self.shared_files.get(path.to_owned(), || read(self.disk, path).map(Arc::new))
    }

    pub(super) fn document(&self, path: &Path) -> Eval<Arc<Document>> {
        let document = self.shared_document(path).map_err(|problem| Unresolved::Broken(Box::new(problem)))?;
        self.note(|files| files.documents.push((path.to_owned(), Arc::clone(&document))));
        Ok(document)
    }
}

/// What bears on one unit or stack beside its own text.
#[derive(Debug, Clone, Default)]
pub struct Context {
    /// The setting `env`.
    pub variables: Arc<HashMap<String, String>>,
    /// What a stack passes as `values`: with the defaults of `get_env`, and without them.
    pub values: Option<[Value; 2]>,
    pub autoinclude: Option<Autoinclude>,
    /// Each directory that a stack generates on the way here, outermost first, and the one that it is a copy of.
    pub copies: Vec<(PathBuf, PathBuf)>,
}

impl Context {
    /// Where a file is now that Terragrunt would find at `path`.
    pub fn on_disk(&self, path: &Path) -> PathBuf {
        let original =
            |(copy, original): &(PathBuf, PathBuf)| Some(original.join(path.clean().strip_prefix(copy).ok()?).clean());
        self.copies.iter().rev().find_map(original).unwrap_or_else(|| path.to_owned())
    }
}

/// A file, as evaluated for one configuration.
pub(super) struct FileFrame {
    pub path: PathBuf,
    pub document: Arc<Document>,
    /// What `get_terragrunt_dir()` gives: in an included file, the directory of the includer.
    pub config_directory: PathBuf,
    pub is_included: bool,
    /// Whether its `generate` blocks were asked for.
    pub lends_generate: bool,
    /// How many files lead here from the unit.
    chain: usize,
    pub local_names: Option<BTreeMap<String, ItemId>>,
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

pub type UnitEvaluator<'a> = eval::Evaluator<UnitResolver<'a>>;

/// Resolves the names in a `terragrunt.hcl`, and in the files that it includes or reads.
pub struct UnitResolver<'a> {
    pub(super) environment: &'a Environment<'a>,
    pub(super) context: &'a Context,
    /// The unit's own comes first.
    pub(super) frames: Vec<FileFrame>,
    /// Whether `get_env` gives its default for a variable that `--env` does not set.
    pub(super) trusts_defaults: bool,
    pub has_taken_default: bool,
}

impl<'a> UnitEvaluator<'a> {
    pub fn of_unit(
        environment: &'a Environment<'a>,
        context: &'a Context,
        path: &Path,
        document: Arc<Document>,
    ) -> Self {
        let unit = FileFrame::new(path, document, directory_of(path), false, 0);
        let new = if environment.files_read.is_some() { Self::tracing } else { Self::new };
        new(UnitResolver { environment, context, frames: vec![unit], trusts_defaults: true, has_taken_default: false })
    }

    /// A default of `get_env` is good enough to find a module. What is written must not rest on one.
    pub fn distrust_defaults(&mut self) {
        self.includes(FrameId::FIRST).ok();
        self.resolver.trusts_defaults = false;
        if self.resolver.has_taken_default || self.resolver.context.values.is_some() {
            self.resolver.frames.iter_mut().for_each(|frame| frame.locals.clear());
        }
    }

    /// The other files that have been opened, each with whether its `generate` blocks were taken.
    pub fn opened_files(&self) -> impl Iterator<Item = (PathBuf, bool)> {
        let others = self.resolver.frames.iter().filter(|frame| frame.path != self.resolver.frames[0].path);
        others.map(|frame| (self.resolver.context.on_disk(&frame.path), frame.lends_generate))
    }

    pub(super) fn frame(&mut self, id: FrameId) -> &mut FileFrame {
        &mut self.resolver.frames[id.0]
    }

    /// Where a file's text is.
    pub(super) fn file_of(&self, id: FrameId) -> PathBuf {
        self.resolver.context.on_disk(&self.resolver.frames[id.0].path)
    }

    pub(super) fn document(&self, id: FrameId) -> Arc<Document> {
        Arc::clone(&self.resolver.frames[id.0].document)
    }

    /// The document, for a search that goes through its items.
    pub(super) fn searched(&mut self, id: FrameId) -> Eval<Arc<Document>> {
        let document = self.document(id);
        self.spend(document.item_count())?;
        Ok(document)
    }

    pub(super) fn open(&mut self, from: FrameId, path: &Path, is_included: bool) -> Eval<FrameId> {
        self.spend(self.resolver.frames.len())?;
        let opener = &self.resolver.frames[from.0];
        let config_directory = if is_included { &opener.config_directory } else { directory_of(path) };
        let is_same = |frame: &FileFrame| {
            frame.path == path && frame.config_directory == config_directory && frame.is_included == is_included
        };
        if let Some(index) = self.resolver.frames.iter().position(is_same) {
            return Ok(FrameId(index));
        }
        if opener.chain == limits::INCLUDE_CHAIN {
            return unknown(format!(
                "its files include or read one another past the limit of {}",
                limits::INCLUDE_CHAIN
            ));
        }
        let document = self.resolver.environment.document(&self.resolver.context.on_disk(path))?;
        let frame = FileFrame::new(path, document, config_directory, is_included, opener.chain + 1);
        self.resolver.frames.push(frame);
        Ok(FrameId(self.resolver.frames.len() - 1))
    }
}

/// Reads and scans a Terragrunt file in either syntax.
fn read(disk: &Disk, path: &Path) -> Result<Document, Problem> {
    if path.extension().is_none_or(|extension| extension != "json") {
        return read_document(disk, path);
    }
    let text = disk.read(path)?;
    Document::json(&text, json_block_labels).map_err(|error| Problem::at(path, &text, error))
}

fn json_block_labels(parent: &str, name: &str) -> Option<usize> {
    match (parent, name) {
        ("", "locals" | "terraform" | "remote_state" | "include") => Some(0),
        ("", "generate") | ("terraform", "extra_arguments") => Some(1),
        _ => None,
    }
}

impl FileFrame {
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
            locals: HashMap::default(),
            includes: None,
        }
    }
}

pub(super) fn directory_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
