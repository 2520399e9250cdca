//! An override file of ours. It is edited like any other file, so what a person adds to it stays.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use crate::digest::digest;
use crate::edit::{EditError, Edits, ListEdit, Splice, apply, rewrite};
use crate::syntax::{AttrPath, Document, Span, Text, expression, joined};
use crate::terraform::{ConfigFile, Declaration, FileName};

const SOURCE_MARK: &str = "# tfsteady-source: ";
const REPEATED_MARK: &str = "# tfsteady-module-entries: ";

#[derive(Debug, Clone)]
pub struct OverrideFile {
    /// With LF line endings.
    pub file: Arc<ConfigFile>,
}

pub struct OverrideEdit {
    pub address: String,
    /// The list in force without the override, which a resource that is new to it has to repeat.
    pub beneath: Vec<AttrPath>,
    pub edit: ListEdit,
}

impl OverrideFile {
    /// A quick test, which a unit that has an override of ours always passes.
    pub fn is_mentioned_in(text: &[u8]) -> bool {
        memchr::memmem::find(text, SOURCE_MARK.as_bytes()).is_some()
    }

    /// `None` unless tfsteady wrote the text.
    pub fn read(path: &Path, text: &str) -> Option<Self> {
        let name = FileName::parse(path.file_name()?.to_str()?).filter(|_| text.starts_with(SOURCE_MARK))?;
        Some(Self { file: Arc::new(ConfigFile::parse(path, name, &Text::new(text.replace("\r\n", "\n"))).ok()?) })
    }

    pub fn empty(path: &Path, source: &str) -> Result<Self, EditError> {
        Self::read(path, &(source_line(source) + "\n")).ok_or(EditError::Unreadable)
    }

    pub fn text(&self) -> String {
        self.file.document.text.whole().into_owned()
    }

    pub fn is_empty(&self) -> bool {
        self.file.document.items().next().is_none()
    }

    pub fn moved_to(&self, path: &Path) -> Result<Self, EditError> {
        Self::read(path, &self.text()).ok_or(EditError::Unreadable)
    }

    fn first_line(&self) -> Span {
        0..self.file.document.text.iter().take_while(|&&byte| byte != b'\n').count()
    }

    pub fn is_for(&self, source: &str) -> bool {
        self.file.document.text.str(self.first_line()).trim_end() == source_line(source)
    }

    pub fn declaration(&self, address: &str) -> Option<&Declaration> {
        self.file.resources.iter().find(|declaration| declaration.address == address)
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
        let repeated = self.repeated(declaration);
        declaration.list.paths().filter(|path| !repeated.contains(path)).cloned().collect()
    }

    fn with_text(&self, text: &Text) -> Result<Self, EditError> {
        Self::read(&self.file.path, &text.whole()).ok_or(EditError::Unreadable)
    }

    fn spliced(&self, splice: Splice) -> Result<Self, EditError> {
        self.with_text(&apply(&self.file.document.text, vec![splice]))
    }

    pub(super) fn with_source(&self, source: &str) -> Result<Self, EditError> {
        self.spliced(Splice::replace(self.first_line(), source_line(source)))
    }

    pub fn edited(&self, edits: impl IntoIterator<Item = OverrideEdit>) -> Result<Self, EditError> {
        let (mut text, mut by_address) = (self.text(), HashMap::<_, ListEdit>::new());
        let present: HashSet<_> = self.file.resources.iter().map(|declaration| &declaration.address).collect();
        for OverrideEdit { address, beneath, edit } in edits {
            if !present.contains(&address) && !by_address.contains_key(&address) {
                let gap = if self.is_empty() && by_address.is_empty() { "" } else { "\n" };
                let entries: String = beneath.iter().map(|path| format!("      {path},\n")).collect();
                let (header, repeated) = (header(&address), repeated_line(&beneath));
                text += &format!(
                    "{gap}{header} {{\n  {repeated}\n  lifecycle {{\n    ignore_changes = [\n{entries}    ]\n  }}\n}}\n"
                );
            }
            by_address.entry(address).or_default().merge(edit);
        }
        let extended = self.with_text(&Text::new(text))?;
        let edits: Edits = extended
            .file
            .resources
            .iter()
            .filter_map(|each| Some((each.block, by_address.remove(&each.address)?)))
            .collect();
        if by_address.is_empty() {
            self.with_text(&rewrite(&extended.file.document, &edits)?)
        } else {
            Err(EditError::Unreadable)
        }
    }

    pub(super) fn with_repeated(&self, address: &str, repeated: &[AttrPath]) -> Result<Self, EditError> {
        let declaration = self.declaration(address).ok_or(EditError::Unreadable)?;
        let start = self.file.document.text.next_line(self.file.document.item(declaration.block).body().start);
        self.spliced(match self.repeated_comment(declaration) {
            Some(comment) => Splice::replace(comment, repeated_line(repeated)),
            None => Splice::insert(start, format!("  {}\n", repeated_line(repeated))),
        })
    }

    pub(super) fn renamed(&self, address: &str, to: &str) -> Result<Self, EditError> {
        let block = self.file.document.item(self.declaration(address).ok_or(EditError::Unreadable)?.block);
        self.spliced(Splice::replace(block.header(), header(to)))
    }

    pub(super) fn without(&self, address: &str) -> Result<Self, EditError> {
        let text = &self.file.document.text;
        let span = self.file.document.item(self.declaration(address).ok_or(EditError::Unreadable)?.block).span();
        let end = text.next_line(span.end);
        let blank_below = usize::from(text.get(end) == Some(&b'\n'));
        let blank_above = usize::from(blank_below == 0 && text[..span.start].ends_with(b"\n\n"));
        self.spliced(Splice::delete(span.start - blank_above..end + blank_below))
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
        self.file
            .resources
            .iter()
            .filter(is_idle)
            .try_fold(self.clone(), |file, declaration| file.without(&declaration.address))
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

fn header(address: &str) -> String {
    let (resource_type, name) = address.split_once('.').unwrap_or((address, ""));
    format!("resource {} {}", expression::quote(resource_type), expression::quote(name))
}
