//! An override file of ours. It is edited like any other file, so what a person adds to it stays.
//!
//! Each change scans the file again, so each takes all its resources at once.

mod comments;
mod likeness;
mod merging;
mod records;
mod stamps;

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use self::stamps::{SOURCE_MARK, source_line};
use crate::config::terraform::{ConfigFile, Declaration, FileName};
use crate::language::address::ResourceAddress;
use crate::language::edit::{BlockEdit, EditError, Edits, ListEdit, Splice, apply, rewrite};
use crate::language::lifecycle::{Lifecycle, LifecycleFlags};
use crate::language::syntax::{AttrPath, Item, expression};
use crate::system::text::{Span, Text};

pub(super) use self::comments::{displaced, handwritten};
pub use self::records::PLACEHOLDER;

/// A Terraform override file that tfsteady wrote, to give lifecycle settings to a module that it may not edit.
///
/// ```hcl
/// # tfsteady-source: git::https://example.com/modules.git//app?ref=v1 (DIGEST)
/// resource "aws_instance" "web" {
///   # tfsteady-module-entries: [ami]
///   lifecycle {
///     ignore_changes = [ami, tags["Owner"]]
///   }
/// }
/// ```
///
/// Its list replaces the module's, so it repeats the module's entries, and a comment records which those are. A unit
/// holds the text in a `generate` block, and a copy of a module holds it as a file. Each edit returns a new value.
#[derive(Debug, Clone)]
pub struct OverrideFile {
    /// The scanned text, which always has LF line endings.
    pub file: Arc<ConfigFile>,
    /// The comments that record the sources. There is at least one.
    stamps: Vec<Span>,
    positions: Arc<HashMap<ResourceAddress, usize>>,
}

/// A change to the block of one resource in an override.
#[derive(Debug, Clone)]
pub struct OverrideEdit {
    pub address: ResourceAddress,
    /// The list in force without the override, which a first list of the override has to repeat.
    pub beneath: Vec<AttrPath>,
    pub edit: BlockEdit,
    /// The module's own entries that are not to be repeated, now or in a refresh.
    pub removed: Vec<AttrPath>,
}

impl OverrideEdit {
    /// An edit for a resource whose list needs no entries of the module's, or gets them later.
    pub fn of_block(address: ResourceAddress, edit: impl Into<BlockEdit>) -> Self {
        Self { address, beneath: Vec::new(), edit: edit.into(), removed: Vec::new() }
    }
}

impl OverrideFile {
    /// Reads an override. Returns `None` unless tfsteady wrote the text.
    pub fn read(path: &Path, text: &str) -> Option<Self> {
        let name = FileName::parse(path.file_name()?.to_str()?)?;
        if name.is_json || !text.contains(SOURCE_MARK) {
            return None;
        }
        let file = ConfigFile::parse(path, name, &Text::new(text.replace("\r\n", "\n"))).ok()?;
        let (document, text) = (&file.document, &file.document.text);
        let heading = text.start()..document.items().next().map_or(text.len(), |item| item.span().start);
        let stamps: Vec<_> =
            document.comments(heading).filter(|span| text[span.clone()].starts_with(SOURCE_MARK.as_bytes())).collect();
        stamps.first()?;
        let positions = file.resources.iter().enumerate().map(|(position, each)| (each.address.clone(), position));
        Some(Self { positions: Arc::new(positions.collect()), file: Arc::new(file), stamps })
    }

    pub fn empty(name: &str, source: &str) -> Result<Self, EditError> {
        let unreadable = || EditError::Override { file: name.to_owned() };
        Self::read(Path::new(name), &(source_line(source) + "\n")).ok_or_else(unreadable)
    }

    pub fn name(&self) -> &str {
        &self.file.name.full
    }

    pub fn text(&self) -> String {
        self.file.document.text.whole().into_owned()
    }

    pub fn is_empty(&self) -> bool {
        self.file.document.items().next().is_none()
    }

    pub fn named(&self, name: &str) -> Result<Self, EditError> {
        if name == self.name() {
            return Ok(self.clone());
        }
        Self::read(Path::new(name), &self.text()).ok_or_else(|| self.unreadable())
    }

    /// Whether each list and each flag of `other` has one here that takes its place.
    pub fn shadows(&self, other: &Self) -> bool {
        other.file.resources.iter().all(|theirs| {
            self.declaration(&theirs.address).is_some_and(|ours| {
                let is_set = |(flag, _)| self.file.flags(ours).any(|(own, _)| own == flag);
                (ours.has_list() || !theirs.has_list()) && other.file.flags(theirs).all(is_set)
            })
        })
    }

    pub fn flags(&self, declaration: &Declaration) -> LifecycleFlags {
        self.file.flags(declaration).filter_map(|(flag, value)| Some((flag, value?))).collect()
    }

    /// What the override is there for on one resource: the entries that the module does not list itself, and the flags.
    pub fn lifecycle(&self, declaration: &Declaration) -> Lifecycle {
        Lifecycle { paths: self.added(declaration), set: self.flags(declaration) }
    }

    pub fn declaration(&self, address: &ResourceAddress) -> Option<&Declaration> {
        self.positions.get(address).map(|&position| &self.file.resources[position])
    }

    fn unreadable(&self) -> EditError {
        EditError::Override { file: self.name().to_owned() }
    }

    fn with_text(&self, text: &Text) -> Result<Self, EditError> {
        Self::read(&self.file.path, &text.whole()).ok_or_else(|| self.unreadable())
    }

    fn spliced(&self, splices: Vec<Splice>) -> Result<Self, EditError> {
        if splices.is_empty() { Ok(self.clone()) } else { self.with_text(&apply(&self.file.document.text, splices)) }
    }

    /// Adds blocks at the end of the file. Each must end in a line feed.
    pub fn appended(&self, blocks: &[String]) -> Result<Self, EditError> {
        if blocks.is_empty() {
            return Ok(self.clone());
        }
        let gap = if self.is_empty() { "" } else { "\n" };
        self.with_text(&Text::new([self.text().as_str(), gap, &blocks.join("\n")].concat()))
    }

    pub fn edited(&self, edits: impl IntoIterator<Item = OverrideEdit>) -> Result<Self, EditError> {
        let (mut new_blocks, mut by_address) = (Vec::new(), HashMap::<_, BlockEdit>::default());
        let (mut all_removed, mut new_lists) = (HashMap::<_, Vec<_>>::default(), HashMap::default());
        for OverrideEdit { address, mut beneath, edit, removed } in edits {
            let present = self.declaration(&address);
            if present.is_none() && !by_address.contains_key(&address) {
                new_blocks.push(format!("{} {{\n}}\n", header(&address)));
            }
            let merged = by_address.entry(address.clone()).or_default();
            let needs_list = edit.list().is_some_and(|list| !list.additions.is_empty()) || !removed.is_empty();
            if needs_list && !present.is_some_and(Declaration::has_list) && !new_lists.contains_key(&address) {
                beneath.retain(|path| !removed.contains(path));
                merged.merge(tall(&beneath));
                new_lists.insert(address.clone(), beneath);
            }
            merged.merge(edit);
            all_removed.entry(address).or_default().extend(removed);
        }
        if by_address.is_empty() {
            return Ok(self.clone());
        }
        let extended = self.appended(&new_blocks)?;
        let by_block =
            by_address.into_iter().map(|(address, edit)| Some((extended.declaration(&address)?.block, edit)));
        let edits: Edits = by_block.collect::<Option<_>>().ok_or_else(|| self.unreadable())?;
        extended.rewritten(&edits)?.with_removed(all_removed, new_lists)
    }

    fn rewritten(&self, edits: &Edits) -> Result<Self, EditError> {
        if edits.is_empty() {
            return Ok(self.clone());
        }
        self.with_text(&rewrite(&self.file.document, edits).map_err(|_| self.unreadable())?)
    }

    /// Renames resources. Each pair is an address in the file, and the one that it becomes.
    pub fn renamed(&self, moves: &[(ResourceAddress, ResourceAddress)]) -> Result<Self, EditError> {
        let splice = |(from, to): &(ResourceAddress, ResourceAddress)| {
            Some(Splice::replace(self.file.document.item(self.declaration(from)?.block).header(), header(to)))
        };
        self.spliced(moves.iter().filter_map(splice).collect())
    }

    /// The text of a block, for another file in which its resource has the address `to`.
    pub fn block_as(&self, declaration: &Declaration, to: &ResourceAddress) -> String {
        let (block, text) = (self.file.document.item(declaration.block), &self.file.document.text);
        let above = text.str(self.comments_above(declaration)..block.span().start);
        format!("{above}{}{}\n", header(to), text.str(block.header().end..block.span().end))
    }

    /// Where the comments start that stand directly above a block.
    fn comments_above(&self, declaration: &Declaration) -> usize {
        let (start, text) = (self.file.document.item(declaration.block).span().start, &self.file.document.text);
        let is_comment = |line: &Span| {
            self.stamps.iter().all(|stamp| line.start > stamp.end) && text[line.clone()].trim_ascii().starts_with(b"#")
        };
        text.lines_above(start).take_while(is_comment).last().map_or(start, |line| line.start)
    }

    pub fn without(&self, gone: &HashSet<&ResourceAddress>) -> Result<Self, EditError> {
        let (text, mut splices) = (&self.file.document.text, Vec::<Splice>::new());
        for declaration in self.file.resources.iter().filter(|each| gone.contains(&each.address)) {
            let end = text.next_line(self.file.document.item(declaration.block).span().end);
            let mut start = self.comments_above(declaration);
            if let Some(previous) = splices.pop_if(|previous| previous.span.end == start) {
                start = previous.span.start;
            }
            let blank_below = usize::from(text.get(end) == Some(&b'\n'));
            let blank_above = usize::from(end == text.len() && text[..start].ends_with(b"\n\n"));
            splices.push(Splice::delete(start - blank_above..end + blank_below));
        }
        self.spliced(splices)
    }

    /// Drops the lists that only repeat the module's, and the blocks that hold nothing else.
    pub fn pruned(&self) -> Result<Self, EditError> {
        let (mut gone, mut emptied, mut records) = (HashSet::default(), Edits::new(), Vec::new());
        let is_idle =
            |each: &&Declaration| !each.list.is_all() && self.added(each).is_empty() && self.removed(each).is_empty();
        for declaration in self.file.resources.iter().filter(is_idle) {
            let is_list = |item: Item| {
                item.is_named("lifecycle") && item.children().all(|inner| inner.is_named("ignore_changes"))
            };
            if self.file.document.item(declaration.block).children().all(is_list) {
                gone.insert(&declaration.address);
            } else if self.records_repeats(declaration) {
                emptied.insert(declaration.block, ListEdit::dropping(0..declaration.list.entries().len()).into());
                records.push((declaration.address.clone(), Vec::new()));
            }
        }
        self.rewritten(&emptied)?.with_repeated(&records)?.without(&gone)
    }
}

fn tall(paths: &[AttrPath]) -> BlockEdit {
    ListEdit { is_multiline: true, ..ListEdit::adding(paths, None) }.into()
}

fn header(address: &ResourceAddress) -> String {
    format!("resource {} {}", expression::quote(address.resource_type()), expression::quote(address.name()))
}
