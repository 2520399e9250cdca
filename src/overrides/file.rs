//! An override file of ours. It is edited like any other file, so what a person adds to it stays.
//!
//! Each change scans the file again, so each takes all its resources at once.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use crate::address::ResourceAddress;
use crate::digest::digest;
use crate::edit::{EditError, Edits, ListEdit, Splice, apply, rewrite};
use crate::syntax::{AttrPath, Document, PathSet, Span, Text, expression, joined};
use crate::terraform::{ConfigFile, Declaration, FileName};

const SOURCE_MARK: &str = "# tfsteady-source: ";
const REPEATED_MARK: &str = "# tfsteady-module-entries: ";

#[derive(Debug, Clone)]
pub struct OverrideFile {
    /// With LF line endings.
    pub file: Arc<ConfigFile>,
    /// The comment that records the source.
    stamp: Span,
    positions: Arc<HashMap<ResourceAddress, usize>>,
}

#[derive(Debug)]
pub struct OverrideEdit {
    pub address: ResourceAddress,
    /// The list in force without the override, which a resource that is new to it has to repeat.
    pub beneath: Vec<AttrPath>,
    pub edit: ListEdit,
}

impl OverrideFile {
    /// `None` unless tfsteady wrote the text.
    pub fn read(path: &Path, text: &str) -> Option<Self> {
        let name = FileName::parse(path.file_name()?.to_str()?)?;
        if name.is_json || !text.contains(SOURCE_MARK) {
            return None;
        }
        let file = ConfigFile::parse(path, name, &Text::new(text.replace("\r\n", "\n"))).ok()?;
        let (document, text) = (&file.document, &file.document.text);
        let heading = text.start()..document.items().next().map_or(text.len(), |item| item.span().start);
        let stamp = document.comments(heading).find(|span| text[span.clone()].starts_with(SOURCE_MARK.as_bytes()))?;
        let positions = file.resources.iter().enumerate().map(|(position, each)| (each.address.clone(), position));
        Some(Self { positions: Arc::new(positions.collect()), file: Arc::new(file), stamp })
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

    pub fn is_for(&self, source: &str) -> bool {
        self.file.document.text.str(self.stamp.clone()).trim_end() == source_line(source)
    }

    pub fn declaration(&self, address: &ResourceAddress) -> Option<&Declaration> {
        self.positions.get(address).map(|&position| &self.file.resources[position])
    }

    /// The entries that are only there because the list replaces the module's own.
    pub fn repeated(&self, declaration: &Declaration) -> Vec<AttrPath> {
        let document = &self.file.document;
        let list = self.repeated_comment(declaration).and_then(|span| {
            let written = Text::new(format!("list = {}", &document.text.str(span)[REPEATED_MARK.len()..]));
            let list = Document::native(&written).ok()?.argument("list")?.list()?;
            Some(list.elements.into_iter().filter_map(|element| written.str(element.span).parse().ok()).collect())
        });
        list.unwrap_or_default()
    }

    fn repeated_comment(&self, declaration: &Declaration) -> Option<Span> {
        let document = &self.file.document;
        document
            .comments(document.item(declaration.block).body())
            .find(|span| document.text[span.clone()].starts_with(REPEATED_MARK.as_bytes()))
    }

    /// The entries that the override is there for.
    pub fn added(&self, declaration: &Declaration) -> Vec<AttrPath> {
        let repeated = PathSet::from_iter(&self.repeated(declaration));
        declaration.list.paths().filter(|path| !repeated.contains(path)).cloned().collect()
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

    pub fn stamped(&self, source: &str) -> Result<Self, EditError> {
        if self.is_for(source) {
            return Ok(self.clone());
        }
        self.spliced(vec![Splice::replace(self.stamp.clone(), source_line(source))])
    }

    /// With more blocks at its end. Each ends in a line feed.
    pub fn appended(&self, blocks: &[String]) -> Result<Self, EditError> {
        if blocks.is_empty() {
            return Ok(self.clone());
        }
        let gap = if self.is_empty() { "" } else { "\n" };
        self.with_text(&Text::new([self.text().as_str(), gap, &blocks.join("\n")].concat()))
    }

    pub fn edited(&self, edits: impl IntoIterator<Item = OverrideEdit>) -> Result<Self, EditError> {
        let (mut new_blocks, mut by_address) = (Vec::new(), HashMap::<_, ListEdit>::new());
        for OverrideEdit { address, beneath, edit } in edits {
            if self.declaration(&address).is_none() && !by_address.contains_key(&address) {
                let entries: String = beneath.iter().map(|path| format!("      {path},\n")).collect();
                let (header, repeated) = (header(&address), repeated_line(&beneath));
                new_blocks.push(format!(
                    "{header} {{\n  {repeated}\n  lifecycle {{\n    ignore_changes = [\n{entries}    ]\n  }}\n}}\n"
                ));
            }
            by_address.entry(address).or_default().merge(edit);
        }
        if by_address.is_empty() {
            return Ok(self.clone());
        }
        let extended = self.appended(&new_blocks)?;
        let by_block =
            by_address.into_iter().map(|(address, edit)| Some((extended.declaration(&address)?.block, edit)));
        let edits: Edits = by_block.collect::<Option<_>>().ok_or_else(|| self.unreadable())?;
        self.with_text(&rewrite(&extended.file.document, &edits).map_err(|_| self.unreadable())?)
    }

    pub(super) fn with_repeated(&self, lists: &[(ResourceAddress, Vec<AttrPath>)]) -> Result<Self, EditError> {
        let document = &self.file.document;
        let splice = |(address, repeated): &(ResourceAddress, Vec<AttrPath>)| {
            let declaration = self.declaration(address)?;
            let start = document.text.next_line(document.item(declaration.block).body().start);
            Some(match self.repeated_comment(declaration) {
                Some(comment) => Splice::replace(comment, repeated_line(repeated)),
                None => Splice::insert(start, format!("  {}\n", repeated_line(repeated))),
            })
        };
        self.spliced(lists.iter().map(splice).collect::<Option<_>>().ok_or_else(|| self.unreadable())?)
    }

    /// Each pair is an address in the file, and the one that it becomes.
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
        let is_comment = |line: &Span| line.start > self.stamp.end && text[line.clone()].trim_ascii().starts_with(b"#");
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

    /// Without the resources for which the file only repeats the module's list.
    pub fn pruned(&self) -> Result<Self, EditError> {
        let is_idle = |declaration: &&Declaration| {
            let block = self.file.document.item(declaration.block);
            let holds_only_list = block.children().all(|item| {
                item.is_named("lifecycle") && item.children().all(|inner| inner.is_named("ignore_changes"))
            });
            holds_only_list && !declaration.list.is_all() && self.added(declaration).is_empty()
        };
        self.without(&self.file.resources.iter().filter(is_idle).map(|declaration| &declaration.address).collect())
    }
}

/// The digest notices a search and replace that bumps the version in this comment too.
fn source_line(source: &str) -> String {
    let shown: String = source.chars().map(|each| if each.is_control() { ' ' } else { each }).collect();
    format!("{SOURCE_MARK}{shown} ({})", &digest(source)[..8])
}

fn repeated_line(paths: &[AttrPath]) -> String {
    format!("{REPEATED_MARK}[{}]", joined(paths))
}

fn header(address: &ResourceAddress) -> String {
    format!("resource {} {}", expression::quote(address.resource_type()), expression::quote(address.name()))
}
