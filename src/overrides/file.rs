//! An override file of ours. It is edited like any other file, so what a person adds to it stays.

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

impl OverrideFile {
    /// `None` unless tfsteady wrote the text.
    pub fn read(path: &Path, text: &str) -> Option<Self> {
        let name = FileName::parse(path.file_name()?.to_str()?).filter(|_| text.starts_with(SOURCE_MARK))?;
        Some(Self { file: Arc::new(ConfigFile::parse(path, name, &Text::new(text.replace("\r\n", "\n"))).ok()?) })
    }

    pub fn empty(path: &Path, source: &str) -> Result<Self, EditError> {
        Self::read(path, &(source_line(source) + "\n")).ok_or(EditError)
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.file.document.text).into_owned()
    }

    pub fn is_empty(&self) -> bool {
        self.file.document.items().next().is_none()
    }

    pub fn moved_to(&self, path: &Path) -> Result<Self, EditError> {
        Self::read(path, &self.text()).ok_or(EditError)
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
        Self::read(&self.file.path, &text.str(0..text.len())).ok_or(EditError)
    }

    fn spliced(&self, splice: Splice) -> Result<Self, EditError> {
        self.with_text(&apply(&self.file.document.text, vec![splice]))
    }

    pub(super) fn with_source(&self, source: &str) -> Result<Self, EditError> {
        self.spliced(Splice::replace(self.first_line(), source_line(source)))
    }

    /// Edits a resource's list. A resource that is new to the file starts with `beneath`, the list
    /// that was in force without the file.
    pub fn edited(&self, address: &str, beneath: &[AttrPath], edit: &ListEdit) -> Result<Self, EditError> {
        let Some(declaration) = self.declaration(address) else {
            let entries: String = beneath.iter().map(|path| format!("      {path},\n")).collect();
            let gap = if self.is_empty() { "" } else { "\n" };
            let block = format!(
                "{gap}{} {{\n  {}\n  lifecycle {{\n    ignore_changes = [\n{entries}    ]\n  }}\n}}\n",
                header(address),
                repeated_line(beneath)
            );
            let extended = self.spliced(Splice::insert(self.file.document.text.len(), block))?;
            extended.declaration(address).ok_or(EditError)?;
            return extended.edited(address, beneath, edit);
        };
        self.with_text(&rewrite(&self.file.document, &Edits::from([(declaration.block, edit.clone())]))?)
    }

    pub(super) fn with_repeated(&self, address: &str, repeated: &[AttrPath]) -> Result<Self, EditError> {
        let declaration = self.declaration(address).ok_or(EditError)?;
        let start = self.file.document.text.next_line(self.file.document.item(declaration.block).body().start);
        self.spliced(match self.repeated_comment(declaration) {
            Some(comment) => Splice::replace(comment, repeated_line(repeated)),
            None => Splice::insert(start, format!("  {}\n", repeated_line(repeated))),
        })
    }

    pub(super) fn renamed(&self, address: &str, to: &str) -> Result<Self, EditError> {
        let block = self.file.document.item(self.declaration(address).ok_or(EditError)?.block);
        self.spliced(Splice::replace(block.header(), header(to)))
    }

    pub(super) fn without(&self, address: &str) -> Result<Self, EditError> {
        let text = &self.file.document.text;
        let span = self.file.document.item(self.declaration(address).ok_or(EditError)?.block).span();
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
