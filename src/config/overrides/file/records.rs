//! The comments in an override's blocks, which tell the module's own entries from those that were added.

use foldhash::HashMap;

use super::{OverrideFile, tall};
use crate::config::terraform::Declaration;
use crate::language::address::ResourceAddress;
use crate::language::edit::{EditError, Edits, ListEdit, Splice};
use crate::language::syntax::{AttrPath, Document, PathSet, joined};
use crate::system::text::{Span, Text};

const REPEATED_MARK: &str = "# tfsteady-module-entries: ";
const REMOVED_MARK: &str = "# tfsteady-removed: ";
const FROM_UNIT_MARK: &str = "# tfsteady-declared-by-unit";
pub(super) const MARKS: [&str; 3] = [REPEATED_MARK, REMOVED_MARK, FROM_UNIT_MARK];
/// Terraform passes over an empty list in an override. This entry ignores nothing, and still replaces the module's list.
pub const PLACEHOLDER: &str = "id";

impl OverrideFile {
    /// The entries that are only there because the list replaces the module's own.
    pub fn repeated(&self, declaration: &Declaration) -> Vec<AttrPath> {
        self.recorded(declaration, REPEATED_MARK)
    }

    /// The module's own entries that `remove --force` took out.
    pub fn removed(&self, declaration: &Declaration) -> Vec<AttrPath> {
        self.recorded(declaration, REMOVED_MARK)
    }

    pub fn is_placeholder(&self, declaration: &Declaration, path: &AttrPath) -> bool {
        *path == AttrPath::attribute(PLACEHOLDER) && self.record(declaration, REMOVED_MARK).is_some()
    }

    /// Whether the resource is not the module's, so that the stamp alone does not prove that it is still there.
    pub fn is_declared_by_unit(&self, declaration: &Declaration) -> bool {
        self.record(declaration, FROM_UNIT_MARK).is_some()
    }

    /// Marks the resources for which `is_from_unit` holds as the unit's, and unmarks the others.
    pub fn with_declared_by_unit(&self, is_from_unit: impl Fn(&Declaration) -> bool) -> Result<Self, EditError> {
        let (document, text) = (&self.file.document, &self.file.document.text);
        let splice = |declaration: &Declaration| {
            let block = document.item(declaration.block);
            let below_header = text.next_line(block.body().start);
            match (self.record(declaration, FROM_UNIT_MARK), is_from_unit(declaration)) {
                (None, true) if below_header < block.body().end => {
                    Some(Splice::insert(below_header, format!("  {FROM_UNIT_MARK}\n")))
                }
                (Some(comment), false) => {
                    Some(Splice::delete(text.line_start(comment.start)..text.next_line(comment.end)))
                }
                _ => None,
            }
        };
        self.spliced(self.file.resources.iter().filter_map(splice).collect())
    }

    pub(super) fn records_repeats(&self, declaration: &Declaration) -> bool {
        self.record(declaration, REPEATED_MARK).is_some()
    }

    fn recorded(&self, declaration: &Declaration, mark: &str) -> Vec<AttrPath> {
        let document = &self.file.document;
        let list = self.record(declaration, mark).and_then(|span| {
            let written = Text::new(format!("list = {}", &document.text.str(span)[mark.len()..]));
            let list = Document::native(&written).ok()?.argument("list")?.list()?;
            Some(list.elements.into_iter().filter_map(|element| written.str(element.span).parse().ok()).collect())
        });
        list.unwrap_or_default()
    }

    fn record(&self, declaration: &Declaration, mark: &str) -> Option<Span> {
        let document = &self.file.document;
        document
            .comments(document.item(declaration.block).body())
            .find(|span| document.text[span.clone()].starts_with(mark.as_bytes()))
    }

    /// The entries that the override is there for.
    pub fn added(&self, declaration: &Declaration) -> Vec<AttrPath> {
        let repeated = PathSet::from_iter(&self.repeated(declaration));
        declaration
            .list
            .paths()
            .filter(|path| !repeated.contains(path) && !self.is_placeholder(declaration, path))
            .cloned()
            .collect()
    }

    /// Records that `more` are removed too, that whatever is listed again no longer is, and what new lists repeat.
    pub(super) fn with_removed(
        &self,
        more: HashMap<ResourceAddress, Vec<AttrPath>>,
        mut repeated: HashMap<ResourceAddress, Vec<AttrPath>>,
    ) -> Result<Self, EditError> {
        let (mut removed, mut lists) = (Vec::new(), Edits::new());
        for (address, more) in more {
            let Some(declaration) = self.declaration(&address) else { continue };
            let mut paths = self.removed(declaration);
            if paths.is_empty() && more.is_empty() {
                continue;
            }
            paths.extend(more.into_iter().filter(|path| !paths.contains(path)).collect::<Vec<_>>());
            paths.retain(|path| !declaration.covers(path));
            let listed: Vec<_> = declaration.list.paths().collect();
            let placeholder = listed.iter().position(|path| self.is_placeholder(declaration, path));
            if listed.is_empty() {
                lists.insert(declaration.block, tall(&[AttrPath::attribute(PLACEHOLDER)]));
            } else if listed.len() > 1 && placeholder.is_some() {
                lists.insert(declaration.block, ListEdit::dropping(placeholder).into());
            }
            repeated
                .entry(address.clone())
                .or_insert_with(|| self.repeated(declaration))
                .retain(|path| !paths.contains(path));
            removed.push((address, paths));
        }
        self.rewritten(&lists)?
            .with_repeated(&repeated.into_iter().collect::<Vec<_>>())?
            .with_records(REMOVED_MARK, &removed)
    }

    pub fn with_repeated(&self, lists: &[(ResourceAddress, Vec<AttrPath>)]) -> Result<Self, EditError> {
        self.with_records(REPEATED_MARK, lists)
    }

    fn with_records(&self, mark: &str, lists: &[(ResourceAddress, Vec<AttrPath>)]) -> Result<Self, EditError> {
        let (document, text) = (&self.file.document, &self.file.document.text);
        let splice = |(address, paths): &(ResourceAddress, Vec<AttrPath>)| {
            let declaration = self.declaration(address)?;
            Some(match self.record(declaration, mark) {
                Some(comment) if paths.is_empty() && (mark == REMOVED_MARK || !declaration.has_list()) => {
                    Splice::delete(text.line_start(comment.start)..text.next_line(comment.end))
                }
                Some(comment) => Splice::replace(comment, record_line(mark, paths)),
                None => Splice::insert(
                    text.next_line(document.item(declaration.block).body().start),
                    format!("  {}\n", record_line(mark, paths)),
                ),
            })
        };
        self.spliced(lists.iter().map(splice).collect::<Option<_>>().ok_or_else(|| self.unreadable())?)
    }
}

fn record_line(mark: &str, paths: &[AttrPath]) -> String {
    format!("{mark}[{}]", joined(paths))
}
