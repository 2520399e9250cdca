//! The named things of one module, as one of the two tools reads it. Each kind is indexed when it is first asked for.

use std::cmp::Ordering;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::alike::AlikeResources;
use super::cache::EvaluationCache;
use super::file::ConfigFile;
use super::frames::Remembered;
use super::name::Dialect;
use super::referrers::Referrers;
use crate::language::address::ResourceAddress;
use crate::language::eval::Value;
use crate::language::syntax::{AttrPath, Item, ItemId};
use crate::system::lock::Lock;
use crate::system::memo::Memo;

#[derive(Debug, Clone, Copy)]
pub enum SymbolKind {
    Local,
    Variable,
    Output,
    Call,
    Resource,
    Data,
}

/// A module's locals, variables, outputs, calls, resources and data sources, by name.
#[derive(Default)]
pub struct Outline {
    /// Override files last.
    pub files: Vec<Arc<ConfigFile>>,
    /// For each [`SymbolKind`], the names in order, each with where it is declared and then where it is overridden.
    indexes: [OnceLock<Vec<Symbol>>; 6],
    /// The locals that have one value however the module is used.
    constants: Lock<HashMap<String, Remembered<Value>>>,
    /// What earlier questions have worked out.
    pub(super) cache: EvaluationCache,
    pub(super) referrers: Memo<Referring, Arc<Referrers>>,
    /// By a resource type, and the paths that are compared.
    pub(super) alike: Memo<(String, Vec<AttrPath>), Arc<AlikeResources>>,
}

struct Symbol {
    name: String,
    /// The position of its file.
    file: usize,
    item: ItemId,
}

/// Which blocks an index of references is about.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Referring {
    /// By a type and an argument of it.
    Resources(String, AttrPath),
    /// By the types that they lead to.
    CallsLeadingTo(Vec<String>),
    AllCalls,
}

/// A block, and those in override files that amend it.
#[derive(Clone)]
pub struct Blocks<'a>(pub Vec<(&'a ConfigFile, Item<'a>)>);

/// Where a value is written.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct FileLine {
    pub file: PathBuf,
    pub line: usize,
}

impl Outline {
    /// `files` are in name order. `None` if the two tools read different ones.
    pub fn of(files: &[&Arc<ConfigFile>]) -> Option<Self> {
        let has = |dialect| files.iter().any(|file| file.name.dialect == dialect);
        let is_mixed = has(Dialect::Terraform) && has(Dialect::OpenTofu);
        (!is_mixed).then(|| Self::for_opentofu(files))
    }

    /// It reads the files of both kinds.
    pub fn for_opentofu(files: &[&Arc<ConfigFile>]) -> Self {
        let read = ConfigFile::read_by(Dialect::OpenTofu, &files.iter().map(|file| &***file).collect::<Vec<_>>());
        Self::in_order(read.into_iter().map(|position| Arc::clone(files[position])).collect())
    }

    pub(super) fn in_order(files: Vec<Arc<ConfigFile>>) -> Self {
        Self { files, ..Self::default() }
    }

    fn index(&self, kind: SymbolKind) -> &[Symbol] {
        self.indexes[kind as usize].get_or_init(|| {
            let mut index = Vec::new();
            for (position, file) in self.files.iter().enumerate() {
                index.extend(named_items(file, kind).into_iter().map(|(name, item)| Symbol {
                    name,
                    file: position,
                    item,
                }));
            }
            index.sort_by(|a, b| a.name.cmp(&b.name));
            index
        })
    }

    /// The symbols from the first that has this name, or would have it.
    fn index_from(&self, kind: SymbolKind, name: &str) -> &[Symbol] {
        let index = self.index(kind);
        &index[index.partition_point(|symbol| symbol.name.as_str() < name)..]
    }

    pub fn names(&self, kind: SymbolKind) -> impl Iterator<Item = &String> {
        distinct_names(self.index(kind))
    }

    /// The resource whose address is spelled so.
    pub fn resource(&self, address: &str) -> Option<(ResourceAddress, Blocks<'_>)> {
        let (resource_type, name) = address.split_once('.')?;
        Some((ResourceAddress::new(resource_type, name), self.get(SymbolKind::Resource, address)?))
    }

    /// The addresses of the resources of one type.
    pub fn resources_of(&self, resource_type: &str) -> impl Iterator<Item = &String> {
        let start = [resource_type, "."].concat();
        distinct_names(self.index_from(SymbolKind::Resource, &start))
            .take_while(move |address| address.starts_with(&start))
    }

    pub fn get(&self, kind: SymbolKind, name: &str) -> Option<Blocks<'_>> {
        let located = |symbol: &Symbol| (&*self.files[symbol.file], self.files[symbol.file].document.item(symbol.item));
        let blocks: Vec<_> =
            self.index_from(kind, name).iter().take_while(|symbol| symbol.name == name).map(located).collect();
        if blocks.is_empty() { None } else { Some(Blocks(blocks)) }
    }

    pub(super) fn constant(&self, name: &str) -> Option<Remembered<Value>> {
        self.constants.lock().get(name).cloned()
    }

    pub(super) fn keep_constant(&self, name: &str, value: Remembered<Value>) {
        self.constants.lock().insert(name.to_owned(), value);
    }
}

fn distinct_names(symbols: &[Symbol]) -> impl Iterator<Item = &String> {
    symbols.chunk_by(|a, b| a.name == b.name).map(|same| &same[0].name)
}

fn named_items(file: &ConfigFile, kind: SymbolKind) -> Vec<(String, ItemId)> {
    let labelled =
        |name| file.blocks(name).filter_map(|block| Some((block.label(0)?.into_owned(), block.id()))).collect();
    match kind {
        SymbolKind::Local => {
            file.blocks("locals").flat_map(Item::children).map(|item| (item.name().into_owned(), item.id())).collect()
        }
        SymbolKind::Variable => labelled("variable"),
        SymbolKind::Output => labelled("output"),
        SymbolKind::Call => labelled("module"),
        SymbolKind::Data => {
            let named = |block: Item| Some((format!("{}.{}", block.label(0)?, block.label(1)?), block.id()));
            file.blocks("data").filter_map(named).collect()
        }
        SymbolKind::Resource => {
            file.resources.iter().map(|each| (each.address.as_str().to_owned(), each.block)).collect()
        }
    }
}

impl<'a> Blocks<'a> {
    pub fn items(&self) -> impl DoubleEndedIterator<Item = Item<'a>> {
        self.0.iter().map(|(_, item)| *item)
    }

    /// The argument as the last block to set it has it, and its file.
    pub fn argument(&self, name: &str) -> Option<(&'a ConfigFile, Item<'a>)> {
        self.0.iter().rev().find_map(|(file, block)| Some((*file, block.argument(name)?)))
    }

    pub fn source(&self) -> Option<FileLine> {
        self.0.first().map(|(file, block)| FileLine::of(file, *block))
    }
}

impl FileLine {
    pub fn of(file: &ConfigFile, item: Item) -> Self {
        Self { file: file.path.clone(), line: file.document.text.line_index(item.span().start) + 1 }
    }
}

/// By the bytes of the path, which is many times faster than by its components.
impl Ord for FileLine {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.file.as_os_str(), self.line).cmp(&(other.file.as_os_str(), other.line))
    }
}

impl PartialOrd for FileLine {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
