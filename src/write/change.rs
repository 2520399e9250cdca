//! The one type for all that rules and commands want done to the code.

use std::path::Path;
use std::sync::Arc;

use crate::config::overrides::Template;
use crate::config::terraform::Declaration;
use crate::language::edit::{Argument, ArgumentEdit, BlockEdit, Comment, ListEdit};
use crate::language::syntax::expression::{escape_template, quote};
use crate::language::syntax::{AttrPath, Item, ItemId, Lexer, List};
use crate::project::trace::SourceFile;
use crate::project::{FolderId, LeftOut, Member};
use crate::system::text::Text;

/// Something to be done to one folder. It does not say which file is written: that depends on whose code it is.
#[derive(Debug, Clone)]
pub enum Change {
    Argument(Box<ArgumentChange>),
    /// Writes the folder's override as [`Overrides`](super::Overrides) has refreshed it.
    RefreshOverride,
    /// Deletes the unit's `generate` block of this name.
    DeleteGenerateBlock(String),
    /// Deletes the overrides in the unit's caches that no block generates any more.
    ClearCaches,
}

/// A change to one argument of one block.
///
/// ```hcl
/// resource "aws_instance" "web" {  # the block
///   lifecycle {
///     ignore_changes = [ami]       # the argument, after Add([ami])
///   }
/// }
/// ```
#[derive(Debug, Clone)]
pub struct ArgumentChange {
    pub block: TargetBlock,
    pub argument: Argument,
    pub operation: Operation,
    /// It is written beside what is added or set.
    pub comment: Option<Comment>,
}

#[derive(Debug, Clone)]
pub enum Operation {
    Add(Vec<ListEntry>),
    /// Takes each occurrence of the entries out of the list.
    Remove(Vec<ListEntry>),
    /// Keeps an override from repeating entries that the module itself lists.
    LeaveOut(Vec<AttrPath>),
    Repair(Vec<EntryRepair>),
    Set(serde_json::Value),
    Unset,
}

#[derive(Debug, Clone)]
pub enum ListEntry {
    /// In `ignore_changes = [tags["Owner"]]`.
    Attribute(AttrPath),
    /// In `keys = ["Owner"]`.
    Text(String),
}

#[derive(Debug, Clone)]
pub struct EntryRepair {
    pub position: usize,
    pub entry: AttrPath,
    /// `None` if the entry is taken out.
    pub respelled: Option<AttrPath>,
}

/// A block as Terraform reads it. Its text may be in a file of the user's, in a heredoc, or in someone else's module.
#[derive(Debug, Clone)]
pub struct TargetBlock {
    /// [`ItemId::FILE`] for the top level of a file.
    pub item: ItemId,
    pub kind: TargetKind,
}

#[derive(Debug, Clone)]
pub enum TargetKind {
    /// The block of a resource that decides what is in force: its own, or one in an override file.
    Resource {
        member: Member,
        is_own: bool,
        is_in_our_override: bool,
        /// Whether Terraform and OpenTofu do not both have the resource, with the same list.
        differs_by_dialect: bool,
    },
    /// A change to a provider is judged for all folders that read its block.
    Provider { member: Member, read_in: Vec<FolderId> },
    /// Where a value is written: any block of a module, a `.tfvars` file, a Terragrunt file or a data file.
    Value { file: Arc<SourceFile>, left_out: Option<LeftOut> },
}

impl Operation {
    /// An override replaces what the module says. It cannot take an argument away, or mend the module's own text.
    pub(super) fn fits_an_override(&self) -> bool {
        match self {
            Self::Add(_) | Self::Set(_) | Self::LeaveOut(_) => true,
            Self::Remove(_) | Self::Repair(_) | Self::Unset => false,
        }
    }
}

impl Change {
    pub fn argument(&self) -> Option<&ArgumentChange> {
        if let Self::Argument(change) = self { Some(change) } else { None }
    }

    /// Whether it adds an entry or sets a flag.
    pub fn adds_something(&self) -> bool {
        let change = self.argument().filter(|change| change.block.member().is_some());
        change.is_some_and(|change| matches!(change.operation, Operation::Add(_) | Operation::Set(_)))
    }
}

impl TargetBlock {
    pub fn change(self, argument: impl Into<Argument>, operation: Operation, comment: Option<Comment>) -> Change {
        Change::Argument(ArgumentChange { block: self, argument: argument.into(), operation, comment }.into())
    }

    /// `None` for a value, whose file need not belong to a module.
    pub fn member(&self) -> Option<&Member> {
        match &self.kind {
            TargetKind::Resource { member, .. } | TargetKind::Provider { member, .. } => Some(member),
            TargetKind::Value { .. } => None,
        }
    }

    pub fn path(&self) -> &Path {
        match &self.kind {
            TargetKind::Resource { member, .. } | TargetKind::Provider { member, .. } => &member.file.path,
            TargetKind::Value { file, .. } => &file.path,
        }
    }

    pub fn item(&self) -> Item<'_> {
        match &self.kind {
            TargetKind::Resource { member, .. } | TargetKind::Provider { member, .. } => {
                member.file.document.item(self.item)
            }
            TargetKind::Value { file, .. } => file.document().item(self.item),
        }
    }

    /// The text of its file. `None` if the change makes that file.
    pub(super) fn text_on_disk(&self) -> Option<&Text> {
        let is_new = matches!(&self.kind, TargetKind::Value { file, .. } if !file.exists);
        if is_new { None } else { Some(&self.item().document.text) }
    }

    /// `None` unless it is a `resource` block.
    pub(super) fn declaration(&self) -> Option<&Declaration> {
        let resources = &self.member()?.file.resources;
        resources.binary_search_by_key(&self.item, |each| each.block).ok().map(|position| &resources[position])
    }
}

impl ListEntry {
    pub fn attributes(paths: &[AttrPath]) -> Vec<Self> {
        paths.iter().cloned().map(Self::Attribute).collect()
    }

    /// In native syntax an entry is an expression, and in JSON it is what a string holds.
    fn text(&self, is_json: bool) -> String {
        match self {
            Self::Attribute(path) => path.to_string(),
            Self::Text(text) if is_json => escape_template(text),
            Self::Text(text) => quote(text),
        }
    }
}

impl ArgumentChange {
    /// The change in the editor's terms. `None` if the argument is computed, so that its text does not show its value.
    pub(super) fn edit(&self) -> Option<BlockEdit> {
        self.edit_of(self.block.item(), None)
    }

    /// `written` is the block as it stands in the text that is edited, and `template` is the heredoc around it.
    pub(super) fn edit_of(&self, written: Item, template: Option<&Template>) -> Option<BlockEdit> {
        let (present, comment) = (self.argument.find(written), self.comment.clone());
        let list = match &self.operation {
            Operation::Set(value) => {
                return Some(BlockEdit::of(self.argument.clone(), ArgumentEdit::Set(value.clone(), comment)));
            }
            Operation::Unset => return Some(BlockEdit::of(self.argument.clone(), ArgumentEdit::Unset)),
            Operation::Add(entries) => {
                let texts = entries.iter().map(|entry| entry.text(written.document.is_json())).collect();
                let is_templated = template.zip(present).is_some_and(|(whole, list)| whole.has_parts_in(list.body()));
                ListEdit { is_templated, ..ListEdit::adding_texts(texts, comment) }
            }
            Operation::Remove(entries) => {
                let positions = entries.iter().map(|entry| self.positions_of(entry, present?, template.is_some()));
                ListEdit::dropping(positions.collect::<Option<Vec<_>>>()?.concat())
            }
            Operation::LeaveOut(_) => ListEdit::default(),
            Operation::Repair(repairs) => {
                let dropped = repairs.iter().filter(|each| each.respelled.is_none()).map(|each| each.position);
                let respelled =
                    repairs.iter().filter_map(|each| Some((each.position, each.respelled.as_ref()?.to_string())));
                ListEdit { respelled: respelled.collect(), ..ListEdit::dropping(dropped) }
            }
        };
        Some(BlockEdit::of(self.argument.clone(), ArgumentEdit::List(list)))
    }

    /// `None` if the list does not have the entry written out.
    fn positions_of(&self, entry: &ListEntry, list: Item, is_in_heredoc: bool) -> Option<Vec<usize>> {
        let is_equal: Vec<_> = match entry {
            ListEntry::Attribute(path) => self.block.declaration()?.list.paths().map(|each| each == path).collect(),
            ListEntry::Text(_) => {
                let mut spelled = entry.text(list.document.is_json());
                if list.document.is_json() {
                    spelled = serde_json::Value::from(spelled).to_string();
                } else if is_in_heredoc {
                    spelled = escape_template(&spelled);
                }
                let elements = written_list(list)?.elements.into_iter();
                elements.map(|element| list.document.text[element.span] == *spelled.as_bytes()).collect()
            }
        };
        let positions: Vec<_> = (0..is_equal.len()).filter(|&position| is_equal[position]).collect();
        if positions.is_empty() { None } else { Some(positions) }
    }

    /// Whether the text of a provider shows all of the list, so that an edit to the text is an edit to the value.
    pub(super) fn is_written_out_in(&self, provider: Item, template: Option<&Template>) -> bool {
        let is_dynamic =
            |item: Item| item.is_named("dynamic") && item.label(0).is_some_and(|label| label == "ignore_tags");
        !provider.children().any(is_dynamic)
            && provider.blocks("ignore_tags").count() <= 1
            && provider.argument("ignore_tags").is_none()
            && self.argument.find(provider).is_none_or(|list| written_list(list).is_some())
            && self.edit_of(provider, template).is_some()
    }
}

/// `None` also for a `for` expression, which has the brackets of a list but takes no entry.
pub(super) fn written_list(argument: Item) -> Option<List> {
    let (list, text) = (argument.list()?, &argument.document.text);
    let first = list.elements.first().and_then(|element| Lexer::new(text, element.span.clone()).next());
    first.is_none_or(|token| text[token.span] != *b"for").then_some(list)
}
