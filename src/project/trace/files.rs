//! The files that trails lead into, whose they are, and how a trail's place is named for the editor.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use path_clean::PathClean;

use super::request::NotAdoptableCause;
use crate::config::terraform::{ConfigFile, FileLine};
use crate::language::edit::{self, Argument, NestedBlock};
use crate::language::eval::{Anchor, ItemKey, ValuePlace};
use crate::language::syntax::{DataFormat, Document, ItemId, Step};
use crate::project::{FileOrigin, Graph, Member, Options};
use crate::system::paths::RealPath;
use crate::system::text::Span;

/// A file that a value is written in, as it was before any edit.
#[derive(Debug)]
pub struct SourceFile {
    /// Free of links.
    pub path: PathBuf,
    /// False for a `terraform.tfvars` that an edit would create.
    pub exists: bool,
    /// Why it is not ours to edit.
    pub(super) refusal: Option<NotAdoptableCause>,
    pub(super) is_data: bool,
    scanned: ScannedSource,
}

#[derive(Debug)]
enum ScannedSource {
    Module(Arc<ConfigFile>),
    Other(Arc<Document>),
}

/// A [`ValuePlace`] in the editor's terms. Two that name one place are equal, whichever root has led to them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct EditPlace {
    /// The position of the file in [`SourceFiles`].
    pub file: usize,
    pub item: ItemId,
    /// Without keys.
    pub argument: Argument,
    pub keys: Vec<Step>,
}

pub(super) struct SourceFiles<'a> {
    graph: &'a Graph,
    options: &'a Options,
    index: RefCell<FileIndex>,
    /// The real path of each file that has been read, by each spelling of it.
    real_paths: RefCell<HashMap<PathBuf, PathBuf>>,
}

#[derive(Default)]
struct FileIndex {
    files: Vec<Arc<SourceFile>>,
    /// By the real path, and whether it is read as data.
    by_path: HashMap<(PathBuf, bool), usize>,
    /// A file may be scanned more than once. Each document is kept, so that no other gets its address.
    by_document: HashMap<usize, (usize, ScannedSource)>,
    arguments: HashMap<ItemKey, (ItemId, Argument)>,
}

impl SourceFile {
    pub fn document(&self) -> &Document {
        self.scanned.document()
    }

    pub(super) fn is_module_file(&self) -> bool {
        matches!(self.scanned, ScannedSource::Module(_))
    }

    fn line_at(&self, offset: usize) -> FileLine {
        FileLine { file: self.path.clone(), line: self.document().text.line_index(offset) + 1 }
    }
}

impl ScannedSource {
    fn document(&self) -> &Document {
        match self {
            Self::Module(file) => &file.document,
            Self::Other(document) => document,
        }
    }

    fn shared(&self) -> Self {
        match self {
            Self::Module(file) => Self::Module(Arc::clone(file)),
            Self::Other(document) => Self::Other(Arc::clone(document)),
        }
    }
}

impl EditPlace {
    pub fn whole_argument(&self) -> Argument {
        self.argument.clone().below(self.keys.clone())
    }

    pub fn is_within(&self, outer: &Self) -> bool {
        (self.file, self.item, &self.argument) == (outer.file, outer.item, &outer.argument)
            && self.keys.starts_with(&outer.keys)
    }
}

impl<'a> SourceFiles<'a> {
    pub fn new(graph: &'a Graph, options: &'a Options) -> Self {
        Self { graph, options, index: RefCell::default(), real_paths: RefCell::default() }
    }

    pub fn get(&self, file: usize) -> Arc<SourceFile> {
        Arc::clone(&self.index.borrow().files[file])
    }

    pub fn real_path(&self, path: &Path) -> PathBuf {
        if let Some(real) = self.real_paths.borrow().get(path) {
            return real.clone();
        }
        let real = path.real_path().unwrap_or_else(|_| path.clean());
        self.real_paths.borrow_mut().insert(path.to_owned(), real.clone());
        real
    }

    /// Each path by which one of these files has been read, with the file's own.
    pub fn spellings(&self, is_wanted: impl Fn(&Path) -> bool) -> Vec<(PathBuf, PathBuf)> {
        let all = self.real_paths.borrow();
        all.iter().filter(|(_, real)| is_wanted(real)).map(|(path, real)| (path.clone(), real.clone())).collect()
    }

    pub fn add_member(&self, member: &Member) {
        let path = self.real_path(&member.file.path);
        let is_local = || path.parent().is_some_and(|directory| self.graph.plain.contains_key(directory));
        let refusal = match member.origin {
            FileOrigin::Generated(_) => Some(NotAdoptableCause::GeneratedFile),
            FileOrigin::Foreign if !is_local() => Some(NotAdoptableCause::RemoteModule),
            _ => self.refusal(&path).or(member.file.is_generated.then_some(NotAdoptableCause::GeneratedFile)),
        };
        self.add(path, refusal, false, ScannedSource::Module(Arc::clone(&member.file)));
    }

    pub fn add_document(&self, path: &Path, document: &Arc<Document>) {
        let path = self.real_path(path);
        let refusal = self.refusal(&path);
        self.add(path, refusal, false, ScannedSource::Other(Arc::clone(document)));
    }

    fn add(&self, path: PathBuf, refusal: Option<NotAdoptableCause>, is_data: bool, scanned: ScannedSource) -> usize {
        let mut index = self.index.borrow_mut();
        let address = std::ptr::from_ref(scanned.document()).addr();
        // Files that are generated or built in may have one path and different texts.
        let is_same = |&known: &usize| *index.files[known].document().text == *scanned.document().text;
        let known = index.by_path.get(&(path.clone(), is_data)).copied().filter(is_same);
        let position = known.unwrap_or_else(|| {
            let (position, exists) = (index.files.len(), path.exists());
            index.by_path.insert((path.clone(), is_data), position);
            index.files.push(Arc::new(SourceFile { path, exists, refusal, is_data, scanned: scanned.shared() }));
            position
        });
        index.by_document.insert(address, (position, scanned));
        position
    }

    fn refusal(&self, path: &Path) -> Option<NotAdoptableCause> {
        let store = self.options.code_locations.store.as_ref();
        if self.graph.is_in_cache(path) || store.is_some_and(|store| path.starts_with(store)) {
            return Some(NotAdoptableCause::RemoteModule);
        }
        (!self.graph.is_in_project(path)).then_some(NotAdoptableCause::OutsideProject)
    }

    fn data_file(&self, path: &Path, format: DataFormat) -> Option<usize> {
        let path = self.real_path(path);
        if let Some(&known) = self.index.borrow().by_path.get(&(path.clone(), true)) {
            return Some(known);
        }
        let document = Document::data(&self.options.disk.read(&path).ok()?, format).ok()?;
        let refusal = self.refusal(&path);
        Some(self.add(path, refusal, true, ScannedSource::Other(Arc::new(document))))
    }

    fn file_of(&self, item: ItemKey) -> Option<usize> {
        Some(self.index.borrow().by_document.get(&item.0)?.0)
    }

    /// `None` for a block itself, and for what is in no file.
    pub fn edit_place(&self, place: &ValuePlace) -> Option<EditPlace> {
        let named = || {
            let (name, keys) = place.keys.split_first()?;
            Some((name.name()?.to_owned(), keys.to_vec()))
        };
        let (file, item, argument, keys) = match &place.anchor {
            Anchor::Argument(key) => {
                let file = self.file_of(*key)?;
                let source = self.get(file);
                let mut index = self.index.borrow_mut();
                let found = index.arguments.entry(*key).or_insert_with(|| Argument::of(source.document().item(key.1)));
                (file, found.0, found.1.clone().part(place.part.clone()), place.keys.clone())
            }
            Anchor::Block(top, nested) => {
                let (name, keys) = named()?;
                let blocks = nested.iter().map(|(name, index)| NestedBlock::new(name.clone(), *index));
                (self.file_of(*top)?, top.1, Argument::nested(blocks, name), keys)
            }
            Anchor::File(path) => {
                let (name, keys) = named()?;
                let path = self.real_path(path);
                (*self.index.borrow().by_path.get(&(path, false))?, ItemId::FILE, Argument::named(name), keys)
            }
            Anchor::Json(path) => {
                (self.data_file(path, DataFormat::Json)?, ItemId::FILE, Argument::data(), place.keys.clone())
            }
            Anchor::Yaml(path) => {
                (self.data_file(path, DataFormat::Yaml)?, ItemId::FILE, Argument::data(), place.keys.clone())
            }
            Anchor::NewElement => return None,
        };
        Some(EditPlace { file, item, argument, keys })
    }

    pub fn line_of_item(&self, item: ItemKey) -> Option<FileLine> {
        let file = self.get(self.file_of(item)?);
        Some(file.line_at(file.document().item(item.1).span().start))
    }

    /// The line of each place, or of the nearest thing around it that exists. Each file is parsed once.
    pub fn lines(&self, places: impl Iterator<Item = EditPlace>) -> HashMap<EditPlace, FileLine> {
        let with_line = |(place, span): (EditPlace, Option<Span>)| {
            let line = self.get(place.file).line_at(span.map_or(0, |span| span.start));
            (place, line)
        };
        self.located(places).into_iter().map(with_line).collect()
    }

    fn located(&self, places: impl Iterator<Item = EditPlace>) -> HashMap<EditPlace, Option<Span>> {
        let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
        places.for_each(|place| by_file.entry(place.file).or_default().push(place));
        let mut located = HashMap::default();
        for (file, places) in by_file {
            let arguments: Vec<_> = places.iter().map(EditPlace::whole_argument).collect();
            let wanted: Vec<_> = places.iter().map(|place| place.item).zip(&arguments).collect();
            let spans = edit::locate(self.get(file).document(), &wanted);
            located.extend(places.into_iter().zip(spans));
        }
        located
    }

    /// The file that each place is in, and its bytes there. Each file is parsed once.
    pub fn spans(&self, places: &[&ValuePlace]) -> Vec<Option<(PathBuf, Span)>> {
        let whole = |place: &ValuePlace| match &place.anchor {
            _ if !place.keys.is_empty() => None,
            Anchor::Json(path) | Anchor::Yaml(path) => {
                Some((self.real_path(path), 0..self.options.disk.read(path).ok()?.len()))
            }
            _ => self.span_of_block(place).map(|(file, span)| (file.path.clone(), span)),
        };
        let inside = |place: &ValuePlace| self.edit_place(place).filter(|_| whole(place).is_none());
        let located = self.located(places.iter().filter_map(|place| inside(place)));
        let span = |place: &&ValuePlace| {
            whole(place).or_else(|| {
                let place = inside(place)?;
                Some((self.get(place.file).path.clone(), located.get(&place)?.clone()?))
            })
        };
        places.iter().map(span).collect()
    }

    /// The line of a place that is a whole block.
    pub fn line_of_block(&self, place: &ValuePlace) -> Option<FileLine> {
        self.span_of_block(place).map(|(file, span)| file.line_at(span.start))
    }

    fn span_of_block(&self, place: &ValuePlace) -> Option<(Arc<SourceFile>, Span)> {
        let Anchor::Block(top, nested) = &place.anchor else { return None };
        let file = self.get(self.file_of(*top)?);
        let top = file.document().item(top.1);
        let block = nested.iter().try_fold(top, |outer, (name, index)| outer.blocks(name).nth(*index));
        let span = block.unwrap_or(top).span();
        Some((file, span))
    }
}
